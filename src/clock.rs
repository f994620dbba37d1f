//! The two clocks: the wall clock, which a simulation can tie to Tokio's paused one, and the
//! monotonic clock.

use std::time::Duration;

use jiff::civil::{Date, DateTime};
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

/// For logs: RFC 3339 in whole seconds, in the zone of `TZ` or else of the machine.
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

/// A local time as people say it, such as `today 03:00` or `28 Jan 03:00`. It is true only today, so
/// it must not be stored.
pub fn casual(time: Timestamp) -> String {
    let zone = TimeZone::system();
    casual_on(zone.to_datetime(now()).date(), zone.to_datetime(time))
}

/// Such as `today 03:00 CET`. A server's zone is often not that of its owner.
pub fn casual_with_zone(time: Timestamp) -> String {
    format!("{} {}", casual(time), zone_name(time))
}

/// What the local zone is called at that time, such as `CET` or `CEST`.
pub fn zone_name(time: Timestamp) -> String {
    time.to_zoned(TimeZone::system()).strftime("%Z").to_string()
}

fn casual_on(today: Date, time: DateTime) -> String {
    let format = match (time.date() - today).get_days() {
        -1 => "yesterday %R",
        0 => "today %R",
        1 => "tomorrow %R",
        _ if time.year() == today.year() => "%-d %b %R",
        _ => "%-d %b %Y %R",
    };
    time.strftime(format).to_string()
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
    fn a_time_near_today_is_named_by_its_day() {
        for (time, words) in [
            ("2027-01-01 03:00:59", "today 03:00"),
            ("2026-12-31 23:59", "yesterday 23:59"),
            ("2027-01-02 00:00", "tomorrow 00:00"),
            ("2027-02-01 03:00", "1 Feb 03:00"),
            ("2026-12-30 03:00", "30 Dec 2026 03:00"),
        ] {
            assert_eq!(casual_on(jiff::civil::date(2027, 1, 1), time.parse().unwrap()), words);
        }
    }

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
