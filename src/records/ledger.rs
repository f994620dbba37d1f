//! Remembers what has happened to each puzzle, to decide which puzzles may still be played.
//!
//! A *dated* puzzle is the daily, weekly or monthly, and is known by its date. Every other puzzle
//! is *ordinary*, and is known by its board. A *submission* is a press of the site's Done button,
//! and the *verdict* is the site's answer to it. The ledger, which does no I/O, applies three
//! rules:
//!
//! - A dated puzzle that has been won is not played again.
//! - An ordinary puzzle that was submitted without a verdict is not played again, because the site
//!   may have counted it. Another puzzle is played in its place.
//! - A dated puzzle, or one that the user has asked for by ID, cannot be swapped for another. Such
//!   a puzzle is retried, with at most two submissions in 24 hours.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use lightup_core::Level;

use super::{Outcome, Record};
use crate::clock::DAY;
use crate::site::PuzzleKey;

/// The most submissions that one puzzle gets in 24 hours.
const MAX_SUBMISSIONS: u32 = 2;

/// What is known about the puzzles of one site.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    /// What the records of finished games say about each puzzle.
    entries: HashMap<PuzzleKey, Entry>,
    /// The puzzles that no new game may take for now, because another game is playing them or has
    /// just lost them.
    set_aside: HashSet<PuzzleKey>,
    /// For each dated puzzle, how many attempts have failed before they could submit an answer.
    misses: HashMap<PuzzleKey, usize>,
}

/// What the records say about one puzzle.
#[derive(Clone, Debug, PartialEq)]
enum Entry {
    /// A dated puzzle that has been won. Ordinary wins are not kept, since those puzzles may be
    /// played again.
    Won,
    /// An ordinary puzzle that was submitted without a verdict.
    Undecided,
    /// A dated puzzle, or one asked for by ID, with the games that have failed to win it.
    Lost(Vec<LostGame>),
}

/// A game that did not win its puzzle.
#[derive(Clone, Copy, Debug, PartialEq)]
struct LostGame {
    /// When the game ended.
    time: Timestamp,
    /// How many of the game's submissions the site may have counted.
    submissions: u32,
}

impl Ledger {
    /// Adds a finished game. `has_id` says whether the user asked for the puzzle by its ID.
    pub fn add(&mut self, level: Level, record: &Record, has_id: bool) {
        let Some(key) = record.puzzle_key(level) else { return };
        if level.is_dated() {
            self.add_dated_game(key, record);
        } else if record.has_verdict() {
            // The site has answered, so there is no doubt left that would keep games away.
            self.entries.remove(&key);
            self.set_aside.remove(&key);
        } else if record.dones > 0 {
            // The puzzle was submitted, and the site did not answer.
            if has_id {
                self.add_lost_game(key, record, record.dones);
            } else {
                self.entries.insert(key, Entry::Undecided);
            }
        }
    }

    fn add_dated_game(&mut self, key: PuzzleKey, record: &Record) {
        if record.outcome == Outcome::Won {
            self.misses.remove(&key);
            self.entries.insert(key, Entry::Won);
            return;
        }
        // A verdict proves that there was a submission, even if the record has not counted any.
        let submissions = if record.has_verdict() { record.dones.max(1) } else { record.dones };
        self.add_lost_game(key, record, submissions);
    }

    /// Adds a lost game to the puzzle's entry. A puzzle that is `Won` or `Undecided` stays so.
    fn add_lost_game(&mut self, key: PuzzleKey, record: &Record, submissions: u32) {
        let Some(time) = record.timestamp() else { return };
        let entry = self.entries.entry(key).or_insert(Entry::Lost(Vec::new()));
        if let Entry::Lost(games) = entry {
            games.push(LostGame { time, submissions: submissions.min(MAX_SUBMISSIONS) });
        }
    }

    /// Keeps new games away from a puzzle. A dated puzzle stays set aside until the next
    /// [`Self::reread`], and an ordinary puzzle until it has a verdict.
    pub fn set_aside(&mut self, key: PuzzleKey) {
        self.set_aside.insert(key);
    }

    /// Counts a failed attempt at a dated puzzle, so that [`Self::next_date`] prefers other dates.
    pub fn add_miss(&mut self, key: PuzzleKey) {
        *self.misses.entry(key).or_default() += 1;
    }

    /// Replaces the entries with those of `from_records`, a ledger that was just built from the
    /// results file. The file may hold games that other runs have played.
    pub fn reread(&mut self, from_records: &Self) {
        self.entries.clone_from(&from_records.entries);
        // Dated puzzles become playable again. Ordinary puzzles stay set aside, because a game that
        // is waiting for a retry may still need them.
        self.set_aside.retain(|key| !key.level.is_dated());
    }

    /// Returns a copy of the ledger that keeps only the lost games within 24 hours of `now`.
    ///
    /// A game that a wrong clock has dated further in the future is dropped too, so that it cannot
    /// block its puzzle for long.
    pub fn at(&self, now: Timestamp) -> Self {
        let mut ledger = self.clone();
        for entry in ledger.entries.values_mut() {
            if let Entry::Lost(games) = entry {
                games.retain(|game| now.duration_since(game.time).abs() < DAY);
            }
        }
        ledger.entries.retain(|_, entry| !matches!(entry, Entry::Lost(games) if games.is_empty()));
        ledger
    }

    /// Returns whether `key` is a dated puzzle that has been won.
    pub fn is_won(&self, key: &PuzzleKey) -> bool {
        self.entries.get(key) == Some(&Entry::Won)
    }

    /// Returns whether the puzzle has been set aside, or was submitted without a verdict.
    pub fn is_set_aside(&self, key: &PuzzleKey) -> bool {
        self.set_aside.contains(key) || self.entries.get(key) == Some(&Entry::Undecided)
    }

    /// Returns whether the puzzle may be submitted once more. `current_submissions` is the number
    /// made by the game in progress, which the ledger does not know about yet.
    pub fn has_submission_left(&self, key: &PuzzleKey, current_submissions: u32) -> bool {
        let earlier: u32 = self.lost_games(key).iter().map(|game| game.submissions).sum();
        earlier + current_submissions < MAX_SUBMISSIONS
    }

    /// Returns whether a new game may take the puzzle.
    pub fn is_playable(&self, key: &PuzzleKey) -> bool {
        !self.is_won(key) && !self.is_set_aside(key) && self.has_submission_left(key, 0)
    }

    /// Returns the playable date that has failed least often, or `None` if no date is playable. In
    /// a tie, the date that comes first in `dates` is chosen.
    pub fn next_date(&self, level: Level, dates: &[String]) -> Option<String> {
        let best = dates
            .iter()
            .map(|date| PuzzleKey { level, name: date.clone() })
            .filter(|key| self.is_playable(key))
            .min_by_key(|key| self.failure_count(key))?;
        Some(best.name)
    }

    /// Returns the number of the puzzle's lost games and failed attempts together.
    fn failure_count(&self, key: &PuzzleKey) -> usize {
        let misses = self.misses.get(key).copied().unwrap_or(0);
        self.lost_games(key).len() + misses
    }

    fn lost_games(&self, key: &PuzzleKey) -> &[LostGame] {
        match self.entries.get(key) {
            Some(Entry::Lost(games)) => games,
            _ => &[],
        }
    }

    /// Returns whether both ledgers have learned the same from their records.
    #[cfg(test)]
    pub fn has_same_entries(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}
