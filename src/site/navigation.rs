//! Implements [`GamePage`] for a browser [`Tab`]. Most of this file makes requests to the site and
//! waits for the page that results: a level, a particular puzzle, or the New Puzzle button.
//!
//! The site's own script builds the board some time after a page arrives, so each request is
//! followed by a wait for the board.

use std::time::Duration;

use lightup_core::{Board, Level, Pos};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::Instant;
use url::Url;

use super::describe::{Expected, sanitize};
use super::tab::PageState;
use super::{
    Answer, BeforeLastClick, GamePage, GameStep, Input, LoadFailure, LoadFailureKind, Placed,
    Puzzle, PuzzleName, SiteError, Tab, step_log_entry,
};
use crate::browser::{BrowserError, root_cause};
use crate::web::is_loopback;

/// How long to wait for a board on a loaded page that does not even have a container for one.
const NO_GAME_GRACE: Duration = Duration::from_secs(1);
/// How long to wait on a page that has the game's container, but not yet the expected content.
/// After this time the bot suspects a missing script or changed markup.
pub(super) const BROKEN_PAGE_GRACE: Duration = Duration::from_secs(5);
const NO_ANSWER_IN_TIME: &str = "it did not answer in time";
/// The most missing files that an error message names.
const MAX_NAMED_FILES: usize = 3;

impl GamePage for Tab<'_> {
    async fn open(&self, level: Level) -> Result<(), SiteError> {
        self.log(&format!("opening {level}"));
        let site = self.log_in().await?;
        let url = super::address::of_level(level, &site);
        let mut loaded = self.load(&url).await;

        // If the bot can reach a site on its own loopback and a remote browser cannot, the browser
        // is probably on another host. But the site may only just have started, so retry first.
        if is_connection_refused(&loaded) && self.session.is_remote() && listens_here(&site).await {
            loaded = self.load(&url).await;
            if is_connection_refused(&loaded) {
                return Err(SiteError::OtherHost(self.session.own_address()));
            }
        }
        loaded?;
        self.await_board().await
    }

    async fn open_id(&self, level: Level, id: u64) -> Result<(), SiteError> {
        self.log(&format!("asking for puzzle {id}"));
        let form = json!({ "specific": 1, "size": level.number(), "specid": id });
        self.navigate("post", json!([self.site.path(), form])).await?;
        self.await_board().await
    }

    async fn open_date(&self, level: Level, date: &str) -> Result<(), SiteError> {
        let offered: Vec<String> = self.current_state().await?.dates.iter().map(sanitize).collect();
        if offered.is_empty() {
            return Err(self.no_dates().await);
        }
        if !offered.iter().any(|offer| offer == date) {
            return Err(SiteError::UnknownDate { level, date: date.into(), offered });
        }

        self.log(&format!("asking for the puzzle of {date}"));
        let found_button = self.navigate("chooseDate", json!([date])).await?;
        if !found_button {
            return Err(self.not_found_error(Expected::DateButton).await);
        }
        self.await_board().await
    }

    async fn new_puzzle(&self) -> Result<(), SiteError> {
        self.log("pressing New Puzzle");
        let found_button = self.navigate("submit", json!(["new_puzzle"])).await?;
        if !found_button {
            return Err(self.not_found_error(Expected::NewPuzzleButton).await);
        }
        self.await_board().await
    }

    /// Reads the puzzle from the cells on the page. The page's script also names a puzzle, but the
    /// site replaces that one with the browser's unfinished game if there is one.
    async fn read(&self) -> Result<Puzzle, SiteError> {
        let state = self.wait(|state| state.html.is_some()).await?;
        let shown = self.board_of(&state)?;
        if !state.has_done {
            return Err(self.not_found_error(Expected::DoneButton).await);
        }
        if !state.has_robot {
            return Err(self.not_found_error(Expected::RobotField).await);
        }

        self.log(&format!("read the board {}", shown.board.game_id()));
        let PuzzleName { id, date } = state.puzzle_name();
        Ok(Puzzle {
            id,
            date,
            is_own: state.is_own,
            dates: state.dates.iter().map(sanitize).collect(),
            is_solved: shown.is_solved(),
            board: shown.board,
        })
    }

    async fn place(
        &self,
        board: &Board,
        lamps: &[Pos],
        input: Input,
        before_last: BeforeLastClick<'_>,
    ) -> Result<Placed, SiteError> {
        self.place_lamps(board, lamps, input, before_last).await
    }

    async fn press_done(&self) -> Result<(), SiteError> {
        self.log("pressing Done");
        self.navigate("submit", json!(["done"])).await?;
        Ok(())
    }

    async fn answer(&self) -> Result<Answer, SiteError> {
        self.await_answer().await
    }

    fn shown_name(&self) -> PuzzleName {
        self.shown_name.lock().expect("no holder panics").clone()
    }

    async fn no_dates(&self) -> SiteError {
        self.not_found_error(Expected::DateList).await
    }

    async fn missing_files(&self) -> Vec<String> {
        let files: Vec<String> = self.describe("missingFiles", json!([])).await;
        files.iter().take(MAX_NAMED_FILES).map(sanitize).collect()
    }

    fn begin(&self, step: GameStep) {
        (self.on_step)(step);
    }

    fn log(&self, step: &str) {
        *self.step_log.lock().expect("no holder panics") += &step_log_entry(step);
    }
}

