//! Reading a board from the site's HTML.

use std::collections::{BTreeMap, BTreeSet};

use scraper::{ElementRef, Html};

use super::selectors as names;
use crate::puzzle::{Board, Cell};

/// What is wrong with a page.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MarkupError(pub(super) String);

/// What a player has put on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Empty,
    Lamp,
    Cross,
}

/// A board as the page shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageBoard {
    pub board: Board,
    /// One for each cell, row by row.
    pub marks: Vec<Mark>,
}

impl PageBoard {
    /// Reads the HTML of the element that holds the cells.
    pub fn parse(board_html: &str) -> Result<Self, MarkupError> {
        let fragment = Html::parse_fragment(board_html);
        let holder = fragment.root_element().child_elements().next();
        Self::read(holder.ok_or_else(|| MarkupError("it has no board".into()))?)
    }

    /// Whether there are lamps, and they solve the board.
    pub fn is_solved(&self) -> bool {
        let cells = self.board.iter().zip(&self.marks).filter(|(_, mark)| **mark == Mark::Lamp);
        let lamps: Vec<_> = cells.map(|((pos, _), _)| pos).collect();
        !lamps.is_empty() && self.board.check(&lamps).is_ok()
    }

    pub(super) fn read(holder: ElementRef<'_>) -> Result<Self, MarkupError> {
        let mut cells = BTreeMap::new();
        for div in holder
            .child_elements()
            .filter(|div| div.value().name() == "div" && !has(*div, names::NOT_A_CELL))
        {
            let cell = read_cell(div)?;
            if cells.insert((offset(div, "top")?, offset(div, "left")?), cell).is_some() {
                return Err(MarkupError("two of the board's cells are in one place".into()));
            }
        }
        if cells.is_empty() {
            return Err(MarkupError("its board has no cells".into()));
        }
        let (tops, lefts): (BTreeSet<i64>, BTreeSet<i64>) = cells.keys().copied().unzip();
        if cells.len() != tops.len() * lefts.len() || has_gap(&tops) || has_gap(&lefts) {
            return Err(MarkupError(format!(
                "the board's {} cells are not a full rectangle",
                cells.len()
            )));
        }
        let (cells, marks) = cells.into_values().unzip();
        let board = Board::new(lefts.len(), tops.len(), cells)
            .map_err(|error| MarkupError(error.to_string()))?;
        Ok(Self { board, marks })
    }
}

fn has(div: ElementRef<'_>, class: &str) -> bool {
    div.value().classes().any(|token| token == class)
}

fn read_cell(div: ElementRef<'_>) -> Result<(Cell, Mark), MarkupError> {
    let text: String = div.text().collect();
    let marks =
        [(names::EMPTY, Mark::Empty), (names::LAMP, Mark::Lamp), (names::CROSS, Mark::Cross)];
    let known = if has(div, names::BLACK) {
        match text.trim().as_bytes() {
            [] if has(div, names::WALL) => Some((Cell::Wall, Mark::Empty)),
            [digit @ b'0'..=b'4'] => Some((Cell::Clue(digit - b'0'), Mark::Empty)),
            _ => None,
        }
    } else {
        let mark = marks.into_iter().find(|(class, _)| has(div, class));
        mark.filter(|_| has(div, names::WHITE)).map(|(_, mark)| (Cell::White, mark))
    };
    known.ok_or_else(|| {
        let short = |text: &str| text.trim().chars().take(60).collect::<String>();
        let class = short(div.attr("class").unwrap_or_default());
        MarkupError(format!(
            "the board has an unknown cell, of class {class:?} with the text {:?}",
            short(&text)
        ))
    })
}

/// A cell's `top` or `left`, in whole pixels.
fn offset(div: ElementRef<'_>, side: &str) -> Result<i64, MarkupError> {
    let mut declarations =
        div.attr("style").unwrap_or_default().split(';').filter_map(|text| text.split_once(':'));
    declarations
        .find(|(name, _)| name.trim() == side)
        .and_then(|(_, value)| value.trim().trim_end_matches("px").parse::<f32>().ok())
        .map(|pixels| i64::from(pixels.round() as i32))
        .ok_or_else(|| {
            MarkupError(format!("one of the board's cells has no `{side}` in its style"))
        })
}

