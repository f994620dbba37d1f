//! A batch, its faults, and the runs of the bot that play it.

use std::fs::{self, File};
use std::future::pending;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::{join, join_all};
use lightup_core::Level;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use tempfile::TempDir;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::browser::{SimulatedBrowser, SimulatedWorker};
use super::checks;
use super::world::{DAY, FaultPlan, HOUR, Mishap, Spell, World, first_day};
use crate::clock;
use crate::records::{Record, reader};
use crate::run::progress::Progress;
use crate::run::{Batch, BatchOptions, Count, ErrorKind, Plan, RunError, Site, StopHandle, Target};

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
    pub target: Target,
    /// With the time since the launch.
    pub stop: Option<(Stop, Duration)>,
}

/// How a launch ended.
#[derive(Debug)]
pub struct Finish {
    pub launch: Launch,
    pub error: Option<RunError>,
    pub time: Duration,
    /// What its callback was given.
    pub records: Vec<Record>,
}

#[derive(Debug)]
pub struct Scenario {
    pub seed: u64,
    pub faults: FaultPlan,
    /// One group after another. The launches of a group run at the same time.
    pub groups: Vec<Vec<Launch>>,
}

/// Everything that there is to check afterwards.
pub struct Aftermath {
    pub world: World,
    pub finishes: Vec<Finish>,
    pub records: Vec<Record>,
    pub folder: TempDir,
}

impl Launch {
    /// `count` games of each of these levels, which commas part.
    pub fn new(levels: &str, count: u32) -> Self {
        let levels = levels.split(',').map(|name| name.parse().unwrap()).collect();
        let options = BatchOptions {
            count: Count::Games(count),
            resume: true,
            results: Some("results.jsonl".into()),
            ..BatchOptions::new(Site::Practice, levels)
        };
        Self { options, target: Target::Any, stop: None }
    }

    pub fn of(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// With its results file in `folder`.
    pub fn plan(&self, folder: &Path) -> Arc<Plan> {
        let results = self.options.results.as_ref().map(|name| folder.join(name));
        let options = BatchOptions { results, ..self.options.clone() };
        Arc::new(Plan::new(self.target.clone(), Default::default(), options).unwrap())
    }

    pub fn with(mut self, change: impl FnOnce(&mut BatchOptions)) -> Self {
        change(&mut self.options);
        self
    }

    pub fn stopped(self, stop: Stop, seconds: f64) -> Self {
        Self { stop: Some((stop, Duration::from_secs_f64(seconds))), ..self }
    }

    pub async fn run(&self, folder: &Path, world: &Arc<Mutex<World>>, run: usize) -> Finish {
        let workers = workers(world, run, self.options.jobs, false);
        let stop = StopHandle::default();
        let mut records = Vec::new();
        let play = async {
            let Some(batch) =
                stop.soon.run_until_cancelled(Batch::of(self.plan(folder), None)).await
            else {
                return Ok(());
            };
            let on_progress = |progress: Progress<'_>| {
                if let Progress::Finished(game) = progress {
                    records.push(game.record.clone());
                }
            };
            batch?.run_with(workers, &stop, on_progress).await
        };
        let kill = async {
            if let Some((how, delay)) = self.stop {
                sleep(delay).await;
                match how {
                    Stop::Soon => stop.stop_soon(),
                    Stop::Now => stop.stop_now(),
                    Stop::Kill => return,
                }
            }
            pending().await
        };
        let error = tokio::select! {
            biased;
            () = kill => None,
            ended = play => ended.err(),
        };
        Finish { launch: self.clone(), error, time: world.lock().unwrap().now(), records }
    }
}

impl Finish {
    pub fn kind(&self) -> Option<ErrorKind> {
        self.error.as_ref().map(RunError::kind)
    }
}

pub fn workers(
    world: &Arc<Mutex<World>>,
    run: usize,
    jobs: usize,
    only_reads: bool,
) -> Vec<SimulatedWorker> {
    let worker = |_| SimulatedWorker { browser: SimulatedBrowser::new(world, run), only_reads };
    (0..jobs).map(worker).collect()
}

/// Runs `work` on a paused clock, which starts on the first day.
pub fn on_paused_clock<T>(work: impl Future<Output = T>) -> T {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_time().start_paused(true).build().unwrap().block_on(async {
        clock::set(first_day());
        timeout(Duration::from_secs(400 * DAY), work).await.expect("the run never ends")
    })
}

/// Each record is synced to disk, which is slow where that is a real one.
pub fn memory_folder() -> TempDir {
    tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap()
}

impl Scenario {
    /// These launches, one after another.
    pub fn of(faults: FaultPlan, launches: impl IntoIterator<Item = Launch>) -> Self {
        Self { seed: 0, faults, groups: launches.into_iter().map(|launch| vec![launch]).collect() }
    }

