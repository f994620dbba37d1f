//! Simulated time. Unless its type says otherwise, a time in the simulation is the number of
//! seconds since day 0 began.

use std::ops::Range;
use std::time::Duration;

use jiff::Timestamp;

pub const MINUTE: u64 = 60;
pub const HOUR: u64 = 60 * MINUTE;
pub const DAY: u64 = 24 * HOUR;

/// A span of time that covers every simulation. It ends well short of `u64::MAX`, so that adding to
/// its end cannot overflow.
pub const ALWAYS: Range<u64> = 0..u64::MAX / 2;

/// Returns the moment at which day 0 begins, which is midnight UTC on 1 January 2030.
pub fn first_day() -> Timestamp {
    Timestamp::constant(1_893_456_000, 0)
}

/// Returns the date of a simulated day, as `YYYY-MM-DD`.
pub fn date(day: u64) -> String {
    (first_day() + Duration::from_secs(day * DAY)).strftime("%F").to_string()
}
