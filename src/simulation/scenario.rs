//! Describes what is to happen in one simulation: the faults, and the launches of the bot.
//!
//! Times are in seconds since the simulation began. There are two simulated sites. The *main* site
//! has the scenario's faults, and the *second* site shows that the bot keeps sites apart. The
//! *receiver* is the service to which `--notify` sends notices.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::faults::FaultPlan;
use super::time::MINUTE;
use crate::run::{BatchOptions, Count, Plan, Site, When};
use crate::service::NotifyOn;

/// The default interval of the bot's heartbeat in a simulation, which is also how often `status` is
/// read. It is much longer than the real one, so that days can be simulated quickly.
pub const HEARTBEAT: u64 = 15 * MINUTE;

/// The script of one simulation.
#[derive(Default)]
pub struct Scenario {
    /// The seed for the random delays of the simulated browsers.
    pub seed: u64,
    /// The faults. Those of the site affect only the main site, and those of the machine both.
    pub faults: FaultPlan,
    /// The changes to the machine's clock, in the order of their times.
    pub clock_events: Vec<ClockEvent>,
    pub receiver: ReceiverFaults,
    /// The launches of the bot. The groups run one after another, and the launches within a group
    /// run at the same time.
    pub groups: Vec<Vec<Launch>>,
}

/// Something that happens to the machine's clock at a given time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClockEvent {
    pub time: u64,
    pub change: ClockChange,
}

/// The ways in which the machine's wall clock can jump.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClockChange {
    /// The clock is set so that it is ahead by this many seconds. A negative error sets it behind,
    /// and zero corrects it.
    SetError(i64),
    /// The machine is suspended for this many seconds.
    Suspend(u64),
}

/// What is wrong with the receiver of the notices.
#[derive(Clone, Debug, Default)]
pub struct ReceiverFaults {
    /// During this time, each notice hangs for a while and then fails.
    pub down: Range<u64>,
    /// How many seconds the receiver takes to confirm a notice that it has already delivered.
    pub response_delay: u64,
}

/// How a run is ended from outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// The games in progress may finish, as after one Ctrl-C.
    Graceful,
    /// The games in progress are dropped, as after a second Ctrl-C.
    Immediate,
    /// The process ends without any clean-up, as after `kill -9`.
    Kill,
}

/// How and when a run is ended from outside.
#[derive(Clone, Copy, Debug)]
pub struct PlannedStop {
    pub how: Stop,
    /// The time from the start of the run to the stop.
    pub after: Duration,
}

/// One of the two simulated sites.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SiteId {
    Main,
    Second,
}

/// One start of the bot, with its options.
#[derive(Clone, Debug)]
pub struct Launch {
    pub options: BatchOptions,
    /// The earliest time at which the bot is started. It starts later if the previous group of
    /// launches is still running.
    pub start: u64,
    /// With `None`, the bot runs until it ends by itself.
    pub stop: Option<PlannedStop>,
    /// Which notices the bot sends. `None` means that it runs without `--notify`.
    pub notify_on: Option<NotifyOn>,
}

impl Launch {
    /// Creates a launch that plays `count` games of each of the comma-separated `levels` on the
    /// main site, with `--resume` and `--notify`.
    pub fn new(levels: &str, count: u32) -> Self {
        let levels = levels.split(',').map(|name| name.parse().unwrap()).collect();
        let options = BatchOptions {
            count: Count::Games(count),
            resume: true,
            results: Some("results.jsonl".into()),
            heartbeat: Duration::from_secs(HEARTBEAT),
            ..BatchOptions::new(Site::Practice, levels)
        };
        Self { options, start: 0, stop: None, notify_on: Some(NotifyOn::Trouble) }
    }

    /// Applies any change to the launch's options.
    pub fn with(mut self, change: impl FnOnce(&mut BatchOptions)) -> Self {
        change(&mut self.options);
        self
    }

    pub fn with_workers(self, workers: usize) -> Self {
        self.with(|options| options.jobs = workers)
    }

    /// Makes the launch a schedule that plays a round every `seconds`.
    pub fn every(self, seconds: u64) -> Self {
        self.with(|options| options.when = When::Every(Duration::from_secs(seconds)))
    }

