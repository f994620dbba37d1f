//! A few days of a schedule under any mix of faults, clock jumps, sleep, kills and changed settings.
//!
//! `SIMULATION_SEEDS=0..10000 cargo test --lib any_mix_of_trouble` tries more seeds.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::SignedDuration;
use jiff::tz::TimeZone;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use tokio::time::sleep;

use super::checks::{CHECKS, Checker, Reached};
use super::{Owner, options, serve};
use crate::clock;
use crate::files::IS_DISK_FULL;
use crate::run::simulation::scenario::{Launch, memory_folder, on_paused_clock};
use crate::run::simulation::seeds;
use crate::run::simulation::world::{DAY, FaultPlan, HOUR, Spell, World, first_day};
use crate::run::{Site, Target};
use crate::service::Period;

/// The heartbeat, and the time between two checks.
pub const STEP: u64 = 900;
/// The bot first starts when the site has some dates to offer.
pub const START: u64 = 8 * DAY;
/// Trouble begins in this time, and the rest is calm.
const TROUBLED: u64 = DAY + 6 * HOUR;
const END: u64 = START + 3 * DAY + HOUR;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// From now on the clock is wrong by so many seconds.
    Clock(i64),
    Sleep(u64),
    /// The bot is killed, and started again after so many seconds.
    Kill(u64, Change),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Nothing,
    Solver,
    Site,
}

#[derive(Debug)]
pub struct Mix {
    pub launch: Launch,
    pub period: Period,
    pub spells: Vec<(Spell, Range<u64>)>,
    pub events: Vec<(u64, Event)>,
    /// The seconds by which each step comes after a heartbeat, and so falls into a round's games.
    offset: u64,
}

impl Mix {
    fn random(seed: u64) -> Self {
        use Spell::*;
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let levels = ["7x7-easy", "7x7-easy,7x7-hard", "7x7-easy,daily", "daily,weekly"];
        let levels = levels.choose(rng).unwrap();
        let is_dated = levels.contains("daily");
        let launch = Launch::new(levels, rng.random_range(1..4))
            .of(if is_dated { Target::AllDates } else { Target::Any })
            .with(|options| options.wait_from_start = true);
        let period = match rng.random_range(0..3) {
            0 => Period::At("13:00".parse().unwrap(), TimeZone::get("Asia/Jakarta").unwrap()),
            1 => Period::Every(Duration::from_secs(6 * HOUR)),
            _ => Period::Every(Duration::from_secs(DAY)),
        };
        let time = |rng: &mut Xoshiro256PlusPlus| {
            let grain = *[STEP, 6 * HOUR].choose(rng).unwrap();
            START + rng.random_range(0..=TROUBLED / grain) * grain
        };
        let length = |rng: &mut Xoshiro256PlusPlus| {
            let most = *[1, 12, DAY / STEP].choose(rng).unwrap();
            STEP * rng.random_range(1..=most)
        };

        let mut spells = Vec::new();
        for _ in 0..rng.random_range(0..4) {
            let level = *launch.options.levels.choose(rng).unwrap();
            let of_site =
                [Down, Status429, Done502, LevelDown(level), LevelGone(level), NoDateList];
            let others = [DatesDown(404), DatesDown(500), BrowserMissing, DiskFull];
            let start = time(rng);
            let spell = *[&of_site[..], &others].concat().choose(rng).unwrap();
            spells.push((spell, start..start + length(rng)));
        }
        let mut events = Vec::new();
        for _ in 0..rng.random_range(0..4) {
            let start = time(rng);
            let site = if is_dated { Change::Nothing } else { Change::Site };
            let change = *[Change::Nothing, Change::Solver, site].choose(rng).unwrap();
            let jump = *[HOUR, 3 * DAY, 3000 * DAY].choose(rng).unwrap() as i64;
            match rng.random_range(0..6) {
                0 => events.push((start, Event::Sleep(length(rng)))),
                1..4 => events.push((start, Event::Kill(length(rng), change))),
                kind => {
                    events.push((start, Event::Clock(if kind == 4 { -jump } else { jump })));
                    events.push((start + length(rng), Event::Clock(0)));
                }
            }
        }
        events.sort_by_key(|&(time, _)| time);
        Self { launch, period, spells, events, offset: rng.random_range(1..9) }
    }

    async fn run(&self, reached: &mut Reached) {
        let folder = memory_folder();
        let faults = FaultPlan { spells: self.spells.clone(), ..FaultPlan::default() };
        let world = Arc::new(Mutex::new(World::new(faults, 0)));
        let owner = Owner::default();
        let mut launch = self.launch.clone();
        let store = launch.plan(folder.path()).store().unwrap();
        let mut checker = Checker::new(self, &world, &owner, store, reached);
        let options = options(Some(self.period.clone()), STEP);
        let mut events = self.events.iter().peekable();
        let mut clock_error = 0;
        let update = |slept: u64, clock_error: i64| {
            let mut world = world.lock().unwrap();
            world.slept += Duration::from_secs(slept);
            clock::set(first_day() + world.now() + SignedDuration::from_secs(clock_error));
            IS_DISK_FULL.set(world.has(Spell::DiskFull));
            world.now().as_secs()
        };
        update(START, 0);
        // With no room for its first state, a bot could not be asked how it is.
        IS_DISK_FULL.set(false);
        loop {
            let until_killed = async {
                sleep(Duration::from_secs(self.offset)).await;
                loop {
                    let now = update(0, clock_error);
                    let event = events.next_if(|(time, _)| *time <= now).map(|(_, event)| *event);
                    event.inspect(|&event| checker.note(event));
                    match event {
                        Some(Event::Kill(downtime, change)) => return Some((downtime, change)),
                        Some(Event::Sleep(time)) => drop(update(time, clock_error)),
                        Some(Event::Clock(error)) => clock_error = error,
                        None if now >= END => return None,
                        None => {
                            sleep(Duration::from_secs(STEP)).await;
                            checker.step();
                        }
                    }
                }
            };
            let plan = launch.plan(folder.path());
            let kill = tokio::select! {
                biased;
                ended = serve(options.clone(), &plan, &world, &owner) => panic!("{ended:?}"),
                kill = until_killed => kill,
            };
            let Some((downtime, change)) = kill else { return checker.end() };
            checker.killed();
            update(downtime, clock_error);
            match change {
                Change::Nothing => {}
                Change::Solver => launch.options.solver.seed += 1,
                Change::Site => {
                    let address = format!("http://127.0.0.1/{}", update(0, clock_error));
                    launch.options.site = Site::At(address.parse().unwrap());
                }
            }
        }
    }
}

#[test]
fn what_is_due_is_played_once_and_status_is_true_under_any_mix_of_trouble() {
    let mut reached = Reached::new();
    let fails = |&seed: &u64| {
        let mix = Mix::random(seed);
        let ran = catch_unwind(AssertUnwindSafe(|| on_paused_clock(mix.run(&mut reached))));
        let Mix { launch, period, spells, events, .. } = &mix;
        let levels = &launch.options.levels;
        ran.inspect_err(|_| println!("seed {seed}: {levels:?} {period:?} {spells:?} {events:?}"))
            .is_err()
    };
    let seeds = seeds("0..40");
    let failing: Vec<u64> = seeds.clone().filter(fails).take(20).collect();
    println!("{reached:#?}");
    assert!(failing.is_empty(), "these seeds fail: {failing:?}");
    // One seed, repeated by itself, cannot reach every check.
    if seeds.count() > 1 {
        assert_eq!(reached.len(), CHECKS, "a check was never reached");
    }
}
