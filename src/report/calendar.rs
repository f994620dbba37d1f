//! The daily, weekly and monthly puzzles that were won, lost and missed.

use std::collections::{BTreeMap, BTreeSet};

use jiff::ToSpan;
use jiff::civil::Date;
use lightup_core::{Level, Size};
use serde::Serialize;

use crate::records::{Outcome, Record};

/// The latest so many dates of a level are shown.
const MAX_DATES: usize = 400;
const MAX_CALENDARS: usize = 30;

/// For each site and level, the dates that were asked for.
#[derive(Default)]
pub struct DatedGames(BTreeMap<(String, Level), BTreeMap<Date, Played>>);

/// The most that any game has shown of a date.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Played {
    /// The site may have no such puzzle.
    #[default]
    NotSeen,
    Lost,
    Won,
}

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
            let played = self.0.entry(key).or_default().entry(date).or_default();
            *played = (*played).max(match record.outcome {
                Outcome::Won => Played::Won,
                Outcome::Error if record.board.is_none() => Played::NotSeen,
                _ => Played::Lost,
            });
        }
    }

    pub fn calendars(&self, today: Date) -> Vec<Calendar> {
        let all =
            self.0.iter().map(|((site, level), played)| calendar(site, *level, played, today));
        all.filter(|calendar| !calendar.rows.is_empty()).collect()
    }
}

fn calendar(site: &str, level: Level, played: &BTreeMap<Date, Played>, today: Date) -> Calendar {
    let (row_format, day_format) = match level.size() {
        Size::Weekly => ("%Y", "%b %-d"),
        Size::Monthly => ("%Y", "%b"),
        _ => ("%b %Y", "%-d"),
    };
    let state = |date: Date| match played.get(&date) {
        Some(Played::Won) => (date, "won"),
        Some(_) => (date, "lost"),
        None => (date, "missed"),
    };
    let dates: Vec<_> = site_dates(level, played, today).into_iter().map(state).collect();
    let count = |state| dates.iter().filter(|(_, other)| *other == state).count();
    let shown = &dates[dates.len().saturating_sub(MAX_DATES)..];
    let row_name = |date: Date| date.strftime(row_format).to_string();
    let day = |&(date, state): &(Date, _)| Day {
        date,
        label: date.strftime(day_format).to_string(),
        state,
    };
    let rows = shown.chunk_by(|one, next| row_name(one.0) == row_name(next.0)).rev();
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

/// The dates of the puzzles that were seen, and those that the site must have had between them.
/// Nothing tells what it offered before the first or after the last.
fn site_dates(level: Level, played: &BTreeMap<Date, Played>, today: Date) -> BTreeSet<Date> {
    // Half a step keeps a gap from being filled just before a date that came out a little late.
    let (step, half_step) = match level.size() {
        Size::Weekly => (1.week(), 3.days()),
        Size::Monthly => (1.month(), 15.days()),
        _ => (1.day(), 0.days()),
    };
    let seen = played.iter().filter(|(_, played)| **played != Played::NotSeen);
    let seen: Vec<Date> = seen.map(|(&date, _)| date).collect();
    let mut dates = BTreeSet::from_iter(seen.clone());
    for &[earlier, later] in seen.array_windows() {
        let end = later.saturating_sub(half_step).min(today);
        dates.extend(earlier.series(step).take_while(|&date| date < end));
    }
    dates
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn only_the_dates_between_two_games_are_missed() {
        let mut games = DatedGames::default();
        for (level, day, outcome) in [
            ("daily", "2026-01-30", Outcome::Error),
            ("daily", "2026-01-30", Outcome::Won),
            ("daily", "2026-02-01", Outcome::Rejected),
            ("daily", "2026-02-02", Outcome::Error),
            ("weekly", "2026-01-19", Outcome::Won),
            ("weekly", "2026-01-21", Outcome::Error),
            ("monthly", "1980-01-01", Outcome::Won),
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
        assert_eq!(counts.collect::<Vec<_>>(), [(1, 1, 1, 2), (1, 0, 0, 1), (2, 0, 550, 34)]);
    }
}
