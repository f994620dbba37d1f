//! Tests that a schedule which an earlier release has started continues, and repeats no game.
//!
//! A schedule plays one *round* of games in each period, and keeps its state in a `.status` file.
//! The bots here have no browser driver. So a game that is due fails at once and leaves an `error`
//! record, and if no game is due, the results file stays unchanged.

use std::fs;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::common::{Home, Running, eventually};
use crate::fixture_path;

const PLAY: &str = "play --practice --driver-path nowhere";

const HOUR: SignedDuration = SignedDuration::from_hours(1);

/// The results file and the state files that a schedule of an old release has left behind.
#[derive(Clone, Copy)]
struct OldSchedule {
    /// The folder in `fixtures/` that holds the files.
    folder: &'static str,
    /// The time in those files at which the schedule's period began, or at which it was blocked.
    reference_time: &'static str,
}

/// Schedules that had won all three games of their round, and were waiting for the next.
const BETWEEN_ROUNDS_0_1_2: OldSchedule =
    OldSchedule { folder: "0.1.2", reference_time: "2026-12-29T16:30:50Z" };
const BETWEEN_ROUNDS_0_2_0: OldSchedule =
    OldSchedule { folder: "0.2.0", reference_time: "2026-12-31T20:47:54Z" };
/// Schedules that were interrupted after two of their round's five games.
const WITHIN_A_ROUND_0_1_2: OldSchedule =
    OldSchedule { folder: "0.1.2/within-a-round", reference_time: "2026-12-31T20:48:28Z" };
const WITHIN_A_ROUND_0_2_0: OldSchedule =
    OldSchedule { folder: "0.2.0/within-a-round", reference_time: "2026-12-31T20:48:06Z" };
/// A schedule with `--at` that was still waiting for its first round.
const BEFORE_FIRST_ROUND: OldSchedule =
    OldSchedule { folder: "0.2.0/before-its-hour", reference_time: "2026-12-31T20:48:13Z" };
/// A schedule that the site had blocked, and whose notice of that was not delivered.
const BLOCKED: OldSchedule =
    OldSchedule { folder: "0.2.0/blocked", reference_time: "2026-12-31T20:48:17Z" };

impl OldSchedule {
    /// Copies the files into a new temporary folder. All times in them are shifted so that
    /// `reference_time` becomes `new_time`, which makes a test independent of the day it runs on.
    fn restore_at(self, new_time: Timestamp) -> Home {
        let shift = new_time.duration_since(self.reference_time.parse().unwrap());
        let home = Home::new();
        for file in fs::read_dir(fixture_path(self.folder)).unwrap().map(Result::unwrap) {
            let name = file.file_name().into_string().unwrap();
            let name_in_home = if name == "results.jsonl" {
                name
            } else if name.ends_with(".status") {
                format!(".results.jsonl.{name}")
            } else {
                continue;
            };

            let mut shifted_text = String::new();
            for line in fs::read_to_string(file.path()).unwrap().lines() {
                let mut json = serde_json::from_str(line).unwrap();
                shift_times(&mut json, shift);
                shifted_text += &format!("{json}\n");
            }
            home.write(&name_in_home, shifted_text);
        }
        home
    }
}

/// Adds `shift` to every timestamp in a JSON object, including those in nested objects.
fn shift_times(json: &mut Value, shift: SignedDuration) {
    if let Value::Object(fields) = json {
        for field in fields.values_mut() {
            shift_times(field, shift);
        }
    } else if let Some(time) = json.as_str().and_then(|text| text.parse::<Timestamp>().ok()) {
        *json = json!(time + shift);
    }
}

/// Returns the time `hours` ago, cut to whole seconds so that it matches what the bot prints.
fn hours_ago(hours: i32) -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap() - HOUR * hours
}

/// Starts a schedule, and returns once the bot is waiting for its next round or retry.
fn start_until_waiting(home: &Home, command: &str) -> Running {
    let bot = home.start(command);
    eventually("the bot is waiting", || bot.stderr().contains("The next"));
    bot
}

