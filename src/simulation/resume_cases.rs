//! Tests what several runs with one results file know about each other: `--resume`, runs at the
//! same time, and the day for which a challenge page *blocks* every run.
//!
//! A launch of the bot uses `--resume` unless it says otherwise. `simulate` plays launches one
//! after another, and also runs the general checks in `checks/`. Times are in seconds since the
//! simulation began, at midnight on 1 January 2030. A *submission* is a press of the Done button.

use std::fs;
use std::time::Duration;

use super::faults::{Fault, FaultPlan};
use super::runner::{self, run_unchecked, simulate, temporary_folder};
use super::scenario::{Launch, Scenario, Stop};
use super::time::{ALWAYS, DAY, HOUR, MINUTE, date};
use crate::records::{Outcome, Record};
use crate::run::{ErrorKind, RunError};

#[test]
fn a_resume_completes_a_batch_after_a_kill_and_a_half_written_line() {
    // The batch has 9 games: eight of 7x7-easy, and the daily.
    let batch = Launch::new("7x7-easy,daily", 8);
    let killed_launch = batch.clone().without_resume().stopped_after(Stop::Kill, 9.0);
    let killed = runner::run(&Scenario::sequential(FaultPlan::default(), [killed_launch]));
    let wins_before_kill = killed.trace.count(Outcome::Won);
    assert!((2..9).contains(&wins_before_kill));

    // Add a comment at the top of the file, and half a record at its end.
    let folder = killed.folder.path();
    let results = folder.join("results.jsonl");
    let lines = fs::read_to_string(&results).unwrap();
    fs::write(&results, format!("# my notes\n{lines}{{\"format\":1,\"lev")).unwrap();

    // The general checks are skipped, because the new simulated site never saw the first run.
    let two_resumes = Scenario::sequential(FaultPlan::default(), [batch.clone(), batch]);
    let trace = run_unchecked(&two_resumes, folder);
    let [first_resume, second_resume] = &trace.runs[..] else { unreachable!() };

    let batch_name = &killed.trace.records[0].batch;
    assert_eq!(wins_before_kill + first_resume.records.len(), 9);
    assert!(first_resume.records.iter().all(|record| record.batch == *batch_name));
    assert!(second_resume.records.is_empty());
    assert_eq!(second_resume.error_kind(), None);
    assert!(results.with_added_extension("torn").is_file());
}

#[cfg(unix)]
#[test]
fn two_resumes_play_the_batch_once_even_if_one_opens_the_file_through_a_link() {
    let folder = temporary_folder();
    std::os::unix::fs::symlink("results.jsonl", folder.path().join("link.jsonl")).unwrap();
    let batch = Launch::new("7x7-easy", 4);
    let through_link = batch.clone().with(|options| options.results = Some("link.jsonl".into()));

    let scenario = Scenario::concurrent(FaultPlan::default(), [through_link, batch]);
    let checked = runner::run_in(&scenario, folder);
    assert_eq!(checked.trace.records.len(), 4);

    for file in checked.folder.path().read_dir().unwrap() {
        let path = file.unwrap().path();
        assert_ne!(path.extension().unwrap(), "lock", "{path:?} is left");
    }
}

#[test]
fn two_batches_that_share_a_file_win_the_daily_only_once() {
    for resume in [true, false] {
        let batches = ["7x7-easy,daily", "7x7-hard,daily"]
            .map(|levels| Launch::new(levels, 5).with(|options| options.resume = resume));
        let trace = runner::run(&Scenario::concurrent(FaultPlan::default(), batches)).trace;
        // Each batch plays five games of its own level, and one of them plays the daily.
        assert_eq!(trace.records.len(), 11);
        assert_eq!(trace.count(Outcome::Won), 11);
    }
}

#[test]
fn a_resume_plays_a_daily_until_it_is_won_but_submits_it_only_twice_a_day() {
    let daily = Launch::new("daily", 1).with(|options| options.date = Some(date(0)));
    // This batch lets a day pass, by pausing for that long between its two games.
    let wait_a_day =
        Launch::new("7x7-easy", 2).with(|options| options.pause = Duration::from_secs(DAY));
    let launches = [&daily, &daily, &daily, &wait_a_day, &daily, &daily].map(Launch::clone);
    let trace = simulate(FaultPlan::of(Fault::RejectsAnswers, 0..HOUR), launches);
    let [first, second, third, waiting, next_day, after_win] = &trace.runs[..] else {
        unreachable!()
    };

    // The first two runs are rejected, so the third may not submit the puzzle.
    assert_eq!(first.records.len(), 1);
    assert_eq!(second.records.len(), 1);
    assert_eq!(third.records.len(), 0);
    assert_eq!(third.error_kind(), Some(ErrorKind::GameFailed));

    // A day later the puzzle is played again, and after that nothing is left to do.
    assert_eq!(waiting.records.len(), 2);
    assert_eq!(next_day.records.len(), 1);
    assert_eq!(after_win.records.len(), 0);
    assert_eq!(after_win.error_kind(), None);
}

