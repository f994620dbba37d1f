//! Tracks how long the bot must stay away from a site that has refused it.
//!
//! A *refusal* is a challenge page or status 403. It blocks the bot for a day, unless it is
//! *lifted* earlier because a page of the site has opened. Runs share the latest refusal through a
//! file, so a run can be blocked by a refusal that another run received.

use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;

use crate::clock::{DAY, Deadline, Now, time_until};
use crate::records::Refusal;

/// The block that results from a site's latest refusal, if there has been one.
#[derive(Debug, Default)]
pub struct Block {
    latest: Option<KnownRefusal>,
}

/// A refusal, with the times that this process keeps for it.
#[derive(Debug)]
struct KnownRefusal {
    refusal: Refusal,
    /// When this process received the refusal, or read it from a file.
    known_since: Instant,
    /// When the block ends, unless it is lifted earlier.
    until: Deadline,
}

impl Block {
    /// Returns the latest refusal, even if it has expired or been lifted.
    pub fn refusal(&self) -> Option<&Refusal> {
        self.latest.as_ref().map(|known| &known.refusal)
    }

    /// Starts a block for `refusal`, which replaces any earlier refusal.
    pub fn begin(&mut self, mut refusal: Refusal, now: Now) {
        // A wrong clock may have dated the refusal in the future. The block still ends no later
        // than a day from now.
        refusal.since = refusal.since.min(now.wall);

        let day_after = |time: Timestamp| time.checked_add(DAY).unwrap_or(Timestamp::MAX);
        let until = Deadline {
            wall: day_after(refusal.dated),
            monotonic: now.monotonic + time_until(day_after(refusal.since), now.wall),
        };
        self.latest = Some(KnownRefusal { refusal, known_since: now.monotonic, until });
    }

    /// Updates the block with a refusal that was read from a file. The stored refusal is ignored if
    /// this process knows of a later one.
    pub fn merge_stored(&mut self, stored: &Refusal, now: Now) {
        let Some(known) = &mut self.latest else {
            self.begin(stored.clone(), now);
            return;
        };
        let is_same_refusal = known.refusal.dated == stored.dated;
        if is_same_refusal {
            // Another run may have lifted the block in the meantime.
            if stored.is_lifted {
                known.refusal.is_lifted = true;
            }
        } else if stored.since >= known.refusal.since {
            self.begin(stored.clone(), now);
        }
    }

    /// Lifts the block because a page has opened. A page that was requested before the refusal
    /// became known proves nothing, and is ignored.
    pub fn lift(&mut self, page_requested_at: Instant) {
        if let Some(known) = &mut self.latest
            && page_requested_at >= known.known_since
        {
            known.refusal.is_lifted = true;
        }
    }

    /// Returns how much longer the block lasts, or `None` if the bot is not blocked.
    pub fn time_left(&self, now: Now) -> Option<Duration> {
        let known = self.latest.as_ref()?;
        let time_left = known.until.time_left(now);
        if known.refusal.is_lifted || time_left.is_zero() { None } else { Some(time_left) }
    }
}
