//! [`Tab`], which is the site as seen in a browser, and its two basic operations: calling a method
//! of page.js inside the page, and polling the page until it reaches some state.
//!
//! The other files in this folder add the methods that open puzzles, click and read the verdict.
//! *Done* is the site's button that submits a solution.

use std::sync::Mutex;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};
use url::Url;

use super::describe::{Expected, sanitize};
use super::page::{MarkupError, PageBoard};
use super::{GamePage, GameStep, LoadFailure, PuzzleName, Selectors, SiteError};
use crate::browser::{BrowserError, Session};

/// The JavaScript that is sent with every call. It defines `sitePage`.
const PAGE_SCRIPT: &str = concat!(
    include_str!("elements.js"),
    include_str!("view.js"),
    include_str!("guard.js"),
    include_str!("page.js"),
);
/// The pause between two polls of the page.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// A snapshot of the page, as returned by `state` in page.js.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PageState {
    /// Whether the tab still shows the document in which this attempt opened its puzzle. This
    /// becomes false once a navigation has replaced that document.
    pub same_document: bool,
    /// Whether the tab reached this document by going back in its history.
    pub from_history: bool,
    /// Whether the game's document has begun to navigate away.
    pub leaving: bool,
    /// An address that the page tried to navigate to while the bot was clicking. The bot cancelled
    /// that navigation, and each one is reported only once.
    blocked_navigation: Option<String>,
    /// Whether the document's HTML has been completely parsed.
    pub parsed: bool,
    /// Whether the document has also finished loading its scripts, images and frames.
    pub loaded: bool,
    /// The browser's error code, if this document is the browser's own page about a failed load.
    pub load_error: Option<String>,
    /// The document's HTTP status, or 0 if it is unknown.
    pub status: u16,
    /// Whether the page seems to ask the visitor to prove that they are human.
    challenge: bool,
    /// Whether a cookie consent dialog is open.
    pub consent: bool,
    /// Whether the page has the container for a board, or something that looks like a board.
    pub has_game: bool,
    /// Whether the container for the board holds nothing but a loading spinner.
    pub game_is_empty: bool,
    /// The HTML of the whole page. This is `None` until the page's script has built the board.
    pub html: Option<String>,
    /// The board that the server sent with this page, as a game ID such as `3x3:d2cB`. The text
    /// fails to parse if the page does not include that board.
    pub sent_board: String,
    /// The puzzle's ID as the page displays it, such as `5,143,742`.
    pub puzzle_id: Option<String>,
    /// The selected date, on the page of a daily, weekly or monthly puzzle.
    pub date: Option<String>,
    /// All the dates that the page offers.
    pub dates: Vec<String>,
    /// Whether the practice site marks this board as one that the user supplied.
    pub is_own: bool,
    /// Whether the page has a Done button.
    pub has_done: bool,
    /// Whether the page has the form field in which the bot declares that it is a robot.
    pub has_robot: bool,
    /// Whether the page has a message in the site's style for success.
    pub success: bool,
    /// Whether the hidden form field that marks a solved puzzle is set.
    pub solved_flag: bool,
    /// The text of the site's verdict, or an empty string if there is none.
    pub message: String,
}

impl PageState {
    /// Returns the ID and the date by which the page names its puzzle.
    pub fn puzzle_name(&self) -> PuzzleName {
        let id_text = self.puzzle_id.as_deref().unwrap_or_default();
        let digits: String = id_text.chars().filter(char::is_ascii_digit).collect();
        PuzzleName { id: digits.parse().ok(), date: self.date.as_ref().map(sanitize) }
    }
}

/// The site in a browser. Each attempt at a game gets a new `Tab`, even if it reuses the browser.
pub struct Tab<'a> {
    pub session: &'a Session,
    /// The site's base address, which may contain a login.
    pub(super) site: &'a Url,
    pub(super) selectors: &'a Selectors,
    /// The steps of this attempt so far, one on each line.
    pub(super) step_log: Mutex<String>,
    /// The puzzle's ID or date, from the latest poll of the page.
    pub(super) shown_name: Mutex<PuzzleName>,
    /// A random text that page.js stores in the game's document. It lets the bot recognise that
    /// document later, and never confuse it with a document from an earlier attempt.
    token: String,
    /// The callback that shows each step of the game to the user.
    pub(super) on_step: fn(GameStep),
}

impl<'a> Tab<'a> {
    pub fn new(session: &'a Session, site: &'a Url, selectors: &'a Selectors) -> Self {
        let token = format!("lightup-bot-{:016x}", rand::random::<u64>());
        Self {
            session,
            site,
            selectors,
            step_log: Mutex::default(),
            shown_name: Mutex::default(),
            token,
            on_step: |_| {},
        }
    }

    /// Makes the tab call `on_step` when each step of a game begins.
    pub fn reporting_to(self, on_step: fn(GameStep)) -> Self {
        Self { on_step, ..self }
    }

    /// Turns off the site's auto-submit setting before any page loads. This only saves time: the
    /// bot would otherwise untick the setting on the first page, which makes the page rebuild its
    /// board.
    pub async fn prepare(&self) {
        let setting = "localStorage.setItem('puzzleSettings.global.auto-submit', 'false')";
        self.session.preload(&format!("if (self === top) try {{ {setting} }} catch {{}}")).await;
    }

