//! When the rounds of a plan begin.

use std::time::Duration;

use jiff::civil::Time;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

#[derive(Clone, Debug)]
pub enum When {
    /// A batch, which is one round that begins at once.
    Once,
    Every(Duration),
    /// Each day. A time that daylight saving skips comes an hour later, and one that it repeats
    /// counts once.
    At(Time, TimeZone),
}

impl When {
    /// When the period ends that began at `start`. That of a batch has no end.
    pub fn period_end(&self, start: Timestamp) -> Option<Timestamp> {
        match self {
            Self::Once => None,
            Self::Every(every) => start.checked_add(*every).ok(),
            Self::At(time, zone) => times_around(*time, zone, start).find(|&end| end > start),
        }
    }

    /// The start of the period in which `now` lies, given that of an `earlier` one. Periods keep
    /// their time of day, however late their rounds begin.
    pub fn period_start(&self, earlier: Timestamp, now: Timestamp) -> Timestamp {
        match self {
            Self::Once => now,
            Self::Every(every) => {
                let passed = now.duration_since(earlier).unsigned_abs();
                now - Duration::from_nanos_u128(passed.as_nanos() % every.as_nanos())
            }
            Self::At(time, zone) => {
                times_around(*time, zone, now).filter(|&start| start <= now).last().unwrap_or(now)
            }
        }
    }
}

/// When it is `time`, from the day before `near` to two days after.
fn times_around(time: Time, zone: &TimeZone, near: Timestamp) -> impl Iterator<Item = Timestamp> {
    let days = (zone.to_datetime(near).date() - 1.day()).series(1.day()).take(4);
    days.filter_map(move |day| zone.to_timestamp(day.to_datetime(time)).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_of_day_comes_once_a_day_through_changes_of_daylight_saving() {
        let when = When::At("02:30".parse().unwrap(), TimeZone::get("Europe/Berlin").unwrap());
        for (after, starts) in [
            ("2027-03-27T00:00Z", ["03-27 01:30", "03-28 01:30", "03-29 00:30"]),
            ("2027-10-30T00:00Z", ["10-30 00:30", "10-31 00:30", "11-01 01:30"]),
        ] {
            let mut start = after.parse().unwrap();
            for expected in starts {
                start = when.period_end(start).unwrap();
                assert_eq!(start.strftime("%m-%d %R").to_string(), expected);
                assert_eq!(when.period_start(Timestamp::MIN, start + 20.hours()), start);
            }
        }
    }
}
