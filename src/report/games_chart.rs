//! The report's bar chart of games over time.
//!
//! Times are counted in minutes since 1970. Each bar covers the same number of minutes, which is
//! its *width*, and bar number `n` begins at minute `n * width`.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Serialize;

use crate::records::summary::Tally;

/// The fewest bars in a chart. Without this minimum, a short batch would be one very wide bar.
const MIN_BARS: u64 = 36;
/// The most bars in a chart. The bars are made wider until they are no more than this many.
const MAX_BARS: u64 = 72;

const HOUR: u64 = 60;
const DAY: u64 = 24 * HOUR;

/// The time that one bar covers.
#[derive(Clone, Copy)]
struct BarWidth {
    minutes: u64,
    in_words: &'static str,
}

/// The widths to choose from, narrowest first.
const BAR_WIDTHS: [BarWidth; 9] = [
    BarWidth { minutes: 1, in_words: "a minute" },
    BarWidth { minutes: 5, in_words: "5 minutes" },
    BarWidth { minutes: 15, in_words: "15 minutes" },
    BarWidth { minutes: HOUR, in_words: "an hour" },
    BarWidth { minutes: 6 * HOUR, in_words: "6 hours" },
    BarWidth { minutes: DAY, in_words: "a day" },
    BarWidth { minutes: 7 * DAY, in_words: "a week" },
    BarWidth { minutes: 30 * DAY, in_words: "30 days" },
    BarWidth { minutes: 365 * DAY, in_words: "a year" },
];

/// The data from which the page's template draws the chart.
#[derive(Serialize)]
pub struct GamesChart {
    /// The time that each bar covers, such as `5 minutes`.
    bar_width: &'static str,
    /// The bars, oldest first. A period without games has an empty bar, so an outage shows as a
    /// gap.
    bars: Vec<Bar>,
    /// The number of games in the tallest bar.
    most_games: usize,
    /// The label at the left end of the time axis.
    start: String,
    /// The label at the right end of the time axis.
    end: String,
}

/// The games of one period.
#[derive(Serialize)]
struct Bar {
    /// The time at which the period begins, formatted for display.
    start: String,
    #[serde(flatten)]
    tally: Tally,
}

impl BarWidth {
    /// Returns the number of the bar that contains `minute`.
    fn bar_of(self, minute: u64) -> u64 {
        minute / self.minutes
    }
}

impl GamesChart {
    /// Builds the chart. It ends with the last game, or at `until` if that is later.
    ///
    /// Returns `None` if there are no games, or if they span too many years for the widest bars.
    pub fn new(
        games_by_minute: &BTreeMap<u64, Tally>,
        until: Option<Timestamp>,
        format_time: impl Fn(Timestamp) -> String,
    ) -> Option<Self> {
        let first_minute = *games_by_minute.keys().next()?;
        let mut last_minute = *games_by_minute.keys().last()?;
        if let Some(until_minute) = until.and_then(minutes_since_1970) {
            last_minute = last_minute.max(until_minute);
        }

        let width = BAR_WIDTHS
            .into_iter()
            .find(|width| width.bar_of(last_minute) - width.bar_of(first_minute) < MAX_BARS)?;
        let last_bar = width.bar_of(last_minute);
        // If the games need fewer than `MIN_BARS` bars, empty bars are added on the left.
        let first_bar = width.bar_of(first_minute).min(last_bar.saturating_sub(MIN_BARS - 1));

        let format_minute = |minute: u64| {
            Timestamp::from_second(minute as i64 * 60).map(&format_time).unwrap_or_default()
        };
        let mut bars = Vec::new();
        for number in first_bar..=last_bar {
            bars.push(Bar {
                start: format_minute(number * width.minutes),
                tally: Tally::default(),
            });
        }
        for (&minute, &tally) in games_by_minute {
            let index = (width.bar_of(minute) - first_bar) as usize;
            bars[index].tally += tally;
        }

        Some(Self {
            bar_width: width.in_words,
            most_games: bars.iter().map(|bar| bar.tally.games).max()?,
            bars,
            start: format_minute(first_bar * width.minutes),
            end: format_minute(last_minute),
        })
    }
}

/// Returns the whole minutes from the start of 1970 until `time`, or `None` for an earlier time.
pub fn minutes_since_1970(time: Timestamp) -> Option<u64> {
    let seconds = u64::try_from(time.as_second()).ok()?;
    Some(seconds / 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE_OF_GAMES: u64 = 1000;

    /// Returns the height of each bar in a chart of four games that were played within one minute.
    fn bar_heights(until: Option<Timestamp>) -> Vec<usize> {
        let games = BTreeMap::from([(MINUTE_OF_GAMES, Tally { games: 4, wins: 4, undecided: 0 })]);
        let chart = GamesChart::new(&games, until, |time| time.to_string()).unwrap();
        chart.bars.iter().map(|bar| bar.tally.games).collect()
    }

    fn empty_bars(count: usize) -> Vec<usize> {
        vec![0; count]
    }

    #[test]
    fn the_games_of_one_minute_are_the_last_of_36_bars() {
        assert_eq!(bar_heights(None), [empty_bars(35), vec![4]].concat());
    }

    #[test]
    fn the_time_since_the_last_game_is_shown_as_empty_bars() {
        let twelve_minutes_later =
            Timestamp::from_second((MINUTE_OF_GAMES as i64 + 12) * 60).unwrap();
        let expected = [empty_bars(23), vec![4], empty_bars(12)].concat();
        assert_eq!(bar_heights(Some(twelve_minutes_later)), expected);
    }
}
