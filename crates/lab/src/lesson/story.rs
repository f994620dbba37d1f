//! One solver's work on one board, as scenes that people can follow.

use lightup_core::text::count;
use lightup_core::{
    Board, Pos, Solution, SolveOptions, SolvedBy, Solver, Status, StopReason, solve_traced,
};
use serde::Serialize;

use super::hunt::HuntScenes;
use super::log::Log;
use super::preprocessing;
use super::scene::{Instruments, Pack, Phase, Point, Scene};
use super::wolf::Describe;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Story {
    /// From reading the board up to the answer.
    pub scenes: Vec<Scene>,
    pub packs: Vec<Pack>,
    pub regions: Vec<Vec<Pos>>,
    /// The lamps of the solved regions, in the order in which they were solved.
    pub settled: Vec<Pos>,
    pub curve: Vec<Point>,
}

impl Story {
    /// Solves a board under observation.
    pub fn of_solving(board: &Board, options: &SolveOptions) -> (Solution, Self) {
        let mut log = Log::new(board);
        let solution = solve_traced(board, options, &mut log);
        let HuntScenes { scenes: hunt, packs, shown, instruments, .. } =
            HuntScenes::new(&log, Describe(options));

        let mut scenes = vec![reading(board)];
        scenes.extend(preprocessing::scenes(board, &log.forced));
        let mut forced: Vec<Pos> = scenes.iter().flat_map(|scene| scene.lamps.clone()).collect();
        forced.sort_unstable();
        let found = solution.lamps.iter().filter(|lamp| forced.binary_search(lamp).is_err());
        let (title, mut say) = ending(&solution, Describe(options));
        let has_winner =
            packs.last().is_none_or(|pack| pack.leaders.iter().any(|wolf| wolf.marks.is_empty()));
        if solution.solved_by == Some(SolvedBy::Thesis) && !has_winner {
            say += " A last pass added the lamps that alpha still lacked.";
        }
        if shown < log.epochs.seen {
            say += &format!(" {shown} of its {} epochs were shown.", log.epochs.seen);
        }
        scenes.extend(hunt);
        scenes.push(Scene {
            lamps: found.copied().collect(),
            rings: solution.contradiction.into_iter().collect(),
            pack: packs.len().checked_sub(1),
            instruments: if packs.is_empty() { instruments } else { Instruments::Curve },
            evaluations: solution.evaluations,
            note: advice(&solution, options, &packs).into(),
            ..Scene::new(Phase::Answer, title, say)
        });
        let curve = log.curve.iter().cloned().collect();
        (solution, Self { scenes, packs, regions: log.regions, settled: log.settled, curve })
    }
}

fn reading(board: &Board) -> Scene {
    let say = "A lamp lights its row and its column, as far as a wall. Light every cell, with no lamp shining on \
               another. A number, or clue, says how many lamps touch it.";
    Scene::new(Phase::Reading, format!("Light Up, {}×{}", board.width(), board.height()), say)
}

fn ending(solution: &Solution, describe: Describe<'_>) -> (String, String) {
    let evaluations = count(solution.evaluations, "evaluation");
    let who = if describe.has_wolves() { "The wolves" } else { "The search" };
    let gave_up = format!("{who} gave up after {evaluations}");
    let say = match (solution.status, solution.solved_by) {
        (Status::Unsolvable, _) => {
            return (
                "Unsolvable".into(),
                "The exact solver proved that there is no answer.".into(),
            );
        }
        (Status::GaveUp, _) if solution.stop_reason == Some(StopReason::TimeLimit) => {
            "Time ran out. There may still be an answer.".into()
        }
        (Status::GaveUp, _) => format!("{gave_up}. There may still be an answer."),
        (_, Some(SolvedBy::Rules)) => "Preprocessing alone solved this board.".into(),
        _ if solution.fell_back => format!("{gave_up}, so the exact solver stepped in."),
        (_, Some(SolvedBy::Exact)) => "It tries a move, and undoes it if it breaks a rule.".into(),
        _ => format!("{who} found the answer in {evaluations}."),
    };
    (solution.solved_by.map_or("Gave up".into(), |solver| format!("Solved by {solver}")), say)
}

/// What to change for a hunt that is longer, or that wins.
fn advice(solution: &Solution, options: &SolveOptions, packs: &[Pack]) -> &'static str {
    match solution.stop_reason {
        _ if solution.status == Status::Unsolvable => "",
        Some(StopReason::Epochs) => "It ran out of epochs. Try more --epochs, or --solver gwo.",
        Some(StopReason::Budget) => "It ran out of evaluations. Try a larger --budget.",
        Some(StopReason::TimeLimit) => "Try a longer --time-limit, or a smaller board.",
        Some(_) => "No guess can work here. --solver exact settles it.",
        None if options.solver == Solver::Exact => "To see a hunt, use --solver gwo.",
        None if packs.iter().any(|pack| pack.epoch > 0) => "",
        None if options.preprocess => "No pack had to move. For a hunt, try --no-preprocess.",
        None => "No pack had to move. For a hunt, try another --seed or a larger board.",
    }
}

#[cfg(test)]
mod tests;
