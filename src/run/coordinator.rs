//! The main loop of a run. It asks the agenda what to do next, does it, and reports the result.
//!
//! # The parties
//!
//! The coordinator has no rules of its own about what to play or how long to wait. Those are in the
//! [`Agenda`](super::agenda::Agenda), which does no I/O. The [`Bookkeeper`] reads and writes the
//! files, and passes each [`Event`] to the agenda and then to the run's listener. The
//! [`WorkerPool`] has the `--jobs` workers, each with its own browser, and picks the worker and the
//! level for the next attempt.
//!
//! # Commands and replies
//!
//! A worker is either idle or busy. An idle worker belongs to the pool. To give it work, the
//! coordinator takes it out of the pool and moves it, with a [`WorkerCommand`], into a future. The
//! future returns the worker with a [`WorkerReply`], and the coordinator puts it back in the pool.
//! So a busy worker shares no game and no file with the coordinator, and every decision is made
//! here, one at a time. All the futures run in one Tokio task, since they mostly wait for browsers.
//! Only the solver runs on another thread.
//!
//! One command is one *attempt*, not a whole game. After each attempt, `after_attempt.rs` either
//! queues the game for a retry or hands it to the bookkeeper to be saved.
//!
//! # One pass of the loop
//!
//! 1. The results of finished games are saved. No new command is sent until they are on disk.
//! 2. Games that are queued for a retry are ended if the agenda no longer wants their level.
//! 3. The coordinator follows [`Agenda::next`](super::agenda::Agenda::next). Mostly that means
//!    starting an attempt, or closing a browser that has nothing left to play.
//! 4. If there is nothing to start, the loop sleeps until a worker replies, a wait ends, the run is
//!    stopped, or the heartbeat is due.
//!
//! # Ending early
//!
//! After a *graceful* stop, the coordinator acts as if the agenda had finished: the attempts in
//! progress run to their end, and no more are started. An *immediate* stop also cancels those
//! attempts, but the workers still reply, so that a game which the site may have counted gets its
//! record. Either way the browsers are closed before the loop ends.
//!
//! The *heartbeat* is a timer that fires every few seconds. It shows the listener that the run is
//! alive, and drives a watchdog. If the busy workers stay silent for longer than any command can
//! take, the run counts as *frozen*. It is then stopped immediately, and ends with an error at the
//! next heartbeat even if the workers never reply.

mod after_attempt;

use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use lightup_core::Level;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep};
use tracing::warn;

use super::agenda::{Event, Fault, LevelStatus, Next, RecoveryProof, Scope, Severity};
use super::attempt_runner::AttemptRunner;
use super::bookkeeper::{Bookkeeper, EventListener};
use super::error::RunError;
use super::failure::Failure;
use super::plan::Plan;
use super::result_sink::{IfLocked, ResultSink};
use super::stop::StopHandle;
use super::worker::{Worker, WorkerCommand, WorkerReply};
use super::worker_pool::WorkerPool;
use crate::browser::BrowserError;
use crate::clock::{DAY, Now};
use crate::play::GameError;

/// The state of the main loop, apart from the busy workers.
struct Coordinator<'a, Sink, Listener, Runner> {
    bookkeeper: Bookkeeper<'a, Sink, Listener>,
    pool: WorkerPool<'a, Runner>,
    stop: StopHandle,
    /// How many workers are out of the pool, carrying out a command.
    busy_workers: usize,
    /// How long the busy workers have gone without a reply. This is counted in heartbeats, so the
    /// time for which the process was suspended does not make the run look frozen.
    silence: Duration,
}

/// What the main loop does next.
enum LoopAction<'a, Runner> {
    /// Have this worker carry out this command.
    Dispatch(Worker<'a, Runner>, WorkerCommand),
    /// Ask the agenda again at once, because its state has changed.
    AskAgain,
    /// Sleep for this long, unless a worker replies earlier.
    Sleep(Duration),
    /// Sleep until a worker replies.
    WaitForWorker,
    EndRun,
}

