//! Property tests that write a random board in some format, parse the text, and expect the same
//! board back. When the text is ambiguous or damaged, the parser may report an error, but must not
//! return a wrong board.
//!
//! In the arguments of these tests, a string after `in` is a regular expression from which proptest
//! generates random text. For example, `"| |,"` generates an empty string, a space or a comma.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{random_boards, write_grid, write_json_array, write_pzprv3, write_saved_game};
use crate::puzzle::Board;
use crate::puzzle::formats::{Entry, Format, ParseError, Place, Symbols, link, pickle, read};

/// A way to write a board, with a fixed choice of symbols.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    DotGrid,
    DashGrid,
    /// A grid with `6` for white cells and `5` for walls.
    DigitGrid,
    /// The `[problem]` section of a janko.at file.
    Janko,
    JsonArray,
    JavaArray,
    Pzprv3,
    OneLinePzprv3,
    Url,
    SavedGame,
    GameId,
}

impl Form {
    const ALL: [Self; 11] = [
        Self::DotGrid,
        Self::DashGrid,
        Self::DigitGrid,
        Self::Janko,
        Self::JsonArray,
        Self::JavaArray,
        Self::Pzprv3,
        Self::OneLinePzprv3,
        Self::Url,
        Self::SavedGame,
        Self::GameId,
    ];

    /// Returns the text of `board` in this form.
    fn write(self, board: &Board) -> String {
        match self {
            Self::DotGrid => write_grid(board, ".", "#", ""),
            Self::DashGrid => write_grid(board, "-", "x", " "),
            Self::DigitGrid => write_grid(board, "6", "5", ""),
            Self::Janko => format!("[problem]\n{}", write_grid(board, "-", "x", " ")),
            Self::JsonArray => write_json_array(board),
            Self::JavaArray => {
                let rows = write_grid(board, "6", "5", ",").trim_end().replace('\n', "},\n  {");
                format!("int[][] board = {{\n  {{{rows}}}\n}};")
            }
            Self::Pzprv3 => write_pzprv3(board),
            Self::OneLinePzprv3 => write_pzprv3(board).replace('\n', "/"),
            Self::Url => link::write(board),
            Self::SavedGame => write_saved_game(board),
            Self::GameId => board.game_id(),
        }
    }

    fn is_plain_grid(self) -> bool {
        matches!(self, Self::DotGrid | Self::DashGrid | Self::DigitGrid)
    }
}

/// A way to write a board that leaves the choice of symbols open.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    Grid,
    JsonStrings,
    JavaCharacters,
    PythonRows,
    /// A janko.at file with a problem and a solution.
    Janko,
    GameId,
    Url,
    Pzprv3,
}

impl Layout {
    /// The layouts to choose from. Grids need the most heuristics, so they are listed three times.
    const WEIGHTED: [Self; 10] = [
        Self::JsonStrings,
        Self::JavaCharacters,
        Self::PythonRows,
        Self::Janko,
        Self::GameId,
        Self::Url,
        Self::Pzprv3,
        Self::Grid,
        Self::Grid,
        Self::Grid,
    ];

    /// Returns the text of `board` in this layout. `grid_separator` goes between the cells of a
    /// plain grid. Game IDs, URLs and pzprv3 files have fixed symbols, and ignore `white` and `wall`.
    fn write(self, board: &Board, white: &str, wall: &str, grid_separator: &str) -> String {
        let rows = |between_cells: &str, between_rows: &str| {
            write_grid(board, white, wall, between_cells).trim_end().replace('\n', between_rows)
        };
        match self {
            Self::Grid => rows(grid_separator, "\n"),
            // [[".","1"],["#","."]]
            Self::JsonStrings => format!(r#"[["{}"]]"#, rows(r#"",""#, r#""],[""#)),
            // char[][] board = { {'.', '1'}, {'#', '.'}, };
            Self::JavaCharacters => {
                format!("char[][] board = {{ // rows\n  {{'{}'}},\n}};", rows("', '", "'},\n  {'"))
            }
            // board = ['.1', '#.', ]
            Self::PythonRows => format!("board = [\n  '{}',  # last\n]", rows("", "',\n  '")),
            Self::Janko => format!("[problem]\n{}\n[solution]\no -\n[end]", rows(" ", "\n")),
            Self::GameId => board.game_id(),
            Self::Url => link::write(board),
            Self::Pzprv3 => write_pzprv3(board),
        }
    }
}

/// A board with a label before it, as one of several in a text.
#[derive(Clone, Debug)]
struct LabelledBoard {
    board: Board,
    form: Form,
    /// The text before the board. It ends with a space if it is on the board's first line.
    label: String,
    /// Whether the board's first cell is replaced with `?`.
    has_typo: bool,
}

impl LabelledBoard {
    /// Returns the label and the board as text, followed by a blank line.
    fn write(&self) -> String {
        let mut text = self.form.write(&self.board);
        if self.has_typo {
            text.replace_range(..1, "?");
        }
        format!("{}{}\n\n", self.label, text.trim_end())
    }

