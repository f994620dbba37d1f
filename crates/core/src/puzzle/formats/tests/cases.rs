//! Checks particular inputs: the board that each is parsed as, or the error or warning that it
//! causes.
//!
//! Expected boards are written as game IDs. For example, `3x2:b1Bb` is the grid `..1` over `#..`:
//! after the size, `a` to `z` are runs of 1 to 26 white cells, `B` is a wall, and a digit is a
//! clue. In a grid of digits, `6` is a white cell and `5` is a wall.

use crate::puzzle::Board;
use crate::puzzle::formats::entry::{MAX_BAD_BOARDS, MAX_LINES};
use crate::puzzle::formats::text::MAX_LINE_BYTES;
use crate::puzzle::formats::{Advice, ParseError, Symbols, pickle, read};

/// Parses a text that must hold exactly one valid board, and returns that board's game ID.
fn parse_to_id(text: &str) -> String {
    text.parse::<Board>().unwrap().game_id()
}

/// Asserts that parsing `text` as a board fails with an error that contains `cause`.
#[track_caller]
fn assert_rejected(text: &str, cause: &str) {
    let error = text.parse::<Board>().unwrap_err().to_string();
    assert!(error.contains(cause), "expected {cause:?} for {text:.80}, but got: {error}");
}

/// Returns the first warning about the first board in `text`.
fn first_warning(text: &str) -> ParseError {
    read(text, &Symbols::default()).unwrap()[0].warnings[0].clone()
}

/// Returns, for each board in `text`, whether it has a warning.
fn boards_with_warnings(text: &str) -> Vec<bool> {
    let entries = read(text, &Symbols::default()).unwrap();
    entries.iter().map(|entry| !entry.warnings.is_empty()).collect()
}

#[test]
fn a_url_is_read_when_shortened_wrapped_or_escaped() {
    for text in [
        "akari/3/3/jcg.",
        "<https://puzz.link/p?akari_edit/3/3/jcg.//>",
        "Try this: https://puzz.link/p?akari/3/3/jcg.&from=mail",
        "https://example.org/puzzles/lightup.html#3x3%3Ad2cB",
    ] {
        assert_eq!(parse_to_id(text), "3x3:d2cB", "{text}");
    }
}

#[test]
fn only_the_last_symbol_of_a_url_may_overflow_the_board() {
    // In a URL, `.` is a wall and `z` is 20 white cells, which is more than fit on a 2x2 board.
    assert_eq!(parse_to_id("akari/2/2/.z"), "2x2:Bc");
    assert_rejected("akari/2/2/z.", "more cells");
}

#[test]
fn a_url_of_the_light_up_website_is_rejected() {
    assert_rejected("https://www.puzzle-light-up.com/?size=9", "holds no board");
}

#[test]
fn a_first_line_that_matches_the_grid_below_it_is_a_size() {
    assert_eq!(parse_to_id("3x2\n...\n.#.\n"), "3x2:dBa");
    assert_eq!(parse_to_id("2 2\n. .\n. #\n"), "2x2:cB");
    assert_eq!(parse_to_id("3 x 2\n\n...\n.#.\n"), "3x2:dBa");
}

#[test]
fn a_first_line_like_a_size_is_a_row_if_it_fits_only_as_a_row() {
    // `1x1` is a clue, a wall and a clue.
    assert_eq!(parse_to_id("1x1\n...\n...\n"), "3x3:1B1f");
}

#[test]
fn a_grid_that_does_not_match_its_size_is_rejected() {
    assert_rejected("4 4\n....\n....\n", "the size says 4 by 4");
}

#[test]
fn a_first_line_that_fits_both_as_a_size_and_as_a_row_is_rejected() {
    // This is either seven rows of digits, or the size 2 by 6 followed by six rows.
    assert_rejected(&"2 6\n".repeat(7), "a size or a row");
}

#[test]
fn whole_numbers_that_are_written_as_decimals_are_cells() {
    for text in [
        "6.0,6.0,1.0\n5.0,6.0,6.0\n",
        "6.00e+00 6.00e+00 1.00e+00\n5.00e+00 6.00e+00 6.00e+00\n",
        "[[6. 6. 1.]\n [5. 6. 6.]]",
    ] {
        assert_eq!(parse_to_id(text), "3x2:b1Bb", "{text}");
    }
}

#[test]
fn a_decimal_that_is_alone_on_its_line_is_three_cells() {
    assert_eq!(parse_to_id("1.0\n...\n"), "3x2:1a0c");
}

#[test]
fn a_decimal_is_not_cut_down_to_its_first_digit() {
    assert!("6.0,6.0,1.5\n5.0,6.0,6.0\n".parse::<Board>().is_err());
    assert!("6.0,6.0,1.0e+01\n5.0,6.0,6.0\n".parse::<Board>().is_err());
}

#[test]
fn a_markdown_code_fence_is_not_a_row() {
    assert_eq!(parse_to_id("```\n...\n.2.\n..#\n```\n"), "3x3:d2cB");
}

#[test]
fn a_grid_is_rejected_if_reading_it_would_need_a_guess() {
    for (text, cause) in [
        ("..1.. first row\n.....\n.....\n", "are not valid cells"),
        ("....\n....\nSecond\n....\n", "are not valid cells"),
        ("....\n.1..\nSecond\n..#.\n", "because line 3 is not a row"),
        ("6\t\t6\n6\t\t6\n", "empty cell"),
        ("0 1 0 0\n1 0 0 1\n", "no white cell"),
        ("0,1,2\n6,6,6\n6,5,6\n", "numbers the columns"),
        ("WWW\nWOW\nWWW\n", "'W', 'O' are not valid cells"),
    ] {
        assert_rejected(text, cause);
    }
}

