//! Checks that the user is notified once of each fault that lasts, and never misled.
//!
//! An *alarm* is a notice with bad news, and an *all-clear* says that all is well again. The
//! *receiver* is the service that delivers the notices. A *run* is one execution of the bot. A run
//! *meets* a fault when one of its requests or browser starts fails because of it. Times are in
//! seconds since the simulation began.

use super::calm::{Calm, RECOVERY_TIME};
use super::checker::Checker;
use crate::simulation::faults::{Fault, TimedFault};
use crate::simulation::scenario::Scenario;
use crate::simulation::time::{DAY, MINUTE};
use crate::simulation::trace::{NoticeKind, RunTrace, SentNotice, Trace};
use crate::simulation::world::{TrafficKind, World};

/// How long the bot may take to find out that a fault is lasting. That is the ten minutes which
/// make it so, plus the time for the attempt at their end.
const TIME_TO_DETECT: u64 = 10 * MINUTE + 90;

/// Runs all the checks of this file on one run.
pub fn check(scenario: &Scenario, trace: &Trace, run: &RunTrace, checker: &mut Checker) {
    let all_notices = trace.runs_of_same_bot(run).flat_map(|run| &run.notices);
    let checks = NoticeChecks {
        scenario,
        trace,
        run,
        world: trace.world_of(run),
        calm: Calm::new(scenario, trace, run),
        health_notices: all_notices.filter(|sent| sent.is_alarm || sent.is_all_clear()).collect(),
    };

    for timed in &checks.world.faults.timed {
        checks.check_fault_is_reported(timed, checker);
        checks.check_fault_is_reported_only_once(timed, checker);
        checks.check_no_all_clear_during(timed, checker);
    }
    checks.check_no_alarm_without_fault(checker);
    checks.check_recovery_is_reported(checker);
}

/// What the checks need to know about one run.
struct NoticeChecks<'a> {
    scenario: &'a Scenario,
    trace: &'a Trace,
    run: &'a RunTrace,
    /// What the run's site has seen.
    world: &'a World,
    /// Measures for how long the run has been calm, which means that nothing has hindered it.
    calm: Calm<'a>,
    /// The alarms and all-clears of this run and of all other runs of the same bot, in order.
    health_notices: Vec<&'a SentNotice>,
}

