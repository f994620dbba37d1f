//! The real bot, from its agenda to its files and its notices, run over a simulated browser, site
//! and owner on a paused clock.
//!
//! A [`Scenario`](scenario::Scenario) has the faults of the site and the machine, and the starts of
//! the bot that meet them. Running it leaves a trace of what the site, the owner and `status` saw.
//! Every scenario is then put through all of `checks/`, which judge the bot by that trace:
//!
//! - `games.rs`: each puzzle that the site may have counted has its record, no win is claimed that
//!   was not given, the count holds, and a site that said no is left alone.
//! - `rounds.rs`: what is due and possible is played, nothing is repeated, and `status` is true.
//! - `notices.rs`: each fault that lasts is told once, and no all-clear is false.
//! - `replay.rs`: to read the records gives the same agenda as to live through them.
//!
//! `random.rs` makes a scenario from a seed, and the two files of cases have single faults with their
//! exact outcomes. `ninety_days.rs` follows one schedule through many.
//! `SIMULATION_SEEDS=0..10000 cargo test --lib any_mix` tries more seeds, and `SIMULATION_SEEDS=7..8`
//! repeats one.

mod batch_cases;
mod browser;
mod checks;
mod ninety_days;
mod owner;
mod random;
mod runner;
mod scenario;
mod schedule_cases;
mod trace;
mod world;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use checks::Reached;

/// They take under a minute, and reach every check.
const USUAL_SEEDS: Range<u64> = 0..320;

fn seeds() -> Range<u64> {
    let Ok(seeds) = std::env::var("SIMULATION_SEEDS") else { return USUAL_SEEDS };
    let (first, end) = seeds.split_once("..").expect("SIMULATION_SEEDS is such as 0..3");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn every_check_holds_under_any_mix_of_faults() {
    let seeds = seeds();
    let mut reached = Reached::default();
    let fails = |&seed: &u64| {
        let scenario = random::scenario(seed);
        let run = catch_unwind(AssertUnwindSafe(|| reached.add(&runner::run(&scenario).reached)));
        run.inspect_err(|_| println!("seed {seed}: {scenario}")).is_err()
    };
    let failing: Vec<u64> = seeds.clone().filter(fails).take(10).collect();
    println!("{reached}");
    assert!(failing.is_empty(), "these seeds fail: {failing:?}");
    // A few seeds, repeated by themselves, cannot reach every check.
    if seeds.count() >= USUAL_SEEDS.count() {
        assert_eq!(reached.never(), [""; 0], "these checks never applied");
    }
}

#[test]
fn a_seed_repeats_its_run() {
    for seed in 0..12 {
        let requests = || runner::run(&random::scenario(seed)).trace.worlds.remove(0).requests;
        assert_eq!(requests(), requests());
    }
}
