//! The one way in which the bot backs off: each failure doubles the wait, up to a limit.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Backoff {
    pub first: Duration,
    pub longest: Duration,
}

impl Backoff {
    /// Between the attempts at one game.
    pub const RETRY: Self = Self::new(Duration::from_millis(500), Duration::from_secs(30));
    /// Between the probes of an outage. With the time that a probe can take, two of them are at
    /// most five minutes apart.
    pub const OUTAGE: Self = Self::new(Duration::from_millis(500), Duration::from_mins(4));
    /// Between the probes of a site that answers 429.
    pub const RATE_LIMIT: Self = Self::new(Duration::from_mins(1), Duration::from_mins(4));
    /// Between games, once the site has answered 429. Each spell of that is one step.
    pub const SLOWED_PAUSE: Self = Self::new(Duration::from_secs(4), Duration::from_mins(2));
    /// Before a schedule tries again what it has given up. Such a try may cost the site a Done.
    pub const GIVEN_UP: Self = Self::new(Duration::from_secs(10), Duration::from_hours(2));
    /// Between the tries at a lock, which another batch usually holds for just a moment.
    pub const LOCK: Self = Self::new(Duration::from_millis(10), Duration::from_secs(10));
    /// Before a notice that was not taken is sent again.
    pub const RESEND: Self = Self::new(Duration::from_secs(10), Duration::from_mins(30));

    const fn new(first: Duration, longest: Duration) -> Self {
        Self { first, longest }
    }

    /// The wait after so many failures in a row, counted from 1.
    pub fn wait(self, failures: u32) -> Duration {
        let factor = 2_u32.saturating_pow(failures.saturating_sub(1));
        self.first.saturating_mul(factor).min(self.longest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_and_then_stays_at_its_limit() {
        let seconds = [1, 2, 3, 4, u32::MAX].map(|failures| Backoff::RATE_LIMIT.wait(failures));
        assert_eq!(seconds.map(|wait| wait.as_secs()), [60, 120, 240, 240, 240]);
    }
}
