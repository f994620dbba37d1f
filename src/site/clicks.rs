//! Getting lamps onto the page's board.

use lightup_core::text::count;
use lightup_core::{Board, Pos};
use serde::Deserialize;
use serde_json::{Value, json};
use strum::{Display, EnumMessage, VariantArray};
use tokio::time::{Instant, sleep};

use super::page::Mark;
use super::tab::POLL;
use super::{BeforeLastClick, GamePage, Placed, SiteError, Tab};
use crate::browser::BrowserError;

/// Clicks in one pointer command. The page is measured again between commands.
const CLICKS_AT_ONCE: usize = 40;
/// Rounds of clicking and reading back. Where left click cycles, a cross takes two to become a lamp.
const ROUNDS: usize = 10;

/// How clicks reach the page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Input {
    /// The pointer in a window where no press can stray, and script elsewhere. If the page ignores
    /// one, the other is tried, but never the pointer where a press could stray.
    #[default]
    Auto,
    /// Real pointer actions, in batches.
    Pointer,
    /// Mouse events made by script, which is faster.
    Script,
}

/// How one round of clicks is made.
#[derive(Clone, Copy, PartialEq, Eq, Display)]
enum Method {
    #[strum(to_string = "with the pointer")]
    Pointer,
    #[strum(to_string = "by script")]
    Script,
}

/// A cell that a press would reach, and where in the viewport to press.
#[derive(Deserialize)]
struct Press {
    index: usize,
    point: (f64, f64),
}

/// A batch that is ready for the pointer. See `aim` in page.js.
#[derive(Deserialize)]
struct Aim {
    targets: Vec<Press>,
    /// The element from which the moves are measured, and its middle.
    #[serde(default)]
    origin: Value,
    middle: (f64, f64),
}

