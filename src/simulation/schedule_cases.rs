//! Unattended play: single faults with their exact outcomes. Each scenario also passes the checks
//! that all must.

use std::collections::HashMap;

use super::runner::{memory_folder, play, run};
use super::scenario::{Launch, ReceiverFaults, Scenario, Stop, Upset};
use super::trace::{Life, Trace, first_words};
use super::world::{DAY, FOR_GOOD, FaultPlan, HOUR, PICTURE_SIZE, Spell, date, spells};
use crate::records::{KeepScreenshots, Outcome, Record};
use crate::run::{ErrorKind, RunError};
use crate::service::{Condition, NotifyOn};

const MINUTE: u64 = 60;

fn trace_of(faults: FaultPlan, launches: impl IntoIterator<Item = Launch>) -> Trace {
    run(&Scenario::of(faults, launches)).trace
}

fn round_times(life: &Life) -> Vec<u64> {
    life.rounds.iter().map(|round| round.time).collect()
}

fn has_asked_the_site(trace: &Trace, life: &Life) -> bool {
    trace.world_of(life).requests.iter().any(|request| request.run == life.run)
}

#[test]
fn a_round_that_a_kill_cuts_short_is_finished_and_none_is_repeated() {
    let lives = [0..9, 60..70, 100..HOUR, 2 * HOUR..DAY + 8, 3 * DAY + HOUR..4 * DAY + HOUR];
    let launches = lives.map(|time| Launch::new("7x7-easy", 10).every(DAY).during(time));
    let trace = trace_of(FaultPlan::default(), launches);
    let mut rounds: HashMap<&str, Vec<&str>> = HashMap::new();
    for win in trace.records.iter().filter(|game| game.outcome == Outcome::Won) {
        let day_and_hour = &win.time[8..13];
        rounds.entry(&win.batch).or_default().push(day_and_hour);
    }
    let mut rounds: Vec<_> = rounds.values().map(|times| (times[0], times.len())).collect();
    rounds.sort_unstable();
    assert_eq!(rounds, [("01T00", 10), ("02T00", 10), ("04T01", 10), ("05T00", 10)]);
}

#[test]
fn each_site_keeps_its_own_rounds() {
    let games = Launch::new("7x7-easy", 2);
    let trace = trace_of(
        FaultPlan::default(),
        [
            games.clone().every(MINUTE).on_second_site().during(0..30),
            games.clone().each_morning().during(7 * HOUR..DAY + 7 * HOUR),
            games.clone().every(MINUTE).on_second_site().during(DAY + 7 * HOUR..DAY + 8 * HOUR),
            games.every(DAY).during(DAY + 8 * HOUR..DAY + 9 * HOUR),
        ],
    );
    assert_eq!(round_times(&trace.lives[1]), [DAY + 6 * HOUR]);
    assert!(trace.lives[1].statuses[0].1.last_win().is_none());
    assert!(trace.lives[3].rounds.is_empty());
}

#[test]
fn every_plays_at_once_after_an_at_that_never_played() {
    let games = Launch::new("7x7-easy", 2);
    let launches =
        [games.clone().each_morning().during(0..HOUR), games.every(DAY).during(HOUR..DAY)];
    assert_eq!(round_times(&trace_of(FaultPlan::default(), launches).lives[1]), [HOUR]);
}

#[test]
fn a_win_on_another_site_is_no_all_clear() {
    let batch = Launch::new("7x7-easy", 5).anew();
    let launches = [batch.clone(), batch.on_second_site()];
    let trace = trace_of(spells([(Spell::Challenge, FOR_GOOD)]), launches);
    assert_eq!(first_words(&trace.messages()), ["Trouble", "The"]);
}

#[test]
fn a_block_keeps_batches_away_until_one_game_opens_a_page() {
    let batch = Launch::new("7x7-easy", 5).anew();
    let one_game = Launch::new("7x7-hard", 1).anew();
    let launches = [
        batch.clone(),
        batch.clone().at(MINUTE),
        one_game.clone().at(2 * MINUTE),
        batch.clone().at(2 * HOUR),
        one_game.at(3 * HOUR),
        batch.at(4 * HOUR),
    ];
    let trace = trace_of(spells([(Spell::Challenge, 0..HOUR)]), launches);
    let asked: Vec<bool> =
        trace.lives.iter().map(|life| has_asked_the_site(&trace, life)).collect();
    assert_eq!(asked, [true, false, true, false, true, true]);
    assert!(matches!(trace.lives[1].error, Some(RunError::StayingAway(_))));
    assert_eq!(trace.lives[5].records.len(), 5);
}

