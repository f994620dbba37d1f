//! Checks that no solver gives a wrong result, whatever the board and the options. The references
//! are a SAT solver and the rule checker `Board::check`, which share no code with the solvers.
//!
//! Unless a test turns the *fallback* off, the exact solver takes over when another solver gives
//! up. So even a very short search must end with the right result.

use lightup_core::{
    Board, Cell, Difficulty, Solution, SolveOptions, SolvedBy, Solver, Status, Step, generate,
    solve,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::random_boards::{Recipe, boards_up_to};
use crate::{all_solvers, options_for, sat};

/// Returns options that make `solver` give up soon, to keep the tests fast.
fn short_search(solver: Solver) -> SolveOptions {
    SolveOptions { population: Some(10), epochs: Some(5), budget: Some(300), ..options_for(solver) }
}

/// Checks a solution that was made with the option `unique`: its status, its lamps, whether it is
/// unique, and its second answer.
fn assert_agrees_with_sat_solver(board: &Board, solution: &Solution) {
    let id = board.game_id();
    let answers = sat::count_solutions(board, 2);
    if answers == 0 {
        assert_eq!(solution.status, Status::Unsolvable, "{id}");
        assert_eq!(solution.solved_by, None, "{id}");
        return;
    }

    assert_eq!(solution.status, Status::Solved, "{id}");
    assert_eq!(board.check(&solution.lamps), Ok(()), "{id}");
    assert!(solution.lamps.is_sorted_by(|a, b| a < b), "{id}");
    assert_eq!(solution.unique, Some(answers == 1), "{id}");
    if let Some(second) = &solution.second {
        assert_eq!(board.check(second), Ok(()), "{id}");
        assert_ne!(second, &solution.lamps, "{id}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn every_solver_agrees_with_the_sat_solver(
        board in boards_up_to(12),
        preprocess: bool,
        seed: u64,
    ) {
        for solver in all_solvers() {
            let options = SolveOptions { unique: true, preprocess, seed, ..short_search(solver) };
            assert_agrees_with_sat_solver(&board, &solve(&board, &options));
        }
    }

    #[test]
    fn the_encircling_step_agrees_with_the_sat_solver(
        board in boards_up_to(12),
        preprocess: bool,
        seed: u64,
    ) {
        for solver in [Solver::Gwo, Solver::Ga, Solver::Anneal] {
            let options = SolveOptions {
                step: Step::Encircle,
                unique: true,
                preprocess,
                seed,
                budget: Some(300),
                ..options_for(solver)
            };
            assert_agrees_with_sat_solver(&board, &solve(&board, &options));
        }
    }

    #[test]
    fn the_exact_solver_agrees_with_the_sat_solver_on_larger_boards(board in boards_up_to(26)) {
        let options = SolveOptions { unique: true, ..options_for(Solver::Exact) };
        assert_agrees_with_sat_solver(&board, &solve(&board, &options));
    }

    #[test]
    fn without_the_fallback_the_wolf_solvers_either_solve_a_board_or_give_up(
        board in boards_up_to(8),
        preprocess: bool,
        solver in select(vec![Solver::Gwo, Solver::Thesis]),
    ) {
        let options = SolveOptions { fallback: false, preprocess, ..short_search(solver) };
        let solution = solve(&board, &options);

        prop_assert!(!solution.fell_back);
        prop_assert_ne!(solution.solved_by, Some(SolvedBy::Exact));
        if solution.status == Status::Solved {
            prop_assert_eq!(board.check(&solution.lamps), Ok(()));
        } else {
            prop_assert_eq!(solution.status, Status::GaveUp);
            prop_assert!(solution.lamps.is_empty());
        }
    }
}

#[test]
fn extreme_options_still_give_a_correct_answer() {
    let board = generate(7, 7, Difficulty::Hard, 3).unwrap();
    let absurd_weights = [f64::NAN, -1.0, f64::INFINITY, 0.0, 0.0, f64::NEG_INFINITY];
    for solver in all_solvers() {
        let base = || SolveOptions { budget: Some(500), ..short_search(solver) };
        let extremes = [
            SolveOptions { population: Some(0), epochs: Some(0), ..base() },
            SolveOptions { population: Some(usize::MAX), epochs: Some(usize::MAX), ..base() },
            SolveOptions { budget: Some(0), ..base() },
            SolveOptions { rank: f64::NAN, ..base() },
            SolveOptions { rank: f64::INFINITY, ..base() },
            SolveOptions { weights: [0.0; 6], ..base() },
            SolveOptions { weights: absurd_weights, ..base() },
        ];
        for options in extremes {
            assert_eq!(board.check(&solve(&board, &options).lamps), Ok(()), "{options:?}");
        }
    }
}

#[test]
fn boards_of_the_largest_size_are_solved() {
    let side = Board::MAX_SIDE;
    let filled_with = |cell| Board::new(side, side, vec![cell; side * side]).unwrap();
    let random = Recipe {
        width: side,
        height: side,
        wall_chance: 0.35,
        clue_chance: 0.3,
        false_clues: 0,
        seed: 1,
    };
    for board in [filled_with(Cell::White), filled_with(Cell::Clue(0)), random.build()] {
        for solver in [Solver::Gwo, Solver::Exact] {
            let solution = solve(&board, &SolveOptions { budget: Some(3), ..options_for(solver) });
            assert_eq!(board.check(&solution.lamps), Ok(()));
        }
    }
}
