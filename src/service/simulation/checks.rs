//! What must hold at each step of a mix, judged by what the simulated site has seen.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Mutex;
use std::time::Duration;

use jiff::SignedDuration;
use lightup_core::Level;

use super::Owner;
use super::mix::{Change, Event, Mix, START, STEP};
use crate::records::{Outcome, Record, Store, reader};
use crate::run::Count;
use crate::run::simulation::world::{DAY, HOUR, Spell, World, date};
use crate::service::{Condition, Period, Status};
use crate::site::PuzzleKey;

/// How often each check has applied.
pub type Reached = BTreeMap<&'static str, u64>;
pub const CHECKS: usize = 16;
/// The longest wait between two tries, and some time to play.
const RECOVERY: u64 = 2 * HOUR + 2 * STEP;

pub struct Checker<'a> {
    mix: &'a Mix,
    world: &'a Mutex<World>,
    owner: &'a Owner,
    store: Store,
    reached: &'a mut Reached,
    /// When the bot last started or woke, or the clock jumped.
    undisturbed_since: u64,
    /// Two kills in a row can use up a date's Dones, which leaves it alone until then.
    dones_spent_until: u64,
    has_clock_jumped: bool,
    /// Whether the rounds still keep to the times at which they began.
    is_on_time: bool,
    /// The rounds that a jump of the clock or another site may have added.
    extra_rounds: u64,
    pings: usize,
    was_failing: bool,
}

impl<'a> Checker<'a> {
    pub fn new(
        mix: &'a Mix,
        world: &'a Mutex<World>,
        owner: &'a Owner,
        store: Store,
        reached: &'a mut Reached,
    ) -> Self {
        Self {
            mix,
            world,
            owner,
            store,
            reached,
            undisturbed_since: START,
            dones_spent_until: 0,
            has_clock_jumped: false,
            is_on_time: true,
            extra_rounds: 0,
            pings: 0,
            was_failing: false,
        }
    }

    fn now(&self) -> u64 {
        self.world.lock().unwrap().now().as_secs()
    }

    #[track_caller]
    fn check(&mut self, name: &'static str, applies: bool, holds: bool) {
        if applies {
            *self.reached.entry(name).or_default() += 1;
            assert!(holds, "at {}, this fails: {name}", self.now());
        }
    }

    /// The length of a period, and the start of the first.
    fn periods(&self) -> (u64, u64) {
        match self.mix.period {
            Period::Every(every) => (every.as_secs(), START),
            Period::At(..) => (DAY, START + 6 * HOUR),
        }
    }

    pub fn note(&mut self, event: Event) {
        let now = self.now();
        if let (Event::Kill(time, _), true) = (event, now < self.undisturbed_since + STEP) {
            self.dones_spent_until = now + time + DAY;
        }
        self.undisturbed_since = now;
        match event {
            Event::Sleep(time) | Event::Kill(time, _) => self.undisturbed_since += time,
            Event::Clock(error) => {
                self.has_clock_jumped = true;
                // A clock that is behind for less than a period must add no round.
                let is_soon = |&(time, event): &(u64, Event)| {
                    event == Event::Clock(0) && (now..now + self.periods().0).contains(&time)
                };
                let is_brief = self.mix.events.len() == 2 && self.mix.events.iter().any(is_soon);
                let is_harmless =
                    error < 0 && is_brief && matches!(self.mix.period, Period::Every(_));
                self.extra_rounds += if error == 0 || is_harmless { 0 } else { 2 };
            }
        }
        let is_other_site = matches!(event, Event::Kill(_, Change::Site));
        self.extra_rounds += u64::from(is_other_site);
        self.is_on_time &= !is_other_site && !self.has_clock_jumped;
    }

    /// The spells that keep every game of a level from being won.
    fn blocks(spell: Spell, level: Level) -> bool {
        match spell {
            Spell::LevelDown(down) | Spell::LevelGone(down) => down == level,
            Spell::NoDateList => level.is_dated(),
            Spell::DatesDown(_) => false,
            _ => true,
        }
    }

    /// For how long no spell of these kinds and no event has come in the bot's way. A date that
    /// has had its Dones without a verdict is left alone for a day.
    fn calm(&self, counts: impl Fn(Spell) -> bool) -> u64 {
        let now = self.now();
        let has_dates = self.mix.launch.options.levels.iter().any(|level| level.is_dated());
        let spells =
            self.mix.spells.iter().filter(|(spell, time)| counts(*spell) && time.start <= now);
        let ends = spells.map(|(spell, time)| {
            let may_cost_dones = matches!(
                spell,
                Spell::Done502 | Spell::Down | Spell::LevelDown(_) | Spell::LevelGone(_)
            );
            time.end + if has_dates && may_cost_dones { DAY } else { 0 }
        });
        let ends = ends.chain(has_dates.then_some(self.dones_spent_until));
        now.saturating_sub(ends.fold(self.undisturbed_since, u64::max))
    }

    /// Whether the site has given the level all that a round beginning at `since` asks for.
    fn is_played(&self, level: Level, since: u64, with_broken_dates: bool) -> bool {
        let world = self.world.lock().unwrap();
        if level.is_dated() {
            let days = world.days_on_offer(level).into_iter().filter(|day| day * DAY <= since);
            let mut days = days.skip(if with_broken_dates { 0 } else { 4 });
            return days.all(|day| {
                world.ledgers.get(&PuzzleKey(level, date(day))).is_some_and(|seen| seen.wins > 0)
            });
        }
        let wins = world.ledgers.iter().filter(|(key, seen)| {
            key.0 == level
                && seen.wins > 0
                && seen.dones.last() >= Some(&Duration::from_secs(since))
        });
        let Count::Games(count) = self.mix.launch.options.count else { unreachable!() };
        wins.count() >= count as usize
    }

