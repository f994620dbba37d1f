//! Checks what a `Solution` says about how it came about: who solved the board, how many guesses
//! were scored (its *evaluations*), and why a search stopped. The *fallback* is the exact solver,
//! which takes over when a search gives up.

use lightup_core::{
    Board, Difficulty, Pos, SolveOptions, SolvedBy, Solver, Status, StopReason, generate, solve,
};

use crate::random_boards::Recipe;
use crate::{all_solvers, options_for};

/// Returns a board that preprocessing cannot finish.
fn hard_board() -> Board {
    generate(25, 25, Difficulty::Hard, 1).unwrap()
}

#[test]
fn an_easy_board_is_solved_by_the_rules_whichever_solver_is_selected() {
    let easy = generate(10, 10, Difficulty::Easy, 1).unwrap();
    for solver in all_solvers() {
        let solution = solve(&easy, &options_for(solver));
        assert_eq!(solution.solved_by, Some(SolvedBy::Rules));
        assert!(!solution.fell_back);
    }
}

#[test]
fn a_hard_board_is_solved_by_the_selected_solver() {
    let board = hard_board();
    for (solver, expected) in [(Solver::Gwo, SolvedBy::Gwo), (Solver::Exact, SolvedBy::Exact)] {
        let solution = solve(&board, &options_for(solver));
        assert_eq!(solution.solved_by, Some(expected));
        assert!(!solution.fell_back);
    }
}

#[test]
fn the_fallback_solves_a_board_after_the_budget_runs_out() {
    let options = SolveOptions { budget: Some(7), ..options_for(Solver::Thesis) };
    let solution = solve(&hard_board(), &options);
    assert_eq!(solution.evaluations, 7);
    assert_eq!(solution.solved_by, Some(SolvedBy::Exact));
    assert!(solution.fell_back);
}

#[test]
fn the_same_seed_repeats_a_search_and_other_seeds_differ() {
    let board = generate(14, 14, Difficulty::Hard, 2).unwrap();
    let evaluations_with = |seed| {
        let options = SolveOptions { seed, preprocess: false, ..options_for(Solver::Gwo) };
        solve(&board, &options).evaluations
    };
    assert_eq!(evaluations_with(1), evaluations_with(1));
    assert!((2..6).any(|seed| evaluations_with(seed) != evaluations_with(1)));
}

#[test]
fn a_clue_that_cannot_be_met_is_reported_as_the_contradiction() {
    // The 4 is on an edge, so it has only three neighbours.
    let board: Board = ".4.\n...".parse().unwrap();
    let solution = solve(&board, &SolveOptions::default());
    assert_eq!(solution.status, Status::Unsolvable);
    assert_eq!(solution.contradiction, Some(Pos { row: 0, col: 1 }));
}

#[test]
fn a_solution_says_why_the_search_stopped() {
    let hard = hard_board();
    let gwo = SolveOptions { epochs: Some(2), ..options_for(Solver::Gwo) };

    // A search that succeeds has no stop reason.
    assert_eq!(solve(&hard, &gwo).stop_reason, None);

    let no_budget = SolveOptions { budget: Some(0), ..gwo.clone() };
    assert_eq!(solve(&hard, &no_budget).stop_reason, Some(StopReason::Budget));

    // Unlike `gwo`, the thesis solver does not restart after its last epoch.
    let thesis = SolveOptions { epochs: Some(2), ..options_for(Solver::Thesis) };
    assert_eq!(solve(&hard, &thesis).stop_reason, Some(StopReason::Epochs));

    // This board has no answer, but preprocessing does not notice that.
    let unsolvable: Board = "3x3:b1a1a1b".parse().unwrap();
    assert_eq!(solve(&unsolvable, &gwo).stop_reason, Some(StopReason::Contradiction));
}

#[test]
fn with_the_fallback_a_search_of_an_unsolvable_board_stops_after_200_evaluations() {
    const BUDGET: u64 = 1_000;
    let with_fallback =
        SolveOptions { preprocess: false, budget: Some(BUDGET), ..options_for(Solver::Gwo) };
    let without_fallback = SolveOptions { fallback: false, ..with_fallback.clone() };

    // Find an unsolvable board on which the search alone would use up its whole budget.
    let mut boards = (0..100).map(|seed| {
        Recipe { width: 10, height: 10, wall_chance: 0.2, clue_chance: 1.0, false_clues: 1, seed }
            .build()
    });
    let wastes_the_budget = |board: &Board| {
        solve(board, &with_fallback).status == Status::Unsolvable
            && solve(board, &without_fallback).evaluations >= BUDGET
    };
    let board = boards.find(wastes_the_budget).unwrap();

    let solution = solve(&board, &with_fallback);
    assert_eq!(solution.status, Status::Unsolvable);
    assert_eq!(solution.evaluations, 200);
}