    /// Hands the page over to the user, and waits until they close the window.
    pub async fn wait_until_closed(&self) {
        let _ = self.call::<()>("showWholeBoard", json!([])).await;
        // Only a failed command reveals that the window is gone, so keep sending one.
        while !self.session.is_lost() {
            let _ = self.call::<()>("release", json!([])).await;
            sleep(Duration::from_millis(200)).await;
        }
    }

    /// Returns the step log of this attempt.
    pub fn step_log(&self) -> String {
        self.step_log.lock().expect("no holder panics").clone()
    }

    /// Returns the page's state, after declining any consent dialog.
    pub(super) async fn current_state(&self) -> Result<PageState, SiteError> {
        self.wait(|_| true).await
    }

    /// Calls [`Self::wait_at_most`] with the session's usual timeout.
    pub(super) async fn wait(
        &self,
        is_ready: impl Fn(&PageState) -> bool,
    ) -> Result<PageState, SiteError> {
        self.wait_at_most(self.session.timeout(), is_ready).await
    }

    /// Polls the page until `is_ready` returns true and no consent dialog is open. Each poll also
    /// takes one step towards declining such a dialog.
    ///
    /// If the time runs out, this returns the last state even though it is not ready, so that the
    /// caller can report what is missing. A dialog that is still open at that point is an error.
    /// A page that [`Self::fail_on_error_page`] rejects ends the wait at once, with that error.
    pub(super) async fn wait_at_most(
        &self,
        time_limit: Duration,
        is_ready: impl Fn(&PageState) -> bool,
    ) -> Result<PageState, SiteError> {
        let start = Instant::now();
        loop {
            let is_last_poll = start.elapsed() > time_limit;
            match self.call::<PageState>("state", json!([])).await {
                Ok(state) => {
                    self.record_state(&state);
                    self.fail_on_error_page(&state, is_last_poll).await?;
                    if state.consent && is_last_poll {
                        return Err(self.not_found_error(Expected::DeclineButton).await);
                    }
                    if is_last_poll || (!state.consent && is_ready(&state)) {
                        return Ok(state);
                    }
                }
                // A script fails if the page navigates while it runs, so poll again.
                Err(error) if error.is_command() && !is_last_poll => {}
                Err(error) => return Err(error.into()),
            }
            sleep(POLL_INTERVAL).await;
        }
    }

    /// Remembers the name of the page's puzzle, and logs any navigation that the bot has blocked.
    fn record_state(&self, state: &PageState) {
        if let Some(address) = &state.blocked_navigation {
            let address = sanitize(address);
            let step = format!("the page was kept from going to {address} during the clicks");
            tracing::warn!("{step}");
            self.log(&step);
        }
        *self.shown_name.lock().expect("no holder panics") = state.puzzle_name();
    }

    /// Returns an error if the page is a challenge, a block, a rate limit, a server error, or the
    /// browser's own page about a failed load.
    async fn fail_on_error_page(
        &self,
        state: &PageState,
        is_last_poll: bool,
    ) -> Result<(), SiteError> {
        let status = state.status;
        if state.challenge && !state.has_game {
            return Err(SiteError::Challenge(status));
        }
        // A 403 counts as a block only once the whole page has arrived or the time is up, because
        // the rest of the page could still turn out to be a challenge.
        if status == 403 && !state.has_game && (state.parsed || is_last_poll) {
            return Err(SiteError::Blocked(self.first_words_of_page().await));
        }
        if status == 429 {
            return Err(SiteError::RateLimited);
        }
        if status == 408 || status >= 500 {
            return Err(SiteError::ServerError { site: self.origin(), status });
        }
        if status < 400
            && let Some(code) = &state.load_error
        {
            return Err(self.unreachable(LoadFailure::of_code(sanitize(code))));
        }
        Ok(())
    }

    /// Parses the board in a snapshot of the page.
    pub(super) fn board_of(&self, state: &PageState) -> Result<PageBoard, MarkupError> {
        PageBoard::parse(state.html.as_deref().unwrap_or_default(), self.selectors)
    }

    /// Calls a method of page.js inside the page. `args` is a JSON array of its arguments.
    pub(super) async fn call<T: DeserializeOwned>(
        &self,
        method: &str,
        args: Value,
    ) -> Result<T, BrowserError> {
        self.call_through("", "page", method, args).await
    }

    /// Calls `object.method(...args)` inside the page, for a script that builds on page.js.
    ///
    /// `object` is a JavaScript expression, such as `screenshotPage(page)`. It can use everything
    /// that `script` defines, and the variable `page`, which has the methods of page.js.
    pub async fn call_through<T: DeserializeOwned>(
        &self,
        script: &str,
        object: &str,
        method: &str,
        args: Value,
    ) -> Result<T, BrowserError> {
        let body = format!(
            "{PAGE_SCRIPT}\n{script}
            const page = sitePage(arguments[0], arguments[1]);
            return {object}[arguments[2]](...arguments[3]);"
        );
        let arguments = vec![self.selectors.for_script(), json!(self.token), method.into(), args];
        self.session.run(&body, arguments).await
    }

    /// Returns the error for a page of the site that the browser could not load.
    pub(super) fn unreachable(&self, cause: LoadFailure) -> SiteError {
        SiteError::Unreachable { site: self.origin(), cause }
    }

    /// Returns the site's scheme, host and port, without any login.
    fn origin(&self) -> String {
        self.site.origin().ascii_serialization()
    }
}

/// Formats one line of a game's step log: the current time, followed by `step`.
pub fn step_log_entry(step: &str) -> String {
    format!("{:.3} {step}\n", crate::clock::now())
}