    /// Returns whether the parser is allowed to report an error instead of returning this board.
    fn may_be_rejected(&self) -> bool {
        let needs_own_first_line = self.form.is_plain_grid() || self.form == Form::Janko;
        let label_is_in_the_way = needs_own_first_line && self.label.ends_with(' ');
        // The rows of a digit grid can be ambiguous, because they look like sizes and numbers.
        self.has_typo || label_is_in_the_way || self.form == Form::DigitGrid
    }
}

prop_compose! {
    /// Generates a board in a random form with a random label. Some of the larger plain grids get a
    /// typo.
    fn labelled_boards()(
        board in random_boards().prop_filter("too small", |board| shortest_side(board) > 1),
        form in select(&Form::ALL),
        label in "|Tuesday: |2\\. |#3 |Puzzle 4\n|5\n|# by me\n",
        wants_typo in prop::bool::weighted(0.2),
    ) -> LabelledBoard {
        let has_typo = wants_typo && form.is_plain_grid() && shortest_side(&board) > 2;
        LabelledBoard { board, form, label, has_typo }
    }
}

fn shortest_side(board: &Board) -> usize {
    board.width().min(board.height())
}

/// Writes boards as a Python pickle, in which each board is a list of rows of numbers.
fn write_pickle(boards: &[Board]) -> Vec<u8> {
    let to_numbers = |board: &Board| -> Vec<Vec<u8>> {
        let digits = write_grid(board, "6", "5", "");
        digits.lines().map(|row| row.bytes().map(|digit| digit - b'0').collect()).collect()
    };
    let lists: Vec<_> = boards.iter().map(to_numbers).collect();
    serde_pickle::to_vec(&lists, serde_pickle::SerOptions::new()).unwrap()
}

/// Runs both the text parser and the pickle parser on `bytes`, and returns all their boards and
/// errors.
fn parse_as_text_and_as_pickle(bytes: &[u8]) -> Vec<Result<Board, ParseError>> {
    let as_text = read(&String::from_utf8_lossy(bytes), &Symbols::default());
    let mut results = Vec::new();
    for result in [as_text, pickle::read(bytes)] {
        match result {
            Ok(entries) => results.extend(entries.into_iter().map(|entry| entry.board)),
            Err(error) => results.push(Err(error)),
        }
    }
    results
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 1000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_game_id_parses_back_to_its_board(board in random_boards()) {
        prop_assert_eq!(board.game_id().parse(), Ok(board));
    }

    #[test]
    fn a_url_parses_back_to_its_board(board in random_boards()) {
        prop_assert_eq!(link::write(&board).parse(), Ok(board));
    }

    #[test]
    fn a_pzprv3_file_parses_back_to_its_board(board in random_boards(), line_break in "\n|/") {
        prop_assert_eq!(write_pzprv3(&board).replace('\n', &line_break).parse(), Ok(board));
    }

    #[test]
    fn a_grid_with_any_symbols_title_and_size_parses_back_to_its_board(
        board in random_boards().prop_filter("one row may look like a rule", |board| board.height() > 1),
        white in "[._-]",
        wall in "[#xXB]",
        separator in "| |\t|,|;|, ",
        title in "|Puzzle 12\n|A harder one, by me\n\n",
        has_size: bool,
    ) {
        let mut text = title.clone();
        if has_size {
            text += &format!("{} {}\n", board.height(), board.width());
        }
        text += &write_grid(&board, &white, &wall, &separator);
        let parsed = text.parse::<Board>();

        // A first row such as `----` directly below a title is ambiguous, because it may underline
        // it.
        let may_underline_title = white != "." && title == "Puzzle 12\n";
        if may_underline_title && let Err(error) = &parsed {
            prop_assert!(error.to_string().contains("underline"), "{error}");
        } else {
            prop_assert_eq!(parsed, Ok(board));
        }
    }

    #[test]
    fn titles_dates_and_sizes_around_a_board_never_turn_it_into_a_different_board(
        board in random_boards()
            .prop_filter("a short row may look like a number", |board| board.width() > 3 && board.height() > 1),
        (white, wall) in ("[._6-]", "[#xXB5]"),
        separator in "| |\t|,|;|, ",
        layout in select(&Layout::WEIGHTED),
        above in "(|Puzzle [0-9]{1,3}\n|# by me\n|# [1-9]\n|2024-03-1[0-9]\n|1[0-9]/3/2021\n|[1-9]\n|10x10: hard\n|=====\n)\n?",
        // `W` and `H` stand for the true width and height. No board has a side of 13, so that size
        // is wrong.
        size in "|H W\n|WxH\n|W\nH\n|H,W\n\n|W 13\n|13\nH\n",
        below in "|[0-57-9]\n|\n[0-9]\n|# done\n|Solved in 12 s\n",
    ) {
        // Only a plain grid has a size above it.
        let size = if layout == Layout::Grid {
            size.replace('W', &board.width().to_string()).replace('H', &board.height().to_string())
        } else {
            String::new()
        };
        let body = layout.write(&board, &white, &wall, &separator);
        let text = format!("{above}{size}{body}\n{below}");

        let entries = read(&text, &Symbols::default()).unwrap_or_default();
        let parsed: Vec<Board> = entries.into_iter().filter_map(|entry| entry.board.ok()).collect();

        let is_size_wrong = size.contains("13");
        if is_size_wrong {
            prop_assert!(parsed.is_empty(), "{text}");
        } else if parsed.is_empty() {
            // Only a grid of digits may be rejected, because its rows look like the numbers around
            // it.
            prop_assert!(white == "6", "{text}");
        } else {
            prop_assert!(parsed == [board], "{text}");
        }
    }

    #[test]
    fn no_board_in_a_text_of_mixed_forms_and_labels_is_silently_skipped(
        parts in prop::collection::vec(labelled_boards(), 2..5),
    ) {
        // Write the text, and note which lines each board occupies.
        let mut text = String::new();
        let mut line_ranges = Vec::new();
        for part in &parts {
            let first_line = text.lines().count() + 1;
            text += &part.write();
            let last_line = text.lines().count();
            line_ranges.push(Place::Line(first_line)..=Place::Line(last_line));
        }

        // Within each board's lines, there must be an entry with that board or with a permitted
        // error.
        let entries = read(&text, &Symbols::default()).unwrap();
        for (part, lines) in parts.iter().zip(line_ranges) {
            let is_acceptable = |entry: &Entry| match &entry.board {
                Ok(board) => *board == part.board,
                Err(_) => part.may_be_rejected(),
            };
            let has_entry = entries.iter().any(|entry| lines.contains(&entry.place) && is_acceptable(entry));
            prop_assert!(has_entry, "lines {lines:?} of\n{text}{entries:?}");
        }
    }

    #[test]
    fn a_grid_of_digits_parses_back_to_its_board_if_the_format_is_given(
        board in random_boards(),
        separator in "| |\t|,",
    ) {
        let text = write_grid(&board, "6", "5", &separator);
        let entries = read(&text, &Symbols::from(Format::Digits)).unwrap();
        prop_assert_eq!(&entries[0].board, &Ok(board));
    }

    #[test]
    fn a_pickle_parses_back_to_its_boards(boards in prop::collection::vec(random_boards(), 1..4)) {
        let entries = pickle::read(&write_pickle(&boards)).unwrap();
        let parsed: Vec<Board> = entries.into_iter().map(|entry| entry.board.unwrap()).collect();
        prop_assert_eq!(parsed, boards);
    }

    #[test]
    fn a_grid_with_one_mistyped_cell_is_always_rejected(
        board in random_boards().prop_filter("too small", |board| shortest_side(board) > 2),
        cell: Index,
        typo in "o|\\?|NaN|#N/A|about 3",
    ) {
        let mut text = write_grid(&board, ".", "#", ",");
        // Each cell takes up two bytes: its symbol, and then a comma or a line break.
        let offset = 2 * cell.index(board.cells().len());
        text.replace_range(offset..=offset, &typo);
        prop_assert!(text.parse::<Board>().is_err());
    }

    #[test]
    fn corrupted_input_yields_a_valid_board_or_an_error_without_control_characters(
        board in random_boards(),
        corruptions in prop::collection::vec(any::<(Index, u8)>(), 1..4),
    ) {
        let inputs = [
            board.to_string().into_bytes(),
            board.game_id().into_bytes(),
            link::write(&board).into_bytes(),
            write_pzprv3(&board).into_bytes(),
            write_pickle(&[board]),
        ];
        for mut bytes in inputs {
            for &(position, new_byte) in &corruptions {
                let offset = position.index(bytes.len());
                bytes[offset] = new_byte;
            }
            for result in parse_as_text_and_as_pickle(&bytes) {
                match result {
                    // A valid board can be written and parsed again.
                    Ok(parsed) => prop_assert_eq!(parsed.game_id().parse(), Ok(parsed)),
                    Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
                }
            }
        }
    }
}
