//! Keeps the idle workers of a run, and decides which worker makes which attempt next.
//!
//! The agenda says which levels are being played, and describes each with a [`LevelStatus`]. From
//! those, the pool lists every attempt that an idle worker could make as a [`Candidate`], and picks
//! the best. An attempt either begins a new game, or retries a game that is *queued* after a failed
//! attempt. A queued game normally stays with its worker, whose browser has the puzzle stored.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::AtomicUsize;

use lightup_core::Level;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::agenda::{Concurrency, LevelStatus};
use super::attempt_runner::AttemptRunner;
use super::game_in_progress::GameInProgress;
use super::worker::Worker;

/// The idle workers, and the counts of the games and attempts that are in progress.
pub struct WorkerPool<'a, Runner> {
    /// The workers that are not carrying out a command.
    pub idle: Vec<Worker<'a, Runner>>,
    /// The queued games whose workers could not start a browser. Any worker may retry them.
    pub unassigned_games: Vec<GameInProgress>,
    /// Cancelling this token makes the attempts in progress end before their next request to the
    /// site. The token is replaced once all of those attempts have ended.
    pub cancel_requests: CancellationToken,
    /// The level of each attempt in progress.
    running_attempts: Vec<Level>,
    /// For each level, how many games have begun and not ended. This includes queued games.
    unfinished_games: HashMap<Level, u64>,
    /// The order in which the levels get new games. A level moves to the back when it gets one, so
    /// a run that is stopped early has played some games of each level.
    level_rotation: VecDeque<Level>,
}

/// An attempt that could be made next: one idle worker, playing one level.
///
/// The smallest candidate is the best. The derived ordering compares the fields from top to bottom,
/// so each field only breaks the ties of those above it. `false` and `None` sort first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    /// The time from which both the worker and the level are ready.
    pub earliest_start: Instant,
    /// When the level last failed, if the whole site is down. The levels then take turns in testing
    /// the site, starting with the one whose failure is the oldest.
    last_failure: Option<Instant>,
    /// A worker's own queued games are preferred, since its browser has their puzzles stored.
    is_new_to_worker: bool,
    /// A worker whose browser is already open is preferred.
    needs_browser: bool,
    /// The level's position in the list that `playable_levels` returns for this worker.
    level_rank: usize,
    /// The worker's position in `WorkerPool::idle`.
    worker_index: usize,
    level: Level,
}

impl<'a, Runner: AttemptRunner> WorkerPool<'a, Runner> {
    /// Creates one idle worker for each runner. The workers use `open_browsers` to count the
    /// browsers that they have open between them.
    pub fn new(runners: Vec<Runner>, open_browsers: &'a AtomicUsize, levels: &[Level]) -> Self {
        Self {
            idle: runners.into_iter().map(|runner| Worker::new(runner, open_browsers)).collect(),
            unassigned_games: Vec::new(),
            cancel_requests: CancellationToken::new(),
            running_attempts: Vec::new(),
            unfinished_games: HashMap::new(),
            level_rotation: levels.iter().copied().collect(),
        }
    }

