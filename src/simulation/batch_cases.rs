//! Tests how a batch handles single faults, and asserts the exact outcome of each.
//!
//! `simulate` plays the given launches of the bot one after another, and also runs the general
//! checks in `checks/`. Times are in seconds since the simulation began, at midnight on 1 January
//! 2030. A *submission* is a press of the site's Done button, and a *verdict* is the site's answer.

use std::ops::Range;

use super::faults::{Fault, FaultPlan, Glitch};
use super::runner::simulate;
use super::scenario::{Launch, Stop};
use super::time::{ALWAYS, DAY, HOUR, MINUTE};
use super::trace::Trace;
use super::world::{LAST_ID, TrafficKind};
use crate::records::Outcome;
use crate::run::{Count, ErrorKind};

/// Plays a batch of 100 games with three workers. The fault lasts from second 20 to `fault_end`.
fn long_batch_with_fault(fault: Fault, fault_end: u64) -> Trace {
    let batch = Launch::new("7x7-easy", 100).with_workers(3);
    simulate(FaultPlan::of(fault, 20..fault_end), [batch])
}

/// Returns the seconds from each request to the next, for the requests that were sent in `span`.
fn gaps_between_requests(trace: &Trace, span: Range<u64>) -> Vec<u64> {
    let times: Vec<u64> = trace
        .main_world
        .traffic
        .iter()
        .filter(|entry| entry.kind == TrafficKind::Request)
        .map(|request| request.time.as_secs())
        .filter(|time| span.contains(time))
        .collect();
    times.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

/// Asserts that the results file has exactly this many records, and that all of them are wins.
#[track_caller]
fn assert_only_wins(trace: &Trace, games: usize) {
    assert_eq!(trace.records.len(), games);
    assert_eq!(trace.count(Outcome::Won), games);
}

#[test]
fn an_hour_of_502_on_submissions_is_waited_out_with_growing_waits() {
    let trace = simulate(FaultPlan::of(Fault::Submit502, 10..HOUR), [Launch::new("7x7-easy", 9)]);
    assert_eq!(trace.count(Outcome::Won), 9);
    assert_eq!(trace.runs[0].error_kind(), None);

    // Every second failed submission leaves an error record. Without growing waits, an hour would
    // leave hundreds.
    let errors = trace.count(Outcome::Error);
    assert!((8..15).contains(&errors), "{errors}");
}

#[test]
fn a_game_that_ends_in_an_error_does_not_count() {
    // A covered board is retried twice, so three such glitches lose one game.
    let mut faults = FaultPlan::default();
    for _ in 0..3 {
        faults = faults.and_glitch(Glitch::Covered, 5);
    }
    let trace = simulate(faults, [Launch::new("7x7-easy", 4)]);
    assert_eq!(trace.count(Outcome::Error), 1);
    assert_eq!(trace.count(Outcome::Won), 4);
}

#[test]
fn a_browser_is_replaced_after_a_hundred_games_without_a_failed_attempt() {
    for (games, expected_browsers) in [(100, 1), (101, 2), (250, 3)] {
        let trace = simulate(FaultPlan::default(), [Launch::new("7x7-easy", games)]);
        assert_eq!(trace.main_world.browsers_started, expected_browsers, "for {games} games");
        assert_eq!(trace.count(Outcome::Won), games as usize);
        assert!(trace.records.iter().all(|record| record.attempts == 1));
    }
}

#[test]
fn a_level_that_is_down_does_not_delay_the_other() {
    for broken_level in ["7x7-easy", "7x7-hard"] {
        for workers in [1, 3] {
            let faults = FaultPlan::of(Fault::LevelDown(broken_level.parse().unwrap()), ALWAYS);
            let batch = Launch::new("7x7-easy,7x7-hard", 20).with_workers(workers);
            let trace = simulate(faults, [batch]);

            // The working level wins all its games in the first two minutes.
            let (last_record, earlier_records) = trace.records.split_last().unwrap();
            assert_eq!(trace.count(Outcome::Won), 20);
            assert!(earlier_records.iter().all(|win| win.time.as_str() < "2030-01-01T00:02"));

            // The broken level is given up after the 12 hours of `--max-outage`.
            let run = &trace.runs[0];
            assert_eq!(last_record.level, broken_level);
            assert_eq!(run.error_kind(), Some(ErrorKind::SiteUnavailable));
            assert_eq!(run.time.end / HOUR, 12);
        }
    }
}

#[test]
fn a_submitted_game_gets_its_record_whenever_the_bot_is_stopped() {
    for how in [Stop::Graceful, Stop::Immediate, Stop::Kill] {
        // Stop the bot at every tenth of a second from 2 s to 9 s.
        for tenths in 20..90 {
            let batch = Launch::new("7x7-easy", 3).stopped_after(how, f64::from(tenths) / 10.0);
            let trace = simulate(FaultPlan::of(Fault::Submit502, ALWAYS), [batch]);
            let submitted_puzzles = trace.main_world.submitted.len();
            assert!(trace.records.len() >= submitted_puzzles);
        }
    }
}

#[test]
fn a_game_whose_browser_crashes_as_the_page_submits_is_retried_with_the_same_puzzle() {
    let faults = FaultPlan::of(Fault::AutoSubmit, ALWAYS).and(Fault::CrashOnSubmit, 0..4);
    let trace = simulate(faults, [Launch::new("7x7-easy", 2)]);
    assert_eq!(trace.count(Outcome::Won), 2);
    assert_eq!(trace.records[0].attempts, 2);
    assert_eq!(trace.main_world.submitted.len(), 2, "the retry must not take a third puzzle");
}

#[test]
fn an_outage_of_eleven_hours_loses_no_game_and_the_workers_share_their_retries() {
    for fault in [Fault::SiteDown, Fault::Maintenance, Fault::Status503] {
        let trace = long_batch_with_fault(fault, 11 * HOUR);
        assert_only_wins(&trace, 100);

        // After ten minutes, the three workers together send one request every 4 to 5 minutes.
        let gaps = gaps_between_requests(&trace, 10 * MINUTE..11 * HOUR);
        assert!(gaps.len() > 100, "{gaps:?}");
        assert!(gaps.iter().all(|gap| (4 * MINUTE..=5 * MINUTE).contains(gap)), "{gaps:?}");
    }
}

#[test]
fn an_outage_of_thirteen_hours_ends_the_batch_after_twelve() {
    let trace = long_batch_with_fault(Fault::SiteDown, 13 * HOUR);
    let run = &trace.runs[0];
    assert_eq!(run.error_kind(), Some(ErrorKind::SiteUnavailable));
    assert!((12 * HOUR..12 * HOUR + MINUTE).contains(&run.time.end), "{}", run.time.end);
}

#[test]
fn after_a_rate_limit_the_batch_plays_less_than_half_as_fast() {
    let fault_end = 1000;
    let time_for_remaining_games = |fault| -> u64 {
        let trace = long_batch_with_fault(fault, fault_end);
        gaps_between_requests(&trace, fault_end..DAY).iter().sum()
    };
    let after_outage = time_for_remaining_games(Fault::SiteDown);
    let after_rate_limit = time_for_remaining_games(Fault::Status429);
    assert!(after_rate_limit > 2 * after_outage);
}

#[test]
fn a_challenge_ends_the_batch_within_five_seconds() {
    // The challenge begins at second 20.
    let trace = long_batch_with_fault(Fault::Challenge, 30);
    let run = &trace.runs[0];
    assert!(run.error.as_ref().unwrap().to_string().contains("challenge page"));
    assert!(run.time.end < 25);
}

#[test]
fn three_lost_games_in_a_row_end_the_batch() {
    for fault in [Fault::RejectsAnswers, Fault::UnreadableVerdict] {
        let trace = simulate(FaultPlan::of(fault, ALWAYS), [Launch::new("7x7-easy", 99)]);
        assert_eq!(trace.records.len(), 3);
        assert_eq!(trace.main_world.submitted.len(), 3);
        let error = trace.runs[0].error.as_ref().unwrap();
        assert!(error.to_string().contains("3 failed games in a row"), "{error}");
    }
}

#[test]
fn a_level_that_keeps_losing_games_does_not_end_the_other() {
    let faults = FaultPlan::of(Fault::LevelGone("7x7-hard".parse().unwrap()), 5..HOUR);
    let trace = simulate(faults, [Launch::new("7x7-easy,7x7-hard", 20).with_workers(8)]);
    let wins = trace.records.iter().filter(|record| record.outcome == Outcome::Won);
    assert_eq!(wins.filter(|record| record.level == "7x7-easy").count(), 20);
}

#[test]
fn a_browser_that_has_worked_and_goes_missing_is_waited_for() {
    // The crash makes the worker start a new browser while none is installed.
    let faults = FaultPlan::of(Fault::BrowserMissing, 10..HOUR).and_glitch(Glitch::Crash, 11);
    let trace = simulate(faults, [Launch::new("7x7-easy", 9)]);
    assert_only_wins(&trace, 9);
}

#[test]
fn a_worker_that_gets_no_browser_leaves_its_game_to_the_others() {
    let faults = FaultPlan { max_browsers: Some(1), ..FaultPlan::default() };
    let trace = simulate(faults, [Launch::new("7x7-easy", 80).with_workers(3)]);
    assert_only_wins(&trace, 80);
    assert!(trace.main_world.open_browsers.is_empty());
}

#[test]
fn a_maintenance_page_for_a_requested_id_is_waited_out() {
    let game = Launch::new("7x7-easy", 1).with(|options| options.id = Some(50));
    let trace = simulate(FaultPlan::of(Fault::MaintenanceForIds, 0..HOUR), [game]);
    assert_eq!(trace.count(Outcome::Won), 1);
}

#[test]
fn an_unknown_id_is_an_invalid_request() {
    let game = Launch::new("7x7-easy", 1).with(|options| options.id = Some(LAST_ID + 1));
    let trace = simulate(FaultPlan::default(), [game]);
    assert_eq!(trace.runs[0].error_kind(), Some(ErrorKind::InvalidRequest));
}

#[test]
fn a_graceful_stop_finishes_the_game_in_progress_and_an_immediate_stop_drops_it() {
    for (how, expected_wins) in [(Stop::Graceful, 1), (Stop::Immediate, 0)] {
        // The browser takes one second to start, so the first game has just begun at the stop.
        let batch = Launch::new("7x7-easy", 1).with(|options| options.count = Count::Forever);
        let trace = simulate(FaultPlan::default(), [batch.stopped_after(how, 1.01)]);
        assert_only_wins(&trace, expected_wins);
        assert_eq!(trace.runs[0].error_kind(), None);
        assert!(trace.main_world.open_browsers.is_empty());
    }
}

#[test]
fn a_locked_results_file_is_waited_for() {
    let faults = FaultPlan::of(Fault::ResultsLocked, 2..HOUR);
    let trace = simulate(faults, [Launch::new("7x7-easy", 3)]);
    assert_eq!(trace.count(Outcome::Won), 3);
    assert!((HOUR..2 * HOUR).contains(&trace.runs[0].time.end));
}

#[test]
fn a_stop_while_the_results_file_is_locked_loses_no_record() {
    let batch = Launch::new("7x7-easy", 3).stopped_after(Stop::Immediate, 60.0);
    let trace = simulate(FaultPlan::of(Fault::ResultsLocked, 2..HOUR), [batch]);
    assert_eq!(trace.runs[0].error_kind(), Some(ErrorKind::NotSaved));
    // The record was left in a pending file, from which the simulation has recovered it.
    assert_eq!(trace.count(Outcome::Won), 1);
}
