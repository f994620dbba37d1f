//! Generates a scenario from a seed. The seed chooses the faults, and also how the bot is started
//! and stopped.
//!
//! There are two kinds of scenario. A *batch* scenario packs its faults into the first minute,
//! which finds the race conditions within a game. A *server* scenario spreads them over days, which
//! finds the mistakes of a schedule. Times are in seconds since the simulation began.
//!
//! Where a list of choices names something twice, that choice is twice as likely.

use std::ops::Range;
use std::time::Duration;

use lightup_core::Level;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus as Generator;

use super::faults::{Fault, FaultPlan, Glitch};
use super::scenario::{ClockChange, ClockEvent, HEARTBEAT, Launch, ReceiverFaults, Scenario, Stop};
use super::time::{DAY, HOUR};

/// In a batch scenario, every fault and glitch begins within this many seconds of the start.
const BATCH_FAULT_WINDOW: u64 = 40;

/// When a server is first started. By then the site has several dated puzzles to offer.
const SERVER_START: u64 = 8 * DAY;
/// A server's faults and restarts begin within this long after its first start. The remaining time
/// shows whether it recovers.
const SERVER_FAULT_WINDOW: u64 = DAY + 6 * HOUR;
/// When a server is killed for the last time.
const SERVER_END: u64 = SERVER_START + 3 * DAY + 12 * HOUR;

/// Returns the scenario for `seed`. Every fourth seed gets a server scenario.
pub fn scenario(seed: u64) -> Scenario {
    let rng = &mut Generator::seed_from_u64(seed);
    let scenario = if seed.is_multiple_of(4) { server_scenario(rng) } else { batch_scenario(rng) };
    Scenario { seed, ..scenario }
}

/// Returns one of `choices` at random.
fn pick<T: Copy>(rng: &mut Generator, choices: &[T]) -> T {
    *choices.choose(rng).unwrap()
}

/// Returns a scenario in which a batch is interrupted up to three times, and then resumed to its
/// end.
fn batch_scenario(rng: &mut Generator) -> Scenario {
    let levels =
        pick(rng, &["7x7-easy", "7x7-easy,7x7-hard", "7x7-easy,10x10-easy,daily", "daily,weekly"]);
    let mut batch = Launch::new(levels, rng.random_range(2..8));
    batch.options.jobs = rng.random_range(1..4);
    batch.options.pause = Duration::from_secs(rng.random_range(0..3));
    batch.options.wait_from_start = rng.random_bool(0.7);

    let interruptions = rng.random_range(0..4);
    let mut groups = Vec::new();
    for _ in 0..interruptions {
        groups.push(interrupted_group(rng, &batch));
    }

    let mut faults = batch_faults(rng, &batch.options.levels);
    if interruptions == 0 && rng.random_bool(0.3) {
        faults.max_browsers = Some(rng.random_range(1..3));
    }
    groups.push(vec![batch]);
    Scenario { faults, groups, ..Scenario::default() }
}

/// Returns a launch of `batch` that is stopped or killed within 25 seconds. Sometimes a second
/// launch, of the same batch or of another, runs beside it and is interrupted too.
fn interrupted_group(rng: &mut Generator, batch: &Launch) -> Vec<Launch> {
    let mut launches = vec![batch.clone()];
    if rng.random_bool(0.3) {
        let other_batch = Launch::new("10x10-hard,daily", 2);
        launches.push(pick(rng, &[batch, &other_batch]).clone());
    }

    let mut group = Vec::new();
    for launch in launches {
        let how = pick(rng, &[Stop::Graceful, Stop::Immediate, Stop::Kill]);
        group.push(launch.stopped_after(how, rng.random_range(0.0..25.0)));
    }
    group
}

/// Returns up to five faults and some glitches, all of which begin early in a batch.
fn batch_faults(rng: &mut Generator, levels: &[Level]) -> FaultPlan {
    use Fault::*;
    let mut faults = FaultPlan::default();

    let fault_count = rng.random_range(0..6);
    for _ in 0..fault_count {
        let level = pick(rng, levels);
        let survivable = [
            SiteDown,
            Status503,
            Status429,
            Maintenance,
            MaintenanceForIds,
            Submit502,
            Submit502,
            Submit503,
            LevelDown(level),
            AutoSubmit,
            AutoSubmit,
            SlowResult,
            CrashOnSubmit,
            BrowserMissing,
            ResultsLocked,
        ];
        let fatal = [Challenge, LevelGone(level), UnreadableVerdict, RejectsAnswers];
        let choices: &[Fault] = if rng.random_bool(0.1) { &fatal } else { &survivable };

        let start = rng.random_range(0..BATCH_FAULT_WINDOW);
        let max_length = pick(rng, &[3, 20, 300, 2 * HOUR]);
        let length = rng.random_range(1..=max_length);
        faults = faults.and(pick(rng, choices), start..start + length);
    }

    for glitch in [
        Glitch::Crash,
        Glitch::Crash,
        Glitch::Crash,
        Glitch::Reload,
        Glitch::Covered,
        Glitch::GoesBack,
        Glitch::StaleResult,
    ] {
        if rng.random_bool(0.4) {
            faults = faults.and_glitch(glitch, rng.random_range(0..BATCH_FAULT_WINDOW));
        }
    }
    faults
}

