//! What must hold after any scenario.

mod calm;
mod games;
mod notices;
mod reached;
mod replay;
mod rounds;

use std::path::Path;

pub use reached::Reached;
pub use replay::replay;

use super::scenario::Scenario;
use super::trace::Trace;

/// It panics at the first check that fails.
pub fn all(scenario: &Scenario, trace: &Trace, folder: &Path) -> Reached {
    let mut reached = Reached::default();
    games::check(scenario, trace, folder, &mut reached);
    for life in &trace.lives {
        for replay in &life.replays {
            reached.check("the records give the same agenda", true, replay.is_ok(), replay);
        }
        if life.plan.is_schedule() {
            rounds::check(scenario, trace, life, &mut reached);
        }
        if !life.had_company {
            notices::check(scenario, trace, life, &mut reached);
        }
    }
    reached
}
