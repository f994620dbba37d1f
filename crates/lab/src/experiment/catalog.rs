//! The table of all experiments. Each row says what one experiment runs and how it is reported.
//!
//! An experiment compares *variants*, and a variant is a solver with particular options. Each
//! variant has two labels: its *series* names its line in a chart, and its *value* is its place on
//! the x axis. The first five experiments repeat those of the thesis that this program is based on,
//! and use the solver `thesis`, which follows that thesis's algorithm.

use lightup_core::settings::{Setting, SettingId};

use super::figure::Figure;
use super::{Results, Variant, figures, fixed_variants};

/// The definition of one experiment.
pub struct Experiment {
    /// The name on the command line, which is also how the names of the output files begin.
    pub name: &'static str,
    /// A description in one line, for `--help` and for the heading of the results.
    pub about: &'static str,
    pub started_by: StartedBy,
    pub variants: Variants,
    pub(super) varies: Varies,
    /// How many seeds each board is solved with, unless the user gives a number.
    pub seeds: u32,
    /// The only level that is used if the user chooses no boards. `None` means every level.
    pub default_level: Option<&'static str>,
    pub(super) families: Families,
    pub(super) details: Details,
    /// The function that builds the experiment's charts from its results.
    pub(super) figures: fn(&Results) -> Vec<Figure>,
}

/// How an experiment is started.
#[derive(Clone, Copy, PartialEq)]
pub enum StartedBy {
    /// The user runs `lightup-bot experiment NAME`.
    Command,
    /// The experiment `rivals` runs it as its first step.
    Rivals,
    /// The user calls `compare` in the Python package.
    Python,
}

/// Where an experiment's variants come from.
///
/// `accepts` names the solver settings that the user may still change with a flag. The command line
/// refuses the flags of all other solver settings.
pub enum Variants {
    /// The function `list` returns the variants.
    Fixed { list: fn() -> Vec<Variant>, accepts: &'static [SettingId] },
    /// The variants are chosen from the results of the experiment [`TUNING`].
    Tuned { accepts: &'static [SettingId] },
    /// The code that starts the experiment supplies the variants.
    Given,
}

/// What the variants' values stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Varies {
    /// The variants have no values, and differ only in their series.
    Nothing,
    /// Each value is the name of a solver.
    Solver,
    /// The values are of something else. The text is its heading, such as "Population".
    Other(&'static str),
}

impl Varies {
    /// Returns the case for an experiment whose values are those of `setting`.
    pub fn setting(setting: &Setting) -> Self {
        match setting.id {
            SettingId::Solver => Self::Solver,
            _ => Self::Other(setting.name()),
        }
    }

    /// Returns the heading for the values in tables and charts, or `None` if there are no values.
    pub(super) fn heading(self) -> Option<&'static str> {
        match self {
            Self::Nothing => None,
            Self::Solver => Some("solver"),
            Self::Other(heading) => Some(heading),
        }
    }
}

/// How an experiment divides its variants into families. A statistical test only compares variants
/// of the same family.
#[derive(Clone, Copy)]
pub(super) enum Families {
    /// All the variants form one family.
    One,
    /// Variants with the same series form a family.
    BySeries,
    /// Variants with the same value form a family.
    ByValue,
}

/// The extra columns in the table that has a row for each variant on each board set.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Details {
    /// The table shows the median and the largest number of evaluations.
    Evaluations,
    /// The table shows the final fitness. Solvers measure fitness in different ways, so this only
    /// suits an experiment in which all variants use the same solver.
    Fitness,
    /// The table shows the final fitness, and the success rates that the thesis published.
    FitnessAndPublished,
}

/// The solver settings that every experiment accepts. `fallback` is among them because no
/// experiment falls back to the exact solver, so `--no-fallback` is always obeyed.
const BASIC_SETTINGS: &[SettingId] =
    &[SettingId::Seed, SettingId::Budget, SettingId::TimeLimit, SettingId::Fallback];
/// The basic settings and `preprocess`, for experiments that do not vary preprocessing themselves.
const BASIC_AND_PREPROCESS: &[SettingId] = &[
    SettingId::Seed,
    SettingId::Budget,
    SettingId::TimeLimit,
    SettingId::Fallback,
    SettingId::Preprocess,
];

/// The level on which the thesis varied its parameters.
const THESIS_LEVEL: &str = "10x10-normal";

/// Every experiment, in the order in which the results page shows them.
pub const EXPERIMENTS: &[Experiment] =
    &[POPULATION, EPOCHS, RANK, WEIGHTS, LEVELS, COMPARE, RESTARTS, RIVALS, TUNING, SWEEP, PYTHON];

