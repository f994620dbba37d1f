//! The latest *refusal* by a site: a block, or a challenge such as a CAPTCHA.
//!
//! After a refusal the bot stays away from the site for a day. Each site's refusal is stored in its
//! own file beside the results file, so every run sees it, even if the results file is moved away.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{MAX_STORED_MESSAGE, Record};

/// When and how a site has refused the bot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// The time that the clock showed at the refusal. This value never changes, so it also
    /// identifies the refusal.
    pub dated: Timestamp,
    /// When the day of staying away began. This normally equals `dated`. If a wrong clock has put
    /// `dated` in the future, this is the time at which a run noticed that.
    pub since: Timestamp,
    /// The error message that describes the refusal.
    pub message: String,
    /// Whether the refusal is over, because a page of the site has opened successfully since.
    pub is_lifted: bool,
}

impl Refusal {
    pub fn new(time: Timestamp, message: &str) -> Self {
        // The time is cut to whole seconds, as in a record. So the refusal has the same time when
        // it is later read from the game's record.
        let time = Timestamp::constant(time.as_second(), 0);
        let message = format!("{message:.MAX_STORED_MESSAGE$}");
        Self { dated: time, since: time, message, is_lifted: false }
    }

    /// Returns the refusal that ended this game, or `None` if the game was not refused.
    pub fn of(record: &Record) -> Option<Self> {
        if !record.refused {
            return None;
        }
        Some(Self::new(record.timestamp()?, &record.message))
    }
}
