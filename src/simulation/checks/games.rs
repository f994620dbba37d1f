//! Checks the bot's records against what the site has seen, and checks that a batch plays the right
//! number of games.
//!
//! A *submission* is a press of the Done button, and a *verdict* is the site's answer. A *dated*
//! level is the daily, weekly or monthly, and any other level is *ordinary*. A *run* is one
//! execution of the bot. Times of type `u64` are in seconds since the simulation began.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use super::checker::Checker;
use crate::records::{Outcome, Record};
use crate::run::{Count, RunKind};
use crate::simulation::faults::{Fault, FaultPlan, Glitch};
use crate::simulation::scenario::{Scenario, SiteId};
use crate::simulation::time::{DAY, HOUR, MINUTE};
use crate::simulation::trace::{RunTrace, Trace};
use crate::simulation::world::World;
use crate::site::PuzzleKey;

/// The records of one site, grouped by their puzzles.
type RecordsByPuzzle<'a> = HashMap<PuzzleKey, Vec<&'a Record>>;

/// Runs all the checks of this file. `folder` holds the bot's files.
pub fn check(scenario: &Scenario, trace: &Trace, folder: &Path, checker: &mut Checker) {
    check_site(scenario, trace, SiteId::Main, checker);
    check_site(scenario, trace, SiteId::Second, checker);
    for run in &trace.runs {
        assert_wins_do_not_exceed_count(trace, run);
    }
    check_last_batch_finishes(scenario, trace, checker);
    assert_no_pending_file_is_left(folder);
}

/// Compares the records of one site with that site's own log.
fn check_site(scenario: &Scenario, trace: &Trace, site: SiteId, checker: &mut Checker) {
    let runs: Vec<&RunTrace> = trace.runs.iter().filter(|run| run.launch.site() == site).collect();
    let Some(first_run) = runs.first() else { return };
    let world = trace.world(site);

    let mut records = RecordsByPuzzle::new();
    for record in trace.site_records(first_run) {
        if let Some(key) = record.puzzle_key(record.level.parse().unwrap()) {
            records.entry(key).or_default().push(record);
        }
    }

    assert_no_false_win(world, &records);
    assert_every_submission_is_recorded(world, &records);
    // A user who gives a puzzle's ID, or leaves out `--resume`, may be asking for a repeat.
    let may_repeat =
        |run: &&RunTrace| !run.plan.heeds_earlier_runs() || run.plan.target().id().is_some();
    if !runs.iter().any(may_repeat) {
        assert_no_puzzle_is_repeated(scenario, world, &records);
    }
    check_nothing_is_submitted_on_full_disk(world, checker);
}

fn count_wins<'a>(records: impl IntoIterator<Item = &'a Record>) -> usize {
    records.into_iter().filter(|record| record.outcome == Outcome::Won).count()
}

/// Asserts that no puzzle has more wins in the records than the site has given it.
fn assert_no_false_win(world: &World, records_by_puzzle: &RecordsByPuzzle<'_>) {
    for (key, records) in records_by_puzzle {
        let recorded = count_wins(records.iter().copied());
        let given = world.submitted.get(key).map_or(0, |log| log.wins.len());
        assert!(recorded <= given, "{key:?} has {recorded} recorded wins, but got {given}");
    }
}

/// Asserts that each puzzle which the site may have counted has a record that says so, and that its
/// records include at least as many submissions as the site has seen.
fn assert_every_submission_is_recorded(world: &World, records_by_puzzle: &RecordsByPuzzle<'_>) {
    let admits_submission = |record: &&Record| {
        let has_verdict = matches!(record.outcome, Outcome::Won | Outcome::Rejected);
        has_verdict || record.message.contains("may or may not be won")
    };
    for (key, log) in &world.submitted {
        let Some(records) = records_by_puzzle.get(key) else { panic!("{key:?} has no record") };
        assert!(records.iter().any(admits_submission), "{key:?} has {records:?}");

        let recorded_submissions: u32 = records.iter().map(|record| record.dones).sum();
        assert!(recorded_submissions as usize >= log.submissions.len(), "{key:?} has {records:?}");
    }
}

/// Asserts that an ordinary puzzle has one game with at most two submissions, and that a dated
/// puzzle has at most one win, and at most two submissions within any one day.
fn assert_no_puzzle_is_repeated(
    scenario: &Scenario,
    world: &World,
    records_by_puzzle: &RecordsByPuzzle<'_>,
) {
    for (key, log) in &world.submitted {
        let level = &key.level;
        let records = &records_by_puzzle[key];
        let submissions = &log.submissions;
        if !level.is_dated() {
            assert_eq!(records.len(), 1, "{records:?}");
            assert!(submissions.len() <= 2, "{key:?} was submitted at {submissions:?}");
            continue;
        }

        assert!(count_wins(records.iter().copied()) <= 1, "{records:?}");
        for three_in_a_row in submissions.windows(3) {
            let first = three_in_a_row[0].as_secs();
            let third = three_in_a_row[2].as_secs();
            // The bot measures the day from its records' times, which differ slightly from these.
            let is_a_day_later = third - first >= DAY - MINUTE;
            let is_excused = scenario.has_wrong_clock(first..third);
            assert!(is_a_day_later || is_excused, "{key:?} was submitted at {submissions:?}");
        }
    }
}

