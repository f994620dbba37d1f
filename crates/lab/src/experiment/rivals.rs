//! The experiment `rivals`, which compares the Grey Wolf Optimizer with the other optimizers.
//!
//! It has two steps. The *tuning* tries each optimizer with several populations and numbers of
//! epochs on the odd-numbered boards. The *comparison* then runs each optimizer, with its defaults
//! and with its best options, on the even-numbered boards. The boards are kept apart so that
//! options which were merely lucky in the tuning gain nothing in the comparison.
//!
//! Both steps are repeated under each [`Condition`]. A *variant* is an optimizer with particular
//! options, and the best variant is the one with the lowest expected running time (ERT).

use lightup_core::{SOLVERS, SolveOptions, Step};

use super::fixed_variants::EQUAL_BUDGET;
use super::{BoardSet, Experiment, Method, Results, TUNING, Trials, Variant};

/// The tuning tries every combination of these populations and these numbers of epochs.
const POPULATIONS: [usize; 3] = [3, 6, 12];
const EPOCHS: [usize; 4] = [2, 4, 8, 32];
/// The tuning uses at most this many boards of each board set.
const MAX_TUNING_BOARDS: usize = 20;

/// The width and height of the large random boards.
const LARGE_SIDE: usize = 100;
const MAX_LARGE_BOARDS: usize = 30;
/// The evaluations allowed for each region of a large board. This is less than [`EQUAL_BUDGET`],
/// because an evaluation of a large board is slow.
const LARGE_BUDGET: u64 = 500;

/// The plan for the two steps of the experiment.
pub struct Rivals {
    conditions: Vec<Condition>,
    /// The number of boards in the user's largest board set.
    largest_set: usize,
}

/// One situation in which all the optimizers are tuned and compared, such as "without
/// preprocessing".
struct Condition {
    name: &'static str,
    sets: Vec<BoardSet>,
    /// The options that all the optimizers share under this condition.
    options: SolveOptions,
}

/// How one variant did in the tuning, on one collection of board sets.
struct TuningResult {
    collection: String,
    variant: Variant,
    /// The variant's ERT, or 0 if no board needed an evaluation.
    ert: f64,
}

impl Rivals {
    /// The number of cells in each of the large random boards.
    pub const LARGE_CELLS: usize = LARGE_SIDE * LARGE_SIDE;

    /// Plans the experiment on `sets`, with and without preprocessing. Returns `None` if no board
    /// set has two boards, because the tuning and the comparison each need a board of their own.
    pub fn new(sets: &[BoardSet]) -> Option<Self> {
        let largest_set = sets.iter().map(|set| set.boards.len()).max()?;
        if largest_set < 2 {
            return None;
        }

        let conditions = vec![
            Condition {
                name: "with preprocessing",
                sets: sets.to_vec(),
                options: options_with_budget(EQUAL_BUDGET),
            },
            Condition {
                name: "without preprocessing",
                sets: sets.to_vec(),
                options: SolveOptions { preprocess: false, ..options_with_budget(EQUAL_BUDGET) },
            },
        ];
        Some(Self { conditions, largest_set })
    }

    /// Adds a third condition, with large random boards. It gets no more boards than the user's
    /// largest board set has, so that a small experiment stays quick.
    pub fn add_large_boards(&mut self, seed: u64) {
        let count = self.largest_set.min(MAX_LARGE_BOARDS);
        self.conditions.push(Condition {
            name: "large random",
            sets: vec![BoardSet::random(LARGE_SIDE, count, seed)],
            options: options_with_budget(LARGE_BUDGET),
        });
    }

    /// Returns the trials of the first step, which tunes the optimizers.
    pub fn tuning(&self) -> Trials {
        let mut trials = Trials::empty(&TUNING);
        for condition in &self.conditions {
            let variants = condition.tuning_variants();
            for set in &condition.sets {
                trials.add(&set.odd_boards(MAX_TUNING_BOARDS), &variants);
            }
        }
        trials
    }

