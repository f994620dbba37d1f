//! What each experiment varies.

use crate::solver::{SolveOptions, Solver, Step};

/// The evaluations that each optimizer in a comparison gets for a region.
pub(super) const EQUAL_BUDGET: u64 = 3_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Experiment {
    Population,
    Epochs,
    Rank,
    Weights,
    Levels,
    Compare,
    Restarts,
    Rivals,
    /// The first half of `Rivals`.
    Tuning,
    Sweep,
}

/// One way of running a solver.
#[derive(Clone, PartialEq)]
pub struct Variant {
    /// The line of a chart to which it belongs.
    pub series: String,
    /// The value of what the experiment varies, or nothing.
    pub value: String,
    pub options: SolveOptions,
}

impl Experiment {
    /// The first seven have fixed settings.
    pub const ALL: [Self; 10] = [
        Self::Population,
        Self::Epochs,
        Self::Rank,
        Self::Weights,
        Self::Levels,
        Self::Compare,
        Self::Restarts,
        Self::Rivals,
        Self::Tuning,
        Self::Sweep,
    ];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn about(self) -> &'static str {
        match self {
            Self::Population => "The thesis's pack with 10 to 200 wolves",
            Self::Epochs => "The thesis's pack with 10 to 500 epochs",
            Self::Rank => "The thesis's pack with a rank of 0.01 to 0.1",
            Self::Weights => "The thesis's pack with its heuristic weights set to 0",
            Self::Levels => "The thesis's pack on every level",
            Self::Compare => "Every solver, gwo without each of its parts, and a random control",
            Self::Restarts => "gwo and the random control with packs of 1 to 64 epochs",
            Self::Rivals => "The wolves against other optimizers, each tuned on other boards",
            Self::Tuning => "The tuning of each optimizer",
            Self::Sweep => "A grid of settings",
        }
    }

    /// What [`Variant::value`] stands for.
    pub(super) fn varies(self) -> Option<&'static str> {
        match self {
            Self::Population => Some("Population"),
            Self::Epochs => Some("Epochs"),
            Self::Rank => Some("Rank"),
            Self::Weights => Some("Weights set to 0"),
            Self::Restarts => Some("Epochs a pack"),
            Self::Rivals | Self::Tuning => Some("Condition"),
            Self::Levels | Self::Compare | Self::Sweep => None,
        }
    }

    pub fn is_fixed(self) -> bool {
        Self::ALL[..7].contains(&self)
    }

    /// Whether it is one of the thesis's five.
    pub fn is_published(self) -> bool {
        Self::ALL[..5].contains(&self)
    }

    /// Whether the thesis ran it on 10x10 normal alone.
    pub fn is_on_one_level(self) -> bool {
        self.is_published() && self != Self::Levels
    }

    pub(super) fn variants(self) -> Vec<Variant> {
        match self {
            Self::Population => {
                sweep(&[10, 25, 50, 100, 150, 200], |options, it| options.population = Some(it))
            }
            Self::Epochs => {
                sweep(&[10, 50, 100, 250, 500], |options, it| options.epochs = Some(it))
            }
            Self::Rank => sweep(&[0.01, 0.025, 0.05, 0.075, 0.1], |options, it| options.rank = it),
            Self::Weights => {
                sweep(&["none", "border", "enclosed", "trapped", "all"], |options, off| {
                    let heuristics = ["border", "enclosed", "trapped"];
                    for (weight, name) in options.weights[3..].iter_mut().zip(heuristics) {
                        if off == name || off == "all" {
                            *weight = 0.0;
                        }
                    }
                })
            }
            Self::Levels => sweep(&[""], |_, _| {}),
            Self::Compare => compare(),
            Self::Restarts => restarts(),
            Self::Rivals | Self::Tuning | Self::Sweep => Vec::new(),
        }
    }
}

impl Variant {
    /// Tells it from every other setting of its experiment.
    pub(super) fn label(&self) -> String {
        [&*self.series, &self.value].join(", ").trim_end_matches(", ").into()
    }

    fn solver(series: &str, solver: Solver) -> Self {
        let options = SolveOptions { solver, fallback: false, ..SolveOptions::default() };
        Self { series: series.into(), value: String::new(), options }
    }

    /// `gwo` with one change, on the budget that all its variants get.
    fn changed_gwo(series: &str, change: fn(&mut SolveOptions)) -> Self {
        let mut variant = Self::solver(series, Solver::Gwo);
        variant.options.budget = Some(EQUAL_BUDGET);
        change(&mut variant.options);
        variant
    }

    fn with<T: Copy + ToString>(&self, value: T, set: impl Fn(&mut SolveOptions, T)) -> Self {
        let mut variant = Self { value: value.to_string(), ..self.clone() };
        set(&mut variant.options, value);
        variant
    }
}

/// The thesis's pack at each of `values`, with and without preprocessing.
fn sweep<T: Copy + ToString>(values: &[T], set: impl Fn(&mut SolveOptions, T)) -> Vec<Variant> {
    let with = Variant::solver("with preprocessing", Solver::Thesis);
    let mut without = Variant::solver("without preprocessing", Solver::Thesis);
    without.options.preprocess = false;
    let mut variants = Vec::new();
    for series in [with, without] {
        variants.extend(values.iter().map(|&value| series.with(value, &set)));
    }
    variants
}

fn compare() -> Vec<Variant> {
    vec![
        Variant::changed_gwo("gwo", |_| {}),
        Variant::changed_gwo("random control", |it| it.solver = Solver::Random),
        Variant::changed_gwo("no regions", |it| it.design.regions = false),
        Variant::changed_gwo("no repair", |it| it.repair = false),
        Variant::changed_gwo("no early stage two", |it| it.design.early_stage_two = false),
        Variant::changed_gwo("no restarts", |it| it.design.restarts = false),
        Variant::changed_gwo("classic step", |it| it.step = Step::Classic),
        Variant::changed_gwo("alpha only", |it| it.step = Step::AlphaOnly),
        Variant::changed_gwo("placements only", |it| it.step = Step::PlacementsOnly),
        Variant::changed_gwo("order only", |it| it.step = Step::OrderOnly),
        Variant::solver("thesis", Solver::Thesis),
        Variant::solver("exact", Solver::Exact),
    ]
}

fn restarts() -> Vec<Variant> {
    let mut variants = Vec::new();
    for side in &compare()[..2] {
        let lengths = [1, 2, 4, 8, 16, 64];
        variants.extend(lengths.map(|epochs| side.with(epochs, |it, n| it.epochs = Some(n))));
    }
    variants
}
