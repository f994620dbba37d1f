//! Places lamps on the board in the browser, by clicking its cells.
//!
//! A click can miss, for example when an advert appears. So the bot works in *passes*: it reads the
//! board from the page, clicks each cell that is still wrong, and repeats until none is.
//!
//! A click is made either with the browser's real pointer, or by a script that sends mouse events.
//! A real click could land on an advert, which guard.js prevents in the browsers where it can.

use lightup_core::text::count;
use lightup_core::{Board, Pos};
use serde::Deserialize;
use serde_json::{Value, json};
use strum::{Display, EnumMessage, VariantArray};
use tokio::time::{Instant, sleep};

use super::page::Mark;
use super::tab::POLL_INTERVAL;
use super::{BeforeLastClick, GamePage, Placed, SiteError, Tab};
use crate::browser::BrowserError;

/// The most clicks in one pointer command. The cells are located again before each command.
const CLICKS_PER_COMMAND: usize = 40;
/// The most passes over the board. Even without a miss, a cell can need two passes, because on
/// macOS a click cycles through lamp, cross and empty.
const MAX_PASSES: usize = 10;

/// How clicks reach the page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Input {
    /// The real pointer in a visible Chrome window, and script otherwise. If the page ignores one
    /// kind of click, the bot tries the other, but never the pointer where it could hit an advert.
    #[default]
    Auto,
    /// Real clicks with the browser's pointer.
    Pointer,
    /// Mouse events made by script, which is faster.
    Script,
}

/// How the clicks of one pass are made.
#[derive(Clone, Copy, PartialEq, Eq, Display)]
enum Method {
    #[strum(to_string = "with the pointer")]
    Pointer,
    #[strum(to_string = "by script")]
    Script,
}

/// A position in the viewport, in CSS pixels.
#[derive(Clone, Copy, Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

/// A cell that is visible and uncovered, so that a click would reach it.
#[derive(Deserialize)]
struct Target {
    /// The cell's index on the board, counted row by row.
    index: usize,
    /// The centre of the cell.
    point: Point,
}

/// The clicks for one pointer command, as returned by `aim` in page.js.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PointerPlan {
    targets: Vec<Target>,
    /// The DOM element from which the pointer's moves are measured. It is null without targets.
    #[serde(default)]
    origin: Value,
    origin_centre: Point,
}