impl Tab<'_> {
    /// Navigates to `url`. If the page does not load, the error gives the browser's reason.
    async fn load(&self, url: &Url) -> Result<(), SiteError> {
        let failure = match self.session.goto(url).await {
            Ok(()) => return Ok(()),
            Err(error) if error.is_page_timeout() => LoadFailure::other(NO_ANSWER_IN_TIME),
            // Prefer the code on the browser's error page, because the driver's message may omit
            // it.
            Err(BrowserError::Command { cause, .. }) => match self.error_page_code().await {
                Some(code) => LoadFailure::of_code(sanitize(code)),
                None => LoadFailure::other(sanitize(root_cause(&*cause))),
            },
            Err(error) => return Err(error.into()),
        };
        Err(self.unreachable(failure))
    }

    /// Returns the error code on the browser's own error page, if the tab shows such a page.
    async fn error_page_code(&self) -> Option<String> {
        let state: PageState = self.call("state", json!([])).await.ok()?;
        state.load_error
    }

    /// Returns the site's address without any user name and password.
    ///
    /// If the address has a login, the browser first makes one request with it, and remembers it.
    /// The game's pages then need no password in their address, so none gets into a saved file.
    async fn log_in(&self) -> Result<Url, BrowserError> {
        let mut without_login = self.site.clone();
        let _ = without_login.set_password(None);
        let _ = without_login.set_username("");
        if without_login != *self.site {
            // Any file will do. An error is ignored, because the next request would report it too.
            let _ = self.session.goto(&self.site.join("robots.txt").expect("it is a path")).await;
            self.session.goto(&"about:blank".parse().expect("it is an address")).await?;
        }
        Ok(without_login)
    }

    /// Waits for a new page with a board on it, and marks that page as the game's page. If no board
    /// appears, the error says what the page has instead.
    async fn await_board(&self) -> Result<(), SiteError> {
        let state = self.await_board_or_give_up().await?;
        self.log(&format!("the page came with status {}", state.status));

        if state.same_document {
            return Err(self.unreachable(LoadFailure::other(NO_ANSWER_IN_TIME)));
        }
        if state.html.is_some() {
            return Ok(self.call("attach", json!([])).await?);
        }
        Err(if state.status >= 400 {
            SiteError::Refused(state.status)
        } else if !state.has_game {
            SiteError::NoGame
        } else if !state.loaded {
            self.unreachable(LoadFailure::other("the page did not finish loading"))
        } else if state.game_is_empty {
            SiteError::NoBoard
        } else {
            self.not_found_error(Expected::Board).await
        })
    }

    /// Waits until a new page has built its board, or seems unlikely to, and returns its state.
    async fn await_board_or_give_up(&self) -> Result<PageState, SiteError> {
        let start = Instant::now();
        let has_new_board = |state: &PageState| !state.same_document && state.html.is_some();
        let is_overdue = |state: &PageState| {
            let grace = if state.has_game { BROKEN_PAGE_GRACE } else { NO_GAME_GRACE };
            !state.same_document && state.loaded && start.elapsed() > grace
        };
        let state = self.wait(|state| has_new_board(state) || is_overdue(state)).await?;

        // If the board's container is still empty and no script is missing, the page may just be
        // slow. It gets the rest of the timeout.
        if state.has_game && state.game_is_empty && self.missing_files().await.is_empty() {
            let time_left = self.session.timeout().saturating_sub(start.elapsed());
            return self.wait_at_most(time_left, has_new_board).await;
        }
        Ok(state)
    }

    /// Calls a method of page.js that starts a navigation. Returns false if the method could not
    /// start it, for example because its button is missing.
    async fn navigate(&self, method: &str, args: Value) -> Result<bool, BrowserError> {
        match self.call(method, args).await {
            // A navigation can abort the script that started it, so this failure counts as success.
            Err(error) if error.is_command() => Ok(true),
            result => result,
        }
    }
}

fn is_connection_refused(loaded: &Result<(), SiteError>) -> bool {
    let Err(SiteError::Unreachable { cause, .. }) = loaded else { return false };
    cause.kind == LoadFailureKind::ConnectionRefused
}

/// Returns whether `site` is a loopback address to which the bot itself can connect.
async fn listens_here(site: &Url) -> bool {
    if !is_loopback(site) {
        return false;
    }
    let addresses = site.socket_addrs(|| None).unwrap_or_default();
    TcpStream::connect(addresses.as_slice()).await.is_ok()
}
