//! Hands games to workers, takes their results, and does what the retry policy says.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::time::{Instant, sleep_until};
use tracing::warn;

use super::retry::{Decision, Event, Fault, GameHistory, Limits, RunHistory, StopCause, decide};
use super::worker::Worker;
use super::{RunError, StopHandle};
use crate::play::{Attempt, Ending, Request};
use crate::puzzle::Board;
use crate::records::Outcome;
use crate::site::Level;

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
    history: GameHistory,
}

/// A worker, and what the coordinator knows of it.
struct Slot<'w> {
    worker: Worker<'w>,
    task: Option<Task>,
    ready_at: Instant,
    /// The site brings an unfinished game back, so the last one of each level is remembered.
    unfinished: HashMap<Level, Board>,
    retired: bool,
}

pub struct Coordinator<'a, J> {
    job: &'a mut J,
    stop: StopHandle,
    limits: Limits,
    /// What each worker waits between games.
    pause: Duration,
    history: RunHistory,
    /// Games that a retired worker left.
    returned: Vec<Task>,
    error: Option<RunError>,
}

impl<'a, J: Job> Coordinator<'a, J> {
    pub fn new(job: &'a mut J, limits: Limits, pause: Duration, stop: &StopHandle) -> Self {
        let (history, stop) = (RunHistory::default(), stop.child());
        Self { job, stop, limits, pause, history, returned: Vec::new(), error: None }
    }

    /// Runs the job to its end, and closes every browser however that comes.
    pub async fn run(mut self, workers: Vec<Worker<'_>>) -> Result<(), RunError> {
        let mut idle: Vec<Slot<'_>> = workers.into_iter().map(Slot::new).collect();
        let mut busy = FuturesUnordered::new();
        loop {
            idle.iter_mut().for_each(|slot| self.assign(slot));
            let can_start = |slot: &mut Slot<'_>| match slot.task {
                Some(_) => slot.ready_at <= Instant::now(),
                None => slot.worker.is_open(),
            };
            busy.extend(idle.extract_if(.., can_start).map(|slot| slot.work(self.stop.clone())));

            let next_start = idle.iter().filter(|it| it.task.is_some()).map(|it| it.ready_at).min();
            if busy.is_empty() && next_start.is_none() {
                return self.error.map_or(Ok(()), Err);
            }
            let (slot, attempt) = tokio::select! {
                Some(done) = busy.next() => done,
                () = sleep_until(next_start.unwrap_or_else(Instant::now)), if next_start.is_some() => continue,
                () = self.stop.soon.cancelled(), if next_start.is_some() => continue,
            };
            idle.push(self.handle(slot, attempt));
        }
    }

    /// Gives a free worker its next game, or takes its game away if the run is stopping.
    fn assign(&mut self, slot: &mut Slot<'_>) {
        if self.stop.soon.is_cancelled() {
            slot.task = None;
        } else if slot.task.is_none() && !slot.retired {
            slot.task = self.returned.pop().or_else(|| self.job.next().map(Task::new));
            if let Some(Task { request, .. }) = &mut slot.task {
                request.skip_board = slot.unfinished.remove(&request.level);
            }
        }
    }

    fn handle<'w>(&mut self, mut slot: Slot<'w>, attempt: Option<Attempt>) -> Slot<'w> {
        let (Some(mut task), Some(mut attempt)) = (slot.task.take(), attempt) else { return slot };
        task.attempts += 1;
        task.history.window_closed = attempt.was_shown && !slot.worker.is_open();
        self.history.boards_seen += u64::from(attempt.puzzle.is_some());
        self.history.other_browsers = slot.worker.other_browsers();

        let decision =
            decide(self.event(&attempt), &mut task.history, &mut self.history, self.limits);
        match decision {
            Decision::Retry(delay) => {
                // Jitter keeps workers that failed together from coming back together.
                let delay = delay.mul_f32(rand::random_range(1.0..2.0));
                warn!("{}; trying again in {:.1} s", attempt.ending.message(), delay.as_secs_f32());
                (slot.task, slot.ready_at) = (Some(task), Instant::now() + delay);
            }
            Decision::Retire => {
                warn!("going on with one job fewer: {}", attempt.ending.message());
                self.returned.push(Task::new(task.request));
                slot.retired = true;
            }
            Decision::Next | Decision::Stop(_) => {
                if let Some(puzzle) =
                    attempt.puzzle.as_ref().filter(|_| attempt.ending.outcome() != Outcome::Won)
                {
                    slot.unfinished.insert(task.request.level, puzzle.board.clone());
                }
                slot.ready_at = Instant::now() + self.pause;
                let saved = self.job.finish(&task, &mut attempt);
                if let Some(error) = saved.err().or_else(|| stop_error(decision, attempt.ending)) {
                    self.error.get_or_insert(error);
                    self.stop.stop_soon();
                }
            }
        }
        slot
    }

    fn event(&self, attempt: &Attempt) -> Event {
        match (&attempt.ending, &attempt.puzzle) {
            (Ending::Failed(error), _) => Event::Failed(Fault::of(error)),
            (Ending::Verdict(verdict), _) if !verdict.won => Event::Rejected,
            (_, Some(puzzle)) if self.job.is_known(&puzzle.board) => Event::KnownBoard,
            _ => Event::Completed,
        }
    }
}

fn stop_error(decision: Decision, ending: Ending) -> Option<RunError> {
    let Decision::Stop(cause) = decision else { return None };
    let message = ending.message();
    let source = if let Ending::Failed(error) = ending { Some(error) } else { None };
    match cause {
        StopCause::ThisError => source.map(RunError::Game),
        StopCause::FailuresInARow(games) => {
            Some(RunError::TooManyFailures { games, message, source })
        }
        StopCause::KnownBoardsInARow(boards) => Some(RunError::NoNewBoards(boards)),
    }
}

impl Task {
    fn new(request: Request) -> Self {
        Self { request, attempts: 0, history: GameHistory::default() }
    }
}

impl<'w> Slot<'w> {
    fn new(worker: Worker<'w>) -> Self {
        let (ready_at, unfinished) = (Instant::now(), HashMap::new());
        Self { worker, task: None, ready_at, unfinished, retired: false }
    }

    /// Makes one attempt at the task. With no task it closes the browser, to free its place.
    async fn work(mut self, stop: StopHandle) -> (Self, Option<Attempt>) {
        let Some(task) = &self.task else {
            self.worker.close(&stop).await;
            return (self, None);
        };
        let attempt = stop.now.run_until_cancelled(self.worker.attempt(&task.request, &stop)).await;
        (self, attempt.flatten())
    }
}
