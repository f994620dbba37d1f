//! One solver's work on one board, as scenes that people can follow.

use lightup_core::text::{count, with_commas};
use lightup_core::{
    Board, Pos, Solution, SolveOptions, SolvedBy, Solver, Status, StopReason, solve_traced,
};
use serde::Serialize;

use super::hunt::HuntScenes;
use super::log::{Log, RegionHunt};
use super::scene::{Pack, Panel, Phase, Point, Scene, Wolf};
use super::wolf::Describe;
use super::{introduction, preprocessing};

/// How long one epoch of a brief story takes at least and at most.
const SHORTEST_FILM: f32 = 0.7;
const LONGEST_FILM: f32 = 5.0;

/// How much a story tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// With each rule and each wolf's move, for readers who have met the published method.
    Full,
    /// It stands alone, and has few words. Only a scene that tells a move speaks of what a terminal
    /// cannot draw.
    Brief,
}

/// It follows the hunt in one region, since the others are mostly trivial.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Story {
    /// From reading the board up to the answer.
    pub scenes: Vec<Scene>,
    pub packs: Vec<Pack>,
    pub wolves: Vec<Wolf>,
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
        let opening = introduction::opening(board, options, depth);
        let mut story = Self { scenes: vec![opening], ..Self::default() };
        let is_won_by_rules = solution.solved_by == Some(SolvedBy::Rules);
        if !options.preprocess && depth == Depth::Brief {
            // These are only the crosses around the 0s, which need no scene of their own.
            story.scenes[0].forced.clone_from(&log.forced);
        } else if !options.preprocess {
            story.scenes.extend(preprocessing::around_zeros(&log.forced));
        } else if depth == Depth::Full || is_won_by_rules {
            story.scenes.extend(preprocessing::scenes(board, &log.forced));
        } else {
            story.scenes.extend(preprocessing::summary(&log.forced));
        }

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
            let forced = log.forced.iter().flat_map(|moves| &moves.lamps);
            story.fixed = forced.chain(outside).copied().collect();
            let describe =
                Describe { options, board, region: &story.region, fixed: &story.fixed, depth };
            let HuntScenes { scenes, cast, .. } = HuntScenes::new(hunt, describe);
            story.scenes.extend(scenes);
            story.packs = cast.packs;
            story.wolves = cast.wolves;
            story.curve = hunt.curve.iter().cloned().collect();
        }
        let has_winner = story.wolves.iter().any(|wolf| wolf.marks.is_empty());
        let (title, mut say) = ending(&solution, options, has_winner);
        say.extend(hunt.and_then(|hunt| other_regions(&solution, hunt)));
        let panel = match hunt {
            Some(_) => Panel::Curve,
            None if is_won_by_rules => Panel::Rules,
            None => Panel::Empty,
        };
        story.scenes.push(Scene {
            answer: solution.lamps.clone(),
            rings: solution.contradiction.into_iter().collect(),
            panel,
            evaluations: hunt.map_or(0, |hunt| hunt.evaluations),
            note: advice(&solution, options, &story.packs).into(),
            ..Scene::new(Phase::Answer, title, say)
        });
        (solution, story)
    }

    /// Makes the story take about so many seconds. The epochs share what the other scenes leave.
    pub fn fit_into(&mut self, seconds: f32) {
        let epochs = self.scenes.iter().filter(|scene| scene.is_epoch).count();
        let others = self.scenes.iter().filter(|scene| !scene.is_epoch);
        let left = seconds - others.map(|scene| scene.seconds).sum::<f32>();
        let seconds = (left / epochs.max(1) as f32).clamp(SHORTEST_FILM, LONGEST_FILM);
        for scene in self.scenes.iter_mut().filter(|scene| scene.is_epoch) {
            scene.seconds = seconds;
            scene.motion = seconds;
        }
    }
}

/// The title and the caption of the last scene. `has_winner` says whether a wolf had the answer.
fn ending(solution: &Solution, options: &SolveOptions, has_winner: bool) -> (String, String) {
    let evaluations = count(with_commas(solution.evaluations), "evaluation");
    let who = if options.solver.has_wolves() { "The wolves" } else { "The search" };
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
        // The wolves of `thesis` seldom win a large board without its preprocessing.
        None if options.solver == Solver::Thesis => {
            "No pack had to move. For a hunt, try a 7x7 board."
        }
        None if options.preprocess => "No pack had to move. For a hunt, try --no-preprocess.",
        None => "No pack had to move. For a hunt, try another --seed or a larger board.",
    }
}

#[cfg(test)]
mod tests;
