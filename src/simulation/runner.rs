//! Plays a scenario with the real bot, and has the trace of it checked.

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

use super::browser::workers;
use super::checks::{self, Reached};
use super::owner::Owner;
use super::scenario::{Launch, Scenario, Stop, Upset};
use super::trace::{Life, RoundStart, Trace};
use super::world::{DAY, Spell, World, first_day};
use crate::clock;
use crate::files::LARGEST_WRITE;
use crate::records::results::ResultsFile;
use crate::records::{Store, reader};
use crate::run::agenda::{Agenda, Event};
use crate::run::{Plan, StopHandle};
use crate::service::{Service, ServiceOptions, Status};

/// `status` is asked this many seconds after each heartbeat, and so often in the middle of a round.
const STATUS_DELAY: u64 = 5;

pub struct Aftermath {
    pub trace: Trace,
    pub reached: Reached,
    pub folder: TempDir,
}

/// Plays the scenario, and checks what must always hold.
pub fn run(scenario: &Scenario) -> Aftermath {
    run_in(scenario, memory_folder())
}

pub fn run_in(scenario: &Scenario, folder: TempDir) -> Aftermath {
    let trace = play(scenario, folder.path());
    let reached = checks::all(scenario, &trace, folder.path());
    Aftermath { trace, reached, folder }
}

/// Only plays it. That is for a folder with games of which the simulated sites know nothing.
pub fn play(scenario: &Scenario, folder: &Path) -> Trace {
    let (worlds, lives) = on_paused_clock(async {
        let worlds = [scenario.faults.clone(), scenario.faults.of_machine()]
            .map(|faults| Arc::new(Mutex::new(World::new(faults, scenario.seed))));
        let machine = Machine { scenario, folder, worlds: &worlds };
        let lives = tokio::select! {
            biased;
            never = machine.bring_faults() => match never {},
            lives = machine.launch_all() => lives,
        };
        (worlds.map(|world| Arc::into_inner(world).unwrap().into_inner().unwrap()), lives)
    });
    LARGEST_WRITE.set(None);

    // Any run takes in the records that an earlier one had to leave beside the file.
    let store = Store::new(&folder.join("results.jsonl"));
    ResultsFile::open(&store).unwrap().recover().unwrap();
    let mut records = Vec::new();
    reader::read(store.path(), |record| records.push(record)).unwrap();
    Trace { worlds: worlds.into(), lives, records }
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

struct Machine<'a> {
    scenario: &'a Scenario,
    folder: &'a Path,
    worlds: &'a [Arc<Mutex<World>>],
}

