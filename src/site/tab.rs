//! The site in a browser tab: opening a puzzle, pressing Done, reading the verdict.

use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};
use url::Url;

use super::page::{MarkupError, Position};
use super::{Level, SiteError, selectors};
use crate::browser::{BrowserError, Session};
use crate::puzzle::Board;

const SCRIPT: &str = include_str!("page.js");
pub(super) const POLL: Duration = Duration::from_millis(20);
/// How long a loaded page may go without a place for a board, before it counts as having none.
const NO_GAME_GRACE: Duration = Duration::from_secs(1);

/// What the page shows at one moment. See `state` in page.js.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PageState {
    /// Whether this is still the document in which the game was opened.
    pub same_document: bool,
    parsed: bool,
    loaded: bool,
    error_page: bool,
    status: u16,
    pub consent: bool,
    has_game: bool,
    pub board_html: Option<String>,
    puzzle_id: Option<String>,
    date: Option<String>,
    has_done: bool,
    has_robot: bool,
    success: bool,
    solved_flag: bool,
    message: String,
}

/// The puzzle that a page holds.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub board: Board,
    pub id: Option<u64>,
    /// Stands for the ID on the daily, weekly and monthly pages.
    pub date: Option<String>,
}

/// The site's answer to Done.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub won: bool,
    /// In the site's own words and language.
    pub message: String,
}

pub struct Tab<'a> {
    pub session: &'a Session,
    site: &'a Url,
}

impl<'a> Tab<'a> {
    pub fn new(session: &'a Session, site: &'a Url) -> Self {
        Self { session, site }
    }

    /// Opens a puzzle, and waits until its board is built.
    pub async fn open(&self, level: Level, id: Option<u64>) -> Result<(), SiteError> {
        match self.session.goto(&level.url(self.site, id)).await {
            Err(BrowserError::Command { source, .. }) => {
                Err(self.unreachable(network_cause(&source.to_string())))
            }
            loaded => Ok(loaded?),
        }?;
        let unknown_id = id.map(|id| SiteError::UnknownId { level, id });
        self.await_board(unknown_id).await
    }

    async fn await_board(&self, if_absent: Option<SiteError>) -> Result<(), SiteError> {
        let start = Instant::now();
        let absent =
            |state: &PageState| !state.has_game && state.loaded && start.elapsed() > NO_GAME_GRACE;
        let state = self
            .wait(|state| !state.same_document && (state.board_html.is_some() || absent(state)))
            .await?;
        match (&state.board_html, if_absent) {
            (Some(_), _) if !state.same_document => Ok(self.call("attach", json!([])).await?),
            (Some(_), _) => Err(self.unreachable("it did not answer in time")),
            (None, Some(error)) if state.status != 403 && (!state.has_game || state.loaded) => {
                Err(error)
            }
            (None, _) if state.has_game && !state.loaded => {
                Err(self.unreachable("the page did not finish loading"))
            }
            (None, _) if state.status >= 400 => Err(SiteError::Refused(state.status)),
            (None, _) => Err(markup(format!("it has no `{}`", selectors::BOARD))),
        }
    }

    /// Reads the puzzle. If it is `unwanted`, a saved game that the site brings back, it presses
    /// New Puzzle and reads that.
    pub async fn read_other_than(&self, unwanted: Option<&Board>) -> Result<Puzzle, SiteError> {
        let puzzle = self.read().await?;
        if unwanted != Some(&puzzle.board) || !self.press_button("newPuzzle").await? {
            return Ok(puzzle);
        }
        self.await_board(None).await?;
        self.read().await
    }

    /// Reads the puzzle from the cells. The page's `var task` may name another.
    async fn read(&self) -> Result<Puzzle, SiteError> {
        let state = self.wait(|state| state.board_html.is_some()).await?;
        let board = Position::parse(state.board_html.as_deref().unwrap_or_default())?.board;
        if !state.has_done {
            return Err(markup("it has no Done button".into()));
        }
        if !state.has_robot {
            return Err(markup("it has no field in which to declare a robot".into()));
        }
        let digits = |text: String| text.chars().filter(char::is_ascii_digit).collect::<String>();
        Ok(Puzzle {
            board,
            id: state.puzzle_id.and_then(|id| digits(id).parse().ok()),
            date: state.date.map(|date| plain(&date)),
        })
    }

