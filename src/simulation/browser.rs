//! A simulated browser, which shows the pages of the simulated site ([`World`]).
//!
//! It implements the same traits as the real browser, so the bot's real code for playing a game
//! runs on it. Each command takes a random time, and may fail because of a planned fault or glitch.
//! Like the real site's page, it keeps each level's unfinished game, and shows that again when the
//! level is next opened. `run` is the number of the bot's run that owns a browser.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use lightup_core::{Board, Level, Pos};
use rand::RngExt;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::faults::{Fault, Glitch};
use super::time::date;
use super::world::{LAST_ID, TrafficKind, World, puzzle};
use crate::browser::{Browser, BrowserError};
use crate::run::ManagedBrowser;
use crate::site::{
    Answer, BeforeLastClick, GamePage, Input, MarkupError, Placed, Puzzle, SiteError, Verdict,
};

/// The range from which the duration of each browser command is drawn, in milliseconds.
const COMMAND_MILLISECONDS: Range<u64> = 20..600;
const TIME_TO_OPEN: Duration = Duration::from_secs(1);
const TIME_TO_CLOSE: Duration = Duration::from_millis(100);

/// One worker's browser.
pub struct SimulatedBrowser {
    world: Arc<Mutex<World>>,
    run: usize,
    /// The state of the open browser, or `None` while it is closed.
    session: Mutex<Option<Session>>,
}

/// The state of an open browser, which is lost when the browser closes.
#[derive(Default)]
struct Session {
    has_crashed: bool,
    /// The game page that was opened last.
    shown: Option<ShownPage>,
    /// The unfinished game of each level. It replaces the puzzle that the site deals.
    saved_games: HashMap<Level, Puzzle>,
    /// The page that loads once the tab has left the game, or the error in loading it.
    next_page: Option<Result<ResultPage, SiteError>>,
    /// The puzzle that was won last. Its result page is still in the history and the cache.
    last_win: Option<Puzzle>,
}

/// A page with a game on it.
#[derive(Clone)]
struct ShownPage {
    level: Level,
    puzzle: Puzzle,
}

/// A page with the site's verdict on a puzzle.
struct ResultPage {
    puzzle: Puzzle,
    won: bool,
}

impl SimulatedBrowser {
    /// Creates a browser that is still closed.
    pub fn new(world: Arc<Mutex<World>>, run: usize) -> Self {
        Self { world, run, session: Mutex::default() }
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }

    /// Calls `action` with the state of the browser, which must be open.
    fn with_session<T>(&self, action: impl FnOnce(&mut Session) -> T) -> T {
        action(self.session.lock().unwrap().as_mut().expect("the browser is open"))
    }

    /// Lets the time of one browser command pass. The browser may hang or crash during that time.
    pub async fn run_command(&self) -> Result<(), SiteError> {
        let milliseconds = self.world().rng.random_range(COMMAND_MILLISECONDS);
        sleep(Duration::from_millis(milliseconds)).await;

        if self.world().is_active(Fault::Hang) {
            std::future::pending::<()>().await;
        }
        if self.world().take_glitch(Glitch::Crash) {
            self.with_session(|session| session.has_crashed = true);
        }
        if self.is_lost() {
            return Err(BrowserError::Lost { doing: "playing", cause: "it crashed".into() }.into());
        }
        Ok(())
    }

    fn log_request(&self) {
        self.world().log_traffic(self.run, TrafficKind::Request);
    }

    /// Logs `error` if it is a rate limit or a challenge. This is called at the moment when the bot
    /// sees the error, because only from then on can the bot be expected to react.
    fn log_if_refusal(&self, error: &SiteError) {
        match error {
            SiteError::RateLimited => self.world().log_traffic(self.run, TrafficKind::RateLimit),
            SiteError::Challenge(_) => self.world().log_traffic(self.run, TrafficKind::Challenge),
            _ => {}
        }
    }

