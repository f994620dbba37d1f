//! Scenarios from seeds. A seed chooses the faults, and also how the bot is started and stopped.

use lightup_core::Level;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus as Generator;

use super::scenario::{Launch, ReceiverFaults, STEP, Scenario, Stop, Upset};
use super::world::{DAY, FaultPlan, HOUR, Mishap, Spell};

/// A server first starts when the site has some dates to offer.
const FIRST_START: u64 = 8 * DAY;
/// Trouble begins in this time after that, and the rest is calm.
const TROUBLED: u64 = DAY + 6 * HOUR;
const LAST_STOP: u64 = FIRST_START + 3 * DAY + 12 * HOUR;

/// Faults in the first minute find the races of a game, and faults over days those of a schedule.
pub fn scenario(seed: u64) -> Scenario {
    let rng = &mut Generator::seed_from_u64(seed);
    let scenario = if seed.is_multiple_of(4) { days_of_a_server(rng) } else { busy_minute(rng) };
    Scenario { seed, ..scenario }
}

/// A batch that is stopped, killed and resumed, at times beside another.
fn busy_minute(rng: &mut Generator) -> Scenario {
    let levels = ["7x7-easy", "7x7-easy,7x7-hard", "7x7-easy,10x10-easy,daily", "daily,weekly"];
    let batch = Launch::new(levels.choose(rng).unwrap(), rng.random_range(2..8));
    let batch = batch.with(|options| {
        options.jobs = rng.random_range(1..4);
        options.pause = std::time::Duration::from_secs(rng.random_range(0..3));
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
    let mut faults = early_faults(rng, &batch.options.levels);
    if groups.is_empty() && rng.random_bool(0.3) {
        faults.places = Some(rng.random_range(1..3));
    }
    groups.push(vec![batch]);
    Scenario { faults, groups, ..Scenario::default() }
}

fn early_faults(rng: &mut Generator, levels: &[Level]) -> FaultPlan {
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
    let mishaps = [Mishap::Crash, Mishap::Crash, Mishap::Crash, Mishap::Reload, Mishap::Covered];
    for mishap in mishaps.into_iter().chain([Mishap::GoesBack, Mishap::StaleResult]) {
        if rng.random_bool(0.4) {
            faults.mishaps.push((mishap, rng.random_range(0..40)));
        }
    }
    faults
}

/// A bot whose owner keeps changing its settings, on a machine that sleeps and has a bad clock.
fn days_of_a_server(rng: &mut Generator) -> Scenario {
    let levels = ["7x7-easy", "7x7-easy,7x7-hard", "7x7-easy,daily", "daily,weekly"];
    let levels = levels.choose(rng).unwrap();
    let mut games = Launch::new(levels, rng.random_range(1..4));
    games.options.all_dates = levels.contains("daily");
    games.options.jobs = rng.random_range(1..3);

    let faults = lasting_faults(rng, &games.options.levels);
    let mut receiver = ReceiverFaults::default();
    match rng.random_range(0..5) {
        0 => receiver.down = stretch(rng),
        1 => receiver.answer_time = 6,
        _ => {}
    }
    let launches = launches(rng, &games);
    Scenario { upsets: upsets(rng), receiver, ..Scenario::of(faults, launches) }
}

fn launches(rng: &mut Generator, games: &Launch) -> Vec<Launch> {
    let mut restarts: Vec<u64> = (0..rng.random_range(0..6)).map(|_| moment(rng)).collect();
    restarts.sort_unstable();
    let mut schedule = scheduled(rng, games.clone());
    let mut launches = Vec::new();
    let mut start = FIRST_START;
    for restart in restarts {
        // A round begins at the full hour, so most of these stops fall into one.
        let life = restart.saturating_sub(start) + rng.random_range(1..12);
        let mut launch = match rng.random_range(0..6) {
            0 => games.clone(),
            1 => games.clone().anew(),
            _ => schedule.clone(),
        };
        if rng.random_bool(0.25) {
            launch = launch.on_second_site();
        }
        if rng.random_bool(0.25) {
            launch = launch.without_receiver();
        }
        let how = *[Stop::Kill, Stop::Soon].choose(rng).unwrap();
        launches.push(launch.at(start).stopped(how, life as f64));
        start = start.max(restart) + rng.random_range(1..8) * STEP;
        match rng.random_range(0..3) {
            0 => schedule = scheduled(rng, schedule),
            1 => schedule.options.solver.seed += 1,
            _ => {}
        }
    }
    launches.push(schedule.during(start..LAST_STOP));
    launches
}

fn scheduled(rng: &mut Generator, launch: Launch) -> Launch {
    match rng.random_range(0..3) {
        0 => launch.each_morning(),
        1 => launch.every(6 * HOUR),
        _ => launch.every(DAY),
    }
}

fn lasting_faults(rng: &mut Generator, levels: &[Level]) -> FaultPlan {
    use Spell::*;
    let mut faults = FaultPlan::default();
    for _ in 0..[0, 1, 1, 1, 2, 3].choose(rng).copied().unwrap() {
        let level = *levels.choose(rng).unwrap();
        let spells = [
            Down,
            Status429,
            Challenge,
            Done502,
            MovedVerdict,
            LevelDown(level),
            LevelGone(level),
            NoDateList,
            DatesDown(404),
            DatesDown(500),
            BrowserMissing,
            DiskRoom(0),
        ];
        let spell = *spells.choose(rng).unwrap();
        let mut time = stretch(rng);
        if spell == DiskRoom(0) {
            // With no room for its first state, a bot could not be asked how it is.
            time.start += 1;
        }
        faults.spells.push((spell, time));
    }
    faults
}

fn upsets(rng: &mut Generator) -> Vec<(u64, Upset)> {
    let mut upsets = Vec::new();
    for _ in 0..[0, 0, 1, 2].choose(rng).copied().unwrap() {
        let time = stretch(rng);
        // They come between two heartbeats, where `status` is not asked.
        let start = time.start + STEP / 2;
        let jump = *[HOUR, 3 * DAY, 3000 * DAY].choose(rng).unwrap() as i64;
        match [None, Some(-jump), Some(jump)].choose(rng).unwrap() {
            None => upsets.push((start, Upset::Sleep(time.end - time.start))),
            Some(error) => {
                upsets.push((start, Upset::Clock(*error)));
                upsets.push((time.end + STEP / 2, Upset::Clock(0)));
            }
        }
    }
    upsets.sort_by_key(|&(time, _)| time);
    upsets
}

/// Half of these are the start of a round.
fn moment(rng: &mut Generator) -> u64 {
    let grain = *[STEP, 6 * HOUR].choose(rng).unwrap();
    FIRST_START + rng.random_range(0..=TROUBLED / grain) * grain
}

/// From a quarter of an hour to a day.
fn stretch(rng: &mut Generator) -> std::ops::Range<u64> {
    let start = moment(rng);
    let most_steps = *[2, 12, DAY / STEP, DAY / STEP].choose(rng).unwrap();
    start..start + STEP * rng.random_range(1..=most_steps)
}
