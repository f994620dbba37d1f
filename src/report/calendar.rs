//! The report's calendars, which show which daily, weekly and monthly puzzles were won, lost or
//! missed.
//!
//! Those puzzles are called *dated*, because each is known by its date. A date is *missed* if the
//! bot never played it, although it lies between two dates that the bot did play.

use std::collections::{BTreeMap, BTreeSet};

use jiff::ToSpan;
use jiff::civil::Date;
use lightup_core::{Level, Size};
use serde::Serialize;

use crate::records::{Outcome, Record};

/// The most dates that one calendar shows. Older dates are counted, but not shown.
const MAX_DATES: usize = 400;
/// The most calendars in a report. A damaged results file could name any number of sites.
const MAX_CALENDARS: usize = 30;

/// The results of all dated puzzles, grouped by site and level.
#[derive(Default)]
pub struct DatedGames(BTreeMap<(String, Level), ResultsByDate>);

/// The best result of each date that the bot has tried to play.
type ResultsByDate = BTreeMap<Date, GameResult>;

/// The result of a game at a dated puzzle. The variants are ordered from worst to best.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum GameResult {
    /// The game failed before it saw a board, so the site may have no puzzle for that date.
    #[default]
    NoBoard,
    Lost,
    Won,
}

/// The calendar of one level on one site.
#[derive(Serialize)]
pub struct Calendar {
    site: String,
    level: String,
    /// The rows, newest first. A row is a month of dailies, or a year of weeklies or monthlies.
    rows: Vec<Row>,
    won: usize,
    lost: usize,
    missed: usize,
}

/// One month or one year of a calendar.
#[derive(Serialize)]
struct Row {
    /// The row's heading, such as `Jan 2026`.
    name: String,
    days: Vec<Day>,
}

/// One puzzle's box in a calendar.
#[derive(Serialize)]
struct Day {
    date: Date,
    /// The text in the box, such as the day of the month.
    label: String,
    state: DayState,
}

/// How a date is shown. The serialized name is also the box's CSS class.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum DayState {
    Won,
    Lost,
    Missed,
}

impl DatedGames {
    /// Adds a game. A game of any puzzle other than a dated one is ignored.
    pub fn add(&mut self, record: &Record) {
        let Some(date) = record.date.as_deref().and_then(|date| date.parse().ok()) else { return };
        let Ok(level) = record.level.parse::<Level>() else { return };
        if !level.is_dated() {
            return;
        }
        let key = (record.site.clone(), level);
        if self.0.len() >= MAX_CALENDARS && !self.0.contains_key(&key) {
            return;
        }

        let result = match record.outcome {
            Outcome::Won => GameResult::Won,
            Outcome::Error if record.board.is_none() => GameResult::NoBoard,
            _ => GameResult::Lost,
        };
        let best = self.0.entry(key).or_default().entry(date).or_default();
        *best = result.max(*best);
    }

    /// Returns a calendar for each site and level that has at least one date to show.
    pub fn calendars(&self, today: Date) -> Vec<Calendar> {
        self.0
            .iter()
            .map(|((site, level), results)| Calendar::new(site, *level, results, today))
            .filter(|calendar| !calendar.rows.is_empty())
            .collect()
    }
}

impl Calendar {
    fn new(site: &str, level: Level, results: &ResultsByDate, today: Date) -> Self {
        let mut dates = Vec::new();
        for date in puzzle_dates(level, results, today) {
            let state = match results.get(&date) {
                Some(GameResult::Won) => DayState::Won,
                Some(GameResult::Lost | GameResult::NoBoard) => DayState::Lost,
                None => DayState::Missed,
            };
            dates.push((date, state));
        }

        let count = |wanted| dates.iter().filter(|(_, state)| *state == wanted).count();
        let first_shown = dates.len().saturating_sub(MAX_DATES);
        Self {
            site: site.into(),
            level: level.to_string(),
            rows: rows(level, &dates[first_shown..]),
            won: count(DayState::Won),
            lost: count(DayState::Lost),
            missed: count(DayState::Missed),
        }
    }
}