#[test]
fn a_schedule_that_was_between_rounds_waits_for_the_next_round() {
    let games = "--size 7,daily --difficulty hard --count 2 --every 24h";
    for (schedule, last_win) in
        [(BETWEEN_ROUNDS_0_1_2, "7x7-hard 7738871"), (BETWEEN_ROUNDS_0_2_0, "7x7-hard 1005749")]
    {
        // The schedule continues even if the user has changed the solver.
        for solver in ["", "--solver exact"] {
            let period_start = hours_ago(1);
            let home = schedule.restore_at(period_start);
            let results = home.read("results.jsonl");

            let bot = start_until_waiting(&home, &format!("{PLAY} {games} {solver}"));
            let next_round = format!("The next round is at {}", period_start + HOUR * 24);
            assert!(bot.stderr().contains(&next_round), "{}", bot.stderr());
            // The bot is unhealthy only because it has no driver. It still knows its old score.
            home.run("status").expect(1, &["3 of 3 won", last_win]);
            assert_eq!(home.read("results.jsonl"), results);
        }
    }
}

#[test]
fn a_bot_that_was_killed_is_reported_as_dead() {
    let home = BETWEEN_ROUNDS_0_1_2.restore_at(hours_ago(1));
    home.run("status").expect(1, &["dead", "3 of 3 won", "7x7-hard 7738871"]);

    let home = WITHIN_A_ROUND_0_2_0.restore_at(hours_ago(1));
    home.run("status").expect(1, &["dead", "version 0.2.0", "2 of 2 won", "7x7-easy 2366275"]);
}

#[test]
fn a_schedule_that_was_within_a_round_plays_the_games_that_are_left() {
    for (schedule, batch) in
        [(WITHIN_A_ROUND_0_1_2, "0001-f02a50c0"), (WITHIN_A_ROUND_0_2_0, "0001-4e5b80e0")]
    {
        let home = schedule.restore_at(hours_ago(1));
        let bot = start_until_waiting(&home, &format!("{PLAY} --count 5 --every 24h"));

        assert!(bot.stderr().contains(&format!("Resuming after game 2 of batch {batch}")));
        assert!(bot.stdout().contains("(2 of 5"), "{}", bot.stdout());
        let first_new_record = &home.records()[2];
        assert_eq!(first_new_record["batch"], batch);
    }
}

#[test]
fn a_schedule_that_was_waiting_for_its_first_round_plays_when_that_is_due() {
    // Restarts a schedule that was first started at the given time, and counts the games it
    // attempts.
    let games_attempted = |first_started: Timestamp, schedule_flags: &str| {
        let home = BEFORE_FIRST_ROUND.restore_at(first_started);
        drop(start_until_waiting(&home, &format!("{PLAY} {schedule_flags}")));
        home.records().len()
    };
    let at_two_hours_ago = format!("--at {}", hours_ago(2).strftime("%R"));

    // The hour of `--at` was before the first start, so the bot waits until tomorrow.
    assert_eq!(games_attempted(hours_ago(1), &at_two_hours_ago), 0);
    // The hour passed while the bot was stopped, so the bot makes up for it.
    assert_eq!(games_attempted(hours_ago(3), &at_two_hours_ago), 1);
    // With `--every`, the first round is always played at once.
    assert_eq!(games_attempted(hours_ago(1), "--every 24h"), 1);
}

#[test]
fn a_block_by_the_site_and_its_undelivered_notice_are_kept() {
    let home = BLOCKED.restore_at(hours_ago(1));
    home.run("status").expect(1, &["challenge page", "stays away until"]);

    // With the results file gone, only the old state file can show that there is a block.
    fs::remove_file(home.path("results.jsonl")).unwrap();
    let play = "play --base-url 127.0.0.1:8023 --driver-path nowhere --count 5";
    let schedule = start_until_waiting(&home, &format!("{play} --every 24h"));
    home.run("status").expect(1, &["failing", "challenge page", "stays away until"]);
    drop(schedule);

    // A plain batch respects the block too, so no game has been attempted.
    home.run(play).expect(3, &["stays away until"]);
    assert_eq!(home.records().len(), 0);

    // The old notice is still queued, exactly once.
    let state = home.read(".results.jsonl.schedule-b45580df.status");
    assert_eq!(state.matches("Trouble since").count(), 1, "{state}");
}