    /// Removes and returns an idle worker that has a browser open, but no game to play at any of
    /// `levels`. Returns `None` if there is no such worker.
    pub fn take_worker_with_unused_browser(
        &mut self,
        levels: &[LevelStatus],
    ) -> Option<Worker<'a, Runner>> {
        let index = self.idle.iter().position(|worker| {
            worker.has_browser && self.playable_levels(worker, levels).is_empty()
        })?;
        Some(self.idle.remove(index))
    }

    /// Returns the best attempt to make next, which may have to wait until its `earliest_start`.
    /// Returns `None` if no attempt can start until a busy worker has replied.
    pub fn best_candidate(&self, levels: &[LevelStatus], now: Instant) -> Option<Candidate> {
        let mut candidates = Vec::new();
        for (worker_index, worker) in self.idle.iter().enumerate() {
            let playable_levels = self.playable_levels(worker, levels);
            for (level_rank, status) in playable_levels.into_iter().enumerate() {
                if !self.may_start_another_attempt(status) {
                    continue;
                }
                let is_whole_run_held = status.concurrency == Concurrency::OneInTotal;
                candidates.push(Candidate {
                    earliest_start: worker.ready_at.max(now + status.wait),
                    last_failure: if is_whole_run_held { status.last_failure } else { None },
                    // The worker's own queued games come first in `playable_levels`.
                    is_new_to_worker: level_rank >= worker.queued_games.len(),
                    needs_browser: !worker.has_browser,
                    level_rank,
                    worker_index,
                    level: status.level,
                });
            }
        }
        candidates.into_iter().min()
    }

    /// Returns whether an attempt at this level may run alongside the attempts in progress.
    fn may_start_another_attempt(&self, status: LevelStatus) -> bool {
        if self.running_attempts.is_empty() {
            return true;
        }
        // A new attempt would share the cancelled token, and would end at once.
        if self.cancel_requests.is_cancelled() {
            return false;
        }
        match status.concurrency {
            Concurrency::Unlimited => true,
            Concurrency::OnePerLevel => !self.running_attempts.contains(&status.level),
            Concurrency::OneInTotal => false,
        }
    }

    /// Returns the entries of `levels` at which `worker` could make an attempt, in order of
    /// preference: the levels of its queued games, then those of the unassigned games, and then
    /// those that need a new game. A level may appear more than once.
    fn playable_levels(
        &self,
        worker: &Worker<'a, Runner>,
        levels: &[LevelStatus],
    ) -> Vec<LevelStatus> {
        if worker.is_retired {
            return Vec::new();
        }
        let status_of = |level: Level| levels.iter().copied().find(|status| status.level == level);

        let mut playable = Vec::new();
        for game in worker.queued_games.iter().chain(&self.unassigned_games) {
            if let Some(status) = status_of(game.request.level) {
                playable.push(status);
            }
        }
        for &level in &self.level_rotation {
            if let Some(status) = status_of(level)
                && self.needs_new_game(status)
            {
                playable.push(status);
            }
        }
        playable
    }

    /// Returns whether the level needs more games than those that have already begun.
    fn needs_new_game(&self, status: LevelStatus) -> bool {
        let begun = self.unfinished_games.get(&status.level).copied().unwrap_or(0);
        match status.games_left {
            Some(games_left) => games_left > begun,
            None => true,
        }
    }

    /// Removes the candidate's worker from the pool, and returns it with the game to attempt. That
    /// is a queued game of the candidate's level if there is one. Otherwise `begin_game` is called
    /// to create a new game.
    pub fn start_attempt(
        &mut self,
        candidate: Candidate,
        begin_game: impl FnOnce(Level) -> GameInProgress,
    ) -> (Worker<'a, Runner>, GameInProgress) {
        let level = candidate.level;
        let mut worker = self.idle.remove(candidate.worker_index);

        let mut game = if let Some(game) = take_game(&mut worker.queued_games, level) {
            game
        } else if let Some(game) = take_game(&mut self.unassigned_games, level) {
            game
        } else {
            *self.unfinished_games.entry(level).or_default() += 1;
            self.level_rotation.retain(|&other| other != level);
            self.level_rotation.push_back(level);
            begin_game(level)
        };
        game.request.unfinished = worker.abandoned_boards.get(&level).cloned();

        // No attempt is using the old token, which may have been cancelled, so it is replaced.
        if self.running_attempts.is_empty() {
            self.cancel_requests = CancellationToken::new();
        }
        self.running_attempts.push(level);
        (worker, game)
    }

    /// Records that an attempt at `level` has ended. Its game may still be retried.
    pub fn end_attempt(&mut self, level: Level) {
        if let Some(index) = self.running_attempts.iter().position(|&other| other == level) {
            self.running_attempts.remove(index);
        }
    }

    /// Records that a game of `level` is over.
    pub fn end_game(&mut self, level: Level) {
        *self.unfinished_games.entry(level).or_default() -= 1;
    }

    /// Ends and returns every queued game whose level is not in `wanted_levels`.
    pub fn take_unwanted_games(&mut self, wanted_levels: &[Level]) -> Vec<GameInProgress> {
        let is_unwanted = |game: &mut GameInProgress| !wanted_levels.contains(&game.request.level);
        let mut unwanted: Vec<GameInProgress> =
            self.unassigned_games.extract_if(.., is_unwanted).collect();
        for worker in &mut self.idle {
            unwanted.extend(worker.queued_games.extract_if(.., is_unwanted));
        }
        for game in &unwanted {
            self.end_game(game.request.level);
        }
        unwanted
    }

    /// Returns the levels that have unfinished games.
    pub fn levels_in_play(&self) -> impl Iterator<Item = Level> {
        self.unfinished_games.iter().filter(|(_, games)| **games > 0).map(|(&level, _)| level)
    }

    /// Gives another chance to the workers that were retired because they got no browser.
    pub fn recall_retired_workers(&mut self) {
        for worker in &mut self.idle {
            worker.is_retired = false;
            worker.failed_starts = 0;
        }
    }
}

/// Removes and returns the first game of `level` in `games`, if there is one.
fn take_game(games: &mut Vec<GameInProgress>, level: Level) -> Option<GameInProgress> {
    let index = games.iter().position(|game| game.request.level == level)?;
    Some(games.remove(index))
}