/// Groups `dates`, which are sorted oldest first, into rows. The newest row is returned first.
fn rows(level: Level, dates: &[(Date, DayState)]) -> Vec<Row> {
    let (row_format, day_format) = match level.size() {
        Size::Weekly => ("%Y", "%b %-d"),
        Size::Monthly => ("%Y", "%b"),
        _ => ("%b %Y", "%-d"),
    };

    let mut rows: Vec<Row> = Vec::new();
    for &(date, state) in dates {
        let name = date.strftime(row_format).to_string();
        let day = Day { date, label: date.strftime(day_format).to_string(), state };
        match rows.last_mut() {
            Some(row) if row.name == name => row.days.push(day),
            _ => rows.push(Row { name, days: vec![day] }),
        }
    }
    rows.reverse();
    rows
}

/// Returns the dates on which the site is known to have had a puzzle: those whose board the bot has
/// seen, and the regular dates in the gaps between them.
fn puzzle_dates(level: Level, results: &ResultsByDate, today: Date) -> BTreeSet<Date> {
    let (interval, half_interval) = match level.size() {
        Size::Weekly => (1.week(), 3.days()),
        Size::Monthly => (1.month(), 15.days()),
        _ => (1.day(), 0.days()),
    };
    let seen: Vec<Date> = results
        .iter()
        .filter(|(_, result)| **result != GameResult::NoBoard)
        .map(|(&date, _)| date)
        .collect();

    let mut dates = BTreeSet::from_iter(seen.clone());
    for &[earlier, later] in seen.array_windows() {
        // The gap ends half an interval early. Otherwise a weekly that appeared one day late would
        // make the day before it look like a missed puzzle.
        let gap_end = later.saturating_sub(half_interval).min(today);
        dates.extend(earlier.series(interval).take_while(|&date| date < gap_end));
    }
    dates
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    /// Returns the calendar for games of `level`, each given by its date and outcome. The records
    /// have no board, so an `Error` is a game that never saw its puzzle.
    fn calendar_of(level: &str, games: &[(&str, Outcome)]) -> Calendar {
        let mut dated_games = DatedGames::default();
        for &(date, outcome) in games {
            let date = Some(date.into());
            dated_games.add(&Record { level: level.into(), date, outcome, ..Record::default() });
        }
        let today = date(2026, 2, 3);
        let mut calendars = dated_games.calendars(today);
        assert_eq!(calendars.len(), 1);
        calendars.remove(0)
    }

    fn counts(calendar: &Calendar) -> String {
        format!("{} won, {} lost, {} missed", calendar.won, calendar.lost, calendar.missed)
    }

    fn row_names(calendar: &Calendar) -> Vec<&str> {
        calendar.rows.iter().map(|row| row.name.as_str()).collect()
    }

    #[test]
    fn only_a_date_between_two_played_dates_is_missed() {
        let calendar = calendar_of(
            "daily",
            &[
                ("2026-01-30", Outcome::Error),
                ("2026-01-30", Outcome::Won),
                // January 31 is not played.
                ("2026-02-01", Outcome::Rejected),
                ("2026-02-02", Outcome::Error),
            ],
        );
        assert_eq!(counts(&calendar), "1 won, 1 lost, 1 missed");
        assert_eq!(row_names(&calendar), ["Feb 2026", "Jan 2026"]);
    }

    #[test]
    fn a_date_whose_board_was_never_seen_is_left_out() {
        let calendar =
            calendar_of("weekly", &[("2026-01-19", Outcome::Won), ("2026-01-21", Outcome::Error)]);
        assert_eq!(counts(&calendar), "1 won, 0 lost, 0 missed");
        assert_eq!(row_names(&calendar), ["2026"]);
    }

    #[test]
    fn every_date_is_counted_but_only_the_latest_400_are_shown() {
        let calendar =
            calendar_of("monthly", &[("1980-01-01", Outcome::Won), ("2025-12-01", Outcome::Won)]);
        // The 46 years have 552 months, and the latest 400 of those begin in September 1992.
        assert_eq!(counts(&calendar), "2 won, 0 lost, 550 missed");
        let years: Vec<String> = (1992..=2025).rev().map(|year| year.to_string()).collect();
        assert_eq!(row_names(&calendar), years);
    }
}
