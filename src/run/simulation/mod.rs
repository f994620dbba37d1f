//! The real batch, coordinator, retry policy, game and results file, run over a simulated browser
//! and site on a paused clock.
//!
//! `SIMULATION_SEEDS=0..100000 cargo test --lib any_mix` tries more seeds, and `=7..8` repeats one.

mod browser;
mod cases;
mod checks;
mod scenario;
mod world;

use std::panic::catch_unwind;

use scenario::Scenario;

#[test]
fn the_count_holds_under_any_mix_of_faults() {
    let seeds = std::env::var("SIMULATION_SEEDS").unwrap_or("0..500".into());
    let (first, end) = seeds.split_once("..").expect("SIMULATION_SEEDS is such as 0..500");
    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        let scenario = Scenario::random(seed);
        let passed = catch_unwind(|| scenario.run());
        assert!(passed.is_ok(), "seed {seed} fails: {scenario:?}");
    }
}

#[test]
fn a_seed_repeats_its_run() {
    for seed in 0..20 {
        let requests = || Scenario::random(seed).run().world.requests;
        assert_eq!(requests(), requests());
    }
}