    pub fn random(seed: u64) -> Self {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let levels = ["7x7-easy", "7x7-easy,7x7-hard", "7x7-easy,10x10-easy,daily", "daily,weekly"];
        let batch = Launch::new(levels.choose(rng).unwrap(), rng.random_range(2..8));
        let batch = batch.with(|options| {
            options.jobs = rng.random_range(1..4);
            options.pause = Duration::from_secs(rng.random_range(0..3));
            options.wait_from_start = rng.random_bool(0.7);
        });
        let neighbour = Launch::new("10x10-hard,daily", 2);
        let mut groups = Vec::new();
        for _ in 0..rng.random_range(0..4) {
            let mut group = vec![batch.clone()];
            if rng.random_bool(0.3) {
                group.push([&batch, &neighbour].choose(rng).copied().unwrap().clone());
            }
            let stopped = group.into_iter().map(|launch| {
                let how = [Stop::Soon, Stop::Now, Stop::Kill].choose(rng).unwrap();
                launch.stopped(*how, rng.random_range(0.0..25.0))
            });
            groups.push(stopped.collect());
        }
        let mut faults = random_faults(rng, &batch.options.levels);
        if groups.is_empty() && rng.random_bool(0.3) {
            faults.places = Some(rng.random_range(1..3));
        }
        groups.push(vec![batch]);
        Self { seed, faults, groups }
    }

    /// Plays it, and checks what must always hold.
    pub fn run(&self) -> Aftermath {
        self.run_in(memory_folder())
    }

    pub fn run_in(&self, folder: TempDir) -> Aftermath {
        let results = folder.path().join("results.jsonl");
        let (world, finishes) = on_paused_clock(async {
            let world = Arc::new(Mutex::new(World::new(self.faults.clone(), self.seed)));
            let play = async {
                let mut finishes = Vec::new();
                for group in &self.groups {
                    let launches = group.iter().zip(finishes.len()..);
                    let runs = launches.map(|(launch, run)| launch.run(folder.path(), &world, run));
                    finishes.extend(join_all(runs).await);
                }
                finishes
            };
            let (finishes, ()) = join(play, self.hold_locks(&results)).await;
            // Any run takes in the records that an earlier one had to leave beside the file.
            let no_games = Launch::new("7x7-easy", 0);
            no_games.run(folder.path(), &world, finishes.len()).await;
            (Arc::into_inner(world).unwrap().into_inner().unwrap(), finishes)
        });
        let mut records = Vec::new();
        if fs::metadata(&results).unwrap().len() > 0 {
            reader::read(&results, |record| records.push(record)).unwrap();
        }
        let aftermath = Aftermath { world, finishes, records, folder };
        checks::all(self, &aftermath);
        aftermath
    }

    async fn hold_locks(&self, results: &Path) {
        let start = Instant::now();
        let spells = self.faults.spells.iter().filter(|(spell, _)| *spell == Spell::ResultsLocked);
        for (_, time) in spells {
            sleep_until(start + Duration::from_secs(time.start)).await;
            let file = File::options().create(true).append(true).open(results).unwrap();
            file.try_lock().unwrap();
            sleep_until(start + Duration::from_secs(time.end)).await;
            // A process that another test has forked may share the file for a moment. Wine unlocks
            // it, and reports an error all the same.
            let _ = file.unlock();
        }
    }
}

fn random_faults(rng: &mut impl Rng, levels: &[Level]) -> FaultPlan {
    use Spell::*;
    let mut faults = FaultPlan::default();
    for _ in 0..rng.random_range(0..6) {
        let level = *levels.choose(rng).unwrap();
        let passing = [
            Down,
            Status503,
            Status429,
            Notice,
            NoticeForIds,
            Done502,
            Done502,
            Done503,
            LevelDown(level),
            AutoSubmit,
            AutoSubmit,
            SlowResult,
            CrashOnSubmit,
            BrowserMissing,
            ResultsLocked,
        ];
        let fatal = [Challenge, LevelGone(level), MovedVerdict, Rejects];
        let spells = if rng.random_bool(0.1) { &fatal[..] } else { &passing };
        let start = rng.random_range(0..40);
        let length = [3, 20, 300, 2 * HOUR].choose(rng).unwrap();
        let time = start..start + rng.random_range(1..=*length);
        faults.spells.push((*spells.choose(rng).unwrap(), time));
    }
    faults.spells.sort_by_key(|(_, time)| time.start);
    let mishaps = [Mishap::Crash, Mishap::Crash, Mishap::Crash, Mishap::Reload, Mishap::Covered];
    for mishap in mishaps.into_iter().chain([Mishap::GoesBack, Mishap::StaleResult]) {
        if rng.random_bool(0.4) {
            faults.mishaps.push((mishap, rng.random_range(0..40)));
        }
    }
    faults
}
