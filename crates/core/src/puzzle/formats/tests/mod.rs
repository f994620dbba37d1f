//! Tests of the board parsers. `cases` and `several` check particular texts with one board and with
//! several. `round_trips` and `mixed_files` are property tests, which write random boards and parse
//! them back. This file has the helpers that they share.

mod cases;
mod mixed_files;
mod round_trips;
mod several;

use proptest::prelude::*;

use crate::puzzle::{Board, Cell};

/// Generates random boards with 1 to 12 cells a side, in which about 80% of the cells are white.
fn random_boards() -> impl Strategy<Value = Board> {
    let cell = prop_oneof![
        8 => Just(Cell::White),
        1 => Just(Cell::Wall),
        1 => (0..=4u8).prop_map(Cell::Clue),
    ];
    (1..=12usize, 1..=12usize).prop_flat_map(move |(width, height)| {
        prop::collection::vec(cell.clone(), width * height).prop_map(move |mut cells| {
            // The parser rejects most grids that have no white cell, so make sure that there is
            // one.
            cells[0] = Cell::White;
            Board::new(width, height, cells).unwrap()
        })
    })
}

/// Writes a board with one row on each line, using the given symbols and `separator` between cells.
fn write_grid(board: &Board, white: &str, wall: &str, separator: &str) -> String {
    let symbol = |cell: &Cell| match cell {
        Cell::White => white.to_owned(),
        Cell::Wall => wall.to_owned(),
        Cell::Clue(clue) => clue.to_string(),
    };
    let mut text = String::new();
    for row in board.cells().chunks(board.width()) {
        let symbols: Vec<String> = row.iter().map(symbol).collect();
        text += &symbols.join(separator);
        text.push('\n');
    }
    text
}

/// Writes a board as a pzprv3 file, the format that the site puzz.link saves.
fn write_pzprv3(board: &Board) -> String {
    let rows = write_grid(board, ".", "-", " ");
    format!("pzprv3\nlightup\n{}\n{}\n{rows}", board.height(), board.width())
}

/// Writes a board as a JSON array of digits, such as `[[6,6,1],[5,6,6]]`.
fn write_json_array(board: &Board) -> String {
    let rows = write_grid(board, "6", "5", ",");
    format!("[[{}]]", rows.trim_end().replace('\n', "],["))
}

/// Writes a board as a minimal saved game of Simon Tatham's puzzle collection.
fn write_saved_game(board: &Board) -> String {
    let id = board.game_id();
    let (size, cells) = id.split_once(':').unwrap();
    format!("SAVEFILE:5:Simon\nPARAMS  :3:{size}\nDESC    :9:{cells}\n")
}
