//! What a bot leaves to its next start, and shows to `status`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::incidents::Incidents;
use super::notice::WonDates;
use super::outbox::Outbox;
use crate::clock;
use crate::records::{BatchName, Record};
use crate::run::Plan;
use crate::run::agenda::{SavedAgenda, Trouble};

/// It belongs to one site, and to one set of levels there.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The version of this layout. The two earlier ones had no number.
    pub format: u32,
    /// What people know the bot by, such as `schedule of daily at practice`.
    pub name: String,
    pub version: Option<String>,
    pub site: Option<String>,
    /// The name of some batch with its levels and ID.
    pub batch: Option<BatchName>,
    /// When the bot last wrote this.
    pub heartbeat: Timestamp,
    pub activity: Activity,
    /// The games and wins of the current or latest batch or round.
    pub games: u64,
    pub wins: u64,
    pub games_left: Option<u64>,
    /// The dates that it has won, by level.
    pub won_dates: WonDates,
    /// Whether the round has wins that no summary has told of.
    pub has_new_wins: bool,
    pub last_win: Option<Win>,
    /// What the agenda has last said of the bot's health, and the trouble that matters most.
    pub is_failing: bool,
    pub trouble: Option<Trouble>,
    pub incidents: Incidents,
    /// When a schedule's next round is due.
    pub round_due: Option<Timestamp>,
    pub agenda: SavedAgenda,
    pub outbox: Outbox,
    pub last_ping: Timestamp,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    /// It has braces because release 0.1.2 stored a field in it.
    Playing {},
    Waiting {
        until: Timestamp,
    },
    /// Its batch has ended, or it was told to stop.
    #[default]
    Ended,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Win {
    pub time: String,
    pub level: String,
    pub puzzle: Option<String>,
}

/// A schedule and a batch of the same games are two bots, since both may run at once.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum BotKind {
    Schedule,
    Batch,
}

impl BotKind {
    pub fn of(plan: &Plan) -> Self {
        if plan.is_schedule() { Self::Schedule } else { Self::Batch }
    }
}

impl State {
    pub const FORMAT: u32 = 3;

    /// Makes the state that an earlier process has left this bot's own.
    pub fn restart(&mut self, plan: &Plan) {
        let levels: Vec<String> = plan.levels().iter().map(ToString::to_string).collect();
        let mut words = vec![BotKind::of(plan).to_string(), "of".into(), levels.join(", ")];
        words.extend(plan.target().id().map(|id| id.to_string()));
        words.extend(["at".into(), plan.key().site.clone()]);
        words.extend(plan.solver().flags());
        self.format = Self::FORMAT;
        self.name = words.join(" ");
        self.version = Some(env!("CARGO_PKG_VERSION").into());
        self.site = Some(plan.key().site.clone());
        self.batch = Some(plan.key().new_name());
        if self.activity != Activity::Ended {
            self.incidents.add_death(self.heartbeat, clock::now());
        }
        self.activity = Activity::Playing {};
        self.has_new_wins &= plan.is_schedule();
        self.outbox.restart(clock::now());
    }
}

impl From<&Record> for Win {
    fn from(record: &Record) -> Self {
        Self { time: record.time.clone(), level: record.level.clone(), puzzle: record.puzzle() }
    }
}
