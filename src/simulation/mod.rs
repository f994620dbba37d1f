//! Tests the real bot, from its agenda to its files and notices, against a simulated browser, site
//! and notice receiver. Tokio's clock is paused, so days of simulated time pass in moments.
//!
//! A [`Scenario`](scenario::Scenario) says which faults occur (`faults.rs`), and when the bot is
//! started and stopped. `runner.rs` plays the scenario, and returns a [`Trace`](trace::Trace) of
//! what the site, the receiver and the `status` command saw. The modules in `checks/` then test
//! that trace for the properties that must hold in every scenario:
//!
//! - `games.rs`: every puzzle that the site may have counted has a record, no record claims a win
//!   that the site did not give, and `--count` is respected.
//! - `politeness.rs`: a site that has refused the bot is left alone.
//! - `rounds.rs`: a schedule plays what is due, repeats nothing, and reports its status truthfully.
//! - `notices.rs`: the user is notified once of each lasting fault, and no all-clear is false.
//! - `replay.rs`: a restarted bot would rebuild the same agenda from the records.
//!
//! `random.rs` generates a scenario from a seed. The files named `*_cases.rs` have fixed scenarios,
//! mostly with a single fault, and also assert their exact outcomes. `ninety_days.rs` follows one
//! schedule through many faults.
//!
//! `SIMULATION_SEEDS=0..10000 cargo test --lib any_mix` tries more seeds, and
//! `SIMULATION_SEEDS=7..8` repeats one.

mod batch_cases;
mod browser;
mod checks;
mod collect_cases;
mod faults;
mod ninety_days;
mod notice_cases;
mod random;
mod receiver;
mod resume_cases;
mod runner;
mod scenario;
mod schedule_cases;
mod time;
mod trace;
mod worker;
mod world;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use checks::Checker;

/// The seeds that are tested by default. They take under a minute, and between them they trigger
/// every check.
const DEFAULT_SEEDS: Range<u64> = 0..320;
/// The test stops early once this many seeds have failed.
const MAX_FAILING_SEEDS: usize = 10;

/// Returns the seeds in the variable `SIMULATION_SEEDS`, or else the default ones.
fn seeds() -> Range<u64> {
    let Ok(seeds) = std::env::var("SIMULATION_SEEDS") else { return DEFAULT_SEEDS };
    let (first, end) = seeds.split_once("..").expect("SIMULATION_SEEDS is a range such as 0..3");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn every_check_holds_under_any_mix_of_faults() {
    let mut totals = Checker::default();
    let mut failing_seeds = Vec::new();
    for seed in seeds() {
        let scenario = random::scenario(seed);
        // A failed check panics. The panic is caught so that all failing seeds can be listed.
        match catch_unwind(AssertUnwindSafe(|| runner::run(&scenario))) {
            Ok(checked) => totals.add_counts(&checked.checker),
            Err(_) => {
                println!("seed {seed}: {scenario}");
                failing_seeds.push(seed);
            }
        }
        if failing_seeds.len() == MAX_FAILING_SEEDS {
            break;
        }
    }
    println!("{totals}");
    assert!(failing_seeds.is_empty(), "these seeds fail: {failing_seeds:?}");

    // A check that never applies proves nothing. A small range of seeds cannot trigger them all.
    if seeds().count() >= DEFAULT_SEEDS.count() {
        let unused = totals.never_applied();
        assert!(unused.is_empty(), "these checks never applied: {unused:?}");
    }
}

#[test]
fn the_same_seed_sends_the_site_the_same_requests() {
    for seed in 0..12 {
        let first = runner::run(&random::scenario(seed)).trace;
        let second = runner::run(&random::scenario(seed)).trace;
        assert_eq!(first.main_world.traffic, second.main_world.traffic, "seed {seed}");
    }
}
