//! One round of a plan, and the games that it still lacks.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use lightup_core::Level;
use serde::{Deserialize, Serialize};

use crate::records::BatchName;
use crate::run::options::Count;

/// A schedule stores its round, so a results file that is moved away makes it repeat no game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// The name by which its games are found in the results file.
    pub batch: BatchName,
    /// How many games of each ordinary level count.
    pub counted: BTreeMap<Level, u64>,
    /// The levels that have all their games.
    pub complete: BTreeSet<Level>,
}

impl Round {
    pub fn new(batch: BatchName) -> Self {
        Self { batch, counted: BTreeMap::new(), complete: BTreeSet::new() }
    }

    /// `None` is without end. A dated level lacks one game until it is complete.
    pub fn games_left(&self, level: Level, count: Count) -> Option<u64> {
        if self.complete.contains(&level) {
            return Some(0);
        }
        match count {
            _ if level.is_dated() => Some(1),
            Count::Games(games) => Some(u64::from(games).saturating_sub(self.counted(level))),
            Count::Forever => None,
        }
    }

    pub fn counted(&self, level: Level) -> u64 {
        self.counted.get(&level).copied().unwrap_or(0)
    }

    pub fn add_game(&mut self, level: Level, count: Count) {
        if level.is_dated() {
            self.complete.insert(level);
        } else {
            self.count_at_least(level, self.counted(level) + 1, count);
        }
    }

    pub fn count_at_least(&mut self, level: Level, games: u64, count: Count) {
        self.counted.insert(level, games.max(self.counted(level)));
        if self.games_left(level, count) == Some(0) {
            self.complete.insert(level);
        }
    }
}

/// When the current period began, by the wall clock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PeriodStart {
    pub time: Timestamp,
    /// While the clock is behind `time`, the earliest time that it has shown.
    pub behind_since: Option<Timestamp>,
}

impl PeriodStart {
    pub fn new(time: Timestamp) -> Self {
        Self { time, behind_since: None }
    }

    /// The start from which the period is measured. So a clock that is set back puts the next round
    /// off by one period at most, and repeats none when it is put right again.
    pub fn as_of(self, now: Timestamp) -> Timestamp {
        if now >= self.time { self.time } else { self.behind_since.unwrap_or(now).min(now) }
    }

    pub fn note_time(&mut self, now: Timestamp) {
        self.behind_since = (now < self.time).then(|| self.as_of(now));
    }
}
