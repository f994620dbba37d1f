//! Checks particular texts that hold several boards. Each board must be read exactly or be reported
//! as an error, and no other part of the text may be taken for a board.
//!
//! Expected boards are written as game IDs. For example, `3x2:b1Bb` is the grid `..1` over `#..`:
//! after the size, `a` to `z` are runs of 1 to 26 white cells, `B` is a wall, and a digit is a
//! clue.

use crate::puzzle::Board;
use crate::puzzle::formats::{Symbols, read};

/// Parses a text, and returns a string for each board in it: the game ID of a valid board, or the
/// location of an error, such as `line 4`.
fn found(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    for entry in read(text, &Symbols::default()).unwrap() {
        found.push(match entry.board {
            Ok(board) => board.game_id(),
            Err(_) => entry.place.to_string(),
        });
    }
    found
}

#[test]
fn a_board_in_one_format_does_not_hide_a_board_or_an_error_in_another() {
    let history = "history:{\n \"datas\": [\n  [[6,6],[6,1]]\n ]\n}";
    for (text, expected) in [
        ("Mon:2x2:c1, Tue: `2x2:b1a`.", ["2x2:c1", "2x2:b1a"]),
        ("2x2:c1 [[6,6],[1,6]]", ["2x2:c1", "2x2:b1a"]),
        ("\"[[6,6],[6,1]]\",,\n2x2:b1a,,", ["2x2:c1", "2x2:b1a"]),
        ("Al's: [[6,6],[6,1]] Bo's\n#2 [[6,6],[1,6]]", ["2x2:c1", "2x2:b1a"]),
        ("[[6,6,6];[6,1,6]]\nTuesday: 2x2: c1", ["line 1", "2x2:c1"]),
        ("pzprv3/lightup/2/2/. ./. 1/ or 2x2:b1a", ["2x2:c1", "2x2:b1a"]),
        ("[[0,1],[1,0]]\n\n..\n.1?", ["line 1", "line 4"]),
        ("2x2:c1\n\n...\n.=.\n...", ["2x2:c1", "line 4"]),
        ("2x2:c1\nFrom https://example.org: [[6,6],[1,6]]", ["2x2:c1", "2x2:b1a"]),
        ("[6,6]\n[6,1]\n\n..\n1.", ["2x2:c1", "2x2:b1a"]),
        ("[problem]\n- -\n- 1\n2x2:b1a", ["2x2:c1", "2x2:b1a"]),
        ("[problem]\n- -\n- 1\n[solution]\no -\n- 1\n\n..\n1.", ["2x2:c1", "2x2:b1a"]),
        (&format!("pzprv3\nlightup\n2\n2\n. .\n. 1\n{history}\n..\n1."), ["2x2:c1", "2x2:b1a"]),
        ("..\n.1\n\n#0\n0.", ["2x2:c1", "2x2:B00a"]),
        ("..\n.1\n\n...\n\n..\n1.", ["2x2:c1", "2x2:b1a"]),
        ("..\n.1\n\n* * *\n\n..\n1.\n\n###", ["2x2:c1", "2x2:b1a"]),
        ("...\n.1.\n___\n...\n1..", ["3x2:d1a", "3x2:c1b"]),
        ("..\n.1\n=====\n..\n1.\n-----", ["2x2:c1", "2x2:b1a"]),
        ("Monday\n------\n--\n-1\n\nTuesday\n---\n-1-\n---", ["2x2:c1", "line 7"]),
        ("Monday\n3 2\n---\n-1-\n\n# Tuesday\n---\n1--", ["3x2:d1a", "3x2:c1b"]),
        ("[[\".1#\"],\n[\"..\", \".1\"]]", ["3x1:a1B", "2x2:c1"]),
        ("a = [\".1#\"]\nb = [\"..\", \".1\"]\nversion = [\"1.0\"]", ["3x1:a1B", "2x2:c1"]),
        ("[[6,6],[6,1]]\n\nooo\no1o\nooo", ["2x2:c1", "line 3"]),
        ("[[6,6],[6,1]]\n[[6,6],[6,9]]", ["2x2:c1", "line 2"]),
        ("[[6,6],[6,1\n\n2x2:c1", ["line 1", "2x2:c1"]),
    ] {
        assert_eq!(found(text), expected, "{text}");
    }
}

#[test]
fn the_code_and_the_other_tables_in_a_program_are_not_reported_as_boards() {
    let program =
        "import os\nimport re\nimport sys\n\n#####\nSTEPS = [[0,1],[1,0]]\nb = [[6,6],[6,1]]";
    assert_eq!(found(program), ["2x2:c1"]);
}

