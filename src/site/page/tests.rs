//! Tests that parse boards from small imitations of the site's HTML.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// The classes that the site gives to an empty white cell.
const EMPTY: &str = "cell selectable cell-off";
/// The class that the site gives to a black cell.
const BLACK: &str = "light-up-task-cell";
const WALL: &str = "light-up-task-cell wall";

/// Returns the HTML of one cell. As on the site, cells are 18 pixels apart.
fn cell(row: usize, col: usize, classes: &str, text: &str) -> String {
    let (top, left) = (1 + 18 * row, 1 + 18 * col);
    // The parser must not mistake `margin-top` for `top`.
    let style = format!("margin-top: 9px; top: {top}px; left: {left}px");
    format!(r#"<div class="{classes}" style="{style}">{text}</div>"#)
}

fn empty_cell(row: usize, col: usize) -> String {
    cell(row, col, EMPTY, "")
}

/// Returns the HTML of a board with these cells.
fn board_html(cells: &[String]) -> String {
    format!(
        r#"<div id="game"><div class="board-back"><div class="print-helper"></div>{}</div></div>"#,
        cells.concat()
    )
}

/// Returns the form fields in which a page states the size of its board.
fn size_fields(width: usize, height: usize) -> String {
    format!(r#"<input name="w" value="{width}"><input name="h" value="{height}">"#)
}

fn parse(cells: &[String]) -> Result<PageBoard, MarkupError> {
    PageBoard::parse(&board_html(cells), &Selectors::default())
}

fn read_saved_page(html: &str) -> Result<Board, MarkupError> {
    crate::site::saved_page::read(html, &Selectors::default())
}

#[test]
fn cells_are_read_whatever_the_order_of_their_classes_and_with_extra_classes() {
    let shown = parse(&[
        cell(0, 0, "lit err cell-on icon-lightbulb cell selectable", ""),
        cell(0, 1, "light-up-task-cell completed", "1"),
        empty_cell(0, 2),
        cell(1, 0, "cell selectable cell-x icon-cancel lit", ""),
        cell(1, 1, "wall light-up-task-cell", ""),
        empty_cell(1, 2),
    ])
    .unwrap();
    assert_eq!(shown.board.to_string(), ".1.\n.#.\n");
    assert_eq!(shown.marks[..4], [Mark::Lamp, Mark::Empty, Mark::Empty, Mark::Cross]);
}

#[test]
fn anything_but_a_full_rectangle_of_known_cells_is_an_error() {
    let error_for = |cells: &[String]| parse(cells).unwrap_err().text;
    assert!(error_for(&[]).contains("no cells"));
    assert!(error_for(&[cell(0, 0, BLACK, "7")]).contains("\"7\""));
    assert!(error_for(&[empty_cell(0, 0), empty_cell(0, 0)]).contains("one place"));

    let missing_corner = [empty_cell(0, 0), empty_cell(0, 1), empty_cell(1, 0)];
    assert!(error_for(&missing_corner).contains("rectangle"));
    let missing_row = [empty_cell(0, 0), empty_cell(1, 0), empty_cell(3, 0)];
    assert!(error_for(&missing_row).contains("rectangle"));
}

#[test]
fn after_a_class_is_renamed_the_error_names_the_selector_that_fixes_it() {
    let original = board_html(&[
        empty_cell(0, 0),
        cell(0, 1, "cell cell-on", ""),
        cell(0, 2, "cell cell-x", ""),
        cell(0, 3, WALL, ""),
        cell(0, 4, BLACK, "0"),
    ]);
    let expected = PageBoard::parse(&original, &Selectors::default());

    // Each row renames one class to `new`. The first includes the opening quote of the attribute,
    // so that it leaves other classes that end in "cell" alone.
    for (key, old_text, new_text) in [
        ("white", "\"cell ", "\"new "),
        ("empty", "cell-off", "new"),
        ("lamp", "cell-on", "new"),
        ("cross", "cell-x", "new"),
        ("black", "light-up-task-cell", "new"),
        ("wall", "wall", "new"),
    ] {
        let changed = original.replace(old_text, new_text);
        let mut selectors = Selectors::default();
        let MarkupError { text, .. } = PageBoard::parse(&changed, &selectors).unwrap_err();
        assert!(text.contains(&format!("selectors.{key}")) && text.contains("new"), "{text}");

        selectors.set(key, "#game .new").unwrap();
        assert_eq!(PageBoard::parse(&changed, &selectors), expected);
    }
}

/// One kind of cell: its classes and text in HTML, and its symbol in a board's text form.
struct CellKind {
    classes: &'static str,
    text: &'static str,
    symbol: char,
}

const CELL_KINDS: [CellKind; 8] = [
    CellKind { classes: EMPTY, text: "", symbol: '.' },
    CellKind { classes: "cell cell-on lit", text: "", symbol: '.' },
    CellKind { classes: "cell cell-x", text: "", symbol: '.' },
    CellKind { classes: WALL, text: "", symbol: '#' },
    CellKind { classes: BLACK, text: "0", symbol: '0' },
    CellKind { classes: BLACK, text: "1", symbol: '1' },
    CellKind { classes: BLACK, text: " 3 ", symbol: '3' },
    CellKind { classes: BLACK, text: "4", symbol: '4' },
];

/// Generates boards of up to 6x6 cells, as rows of indices into `CELL_KINDS`.
fn any_rows() -> impl Strategy<Value = Vec<Vec<usize>>> {
    (1..7usize).prop_flat_map(|width| vec(vec(0..CELL_KINDS.len(), width), 1..7))
}

/// Returns the HTML and the text form of a board from `any_rows`.
fn html_and_text(rows: &[Vec<usize>]) -> (String, String) {
    let mut cells = Vec::new();
    let mut text = String::new();
    for (row, kinds) in rows.iter().enumerate() {
        for (col, &index) in kinds.iter().enumerate() {
            let kind = &CELL_KINDS[index];
            cells.push(cell(row, col, kind.classes, kind.text));
            text.push(kind.symbol);
        }
        text.push('\n');
    }
    (board_html(&cells), text)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_board_is_read_back_and_a_truncated_page_never_gives_a_different_board(
        rows in any_rows(),
        cut in any::<prop::sample::Index>(),
    ) {
        let (html, text) = html_and_text(&rows);
        prop_assert_eq!(read_saved_page(&html).unwrap().to_string(), text.as_str());

        let truncated = size_fields(rows[0].len(), rows.len()) + &html[..cut.index(html.len())];
        if let Ok(board) = read_saved_page(&truncated) {
            prop_assert_eq!(board.to_string(), text);
        }
    }
}

#[test]
fn a_saved_page_is_read_from_its_cells_and_only_without_cells_from_its_script() {
    // The script's puzzle is one white cell followed by the clue 1.
    let without_cells = format!("<script>var task = 'a1';</script>{}", size_fields(2, 1));
    assert_eq!(read_saved_page(&without_cells).unwrap().to_string(), ".1\n");

    let with_cells = without_cells + &board_html(&[empty_cell(0, 0), empty_cell(0, 1)]);
    assert_eq!(read_saved_page(&with_cells).unwrap().to_string(), "..\n");
}
