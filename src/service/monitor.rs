//! Follows a run's events, and keeps the bot's state and its file up to date with them.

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

/// What a schedule tells its owner of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum NotifyOn {
    /// When trouble begins, lasts and ends.
    #[default]
    Trouble,
    /// That, and each round that won something.
    Rounds,
}

pub struct Monitor {
    state: RefCell<State>,
    health: RefCell<Health>,
    file: RefCell<Option<StateFile>>,
    /// It is `None` for a run without a receiver, which leaves the outbox as it has found it.
    notify_on: Option<NotifyOn>,
    is_unwritable: Cell<bool>,
    /// Wakes the messenger at each heartbeat, and when a schedule comes to rest.
    pub mail_time: Notify,
}

impl Monitor {
    pub fn new(file: Option<StateFile>, state: State, notify_on: Option<NotifyOn>) -> Self {
        Self {
            state: RefCell::new(state),
            health: RefCell::default(),
            file: RefCell::new(file),
            notify_on,
            is_unwritable: Cell::new(false),
            mail_time: Notify::new(),
        }
    }

    pub fn state(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    /// The name of the file that has the state.
    pub fn file_name(&self) -> Option<String> {
        self.file.borrow().as_ref().map(|file| file.name.clone())
    }

    /// As of the latest event.
    pub fn health(&self) -> Ref<'_, Health> {
        self.health.borrow()
    }

    pub fn observe(&self, event: Event<'_>, agenda: &Agenda) {
        let moment = Now::read();
        let health = agenda.health(moment);
        self.update(|state, now| {
            match event {
                Event::GameEnded(game) => count_game(state, game.record),
                Event::Resting(_) => self.sum_up_round(state),
                Event::RoundBegan(_) => {
                    self.sum_up_round(state);
                    state.games = 0;
                    state.wins = 0;
                    state.won_dates.clear();
                }
                _ => {}
            }
            state.activity = match health.work {
                Work::RestingUntil(until) => Activity::Waiting { until },
                Work::Playing | Work::Finished => Activity::Playing {},
            };
            state.games_left = agenda.games_left();
            state.is_failing = health.state == HealthState::Failing;
            state.trouble = health.troubles.first().cloned();
            state.incidents.review(&health.troubles, now);
            state.round_due = agenda.period_end(moment);
            state.agenda = agenda.save();
            if self.notify_on.is_some() {
                state.outbox.review(&health, now);
            }
        });
        self.health.replace(health);
        if let Event::RoundBegan(_) | Event::Resting(_) = event {
            self.sync();
        }
        if let Event::Tick | Event::Resting(_) = event {
            self.mail_time.notify_one();
        }
    }

    fn sum_up_round(&self, state: &mut State) {
        if std::mem::take(&mut state.has_new_wins) && self.notify_on == Some(NotifyOn::Rounds) {
            state.outbox.push(Notice::RoundEnded(score(state)));
        }
    }

    /// Notes that the run is over. `is_news` says whether the owner is to hear of that.
    pub fn end(&self, is_news: bool) {
        self.update(|state, _| {
            state.activity = Activity::Ended;
            if is_news && self.notify_on.is_some() {
                state.outbox.push(Notice::BatchEnded(score(state)));
            }
        });
    }

    /// Changes the state, and writes it. A write that fails stops no game.
    pub fn update(&self, change: impl FnOnce(&mut State, Timestamp)) {
        let mut state = self.state.borrow_mut();
        let now = clock::now();
        state.heartbeat = now;
        change(&mut state, now);
        let Some(file) = &mut *self.file.borrow_mut() else { return };
        let written = file.write(&*state);
        let has_warned = self.is_unwritable.replace(written.is_err());
        if let Err(error) = written
            && !has_warned
        {
            let path = file.path().display().to_string();
            warn!("cannot write to {path}, which `status` and the next start need: {error}");
        }
    }

    /// Makes the state outlast a power cut, if that can be done.
    pub fn sync(&self) {
        let _ = self.file.borrow().as_ref().map(StateFile::sync);
    }
}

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