#[test]
fn cron_tells_once_of_a_block_that_another_run_has_met() {
    for cron_job in [Launch::new("daily", 1), Launch::new("7x7-easy", 10).anew()] {
        let mut launches = vec![Launch::new("7x7-hard", 5).without_receiver()];
        launches.extend((1..6).map(|hour| cron_job.clone().at(hour * HOUR)));
        let trace = trace_of(spells([(Spell::Challenge, FOR_GOOD)]), launches);
        assert_eq!(first_words(&trace.messages()), ["Trouble"]);
    }
}

#[test]
fn a_run_that_opens_no_page_gives_no_all_clear() {
    let won_date = Launch::new("daily", 1).with(|options| options.date = Some(date(0)));
    let launches = [won_date.clone(), Launch::new("daily", 1).at(DAY), won_date.at(DAY + HOUR)];
    let trace = trace_of(spells([(Spell::Down, HOUR..2 * DAY)]), launches);
    assert_eq!(first_words(&trace.messages()), ["The", "Trouble"]);
}

#[test]
fn a_rejected_date_is_no_trouble_once_another_run_has_won_it() {
    let schedule = Launch::new("monthly", 1).every(DAY).during(0..6 * HOUR);
    let by_hand = Launch::new("monthly", 1).anew().at(8);
    let groups = vec![vec![schedule, by_hand]];
    let scenario =
        Scenario { faults: spells([(Spell::Rejects, 0..7)]), groups, ..Scenario::default() };
    let trace = run(&scenario).trace;
    assert_eq!(trace.lives[0].records.len(), 1);
    assert_eq!(trace.lives[0].statuses[0].1.condition, Condition::Waiting);
}

#[test]
fn to_try_one_level_again_costs_no_other_its_second_done() {
    let gone = Spell::LevelGone("7x7-hard".parse().unwrap());
    let schedule = Launch::new("7x7-easy,7x7-hard", 30).every(DAY).with_real_heartbeat();
    // Each of these takes the answer to one Done at most.
    let mut faults = spells([(gone, 0..HOUR)]);
    faults.spells.extend((20..120).step_by(9).map(|time| (Spell::Done502, time..time + 1)));
    let trace = trace_of(faults, [schedule.during(0..10 * MINUTE)]);
    assert!(trace.records.iter().any(|game| game.dones == 2));
    assert!(!trace.records.iter().any(Record::lacks_verdict));
}

#[test]
fn a_block_outlasts_the_results_file() {
    let batch = Launch::new("7x7-easy", 5);
    let blocked = run(&Scenario::of(spells([(Spell::Challenge, FOR_GOOD)]), [batch]));
    std::fs::remove_file(blocked.folder.path().join("results.jsonl")).unwrap();
    let other_batch = Launch::new("7x7-hard", 5).at(HOUR);
    let later = play(&Scenario::of(FaultPlan::default(), [other_batch]), blocked.folder.path());
    assert!(matches!(later.lives[0].error, Some(RunError::StayingAway(_))));
}

#[test]
fn a_refusal_that_is_dated_ahead_holds_for_a_day_from_when_it_is_found() {
    for time in ["2030-01-01T23:00:00Z", "2030-01-02T01:00:00Z", "9999-12-30T00:00:00Z"] {
        let folder = memory_folder();
        let refusal = Record {
            format: 1,
            site: "practice".into(),
            refused: true,
            time: time.into(),
            ..Record::default()
        };
        std::fs::write(folder.path().join("results.jsonl"), refusal.line()).unwrap();
        let launches =
            [0, DAY - MINUTE, DAY + MINUTE].map(|time| Launch::new("7x7-easy", 2).at(time));
        let trace = play(&Scenario::of(FaultPlan::default(), launches), folder.path());
        let games: Vec<usize> = trace.lives.iter().map(|life| life.records.len()).collect();
        assert_eq!(games, [0, 0, 2], "dated {time}");
    }
}

