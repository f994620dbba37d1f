//! The demo's own boards and settings. With the defaults, most boards are solved before a wolf moves.

use lightup_core::text::count;
use lightup_core::{
    Board, Level, SolveOptions, SolvedBy, Solver, Status, Step, practice_board, solve,
};

use super::defence::{Outlook, PickedRun, Showing};

const WOLVES: usize = 5;
const SEEDS: u64 = 100;
/// The evaluations, times the board's cells, after which no more seeds are tried. It is no time, so
/// that every machine picks the same seed.
const SEEDS_WORK: u64 = 10_000_000;
/// At 14x14 hard, the practice board with this ID takes a hunt that is neither trivial nor long,
/// for the encircling wolves and for those of the thesis.
pub const FIRST_ID: u64 = 210;

/// Five encircling wolves, with no preprocessing.
pub fn lesson_settings(given: &SolveOptions) -> SolveOptions {
    SolveOptions {
        step: Step::Encircle,
        population: Some(WOLVES),
        preprocess: false,
        ..given.clone()
    }
}

/// The seed whose run is the median of those from 1 on, and how many those are. A run that gave up
/// is slower than any other. If most did, no median is known, and the first seed stands alone.
pub fn typical_seed(board: &Board, options: &SolveOptions) -> (u64, usize) {
    let allowance = SEEDS_WORK / board.cells().len() as u64;
    let budget = options.budget.or((options.solver != Solver::Thesis).then_some(allowance / 20));
    let mut spent = 0;
    let mut runs = Vec::new();
    for seed in 1..=SEEDS {
        let run = solve(board, &SolveOptions { seed, budget, fallback: false, ..options.clone() });
        runs.push((run.status != Status::Solved, run.evaluations, seed));
        spent += run.evaluations;
        if spent > allowance || run.evaluations == 0 {
            break;
        }
    }
    runs.sort_unstable();
    let (gave_up, _, seed) = runs[(runs.len() - 1) / 2];
    if gave_up { (1, 1) } else { (seed, runs.len()) }
}

/// Says what an ordinary game would make of the board, for settings that turn preprocessing off.
pub fn comparison(board: &Board, options: &SolveOptions) -> Option<String> {
    let SolveOptions { time_limit, cancellation, .. } = options.clone();
    let ordinary =
        solve(board, &SolveOptions { time_limit, cancellation, ..SolveOptions::default() });
    let ordinary = match ordinary.solved_by? {
        SolvedBy::Rules => "needs no wolf here".into(),
        SolvedBy::Gwo => format!("takes {} here", count(ordinary.evaluations, "evaluation")),
        _ => return None,
    };
    let step = if options.encircles() { " and the optional encircling step on" } else { "" };
    Some(format!("To show a hunt, preprocessing is off{step}. An ordinary game {ordinary}."))
}

/// A practice board with its ID, from `first` on: if possible, one whose hunt is worth watching.
pub fn choose_board(level: Level, first: u64, given: &SolveOptions) -> Option<(u64, Board)> {
    let numbered = |id| Some((id, practice_board(level, id).ok()?));
    let has_hunt = |(_, board): &(u64, Board)| {
        if PickedRun::is_wanted(given) {
            return Outlook::of(level, given) != Outlook::Hunt
                || PickedRun::new(board, given).showing == Showing::Hunt;
        }
        let options = lesson_settings(&SolveOptions::default());
        let (seed, _) = typical_seed(board, &options);
        (20..100).contains(&solve(board, &SolveOptions { seed, ..options }).evaluations)
    };
    let (width, height) = level.size().dimensions();
    let tries = 2_000 / (width * height) * usize::from(width < 25);
    (first..).take(tries).filter_map(numbered).find(has_hunt).or_else(|| numbered(first))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_hunt_is_the_median_of_its_seeds() {
        let (id, board) =
            choose_board("14x14-hard".parse().unwrap(), FIRST_ID, &SolveOptions::default())
                .unwrap();
        let options = lesson_settings(&SolveOptions::default());
        let effort = |seed| solve(&board, &SolveOptions { seed, ..options.clone() }).evaluations;
        let mut efforts: Vec<u64> = (1..=100).map(effort).collect();
        efforts.sort_unstable();
        let (seed, seeds) = typical_seed(&board, &options);
        assert_eq!((id, seeds, effort(seed)), (FIRST_ID, 100, efforts[49]));
    }

    #[test]
    fn the_usual_board_has_a_hunt_for_the_thesis_too() {
        let thesis = SolveOptions { solver: Solver::Thesis, ..SolveOptions::default() };
        let (id, board) = choose_board("14x14-hard".parse().unwrap(), FIRST_ID, &thesis).unwrap();
        assert_eq!((id, PickedRun::new(&board, &thesis).showing), (FIRST_ID, Showing::Hunt));
    }
}
