//! Does the part of a run's work that needs no browser: its files and its events.
//!
//! The bookkeeper has a [`ResultSink`] read and write the files, and turns what happens there into
//! events. Every [`Event`] of the run passes through [`Bookkeeper::report`]. It goes first to the
//! [`Agenda`], which decides what is played next, and then to the [`EventListener`]. If the agenda
//! *gives up* on a fault, the bookkeeper keeps the error that the run will end with.
//!
//! The bookkeeper also keeps the *refusal file* in step with the agenda. That file lies beside the
//! results file and holds the site's latest challenge or block, so that all runs know about it.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use lightup_core::Level;
use lightup_core::text::rounded;
use tokio::time::sleep;
use tracing::{info, warn};

use super::agenda::{
    Agenda, EndedGame, Event, Fault, GiveUp, Next, RecoveryProof, Scope, Severity,
};
use super::error::RunError;
use super::explanation::Explanation;
use super::failure::Failure;
use super::game_in_progress::GameInProgress;
use super::locks::LockConflict;
use super::options::Count;
use super::plan::Plan;
use super::result_sink::{IfLocked, LevelEnd, PrepareError, ResultSink, SaveOutcome};
use crate::clock::Now;
use crate::files::WriteError;
use crate::records::Refusal;

/// The user is warned of a locked results file after this long. Other batches hold the lock for a
/// shorter time whenever they append a record, and that needs no warning.
const LOCK_WARNING_DELAY: Duration = Duration::from_secs(1);
/// The end of a schedule's rest is announced again only if it has moved by at least this much.
const REST_TOLERANCE: Duration = Duration::from_secs(1);

