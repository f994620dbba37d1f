//! A worker, and what the coordinator knows of it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use lightup_core::{Board, Level};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::attempt_runner::{AttemptRunner, ManagedBrowser};
use super::game_in_progress::GameInProgress;
use super::stop::StopHandle;
use crate::browser::BrowserError;
use crate::play::{Attempt, Game, GameError};
use crate::site::SiteError;

/// A browser is replaced after this many games. Its processes keep growing for as long as they
/// live, by their caches and by whatever the site's adverts leave behind.
const GAMES_PER_BROWSER: u32 = 100;

/// What a worker is sent to do.
pub enum WorkerCommand {
    Attempt(Box<GameInProgress>),
    /// Open a browser and close it again, to see whether one starts.
    CheckBrowser,
    /// Free the browser's memory, and its place on a grid.
    CloseBrowser,
}

/// What came of an errand.
pub enum WorkerReply {
    Attempted(Box<GameInProgress>),
    BrowserChecked(Result<(), BrowserError>),
    BrowserClosed,
}

pub struct Worker<'a, W> {
    worker: W,
    /// Its games that wait for another attempt. Its browser has them as saved games.
    pub waiting: Vec<GameInProgress>,
    /// When its next attempt may start, or when its current one did.
    pub start: Instant,
    /// The site brings an unfinished game back, so the last one of each level is remembered.
    pub unfinished: HashMap<Level, Board>,
    pub failed_starts: u32,
    pub is_retired: bool,
    /// How many slots have a browser.
    browsers: &'a AtomicUsize,
    pub has_browser: bool,
    games_in_this_browser: u32,
}

impl<'a, W: AttemptRunner> Worker<'a, W> {
    pub fn new(worker: W, browsers: &'a AtomicUsize) -> Self {
        Self {
            worker,
            waiting: Vec::new(),
            start: Instant::now(),
            unfinished: HashMap::new(),
            failed_starts: 0,
            is_retired: false,
            browsers,
            has_browser: false,
            games_in_this_browser: 0,
        }
    }

    pub fn others_have_browsers(&self) -> bool {
        self.browsers.load(Ordering::Relaxed) > usize::from(self.has_browser)
    }

    pub async fn work(
        mut self,
        errand: WorkerCommand,
        hold: CancellationToken,
        stop: StopHandle,
    ) -> (Self, WorkerReply) {
        let returned = match errand {
            WorkerCommand::Attempt(mut task) => {
                self.start = Instant::now();
                let attempt = self.attempt(&mut task, &hold, &stop).await;
                task.add(attempt);
                WorkerReply::Attempted(task)
            }
            WorkerCommand::CheckBrowser => {
                let opened = self.worker.browser().open(&stop.soon).await;
                self.close().await;
                WorkerReply::BrowserChecked(opened)
            }
            WorkerCommand::CloseBrowser => {
                stop.now.run_until_cancelled(self.worker.browser().linger()).await;
                self.close().await;
                WorkerReply::BrowserClosed
            }
        };
        (self, returned)
    }

    async fn attempt(
        &mut self,
        task: &mut GameInProgress,
        hold: &CancellationToken,
        stop: &StopHandle,
    ) -> Attempt {
        let mut attempt = Attempt::default();
        let is_new_game = task.attempts == 0;
        // A game that is tried again, now or later, needs the saved game that this browser has.
        if is_new_game && self.waiting.is_empty() && self.games_in_this_browser >= GAMES_PER_BROWSER
        {
            self.close().await;
        }
        if !self.has_browser {
            let opened = self.worker.browser().open(&stop.soon).await;
            self.set_has_browser(opened.is_ok());
            if stop.soon.is_cancelled() {
                return attempt;
            }
            if let Err(error) = opened {
                self.failed_starts += 1;
                return Attempt { ending: GameError::NoBrowser(error).into(), ..attempt };
            }
        }
        self.failed_starts = 0;
        self.games_in_this_browser += u32::from(is_new_game);
        attempt.programs = self.worker.browser().programs();
        let (request, mut before_submit) = task.begin_attempt();
        let game = Game { request, attempt: &mut attempt, hold, before_submit: &mut before_submit };
        stop.now.run_until_cancelled(self.worker.attempt(game)).await;
        // A browser that fails a plain command may be broken in ways that it does not report.
        let has_failed =
            matches!(attempt.ending.error(), Some(GameError::Site(SiteError::Browser(_))));
        if has_failed || self.worker.browser().is_lost() {
            self.close().await;
        }
        attempt
    }

    async fn close(&mut self) {
        self.set_has_browser(false);
        self.games_in_this_browser = 0;
        self.worker.browser().close().await;
    }

    fn set_has_browser(&mut self, has_browser: bool) {
        self.browsers.fetch_add(has_browser.into(), Ordering::Relaxed);
        self.browsers.fetch_sub(self.has_browser.into(), Ordering::Relaxed);
        self.has_browser = has_browser;
    }
}
