//! The records are true to what the site has seen, the count holds, and the bot is polite.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use super::reached::Reached;
use crate::records::{Outcome, Record};
use crate::run::{Count, RunKind};
use crate::simulation::scenario::Scenario;
use crate::simulation::trace::{Life, Trace};
use crate::simulation::world::{DAY, HOUR, Mishap, Spell, World};
use crate::site::PuzzleKey;

type ByPuzzle<'a> = HashMap<PuzzleKey, Vec<&'a Record>>;

pub fn check(scenario: &Scenario, trace: &Trace, folder: &Path, reached: &mut Reached) {
    for (site, world) in trace.worlds.iter().enumerate() {
        let lives: Vec<&Life> =
            trace.lives.iter().filter(|life| life.launch.site() == site).collect();
        let Some(first) = lives.first() else { continue };
        let mut by_puzzle = ByPuzzle::new();
        for record in trace.records_of(first) {
            if let Some(key) = record.puzzle_key(record.level.parse().unwrap()) {
                by_puzzle.entry(key).or_default().push(record);
            }
        }
        no_record_claims_a_win_that_was_not_given(world, &by_puzzle);
        what_the_site_may_have_counted_has_its_record(world, &by_puzzle);
        // A user who names a puzzle, or starts a batch anew, asks for it to be played again.
        if lives
            .iter()
            .all(|life| life.plan.heeds_earlier_runs() && life.plan.target().id().is_none())
        {
            no_puzzle_is_played_again(scenario, world, &by_puzzle);
        }
        a_site_that_said_no_is_left_alone(scenario, trace, world, reached);
        a_full_disk_gets_no_done(world, reached);
    }
    for life in &trace.lives {
        wins_never_exceed_the_count(trace, life);
    }
    a_batch_whose_faults_end_in_time_finishes(scenario, trace, reached);
    for file in fs::read_dir(folder).unwrap() {
        let path = file.unwrap().path();
        assert!(path.extension().is_none_or(|ending| ending != "pending"), "{path:?} is left");
    }
}

fn what_the_site_may_have_counted_has_its_record(world: &World, by_puzzle: &ByPuzzle<'_>) {
    let says_so = |record: &&Record| {
        [Outcome::Won, Outcome::Rejected].contains(&record.outcome)
            || record.message.contains("may or may not be won")
    };
    for (key, seen) in &world.ledgers {
        let records = by_puzzle.get(key).map_or(&[][..], Vec::as_slice);
        assert!(records.iter().any(says_so), "{key:?} has {records:?}");
        let dones: u32 = records.iter().map(|record| record.dones).sum();
        assert!(dones as usize >= seen.dones.len(), "{key:?} has {records:?}");
    }
}

fn no_record_claims_a_win_that_was_not_given(world: &World, by_puzzle: &ByPuzzle<'_>) {
    for (key, records) in by_puzzle {
        let claimed = records.iter().filter(|record| record.outcome == Outcome::Won).count();
        let given = world.ledgers.get(key).map_or(0, |seen| seen.wins.len());
        assert!(claimed <= given, "{key:?} has {claimed} recorded wins of {given}");
    }
}

/// An ordinary puzzle gets one game with two Dones at most. A dated one is played until it has one
/// win, and may get two more Dones after a day.
fn no_puzzle_is_played_again(scenario: &Scenario, world: &World, by_puzzle: &ByPuzzle<'_>) {
    for (key, seen) in &world.ledgers {
        let records = &by_puzzle[key];
        let wins = records.iter().filter(|record| record.outcome == Outcome::Won).count();
        assert!(if key.0.is_dated() { wins <= 1 } else { records.len() == 1 }, "{records:?}");
        let is_spread = |three: &[Duration]| {
            let time = three[0].as_secs()..three[2].as_secs();
            time.end - time.start >= DAY - 60 || scenario.has_wrong_clock(time)
        };
        let is_polite = seen.dones.windows(3).all(|three| key.0.is_dated() && is_spread(three));
        assert!(is_polite, "{key:?} got Dones at {:?}", seen.dones);
    }
}

fn wins_never_exceed_the_count(trace: &Trace, life: &Life) {
    let Count::Games(count) = life.plan.count() else { return };
    let mut wins: HashMap<(&str, &str), u32> = HashMap::new();
    let is_own = |record: &&Record| life.records.iter().any(|own| own.batch == record.batch);
    for record in trace.records_of(life).filter(is_own) {
        if record.outcome == Outcome::Won && record.date.is_none() && !record.batch.is_empty() {
            *wins.entry((&record.batch, &record.level)).or_default() += 1;
        }
    }
    assert!(wins.values().all(|&wins| wins <= count), "{wins:?}");
}