    /// Returns the trials of the second step, given the results of the first.
    pub fn comparison(&self, experiment: &'static Experiment, tuning: &Results) -> Trials {
        let ranking = rank_by_ert(tuning);
        let mut trials = Trials::empty(experiment);
        for condition in &self.conditions {
            for set in &condition.sets {
                let variants = condition.comparison_variants(&ranking, &set.collection);
                trials.add(&set.even_boards(), &variants);
            }
        }
        trials
    }
}

impl Condition {
    /// Returns the options of each optimizer that takes part. The optimizers that support the step
    /// `encircle` take part a second time with that step, at the end of the list.
    fn optimizers(&self) -> Vec<SolveOptions> {
        let mut plain = Vec::new();
        let mut encircling = Vec::new();
        for info in SOLVERS.iter().filter(|info| info.optimizer.is_some()) {
            let options = SolveOptions { solver: info.solver, ..self.options.clone() };
            let with_encircle = SolveOptions { step: Step::Encircle, ..options.clone() };
            plain.push(options);
            if with_encircle.encircles() {
                encircling.push(with_encircle);
            }
        }
        [plain, encircling].concat()
    }

    /// Returns a variant for every combination of optimizer, population and number of epochs.
    fn tuning_variants(&self) -> Vec<Variant> {
        let mut variants = Vec::new();
        for optimizer in self.optimizers() {
            for population in POPULATIONS {
                for epochs in EPOCHS {
                    let name = format!("{} {population}x{epochs}", optimizer_name(&optimizer));
                    let options = SolveOptions {
                        population: Some(population),
                        epochs: Some(epochs),
                        ..optimizer.clone()
                    };
                    variants.push(self.variant(name, options));
                }
            }
        }
        variants
    }

    /// Returns two variants for each optimizer: its defaults, and the options with which it did
    /// best on `collection` under this condition. `ranking` must be sorted with the best result
    /// first.
    fn comparison_variants(&self, ranking: &[TuningResult], collection: &str) -> Vec<Variant> {
        let mut variants = Vec::new();
        for optimizer in self.optimizers() {
            let best = ranking.iter().find(|result| {
                result.collection == collection
                    && result.variant.value == self.name
                    && is_same_optimizer(&result.variant.options, &optimizer)
            });

            let name = format!("{} default", optimizer_name(&optimizer));
            variants.push(self.variant(name, optimizer));
            if let Some(best) = best {
                variants.push(best.variant.clone());
            }
        }
        variants
    }

    /// Returns a variant whose `value` is this condition's name. The statistics only compare
    /// variants with the same value, so they never mix two conditions.
    fn variant(&self, name: String, options: SolveOptions) -> Variant {
        Variant { series: name, value: self.name.into(), options, method: Method::BuiltIn }
    }
}

/// Returns the default options with this budget, and with no fallback to the exact solver.
fn options_with_budget(budget: u64) -> SolveOptions {
    SolveOptions { budget: Some(budget), fallback: false, ..SolveOptions::default() }
}

/// Returns the result of each variant on each collection, sorted with the lowest ERT first.
fn rank_by_ert(tuning: &Results) -> Vec<TuningResult> {
    let mut ranking = Vec::new();
    for results in tuning.by_collection() {
        for member in results.all_members() {
            ranking.push(TuningResult {
                collection: results.collection().into(),
                variant: member.variant.clone(),
                ert: member.searches.ert().map_or(0.0, |ert| ert.value),
            });
        }
    }
    ranking.sort_by(|one, other| one.ert.total_cmp(&other.ert));
    ranking
}

/// Returns whether two sets of options are for the same optimizer. An optimizer with the step
/// `encircle` counts as a separate optimizer.
fn is_same_optimizer(one: &SolveOptions, other: &SolveOptions) -> bool {
    one.solver == other.solver && one.encircles() == other.encircles()
}

/// Returns the optimizer's name for the tables, such as "ga" or "ga encircle".
fn optimizer_name(options: &SolveOptions) -> String {
    if options.encircles() {
        format!("{} encircle", options.solver)
    } else {
        options.solver.to_string()
    }
}
