//! The progress of one round, and the start of its period.
//!
//! A *round* plays the plan's games once: `--count` games of each ordinary level, and the puzzle of
//! each *dated* level (the daily, weekly or monthly). A schedule plays one round in each *period*,
//! such as every 6 hours.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use lightup_core::Level;
use serde::{Deserialize, Serialize};

use crate::records::BatchName;
use crate::run::options::Count;

/// The games that a round has played so far. A schedule stores this in its `.status` file, so it
/// repeats no game even if the results file is moved away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// The batch name that the round's records carry in the results file.
    pub batch: BatchName,
    /// For each ordinary level, how many games have counted towards `--count`.
    pub counted: BTreeMap<Level, u64>,
    /// The levels that need no more games.
    pub complete: BTreeSet<Level>,
}

impl Round {
    pub fn new(batch: BatchName) -> Self {
        Self { batch, counted: BTreeMap::new(), complete: BTreeSet::new() }
    }

    /// Returns how many more games `level` needs to reach `count`, or `None` if there is no limit.
    /// A dated level needs one game until it is complete, whatever the count.
    pub fn games_left(&self, level: Level, count: Count) -> Option<u64> {
        if self.complete.contains(&level) {
            return Some(0);
        }
        if level.is_dated() {
            return Some(1);
        }
        match count {
            Count::Games(games) => Some(u64::from(games).saturating_sub(self.counted(level))),
            Count::Forever => None,
        }
    }

    /// Returns how many games of an ordinary level have counted so far.
    pub fn counted(&self, level: Level) -> u64 {
        self.counted.get(&level).copied().unwrap_or(0)
    }

    /// Counts one more game of `level`, and marks the level complete if it needs no more.
    pub fn add_game(&mut self, level: Level, count: Count) {
        if level.is_dated() {
            self.complete.insert(level);
        } else {
            self.raise_counted_to(level, self.counted(level) + 1, count);
        }
    }

    /// Raises the number of counted games of `level` to `games`, but never lowers it. Marks the
    /// level complete if that reaches `count`.
    pub fn raise_counted_to(&mut self, level: Level, games: u64, count: Count) {
        self.counted.insert(level, games.max(self.counted(level)));
        if self.games_left(level, count) == Some(0) {
            self.complete.insert(level);
        }
    }
}

/// When the current period began, by the wall clock.
///
/// Someone may set the clock back to before that start. The period is then measured from the
/// earliest time that the clock has shown since, so the next round is delayed by one period at
/// most. The original start is kept, so no round is repeated when the clock is corrected.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PeriodStart {
    /// The original start of the period.
    pub time: Timestamp,
    /// The earliest time that the clock has shown since it was set back to before `time`. This is
    /// `None` while the clock is at or after `time`.
    pub behind_since: Option<Timestamp>,
}

impl PeriodStart {
    pub fn new(time: Timestamp) -> Self {
        Self { time, behind_since: None }
    }

    /// Returns the time from which the period is measured, when the clock shows `now`.
    pub fn effective_start(self, now: Timestamp) -> Timestamp {
        if now >= self.time {
            return self.time;
        }
        match self.behind_since {
            Some(earliest) => earliest.min(now),
            None => now,
        }
    }

    /// Updates `behind_since` with the time that the clock shows now.
    pub fn observe_clock(&mut self, now: Timestamp) {
        let is_clock_behind = now < self.time;
        self.behind_since = if is_clock_behind { Some(self.effective_start(now)) } else { None };
    }
}
