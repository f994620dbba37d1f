//! Texts with several boards. Each board is read exactly or reported once, and nothing else is.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{boards, grid, pzprv3};
use crate::puzzle::formats::{Place, Symbols, link, read};
use crate::puzzle::{Board, Cell};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Grid {
        white: &'static str,
        wall: &'static str,
        gap: &'static str,
        size: Size,
    },
    /// A grid with a count of lamps and their coordinates below it, as contests have them.
    Contest,
    /// A grid with a cell that is no cell.
    Mistyped,
    /// A grid that has `x` among `#` walls.
    HalfSolved,
    Array,
    ArrayOfStrings,
    GameId,
    GameIdInList,
    LinkInList,
    Pzprv3,
    Pzprv3InList,
    Sections,
    SolvedSections,
    SavedGame,
}

/// How a grid states its size.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Size {
    None,
    Pair,
    Times,
    TwoLines,
}

/// What stands between a board and the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Separator {
    Nothing,
    BlankLine,
    Title,
    Comment,
    Rule,
}

#[derive(Clone, Debug)]
struct Part {
    separator: Separator,
    form: Form,
    board: Board,
}

impl Form {
    fn write(self, board: &Board) -> String {
        let (width, height) = (board.width(), board.height());
        let plain = grid(board, ".", "#", "");
        let id = board.game_id();
        match self {
            Self::Grid { white, wall, gap, size } => {
                let size = match size {
                    Size::None => String::new(),
                    Size::Pair => format!("{height} {width}\n"),
                    Size::Times => format!("{width}x{height}\n"),
                    Size::TwoLines => format!("{height}\n{width}\n"),
                };
                size + &grid(board, white, wall, gap)
            }
            Self::Contest => format!("{height} {width}\n{plain}2\n0 0\n1 2\n"),
            Self::Mistyped => format!("{height} {width}\n?{}", &plain[1..]),
            Self::HalfSolved => format!("{height} {width}\nx#{}", &plain[2..]),
            Self::Array => {
                let rows = grid(board, "6", "5", ",");
                format!("[[{}]]\n", rows.trim_end().replace('\n', "],["))
            }
            Self::ArrayOfStrings => {
                format!("rows = [\n  \"{}\",\n]\n", plain.trim_end().replace('\n', "\",\n  \""))
            }
            Self::GameId => format!("{id}\n"),
            Self::GameIdInList => format!("[\n  [\"Sunday\", \"{id}\", 12]\n]\n"),
            Self::LinkInList => format!("links = ['easy', '{}']\n", link::write(board)),
            Self::Pzprv3 => pzprv3(board),
            Self::Pzprv3InList => {
                format!("[\"{}\"]\n", pzprv3(board).trim_end().replace('\n', "/"))
            }
            Self::Sections => format!("[problem]\n{}", grid(board, "-", "x", " ")),
            Self::SolvedSections => {
                let solution = grid(board, "o", "x", " ");
                format!("{}[solution]\n{solution}", Self::Sections.write(board))
            }
            Self::SavedGame => {
                let (size, task) = id.split_once(':').unwrap();
                format!("SAVEFILE:5:Simon\nPARAMS  :3:{size}\nDESC    :9:{task}\n")
            }
        }
    }

    fn is_bad(self) -> bool {
        matches!(self, Self::Mistyped | Self::HalfSolved)
    }

    /// Whether it is rows of which nothing says how many there are.
    fn lacks_size(self) -> bool {
        matches!(self, Self::Grid { size: Size::None, .. } | Self::Sections)
    }

    /// Whether its last line is a row or a pair, to which a row below it would seem to belong.
    fn ends_in_row(self) -> bool {
        use Form::*;
        matches!(self, Grid { .. } | Contest | Mistyped | HalfSolved | Pzprv3 | Sections)
    }

    fn begins_with_row(self) -> bool {
        matches!(self, Self::Grid { size: Size::None, .. })
    }
}

