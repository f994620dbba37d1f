//! The story, which is one solver's work on one board as a list of scenes: an opening, the forced
//! moves of preprocessing, the search, and the answer.
//!
//! The solver splits a board into independent *regions*, and searches each with a pack of guesses,
//! called wolves. Most regions are trivial, so a story follows the search in only one. In an
//! *epoch* of a search, every wolf moves once.

use lightup_core::text::{count, with_commas};
use lightup_core::{
    Board, Pos, Solution, SolveOptions, SolvedBy, Solver, Status, StopReason, solve_traced,
};
use serde::Serialize;

use super::log::Log;
use super::scene::{Pack, Panel, Phase, Point, Scene, Wolf};
use super::search::SearchScenes;
use super::snapshot::RegionSearch;
use super::wolf::Describer;
use super::{introduction, preprocessing};

/// When a story is fitted into a given time, an epoch's scene takes at least this long.
const MIN_EPOCH_SECONDS: f32 = 0.7;
/// When a story is fitted into a given time, an epoch's scene takes at most this long.
const MAX_EPOCH_SECONDS: f32 = 5.0;

/// How much detail a story has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// The story explains each rule, and can explain each wolf's move. It is for the lesson's page,
    /// whose earlier chapters have introduced the optimizer.
    Full,
    /// The story has few words and assumes no knowledge. It is for a real game or the terminal. The
    /// terminal skips the scenes that explain a move, so only those may refer to drawings.
    Brief,
}

/// The scenes of one solver's work on one board, with the data that they share.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Story {
    pub scenes: Vec<Scene>,
    /// The packs that the scenes refer to by index.
    pub packs: Vec<Pack>,
    /// The wolves that the packs refer to by index.
    pub wolves: Vec<Wolf>,
    /// The cells of the region whose search is shown, sorted in row order.
    pub region: Vec<Pos>,
    /// The lamps to draw together with every wolf's own: the forced ones, and those of other
    /// regions.
    pub fixed: Vec<Pos>,
    /// The points for the chart of fitness against evaluations.
    pub curve: Vec<Point>,
}

impl Story {
    /// Solves a board while recording the solver's trace, and returns the solution and its story.
    pub fn of_solving(board: &Board, options: &SolveOptions, depth: Depth) -> (Solution, Self) {
        let mut log = Log::new(board);
        let solution = solve_traced(board, options, &mut log);

        let opening = introduction::opening(board, options, depth);
        let mut story = Self { scenes: vec![opening], ..Self::default() };
        let forced = &log.forced;
        match (options.preprocess, depth) {
            // Without preprocessing, the only forced moves are crosses around the clues 0. A brief
            // story just adds them to its opening scene.
            (false, Depth::Brief) => story.scenes[0].forced.clone_from(forced),
            (false, Depth::Full) => story.scenes.extend(preprocessing::around_zeros(forced)),
            (true, Depth::Brief) if solution.solved_by != Some(SolvedBy::Rules) => {
                story.scenes.extend(preprocessing::summary(forced))
            }
            (true, _) => story.scenes.extend(preprocessing::scenes(board, forced)),
        }

        let search = search_to_show(&log, &solution);
        if let Some(search) = search {
            story.set_region(search, &log);
            let describer =
                Describer { options, board, region: &story.region, fixed: &story.fixed, depth };
            let SearchScenes { scenes, cast, .. } = SearchScenes::new(search, describer);
            story.scenes.extend(scenes);
            story.packs = cast.packs;
            story.wolves = cast.wolves;
            story.curve = search.curve.iter().cloned().collect();
        }

        story.add_ending(&solution, options, search);
        (solution, story)
    }

    /// Sets the region to that of `search`, and collects the lamps that this search cannot change.
    fn set_region(&mut self, search: &RegionSearch, log: &Log) {
        self.region.clone_from(&search.cells);
        self.region.sort_unstable();
        let forced = log.forced.iter().flat_map(|moves| &moves.lamps);
        let outside = log.settled.iter().filter(|lamp| self.region.binary_search(lamp).is_err());
        self.fixed = forced.chain(outside).copied().collect();
    }

    /// Adds the last scene, which shows the answer or says why there is none. `search` is the
    /// search that the story has shown, if any.
    fn add_ending(
        &mut self,
        solution: &Solution,
        options: &SolveOptions,
        search: Option<&RegionSearch>,
    ) {
        let mut say = ending_caption(solution, options, &self.wolves);
        if let Some(search) = search
            && search.evaluations < solution.evaluations
        {
            let shown = with_commas(search.evaluations);
            let others = with_commas(solution.evaluations - search.evaluations);
            say += &format!(" The search shown took {shown}, and separate parts took {others}.");
        }

        let panel = if search.is_some() {
            Panel::Curve
        } else if solution.solved_by == Some(SolvedBy::Rules) {
            Panel::Rules
        } else {
            Panel::Empty
        };
        self.scenes.push(Scene {
            answer: solution.lamps.clone(),
            rings: solution.contradiction.into_iter().collect(),
            panel,
            evaluations: search.map_or(0, |search| search.evaluations),
            note: advice(solution, options, &self.packs).into(),
            ..Scene::new(Phase::Answer, ending_title(solution), say)
        });
    }

