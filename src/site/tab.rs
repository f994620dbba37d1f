//! The site in a browser tab: calling the page script, and waiting for the page.

use std::sync::Mutex;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};
use url::Url;

use super::describe::plain;
use super::page::{MarkupError, PageBoard};
use super::{GamePage, GameStep, LoadFailure, PuzzleName, Selectors, SiteError};
use crate::browser::{BrowserError, Session};

const SCRIPT: &str = concat!(include_str!("page.js"), include_str!("guard.js"));
pub(super) const POLL: Duration = Duration::from_millis(20);

/// What the page shows at one moment. See `state` in page.js.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PageState {
    /// Whether this is still the document in which the game was opened.
    pub same_document: bool,
    /// Whether the tab got to this document by going back in its history.
    pub from_history: bool,
    /// Whether the game's document has begun to navigate.
    pub leaving: bool,
    /// Where the page tried to go during the clicks.
    held_address: Option<String>,
    pub parsed: bool,
    pub loaded: bool,
    /// The browser's code for a load that failed, if this is its own error page.
    pub load_error: Option<String>,
    pub status: u16,
    challenge: bool,
    pub consent: bool,
    pub has_game: bool,
    /// Whether the place for the board holds no more than a spinner.
    pub game_is_empty: bool,
    /// The whole page, once its board is built.
    pub html: Option<String>,
    /// The game ID of the puzzle that the server sent, if the page still names that.
    pub sent_board: String,
    pub puzzle_id: Option<String>,
    pub date: Option<String>,
    /// The dates on offer.
    pub dates: Vec<String>,
    /// Whether the practice site says that the board is one of the user's.
    pub is_own: bool,
    pub has_done: bool,
    pub has_robot: bool,
    pub success: bool,
    pub solved_flag: bool,
    pub message: String,
}

impl PageState {
    pub fn puzzle_name(&self) -> PuzzleName {
        let digits = self.puzzle_id.iter().flat_map(|id| id.chars()).filter(char::is_ascii_digit);
        PuzzleName {
            id: digits.collect::<String>().parse().ok(),
            date: self.date.as_ref().map(plain),
        }
    }
}

/// One attempt's use of a browser.
pub struct Tab<'a> {
    pub session: &'a Session,
    pub(super) site: &'a Url,
    pub(super) selectors: &'a Selectors,
    pub(super) timeline: Mutex<String>,
    /// What the page said of its puzzle when it was last looked at.
    pub(super) shown: Mutex<PuzzleName>,
    /// Tells this attempt's pages from those of every other.
    token: String,
    pub(super) on_step: fn(GameStep),
}

impl<'a> Tab<'a> {
    pub fn new(session: &'a Session, site: &'a Url, selectors: &'a Selectors) -> Self {
        let token = format!("lightup-bot-{:016x}", rand::random::<u64>());
        Self {
            session,
            site,
            selectors,
            timeline: Mutex::default(),
            shown: Mutex::default(),
            token,
            on_step: |_| {},
        }
    }

    /// Has the tab call `on_step` as each step of a game begins.
    pub fn reporting_to(self, on_step: fn(GameStep)) -> Self {
        Self { on_step, ..self }
    }

    /// Turns auto-submit off ahead of the first page, which then need not build its board twice.
    pub async fn prepare(&self) {
        let setting = "localStorage.setItem('puzzleSettings.global.auto-submit', 'false')";
        self.session.preload(&format!("if (self === top) try {{ {setting} }} catch {{}}")).await;
    }

    /// Leaves the page to a person, until the window is closed.
    pub async fn wait_until_closed(&self) {
        let _ = self.call::<()>("showWholeBoard", json!([])).await;
        while !self.session.is_lost() {
            let _ = self.call::<()>("release", json!([])).await;
            sleep(Duration::from_millis(200)).await;
        }
    }

    pub fn timeline(&self) -> String {
        self.timeline.lock().expect("no holder panics").clone()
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
                Ok(state) => {
                    if let Some(address) = state.held_address.as_ref().map(plain) {
                        let step =
                            format!("the page was kept from going to {address} during the clicks");
                        tracing::warn!("{step}");
                        self.log(&step);
                    }
                    *self.shown.lock().expect("no holder panics") = state.puzzle_name();
                    self.check(&state, late).await?;
                    if state.consent && late {
                        return Err(self.mismatch("decline").await);
                    }
                    if late || (!state.consent && ready(&state)) {
                        return Ok(state);
                    }
                }
                // A script fails when the page navigates under it.
                Err(error) if error.is_command() && !late => {}
                Err(error) => return Err(error.into()),
            }
            sleep(POLL).await;
        }
    }

    /// Fails if the page is the site's refusal, or the browser's own error page.
    async fn check(&self, state: &PageState, late: bool) -> Result<(), SiteError> {
        Err(match state.status {
            status if !state.has_game && state.challenge => SiteError::Challenge(status),
            // A question may stand in the part of the page that has yet to come.
            403 if !state.has_game && (state.parsed || late) => {
                SiteError::Blocked(self.summary().await)
            }
            429 => SiteError::RateLimited,
            status @ (408 | 500..) => SiteError::ServerError { site: self.origin(), status },
            ..400 if let Some(code) = &state.load_error => {
                self.unreachable(LoadFailure::of_code(plain(code)))
            }
            _ => return Ok(()),
        })
    }

    pub(super) fn board_of(&self, state: &PageState) -> Result<PageBoard, MarkupError> {
        PageBoard::parse(state.html.as_deref().unwrap_or_default(), self.selectors)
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
            "{SCRIPT}\n{script}
            const page = sitePage(arguments[0], arguments[1]);
            return {layer}[arguments[2]](...arguments[3]);"
        );
        let args = vec![self.selectors.for_script(), json!(self.token), method.into(), args];
        self.session.run(&body, args).await
    }

    pub(super) fn unreachable(&self, cause: LoadFailure) -> SiteError {
        SiteError::Unreachable { site: self.origin(), cause }
    }

    fn origin(&self) -> String {
        self.site.origin().ascii_serialization()
    }
}

/// A line of a game's timeline.
pub fn timeline_entry(step: &str) -> String {
    format!("{:.3} {step}\n", crate::clock::now())
}
