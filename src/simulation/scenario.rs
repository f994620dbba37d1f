//! What is to happen in one simulation. Times are in seconds since its first day began.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::world::FaultPlan;
use crate::run::{BatchOptions, Count, Plan, Site, When};
use crate::service::NotifyOn;

/// The heartbeat of a long scenario, and the time between two looks at `status`.
pub const STEP: u64 = 900;

#[derive(Default)]
pub struct Scenario {
    pub seed: u64,
    /// The first site has them all, and the second only those of the machine.
    pub faults: FaultPlan,
    pub upsets: Vec<(u64, Upset)>,
    pub receiver: ReceiverFaults,
    /// One group after another. The launches of a group run at the same time.
    pub groups: Vec<Vec<Launch>>,
}

/// Something that happens to the machine's time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Upset {
    /// From now on the wall clock is wrong by so many seconds.
    Clock(i64),
    Sleep(u64),
}

#[derive(Clone, Debug, Default)]
pub struct ReceiverFaults {
    /// In this time each request hangs, and then fails.
    pub down: Range<u64>,
    /// How long it takes to answer a message that it has shown to the owner.
    pub answer_time: u64,
}

/// How a run is ended from outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Soon,
    Now,
    /// As by `kill -9`.
    Kill,
}

/// One start of the bot.
#[derive(Clone, Debug)]
pub struct Launch {
    pub options: BatchOptions,
    /// It is not started before this time.
    pub start: u64,
    /// With the time since the launch.
    pub stop: Option<(Stop, Duration)>,
    /// It is `None` without `--notify`.
    pub notify_on: Option<NotifyOn>,
}

impl Launch {
    /// A resume of `count` games of each of these levels, which commas part.
    pub fn new(levels: &str, count: u32) -> Self {
        let levels = levels.split(',').map(|name| name.parse().unwrap()).collect();
        let options = BatchOptions {
            count: Count::Games(count),
            resume: true,
            results: Some("results.jsonl".into()),
            heartbeat: Duration::from_secs(STEP),
            ..BatchOptions::new(Site::Practice, levels)
        };
        Self { options, start: 0, stop: None, notify_on: Some(NotifyOn::Trouble) }
    }

    pub fn with(mut self, change: impl FnOnce(&mut BatchOptions)) -> Self {
        change(&mut self.options);
        self
    }

    pub fn every(self, seconds: u64) -> Self {
        self.with(|options| options.when = When::Every(Duration::from_secs(seconds)))
    }

    /// Each day at 06:00 UTC.
    pub fn each_morning(self) -> Self {
        let zone = jiff::tz::TimeZone::get("Asia/Jakarta").unwrap();
        self.with(|options| options.when = When::At("13:00".parse().unwrap(), zone))
    }

    pub fn of_all_dates(self) -> Self {
        self.with(|options| options.all_dates = true)
    }

    pub fn anew(self) -> Self {
        self.with(|options| options.resume = false)
    }

    pub fn on_second_site(self) -> Self {
        self.with(|options| options.site = Site::At("http://127.0.0.1:2/".parse().unwrap()))
    }

    pub fn with_real_heartbeat(self) -> Self {
        self.with(|options| options.heartbeat = BatchOptions::HEARTBEAT)
    }

    pub fn without_receiver(self) -> Self {
        Self { notify_on: None, ..self }
    }

    pub fn at(self, start: u64) -> Self {
        Self { start, ..self }
    }

    pub fn stopped(self, stop: Stop, seconds: f64) -> Self {
        Self { stop: Some((stop, Duration::from_secs_f64(seconds))), ..self }
    }

    /// It is started and killed at these times.
    pub fn during(self, time: Range<u64>) -> Self {
        self.at(time.start).stopped(Stop::Kill, (time.end - time.start) as f64)
    }

    /// Which of the two sites it plays on.
    pub fn site(&self) -> usize {
        usize::from(self.options.site != Site::Practice)
    }

    /// With its files in `folder`.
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
    /// These launches, one after another.
    pub fn of(faults: FaultPlan, launches: impl IntoIterator<Item = Launch>) -> Self {
        let groups = launches.into_iter().map(|launch| vec![launch]).collect();
        Self { faults, groups, ..Self::default() }
    }

    /// Whether the wall clock is set at any time in this stretch, or is wrong when it begins.
    pub fn has_wrong_clock(&self, time: Range<u64>) -> bool {
        let mut is_wrong = false;
        for &(when, upset) in &self.upsets {
            match upset {
                Upset::Clock(error) if when < time.start => is_wrong = error != 0,
                Upset::Clock(_) if when <= time.end => return true,
                _ => {}
            }
        }
        is_wrong
    }
}

impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:?} {:?} {:?}", self.faults, self.upsets, self.receiver)?;
        for (group, launches) in self.groups.iter().enumerate() {
            for launch in launches {
                let Launch { options, start, stop, notify_on } = launch;
                let levels: Vec<String> = options.levels.iter().map(ToString::to_string).collect();
                let BatchOptions { count, jobs, resume, when, .. } = options;
                let site = launch.site();
                write!(f, "  {group}: site {site} {levels:?} {count:?} {jobs} jobs {when:?} ")?;
                writeln!(f, "resume {resume}, from {start}, {stop:?}, {notify_on:?}")?;
            }
        }
        Ok(())
    }
}
