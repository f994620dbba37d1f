//! Plays a scenario with the real bot, and collects a trace of what happened.
//!
//! Everything runs on one thread, with Tokio's clock paused. The bot writes real files, in a
//! temporary folder. Each simulated site is a [`World`], and each launch of the bot becomes one
//! *run*. Times of type `u64` are in seconds since the simulation began.

use std::cell::RefCell;
use std::convert::Infallible;
use std::fs::File;
use std::future::pending;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::join_all;
use jiff::SignedDuration;
use tempfile::TempDir;
use tokio::time::{sleep, timeout};

use super::checks::{self, Checker};
use super::faults::{Fault, FaultPlan};
use super::receiver::SimulatedReceiver;
use super::scenario::{ClockChange, ClockEvent, Launch, Scenario, SiteId, Stop};
use super::time::{DAY, first_day};
use super::trace::{RoundStart, RunTrace, StatusSample, Trace};
use super::worker::{Command, simulated_runners};
use super::world::World;
use crate::clock;
use crate::files::SIMULATED_FREE_SPACE;
use crate::records::results::ResultsFile;
use crate::records::{Record, Store, reader};
use crate::run::agenda::{Agenda, Event};
use crate::run::{Plan, StopHandle};
use crate::service::{Service, ServiceOptions, Status};

/// `status` is read this many seconds after each heartbeat. Rounds tend to begin on a heartbeat, so
/// the delay makes some readings fall in the middle of a round.
const STATUS_DELAY: u64 = 5;
/// A simulation that lasts this many seconds is assumed to be stuck.
const TIME_LIMIT: u64 = 400 * DAY;

/// The outcome of a scenario that has passed all the checks.
pub struct CheckedScenario {
    pub trace: Trace,
    /// How often each check has applied.
    pub checker: Checker,
    /// The folder with the bot's files, which is deleted when this is dropped.
    pub folder: TempDir,
}

/// Plays the launches one after another, runs all the checks, and returns the trace.
pub fn simulate(faults: FaultPlan, launches: impl IntoIterator<Item = Launch>) -> Trace {
    run(&Scenario::sequential(faults, launches)).trace
}

/// Plays the scenario in a new folder, and runs all the checks. It panics if a check fails.
pub fn run(scenario: &Scenario) -> CheckedScenario {
    run_in(scenario, temporary_folder())
}

/// Plays the scenario in `folder`, and runs all the checks. It panics if a check fails.
pub fn run_in(scenario: &Scenario, folder: TempDir) -> CheckedScenario {
    let trace = run_unchecked(scenario, folder.path());
    let checker = checks::check_all(scenario, &trace, folder.path());
    CheckedScenario { trace, checker, folder }
}

/// Plays the scenario without running the checks. Use this if the checks cannot hold, for example
/// because `folder` already has records of games that the simulated sites never saw.
pub fn run_unchecked(scenario: &Scenario, folder: &Path) -> Trace {
    let (machine, runs) = on_paused_clock(async {
        let machine = Machine::new(scenario, folder);
        let runs = tokio::select! {
            biased;
            never = machine.apply_faults() => match never {},
            runs = machine.launch_all() => runs,
        };
        (machine, runs)
    });
    // The scenario may have ended with the disk still full.
    SIMULATED_FREE_SPACE.set(None);

    let unshare = |world: Arc<Mutex<World>>| Arc::into_inner(world).unwrap().into_inner().unwrap();
    Trace {
        main_world: unshare(machine.main_world),
        second_world: unshare(machine.second_world),
        runs,
        records: read_all_records(folder),
    }
}

/// Returns the records in the results file. Like any later run of the bot, it first moves in the
/// records that a killed run has left in pending files.
fn read_all_records(folder: &Path) -> Vec<Record> {
    let store = Store::new(&folder.join("results.jsonl"));
    ResultsFile::open(&store).unwrap().recover().unwrap();
    let mut records = Vec::new();
    reader::read(store.path(), |record| records.push(record)).unwrap();
    records
}

/// Runs `work` on a Tokio runtime whose clock skips ahead whenever every task is waiting. The bot's
/// wall clock starts at the beginning of day 0.
pub fn on_paused_clock<T>(work: impl Future<Output = T>) -> T {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_time().start_paused(true).build().unwrap();
    runtime.block_on(async {
        clock::set(first_day());
        timeout(Duration::from_secs(TIME_LIMIT), work).await.expect("the simulation never ends")
    })
}

