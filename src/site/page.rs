//! Parses a board from the site's HTML.
//!
//! The site draws each cell as a `div` inside one container element. A cell's classes give its
//! kind, and the `top` and `left` in its inline style give its position. Elements are recognised by
//! CSS selectors, each of which is a setting with a key such as `board` or `lamp`. If the site's
//! markup changes, the error names the selector that the user should override.

use std::collections::{BTreeMap, BTreeSet};

use lightup_core::{Board, Cell};
use scraper::{ElementRef, Html, Selector};

use super::Selectors;
use super::describe::{Expected, sanitize};

/// The most kinds of unrecognised cell that an error message describes.
const MAX_EXAMPLES: usize = 4;

/// A way in which a page's markup differs from what the bot expects.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct MarkupError {
    /// The key of the selector that the user could override to fix this, if there is one.
    pub key: Option<&'static str>,
    text: String,
}

impl MarkupError {
    /// Creates an error that no selector could fix.
    pub fn new(text: impl Into<String>) -> Self {
        Self { key: None, text: text.into() }
    }

    /// Creates an error that overriding the selector `key` could fix.
    pub(super) fn of_selector(key: &'static str, text: String) -> Self {
        Self { key: Some(key), text }
    }

    /// Returns whether the problem is a cookie consent dialog that the bot could not decline.
    pub(super) fn is_about_consent_dialog(&self) -> bool {
        self.key == Some(Expected::DeclineButton.selector_key())
    }
}

/// What a player has put on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Empty,
    Lamp,
    Cross,
}

/// A board as the page shows it, with the player's marks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageBoard {
    pub board: Board,
    /// The mark on each cell, row by row. A black cell has `Mark::Empty`.
    pub marks: Vec<Mark>,
}

impl PageBoard {
    /// Parses the board out of `html`. That must be a whole page, so that each selector matches the
    /// same elements as it does in the browser.
    pub fn parse(html: &str, selectors: &Selectors) -> Result<Self, MarkupError> {
        let page = Html::parse_document(html);
        let Some(container) = page.select(&selectors.parsed("board")).next() else {
            let text = format!("{} finds no board", selectors.named("board"));
            return Err(MarkupError::of_selector("board", text));
        };
        Self::from_container(container, selectors)
    }

    /// Returns whether the page has at least one lamp, and its lamps solve the board.
    pub fn is_solved(&self) -> bool {
        let mut lamps = Vec::new();
        for (index, &mark) in self.marks.iter().enumerate() {
            if mark == Mark::Lamp {
                lamps.push(self.board.pos(index));
            }
        }
        !lamps.is_empty() && self.board.check(&lamps).is_ok()
    }

    /// Reads the board from the element whose children are the cells.
    pub(super) fn from_container(
        container: ElementRef<'_>,
        selectors: &Selectors,
    ) -> Result<Self, MarkupError> {
        // The map's key is (top, left), so it sorts the cells row by row.
        let mut cells_by_position = BTreeMap::new();
        let reader = CellReader::new(selectors);
        for element in container.child_elements().filter(|element| reader.may_be_cell(element)) {
            let Some(cell_and_mark) = reader.read(&element) else {
                return Err(reader.unknown_cell_error(&element, container, selectors));
            };
            let position = (pixel_offset(element, "top")?, pixel_offset(element, "left")?);
            if cells_by_position.insert(position, cell_and_mark).is_some() {
                return Err(MarkupError::new("two of the board's cells are in one place"));
            }
        }
        let cell_count = cells_by_position.len();
        if cell_count == 0 {
            return Err(no_cells_error(container, selectors));
        }

        let (tops, lefts): (BTreeSet<i64>, BTreeSet<i64>) =
            cells_by_position.keys().copied().unzip();
        let (width, height) = (lefts.len(), tops.len());
        if cell_count != width * height || has_gap(&tops) || has_gap(&lefts) {
            let text = format!("the board's {cell_count} cells are not a full rectangle");
            return Err(MarkupError::new(text));
        }

        let (cells, marks) = cells_by_position.into_values().unzip();
        let board = Board::new(width, height, cells)
            .map_err(|error| MarkupError::new(error.to_string()))?;
        Ok(Self { board, marks })
    }
}

/// Recognises the kinds of cell. Each field is the selector with the same key.
struct CellReader {
    not_a_cell: Selector,
    white: Selector,
    black: Selector,
    wall: Selector,
    lamp: Selector,
    cross: Selector,
    empty: Selector,
}

impl CellReader {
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

    /// Returns whether `element` is a known cell, or is a `div` that is positioned like a cell.
    /// The second case makes a cell with unknown classes cause an error, instead of being skipped.
    fn may_be_cell(&self, element: &ElementRef<'_>) -> bool {
        let is_positioned =
            element.value().name() == "div" && pixel_offset(*element, "top").is_ok();
        self.white.matches(element)
            || self.black.matches(element)
            || (is_positioned && !self.not_a_cell.matches(element))
    }

    /// Returns the kind of a cell and its mark, or `None` if the cell is not recognised.
    fn read(&self, cell: &ElementRef<'_>) -> Option<(Cell, Mark)> {
        if self.black.matches(cell) {
            Some((self.read_black(cell)?, Mark::Empty))
        } else if self.white.matches(cell) {
            Some((Cell::White, self.read_mark(cell)?))
        } else {
            None
        }
    }