/// Runs the bookkeeper's plan to its end, with one worker for each of the `runners`.
///
/// Returns an error if a batch has given up or is blocked by the site, or if the run has frozen.
/// Being stopped through `stop` is not an error.
pub async fn coordinate(
    bookkeeper: Bookkeeper<'_, impl ResultSink, impl EventListener>,
    runners: Vec<impl AttemptRunner>,
    stop: &StopHandle,
) -> Result<(), RunError> {
    let plan = bookkeeper.plan.clone();
    // The watchdog stops the workers through this handle, which must not affect the caller's.
    let stop = stop.child();
    let open_browsers = AtomicUsize::new(0);
    let mut coordinator = Coordinator {
        bookkeeper,
        pool: WorkerPool::new(runners, &open_browsers, plan.levels()),
        stop: stop.clone(),
        busy_workers: 0,
        silence: Duration::ZERO,
    };
    let mut replies = FuturesUnordered::new();
    let mut heartbeat = interval_at(Instant::now() + plan.heartbeat(), plan.heartbeat());
    heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);

    loop {
        let is_stopping = stop.graceful().is_cancelled();
        let timeout = match coordinator.next_action(is_stopping) {
            LoopAction::Dispatch(worker, command) => {
                let cancel_requests = coordinator.pool.cancel_requests.clone();
                replies.push(worker.execute(command, cancel_requests, stop.clone()));
                coordinator.busy_workers += 1;
                continue;
            }
            LoopAction::AskAgain => continue,
            LoopAction::Sleep(duration) => Some(duration),
            LoopAction::WaitForWorker => {
                debug_assert!(!replies.is_empty(), "no worker is busy, so none will reply");
                None
            }
            LoopAction::EndRun => return coordinator.bookkeeper.into_result(),
        };

        tokio::select! {
            biased;
            Some((worker, reply)) = replies.next() => coordinator.handle_reply(worker, reply),
            () = stop.graceful().cancelled(), if !is_stopping => {}
            _ = heartbeat.tick() => {
                // The workers of a frozen run have had one heartbeat to close their browsers.
                if coordinator.bookkeeper.is_frozen() {
                    return coordinator.bookkeeper.into_result();
                }
                coordinator.handle_heartbeat();
            }
            () = sleep(timeout.unwrap_or_default()), if timeout.is_some() => {}
        }
    }
}

/// Returns how long the busy workers may stay silent before the run counts as frozen. The limit is
/// longer than any command can take. There is no limit with `--keep-open`, because a worker then
/// waits for the user to close the window.
fn silence_limit(plan: &Plan) -> Option<Duration> {
    if plan.browser().keep_open {
        return None;
    }
    let margin = Duration::from_mins(10);
    let browser_time = plan.browser().timeout.saturating_mul(10);
    let solver_time = plan.solver().time_limit.unwrap_or_default().min(DAY.unsigned_abs());
    Some(margin + browser_time + solver_time)
}

