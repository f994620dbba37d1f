//! The time of day, which a simulation can tie to Tokio's paused clock.

use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

pub const DAY: SignedDuration = SignedDuration::from_hours(24);

#[cfg(not(test))]
pub fn now() -> Timestamp {
    Timestamp::now()
}

#[cfg(test)]
pub fn now() -> Timestamp {
    START.get().map_or_else(Timestamp::now, |(time, instant)| time + instant.elapsed())
}

/// A date, with or without a time. One that has no offset is in UTC.
pub fn parse(text: &str) -> Option<Timestamp> {
    let in_utc = || Offset::UTC.to_timestamp(text.trim().parse::<DateTime>().ok()?).ok();
    text.trim().parse().ok().or_else(in_utc)
}

/// RFC 3339, in UTC and whole seconds.
pub fn format(time: Timestamp) -> String {
    format!("{time:.0}")
}

/// Makes it `time` on this thread, from where it goes on with Tokio's clock.
#[cfg(test)]
pub fn set(time: Timestamp) {
    START.set(Some((time, tokio::time::Instant::now())));
}

#[cfg(test)]
thread_local! {
    static START: std::cell::Cell<Option<(Timestamp, tokio::time::Instant)>> =
        const { std::cell::Cell::new(None) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_with_any_offset_or_none() {
        for text in [
            "2026-01-31T00:00:00Z",
            "2026-01-31T07:00:00.5+07:00",
            "2026-01-30 19:00:00-0500",
            "2026-01-31 00:00",
            "2026-01-31",
        ] {
            assert_eq!(parse(text).map(format).as_deref(), Some("2026-01-31T00:00:00Z"), "{text}");
        }
    }
}
