//! The migration of the states that releases 0.1.2 and 0.2.0 have stored.
//!
//! The second only added fields to the first, so one type reads both.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use lightup_core::Level;
use serde::Deserialize;

use super::notice::Notice;
use super::outbox::{Outbox, Told};
use super::state::{Activity, State, Win};
use crate::clock::DAY;
use crate::records::{BatchName, Refusal};
use crate::run::Failure;
use crate::run::agenda::{PeriodStart, RecoveryProof, Round, SavedAgenda, Scope, Trouble};

/// Those releases kept the wait after a 429 in the same field as that after a block.
const RATE_LIMIT_WAIT: SignedDuration = SignedDuration::from_mins(1);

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
    stay_away_until: Timestamp,
    trouble: LegacyTrouble,
    outbox: Vec<String>,
    last_ping: Timestamp,
}

#[derive(Deserialize)]
struct LegacyRound {
    batch: BatchName,
    period_start: Timestamp,
    stage: Stage,
    #[serde(default)]
    complete: BTreeSet<Level>,
    behind_since: Option<Timestamp>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stage {
    Unfinished,
    Failed,
    Finished,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LegacyTrouble {
    /// By subject: a level, a level and a date, or `run`.
    faults: BTreeMap<String, LegacyFault>,
    told: Option<LegacyTold>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LegacyFault {
    since: Timestamp,
    message: String,
    last: Timestamp,
    failures: u32,
    is_final: bool,
}

#[derive(Clone, Copy, Deserialize)]
struct LegacyTold {
    since: Timestamp,
    last: Timestamp,
}

impl From<LegacyState> for State {
    fn from(old: LegacyState) -> Self {
        let troubles = old.troubles();
        let worst = troubles.iter().rfind(|trouble| trouble.is_failing()).cloned();
        let round_batch = old.round.as_ref().map(|round| round.batch);
        let agenda = SavedAgenda {
            round: old.round(),
            period_start: old.round.as_ref().map(|round| PeriodStart {
                time: round.period_start,
                behind_since: round.behind_since,
            }),
            refusal: old.refusal(worst.as_ref()),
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
            is_failing: worst.is_some(),
            trouble: worst,
            agenda,
            last_ping: old.last_ping,
            ..Self::default()
        }
    }
}

impl LegacyState {
    fn round(&self) -> Option<Round> {
        let old = self.round.as_ref()?;
        let mut round = Round::new(old.batch);
        if old.stage != Stage::Finished {
            round.complete.clone_from(&old.complete);
        } else if self.version.is_some() && self.games == 0 {
            // Release 0.2.0 made up a finished round when `--at` began to wait for its hour.
            return None;
        } else {
            round.complete = old.batch.levels().collect();
        }
        Some(round)
    }

    fn is_blocked(&self) -> bool {
        self.stay_away_until.duration_since(self.heartbeat) > RATE_LIMIT_WAIT
    }

    /// Those releases stored no cause, and only a block can be told from the rest.
    fn cause(&self) -> Failure {
        if self.is_blocked() { Failure::Forbidden } else { Failure::Unknown }
    }

    fn refusal(&self, trouble: Option<&Trouble>) -> Option<Refusal> {
        let message = trouble.map_or("the site has said no", |trouble| &trouble.message);
        let words = message.split(". It stays away until").next().unwrap_or(message);
        self.is_blocked().then(|| Refusal::new(self.stay_away_until - DAY, words))
    }

    /// The one that failed last is the last.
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

    fn outbox(&self) -> Outbox {
        let mut outbox = Outbox::default();
        for text in &self.outbox {
            let is_alarm =
                text.starts_with("Trouble since") || text.starts_with("Still in trouble");
            outbox.push(Notice::Worded { text: text.clone(), is_alarm });
        }
        if let Some(LegacyTold { since, last }) = self.trouble.told {
            outbox.alarmed_since = Some(since);
            let cause = self.cause();
            outbox.told.push(Told {
                cause,
                last_seen_on_site: None,
                at: last,
                last_seen: self.heartbeat,
            });
        }
        outbox
    }
}
