//! Tests when a schedule plays its rounds and how it handles single faults, and asserts the exact
//! outcome of each scenario.
//!
//! A schedule (`--every` or `--at`) plays one *round* of games in each period. `simulate` plays the
//! given launches of the bot one after another, and also runs the general checks in `checks/`.
//! Times are in seconds since the simulation began, at midnight on 1 January 2030. An *all-clear*
//! is the notice that all is well again.

use std::collections::HashMap;

use super::faults::{Fault, FaultPlan};
use super::runner::{self, run_unchecked, simulate, temporary_folder};
use super::scenario::{ClockChange, ClockEvent, Launch, Scenario, Stop};
use super::time::{ALWAYS, DAY, HOUR, MINUTE};
use super::trace::NoticeKind::{AllClear, Trouble};
use super::trace::{RunTrace, notice_kinds};
use super::worker::SCREENSHOT_SIZE;
use crate::records::{KeepScreenshots, Outcome, Record};
use crate::run::ErrorKind;
use crate::service::Condition;

/// Returns the time at which each round of `run` began.
fn round_times(run: &RunTrace) -> Vec<u64> {
    run.rounds.iter().map(|round| round.time).collect()
}

#[test]
fn a_round_that_a_kill_cuts_short_is_finished_and_none_is_repeated() {
    // The bot is killed during the rounds of 1 and 2 January. After the second of those kills, it
    // stays down until 01:00 on 4 January.
    let lifetimes = [0..9, 60..70, 100..HOUR, 2 * HOUR..DAY + 8, 3 * DAY + HOUR..4 * DAY + HOUR];
    let launches = lifetimes.map(|time| Launch::new("7x7-easy", 10).every(DAY).alive_during(time));
    let trace = simulate(FaultPlan::default(), launches);

    // The records of one round share a batch name.
    let mut wins_by_round: HashMap<&str, Vec<&Record>> = HashMap::new();
    for win in trace.records.iter().filter(|record| record.outcome == Outcome::Won) {
        wins_by_round.entry(&win.batch).or_default().push(win);
    }
    let mut hours_of_first_wins = Vec::new();
    for wins in wins_by_round.values() {
        assert_eq!(wins.len(), 10, "{wins:?}");
        hours_of_first_wins.push(wins[0].timestamp().unwrap().strftime("%F %Hh").to_string());
    }
    hours_of_first_wins.sort();
    assert_eq!(
        hours_of_first_wins,
        ["2030-01-01 00h", "2030-01-02 00h", "2030-01-04 01h", "2030-01-05 00h"]
    );
}

#[test]
fn each_site_keeps_its_own_rounds() {
    let games = Launch::new("7x7-easy", 2);
    let on_second_site = games.clone().every(MINUTE).on_second_site();
    let launches = [
        on_second_site.clone().alive_during(0..30),
        games.clone().each_morning().alive_during(7 * HOUR..DAY + 7 * HOUR),
        on_second_site.alive_during(DAY + 7 * HOUR..DAY + 8 * HOUR),
        games.every(DAY).alive_during(DAY + 8 * HOUR..DAY + 9 * HOUR),
    ];
    let trace = simulate(FaultPlan::default(), launches);
    let [_, first_on_main_site, _, second_on_main_site] = &trace.runs[..] else { unreachable!() };

    // The main site's schedule inherits no period and no win, so it waits for the next 06:00.
    assert_eq!(round_times(first_on_main_site), [DAY + 6 * HOUR]);
    assert!(first_on_main_site.statuses[0].status.last_win().is_none());
    // After its restart, it still knows that it has played that day's round.
    assert!(second_on_main_site.rounds.is_empty());
}

#[test]
fn switching_to_every_plays_at_once_if_at_has_never_played() {
    let games = Launch::new("7x7-easy", 2);
    let with_at = games.clone().each_morning().alive_during(0..HOUR);
    let with_every = games.every(DAY).alive_during(HOUR..DAY);
    let trace = simulate(FaultPlan::default(), [with_at, with_every]);
    assert_eq!(round_times(&trace.runs[1]), [HOUR]);
}

#[test]
fn a_rejected_monthly_stops_being_trouble_once_another_run_has_won_it() {
    let schedule = Launch::new("monthly", 1).every(DAY).alive_during(0..6 * HOUR);
    let manual_game = Launch::new("monthly", 1).without_resume().starting_at(8);
    let faults = FaultPlan::of(Fault::RejectsAnswers, 0..7);
    let trace = runner::run(&Scenario::concurrent(faults, [schedule, manual_game])).trace;

    let schedule = &trace.runs[0];
    assert_eq!(schedule.records.len(), 1, "the schedule has only its rejected game");
    assert_eq!(schedule.statuses[0].status.condition, Condition::Waiting);
}

#[test]
fn retrying_a_broken_level_does_not_cancel_a_second_submission_at_another() {
    let mut faults = FaultPlan::of(Fault::LevelGone("7x7-hard".parse().unwrap()), 0..HOUR);
    // Each of these faults lasts a second, so it loses the verdict of at most one submission.
    for start in (20..120).step_by(9) {
        faults = faults.and(Fault::Submit502, start..start + 1);
    }
    let schedule = Launch::new("7x7-easy,7x7-hard", 30).every(DAY).with_real_heartbeat();
    let trace = simulate(faults, [schedule.alive_during(0..10 * MINUTE)]);

    // Some game needed a second submission, and every submitted game got its verdict in the end.
    assert!(trace.records.iter().any(|record| record.dones == 2));
    assert!(!trace.records.iter().any(Record::lacks_verdict));
}

