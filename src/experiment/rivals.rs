//! The wolves against the other optimizers. Each is tuned on the same grid and on the odd boards,
//! and then runs on the even ones.

use super::plan::EQUAL_BUDGET;
use super::summary::RunsByBoard;
use super::{BoardSet, Experiment, Plan, Results, Variant, pairs};
use crate::solver::{SOLVERS, SolveOptions};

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
    /// `None` if no set has a second board. There are no more large boards than a set has.
    pub fn new(sets: &[BoardSet], seed: u64) -> Option<Self> {
        let most = sets.iter().map(|set| set.boards.len()).max().filter(|&most| most > 1)?;
        let large = BoardSet::random(LARGE_SIDE, most.min(LARGE_BOARDS), seed);
        let condition = |name, sets, preprocess, budget| {
            let budget = Some(budget);
            let options =
                SolveOptions { preprocess, budget, fallback: false, ..Default::default() };
            Condition { name, sets, options }
        };
        Some(Self(vec![
            condition("with preprocessing", sets.to_vec(), true, EQUAL_BUDGET),
            condition("without preprocessing", sets.to_vec(), false, EQUAL_BUDGET),
            condition("large random", vec![large], true, LARGE_BUDGET),
        ]))
    }

    pub fn tuning(&self) -> Plan {
        self.plan(
            Experiment::Tuning,
            |set| set.half(0, TUNING_BOARDS),
            |condition| {
                let grid = POPULATIONS.iter().flat_map(|&size| EPOCHS.map(|epochs| (size, epochs)));
                let candidates = optimizers(condition).flat_map(|options| {
                    grid.clone().map(move |(size, epochs)| {
                        let series = format!("{} {size}x{epochs}", options.solver);
                        let (population, epochs) = (Some(size), Some(epochs));
                        (series, SolveOptions { population, epochs, ..options.clone() })
                    })
                });
                candidates.collect()
            },
        )
    }

    /// Each optimizer with the settings of its lowest expected running time, and `gwo` as it is.
    pub fn comparison(&self, tuning: &Results) -> Plan {
        self.plan(
            Experiment::Rivals,
            |set| set.half(1, usize::MAX),
            |condition| {
                let ert = |boards: &RunsByBoard<'_>| boards.ert().map_or(0.0, |ert| ert.value);
                let mut tried: Vec<_> =
                    tuning.members(condition.name).iter().map(|it| (it.0, ert(&it.1))).collect();
                tried.sort_by(|a, b| a.1.total_cmp(&b.1));
                let tuned = optimizers(condition).filter_map(|options| {
                    let (best, _) =
                        tried.iter().find(|it| it.0.options.solver == options.solver)?;
                    Some((best.series.clone(), best.options.clone()))
                });
                tuned.chain([("gwo default".into(), condition.options.clone())]).collect()
            },
        )
    }

    fn plan(
        &self,
        experiment: Experiment,
        half: impl Fn(&BoardSet) -> BoardSet,
        contenders: impl Fn(&Condition) -> Vec<(String, SolveOptions)>,
    ) -> Plan {
        let pairs = self.0.iter().flat_map(|condition| {
            let sets: Vec<_> = condition.sets.iter().map(&half).collect();
            let variant =
                |(series, options)| Variant { series, value: condition.name.into(), options };
            pairs(&sets, &contenders(condition).into_iter().map(variant).collect::<Vec<_>>())
        });
        Plan { pairs: pairs.collect(), ..Plan::fixed(experiment, &[]) }
    }
}

fn optimizers(condition: &Condition) -> impl Iterator<Item = SolveOptions> {
    let optimizers = SOLVERS.iter().filter(|info| info.optimizer.is_some());
    optimizers.map(|info| SolveOptions { solver: info.solver, ..condition.options.clone() })
}
