//! Tests of the `generate` command.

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
    let home = Home::new();
    home.run("generate --size big").expect(2, &["such as 10x14"]);
    home.run("generate --size 501x3").expect(2, &["1 to 500"]);
    // A single cell is too small for the default difficulty.
    home.run("generate --size 1").expect(2, &["sides longer"]);
}
