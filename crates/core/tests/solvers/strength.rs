//! Checks that the solvers are as strong as they should be. The exact solver takes over when
//! another gives up, so a weakened solver would still pass the tests of correctness.
//!
//! Effort is measured in *evaluations*, the number of guesses scored. Turning preprocessing off
//! leaves the whole board to the search, which makes even an easy board a challenge.

use lightup_core::{
    Board, Difficulty, Solution, SolveOptions, SolvedBy, Solver, Step, generate, solve,
};

use crate::{all_solvers, options_for};

/// Generates `count` square boards, with the seeds from 0.
fn boards(count: u64, side: usize, difficulty: Difficulty) -> Vec<Board> {
    (0..count).map(|seed| generate(side, side, difficulty, seed).unwrap()).collect()
}

/// Returns how many of `boards` the selected solver solves itself, without the fallback's help.
fn count_solved(boards: &[Board], options: &SolveOptions) -> usize {
    // Comparing the names also checks that a solver's answers are credited to that solver.
    let selected = options.solver.to_string();
    let finders = boards.iter().filter_map(|board| solve(board, options).solved_by);
    finders.filter(|finder| finder.to_string() == selected).count()
}

#[test]
fn gwo_needs_no_fallback_on_hard_boards() {
    for (side, preprocess) in [(10, false), (25, true), (50, true)] {
        let options = SolveOptions { preprocess, ..options_for(Solver::Gwo) };
        for board in boards(10, side, Difficulty::Hard) {
            let solution = solve(&board, &options);
            assert_eq!(solution.solved_by, Some(SolvedBy::Gwo), "{}", board.game_id());
        }
    }
}

#[test]
fn the_thesis_solver_solves_some_small_boards_with_and_without_preprocessing() {
    let with_preprocessing = SolveOptions { epochs: Some(20), ..options_for(Solver::Thesis) };
    assert!(count_solved(&boards(10, 7, Difficulty::Normal), &with_preprocessing) >= 3);

    let without_preprocessing = SolveOptions { preprocess: false, ..with_preprocessing };
    assert!(count_solved(&boards(10, 7, Difficulty::Easy), &without_preprocessing) >= 3);
}

#[test]
fn every_optimizer_solves_clearly_more_boards_than_random_search() {
    let boards = boards(12, 25, Difficulty::Easy);
    let count_solved_by = |solver| {
        let options = SolveOptions {
            preprocess: false,
            fallback: false,
            budget: Some(500),
            ..options_for(solver)
        };
        count_solved(&boards, &options)
    };

    let by_random = count_solved_by(Solver::Random);
    for solver in all_solvers() {
        // `thesis` and `exact` do not share random search's decoder, so they are not comparable.
        if matches!(solver, Solver::Thesis | Solver::Exact | Solver::Random) {
            continue;
        }
        let by_solver = count_solved_by(solver);
        assert!(by_solver >= by_random + 4, "{solver} solved {by_solver}, random {by_random}");
    }
}

#[test]
fn the_encircling_step_solves_large_boards_with_a_quarter_of_the_discrete_steps_evaluations() {
    let boards = boards(6, 25, Difficulty::Hard);
    let solve_all_with = |step| -> Vec<Solution> {
        let options = SolveOptions {
            step,
            preprocess: false,
            budget: Some(1_000),
            ..options_for(Solver::Gwo)
        };
        boards.iter().map(|board| solve(board, &options)).collect()
    };
    let discrete = solve_all_with(Step::Discrete);
    let encircling = solve_all_with(Step::Encircle);

    assert!(encircling.iter().all(|solution| solution.solved_by == Some(SolvedBy::Gwo)));
    assert!(4 * total_evaluations(&encircling) < total_evaluations(&discrete));
}

fn total_evaluations(solutions: &[Solution]) -> u64 {
    solutions.iter().map(|solution| solution.evaluations).sum()
}

/// This board has almost no walls. A bad early lamp on it takes extremely long to refute, so the
/// exact solver finishes only because it restarts.
#[test]
fn the_exact_solver_finds_two_answers_to_a_nearly_empty_board() {
    let board: Board = "24x18:zwBzr2p0zzzzzt1zzzzzzm".parse().unwrap();
    let solution = solve(&board, &SolveOptions { unique: true, ..options_for(Solver::Exact) });
    assert_eq!(board.check(&solution.lamps), Ok(()));
    assert_eq!(board.check(&solution.second.unwrap()), Ok(()));
}