fn a_batch_whose_faults_end_in_time_finishes(
    scenario: &Scenario,
    trace: &Trace,
    reached: &mut Reached,
) {
    use Spell::{BrowserMissing, Challenge, DiskRoom, LevelGone, MovedVerdict, Rejects};
    let last = trace.lives.last().unwrap();
    let plan = &last.plan;
    let spells = || scenario.faults.spells.iter();
    let calm = spells().map(|(_, time)| time.end).fold(last.time.start, u64::max);
    let is_fatal =
        |spell| matches!(spell, Challenge | LevelGone(_) | MovedVerdict | Rejects | DiskRoom(_));
    // A run that meets a fault before its first board takes that for a wrong setting.
    let may_give_up = last.records.iter().all(|record| record.board.is_none())
        && (!plan.waits_from_start() || spells().any(|(spell, _)| *spell == BrowserMissing));
    // A game whose page misbehaves is tried again twice.
    let misbehaviour =
        scenario.faults.mishaps.iter().filter(|(mishap, _)| *mishap != Mishap::Crash);
    let is_in_time = calm < plan.max_outage().as_secs()
        && scenario.faults.mishaps.len() <= 5
        && misbehaviour.count() <= 2;
    let applies = plan.kind() == RunKind::Batch
        && plan.target().id().is_none()
        && last.launch.stop.is_none()
        && !spells().any(|(spell, _)| is_fatal(*spell))
        && !may_give_up
        && is_in_time;
    let name = "a batch whose faults end in time finishes";
    reached.check(name, applies, last.time.end < calm + HOUR, &last.time);
    if !applies {
        return;
    }

    let mut is_complete = true;
    for level in plan.levels() {
        let games = || trace.records_of(last).filter(|record| record.level == level.to_string());
        let wins = games().filter(|record| record.outcome == Outcome::Won).count();
        if level.is_dated() {
            // Nothing can take the place of a dated puzzle that has had its two Dones.
            assert!(games().count() > 0, "{level} was not played: {:?}", last.error);
            is_complete &= wins > 0;
        } else if plan.resumes() {
            assert_eq!(Count::Games(wins as u32), plan.count(), "{level}: {:?}", last.error);
        }
    }
    assert!(last.error.is_none() || !is_complete, "{:?}", last.error);
}

fn a_site_that_said_no_is_left_alone(
    scenario: &Scenario,
    trace: &Trace,
    world: &World,
    reached: &mut Reached,
) {
    for (index, refusal) in world.requests.iter().enumerate() {
        let Some(status) = refusal.refusal else { continue };
        let refused = &trace.lives[refusal.run];
        // A run that was ended at that moment has had no time to tell the others.
        let may_be_untold =
            refused.launch.stop.is_some() && refused.time.end <= refusal.time.as_secs() + 2;
        let wait = if status == 429 { 60 } else { DAY - 2 };
        for next in world.requests[index..].iter().filter(|next| next.refusal.is_none()) {
            let time = refusal.time.as_secs()..next.time.as_secs();
            let life = &trace.lives[next.run];
            let is_same_run = next.run == refusal.run;
            if life.plan.kind() == RunKind::OneGame && !life.plan.resumes() && !is_same_run {
                // It may try, and its page may lift the block.
                break;
            }
            let could_know = if status == 429 {
                is_same_run
                    || (life.is_same_bot(refused) && !life.had_company && !refused.had_company)
            } else {
                is_same_run || life.time.start >= refused.time.end
            };
            let has_room = scenario.faults.room_on_disk(time.start).is_none();
            if !is_same_run && (!could_know || may_be_untold || !has_room) {
                continue;
            }
            let applies = !scenario.has_wrong_clock(time.clone());
            let has_waited = time.end - time.start >= wait;
            let name = if is_same_run {
                "a site that said no is left alone"
            } else {
                "a site that said no is left alone by later runs too"
            };
            reached.check(name, applies, has_waited, (refusal, next));
            break;
        }
    }
}

fn a_full_disk_gets_no_done(world: &World, reached: &mut Reached) {
    for (_, time) in world.faults.spells.iter().filter(|(spell, _)| *spell == Spell::DiskRoom(0)) {
        // A game that has the room for its record already may still be finished.
        let full = time.start + 60..time.end;
        let first_dones = world.ledgers.values().filter_map(|seen| seen.dones.first());
        let has_done = first_dones.map(Duration::as_secs).any(|done| full.contains(&done));
        reached.check("a full disk gets no Done", true, !has_done, time);
    }
}
