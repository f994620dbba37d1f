//! What has become of each puzzle, and so which may be played. It does no I/O.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use lightup_core::Level;

use super::{Outcome, Record};
use crate::clock::DAY;
use crate::site::PuzzleKey;

/// A puzzle gets this many Dones in a day that the site may have counted, and no more.
const MAX_DONES: u32 = 2;

#[derive(Clone, Debug, Default)]
pub struct Ledger {
    /// What the records say.
    entries: HashMap<PuzzleKey, Entry>,
    /// The puzzles that no new game is to take for now: another game has them, or has just lost them.
    set_aside: HashSet<PuzzleKey>,
    /// How many attempts have failed to open each date.
    misses: HashMap<PuzzleKey, usize>,
}

#[derive(Clone, Debug, PartialEq)]
enum Entry {
    /// Only a dated puzzle is kept as won, since an ID may be played again.
    Won,
    /// An ordinary puzzle that the site may have counted. Other puzzles are played in its place.
    Undecided,
    /// A puzzle that no other can replace, with the games that have failed to win it.
    Lost(Vec<LostGame>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct LostGame {
    time: Timestamp,
    dones: u32,
}

impl Ledger {
    /// Enters a finished game. `has_id` says whether the user has named the puzzle by its ID.
    pub fn add(&mut self, level: Level, record: &Record, has_id: bool) {
        let Some(key) = record.puzzle_key(level) else { return };
        let has_verdict = matches!(record.outcome, Outcome::Won | Outcome::Rejected);
        if level.is_dated() && record.outcome == Outcome::Won {
            self.misses.remove(&key);
            self.entries.insert(key, Entry::Won);
        } else if level.is_dated() {
            self.add_lost_game(key, record, record.dones.max(has_verdict.into()));
        } else if has_verdict {
            self.entries.remove(&key);
            self.set_aside.remove(&key);
        } else if record.dones > 0 && has_id {
            self.add_lost_game(key, record, record.dones);
        } else if record.dones > 0 {
            self.entries.insert(key, Entry::Undecided);
        }
    }

    fn add_lost_game(&mut self, key: PuzzleKey, record: &Record, dones: u32) {
        let Some(time) = record.timestamp() else { return };
        if let Entry::Lost(games) = self.entries.entry(key).or_insert(Entry::Lost(Vec::new())) {
            games.push(LostGame { time, dones: dones.min(MAX_DONES) });
        }
    }

    /// Keeps new games from a puzzle: from a date until the records are read again, and from any
    /// other until it has its verdict.
    pub fn set_aside(&mut self, key: PuzzleKey) {
        self.set_aside.insert(key);
    }

    /// Counts an attempt at a date that failed, so that the other dates go first.
    pub fn add_miss(&mut self, key: PuzzleKey) {
        *self.misses.entry(key).or_default() += 1;
    }

    /// Takes what a new reading of the results file says, which may have other runs' games.
    pub fn reread(&mut self, from_records: &Self) {
        self.entries.clone_from(&from_records.entries);
        // The dates get another try. An ordinary puzzle may still be in a game that waits.
        self.set_aside.retain(|PuzzleKey(level, _)| !level.is_dated());
    }

    /// The ledger as it holds at `now`, without the games that were lost over a day ago. A record
    /// that a wrong clock has dated further ahead counts as such an old one.
    pub fn at(&self, now: Timestamp) -> Self {
        let mut ledger = self.clone();
        ledger.entries.retain(|_, entry| {
            let Entry::Lost(games) = entry else { return true };
            games.retain(|game| now.duration_since(game.time).abs() < DAY);
            !games.is_empty()
        });
        ledger
    }

    pub fn is_won(&self, key: &PuzzleKey) -> bool {
        self.entries.get(key) == Some(&Entry::Won)
    }

    pub fn is_set_aside(&self, key: &PuzzleKey) -> bool {
        self.set_aside.contains(key) || self.entries.get(key) == Some(&Entry::Undecided)
    }

    /// Whether the puzzle may get a Done, after so many in a game that is not yet entered.
    pub fn has_done_left(&self, key: &PuzzleKey, dones: u32) -> bool {
        let earlier: u32 = self.lost_games(key).iter().map(|game| game.dones).sum();
        earlier + dones < MAX_DONES
    }

    pub fn is_playable(&self, key: &PuzzleKey) -> bool {
        !self.is_won(key) && !self.is_set_aside(key) && self.has_done_left(key, 0)
    }

    /// The first playable date of those that have failed least.
    pub fn next_date(&self, level: Level, dates: &[String]) -> Option<String> {
        let keys = dates.iter().map(|date| PuzzleKey(level, date.clone()));
        let playable = keys.filter(|key| self.is_playable(key));
        let failures =
            |key: &PuzzleKey| self.lost_games(key).len() + self.misses.get(key).unwrap_or(&0);
        playable.min_by_key(failures).map(|PuzzleKey(_, date)| date)
    }

    fn lost_games(&self, key: &PuzzleKey) -> &[LostGame] {
        match self.entries.get(key) {
            Some(Entry::Lost(games)) => games,
            _ => &[],
        }
    }

    /// Whether both have learnt the same from records.
    #[cfg(test)]
    pub fn has_same_entries(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}