impl Tab<'_> {
    /// Clicks the difference between the page's lamps and `lamps`, reads back, and corrects.
    pub(super) async fn place_lamps(
        &self,
        board: &Board,
        lamps: &[Pos],
        input: Input,
        before_last: BeforeLastClick<'_>,
    ) -> Result<Placed, SiteError> {
        let mut method = match input {
            Input::Pointer => Method::Pointer,
            Input::Auto if self.session.has_window() && self.can_guard().await? => Method::Pointer,
            Input::Auto | Input::Script => Method::Script,
        };
        let mut first_marks = None;
        let mut classes = None;
        let mut is_pointer_withheld = false;
        for round in 0..ROUNDS {
            let Some(marks) = self.marks(board).await? else { return Ok(Placed::PageLeft) };
            let wrong = difference(board, &marks, lamps);
            if wrong.is_empty() {
                return Ok(Placed::InGame);
            }
            if round == 0 && self.session.has_window() {
                self.adjust_view("showWholeBoard").await?;
            } else if round == 1 {
                classes = Some(self.classes_of_cell(board, wrong[0]).await);
                // The clicks may have missed because the page does not expect a smaller board.
                self.adjust_view("restoreBoardSize").await?;
            }

            let has_ignored_all = first_marks.as_ref() == Some(&marks);
            first_marks.get_or_insert(marks);
            is_pointer_withheld = false;
            if input == Input::Auto && has_ignored_all {
                match method {
                    Method::Pointer => method = Method::Script,
                    Method::Script if self.can_guard().await? => method = Method::Pointer,
                    Method::Script => is_pointer_withheld = true,
                }
            }

            self.log(&format!("clicking {} {method}", count(wrong.len(), "cell")));
            if method == Method::Pointer {
                self.session.prepare_for_pointer().await?;
            }
            self.click(board, &wrong, method, before_last).await?;
            self.session.close_other_tabs().await?;
        }
        if is_pointer_withheld {
            return Err(SiteError::ScriptClicksIgnored);
        }
        let lamp = self.selectors.named("lamp");
        Err(SiteError::ClicksIgnored { classes: classes.unwrap_or_default(), lamp })
    }

    /// Whether guard.js can keep every real press on the board in this browser.
    async fn can_guard(&self) -> Result<bool, BrowserError> {
        self.call("canGuard", json!([])).await
    }

    /// Calls a method of page.js that only changes what a person sees of the board.
    async fn adjust_view(&self, method: &str) -> Result<(), BrowserError> {
        match self.call(method, json!([])).await {
            // The page may be navigating, which the next look at it will show.
            Err(error) if error.is_command() => Ok(()),
            adjusted => adjusted,
        }
    }

    /// Whether the page still holds the game, and has not pressed Done by itself.
    pub async fn is_in_game(&self) -> Result<bool, SiteError> {
        Ok(self.wait(|_| true).await?.same_document)
    }

    /// What stands on each cell, or `None` if the page has moved on from the game, or is about to.
    async fn marks(&self, board: &Board) -> Result<Option<Vec<Mark>>, SiteError> {
        let state = self.wait(|state| !state.same_document || state.html.is_some()).await?;
        if !state.same_document || state.leaving {
            return Ok(None);
        }
        let shown = self.board_of(&state)?;
        if shown.board != *board {
            return Err(SiteError::PuzzleChanged);
        }
        Ok(Some(shown.marks))
    }

    /// Clicks each cell once, scrolling as needed. Whether the page took the clicks is not checked.
    async fn click(
        &self,
        board: &Board,
        cells: &[Pos],
        method: Method,
        before_last: BeforeLastClick<'_>,
    ) -> Result<(), SiteError> {
        let mut left: Vec<usize> = cells.iter().map(|&pos| board.index(pos)).collect();
        let mut progress = Instant::now();
        while let Some(&first) = left.first() {
            // The last click comes alone, since the page may press Done at it.
            if left.len() == 1 {
                before_last()?;
            }
            let pressed = match self.press(&left[..(left.len() - 1).max(1)], method).await {
                // The page navigated or the window shrank. Reading back will tell which.
                Err(cause) if cause.is_command() => {
                    tracing::debug!("{cause}");
                    return Ok(());
                }
                pressed => pressed?,
            };
            if !pressed.is_empty() {
                left.retain(|&index| pressed.iter().all(|target| target.index != index));
                progress = Instant::now();
            } else if !self.is_in_game().await? {
                return Ok(());
            } else if progress.elapsed() > self.session.timeout() {
                return Err(self.covered(board, first).await);
            } else {
                sleep(POLL).await;
            }
        }
        Ok(())
    }

    /// Presses as many of these cells as are in reach at once.
    async fn press(&self, cells: &[usize], method: Method) -> Result<Vec<Press>, BrowserError> {
        if method == Method::Script {
            return self.call("press", json!([cells])).await;
        }
        let Aim { targets, origin, middle } =
            self.call("aim", json!([cells, CLICKS_AT_ONCE])).await?;
        if !targets.is_empty() {
            let offset = |target: &Press| (target.point.0 - middle.0, target.point.1 - middle.1);
            self.session.click(&origin, targets.iter().map(offset)).await?;
        }
        Ok(targets)
    }
}

/// The cells that have a lamp and should not, or should and do not.
pub(super) fn difference(board: &Board, marks: &[Mark], lamps: &[Pos]) -> Vec<Pos> {
    let mut wrong: Vec<bool> = marks.iter().map(|&mark| mark == Mark::Lamp).collect();
    for &lamp in lamps {
        wrong[board.index(lamp)] ^= true;
    }
    (0..wrong.len()).filter(|&index| wrong[index]).map(|index| board.pos(index)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_difference_is_clicked() {
        let board = "5x1:e".parse().unwrap();
        let marks = [Mark::Lamp, Mark::Lamp, Mark::Cross, Mark::Cross, Mark::Empty];
        let at = |cols: &[usize]| cols.iter().map(|&col| Pos { row: 0, col }).collect::<Vec<_>>();
        assert_eq!(difference(&board, &marks, &at(&[0, 2, 4])), at(&[1, 2, 4]));
    }
}
