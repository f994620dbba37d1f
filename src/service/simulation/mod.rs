//! The real service over the simulated site, through months of rounds, faults and kills.
//!
//! It adds clock jumps, sleep, a full disk and changed settings. At each step it checks that what is
//! due and possible is played, that nothing is played twice, and that `status` is true. It fails if
//! one of its checks is never reached.

mod checks;
mod mix;

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use tokio::time::{sleep, timeout};

use super::receivers::Receivers;
use super::{Monitor, Notice, NotifyOn, Period, Service, ServiceOptions};
use crate::clock;
use crate::records::{Outcome, Record, reader};
use crate::run::simulation::scenario::{Launch, memory_folder, on_paused_clock, workers};
use crate::run::simulation::seeds;
use crate::run::simulation::world::{
    DAY, FaultPlan, HOUR, Spell, World, date, days_apart, first_day,
};
use crate::run::{Batch, Plan, RunError, StopHandle, Target};

/// What the owner gets, and at which second.
#[derive(Default)]
struct Owner {
    messages: RefCell<Vec<(u64, String)>>,
    pings: RefCell<Vec<u64>>,
    /// While the receiver is down, each request hangs and then fails.
    down: Range<u64>,
}

fn now() -> u64 {
    clock::now().duration_since(first_day()).as_secs() as u64
}

impl Receivers for &Owner {
    fn takes_messages(&self) -> bool {
        true
    }

    async fn notify(&self, notice: &Notice) -> Result<(), String> {
        if self.down.contains(&now()) {
            sleep(Duration::from_secs(15)).await;
            return Err("it is down".into());
        }
        self.messages.borrow_mut().push((now(), notice.text.clone()));
        Ok(())
    }

    async fn ping(&self) -> Result<(), String> {
        self.pings.borrow_mut().push(now());
        Ok(())
    }
}

fn options(period: Option<Period>, heartbeat: u64) -> ServiceOptions {
    let heartbeat = Duration::from_secs(heartbeat);
    ServiceOptions { period, keep_days: None, notify_on: NotifyOn::Trouble, heartbeat }
}

/// One life of a bot.
async fn serve(
    options: ServiceOptions,
    plan: &Arc<Plan>,
    world: &Arc<Mutex<World>>,
    owner: &Owner,
) -> Result<(), RunError> {
    let play = async |part, monitor: &Monitor, stop: &StopHandle| {
        let batch = Batch::of(plan.clone(), part).await?;
        batch
            .run_with(workers(world, 0, 1, false), stop, |progress| monitor.observe(progress))
            .await
    };
    Service::new(options, plan, owner).unwrap().run(&StopHandle::default(), play).await
}

struct Server {
    batch: Launch,
    every: Option<u64>,
    spells: Vec<(Spell, Range<u64>)>,
    /// The seconds at which the bot is started and killed. One with no schedule ends by itself.
    lives: Vec<Range<u64>>,
}

impl Server {
    fn run(mut self, owner: &Owner) -> (World, Vec<Record>) {
        let folder = memory_folder();
        let results = folder.path().join("results.jsonl");
        self.batch.options.wait_from_start = self.every.is_some();
        let plan = self.batch.plan(folder.path());
        let options = options(self.every.map(Duration::from_secs).map(Period::Every), HOUR / 2);
        let world = on_paused_clock(async {
            let faults = FaultPlan { spells: self.spells, ..FaultPlan::default() };
            let world = Arc::new(Mutex::new(World::new(faults, 0)));
            for life in &self.lives {
                sleep(Duration::from_secs(life.start.saturating_sub(now()))).await;
                let time = Duration::from_secs(life.end - life.start);
                let _ = timeout(time, serve(options.clone(), &plan, &world, owner)).await;
            }
            Arc::into_inner(world).unwrap().into_inner().unwrap()
        });
        let mut records = Vec::new();
        reader::read(&results, |record| records.push(record)).unwrap();
        (world, records)
    }
}

/// Lives that end at these seconds, each followed by up to an hour without a bot.
fn lives(mut kills: Vec<u64>, rng: &mut impl Rng) -> Vec<Range<u64>> {
    kills.sort_unstable();
    let mut lives = Vec::new();
    let mut start = 0;
    for kill in kills {
        if kill > start {
            lives.push(start..kill);
            start = kill + rng.random_range(1..HOUR);
        }
    }
    lives
}

