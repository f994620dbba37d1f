//! Games, wins and times by level.

use std::collections::BTreeMap;

use lightup_core::Level;
use lightup_core::stats::quantile;
use serde::Serialize;

use super::{Outcome, Record};

#[derive(Default)]
pub struct Summary {
    /// Keyed so that levels sort by size, and names that this version does not know come too.
    levels: BTreeMap<(Option<Level>, String), GameTimes>,
}

#[derive(Clone, Default)]
struct GameTimes {
    games: usize,
    /// The milliseconds of each game that was won.
    wins: Vec<f64>,
    /// The same by the site's clock, where it gave a time.
    site_times: Vec<f64>,
}

#[derive(Debug, Serialize)]
pub struct SummaryRow {
    pub level: String,
    pub games: usize,
    pub wins: usize,
    /// Of the games that were won.
    pub median: String,
    pub p95: String,
    /// By the site's clock.
    pub site_best: String,
    pub site_median: String,
}

impl Summary {
    pub fn add(&mut self, record: &Record) {
        let tally =
            self.levels.entry((record.level.parse().ok(), record.level.clone())).or_default();
        tally.games += 1;
        if record.outcome == Outcome::Won {
            tally.wins.push(record.timings_ms.total());
            tally.site_times.extend(record.site_seconds.map(|seconds| 1000.0 * seconds));
        }
    }

    pub fn games(&self, level: Level) -> u64 {
        self.levels.get(&(Some(level), level.to_string())).map_or(0, |tally| tally.games as u64)
    }

    pub fn rows(&self) -> Vec<SummaryRow> {
        self.levels.iter().map(|((_, level), tally)| tally.clone().row(level)).collect()
    }

    pub fn total(&self) -> SummaryRow {
        let mut total = GameTimes::default();
        for level in self.levels.values() {
            total.games += level.games;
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
            games: self.games,
            wins: self.wins.len(),
        }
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
            format!("{} {} {} {} {}", row.level, row.games, row.wins, row.median, row.p95)
        };
        assert_eq!(
            summary.rows().iter().map(line).collect::<Vec<_>>(),
            ["7x7-easy 3 2 2.00 s 2.90 s", "10x10-easy 1 0 - -"]
        );
        assert_eq!(line(&summary.total()), "all 4 2 2.00 s 2.90 s");
    }
}
