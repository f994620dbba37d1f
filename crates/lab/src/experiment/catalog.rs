//! The experiments: what each varies, and how it is reported.

use lightup_core::{Ring, SolveOptions, Solver, Step};

use super::figure::Figure;
use super::{Results, Variant, figures};

/// The evaluations that each optimizer in a comparison gets for a region.
pub(super) const EQUAL_BUDGET: u64 = 3_000;

/// No experiment falls back, so each obeys `--no-fallback`.
const LIMITS: &[&str] = &["seed", "budget", "time-limit", "fallback"];
/// For an experiment that does not already run both with preprocessing and without.
const LIMITS_AND_PREPROCESS: &[&str] = &["seed", "budget", "time-limit", "fallback", "preprocess"];

pub struct Experiment {
    pub name: &'static str,
    pub about: &'static str,
    /// Whether `lightup-bot experiment` takes its name.
    pub is_offered: bool,
    /// What [`Variant::value`] stands for.
    pub(super) varies: Option<&'static str>,
    pub settings: Settings,
    /// The solver flags that it obeys, if it has settings of its own.
    pub takes: &'static [&'static str],
    /// The runs of each board, unless the user says.
    pub seeds: u32,
    /// The only generated level on which it runs, as the thesis did.
    pub level: Option<&'static str>,
    /// Whether its settings all measure fitness alike, so that its table can compare that.
    pub(super) compares_fitness: bool,
    /// Whether its table has the thesis's published figures beside ours.
    pub(super) shows_published: bool,
    /// How its user turns preprocessing off.
    pub(super) no_preprocess: &'static str,
    /// The settings that are tested against one another share this name.
    pub(super) family: fn(&Variant) -> &str,
    pub(super) figures: fn(&Results) -> Vec<Figure>,
}

/// Where an experiment's settings come from.
pub enum Settings {
    Fixed(fn() -> Vec<Variant>),
    /// From the results of [`TUNING`].
    Tuned,
    /// From the caller.
    Given,
}

const THESIS: Experiment = Experiment {
    name: "levels",
    about: "The thesis's pack on every level",
    settings: Settings::Fixed(|| thesis(&[""], |_, _| {})),
    seeds: 1,
    compares_fitness: true,
    shows_published: true,
    family: |variant| &variant.series,
    figures: figures::of_thesis,
    ..SWEEP
};
const THESIS_ON_ONE_LEVEL: Experiment =
    Experiment { level: Some("10x10-normal"), shows_published: false, ..THESIS };

pub const SWEEP: Experiment = Experiment {
    name: "sweep",
    about: "A grid of settings",
    is_offered: true,
    varies: None,
    settings: Settings::Given,
    takes: LIMITS,
    seeds: 5,
    level: None,
    compares_fitness: false,
    shows_published: false,
    no_preprocess: "--no-preprocess",
    family: |_| "",
    figures: figures::of_sweep,
};

/// The first half of `rivals`.
pub const TUNING: Experiment = Experiment {
    name: "tuning",
    about: "The tuning of each optimizer",
    is_offered: false,
    varies: Some("Condition"),
    seeds: 1,
    family: |variant| &variant.value,
    figures: |_| Vec::new(),
    ..SWEEP
};

/// What `compare` of the Python package runs.
pub const PYTHON: Experiment = Experiment {
    name: "python",
    about: "Optimizers compared from Python",
    is_offered: false,
    no_preprocess: "preprocess=False",
    figures: figures::of_python,
    ..SWEEP
};

/// In the order of the page.
pub const EXPERIMENTS: &[Experiment] = &[
    Experiment {
        name: "population",
        about: "The thesis's pack with 10 to 200 wolves",
        varies: Some("Population"),
        settings: Settings::Fixed(|| {
            thesis(&[10, 25, 50, 100, 150, 200], |options, size| options.population = Some(size))
        }),
        ..THESIS_ON_ONE_LEVEL
    },
    Experiment {
        name: "epochs",
        about: "The thesis's pack with 10 to 500 epochs",
        varies: Some("Epochs"),
        settings: Settings::Fixed(|| {
            thesis(&[10, 50, 100, 250, 500], |options, epochs| options.epochs = Some(epochs))
        }),
        ..THESIS_ON_ONE_LEVEL
    },
    Experiment {
        name: "rank",
        about: "The thesis's pack with a rank of 0.01 to 0.1",
        varies: Some("Rank"),
        settings: Settings::Fixed(|| {
            thesis(&[0.01, 0.025, 0.05, 0.075, 0.1], |options, rank| options.rank = rank)
        }),
        ..THESIS_ON_ONE_LEVEL
    },
    Experiment {
        name: "weights",
        about: "The thesis's pack with its heuristic weights set to 0",
        varies: Some("Weights set to 0"),
        settings: Settings::Fixed(|| {
            thesis(&["none", "border", "enclosed", "trapped", "all"], set_weights_to_zero)
        }),
        ..THESIS_ON_ONE_LEVEL
    },
    THESIS,
    Experiment {
        name: "compare",
        about: "gwo, thesis and exact, gwo without each of its parts, and a random control",
        settings: Settings::Fixed(compare),
        takes: LIMITS_AND_PREPROCESS,
        figures: figures::of_contest,
        ..SWEEP
    },
    Experiment {
        name: "restarts",
        about: "gwo and the random control with packs of 1 to 64 epochs",
        varies: Some("Epochs a pack"),
        settings: Settings::Fixed(restarts),
        takes: LIMITS_AND_PREPROCESS,
        ..SWEEP
    },
    Experiment {
        name: "rivals",
        about: "The wolves against other optimizers, each tuned on other boards",
        is_offered: true,
        settings: Settings::Tuned,
        seeds: 5,
        figures: figures::of_contest,
        ..TUNING
    },
    TUNING,
    SWEEP,
    PYTHON,
];