    /// Makes the story take about `total_seconds`. The scenes that play an epoch share the time
    /// that the other scenes leave.
    pub fn fit_into(&mut self, total_seconds: f32) {
        let epochs = self.scenes.iter().filter(|scene| scene.is_epoch).count();
        let others = self.scenes.iter().filter(|scene| !scene.is_epoch);
        let seconds_left = total_seconds - others.map(|scene| scene.seconds).sum::<f32>();
        let seconds_each =
            (seconds_left / epochs.max(1) as f32).clamp(MIN_EPOCH_SECONDS, MAX_EPOCH_SECONDS);
        for scene in self.scenes.iter_mut().filter(|scene| scene.is_epoch) {
            scene.seconds = seconds_each;
            scene.motion = seconds_each;
        }
    }
}

/// Returns the region's search that the story follows: the one that failed, or else the longest.
/// Returns `None` if there was no search, or if the solver ran out of time.
fn search_to_show<'a>(log: &'a Log, solution: &Solution) -> Option<&'a RegionSearch> {
    // How far a search gets within a time limit depends on the machine, so it cannot be repeated.
    if solution.stop_reason == Some(StopReason::TimeLimit) && !solution.fell_back {
        return None;
    }
    let has_failed = solution.fell_back || solution.status != Status::Solved;
    if has_failed { log.last_search() } else { log.longest_search() }
}

fn ending_title(solution: &Solution) -> String {
    if solution.status == Status::Unsolvable {
        return "Unsolvable".into();
    }
    match solution.solved_by {
        Some(solver) => format!("Solved by {solver}"),
        None => "Gave up".into(),
    }
}

/// Returns the caption of the last scene. `wolves` are all those that the story has shown.
fn ending_caption(solution: &Solution, options: &SolveOptions, wolves: &[Wolf]) -> String {
    let evaluations = count(with_commas(solution.evaluations), "evaluation");
    let who = if options.solver.has_wolves() { "The wolves" } else { "The search" };
    let gave_up = format!("{who} gave up after {evaluations}");

    if solution.status == Status::Unsolvable {
        return "The exact solver proved that there is no answer.".into();
    }
    if solution.status == Status::GaveUp {
        return match solution.stop_reason {
            Some(StopReason::TimeLimit) => "Time ran out. There may still be an answer.".into(),
            Some(StopReason::Contradiction) => "The rules lead to a contradiction.".into(),
            _ => format!("{gave_up}. There may still be an answer."),
        };
    }
    if solution.solved_by == Some(SolvedBy::Rules) {
        return "Preprocessing alone solved this board.".into();
    }
    if solution.fell_back {
        return format!("{gave_up}. This answer is the exact solver's.");
    }

    let has_faultless_wolf = wolves.iter().any(|wolf| wolf.marks.is_empty());
    match solution.solved_by {
        Some(SolvedBy::Exact) => "It tries a move, and undoes it if it breaks a rule.".into(),
        Some(SolvedBy::Thesis) if !has_faultless_wolf => {
            format!("After {evaluations}, a last pass added the lamps that alpha still lacked.")
        }
        _ => format!("{who} found the answer in {evaluations}."),
    }
}

/// Returns advice on what to change if the search failed, or if it was too short to watch.
/// Otherwise the advice is empty.
fn advice(solution: &Solution, options: &SolveOptions, packs: &[Pack]) -> &'static str {
    if solution.status == Status::Unsolvable {
        return "";
    }
    if let Some(reason) = solution.stop_reason {
        return match reason {
            StopReason::Epochs => "The search ran out of epochs. Try --solver gwo.",
            StopReason::Budget => "The search ran out of evaluations. Try a larger --budget.",
            StopReason::TimeLimit => "Try a longer --time-limit, or a smaller board.",
            _ => "No guess can work here. --solver exact settles it.",
        };
    }

    let has_pack_moved = packs.iter().any(|pack| pack.epoch > 0);
    if options.solver == Solver::Exact {
        "To see the wolves search, use --solver gwo."
    } else if has_pack_moved {
        ""
    } else if options.solver == Solver::Thesis {
        // `--no-preprocess` would be bad advice: with that flag, `thesis` seldom wins a large board.
        "No pack had to move. To watch a search, try a 7x7 board."
    } else if options.preprocess {
        "No pack had to move. To watch a search, try --no-preprocess."
    } else {
        "No pack had to move. To watch a search, try another --seed or a larger board."
    }
}

#[cfg(test)]
mod tests;
