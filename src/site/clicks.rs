//! Getting lamps onto the page's board.

use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::page::{Mark, PageBoard};
use super::tab::POLL;
use super::{BeforeLastClicks, GamePage, Placed, SiteError, Tab};
use crate::browser::BrowserError;
use crate::puzzle::{Board, Pos};
use crate::text::count;

/// Clicks in one pointer command. The page is measured again between commands.
const CLICKS_AT_ONCE: usize = 40;
/// Rounds of clicking and reading back. Where left click cycles, a cross takes two to become a lamp.
const ROUNDS: usize = 10;

/// How clicks reach the page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// Real pointer actions, in batches.
    #[default]
    Pointer,
    /// Mouse events made by script, which is faster.
    Script,
}

/// A cell that a press would reach, and where in the viewport to press.
#[derive(Deserialize)]
struct Target {
    index: usize,
    point: (f64, f64),
}

impl Tab<'_> {
    /// Clicks the difference between the page's lamps and `lamps`, reads back, and corrects.
    pub(super) async fn place_lamps(
        &self,
        board: &Board,
        lamps: &[Pos],
        input: Input,
        before_last: BeforeLastClicks<'_>,
    ) -> Result<Placed, SiteError> {
        for _ in 0..ROUNDS {
            let Some(marks) = self.marks(board).await? else { return Ok(Placed::PageLeft) };
            let wrong = difference(board, &marks, lamps);
            if wrong.is_empty() {
                return Ok(Placed::InGame);
            }
            self.log(&format!("clicking {}", count(wrong.len(), "cell")));
            self.click(board, &wrong, input, before_last).await?;
        }
        Err(SiteError::ClicksIgnored)
    }

    /// Whether the page still holds the game, and has not pressed Done by itself.
    pub async fn is_in_game(&self) -> Result<bool, SiteError> {
        Ok(self.wait(|_| true).await?.same_document)
    }

    /// What stands on each cell, or `None` if the page has moved on from the game, or is about to.
    async fn marks(&self, board: &Board) -> Result<Option<Vec<Mark>>, SiteError> {
        let state = self.wait(|state| !state.same_document || state.board_html.is_some()).await?;
        if !state.same_document || state.leaving {
            return Ok(None);
        }
        let shown = PageBoard::parse(state.board_html.as_deref().unwrap_or_default())?;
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
        input: Input,
        before_last: BeforeLastClicks<'_>,
    ) -> Result<(), SiteError> {
        let mut left: Vec<usize> = cells.iter().map(|&pos| board.index(pos)).collect();
        let mut progress = Instant::now();
        while let Some(&first) = left.first() {
            if input == Input::Script || left.len() <= CLICKS_AT_ONCE {
                before_last()?;
            }
            let pressed = match self.press(&left, input).await {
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
                return Err(SiteError::Covered(board.pos(first)));
            } else {
                sleep(POLL).await;
            }
        }
        Ok(())
    }

    /// Presses as many of these cells as are in reach at once.
    async fn press(&self, cells: &[usize], input: Input) -> Result<Vec<Target>, BrowserError> {
        if input == Input::Script {
            return self.call("press", json!([cells])).await;
        }
        let targets: Vec<Target> = self.call("aim", json!([cells, CLICKS_AT_ONCE])).await?;
        let points: Vec<(f64, f64)> = targets.iter().map(|target| target.point).collect();
        if !points.is_empty() {
            self.session.click(&points).await?;
            self.session.close_other_tabs().await?;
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
