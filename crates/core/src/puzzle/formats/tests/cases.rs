//! Particular texts, and what is read, doubted or refused in each.

use crate::puzzle::Board;
use crate::puzzle::formats::entry::{MAX_FAULTS, MAX_LINES};
use crate::puzzle::formats::text::MAX_LINE_BYTES;
use crate::puzzle::formats::{Advice, Entry, Format, Symbols, pickle, read};

fn refusal(text: &str) -> String {
    text.parse::<Board>().unwrap_err().to_string()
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
