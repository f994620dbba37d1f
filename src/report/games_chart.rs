//! The chart of games over time.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Serialize;

use crate::records::summary::Tally;

/// With fewer bars, a short batch would fill the chart as one slab.
const MIN_BARS: u64 = 36;
const MAX_BARS: u64 = 72;
const DAY: u64 = 24 * 60;
/// The minutes that a bar may stand for.
const BAR_WIDTHS: [(u64, &str); 9] = [
    (1, "a minute"),
    (5, "5 minutes"),
    (15, "15 minutes"),
    (60, "an hour"),
    (360, "6 hours"),
    (DAY, "a day"),
    (7 * DAY, "a week"),
    (30 * DAY, "30 days"),
    (365 * DAY, "a year"),
];

#[derive(Serialize)]
pub struct GamesChart {
    /// The time that each bar stands for, in words.
    each: &'static str,
    /// A stretch with no games has its bar too, so that an outage shows as a gap.
    bars: Vec<Bar>,
    /// The games of the tallest bar.
    most: usize,
    start: String,
    end: String,
}

#[derive(Serialize)]
struct Bar {
    start: String,
    #[serde(flatten)]
    tally: Tally,
}

impl GamesChart {
    /// `minutes` has the games by minutes since 1970. The chart ends with the last of them, or at
    /// `until` if that is later.
    pub fn new(
        minutes: &BTreeMap<u64, Tally>,
        until: Option<Timestamp>,
        label: impl Fn(Timestamp) -> String,
    ) -> Option<Self> {
        let first_minute = *minutes.keys().next()?;
        let until = until.map_or(0, |time| time.as_second().max(0) as u64 / 60);
        let last_minute = until.max(*minutes.keys().last()?);
        let fits = |(width, _): &(u64, &str)| last_minute / width - first_minute / width < MAX_BARS;
        let (width, each) = BAR_WIDTHS.into_iter().find(fits)?;

        let label = |minute: u64| {
            Timestamp::from_second(minute as i64 * 60).map(&label).unwrap_or_default()
        };
        let last_bar = last_minute / width;
        let first_bar = (first_minute / width).min(last_bar.saturating_sub(MIN_BARS - 1));
        let mut bars = Vec::new();
        for bar in first_bar..=last_bar {
            bars.push(Bar { start: label(bar * width), tally: Tally::default() });
        }
        for (minute, &tally) in minutes {
            bars[(minute / width - first_bar) as usize].tally += tally;
        }
        Some(Self {
            each,
            most: bars.iter().map(|bar| bar.tally.games).max()?,
            bars,
            start: label(first_bar * width),
            end: label(last_minute),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_games_of_one_minute_are_one_bar_of_many_and_the_time_since_is_a_gap() {
        let minutes = BTreeMap::from([(1000, Tally { games: 4, wins: 4, undecided: 0 })]);
        let twelve_minutes_later = Timestamp::from_second(1012 * 60).ok();
        for (until, place) in [(None, 35), (twelve_minutes_later, 23)] {
            let chart = GamesChart::new(&minutes, until, |time| time.to_string()).unwrap();
            let games: Vec<usize> = chart.bars.iter().map(|bar| bar.tally.games).collect();
            let mut expected = vec![0; 36];
            expected[place] = 4;
            assert_eq!(games, expected);
        }
    }
}
