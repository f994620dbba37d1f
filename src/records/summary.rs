//! Counts games and wins, and summarizes their times, for each level.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use lightup_core::Level;
use lightup_core::stats::quantile;
use serde::Serialize;

use super::{Outcome, Record};

/// The counts and times of any number of games, grouped by level.
#[derive(Clone, Default)]
pub struct Summary {
    levels: BTreeMap<LevelKey, GameTimes>,
}

/// A level as a key that sorts by board size. Names that this version does not know sort first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct LevelKey {
    parsed: Option<Level>,
    name: String,
}

/// What a game counts as. The terminal, the report and `status` all use this, so their numbers
/// agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountsAs {
    Win,
    Failure,
    /// An answer was submitted and the site's verdict never arrived, so the game may have been won.
    Undecided,
}

impl CountsAs {
    pub fn of(record: &Record) -> Self {
        if record.outcome == Outcome::Won {
            Self::Win
        } else if record.lacks_verdict() {
            Self::Undecided
        } else {
            Self::Failure
        }
    }
}

/// A count of games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// The number of wins and failures together. Undecided games are not included.
    pub games: usize,
    pub wins: usize,
    /// The number of games that were submitted and got no verdict from the site.
    pub undecided: usize,
}

impl Tally {
    /// Returns the tally of a single game.
    pub fn of(record: &Record) -> Self {
        match CountsAs::of(record) {
            CountsAs::Win => Self { games: 1, wins: 1, undecided: 0 },
            CountsAs::Failure => Self { games: 1, wins: 0, undecided: 0 },
            CountsAs::Undecided => Self { games: 0, wins: 0, undecided: 1 },
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.undecided += other.undecided;
    }
}

/// The tally of some games, and the times of those that were won.
#[derive(Clone, Default)]
struct GameTimes {
    tally: Tally,
    /// The milliseconds of each win, as the bot measured them.
    bot_times: Vec<f64>,
    /// The milliseconds of each win for which the site reported a time.
    site_times: Vec<f64>,
}

/// One row of a summary table. Each time is formatted for display, and is `-` if there is none.
#[derive(Debug, Serialize)]
pub struct SummaryRow {
    pub level: String,
    #[serde(flatten)]
    pub tally: Tally,
    /// The median time of the wins, as the bot measured it.
    pub median: String,
    /// The 95th percentile of the times of the wins, as the bot measured them.
    pub p95: String,
    /// The shortest time that the site reported for a win.
    pub site_best: String,
    /// The median of the times that the site reported for the wins.
    pub site_median: String,
}

impl Summary {
    pub fn add(&mut self, record: &Record) {
        let key = LevelKey { parsed: record.level.parse().ok(), name: record.level.clone() };
        let level = self.levels.entry(key).or_default();
        level.tally += Tally::of(record);

        if record.outcome == Outcome::Won {
            level.bot_times.push(record.timings_ms.total());
            if let Some(seconds) = record.site_seconds {
                level.site_times.push(1000.0 * seconds);
            }
        }
    }

    /// Returns one row for each level, sorted by board size.
    pub fn rows(&self) -> Vec<SummaryRow> {
        self.levels.iter().map(|(key, times)| times.clone().into_row(&key.name)).collect()
    }

    /// Returns the row for all levels together.
    pub fn total(&self) -> SummaryRow {
        let mut total = GameTimes::default();
        for level in self.levels.values() {
            total.tally += level.tally;
            total.bot_times.extend(&level.bot_times);
            total.site_times.extend(&level.site_times);
        }
        total.into_row("all")
    }
}

impl GameTimes {
    fn into_row(mut self, level: &str) -> SummaryRow {
        SummaryRow {
            level: level.into(),
            tally: self.tally,
            median: format_quantile(&mut self.bot_times, 0.5),
            p95: format_quantile(&mut self.bot_times, 0.95),
            site_best: format_quantile(&mut self.site_times, 0.0),
            site_median: format_quantile(&mut self.site_times, 0.5),
        }
    }
}

/// Formats a quantile of `times`, such as the median for a `share` of 0.5. Returns `-` if there are
/// no times.
fn format_quantile(times: &mut [f64], share: f64) -> String {
    match quantile(times, share) {
        Some(ms) => duration(ms),
        None => "-".into(),
    }
}

/// The record of the latest win on each site.
#[derive(Default)]
pub struct LastWins(BTreeMap<String, Record>);

impl LastWins {
    /// Keeps the record if it is a win, unless a later win on its site is already known.
    pub fn add(&mut self, record: &Record) {
        if record.outcome != Outcome::Won {
            return;
        }
        let latest_so_far = self.on(&record.site).and_then(Record::timestamp);
        if record.timestamp() >= latest_so_far {
            self.0.insert(record.site.clone(), record.clone());
        }
    }

    /// Returns the latest win on `site`.
    pub fn on(&self, site: &str) -> Option<&Record> {
        self.0.get(site)
    }

    /// Returns the latest win of all.
    pub fn on_any_site(&self) -> Option<&Record> {
        self.0.values().max_by_key(|win| win.timestamp())
    }
}

/// Formats milliseconds for a person to read, such as `0.25 ms`, `40 ms` or `1.50 s`.
pub fn duration(ms: f64) -> String {
    match ms {
        ..1.0 => format!("{ms:.2} ms"),
        // From 999.5 upwards, whole milliseconds would be rounded to `1000 ms`.
        ..999.5 => format!("{ms:.0} ms"),
        _ => format!("{:.2} s", ms / 1000.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::Timings;

    fn game(level: &str, outcome: Outcome, milliseconds: f64) -> Record {
        let timings_ms = Timings { click: milliseconds, ..Timings::default() };
        Record { level: level.into(), outcome, timings_ms, ..Record::default() }
    }

    fn describe(row: &SummaryRow) -> String {
        let SummaryRow { level, tally, median, p95, .. } = row;
        format!("{level}: won {} of {}, median {median}, p95 {p95}", tally.wins, tally.games)
    }

    #[test]
    fn levels_sort_by_size_and_only_wins_are_timed() {
        let mut summary = Summary::default();
        summary.add(&game("10x10-easy", Outcome::Error, 5.0));
        summary.add(&game("7x7-easy", Outcome::Won, 3000.0));
        summary.add(&game("7x7-easy", Outcome::Won, 1000.0));
        summary.add(&game("7x7-easy", Outcome::Rejected, 9000.0));

        assert_eq!(
            summary.rows().iter().map(describe).collect::<Vec<_>>(),
            [
                "7x7-easy: won 2 of 3, median 2.00 s, p95 2.90 s",
                "10x10-easy: won 0 of 1, median -, p95 -",
            ]
        );
        assert_eq!(describe(&summary.total()), "all: won 2 of 4, median 2.00 s, p95 2.90 s");
    }
}
