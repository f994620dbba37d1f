//! Hands games to workers, takes their results, and does what the retry policy says.
//!
//! Workers share one task, since they mostly wait on browsers. Only solving goes to another thread.

use std::collections::HashMap;
use std::sync::atomic::AtomicUsize;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use lightup_core::Level;
use lightup_core::text::rounded;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use super::failure::Failure;
use super::job::{Counted, Job};
use super::queue::Queue;
use super::retry::{Action, AttemptEnd, AttemptFacts, Limits, RunHistory, StopCause, decide};
use super::slot::Slot;
use super::task::Task;
use super::worker::Worker;
use super::{RunError, StopHandle};
use crate::play::{Ending, GameError};
use crate::records::journal::Patience;
use crate::records::{Ledger, Outcome, PuzzleState};
use crate::site::{PuzzleKey, SiteError};

/// An attempt that could be made next. The least is taken, so the fields are in order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct NextAttempt {
    at: Instant,
    /// While the site is down, the level that has waited longest is probed.
    probe: Option<Instant>,
    /// A game that waits in a browser goes before another.
    is_new_game: bool,
    needs_browser: bool,
    /// The place of its level among those that the worker could play.
    turn: usize,
    /// An index into the idle workers.
    worker: usize,
    level: Level,
}

pub struct Coordinator<'a, J> {
    job: &'a mut J,
    queue: Queue,
    stop: StopHandle,
    limits: Limits,
    history: RunHistory,
    /// Cancelling it keeps the games in progress from sending the site another request.
    hold: CancellationToken,
    /// The level of each attempt in progress.
    running: Vec<Level>,
    /// How many games of each level have begun, and are not finished.
    begun: HashMap<Level, usize>,
    /// Games that a worker left, because it got no browser.
    returned: Vec<Task>,
    ledger: Ledger,
    /// The levels that get no more games, each with the failure that it was dropped for, if any.
    ended_levels: HashMap<Level, Option<String>>,
    /// The levels that the job has yet to be told the end of.
    open_levels: Vec<Level>,
    error: Option<RunError>,
}

impl<'a, J: Job> Coordinator<'a, J> {
    pub fn new(
        job: &'a mut J,
        queue: Queue,
        ledger: Ledger,
        limits: Limits,
        stop: &StopHandle,
    ) -> Self {
        Self {
            job,
            open_levels: queue.levels().collect(),
            queue,
            stop: stop.child(),
            limits,
            history: RunHistory::default(),
            hold: CancellationToken::new(),
            running: Vec::new(),
            begun: HashMap::new(),
            returned: Vec::new(),
            ledger,
            ended_levels: HashMap::new(),
            error: None,
        }
    }

    /// Runs the job to its end, and closes every browser however that comes.
    pub async fn run(mut self, workers: Vec<impl Worker>) -> Result<(), RunError> {
        let browsers = AtomicUsize::new(0);
        let mut idle: Vec<_> =
            workers.into_iter().map(|worker| Slot::new(worker, &browsers)).collect();
        let mut busy = FuturesUnordered::new();
        let mut patience = Patience::new(self.limits.max_outage);
        loop {
            self.abandon_unwanted(&mut idle);
            let is_saved = self.save(&mut patience);
            if is_saved {
                self.end_levels();
            }
            if self.hold.is_cancelled() && self.running.is_empty() {
                self.hold = CancellationToken::new();
            }
            let spare =
                idle.iter().position(|slot| slot.has_browser && self.levels_for(slot).is_empty());
            let next = self.next_attempt(&idle).filter(|_| is_saved);
            let work = match (spare, next) {
                (Some(index), _) => Some((index, None)),
                (_, Some(NextAttempt { at, worker, level, .. })) if at <= Instant::now() => {
                    Some((worker, Some(self.take_task(&mut idle[worker], level))))
                }
                _ => None,
            };
            if let Some((index, task)) = work {
                busy.push(idle.remove(index).work(task, self.hold.clone(), self.stop.clone()));
                continue;
            }

            let wake = if is_saved {
                next.map(|next| next.at)
            } else {
                Some(Instant::now() + patience.delay())
            };
            if wake.is_none() && busy.is_empty() {
                return self.error.map_or(Ok(()), Err);
            }
            tokio::select! {
                biased;
                Some((mut slot, task)) = busy.next() => {
                    task.into_iter().for_each(|task| self.handle(&mut slot, task));
                    idle.push(slot);
                }
                () = self.stop.soon.cancelled(), if next.is_some() => {}
                () = sleep_until(wake.unwrap_or_else(Instant::now)), if wake.is_some() => {}
            }
        }
    }

    /// Says whether every result is on disk. No game starts before that.
    fn save(&mut self, patience: &mut Patience) -> bool {
        let is_hurried = self.stop.now.is_cancelled();
        let saved = self.job.save(|error| !is_hurried && patience.may_wait(error));
        if !matches!(saved, Ok(false)) {
            patience.reset();
        }
        saved.unwrap_or_else(|error| {
            self.end_with(error);
            self.stop.stop_soon();
            // Games that are waiting may have records to leave.
            false
        })
    }

