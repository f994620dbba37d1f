//! What must hold after any scenario.

use std::collections::HashMap;
use std::fs;
use std::time::Duration;

use lightup_core::Level;

use super::scenario::{Aftermath, Scenario};
use super::world::{DAY, HOUR, Mishap, Spell};
use crate::records::{Outcome, Record};
use crate::run::Count;
use crate::site::PuzzleKey;

pub fn all(scenario: &Scenario, aftermath: &Aftermath) {
    let mut by_puzzle: HashMap<PuzzleKey, Vec<&Record>> = HashMap::new();
    for record in &aftermath.records {
        if let Some(name) = record.date.clone().or(record.board.clone()) {
            let key = PuzzleKey(record.level.parse().unwrap(), name);
            by_puzzle.entry(key).or_default().push(record);
        }
    }
    no_record_claims_a_win_that_was_not_given(aftermath, &by_puzzle);
    // A user who names a puzzle, or starts a batch anew, asks for it to be played again.
    let mut launches = scenario.groups.iter().flatten();
    if launches.all(|launch| launch.options.resume && launch.target.id().is_none()) {
        what_the_site_may_have_counted_has_its_record(aftermath, &by_puzzle);
        no_puzzle_gets_more_than_two_dones(aftermath);
        wins_never_exceed_the_count(aftermath);
    }
    a_run_whose_faults_end_in_time_finishes(scenario, aftermath);
    a_site_that_said_no_is_left_alone(aftermath);
    nothing_is_left_beside_the_results(aftermath);
}

fn what_the_site_may_have_counted_has_its_record(
    aftermath: &Aftermath,
    by_puzzle: &HashMap<PuzzleKey, Vec<&Record>>,
) {
    let says_so = |record: &&&Record| {
        [Outcome::Won, Outcome::Rejected].contains(&record.outcome)
            || record.message.contains("may or may not be won")
    };
    for (key, ledger) in &aftermath.world.ledgers {
        let records = by_puzzle.get(key).map_or(&[][..], Vec::as_slice);
        assert!(records.iter().any(|record| says_so(&record)), "{key:?} has {records:?}");
        // A resume plays a dated puzzle again until it is won, and each game has its record.
        assert!(key.0.is_dated() || records.len() == 1, "{key:?} has {records:?}");
        let dones: u32 = records.iter().map(|record| record.dones).sum();
        assert!(dones as usize >= ledger.dones.len(), "{key:?} has {records:?}");
    }
}

fn no_record_claims_a_win_that_was_not_given(
    aftermath: &Aftermath,
    by_puzzle: &HashMap<PuzzleKey, Vec<&Record>>,
) {
    for (key, records) in by_puzzle {
        let claimed = records.iter().filter(|record| record.outcome == Outcome::Won).count();
        let given = aftermath.world.ledgers.get(key).map_or(0, |ledger| ledger.wins);
        assert!(claimed <= given, "{key:?} has {claimed} recorded wins of {given}");
    }
}

/// A dated puzzle may get two more after a day.
fn no_puzzle_gets_more_than_two_dones(aftermath: &Aftermath) {
    for (key, ledger) in &aftermath.world.ledgers {
        let is_spread = |three: &[Duration]| (three[2] - three[0]).as_secs() >= DAY - 60;
        let is_polite = ledger.dones.windows(3).all(|three| key.0.is_dated() && is_spread(three));
        assert!(is_polite, "{key:?} got Dones at {:?}", ledger.dones);
    }
}

fn wins<'a>(aftermath: &'a Aftermath, level: &Level) -> impl Iterator<Item = &'a Record> {
    let level = level.to_string();
    let records = aftermath.records.iter();
    records.filter(move |record| record.outcome == Outcome::Won && record.level == level)
}

fn wins_never_exceed_the_count(aftermath: &Aftermath) {
    for options in aftermath.finishes.iter().map(|finish| &finish.launch.options) {
        for level in &options.levels {
            let mut by_date: HashMap<_, u32> = HashMap::new();
            wins(aftermath, level).for_each(|win| *by_date.entry(&win.date).or_default() += 1);
            let most = match options.count {
                _ if level.is_dated() => 1,
                Count::Games(count) => count,
                Count::Forever => u32::MAX,
            };
            assert!(by_date.values().all(|&wins| wins <= most), "{level}: {by_date:?}");
        }
    }
}

fn a_run_whose_faults_end_in_time_finishes(scenario: &Scenario, aftermath: &Aftermath) {
    use Spell::{BrowserMissing, Challenge, LevelGone, MovedVerdict, Rejects};
    let last = aftermath.finishes.last().unwrap();
    let options = &last.launch.options;
    let spells = || scenario.faults.spells.iter();
    let calm = spells().map(|(_, time)| time.end).max().unwrap_or(0);
    let is_fatal = |spell| matches!(spell, Challenge | LevelGone(_) | MovedVerdict | Rejects);
    // A run that meets a fault before its first board takes that for a wrong setting.
    let may_give_up = last.records.iter().all(|record| record.board.is_none())
        && (!options.wait_from_start || spells().any(|(spell, _)| *spell == BrowserMissing));
    // A game whose page misbehaves is tried again twice.
    let misbehaviour =
        scenario.faults.mishaps.iter().filter(|(mishap, _)| *mishap != Mishap::Crash);
    let is_in_time = calm < options.max_outage.as_secs()
        && scenario.faults.mishaps.len() <= 5
        && misbehaviour.count() <= 2;
    let is_named =
        last.launch.target.id().is_some() || !last.launch.plan("".as_ref()).has_many_games();
    if last.launch.stop.is_some()
        || spells().any(|(spell, _)| is_fatal(*spell))
        || may_give_up
        || is_named
        || !is_in_time
    {
        return;
    }
    assert!(last.time.as_secs() < calm + HOUR, "it ended only at {:?}", last.time);
    let mut is_complete = true;
    for level in &options.levels {
        let wins = wins(aftermath, level).count();
        if level.is_dated() {
            // Nothing can take the place of a dated puzzle that has had its two Dones.
            let records =
                aftermath.records.iter().filter(|record| record.level == level.to_string());
            assert!(wins > 0 || records.count() > 0, "{level} was not played: {:?}", last.error);
            is_complete &= wins > 0;
        } else if options.resume {
            assert_eq!(Count::Games(wins as u32), options.count, "{level}: {:?}", last.error);
        }
    }
    assert!(last.error.is_none() || !is_complete, "{:?}", last.error);
}

fn a_site_that_said_no_is_left_alone(aftermath: &Aftermath) {
    let contacts = &aftermath.world.requests;
    for (index, refusal) in contacts.iter().enumerate() {
        let Some(status) = refusal.refusal else { continue };
        let mut later = contacts[index..].iter();
        let next = later.find(|next| next.run == refusal.run && next.refusal.is_none());
        let is_polite =
            next.is_none_or(|next| status == 429 && (next.time - refusal.time).as_secs() >= 60);
        assert!(is_polite, "{next:?} came after {refusal:?}");
    }
}

fn nothing_is_left_beside_the_results(aftermath: &Aftermath) {
    for file in fs::read_dir(&aftermath.folder).unwrap() {
        let path = file.unwrap().path();
        assert!(path.extension().is_none_or(|ending| ending != "pending"), "{path:?} is left");
    }
}
