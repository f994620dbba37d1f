//! Staying away from a site that has said no.

use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;

use crate::clock::{DAY, Deadline, Now, time_until};
use crate::records::Refusal;

/// A site's latest refusal, which holds for a day unless a page opens sooner.
#[derive(Debug, Default)]
pub struct Block(Option<Known>);

#[derive(Debug)]
struct Known {
    refusal: Refusal,
    learnt: Instant,
    until: Deadline,
}

impl Block {
    pub fn refusal(&self) -> Option<&Refusal> {
        self.0.as_ref().map(|known| &known.refusal)
    }

    /// Takes a refusal that this process has just met.
    pub fn begin(&mut self, mut refusal: Refusal, now: Now) {
        // A wrong clock may have dated it ahead. It holds for a day from now, and no longer.
        refusal.since = refusal.since.min(now.wall);
        let day_after = |time: Timestamp| time.checked_add(DAY).unwrap_or(Timestamp::MAX);
        let until = Deadline {
            wall: day_after(refusal.dated),
            monotonic: now.monotonic + time_until(day_after(refusal.since), now.wall),
        };
        self.0 = Some(Known { refusal, learnt: now.monotonic, until });
    }

    /// Takes a refusal that was read from a file, unless a later one is known.
    pub fn learn(&mut self, stored: &Refusal, now: Now) {
        match &mut self.0 {
            Some(Known { refusal, .. }) if refusal.dated == stored.dated => {
                refusal.is_lifted |= stored.is_lifted;
            }
            Some(Known { refusal, .. }) if refusal.since > stored.since => {}
            _ => self.begin(stored.clone(), now),
        }
    }

    /// Notes that a page has opened. One that was asked for before the refusal lifts nothing.
    pub fn lift(&mut self, asked: Instant) {
        if let Some(known) = &mut self.0 {
            known.refusal.is_lifted |= asked >= known.learnt;
        }
    }

    /// `None` if nothing keeps the bot away.
    pub fn time_left(&self, now: Now) -> Option<Duration> {
        let known = self.0.as_ref().filter(|known| !known.refusal.is_lifted)?;
        Some(known.until.time_left(now)).filter(|left| !left.is_zero())
    }
}
