//! The data for the lesson's last chapter, "Race", which measures which parts of the solver matter.
//!
//! Each *entrant* is one set of solver settings, and searches the same boards once each. The
//! entrants are the lesson's wolves (the solver `gwo`) with each combination of their parts turned
//! off, two rival optimizers, and the model from the thesis. Effort is counted in *evaluations*,
//! which is the number of guesses scored.

use lightup_core::{Board, Ring, SolveOptions, Solver, Status, practice_board, solve};
use rayon::prelude::*;
use serde::Serialize;

use super::choose::lesson_settings;
use super::defence::smallest_pack;
use crate::experiment::statistics::{Estimate, ratio};

const LEVEL: &str = "14x14-hard";
/// The race uses the practice boards with the IDs 1 to `BOARDS`, so that none is hand-picked.
const BOARDS: u64 = 40;
/// The most evaluations that an entrant may spend on one board.
const BUDGET: u64 = 300;

/// The results of the race, as the page receives them.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Race {
    level: &'static str,
    budget: u64,
    /// The first entrant is the baseline: the wolves with every part turned on.
    entrants: Vec<Entrant>,
}

/// The results of one entrant.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Entrant {
    /// For the wolves, this lists the parts that are turned off, separated by spaces, so the
    /// baseline's name is empty. Any other entrant is named after its solver.
    name: String,
    /// The evaluations needed on each board, or `None` where the entrant found no answer.
    evaluations: Vec<Option<u64>>,
    effort: Effort,
    verdict: Verdict,
}

/// The evaluations spent on all boards, divided by the number of boards solved, with the 95%
/// confidence interval of that. An infinite number becomes `null` in JSON.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Effort {
    value: f64,
    low: f64,
    high: f64,
}

/// How an entrant's effort compares with the baseline's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Slower,
    Faster,
    /// The two confidence intervals overlap, so the race shows no clear difference.
    Level,
}

/// A part of the wolves' method that the race can turn off.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// A choice of lamps that breaks a rule is replaced by another.
    Repair,
    /// A leader's fitness gets worse with time, so that no wolf leads for ever.
    Ageing,
    /// The pack has three leaders, and not just one.
    Leaders,
    /// The ring in which a wolf guesses again gets smaller from epoch to epoch.
    Shrinking,
    /// A wolf guesses again in a ring around each fault.
    Redraws,
}

impl Part {
    /// An entrant's name lists its missing parts in this order, which the page's script relies on.
    const ALL: [Self; 5] =
        [Self::Repair, Self::Ageing, Self::Leaders, Self::Shrinking, Self::Redraws];

    fn name(self) -> &'static str {
        match self {
            Self::Repair => "repair",
            Self::Ageing => "ageing",
            Self::Leaders => "leaders",
            Self::Shrinking => "shrinking",
            Self::Redraws => "redraws",
        }
    }

    fn turn_off(self, options: &mut SolveOptions) {
        match self {
            // `options.repair = false` would be unfair, since it can reject even a correct board.
            Self::Repair => options.design.second_tries = false,
            Self::Ageing => options.design.ageing = false,
            Self::Leaders => options.design.leaders = 1,
            Self::Shrinking => options.design.ring = Ring::Fixed,
            Self::Redraws => options.design.ring = Ring::Empty,
        }
    }
}

/// The result of one entrant on one board.
struct Outcome {
    evaluations: u64,
    is_solved: bool,
}

impl Race {
    /// Runs every entrant on every board.
    pub fn new() -> Self {
        let level = LEVEL.parse().expect("it is a level");
        let boards: Vec<Board> =
            (1..=BOARDS).into_par_iter().filter_map(|id| practice_board(level, id).ok()).collect();
        let results: Vec<(String, Vec<Outcome>)> = entrant_settings()
            .into_par_iter()
            .map(|(name, options)| (name, solve_all(&boards, &options)))
            .collect();

        let (_, baseline_outcomes) = &results[0];
        let baseline = Effort::of(baseline_outcomes);
        let entrants =
            results.into_iter().map(|(name, outcomes)| Entrant::new(name, &outcomes, &baseline));
        Self { level: LEVEL, budget: BUDGET, entrants: entrants.collect() }
    }
}

