//! A worker: one of the `--jobs` parallel players, each with its own browser.
//!
//! The coordinator, which is the run's main loop, gives an idle worker one [`WorkerCommand`] at a
//! time, and gets the worker back with a [`WorkerReply`]. The worker opens, replaces and closes its
//! browser as needed. What it does on the page is up to its [`AttemptRunner`].
//!
//! The site keeps each level's unfinished game in the browser's storage, and shows it again when
//! the level is next opened. A retry relies on that, whereas a new game must skip such a board.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use lightup_core::{Board, Level};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::attempt_runner::{AttemptRunner, ManagedBrowser};
use super::game_in_progress::GameInProgress;
use super::stop::StopHandle;
use crate::browser::BrowserError;
use crate::play::{Attempt, Ending, Game, GameError};
use crate::site::SiteError;

/// A browser is replaced after this many games, because its memory keeps growing for as long as it
/// runs. Its caches fill up, and the site's adverts leak.
const GAMES_PER_BROWSER: u32 = 100;

/// What the coordinator tells a worker to do.
pub enum WorkerCommand {
    /// Make one attempt at this game, and open a browser first if necessary.
    Attempt(Box<GameInProgress>),
    /// Open a browser and close it again, to see whether one starts.
    CheckBrowser,
    /// Close the browser, which frees its memory and its place on a Selenium grid.
    CloseBrowser,
}

/// The result of a [`WorkerCommand`].
pub enum WorkerReply {
    /// The game comes back with the new attempt added to it.
    Attempted(Box<GameInProgress>),
    BrowserChecked(Result<(), BrowserError>),
    BrowserClosed,
}

/// One worker, with its browser and the games that it is going to retry.
pub struct Worker<'a, Runner> {
    runner: Runner,
    /// The games that are waiting for a retry. They stay with this worker because its browser has
    /// their puzzles stored.
    pub queued_games: Vec<GameInProgress>,
    /// When the latest attempt started.
    pub attempt_start: Instant,
    /// The earliest time at which this worker may start its next attempt.
    pub ready_at: Instant,
    /// For each level, the last board that this worker left without a win. New games skip it.
    pub abandoned_boards: HashMap<Level, Board>,
    /// How many times in a row the browser has failed to start.
    pub failed_starts: u32,
    /// Whether the worker is out of use, because the driver had no room for its browser.
    pub is_retired: bool,
    /// How many workers of the run have a browser open. All workers share this counter.
    open_browsers: &'a AtomicUsize,
    pub has_browser: bool,
    /// How many games have begun in the current browser.
    games_in_this_browser: u32,
}

impl<'a, Runner: AttemptRunner> Worker<'a, Runner> {
    pub fn new(runner: Runner, open_browsers: &'a AtomicUsize) -> Self {
        Self {
            runner,
            queued_games: Vec::new(),
            attempt_start: Instant::now(),
            ready_at: Instant::now(),
            abandoned_boards: HashMap::new(),
            failed_starts: 0,
            is_retired: false,
            open_browsers,
            has_browser: false,
            games_in_this_browser: 0,
        }
    }

    /// Returns whether any other worker has a browser open.
    pub fn others_have_browsers(&self) -> bool {
        let own_browsers = if self.has_browser { 1 } else { 0 };
        self.open_browsers.load(Ordering::Relaxed) > own_browsers
    }

    /// Returns `false` if the latest attempt failed because no browser could be started.
    pub fn last_attempt_had_browser(&self) -> bool {
        self.failed_starts == 0
    }

    /// Carries out one command, and returns the worker with its reply.
    ///
    /// Once `cancel_requests` is cancelled, an attempt ends before its next request to the site.
    pub async fn execute(
        mut self,
        command: WorkerCommand,
        cancel_requests: CancellationToken,
        stop: StopHandle,
    ) -> (Self, WorkerReply) {
        let reply = match command {
            WorkerCommand::Attempt(mut game) => {
                self.attempt_start = Instant::now();
                let attempt = self.attempt(&mut game, &cancel_requests, &stop).await;
                game.add_attempt(attempt);
                WorkerReply::Attempted(game)
            }
            WorkerCommand::CheckBrowser => {
                let opened = self.runner.browser().open(stop.graceful()).await;
                self.close_browser().await;
                WorkerReply::BrowserChecked(opened)
            }
            WorkerCommand::CloseBrowser => {
                let waiting = self.runner.browser().wait_for_user_to_close();
                stop.immediate().run_until_cancelled(waiting).await;
                self.close_browser().await;
                WorkerReply::BrowserClosed
            }
        };
        (self, reply)
    }

    /// Makes one attempt at `game`. An attempt that is stopped part-way keeps its default ending,
    /// which is "interrupted".
    async fn attempt(
        &mut self,
        game: &mut GameInProgress,
        cancel_requests: &CancellationToken,
        stop: &StopHandle,
    ) -> Attempt {
        let mut attempt = Attempt::default();
        let is_new_game = game.attempts == 0;

        // An old browser is replaced only when no retry needs a puzzle that it has stored.
        let is_needed_for_retry = !is_new_game || !self.queued_games.is_empty();
        if self.games_in_this_browser >= GAMES_PER_BROWSER && !is_needed_for_retry {
            self.close_browser().await;
        }

        if !self.has_browser {
            let opened = self.runner.browser().open(stop.graceful()).await;
            if opened.is_ok() {
                self.has_browser = true;
                self.open_browsers.fetch_add(1, Ordering::Relaxed);
            }
            if stop.graceful().is_cancelled() {
                return attempt;
            }
            if let Err(error) = opened {
                self.failed_starts += 1;
                attempt.ending = Ending::Failed(GameError::NoBrowser(error));
                return attempt;
            }
        }
        self.failed_starts = 0;
        if is_new_game {
            self.games_in_this_browser += 1;
        }

        attempt.programs = self.runner.browser().programs();
        let (request, mut before_submit) = game.begin_attempt();
        let playing = self.runner.attempt(Game {
            request,
            attempt: &mut attempt,
            cancel_requests,
            before_submit: &mut before_submit,
        });
        stop.immediate().run_until_cancelled(playing).await;

        // A browser that has failed a command may be broken in other ways too, so it is replaced.
        let has_failed_command =
            matches!(attempt.ending.error(), Some(GameError::Site(SiteError::Browser(_))));
        if has_failed_command || self.runner.browser().is_lost() {
            self.close_browser().await;
        }
        attempt
    }

    async fn close_browser(&mut self) {
        if self.has_browser {
            self.has_browser = false;
            self.open_browsers.fetch_sub(1, Ordering::Relaxed);
        }
        self.games_in_this_browser = 0;
        self.runner.browser().close().await;
    }
}