impl Machine<'_> {
    fn now(&self) -> Duration {
        self.worlds[0].lock().unwrap().now()
    }

    async fn sleep_until(&self, time: u64) {
        sleep(Duration::from_secs(time).saturating_sub(self.now())).await;
    }

    /// Sets the clock, puts the machine to sleep, fills the disk and locks the results file, each at
    /// its time.
    async fn bring_faults(&self) -> Infallible {
        let Scenario { faults, upsets, .. } = self.scenario;
        let mut upsets = upsets.iter().peekable();
        let mut clock_error = 0;
        let mut lock: Option<File> = None;
        loop {
            while let Some((_, upset)) = upsets.next_if(|(time, _)| *time <= self.now().as_secs()) {
                match *upset {
                    Upset::Clock(error) => clock_error = error,
                    Upset::Sleep(seconds) => self.let_sleep(seconds),
                }
                clock::set(first_day() + self.now() + SignedDuration::from_secs(clock_error));
            }
            let now = self.now().as_secs();
            LARGEST_WRITE.set(faults.room_on_disk(now));
            let is_locked = faults.has(Spell::ResultsLocked, now);
            if is_locked && lock.is_none() {
                let results = self.folder.join("results.jsonl");
                let file = File::options().create(true).append(true).open(results).unwrap();
                lock.insert(file).try_lock().unwrap();
            } else if let Some(file) = lock.take_if(|_| !is_locked) {
                // A process that another test has forked may share the file for a moment. Wine
                // unlocks it, and reports an error all the same.
                let _ = file.unlock();
            }

            let edges = faults.spells.iter().flat_map(|(_, time)| [time.start, time.end]);
            let changes = edges.chain(upsets.peek().map(|(time, _)| *time));
            match changes.filter(|time| (now + 1..400 * DAY).contains(time)).min() {
                Some(time) => self.sleep_until(time).await,
                None => pending().await,
            }
        }
    }

    fn let_sleep(&self, seconds: u64) {
        for world in self.worlds {
            world.lock().unwrap().slept += Duration::from_secs(seconds);
        }
    }

    async fn launch_all(&self) -> Vec<Life> {
        let mut lives = Vec::new();
        for group in &self.scenario.groups {
            let launches = group.iter().zip(lives.len()..);
            let runs = launches.map(|(launch, run)| self.launch(launch, run, group.len() > 1));
            lives.extend(join_all(runs).await);
        }
        lives
    }

    async fn launch(&self, launch: &Launch, run: usize, had_company: bool) -> Life {
        self.sleep_until(launch.start).await;
        let start = self.now().as_secs();
        let plan = launch.plan(self.folder);
        let world = &self.worlds[launch.site()];
        let owner = Owner {
            world,
            faults: &self.scenario.receiver,
            takes_messages: launch.notify_on.is_some(),
            messages: RefCell::default(),
            pings: RefCell::default(),
        };
        let notify_on = launch.notify_on.unwrap_or_default();
        let options = ServiceOptions { notify_on, ..ServiceOptions::default() };
        let service = Service::new(plan.clone(), options, &owner).unwrap();

        let mut records = Vec::new();
        let mut rounds = Vec::new();
        let mut replays = Vec::new();
        let observer = |event: Event<'_>, agenda: &Agenda| {
            match event {
                Event::GameEnded(game) => records.push(game.record.clone()),
                Event::RoundBegan(period_start) => rounds.push(RoundStart {
                    time: self.now().as_secs(),
                    period_start: period_start.duration_since(first_day()).as_secs(),
                }),
                _ => {}
            }
            if !had_company {
                replays.extend(checks::replay(event, agenda, &plan));
            }
        };
        let stop = StopHandle::default();
        let mut statuses = Vec::new();
        let ended = tokio::select! {
            biased;
            () = stop_or_kill(launch, &stop) => None,
            ended = service.run(workers(world, run, &plan), &stop, observer) => Some(ended),
            never = self.ask_status(&plan, &stop, &mut statuses) => match never {},
        };
        drop(service);
        if ended.is_none() {
            world.lock().unwrap().lose_browsers_of(run);
        }
        Life {
            launch: launch.clone(),
            run,
            had_company,
            time: start..self.now().as_secs(),
            was_killed: ended.is_none(),
            error: ended.and_then(Result::err),
            records,
            rounds,
            statuses,
            last_status: status_of(&plan),
            messages: owner.messages.take(),
            pings: owner.pings.take(),
            replays,
            plan,
        }
    }

    async fn ask_status(
        &self,
        plan: &Plan,
        stop: &StopHandle,
        statuses: &mut Vec<(u64, Status)>,
    ) -> Infallible {
        sleep(Duration::from_secs(STATUS_DELAY)).await;
        loop {
            sleep(plan.heartbeat()).await;
            if !stop.soon.is_cancelled() {
                statuses.extend(status_of(plan).map(|status| (self.now().as_secs(), status)));
            }
        }
    }
}

/// What `status` says of the bot that plays on the plan's site.
fn status_of(plan: &Plan) -> Option<Status> {
    let store = plan.store()?;
    let silence = plan.heartbeat() + Duration::from_secs(STATUS_DELAY + 1);
    let own_site = format!(" at {}", plan.key().site);
    let is_own = |status: &Status| status.name().is_some_and(|bot| bot.contains(&own_site));
    let mut status =
        Status::read_all(store, silence.try_into().unwrap()).into_iter().find(is_own)?;
    status.read_last_win(store.path());
    Some(status)
}

/// It returns only to kill the bot.
async fn stop_or_kill(launch: &Launch, stop: &StopHandle) {
    if let Some((how, delay)) = launch.stop {
        sleep(delay).await;
        match how {
            Stop::Soon => stop.stop_soon(),
            Stop::Now => stop.stop_now(),
            Stop::Kill => return,
        }
    }
    pending().await
}
