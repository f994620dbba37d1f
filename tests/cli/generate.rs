//! The `generate` command.

use lightup_bot::{Board, Difficulty, generate};

use crate::common::Home;

#[test]
fn the_command_prints_a_board_for_each_seed() {
    let text = Home::new().run("generate --size 8X6 --difficulty HARD --count 3 --seed 40").stdout;
    let printed: Vec<Board> = text.split("\n\n").map(|grid| grid.parse().unwrap()).collect();
    assert_eq!(printed, [40, 41, 42].map(|seed| generate(8, 6, Difficulty::Hard, seed).unwrap()));
    assert_ne!(printed[0], printed[1]);
}

#[test]
fn the_command_explains_a_bad_size() {
    for (size, advice) in [("big", "such as 10x14"), ("501x3", "1 to 500"), ("1", "sides longer")] {
        Home::new().run(&format!("generate --size {size}")).expect(2, &[advice]);
    }
}
