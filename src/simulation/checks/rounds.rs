//! Checks that a schedule plays what is due and possible, repeats nothing, and reports its status
//! truthfully.
//!
//! A schedule plays one *round* of games in each *period*. A *run* is one execution of the bot, and
//! a restarted bot continues its rounds. The bot is *calm* while no fault or change of the clock
//! hinders it. A *dated* level is the daily, weekly or monthly. Times are in seconds since the
//! simulation began, and `now` is the time at which the `status` command was sampled.

use std::ops::Range;

use lightup_core::Level;

use super::calm::{Calm, RECOVERY_TIME};
use super::checker::Checker;
use crate::records::Outcome;
use crate::run::{Count, Target, When};
use crate::service::{Condition, Status};
use crate::simulation::faults::Fault;
use crate::simulation::scenario::{ClockChange, HEARTBEAT, Scenario};
use crate::simulation::time::{DAY, HOUR, MINUTE, date};
use crate::simulation::trace::{RoundStart, RunTrace, StatusSample, Trace};
use crate::simulation::world::{World, days_on_offer_at};
use crate::site::PuzzleKey;

/// The time of day at which every `--at` schedule in the simulation plays.
const MORNING: u64 = 6 * HOUR;
/// [`Fault::DatesDown`] only affects puzzles among this many newest ones of a dated level.
const DATES_THAT_MAY_BE_DOWN: usize = 4;
/// How long the bot gets to begin a round that is due, or to play one that has begun.
const GRACE_TIME: u64 = 2 * HEARTBEAT;

/// Runs all the checks of this file on one run of a schedule.
pub fn check(scenario: &Scenario, trace: &Trace, run: &RunTrace, checker: &mut Checker) {
    let schedule = ScheduleChecks {
        scenario,
        trace,
        run,
        world: trace.world_of(run),
        calm: Calm::new(scenario, trace, run),
        all_rounds: trace.runs_of_same_bot(run).flat_map(|run| run.rounds.clone()).collect(),
        first_started_at: trace.runs_of_same_bot(run).next().unwrap().time.start,
    };
    if schedule.calm.first_started_on_full_disk() {
        return;
    }

    schedule.check_round_starts(checker);
    for StatusSample { time, status } in &run.statuses {
        schedule.check_status(*time, status, checker);
        schedule.check_progress(*time, status, checker);
    }
    schedule.check_pings(checker);

    let final_condition = run.final_status.as_ref().map(|status| status.condition);
    let is_dead = final_condition == Some(Condition::Dead);
    checker.require_if(run.was_killed, "a killed bot is dead", is_dead, final_condition);
}

/// What the checks need to know about one run of a schedule.
struct ScheduleChecks<'a> {
    scenario: &'a Scenario,
    trace: &'a Trace,
    run: &'a RunTrace,
    /// What the run's site has seen.
    world: &'a World,
    calm: Calm<'a>,
    /// The rounds of this run and of all other runs of the same bot, in order.
    all_rounds: Vec<RoundStart>,
    /// When the bot's first run started.
    first_started_at: u64,
}

