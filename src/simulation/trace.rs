//! Everything that was seen in one simulation, from outside the bot.

use std::ops::Range;
use std::sync::Arc;

use super::scenario::Launch;
use super::world::World;
use crate::records::{Outcome, Record};
use crate::run::{ErrorKind, Plan, RunError};
use crate::service::Status;

pub struct Trace {
    /// One for each site.
    pub worlds: Vec<World>,
    pub lives: Vec<Life>,
    /// Those of the results file.
    pub records: Vec<Record>,
}

/// What became of one launch.
pub struct Life {
    pub launch: Launch,
    pub plan: Arc<Plan>,
    /// Its number in the site's list of requests.
    pub run: usize,
    /// Whether another launch ran at the same time.
    pub had_company: bool,
    pub time: Range<u64>,
    pub was_killed: bool,
    pub error: Option<RunError>,
    /// The games that it has told its observer of.
    pub records: Vec<Record>,
    pub rounds: Vec<RoundStart>,
    /// What `status` said of it after each heartbeat, and once it was gone.
    pub statuses: Vec<(u64, Status)>,
    pub last_status: Option<Status>,
    pub messages: Vec<Sent>,
    pub pings: Vec<u64>,
    /// For each time that the records were read back, what was found to differ from the agenda.
    pub replays: Vec<Result<(), String>>,
}

#[derive(Clone, Copy, Debug)]
pub struct RoundStart {
    pub time: u64,
    /// By the bot's own clock, which may be wrong.
    pub period_start: i64,
}

#[derive(Clone, Debug)]
pub struct Sent {
    pub time: u64,
    pub text: String,
    pub is_alarm: bool,
}

impl Sent {
    pub fn is_all_clear(&self) -> bool {
        self.text.starts_with("All is well")
    }
}

/// The first word of each message, which tells its kind.
pub fn first_words(messages: &[Sent]) -> Vec<&str> {
    messages.iter().map(|sent| sent.text.split(' ').next().unwrap()).collect()
}

impl Life {
    pub fn kind(&self) -> Option<ErrorKind> {
        self.error.as_ref().map(RunError::kind)
    }

    /// Whether both lives go on from one `.status` file.
    pub fn is_same_bot(&self, other: &Self) -> bool {
        self.launch.site() == other.launch.site()
            && self.plan.is_schedule() == other.plan.is_schedule()
            && self.plan.levels() == other.plan.levels()
    }
}

impl Trace {
    pub fn world_of(&self, life: &Life) -> &World {
        &self.worlds[life.launch.site()]
    }

    pub fn records_of<'a>(&'a self, life: &'a Life) -> impl Iterator<Item = &'a Record> {
        self.records.iter().filter(|record| record.site == life.plan.key().site)
    }

    /// Every life of the same bot, this one included.
    pub fn lives_of<'a>(&'a self, life: &'a Life) -> impl Iterator<Item = &'a Life> {
        self.lives.iter().filter(|other| other.is_same_bot(life))
    }

    pub fn messages(&self) -> Vec<Sent> {
        self.lives.iter().flat_map(|life| life.messages.clone()).collect()
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.records.iter().filter(|record| record.outcome == outcome).count()
    }
}
