//! Builds the errors for a page that is not as the bot expects.
//!
//! The bot finds elements by CSS selectors, which the user can override. So each error names the
//! selector that failed, and lists what the page has instead. describe.js collects those details
//! inside the page.

use lightup_core::text::printable;
use lightup_core::{Board, Pos};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::page::MarkupError;
use super::{SiteError, Tab};

/// The most characters of a page's text that go into a message or a record.
const MAX_TEXT_LENGTH: usize = 300;

/// An element that the bot expects to find on the site's pages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expected {
    Board,
    /// The button that submits a solution.
    DoneButton,
    NewPuzzleButton,
    /// The button that opens the puzzle of the selected date.
    DateButton,
    /// The hidden field in which the bot declares that it is a robot.
    RobotField,
    /// The hidden field that the site sets after a win.
    SolvedFlag,
    AutoSubmitBox,
    DateList,
    /// A button that declines a cookie consent dialog.
    DeclineButton,
    SuccessMessage,
    PuzzleId,
}

impl Expected {
    /// Returns the key of the selector that finds this element.
    pub(super) fn selector_key(self) -> &'static str {
        match self {
            Self::Board => "board",
            Self::DoneButton => "done",
            Self::NewPuzzleButton => "new_puzzle",
            Self::DateButton => "date_button",
            Self::RobotField => "robot",
            Self::SolvedFlag => "solved_flag",
            Self::AutoSubmitBox => "auto_submit",
            Self::DateList => "date",
            Self::DeclineButton => "decline",
            Self::SuccessMessage => "success",
            Self::PuzzleId => "puzzle_id",
        }
    }

    /// Returns the words that follow the selector's name in the error for a missing element.
    fn problem(self) -> &'static str {
        match self {
            Self::Board => "finds no board",
            Self::DoneButton | Self::NewPuzzleButton | Self::DateButton => "finds no button",
            Self::RobotField => "finds no field in which to declare a robot",
            Self::SolvedFlag => "finds no field that marks a win",
            Self::AutoSubmitBox | Self::DateList => "finds no field",
            Self::DeclineButton => {
                "finds no way to decline the consent dialog that covers the page"
            }
            Self::SuccessMessage => "finds no message of a win",
            Self::PuzzleId => "finds no text",
        }
    }

    /// Returns the group of elements in which the user is likely to find this one.
    fn candidates(self) -> Candidates {
        match self {
            Self::Board => Candidates::Board,
            Self::DoneButton | Self::NewPuzzleButton | Self::DateButton => Candidates::Buttons,
            Self::RobotField | Self::SolvedFlag | Self::AutoSubmitBox | Self::DateList => {
                Candidates::Fields
            }
            Self::DeclineButton => Candidates::Dialog,
            Self::SuccessMessage | Self::PuzzleId => Candidates::Texts,
        }
    }
}

/// A group of elements that describe.js can list. Each variant is a key of its `candidates` object.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Candidates {
    Board,
    Buttons,
    Fields,
    Dialog,
    Texts,
}

impl Candidates {
    /// Returns the words that introduce the list in an error message.
    fn introduction(self) -> &'static str {
        match self {
            Self::Board => "In its place the page has",
            Self::Buttons => "The game's buttons are",
            Self::Fields => "The fields are",
            Self::Dialog => "The dialog has",
            Self::Texts => "The texts near the board are",
        }
    }
}

/// An element that covers the board, such as an advert or a dialog.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cover {
    /// A selector for the element, and the beginning of its text.
    name: String,
    /// Whether the element covers the whole viewport.
    is_whole: bool,
    /// The element's buttons, each described in the same way as `name`.
    buttons: Vec<String>,
}

impl Cover {
    /// Describes the element and its buttons, as the subject of a sentence.
    fn describe(&self) -> String {
        let name = sanitize(&self.name);
        if self.buttons.is_empty() {
            return name;
        }
        format!("{name}, which holds {},", comma_list(&self.buttons))
    }
}

impl Tab<'_> {
    /// Returns the error for an element that is missing. It lists similar elements of the page.
    pub(super) async fn not_found_error(&self, expected: Expected) -> SiteError {
        let key = expected.selector_key();
        let candidates = expected.candidates();
        let found: Vec<String> = self.describe("list", json!([candidates])).await;
        let text = format!(
            "{} {}. {}: {}",
            self.selectors.named(key),
            expected.problem(),
            candidates.introduction(),
            comma_list(&found)
        );
        MarkupError::of_selector(key, text).into()
    }

    /// Returns the error for a cell that no click can reach. It names the element over the cell.
    pub(super) async fn covered_cell_error(&self, board: &Board, index: usize) -> SiteError {
        let pos = board.pos(index);
        match self.describe::<Option<Cover>>("coverOfCell", json!([index])).await {
            Some(cover) if cover.is_whole => SiteError::PageCovered(cover.describe()),
            Some(cover) => SiteError::Covered { pos, cover: sanitize(cover.name) },
            None => SiteError::Covered { pos, cover: "something".into() },
        }
    }

    /// Returns the name of the element that covers the whole page, if there is one.
    pub(super) async fn cover_of_page(&self) -> Option<String> {
        let cover: Option<Cover> = self.describe("coverOfPage", json!([])).await;
        Some(sanitize(cover?.name))
    }

    /// Returns the CSS classes of the cell at `pos`.
    pub(super) async fn classes_of_cell(&self, board: &Board, pos: Pos) -> String {
        sanitize(self.describe::<String>("classesOfCell", json!([board.index(pos)])).await)
    }

    /// Returns the page's title and the beginning of its text.
    pub(super) async fn first_words_of_page(&self) -> String {
        sanitize(self.describe::<String>("summary", json!([])).await)
    }

    /// Calls a method of describe.js. If the call fails, this returns `T::default()`, so that the
    /// failure does not replace the error that is being described.
    pub(super) async fn describe<T>(&self, method: &str, args: Value) -> T
    where
        T: DeserializeOwned + Default,
    {
        let script = include_str!("describe.js");
        match self.call_through(script, "describePage(page)", method, args).await {
            Ok(description) => description,
            Err(error) => {
                tracing::debug!("{error}");
                T::default()
            }
        }
    }
}

/// Joins texts from the page with commas. An empty list becomes "nothing".
fn comma_list(items: &[String]) -> String {
    if items.is_empty() {
        return "nothing".into();
    }
    items.iter().map(sanitize).collect::<Vec<_>>().join(", ")
}

/// Makes text from a page safe to print: on one line, limited in length, and without control
/// characters that a terminal would act on.
pub(super) fn sanitize(text: impl AsRef<str>) -> String {
    let words: Vec<&str> = text.as_ref().split_whitespace().collect();
    printable(&words.join(" ")).chars().take(MAX_TEXT_LENGTH).collect()
}

#[cfg(test)]
mod tests {
    use super::sanitize;

    #[test]
    fn sanitizing_collapses_whitespace_and_replaces_terminal_escapes() {
        assert_eq!(sanitize(" Bravo\u{a0}!\n\x1b[2J  done "), "Bravo ! \u{FFFD}[2J done");
    }
}