const POPULATION: Experiment = Experiment {
    name: "population",
    about: "The thesis solver with 10 to 200 wolves",
    started_by: StartedBy::Command,
    variants: Variants::Fixed { list: fixed_variants::population, accepts: BASIC_SETTINGS },
    varies: Varies::Other("Population"),
    seeds: 1,
    default_level: Some(THESIS_LEVEL),
    families: Families::BySeries,
    details: Details::Fitness,
    figures: figures::for_thesis,
};

const EPOCHS: Experiment = Experiment {
    name: "epochs",
    about: "The thesis solver with 10 to 500 epochs",
    started_by: StartedBy::Command,
    variants: Variants::Fixed { list: fixed_variants::epochs, accepts: BASIC_SETTINGS },
    varies: Varies::Other("Epochs"),
    seeds: 1,
    default_level: Some(THESIS_LEVEL),
    families: Families::BySeries,
    details: Details::Fitness,
    figures: figures::for_thesis,
};

const RANK: Experiment = Experiment {
    name: "rank",
    about: "The thesis solver with a --rank of 0.01 to 0.1",
    started_by: StartedBy::Command,
    variants: Variants::Fixed { list: fixed_variants::rank, accepts: BASIC_SETTINGS },
    varies: Varies::Other("Rank"),
    seeds: 1,
    default_level: Some(THESIS_LEVEL),
    families: Families::BySeries,
    details: Details::Fitness,
    figures: figures::for_thesis,
};

const WEIGHTS: Experiment = Experiment {
    name: "weights",
    about: "The thesis solver with its heuristic weights set to 0",
    started_by: StartedBy::Command,
    variants: Variants::Fixed { list: fixed_variants::weights, accepts: BASIC_SETTINGS },
    varies: Varies::Other("Weights set to 0"),
    seeds: 1,
    default_level: Some(THESIS_LEVEL),
    families: Families::BySeries,
    details: Details::Fitness,
    figures: figures::for_thesis,
};

const LEVELS: Experiment = Experiment {
    name: "levels",
    about: "The thesis solver on every level",
    started_by: StartedBy::Command,
    variants: Variants::Fixed { list: fixed_variants::levels, accepts: BASIC_SETTINGS },
    varies: Varies::Nothing,
    seeds: 1,
    default_level: None,
    families: Families::BySeries,
    details: Details::FitnessAndPublished,
    figures: figures::for_thesis,
};

const COMPARE: Experiment = Experiment {
    name: "compare",
    about: "gwo against thesis, exact, random guessing, and itself with one part turned off",
    started_by: StartedBy::Command,
    variants: Variants::Fixed { list: fixed_variants::compare, accepts: BASIC_AND_PREPROCESS },
    varies: Varies::Nothing,
    seeds: 5,
    default_level: None,
    families: Families::One,
    details: Details::Evaluations,
    figures: figures::for_contest,
};

const RESTARTS: Experiment = Experiment {
    name: "restarts",
    about: "gwo and random guessing, restarted every 1 to 64 epochs",
    started_by: StartedBy::Command,
    variants: Variants::Fixed { list: fixed_variants::restarts, accepts: BASIC_AND_PREPROCESS },
    varies: Varies::Other("Epochs per pack"),
    seeds: 5,
    default_level: None,
    families: Families::One,
    details: Details::Evaluations,
    figures: figures::for_sweep,
};

const RIVALS: Experiment = Experiment {
    name: "rivals",
    about: "gwo against other optimizers, each first tuned on separate boards",
    started_by: StartedBy::Command,
    variants: Variants::Tuned { accepts: BASIC_SETTINGS },
    varies: Varies::Other("Condition"),
    seeds: 5,
    default_level: None,
    families: Families::ByValue,
    details: Details::Evaluations,
    figures: figures::for_contest,
};

/// The first step of `rivals`, which finds the best options for each optimizer.
pub const TUNING: Experiment = Experiment {
    name: "tuning",
    about: "The tuning of each optimizer",
    started_by: StartedBy::Rivals,
    variants: Variants::Given,
    varies: Varies::Other("Condition"),
    seeds: 1,
    default_level: None,
    families: Families::ByValue,
    details: Details::Evaluations,
    figures: |_| Vec::new(),
};

/// The experiment whose variants the user lists with `--vary`.
pub const SWEEP: Experiment = Experiment {
    name: "sweep",
    about: "Every combination of the settings given with --vary",
    started_by: StartedBy::Command,
    variants: Variants::Given,
    // The command line replaces this with the setting of the first `--vary`.
    varies: Varies::Nothing,
    seeds: 5,
    default_level: None,
    families: Families::One,
    details: Details::Evaluations,
    figures: figures::for_sweep,
};

/// The experiment that the Python package's function `compare` runs.
pub const PYTHON: Experiment = Experiment {
    name: "python",
    about: "Optimizers compared from Python",
    started_by: StartedBy::Python,
    variants: Variants::Given,
    varies: Varies::Nothing,
    seeds: 5,
    default_level: None,
    families: Families::One,
    details: Details::Evaluations,
    figures: figures::for_python,
};