fn first_words(messages: &[(u64, String)]) -> Vec<&str> {
    messages.iter().map(|(_, text)| text.split(' ').next().unwrap()).collect()
}

#[test]
fn ninety_days_win_each_dated_puzzle_once_and_tell_each_spell_of_trouble_once() {
    for seed in seeds("0..3") {
        println!("seed {seed}");
        ninety_days(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    }
}

fn ninety_days(rng: &mut impl Rng) {
    use Spell::*;
    let weekly = "weekly".parse().unwrap();
    let mut kinds =
        [Down, Notice, Challenge, MovedVerdict, BrowserMissing, Done502, LevelDown(weekly)];
    kinds.shuffle(rng);
    // Each covers the start of a round, and they lie far enough apart to be told apart.
    let spell = |(kind, day): (Spell, u64)| {
        (kind, day * DAY - HOUR..day * DAY + rng.random_range(3 * HOUR..4 * DAY))
    };
    let spells: Vec<_> = kinds.into_iter().zip((5..).step_by(11)).map(spell).collect();
    let blips = [(Status503, 2 * DAY..2 * DAY + 120), (Down, 85 * DAY..85 * DAY + 200)];
    let mut kills = vec![90 * DAY - 1];
    for _ in 0..20 {
        kills.push(rng.random_range(0..88) * DAY + rng.random_range(1..20));
        kills.push(rng.random_range(0..88 * DAY));
    }
    let batch = Launch::new("daily,weekly,monthly", 1).of(Target::AllDates);
    let owner = Owner::default();
    let (world, records) = Server {
        batch: batch.clone(),
        every: Some(DAY),
        spells: spells.iter().chain(&blips).cloned().collect(),
        lives: lives(kills, rng),
    }
    .run(&owner);

    for level in batch.options.levels {
        let wins = records
            .iter()
            .filter(|game| game.outcome == Outcome::Won && game.level == level.to_string());
        let mut won: Vec<_> = wins.map(|win| win.date.clone().unwrap()).collect();
        won.sort();
        assert_eq!(won, (0..90).step_by(days_apart(level) as usize).map(date).collect::<Vec<_>>());
    }
    for (key, ledger) in &world.ledgers {
        let is_spread = |three: &[Duration]| (three[2] - three[0]).as_secs() >= DAY - 60;
        assert!(ledger.dones.windows(3).all(is_spread), "{key:?} got Dones at {:?}", ledger.dones);
    }
    for pair in world.requests.windows(2).filter(|pair| pair[0].refusal == Some(403)) {
        assert!((pair[1].time - pair[0].time).as_secs() >= DAY - 1, "{pair:?}");
    }

    let messages = owner.messages.take();
    let told: Vec<_> =
        messages.split_inclusive(|(_, text)| text.starts_with("All is well")).collect();
    assert_eq!(told.len(), spells.len(), "{spells:?} {messages:#?}");
    for ((kind, time), told) in spells.iter().zip(told) {
        let reminders = told.len() - 2;
        let expected = [vec!["Trouble"], vec!["Still"; reminders], vec!["All"]].concat();
        assert_eq!(first_words(told), expected, "{kind:?}");
        let begun = told[0].0;
        let ended = told[reminders + 1].0;
        assert!(
            (time.start..time.start + 4 * HOUR).contains(&begun),
            "{kind:?} {time:?} {told:#?}"
        );
        assert!((time.end..time.end + 3 * DAY).contains(&ended), "{kind:?} {time:?} {told:#?}");
        let gaps: Vec<u64> = told.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
        assert!(gaps.iter().all(|&gap| gap < DAY + 3 * HOUR), "{kind:?} {told:#?}");
        assert!(gaps[..reminders].iter().all(|&gap| gap >= DAY - 1), "{kind:?} {told:#?}");
        let pings = owner.pings.borrow();
        assert!(!pings.iter().any(|ping| (begun..time.end).contains(ping)), "{kind:?}");
        assert!(pings.iter().any(|ping| (ended..ended + DAY).contains(ping)), "{kind:?}");
    }
}

#[test]
fn a_round_that_a_kill_cuts_short_is_finished_and_none_is_repeated() {
    let lives = vec![0..9, 60..70, 100..HOUR, 2 * HOUR..DAY + 8, 3 * DAY + HOUR..4 * DAY + HOUR];
    let batch = Launch::new("7x7-easy", 10);
    let server = Server { batch, every: Some(DAY), spells: Vec::new(), lives };
    let (_, records) = server.run(&Owner::default());
    let mut rounds: HashMap<&str, Vec<&str>> = HashMap::new();
    for win in records.iter().filter(|game| game.outcome == Outcome::Won) {
        rounds.entry(&win.batch).or_default().push(&win.time[8..13]);
    }
    let mut rounds: Vec<_> = rounds.values().map(|times| (times[0], times.len())).collect();
    rounds.sort_unstable();
    assert_eq!(rounds, [("01T00", 10), ("02T00", 10), ("04T01", 10), ("05T00", 10)]);
}

#[test]
fn cron_gives_a_puzzle_two_dones_a_day_and_tells_of_it_once() {
    let lives = (0..4 * 48).map(|run| run * HOUR / 2..(run + 1) * HOUR / 2).collect();
    let batch = Launch::new("monthly", 1);
    let spells = vec![(Spell::MovedVerdict, 0..DAY + 9 * HOUR)];
    let owner = Owner::default();
    let (world, _) = Server { batch, every: None, spells, lives }.run(&owner);
    assert_eq!(world.ledgers.values().map(|ledger| ledger.dones.len()).sum::<usize>(), 2 + 2 + 1);
    assert_eq!(first_words(&owner.messages.take()), ["Trouble", "Still", "All"]);
}

#[test]
fn a_bot_that_gets_nowhere_says_so_and_ends_as_unavailable() {
    let folder = memory_folder();
    let plan = Launch::new("7x7-easy", 5).plan(folder.path());
    let period = Some(Period::Every(Duration::from_secs(DAY)));
    let options = options(period, 10);
    let owner = Owner::default();
    let (error, time) = on_paused_clock(async {
        let faults = FaultPlan { spells: vec![(Spell::Hang, 5..DAY)], ..FaultPlan::default() };
        let world = Arc::new(Mutex::new(World::new(faults, 0)));
        (serve(options, &plan, &world, &owner).await.unwrap_err(), now())
    });
    assert_eq!((error.kind(), time / 60), (crate::ErrorKind::BrowserUnavailable, 15));
    assert!(owner.messages.take()[0].1.contains("got nowhere"));
}

#[test]
fn each_round_with_a_win_can_be_told_and_the_pings_keep_inside_a_minute() {
    let folder = memory_folder();
    let plan = Launch::new("7x7-easy", 40).plan(folder.path());
    let usual = options(Some(Period::Every(Duration::from_secs(600))), 10);
    let options = ServiceOptions { notify_on: NotifyOn::Rounds, ..usual };
    let owner = Owner::default();
    on_paused_clock(async {
        let world = Arc::new(Mutex::new(World::new(FaultPlan::default(), 0)));
        timeout(Duration::from_secs(1700), serve(options, &plan, &world, &owner))
            .await
            .unwrap_err();
    });
    let messages: Vec<_> = owner.messages.take().into_iter().map(|(_, text)| text).collect();
    assert_eq!(messages, ["The round won 40 of 40.\nFrom the schedule of 7x7-easy at practice"; 3]);
    let pings = owner.pings.take();
    assert!(
        pings.len() > 40 && pings.windows(2).all(|pair| (30..=40).contains(&(pair[1] - pair[0])))
    );
}

#[test]
fn a_receiver_that_is_down_holds_up_no_game_and_gets_its_messages_later() {
    let run = |owner| {
        let batch = Launch::new("7x7-easy", 5);
        let spells = vec![(Spell::Down, 9..HOUR)];
        let lives = vec![0..2 * HOUR, 2 * HOUR..DAY];
        Server { batch, every: Some(DAY), spells, lives }.run(owner).0.requests
    };
    let prompt = Owner::default();
    let late = Owner { down: 0..5 * HOUR, ..Owner::default() };
    assert_eq!(run(&prompt), run(&late));
    assert_eq!(first_words(&late.messages.take()), ["Trouble", "All"]);
}
