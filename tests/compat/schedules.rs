//! The schedules that each release has left go on, and repeat nothing.
//!
//! No browser can be had here, so a game that is due leaves an `error` record, and one that is not
//! due leaves the results file as it was.

use std::fs;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::common::{Home, Running, eventually};

const PLAY: &str = "play --practice --driver-path nowhere";

const HOUR: SignedDuration = SignedDuration::from_hours(1);

/// A folder as a bot has left it. Every time in its files is moved, so that what happened at `then`
/// has happened at `moved_to`, on whatever day the tests run.
fn left_by(fixture: &str, then: &str, moved_to: Timestamp) -> Home {
    let shift = moved_to.duration_since(then.parse().unwrap());
    let home = Home::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compat/fixtures").join(fixture);
    for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = match file.file_name().into_string().unwrap() {
            name if name.ends_with(".status") => format!(".results.jsonl.{name}"),
            name if name == "results.jsonl" => name,
            _ => continue,
        };
        let mut text = String::new();
        for line in fs::read_to_string(file.path()).unwrap().lines() {
            let mut json = serde_json::from_str(line).unwrap();
            move_times(&mut json, shift);
            text += &format!("{json}\n");
        }
        home.write(&name, text);
    }
    home
}

fn move_times(json: &mut Value, shift: SignedDuration) {
    if let Value::Object(fields) = json {
        for field in fields.values_mut() {
            move_times(field, shift);
        }
    } else if let Some(time) = json.as_str().and_then(|text| text.parse::<Timestamp>().ok()) {
        *json = json!(time + shift);
    }
}

/// In whole seconds, as the bot prints it.
fn hours_ago(hours: i32) -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap() - HOUR * hours
}

/// Starts a schedule, and returns once it has nothing more to do.
fn resting(home: &Home, line: &str) -> Running {
    let bot = home.start(line);
    eventually("it rests", || bot.log("err").contains("The next"));
    bot
}

#[test]
fn between_rounds_it_waits_for_the_next_one() {
    let games = "--size 7,daily --difficulty hard --count 2 --every 24h";
    for (release, period_start, last_win) in [
        ("0.1.2", "2026-12-29T16:30:50Z", "7x7-hard 7738871"),
        ("0.2.0", "2026-12-31T20:47:54Z", "7x7-hard 1005749"),
    ] {
        for solver in ["", "--solver exact"] {
            let began = hours_ago(1);
            let home = left_by(release, period_start, began);
            let results = home.read("results.jsonl");
            let bot = resting(&home, &format!("{PLAY} {games} {solver}"));
            let next_round = format!("The next round is at {}", began + HOUR * 24);
            assert!(bot.log("err").contains(&next_round), "{}", bot.log("err"));
            home.run("status").expect(1, &["3 of 3 won", last_win]);
            assert_eq!(home.read("results.jsonl"), results);
        }
    }
}

#[test]
fn a_bot_that_was_killed_is_reported_as_dead() {
    let home = left_by("0.1.2", "2026-12-29T16:30:50Z", hours_ago(1));
    home.run("status").expect(1, &["dead", "3 of 3 won", "7x7-hard 7738871"]);
    let home = left_by("0.2.0/within-a-round", "2026-12-31T20:48:06Z", hours_ago(1));
    home.run("status").expect(1, &["dead", "version 0.2.0", "2 of 2 won", "7x7-easy 2366275"]);
}

#[test]
fn within_a_round_it_plays_the_games_that_are_left() {
    for (release, period_start, batch) in [
        ("0.1.2", "2026-12-31T20:48:28Z", "0001-f02a50c0"),
        ("0.2.0", "2026-12-31T20:48:06Z", "0001-4e5b80e0"),
    ] {
        let home = left_by(&format!("{release}/within-a-round"), period_start, hours_ago(1));
        let bot = resting(&home, &format!("{PLAY} --count 5 --every 24h"));
        assert!(bot.log("err").contains(&format!("Resuming after game 2 of batch {batch}")));
        assert!(bot.log("out").contains("(2 of 5"), "{}", bot.log("out"));
        assert_eq!(home.records()[2]["batch"], batch);
    }
}

#[test]
fn an_at_that_has_not_played_yet_keeps_its_hour_and_holds_up_no_every() {
    let waiting =
        |hours| left_by("0.2.0/before-its-hour", "2026-12-31T20:48:13Z", hours_ago(hours));
    let games_tried = |home: &Home, when: &str| {
        drop(resting(home, &format!("{PLAY} {when}")));
        home.records().len()
    };
    let at = format!("--at {}", hours_ago(2).strftime("%R"));
    assert_eq!(games_tried(&waiting(1), &at), 0);
    assert_eq!(games_tried(&waiting(3), &at), 1, "it makes up for the hour that it missed");
    assert_eq!(games_tried(&waiting(1), "--every 24h"), 1);
}

#[test]
fn a_block_and_its_unsent_notice_are_kept() {
    let home = left_by("0.2.0/blocked", "2026-12-31T20:48:17Z", hours_ago(1));
    home.run("status").expect(1, &["challenge page", "stays away until"]);
    fs::remove_file(home.path("results.jsonl")).unwrap();
    let line = "play --base-url 127.0.0.1:8023 --driver-path nowhere --count 5";
    let bot = resting(&home, &format!("{line} --every 24h"));
    home.run("status").expect(1, &["failing", "challenge page", "stays away until"]);
    drop(bot);
    home.run(line).expect(3, &["stays away until"]);
    assert_eq!(home.records().len(), 0);
    let state = home.read(".results.jsonl.schedule-b45580df.status");
    assert_eq!(state.matches("Trouble since").count(), 1, "{state}");
}
