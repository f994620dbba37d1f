//! Each parser reads back what its form's writer wrote, and survives damage to it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{boards, grid, pzprv3};
use crate::puzzle::Board;
use crate::puzzle::formats::{Entry, Format, Place, Symbols, link, pickle, read};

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
