//! The properties that must hold after every scenario, whatever its faults.
//!
//! Each submodule tests one area against the scenario's trace. Many checks apply only in certain
//! circumstances, such as "the bot has been free of faults for three hours". Those go through a
//! [`Checker`], which counts how often each has applied. `calm.rs` works out how long the bot has
//! been left in peace, which several checks need to know.

mod calm;
mod checker;
mod games;
mod notices;
mod politeness;
mod replay;
mod rounds;

use std::path::Path;

pub use checker::Checker;
pub use replay::compare_with_replay;

use super::scenario::Scenario;
use super::trace::Trace;

/// Runs every check, and panics at the first that fails. `folder` holds the bot's files. The
/// returned checker has the number of times that each check applied.
pub fn check_all(scenario: &Scenario, trace: &Trace, folder: &Path) -> Checker {
    let mut checker = Checker::default();
    games::check(scenario, trace, folder, &mut checker);
    politeness::check(scenario, trace, &mut checker);
    for run in &trace.runs {
        for replay in &run.replays {
            checker.require("the records rebuild the same agenda", replay.is_ok(), replay);
        }
        if run.plan.is_schedule() {
            rounds::check(scenario, trace, run, &mut checker);
        }
        if !run.is_concurrent {
            notices::check(scenario, trace, run, &mut checker);
        }
    }
    checker
}