    /// Reads a black cell, which is either a wall without text or a clue with a digit from 0 to 4.
    fn read_black(&self, cell: &ElementRef<'_>) -> Option<Cell> {
        let text: String = cell.text().collect();
        match text.trim().as_bytes() {
            [] if self.wall.matches(cell) => Some(Cell::Wall),
            [digit @ b'0'..=b'4'] => Some(Cell::Clue(digit - b'0')),
            _ => None,
        }
    }

    fn read_mark(&self, cell: &ElementRef<'_>) -> Option<Mark> {
        if self.lamp.matches(cell) {
            Some(Mark::Lamp)
        } else if self.cross.matches(cell) {
            Some(Mark::Cross)
        } else if self.empty.matches(cell) {
            Some(Mark::Empty)
        } else {
            None
        }
    }

    /// Returns the error for an unrecognised `cell`. It names the selector that is probably out of
    /// date, and shows the classes that the page uses.
    fn unknown_cell_error(
        &self,
        cell: &ElementRef<'_>,
        container: ElementRef<'_>,
        selectors: &Selectors,
    ) -> MarkupError {
        let (key, problem) = self.outdated_selector(cell, container);
        let examples = self.examples_of_unknown_cells(container).join(", and ");
        let text = format!("{} {problem}. The page has {examples}", selectors.named(key));
        MarkupError::of_selector(key, text)
    }

    /// Guesses which selector should have matched the unrecognised `cell`, and returns its key with
    /// a description of the problem. A selector that matches no cell at all is the likely one.
    fn outdated_selector(
        &self,
        cell: &ElementRef<'_>,
        container: ElementRef<'_>,
    ) -> (&'static str, &'static str) {
        let matches_nothing =
            |selector: &Selector| !container.child_elements().any(|child| selector.matches(&child));

        if self.black.matches(cell) {
            let has_text = cell.text().any(|text| !text.trim().is_empty());
            if has_text {
                ("black", "finds a cell that is not a clue from 0 to 4")
            } else {
                ("wall", "does not match a black cell without a number")
            }
        } else if self.white.matches(cell) {
            if matches_nothing(&self.empty) {
                ("empty", "does not match an untouched cell")
            } else if matches_nothing(&self.lamp) {
                ("lamp", "does not match a cell after a click")
            } else {
                ("cross", "does not match a cell that is neither empty nor a lamp")
            }
        } else if matches_nothing(&self.white) {
            ("white", "finds no white cell")
        } else if matches_nothing(&self.black) {
            ("black", "finds no black cell")
        } else {
            ("not_a_cell", "does not match an element that is neither white nor black")
        }
    }

    /// Describes one unrecognised cell for each distinct `class` attribute. If the classes of
    /// several kinds of cell have changed, the user needs to see them all to tell which is which.
    fn examples_of_unknown_cells(&self, container: ElementRef<'_>) -> Vec<String> {
        let mut by_class = BTreeMap::new();
        for child in container.child_elements() {
            if self.may_be_cell(&child) && self.read(&child).is_none() {
                by_class.entry(child.attr("class")).or_insert_with(|| classes_and_text(&child));
            }
        }
        by_class.into_values().take(MAX_EXAMPLES).collect()
    }
}

/// Returns the error for a container without cells, which describes the container's last child.
fn no_cells_error(container: ElementRef<'_>, selectors: &Selectors) -> MarkupError {
    let content = match container.child_elements().last() {
        Some(child) => {
            format!("a `{}` with {}", sanitize(child.value().name()), classes_and_text(&child))
        }
        None => "nothing".into(),
    };
    let text = format!("{} holds no cells, but {content}", selectors.named("board"));
    MarkupError::of_selector("board", text)
}

/// Describes an element for an error message, by its classes and the beginning of its text.
fn classes_and_text(element: &ElementRef<'_>) -> String {
    let classes = sanitize(element.attr("class").unwrap_or_default());
    let text = sanitize(element.text().collect::<String>());
    if text.is_empty() {
        format!("the classes {classes:?}")
    } else {
        format!("the classes {classes:?} with the text \"{text:.20}\"")
    }
}

/// Returns the value of `side` (`top` or `left`) in a cell's inline style, in whole pixels.
fn pixel_offset(cell: ElementRef<'_>, side: &str) -> Result<i64, MarkupError> {
    if let Some(value) = style_property(cell, side)
        && let Ok(pixels) = value.trim_end_matches("px").parse::<f32>()
    {
        // Limiting the value to an `i32` keeps the arithmetic in `has_gap` from overflowing.
        return Ok(i64::from(pixels.round() as i32));
    }
    Err(MarkupError::new(format!("one of the board's cells has no `{side}` in its style")))
}

/// Returns the value of one CSS property in an element's `style` attribute.
fn style_property<'a>(element: ElementRef<'a>, property: &str) -> Option<&'a str> {
    for declaration in element.attr("style")?.split(';') {
        if let Some((name, value)) = declaration.split_once(':')
            && name.trim() == property
        {
            return Some(value.trim());
        }
    }
    None
}

/// Returns whether a whole row or column is missing, given the pixel offsets of those present.
/// A missing one shows as a step between neighbours that is over 1.5 times the smallest step.
fn has_gap(offsets: &BTreeSet<i64>) -> bool {
    let offsets: Vec<i64> = offsets.iter().copied().collect();
    let steps: Vec<i64> = offsets.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let Some(smallest) = steps.iter().min() else { return false };
    steps.iter().any(|step| 2 * step > 3 * smallest)
}

#[cfg(test)]
mod tests;
