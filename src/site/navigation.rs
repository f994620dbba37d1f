//! The requests that the bot makes of the site: a level, one puzzle, New Puzzle and Done.

use std::time::Duration;

use lightup_core::{Board, Level, Pos};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::Instant;
use url::Url;

use super::describe::plain;
use super::tab::PageState;
use super::{
    Answer, BeforeLastClick, GamePage, GameStep, Input, LoadFailure, LoadFailureKind, Placed,
    Puzzle, PuzzleName, SiteError, Tab, timeline_entry,
};
use crate::browser::{BrowserError, root_cause};
use crate::web::is_loopback;

/// How long a loaded page may go without a place for a board, before it counts as having none.
const NO_GAME_GRACE: Duration = Duration::from_secs(1);
/// How long one that lacks a file, or has cells in another place, may take to build its board.
pub(super) const BROKEN_PAGE_GRACE: Duration = Duration::from_secs(5);
const NO_ANSWER_IN_TIME: &str = "it did not answer in time";

impl GamePage for Tab<'_> {
    async fn open(&self, level: Level) -> Result<(), SiteError> {
        self.log(&format!("opening {level}"));
        let site = self.log_in().await?;
        let page = super::address::of_level(level, &site);
        let mut loaded = self.load(&page).await;
        // The second try tells a browser on another host from a site that has only just come up.
        if is_refused(&loaded) && self.session.is_remote() && listens_here(&site).await {
            loaded = self.load(&page).await;
            if is_refused(&loaded) {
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
        let offered: Vec<String> = self.wait(|_| true).await?.dates.iter().map(plain).collect();
        if offered.is_empty() {
            return Err(self.no_dates().await);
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
        let PuzzleName { id, date } = state.puzzle_name();
        Ok(Puzzle {
            id,
            date,
            is_own: state.is_own,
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
        self.shown.lock().expect("no holder panics").clone()
    }

    async fn no_dates(&self) -> SiteError {
        self.mismatch("date").await
    }

    async fn missing_files(&self) -> Vec<String> {
        let files: Vec<String> = self.describe("missingFiles", json!([])).await;
        files.iter().take(3).map(plain).collect()
    }

    fn begin(&self, step: GameStep) {
        (self.on_step)(step);
    }

    fn log(&self, step: &str) {
        *self.timeline.lock().expect("no holder panics") += &timeline_entry(step);
    }
}

impl Tab<'_> {
    async fn load(&self, page: &Url) -> Result<(), SiteError> {
        let failure = match self.session.goto(page).await {
            Err(error) if error.is_page_timeout() => LoadFailure::other(NO_ANSWER_IN_TIME),
            // The browser's error page has the reason, which the driver's message may lack.
            Err(BrowserError::Command { cause, .. }) => {
                let state = self.call::<PageState>("state", json!([])).await;
                match state.ok().and_then(|state| state.load_error) {
                    Some(code) => LoadFailure::of_code(plain(code)),
                    None => LoadFailure::other(plain(root_cause(&*cause))),
                }
            }
            loaded => return Ok(loaded?),
        };
        Err(self.unreachable(failure))
    }

    /// Gives the browser the site's login, if it has one, and returns the address without it. So no
    /// page that is played or saved has the password in its address.
    async fn log_in(&self) -> Result<Url, BrowserError> {
        let mut site = self.site.clone();
        let _ = site.set_password(None);
        let _ = site.set_username("");
        if site != *self.site {
            // Any file will do. If the site is down, the next request says so.
            let _ = self.session.goto(&self.site.join("robots.txt").expect("it is a path")).await;
            self.session.goto(&"about:blank".parse().expect("it is an address")).await?;
        }
        Ok(site)
    }

    async fn await_board(&self) -> Result<(), SiteError> {
        let start = Instant::now();
        let is_built = |state: &PageState| !state.same_document && state.html.is_some();
        let is_late = |state: &PageState| {
            let grace = if state.has_game { BROKEN_PAGE_GRACE } else { NO_GAME_GRACE };
            !state.same_document && state.loaded && start.elapsed() > grace
        };
        let mut state = self.wait(|state| is_built(state) || is_late(state)).await?;
        // A page that has all its files may just be slow.
        if state.has_game && state.game_is_empty && self.missing_files().await.is_empty() {
            let left = self.session.timeout().saturating_sub(start.elapsed());
            state = self.wait_at_most(left, is_built).await?;
        }
        self.log(&format!("the page came with status {}", state.status));
        Err(match state {
            PageState { same_document: true, .. } => {
                self.unreachable(LoadFailure::other(NO_ANSWER_IN_TIME))
            }
            PageState { html: Some(_), .. } => {
                return Ok(self.call("attach", json!([])).await?);
            }
            PageState { status: status @ 400.., .. } => SiteError::Refused(status),
            PageState { has_game: false, .. } => SiteError::NoGame,
            PageState { loaded: false, .. } => {
                self.unreachable(LoadFailure::other("the page did not finish loading"))
            }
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

fn is_refused(loaded: &Result<(), SiteError>) -> bool {
    matches!(loaded, Err(SiteError::Unreachable { cause, .. })
        if cause.kind == LoadFailureKind::ConnectionRefused)
}

/// Whether the site is on this machine's loopback, and takes a connection from the bot itself.
async fn listens_here(site: &Url) -> bool {
    let addresses = || site.socket_addrs(|| None).unwrap_or_default();
    is_loopback(site) && TcpStream::connect(&*addresses()).await.is_ok()
}
