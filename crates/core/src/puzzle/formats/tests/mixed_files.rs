//! A property test that writes several random boards into one text, each in a random form and with
//! a random separator before it, and then parses that text.
//!
//! The parser must return exactly one entry for each board. The entry must hold that same board,
//! unless the board was written with a mistake or its boundaries are ambiguous. In those cases it
//! must hold an error.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{random_boards, write_grid, write_json_array, write_pzprv3, write_saved_game};
use crate::puzzle::formats::{Place, Symbols, link, read};
use crate::puzzle::{Board, Cell};

/// A way to write a board.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    /// A plain grid with these symbols, and with `gap` between its cells.
    Grid {
        white: &'static str,
        wall: &'static str,
        gap: &'static str,
        size: Size,
    },
    /// A grid followed by a count of lamps and their coordinates, as in a programming contest's
    /// files.
    Contest,
    /// An invalid grid, whose first cell is `?`.
    Mistyped,
    /// An ambiguous grid with both `x` and `#`, in which `x` could be a wall or a player's cross.
    HalfSolved,
    Array,
    ArrayOfStrings,
    GameId,
    GameIdInList,
    LinkInList,
    Pzprv3,
    Pzprv3InList,
    /// The `[problem]` section of a janko.at file.
    Sections,
    /// The `[problem]` and `[solution]` sections of a janko.at file.
    SolvedSections,
    /// A saved game of Simon Tatham's puzzle collection.
    SavedGame,
}

/// How a grid's size is written above it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Size {
    None,
    /// The size is written as `7 4`.
    Pair,
    /// The size is written as `4x7`.
    Times,
    /// The height and the width are on separate lines.
    TwoLines,
}

/// The text between a board and the previous board.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Separator {
    Nothing,
    BlankLine,
    Title,
    Comment,
    /// A horizontal rule, `=====`.
    Rule,
}

impl Separator {
    /// Returns the separator's text. `board_number` is used in a title.
    fn write(self, board_number: usize) -> String {
        match self {
            Self::Nothing => String::new(),
            Self::BlankLine => "\n".into(),
            Self::Title => format!("Stage {board_number}\n"),
            Self::Comment => "# the next one\n".into(),
            Self::Rule => "=====\n".into(),
        }
    }
}

/// One board of the text, the form in which it is written, and the separator before it.
#[derive(Clone, Debug)]
struct Part {
    separator: Separator,
    form: Form,
    board: Board,
}

impl Form {
    /// Returns the text of `board` in this form, ending with a line break.
    fn write(self, board: &Board) -> String {
        let (width, height) = (board.width(), board.height());
        let plain = write_grid(board, ".", "#", "");
        let id = board.game_id();
        match self {
            Self::Grid { white, wall, gap, size } => {
                let size = match size {
                    Size::None => String::new(),
                    Size::Pair => format!("{height} {width}\n"),
                    Size::Times => format!("{width}x{height}\n"),
                    Size::TwoLines => format!("{height}\n{width}\n"),
                };
                size + &write_grid(board, white, wall, gap)
            }
            Self::Contest => format!("{height} {width}\n{plain}2\n0 0\n1 2\n"),
            Self::Mistyped => format!("{height} {width}\n?{}", &plain[1..]),
            Self::HalfSolved => format!("{height} {width}\nx#{}", &plain[2..]),
            Self::Array => write_json_array(board) + "\n",
            Self::ArrayOfStrings => {
                format!("rows = [\n  \"{}\",\n]\n", plain.trim_end().replace('\n', "\",\n  \""))
            }
            Self::GameId => format!("{id}\n"),
            Self::GameIdInList => format!("[\n  [\"Sunday\", \"{id}\", 12]\n]\n"),
            Self::LinkInList => format!("links = ['easy', '{}']\n", link::write(board)),
            Self::Pzprv3 => write_pzprv3(board),
            Self::Pzprv3InList => {
                format!("[\"{}\"]\n", write_pzprv3(board).trim_end().replace('\n', "/"))
            }
            Self::Sections => format!("[problem]\n{}", write_grid(board, "-", "x", " ")),
            Self::SolvedSections => {
                let solution = write_grid(board, "o", "x", " ");
                format!("{}[solution]\n{solution}", Self::Sections.write(board))
            }
            Self::SavedGame => write_saved_game(board),
        }
    }

    /// Returns whether this form has a deliberate mistake, which the parser must report.
    fn has_mistake(self) -> bool {
        matches!(self, Self::Mistyped | Self::HalfSolved)
    }

    /// Returns whether this form is a grid that does not state how many rows it has.
    fn is_grid_without_size(self) -> bool {
        matches!(self, Self::Grid { size: Size::None, .. } | Self::Sections)
    }

    /// Returns whether this form ends with a row or with coordinates, so that a row directly below
    /// it would look like a continuation.
    fn ends_in_row(self) -> bool {
        use Form::*;
        matches!(self, Grid { .. } | Contest | Mistyped | HalfSolved | Pzprv3 | Sections)
    }

    /// Returns whether this form's very first line is a row, with no size or marker above it.
    fn begins_with_row(self) -> bool {
        matches!(self, Self::Grid { size: Size::None, .. })
    }
}

