//! Games, wins and times by level.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use lightup_core::Level;
use lightup_core::stats::quantile;
use serde::Serialize;

use super::{Outcome, Record};

#[derive(Clone, Default)]
pub struct Summary {
    /// Keyed so that levels sort by size, and names that this version does not know come too.
    levels: BTreeMap<(Option<Level>, String), GameTimes>,
}

/// The one way in which games are counted. One that lacks its verdict is no part of `games`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub games: usize,
    pub wins: usize,
    pub undecided: usize,
}

impl Tally {
    pub fn of(record: &Record) -> Self {
        let undecided = usize::from(record.lacks_verdict());
        Self { games: 1 - undecided, wins: (record.outcome == Outcome::Won).into(), undecided }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.undecided += other.undecided;
    }
}

#[derive(Clone, Default)]
struct GameTimes {
    tally: Tally,
    /// The milliseconds of each game that was won.
    wins: Vec<f64>,
    /// The same by the site's clock, where it gave a time.
    site_times: Vec<f64>,
}

#[derive(Debug, Serialize)]
pub struct SummaryRow {
    pub level: String,
    #[serde(flatten)]
    pub tally: Tally,
    /// Of the games that were won.
    pub median: String,
    pub p95: String,
    /// By the site's clock.
    pub site_best: String,
    pub site_median: String,
}

impl Summary {
    pub fn add(&mut self, record: &Record) {
        let level =
            self.levels.entry((record.level.parse().ok(), record.level.clone())).or_default();
        level.tally += Tally::of(record);
        if record.outcome == Outcome::Won {
            level.wins.push(record.timings_ms.total());
            level.site_times.extend(record.site_seconds.map(|seconds| 1000.0 * seconds));
        }
    }

    pub fn rows(&self) -> Vec<SummaryRow> {
        self.levels.iter().map(|((_, name), level)| level.clone().row(name)).collect()
    }

    pub fn total(&self) -> SummaryRow {
        let mut total = GameTimes::default();
        for level in self.levels.values() {
            total.tally += level.tally;
            total.wins.extend(&level.wins);
            total.site_times.extend(&level.site_times);
        }
        total.row("all")
    }
}

impl GameTimes {
    fn row(mut self, level: &str) -> SummaryRow {
        let time = |times: &mut [f64], share| quantile(times, share).map_or("-".into(), duration);
        SummaryRow {
            median: time(&mut self.wins, 0.5),
            p95: time(&mut self.wins, 0.95),
            site_best: time(&mut self.site_times, 0.0),
            site_median: time(&mut self.site_times, 0.5),
            level: level.into(),
            tally: self.tally,
        }
    }
}

/// The latest win on each site.
#[derive(Default)]
pub struct LastWins(BTreeMap<String, Record>);

impl LastWins {
    pub fn add(&mut self, record: &Record) {
        if record.outcome == Outcome::Won
            && self.on(&record.site).and_then(Record::timestamp) <= record.timestamp()
        {
            self.0.insert(record.site.clone(), record.clone());
        }
    }

    pub fn on(&self, site: &str) -> Option<&Record> {
        self.0.get(site)
    }

    pub fn on_any_site(&self) -> Option<&Record> {
        self.0.values().max_by_key(|win| win.timestamp())
    }
}

/// Milliseconds, for a person to read.
pub fn duration(ms: f64) -> String {
    match ms {
        ..1.0 => format!("{ms:.2} ms"),
        ..999.5 => format!("{ms:.0} ms"),
        _ => format!("{:.2} s", ms / 1000.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::Timings;

    #[test]
    fn levels_sort_by_size_and_only_wins_are_timed() {
        let record = |level: &str, outcome, click| Record {
            level: level.into(),
            outcome,
            timings_ms: Timings { click, ..Timings::default() },
            ..Record::default()
        };
        let records = [
            record("10x10-easy", Outcome::Error, 5.0),
            record("7x7-easy", Outcome::Won, 3000.0),
            record("7x7-easy", Outcome::Won, 1000.0),
            record("7x7-easy", Outcome::Rejected, 9000.0),
        ];
        let mut summary = Summary::default();
        records.iter().for_each(|record| summary.add(record));
        let line = |row: &SummaryRow| {
            format!(
                "{} {} {} {} {}",
                row.level, row.tally.games, row.tally.wins, row.median, row.p95
            )
        };
        assert_eq!(
            summary.rows().iter().map(line).collect::<Vec<_>>(),
            ["7x7-easy 3 2 2.00 s 2.90 s", "10x10-easy 1 0 - -"]
        );
        assert_eq!(line(&summary.total()), "all 4 2 2.00 s 2.90 s");
    }
}