#[test]
fn a_url_or_a_game_id_with_missing_cells_gets_a_warning() {
    let complete = "akari/3/3/jcg.";
    let (short_url, short_id) = ("akari/3/3/jc", "3x3:d2");
    let text = format!("{complete}\n{short_url}\n{short_id}");
    assert_eq!(boards_with_warnings(&text), [false, true, true]);
}

#[test]
fn a_blank_line_that_may_cut_a_board_in_two_causes_a_warning() {
    // The empty CSV row `;;` separates one row from two more. Together they would be a 3x3 square.
    assert_eq!(boards_with_warnings(".;.;.\n;;\n.;1;.\n.;.;.\n"), [false, true]);
    // Two squares are complete as they are, so neither gets a warning.
    assert_eq!(boards_with_warnings("..\n..\n\n..\n..\n"), [false, false]);
}

#[test]
fn a_board_may_have_500_cells_a_side_and_no_more() {
    let row = ".".repeat(Board::MAX_SIDE) + "\n";
    assert_eq!(row.repeat(500).parse::<Board>().unwrap().cells().len(), 500 * 500);
    assert_rejected(&row.repeat(501), "more than 500 rows");
    assert_rejected(&format!(".{row}"), "more than 500 cells");
    assert_rejected("99999999999999999999x1:a", "a side is 1 to 500");
}

#[test]
fn a_text_that_exceeds_a_limit_is_rejected() {
    assert_rejected(&"\n".repeat(MAX_LINES + 1), "lines");
    assert_rejected(&".".repeat(MAX_LINE_BYTES + 1), "1 MiB a line");
    // 200 of the largest boards reach the limit of 50 million cells.
    assert_rejected(&"500x500:\n".repeat(201), "cells in all");
    assert_rejected(&"1x1:z\n".repeat(MAX_BAD_BOARDS + 1), "boards are bad");
}

/// The pieces from which these tests build Python pickles. A pickle is a program for a stack
/// machine.
mod instruction {
    /// Declares that the pickle uses version 2 of the protocol.
    pub const START: &[u8] = b"\x80\x02";
    pub const STOP: &[u8] = b".";
    pub const PUSH_EMPTY_LIST: &[u8] = b"]";
    /// Pushes the number 6, which is a white cell.
    pub const PUSH_SIX: &[u8] = b"K\x06";
    /// Pops a value, and appends it to the list below it on the stack.
    pub const APPEND: &[u8] = b"a";

    /// Returns the instructions that build a list of `items`, and save it under `key` for
    /// [`reference`].
    pub fn saved_list(key: u8, items: &[u8]) -> Vec<u8> {
        let (save, begin_items, append_items) = ([b'q', key], b"(", b"e");
        [PUSH_EMPTY_LIST, &save, begin_items, items, append_items].concat()
    }

    /// Returns the instruction that pushes the list that was saved under `key` again.
    pub fn reference(key: u8) -> Vec<u8> {
        vec![b'h', key]
    }
}

#[test]
fn the_limit_on_cells_counts_every_reference_to_a_pickled_board() {
    use instruction::*;
    let (boards_key, row_key, board_key) = (0, 1, 2);
    // The 500x500 board is one row and 499 references to it, so it takes only about 2 KB.
    let row = saved_list(row_key, &PUSH_SIX.repeat(500));
    let board = saved_list(board_key, &[row, reference(row_key).repeat(499)].concat());
    let pickle_with_copies = |copies: usize| {
        let boards = [board.clone(), reference(board_key).repeat(copies)].concat();
        [START, &saved_list(boards_key, &boards), STOP].concat()
    };

    assert_eq!(pickle::read(&pickle_with_copies(1)).unwrap().len(), 2);
    let error = pickle::read(&pickle_with_copies(100_000)).unwrap_err();
    assert!(error.to_string().contains("cells in all"));
}

#[test]
fn a_pickled_list_that_contains_itself_or_nests_very_deeply_is_rejected() {
    use instruction::*;
    let contains_itself = [START, &saved_list(0, &reference(0)), STOP].concat();
    let deeply_nested =
        [&PUSH_EMPTY_LIST.repeat(100_000)[..], &APPEND.repeat(99_999), STOP].concat();

    for bytes in [contains_itself, deeply_nested] {
        let entries = pickle::read(&bytes).unwrap();
        let error = entries[0].board.as_ref().unwrap_err();
        assert!(error.to_string().contains("3 deep"), "{error}");
    }
}

#[test]
fn a_first_row_with_only_invalid_cells_is_reported_instead_of_being_skipped_as_a_title() {
    assert_rejected("***\n.2.\n..#", "is not a valid cell");
    assert_rejected("ooo\n.2.\n..#", "is not a valid cell");
}

#[test]
fn the_warning_about_an_impossible_clue_says_how_the_symbols_were_read() {
    // If `B` is a wall, the clue 2 has no white cell beside it.
    let warning = first_warning("_ B\nB 2\n");
    assert!(warning.to_string().ends_with("'_' as white, 'B' as walls and 0 to 4 as clues"));
    assert_eq!(warning.advice(), Some(&Advice::NameSymbols));
}

#[test]
fn a_letter_b_that_may_mean_a_bulb_instead_of_a_wall_causes_a_warning() {
    for (text, expected) in
        [(".B.\n#1.", "both `#` and `B`"), ("_ B X\nB 3 B", "'B', 'X' as walls")]
    {
        let warning = first_warning(text).to_string();
        assert!(warning.contains(expected), "{warning}");
    }
}
