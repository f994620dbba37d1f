//! What is kept of a site's latest challenge or block.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{MAX_STORED_MESSAGE, Record};

/// It has a file of its own beside the results file, one for each site. So every run sees it, also
/// once the results file has been moved away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// The time that the clock showed, by which one refusal is told from another.
    pub dated: Timestamp,
    /// The same, unless a bot has found that to lie ahead. Then it is the time of that finding.
    pub since: Timestamp,
    pub message: String,
    /// Whether a page of the site has opened since.
    pub is_lifted: bool,
}

impl Refusal {
    pub fn new(time: Timestamp, message: &str) -> Self {
        // A record's time has whole seconds too.
        let time = Timestamp::constant(time.as_second(), 0);
        let message = format!("{message:.MAX_STORED_MESSAGE$}");
        Self { dated: time, since: time, message, is_lifted: false }
    }

    /// The refusal that ended this game, if one did.
    pub fn of(record: &Record) -> Option<Self> {
        if !record.refused {
            return None;
        }
        Some(Self::new(record.timestamp()?, &record.message))
    }
}
