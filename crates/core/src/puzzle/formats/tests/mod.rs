//! Each parser reads back what its form's writer wrote, and survives damage to it.

mod several;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::entry::{MAX_FAULTS, MAX_LINES};
use super::text::MAX_LINE_BYTES;
use super::*;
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

const FORMS: usize = 11;

fn written(board: &Board, form: usize) -> String {
    let digits = grid(board, "6", "5", ",");
    let id = board.game_id();
    let (size, task) = id.split_once(':').unwrap();
    match form {
        0 => grid(board, ".", "#", ""),
        1 => grid(board, "-", "x", " "),
        2 => grid(board, "6", "5", ""),
        3 => format!("[problem]\n{}", grid(board, "-", "x", " ")),
        4 => format!("[[{}]]", digits.trim_end().replace('\n', "],[")),
        5 => {
            format!("int[][] board = {{\n  {{{}}}\n}};", digits.trim_end().replace('\n', "},\n  {"))
        }
        6 => pzprv3(board),
        7 => pzprv3(board).replace('\n', "/"),
        8 => link::write(board),
        9 => format!("SAVEFILE:5:Simon\nPARAMS  :3:{size}\nDESC    :9:{task}"),
        _ => id,
    }
}

fn pickled(boards: &[Board]) -> Vec<u8> {
    let digits = |board| -> Vec<Vec<u8>> {
        let grid = grid(board, "6", "5", "");
        grid.lines().map(|row| row.bytes().map(|digit| digit - b'0').collect()).collect()
    };
    let lists: Vec<_> = boards.iter().map(digits).collect();
    serde_pickle::to_vec(&lists, serde_pickle::SerOptions::new()).unwrap()
}

