//! What an unattended bot remembers between runs, and shows to `status`.

use std::collections::VecDeque;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::schedule::{Round, RoundStage};
use super::trouble::Trouble;
use crate::clock::DAY;
use crate::records::{BatchName, Record};
use crate::run::Plan;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// What people know the bot by, such as `schedule of daily at practice`.
    pub name: String,
    pub version: Option<String>,
    pub site: Option<String>,
    /// The name of some batch with its levels and ID.
    pub batch: String,
    /// When the bot last wrote this.
    pub heartbeat: Timestamp,
    pub activity: Activity,
    /// The games and wins of the current or latest batch or round.
    pub games: u64,
    pub wins: u64,
    pub games_left: Option<u64>,
    /// Whether the round has wins that no summary has told of.
    pub has_new_wins: bool,
    pub last_win: Option<Win>,
    pub round: Option<Round>,
    pub stay_away_until: Timestamp,
    pub trouble: Trouble,
    /// The messages that the owner has yet to get, oldest first.
    pub outbox: VecDeque<String>,
    pub last_ping: Timestamp,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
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

impl State {
    /// Makes the state that an earlier process left this bot's own.
    pub fn restart(&mut self, plan: &Plan, kind: &str) {
        let levels: Vec<String> = plan.options.levels.iter().map(ToString::to_string).collect();
        let mut words = vec![kind.into(), "of".into(), levels.join(", ")];
        words.extend(plan.target.id().map(|id| id.to_string()));
        words.extend(["at".into(), plan.key.site.clone()]);
        words.extend(plan.options.solver.flags());
        self.name = words.join(" ");
        self.version = Some(env!("CARGO_PKG_VERSION").into());
        self.batch = plan.key.new_name().to_string();
        self.activity = Activity::Ended;
        self.trouble.skip_waits();
        if self.site.replace(plan.key.site.clone()).is_some_and(|site| site != plan.key.site) {
            self.round = None;
            self.stay_away_until = Timestamp::default();
        }
        self.round.take_if(|round| BatchName::parse(&round.batch).is_none());
        if self.round.is_none() {
            self.games = 0;
            self.wins = 0;
            self.has_new_wins = false;
        }
    }

    pub fn begin_round(&mut self, plan: &Plan, period_start: Timestamp) {
        let name = plan.key.new_name().to_string();
        self.round = Some(Round::new(name, period_start, RoundStage::Unfinished));
        self.games = 0;
        self.wins = 0;
        plan.options.levels.iter().for_each(|&level| self.trouble.begin_try(level));
    }

    /// Keeps a clock that was set back from lengthening any wait.
    pub fn set_time(&mut self, now: Timestamp) {
        let left =
            self.stay_away_until.duration_since(self.heartbeat).clamp(SignedDuration::ZERO, DAY);
        self.stay_away_until = self.stay_away_until.min(now + left);
        self.heartbeat = now;
        if let Some(round) = &mut self.round {
            let earliest = round.behind_since.map_or(now, |since| since.min(now));
            round.behind_since = (now < round.period_start).then_some(earliest);
        }
    }

    pub fn is_playing(&self) -> bool {
        self.activity == Activity::Playing {}
    }
}

impl From<&Record> for Win {
    fn from(record: &Record) -> Self {
        Self { time: record.time.clone(), level: record.level.clone(), puzzle: record.puzzle() }
    }
}
