//! The owner is told of each fault that lasts, once, and hears no all-clear that is false.

use std::ops::Range;

use super::calm::{Calm, RECOVERY};
use super::reached::Reached;
use crate::simulation::scenario::Scenario;
use crate::simulation::trace::{Life, Sent, Trace};
use crate::simulation::world::{DAY, Spell, World};

/// Ten minutes, and the time that the probe at their end can take.
const LASTING: u64 = 11 * 60 + 30;

pub fn check(scenario: &Scenario, trace: &Trace, life: &Life, reached: &mut Reached) {
    let calm = Calm::new(scenario, trace, life);
    let world = trace.world_of(life);
    // What the owner has heard of this bot's health, in any of its lives.
    let heard: Vec<&Sent> = trace.lives_of(life).flat_map(|life| &life.messages).collect();
    let heard: Vec<&Sent> =
        heard.into_iter().filter(|sent| sent.is_alarm || sent.is_all_clear()).collect();

    for (spell, time) in &world.faults.spells {
        check_lasting_fault(&calm, *spell, time, &heard, reached);
        for all_clear in life.messages.iter().filter(|sent| sent.is_all_clear()) {
            let mut lives = trace.lives_of(life);
            let has_met = lives.any(|life| {
                first_bite(world, *spell, time, life).is_some_and(|bite| bite <= all_clear.time)
            });
            // Which dates are down changes at midnight, and one job may keep the browser it has.
            let may_be_past_it = matches!(spell, Spell::DatesDown(_))
                || (*spell == Spell::BrowserMissing && life.plan.jobs() > 1);
            let is_over = !time.contains(&all_clear.time);
            let facts = (spell, all_clear);
            reached.check("no all-clear is false", has_met && !may_be_past_it, is_over, facts);
        }
    }

    let has_no_faults = world.faults.spells.is_empty()
        && scenario.faults.mishaps.is_empty()
        && trace.records_of(life).all(|record| record.counts());
    let has_alarm = life.messages.iter().any(|sent| sent.is_alarm);
    reached.check("no alarm is false", has_no_faults, !has_alarm, &life.messages);

    let last_heard = heard.iter().rfind(|sent| sent.time <= life.time.end);
    let applies = last_heard.is_some()
        && !calm.has_started_on_full_disk()
        && life.plan.is_schedule()
        && life.launch.notify_on.is_some()
        && calm.free_of(|_| true, life.time.end) > RECOVERY
        && (scenario.receiver.down.end + RECOVERY < life.time.end);
    let ends_well = last_heard.is_some_and(|sent| sent.is_all_clear());
    reached.check("the end of trouble is told", applies, ends_well, &heard);
}

/// When this life first met the spell.
fn first_bite(world: &World, spell: Spell, time: &Range<u64>, life: &Life) -> Option<u64> {
    bites(world, spell, life).into_iter().find(|bite| time.contains(bite))
}

fn bites(world: &World, spell: Spell, life: &Life) -> Vec<u64> {
    if spell == Spell::Challenge {
        // The browser may die before the bot has seen the site's answer.
        let seen = world
            .requests
            .iter()
            .filter(|contact| contact.refusal == Some(403) && contact.run == life.run);
        return seen.map(|refusal| refusal.time.as_secs()).collect();
    }
    let bites = world.bites.iter().filter(|bite| bite.spell == spell && bite.run == life.run);
    // A browser that dies at each Done hides what the site has answered.
    let is_seen = |time: &u64| !world.faults.has(Spell::CrashOnSubmit, *time);
    bites.map(|bite| bite.time).filter(is_seen).collect()
}

fn check_lasting_fault(
    calm: &Calm<'_>,
    spell: Spell,
    time: &Range<u64>,
    heard: &[&Sent],
    reached: &mut Reached,
) {
    let Calm { scenario, trace, life, .. } = *calm;
    let world = trace.world_of(life);
    let (Some(met), Some(words)) = (first_bite(world, spell, time, life), spell.words()) else {
        return;
    };
    let lasted = if spell == Spell::Challenge { met } else { met + LASTING };
    let deadline = lasted + life.plan.heartbeat().as_secs() + 60;
    let has_given_up = life.error.is_some() && life.launch.stop.is_none();
    let receiver = &scenario.receiver.down;
    let could_tell = life.launch.notify_on.is_some()
        && (life.time.end > deadline || has_given_up)
        && calm.undisturbed(deadline) >= deadline - met
        && (receiver.is_empty() || receiver.start > deadline || receiver.end + RECOVERY < met);
    // A bot that has met it only this once may have had no need of what was broken.
    let needs_it = match spell {
        Spell::BrowserMissing => life.plan.jobs() == 1,
        Spell::NoticeForIds => false,
        Spell::DatesDown(_) => met / DAY == deadline / DAY,
        _ => true,
    };
    // Other faults may keep the bot from ever finding out that this one lasts.
    let is_alone = world.faults.spells.len() == 1 && scenario.faults.mishaps.is_empty();
    let is_met_again =
        bites(world, spell, life).iter().any(|bite| (met + 1..=deadline).contains(bite));
    let could_know = is_alone || is_met_again || spell == Spell::Challenge;
    let applies = time.end > lasted && could_tell && could_know && needs_it;

    // The alarms that no all-clear had taken back when the bot met the spell, and those since.
    let before = heard.iter().rposition(|sent| sent.is_all_clear() && sent.time <= met);
    let since = heard[before.map_or(0, |index| index + 1)..].iter();
    let alarms: Vec<_> = since.filter(|sent| sent.is_alarm && sent.time <= deadline).collect();
    let facts = (spell, met, heard);
    reached.check("every fault that lasts is told", applies, !alarms.is_empty(), facts);

    // Two faults that both look like an outage are one to the bot, but nothing may hide a block.
    let is_named = alarms.iter().any(|sent| sent.text.contains(words));
    reached.check("a fault is told by its cause", applies && is_alone, is_named, facts);
    let is_block = spell == Spell::Challenge;
    let name = "a block is told during other trouble";
    reached.check(name, applies && is_block && !is_alone, is_named, facts);

    let is_first_news = |sent: &&&Sent| {
        sent.text.starts_with("Trouble since")
            && sent.text.contains(words)
            && time.contains(&sent.time)
    };
    // A bot that is killed while the receiver takes its time cannot know that it was heard.
    let may_be_unsure = scenario.receiver.answer_time > 0
        && trace.lives_of(life).any(|life| life.was_killed && life.time.end < time.end);
    let applies = is_alone && scenario.upsets.is_empty() && !may_be_unsure;
    let is_told_once = heard.iter().filter(is_first_news).count() <= 1;
    reached.check("no fault is told twice", applies, is_told_once, facts);
}