impl<'a, Sink, Listener, Runner> Coordinator<'a, Sink, Listener, Runner>
where
    Sink: ResultSink,
    Listener: EventListener,
    Runner: AttemptRunner,
{
    /// Saves the finished games, ends the unwanted ones, and returns what the loop does next.
    /// `is_stopping` says whether the run has been asked to stop.
    fn next_action(&mut self, is_stopping: bool) -> LoopAction<'a, Runner> {
        loop {
            // After an immediate stop there is no time to wait for a locked results file.
            let is_hurried = self.stop.immediate().is_cancelled();
            let if_locked = if is_hurried { IfLocked::Fail } else { IfLocked::RetryLater };
            if let Some(lock_wait) = self.bookkeeper.save_finished_games(if_locked) {
                return LoopAction::Sleep(lock_wait);
            }

            // The site may have refused this run or another. It must then get no more requests.
            self.bookkeeper.read_refusal();
            let now = Now::read();
            if self.bookkeeper.agenda.stay_away(now).is_some() {
                self.pool.cancel_requests.cancel();
            }

            let next = if is_stopping { Next::Finished } else { self.bookkeeper.agenda.next(now) };
            if self.end_unwanted_games(&next) {
                // Ending those games may have produced records, which must be saved first.
                continue;
            }

            // Releasing the locks can also close the results file. The file stays open while the
            // run waits for a lock, so that each retry does not have to open and check it again.
            if !matches!(next, Next::Prepare(_) | Next::WaitForLock(_)) {
                self.bookkeeper.release_unneeded_locks(self.pool.levels_in_play());
            }
            return self.follow_agenda(next, now);
        }
    }

    /// Ends the games that are queued for a retry at a level which is no longer being played.
    /// Returns whether there were any.
    fn end_unwanted_games(&mut self, next: &Next) -> bool {
        let wanted_levels: Vec<Level> = match next {
            Next::Play(_) | Next::Prepare(_) => self.bookkeeper.agenda.open_levels().collect(),
            _ => Vec::new(),
        };
        let unwanted_games = self.pool.take_unwanted_games(&wanted_levels);
        let has_ended_any = !unwanted_games.is_empty();
        for mut game in unwanted_games {
            // A game that the site may have counted needs a record. Any other is simply dropped.
            if game.lacks_verdict() {
                self.bookkeeper.finish_game(&mut game);
            }
        }
        has_ended_any
    }

    /// Carries out the agenda's instruction, as far as the busy workers allow.
    fn follow_agenda(&mut self, next: Next, now: Now) -> LoopAction<'a, Runner> {
        // No browser stays open while a schedule rests, or after the run has ended.
        if matches!(next, Next::Rest(_) | Next::Finished)
            && let Some(worker) = self.pool.take_worker_with_unused_browser(&[])
        {
            return LoopAction::Dispatch(worker, WorkerCommand::CloseBrowser);
        }

        // Most instructions need every attempt to be over, and every record to be in the file.
        let needs_idle_workers = !matches!(next, Next::Play(_) | Next::WaitForLock(_));
        if needs_idle_workers && self.busy_workers > 0 {
            return LoopAction::WaitForWorker;
        }

        match next {
            Next::Play(levels) => self.play(&levels, now),
            Next::WaitForLock(wait) => LoopAction::Sleep(wait),
            Next::BeginRound(period_start) => {
                self.bookkeeper.report(Event::RoundBegan(period_start));
                LoopAction::AskAgain
            }
            Next::Prepare(levels) => {
                self.pool.recall_retired_workers();
                self.bookkeeper.prepare(&levels);
                LoopAction::AskAgain
            }
            Next::CheckBrowser => {
                LoopAction::Dispatch(self.pool.idle.remove(0), WorkerCommand::CheckBrowser)
            }
            Next::Rest(duration) => {
                self.bookkeeper.announce_rest(now.wall + duration);
                LoopAction::Sleep(duration)
            }
            Next::Finished => LoopAction::EndRun,
        }
    }

    /// Starts an attempt at one of `levels`, or says how to wait until one can start. Browsers that
    /// have nothing left to play are closed first.
    fn play(&mut self, levels: &[LevelStatus], now: Now) -> LoopAction<'a, Runner> {
        if let Some(worker) = self.pool.take_worker_with_unused_browser(levels) {
            return LoopAction::Dispatch(worker, WorkerCommand::CloseBrowser);
        }

        let Some(candidate) = self.pool.best_candidate(levels, now.monotonic) else {
            return LoopAction::WaitForWorker;
        };
        if candidate.earliest_start > now.monotonic {
            return LoopAction::Sleep(candidate.earliest_start - now.monotonic);
        }

        let (worker, mut game) =
            self.pool.start_attempt(candidate, |level| self.bookkeeper.begin_game(level));
        game.request.ledger = self.bookkeeper.agenda.ledger(now);
        LoopAction::Dispatch(worker, WorkerCommand::Attempt(Box::new(game)))
    }

    /// Processes a worker's reply, and puts the worker back in the pool.
    fn handle_reply(&mut self, mut worker: Worker<'a, Runner>, reply: WorkerReply) {
        self.busy_workers -= 1;
        self.silence = Duration::ZERO;
        match reply {
            WorkerReply::Attempted(game) => self.after_attempt(&mut worker, *game),
            WorkerReply::BrowserChecked(result) => self.after_browser_check(result),
            WorkerReply::BrowserClosed => {}
        }
        self.pool.idle.push(worker);
    }

    /// Reports to the agenda whether a browser could be started.
    fn after_browser_check(&mut self, result: Result<(), BrowserError>) {
        // A stop interrupts the check, so its result then means nothing.
        if self.stop.graceful().is_cancelled() {
            return;
        }
        let Err(error) = result else {
            self.bookkeeper.report(Event::BrowserChecked);
            return;
        };

        let error = GameError::NoBrowser(error);
        let cause = Failure::of(&error);
        // A failed start is waited out, because a driver in another container may come up later
        // than the bot.
        let severity =
            if cause == Failure::BrowserStart { Severity::Outage } else { Severity::Fatal };
        let explanation = self.bookkeeper.plan.explain(&error);
        let fault = Fault::new(Scope::Browser, cause, severity, RecoveryProof::Check, explanation);

        let give_up = self.bookkeeper.report(Event::Failed(&fault));
        if give_up.is_some() {
            self.bookkeeper.give_up(RunError::Game(error));
        } else {
            warn!("{error}");
        }
    }

    /// Reports the heartbeat, and stops the run if the busy workers have been silent for too long.
    fn handle_heartbeat(&mut self) {
        self.bookkeeper.report(Event::Tick);

        if let Some(limit) = silence_limit(&self.bookkeeper.plan)
            && self.silence >= limit
        {
            self.bookkeeper.mark_frozen(limit);
            self.stop.stop_now();
        }
        if self.busy_workers > 0 {
            self.silence += self.bookkeeper.plan.heartbeat();
        }
    }
}