/// Whether a whole row or column is missing from between the others.
fn has_gap(offsets: &BTreeSet<i64>) -> bool {
    let steps = || offsets.iter().zip(offsets.iter().skip(1)).map(|(a, b)| b - a);
    steps().min().zip(steps().max()).is_some_and(|(least, most)| 2 * most > 3 * least)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::site::saved_page::read as saved_board;

    fn html(cells: &[(usize, usize, &str, &str)]) -> String {
        let divs = cells.iter().map(|(row, col, class, text)| {
            format!(r#"<div class="{class}" style="margin-top: 9px; top: {}px; left: {}px">{text}</div>"#, 1 + 18 * row, 1 + 18 * col)
        });
        format!(
            r#"<div class="board-back"><div class="print-helper"></div>{}</div>"#,
            divs.collect::<String>()
        )
    }

    const OFF: &str = "cell selectable cell-off";

    #[test]
    fn reads_cells_by_their_tokens_and_places() {
        let position = PageBoard::parse(&html(&[
            (0, 0, "lit err cell-on icon-lightbulb cell selectable", ""),
            (0, 1, "light-up-task-cell completed", "1"),
            (0, 2, OFF, ""),
            (1, 0, "cell selectable cell-x icon-cancel lit", ""),
            (1, 1, "wall light-up-task-cell", ""),
            (1, 2, OFF, ""),
        ]))
        .unwrap();
        assert_eq!(position.board.to_string(), ".1.\n.#.\n");
        assert_eq!(position.marks[..4], [Mark::Lamp, Mark::Empty, Mark::Empty, Mark::Cross]);
    }

    #[test]
    fn refuses_what_is_not_a_full_rectangle_of_known_cells() {
        let refusal = |cells: &[_]| PageBoard::parse(&html(cells)).unwrap_err().0;
        assert!(refusal(&[]).contains("no cells"));
        assert!(refusal(&[(0, 0, "tile", "")]).contains("\"tile\""));
        assert!(refusal(&[(0, 0, "light-up-task-cell", "7")]).contains("\"7\""));
        assert!(refusal(&[(0, 0, "light-up-task-cell", "")]).contains("unknown cell"));
        assert!(refusal(&[(0, 0, OFF, ""), (0, 0, OFF, "")]).contains("one place"));
        assert!(
            refusal(&[(0, 0, OFF, ""), (0, 1, OFF, ""), (1, 0, OFF, "")]).contains("rectangle")
        );
        assert!(
            refusal(&[(0, 0, OFF, ""), (1, 0, OFF, ""), (3, 0, OFF, "")]).contains("rectangle")
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_board_reads_back_and_a_cut_page_gives_no_other(
            rows in (1..7usize).prop_flat_map(|width| vec(vec(0..8usize, width), 1..7)),
            cut in any::<prop::sample::Index>(),
        ) {
            const KINDS: [(&str, &str, char); 8] = [
                (OFF, "", '.'), ("cell cell-on lit", "", '.'), ("cell cell-x", "", '.'), ("light-up-task-cell wall", "", '#'),
                ("light-up-task-cell", "0", '0'), ("light-up-task-cell", "1", '1'), ("light-up-task-cell", " 3 ", '3'), ("light-up-task-cell", "4", '4'),
            ];
            let grid: String = rows.iter().flat_map(|row| row.iter().map(|&kind| KINDS[kind].2).chain(['\n'])).collect();
            let mut cells = Vec::new();
            for (row, kinds) in rows.iter().enumerate() {
                cells.extend(kinds.iter().enumerate().map(|(col, &kind)| (row, col, KINDS[kind].0, KINDS[kind].1)));
            }
            let page = format!(r#"<div id="game">{}</div>"#, html(&cells));
            prop_assert_eq!(saved_board(&page).unwrap().to_string(), grid.as_str());

            let sized = format!(r#"<input name="w" value="{}"><input name="h" value="{}">"#, rows[0].len(), rows.len());
            if let Ok(board) = saved_board(&(sized + &page[..cut.index(page.len())])) {
                prop_assert_eq!(board.to_string(), grid);
            }
        }
    }

    #[test]
    fn the_cells_of_a_saved_page_outrank_its_task() {
        let source = r#"<script>var task = 'a1';</script><input name="w" value="2"><input name="h" value="1">"#;
        assert_eq!(saved_board(source).unwrap().to_string(), ".1\n");
        let rendered = format!(
            r#"{source}<div id="game">{}</div>"#,
            html(&[(0, 0, OFF, ""), (0, 1, OFF, "")])
        );
        assert_eq!(saved_board(&rendered).unwrap().to_string(), "..\n");
    }
}
