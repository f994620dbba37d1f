//! Hands games to workers, takes their results, and does what the retry policy says.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use super::retry::{
    Decision, Event, Fault, GameHistory, Limits, Progress, RunHistory, StopCause, decide,
};
use super::worker::Worker;
use super::{RunError, StopHandle};
use crate::play::{Attempt, Ending, GameError, Request};
use crate::puzzle::Board;
use crate::records::Outcome;
use crate::site::{Level, timeline_entry};
use crate::text::rounded;

/// What a run is for: a batch, or collecting boards.
pub trait Job {
    /// The next game, if there is one to hand out now.
    fn next(&mut self) -> Option<Request>;

    /// Whether this board is of no use, because the job already has it.
    fn is_known(&self, _board: &Board) -> bool {
        false
    }

    /// Keeps the last attempt at a game.
    fn finish(&mut self, task: &Task, attempt: &mut Attempt) -> Result<(), RunError>;
}

/// One game, through all its attempts.
pub struct Task {
    pub request: Request,
    pub attempts: u32,
    pub timeline: String,
    history: GameHistory,
}

/// A worker, and what the coordinator knows of it.
struct Slot<W> {
    worker: W,
    task: Option<Task>,
    /// When its next attempt may start, or when its current one did.
    start: Instant,
    /// The site brings an unfinished game back, so the last one of each level is remembered.
    unfinished: HashMap<Level, Board>,
    retired: bool,
}

/// While the site is down, one worker at a time tries it.
#[derive(Clone, Copy)]
struct Outage {
    since: Instant,
    next_probe: Instant,
}

pub struct Coordinator<'a, J> {
    job: &'a mut J,
    stop: StopHandle,
    limits: Limits,
    history: RunHistory,
    outage: Option<Outage>,
    /// Cancelling it keeps the games in progress from sending the site another request.
    hold: CancellationToken,
    /// Games that a retired worker left.
    returned: Vec<Task>,
    error: Option<RunError>,
}

impl<'a, J: Job> Coordinator<'a, J> {
    /// `pause` is what each worker waits between games.
    pub fn new(job: &'a mut J, limits: Limits, pause: Duration, stop: &StopHandle) -> Self {
        Self {
            job,
            stop: stop.child(),
            limits,
            history: RunHistory::new(pause),
            outage: None,
            hold: CancellationToken::new(),
            returned: Vec::new(),
            error: None,
        }
    }

    /// Runs the job to its end, and closes every browser however that comes.
    pub async fn run<W: Worker>(mut self, workers: Vec<W>) -> Result<(), RunError> {
        let mut idle: Vec<Slot<W>> = workers.into_iter().map(Slot::new).collect();
        let mut busy = FuturesUnordered::new();
        loop {
            idle.iter_mut().for_each(|slot| self.assign(slot));
            let starts = idle.iter().map(|slot| self.next_start(slot, !busy.is_empty()));
            let next = starts.enumerate().filter_map(|(index, at)| Some((at?, index))).min();
            match next {
                Some((at, index)) if at <= Instant::now() => {
                    busy.push(idle.remove(index).work(self.hold.clone(), self.stop.clone()));
                    continue;
                }
                None if busy.is_empty() => return self.error.map_or(Ok(()), Err),
                _ => {}
            }
            let due = sleep_until(next.map_or_else(Instant::now, |(at, _)| at));
            tokio::select! {
                Some((slot, attempt)) = busy.next() => idle.push(self.handle(slot, attempt)),
                _ = self.stop.soon.run_until_cancelled(due), if next.is_some() => {}
            }
        }
    }

    /// Gives a free worker its next game, or takes its game away if the run is stopping.
    fn assign<W>(&mut self, slot: &mut Slot<W>) {
        if self.stop.soon.is_cancelled() {
            slot.task = None;
        } else if slot.task.is_none() && !slot.retired {
            slot.task = self.returned.pop().or_else(|| self.job.next().map(Task::new));
            if let Some(Task { request, .. }) = &mut slot.task {
                request.skip_board = slot.unfinished.remove(&request.level);
            }
        }
    }

    /// When an idle worker has something to do, as far as that is known yet.
    fn next_start<W: Worker>(&self, slot: &Slot<W>, others_are_busy: bool) -> Option<Instant> {
        match (&slot.task, self.outage) {
            (None, _) => slot.worker.is_open().then(Instant::now),
            (Some(_), None) => Some(slot.start),
            (Some(_), Some(outage)) => {
                (!others_are_busy).then(|| slot.start.max(outage.next_probe))
            }
        }
    }