#[test]
fn a_puzzle_that_is_requested_by_id_is_submitted_only_twice_without_a_verdict() {
    let batch = Launch::new("7x7-easy", 9).with(|options| options.id = Some(50));
    let trace = simulate(FaultPlan::of(Fault::Submit502, ALWAYS), [batch.clone(), batch]);
    assert_eq!(trace.main_world.total_submissions(), 2);
    assert_eq!(trace.records.len(), 1);

    let resumed = &trace.runs[1];
    assert_eq!(resumed.error_kind(), Some(ErrorKind::GameFailed));
}

#[test]
fn a_resume_stays_away_for_a_day_after_a_challenge_and_says_until_when() {
    let batch = Launch::new("7x7-easy", 9);
    let trace = simulate(FaultPlan::of(Fault::Challenge, 9..30), [batch.clone(), batch]);
    let resumed = &trace.runs[1];
    let error = resumed.error.as_ref().unwrap();
    assert!(error.to_string().contains("stays away until 2030-01-02T00:00:"), "{error}");
    assert_eq!(error.kind(), ErrorKind::SiteUnavailable);
    assert!(!trace.has_contacted_site(resumed));
}

#[test]
fn a_block_keeps_batches_away_until_a_single_game_opens_a_page() {
    let batch = Launch::new("7x7-easy", 5).without_resume();
    let single_game = Launch::new("7x7-hard", 1).without_resume();
    let launches = [
        batch.clone(),
        batch.clone().starting_at(MINUTE),
        single_game.clone().starting_at(2 * MINUTE),
        batch.clone().starting_at(2 * HOUR),
        single_game.starting_at(3 * HOUR),
        batch.starting_at(4 * HOUR),
    ];
    let trace = simulate(FaultPlan::of(Fault::Challenge, 0..HOUR), launches);
    let [first_batch, second_batch, first_game, third_batch, second_game, last_batch] =
        &trace.runs[..]
    else {
        unreachable!()
    };

    // The first batch meets the challenge, so the second stays away.
    assert!(trace.has_contacted_site(first_batch));
    assert!(!trace.has_contacted_site(second_batch));
    assert!(matches!(second_batch.error, Some(RunError::StayingAway(_))));

    // A single game may try, but meets the challenge too, so the third batch stays away.
    assert!(trace.has_contacted_site(first_game));
    assert!(!trace.has_contacted_site(third_batch));

    // The next single game opens a page, which ends the block.
    assert!(trace.has_contacted_site(second_game));
    assert!(trace.has_contacted_site(last_batch));
    assert_eq!(last_batch.records.len(), 5);
}

#[test]
fn a_block_still_holds_after_the_results_file_is_deleted() {
    let faults = FaultPlan::of(Fault::Challenge, ALWAYS);
    let blocked = runner::run(&Scenario::sequential(faults, [Launch::new("7x7-easy", 5)]));
    let folder = blocked.folder.path();
    fs::remove_file(folder.join("results.jsonl")).unwrap();

    let other_batch = Launch::new("7x7-hard", 5).starting_at(HOUR);
    let trace = run_unchecked(&Scenario::sequential(FaultPlan::default(), [other_batch]), folder);
    assert!(matches!(trace.runs[0].error, Some(RunError::StayingAway(_))));
}

#[test]
fn a_block_that_is_dated_in_the_future_holds_for_a_day_from_when_it_is_found() {
    for future_time in ["2030-01-01T23:00:00Z", "2030-01-02T01:00:00Z", "9999-12-30T00:00:00Z"] {
        let folder = temporary_folder();
        let refused_game = Record {
            format: 1,
            site: "practice".into(),
            refused: true,
            time: future_time.into(),
            ..Record::default()
        };
        fs::write(folder.path().join("results.jsonl"), refused_game.line()).unwrap();

        let launches = [0, DAY - MINUTE, DAY + MINUTE]
            .map(|start| Launch::new("7x7-easy", 2).starting_at(start));
        let scenario = Scenario::sequential(FaultPlan::default(), launches);
        let trace = run_unchecked(&scenario, folder.path());
        let [at_once, within_a_day, after_a_day] = &trace.runs[..] else { unreachable!() };

        assert_eq!(at_once.records.len(), 0, "dated {future_time}");
        assert_eq!(within_a_day.records.len(), 0, "dated {future_time}");
        assert_eq!(after_a_day.records.len(), 2, "dated {future_time}");
    }
}