/// A callback that receives each event of a run, and the agenda after it has applied that event.
pub trait EventListener: FnMut(Event<'_>, &Agenda) {}

impl<F: FnMut(Event<'_>, &Agenda)> EventListener for F {}

/// Connects the agenda, the files and the listener of one run.
pub struct Bookkeeper<'a, Sink, Listener> {
    pub plan: Arc<Plan>,
    pub agenda: &'a mut Agenda,
    sink: &'a mut Sink,
    listener: Listener,
    /// The error that the run will end with.
    error: Option<RunError>,
    /// The contents of the refusal file when this run last read or wrote it.
    stored_refusal: Option<Refusal>,
    /// The kind of lock that the run has logged a wait for, so that it logs each wait only once.
    announced_lock: Option<Failure>,
    /// The end of the rest that the listener has been told about, so that it is told only once.
    announced_rest: Option<Timestamp>,
}

impl<'a, Sink: ResultSink, Listener: EventListener> Bookkeeper<'a, Sink, Listener> {
    /// Creates a bookkeeper, and reads the refusal file into the agenda.
    pub fn new(
        plan: Arc<Plan>,
        agenda: &'a mut Agenda,
        sink: &'a mut Sink,
        listener: Listener,
    ) -> Self {
        let mut bookkeeper = Self {
            plan,
            agenda,
            sink,
            listener,
            error: None,
            stored_refusal: None,
            announced_lock: None,
            announced_rest: None,
        };
        bookkeeper.read_refusal();
        bookkeeper
    }

    /// Passes an event to the agenda and then to the listener. Returns `Some` if the event makes
    /// the agenda give up on a fault.
    pub fn report(&mut self, event: Event<'_>) -> Option<GiveUp> {
        let give_up = self.agenda.apply(event, Now::read());
        self.write_refusal();
        (self.listener)(event, self.agenda);
        give_up
    }

    /// Reads the refusal file, and reports its contents if they have changed. Another run may have
    /// been blocked by the site, or may have found that the block is over.
    pub fn read_refusal(&mut self) {
        let Some(store) = self.plan.store() else { return };
        let Some(refusal) = store.refusal(self.plan.key()) else { return };
        if self.stored_refusal.as_ref() == Some(&refusal) {
            return;
        }
        self.stored_refusal = Some(refusal.clone());
        self.report(Event::RefusalRead(&refusal));
    }

    /// Writes the agenda's refusal to the refusal file, if it has changed.
    fn write_refusal(&mut self) {
        let Some(store) = self.plan.store() else { return };
        let Some(refusal) = self.agenda.refusal() else { return };
        if self.stored_refusal.as_ref() == Some(refusal) {
            return;
        }
        self.stored_refusal = Some(refusal.clone());
        store.save_refusal(self.plan.key(), refusal);
    }

    /// Follows the agenda up to the first game: begins the round, waits for the locks and reads the
    /// results file. The library does this in advance, so that it can say how many games remain.
    pub async fn prepare_until_first_game(mut self) -> Result<(), RunError> {
        loop {
            match self.agenda.next(Now::read()) {
                Next::BeginRound(period_start) => {
                    self.report(Event::RoundBegan(period_start));
                }
                Next::Prepare(levels) => self.prepare(&levels),
                Next::WaitForLock(wait) => sleep(wait).await,
                Next::CheckBrowser | Next::Play(_) | Next::Rest(_) | Next::Finished => {
                    return self.into_result();
                }
            }
        }
    }

    /// Checks the files, takes the locks for `levels` and reads the earlier games. The outcome,
    /// good or bad, is reported as an event.
    pub fn prepare(&mut self, levels: &[Level]) {
        self.announced_rest = None;
        match self.sink.prepare(levels, self.agenda.batch_name()) {
            Ok(history) => {
                self.announced_lock = None;
                self.read_refusal();
                self.report(Event::Prepared { levels, history: &history });
            }
            Err(PrepareError::OtherRun(conflict)) => self.report_other_run(conflict),
            Err(PrepareError::Locked(error)) => {
                let give_up = self.report_locked_file(&error);
                if give_up.is_some() {
                    self.give_up(RunError::Unwritable(error));
                }
            }
            Err(PrepareError::Failed(error)) => self.give_up_on_disk(error, RecoveryProof::Check),
        }
    }

    /// Reports that another run is playing the same games, which makes this run wait for it.
    fn report_other_run(&mut self, conflict: LockConflict) {
        // With `--count forever`, don't wait for another run of this batch: it may never end.
        if conflict == LockConflict::Batch && self.plan.count() == Count::Forever {
            info!("Another run is playing this batch and may never finish, so this run ends.");
            let plan = self.plan.clone();
            for &level in plan.levels() {
                self.report(Event::NothingLeft(level));
            }
            return;
        }

        let message = match conflict {
            LockConflict::Batch => {
                "Another run is playing this batch. Waiting for it to end.".into()
            }
            LockConflict::Level(level) => {
                format!("Another run is playing the {level}. Waiting for it to finish.")
            }
        };
        if self.announced_lock != Some(Failure::OtherRun) {
            self.announced_lock = Some(Failure::OtherRun);
            info!("{message}");
        }
        self.report_lock_wait(Failure::OtherRun, Explanation { message, advice: None });
    }

    /// Reports that another program has locked the file that the results go to. Returns `Some` if
    /// the agenda gives up waiting for the lock.
    fn report_locked_file(&mut self, error: &WriteError) -> Option<GiveUp> {
        let waited = self.agenda.hold_age(Scope::Disk, Failure::Locked, Now::read());
        let has_waited_long = waited.is_some_and(|waited| waited >= LOCK_WARNING_DELAY);
        if has_waited_long && self.announced_lock != Some(Failure::Locked) {
            self.announced_lock = Some(Failure::Locked);
            warn!("{error}; waiting for up to {}", rounded(self.agenda.lock_timeout()));
        }
        self.report_lock_wait(Failure::Locked, self.plan.explain(error))
    }

    /// Reports a lock as an outage of the disk, which makes the agenda wait and try again. Returns
    /// `Some` if the agenda gives up instead.
    fn report_lock_wait(&mut self, cause: Failure, explanation: Explanation) -> Option<GiveUp> {
        let fault =
            Fault::new(Scope::Disk, cause, Severity::Outage, RecoveryProof::Check, explanation);
        self.report(Event::Failed(&fault))
    }

    /// Reports a fatal error in reading or writing a file. `ended_by` is what has to work before
    /// the fault counts as over.
    fn give_up_on_disk(&mut self, error: RunError, ended_by: RecoveryProof) {
        let cause = if error.is_locked() { Failure::Locked } else { Failure::NotSaved };
        let explanation = self.plan.explain(&error);
        let fault = Fault::new(Scope::Disk, cause, Severity::Fatal, ended_by, explanation);
        self.report(Event::Failed(&fault));
        self.give_up(error);
    }

    /// Creates a new game of `level` in the current round.
    pub fn begin_game(&mut self, level: Level) -> GameInProgress {
        self.sink.begin_game(level, self.agenda.batch_name())
    }

    /// Queues the result of a game that is over, for [`Self::save_finished_games`] to write.
    /// Returns `Some` if the game shows that no more games can be played at its level.
    pub fn finish_game(&mut self, game: &mut GameInProgress) -> Option<LevelEnd> {
        game.note_missing_verdict();
        self.sink.finish_game(game)
    }

    /// Reports that no more games can be played at `level`, and why.
    pub fn end_level(&mut self, level: Level, end: LevelEnd) {
        match end {
            LevelEnd::Complete => {
                self.report(Event::NothingLeft(level));
            }
            LevelEnd::Unplayable { cause, explanation, error } => {
                let scope = Scope::Level(level);
                let fault =
                    Fault::new(scope, cause, Severity::Fatal, RecoveryProof::Win, explanation);
                self.report(Event::Failed(&fault));
                if let Some(error) = error {
                    self.give_up(error);
                }
            }
        }
    }

    /// Writes the queued results of finished games, and reports each.
    ///
    /// Returns `None` once the queue is empty. If the file is locked, it returns how long to wait
    /// before calling this again.
    pub fn save_finished_games(&mut self, if_locked: IfLocked) -> Option<Duration> {
        loop {
            // Once the agenda has given up on the disk, a lock is no longer waited for.
            let has_given_up = self.agenda.has_given_up_on(Scope::Disk);
            let if_locked = if has_given_up { IfLocked::Fail } else { if_locked };
            let Some(outcome) = self.sink.save_next(if_locked) else { break };
            match outcome {
                SaveOutcome::Locked(error) => {
                    let give_up = self.report_locked_file(&error);
                    if give_up.is_none() {
                        return Some(self.agenda.wait_for_lock(Now::read()).unwrap_or_default());
                    }
                    // The agenda has now given up on the disk, so the next pass tries the same
                    // result with `IfLocked::Fail`, which takes it out of the queue.
                }
                SaveOutcome::Game { level, record, saved_parts, error } => {
                    self.announced_lock = None;
                    // The error is reported before the game. Otherwise the listener would briefly
                    // see a run that has finished with nothing wrong.
                    if let Some(error) = error {
                        self.give_up_on_disk(error, RecoveryProof::SavedGame);
                    }
                    let game = EndedGame { level, record: &record, saved_parts };
                    self.report(Event::GameEnded(game));
                }
                SaveOutcome::Board(level) => {
                    self.report(Event::BoardCollected(level));
                }
                SaveOutcome::Failed(error) => self.give_up_on_disk(error, RecoveryProof::SavedGame),
            }
        }
        None
    }

    /// Releases the locks of every level that the agenda is no longer playing, except for the
    /// `levels_in_play`, which still have unfinished games.
    pub fn release_unneeded_locks(&mut self, levels_in_play: impl Iterator<Item = Level>) {
        let needed_levels: Vec<Level> = self.agenda.open_levels().chain(levels_in_play).collect();
        self.sink.release_all_except(&needed_levels);
    }

    /// Tells the listener that the schedule rests until `until`, unless it has already been told.
    pub fn announce_rest(&mut self, until: Timestamp) {
        if let Some(announced) = self.announced_rest
            && announced.duration_until(until).unsigned_abs() < REST_TOLERANCE
        {
            return;
        }
        self.announced_rest = Some(until);
        self.report(Event::Resting(until));
    }

    /// Tells the listener why the agenda has given up. A batch also keeps the error, to return it
    /// when the run ends. A schedule does not, because it will try again.
    pub fn give_up(&mut self, error: RunError) {
        self.report(Event::GaveUp(&error));
        if self.plan.is_schedule() {
            return;
        }
        let Some(earlier) = self.error.take() else {
            self.error = Some(error);
            return;
        };

        // A batch can return only one error. It keeps the more important one, and logs the other.
        let (kept, discarded) =
            if error.priority() > earlier.priority() { (error, earlier) } else { (earlier, error) };
        if discarded.to_string() != kept.to_string() {
            warn!("{discarded}");
        }
        self.error = Some(kept);
    }

    /// Records that the run is frozen, because no worker has replied for the time `silence`. This
    /// is the only fault that ends a schedule.
    pub fn mark_frozen(&mut self, silence: Duration) {
        let error = RunError::Frozen(silence);
        let explanation = self.plan.explain(&error);
        let fault = Fault::new(
            Scope::Browser,
            Failure::Frozen,
            Severity::Fatal,
            RecoveryProof::Check,
            explanation,
        );
        self.report(Event::Failed(&fault));
        self.error = Some(error);
    }

    /// Returns whether [`Self::mark_frozen`] has been called.
    pub fn is_frozen(&self) -> bool {
        matches!(self.error, Some(RunError::Frozen(_)))
    }

    /// Returns the result of the run. It is an error if the run has frozen, if a batch has given
    /// up, or if the site's block has kept a batch from playing its remaining games.
    pub fn into_result(self) -> Result<(), RunError> {
        if let Some(error) = self.error {
            return Err(error);
        }
        if !self.plan.is_schedule()
            && let Some(until) = self.agenda.blocked_until(Now::read())
        {
            return Err(RunError::StayingAway(until));
        }
        Ok(())
    }
}