#[test]
fn a_list_of_boards_is_not_also_read_as_a_grid() {
    let tatham_url = "https://example.org/lightup.html#2x2:c1";
    for text in [
        r#"["2x2:c1", "2x2:b1a"]"#,
        "levels = {\n  '2x2:c1', # easy\n  '2x2:b1a',\n};",
        "/**\n * Levels.\n *\n * By me.\n */\nString[] levels = {\"2x2:c1\", \"2x2:b1a\"};",
        "{\n\"a\": 1,\n\"b\": 2,\n\"best\": [\n12,\n30\n],\n\"c\": 3,\n\"ids\": [\n\"2x2:c1\",\n\"2x2:b1a\"\n]\n}",
        r#"[["Monday", "2x2:c1"], ["Tuesday", "2x2:b1a"]]"#,
        "{\n\"2x2\":[\n\"2x2:c1\",\n\"2x2:b1a\"\n]\n}",
        r#"["2x2:c1", "https://puzz.link/p?akari/2/2/h1g"]"#,
        r#"["pzprv3/lightup/2/2/. ./. 1", [[6,6],[1,6]]]"#,
        r#"["2x2:c1", "https:\/\/puzz.link\/p?akari\/2\/2\/h1g"]"#,
        r#"[[[6,6],[6,1]], "2x2:b1a"]"#,
        &format!(r#"["{tatham_url}", "2x2:b1a"]"#),
        "[{\"id\": \"2x2:c1\", \"lamps\": [\n[\n0,\n1\n],\n[\n2,\n3\n]\n]}, {\"id\": \"2x2:b1a\"}]",
    ] {
        assert_eq!(found(text), ["2x2:c1", "2x2:b1a"], "{text}");
    }
}

#[test]
fn an_invalid_game_id_in_a_list_is_reported() {
    // These have too many cells, an invalid clue, and a random seed in place of the cells.
    for bad in ["2x2:zz", "2x2:c9", "2x2#123"] {
        assert_eq!(found(&format!(r#"["2x2:c1", "{bad}"]"#)), ["2x2:c1", "line 1"], "{bad}");
    }
}

#[test]
fn a_stated_size_separates_grids_that_have_no_blank_line_between_them() {
    for text in [
        "3x2\n..1\n#..\n3x2\n.1.\n...",
        "2 3\n..1\n#..\n1\n0 1\n2 3\n.1.\n...\n2\n0 0\n1 2",
        "2 3\n\n..1\n#..\nLevel 2\n2 3\n\n.1.\n...",
        "2 3\n--1\nx--\n--------\n2 3\n-1-\n---",
        "2 3\n..1\n#..\nLevel 2\n.1.\n...",
        "1-1\n2 3\n..1\n#..\n1-2\n2 3\n.1.\n...",
        "1.1\n3x2:b1Bb\n1.2\n\n.1.\n...",
        "3x2\n..1\n#..\n---\n3x2\n.1.\n...",
        "..1\n#..\n2 3\n.1.\n...",
    ] {
        assert_eq!(found(text), ["3x2:b1Bb", "3x2:a1d"], "{text}");
    }
}

#[test]
fn a_single_number_above_a_square_grid_is_its_size() {
    assert_eq!(found("2\n..\n.1\n2\n..\n1."), ["2x2:c1", "2x2:b1a"]);
}

#[test]
fn grids_with_sizes_may_together_have_more_rows_than_one_board_may() {
    let many_levels = "2 2\n..\n.1\n".repeat(400);
    assert_eq!(found(&many_levels), ["2x2:c1"; 400]);
}

#[test]
fn a_grid_that_does_not_match_its_size_is_reported_and_its_neighbour_is_still_read() {
    for (text, expected) in [
        ("2 2\n..\n..\n..\n2 2\n..\n.1", ["line 1", "2x2:c1"]),
        ("3 3\n...\n...\n1\n0 1\nLevel 2\n2 2\n..\n.1", ["line 1", "2x2:c1"]),
        ("2 2\n..\n.1\n3 3\n...\n...", ["2x2:c1", "line 4"]),
        ("2 2\n..\n.1\n....\n.1..", ["2x2:c1", "line 4"]),
    ] {
        assert_eq!(found(text), expected, "{text}");
    }
}

#[test]
fn a_level_number_above_a_size_on_two_lines_does_not_turn_that_size_into_a_grid() {
    // The first numbers are not the size of a tiny grid made of the numbers below them. In both
    // texts, the last two numbers are the size of the real grid.
    assert_eq!(found("1\n2\n2\n3\n...\n.1."), ["3x2:d1a"]);
    assert_eq!(found("1\n6\n2\n......\n.1...."), ["6x2:g1d"]);
}

#[test]
fn a_single_number_does_not_cut_off_a_grid_that_may_be_taller_than_wide() {
    // The 3 may be only the width, so the first three rows must not be accepted as a 3x3 board.
    assert_eq!(found("3\n...\n...\n...\n..\n..."), ["line 5"]);
    assert_eq!(found("3\n...\n.1.\n...\n# lower half\n.#.\n..."), ["line 2", "line 6"]);
}

#[test]
fn a_line_that_may_be_a_title_or_a_board_of_one_row_is_reported() {
    assert_eq!(found("#1-1\n2 2\n..\n.1"), ["line 1", "2x2:c1"]);
}

#[test]
fn an_x_is_rejected_as_ambiguous_in_any_format_if_walls_also_have_another_symbol() {
    // The `x` could be a wall, or a white cell that a player has crossed out.
    for text in [
        ".x1\n#..",
        ".X1\n#..",
        ".x1\nB..",
        ".,x,1\n5,.,.",
        ".x1\nX..",
        r##"[".x1", "#.."]"##,
        r##"[[".", "x", "1"], ["#", ".", "."]]"##,
        "[problem]\n- x 1\n# - -",
    ] {
        let error = text.parse::<Board>().unwrap_err();
        assert!(error.to_string().contains("a player's cross"), "{text}: {error}");
    }
    assert_eq!(found("[{\"board\": [\".x#\"]}, \"2x2:c1\"]"), ["line 1", "2x2:c1"]);
}

#[test]
fn an_ambiguous_x_is_accepted_once_the_user_defines_it() {
    let parse_with = |symbols: Symbols| {
        let entries = read(".x1\n#..", &symbols).unwrap();
        entries[0].board.as_ref().unwrap().game_id()
    };
    let x_is_white = Symbols { white: vec!["x".into()], ..Symbols::default() };
    let x_is_wall = Symbols { wall: vec!["x".into()], ..Symbols::default() };
    assert_eq!(parse_with(x_is_white), "3x2:b1Bb");
    assert_eq!(parse_with(x_is_wall), "3x2:aB1Bb");
}
