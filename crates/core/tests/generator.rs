//! Tests of the board generator. An independent SAT solver counts the solutions of its boards.

mod sat;

use lightup_core::{Cell, Difficulty, GenerateError, SolveOptions, SolvedBy, generate, solve};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const DIFFICULTIES: &[Difficulty] = &[Difficulty::Easy, Difficulty::Normal, Difficulty::Hard];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 120,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_board_has_the_requested_size_and_difficulty_and_one_solution(
        width in 5..20_usize,
        height in 5..20_usize,
        difficulty in select(DIFFICULTIES),
        seed: u64,
    ) {
        let board = generate(width, height, difficulty, seed).unwrap();
        prop_assert_eq!((board.width(), board.height()), (width, height));
        prop_assert_eq!(sat::count_solutions(&board, 2), 1);

        // The rules of preprocessing alone solve every easy board, and no other.
        let solved_by = solve(&board, &SolveOptions::default()).solved_by;
        if difficulty == Difficulty::Easy {
            prop_assert_eq!(solved_by, Some(SolvedBy::Rules));
        } else {
            prop_assert_ne!(solved_by, Some(SolvedBy::Rules));
        }
    }
}

#[test]
fn the_walls_are_symmetric_and_as_dense_as_on_the_real_site() {
    const BOARDS: usize = 5;
    let wall_shares_on_site = [(7, 7, 0.2), (14, 14, 0.25), (25, 25, 0.3), (40, 50, 0.4)];
    for (width, height, expected_share) in wall_shares_on_site {
        let mut walls = 0;
        for seed in 0..BOARDS {
            let board = generate(width, height, Difficulty::Hard, seed as u64).unwrap();
            let is_wall: Vec<bool> =
                board.cells().iter().map(|&cell| cell != Cell::White).collect();
            // Reversing the list of cells turns the board by 180 degrees.
            assert!(is_wall.iter().eq(is_wall.iter().rev()), "not symmetric:\n{board}");
            walls += is_wall.iter().filter(|&&is_wall| is_wall).count();
        }
        let share = walls as f64 / (BOARDS * width * height) as f64;
        assert!((share - expected_share).abs() < 0.04, "{width}x{height} has {share} walls");
    }
}

#[test]
fn tiny_and_narrow_easy_boards_have_one_solution() {
    for (width, height) in [(1, 1), (1, 2), (2, 2), (9, 1), (3, 3), (1, 500)] {
        let board = generate(width, height, Difficulty::Easy, 0).unwrap();
        assert_eq!(sat::count_solutions(&board, 2), 1, "{board}");
    }
}

#[test]
fn a_board_that_is_too_small_to_be_hard_is_refused() {
    assert!(matches!(generate(2, 2, Difficulty::Hard, 0), Err(GenerateError::TooSmall { .. })));
}

#[test]
fn a_width_of_zero_is_refused() {
    assert!(matches!(generate(0, 7, Difficulty::Easy, 0), Err(GenerateError::Size(_))));
}