/// Returns a scenario in which a schedule runs for days. The user keeps restarting it with other
/// settings, and the machine may be suspended or have a wrong clock.
fn server_scenario(rng: &mut Generator) -> Scenario {
    let levels = pick(rng, &["7x7-easy", "7x7-easy,7x7-hard", "7x7-easy,daily", "daily,weekly"]);
    let mut batch = Launch::new(levels, rng.random_range(1..4));
    batch.options.all_dates = batch.options.levels.iter().any(|level| level.is_dated());
    batch.options.jobs = rng.random_range(1..3);

    let faults = server_faults(rng, &batch.options.levels);
    // In three scenarios out of five, the receiver of the notices works normally.
    let mut receiver = ReceiverFaults::default();
    match rng.random_range(0..5) {
        0 => receiver.down = random_span(rng),
        1 => receiver.response_delay = 6,
        _ => {}
    }
    let launches = server_launches(rng, &batch);
    let clock_events = clock_events(rng);
    Scenario { clock_events, receiver, ..Scenario::sequential(faults, launches) }
}

/// Returns up to five launches that are each stopped early, and then a schedule that runs until the
/// scenario ends. All of them play the games of `batch`.
fn server_launches(rng: &mut Generator, batch: &Launch) -> Vec<Launch> {
    let stop_count = rng.random_range(0..6);
    let mut stop_times = Vec::new();
    for _ in 0..stop_count {
        stop_times.push(random_moment(rng));
    }
    stop_times.sort_unstable();

    let mut schedule = with_random_schedule(rng, batch.clone());
    let mut launches = Vec::new();
    let mut start = SERVER_START;
    for stop_time in stop_times {
        // Many stop times are the start of a round. A few seconds later, the round is in progress.
        let lifetime = stop_time.saturating_sub(start) + rng.random_range(1..12);
        let launch = launch_variant(rng, batch, &schedule);
        let how = pick(rng, &[Stop::Kill, Stop::Graceful]);
        launches.push(launch.starting_at(start).stopped_after(how, lifetime as f64));

        // The bot stays down for a while, and the user may change the schedule or the solver.
        let downtime = rng.random_range(1..8) * HEARTBEAT;
        start = start.max(stop_time) + downtime;
        match rng.random_range(0..3) {
            0 => schedule = with_random_schedule(rng, schedule),
            1 => schedule.options.solver.seed += 1,
            _ => {}
        }
    }
    launches.push(schedule.alive_during(start..SERVER_END));
    launches
}

/// Returns what the user starts next. That is mostly the schedule and sometimes a plain batch, and
/// either may be on the second site or without notices.
fn launch_variant(rng: &mut Generator, batch: &Launch, schedule: &Launch) -> Launch {
    let mut launch = match rng.random_range(0..6) {
        0 => batch.clone(),
        1 => batch.clone().without_resume(),
        _ => schedule.clone(),
    };
    if rng.random_bool(0.25) {
        launch = launch.on_second_site();
    }
    if rng.random_bool(0.25) {
        launch = launch.without_notices();
    }
    launch
}

fn with_random_schedule(rng: &mut Generator, launch: Launch) -> Launch {
    match rng.random_range(0..3) {
        0 => launch.each_morning(),
        1 => launch.every(6 * HOUR),
        _ => launch.every(DAY),
    }
}

/// Returns up to three faults, each of which lasts from a quarter of an hour to a day.
fn server_faults(rng: &mut Generator, levels: &[Level]) -> FaultPlan {
    use Fault::*;
    let mut faults = FaultPlan::default();
    let fault_count = pick(rng, &[0, 1, 1, 1, 2, 3]);
    for _ in 0..fault_count {
        let level = pick(rng, levels);
        let choices = [
            SiteDown,
            Status429,
            Challenge,
            Submit502,
            UnreadableVerdict,
            LevelDown(level),
            LevelGone(level),
            NoDateList,
            DatesDown(404),
            DatesDown(500),
            BrowserMissing,
            DiskRoom(0),
        ];
        let fault = pick(rng, &choices);
        let mut during = random_span(rng);
        if fault == DiskRoom(0) {
            // The disk fills up a second later, so that a bot which starts at this moment can still
            // create its status file.
            during.start += 1;
        }
        faults = faults.and(fault, during);
    }
    faults
}

/// Returns the events for up to two spans of time, in each of which the machine is either suspended
/// or has a wrong clock.
fn clock_events(rng: &mut Generator) -> Vec<ClockEvent> {
    let mut events = Vec::new();
    let span_count = pick(rng, &[0, 0, 1, 2]);
    for _ in 0..span_count {
        // The span is shifted to lie between two heartbeats, away from the readings of `status`.
        let span = random_span(rng);
        let start = span.start + HEARTBEAT / 2;
        let end = span.end + HEARTBEAT / 2;

        let jump = pick(rng, &[HOUR, 3 * DAY, 3000 * DAY]) as i64;
        let choices = [
            ClockChange::Suspend(end - start),
            ClockChange::SetError(-jump),
            ClockChange::SetError(jump),
        ];
        let change = pick(rng, &choices);
        events.push(ClockEvent { time: start, change });
        if let ClockChange::SetError(_) = change {
            // The clock is corrected at the end of the span.
            events.push(ClockEvent { time: end, change: ClockChange::SetError(0) });
        }
    }
    events.sort_by_key(|event| event.time);
    events
}

/// Returns a time within the server's window for faults. Half of the times are multiples of 6
/// hours, which is when rounds begin, and the others fall on any heartbeat.
fn random_moment(rng: &mut Generator) -> u64 {
    let unit = pick(rng, &[HEARTBEAT, 6 * HOUR]);
    SERVER_START + rng.random_range(0..=SERVER_FAULT_WINDOW / unit) * unit
}

/// Returns a span that begins at a random moment, and lasts from one heartbeat to a day.
fn random_span(rng: &mut Generator) -> Range<u64> {
    let start = random_moment(rng);
    let max_heartbeats = pick(rng, &[2, 12, DAY / HEARTBEAT, DAY / HEARTBEAT]);
    start..start + HEARTBEAT * rng.random_range(1..=max_heartbeats)
}