impl Tab<'_> {
    /// Clicks cells until `lamps` are exactly the lamps on the page, or the page leaves the game.
    pub(super) async fn place_lamps(
        &self,
        board: &Board,
        lamps: &[Pos],
        input: Input,
        before_last: BeforeLastClick<'_>,
    ) -> Result<Placed, SiteError> {
        let mut method = self.first_method(input).await?;
        let mut initial_marks = None;
        // These two are only for the error message, in case all passes fail.
        let mut classes_after_click = String::new();
        let mut was_pointer_too_risky = false;

        for pass in 0..MAX_PASSES {
            let Some(marks) = self.read_marks(board).await? else { return Ok(Placed::PageLeft) };
            let wrong = wrong_cells(board, &marks, lamps);
            if wrong.is_empty() {
                return Ok(Placed::InGame);
            }

            if pass == 0 && self.session.has_window() {
                // This may shrink the board, so that the user can watch all of it.
                self.adjust_view("showWholeBoard").await?;
            } else if pass == 1 {
                classes_after_click = self.classes_of_cell(board, wrong[0]).await;
                // The first pass left wrong cells, perhaps because the board had been shrunk.
                self.adjust_view("restoreBoardSize").await?;
            }

            // If no click has changed the board so far, `Auto` switches to the other method.
            let is_unchanged = initial_marks.as_ref() == Some(&marks);
            if initial_marks.is_none() {
                initial_marks = Some(marks);
            }
            was_pointer_too_risky = false;
            if input == Input::Auto && is_unchanged {
                match method {
                    Method::Pointer => method = Method::Script,
                    Method::Script if self.is_pointer_safe().await? => method = Method::Pointer,
                    Method::Script => was_pointer_too_risky = true,
                }
            }

            self.click_pass(board, &wrong, method, before_last).await?;
        }

        if was_pointer_too_risky {
            return Err(SiteError::ScriptClicksIgnored);
        }
        let lamp = self.selectors.named("lamp");
        Err(SiteError::ClicksIgnored { classes: classes_after_click, lamp })
    }

    /// Returns the method for the first pass. `Auto` uses the slower pointer only if the user can
    /// see the window, and the pointer is safe.
    async fn first_method(&self, input: Input) -> Result<Method, BrowserError> {
        Ok(match input {
            Input::Pointer => Method::Pointer,
            Input::Auto if self.session.has_window() && self.is_pointer_safe().await? => {
                Method::Pointer
            }
            Input::Auto | Input::Script => Method::Script,
        })
    }

    /// Returns whether guard.js can keep every real click away from the adverts in this browser.
    async fn is_pointer_safe(&self) -> Result<bool, BrowserError> {
        self.call("canGuard", json!([])).await
    }

    /// Calls a method of page.js that only changes how the board is displayed.
    async fn adjust_view(&self, method: &str) -> Result<(), BrowserError> {
        match self.call(method, json!([])).await {
            // A script fails if the page is navigating. The next read of the page detects that.
            Err(error) if error.is_command() => Ok(()),
            result => result,
        }
    }

    /// Returns whether the tab still shows the page on which the game was opened.
    pub async fn is_in_game(&self) -> Result<bool, SiteError> {
        Ok(self.current_state().await?.same_document)
    }

    /// Returns the mark (lamp, cross or nothing) on each cell of the page's board. Returns `None`
    /// if the tab has left the game's page, or has begun to leave it.
    async fn read_marks(&self, board: &Board) -> Result<Option<Vec<Mark>>, SiteError> {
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

    /// Makes one pass of clicks, and then closes any tabs that the page opened during it.
    async fn click_pass(
        &self,
        board: &Board,
        cells: &[Pos],
        method: Method,
        before_last: BeforeLastClick<'_>,
    ) -> Result<(), SiteError> {
        self.log(&format!("clicking {} {method}", count(cells.len(), "cell")));
        if method == Method::Pointer {
            self.session.prepare_for_pointer().await?;
        }
        self.click_each(board, cells, method, before_last).await?;
        self.session.close_other_tabs().await?;
        Ok(())
    }

    /// Clicks each cell once, and waits for covered cells to become reachable. This does not check
    /// that the clicks had any effect, and it returns early if the page leaves the game.
    async fn click_each(
        &self,
        board: &Board,
        cells: &[Pos],
        method: Method,
        before_last: BeforeLastClick<'_>,
    ) -> Result<(), SiteError> {
        let mut remaining: Vec<usize> = cells.iter().map(|&pos| board.index(pos)).collect();
        let mut last_progress = Instant::now();
        while !remaining.is_empty() {
            // The page may submit the answer by itself at the last click. So that click is made
            // separately, after `before_last` has run.
            let next_cells = if remaining.len() == 1 {
                before_last()?;
                &remaining[..]
            } else {
                &remaining[..remaining.len() - 1]
            };
            let clicked = match self.click_reachable(next_cells, method).await {
                Ok(clicked) => clicked,
                // The page navigated or the window shrank. The next pass finds out which.
                Err(error) if error.is_command() => {
                    tracing::debug!("{error}");
                    return Ok(());
                }
                Err(error) => return Err(error.into()),
            };
            if !clicked.is_empty() {
                remaining.retain(|&index| clicked.iter().all(|target| target.index != index));
                last_progress = Instant::now();
                continue;
            }

            // No cell was reachable: either the game is gone, or something covers the board.
            if !self.is_in_game().await? {
                return Ok(());
            }
            if last_progress.elapsed() > self.session.timeout() {
                return Err(self.covered_cell_error(board, remaining[0]).await);
            }
            sleep(POLL_INTERVAL).await;
        }
        Ok(())
    }

    /// Clicks those of `cells` that one command can reach, and returns the cells that it clicked.
    async fn click_reachable(
        &self,
        cells: &[usize],
        method: Method,
    ) -> Result<Vec<Target>, BrowserError> {
        if method == Method::Script {
            return self.call("press", json!([cells])).await;
        }
        let PointerPlan { targets, origin, origin_centre } =
            self.call("aim", json!([cells, CLICKS_PER_COMMAND])).await?;
        if !targets.is_empty() {
            let offset = |target: &Target| {
                (target.point.x - origin_centre.x, target.point.y - origin_centre.y)
            };
            self.session.click(&origin, targets.iter().map(offset)).await?;
        }
        Ok(targets)
    }
}

/// Returns the cells where the page's `marks` differ from the wanted `lamps`: those with a lamp
/// that should not be there, and those where a lamp is missing.
pub(super) fn wrong_cells(board: &Board, marks: &[Mark], lamps: &[Pos]) -> Vec<Pos> {
    let mut wants_lamp = vec![false; marks.len()];
    for &lamp in lamps {
        wants_lamp[board.index(lamp)] = true;
    }

    let mut wrong = Vec::new();
    for (index, &mark) in marks.iter().enumerate() {
        let has_lamp = mark == Mark::Lamp;
        if has_lamp != wants_lamp[index] {
            wrong.push(board.pos(index));
        }
    }
    wrong
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_extra_and_missing_lamps_are_wrong() {
        let one_white_row = "5x1:e".parse().unwrap();
        let columns =
            |cols: &[usize]| -> Vec<Pos> { cols.iter().map(|&col| Pos { row: 0, col }).collect() };
        let marks = [Mark::Lamp, Mark::Lamp, Mark::Cross, Mark::Cross, Mark::Empty];
        let wanted_lamps = columns(&[0, 2, 4]);

        // Column 1 has an extra lamp, and columns 2 and 4 need one. The cross in column 3 may stay.
        assert_eq!(wrong_cells(&one_white_row, &marks, &wanted_lamps), columns(&[1, 2, 4]));
    }
}
