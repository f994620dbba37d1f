//! Converts the state files of releases 0.1.2 and 0.2.0 to the current [`State`].
//!
//! Release 0.2.0 only added fields to the format of 0.1.2, so one type reads both. A *round* is the
//! games that a schedule plays in one period. A *block* is the site refusing the bot, after which
//! the bot stays away for a day.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use lightup_core::Level;
use serde::Deserialize;

use super::notice::Notice;
use super::outbox::{Outbox, ReportedFault};
use super::state::{Activity, State, Win};
use crate::clock::DAY;
use crate::records::{BatchName, Refusal};
use crate::run::Failure;
use crate::run::agenda::{PeriodStart, RecoveryProof, Round, SavedAgenda, Scope, Trouble};

/// A wait up to this long is read as a rate limit (HTTP 429), and a longer one as a block. The old
/// releases stored the end of both kinds of wait in `stay_away_until`.
const RATE_LIMIT_WAIT: SignedDuration = SignedDuration::from_mins(1);

/// The contents of an old state file. A field means the same as its namesake in [`State`], unless
/// its comment says otherwise.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LegacyState {
    name: String,
    version: Option<String>,
    site: Option<String>,
    batch: String,
    heartbeat: Timestamp,
    activity: Activity,
    games: u64,
    wins: u64,
    games_left: Option<u64>,
    has_new_wins: bool,
    last_win: Option<Win>,
    round: Option<LegacyRound>,
    /// When the bot may contact the site again, after a block or a rate limit.
    stay_away_until: Timestamp,
    /// All of the bot's current faults.
    trouble: LegacyTrouble,
    /// The text of each notice that has not been sent yet.
    outbox: Vec<String>,
    last_ping: Timestamp,
}

/// A schedule's current or latest round.
#[derive(Deserialize)]
struct LegacyRound {
    batch: BatchName,
    period_start: Timestamp,
    stage: Stage,
    /// The levels that have all their games.
    #[serde(default)]
    complete: BTreeSet<Level>,
    /// If the clock has been set back to before `period_start`, the earliest time that it has
    /// shown.
    behind_since: Option<Timestamp>,
}

/// How far a round has got.
#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stage {
    Unfinished,
    Failed,
    Finished,
}

/// The bot's current faults, and whether the user has been notified of them.
#[derive(Default, Deserialize)]
#[serde(default)]
struct LegacyTrouble {
    /// The key says what a fault affects: a level, a level and a date with a space between them, or
    /// `run` for everything.
    faults: BTreeMap<String, LegacyFault>,
    told: Option<LegacyTold>,
}

/// One fault that was not yet over.
#[derive(Default, Deserialize)]
#[serde(default)]
struct LegacyFault {
    since: Timestamp,
    message: String,
    /// The time of the latest failure.
    last: Timestamp,
    failures: u32,
    /// Whether the bot had given up on the fault.
    is_final: bool,
}

/// The trouble that the user has been notified of.
#[derive(Clone, Copy, Deserialize)]
struct LegacyTold {
    /// When the trouble began.
    since: Timestamp,
    /// When the user was last notified.
    last: Timestamp,
}

impl From<LegacyState> for State {
    fn from(old: LegacyState) -> Self {
        let troubles = old.troubles();
        let latest_failing = troubles.iter().rfind(|trouble| trouble.is_failing()).cloned();
        let round_batch = old.round.as_ref().map(|round| round.batch);
        let agenda = SavedAgenda {
            round: old.round(),
            period_start: old.round.as_ref().map(|round| PeriodStart {
                time: round.period_start,
                behind_since: round.behind_since,
            }),
            refusal: old.refusal(latest_failing.as_ref()),
            troubles,
        };

        Self {
            format: Self::FORMAT,
            outbox: old.outbox(),
            name: old.name,
            version: old.version,
            site: old.site,
            batch: round_batch.or(BatchName::parse(&old.batch)),
            heartbeat: old.heartbeat,
            activity: old.activity,
            games: old.games,
            wins: old.wins,
            games_left: old.games_left,
            has_new_wins: old.has_new_wins,
            last_win: old.last_win,
            is_failing: latest_failing.is_some(),
            trouble: latest_failing,
            agenda,
            last_ping: old.last_ping,
            ..Self::default()
        }
    }
}

impl LegacyState {
    /// Converts the schedule's round. Returns `None` if no round has begun.
    fn round(&self) -> Option<Round> {
        let old = self.round.as_ref()?;
        let is_finished = old.stage == Stage::Finished;

        // While `--at` waited for its first round, release 0.2.0 stored a finished round with no
        // games as a placeholder. Only that release stored its version.
        let is_placeholder = is_finished && self.games == 0 && self.version.is_some();
        if is_placeholder {
            return None;
        }

        let mut round = Round::new(old.batch);
        round.complete =
            if is_finished { old.batch.levels().collect() } else { old.complete.clone() };
        Some(round)
    }

    /// Returns whether the site was blocking the bot when this state was written.
    fn is_blocked(&self) -> bool {
        self.stay_away_until.duration_since(self.heartbeat) > RATE_LIMIT_WAIT
    }

    /// Returns the cause to assume for all faults. The old releases stored no cause, and a block is
    /// the only one that can be inferred.
    fn cause(&self) -> Failure {
        if self.is_blocked() { Failure::Forbidden } else { Failure::Unknown }
    }

    /// Converts a block to a [`Refusal`], whose message is taken from `trouble`. Returns `None` if
    /// the bot was not blocked.
    fn refusal(&self, trouble: Option<&Trouble>) -> Option<Refusal> {
        if !self.is_blocked() {
            return None;
        }
        let message = trouble.map_or("the site has said no", |trouble| &trouble.message);
        // An old message ends with the time until which the bot stays away. That part is removed,
        // because the current release adds it whenever it shows the message.
        let message = message.split(". It stays away until").next().unwrap_or(message);
        let blocked_at = self.stay_away_until - DAY;
        Some(Refusal::new(blocked_at, message))
    }

    /// Converts the faults, and sorts them by the time of their latest failure.
    fn troubles(&self) -> Vec<Trouble> {
        let mut troubles = Vec::new();
        for (subject, fault) in &self.trouble.faults {
            let level = subject.split(' ').next().and_then(|name| name.parse().ok());
            troubles.push(Trouble {
                scope: level.map_or(Scope::Site, Scope::Level),
                cause: self.cause(),
                message: fault.message.clone(),
                advice: None,
                stays_away_until: None,
                since: fault.since,
                last_seen: fault.last,
                failures: fault.failures,
                is_lasting: fault.is_final,
                ended_by: RecoveryProof::Win,
                is_confined: false,
            });
        }
        troubles.sort_by_key(|trouble| trouble.last_seen);
        troubles
    }

    /// Converts the unsent notices, and the record of what the user has been notified of.
    fn outbox(&self) -> Outbox {
        let mut outbox = Outbox::default();
        for text in &self.outbox {
            // The old releases stored only a notice's text, so an alarm is recognized by its
            // wording.
            let is_alarm =
                text.starts_with("Trouble since") || text.starts_with("Still in trouble");
            outbox.push(Notice::Worded { text: text.clone(), is_alarm });
        }

        if let Some(told) = self.trouble.told {
            outbox.alarmed_since = Some(told.since);
            outbox.reported.push(ReportedFault {
                cause: self.cause(),
                reported_at: told.last,
                last_seen: self.heartbeat,
                site_last_down: None,
            });
        }
        outbox
    }
}
