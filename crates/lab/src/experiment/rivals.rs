//! The wolves against the other optimizers. Each is tuned on the same grid and on the odd boards,
//! and then runs on the even ones.

use lightup_core::{SOLVERS, SolveOptions, Step};

use super::catalog::EQUAL_BUDGET;
use super::{BoardSet, Experiment, Method, Results, TUNING, Trials, Variant};

const POPULATIONS: [usize; 3] = [3, 6, 12];
const EPOCHS: [usize; 4] = [2, 4, 8, 32];
/// The most boards of a set that are used for tuning.
const TUNING_BOARDS: usize = 20;
const LARGE_SIDE: usize = 100;
const LARGE_BOARDS: usize = 30;
/// Their evaluations are slow.
const LARGE_BUDGET: u64 = 500;

pub struct Rivals(Vec<Condition>);

struct Condition {
    name: &'static str,
    sets: Vec<BoardSet>,
    options: SolveOptions,
}

impl Rivals {
    /// The cells of each of the large random boards.
    pub const LARGE_CELLS: usize = LARGE_SIDE * LARGE_SIDE;

    /// `None` if no set has a second board. There are no more large boards than a set has.
    pub fn new(sets: &[BoardSet], seed: u64, with_large_boards: bool) -> Option<Self> {
        let most = sets.iter().map(|set| set.boards.len()).max().filter(|&most| most > 1)?;
        let condition = |name, sets, preprocess, budget| {
            let budget = Some(budget);
            let options =
                SolveOptions { preprocess, budget, fallback: false, ..Default::default() };
            Condition { name, sets, options }
        };
        let mut conditions = vec![
            condition("with preprocessing", sets.to_vec(), true, EQUAL_BUDGET),
            condition("without preprocessing", sets.to_vec(), false, EQUAL_BUDGET),
        ];
        if with_large_boards {
            let large = BoardSet::random(LARGE_SIDE, most.min(LARGE_BOARDS), seed);
            conditions.push(condition("large random", vec![large], true, LARGE_BUDGET));
        }
        Some(Self(conditions))
    }

    pub fn tuning(&self) -> Trials {
        let candidates = |_: &BoardSet, condition: &Condition| {
            let grid = POPULATIONS.iter().flat_map(|&size| EPOCHS.map(|epochs| (size, epochs)));
            let candidates = optimizers(condition).flat_map(|options| {
                grid.clone().map(move |(size, epochs)| {
                    let sized = SolveOptions {
                        population: Some(size),
                        epochs: Some(epochs),
                        ..options.clone()
                    };
                    (format!("{} {size}x{epochs}", name(&options)), sized)
                })
            });
            candidates.collect()
        };
        self.trials(&TUNING, |set| set.half(0, TUNING_BOARDS), candidates)
    }

    /// Each optimizer with its defaults, and with the settings of its lowest expected running time
    /// on that collection.
    pub fn comparison(&self, experiment: &'static Experiment, tuning: &Results) -> Trials {
        let mut tried = Vec::new();
        for part in tuning.by_collection() {
            for (variant, boards) in
                part.families().into_iter().flat_map(|family| part.members(family))
            {
                let ert = boards.ert().map_or(0.0, |ert| ert.value);
                tried.push((ert, part.groups[0].collection.clone(), variant.clone()));
            }
        }
        tried.sort_by(|one, other| one.0.total_cmp(&other.0));
        let contenders = |set: &BoardSet, condition: &Condition| {
            let rows = optimizers(condition).flat_map(|options| {
                let best = tried.iter().find(|(_, collection, tuned)| {
                    *collection == set.collection
                        && tuned.value == condition.name
                        && name(&tuned.options) == name(&options)
                });
                let tuned = best.map(|(.., tuned)| (tuned.series.clone(), tuned.options.clone()));
                [(format!("{} default", name(&options)), options)].into_iter().chain(tuned)
            });
            rows.collect()
        };
        self.trials(experiment, |set| set.half(1, usize::MAX), contenders)
    }

    fn trials(
        &self,
        experiment: &'static Experiment,
        half: impl Fn(&BoardSet) -> BoardSet,
        contenders: impl Fn(&BoardSet, &Condition) -> Vec<(String, SolveOptions)>,
    ) -> Trials {
        let mut trials = Trials::new(experiment, &[], &[]);
        for condition in &self.0 {
            for set in condition.sets.iter().map(&half).filter(|set| !set.boards.is_empty()) {
                for (series, options) in contenders(&set, condition) {
                    let value = condition.name.into();
                    let variant = Variant { series, value, options, method: Method::BuiltIn };
                    trials.pairs.push((set.clone(), variant));
                }
            }
        }
        trials
    }
}

/// Every optimizer, and then those that can encircle their faults, doing that.
fn optimizers(condition: &Condition) -> impl Iterator<Item = SolveOptions> {
    let optimizers = SOLVERS.iter().filter(|info| info.optimizer.is_some());
    let plain =
        optimizers.map(|info| SolveOptions { solver: info.solver, ..condition.options.clone() });
    let encircling = plain.clone().map(|options| SolveOptions { step: Step::Encircle, ..options });
    plain.chain(encircling.filter(SolveOptions::encircles))
}

fn name(options: &SolveOptions) -> String {
    format!("{}{}", options.solver, if options.encircles() { " encircle" } else { "" })
}
