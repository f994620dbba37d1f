//! Checking, on one page and with no move made, each fact that the bot relies on.

use serde_json::json;
use tokio::time::{Instant, sleep};

use super::page::PageBoard;
use super::tab::POLL;
use super::{GamePage, Level, SiteError, Tab, selectors};

/// A fact's name, and what was found: `Err` if the bot could not play with it.
pub type Finding = (&'static str, Result<String, String>);

/// Each fact that is an element, with its name in [`selectors::for_script`].
const EVERY_PAGE: [(&str, &str); 5] = [
    ("robot field", "robot"),
    ("Done", "done"),
    ("auto-submit", "autoSubmit"),
    ("verdict", "response"),
    ("solved flag", "solvedFlag"),
];
const ORDINARY: [(&str, &str); 2] = [("puzzle ID", "puzzleId"), ("New Puzzle", "newPuzzle")];
const DATED: [(&str, &str); 2] = [("dates", "date"), ("date button", "dateButton")];

impl Tab<'_> {
    /// An error means that there was no page to check.
    pub async fn check_up(&self, level: Level) -> Result<Vec<Finding>, SiteError> {
        let opened = match self.open(level).await {
            Err(error @ (SiteError::NoGame | SiteError::NoBoard | SiteError::Markup(_))) => {
                Err(error.to_string())
            }
            opened => opened.map(|()| Ok(format!("{level} opens, and its board is built")))?,
        };
        let mut findings = vec![("page", opened)];
        let state = self.wait(|_| true).await;
        let html = state.as_ref().ok().and_then(|state| state.board_html.as_deref());
        let cells = PageBoard::parse(html.unwrap_or_default()).map_err(|error| error.to_string());
        let has_board = cells.is_ok();
        findings.push(("cells", cells.and_then(|position| has_size_of(level, &position))));
        let consent = state.map(|_| "no dialog is left on the page".into());
        findings.push(("consent", consent.map_err(|error| error.to_string())));

        let names = selectors::for_script();
        for (fact, name) in
            EVERY_PAGE.into_iter().chain(if level.is_dated() { DATED } else { ORDINARY })
        {
            let selector = names[name].as_str().unwrap_or_default();
            let finding = match self.call("has", json!([selector])).await? {
                true => Ok(format!("`{selector}` is there")),
                false => Err(format!("there is no `{selector}`")),
            };
            findings.push((fact, finding));
        }
        let pointer = match has_board && self.can_reach_cells().await? {
            true => Ok("it can reach the first and the last white cell".into()),
            false => Err("it cannot reach the white cells".into()),
        };
        findings.push(("pointer", pointer));
        Ok(findings)
    }

    /// As in a game, a late consent dialog is declined, and anything else has time to go away.
    async fn can_reach_cells(&self) -> Result<bool, SiteError> {
        let deadline = Instant::now() + self.session.timeout();
        while !self.call("canReach", json!([])).await? {
            if Instant::now() > deadline || self.wait(|_| true).await.is_err() {
                return Ok(false);
            }
            sleep(POLL).await;
        }
        Ok(true)
    }
}

fn has_size_of(level: Level, PageBoard { board, .. }: &PageBoard) -> Result<String, String> {
    let found = format!("they make a board of {}x{}", board.width(), board.height());
    if (board.width(), board.height()) == level.size().dimensions() {
        Ok(found)
    } else {
        Err(format!("{found}, which is not the size of {level}"))
    }
}
