//! Keeps the state up to date as a run goes, and queues the messages that are due.

use std::cell::{Cell, Ref, RefCell};
use std::time::Duration;

use jiff::Timestamp;
use lightup_core::text::rounded;
use tokio::sync::Notify;
use tracing::debug;

use super::state::{Activity, State};
use super::state_file::StateFile;
use super::trouble::RUN;
use crate::clock;
use crate::records::Outcome;
use crate::run::{Finished, Progress};

/// The oldest messages are dropped while the receiver is down, to keep this many.
const MAX_OUTBOX: usize = 10;

pub struct Monitor {
    state: RefCell<State>,
    file: Option<StateFile>,
    /// How long a run may go without ending an attempt.
    patience: Duration,
    keeps_messages: bool,
    /// Whether this process has got anywhere yet.
    has_progressed: Cell<bool>,
    pub(super) has_mail: Notify,
}

impl Monitor {
    pub(super) fn new(
        file: Option<StateFile>,
        state: State,
        patience: Duration,
        keeps_messages: bool,
    ) -> Self {
        Self {
            state: RefCell::new(state),
            file,
            patience,
            keeps_messages,
            has_progressed: Cell::new(false),
            has_mail: Notify::new(),
        }
    }

    pub(super) fn state(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    /// Changes the state, and writes it. A write that fails stops no game.
    pub(super) fn update<T>(&self, change: impl FnOnce(&mut State, Timestamp) -> T) -> T {
        let mut state = self.state.borrow_mut();
        let now = clock::now();
        let value = change(&mut state, now);
        state.heartbeat = now;
        if let Some(Err(error)) = self.file.as_ref().map(|file| file.write(&state)) {
            debug!("the state cannot be written: {error}");
        }
        value
    }

    pub(super) fn sync(&self) {
        if let Some(Err(error)) = self.file.as_ref().map(StateFile::sync) {
            debug!("the state cannot be synced: {error}");
        }
    }

    pub(super) fn begin_run(&self) {
        self.update(|state, now| {
            state.activity = Activity::Playing { deadline: now + self.patience };
            state.games = 0;
            state.wins = 0;
        });
    }

    /// Takes note of what the batch reports.
    pub fn observe(&self, progress: Progress<'_>) {
        self.has_progressed.set(true);
        self.update(|state, now| {
            state.activity = Activity::Playing { deadline: now + self.patience };
            match progress {
                Progress::Failed(level, error) => {
                    state.trouble.add(&level.to_string(), &format!("{level}: {error}"), now);
                }
                Progress::NothingToPlay(level) => state.trouble.clear(&level.to_string(), now),
                Progress::Finished(game) => count_game(state, game, now),
            }
        });
    }

    /// The heartbeat. It also notices a run that is stuck, and queues any news.
    pub(super) fn tick(&self) {
        self.update(|state, now| {
            if state.is_overdue(now) {
                let message =
                    format!("the bot has got nowhere for over {}", rounded(self.patience));
                state.trouble.add(RUN, &message, now);
            }
            let news = state.trouble.take_news(now, state.is_playing());
            self.post(state, news);
        });
    }

    /// Queues a message for the owner.
    pub(super) fn post(&self, state: &mut State, message: Option<String>) {
        let Some(message) = message.filter(|_| self.keeps_messages) else { return };
        state.outbox.push_back(message);
        state.outbox.drain(..state.outbox.len().saturating_sub(MAX_OUTBOX));
        self.has_mail.notify_one();
    }

    /// A bot that has only just started has shown nothing yet.
    pub(super) fn is_well(&self) -> bool {
        let state = self.state();
        state.trouble.is_empty() && (self.has_progressed.get() || !state.is_playing())
    }
}

fn count_game(state: &mut State, game: Finished<'_>, now: Timestamp) {
    let record = game.record;
    let puzzle = record.date.iter().fold(record.level.clone(), |level, date| level + " " + date);
    state.games += u64::from(!game.is_replaced);
    if record.outcome != Outcome::Won {
        return state.trouble.add(&puzzle, &format!("{puzzle}: {}", record.message), now);
    }
    state.wins += 1;
    state.last_win = Some(record.into());
    state.trouble.clear(&record.level, now);
    state.trouble.clear(&puzzle, now);
    if game.is_saved {
        state.trouble.clear(RUN, now);
    }
}
