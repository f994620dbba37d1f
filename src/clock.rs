//! Reads, parses and formats times.
//!
//! The bot uses two clocks. The *wall clock* shows the date and the time of day, and can jump. The
//! *monotonic clock* only measures how much time has passed. All code reads the wall clock through
//! [`now`], so that tests can replace it with a simulated one.

use std::time::Duration;

use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use tokio::time::Instant;

pub const DAY: SignedDuration = SignedDuration::from_hours(24);

/// One moment, as read from both clocks.
#[derive(Clone, Copy, Debug)]
pub struct Now {
    /// The wall clock, which can be set back or ahead, and keeps running while the machine sleeps.
    pub wall: Timestamp,
    /// The monotonic clock, which never jumps. On most systems it pauses while the machine sleeps.
    pub monotonic: Instant,
}

impl Now {
    pub fn read() -> Self {
        Self { wall: now(), monotonic: Instant::now() }
    }
}

/// The end of a wait, which is over as soon as either clock says so.
///
/// Neither clock is enough alone. If the wall clock is set back, the monotonic clock still ends the
/// wait on time. If the machine sleeps through the wait, the wall clock ends it on waking.
#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    pub wall: Timestamp,
    pub monotonic: Instant,
}

impl Deadline {
    pub fn after(wait: Duration, now: Now) -> Self {
        Self { wall: now.wall + wait, monotonic: now.monotonic + wait }
    }

    /// Returns how much longer the wait lasts, or zero if it is over.
    pub fn time_left(self, now: Now) -> Duration {
        let by_wall_clock = time_until(self.wall, now.wall);
        let by_monotonic_clock = self.monotonic - now.monotonic;
        by_wall_clock.min(by_monotonic_clock)
    }
}

/// Returns the duration from `now` until `time`, or zero if `time` has already passed.
pub fn time_until(time: Timestamp, now: Timestamp) -> Duration {
    Duration::try_from(time.duration_since(now)).unwrap_or_default()
}

/// Reads the wall clock.
#[cfg(not(test))]
pub fn now() -> Timestamp {
    Timestamp::now()
}

/// Reads the simulated wall clock if this thread has called [`set`], and otherwise the real one.
#[cfg(test)]
pub fn now() -> Timestamp {
    match SIMULATED_START.get() {
        Some(start) => start.wall + start.monotonic.elapsed(),
        None => Timestamp::now(),
    }
}

/// Parses a date, with or without a time of day. Text without a UTC offset is taken to be in UTC.
pub fn parse(text: &str) -> Option<Timestamp> {
    let text = text.trim();
    if let Ok(time) = text.parse::<Timestamp>() {
        return Some(time);
    }
    if let Ok(without_offset) = text.parse::<DateTime>()
        && let Ok(time) = Offset::UTC.to_timestamp(without_offset)
    {
        return Some(time);
    }

    // The last form is a date with an offset, such as `2026-01-31+07:00`, which means midnight.
    let (date, offset) = text.split_at_checked("2026-01-31".len())?;
    format!("{date}T00:00{offset}").parse().ok()
}

/// Formats a time as RFC 3339, in UTC and whole seconds.
pub fn format(time: Timestamp) -> String {
    format!("{time:.0}")
}

/// Formats a time for the log: RFC 3339 in whole seconds, in the local time zone. The `TZ` variable
/// overrides the machine's zone.
pub fn local(time: Timestamp) -> String {
    match TimeZone::system().to_offset(time) {
        Offset::UTC => format(time),
        offset => format!("{:.0}", time.display_with_offset(offset)),
    }
}

/// Parses `text` as a time and formats it with [`local`]. Text that is not a time is returned
/// unchanged.
pub fn local_text(text: &str) -> String {
    match parse(text) {
        Some(time) => local(time),
        None => text.into(),
    }
}

/// Formats a local time as people say it, such as `today 03:00` or `28 Jan 03:00`. The result must
/// not be stored, because "today" is wrong by tomorrow.
pub fn casual(time: Timestamp) -> String {
    let zone = TimeZone::system();
    let today = zone.to_datetime(now()).date();
    casual_on(today, zone.to_datetime(time))
}

/// Formats a time like [`casual`], and adds the zone, as in `today 03:00 CET`. The zone matters
/// because a server is often in a different one than its user.
pub fn casual_with_zone(time: Timestamp) -> String {
    format!("{} {}", casual(time), zone_name(time))
}

/// Returns the abbreviation of the local time zone at `time`, such as `CET` or `CEST`.
pub fn zone_name(time: Timestamp) -> String {
    time.to_zoned(TimeZone::system()).strftime("%Z").to_string()
}

/// Formats `time` as a person would say it on the date `today`.
fn casual_on(today: Date, time: DateTime) -> String {
    let days_ahead = (time.date() - today).get_days();
    let date_format = if time.year() == today.year() { "%-d %b %R" } else { "%-d %b %Y %R" };
    let format = match days_ahead {
        -1 => "yesterday %R",
        0 => "today %R",
        1 => "tomorrow %R",
        _ => date_format,
    };
    time.strftime(format).to_string()
}

/// Sets this thread's simulated wall clock to `time`. From there it advances with Tokio's clock,
/// which a test can pause and fast-forward.
#[cfg(test)]
pub fn set(time: Timestamp) {
    SIMULATED_START.set(Some(Now { wall: time, monotonic: Instant::now() }));
}

#[cfg(test)]
thread_local! {
    /// Both clocks at the latest call of [`set`], or `None` if this thread uses the real clock.
    static SIMULATED_START: std::cell::Cell<Option<Now>> = const { std::cell::Cell::new(None) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_near_today_is_named_by_its_day() {
        let today = jiff::civil::date(2027, 1, 1);
        for (time, words) in [
            ("2027-01-01 03:00:59", "today 03:00"),
            ("2026-12-31 23:59", "yesterday 23:59"),
            ("2027-01-02 00:00", "tomorrow 00:00"),
            ("2027-02-01 03:00", "1 Feb 03:00"),
            ("2026-12-30 03:00", "30 Dec 2026 03:00"),
        ] {
            assert_eq!(casual_on(today, time.parse().unwrap()), words);
        }
    }

    #[test]
    fn a_time_is_parsed_with_any_offset_or_none() {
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