impl NoticeChecks<'_> {
    /// Checks that a fault which lasts causes an alarm in good time, and that the alarm names it.
    fn check_fault_is_reported(&self, timed: &TimedFault, checker: &mut Checker) {
        let fault = timed.fault;
        let Some(met_at) = self.first_encounter(timed, self.run) else { return };
        let Some(error_text) = fault.error_text() else { return };

        // A challenge must be reported at once, and any other fault once it has lasted.
        let is_challenge = fault == Fault::Challenge;
        let detected_at = if is_challenge { met_at } else { met_at + TIME_TO_DETECT };
        let deadline = detected_at + self.run.plan.heartbeat().as_secs() + MINUTE;
        let must_report = timed.during.end > detected_at
            && self.could_send_notice(met_at, deadline)
            && self.could_see_fault_last(fault, met_at, deadline)
            && !self.could_avoid(fault, met_at, deadline);

        let alarms = self.alarms_in_force(met_at, deadline);
        let details = (fault, met_at, &self.health_notices);
        let name = "every fault that lasts is reported";
        checker.require_if(must_report, name, !alarms.is_empty(), details);

        // The bot treats two overlapping outages as one, so an alarm must name the fault only if
        // there is no other. A challenge is the exception, since nothing may hide it.
        let is_named = alarms.iter().any(|alarm| alarm.text.contains(error_text));
        let is_only_fault = self.has_only_one_fault();
        let name = "a fault is reported with its cause";
        checker.require_if(must_report && is_only_fault, name, is_named, details);
        let name = "a challenge is reported during other trouble";
        checker.require_if(must_report && is_challenge && !is_only_fault, name, is_named, details);
    }

    /// Returns whether the run was able to deliver a notice between `met_at` and `deadline`.
    fn could_send_notice(&self, met_at: u64, deadline: u64) -> bool {
        let run = self.run;
        // A batch that gives up sends its notice before it exits.
        let has_given_up = run.error.is_some() && run.launch.stop.is_none();
        let has_lived_long_enough = run.time.end > deadline || has_given_up;

        // The bot can measure how long a fault has lasted only if the machine was not suspended,
        // and its clock was not set, between `met_at` and `deadline`.
        let steady_since = deadline - self.calm.time_with_steady_clock(deadline);
        let is_clock_steady = steady_since <= met_at;

        let down = &self.scenario.receiver.down;
        let is_receiver_up =
            down.is_empty() || down.start > deadline || down.end + RECOVERY_TIME < met_at;

        run.launch.notify_on.is_some() && has_lived_long_enough && is_clock_steady && is_receiver_up
    }

    /// Returns whether the run could find out that the fault lasts. Another fault may have kept the
    /// run from ever meeting this one a second time.
    fn could_see_fault_last(&self, fault: Fault, met_at: u64, deadline: u64) -> bool {
        let encounters = self.encounter_times(fault, self.run);
        let is_met_again = encounters.iter().any(|&time| met_at < time && time <= deadline);
        self.has_only_one_fault() || is_met_again || fault == Fault::Challenge
    }

    /// Returns whether the run may have met the fault and yet been able to play all its games.
    fn could_avoid(&self, fault: Fault, met_at: u64, deadline: u64) -> bool {
        match fault {
            // Another worker may have kept its browser.
            Fault::BrowserMissing => self.run.plan.jobs() > 1,
            Fault::MaintenanceForIds => true,
            // At midnight the fault moves on to other dates.
            Fault::DatesDown(_) => met_at / DAY != deadline / DAY,
            _ => false,
        }
    }

    /// Returns the alarms that were sent by `deadline`, except those that an all-clear had already
    /// withdrawn at the time `met_at`.
    fn alarms_in_force(&self, met_at: u64, deadline: u64) -> Vec<&SentNotice> {
        let mut alarms = Vec::new();
        for &notice in &self.health_notices {
            if notice.is_all_clear() && notice.time <= met_at {
                alarms.clear();
            } else if notice.is_alarm && notice.time <= deadline {
                alarms.push(notice);
            }
        }
        alarms
    }

    /// Checks that a fault is announced as new trouble at most once. Reminders do not count.
    fn check_fault_is_reported_only_once(&self, timed: &TimedFault, checker: &mut Checker) {
        let Some(met_at) = self.first_encounter(timed, self.run) else { return };
        let Some(error_text) = timed.fault.error_text() else { return };

        // A bot that is killed before a slow receiver has responded cannot know that its notice was
        // delivered, and rightly sends it again.
        let mut runs = self.trace.runs_of_same_bot(self.run);
        let was_killed = runs.any(|run| run.was_killed && run.time.end < timed.during.end);
        let may_resend = self.scenario.receiver.response_delay > 0 && was_killed;
        let applies =
            self.has_only_one_fault() && self.scenario.clock_events.is_empty() && !may_resend;

        let announcements = self.health_notices.iter().filter(|notice| {
            notice.kind() == NoticeKind::Trouble
                && notice.text.contains(error_text)
                && timed.during.contains(&notice.time)
        });
        let details = (timed.fault, met_at, &self.health_notices);
        let name = "no fault is reported twice";
        checker.require_if(applies, name, announcements.count() <= 1, details);
    }

    /// Checks that the run sends no all-clear while a fault that the bot has met is still going on.
    fn check_no_all_clear_during(&self, timed: &TimedFault, checker: &mut Checker) {
        // The bot can be well during these faults. The dates that are down change at midnight, and
        // one of several workers may have kept its browser.
        let may_be_harmless = match timed.fault {
            Fault::DatesDown(_) => true,
            Fault::BrowserMissing => self.run.plan.jobs() > 1,
            _ => false,
        };
        let runs = self.trace.runs_of_same_bot(self.run);
        let first_met_at = runs.filter_map(|run| self.first_encounter(timed, run)).min();

        for all_clear in self.run.notices.iter().filter(|notice| notice.is_all_clear()) {
            let has_met_fault = first_met_at.is_some_and(|time| time <= all_clear.time);
            let applies = has_met_fault && !may_be_harmless;
            let is_over = !timed.during.contains(&all_clear.time);
            checker.require_if(applies, "no all-clear is false", is_over, (timed.fault, all_clear));
        }
    }

    /// Checks that the run sends no alarm if nothing at all has gone wrong.
    fn check_no_alarm_without_fault(&self, checker: &mut Checker) {
        let has_all_gone_well = self.world.faults.timed.is_empty()
            && self.scenario.faults.glitches.is_empty()
            && self.trace.site_records(self.run).all(|record| record.counts());
        let has_alarm = self.run.notices.iter().any(|notice| notice.is_alarm);
        checker.require_if(has_all_gone_well, "no alarm is false", !has_alarm, &self.run.notices);
    }

    /// Checks that a schedule which has had time to recover has followed its last alarm with an
    /// all-clear.
    fn check_recovery_is_reported(&self, checker: &mut Checker) {
        let run = self.run;
        let end = run.time.end;
        let last_notice = self.health_notices.iter().rfind(|notice| notice.time <= end);
        let applies = last_notice.is_some()
            && run.plan.is_schedule()
            && run.launch.notify_on.is_some()
            && !self.calm.first_started_on_full_disk()
            && self.calm.duration(end) > RECOVERY_TIME
            && self.scenario.receiver.down.end + RECOVERY_TIME < end;
        let ends_with_all_clear = last_notice.is_some_and(|notice| notice.is_all_clear());
        let name = "the end of trouble is reported";
        checker.require_if(applies, name, ends_with_all_clear, &self.health_notices);
    }

    fn has_only_one_fault(&self) -> bool {
        self.world.faults.timed.len() == 1 && self.scenario.faults.glitches.is_empty()
    }

    /// Returns when `run` first met the fault within its span of time, or `None` if it never did.
    fn first_encounter(&self, timed: &TimedFault, run: &RunTrace) -> Option<u64> {
        self.encounter_times(timed.fault, run).into_iter().find(|time| timed.during.contains(time))
    }

    /// Returns the times at which `run` met `fault` and was able to see the resulting error.
    fn encounter_times(&self, fault: Fault, run: &RunTrace) -> Vec<u64> {
        if fault == Fault::Challenge {
            // The browser may crash before the bot has read the site's response. The traffic log
            // has only the challenges that the bot really saw.
            return self
                .world
                .traffic
                .iter()
                .filter(|entry| entry.kind == TrafficKind::Challenge && entry.run == run.number)
                .map(|entry| entry.time.as_secs())
                .collect();
        }
        self.world
            .encounters
            .iter()
            .filter(|encounter| encounter.fault == fault && encounter.run == run.number)
            .map(|encounter| encounter.time)
            // A browser that crashes at each submission hides the site's response.
            .filter(|&time| !self.world.faults.is_active(Fault::CrashOnSubmit, time))
            .collect()
    }
}