/// Generates a random form. Half of the forms are plain grids.
fn random_forms() -> impl Strategy<Value = Form> {
    let symbols = select(&[(".", "#"), ("-", "x"), ("_", "X"), ("6", "5")]);
    let sizes = select(&[Size::None, Size::Pair, Size::Times, Size::TwoLines]);
    let grids = (symbols, select(&["", " ", ","]), sizes)
        .prop_map(|((white, wall), gap, size)| Form::Grid { white, wall, gap, size });
    let others = select(&[
        Form::Contest,
        Form::Mistyped,
        Form::HalfSolved,
        Form::Array,
        Form::ArrayOfStrings,
        Form::GameId,
        Form::GameIdInList,
        Form::LinkInList,
        Form::Pzprv3,
        Form::Pzprv3InList,
        Form::Sections,
        Form::SolvedSections,
        Form::SavedGame,
    ]);
    prop_oneof![grids, others]
}

/// Generates random boards whose rows the parser cannot mistake for a size, a rule or coordinates.
fn unambiguous_boards() -> impl Strategy<Value = Board> {
    // A row of two cells can look like a size, and a single row can look like a title.
    let is_large_enough = |board: &Board| board.width() > 2 && board.height() > 1;
    // Three columns that are mostly clues can look like a list of coordinates.
    let has_few_clues = |board: &Board| {
        let clues = board.cells().iter().filter(|cell| matches!(cell, Cell::Clue(_))).count();
        2 * clues < board.cells().len()
    };
    random_boards()
        .prop_filter("too small", is_large_enough)
        .prop_map(with_recognizable_top_rows)
        .prop_filter("too many clues", has_few_clues)
}

/// Puts a clue into the first row, because an all-white row such as `---` can look like a
/// horizontal rule. Also makes sure that the second row has a white cell.
fn with_recognizable_top_rows(board: Board) -> Board {
    let mut cells = board.cells().to_vec();
    cells[2] = Cell::Clue(0);
    cells[board.width()] = Cell::White;
    Board::new(board.width(), board.height(), cells).unwrap()
}

/// Generates the two to five parts of a text.
fn random_parts() -> impl Strategy<Value = Vec<Part>> {
    use Separator::*;
    let separators = select(&[Nothing, BlankLine, Title, Comment, Rule]);
    let part = (separators, random_forms(), unambiguous_boards())
        .prop_map(|(separator, form, board)| Part { separator, form, board });
    prop::collection::vec(part, 2..=5).prop_filter("two grids would be one", |parts| {
        !parts.windows(2).any(|pair| would_merge(&pair[0], &pair[1]))
    })
}

/// Returns whether the rows of `below` directly follow those of `above`, so that they look like one
/// grid.
fn would_merge(above: &Part, below: &Part) -> bool {
    above.form.ends_in_row()
        && below.separator == Separator::Nothing
        && below.form.begins_with_row()
}

/// Returns whether two grids without sizes have only a title or a comment between them. That line
/// could also be a remark in the middle of one board, so the parser must report both grids as
/// errors.
fn is_boundary_unclear(above: &Part, below: &Part) -> bool {
    let is_clearly_separated = matches!(below.separator, Separator::BlankLine | Separator::Rule);
    !is_clearly_separated && above.form.is_grid_without_size() && below.form.begins_with_row()
}

/// Returns whether the parser must report an error for the part at `index`.
fn must_be_rejected(parts: &[Part], index: usize) -> bool {
    let part = &parts[index];
    let is_start_unclear = index > 0 && is_boundary_unclear(&parts[index - 1], part);
    let is_end_unclear = parts.get(index + 1).is_some_and(|next| is_boundary_unclear(part, next));
    part.form.has_mistake() || is_start_unclear || is_end_unclear
}

/// Returns whether a part is a grid that uses `6` for white cells and also has a side of 6. Its
/// size can then look like one of its rows, so the parser is allowed to reject it.
fn size_may_look_like_row(part: &Part) -> bool {
    let uses_six_for_white = matches!(part.form, Form::Grid { white: "6", .. });
    uses_six_for_white && (part.board.width() == 6 || part.board.height() == 6)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 3000,
        max_local_rejects: 10_000_000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_board_in_any_mix_of_forms_and_separators_is_read_exactly_or_reported_once(
        parts in random_parts(),
    ) {
        // Write the text, and note which lines each board occupies.
        let mut text = String::new();
        let mut line_ranges = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            text += &part.separator.write(index + 1);
            let first_line = text.lines().count() + 1;
            text += &part.form.write(&part.board);
            let last_line = text.lines().count();
            line_ranges.push(Place::Line(first_line)..=Place::Line(last_line));
        }

        let entries = read(&text, &Symbols::default()).unwrap();
        prop_assert_eq!(entries.len(), parts.len(), "\n{}{:?}", text, entries);

        for (index, (entry, part)) in entries.iter().zip(&parts).enumerate() {
            prop_assert!(line_ranges[index].contains(&entry.place), "\n{text}{entry:?}");
            if must_be_rejected(&parts, index) {
                prop_assert!(entry.board.is_err(), "\n{text}{entry:?}");
            } else if let Ok(board) = &entry.board {
                prop_assert_eq!(board, &part.board, "\n{}", text);
            } else {
                prop_assert!(size_may_look_like_row(part), "\n{text}{entry:?}");
            }
        }
    }
}