#[test]
fn a_schedule_goes_on_as_soon_as_another_run_has_lifted_its_block() {
    let schedule = Launch::new("7x7-easy", 3).every(DAY).during(0..6 * HOUR);
    let one_game = Launch::new("7x7-hard", 1).anew().at(2 * HOUR);
    let groups = vec![vec![schedule, one_game]];
    let faults = spells([(Spell::Challenge, 0..HOUR)]);
    let trace = run(&Scenario { faults, groups, ..Scenario::default() }).trace;
    assert_eq!(trace.count(Outcome::Won), 1 + 3);
    assert_eq!(first_words(&trace.lives[0].messages), ["Trouble", "All"]);
}

#[test]
fn an_outage_shows_at_once_and_is_told_if_it_lasts_ten_minutes() {
    for (minutes, told) in [(9, vec![]), (11, vec!["Trouble", "All"])] {
        let schedule = Launch::new("7x7-easy,7x7-hard", 9).every(DAY).with_real_heartbeat();
        let outage = spells([(Spell::Down, 12..12 + minutes * MINUTE)]);
        let life = trace_of(outage, [schedule.during(0..HOUR)]).lives.remove(0);
        assert_eq!(first_words(&life.messages), told);
        let (time, first_status) = &life.statuses[0];
        assert!(first_status.trouble().is_some(), "at second {time}");
    }
}

#[test]
fn a_block_is_told_while_a_date_is_missing() {
    let faults = [(Spell::DatesDown(404), FOR_GOOD), (Spell::Challenge, 8 * DAY + HOUR..9 * DAY)];
    let schedule = Launch::new("daily", 1).of_all_dates().every(DAY);
    let messages = trace_of(spells(faults), [schedule.during(8 * DAY..9 * DAY)]).messages();
    let [date, block] = &messages[..] else { panic!("{messages:#?}") };
    assert!(date.text.contains("status 404") && block.text.contains("challenge"), "{messages:#?}");
}

#[test]
fn trouble_counts_as_told_only_when_a_receiver_has_taken_it() {
    let batch = Launch::new("7x7-easy", 3);
    let launches = [
        batch.clone().without_receiver(),
        batch.clone().at(HOUR),
        batch.clone().without_receiver().at(2 * HOUR),
        batch.clone().at(3 * HOUR),
        batch.at(4 * HOUR),
    ];
    // The receiver is down for the second run, and later takes its time.
    let receiver = ReceiverFaults { down: 0..2 * HOUR, answer_time: 6 };
    let scenario =
        Scenario { receiver, ..Scenario::of(spells([(Spell::Down, FOR_GOOD)]), launches) };
    let trace = run(&scenario).trace;
    let sent: Vec<usize> = trace.lives.iter().map(|life| life.messages.len()).collect();
    assert_eq!(sent, [0, 0, 0, 1, 0]);
}

#[test]
fn a_bot_that_waits_for_its_hour_finds_out_that_it_cannot_play() {
    for spell in [Spell::BrowserMissing, Spell::DiskRoom(20_000)] {
        let schedule = Launch::new("7x7-easy", 1)
            .with(|options| options.keep_screenshots = KeepScreenshots::All)
            .each_morning();
        let trace = trace_of(spells([(spell, 0..HOUR)]), [schedule.during(0..5 * HOUR)]);
        let life = &trace.lives[0];
        assert_eq!(first_words(&life.messages), ["Trouble", "All"], "{spell:?}");
        assert!(life.pings.first().is_some_and(|&first| first > HOUR), "{spell:?}");
        assert!(!has_asked_the_site(&trace, life));
    }
}

#[test]
fn an_unsolved_game_is_no_trouble() {
    let schedule = Launch::new("7x7-easy", 1).every(DAY);
    let faults = spells([(Spell::NoAnswer, FOR_GOOD)]);
    let trace = play(&Scenario::of(faults, [schedule.during(0..HOUR)]), memory_folder().path());
    assert_eq!(trace.count(Outcome::Unsolved), 1);
    assert!(
        trace.lives[0].statuses.iter().all(|(_, status)| status.condition == Condition::Waiting)
    );
}