fn refusal(text: &str) -> String {
    text.parse::<Board>().unwrap_err().to_string()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 1000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn game_ids_read_back(board in boards()) {
        prop_assert_eq!(board.game_id().parse(), Ok(board));
    }

    #[test]
    fn links_read_back(board in boards()) {
        prop_assert_eq!(link::write(&board).parse(), Ok(board));
    }

    #[test]
    fn pzprv3_files_read_back(board in boards(), line_end in "\n|/") {
        prop_assert_eq!(pzprv3(&board).replace('\n', &line_end).parse(), Ok(board));
    }

    #[test]
    fn grids_read_back(
        board in boards().prop_filter("a row alone may be a ruled line", |board| board.height() > 1),
        white in "[._-]",
        wall in "[#xXB]",
        separator in "| |\t|,|;|, ",
        title in "|Puzzle 12\n|A harder one, by me\n\n",
        has_size: bool,
    ) {
        let size = format!("{} {}\n", board.height(), board.width());
        let grid = grid(&board, &white, &wall, &separator);
        let text = [title.as_str(), if has_size { &size } else { "" }, &grid].concat();
        match text.parse::<Board>() {
            Err(error) if white != "." && title == "Puzzle 12\n" => {
                prop_assert!(error.to_string().contains("underline"), "{error}");
            }
            read => prop_assert_eq!(read, Ok(board)),
        }
    }

    #[test]
    fn any_form_in_any_surroundings_is_the_same_board_or_a_refusal(
        board in boards().prop_filter("a number may be a row", |it| it.width() > 3 && it.height() > 1),
        (white, wall) in ("[._6-]", "[#xXB5]"),
        separator in "| |\t|,|;|, ",
        form in 0..10,
        above in "(|Puzzle [0-9]{1,3}\n|# by me\n|# [1-9]\n|2024-03-1[0-9]\n|1[0-9]/3/2021\n|[1-9]\n|10x10: hard\n|=====\n)\n?",
        size in "|H W\n|WxH\n|W\nH\n|H,W\n\n|W 13\n|13\nH\n",
        below in "|[0-57-9]\n|\n[0-9]\n|# done\n|Solved in 12 s\n",
    ) {
        let rows = |separator: &str, quote: &str| {
            let grid = grid(&board, &white, &wall, separator);
            grid.lines().map(|row| format!("{quote}{row}{quote}")).collect::<Vec<_>>()
        };
        let size = size.replace('W', &board.width().to_string()).replace('H', &board.height().to_string());
        let body = match form {
            0 => format!("[[{}]]", rows("\",\"", "\"").join("],[")),
            1 => format!("char[][] board = {{ // rows\n  {{{}}},\n}};", rows("', '", "'").join("},\n  {")),
            2 => format!("board = [\n  {},  # last\n]", rows("", "'").join(",\n  ")),
            3 => format!("[problem]\n{}\n[solution]\no -\n[end]", rows(" ", "").join("\n")),
            4 => board.game_id(),
            5 => link::write(&board),
            6 => pzprv3(&board),
            _ => size.clone() + &rows(&separator, "").join("\n"),
        };
        let text = format!("{above}{body}\n{below}");
        let entries = read(&text, &Symbols::default()).unwrap_or_default();
        let boards: Vec<_> = entries.into_iter().filter_map(|entry| entry.board.ok()).collect();
        let is_size_wrong = form > 6 && size.contains("13");
        prop_assert!(boards.is_empty() || (boards == [board] && !is_size_wrong), "{text}");
        // Only digits are ever in doubt.
        prop_assert!(!boards.is_empty() || is_size_wrong || white == "6", "{text}");
    }

    #[test]
    fn each_board_among_other_forms_and_labels_is_read_back_or_reported(
        parts in prop::collection::vec((
            boards().prop_filter("a number may be a row", |it| it.width().min(it.height()) > 1),
            0..FORMS,
            "|Tuesday: |2\\. |#3 |Puzzle 4\n|5\n|# by me\n",
            prop::bool::weighted(0.2),
        ), 2..5),
    ) {
        let mut text = String::new();
        let mut expected = Vec::new();
        for (board, form, label, is_damaged) in parts {
            let mut body = written(&board, form);
            let is_grid = form < 3;
            let is_damaged = is_damaged && is_grid && board.width().min(board.height()) > 2;
            if is_damaged {
                body.replace_range(..1, "?");
            }
            let may_be_refused = is_damaged || (label.ends_with(' ') && (is_grid || form == 3));
            let first = text.lines().count() + 1;
            text += &format!("{label}{}\n\n", body.trim_end());
            let lines = Place::Line(first)..=Place::Line(text.lines().count());
 expected.push((board, lines, may_be_refused || form == 2));
        }
        let entries = read(&text, &Symbols::default()).unwrap();
        for (board, lines, may_be_refused) in expected {
            let mut here = entries.iter().filter(|it| lines.contains(&it.place));
            let is_accounted_for = here.any(|it| match &it.board {
                Ok(read) => *read == board,
                Err(_) => may_be_refused,
            });
            prop_assert!(is_accounted_for, "lines {lines:?} of\n{text}{entries:?}");
        }
    }

    #[test]
    fn digit_grids_read_back(board in boards(), separator in "| |\t|,") {
        let entries = read(&grid(&board, "6", "5", &separator), &Format::Digits.into()).unwrap();
        prop_assert_eq!(&entries[0].board, &Ok(board));
    }

    #[test]
    fn pickles_read_back(boards in prop::collection::vec(boards(), 1..4)) {
        let entries = pickle::read(&pickled(&boards)).unwrap();
        prop_assert_eq!(entries.into_iter().map(|entry| entry.board.unwrap()).collect::<Vec<_>>(), boards);
    }

    #[test]
    fn a_mistyped_cell_is_never_read_as_another_board(
        board in boards().prop_filter("too small", |board| board.width().min(board.height()) > 2),
        at: prop::sample::Index,
        typo in "o|\\?|NaN|#N/A|about 3",
    ) {
        let mut text = grid(&board, ".", "#", ",");
        let at = 2 * at.index(board.cells().len());
        text.replace_range(at..=at, &typo);
        prop_assert!(text.parse::<Board>().is_err());
    }

    #[test]
    fn damage_gives_a_sound_board_or_a_printable_message(
        board in boards(),
        edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let texts = [board.to_string(), board.game_id(), link::write(&board), pzprv3(&board)];
        for mut bytes in texts.map(String::into_bytes).into_iter().chain([pickled(&[board])]) {
            for (at, byte) in &edits {
                *at.get_mut(&mut bytes) = *byte;
            }
            let text = read(&String::from_utf8_lossy(&bytes), &Format::Auto.into());
            for result in [text, pickle::read(&bytes)] {
                let entries = result.unwrap_or_else(|error| vec![Entry::new(Place::Line(1), Err(error))]);
                for entry in entries {
                    match entry.board {
                        Ok(board) => prop_assert_eq!(board.game_id().parse(), Ok(board)),
                        Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
                    }
                }
            }
        }
    }
}

