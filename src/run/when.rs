//! The timing of a run: once, `--every` so often, or daily `--at` a time.
//!
//! A schedule divides time into *periods*, and plays one batch of games, called a *round*, in each.

use std::time::Duration;

use jiff::civil::Time;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

/// When the games of a run are played.
#[derive(Clone, Debug)]
pub enum When {
    /// One round is played, and it begins at once.
    Once,
    /// A new period begins whenever this much time has passed.
    Every(Duration),
    /// A new period begins at this time each day. If daylight saving skips the time, the period
    /// begins an hour later. If daylight saving repeats the time, only its first occurrence counts.
    At(Time, TimeZone),
}

impl When {
    /// Returns the end of the period that began at `start`, or `None` if it never ends.
    pub fn period_end(&self, start: Timestamp) -> Option<Timestamp> {
        match self {
            Self::Once => None,
            Self::Every(length) => start.checked_add(*length).ok(),
            Self::At(time, zone) => occurrences_near(start, *time, zone).find(|&end| end > start),
        }
    }

    /// Returns the start of the period that contains `now`.
    ///
    /// `earlier_start` is the start of any earlier period. The periods of `--every` stay aligned to
    /// it, so they do not drift when a round begins late.
    pub fn period_start(&self, earlier_start: Timestamp, now: Timestamp) -> Timestamp {
        match self {
            Self::Once => now,
            Self::Every(length) => {
                let elapsed = now.duration_since(earlier_start).unsigned_abs();
                let nanos_into_period = elapsed.as_nanos() % length.as_nanos();
                now - Duration::from_nanos_u128(nanos_into_period)
            }
            Self::At(time, zone) => {
                let past_starts = occurrences_near(now, *time, zone).filter(|&start| start <= now);
                past_starts.last().unwrap_or(now)
            }
        }
    }
}

/// Returns the moments at which the clock in `zone` shows `time`, on four days in a row. The first
/// of those days is the day before `moment`.
fn occurrences_near(
    moment: Timestamp,
    time: Time,
    zone: &TimeZone,
) -> impl Iterator<Item = Timestamp> {
    let day_before = zone.to_datetime(moment).date() - 1.day();
    let days = day_before.series(1.day()).take(4);
    days.filter_map(move |day| zone.to_timestamp(day.to_datetime(time)).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks the UTC starts of the periods that follow `after`, for `--at 02:30` in Berlin.
    #[track_caller]
    fn assert_periods_start_at(after: &str, expected_starts: [&str; 3]) {
        let when = When::At("02:30".parse().unwrap(), TimeZone::get("Europe/Berlin").unwrap());
        let mut start = after.parse().unwrap();
        for expected in expected_starts {
            start = when.period_end(start).unwrap();
            assert_eq!(start.strftime("%m-%d %R").to_string(), expected);

            let late_in_period = start + 20.hours();
            assert_eq!(when.period_start(Timestamp::MIN, late_in_period), start);
        }
    }

    #[test]
    fn a_time_that_daylight_saving_skips_comes_an_hour_later() {
        // Berlin has no 02:30 on 28 March, so that period starts at 03:30, which is 01:30 UTC.
        assert_periods_start_at("2027-03-27T00:00Z", ["03-27 01:30", "03-28 01:30", "03-29 00:30"]);
    }

    #[test]
    fn a_time_that_daylight_saving_repeats_starts_only_one_period() {
        // Berlin has 02:30 twice on 31 October, at 00:30 and at 01:30 UTC.
        assert_periods_start_at("2027-10-30T00:00Z", ["10-30 00:30", "10-31 00:30", "11-01 01:30"]);
    }
}
