//! Works out how long one run of the bot has been *calm*, which means that nothing has hindered it.
//!
//! A check can only demand that the bot plays, or is healthy, once it has been calm for long enough
//! to recover. The calm is broken by a restart, a fault, a suspended machine, a change of the clock
//! or a setback. A *setback* is an event that rightly keeps the bot from some games for a day: a
//! challenge from the site, or a submission of a dated puzzle (a daily, weekly or monthly) that led
//! to no recorded win. Times and durations are in seconds.

use crate::simulation::faults::Fault;
use crate::simulation::scenario::{ClockChange, HEARTBEAT, Scenario};
use crate::simulation::time::{DAY, HOUR};
use crate::simulation::trace::{RunTrace, Trace};
use crate::simulation::world::TrafficKind;

/// How long the bot may take to recover from a fault. That is its longest wait between two retries,
/// plus some time to play.
pub const RECOVERY_TIME: u64 = 2 * HOUR + 2 * HEARTBEAT;

/// Answers, for one run, how long it has been calm at a given time.
pub struct Calm<'a> {
    scenario: &'a Scenario,
    trace: &'a Trace,
    run: &'a RunTrace,
    /// The time of each setback on the run's site.
    setbacks: Vec<u64>,
}

impl<'a> Calm<'a> {
    pub fn new(scenario: &'a Scenario, trace: &'a Trace, run: &'a RunTrace) -> Self {
        Self { scenario, trace, run, setbacks: setback_times(trace, run) }
    }

    /// Returns whether the disk was full when this bot was started for the first time.
    ///
    /// Such a bot cannot create its status file. So `status` knows nothing of it, and after a
    /// restart it remembers neither its rounds nor the notices that it has sent.
    pub fn first_started_on_full_disk(&self) -> bool {
        let first_run = self.trace.runs_of_same_bot(self.run).next().unwrap();
        self.scenario.faults.room_on_disk(first_run.time.start).is_some()
    }

    /// Returns how long, at the time `now`, the run has been going without the machine being
    /// suspended or its clock being set.
    pub fn time_with_steady_clock(&self, now: u64) -> u64 {
        let mut steady_since = self.run.time.start;
        for event in self.scenario.clock_events.iter().filter(|event| event.time <= now) {
            let event_end = match event.change {
                ClockChange::Suspend(duration) => event.time + duration,
                ClockChange::SetError(_) => event.time,
            };
            steady_since = steady_since.max(event_end);
        }
        now.saturating_sub(steady_since)
    }

    /// Returns how long the run has been calm at the time `now`.
    pub fn duration(&self, now: u64) -> u64 {
        self.duration_counting_only(|_| true, now)
    }

    /// Returns how long the run has been calm at the time `now`, ignoring the faults for which
    /// `is_relevant` returns `false`.
    pub fn duration_counting_only(&self, is_relevant: impl Fn(Fault) -> bool, now: u64) -> u64 {
        let steady_clock = self.time_with_steady_clock(now);
        let mut calm = steady_clock;

        for timed in &self.trace.world_of(self.run).faults.timed {
            if is_relevant(timed.fault) && timed.during.start <= now {
                calm = calm.min(now.saturating_sub(timed.during.end));
            }
        }
        for &setback in self.setbacks.iter().filter(|&&time| time <= now) {
            calm = calm.min(now.saturating_sub(setback + DAY));
            // When the clock is set, the day that follows a setback may start over.
            if self.scenario.has_wrong_clock(setback..now) {
                calm = calm.min(steady_clock.saturating_sub(DAY));
            }
        }
        calm
    }
}

/// Returns the times of all setbacks on the site of `run`, in order.
fn setback_times(trace: &Trace, run: &RunTrace) -> Vec<u64> {
    let world = trace.world_of(run);
    let challenges = world.traffic.iter().filter(|entry| entry.kind == TrafficKind::Challenge);
    let mut times: Vec<u64> = challenges.map(|entry| entry.time.as_secs()).collect();

    for record in trace.site_records(run) {
        if record.dones == 0 || record.counts() {
            continue;
        }
        let level = record.level.parse().unwrap();
        let key = record.puzzle_key(level).unwrap();
        if !level.is_dated() {
            continue;
        }
        if let Some(log) = world.submitted.get(&key) {
            times.extend(log.submissions.iter().map(|time| time.as_secs()));
        }
        // The bot may have been killed after recording a submission but before sending it. The site
        // has no log of such a submission, so every kill counts as a possible setback.
        let killed_runs = trace.runs.iter().filter(|run| run.was_killed);
        times.extend(killed_runs.map(|run| run.time.end));
    }

    times.sort_unstable();
    times.dedup();
    times
}