/// Checks that no new puzzle is submitted while the disk has no room for its record.
fn check_nothing_is_submitted_on_full_disk(world: &World, checker: &mut Checker) {
    for timed in world.faults.timed.iter().filter(|timed| timed.fault == Fault::DiskRoom(0)) {
        // A game that has already reserved room for its record gets a minute to finish.
        let while_full = timed.during.start + MINUTE..timed.during.end;
        let first_submissions = world.submitted.values().filter_map(|log| log.submissions.first());
        let has_submitted =
            first_submissions.map(Duration::as_secs).any(|time| while_full.contains(&time));
        checker.require("nothing is submitted on a full disk", !has_submitted, &timed.during);
    }
}

/// Asserts that no batch that `run` played in has more than `--count` wins at an ordinary level.
fn assert_wins_do_not_exceed_count(trace: &Trace, run: &RunTrace) {
    let Count::Games(count) = run.plan.count() else { return };
    let mut wins_by_batch_and_level: HashMap<(&str, &str), u32> = HashMap::new();
    for record in trace.site_records(run) {
        let is_ordinary_win = record.outcome == Outcome::Won && record.date.is_none();
        let is_of_own_batch =
            !record.batch.is_empty() && run.records.iter().any(|own| own.batch == record.batch);
        if is_ordinary_win && is_of_own_batch {
            *wins_by_batch_and_level.entry((&record.batch, &record.level)).or_default() += 1;
        }
    }
    for (batch_and_level, wins) in wins_by_batch_and_level {
        assert!(wins <= count, "{batch_and_level:?} has {wins} wins of {count}");
    }
}

/// Checks that the scenario's last run, if it is a batch that can survive the faults, ends within
/// an hour of the last fault and has all its games.
fn check_last_batch_finishes(scenario: &Scenario, trace: &Trace, checker: &mut Checker) {
    let run = trace.runs.last().unwrap();
    let mut calm_from = run.time.start;
    for timed in &scenario.faults.timed {
        calm_from = calm_from.max(timed.during.end);
    }

    let applies = run.plan.kind() == RunKind::Batch
        && run.plan.target().id().is_none()
        && run.launch.stop.is_none()
        && calm_from < run.plan.max_outage().as_secs()
        && are_survivable(&scenario.faults)
        && !may_give_up_before_first_board(&scenario.faults, run);
    let has_ended_in_time = run.time.end < calm_from + HOUR;
    let name = "a batch whose faults end in time finishes";
    checker.require_if(applies, name, has_ended_in_time, &run.time);
    if applies {
        assert_batch_is_complete(trace, run);
    }
}

/// Returns whether a batch is expected to get through all of `faults` without giving up.
fn are_survivable(faults: &FaultPlan) -> bool {
    use Fault::{Challenge, DiskRoom, LevelGone, RejectsAnswers, UnreadableVerdict};
    let has_fatal_fault = faults.timed.iter().any(|timed| {
        matches!(
            timed.fault,
            Challenge | LevelGone(_) | UnreadableVerdict | RejectsAnswers | DiskRoom(_)
        )
    });

    // All the glitches may hit the same game, which has a limited number of retries. Only two of
    // those are for a page that misbehaves.
    let page_glitches = faults.glitches.iter().filter(|timed| timed.glitch != Glitch::Crash);
    let has_too_many_glitches = faults.glitches.len() > 5 || page_glitches.count() > 2;

    !has_fatal_fault && !has_too_many_glitches
}

/// Returns whether `run` is allowed to have given up because of a fault before its first board. The
/// bot takes such a fault for a wrong setting, unless it has been told to wait from the start. Even
/// then, it does not wait for a missing browser.
fn may_give_up_before_first_board(faults: &FaultPlan, run: &RunTrace) -> bool {
    let has_recorded_board = run.records.iter().any(|record| record.board.is_some());
    let is_browser_missing = faults.timed.iter().any(|timed| timed.fault == Fault::BrowserMissing);
    !has_recorded_board && (!run.plan.waits_from_start() || is_browser_missing)
}

/// Asserts that the batch of `run` has played every level. The run may have ended with an error
/// only if a dated puzzle was not won, since no other puzzle can replace that.
fn assert_batch_is_complete(trace: &Trace, run: &RunTrace) {
    let mut has_lost_dated_puzzle = false;
    for level in run.plan.levels() {
        let games: Vec<&Record> =
            trace.site_records(run).filter(|record| record.level == level.to_string()).collect();
        let wins = count_wins(games.iter().copied());
        if level.is_dated() {
            assert!(!games.is_empty(), "{level} was not played: {:?}", run.error);
            if wins == 0 {
                has_lost_dated_puzzle = true;
            }
        } else if run.plan.resumes() {
            assert_eq!(Count::Games(wins as u32), run.plan.count(), "{level}: {:?}", run.error);
        }
    }
    assert!(run.error.is_none() || has_lost_dated_puzzle, "{:?}", run.error);
}

/// Asserts that no record is still waiting in a temporary `.pending` file.
fn assert_no_pending_file_is_left(folder: &Path) {
    for file in fs::read_dir(folder).unwrap() {
        let path = file.unwrap().path();
        let is_pending = path.extension().is_some_and(|extension| extension == "pending");
        assert!(!is_pending, "{path:?} is left");
    }
}