    fn handle<W: Worker>(&mut self, mut slot: Slot<W>, attempt: Option<Attempt>) -> Slot<W> {
        let (Some(mut task), Some(mut attempt)) = (slot.task.take(), attempt) else { return slot };
        let event = self.event(&attempt, slot.worker.is_open());
        task.add(&attempt, event);
        self.update_history(&slot, attempt.puzzle.is_some());

        let decision = decide(event, &mut task.history, &mut self.history, self.limits);
        let now = Instant::now();
        match decision {
            Decision::Retry(Duration::ZERO) => slot.task = Some(task),
            Decision::Retry(delay) => {
                // Jitter keeps workers that failed together from coming back together.
                let delay = delay.mul_f32(rand::random_range(1.0..2.0));
                task.warn(&attempt, format!("trying again in {}", rounded(delay)));
                (slot.task, slot.start) = (Some(task), now + delay);
            }
            Decision::Wait(delay) => {
                std::mem::take(&mut self.hold).cancel();
                let outage = self.outage.get_or_insert(Outage { since: now, next_probe: now });
                outage.next_probe = outage.next_probe.max(now + delay);
                task.warn(&attempt, format!("all jobs wait, trying again in {}", rounded(delay)));
                slot.task = Some(task);
            }
            Decision::Retire => {
                task.warn(&attempt, "going on with one job fewer".into());
                task.history.retries = 0;
                self.returned.push(task);
                slot.retired = true;
            }
            Decision::Next | Decision::Stop(_) => {
                if let Some(puzzle) = &attempt.puzzle
                    && attempt.ending.outcome() != Outcome::Won
                {
                    slot.unfinished.insert(task.request.level, puzzle.board.clone());
                }
                slot.start = now + self.history.pause;
                task.note_lost_verdict(&mut attempt);
                let saved = self.job.finish(&task, &mut attempt);
                if let Decision::Stop(_) = decision {
                    self.hold.cancel();
                }
                if let Some(error) = saved.err().or_else(|| stop_error(decision, attempt.ending)) {
                    self.error.get_or_insert(error);
                    self.stop.stop_soon();
                }
            }
        }
        slot
    }

    fn event(&self, attempt: &Attempt, has_browser: bool) -> Event {
        let progress = match attempt {
            Attempt { was_shown: true, .. } if !has_browser => Progress::ClosedDemo,
            Attempt { pressed_done: true, .. } => Progress::PressedDone,
            Attempt { puzzle: Some(_), .. } => Progress::Board,
            _ => Progress::NoBoard,
        };
        match (&attempt.ending, &attempt.puzzle) {
            (Ending::Failed(error), _) => Event::Failed(Fault::of(error), progress),
            (Ending::Verdict(verdict), _) if !verdict.won => Event::Rejected,
            (_, Some(puzzle)) if self.job.is_known(&puzzle.board) => Event::KnownBoard,
            _ => Event::Completed,
        }
    }

    fn update_history<W: Worker>(&mut self, slot: &Slot<W>, got_board: bool) {
        // A board that was fetched before the outage began does not end it.
        if let Some(outage) = self.outage.take_if(|outage| got_board && slot.start > outage.since) {
            info!("The site answers again, after {}.", rounded(slot.start - outage.since));
        }
        self.history.has_seen_board |= got_board;
        self.history.outage = self.outage.map_or(Duration::ZERO, |outage| outage.since.elapsed());
        self.history.other_browsers = slot.worker.other_browsers();
    }
}

fn stop_error(decision: Decision, ending: Ending) -> Option<RunError> {
    let Decision::Stop(cause) = decision else { return None };
    let message = ending.message();
    let source = if let Ending::Failed(error) = ending { Some(error) } else { None };
    match cause {
        StopCause::ThisError => source.map(RunError::Game),
        StopCause::Outage(waited) => source.map(|source| RunError::Outage { waited, source }),
        StopCause::FailuresInARow(games) => {
            Some(RunError::TooManyFailures { games, message, source })
        }
        StopCause::KnownBoardsInARow(boards) => Some(RunError::NoNewBoards(boards)),
    }
}

impl Task {
    fn new(request: Request) -> Self {
        Self { request, attempts: 0, timeline: String::new(), history: GameHistory::default() }
    }

    fn add(&mut self, attempt: &Attempt, event: Event) {
        self.attempts += u32::from(!matches!(event, Event::Failed(Fault::Held, _)));
        self.timeline += &attempt.timeline;
        self.timeline +=
            &timeline_entry(&format!("{}: {}", attempt.ending.outcome(), attempt.ending.message()));
        let Some(puzzle) = &attempt.puzzle else { return };
        self.request.puzzle = Some(puzzle.clone());
        // The site may have counted this puzzle, so no other may take its place in the record.
        if attempt.pressed_done {
            self.request.id = puzzle.id.or(self.request.id);
            self.request.date.clone_from(&puzzle.date);
        }
    }

    fn warn(&mut self, attempt: &Attempt, next: String) {
        warn!("{}; {next}", attempt.ending.message());
        self.timeline += &timeline_entry(&next);
    }

    /// A game that fails after a Done without an answer may have been won, and says so.
    fn note_lost_verdict(&self, attempt: &mut Attempt) {
        attempt.ending = match std::mem::take(&mut attempt.ending) {
            Ending::Failed(error) if self.history.lost_verdicts > 0 => {
                Ending::Failed(GameError::NoVerdict(Box::new(error)))
            }
            other => other,
        };
    }
}

impl<W: Worker> Slot<W> {
    fn new(worker: W) -> Self {
        Self {
            worker,
            task: None,
            start: Instant::now(),
            unfinished: HashMap::new(),
            retired: false,
        }
    }

    /// Makes one attempt at the task. With no task it closes the browser, to free its place.
    async fn work(mut self, hold: CancellationToken, stop: StopHandle) -> (Self, Option<Attempt>) {
        let Some(task) = &self.task else {
            self.worker.close(&stop).await;
            return (self, None);
        };
        self.start = Instant::now();
        let attempt = self.worker.attempt(&task.request, hold, &stop);
        let attempt = stop.now.run_until_cancelled(attempt).await;
        (self, attempt.flatten())
    }
}

#[cfg(test)]
mod tests;
