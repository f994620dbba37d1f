//! The demo's own boards and settings. With the defaults, most boards are solved before a wolf moves.

use lightup_core::text::count;
use lightup_core::trace::Event;
use lightup_core::{
    Board, Evaluation, Level, SolveOptions, SolvedBy, Solver, Stage, Status, Step, Tracer,
    practice_board, solve, solve_traced,
};
use rayon::prelude::*;

const WOLVES: usize = 5;
const SEEDS: u64 = 100;
/// The evaluations, times the board's cells, after which no more seeds are tried. It is no time, so
/// that every machine picks the same seed.
const SEEDS_WORK: u64 = 10_000_000;
const MAX_THESIS_TRIES: u32 = 3_000;
/// At 14x14 hard, the practice board with this ID takes a hunt that is neither trivial nor long.
pub const FIRST_ID: u64 = 16;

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
pub fn choose_board(level: Level, first: u64) -> Option<(u64, Board)> {
    let numbered = |id| Some((id, practice_board(level, id).ok()?));
    let options = lesson_settings(&SolveOptions::default());
    let has_hunt = |(_, board): &(u64, Board)| {
        let (seed, _) = typical_seed(board, &options);
        (20..100).contains(&solve(board, &SolveOptions { seed, ..options.clone() }).evaluations)
    };
    let (width, height) = level.size().dimensions();
    let tries = 2_000 / (width * height) * usize::from(width < 25);
    (first..).take(tries).filter_map(numbered).find(has_hunt).or_else(|| numbered(first))
}

/// The first practice ID from `first` on whose board `thesis` wins with a pack in each stage.
pub fn find_thesis_win(level: Level, first: u64, options: &SolveOptions) -> Option<u64> {
    // Stage two mostly wins at once or never, so it gets only a few epochs here.
    let enough = options.population() as u64 * (options.epochs() as u64 + 10);
    let budget = Some(options.budget.map_or(enough, |budget| budget.min(enough)));
    let options = SolveOptions { budget, fallback: false, ..options.clone() };
    let ids = (0..MAX_THESIS_TRIES).into_par_iter().by_uniform_blocks(8);
    ids.map(|step| first + u64::from(step)).find_first(|&id| {
        let mut packs = Packs(Vec::new());
        let solution =
            practice_board(level, id).map(|board| solve_traced(&board, &options, &mut packs));
        solution.is_ok_and(|solution| solution.solved_by == Some(SolvedBy::Thesis))
            && matches!(packs.0[..], [(Stage::One, 2..), .., (Stage::Two, 2..)])
    })
}

/// The stage and the size of each.
struct Packs(Vec<(Stage, usize)>);

impl Tracer for Packs {
    fn evaluated(&mut self, _: &Evaluation<'_>) {}

    fn event(&mut self, event: &dyn Fn() -> Event) {
        if let Event::Population { stage, size, .. } = event() {
            self.0.push((stage, size));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_hunt_is_the_median_of_its_seeds() {
        let (id, board) = choose_board("14x14-hard".parse().unwrap(), FIRST_ID).unwrap();
        let options = lesson_settings(&SolveOptions::default());
        let effort = |seed| solve(&board, &SolveOptions { seed, ..options.clone() }).evaluations;
        let mut efforts: Vec<u64> = (1..=100).map(effort).collect();
        efforts.sort_unstable();
        let (seed, seeds) = typical_seed(&board, &options);
        assert_eq!((id, seeds, effort(seed)), (FIRST_ID, 100, efforts[49]));
    }

    #[test]
    fn the_thesis_wins_the_board_that_is_found_for_it_with_its_own_settings() {
        let level = "7x7-normal".parse().unwrap();
        let options = SolveOptions { solver: Solver::Thesis, ..SolveOptions::default() };
        let board = practice_board(level, find_thesis_win(level, 1, &options).unwrap()).unwrap();
        let solution = solve(&board, &options);
        assert!(solution.solved_by == Some(SolvedBy::Thesis) && solution.evaluations > 200 * 501);
    }
}