fn forms() -> impl Strategy<Value = Form> {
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

fn parts() -> impl Strategy<Value = Vec<Part>> {
    use Separator::*;
    // The rows of a narrower board can be taken for a size. A first row that is all white can be
    // taken for a ruled line, so each board has a clue there.
    let boards = boards().prop_filter("too small", |board| board.width() > 2 && board.height() > 1);
    let boards = boards.prop_map(|board| {
        let mut cells = board.cells().to_vec();
        cells[2] = Cell::Clue(0);
        cells[board.width()] = Cell::White;
        Board::new(board.width(), board.height(), cells).unwrap()
    });
    // Three columns of mostly clues can be taken for coordinates.
    let boards = boards.prop_filter("too many clues", |board| {
        let clues = board.cells().iter().filter(|cell| matches!(cell, Cell::Clue(_))).count();
        2 * clues < board.cells().len()
    });
    let part = (select(&[Nothing, BlankLine, Title, Comment, Rule]), forms(), boards)
        .prop_map(|(separator, form, board)| Part { separator, form, board });
    prop::collection::vec(part, 2..6).prop_filter("two grids would be one", |parts| {
        !parts.windows(2).any(|pair| {
            pair[0].form.ends_in_row()
                && pair[1].separator == Nothing
                && pair[1].form.begins_with_row()
        })
    })
}

/// Whether nothing but a title or a comment says where one board ends and the next begins.
fn is_unclear(above: &Part, below: &Part) -> bool {
    let is_parted = matches!(below.separator, Separator::BlankLine | Separator::Rule);
    !is_parted && above.form.lacks_size() && below.form.begins_with_row()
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
    fn each_board_in_any_mix_of_forms_and_separators_is_read_exactly_or_reported_once(parts in parts()) {
        let mut text = String::new();
        let mut places = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            text += &match part.separator {
                Separator::Nothing => String::new(),
                Separator::BlankLine => "\n".into(),
                Separator::Title => format!("Stage {}\n", index + 1),
                Separator::Comment => "# the next one\n".into(),
                Separator::Rule => "=====\n".into(),
            };
            let first_line = text.lines().count() + 1;
            text += &part.form.write(&part.board);
            places.push(Place::Line(first_line)..=Place::Line(text.lines().count()));
        }

        let entries = read(&text, &Symbols::default()).unwrap();
        prop_assert_eq!(entries.len(), parts.len(), "\n{}{:?}", text, entries);
        for (index, (entry, part)) in entries.iter().zip(&parts).enumerate() {
            prop_assert!(places[index].contains(&entry.place), "\n{text}{entry:?}");
            let is_in_doubt = (index > 0 && is_unclear(&parts[index - 1], part))
                || parts.get(index + 1).is_some_and(|next| is_unclear(part, next));
            // A size with a 6 in it can also be a row of the thesis's digits.
            let is_digits = matches!(part.form, Form::Grid { white: "6", .. });
            let has_six = part.board.width() == 6 || part.board.height() == 6;
            if is_digits && has_six && entry.board.is_err() {
                continue;
            }
            let expected = (!part.form.is_bad() && !is_in_doubt).then_some(&part.board);
            prop_assert_eq!(entry.board.as_ref().ok(), expected, "\n{}{:?}", text, entry);
        }
    }
}

/// The game ID of each board that is read, and the line of each that is reported.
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
fn a_list_of_boards_is_not_also_read_as_a_grid() {
    let tatham = "https://example.org/lightup.html#2x2:c1";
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
        &format!(r#"["{tatham}", "2x2:b1a"]"#),
        "[{\"id\": \"2x2:c1\", \"lamps\": [\n[\n0,\n1\n],\n[\n2,\n3\n]\n]}, {\"id\": \"2x2:b1a\"}]",
    ] {
        assert_eq!(found(text), ["2x2:c1", "2x2:b1a"], "{text}");
    }
    for bad in ["2x2:zz", "2x2:c9", "2x2#123"] {
        assert_eq!(found(&format!(r#"["2x2:c1", "{bad}"]"#)), ["2x2:c1", "line 1"], "{bad}");
    }
}

#[test]
fn a_stated_size_says_where_its_grid_ends() {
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
    assert_eq!(found("2\n..\n.1\n2\n..\n1."), ["2x2:c1", "2x2:b1a"]);
    let many_levels = "2 2\n..\n.1\n".repeat(400);
    assert_eq!(found(&many_levels), ["2x2:c1"; 400]);
}

#[test]
fn a_level_that_does_not_match_its_size_is_reported_and_hides_no_other() {
    for (text, expected) in [
        ("2 2\n..\n..\n..\n2 2\n..\n.1", ["line 1", "2x2:c1"]),
        ("3 3\n...\n...\n1\n0 1\nLevel 2\n2 2\n..\n.1", ["line 1", "2x2:c1"]),
        ("2 2\n..\n.1\n3 3\n...\n...", ["2x2:c1", "line 4"]),
        ("2 2\n..\n.1\n....\n.1..", ["2x2:c1", "line 4"]),
    ] {
        assert_eq!(found(text), expected, "{text}");
    }
    // Numbers above a size are no rows, even if they have the size of those above them.
    assert_eq!(found("1\n2\n2\n3\n...\n.1."), ["3x2:d1a"]);
    assert_eq!(found("1\n6\n2\n......\n.1...."), ["6x2:g1d"]);
    // One number may be the width alone, so it must not cut a taller grid short.
    assert_eq!(found("3\n...\n...\n...\n..\n..."), ["line 5"]);
    assert_eq!(found("3\n...\n.1.\n...\n# lower half\n.#.\n..."), ["line 2", "line 6"]);
    assert_eq!(found("#1-1\n2 2\n..\n.1"), ["line 1", "2x2:c1"]);
}

#[test]
fn a_cross_among_walls_is_refused_in_any_form_until_it_is_named() {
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

    let x = vec!["x".to_owned()];
    for (symbols, id) in [
        (Symbols { white: x.clone(), ..Symbols::default() }, "3x2:b1Bb"),
        (Symbols { wall: x, ..Symbols::default() }, "3x2:aB1Bb"),
    ] {
        let entries = read(".x1\n#..", &symbols).unwrap();
        assert_eq!(entries[0].board.as_ref().unwrap().game_id(), id);
    }
}
