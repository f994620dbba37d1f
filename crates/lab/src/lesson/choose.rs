//! Chooses the board, the settings and the seed for a demo, so that there is a search to watch.
//!
//! With the solver's default settings, most boards are solved before any wolf (a guess of the Grey
//! Wolf Optimizer) has moved. The demo therefore uses a small pack and no preprocessing. A search's
//! length is measured in evaluations, which is the number of guesses that it scores.

use std::ops::Range;

use lightup_core::text::count;
use lightup_core::{
    Board, Level, SolveOptions, SolvedBy, Solver, Status, Step, practice_board, solve,
};

use super::defence::{Outlook, PickedSearch, Showing};

/// The ID of the practice board that the lesson tries first. At 14x14 hard, this board needs a
/// search that is neither trivial nor long, both with the lesson's settings and with `thesis`.
pub const FIRST_ID: u64 = 210;

const WOLVES: usize = 5;
/// The most seeds that [`typical_seed`] compares.
const MAX_SEEDS: u64 = 100;
/// Limits the work of [`typical_seed`], measured as evaluations times the board's cells. A time
/// limit would make the chosen seed depend on the machine's speed.
const MAX_SEED_WORK: u64 = 10_000_000;
/// A search with this many evaluations is long enough to watch, and short enough to follow.
const WATCHABLE_EVALUATIONS: Range<u64> = 20..100;
/// Limits the work of [`choose_board`]: the boards that it tries have this many cells in total.
const MAX_CELLS_TRIED: usize = 2_000;
/// Boards of this width or more take too long to generate and solve for several to be tried.
const LARGE_WIDTH: usize = 25;

/// Returns the `given` settings with five wolves, the encircling step and no preprocessing.
pub fn lesson_settings(given: &SolveOptions) -> SolveOptions {
    SolveOptions {
        step: Step::Encircle,
        population: Some(WOLVES),
        preprocess: false,
        ..given.clone()
    }
}

/// A seed that is neither lucky nor unlucky on a board.
#[derive(Debug, PartialEq, Eq)]
pub struct TypicalSeed {
    pub seed: u64,
    /// How many seeds were compared to find it.
    pub seeds_compared: usize,
}

/// The result of solving a board with one seed.
struct Trial {
    seed: u64,
    gave_up: bool,
    evaluations: u64,
}

/// Solves the board with the seeds 1, 2, 3 and so on, sorts the seeds by the evaluations that they
/// needed, and returns the middle one.
///
/// A search that gave up counts as slower than any other. If most searches gave up, the median is
/// unknown, so this returns seed 1 and reports that only one seed was compared.
pub fn typical_seed(board: &Board, options: &SolveOptions) -> TypicalSeed {
    let total_allowed = MAX_SEED_WORK / board.cells().len() as u64;
    // One search may use a twentieth of the total. `thesis` needs no budget, because it stops after
    // its last epoch.
    let mut budget = options.budget;
    if budget.is_none() && options.solver != Solver::Thesis {
        budget = Some(total_allowed / 20);
    }

    let mut total_spent = 0;
    let mut trials = Vec::new();
    for seed in 1..=MAX_SEEDS {
        let seeded = SolveOptions { seed, budget, fallback: false, ..options.clone() };
        let solution = solve(board, &seeded);
        let evaluations = solution.evaluations;
        trials.push(Trial { seed, gave_up: solution.status != Status::Solved, evaluations });
        total_spent += evaluations;
        // If the solver did not have to guess, the seed makes no difference.
        if total_spent > total_allowed || evaluations == 0 {
            break;
        }
    }

    trials.sort_unstable_by_key(|trial| (trial.gave_up, trial.evaluations, trial.seed));
    let median = &trials[(trials.len() - 1) / 2];
    if median.gave_up {
        return TypicalSeed { seed: 1, seeds_compared: 1 };
    }
    TypicalSeed { seed: median.seed, seeds_compared: trials.len() }
}

