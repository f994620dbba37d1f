//! The last chapter's runs: the lesson's wolves with each mix of their parts, two rivals, and the
//! thesis's model.

use lightup_core::{Board, Ring, SolveOptions, Solver, Status, practice_board, solve};
use rayon::prelude::*;
use serde::Serialize;

use super::choose::lesson_settings;
use super::defence::smallest_pack;
use crate::experiment::statistics::{Estimate, ratio};

/// The practice boards of this level with the IDs 1 to `BOARDS`, so nobody has picked them.
const LEVEL: &str = "14x14-hard";
const BOARDS: u64 = 40;
const BUDGET: u64 = 300;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Race {
    level: &'static str,
    budget: u64,
    entrants: Vec<Entrant>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Entrant {
    /// A rival's name, or else the parts that the wolves lack, with spaces between.
    name: String,
    /// For each board, the evaluations of its one run. `None` found no answer within the budget.
    runs: Vec<Option<u64>>,
    /// The evaluations of all runs for each answer, with its 95% interval. Infinity becomes `null`.
    effort: [f64; 3],
    /// How its interval lies to that of the wolves with every part.
    verdict: &'static str,
}

type Change = fn(&mut SolveOptions);

const PARTS: [(&str, Change); 5] = [
    // With no `repair` at all, even the right lamps could count as a failure, which is no fair race.
    ("repair", |options| options.design.second_tries = false),
    ("ageing", |options| options.design.ageing = false),
    ("leaders", |options| options.design.leaders = 1),
    ("shrinking", |options| options.design.ring = Ring::Fixed),
    // It comes after the shrinking, since with no redraws there is no ring.
    ("redraws", |options| options.design.ring = Ring::Empty),
];

impl Race {
    pub fn new() -> Self {
        let level = LEVEL.parse().expect("it is a level");
        let boards: Vec<Board> =
            (1..=BOARDS).into_par_iter().filter_map(|id| practice_board(level, id).ok()).collect();
        let runs: Vec<_> = settings()
            .into_par_iter()
            .map(|(name, options)| (name, run(&boards, &options)))
            .collect();
        let whole = effort(&runs[0].1);
        let entrant = |(name, costs): &(String, Vec<(f64, f64)>)| {
            let Estimate { value, low, high } = effort(costs);
            let verdict = match () {
                () if low > whole.high => "slower",
                () if high < whole.low => "faster",
                () => "level",
            };
            let runs =
                costs.iter().map(|&(spent, answers)| (answers > 0.0).then_some(spent as u64));
            Entrant {
                name: name.clone(),
                runs: runs.collect(),
                effort: [value, low, high],
                verdict,
            }
        };
        Self { level: LEVEL, budget: BUDGET, entrants: runs.iter().map(entrant).collect() }
    }
}

/// The wolves with every part come first.
fn settings() -> Vec<(String, SolveOptions)> {
    let given = SolveOptions { budget: Some(BUDGET), fallback: false, ..SolveOptions::default() };
    let mut whole = lesson_settings(&given);
    // So that the budget is the whole board's.
    whole.design.regions = false;
    let mut settings = vec![(String::new(), whole.clone())];
    for (part, take_away) in PARTS {
        for (name, mut options) in settings.clone() {
            if part != "redraws" || !name.contains("shrinking") {
                take_away(&mut options);
                settings.push((format!("{name} {part}").trim().into(), options));
            }
        }
    }
    // The epochs set how the ring shrinks, so a rival gets the wolves' own.
    let epochs = Some(whole.epochs());
    let rival = |solver| (format!("{solver}"), SolveOptions { solver, epochs, ..whole.clone() });
    settings.extend([Solver::Anneal, Solver::Random].map(rival));

    let thesis = smallest_pack(&SolveOptions { solver: Solver::Thesis, ..given });
    settings.push(("thesis".into(), SolveOptions { preprocess: false, ..thesis.clone() }));
    settings.push(("thesis-preprocessed".into(), thesis));
    settings
}

/// The evaluations and the answers of each board.
fn run(boards: &[Board], options: &SolveOptions) -> Vec<(f64, f64)> {
    let solutions = boards.iter().map(|board| solve(board, options));
    solutions.map(|run| (run.evaluations as f64, f64::from(run.status == Status::Solved))).collect()
}

fn effort(costs: &[(f64, f64)]) -> Estimate {
    ratio(costs).expect("there are boards")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_verdicts_are_those_of_the_manuals_results() {
        let race = Race::new();
        let verdict =
            |name: &str| race.entrants.iter().find(|entrant| entrant.name == name).unwrap().verdict;
        assert_eq!(["repair", "ageing", "redraws", "random"].map(verdict), ["slower"; 4]);
        assert_eq!(["thesis", "thesis-preprocessed"].map(verdict), ["slower"; 2]);
        assert_eq!(["leaders", "shrinking", "anneal"].map(verdict), ["level"; 3]);
        // A pack of `thesis` also gives up when its epochs are over, and so may spend less.
        let others = race.entrants.iter().filter(|entrant| !entrant.name.starts_with("thesis"));
        for Entrant { runs, effort, name, .. } in others {
            let spent: u64 = runs.iter().map(|run| run.unwrap_or(BUDGET)).sum();
            assert_eq!(effort[0], spent as f64 / runs.iter().flatten().count() as f64, "{name}");
            assert_eq!(runs.len() as u64, BOARDS);
        }
    }
}