impl Entrant {
    fn new(name: String, outcomes: &[Outcome], baseline: &Effort) -> Self {
        let effort = Effort::of(outcomes);
        let verdict = if effort.low > baseline.high {
            Verdict::Slower
        } else if effort.high < baseline.low {
            Verdict::Faster
        } else {
            Verdict::Level
        };
        let evaluations =
            outcomes.iter().map(|outcome| outcome.is_solved.then_some(outcome.evaluations));
        Self { name, evaluations: evaluations.collect(), effort, verdict }
    }
}

impl Effort {
    fn of(outcomes: &[Outcome]) -> Self {
        let mut evaluations_and_answers = Vec::new();
        for outcome in outcomes {
            let answers = if outcome.is_solved { 1.0 } else { 0.0 };
            evaluations_and_answers.push((outcome.evaluations as f64, answers));
        }
        let Estimate { value, low, high } =
            ratio(&evaluations_and_answers).expect("there are boards");
        Self { value, low, high }
    }
}

/// Returns the name and the settings of each entrant, starting with the baseline.
fn entrant_settings() -> Vec<(String, SolveOptions)> {
    let common = SolveOptions { budget: Some(BUDGET), fallback: false, ..SolveOptions::default() };
    let mut baseline = lesson_settings(&common);
    // If the board were split into regions, each region would get the whole budget.
    baseline.design.regions = false;

    let mut entrants = Vec::new();
    for missing_parts in combinations_of_parts() {
        let mut options = baseline.clone();
        for part in &missing_parts {
            part.turn_off(&mut options);
        }
        let names: Vec<&str> = missing_parts.iter().map(|part| part.name()).collect();
        entrants.push((names.join(" "), options));
    }

    // The number of epochs sets how fast the ring shrinks, so the rivals get as many as the wolves.
    let epochs = Some(baseline.epochs());
    for solver in [Solver::Anneal, Solver::Random] {
        entrants.push((solver.to_string(), SolveOptions { solver, epochs, ..baseline.clone() }));
    }

    let thesis = smallest_pack(&SolveOptions { solver: Solver::Thesis, ..common });
    entrants.push(("thesis".into(), SolveOptions { preprocess: false, ..thesis.clone() }));
    entrants.push(("thesis-preprocessed".into(), thesis));
    entrants
}

/// Returns each combination of parts that can be turned off, starting with the empty one.
fn combinations_of_parts() -> Vec<Vec<Part>> {
    let mut combinations = vec![Vec::new()];
    for part in Part::ALL {
        for mut combination in combinations.clone() {
            combination.push(part);
            combinations.push(combination);
        }
    }
    // Without redraws there is no ring, so turning off its shrinking as well changes nothing.
    combinations
        .retain(|parts| !(parts.contains(&Part::Redraws) && parts.contains(&Part::Shrinking)));
    combinations
}

fn solve_all(boards: &[Board], options: &SolveOptions) -> Vec<Outcome> {
    let outcome = |board| {
        let solution = solve(board, options);
        Outcome { evaluations: solution.evaluations, is_solved: solution.status == Status::Solved }
    };
    boards.iter().map(outcome).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_verdicts_agree_with_the_manual_and_each_effort_is_the_evaluations_per_answer() {
        let race = Race::new();

        // These are the conclusions of docs/results.md.
        let verdict =
            |name: &str| race.entrants.iter().find(|entrant| entrant.name == name).unwrap().verdict;
        for name in ["repair", "ageing", "redraws", "random", "thesis", "thesis-preprocessed"] {
            assert_eq!(verdict(name), Verdict::Slower, "{name}");
        }
        for name in ["leaders", "shrinking", "anneal"] {
            assert_eq!(verdict(name), Verdict::Level, "{name}");
        }

        // An unsolved board costs the whole budget. `thesis` is left out, because it can give up
        // earlier, after its last epoch.
        let others = race.entrants.iter().filter(|entrant| !entrant.name.starts_with("thesis"));
        for Entrant { evaluations, effort, name, .. } in others {
            let spent: u64 = evaluations.iter().map(|needed| needed.unwrap_or(BUDGET)).sum();
            let solved = evaluations.iter().flatten().count();
            assert_eq!(effort.value, spent as f64 / solved as f64, "{name}");
            assert_eq!(evaluations.len() as u64, BOARDS);
        }
    }
}
