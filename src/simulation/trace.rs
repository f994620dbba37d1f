//! Everything that was observed in one simulation, from outside the bot.
//!
//! A *run* is one execution of the bot, from its launch to its end. Several runs are the *same bot*
//! if each continues from the `.status` file of the one before. Times of type `u64` are in seconds
//! since the simulation began.

use std::ops::Range;
use std::sync::Arc;

use super::scenario::{Launch, SiteId};
use super::world::World;
use crate::records::{Outcome, Record};
use crate::run::{ErrorKind, Plan, RunError};
use crate::service::Status;

/// The observations of a whole simulation.
pub struct Trace {
    /// What the main site saw. That is the site which has the scenario's faults.
    pub main_world: World,
    /// What the second site saw.
    pub second_world: World,
    /// One entry for each launch, in the order of the scenario.
    pub runs: Vec<RunTrace>,
    /// The records in the results file at the end.
    pub records: Vec<Record>,
}

/// The observations of one run.
pub struct RunTrace {
    pub launch: Launch,
    pub plan: Arc<Plan>,
    /// The run's index in [`Trace::runs`], by which the sites' logs refer to it.
    pub number: usize,
    /// Whether another run was launched to run at the same time.
    pub is_concurrent: bool,
    /// When the run started and ended.
    pub time: Range<u64>,
    pub was_killed: bool,
    /// The error that the run ended with, if any.
    pub error: Option<RunError>,
    /// The records of the games that the run reported as ended.
    pub records: Vec<Record>,
    pub rounds: Vec<RoundStart>,
    /// What the `status` command said after each heartbeat.
    pub statuses: Vec<StatusSample>,
    /// What the `status` command said after the run had ended.
    pub final_status: Option<Status>,
    /// The notices that reached the user.
    pub notices: Vec<SentNotice>,
    /// The time of each request to the `--ping` address.
    pub pings: Vec<u64>,
    /// The result of each comparison of the live agenda with one that was rebuilt from the records.
    /// An error describes the difference.
    pub replays: Vec<Result<(), String>>,
}

/// The beginning of a round.
#[derive(Clone, Copy, Debug)]
pub struct RoundStart {
    /// The true time at which the round began.
    pub time: u64,
    /// The start of the round's period by the bot's own clock, which may be wrong. It is negative
    /// if that clock was set back to before the simulation began.
    pub period_start: i64,
}

/// What the `status` command said at one time.
pub struct StatusSample {
    pub time: u64,
    pub status: Status,
}

/// A notice that reached the user.
#[derive(Clone, Debug)]
pub struct SentNotice {
    pub time: u64,
    pub text: String,
    /// Whether the bot marked the notice as bad news.
    pub is_alarm: bool,
}

/// What a notice is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoticeKind {
    /// The first notice of a fault.
    Trouble,
    /// The daily reminder that a fault still lasts.
    Reminder,
    /// The notice that all is well again.
    AllClear,
    /// The results of a batch or a round.
    Summary,
}

impl SentNotice {
    /// Returns the kind of the notice. Like a real user, the simulation knows only the text.
    pub fn kind(&self) -> NoticeKind {
        if self.text.starts_with("Trouble since") {
            NoticeKind::Trouble
        } else if self.text.starts_with("Still ") {
            NoticeKind::Reminder
        } else if self.text.starts_with("All is well") {
            NoticeKind::AllClear
        } else if self.text.starts_with("The ") {
            NoticeKind::Summary
        } else {
            panic!("this notice is of no known kind: {}", self.text)
        }
    }

    pub fn is_all_clear(&self) -> bool {
        self.kind() == NoticeKind::AllClear
    }
}

pub fn notice_kinds(notices: &[SentNotice]) -> Vec<NoticeKind> {
    notices.iter().map(SentNotice::kind).collect()
}

impl RunTrace {
    /// Returns the kind of error that the run ended with, or `None` if it had no error.
    pub fn error_kind(&self) -> Option<ErrorKind> {
        self.error.as_ref().map(RunError::kind)
    }

    /// Returns whether both runs use the same `.status` file.
    pub fn is_same_bot(&self, other: &Self) -> bool {
        self.launch.site() == other.launch.site()
            && self.plan.is_schedule() == other.plan.is_schedule()
            && self.plan.levels() == other.plan.levels()
    }
}

impl Trace {
    /// Returns what `site` saw.
    pub fn world(&self, site: SiteId) -> &World {
        match site {
            SiteId::Main => &self.main_world,
            SiteId::Second => &self.second_world,
        }
    }

    /// Returns what the site on which `run` played saw.
    pub fn world_of(&self, run: &RunTrace) -> &World {
        self.world(run.launch.site())
    }

    /// Returns the records of all games on the site of `run`, including those of other runs.
    pub fn site_records<'a>(&'a self, run: &'a RunTrace) -> impl Iterator<Item = &'a Record> {
        self.records.iter().filter(|record| record.site == run.plan.key().site)
    }

    /// Returns every run of the same bot as `run`, including `run` itself.
    pub fn runs_of_same_bot<'a>(&'a self, run: &'a RunTrace) -> impl Iterator<Item = &'a RunTrace> {
        self.runs.iter().filter(|other| other.is_same_bot(run))
    }

    /// Returns whether `run` sent its site any request.
    pub fn has_contacted_site(&self, run: &RunTrace) -> bool {
        self.world_of(run).traffic.iter().any(|entry| entry.run == run.number)
    }

    /// Returns the notices of all runs.
    pub fn notices(&self) -> Vec<SentNotice> {
        self.runs.iter().flat_map(|run| run.notices.clone()).collect()
    }

    /// Returns how many records in the results file have this outcome.
    pub fn count(&self, outcome: Outcome) -> usize {
        self.records.iter().filter(|record| record.outcome == outcome).count()
    }
}
