//! Reading a board from the site's HTML.

use std::collections::{BTreeMap, BTreeSet};

use lightup_core::{Board, Cell};
use scraper::{ElementRef, Html, Selector};

use super::Selectors;
use super::describe::plain;

/// What is wrong with a page.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct MarkupError {
    /// The selector that could repair it.
    pub key: Option<&'static str>,
    text: String,
}

impl MarkupError {
    pub fn new(text: impl Into<String>) -> Self {
        Self { key: None, text: text.into() }
    }

    pub(super) fn of(key: &'static str, text: String) -> Self {
        Self { key: Some(key), text }
    }
}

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
    /// Reads the HTML of a whole page, so that a selector means here what it does in a browser.
    pub fn parse(html: &str, selectors: &Selectors) -> Result<Self, MarkupError> {
        let page = Html::parse_document(html);
        let holder = page.select(&selectors.parsed("board")).next().ok_or_else(|| {
            MarkupError::of("board", format!("{} finds no board", selectors.named("board")))
        })?;
        Self::read(holder, selectors)
    }

    /// Whether there are lamps, and they solve the board.
    pub fn is_solved(&self) -> bool {
        let cells = self.board.iter().zip(&self.marks).filter(|(_, mark)| **mark == Mark::Lamp);
        let lamps: Vec<_> = cells.map(|((pos, _), _)| pos).collect();
        !lamps.is_empty() && self.board.check(&lamps).is_ok()
    }

    pub(super) fn read(holder: ElementRef<'_>, selectors: &Selectors) -> Result<Self, MarkupError> {
        let kinds = CellKinds::new(selectors);
        let mut cells = BTreeMap::new();
        for element in holder.child_elements().filter(|element| kinds.may_be_cell(element)) {
            let cell =
                kinds.read(&element).ok_or_else(|| kinds.unknown(&element, holder, selectors))?;
            if cells.insert((offset(element, "top")?, offset(element, "left")?), cell).is_some() {
                return Err(MarkupError::new("two of the board's cells are in one place"));
            }
        }
        if cells.is_empty() {
            let inside = holder.child_elements().last().map_or("nothing".into(), |last| {
                format!("a `{}` with {}", plain(last.value().name()), appearance(&last))
            });
            let text = format!("{} holds no cells, but {inside}", selectors.named("board"));
            return Err(MarkupError::of("board", text));
        }
        let (tops, lefts): (BTreeSet<i64>, BTreeSet<i64>) = cells.keys().copied().unzip();
        if cells.len() != tops.len() * lefts.len() || has_gap(&tops) || has_gap(&lefts) {
            let text = format!("the board's {} cells are not a full rectangle", cells.len());
            return Err(MarkupError::new(text));
        }
        let (cells, marks) = cells.into_values().unzip();
        let board = Board::new(lefts.len(), tops.len(), cells)
            .map_err(|error| MarkupError::new(error.to_string()))?;
        Ok(Self { board, marks })
    }
}

/// The selectors that tell one cell from another.
struct CellKinds {
    not_a_cell: Selector,
    white: Selector,
    black: Selector,
    wall: Selector,
    lamp: Selector,
    cross: Selector,
    empty: Selector,
}

impl CellKinds {
    fn new(selectors: &Selectors) -> Self {
        Self {
            not_a_cell: selectors.parsed("not_a_cell"),
            white: selectors.parsed("white"),
            black: selectors.parsed("black"),
            wall: selectors.parsed("wall"),
            lamp: selectors.parsed("lamp"),
            cross: selectors.parsed("cross"),
            empty: selectors.parsed("empty"),
        }
    }

    /// A cell of an unknown kind must not be skipped, and what else the board holds must be.
    fn may_be_cell(&self, element: &ElementRef<'_>) -> bool {
        let is_placed = element.value().name() == "div" && offset(*element, "top").is_ok();
        self.white.matches(element)
            || self.black.matches(element)
            || (is_placed && !self.not_a_cell.matches(element))
    }

    fn read(&self, cell: &ElementRef<'_>) -> Option<(Cell, Mark)> {
        if self.black.matches(cell) {
            return match cell.text().collect::<String>().trim().as_bytes() {
                [] if self.wall.matches(cell) => Some((Cell::Wall, Mark::Empty)),
                [digit @ b'0'..=b'4'] => Some((Cell::Clue(digit - b'0'), Mark::Empty)),
                _ => None,
            };
        }
        let marks =
            [(&self.lamp, Mark::Lamp), (&self.cross, Mark::Cross), (&self.empty, Mark::Empty)];
        let (_, mark) = marks.into_iter().find(|(selector, _)| selector.matches(cell))?;
        self.white.matches(cell).then_some((Cell::White, mark))
    }

    /// Works out which selector has missed `cell`, from those that find other cells.
    fn unknown(
        &self,
        cell: &ElementRef<'_>,
        holder: ElementRef<'_>,
        selectors: &Selectors,
    ) -> MarkupError {
        let finds =
            |selector: &Selector| holder.child_elements().any(|other| selector.matches(&other));
        let has_text = |cell: &ElementRef<'_>| cell.text().any(|text| !text.trim().is_empty());
        let (key, what) = match (self.black.matches(cell), self.white.matches(cell)) {
            (true, _) if has_text(cell) => ("black", "finds a cell that is no clue from 0 to 4"),
            (true, _) => ("wall", "does not match a black cell without a number"),
            (_, true) if !finds(&self.empty) => ("empty", "does not match an untouched cell"),
            (_, true) if !finds(&self.lamp) => ("lamp", "does not match a cell after a click"),
            (_, true) => ("cross", "does not match a cell that is neither empty nor a lamp"),
            _ if !finds(&self.white) => ("white", "finds no white cell"),
            _ if !finds(&self.black) => ("black", "finds no black cell"),
            _ => ("not_a_cell", "does not match an element that is neither white nor black"),
        };
        // Where a whole colour is missed, the reader has to tell it from the other.
        let is_unknown =
            |other: &ElementRef<'_>| self.may_be_cell(other) && self.read(other).is_none();
        let mut seen = BTreeMap::new();
        for other in holder.child_elements().filter(is_unknown) {
            seen.entry(other.attr("class")).or_insert_with(|| appearance(&other));
        }
        let seen: Vec<String> = seen.into_values().take(4).collect();
        let text = format!("{} {what}. The page has {}", selectors.named(key), seen.join(", and "));
        MarkupError::of(key, text)
    }
}

