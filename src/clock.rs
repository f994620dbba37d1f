//! The time of day, which a simulation can tie to Tokio's paused clock.

use std::time::SystemTime;

#[cfg(not(test))]
pub fn now() -> SystemTime {
    SystemTime::now()
}

#[cfg(test)]
pub fn now() -> SystemTime {
    START.get().map_or_else(SystemTime::now, |(time, instant)| time + instant.elapsed())
}

/// Makes it `time` on this thread, from where it goes on with Tokio's clock.
#[cfg(test)]
pub fn set(time: SystemTime) {
    START.set(Some((time, tokio::time::Instant::now())));
}

#[cfg(test)]
thread_local! {
    static START: std::cell::Cell<Option<(SystemTime, tokio::time::Instant)>> =
        const { std::cell::Cell::new(None) };
}
