//! The requests that the bot makes of the site: a level, one puzzle, New Puzzle and Done.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::Instant;

use super::describe::plain;
use super::tab::PageState;
use super::{
    BeforeLastClicks, GamePage, Input, Level, Placed, Puzzle, SiteError, Tab, Verdict,
    timeline_entry,
};
use crate::browser::BrowserError;
use crate::puzzle::{Board, Pos};

/// How long a loaded page may go without a place for a board, before it counts as having none.
const NO_GAME_GRACE: Duration = Duration::from_secs(1);
/// How long one that lacks a file, or has cells in another place, may take to build its board.
const BROKEN_PAGE_GRACE: Duration = Duration::from_secs(5);

impl GamePage for Tab<'_> {
    async fn open(&self, level: Level) -> Result<(), SiteError> {
        self.log(&format!("opening {level}"));
        match self.session.goto(&level.url(self.site)).await {
            Err(BrowserError::Command { source, .. }) => {
                Err(self.unreachable(network_cause(&source.to_string())))
            }
            loaded => Ok(loaded?),
        }?;
        self.await_board().await
    }

    async fn open_id(&self, level: Level, id: u64) -> Result<(), SiteError> {
        self.log(&format!("asking for puzzle {id}"));
        let form = json!({ "specific": 1, "size": level.number(), "specid": id });
        self.navigate("post", json!([self.site.path(), form])).await?;
        self.await_board().await
    }

    async fn open_date(&self, level: Level, date: &str) -> Result<(), SiteError> {
        let offered: Vec<String> = self.wait(|_| true).await?.dates.iter().map(plain).collect();
        if offered.is_empty() {
            return Err(self.mismatch("date").await);
        }
        if !offered.iter().any(|offer| offer == date) {
            return Err(SiteError::UnknownDate { level, date: date.into(), offered });
        }
        self.log(&format!("asking for the puzzle of {date}"));
        if !self.navigate("chooseDate", json!([date])).await? {
            return Err(self.mismatch("date_button").await);
        }
        self.await_board().await
    }

    async fn new_puzzle(&self) -> Result<(), SiteError> {
        self.log("pressing New Puzzle");
        if !self.navigate("submit", json!(["new_puzzle"])).await? {
            return Err(self.mismatch("new_puzzle").await);
        }
        self.await_board().await
    }

    /// Reads the puzzle from the cells. The page's `var task` may name another.
    async fn read(&self) -> Result<Puzzle, SiteError> {
        let state = self.wait(|state| state.html.is_some()).await?;
        let shown = self.board_of(&state)?;
        if !state.has_done {
            return Err(self.mismatch("done").await);
        }
        if !state.has_robot {
            return Err(self.mismatch("robot").await);
        }
        self.log(&format!("read the board {}", shown.board.game_id()));
        let digits = |text: String| text.chars().filter(char::is_ascii_digit).collect::<String>();
        Ok(Puzzle {
            id: state.puzzle_id.and_then(|id| digits(id).parse().ok()),
            date: state.date.as_ref().map(plain),
            dates: state.dates.iter().map(plain).collect(),
            is_solved: shown.is_solved(),
            board: shown.board,
        })
    }

    async fn place(
        &self,
        board: &Board,
        lamps: &[Pos],
        input: Input,
        before_last: BeforeLastClicks<'_>,
    ) -> Result<Placed, SiteError> {
        self.place_lamps(board, lamps, input, before_last).await
    }

    async fn press_done(&self) -> Result<(), SiteError> {
        self.log("pressing Done");
        self.navigate("submit", json!(["done"])).await?;
        Ok(())
    }

    async fn verdict(&self) -> Result<Option<Verdict>, SiteError> {
        let state = self.wait(|state| !state.same_document && state.parsed).await?;
        if state.same_document {
            return Err(self.unreachable("it did not answer Done in time"));
        }
        let message = plain(&state.message);
        self.log(&format!(
            "the page came with status {} and the verdict {message:?}",
            state.status
        ));
        // A green message is not enough: "So Far So Good" is green too, and keeps Done.
        let won = state.success && state.solved_flag && !state.has_done;
        match state {
            _ if won => Ok(Some(Verdict { won, message })),
            PageState { has_done: true, .. } => {
                Ok((!message.is_empty()).then_some(Verdict { won, message }))
            }
            PageState { status: status @ 400.., .. } => Err(SiteError::Refused(status)),
            PageState { has_game: false, .. } => Err(SiteError::NoGame),
            PageState { success: true, .. } => Err(self.mismatch("solved_flag").await),
            _ => {
                // The texts are told by their place beside the board, which is built late.
                self.wait_at_most(BROKEN_PAGE_GRACE, |state| state.html.is_some()).await?;
                Err(self.mismatch("success").await)
            }
        }
    }

    async fn missing_files(&self) -> Vec<String> {
        let paths: Vec<String> = self.call("missingFiles", json!([])).await.unwrap_or_default();
        paths.iter().take(3).map(plain).collect()
    }

    fn log(&self, step: &str) {
        *self.timeline.lock().expect("no holder panics") += &timeline_entry(step);
    }
}

impl Tab<'_> {
    async fn await_board(&self) -> Result<(), SiteError> {
        let start = Instant::now();
        let has_none = |state: &PageState| {
            let waited = start.elapsed();
            let is_broken =
                (state.lacks_files || state.has_other_board) && waited > BROKEN_PAGE_GRACE;
            state.loaded && (is_broken || !state.has_game && waited > NO_GAME_GRACE)
        };
        let state = self
            .wait(|state| !state.same_document && (state.html.is_some() || has_none(state)))
            .await?;
        self.log(&format!("the page came with status {}", state.status));
        Err(match state {
            PageState { same_document: true, .. } => self.unreachable("it did not answer in time"),
            PageState { html: Some(_), .. } => {
                return Ok(self.call("attach", json!([])).await?);
            }
            PageState { status: status @ 400.., .. } => SiteError::Refused(status),
            PageState { has_game: false, .. } => SiteError::NoGame,
            PageState { loaded: false, .. } => self.unreachable("the page did not finish loading"),
            PageState { game_is_empty: true, .. } => SiteError::NoBoard,
            _ => self.mismatch("board").await,
        })
    }

    /// Calls a method of page.js that leaves the page, and returns whether it could.
    async fn navigate(&self, method: &str, args: Value) -> Result<bool, BrowserError> {
        match self.call(method, args).await {
            // The navigation can cut off the very script that starts it.
            Err(error) if error.is_command() => Ok(true),
            started => started,
        }
    }
}

/// Picks the network's part out of a driver's message about a failed navigation.
fn network_cause(message: &str) -> &str {
    let line = message.lines().next().unwrap_or_default();
    let chrome = line.split_once("net::").map(|(_, code)| code);
    let firefox = || line.split_once("error?e=").and_then(|(_, query)| query.split('&').next());
    chrome.or_else(firefox).unwrap_or(line)
}
