//! The part of the coordinator that needs no worker. It has the job read and write its files, and
//! brings every event to the agenda and then to the observer.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use lightup_core::Level;
use lightup_core::text::rounded;
use tokio::time::sleep;
use tracing::{info, warn};

use super::agenda::{Agenda, Effect, EndedGame, Event, Fault, GiveUp, Next, RecoveryProof, Scope};
use super::claims::Conflict;
use super::error::RunError;
use super::explanation::Explanation;
use super::failure::Failure;
use super::game_in_progress::GameInProgress;
use super::options::Count;
use super::plan::Plan;
use super::result_sink::{IfLocked, LevelEnd, NotReady, ResultSink, Saved};
use crate::clock::Now;
use crate::files::WriteError;
use crate::records::Refusal;

/// Other batches hold the lock of the results file for less than this, which is no news.
const MOMENT: Duration = Duration::from_secs(1);

/// Is given each event, and the agenda as that has left it.
pub trait EventListener: FnMut(Event<'_>, &Agenda) {}

impl<F: FnMut(Event<'_>, &Agenda)> EventListener for F {}

pub struct Bookkeeper<'a, J, O> {
    pub plan: Arc<Plan>,
    pub agenda: &'a mut Agenda,
    job: &'a mut J,
    observer: O,
    /// The error that a batch ends with.
    error: Option<RunError>,
    /// The refusal as its file has it.
    stored_refusal: Option<Refusal>,
    /// The lock that the user has been told of waiting for.
    announced_lock: Option<Failure>,
    announced_rest: Option<Timestamp>,
}

impl<'a, J: ResultSink, O: EventListener> Bookkeeper<'a, J, O> {
    pub fn new(plan: Arc<Plan>, agenda: &'a mut Agenda, job: &'a mut J, observer: O) -> Self {
        let mut desk = Self {
            plan,
            agenda,
            job,
            observer,
            error: None,
            stored_refusal: None,
            announced_lock: None,
            announced_rest: None,
        };
        desk.read_refusal();
        desk
    }

    pub fn report(&mut self, event: Event<'_>) -> Option<GiveUp> {
        let give_up = self.agenda.apply(event, Now::read());
        self.store_refusal();
        (self.observer)(event, self.agenda);
        give_up
    }

    /// Another run may have met a block, or lifted one.
    pub fn read_refusal(&mut self) {
        let stored = self.plan.store().and_then(|store| store.refusal(self.plan.key()));
        if let Some(refusal) = stored.filter(|new| Some(new) != self.stored_refusal.as_ref()) {
            self.stored_refusal = Some(refusal.clone());
            self.report(Event::RefusalRead(&refusal));
        }
    }

    fn store_refusal(&mut self) {
        let (Some(store), Some(refusal)) = (self.plan.store(), self.agenda.refusal()) else {
            return;
        };
        if self.stored_refusal.as_ref() == Some(refusal) {
            return;
        }
        self.stored_refusal = Some(refusal.clone());
        store.save_refusal(self.plan.key(), refusal);
    }

    /// Takes the steps that come before the first game, so that the library can tell its caller
    /// what there is to play.
    pub async fn get_ready(mut self) -> Result<(), RunError> {
        loop {
            match self.agenda.next(Now::read()) {
                Next::BeginRound(period_start) => {
                    self.report(Event::RoundBegan(period_start));
                }
                Next::Prepare(levels) => self.prepare(&levels),
                Next::WaitForLock(wait) => sleep(wait).await,
                _ => return self.close(),
            }
        }
    }

    pub fn prepare(&mut self, levels: &[Level]) {
        self.announced_rest = None;
        match self.job.prepare(levels, self.agenda.batch()) {
            Ok(history) => {
                self.announced_lock = None;
                self.read_refusal();
                self.report(Event::Prepared { levels, history: &history });
            }
            Err(NotReady::Claimed(conflict)) => self.wait_for_other_run(conflict),
            Err(NotReady::Locked(error)) => {
                if self.report_lock(&error).is_some() {
                    self.give_up(RunError::Unwritable(error));
                }
            }
            Err(NotReady::Failed(error)) => self.fail_to_save(error, RecoveryProof::Check),
        }
    }

    fn wait_for_other_run(&mut self, conflict: Conflict) {
        let message = match conflict {
            Conflict::Batch if self.plan.count() == Count::Forever => {
                // Don't wait for another run of this batch: it will never end.
                info!("Another run is playing this batch, and has no end.");
                for &level in self.plan.clone().levels() {
                    self.report(Event::NothingLeft(level));
                }
                return;
            }
            Conflict::Batch => "Another run is playing this batch. Waiting for it to end.".into(),
            Conflict::Level(level) => {
                format!("Another run is to play the {level}. Waiting until it has.")
            }
        };
        if self.announced_lock.replace(Failure::OtherRun) != Some(Failure::OtherRun) {
            info!("{message}");
        }
        let explanation = Explanation { message, advice: None };
        self.report_disk(Failure::OtherRun, Effect::Outage, RecoveryProof::Check, explanation);
    }

    fn report_lock(&mut self, error: &WriteError) -> Option<GiveUp> {
        let waited = self.agenda.age_of(Scope::Disk, Failure::Locked, Now::read());
        if waited >= Some(MOMENT) && self.announced_lock != Some(Failure::Locked) {
            self.announced_lock = Some(Failure::Locked);
            warn!("{error}; waiting for up to {}", rounded(self.agenda.lock_limit()));
        }
        self.report_disk(
            Failure::Locked,
            Effect::Outage,
            RecoveryProof::Check,
            self.plan.explain(error),
        )
    }

    fn fail_to_save(&mut self, error: RunError, ended_by: RecoveryProof) {
        let cause = if error.is_lock() { Failure::Locked } else { Failure::NotSaved };
        self.report_disk(cause, Effect::Fatal, ended_by, self.plan.explain(&error));
        self.give_up(error);
    }

    fn report_disk(
        &mut self,
        cause: Failure,
        effect: Effect,
        ended_by: RecoveryProof,
        explanation: Explanation,
    ) -> Option<GiveUp> {
        let fault = Fault::new(Scope::Disk, cause, effect, ended_by, explanation);
        self.report(Event::Failed(&fault))
    }

    pub fn begin(&mut self, level: Level) -> GameInProgress {
        self.job.begin(level, self.agenda.batch())
    }

    pub fn finish(&mut self, task: &mut GameInProgress) -> Option<LevelEnd> {
        task.conclude();
        self.job.finish(task)
    }

    pub fn end_level(&mut self, level: Level, end: LevelEnd) {
        let LevelEnd::Unplayable { cause, explanation, error } = end else {
            self.report(Event::NothingLeft(level));
            return;
        };
        let fault =
            Fault::new(Scope::Level(level), cause, Effect::Fatal, RecoveryProof::Win, explanation);
        self.report(Event::Failed(&fault));
        if let Some(error) = error {
            self.give_up(error);
        }
    }

    /// Writes the results of finished games. If one must wait for a lock, this says for how long.
    pub fn save(&mut self, is_hurried: bool) -> Option<Duration> {
        loop {
            let has_given_up = self.agenda.has_given_up_on(Scope::Disk);
            let if_locked =
                if is_hurried || has_given_up { IfLocked::Fail } else { IfLocked::Keep };
            match self.job.save_next(if_locked)? {
                Saved::Locked(error) => {
                    if self.report_lock(&error).is_none() {
                        return Some(self.agenda.wait_for_lock(Now::read()).unwrap_or_default());
                    }
                }
                Saved::Game { level, record, kept, error } => {
                    self.announced_lock = None;
                    // The fault goes first, or for a moment the bot would look well and finished.
                    if let Some(error) = error {
                        self.fail_to_save(error, RecoveryProof::SavedGame);
                    }
                    self.report(Event::GameEnded(EndedGame { level, record: &record, kept }));
                }
                Saved::Board(level) => {
                    self.report(Event::BoardCollected(level));
                }
                Saved::Failed(error) => self.fail_to_save(error, RecoveryProof::SavedGame),
            }
        }
    }

    /// Frees the locks of the levels that are neither open nor `in_play`.
    pub fn release_all_but(&mut self, in_play: impl Iterator<Item = Level>) {
        let needed: Vec<Level> = self.agenda.open().chain(in_play).collect();
        self.job.keep_only(&needed);
    }

    /// Tells the observer when the rest will end, unless it knows.
    pub fn rest_until(&mut self, time: Timestamp) {
        let is_known = |known: Timestamp| known.duration_until(time).unsigned_abs() < MOMENT;
        if !self.announced_rest.is_some_and(is_known) {
            self.announced_rest = Some(time);
            self.report(Event::Resting(time));
        }
    }

    /// Tells the observer why the agenda has given up, and keeps that for the end of a batch.
    pub fn give_up(&mut self, error: RunError) {
        self.report(Event::GaveUp(&error));
        if self.plan.is_schedule() {
            return;
        }
        // A batch returns one error, so any other is logged.
        let (returned, logged) = match self.error.take() {
            Some(earlier) if earlier.weight() >= error.weight() => (earlier, Some(error)),
            earlier => (error, earlier),
        };
        if let Some(logged) = logged.filter(|logged| logged.to_string() != returned.to_string()) {
            warn!("{logged}");
        }
        self.error = Some(returned);
    }

    /// Notes that no worker has returned for so long. That ends even a schedule.
    pub fn freeze(&mut self, silence: Duration) {
        let error = RunError::Stuck(silence);
        let explanation = self.plan.explain(&error);
        let fault = Fault::new(
            Scope::Browser,
            Failure::Frozen,
            Effect::Fatal,
            RecoveryProof::Check,
            explanation,
        );
        self.report(Event::Failed(&fault));
        self.error = Some(error);
    }

    pub fn is_frozen(&self) -> bool {
        matches!(self.error, Some(RunError::Stuck(_)))
    }

    /// How the run has ended.
    pub fn close(self) -> Result<(), RunError> {
        match (self.error, self.agenda.blocked_until(Now::read())) {
            (Some(error), _) => Err(error),
            (None, Some(time)) if !self.plan.is_schedule() => Err(RunError::StayingAway(time)),
            (None, _) => Ok(()),
        }
    }
}
