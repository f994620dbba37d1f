//! The daily, weekly and monthly puzzles that were won, lost and missed.

use std::collections::BTreeMap;

use jiff::civil::Date;
use jiff::{Span, ToSpan};
use lightup_core::{Level, Size};
use serde::Serialize;

use crate::records::{Outcome, Record};

/// The latest so many dates of a level are shown.
const MAX_DATES: usize = 400;
const MAX_CALENDARS: usize = 30;

/// For each site and level, the dates that were played, and whether they have a win.
#[derive(Default)]
pub struct DatedGames(BTreeMap<(String, Level), BTreeMap<Date, bool>>);

#[derive(Serialize)]
pub struct Calendar {
    site: String,
    level: String,
    /// Months of dailies, or years of the others. The newest comes first.
    rows: Vec<Row>,
    won: usize,
    lost: usize,
    missed: usize,
}

#[derive(Serialize)]
struct Row {
    name: String,
    days: Vec<Day>,
}

#[derive(Serialize)]
struct Day {
    date: Date,
    label: String,
    state: &'static str,
}

impl DatedGames {
    pub fn add(&mut self, record: &Record) {
        let date = record.date.as_deref().and_then(|date| date.parse().ok());
        let level = date.and(record.level.parse::<Level>().ok()).filter(|level| level.is_dated());
        let Some((date, level)) = date.zip(level) else { return };
        let key = (record.site.clone(), level);
        if self.0.len() < MAX_CALENDARS || self.0.contains_key(&key) {
            *self.0.entry(key).or_default().entry(date).or_default() |=
                record.outcome == Outcome::Won;
        }
    }

    pub fn calendars(&self, today: Date) -> Vec<Calendar> {
        self.0.iter().map(|((site, level), played)| calendar(site, *level, played, today)).collect()
    }
}

fn calendar(site: &str, level: Level, played: &BTreeMap<Date, bool>, today: Date) -> Calendar {
    let (step, row_format, day_format) = match level.size() {
        Size::Weekly => (1.week(), "%Y", "%b %-d"),
        Size::Monthly => (1.month(), "%Y", "%b"),
        _ => (1.day(), "%b %Y", "%-d"),
    };
    let dates = with_gaps(played, step, today);
    let dates = &dates[dates.len().saturating_sub(MAX_DATES)..];
    let count = |state| dates.iter().filter(|(_, other)| *other == state).count();
    let row_name = |date: Date| date.strftime(row_format).to_string();
    let day = |&(date, state): &(Date, _)| Day {
        date,
        label: date.strftime(day_format).to_string(),
        state,
    };
    let rows = dates.chunk_by(|one, next| row_name(one.0) == row_name(next.0)).rev();
    Calendar {
        site: site.into(),
        level: level.to_string(),
        rows: rows
            .map(|row| Row { name: row_name(row[0].0), days: row.iter().map(day).collect() })
            .collect(),
        won: count("won"),
        lost: count("lost"),
        missed: count("missed"),
    }
}

/// The dates that were played, each followed by those that came out before the next or by today.
fn with_gaps(played: &BTreeMap<Date, bool>, step: Span, today: Date) -> Vec<(Date, &'static str)> {
    let mut dates = Vec::new();
    let ends = played.keys().skip(1).copied().chain(today.tomorrow().ok());
    for ((&date, &is_won), end) in played.iter().zip(ends) {
        dates.push((date, if is_won { "won" } else { "lost" }));
        let gap = date.series(step).skip(1).take_while(|&missed| missed < end && missed <= today);
        dates.extend(gap.map(|missed| (missed, "missed")));
    }
    dates
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn the_gaps_follow_the_level_and_reach_until_today() {
        let mut games = DatedGames::default();
        for (level, day, outcome) in [
            ("daily", "2026-01-30", Outcome::Error),
            ("daily", "2026-01-30", Outcome::Won),
            ("daily", "2026-02-01", Outcome::Rejected),
            ("weekly", "2026-01-19", Outcome::Won),
            ("monthly", "2025-12-01", Outcome::Won),
        ] {
            games.add(&Record {
                level: level.into(),
                date: Some(day.into()),
                outcome,
                ..Record::default()
            });
        }
        let calendars = games.calendars(date(2026, 2, 3));
        let counts = calendars.iter().map(|one| (one.won, one.lost, one.missed, one.rows.len()));
        assert_eq!(counts.collect::<Vec<_>>(), [(1, 1, 3, 2), (1, 0, 2, 1), (1, 0, 2, 2)]);
    }
}
