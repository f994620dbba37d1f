//! A schedule plays what is due and possible, repeats nothing, and has a true `status`.

use std::ops::Range;

use lightup_core::Level;

use super::calm::{Calm, RECOVERY, blocks};
use super::reached::Reached;
use crate::records::Outcome;
use crate::run::{Count, Target, When};
use crate::service::{Condition, Status};
use crate::simulation::scenario::{STEP, Scenario, Upset};
use crate::simulation::trace::{Life, RoundStart, Trace};
use crate::simulation::world::{DAY, HOUR, Spell, date};
use crate::site::PuzzleKey;

/// The time of day of every `--at` here.
const MORNING: u64 = 6 * HOUR;
/// `Spell::DatesDown` concerns none of the dates on offer after so many.
const NEWEST_DATES: usize = 4;

struct Rounds<'a> {
    calm: Calm<'a>,
    /// Those of every life of this bot.
    starts: Vec<RoundStart>,
    /// When the bot was started for the first time.
    first_start: u64,
}

pub fn check(scenario: &Scenario, trace: &Trace, life: &Life, reached: &mut Reached) {
    let rounds = Rounds {
        calm: Calm::new(scenario, trace, life),
        starts: trace.lives_of(life).flat_map(|life| life.rounds.clone()).collect(),
        first_start: trace.lives_of(life).next().unwrap().time.start,
    };
    if rounds.calm.has_started_on_full_disk() {
        return;
    }
    rounds.check_starts(reached);
    for (now, status) in &life.statuses {
        rounds.check_status(*now, status, reached);
        rounds.check_levels(*now, status, reached);
    }
    for pair in life.statuses.windows(2) {
        let between = pair[0].0..pair[1].0;
        let is_failing = pair.iter().all(|(_, status)| status.condition == Condition::Failing);
        let has_pinged = life.pings.iter().any(|ping| between.contains(ping));
        let applies = is_failing && !rounds.has_pressed_done(between.clone());
        reached.check("a failing bot does not ping", applies, !has_pinged, between);
    }
    let state = life.last_status.as_ref().map(|status| status.condition);
    reached.check("a killed bot is dead", life.was_killed, state == Some(Condition::Dead), state);
}