    /// Makes the launch a schedule that plays a round each day at 06:00 UTC. That time is given as
    /// 13:00 in Jakarta, so that the bot's handling of time zones is tested too.
    pub fn each_morning(self) -> Self {
        let zone = jiff::tz::TimeZone::get("Asia/Jakarta").unwrap();
        self.with(|options| options.when = When::At("13:00".parse().unwrap(), zone))
    }

    /// Adds `--date all`.
    pub fn with_all_dates(self) -> Self {
        self.with(|options| options.all_dates = true)
    }

    pub fn without_resume(self) -> Self {
        self.with(|options| options.resume = false)
    }

    pub fn on_second_site(self) -> Self {
        self.with(|options| options.site = Site::At("http://127.0.0.1:2/".parse().unwrap()))
    }

    /// Uses the real bot's heartbeat of a few seconds, instead of the slow [`HEARTBEAT`].
    pub fn with_real_heartbeat(self) -> Self {
        self.with(|options| options.heartbeat = BatchOptions::HEARTBEAT)
    }

    /// Leaves out `--notify`.
    pub fn without_notices(self) -> Self {
        Self { notify_on: None, ..self }
    }

    pub fn starting_at(self, start: u64) -> Self {
        Self { start, ..self }
    }

    /// Stops the bot this many seconds after it has started.
    pub fn stopped_after(self, how: Stop, seconds: f64) -> Self {
        let stop = PlannedStop { how, after: Duration::from_secs_f64(seconds) };
        Self { stop: Some(stop), ..self }
    }

    /// Starts the bot at the beginning of `time`, and kills it at the end.
    pub fn alive_during(self, time: Range<u64>) -> Self {
        self.starting_at(time.start).stopped_after(Stop::Kill, (time.end - time.start) as f64)
    }

    /// Returns the site that the launch plays on.
    pub fn site(&self) -> SiteId {
        if self.options.site == Site::Practice { SiteId::Main } else { SiteId::Second }
    }

    /// Builds the bot's plan from the launch's options, with all its files inside `folder`.
    pub fn plan(&self, folder: &Path) -> Arc<Plan> {
        let options = BatchOptions {
            results: self.options.results.as_ref().map(|name| folder.join(name)),
            screenshots: folder.join("screenshots"),
            ..self.options.clone()
        };
        Arc::new(Plan::new(options).unwrap())
    }
}

impl Scenario {
    /// Creates a scenario in which the launches run one after another.
    pub fn sequential(faults: FaultPlan, launches: impl IntoIterator<Item = Launch>) -> Self {
        let groups = launches.into_iter().map(|launch| vec![launch]).collect();
        Self { faults, groups, ..Self::default() }
    }

    /// Creates a scenario in which the launches run at the same time.
    pub fn concurrent(faults: FaultPlan, launches: impl IntoIterator<Item = Launch>) -> Self {
        Self { faults, groups: vec![launches.into_iter().collect()], ..Self::default() }
    }

    /// Returns whether the wall clock is wrong when `span` begins, or is set during `span`.
    pub fn has_wrong_clock(&self, span: Range<u64>) -> bool {
        let mut is_wrong_at_start = false;
        for event in &self.clock_events {
            let ClockChange::SetError(error) = event.change else { continue };
            if event.time < span.start {
                is_wrong_at_start = error != 0;
            } else if event.time <= span.end {
                return true;
            }
        }
        is_wrong_at_start
    }
}

/// Writes a summary of the scenario, which is printed when one of its checks fails.
impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:?} {:?} {:?}", self.faults, self.clock_events, self.receiver)?;
        for (group, launches) in self.groups.iter().enumerate() {
            for launch in launches {
                let Launch { options, start, stop, notify_on } = launch;
                let BatchOptions { count, jobs, resume, when, .. } = options;
                let levels: Vec<String> = options.levels.iter().map(ToString::to_string).collect();
                let site = launch.site();
                write!(f, "  {group}: {site:?} site {levels:?} {count:?} {jobs} workers ")?;
                writeln!(f, "{when:?} resume {resume}, from {start}, {stop:?}, {notify_on:?}")?;
            }
        }
        Ok(())
    }
}
