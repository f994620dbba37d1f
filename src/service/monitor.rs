//! Keeps the state up to date as a run goes, and queues the messages that are due.

use std::cell::{Cell, Ref, RefCell};
use std::time::Duration;

use jiff::Timestamp;
use lightup_core::Level;
use tokio::sync::Notify;
use tracing::warn;

use super::state::{Activity, State};
use crate::clock;
use crate::play::GameError;
use crate::records::summary::Tally;
use crate::records::{Outcome, StateFile};
use crate::run::{Finished, Progress};
use crate::site::SiteError;

/// The oldest messages are dropped while the receiver is down, to keep this many.
const MAX_OUTBOX: usize = 10;
/// A run that ends on a 429 is followed by no other for this long.
const RATE_LIMIT_WAIT: Duration = Duration::from_secs(60);

pub struct Monitor {
    state: RefCell<State>,
    file: RefCell<Option<StateFile>>,
    pub(super) run: RefCell<Run>,
    keeps_messages: bool,
    is_unwritable: Cell<bool>,
    /// Whether this process has got anywhere yet.
    has_progressed: Cell<bool>,
    pub(super) has_mail: Notify,
}

/// How far the current or latest run has got.
#[derive(Default)]
pub(super) struct Run {
    /// The levels that it still plays.
    pub open: Vec<Level>,
    /// Those that it has left without all their games.
    pub failed: Vec<Level>,
    /// Since an attempt last ended, counted in heartbeats.
    pub idle: Duration,
    /// Whether it waits for another program's lock.
    pub is_blocked: bool,
    /// The games that it has finished.
    games: u64,
}

impl Monitor {
    pub(super) fn new(file: Option<StateFile>, state: State, keeps_messages: bool) -> Self {
        Self {
            state: RefCell::new(state),
            file: RefCell::new(file),
            run: RefCell::default(),
            keeps_messages,
            is_unwritable: Cell::new(false),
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
        state.set_time(now);
        let value = change(&mut state, now);
        if let Some(file) = &mut *self.file.borrow_mut() {
            let written = file.write(&*state);
            if let (false, Err(error)) = (self.is_unwritable.replace(written.is_err()), written) {
                let path = file.path().display().to_string();
                warn!("cannot write to {path}, which `status` and the next start need: {error}");
            }
        }
        value
    }

    /// Makes the state outlast a power cut, if that can be done.
    pub(super) fn sync(&self) {
        let _ = self.file.borrow().as_ref().map(StateFile::sync);
    }

    pub(super) fn begin_run(&self, levels: &[Level]) {
        self.run.replace(Run { open: levels.into(), is_blocked: true, ..Run::default() });
        self.update(|state, _| {
            state.activity = Activity::Playing {};
            levels.iter().for_each(|&level| state.trouble.begin_try(level));
        });
    }

    /// Takes note of what the batch reports.
    pub fn observe(&self, progress: Progress<'_>) {
        let mut run = self.run.borrow_mut();
        run.is_blocked = matches!(progress, Progress::Blocked);
        if run.is_blocked {
            return;
        }
        run.idle = Duration::ZERO;
        let is_result = matches!(progress, Progress::Finished(_) | Progress::NothingToPlay(_));
        self.has_progressed.update(|before| before || is_result);
        self.update(|state, now| match progress {
            Progress::Failed(level, error) => {
                state.trouble.add(Some(level), &format!("{level}: {error}"), false, now);
                if matches!(error, GameError::Site(SiteError::RateLimited)) {
                    state.stay_away_until = now + RATE_LIMIT_WAIT;
                }
            }
            Progress::Started(_, games) => state.games_left = games,
            Progress::Finished(game) => {
                run.games += u64::from(!game.is_replaced);
                state.games_left = game.games.map(|games| games.saturating_sub(run.games));
                count_game(state, game, now);
            }
            Progress::LevelOver(level, Some(failure)) => {
                run.open.retain(|&open| open != level);
                run.failed.push(level);
                state.trouble.add(Some(level), failure, true, now);
            }
            Progress::LevelOver(level, None) => {
                run.open.retain(|&open| open != level);
                state.trouble.complete(level, now);
                state.round.iter_mut().for_each(|round| round.complete.push(level.to_string()));
            }
            Progress::Blocked | Progress::NothingToPlay(_) => {}
        });
    }

    /// The heartbeat, which also queues any news.
    pub(super) fn tick(&self, since_last: Duration) {
        self.update(|state, now| {
            state.trouble.pass(since_last);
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
        state.trouble.failing().is_none() && (self.has_progressed.get() || !state.is_playing())
    }
}

fn count_game(state: &mut State, game: Finished<'_>, now: Timestamp) {
    let Finished { level, record, .. } = game;
    state.games += Tally::of(record).games as u64;
    if record.outcome != Outcome::Won {
        return state.trouble.add(Some(level), &record.failure(), false, now);
    }
    state.wins += 1;
    state.has_new_wins = true;
    state.last_win = Some(record.into());
    if game.is_saved {
        state.trouble.clear(level, now);
    }
}