/// Creates a temporary folder, in memory if possible. The bot syncs every record, which is slow on
/// a real disk.
pub fn temporary_folder() -> TempDir {
    tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap()
}

/// The simulated machine on which the bot is launched, with the two sites that it can reach.
struct Machine<'a> {
    scenario: &'a Scenario,
    folder: &'a Path,
    main_world: Arc<Mutex<World>>,
    second_world: Arc<Mutex<World>>,
}

/// What a run has reported through its events. The fields are described in [`RunTrace`].
#[derive(Default)]
struct EventLog {
    records: Vec<Record>,
    rounds: Vec<RoundStart>,
    replays: Vec<Result<(), String>>,
}

impl<'a> Machine<'a> {
    fn new(scenario: &'a Scenario, folder: &'a Path) -> Self {
        let new_world = |faults| Arc::new(Mutex::new(World::new(faults, scenario.seed)));
        Self {
            scenario,
            folder,
            main_world: new_world(scenario.faults.clone()),
            second_world: new_world(scenario.faults.machine_faults_only()),
        }
    }

    fn world(&self, site: SiteId) -> &Arc<Mutex<World>> {
        match site {
            SiteId::Main => &self.main_world,
            SiteId::Second => &self.second_world,
        }
    }

    /// Returns the true time since the simulation began, whatever the bot's own clock shows.
    fn now(&self) -> Duration {
        self.main_world.lock().unwrap().now()
    }

    async fn sleep_until(&self, time: u64) {
        sleep(Duration::from_secs(time).saturating_sub(self.now())).await;
    }

    /// Applies the scenario's faults of the machine, each at its time: it changes the clock, fills
    /// the disk and locks the results file. This never returns.
    async fn apply_faults(&self) -> Infallible {
        let mut clock_events = self.scenario.clock_events.iter().peekable();
        let mut clock_error = 0;
        let mut results_lock = None;
        loop {
            while let Some(event) = clock_events.next_if(|next| next.time <= self.now().as_secs()) {
                match event.change {
                    ClockChange::SetError(error) => clock_error = error,
                    ClockChange::Suspend(seconds) => self.suspend(seconds),
                }
                clock::set(first_day() + self.now() + SignedDuration::from_secs(clock_error));
            }

            let now = self.now().as_secs();
            SIMULATED_FREE_SPACE.set(self.scenario.faults.room_on_disk(now));
            self.update_results_lock(&mut results_lock, now);

            match self.next_change_after(now, clock_events.peek().copied()) {
                Some(time) => self.sleep_until(time).await,
                None => pending().await,
            }
        }
    }

    /// Returns the next time after `now` at which a fault begins or ends, or the clock changes.
    fn next_change_after(&self, now: u64, next_clock_event: Option<&ClockEvent>) -> Option<u64> {
        let mut times = Vec::new();
        for timed in &self.scenario.faults.timed {
            times.extend([timed.during.start, timed.during.end]);
        }
        if let Some(event) = next_clock_event {
            times.push(event.time);
        }
        times.into_iter().filter(|&time| now < time && time < TIME_LIMIT).min()
    }

    /// Locks or unlocks the results file, as the scenario requires at the time `now`. `lock` holds
    /// the file while it is locked.
    fn update_results_lock(&self, lock: &mut Option<File>, now: u64) {
        let should_be_locked = self.scenario.faults.is_active(Fault::ResultsLocked, now);
        if should_be_locked && lock.is_none() {
            let path = self.folder.join("results.jsonl");
            let file = File::options().create(true).append(true).open(path).unwrap();
            file.try_lock().unwrap();
            *lock = Some(file);
        }
        if !should_be_locked && let Some(file) = lock.take() {
            // Closing the file is not enough, because a process that another test has just forked
            // may share it. The result is ignored, because Wine reports an error even on success.
            let _ = file.unlock();
        }
    }

    /// Makes time pass for the sites but not for Tokio's clock, as it does while a machine sleeps.
    fn suspend(&self, seconds: u64) {
        for world in [&self.main_world, &self.second_world] {
            world.lock().unwrap().time_suspended += Duration::from_secs(seconds);
        }
    }

    /// Runs the scenario's groups of launches one after another, and returns a trace of each run.
    async fn launch_all(&self) -> Vec<RunTrace> {
        let mut runs = Vec::new();
        for group in &self.scenario.groups {
            let is_concurrent = group.len() > 1;
            let mut launches = Vec::new();
            for (index, launch) in group.iter().enumerate() {
                let number = runs.len() + index;
                launches.push(self.launch(launch, number, is_concurrent));
            }
            runs.extend(join_all(launches).await);
        }
        runs
    }