fn appearance(element: &ElementRef<'_>) -> String {
    let classes = format!("the classes {:?}", plain(element.attr("class").unwrap_or_default()));
    match plain(element.text().collect::<String>()).as_str() {
        "" => classes,
        text => format!("{classes} with the text \"{text:.20}\""),
    }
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
            MarkupError::new(format!("one of the board's cells has no `{side}` in its style"))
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

    fn saved_board(html: &str) -> Result<Board, MarkupError> {
        crate::site::saved_page::read(html, &Selectors::default())
    }

    fn parse(cells: &[(usize, usize, &str, &str)]) -> Result<PageBoard, MarkupError> {
        PageBoard::parse(&html(cells), &Selectors::default())
    }

    fn html(cells: &[(usize, usize, &str, &str)]) -> String {
        let divs = cells.iter().map(|(row, col, class, text)| {
            format!(r#"<div class="{class}" style="margin-top: 9px; top: {}px; left: {}px">{text}</div>"#, 1 + 18 * row, 1 + 18 * col)
        });
        format!(
            r#"<div id="game"><div class="board-back"><div class="print-helper"></div>{}</div></div>"#,
            divs.collect::<String>()
        )
    }

    const OFF: &str = "cell selectable cell-off";

    #[test]
    fn reads_cells_by_their_tokens_and_places() {
        let position = parse(&[
            (0, 0, "lit err cell-on icon-lightbulb cell selectable", ""),
            (0, 1, "light-up-task-cell completed", "1"),
            (0, 2, OFF, ""),
            (1, 0, "cell selectable cell-x icon-cancel lit", ""),
            (1, 1, "wall light-up-task-cell", ""),
            (1, 2, OFF, ""),
        ])
        .unwrap();
        assert_eq!(position.board.to_string(), ".1.\n.#.\n");
        assert_eq!(position.marks[..4], [Mark::Lamp, Mark::Empty, Mark::Empty, Mark::Cross]);
    }

    #[test]
    fn refuses_what_is_not_a_full_rectangle_of_known_cells() {
        let refusal = |cells: &[_]| parse(cells).unwrap_err().text;
        assert!(refusal(&[]).contains("no cells"));
        assert!(refusal(&[(0, 0, "light-up-task-cell", "7")]).contains("\"7\""));
        assert!(refusal(&[(0, 0, OFF, ""), (0, 0, OFF, "")]).contains("one place"));
        assert!(
            refusal(&[(0, 0, OFF, ""), (0, 1, OFF, ""), (1, 0, OFF, "")]).contains("rectangle")
        );
        assert!(
            refusal(&[(0, 0, OFF, ""), (1, 0, OFF, ""), (3, 0, OFF, "")]).contains("rectangle")
        );
    }

    #[test]
    fn a_renamed_class_is_named_with_its_key_and_that_key_repairs_it() {
        let page = html(&[
            (0, 0, OFF, ""),
            (0, 1, "cell cell-on", ""),
            (0, 2, "cell cell-x", ""),
            (0, 3, "light-up-task-cell wall", ""),
            (0, 4, "light-up-task-cell", "0"),
        ]);
        let expected = PageBoard::parse(&page, &Selectors::default());
        for (key, class, renamed) in [
            ("white", "\"cell ", "\"new "),
            ("empty", "cell-off", "new"),
            ("lamp", "cell-on", "new"),
            ("cross", "cell-x", "new"),
            ("black", "light-up-task-cell", "new"),
            ("wall", "wall", "new"),
        ] {
            let page = page.replace(class, renamed);
            let mut selectors = Selectors::default();
            let MarkupError { text, .. } = PageBoard::parse(&page, &selectors).unwrap_err();
            assert!(text.contains(&format!("selectors.{key}")) && text.contains("new"), "{text}");
            selectors.set(key, "#game .new").unwrap();
            assert_eq!(PageBoard::parse(&page, &selectors), expected);
        }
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
            let page = html(&cells);
            prop_assert_eq!(saved_board(&page).unwrap().to_string(), grid.as_str());

            let sized = format!(r#"<input name="w" value="{}"><input name="h" value="{}">"#, rows[0].len(), rows.len());
            if let Ok(board) = saved_board(&(sized + &page[..cut.index(page.len())])) {
                prop_assert_eq!(board.to_string(), grid);
            }
        }
    }

    #[test]
    fn the_cells_of_a_saved_page_outrank_its_task() {
        let cause = r#"<script>var task = 'a1';</script><input name="w" value="2"><input name="h" value="1">"#;
        assert_eq!(saved_board(cause).unwrap().to_string(), ".1\n");
        let rendered = format!("{cause}{}", html(&[(0, 0, OFF, ""), (0, 1, OFF, "")]));
        assert_eq!(saved_board(&rendered).unwrap().to_string(), "..\n");
    }
}
