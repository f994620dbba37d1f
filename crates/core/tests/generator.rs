//! The generator.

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
    fn has_one_solution_and_the_difficulty_asked_for(
        width in 5..20_usize,
        height in 5..20_usize,
        difficulty in select(DIFFICULTIES),
        seed: u64,
    ) {
        let board = generate(width, height, difficulty, seed).unwrap();
        prop_assert_eq!((board.width(), board.height()), (width, height));
        prop_assert_eq!(sat::solutions(&board, 2), 1);
        let by_rules = solve(&board, &SolveOptions::default()).solved_by == Some(SolvedBy::Rules);
        prop_assert_eq!(by_rules, difficulty == Difficulty::Easy);
    }
}

#[test]
fn looks_like_the_boards_of_the_site() {
    for (width, height, share) in [(7, 7, 0.2), (14, 14, 0.25), (25, 25, 0.3), (40, 50, 0.4)] {
        let mut walls = 0;
        for seed in 0..5 {
            let board = generate(width, height, Difficulty::Hard, seed).unwrap();
            let layout: Vec<bool> = board.cells().iter().map(|&it| it != Cell::White).collect();
            assert!(layout.iter().eq(layout.iter().rev()), "not symmetric:\n{board}");
            walls += layout.iter().filter(|&&wall| wall).count();
        }
        let found = walls as f64 / (5 * width * height) as f64;
        assert!((found - share).abs() < 0.04, "{width}x{height} has {found} walls");
    }
}

#[test]
fn tiny_boards_are_easy_or_refused() {
    for (width, height) in [(1, 1), (1, 2), (2, 2), (9, 1), (3, 3), (1, 500)] {
        let board = generate(width, height, Difficulty::Easy, 0).unwrap();
        assert_eq!(sat::solutions(&board, 2), 1, "{board}");
    }
    assert!(matches!(generate(2, 2, Difficulty::Hard, 0), Err(GenerateError::TooSmall { .. })));
    assert!(matches!(generate(0, 7, Difficulty::Easy, 0), Err(GenerateError::Size(_))));
}