    /// Runs the bot once, until it ends or is killed. `number` identifies the run, and
    /// `is_concurrent` says whether another launch runs at the same time.
    async fn launch(&self, launch: &Launch, number: usize, is_concurrent: bool) -> RunTrace {
        self.sleep_until(launch.start).await;
        let start = self.now().as_secs();
        let plan = launch.plan(self.folder);
        let world = self.world(launch.site());

        let receiver = SimulatedReceiver {
            world,
            faults: &self.scenario.receiver,
            expects_notices: launch.notify_on.is_some(),
            notices: RefCell::default(),
            pings: RefCell::default(),
        };
        let notify_on = launch.notify_on.unwrap_or_default();
        let options = ServiceOptions { notify_on, ..ServiceOptions::default() };
        let service = Service::new(plan.clone(), options, &receiver).unwrap();

        let mut log = EventLog::default();
        let listener = |event: Event<'_>, agenda: &Agenda| {
            self.log_event(&mut log, event);
            // A concurrent run writes records that this run's agenda does not know about.
            if !is_concurrent {
                log.replays.extend(checks::compare_with_replay(event, agenda, &plan));
            }
        };
        let runners = simulated_runners(world, number, &plan, Command::Play);
        let stop = StopHandle::default();
        let mut statuses = Vec::new();
        // A kill drops the bot's future wherever it is, and leaves no result.
        let result = tokio::select! {
            biased;
            () = stop_or_kill(launch, &stop) => None,
            result = service.run(runners, &stop, listener) => Some(result),
            never = self.sample_status(&plan, &stop, &mut statuses) => match never {},
        };

        // Dropping the service releases its status file, as the end of a process would.
        drop(service);
        let was_killed = result.is_none();
        if was_killed {
            world.lock().unwrap().close_all_browsers_of(number);
        }
        RunTrace {
            launch: launch.clone(),
            number,
            is_concurrent,
            time: start..self.now().as_secs(),
            was_killed,
            error: result.and_then(Result::err),
            records: log.records,
            rounds: log.rounds,
            statuses,
            final_status: read_status(&plan),
            notices: receiver.notices.take(),
            pings: receiver.pings.take(),
            replays: log.replays,
            plan,
        }
    }

    fn log_event(&self, log: &mut EventLog, event: Event<'_>) {
        match event {
            Event::GameEnded(game) => log.records.push(game.record.clone()),
            Event::RoundBegan(period_start) => log.rounds.push(RoundStart {
                time: self.now().as_secs(),
                period_start: period_start.duration_since(first_day()).as_secs(),
            }),
            _ => {}
        }
    }

    /// Adds the bot's status to `samples` after each heartbeat, until the bot is asked to stop.
    /// This never returns.
    async fn sample_status(
        &self,
        plan: &Plan,
        stop: &StopHandle,
        samples: &mut Vec<StatusSample>,
    ) -> Infallible {
        sleep(Duration::from_secs(STATUS_DELAY)).await;
        loop {
            sleep(plan.heartbeat()).await;
            if !stop.graceful().is_cancelled()
                && let Some(status) = read_status(plan)
            {
                samples.push(StatusSample { time: self.now().as_secs(), status });
            }
        }
    }
}

/// Returns what the `status` command says about the bot on the plan's site, or `None` if it finds
/// no such bot.
fn read_status(plan: &Plan) -> Option<Status> {
    let store = plan.store()?;
    // The bot counts as stuck if its last heartbeat is older than this.
    let max_silence = plan.heartbeat() + Duration::from_secs(STATUS_DELAY + 1);
    let statuses = Status::read_all(store, max_silence.try_into().unwrap());

    let own_site = format!(" at {}", plan.key().site);
    let is_own = |status: &Status| status.name().is_some_and(|name| name.contains(&own_site));
    let mut status = statuses.into_iter().find(is_own)?;
    status.read_last_win(store.path());
    Some(status)
}

/// Carries out the launch's planned stop. This returns only if the bot is to be killed.
async fn stop_or_kill(launch: &Launch, stop: &StopHandle) {
    if let Some(planned) = launch.stop {
        sleep(planned.after).await;
        match planned.how {
            Stop::Graceful => stop.stop_soon(),
            Stop::Immediate => stop.stop_now(),
            Stop::Kill => return,
        }
    }
    pending().await
}
