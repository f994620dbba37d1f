//! The one loop of a run. It asks the agenda what is next, does that, and reports what came of it.
//!
//! The coordinator has no rules of its own about what to play or how long to wait. It brings
//! together the agenda, which has those rules, the [`Bookkeeper`], which reads and writes the files, and
//! the [`WorkerPool`] of workers. Each turn of the loop does these things, in this order:
//!
//! 1. It saves the results of finished games. Nothing else happens until they are on disk.
//! 2. It closes the waiting games, and the browsers, that are no longer wanted.
//! 3. It does what [`Agenda::next`](super::agenda::Agenda::next) says, such as to start an attempt.
//! 4. With nothing to start, it sleeps until a worker returns, a wait ends or the heartbeat is due.
//!
//! The workers share one Tokio task, since they mostly wait on browsers. Only solving goes to
//! another thread.

use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use lightup_core::Level;
use lightup_core::text::rounded;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep};
use tracing::{info, warn};

use super::agenda::{
    Effect, Event, Fault, GiveUp, Next, Reason, RecoveryProof, Scope, Sharing, Turn,
};
use super::attempt_runner::AttemptRunner;
use super::bookkeeper::{Bookkeeper, EventListener};
use super::error::RunError;
use super::failure::Failure;
use super::game_in_progress::GameInProgress;
use super::judge::judge;
use super::plan::Plan;
use super::result_sink::ResultSink;
use super::retry::{Action, RunFacts};
use super::stop::StopHandle;
use super::worker::{Worker, WorkerCommand, WorkerReply};
use super::worker_pool::WorkerPool;
use crate::browser::BrowserError;
use crate::clock::{DAY, Now};
use crate::play::{Ending, GameError};
use crate::records::Outcome;

struct Coordinator<'a, J, O, W> {
    desk: Bookkeeper<'a, J, O>,
    crew: WorkerPool<'a, W>,
    stop: StopHandle,
}

/// What the loop does after a look at the agenda.
enum Step<'a, W> {
    Send(Worker<'a, W>, WorkerCommand),
    /// Something has changed, so look again.
    Again,
    Sleep(Duration),
    WaitForWorker,
    End,
}

/// Runs the desk's job to its end, and closes every browser however that comes.
pub async fn coordinate(
    desk: Bookkeeper<'_, impl ResultSink, impl EventListener>,
    workers: Vec<impl AttemptRunner>,
    stop: &StopHandle,
) -> Result<(), RunError> {
    let plan = desk.plan.clone();
    let browsers = AtomicUsize::new(0);
    let crew = WorkerPool::new(workers, &browsers, plan.levels());
    let mut coordinator = Coordinator { desk, crew, stop: stop.child() };
    let stop = coordinator.stop.clone();
    let mut errands = FuturesUnordered::new();
    let mut heartbeat = interval_at(Instant::now() + plan.heartbeat(), plan.heartbeat());
    heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
    // It is counted in heartbeats, so a process that was suspended does not take itself for frozen.
    let mut silence = Duration::ZERO;
    loop {
        let is_stopping = stop.soon.is_cancelled();
        let wait = match coordinator.step(is_stopping, !errands.is_empty()) {
            Step::Send(slot, errand) => {
                errands.push(slot.work(
                    errand,
                    coordinator.crew.stop_requests.clone(),
                    stop.clone(),
                ));
                continue;
            }
            Step::Again => continue,
            Step::Sleep(wait) => Some(wait),
            Step::WaitForWorker => {
                debug_assert!(!errands.is_empty(), "no worker is out, so none will return");
                None
            }
            Step::End => return coordinator.desk.close(),
        };
        tokio::select! {
            biased;
            Some((slot, returned)) = errands.next() => {
                silence = Duration::ZERO;
                coordinator.take_back(slot, returned);
            }
            () = stop.soon.cancelled(), if !is_stopping => {}
            _ = heartbeat.tick() => {
                // The workers of a frozen run have had one heartbeat to close their browsers.
                if coordinator.desk.is_frozen() {
                    return coordinator.desk.close();
                }
                coordinator.desk.report(Event::Tick);
                if let Some(limit) = silence_limit(&plan).filter(|&limit| silence >= limit) {
                    coordinator.desk.freeze(limit);
                    stop.stop_now();
                }
                if !errands.is_empty() {
                    silence += plan.heartbeat();
                }
            }
            () = sleep(wait.unwrap_or_default()), if wait.is_some() => {}
        }
    }
}

