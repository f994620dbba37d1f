//! The checks of `doctor --site`. They open one page of the site, and test each of the bot's
//! assumptions about it without clicking any cell.

use lightup_core::{Board, Cell, Level};
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::describe::Expected;
use super::page::MarkupError;
use super::tab::{POLL_INTERVAL, PageState};
use super::{GamePage, SiteError, Tab};

/// The result of one check.
pub enum Finding {
    /// The check passed. The text says what was found.
    Holds(String),
    Fails(SiteError),
    /// The check could not be made. The text says why.
    NotChecked(&'static str),
}

impl From<Result<String, SiteError>> for Finding {
    fn from(result: Result<String, SiteError>) -> Self {
        match result {
            Ok(text) => Self::Holds(text),
            Err(error) => Self::Fails(error),
        }
    }
}

/// The elements that every puzzle's page must have, each with the name of its check.
const ON_EVERY_PAGE: [(&str, Expected); 4] = [
    ("robot field", Expected::RobotField),
    ("Done", Expected::DoneButton),
    ("auto-submit", Expected::AutoSubmitBox),
    ("solved flag", Expected::SolvedFlag),
];
/// The further elements on the page of a daily, weekly or monthly puzzle.
const ON_DATED_PAGE: [(&str, Expected); 2] =
    [("dates", Expected::DateList), ("date button", Expected::DateButton)];
/// The further elements on the page of any other puzzle.
const ON_ORDINARY_PAGE: [(&str, Expected); 2] =
    [("puzzle ID", Expected::PuzzleId), ("New Puzzle", Expected::NewPuzzleButton)];

impl Tab<'_> {
    /// Opens `level`, and returns the name and the result of each check. An error means that the
    /// page could not be checked at all, for example because the site is unreachable.
    pub async fn check_up(&self, level: Level) -> Result<Vec<(&'static str, Finding)>, SiteError> {
        match self.open(level).await {
            Ok(()) => {}
            Err(error @ (SiteError::NoGame | SiteError::NoBoard | SiteError::Markup(_))) => {
                let error = error.or_missing_files(self).await;
                let rest = Finding::NotChecked("the page must show its board first");
                return Ok(vec![("page", Finding::Fails(error)), ("the rest", rest)]);
            }
            Err(error) => return Err(error),
        }
        let mut findings =
            vec![("page", Finding::Holds(format!("{level} opens, and its board is built")))];

        let state = self.wait(|state| state.html.is_some()).await?;
        let on_this_page = if level.is_dated() { ON_DATED_PAGE } else { ON_ORDINARY_PAGE };
        for (name, element) in ON_EVERY_PAGE.into_iter().chain(on_this_page) {
            findings.push((name, self.check_element(element, &state).await?));
        }

        match self.board_of(&state) {
            Ok(shown) => {
                findings.push(("cells", check_size(level, &shown.board).into()));
                findings.push(("pointer", self.check_reach(&shown.board).await.into()));
            }
            Err(error) => {
                findings.push(("cells", Finding::Fails(error.into())));
                findings.push(("pointer", Finding::NotChecked("the cells must be read first")));
            }
        }

        findings.push(("consent", self.check_consent().await?));
        Ok(findings)
    }

    /// Checks that the page has `element`.
    async fn check_element(
        &self,
        element: Expected,
        state: &PageState,
    ) -> Result<Finding, SiteError> {
        let key = element.selector_key();
        let exists: bool = self.call("has", json!([key])).await?;
        // The robot field must also be one that the game's form sends, which `has_robot` reports.
        let is_unusable = element == Expected::RobotField && !state.has_robot;
        if exists && !is_unusable {
            Ok(Finding::Holds(format!("{} is there", self.selectors.named(key))))
        } else {
            Ok(Finding::Fails(self.not_found_error(element).await))
        }
    }

    /// Checks that the cookie consent dialog was declined and has closed, if one appeared.
    async fn check_consent(&self) -> Result<Finding, SiteError> {
        let has_declined: bool = self.call("hasDeclined", json!([])).await?;
        if !has_declined {
            return Ok(Finding::NotChecked("no dialog that matches `selectors.consent` appeared"));
        }
        // This fails if the dialog stays open.
        Ok(match self.current_state().await {
            Ok(_) => Finding::Holds("its dialog was declined".into()),
            Err(error) => Finding::Fails(error),
        })
    }

    /// Checks that a click could reach the first and the last white cell. As in a game, anything
    /// that covers them has until the timeout to go away.
    async fn check_reach(&self, board: &Board) -> Result<String, SiteError> {
        let white_cells: Vec<usize> = board
            .iter()
            .filter(|(_, cell)| *cell == Cell::White)
            .map(|(pos, _)| board.index(pos))
            .collect();
        let deadline = Instant::now() + self.session.timeout();
        for &index in [white_cells.first(), white_cells.last()].into_iter().flatten() {
            while !self.call("canReach", json!([index])).await? {
                // Reading the page's state also declines a consent dialog that has appeared late.
                self.current_state().await?;
                if Instant::now() > deadline {
                    return Err(self.covered_cell_error(board, index).await);
                }
                sleep(POLL_INTERVAL).await;
            }
        }
        Ok("it can reach the first and the last white cell".into())
    }
}

/// Checks that `board` has the size that `level` should have.
fn check_size(level: Level, board: &Board) -> Result<String, SiteError> {
    let found = format!("they make a board of {}x{}", board.width(), board.height());
    if (board.width(), board.height()) == level.size().dimensions() {
        Ok(found)
    } else {
        Err(MarkupError::new(format!("{found}, which is not the size of {level}")).into())
    }
}
