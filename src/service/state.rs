//! The state that a bot saves in its state file. The bot's next start continues from that state,
//! and the `status` command displays it.
//!
//! A *bot* is either a schedule, which plays a *round* of games in each period, or a single batch.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::incidents::Incidents;
use super::notice::WonDates;
use super::outbox::Outbox;
use crate::clock;
use crate::records::{BatchName, Record, StateFile};
use crate::run::Plan;
use crate::run::agenda::{SavedAgenda, Trouble};

/// The saved state of one bot, which plays one set of levels on one site.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The version of the file format. The first two formats did not have this field.
    pub format: u32,
    /// The bot's name for display, such as `schedule of daily at practice`.
    pub name: String,
    /// The version of the program that wrote the state.
    pub version: Option<String>,
    /// The site's address, or `practice`.
    pub site: Option<String>,
    /// A batch name that encodes the bot's levels and puzzle ID. A bot with other solver settings
    /// compares those with its own, to see whether it can take over this state.
    pub batch: Option<BatchName>,
    /// When the bot last wrote its state.
    pub heartbeat: Timestamp,
    pub activity: Activity,
    /// The number of games played in the current or latest round or batch.
    pub games: u64,
    /// The number of games won in the current or latest round or batch.
    pub wins: u64,
    /// The number of games that the round or batch still needs, if that is known.
    pub games_left: Option<u64>,
    /// The daily, weekly and monthly puzzles that the round or batch has won.
    pub won_dates: WonDates,
    /// Whether a game has been won since a round was last summed up for `--notify-on rounds`.
    pub has_new_wins: bool,
    pub last_win: Option<Win>,
    /// Whether the bot has a fault that is serious enough to make it unhealthy.
    pub is_failing: bool,
    /// The most important of the bot's current faults.
    pub trouble: Option<Trouble>,
    /// The history of the latest faults.
    pub incidents: Incidents,
    /// When a schedule's next round is due.
    pub round_due: Option<Timestamp>,
    /// What the next start needs to continue the schedule: its round, its period and its faults.
    pub agenda: SavedAgenda,
    /// The undelivered notices, and the faults that the user has been notified of.
    pub outbox: Outbox,
    /// When the bot last sent a request to the `--ping` address.
    pub last_ping: Timestamp,
}

/// What a bot was doing when it last wrote its state.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    /// The bot is playing. The empty braces let Serde read the files of release 0.1.2, which stored
    /// a field in this variant.
    Playing {},
    /// A schedule is waiting for its next round, or to retry after a fault.
    Waiting { until: Timestamp },
    /// The bot's run is over, because it has finished, given up or been asked to stop. A starting
    /// bot may also put this into the state of a bot that was killed.
    #[default]
    Ended,
}

/// The parts of a won game's record that `status` shows.
#[derive(Clone, Serialize, Deserialize)]
pub struct Win {
    pub time: String,
    pub level: String,
    /// The puzzle's ID or date.
    pub puzzle: Option<String>,
}

/// Whether a bot is a schedule or a single batch. The two kinds have separate state files, because
/// both may play the same games at once.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum BotKind {
    Schedule,
    Batch,
}

impl BotKind {
    pub fn of(plan: &Plan) -> Self {
        if plan.is_schedule() { Self::Schedule } else { Self::Batch }
    }

    /// Parses the kind from the name of a state file, such as `schedule-2cc2dea5`.
    pub fn of_file(file: &StateFile) -> Option<Self> {
        let (kind, _checksum) = file.name.split_once('-')?;
        kind.parse().ok()
    }
}

impl State {
    /// The file format that this version writes.
    pub const FORMAT: u32 = 3;

    /// Prepares the state that an earlier process has saved for a new run of `plan`.
    pub fn restart(&mut self, plan: &Plan) {
        self.format = Self::FORMAT;
        self.name = bot_name(plan);
        self.version = Some(env!("CARGO_PKG_VERSION").into());
        self.site = Some(plan.key().site.clone());
        self.batch = Some(plan.key().new_name());

        let was_killed = self.activity != Activity::Ended;
        if was_killed {
            self.incidents.add_death(self.heartbeat, clock::now());
        }
        self.activity = Activity::Playing {};

        // A schedule continues its round and sums it up later, but a batch starts from scratch.
        if !plan.is_schedule() {
            self.has_new_wins = false;
        }
        self.outbox.restart(clock::now());
    }
}

/// Returns a name such as `schedule of 7x7-easy, daily at practice`. The name also has the puzzle
/// ID and the solver's flags, if the user has set any.
fn bot_name(plan: &Plan) -> String {
    let levels: Vec<String> = plan.levels().iter().map(ToString::to_string).collect();
    let mut name = format!("{} of {}", BotKind::of(plan), levels.join(", "));
    if let Some(id) = plan.target().id() {
        name += &format!(" {id}");
    }
    name += &format!(" at {}", plan.key().site);
    for flag in plan.solver().flags() {
        name += &format!(" {flag}");
    }
    name
}

impl From<&Record> for Win {
    fn from(record: &Record) -> Self {
        Self { time: record.time.clone(), level: record.level.clone(), puzzle: record.puzzle() }
    }
}
