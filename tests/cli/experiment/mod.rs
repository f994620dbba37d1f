//! Tests of the command `experiment`, which compares solvers on many boards.
//!
//! Each test runs the real program in a temporary [`Home`], and reads what it printed or wrote to
//! `results/`. `built_in` tests the experiments that choose their own solvers, `sweep` tests
//! `--vary`, `input` tests the choice of boards and bad flags, and `files` tests the output files.
//! This file has the helpers that they share.

mod built_in;
mod files;
mod input;
mod sweep;

use lightup_bot::{Difficulty, generate};

use crate::common::Home;

/// Returns the text of a file that holds `count` square boards, with one game ID on each line.
fn board_file(side: usize, difficulty: Difficulty, count: u64) -> String {
    (0..count)
        .map(|seed| generate(side, side, difficulty, seed).unwrap().game_id() + "\n")
        .collect()
}

/// Returns the cells below `heading` in the file `results/NAME.csv`. The columns up to that heading
/// must not contain commas.
fn csv_column(home: &Home, name: &str, heading: &str) -> Vec<String> {
    let text = home.read(&format!("results/{name}.csv"));
    let rows = text.lines().map(|line| line.split(',').collect());
    cells_below(heading, rows.collect())
}

/// Returns the cells below `heading` in the Markdown table that `text` contains.
fn markdown_column(text: &str, heading: &str) -> Vec<String> {
    let table_lines = text.lines().filter(|line| line.starts_with("| "));
    let rows = table_lines.map(|line| line.split('|').map(str::trim).collect());
    cells_below(heading, rows.collect())
}

/// Returns one column of a table whose first row holds the headings.
fn cells_below(heading: &str, rows: Vec<Vec<&str>>) -> Vec<String> {
    let index = rows[0].iter().position(|cell| *cell == heading).unwrap();
    rows[1..].iter().map(|row| row[index].to_owned()).collect()
}
