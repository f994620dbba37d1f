//! The demo's own boards and settings. With the defaults, most boards are solved before a wolf moves.

use std::time::{Duration, Instant};

use lightup_core::text::count;
use lightup_core::{
    Board, Difficulty, Level, SolveOptions, SolvedBy, Solver, Status, Step, generate, solve,
};

const WOLVES: usize = 5;
/// A race has this many runs a side, unless they take too long.
const SEEDS: u64 = 100;
const SEEDS_TIME: Duration = Duration::from_secs(3);
const RACE_BUDGET: u64 = 3_000;

/// The evaluations of a run with each seed from 1 on. `None` is a run that gave up.
pub fn runs(board: &Board, options: &SolveOptions) -> Vec<Option<u64>> {
    let start = Instant::now();
    let seeds = (1..=SEEDS).take_while(|_| start.elapsed() < SEEDS_TIME);
    seeds.map(|seed| run(board, options, seed)).collect()
}

fn run(board: &Board, options: &SolveOptions, seed: u64) -> Option<u64> {
    let budget = options.budget.or((options.solver != Solver::Thesis).then_some(RACE_BUDGET));
    let time_limit = Some(options.time_limit.unwrap_or(SEEDS_TIME).min(SEEDS_TIME));
    let solution = solve(
        board,
        &SolveOptions { seed, budget, time_limit, fallback: false, ..options.clone() },
    );
    (solution.status == Status::Solved).then_some(solution.evaluations)
}

/// The middle run's evaluations and its seed. A run that gave up is slower than any other.
fn median(runs: &[Option<u64>]) -> (u64, u64) {
    let mut runs: Vec<_> = runs.iter().map(|run| run.unwrap_or(u64::MAX)).zip(1..).collect();
    runs.sort_unstable();
    runs[(runs.len() - 1) / 2]
}

/// The lesson's settings, if the user has set none but the time limit.
pub fn lesson_settings(given: &SolveOptions) -> Option<SolveOptions> {
    given.is_default().then(|| SolveOptions {
        step: Step::Encircle,
        population: Some(WOLVES),
        ..given.clone()
    })
}

/// These settings without preprocessing and with a typical seed, and a note that says so.
pub fn typical_hunt(board: &Board, options: &SolveOptions) -> (SolveOptions, String) {
    let options = SolveOptions { preprocess: false, ..options.clone() };
    let runs = runs(board, &options);
    let (_, seed) = median(&runs);
    let ordinary =
        solve(board, &SolveOptions { time_limit: options.time_limit, ..SolveOptions::default() });
    let evaluations = count(ordinary.evaluations, "evaluation");
    let ordinary = match ordinary.solved_by {
        Some(SolvedBy::Rules) => "needs no wolf".into(),
        Some(SolvedBy::Gwo) => format!("takes {evaluations}"),
        _ => format!("gives up after {evaluations}"),
    };
    let note = format!(
        "To show a hunt, preprocessing is off and the seed is the median of {}. An ordinary game, with \
         preprocessing and 3 wolves that use no rings, {ordinary} here.",
        runs.len()
    );
    (SolveOptions { seed, ..options }, note)
}

/// Random guesses, with the same board, seed and repair.
pub fn control(options: &SolveOptions) -> SolveOptions {
    SolveOptions {
        solver: Solver::Random,
        step: Step::default(),
        population: None,
        epochs: None,
        ..options.clone()
    }
}

/// A practice board with its ID, from `first` on: if possible, one on which the wolves matter.
pub fn choose_board(level: Level, first: u64) -> Option<(u64, Board)> {
    let (width, height) = level.size().dimensions();
    let numbered = |id| Some((id, generate(width, height, level.difficulty(), id).ok()?));
    let wolves = SolveOptions {
        preprocess: false,
        budget: Some(200),
        ..lesson_settings(&SolveOptions::default())?
    };
    let do_wolves_matter = |(_, board): &(u64, Board)| {
        let typical =
            |options| median(&(1..=9).map(|seed| run(board, options, seed)).collect::<Vec<_>>()).0;
        let evaluations = typical(&wolves);
        (20..100).contains(&evaluations) && typical(&control(&wolves)) >= 2 * evaluations
    };
    let tries = 2_000 / (width * height) * usize::from(width < 25);
    (first..).take(tries).filter_map(numbered).find(do_wolves_matter).or_else(|| numbered(first))
}

/// The second chapter's board and settings, with which `thesis` goes through both stages and wins.
pub fn primer() -> (Board, SolveOptions) {
    let board = generate(7, 7, Difficulty::Hard, PRIMER_ID).expect("7x7 hard can be generated");
    let options = SolveOptions {
        solver: Solver::Thesis,
        population: Some(4),
        epochs: Some(3),
        seed: PRIMER_SEED,
        ..SolveOptions::default()
    };
    (board, options)
}

const PRIMER_ID: u64 = 547;
const PRIMER_SEED: u64 = 3;
/// At 14x14 hard, the wolves beat random guesses by far on the practice board with this ID.
pub const FIRST_ID: u64 = 16;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lesson::Story;

    #[test]
    fn the_default_hunt_is_typical_and_falls_and_its_wolves_beat_random_guesses() {
        let (id, board) = choose_board("14x14-hard".parse().unwrap(), FIRST_ID).unwrap();
        let (options, _) =
            typical_hunt(&board, &lesson_settings(&SolveOptions::default()).unwrap());
        let (solution, story) = Story::of_solving(&board, &options);
        let [wolves, random] =
            [&options, &control(&options)].map(|options| median(&runs(&board, options)).0);
        assert_eq!((id, solution.evaluations), (FIRST_ID, wolves));
        assert!(random >= 2 * wolves, "{random} against {wolves}");
        let after_start = story.curve[WOLVES - 1..].windows(2);
        assert!(after_start.filter(|pair| pair[1].best < pair[0].best).count() >= 3);
        let total = |points: &[crate::lesson::scene::Point]| {
            points.iter().map(|point| point.fitness).sum::<f64>()
        };
        assert!(
            total(&story.curve[story.curve.len() - WOLVES..]) < total(&story.curve[..WOLVES]) / 2.0
        );
    }

    #[test]
    fn the_thesis_wins_the_second_chapter_by_a_move_in_stage_two() {
        let (board, options) = primer();
        let (solution, story) = Story::of_solving(&board, &options);
        assert_eq!(solution.solved_by, Some(SolvedBy::Thesis));
        let titles: Vec<_> =
            story.scenes.iter().filter(|scene| !scene.detail).map(|scene| &scene.title).collect();
        for title in ["Preprocessing", "a row of numbers", "leaders pull", "Stage two", " wins"] {
            assert!(titles.iter().any(|shown| shown.contains(title)), "{title}: {titles:?}");
        }
    }
}