#[test]
fn a_schedule_that_met_a_challenge_goes_on_once_another_run_has_opened_a_page() {
    let schedule = Launch::new("7x7-easy", 3).every(DAY).alive_during(0..6 * HOUR);
    let single_game = Launch::new("7x7-hard", 1).without_resume().starting_at(2 * HOUR);
    let faults = FaultPlan::of(Fault::Challenge, 0..HOUR);
    let trace = runner::run(&Scenario::concurrent(faults, [schedule, single_game])).trace;

    assert_eq!(trace.count(Outcome::Won), 4, "the single game and the schedule's three are won");
    assert_eq!(notice_kinds(&trace.runs[0].notices), [Trouble, AllClear]);
}

#[test]
fn a_schedule_finds_out_before_its_first_round_that_it_cannot_play() {
    for fault in [Fault::BrowserMissing, Fault::DiskRoom(20_000)] {
        // The first round would be at 06:00, an hour after the bot is killed.
        let schedule = Launch::new("7x7-easy", 1)
            .with(|options| options.keep_screenshots = KeepScreenshots::All)
            .each_morning()
            .alive_during(0..5 * HOUR);
        let trace = simulate(FaultPlan::of(fault, 0..HOUR), [schedule]);

        let run = &trace.runs[0];
        assert_eq!(notice_kinds(&run.notices), [Trouble, AllClear], "{fault:?}");
        assert!(run.pings.first().is_some_and(|&first_ping| first_ping > HOUR), "{fault:?}");
        assert!(!trace.has_contacted_site(run));
    }
}

#[test]
fn an_unsolved_game_leaves_the_bot_healthy() {
    let schedule = Launch::new("7x7-easy", 1).every(DAY).alive_during(0..HOUR);
    let scenario = Scenario::sequential(FaultPlan::of(Fault::NoAnswer, ALWAYS), [schedule]);
    // The general checks are skipped, because they expect a healthy bot to have won its games.
    let trace = run_unchecked(&scenario, temporary_folder().path());

    assert_eq!(trace.count(Outcome::Unsolved), 1);
    for sample in &trace.runs[0].statuses {
        assert_eq!(sample.status.condition, Condition::Waiting);
    }
}

#[test]
fn a_nearly_full_disk_loses_at_most_one_screenshot() {
    // With very little room, the check before the first game fails, so no screenshot is lost. With
    // almost enough room that check passes, and the first screenshot shows how much is needed.
    for (room, expected_losses) in [(20_000, 0), (SCREENSHOT_SIZE - 1, 1)] {
        // On day 29 the site offers 30 dailies. The disk gets more room after an hour.
        let schedule = Launch::new("daily", 1)
            .with(|options| options.keep_screenshots = KeepScreenshots::All)
            .with_all_dates()
            .every(DAY)
            .alive_during(29 * DAY..29 * DAY + 6 * HOUR);
        let trace = simulate(FaultPlan::of(Fault::DiskRoom(room), 0..29 * DAY + HOUR), [schedule]);

        let losses = trace.records.iter().filter(|record| record.screenshot.is_none()).count();
        assert_eq!(losses, expected_losses);
        assert_eq!(trace.count(Outcome::Won), 30);
        assert_eq!(notice_kinds(&trace.notices()), [Trouble, AllClear]);
    }
}

#[test]
fn the_wait_after_a_challenge_ends_after_a_day_despite_a_suspend_or_a_clock_that_is_set_back() {
    for change in [ClockChange::Suspend(20 * HOUR), ClockChange::SetError(-400 * DAY as i64)] {
        let schedule =
            Launch::new("7x7-easy", 3).every(7 * DAY).stopped_after(Stop::Kill, 2.0 * DAY as f64);
        let scenario = Scenario {
            clock_events: vec![ClockEvent { time: HOUR + 7, change }],
            ..Scenario::sequential(FaultPlan::of(Fault::Challenge, 0..MINUTE), [schedule])
        };
        let trace = runner::run(&scenario).trace;

        let wins = trace.main_world.submitted.values().flat_map(|log| &log.wins);
        let first_win = wins.min().unwrap();
        assert!((DAY..DAY + HOUR).contains(first_win), "{change:?}: {first_win}");
    }
}

#[test]
fn a_bot_whose_browser_hangs_sends_a_notice_and_exits_after_15_minutes() {
    let schedule = Launch::new("7x7-easy", 5).every(DAY).with_real_heartbeat();
    let trace = simulate(FaultPlan::of(Fault::Hang, 5..DAY), [schedule]);

    let run = &trace.runs[0];
    assert_eq!(run.error_kind(), Some(ErrorKind::BrowserUnavailable));
    assert_eq!(run.time.end / MINUTE, 15);
    assert!(run.notices[0].text.contains("made no progress"));
}
