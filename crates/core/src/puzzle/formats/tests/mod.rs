//! The tests of the readers, and the writers of boards that they share.

mod cases;
mod round_trips;
mod several;

use proptest::prelude::*;

use crate::puzzle::{Board, Cell};

fn boards() -> impl Strategy<Value = Board> {
    let cell = prop_oneof![
        8 => Just(Cell::White),
        1 => Just(Cell::Wall),
        1 => (0..=4u8).prop_map(Cell::Clue),
    ];
    (1..=12usize, 1..=12usize).prop_flat_map(move |(width, height)| {
        prop::collection::vec(cell.clone(), width * height).prop_map(move |mut cells| {
            // A grid with no white cell is refused as a guess.
            cells[0] = Cell::White;
            Board::new(width, height, cells).unwrap()
        })
    })
}

fn grid(board: &Board, white: &str, wall: &str, separator: &str) -> String {
    let symbol = |cell: &Cell| match cell {
        Cell::White => white.to_owned(),
        Cell::Wall => wall.to_owned(),
        Cell::Clue(clue) => clue.to_string(),
    };
    let rows = board.cells().chunks(board.width());
    rows.map(|row| row.iter().map(symbol).collect::<Vec<_>>().join(separator) + "\n").collect()
}

fn pzprv3(board: &Board) -> String {
    format!(
        "pzprv3\nlightup\n{}\n{}\n{}",
        board.height(),
        board.width(),
        grid(board, ".", "-", " ")
    )
}
