//! Exponential backoff: each failure in a row doubles the wait, up to a limit. Every wait that
//! grows in this way is listed here.

use std::time::Duration;

/// A sequence of waits that starts at `first` and doubles until it reaches `longest`.
#[derive(Clone, Copy, Debug)]
pub struct Backoff {
    pub first: Duration,
    pub longest: Duration,
}

impl Backoff {
    /// The waits between the attempts at one game.
    pub const RETRY: Self = Self::new(Duration::from_millis(500), Duration::from_secs(30));
    /// The waits between the attempts that find out whether an outage is over. The limit keeps two
    /// attempts at most five minutes apart, including the time that an attempt itself takes.
    pub const OUTAGE: Self = Self::new(Duration::from_millis(500), Duration::from_mins(4));
    /// The waits between the attempts while the site answers with status 429 (too many requests).
    pub const RATE_LIMIT: Self = Self::new(Duration::from_mins(1), Duration::from_mins(4));
    /// The pause between games after the site has rate-limited the bot. The pause doubles each time
    /// that the site starts to answer with status 429 again.
    pub const SLOWED_PAUSE: Self = Self::new(Duration::from_secs(4), Duration::from_mins(2));
    /// The waits before a schedule retries something that it has given up on. They are long because
    /// each retry may submit another answer to the site.
    pub const GIVEN_UP: Self = Self::new(Duration::from_secs(10), Duration::from_hours(2));
    /// The waits before a file lock is tried again. They start short because another batch usually
    /// holds the lock only for a moment.
    pub const LOCK: Self = Self::new(Duration::from_millis(10), Duration::from_secs(10));
    /// The waits before a notice that could not be delivered is sent again.
    pub const RESEND: Self = Self::new(Duration::from_secs(10), Duration::from_mins(30));

    const fn new(first: Duration, longest: Duration) -> Self {
        Self { first, longest }
    }

    /// Returns the wait after this many failures in a row. After one failure, that is `first`.
    pub fn wait(self, failures: u32) -> Duration {
        let doublings = failures.saturating_sub(1);
        let factor = 2_u32.saturating_pow(doublings);
        self.first.saturating_mul(factor).min(self.longest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_and_then_stays_at_its_limit() {
        let wait_after = |failures| Backoff::RATE_LIMIT.wait(failures);
        assert_eq!(wait_after(1), Duration::from_mins(1));
        assert_eq!(wait_after(2), Duration::from_mins(2));
        assert_eq!(wait_after(3), Duration::from_mins(4));
        assert_eq!(wait_after(4), Duration::from_mins(4));
        assert_eq!(wait_after(u32::MAX), Duration::from_mins(4));
    }
}