    /// Loads a game page of `level`. If the site is available, `choose_puzzle` picks the puzzle.
    async fn load(
        &self,
        level: Level,
        choose_puzzle: impl FnOnce(&mut World) -> Result<Puzzle, SiteError>,
    ) -> Result<(), SiteError> {
        self.log_request();
        self.run_command().await?;

        let availability = self.world().check_available(level, self.run);
        if let Err(error) = availability {
            self.log_if_refusal(&error);
            return Err(error);
        }
        let puzzle = choose_puzzle(&mut self.world())?;
        self.with_session(|session| {
            session.shown = Some(ShownPage { level, puzzle });
            session.next_page = None;
        });
        Ok(())
    }

    fn shown(&self) -> ShownPage {
        self.with_session(|session| session.shown.clone().expect("a page has been opened"))
    }

    /// Stores `puzzle` as the unfinished game of its level, as the page does after each click.
    fn save_game(&self, level: Level, puzzle: Puzzle) {
        self.with_session(|session| session.saved_games.insert(level, puzzle));
    }

    /// If `glitch` is due, sends the tab to the result page of an earlier win, and returns `true`.
    /// The glitch is postponed until there is such a page for a different board.
    fn jump_to_old_result(&self, glitch: Glitch) -> bool {
        let Some(last_win) = self.with_session(|session| session.last_win.clone()) else {
            return false;
        };
        if last_win.board == self.shown().puzzle.board || !self.world().take_glitch(glitch) {
            return false;
        }
        let page = ResultPage { puzzle: last_win, won: true };
        self.with_session(|session| session.next_page = Some(Ok(page)));
        true
    }

    /// Sends the answer to the site, and makes the site's response the next page.
    fn submit(&self) {
        if self.jump_to_old_result(Glitch::StaleResult) {
            return;
        }
        let ShownPage { level, puzzle } = self.shown();
        let mut world = self.world();
        let response = world.submit(level, &puzzle, self.run);
        let is_won = matches!(response, Ok(true));

        self.with_session(|session| {
            if is_won {
                session.last_win = Some(puzzle.clone());
                if !world.is_active(Fault::SlowResult) {
                    session.saved_games.remove(&level);
                }
            }
            session.next_page = Some(response.map(|won| ResultPage { puzzle, won }));
            if world.is_active(Fault::CrashOnSubmit) {
                session.has_crashed = true;
            }
        });
    }
}

impl GamePage for SimulatedBrowser {
    async fn open(&self, level: Level) -> Result<(), SiteError> {
        let saved_game = self.with_session(|session| session.saved_games.get(&level).cloned());
        let choose_puzzle = |world: &mut World| {
            let dealt = world.deal(level);
            // A saved game replaces the dealt puzzle, unless it belongs to another date.
            match saved_game {
                Some(saved) if saved.date == dealt.date => Ok(saved),
                _ => Ok(dealt),
            }
        };
        self.load(level, choose_puzzle).await
    }

    async fn open_id(&self, level: Level, id: u64) -> Result<(), SiteError> {
        let choose_puzzle = |world: &mut World| {
            if id > LAST_ID || world.is_active(Fault::MaintenanceForIds) {
                return Err(SiteError::NoGame);
            }
            Ok(puzzle(level, id))
        };
        self.load(level, choose_puzzle).await
    }

    async fn open_date(&self, level: Level, wanted: &str) -> Result<(), SiteError> {
        let days = self.world().days_on_offer(level);
        let Some(day) = days.into_iter().find(|&day| date(day) == wanted) else {
            return Err(SiteError::UnknownDate { level, date: wanted.into(), offered: Vec::new() });
        };
        self.load(level, |world| world.serve_day(level, day, self.run)).await
    }

    async fn new_puzzle(&self) -> Result<(), SiteError> {
        let level = self.shown().level;
        self.load(level, |world| Ok(world.deal(level))).await?;
        self.with_session(|session| session.saved_games.remove(&level));
        Ok(())
    }