    fn end_levels(&mut self) {
        let is_over = |level: &mut Level| {
            let has_games = self.queue.has(*level) || self.begun.get(level) > Some(&0);
            !self.running.contains(level) && (!has_games || self.ended_levels.contains_key(level))
        };
        for level in self.open_levels.extract_if(.., is_over) {
            self.job.end_level(level, self.ended_levels.get(&level).cloned().flatten());
        }
    }

    /// The run returns one error, so one that this takes the place of is logged.
    fn end_with(&mut self, error: RunError) {
        if let Some(earlier) = self.error.replace(error) {
            warn!("{earlier}");
        }
    }

    fn is_wanted(&self, level: Level) -> bool {
        !self.stop.soon.is_cancelled() && !self.ended_levels.contains_key(&level)
    }

    /// Gives up the waiting games that will get no other attempt. Those that the site may have
    /// counted keep their records.
    fn abandon_unwanted<W>(&mut self, idle: &mut [Slot<'_, W>]) {
        let mut returned = std::mem::take(&mut self.returned);
        for tasks in idle.iter_mut().map(|slot| &mut slot.waiting).chain([&mut returned]) {
            let unwanted = tasks.extract_if(.., |task| !self.is_wanted(task.request.level));
            for mut task in unwanted.filter(Task::lacks_verdict).collect::<Vec<_>>() {
                self.finish(&mut task);
            }
        }
        self.returned = returned;
    }

    /// The levels of which a worker could play a game: first those that wait, then the new ones.
    fn levels_for<W>(&self, slot: &Slot<'_, W>) -> Vec<Level> {
        let waiting = slot.waiting.iter().chain(&self.returned).map(|task| task.request.level);
        let levels = waiting.chain(self.queue.levels());
        levels.filter(|&level| self.is_wanted(level) && !slot.is_retired).collect()
    }

    /// The earliest attempt that can be made, as far as that is known yet.
    fn next_attempt<W>(&self, idle: &[Slot<'_, W>]) -> Option<NextAttempt> {
        let outages = &self.history.outages;
        if !self.running.is_empty() && (outages.site.is_some() || self.hold.is_cancelled()) {
            return None;
        }
        let now = Instant::now();
        let mut choices = Vec::new();
        for (worker, slot) in idle.iter().enumerate() {
            for (turn, level) in self.levels_for(slot).into_iter().enumerate() {
                let outage = outages.of_level(level);
                if outage.is_some() && self.running.contains(&level) {
                    continue;
                }
                choices.push(NextAttempt {
                    at: outages.next_probe(level).unwrap_or(now).max(slot.start).max(now),
                    probe: outages.site.and(outage).map(|outage| outage.next_probe),
                    is_new_game: turn >= slot.waiting.len(),
                    needs_browser: !slot.has_browser,
                    turn,
                    worker,
                    level,
                });
            }
        }
        choices.into_iter().min()
    }

    fn take_task<W>(&mut self, slot: &mut Slot<'_, W>, level: Level) -> Task {
        let take =
            |tasks: &mut Vec<Task>| tasks.extract_if(.., |task| task.request.level == level).next();
        let mut task =
            take(&mut slot.waiting).or_else(|| take(&mut self.returned)).unwrap_or_else(|| {
                self.queue.take(level);
                *self.begun.entry(level).or_default() += 1;
                self.job.begin(level)
            });
        task.request.unfinished = slot.unfinished.get(&level).cloned();
        task.request.ledger.clone_from(&self.ledger);
        self.running.push(level);
        task
    }

    fn handle<W: Worker>(&mut self, slot: &mut Slot<'_, W>, mut task: Task) {
        let level = task.request.level;
        self.running.extract_if(.., |running| *running == level).next();
        match (task.pinned_key(), &task.attempt.date) {
            (Some(key), _) if !task.request.names_a_puzzle() => {
                self.ledger.set_state(key, PuzzleState::InPlay);
            }
            (None, Some(date)) => self.ledger.add_failure(PuzzleKey(level, date.clone())),
            _ => {}
        }
        self.job.attempted(&task);
        let facts = self.facts(slot, &task);
        let down_since = self.history.outages.of_level(level).map(|outage| outage.since);
        let action = decide(facts, &mut task.failures, &mut self.history, self.limits);
        if let (Some(since), None) = (down_since, self.history.outages.of_level(level)) {
            info!("The site answers again for {level}, after {}.", rounded(slot.start - since));
        }
        self.announce(action, &mut task);

        let is_outage = matches!(action, Action::Wait | Action::WaitWithNext);
        if matches!(action, Action::Stop(_)) || (is_outage && self.history.outages.site.is_some()) {
            self.hold.cancel();
        }
        if let Action::Retry(delay) = action {
            slot.start = facts.now + delay;
        }
        slot.is_retired = action == Action::Retire;
        if let Action::Retry(_) | Action::Wait | Action::Retire = action {
            slot.waiting.push(task);
        } else {
            slot.start = facts.now + self.limits.pause.max(self.history.slowed_pause);
            if let Some(puzzle) = &task.attempt.puzzle
                && task.attempt.ending.outcome() != Outcome::Won
            {
                slot.unfinished.insert(level, puzzle.board.clone());
            }
            self.finish(&mut task);
            self.end_if_told(action, task);
        }
        if matches!(facts.end, AttemptEnd::Failed(failure) if failure.is_without_browser()) {
            self.returned.append(&mut slot.waiting);
        }
    }

    fn facts<W: Worker>(&self, slot: &Slot<'_, W>, task: &Task) -> AttemptFacts {
        let Task { request, attempt, .. } = task;
        let end = match (&attempt.ending, &attempt.puzzle) {
            (Ending::Failed(error), _) => AttemptEnd::Failed(Failure::of(error)),
            (Ending::Verdict(verdict), _) if verdict.won => AttemptEnd::Won,
            (Ending::Verdict(_), _) => AttemptEnd::Rejected,
            (_, Some(puzzle)) if self.job.is_known(&puzzle.board) => AttemptEnd::KnownBoard,
            _ => AttemptEnd::Read,
        };
        let begun = self.begun.iter().filter(|(_, games)| **games > 0).map(|(&level, _)| level);
        let is_other = |level| level != request.level && self.is_wanted(level);
        let is_up = |level| self.history.outages.of_level(level).is_none();
        let has_done_left = |key| self.ledger.has_done_left(&key, task.dones);
        let is_not_found =
            matches!(attempt.ending, Ending::Failed(GameError::Site(SiteError::Refused(404))));
        AttemptFacts {
            level: request.level,
            started: slot.start,
            now: Instant::now(),
            end,
            saw_board: attempt.saw_board,
            reached_done: attempt.reached_done,
            is_final: attempt.is_final,
            is_submitted: task.dones > 0,
            has_done_left: task.pinned_key().is_none_or(has_done_left),
            is_missing_date: is_not_found && request.any_date && attempt.date.is_some(),
            failed_starts: slot.failed_starts,
            others_have_browsers: slot.others_have_browsers(),
            has_other_levels: begun
                .chain(self.queue.levels())
                .any(|level| is_other(level) && is_up(level)),
        }
    }

    /// Tells the user and the game's timeline what follows a failure.
    fn announce(&self, action: Action, task: &mut Task) {
        let level = task.request.level;
        let outages = &self.history.outages;
        let next = match action {
            _ if self.stop.soon.is_cancelled() => return,
            Action::Retry(delay) if !delay.is_zero() => {
                format!("trying again in {}", rounded(delay))
            }
            Action::Wait | Action::WaitWithNext => {
                let wait = outages.next_probe(level).unwrap_or_else(Instant::now) - Instant::now();
                let who = outages.site.map_or(format!("{level} waits"), |_| "all jobs wait".into());
                format!("{who}, trying again in {}", rounded(wait))
            }
            Action::Retire => "going on with one job fewer".into(),
            Action::DropLevel(_) => format!("going on without {level}"),
            _ => return,
        };
        warn!("{}; {next}", task.attempt.ending.message());
        task.log(&next);
    }

    fn finish(&mut self, task: &mut Task) {
        let level = task.request.level;
        *self.begun.entry(level).or_default() -= 1;
        task.conclude();
        match self.job.finish(task, &mut self.ledger) {
            Counted::Yes => {}
            Counted::No => self.queue.put_back(level),
            Counted::LevelIsOver => self.ended_levels.extend([(level, None)]),
        }
    }

    fn end_if_told(&mut self, action: Action, task: Task) {
        let message = task.attempt.ending.message();
        let cause = match action {
            Action::DropLevel(cause) => {
                self.ended_levels.insert(task.request.level, Some(message.clone()));
                cause
            }
            Action::Stop(cause) => {
                self.stop.stop_soon();
                cause
            }
            _ => return,
        };
        let last = if let Ending::Failed(error) = task.attempt.ending { Some(error) } else { None };
        let error = match cause {
            StopCause::ThisError => last.map(RunError::Game),
            StopCause::Outage(waited) => last.map(|cause| RunError::Outage { waited, cause }),
            StopCause::FailuresInARow(games) => {
                Some(RunError::TooManyFailures { games, message, cause: last })
            }
            StopCause::KnownBoardsInARow(boards) => Some(RunError::NoNewBoards(boards)),
        };
        // The site saying no matters more than whatever came before.
        let is_refusal = matches!(&error, Some(RunError::Game(error)) if Failure::of(error) == Failure::Forbidden);
        if self.error.is_none() || is_refusal {
            error.into_iter().for_each(|error| self.end_with(error));
        }
    }
}