#[test]
fn reads_addresses_as_they_are_passed_around() {
    for text in [
        "akari/3/3/jcg.",
        "<https://puzz.link/p?akari_edit/3/3/jcg.//>",
        "Try this: https://puzz.link/p?akari/3/3/jcg.&from=mail",
        "https://example.org/puzzles/lightup.html#3x3%3Ad2cB",
    ] {
        assert_eq!(text.parse::<Board>().unwrap().game_id(), "3x3:d2cB", "{text}");
    }
    assert_eq!("akari/2/2/.z".parse::<Board>().unwrap().game_id(), "2x2:Bc");
    assert!(refusal("akari/2/2/z.").contains("more cells"));
    assert!(refusal("https://www.puzzle-light-up.com/?size=9").contains("holds no board"));
}

#[test]
fn tells_a_size_from_a_row() {
    let id = |text: &str| text.parse::<Board>().unwrap().game_id();
    assert_eq!(id("3x2\n...\n.#.\n"), "3x2:dBa");
    assert_eq!(id("2 2\n. .\n. #\n"), "2x2:cB");
    assert_eq!(id("3 x 2\n\n...\n.#.\n"), "3x2:dBa");
    assert_eq!(id("1x1\n...\n...\n"), "3x3:1B1f");
    assert!(refusal("4 4\n....\n....\n").contains("the size says 4 by 4"));
    assert!(refusal("2 6\n".repeat(7).as_str()).contains("a size or a row"));
}

#[test]
fn reads_whole_numbers_written_as_decimals() {
    let id = |text: &str| text.parse::<Board>().unwrap().game_id();
    for text in [
        "6.0,6.0,1.0\n5.0,6.0,6.0\n",
        "6.00e+00 6.00e+00 1.00e+00\n5.00e+00 6.00e+00 6.00e+00\n",
        "[[6. 6. 1.]\n [5. 6. 6.]]",
    ] {
        assert_eq!(id(text), "3x2:b1Bb", "{text}");
    }
    assert_eq!(id("1.0\n...\n"), "3x2:1a0c");
    assert!("6.0,6.0,1.5\n5.0,6.0,6.0\n".parse::<Board>().is_err());
    assert!("6.0,6.0,1.0e+01\n5.0,6.0,6.0\n".parse::<Board>().is_err());
}

#[test]
fn a_markdown_fence_is_no_row() {
    assert_eq!("```\n...\n.2.\n..#\n```\n".parse::<Board>().unwrap().game_id(), "3x3:d2cB");
}

#[test]
fn refuses_to_guess() {
    for (text, cause) in [
        ("..1.. first row\n.....\n.....\n", "are no cells"),
        ("....\n....\nSecond\n....\n", "are no cells"),
        ("....\n.1..\nSecond\n..#.\n", "because line 3 is no row"),
        ("6\t\t6\n6\t\t6\n", "empty cell"),
        ("0 1 0 0\n1 0 0 1\n", "no white cell"),
        ("0,1,2\n6,6,6\n6,5,6\n", "numbers the columns"),
        ("WWW\nWOW\nWWW\n", "'W', 'O' are no cells"),
    ] {
        assert!(refusal(text).contains(cause), "{text:?}: {}", refusal(text));
    }
}