/// Returns a note that tells the audience that preprocessing is off, and how little work the board
/// takes with the default settings. Returns `None` if those do not solve it by the rules or by
/// `gwo`.
pub fn comparison_with_defaults(board: &Board, options: &SolveOptions) -> Option<String> {
    let SolveOptions { time_limit, cancellation, .. } = options.clone();
    let defaults = SolveOptions { time_limit, cancellation, ..SolveOptions::default() };
    let solution = solve(board, &defaults);
    let effort = match solution.solved_by? {
        SolvedBy::Rules => "needs no wolf here".into(),
        SolvedBy::Gwo => format!("takes {} here", count(solution.evaluations, "evaluation")),
        _ => return None,
    };
    let step = if options.encircles() { " and the optional encircling step on" } else { "" };
    Some(format!("To show a search, preprocessing is off{step}. An ordinary game {effort}."))
}

/// Returns the ID and the board of the first practice board, from `first_id` on, whose search is
/// worth watching. If none of the few boards tried is, this returns the board with `first_id`, or
/// `None` if that cannot be generated.
pub fn choose_board(level: Level, first_id: u64, given: &SolveOptions) -> Option<(u64, Board)> {
    let (width, height) = level.size().dimensions();
    let boards_to_try = if width < LARGE_WIDTH { MAX_CELLS_TRIED / (width * height) } else { 0 };
    // For the solver `thesis`, the demo tries many seeds and picks the best search. The best kind
    // is called `PackAtWork`: the wolves improve their guesses, and win by one of their moves.
    let picks_thesis_search = PickedSearch::is_wanted(given);
    let can_thesis_win_level = Outlook::of(level, given) == Outlook::PackAtWork;

    for id in (first_id..).take(boards_to_try) {
        let Ok(board) = practice_board(level, id) else { continue };
        let is_good_enough = if !picks_thesis_search {
            has_watchable_length(&board)
        } else if can_thesis_win_level {
            PickedSearch::new(&board, given).showing == Showing::PackAtWork
        } else {
            // No board of this level is likely to be better, so the first one will do.
            true
        };
        if is_good_enough {
            return Some((id, board));
        }
    }
    let board = practice_board(level, first_id).ok()?;
    Some((first_id, board))
}

/// Returns whether the search that the demo would show on this board has a length that is good to
/// watch. The length is measured with the lesson's own settings and not with the user's, so that
/// the board stays the same when the user compares settings.
fn has_watchable_length(board: &Board) -> bool {
    let options = lesson_settings(&SolveOptions::default());
    let seed = typical_seed(board, &options).seed;
    let solution = solve(board, &SolveOptions { seed, ..options });
    WATCHABLE_EVALUATIONS.contains(&solution.evaluations)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the ID and the board that `lightup-bot demo` shows when no level is given.
    fn default_board(given: &SolveOptions) -> (u64, Board) {
        choose_board("14x14-hard".parse().unwrap(), FIRST_ID, given).unwrap()
    }

    #[test]
    fn the_default_lesson_shows_a_seed_of_median_speed() {
        let (id, board) = default_board(&SolveOptions::default());
        assert_eq!(id, 210);

        let options = lesson_settings(&SolveOptions::default());
        let typical = typical_seed(&board, &options);
        assert_eq!(typical, TypicalSeed { seed: 87, seeds_compared: 100 });

        let evaluations =
            |seed| solve(&board, &SolveOptions { seed, ..options.clone() }).evaluations;
        assert_eq!(evaluations(typical.seed), 47);

        // Fewer than half of the 100 seeds are faster, and at most half are slower.
        let faster = (1..=100).filter(|&seed| evaluations(seed) < 47).count();
        let slower = (1..=100).filter(|&seed| evaluations(seed) > 47).count();
        assert!(faster < 50, "{faster} seeds are faster");
        assert!(slower <= 50, "{slower} seeds are slower");
    }

    #[test]
    fn the_default_board_also_shows_the_pack_of_the_thesis_at_work() {
        let thesis = SolveOptions { solver: Solver::Thesis, ..SolveOptions::default() };
        let (id, board) = default_board(&thesis);
        assert_eq!(id, FIRST_ID);
        assert_eq!(PickedSearch::new(&board, &thesis).showing, Showing::PackAtWork);
    }
}
