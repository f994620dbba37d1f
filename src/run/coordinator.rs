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

use super::Plan;
use super::agenda::{Agenda, GiveUp, Reason, Scope, Stage};
use super::failure::Failure;
use super::job::{Counted, Job};
use super::judge::judge;
use super::queue::Queue;
use super::retry::{Action, RunFacts, RunKind};
use super::slot::Slot;
use super::task::Task;
use super::worker::Worker;
use super::{RunError, StopHandle};
use crate::clock::Now;
use crate::play::Ending;
use crate::records::journal::Patience;
use crate::records::{Ledger, Outcome, PuzzleState};
use crate::site::PuzzleKey;
use std::sync::Arc;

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
    plan: Arc<Plan>,
    kind: RunKind,
    agenda: Agenda,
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
        plan: Arc<Plan>,
        kind: RunKind,
        stop: &StopHandle,
    ) -> Self {
        Self {
            job,
            open_levels: queue.levels().collect(),
            queue,
            stop: stop.child(),
            agenda: Agenda::new(plan.clone()),
            plan,
            kind,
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
        let mut patience = Patience::new(self.plan.options.max_outage);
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
        let is_site_held = self.is_site_held();
        if !self.running.is_empty() && (is_site_held || self.hold.is_cancelled()) {
            return None;
        }
        let now = Now::read();
        let mut choices = Vec::new();
        for (worker, slot) in idle.iter().enumerate() {
            for (turn, level) in self.levels_for(slot).into_iter().enumerate() {
                let outage = self
                    .agenda
                    .holds
                    .covering(level)
                    .find(|hold| hold.trouble.scope.is_level() && hold.stage != Stage::Noted);
                if outage.is_some() && self.running.contains(&level) {
                    continue;
                }
                choices.push(NextAttempt {
                    at: (now.monotonic + self.wait_of(level, now)).max(slot.start),
                    probe: outage.filter(|_| is_site_held).map(|outage| outage.last_failure),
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

    fn is_site_held(&self) -> bool {
        let mut holds = self.agenda.holds.iter();
        holds.any(|hold| !hold.trouble.scope.is_level() && hold.stage != Stage::Noted)
    }

    fn wait_of(&self, level: Level, now: Now) -> std::time::Duration {
        self.agenda.holds.covering(level).map(|hold| hold.time_left(now)).max().unwrap_or_default()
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
        let begun = self.begun.iter().filter(|(_, games)| **games > 0).map(|(&level, _)| level);
        self.agenda.lacking = begun.chain(self.queue.levels()).collect();
        let run = RunFacts {
            kind: self.kind,
            retries: self.plan.options.retries,
            has_seen_board: self.agenda.has_seen_board,
            has_had_browser: self.agenda.has_had_browser,
        };
        let (action, report) = judge(&mut task, slot, run);
        let now = Now::read();
        let down_for =
            self.agenda.holds.find(Scope::Level(level), Failure::Network).map(|hold| hold.age(now));
        let give_up = self.agenda.add_attempt(&report, now);
        if let (Some(time), None) =
            (down_for, self.agenda.holds.find(Scope::Level(level), Failure::Network))
        {
            info!("The site answers again for {level}, after {}.", rounded(time));
        }
        let action = action.filter(|_| give_up.is_none());
        self.announce(action, &mut task);
        if self.is_site_held()
            && (give_up.is_some() || matches!(action, Some(Action::Wait(_) | Action::WaitWithNext)))
        {
            self.hold.cancel();
        }
        if let Some(Action::Retry(delay)) = action {
            slot.start = now.monotonic + delay;
        }
        slot.is_retired = action == Some(Action::Retire);
        if let Some(Action::Retry(_) | Action::Wait(_) | Action::Retire) = action {
            slot.waiting.push(task);
        } else {
            slot.start = now.monotonic + self.agenda.pause();
            if let Some(puzzle) = &task.attempt.puzzle
                && task.attempt.ending.outcome() != Outcome::Won
            {
                slot.unfinished.insert(level, puzzle.board.clone());
            }
            self.finish(&mut task);
            if let Some(give_up) = give_up {
                self.give_up(give_up, task);
            }
        }
        if !report.had_browser {
            self.returned.append(&mut slot.waiting);
        }
    }

    /// Tells the user and the game's timeline what follows a failure.
    fn announce(&self, action: Option<Action>, task: &mut Task) {
        let level = task.request.level;
        let next = match action {
            _ if self.stop.soon.is_cancelled() => return,
            Some(Action::Retry(delay)) if !delay.is_zero() => {
                format!("trying again in {}", rounded(delay))
            }
            Some(Action::Wait(_) | Action::WaitWithNext) => {
                let who = if self.is_site_held() {
                    "all jobs wait".into()
                } else {
                    format!("{level} waits")
                };
                format!("{who}, trying again in {}", rounded(self.wait_of(level, Now::read())))
            }
            Some(Action::Retire) => "going on with one job fewer".into(),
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

    fn give_up(&mut self, give_up: GiveUp, task: Task) {
        let message = task.attempt.ending.message();
        match give_up.scope {
            Scope::Level(level) => drop(self.ended_levels.insert(level, Some(message.clone()))),
            _ => self.stop.stop_soon(),
        }
        let last = if let Ending::Failed(error) = task.attempt.ending { Some(error) } else { None };
        let error = match give_up.reason {
            Reason::ThisFault => last.map(RunError::Game),
            Reason::Waited(waited) => last.map(|cause| RunError::Outage { waited, cause }),
            Reason::GamesLostInARow(games) => {
                Some(RunError::TooManyFailures { games, message, cause: last })
            }
        };
        // The site saying no matters more than whatever came before.
        let is_refusal = matches!(&error, Some(RunError::Game(error)) if Failure::of(error) == Failure::Forbidden);
        if self.error.is_none() || is_refusal {
            error.into_iter().for_each(|error| self.end_with(error));
        }
    }
}
