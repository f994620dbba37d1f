//! The real batch, coordinator, retry policy, game and results file, run over a simulated browser
//! and site on a paused clock.
//!
//! A seed chooses the jobs, up to twelve faults, and the stops, kills and resumes. Then:
//!
//! - Each puzzle that the site may have counted has one record, which says so, and got at most two
//!   Dones.
//! - No record claims a win that the site did not give, and the wins never exceed the count.
//! - A run whose faults end in time finishes, and a site that said no is left alone.
//!
//! `SIMULATION_SEEDS=0..100000 cargo test --lib any_mix_of_faults` tries more seeds, and `=7..8` repeats one.

mod browser;
mod cases;
mod checks;
pub mod scenario;
pub mod world;

use std::ops::Range;
use std::panic::catch_unwind;

use scenario::Scenario;

pub fn seeds(usual: &str) -> Range<u64> {
    let seeds = std::env::var("SIMULATION_SEEDS").unwrap_or(usual.into());
    let (first, end) = seeds.split_once("..").expect("SIMULATION_SEEDS is such as 0..3");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn the_count_holds_under_any_mix_of_faults() {
    let fails = |&seed: &u64| {
        let scenario = Scenario::random(seed);
        catch_unwind(|| scenario.run())
            .inspect_err(|_| println!("seed {seed}: {scenario:?}"))
            .is_err()
    };
    let failing: Vec<u64> = seeds("0..500").filter(fails).take(5).collect();
    assert!(failing.is_empty(), "these seeds fail: {failing:?}");
}

#[test]
fn a_seed_repeats_its_run() {
    for seed in 0..20 {
        let requests = || Scenario::random(seed).run().world.requests;
        assert_eq!(requests(), requests());
    }
}
