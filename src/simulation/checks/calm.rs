//! For how long nothing has come in a bot's way.

use lightup_core::Level;

use crate::simulation::scenario::{STEP, Scenario, Upset};
use crate::simulation::trace::{Life, Trace};
use crate::simulation::world::{DAY, HOUR, Spell};

/// The longest wait between two tries, and some time to play.
pub const RECOVERY: u64 = 2 * HOUR + 2 * STEP;

pub struct Calm<'a> {
    pub scenario: &'a Scenario,
    pub trace: &'a Trace,
    pub life: &'a Life,
    /// The times of each block, and of each Done that a date may have got without a recorded win.
    /// Either keeps the bot from some games for a day.
    setbacks: Vec<u64>,
}

impl<'a> Calm<'a> {
    pub fn new(scenario: &'a Scenario, trace: &'a Trace, life: &'a Life) -> Self {
        let world = trace.world_of(life);
        let blocks = world.requests.iter().filter(|request| request.refusal == Some(403));
        let mut setbacks: Vec<u64> = blocks.map(|request| request.time.as_secs()).collect();
        for record in trace.records_of(life).filter(|record| record.dones > 0 && !record.counts()) {
            let key = record.puzzle_key(record.level.parse().unwrap()).unwrap();
            if !key.0.is_dated() {
                continue;
            }
            // The bot may have been stopped between noting a Done and sending it.
            setbacks.extend(
                trace.lives.iter().filter(|life| life.was_killed).map(|life| life.time.end),
            );
            let dones = world.ledgers.get(&key).into_iter().flat_map(|seen| &seen.dones);
            setbacks.extend(dones.map(|time| time.as_secs()));
        }
        setbacks.sort_unstable();
        setbacks.dedup();
        Self { scenario, trace, life, setbacks }
    }

    /// A bot whose first start is on a full disk has no room for its state. So it cannot be asked
    /// how it is, and its next start knows neither its rounds nor what the owner was told.
    pub fn has_started_on_full_disk(&self) -> bool {
        let first_life = self.trace.lives_of(self.life).next().unwrap();
        self.scenario.faults.room_on_disk(first_life.time.start).is_some()
    }

    /// For how long the bot has run at `now` without a sleep or a jump of the clock.
    pub fn undisturbed(&self, now: u64) -> u64 {
        let mut since = self.life.time.start;
        for &(time, upset) in self.scenario.upsets.iter().filter(|(time, _)| *time <= now) {
            since = since.max(time + if let Upset::Sleep(length) = upset { length } else { 0 });
        }
        now.saturating_sub(since)
    }

    /// For how long the bot has also been free of the spells that `counts` picks, and of what they
    /// leave behind.
    pub fn free_of(&self, counts: impl Fn(Spell) -> bool, now: u64) -> u64 {
        let world = self.trace.world_of(self.life);
        let mut calm = self.undisturbed(now);
        for (spell, time) in &world.faults.spells {
            if counts(*spell) && time.start <= now {
                calm = calm.min(now.saturating_sub(time.end));
            }
        }
        for &time in self.setbacks.iter().filter(|&&time| time <= now) {
            calm = calm.min(now.saturating_sub(time + DAY));
            // A clock that is set may make that day begin anew.
            if self.scenario.has_wrong_clock(time..now) {
                calm = calm.min(self.undisturbed(now).saturating_sub(DAY));
            }
        }
        calm
    }
}

/// Whether a spell keeps every game of a level from being won.
pub fn blocks(spell: Spell, level: Level) -> bool {
    match spell {
        Spell::LevelDown(down) | Spell::LevelGone(down) => down == level,
        Spell::NoDateList => level.is_dated(),
        Spell::DatesDown(_) => false,
        _ => true,
    }
}