    /// Presses Done, unless the page has done so itself, and reads the verdict.
    pub async fn submit(&self) -> Result<Verdict, SiteError> {
        self.press_button("done").await?;
        let state = self.wait(|state| !state.same_document && state.parsed).await?;
        let message = plain(&state.message);
        // A green message is not enough: "So Far So Good" is green too, and keeps Done.
        let won = state.success && state.solved_flag && !state.has_done;
        match state {
            PageState { same_document: true, .. } => {
                Err(self.unreachable("it did not answer Done in time"))
            }
            PageState { has_done: false, .. } if !won => {
                Err(markup("the answer to Done holds no verdict".into()))
            }
            _ if !won && message.is_empty() => Err(SiteError::NoVerdict),
            _ => Ok(Verdict { won, message }),
        }
    }

    /// Presses a button of the game's form, and says whether it was there.
    async fn press_button(&self, name: &str) -> Result<bool, BrowserError> {
        match self.call("submit", json!([name])).await {
            // The navigation can cut off the very script that starts it.
            Err(BrowserError::Command { .. }) => Ok(true),
            pressed => pressed,
        }
    }

    /// Polls until no consent dialog is up and `ready` holds. At the deadline it returns what it
    /// saw last, so that the caller can say what is missing.
    pub(super) async fn wait(
        &self,
        ready: impl Fn(&PageState) -> bool,
    ) -> Result<PageState, SiteError> {
        self.wait_at_most(self.session.timeout(), ready).await
    }

    pub(super) async fn wait_at_most(
        &self,
        most: Duration,
        ready: impl Fn(&PageState) -> bool,
    ) -> Result<PageState, SiteError> {
        let start = Instant::now();
        loop {
            let late = start.elapsed() > most;
            match self.call::<PageState>("state", json!([])).await {
                Ok(PageState { status: status @ (408 | 429 | 500..), .. }) => {
                    return Err(self.unreachable(format!("it answers with status {status}")));
                }
                Ok(PageState { error_page: true, status: ..400, .. }) => {
                    return Err(self.unreachable("the connection failed"));
                }
                Ok(PageState { consent: true, .. }) if late => {
                    return Err(markup(
                        "a consent dialog covers it, and offers no known way to decline".into(),
                    ));
                }
                Ok(state) if late || (!state.consent && ready(&state)) => return Ok(state),
                // A script fails when the page navigates under it.
                Err(BrowserError::Command { .. }) if !late => {}
                Err(error) => return Err(error.into()),
                Ok(_) => {}
            }
            sleep(POLL).await;
        }
    }

    /// Calls a method of page.js.
    pub(super) async fn call<T: DeserializeOwned>(
        &self,
        method: &str,
        args: Value,
    ) -> Result<T, BrowserError> {
        self.call_through("", "page", method, args).await
    }

    /// Calls a method of the object that `layer`, an expression, makes. It can use `page`, the
    /// object of page.js, and whatever `script` defines.
    pub async fn call_through<T: DeserializeOwned>(
        &self,
        script: &str,
        layer: &str,
        method: &str,
        args: Value,
    ) -> Result<T, BrowserError> {
        let body = format!(
            "{SCRIPT}\n{script}\nconst page = sitePage(arguments[0]);\nreturn {layer}[arguments[1]](...arguments[2]);"
        );
        self.session.run(&body, vec![selectors::for_script(), method.into(), args]).await
    }

    fn unreachable(&self, cause: impl Into<String>) -> SiteError {
        SiteError::Unreachable {
            site: self.site.origin().ascii_serialization(),
            cause: cause.into(),
        }
    }
}

fn markup(what: String) -> SiteError {
    MarkupError(what).into()
}

/// Picks the network's part out of a driver's message about a failed navigation.
fn network_cause(words: &str) -> &str {
    let words = words.lines().next().unwrap_or_default();
    let chrome = words.split_once("net::").map(|(_, code)| code);
    let firefox = || words.split_once("error?e=").and_then(|(_, query)| query.split('&').next());
    chrome.or_else(firefox).unwrap_or(words)
}

/// The site's text on one short line, with nothing in it that could steer a terminal.
fn plain(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    words.join(" ").chars().take(300).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_text_of_the_site_cannot_steer_a_terminal() {
        assert_eq!(super::plain(" Bravo\u{a0}!\n\x1b[2J  done "), "Bravo ! [2J done");
    }
}