impl ScheduleChecks<'_> {
    /// Returns whether the schedule uses `--every`, rather than `--at`.
    fn is_every(&self) -> bool {
        matches!(self.run.plan.when(), When::Every(_))
    }

    fn period_length(&self) -> u64 {
        match self.run.plan.when() {
            When::Every(length) => length.as_secs(),
            _ => DAY,
        }
    }

    /// Returns the end of the period that began at `start`.
    fn period_end(&self, start: u64) -> u64 {
        if self.is_every() {
            return start + self.period_length();
        }
        let same_morning = start / DAY * DAY + MORNING;
        if start < same_morning { same_morning } else { same_morning + DAY }
    }

    /// Returns when the round after `round` is due.
    fn next_round_due(&self, round: &RoundStart) -> u64 {
        // A wrong clock may have put the period's start before the simulation began.
        self.period_end(round.period_start.max(0) as u64)
    }

    /// Returns whether the scenario's only change of the clock is that it was set back and then
    /// corrected, both within `span` and less than one period apart.
    fn was_clock_briefly_behind(&self, span: Range<u64>) -> bool {
        let [set_back, corrected] = self.scenario.clock_events[..] else { return false };
        let is_set_back = matches!(set_back.change, ClockChange::SetError(error) if error < 0);
        let is_corrected = corrected.change == ClockChange::SetError(0);
        let is_within_span = span.start < set_back.time && corrected.time < span.end;
        let is_brief = corrected.time - set_back.time < self.period_length();
        is_set_back && is_corrected && is_within_span && is_brief
    }

    /// Checks that the bot's first round begins at the right time, and no later one too early.
    fn check_round_starts(&self, checker: &mut Checker) {
        let run = self.run;
        let has_earlier_round = self.all_rounds.iter().any(|round| round.time < run.time.start);
        let begins_at_once = run.rounds.first().is_some_and(|round| round.time == run.time.start);
        let name = "the first round of --every begins at once";
        checker.require_if(
            self.is_every() && !has_earlier_round,
            name,
            begins_at_once,
            &run.rounds,
        );

        for round in &run.rounds {
            match self.all_rounds.iter().rfind(|other| other.time < round.time) {
                Some(previous) => self.check_round_is_due(round, previous, checker),
                None => self.check_first_round_of_at(round, checker),
            }
        }
    }

    /// Checks that the first round of an `--at` schedule waits for its time of day.
    fn check_first_round_of_at(&self, round: &RoundStart, checker: &mut Checker) {
        let is_clock_right = !self.scenario.has_wrong_clock(self.first_started_at..round.time);
        let applies = !self.is_every() && is_clock_right;
        let has_waited = round.time >= self.period_end(self.first_started_at);
        checker.require_if(applies, "--at waits for its hour", has_waited, round);
    }

    /// Checks that `round` did not begin before the period of the `previous` round had ended.
    fn check_round_is_due(&self, round: &RoundStart, previous: &RoundStart, checker: &mut Checker) {
        let between = previous.time..round.time;
        let is_due = round.time >= self.next_round_due(previous);

        let is_clock_right = !self.scenario.has_wrong_clock(between.clone());
        checker.require_if(is_clock_right, "no period has two rounds", is_due, (previous, round));

        let applies = self.is_every() && self.was_clock_briefly_behind(between);
        let name = "a clock that was briefly behind adds no round";
        checker.require_if(applies, name, is_due, (previous, round));
    }

    /// Checks that the bot sends no ping between two samples at both of which it is failing.
    fn check_pings(&self, checker: &mut Checker) {
        for pair in self.run.statuses.windows(2) {
            let between = pair[0].time..pair[1].time;
            let is_failing =
                pair.iter().all(|sample| sample.status.condition == Condition::Failing);
            // If the bot has submitted an answer in between, it may have been well for a moment.
            let applies = is_failing && !self.has_submitted_during(between.clone());
            let has_pinged = self.run.pings.iter().any(|ping| between.contains(ping));
            checker.require_if(applies, "a failing bot does not ping", !has_pinged, between);
        }
    }

    /// Checks that what `status` says about the bot's health and its last win is true.
    fn check_status(&self, now: u64, status: &Status, checker: &mut Checker) {
        let condition = status.condition;
        let looks_alive =
            matches!(condition, Condition::Playing | Condition::Waiting | Condition::Failing);
        let has_had_heartbeat = self.calm.time_with_steady_clock(now) > HEARTBEAT;
        let name = "a running bot is reported as alive";
        checker.require_if(has_had_heartbeat, name, looks_alive, (now, condition));

        let trouble = status.trouble().map(|trouble| &trouble.message);
        let has_had_time_to_recover = self.calm.duration(now) > RECOVERY_TIME;
        let is_well = status.is_healthy() && trouble.is_none();
        let name = "a bot with nothing in its way is healthy";
        checker.require_if(has_had_time_to_recover, name, is_well, (now, trouble));

        let has_open_incident = status.incidents().any(|incident| incident.end.is_none());
        let name = "an incident is open for as long as there is trouble";
        checker.require(name, has_open_incident == trouble.is_some(), (now, trouble));

        let last_win_time = status.last_win().map(|win| &win.time);
        let is_on_own_site = self
            .trace
            .site_records(self.run)
            .any(|record| record.outcome == Outcome::Won && Some(&record.time) == last_win_time);
        let name = "the last win is of the bot's own site";
        checker.require_if(last_win_time.is_some(), name, is_on_own_site, (now, last_win_time));
    }

    /// Checks that no round is overdue, and that each level of the current round has been played if
    /// that was possible.
    fn check_progress(&self, now: u64, status: &Status, checker: &mut Checker) {
        let Some(round) = self.all_rounds.iter().rfind(|round| round.time <= now) else { return };

        let is_clock_right = !self.scenario.has_wrong_clock(round.time..now);
        let applies = is_clock_right && self.has_had_time_to_play(round, now);
        let is_overdue = now >= self.next_round_due(round) + GRACE_TIME;
        let name = "a round begins when its period does";
        checker.require_if(applies, name, !is_overdue, (now, round));

        for &level in self.run.plan.levels() {
            self.check_missing_games_show(level, round, now, status, checker);
            self.check_level_is_played(level, round, now, status, checker);
            self.check_older_dates_are_played(level, round, now, checker);
            self.check_level_survives_clock_jump(level, now, checker);
        }
    }

    /// Checks that a bot which has stopped playing, although `level` still needs games, does not
    /// report that it is healthy.
    fn check_missing_games_show(
        &self,
        level: Level,
        round: &RoundStart,
        now: u64,
        status: &Status,
        checker: &mut Checker,
    ) {
        let needs_games = !self.has_won_round_of(level, round.time..now);
        let is_idle = !self.has_submitted_during(now.saturating_sub(HEARTBEAT)..now + 1);
        // The bot counts as failing after three failures, and a new fault has not caused them yet.
        let has_new_fault = self.scenario.faults.timed.iter().any(|timed| {
            let first_minute = timed.during.start..timed.during.start + MINUTE;
            first_minute.contains(&now)
        });
        let applies =
            self.has_had_time_to_play(round, now) && needs_games && is_idle && !has_new_fault;
        let name = "a bot that lacks games is not healthy";
        checker.require_if(applies, name, !status.is_healthy(), (now, level.to_string(), round));
    }

    /// Checks that `level` has all its games if nothing has hindered it, even while the bot is
    /// unhealthy because of another level.
    fn check_level_is_played(
        &self,
        level: Level,
        round: &RoundStart,
        now: u64,
        status: &Status,
        checker: &mut Checker,
    ) {
        let was_possible =
            self.has_had_time_to_play(round, now) && self.calm_of_level(level, now) > RECOVERY_TIME;
        let is_played = self.has_won_round_of(level, round.time..now);
        let details = (now, level.to_string(), round);

        let name = "a level is played within its period";
        checker.require_if(was_possible, name, is_played, &details);
        // This special case is counted separately, to make sure that some scenario reaches it.
        let name = "a level is played while another is down";
        checker.require_if(was_possible && !status.is_healthy(), name, is_played, &details);
    }

    /// Checks that a dated level's older puzzles are won even if some of its newer ones are down.
    fn check_older_dates_are_played(
        &self,
        level: Level,
        round: &RoundStart,
        now: u64,
        checker: &mut Checker,
    ) {
        let calm_of_older_dates =
            self.calm.duration_counting_only(|fault| prevents_every_win(fault, level), now);
        let were_newer_dates_down = self.calm_of_level(level, now) < calm_of_older_dates;
        let applies = self.has_had_time_to_play(round, now)
            && were_newer_dates_down
            && calm_of_older_dates > RECOVERY_TIME;

        let mut older_days = self.wanted_days(level, round.time).skip(DATES_THAT_MAY_BE_DOWN);
        let are_won = older_days.all(|day| self.has_won_day(level, day, now));
        let name = "older dates are played while some are down";
        checker.require_if(applies, name, are_won, (now, level.to_string(), round));
    }

    /// Checks that, after the clock has jumped, `level` gets its games within one calm period.
    fn check_level_survives_clock_jump(&self, level: Level, now: u64, checker: &mut Checker) {
        let time_allowed = self.period_length() + RECOVERY_TIME;
        let applies =
            self.scenario.has_wrong_clock(0..now) && self.calm_of_level(level, now) > time_allowed;
        let is_played = self.has_won_round_of(level, now.saturating_sub(time_allowed)..now);
        let name = "rounds go on after the clock has jumped";
        checker.require_if(applies, name, is_played, (now, level.to_string()));
    }

    /// Returns whether the bot has had the grace time to play `round`, without a restart or a
    /// change of the clock.
    fn has_had_time_to_play(&self, round: &RoundStart, now: u64) -> bool {
        now - round.time > GRACE_TIME && self.calm.time_with_steady_clock(now) > GRACE_TIME
    }

    /// Returns how long nothing has hindered any game of `level`.
    fn calm_of_level(&self, level: Level, now: u64) -> u64 {
        let affects_level = |fault| match fault {
            Fault::DatesDown(_) => level.is_dated(),
            _ => prevents_every_win(fault, level),
        };
        self.calm.duration_counting_only(affects_level, now)
    }

    /// Returns whether the site has received any answer during `span`.
    fn has_submitted_during(&self, span: Range<u64>) -> bool {
        let mut submissions = self.world.submitted.values().flat_map(|log| &log.submissions);
        submissions.any(|time| span.contains(&time.as_secs()))
    }

    /// Returns whether `level` has all the wins that a round asks for. An ordinary level needs
    /// `--count` wins during `span`. A dated level needs a win, by the end of `span`, for each
    /// puzzle that was wanted at its start.
    fn has_won_round_of(&self, level: Level, span: Range<u64>) -> bool {
        if level.is_dated() {
            let mut days = self.wanted_days(level, span.start);
            return days.all(|day| self.has_won_day(level, day, span.end));
        }

        let Count::Games(count) = self.run.plan.count() else { unreachable!("a round must end") };
        let mut wins = 0;
        for (PuzzleKey { level: puzzle_level, .. }, log) in &self.world.submitted {
            if *puzzle_level == level {
                wins +=
                    log.wins.iter().filter(|&&win| span.start <= win && win <= span.end).count();
            }
        }
        wins >= count as usize
    }

    /// Returns the days of the puzzles that a round which begins at `time` must win at a dated
    /// level, the newest first. Without `--date all`, that is only the newest puzzle.
    fn wanted_days(&self, level: Level, time: u64) -> impl Iterator<Item = u64> {
        let mut days = days_on_offer_at(level, time);
        if *self.run.plan.target() != Target::AllDates {
            days.truncate(1);
        }
        days.into_iter()
    }

    /// Returns whether a dated level's puzzle of `day` has been won by the time `deadline`.
    fn has_won_day(&self, level: Level, day: u64, deadline: u64) -> bool {
        let log = self.world.submitted.get(&PuzzleKey { level, name: date(day) });
        log.is_some_and(|log| log.wins.iter().any(|&win| win <= deadline))
    }
}

/// Returns whether `fault` may keep the bot from winning any game at all at `level`.
fn prevents_every_win(fault: Fault, level: Level) -> bool {
    match fault {
        Fault::LevelDown(affected) | Fault::LevelGone(affected) => affected == level,
        Fault::NoDateList => level.is_dated(),
        Fault::DatesDown(_) => false,
        _ => true,
    }
}