    async fn read(&self) -> Result<Puzzle, SiteError> {
        self.run_command().await?;
        let ShownPage { level, mut puzzle } = self.shown();
        if level.is_dated() && !self.world().is_active(Fault::NoDateList) {
            puzzle.dates = self.world().days_on_offer(level).into_iter().map(date).collect();
        }
        Ok(puzzle)
    }

    async fn place(
        &self,
        _: &Board,
        _: &[Pos],
        _: Input,
        before_last_click: BeforeLastClick<'_>,
    ) -> Result<Placed, SiteError> {
        // Click all the lamps but the last. A saved game that is already solved needs no clicks.
        self.run_command().await?;
        let ShownPage { level, puzzle } = self.shown();
        if puzzle.is_solved {
            return Ok(Placed::InGame);
        }
        self.save_game(level, puzzle.clone());
        if self.world().take_glitch(Glitch::Reload) {
            self.with_session(|session| session.next_page = Some(Err(SiteError::LeftGame)));
            return Ok(Placed::PageLeft);
        }
        if self.jump_to_old_result(Glitch::GoesBack) {
            return Ok(Placed::PageLeft);
        }

        // Click the last lamp, which may make the page submit the answer by itself.
        before_last_click()?;
        let submits_itself = self.world().is_active(Fault::AutoSubmit);
        if submits_itself {
            self.log_request();
        }
        self.run_command().await?;
        if self.world().take_glitch(Glitch::Covered) {
            return Err(SiteError::ClicksIgnored { classes: String::new(), lamp: String::new() });
        }
        self.save_game(level, Puzzle { is_solved: true, ..puzzle });
        if submits_itself {
            self.submit();
        }

        // Check what the page shows after the clicks.
        self.run_command().await?;
        Ok(if submits_itself { Placed::PageLeft } else { Placed::InGame })
    }

    async fn press_done(&self) -> Result<(), SiteError> {
        self.log_request();
        self.run_command().await?;
        self.submit();
        Ok(())
    }

    async fn answer(&self) -> Result<Answer, SiteError> {
        self.run_command().await?;
        let next_page = self.with_session(|session| session.next_page.take());
        match next_page.expect("the tab has left the game") {
            Ok(ResultPage { puzzle, won }) => Ok(Answer {
                verdict: Verdict { won, message: "the verdict".into() },
                board: puzzle.board,
                id: puzzle.id,
                date: puzzle.date,
            }),
            Err(error) => {
                self.log_if_refusal(&error);
                Err(error)
            }
        }
    }

    async fn no_dates(&self) -> SiteError {
        // The bot calls this when it has noticed the missing list, so the encounter is logged here.
        self.world().meets(Fault::NoDateList, self.run);
        MarkupError::new("it has no dates").into()
    }

    async fn missing_files(&self) -> Vec<String> {
        Vec::new()
    }

    fn log(&self, _: &str) {}
}

impl ManagedBrowser for SimulatedBrowser {
    fn is_lost(&self) -> bool {
        self.session.lock().unwrap().as_ref().is_none_or(|session| session.has_crashed)
    }

    async fn open(&mut self, stop: &CancellationToken) -> Result<(), BrowserError> {
        if stop.run_until_cancelled(sleep(TIME_TO_OPEN)).await.is_none() {
            return Err(BrowserError::Stopped);
        }
        let mut world = self.world();
        if world.meets(Fault::BrowserMissing, self.run) {
            return Err(BrowserError::NoBrowser(Browser::Chrome));
        }
        if world.faults.max_browsers.is_some_and(|max| world.open_browsers.len() >= max) {
            return Err(BrowserError::NotReady { endpoint: "the driver".into() });
        }
        world.open_browsers.push(self.run);
        world.browsers_started += 1;
        *self.session.lock().unwrap() = Some(Session::default());
        Ok(())
    }

    async fn close(&mut self) {
        sleep(TIME_TO_CLOSE).await;
        let was_open = self.session.lock().unwrap().take().is_some();
        if was_open {
            self.world().close_browser_of(self.run);
        }
    }
}
