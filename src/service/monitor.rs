//! Observes a run's events, and keeps the bot's state and its state file up to date.
//!
//! The events come from the *agenda*, which decides what is played and knows the bot's health. A
//! *round* is the games that a schedule plays in one period, and between rounds the schedule
//! *rests*.

use std::cell::{Cell, Ref, RefCell};

use jiff::Timestamp;
use strum::{Display, EnumMessage, VariantArray};
use tokio::sync::Notify;
use tracing::warn;

use super::notice::{Notice, Score};
use super::state::{Activity, State};
use crate::clock::{self, Now};
use crate::records::summary::Tally;
use crate::records::{Outcome, Record, StateFile};
use crate::run::agenda::{Agenda, Event, Health, HealthState, Work};

/// The events for which a schedule sends a notice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum NotifyOn {
    /// When trouble begins, each day while it lasts, and when it ends.
    #[default]
    Trouble,
    /// For trouble, and also after each round that won something.
    Rounds,
}

/// The owner of a running bot's state. The run and the messenger, which sends the notices, share
/// the monitor on one thread.
pub struct Monitor {
    state: RefCell<State>,
    health: RefCell<Health>,
    /// The file that the state is saved in, or `None` if the run has no results file.
    file: RefCell<Option<StateFile>>,
    /// Which notices to queue. This is `None` if the run has no `--notify` address, and then the
    /// notices that earlier runs have queued are left untouched.
    notify_on: Option<NotifyOn>,
    /// Whether the latest write of the state file failed. Only the first failure in a row is
    /// logged.
    last_write_failed: Cell<bool>,
    /// The signal for the messenger to check for notices. The monitor gives it at each heartbeat,
    /// and when a schedule begins to rest.
    pub wake_messenger: Notify,
}

impl Monitor {
    pub fn new(file: Option<StateFile>, state: State, notify_on: Option<NotifyOn>) -> Self {
        Self {
            state: RefCell::new(state),
            health: RefCell::default(),
            file: RefCell::new(file),
            notify_on,
            last_write_failed: Cell::new(false),
            wake_messenger: Notify::new(),
        }
    }

    pub fn state(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    /// Returns the name of the state file, or `None` if the state is not saved.
    pub fn file_name(&self) -> Option<String> {
        self.file.borrow().as_ref().map(|file| file.name.clone())
    }

    /// Returns the bot's health as of the latest event.
    pub fn health(&self) -> Ref<'_, Health> {
        self.health.borrow()
    }

    /// Updates and saves the state after `event`, which `agenda` has already applied.
    pub fn observe(&self, event: Event<'_>, agenda: &Agenda) {
        let moment = Now::read();
        let health = agenda.health(moment);
        self.update(|state, now| {
            self.keep_score(state, event);
            copy_progress(state, agenda, moment);
            copy_health(state, &health, now);
            if self.notify_on.is_some() {
                state.outbox.review(&health, now);
            }
        });
        self.health.replace(health);

        // The start and end of a round must survive a power cut, or the round could be repeated.
        if let Event::RoundBegan(_) | Event::Resting(_) = event {
            self.sync();
        }
        if let Event::Tick | Event::Resting(_) = event {
            self.wake_messenger.notify_one();
        }
    }

    /// Counts the games and wins of the current round, and queues a summary when the round ends.
    fn keep_score(&self, state: &mut State, event: Event<'_>) {
        match event {
            Event::GameEnded(game) => count_game(state, game.record),
            Event::Resting(_) => self.queue_round_summary(state),
            Event::RoundBegan(_) => {
                // One round may follow another with no rest between them.
                self.queue_round_summary(state);
                state.games = 0;
                state.wins = 0;
                state.won_dates.clear();
            }
            _ => {}
        }
    }

    /// Queues a notice with the round's score, if the user wants those and there are new wins.
    fn queue_round_summary(&self, state: &mut State) {
        if state.has_new_wins && self.notify_on == Some(NotifyOn::Rounds) {
            state.outbox.push(Notice::RoundEnded(score(state)));
        }
        state.has_new_wins = false;
    }

    /// Records that the run has ended.
    pub fn end_quietly(&self) {
        self.update(|state, _| state.activity = Activity::Ended);
    }

    /// Records that the run has ended, and queues a notice with its score if `--notify` is set.
    pub fn end_with_notice(&self) {
        self.update(|state, _| {
            state.activity = Activity::Ended;
            if self.notify_on.is_some() {
                state.outbox.push(Notice::BatchEnded(score(state)));
            }
        });
    }

    /// Calls `change` with the state and the current time, and then saves the state.
    pub fn update(&self, change: impl FnOnce(&mut State, Timestamp)) {
        let mut state = self.state.borrow_mut();
        let now = clock::now();
        state.heartbeat = now;
        change(&mut state, now);
        self.save(&state);
    }

    /// Writes the state file. A failure is only logged, because the games can go on without the
    /// file.
    fn save(&self, state: &State) {
        let Some(file) = &mut *self.file.borrow_mut() else { return };
        let written = file.write(state);
        if let Err(error) = &written
            && !self.last_write_failed.get()
        {
            let path = file.path().display().to_string();
            warn!("cannot write to {path}, which `status` and the next start need: {error}");
        }
        self.last_write_failed.set(written.is_err());
    }

    /// Flushes the state file to disk, so that it survives a power cut. A failure is ignored.
    pub fn sync(&self) {
        if let Some(file) = &*self.file.borrow() {
            let _ = file.sync();
        }
    }
}

/// Copies into the state how far the agenda has got.
fn copy_progress(state: &mut State, agenda: &Agenda, moment: Now) {
    state.games_left = agenda.games_left();
    state.round_due = agenda.period_end(moment);
    state.agenda = agenda.save();
}

/// Copies into the state what the bot is doing and which troubles it has.
fn copy_health(state: &mut State, health: &Health, now: Timestamp) {
    state.activity = match health.work {
        Work::RestingUntil(until) => Activity::Waiting { until },
        Work::Playing | Work::Finished => Activity::Playing {},
    };
    state.is_failing = health.state == HealthState::Failing;
    state.trouble = health.troubles.first().cloned();
    state.incidents.review(&health.troubles, now);
}

/// Adds a finished game to the score of the current round or batch.
fn count_game(state: &mut State, record: &Record) {
    state.games += Tally::of(record).games as u64;
    if record.outcome == Outcome::Won {
        state.wins += 1;
        state.has_new_wins = true;
        state.last_win = Some(record.into());
        if let Some(level) = record.played_level()
            && let Some(date) = &record.date
        {
            state.won_dates.entry(level).or_default().push(date.clone());
        }
    }
}

fn score(state: &State) -> Score {
    Score { wins: state.wins, games: state.games, dates: state.won_dates.clone() }
}
