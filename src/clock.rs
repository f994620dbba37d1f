//! The two clocks: the wall clock, which a simulation can tie to Tokio's paused one, and the
//! monotonic clock.

use std::time::Duration;

use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use tokio::time::Instant;

pub const DAY: SignedDuration = SignedDuration::from_hours(24);

/// One moment, by both clocks.
#[derive(Clone, Copy, Debug)]
pub struct Now {
    /// The time of day. It can be set back or ahead, and it goes on while the machine sleeps.
    pub wall: Timestamp,
    /// It never jumps, and on most systems it stands still while the machine sleeps.
    pub monotonic: Instant,
}

impl Now {
    pub fn read() -> Self {
        Self { wall: now(), monotonic: Instant::now() }
    }
}

/// The end of a wait, which is over as soon as either clock says so.
///
/// The monotonic clock keeps a wall clock that is set back from lengthening the wait. The wall
/// clock keeps a machine that has slept through the wait from waiting again.
#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    pub wall: Timestamp,
    pub monotonic: Instant,
}

impl Deadline {
    pub fn after(wait: Duration, now: Now) -> Self {
        Self { wall: now.wall + wait, monotonic: now.monotonic + wait }
    }

    /// It is zero once the wait is over.
    pub fn time_left(self, now: Now) -> Duration {
        time_until(self.wall, now.wall).min(self.monotonic - now.monotonic)
    }
}

/// How long it is until `time`, or zero if that has passed.
pub fn time_until(time: Timestamp, now: Timestamp) -> Duration {
    Duration::try_from(time.duration_since(now)).unwrap_or_default()
}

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
    let at_midnight = || {
        let (date, offset) = text.trim().split_at_checked("2026-01-31".len())?;
        format!("{date}T00:00{offset}").parse().ok()
    };
    text.trim().parse().ok().or_else(in_utc).or_else(at_midnight)
}

/// RFC 3339, in UTC and whole seconds.
pub fn format(time: Timestamp) -> String {
    format!("{time:.0}")
}

/// For people: RFC 3339 in whole seconds, in the zone of `TZ` or else of the machine.
pub fn local(time: Timestamp) -> String {
    match TimeZone::system().to_offset(time) {
        Offset::UTC => format(time),
        offset => format!("{:.0}", time.display_with_offset(offset)),
    }
}

/// The same for a time in a record, which may be any text.
pub fn local_text(text: &str) -> String {
    parse(text).map_or_else(|| text.into(), local)
}

/// Makes it `time` on this thread, from where it goes on with Tokio's clock.
#[cfg(test)]
pub fn set(time: Timestamp) {
    START.set(Some((time, Instant::now())));
}

#[cfg(test)]
thread_local! {
    static START: std::cell::Cell<Option<(Timestamp, Instant)>> =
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
            "2026-01-31Z",
        ] {
            assert_eq!(parse(text).map(format).as_deref(), Some("2026-01-31T00:00:00Z"), "{text}");
        }
        assert_eq!(parse("2026-12-20+07:00").map(format).unwrap(), "2026-12-19T17:00:00Z");
    }
}
