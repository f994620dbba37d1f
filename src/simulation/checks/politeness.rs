//! Checks that the bot leaves a site alone after a *refusal*.
//!
//! There are two kinds of refusal. After a rate limit (status 429) the bot must wait a minute, and
//! after a challenge page it must wait a day. The wait also binds later *runs*, which are later
//! executions of the bot, if they can know about the refusal. Times are in seconds.

use super::checker::Checker;
use crate::run::RunKind;
use crate::simulation::scenario::Scenario;
use crate::simulation::time::{DAY, MINUTE};
use crate::simulation::trace::Trace;
use crate::simulation::world::{Traffic, TrafficKind};

/// The bot stores the time of a refusal in whole seconds, so times may be off by this much.
const TOLERANCE: u64 = 2;

/// Checks the wait after every refusal on both sites.
pub fn check(scenario: &Scenario, trace: &Trace, checker: &mut Checker) {
    for world in [&trace.main_world, &trace.second_world] {
        for (index, refusal) in world.traffic.iter().enumerate() {
            let required_wait = match refusal.kind {
                TrafficKind::Request => continue,
                TrafficKind::RateLimit => MINUTE,
                TrafficKind::Challenge => DAY - TOLERANCE,
            };
            let later_traffic = &world.traffic[index + 1..];
            let Some(request) = first_bound_request(scenario, trace, refusal, later_traffic) else {
                continue;
            };

            let name = if request.run == refusal.run {
                "a site that refused is left alone"
            } else {
                "a site that refused is left alone by later runs too"
            };
            let wait = refusal.time.as_secs()..request.time.as_secs();
            let has_waited = wait.end - wait.start >= required_wait;
            let is_clock_right = !scenario.has_wrong_clock(wait);
            checker.require_if(is_clock_right, name, has_waited, (refusal, request));
        }
    }
}

/// Returns the first request in `later_traffic` that comes from a run which is obliged to wait
/// after `refusal`. Returns `None` if there is no such request to check.
fn first_bound_request<'a>(
    scenario: &Scenario,
    trace: &Trace,
    refusal: &Traffic,
    later_traffic: &'a [Traffic],
) -> Option<&'a Traffic> {
    for request in later_traffic.iter().filter(|entry| entry.kind == TrafficKind::Request) {
        if request.run == refusal.run {
            return Some(request);
        }
        // A single game without `--resume` may try the site. If its page opens, the wait is over
        // for every run, so no later request can be judged.
        let plan = &trace.runs[request.run].plan;
        if plan.kind() == RunKind::OneGame && !plan.resumes() {
            return None;
        }
        if can_other_run_know(scenario, trace, refusal, request.run) {
            return Some(request);
        }
    }
    None
}

/// Returns whether the run with the number `other_run` can know about a refusal that it did not
/// receive itself.
fn can_other_run_know(
    scenario: &Scenario,
    trace: &Trace,
    refusal: &Traffic,
    other_run: usize,
) -> bool {
    let refused = &trace.runs[refusal.run];
    let other = &trace.runs[other_run];
    let refused_at = refusal.time.as_secs();

    // The refusal is never written down if the run is ended right away, or if the disk is full.
    let was_ended_at_once =
        refused.launch.stop.is_some() && refused.time.end <= refused_at + TOLERANCE;
    let is_disk_full = scenario.faults.room_on_disk(refused_at).is_some();
    if was_ended_at_once || is_disk_full {
        return false;
    }

    if refusal.kind == TrafficKind::RateLimit {
        // A rate limit is stored in the bot's own status file, which only its next run inherits.
        other.is_same_bot(refused) && !other.is_concurrent && !refused.is_concurrent
    } else {
        // A challenge is stored in a file that every run reads when it starts.
        other.time.start >= refused.time.end
    }
}