#[test]
fn a_disk_without_room_for_pictures_costs_few_of_them() {
    // With little room no game begins. With more, the first picture shows how much is needed.
    for (room, lost_pictures) in [(20_000, 0), (PICTURE_SIZE - 1, 1)] {
        let schedule = Launch::new("daily", 1)
            .with(|options| options.keep_screenshots = KeepScreenshots::All)
            .of_all_dates()
            .every(DAY);
        let faults = spells([(Spell::DiskRoom(room), 0..29 * DAY + HOUR)]);
        let trace = trace_of(faults, [schedule.during(29 * DAY..29 * DAY + 6 * HOUR)]);
        let without_picture = trace.records.iter().filter(|game| game.screenshot.is_none());
        assert_eq!((without_picture.count(), trace.count(Outcome::Won)), (lost_pictures, 30));
        assert_eq!(first_words(&trace.messages()), ["Trouble", "All"]);
    }
}

#[test]
fn neither_sleep_nor_a_clock_that_is_set_back_lengthens_a_wait() {
    for upset in [Upset::Sleep(20 * HOUR), Upset::Clock(-400 * DAY as i64)] {
        let schedule =
            Launch::new("7x7-easy", 3).every(7 * DAY).stopped(Stop::Kill, 2.0 * DAY as f64);
        let scenario = Scenario {
            upsets: vec![(HOUR + 7, upset)],
            ..Scenario::of(spells([(Spell::Challenge, 0..MINUTE)]), [schedule])
        };
        let trace = run(&scenario).trace;
        let first_win = trace.worlds[0].ledgers.values().flat_map(|seen| &seen.wins).min().unwrap();
        assert!((DAY..DAY + HOUR).contains(first_win), "{upset:?}: {first_win}");
    }
}

#[test]
fn cron_gives_a_puzzle_two_dones_a_day_and_tells_of_it_once() {
    let launches = (0..4 * 48).map(|run| Launch::new("monthly", 1).at(run * HOUR / 2));
    let trace = trace_of(spells([(Spell::MovedVerdict, 0..DAY + 9 * HOUR)]), launches);
    let dones = trace.worlds[0].ledgers.values().map(|seen| seen.dones.len());
    assert_eq!(dones.sum::<usize>(), 2 + 2 + 1);
    assert_eq!(first_words(&trace.messages()), ["Trouble", "Still", "All"]);
}

#[test]
fn a_bot_that_gets_nowhere_says_so_and_ends_as_unavailable() {
    let schedule = Launch::new("7x7-easy", 5).every(DAY).with_real_heartbeat();
    let life = trace_of(spells([(Spell::Hang, 5..DAY)]), [schedule]).lives.remove(0);
    assert_eq!((life.kind(), life.time.end / MINUTE), (Some(ErrorKind::BrowserUnavailable), 15));
    assert!(life.messages[0].text.contains("got nowhere"));
}

#[test]
fn each_round_with_a_win_can_be_told_and_the_pings_keep_inside_a_minute() {
    let schedule = Launch::new("7x7-easy", 40).every(600).with_real_heartbeat().during(0..1700);
    let schedule = Launch { notify_on: Some(NotifyOn::Rounds), ..schedule };
    let life = trace_of(FaultPlan::default(), [schedule]).lives.remove(0);
    let messages: Vec<_> = life.messages.into_iter().map(|sent| sent.text).collect();
    assert_eq!(messages, ["The round won 40 of 40.\nFrom the schedule of 7x7-easy at practice"; 3]);
    assert!(life.pings.len() > 40);
    assert!(life.pings.windows(2).all(|pair| (30..=40).contains(&(pair[1] - pair[0]))));
}

#[test]
fn a_receiver_that_is_down_holds_up_no_game_and_gets_its_messages_later() {
    let [prompt, late] = [0..0, 0..5 * HOUR].map(|down| {
        let schedule = Launch::new("7x7-easy", 5).every(DAY);
        let launches = [0..2 * HOUR, 2 * HOUR..DAY].map(|time| schedule.clone().during(time));
        let receiver = ReceiverFaults { down, answer_time: 0 };
        run(&Scenario { receiver, ..Scenario::of(spells([(Spell::Down, 9..HOUR)]), launches) })
            .trace
    });
    assert_eq!(prompt.worlds[0].requests, late.worlds[0].requests);
    assert_eq!(first_words(&late.messages()), ["Trouble", "All"]);
}
