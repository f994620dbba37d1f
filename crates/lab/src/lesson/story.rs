//! One solver's work on one board, as scenes that people can follow.

use lightup_core::text::{count, with_commas};
use lightup_core::{
    Board, Pos, Solution, SolveOptions, SolvedBy, Solver, Status, StopReason, solve_traced,
};
use serde::Serialize;

use super::hunt::HuntScenes;
use super::log::{Log, RegionHunt};
use super::preprocessing;
use super::scene::{Instruments, Pack, Phase, Point, Scene};
use super::wolf::Describe;

/// How much a story tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// With each rule and each wolf's move, for readers who have met the published method.
    Full,
    /// It stands alone, takes under a minute, and names no colour.
    Brief,
}

/// It follows the hunt in one region, since the others are mostly trivial.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Story {
    /// From reading the board up to the answer.
    pub scenes: Vec<Scene>,
    pub packs: Vec<Pack>,
    pub region: Vec<Pos>,
    /// The lamps that stand beside each wolf's own: the forced ones, and those of other regions.
    pub fixed: Vec<Pos>,
    pub curve: Vec<Point>,
}

impl Story {
    /// Solves a board under observation.
    pub fn of_solving(board: &Board, options: &SolveOptions, depth: Depth) -> (Solution, Self) {
        let mut log = Log::new(board);
        let solution = solve_traced(board, options, &mut log);
        let mut story = Self { scenes: vec![reading(board)], ..Self::default() };
        match depth {
            Depth::Full => story.scenes.extend(preprocessing::scenes(board, &log.forced)),
            Depth::Brief => story.scenes.extend(preprocessing::summary(&log.forced)),
        }
        let mut forced: Vec<Pos> =
            story.scenes.iter().flat_map(|scene| scene.lamps.clone()).collect();
        forced.sort_unstable();

        // How far a hunt gets in its time depends on the machine, so no such hunt is told.
        let is_timed_out =
            solution.stop_reason == Some(StopReason::TimeLimit) && !solution.fell_back;
        let has_failed = solution.fell_back || solution.status != Status::Solved;
        let hunt = log.main_hunt(has_failed).filter(|_| !is_timed_out);
        if let Some(hunt) = hunt {
            story.region.clone_from(&hunt.cells);
            story.region.sort_unstable();
            let outside =
                log.settled.iter().filter(|lamp| story.region.binary_search(lamp).is_err());
            story.fixed = forced.iter().chain(outside).copied().collect();
            let describe =
                Describe { options, board, region: &story.region, fixed: &story.fixed, depth };
            let HuntScenes { scenes, packs, .. } = HuntScenes::new(hunt, describe);
            story.scenes.extend(scenes);
            story.packs = packs;
            story.curve = hunt.curve.iter().cloned().collect();
        }
        let (title, mut say) = ending(&solution, options, &story.packs);
        say.extend(hunt.and_then(|hunt| other_regions(&solution, hunt)));
        let found = solution.lamps.iter().filter(|lamp| forced.binary_search(lamp).is_err());
        story.scenes.push(Scene {
            lamps: found.copied().collect(),
            rings: solution.contradiction.into_iter().collect(),
            instruments: hunt.map_or(Instruments::None, |_| Instruments::Curve),
            evaluations: hunt.map_or(0, |hunt| hunt.evaluations),
            note: advice(&solution, options, &story.packs).into(),
            ..Scene::new(Phase::Answer, title, say)
        });
        (solution, story)
    }
}

fn reading(board: &Board) -> Scene {
    let say = "Light every white cell, with no lamp shining on another. A number, or clue, says how many lamps touch it.";
    Scene::new(Phase::Reading, format!("Light Up, {}×{}", board.width(), board.height()), say)
}

fn ending(solution: &Solution, options: &SolveOptions, packs: &[Pack]) -> (String, String) {
    let evaluations = count(with_commas(solution.evaluations), "evaluation");
    let who = if options.solver.has_wolves() { "The wolves" } else { "The search" };
    let gave_up = format!("{who} gave up after {evaluations}");
    let has_winner =
        packs.last().is_none_or(|pack| pack.leaders.iter().any(|wolf| wolf.marks.is_empty()));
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
        (Status::GaveUp, _) if solution.stop_reason == Some(StopReason::Contradiction) => {
            "The rules lead to a contradiction.".into()
        }
        (Status::GaveUp, _) => format!("{gave_up}. There may still be an answer."),
        (_, Some(SolvedBy::Rules)) => "Preprocessing alone solved this board.".into(),
        _ if solution.fell_back => format!("{gave_up}. This answer is the exact solver's."),
        (_, Some(SolvedBy::Exact)) => "It tries a move, and undoes it if it breaks a rule.".into(),
        (_, Some(SolvedBy::Thesis)) if !has_winner => {
            format!("After {evaluations}, a last pass added the lamps that alpha still lacked.")
        }
        _ => format!("{who} found the answer in {evaluations}."),
    };
    (solution.solved_by.map_or("Gave up".into(), |solver| format!("Solved by {solver}")), say)
}

fn other_regions(solution: &Solution, hunt: &RegionHunt) -> Option<String> {
    let others = solution.evaluations - hunt.evaluations;
    let shown = with_commas(hunt.evaluations);
    (others > 0).then(|| {
        format!(" The hunt shown took {shown}, and separate parts took {}.", with_commas(others))
    })
}

/// What to change for a hunt that is longer, or that wins.
fn advice(solution: &Solution, options: &SolveOptions, packs: &[Pack]) -> &'static str {
    match solution.stop_reason {
        _ if solution.status == Status::Unsolvable => "",
        Some(StopReason::Epochs) => "The hunt ran out of epochs. Try --solver gwo.",
        Some(StopReason::Budget) => "The hunt ran out of evaluations. Try a larger --budget.",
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