    fn status(&mut self) -> Status {
        let mut bots = Status::read(&self.store, SignedDuration::from_secs(STEP as i64 + 9));
        self.check("there is one state", true, self.store.state_files().len() == 1);
        bots.remove(0)
    }

    pub fn step(&mut self) {
        use Condition::*;
        let status = self.status();
        let now = self.now();
        self.check("a live bot is seen", true, matches!(status.state, Playing | Waiting | Failing));
        let pings = std::mem::replace(&mut self.pings, self.owner.pings.borrow().len());
        let was_failing = std::mem::replace(&mut self.was_failing, !status.healthy);
        let has_pressed_done = self
            .world
            .lock()
            .unwrap()
            .ledgers
            .values()
            .any(|seen| seen.dones.last().is_some_and(|time| time.as_secs() + STEP >= now));
        self.check(
            "a failing bot does not ping",
            was_failing && !status.healthy && !has_pressed_done,
            pings == self.pings,
        );
        let is_calm = self.calm(|_| true) > RECOVERY;
        self.check("a bot with nothing in its way is healthy", is_calm, status.healthy);

        let (period, first) = self.periods();
        let Some(passed) = now.checked_sub(first + 2 * STEP) else { return };
        let start = first + passed / period * period;
        let is_settled = self.is_on_time && now > self.undisturbed_since + 2 * STEP;
        for &level in &self.mix.launch.options.levels {
            let is_played = self.is_played(level, start, true);
            self.check(
                "a bot that lacks games is not healthy",
                is_settled && !is_played && !has_pressed_done,
                !status.healthy,
            );
            let is_broken_date = |spell| level.is_dated() && matches!(spell, Spell::DatesDown(_));
            let calm = self.calm(|spell| Self::blocks(spell, level) || is_broken_date(spell));
            let is_possible = self.is_on_time && calm > RECOVERY;
            self.check("a level is played within its period", is_possible, is_played);
            self.check(
                "a level is played while another is down",
                is_possible && !status.healthy,
                is_played,
            );
            let has_only_broken_dates =
                self.calm(|spell| Self::blocks(spell, level)) > RECOVERY.max(calm);
            let has_older = self.is_played(level, start, false);
            self.check(
                "older dates are played while some are down",
                self.is_on_time && has_only_broken_dates,
                has_older,
            );
            let has_round = self.is_played(level, now.saturating_sub(period + RECOVERY), true);
            self.check(
                "rounds go on after the clock has jumped",
                self.has_clock_jumped && calm > period + RECOVERY,
                has_round,
            );
        }
    }

    pub fn killed(&mut self) {
        let status = self.status();
        self.check("a killed bot is dead", true, status.state == Condition::Dead);
    }

    pub fn end(&mut self) {
        let mut records: Vec<Record> = Vec::new();
        reader::read(self.store.path(), |record| records.push(record)).unwrap();
        let mut wins: HashMap<(&str, &str), u32> = HashMap::new();
        for win in records.iter().filter(|record| record.outcome == Outcome::Won) {
            *wins.entry((win.date.as_ref().unwrap_or(&win.batch), &win.level)).or_default() += 1;
        }
        let Count::Games(count) = self.mix.launch.options.count else { unreachable!() };
        let is_once = wins
            .iter()
            .all(|((_, level), &wins)| wins <= if level.contains('x') { count } else { 1 });
        self.check("no game of a round and no date is won twice", true, is_once);
        let rounds: HashSet<&str> = records.iter().map(|record| &*record.batch).collect();
        let (period, first) = self.periods();
        let is_few = rounds.len() as u64 <= (self.now() - first) / period + 1 + self.extra_rounds;
        self.check("no period has two rounds", true, is_few);
        self.check(
            "a clock that was briefly behind adds no round",
            self.has_clock_jumped && self.extra_rounds == 0,
            is_few,
        );

        let dones: Vec<u64> = {
            let world = self.world.lock().unwrap();
            world.ledgers.values().flat_map(|seen| &seen.dones).map(Duration::as_secs).collect()
        };
        let recorded: u32 = records.iter().map(|record| record.dones).sum();
        let full = self.mix.spells.iter().filter(|(spell, _)| *spell == Spell::DiskFull);
        for (_, time) in full {
            let has_done = dones.iter().any(|done| (time.start + STEP..time.end).contains(done));
            self.check(
                "a full disk gets no Done, and costs no record",
                true,
                !has_done && recorded as usize >= dones.len(),
            );
        }

        let messages = self.owner.messages.borrow();
        let has_only_wins = records.iter().all(|record| record.outcome == Outcome::Won);
        self.check(
            "no alarm is false",
            self.mix.spells.is_empty() && has_only_wins,
            messages.is_empty(),
        );
        let ends_well = messages.last().is_some_and(|(_, text)| text.starts_with("All is well"));
        self.check(
            "the end of trouble is told",
            !messages.is_empty() && self.calm(|_| true) > RECOVERY,
            ends_well,
        );
    }
}
