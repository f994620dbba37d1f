//! What has become of each puzzle, and so which may be played. It does no I/O.

use std::collections::HashMap;

use jiff::Timestamp;
use lightup_core::Level;

use super::{Outcome, Record};
use crate::site::PuzzleKey;

/// A puzzle gets this many Dones in a day that the site may have counted, and no more.
const MAX_DONES: u32 = 2;

#[derive(Clone, Debug, Default)]
pub struct Ledger(HashMap<PuzzleKey, Entry>);

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    state: PuzzleState,
    dones: u32,
    failures: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PuzzleState {
    #[default]
    Open,
    /// A game has taken it as far as Done, and has no verdict yet.
    InPlay,
    /// It has no win, and other puzzles are played in its place.
    SetAside,
    /// Only a dated puzzle is kept as won, since an ID may be played again.
    Won,
}

impl Ledger {
    /// Enters a finished game. `has_id` says whether the user has named the puzzle by its ID.
    pub fn add(&mut self, level: Level, record: &Record, has_id: bool, now: Timestamp) {
        let Some(name) = record.date.clone().or(record.board.clone()) else { return };
        let key = PuzzleKey(level, name);
        let has_verdict = matches!(record.outcome, Outcome::Won | Outcome::Rejected);
        let is_untouched = record.dones == 0 && self.state(&key) != PuzzleState::InPlay;
        if !level.is_dated() && has_verdict {
            self.0.remove(&key);
        }
        if !level.is_dated() && (has_verdict || is_untouched) {
            return;
        }
        let entry = self.0.entry(key).or_default();
        if record.outcome == Outcome::Won {
            entry.state = PuzzleState::Won;
        } else if !level.is_dated() && !has_id {
            entry.state = PuzzleState::SetAside;
        } else if record.is_within_a_day_of(now) {
            entry.dones += record.dones.clamp(has_verdict.into(), MAX_DONES);
            entry.failures += 1;
        }
    }

    /// Counts an attempt at a date that failed, so that the other dates go first.
    pub fn add_failure(&mut self, key: PuzzleKey) {
        self.0.entry(key).or_default().failures += 1;
    }

    pub fn set_state(&mut self, key: PuzzleKey, state: PuzzleState) {
        self.0.entry(key).or_default().state = state;
    }

    pub fn state(&self, key: &PuzzleKey) -> PuzzleState {
        self.entry(key).state
    }

    /// Whether the puzzle may get a Done, after so many in a game that is not yet entered.
    pub fn has_done_left(&self, key: &PuzzleKey, dones: u32) -> bool {
        self.entry(key).dones + dones < MAX_DONES
    }

    pub fn is_playable(&self, key: &PuzzleKey) -> bool {
        self.state(key) == PuzzleState::Open && self.has_done_left(key, 0)
    }

    /// The first playable date of those that have failed least.
    pub fn next_date(&self, level: Level, dates: &[String]) -> Option<String> {
        let keys = dates.iter().map(|date| PuzzleKey(level, date.clone()));
        let playable = keys.filter(|key| self.is_playable(key));
        playable.min_by_key(|key| self.entry(key).failures).map(|key| key.1)
    }

    fn entry(&self, key: &PuzzleKey) -> Entry {
        self.0.get(key).copied().unwrap_or_default()
    }
}