impl Rounds<'_> {
    /// When the period ends that began at `start`.
    fn period_end(&self, start: u64) -> u64 {
        match self.calm.life.plan.when() {
            When::Every(every) => start + every.as_secs(),
            _ => (start + DAY - MORNING) / DAY * DAY + MORNING,
        }
    }

    fn period(&self) -> u64 {
        if let When::Every(every) = self.calm.life.plan.when() { every.as_secs() } else { DAY }
    }

    /// Whether the clock was only ever behind in this time, and for less than a period.
    fn was_briefly_behind(&self, time: Range<u64>) -> bool {
        let upsets = &self.calm.scenario.upsets;
        let [(set, Upset::Clock(..0)), (corrected, Upset::Clock(0))] = upsets[..] else {
            return false;
        };
        let is_every = matches!(self.calm.life.plan.when(), When::Every(_));
        is_every && time.start < set && corrected < time.end && corrected - set < self.period()
    }

    fn check_starts(&self, reached: &mut Reached) {
        let Calm { scenario, life, .. } = self.calm;
        let is_every = matches!(life.plan.when(), When::Every(_));
        let has_earlier_round = self.starts.iter().any(|round| round.time < life.time.start);
        let is_at_once = life.rounds.first().is_some_and(|round| round.time == life.time.start);
        let name = "the first round of --every begins at once";
        reached.check(name, is_every && !has_earlier_round, is_at_once, &life.rounds);

        for round in &life.rounds {
            let Some(last) = self.starts.iter().rfind(|other| other.time < round.time) else {
                let applies = !is_every && !scenario.has_wrong_clock(self.first_start..round.time);
                let has_waited = round.time >= self.period_end(self.first_start);
                reached.check("--at waits for its hour", applies, has_waited, round);
                continue;
            };
            let between = last.time..round.time;
            let is_due = round.time >= self.period_end(last.period_start.max(0) as u64);
            let is_clock_right = !scenario.has_wrong_clock(between.clone());
            reached.check("no period has two rounds", is_clock_right, is_due, (last, round));
            let name = "a clock that was briefly behind adds no round";
            reached.check(name, self.was_briefly_behind(between), is_due, (last, round));
        }
    }

    fn check_status(&self, now: u64, status: &Status, reached: &mut Reached) {
        use Condition::{Failing, Playing, Waiting};
        let Calm { trace, life, .. } = self.calm;
        let is_seen = matches!(status.condition, Playing | Waiting | Failing);
        let applies = self.calm.undisturbed(now) > STEP;
        reached.check("a live bot is seen", applies, is_seen, (now, status.condition));

        let is_calm = self.calm.free_of(|_| true, now) > RECOVERY;
        let trouble = status.trouble().map(|trouble| &trouble.message);
        let is_well = status.is_healthy() && trouble.is_none();
        reached.check("a bot with nothing in its way is healthy", is_calm, is_well, (now, trouble));

        let is_listed = status.incidents().any(|incident| incident.end.is_none());
        let name = "an incident is open for as long as there is trouble";
        reached.check(name, true, is_listed == trouble.is_some(), (now, trouble));

        let time = status.last_win().map(|win| &win.time);
        let mut wins = trace.records_of(life).filter(|record| record.outcome == Outcome::Won);
        let is_own = wins.any(|win| Some(&win.time) == time);
        reached.check("the last win is of the bot's own site", time.is_some(), is_own, (now, time));
    }

    fn check_levels(&self, now: u64, status: &Status, reached: &mut Reached) {
        let Calm { scenario, life, .. } = self.calm;
        let Some(round) = self.starts.iter().rfind(|round| round.time <= now) else { return };
        let is_clock_right = !scenario.has_wrong_clock(round.time..now);
        let is_settled = self.calm.undisturbed(now).min(now - round.time) > 2 * STEP;
        let end = self.period_end(round.period_start.max(0) as u64);
        let name = "a round begins when its period does";
        reached.check(name, is_clock_right && is_settled, now < end + 2 * STEP, (now, round));

        for &level in life.plan.levels() {
            let facts = (now, level.to_string(), round);
            let is_played = self.is_played(level, round.time..now, 0);
            let is_idle = !self.has_pressed_done(now.saturating_sub(STEP)..now + 1);
            // A fault that has only just begun has not yet failed three times.
            let mut spells = scenario.faults.spells.iter();
            let has_new_fault =
                spells.any(|(_, time)| (time.start..time.start + 60).contains(&now));
            let applies = is_settled && is_idle && !is_played && !has_new_fault;
            let name = "a bot that lacks games is not healthy";
            reached.check(name, applies, !status.is_healthy(), &facts);

            let is_broken_date = |spell| level.is_dated() && matches!(spell, Spell::DatesDown(_));
            let calm =
                self.calm.free_of(|spell| blocks(spell, level) || is_broken_date(spell), now);
            let is_possible = is_settled && calm > RECOVERY;
            reached.check("a level is played within its period", is_possible, is_played, &facts);
            let name = "a level is played while another is down";
            reached.check(name, is_possible && !status.is_healthy(), is_played, &facts);

            let calm_of_older = self.calm.free_of(|spell| blocks(spell, level), now);
            let applies = is_settled && calm_of_older > RECOVERY.max(calm);
            let has_older = self.is_played(level, round.time..now, NEWEST_DATES);
            reached.check("older dates are played while some are down", applies, has_older, &facts);

            let span = self.period() + RECOVERY;
            let applies = scenario.has_wrong_clock(0..now) && calm > span;
            let has_round = self.is_played(level, now.saturating_sub(span)..now, 0);
            reached.check("rounds go on after the clock has jumped", applies, has_round, &facts);
        }
    }

    fn has_pressed_done(&self, time: Range<u64>) -> bool {
        let ledgers = self.calm.trace.world_of(self.calm.life).ledgers.values();
        ledgers.flat_map(|seen| &seen.dones).any(|done| time.contains(&done.as_secs()))
    }

    /// Whether the site has given the level, in this time, all that a round asks for. Of a dated
    /// level that is each date that was on offer at its start, without the newest `skipped`.
    fn is_played(&self, level: Level, time: Range<u64>, skipped: usize) -> bool {
        let Calm { trace, life, .. } = self.calm;
        let world = trace.world_of(life);
        if level.is_dated() {
            let wanted = if *life.plan.target() == Target::AllDates { usize::MAX } else { 1 };
            let days = world.days_on_offer_at(level, time.start).into_iter().take(wanted);
            return days.skip(skipped).all(|day| {
                let seen = world.ledgers.get(&PuzzleKey(level, date(day)));
                seen.is_some_and(|seen| seen.wins.iter().any(|win| *win <= time.end))
            });
        }
        let of_level = world.ledgers.iter().filter(|(key, _)| key.0 == level);
        let wins = of_level.flat_map(|(_, seen)| &seen.wins);
        let wins = wins.filter(|win| (time.start..=time.end).contains(win));
        let Count::Games(count) = life.plan.count() else { unreachable!("a round must end") };
        wins.count() >= count as usize
    }
}