/// The boards that the thesis's program solved with and without preprocessing, of 100 from the site.
/// The counts are from the run notes that Vincent Kurniawan published with it.
const PUBLISHED: [(&str, u8, Option<u8>); 10] = [
    ("7x7-easy", 99, Some(48)),
    ("7x7-normal", 55, Some(26)),
    ("7x7-hard", 34, Some(21)),
    ("10x10-easy", 96, Some(11)),
    ("10x10-normal", 37, Some(8)),
    ("10x10-hard", 24, None),
    ("14x14-easy", 96, None),
    ("14x14-normal", 22, None),
    ("14x14-hard", 9, None),
    ("25x25-easy", 96, None),
];

/// The percentage that the thesis solved of a set with this name, if it reports one.
pub(super) fn published(set: &str, variant: &Variant) -> Option<u8> {
    if ["daily", "weekly", "monthly"].contains(&set) {
        return Some(0);
    }
    let &(_, with, without) = PUBLISHED.iter().find(|(level, ..)| *level == set)?;
    if variant.options.preprocess { Some(with) } else { without }
}

/// The thesis's pack at each of `values`, with and without preprocessing.
fn thesis<T: Copy + ToString>(values: &[T], set: impl Fn(&mut SolveOptions, T)) -> Vec<Variant> {
    let with = Variant::of("with preprocessing", Solver::Thesis);
    let mut without = Variant::of("without preprocessing", Solver::Thesis);
    without.options.preprocess = false;
    let mut variants = Vec::new();
    for series in [with, without] {
        variants.extend(values.iter().map(|&value| series.with(value, &set)));
    }
    variants
}

fn set_weights_to_zero(options: &mut SolveOptions, which: &str) {
    for (weight, name) in options.weights[3..].iter_mut().zip(["border", "enclosed", "trapped"]) {
        if which == name || which == "all" {
            *weight = 0.0;
        }
    }
}

/// `gwo` with a step and one change, on the budget that all its variants get.
fn gwo(series: &str, step: Step, change: fn(&mut SolveOptions)) -> Variant {
    let mut variant = Variant::of(series, Solver::Gwo);
    variant.options.budget = Some(EQUAL_BUDGET);
    variant.options.step = step;
    change(&mut variant.options);
    variant
}

fn compare() -> Vec<Variant> {
    use Step::*;
    vec![
        gwo("gwo", Discrete, |_| {}),
        gwo("random control", Discrete, |options| options.solver = Solver::Random),
        gwo("no regions", Discrete, |options| options.design.regions = false),
        gwo("no repair", Discrete, |options| options.repair = false),
        gwo("no early stage two", Discrete, |options| options.design.early_stage_two = false),
        gwo("no restarts", Discrete, |options| options.design.restarts = false),
        gwo("classic step", Classic, |_| {}),
        gwo("alpha only", AlphaOnly, |_| {}),
        gwo("placements only", PlacementsOnly, |_| {}),
        gwo("order only", OrderOnly, |_| {}),
        gwo("encircle", Encircle, |_| {}),
        gwo("encircle, one leader", Encircle, |options| options.design.leaders = 1),
        gwo("encircle, fixed ring", Encircle, |options| options.design.ring = Ring::Fixed),
        gwo("encircle, anywhere", Encircle, |options| options.design.ring = Ring::Anywhere),
        gwo("encircle, no redraws", Encircle, |options| options.design.ring = Ring::Empty),
        gwo("encircle, no ageing", Encircle, |options| options.design.ageing = false),
        Variant::of("thesis", Solver::Thesis),
        Variant::of("exact", Solver::Exact),
    ]
}

fn restarts() -> Vec<Variant> {
    let set = |options: &mut SolveOptions, epochs| options.epochs = Some(epochs);
    let sides = compare().into_iter().take(2);
    sides.flat_map(|side| [1, 2, 4, 8, 16, 64].map(|epochs| side.with(epochs, set))).collect()
}