/// Longer than any errand can take. Someone is watching a window that is kept open, so then there is
/// no limit.
fn silence_limit(plan: &Plan) -> Option<Duration> {
    let solving = plan.solver().time_limit.unwrap_or_default().min(DAY.unsigned_abs());
    let limit = Duration::from_mins(10) + plan.browser().timeout.saturating_mul(10) + solving;
    (!plan.browser().keep_open).then_some(limit)
}

impl<'a, J: ResultSink, O: EventListener, W: AttemptRunner> Coordinator<'a, J, O, W> {
    fn step(&mut self, is_stopping: bool, is_busy: bool) -> Step<'a, W> {
        loop {
            if let Some(wait) = self.desk.save(self.stop.now.is_cancelled()) {
                return Step::Sleep(wait);
            }
            self.desk.read_refusal();
            let now = Now::read();
            if self.desk.agenda.stay_away(now).is_some() {
                self.crew.stop_requests.cancel();
            }
            let next = if is_stopping { Next::Finished } else { self.desk.agenda.next(now) };
            let wanted: Vec<Level> = match next {
                Next::Play(_) | Next::Prepare(_) => self.desk.agenda.open().collect(),
                _ => Vec::new(),
            };
            let unwanted = self.crew.take_unwanted(&wanted);
            if unwanted.is_empty() {
                // Releasing also closes the results file. It stays open while a lock is waited
                // for, so that each try need not open and check it anew.
                if !matches!(next, Next::Prepare(_) | Next::WaitForLock(_)) {
                    self.desk.release_all_but(self.crew.levels_in_play());
                }
                return self.follow(next, is_busy, now);
            }
            // A game that the site may have counted gets its record, which must be saved first.
            for mut task in unwanted.into_iter().filter(GameInProgress::lacks_verdict) {
                self.desk.finish(&mut task);
            }
        }
    }

    fn follow(&mut self, next: Next, is_busy: bool, now: Now) -> Step<'a, W> {
        match next {
            Next::Play(turns) => self.play(&turns, now),
            Next::WaitForLock(wait) => Step::Sleep(wait),
            Next::Rest(_) | Next::Finished if let Some(slot) = self.crew.take_spare(&[]) => {
                Step::Send(slot, WorkerCommand::CloseBrowser)
            }
            // Each step below needs every attempt to be over, and each record to be in the file.
            _ if is_busy => Step::WaitForWorker,
            Next::BeginRound(period_start) => {
                self.desk.report(Event::RoundBegan(period_start));
                Step::Again
            }
            Next::Prepare(levels) => {
                self.crew.recall_retired();
                self.desk.prepare(&levels);
                Step::Again
            }
            Next::CheckBrowser => Step::Send(self.crew.idle.remove(0), WorkerCommand::CheckBrowser),
            Next::Rest(time) => {
                self.desk.rest_until(now.wall + time);
                Step::Sleep(time)
            }
            Next::Finished => Step::End,
        }
    }

    fn play(&mut self, turns: &[Turn], now: Now) -> Step<'a, W> {
        if let Some(slot) = self.crew.take_spare(turns) {
            return Step::Send(slot, WorkerCommand::CloseBrowser);
        }
        match self.crew.choose(turns, now.monotonic) {
            None => Step::WaitForWorker,
            Some(choice) if choice.at > now.monotonic => Step::Sleep(choice.at - now.monotonic),
            Some(choice) => {
                let (slot, mut task) = self.crew.start(choice, |level| self.desk.begin(level));
                task.request.ledger = self.desk.agenda.ledger(now);
                Step::Send(slot, WorkerCommand::Attempt(Box::new(task)))
            }
        }
    }

    fn take_back(&mut self, mut slot: Worker<'a, W>, returned: WorkerReply) {
        match returned {
            WorkerReply::Attempted(task) => self.after_attempt(&mut slot, *task),
            WorkerReply::BrowserChecked(_) if self.stop.soon.is_cancelled() => {}
            WorkerReply::BrowserChecked(Ok(())) => {
                self.desk.report(Event::BrowserChecked);
            }
            WorkerReply::BrowserChecked(Err(error)) => self.after_failed_check(error),
            WorkerReply::BrowserClosed => {}
        }
        self.crew.idle.push(slot);
    }

    fn after_failed_check(&mut self, error: BrowserError) {
        let error = GameError::NoBrowser(error);
        let cause = Failure::of(&error);
        // A driver in another container may come up later than the bot.
        let effect = if cause == Failure::BrowserStart { Effect::Outage } else { Effect::Fatal };
        let explanation = self.desk.plan.explain(&error);
        let fault = Fault::new(Scope::Browser, cause, effect, RecoveryProof::Check, explanation);
        match self.desk.report(Event::Failed(&fault)) {
            Some(_) => self.desk.give_up(RunError::Game(error)),
            None => warn!("{error}"),
        }
    }

    fn after_attempt(&mut self, slot: &mut Worker<'a, W>, mut task: GameInProgress) {
        let level = task.request.level;
        self.crew.end_attempt(level);
        let agenda = &self.desk.agenda;
        let run = RunFacts {
            kind: self.desk.plan.kind(),
            retries: self.desk.plan.retries(),
            has_seen_board: agenda.has_seen_board(),
            has_had_browser: agenda.has_had_browser(),
        };
        let (action, report) = judge(&mut task, slot, run, &self.desk.plan);
        let now = Now::read();
        let outage = self.outage_of(level);
        let give_up = self.desk.report(Event::Attempted(&report));
        if let (Some(time), None) = (outage, self.outage_of(level)) {
            info!("The site answers again for {level}, after {}.", rounded(time));
        }

        let action = if give_up.is_some() { None } else { action };
        let turn = self.desk.agenda.turn(level, now);
        let is_outage = matches!(action, Some(Action::Wait(_) | Action::WaitWithNext));
        if turn.sharing == Sharing::Alone && (is_outage || give_up.is_some()) {
            self.crew.stop_requests.cancel();
        }
        self.announce(action, turn, &mut task);
        slot.is_retired = action == Some(Action::Retire);
        match action {
            Some(Action::Retry(wait)) => {
                slot.start = now.monotonic + wait;
                slot.waiting.push(task);
            }
            Some(Action::Wait(_) | Action::Retire) => slot.waiting.push(task),
            _ => {
                slot.start = now.monotonic + self.desk.agenda.pause();
                self.end_game(slot, task, give_up);
            }
        }
        if !report.had_browser {
            self.crew.handed_back.append(&mut slot.waiting);
        }
    }

    /// How long the level has been down, if it is.
    fn outage_of(&self, level: Level) -> Option<Duration> {
        let age = |cause| self.desk.agenda.age_of(Scope::Level(level), cause, Now::read());
        age(Failure::Network).max(age(Failure::RateLimited))
    }

    /// Tells the user and the game's timeline what follows a failure.
    fn announce(&self, action: Option<Action>, turn: Turn, task: &mut GameInProgress) {
        let next = match action {
            _ if self.stop.soon.is_cancelled() => return,
            Some(Action::Retry(wait)) if !wait.is_zero() => {
                format!("trying again in {}", rounded(wait))
            }
            Some(Action::Wait(_) | Action::WaitWithNext) if turn.sharing == Sharing::Alone => {
                format!("all jobs wait, trying again in {}", rounded(turn.wait))
            }
            Some(Action::Wait(_) | Action::WaitWithNext) => {
                format!("{} waits, trying again in {}", turn.level, rounded(turn.wait))
            }
            Some(Action::Retire) => "going on with one job fewer".into(),
            _ => return,
        };
        warn!("{}; {next}", task.attempt.ending.message());
        task.log(&next);
    }

    fn end_game(
        &mut self,
        slot: &mut Worker<'a, W>,
        mut task: GameInProgress,
        give_up: Option<GiveUp>,
    ) {
        let level = task.request.level;
        self.crew.end_game(level);
        if let Some(puzzle) = &task.attempt.puzzle
            && task.attempt.ending.outcome() != Outcome::Won
        {
            slot.unfinished.insert(level, puzzle.board.clone());
        }
        let level_end = self.desk.finish(&mut task);
        if let Some(GiveUp { reason, .. }) = give_up {
            if !self.desk.plan.is_schedule() && self.desk.agenda.open().next().is_some() {
                warn!("{}; going on without {level}", task.attempt.ending.message());
            }
            self.desk.give_up(error_for(reason, task.attempt.ending));
        } else if let Some(level_end) = level_end {
            self.desk.end_level(level, level_end);
        }
    }
}

/// The error for giving up after a game that ended in this way.
fn error_for(reason: Reason, ending: Ending) -> RunError {
    let message = ending.message();
    let cause = if let Ending::Failed(error) = ending { Some(error) } else { None };
    match (reason, cause) {
        (Reason::ThisFault, Some(cause)) => RunError::Game(cause),
        (Reason::Waited(waited), Some(cause)) => RunError::Outage { waited, cause },
        (Reason::GamesLostInARow(games), cause) => {
            RunError::TooManyFailures { games, message, cause }
        }
        (_, None) => unreachable!("a game that has no error is only given up as one in a row"),
    }
}
