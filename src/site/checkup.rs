//! Checking, on one page and with no move made, each fact that the bot relies on.

use lightup_core::{Board, Cell, Level};
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::page::MarkupError;
use super::tab::POLL;
use super::{GamePage, SiteError, Tab};

/// What was found of one fact.
pub enum Finding {
    Holds(String),
    Fails(SiteError),
    /// The page does not show it, for this reason.
    NotChecked(&'static str),
}

impl From<Result<String, SiteError>> for Finding {
    fn from(result: Result<String, SiteError>) -> Self {
        result.map_or_else(Self::Fails, Self::Holds)
    }
}

/// Each fact that is an element, with the key of its selector.
const EVERY_PAGE: [(&str, &str); 4] = [
    ("robot field", "robot"),
    ("Done", "done"),
    ("auto-submit", "auto_submit"),
    ("solved flag", "solved_flag"),
];
const ORDINARY: [(&str, &str); 2] = [("puzzle ID", "puzzle_id"), ("New Puzzle", "new_puzzle")];
const DATED: [(&str, &str); 2] = [("dates", "date"), ("date button", "date_button")];

impl Tab<'_> {
    /// Each fact's name, and its finding. An error means that there was no page to check.
    pub async fn check_up(&self, level: Level) -> Result<Vec<(&'static str, Finding)>, SiteError> {
        match self.open(level).await {
            Err(error @ (SiteError::NoGame | SiteError::NoBoard | SiteError::Markup(_))) => {
                let error = error.or_missing_files(self).await;
                let rest = Finding::NotChecked("the page must show its board first");
                return Ok(vec![("page", Finding::Fails(error)), ("the rest", rest)]);
            }
            opened => opened?,
        }
        let mut findings =
            vec![("page", Finding::Holds(format!("{level} opens, and its board is built")))];
        let state = self.wait(|state| state.html.is_some()).await?;
        for (fact, key) in
            EVERY_PAGE.into_iter().chain(if level.is_dated() { DATED } else { ORDINARY })
        {
            let is_there =
                self.call("has", json!([key])).await? && (key != "robot" || state.has_robot);
            let finding = match is_there {
                true => Finding::Holds(format!("{} is there", self.selectors.named(key))),
                false => Finding::Fails(self.mismatch(key).await),
            };
            findings.push((fact, finding));
        }
        match self.board_of(&state) {
            Ok(shown) => {
                findings.push(("cells", has_size_of(level, &shown.board).into()));
                findings.push(("pointer", self.reach_cells(&shown.board).await.into()));
            }
            Err(error) => {
                findings.push(("cells", Finding::Fails(error.into())));
                findings.push(("pointer", Finding::NotChecked("the cells must be read first")));
            }
        }
        let consent = match self.call("hasDeclined", json!([])).await? {
            true => self.wait(|_| true).await.map(|_| "its dialog was declined".into()).into(),
            false => Finding::NotChecked("no dialog that `selectors.consent` knows came up"),
        };
        findings.push(("consent", consent));
        Ok(findings)
    }

    /// As in a game, a late consent dialog is declined, and anything else has time to go away.
    async fn reach_cells(&self, board: &Board) -> Result<String, SiteError> {
        let white = board.iter().filter(|(_, cell)| *cell == Cell::White);
        let white: Vec<usize> = white.map(|(pos, _)| board.index(pos)).collect();
        let deadline = Instant::now() + self.session.timeout();
        for &index in white.first().into_iter().chain(white.last()) {
            while !self.call("canReach", json!([index])).await? {
                self.wait(|_| true).await?;
                if Instant::now() > deadline {
                    return Err(self.covered(board, index).await);
                }
                sleep(POLL).await;
            }
        }
        Ok("it can reach the first and the last white cell".into())
    }
}

fn has_size_of(level: Level, board: &Board) -> Result<String, SiteError> {
    let found = format!("they make a board of {}x{}", board.width(), board.height());
    if (board.width(), board.height()) == level.size().dimensions() {
        Ok(found)
    } else {
        Err(MarkupError::new(format!("{found}, which is not the size of {level}")).into())
    }
}