#[test]
fn doubts_what_may_be_cut() {
    let doubts = |text| -> Vec<bool> {
        read(text, &Format::Auto.into())
            .unwrap()
            .iter()
            .map(|entry| !entry.warnings.is_empty())
            .collect()
    };
    assert_eq!(doubts("akari/3/3/jcg.\nakari/3/3/jc\n3x3:d2"), [false, true, true]);
    assert_eq!(doubts(".;.;.\n;;\n.;1;.\n.;.;.\n"), [false, true]);
    assert_eq!(doubts("..\n..\n\n..\n..\n"), [false, false]);
}

#[test]
fn holds_text_to_the_limits() {
    let row = ".".repeat(Board::MAX_SIDE) + "\n";
    assert_eq!(row.repeat(500).parse::<Board>().unwrap().cells().len(), 250_000);
    assert!(refusal(&row.repeat(501)).contains("more than 500 rows"));
    assert!(refusal(&format!(".{row}")).contains("more than 500 cells"));
    assert!(refusal("99999999999999999999x1:a").contains("a side is 1 to 500"));
    assert!(refusal(&"\n".repeat(MAX_LINES + 1)).contains("lines"));
    assert!(refusal(&".".repeat(MAX_LINE_BYTES + 1)).contains("1 MiB a line"));
    assert!(refusal(&"500x500:\n".repeat(201)).contains("cells in all"));
    assert!(refusal(&"1x1:z\n".repeat(MAX_FAULTS + 1)).contains("boards are bad"));
}

#[test]
fn a_pickle_cannot_grow_by_naming_a_list_again() {
    let again = |key: u8, times| [b'h', key].repeat(times);
    let row = [b"]q\x01(", &b"K\x06".repeat(500)[..], b"e"].concat();
    let board = [b"]q\x02(", &row[..], &again(1, 499), b"e"].concat();
    let list = |copies| [b"\x80\x02](", &board[..], &again(2, copies), b"e."].concat();
    assert_eq!(pickle::read(&list(1)).unwrap().len(), 2);
    assert!(pickle::read(&list(100_000)).unwrap_err().to_string().contains("cells in all"));

    let holds_itself = pickle::read(b"\x80\x02]q\x00h\x00a.").unwrap();
    assert!(holds_itself[0].board.as_ref().unwrap_err().to_string().contains("3 deep"));
    let tower = [&b"]".repeat(100_000)[..], &b"a".repeat(99_999), b"."].concat();
    assert!(
        pickle::read(&tower).unwrap()[0].board.as_ref().unwrap_err().to_string().contains("3 deep")
    );
}

#[test]
fn a_first_row_with_no_good_cell_is_not_taken_for_a_title() {
    for text in ["***\n.2.\n..#", "ooo\n.2.\n..#"] {
        assert!(text.parse::<Board>().unwrap_err().to_string().contains("is no cell"), "{text}");
    }
}

#[test]
fn no_form_hides_another() {
    let found = |text: &str| -> Vec<String> {
        let entries = read(text, &Symbols::default()).unwrap();
        let describe = |it: Entry| it.board.map_or(it.place.to_string(), |it| it.game_id());
        entries.into_iter().map(describe).collect()
    };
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
    let program =
        "import os\nimport re\nimport sys\n\n#####\nSTEPS = [[0,1],[1,0]]\nb = [[6,6],[6,1]]";
    assert_eq!(found(program), ["2x2:c1"]);
}

#[test]
fn a_grid_that_contradicts_itself_says_how_it_was_read() {
    let entries = read("_ B\nB 2\n", &Symbols::default()).unwrap();
    let warning = &entries[0].warnings[0];
    assert!(warning.to_string().ends_with("'_' as white, 'B' as walls and 0 to 4 as clues"));
    assert_eq!(warning.advice().cloned(), Some(Advice::NameSymbols));
}

#[test]
fn a_b_that_may_be_a_bulb_gets_a_warning() {
    for (text, warning) in [(".B.\n#1.", "both `#` and `B`"), ("_ B X\nB 3 B", "'B', 'X' as walls")]
    {
        let entries = read(text, &Symbols::default()).unwrap();
        assert!(entries[0].warnings[0].to_string().contains(warning), "{entries:?}");
    }
}
