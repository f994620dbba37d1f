//! `play --every` and `status`, with no browser: each round fails, or has nothing to play.

use serde_json::json;

use crate::common::{Home, eventually};

const WON_DAILY: &str = "play --practice --size daily --date 2026-01-02 --driver-path nowhere";

fn home_with_a_win() -> Home {
    let home = Home::new();
    let record = json!({
        "format": 1, "level": "daily", "date": "2026-01-02", "outcome": "won", "site": "practice",
        "time": "2026-01-02T03:04:05Z", "screenshot": "2026-01-02T03-04-05Z_daily_2026-01-02.png",
    });
    home.write("results.jsonl", format!("{record}\n"));
    home
}

#[test]
fn status_tells_a_waiting_bot_from_a_dead_one() {
    let home = home_with_a_win();
    home.run("status")
        .expect(1, &["no bot is playing", "2026-01-02T03:04:05Z", "daily 2026-01-02"]);
    let line = format!("{WON_DAILY} --every 24h");
    let bot = home.start(&line);
    eventually("the round ends", || bot.log("err").ends_with(".\n"));
    let log = bot.log("err");
    let (time, words) = log.split_once("  ").unwrap();
    assert!(
        time.ends_with('Z') && words.starts_with("There was nothing to play. The next"),
        "{log}"
    );
    assert_eq!((log.lines().count(), &*bot.log("out")), (1, ""));

    eventually("it waits", || home.run("status").stdout.contains("waiting for its next round"));
    home.run("status results.jsonl").expect(0, &["(in 23h 5"]);
    home.run(&line).expect(2, &["already playing"]);
    drop(bot);
    let status = &home.run("status --json").expect(1, &[]).json()[0];
    assert_eq!((&status["state"], &status["healthy"]), (&json!("dead"), &json!(false)));
}

#[test]
fn a_failed_round_ends_no_schedule_and_quiet_leaves_only_the_trouble() {
    let home = Home::new();
    let bot = home.start(
        "play --practice --driver-path nowhere --every 1s --quiet --notify 127.0.0.1:2/secret",
    );
    eventually("two rounds fail", || bot.log("err").matches("error: ").count() >= 2);
    eventually("the message is refused", || bot.log("err").contains("was not taken"));
    home.run("status").expect(1, &["failing", "nowhere"]);
    let log = bot.log("err");
    assert!(!log.contains("next round") && !log.contains("secret"), "{log}");
}

#[test]
fn old_pictures_are_deleted_only_when_that_is_asked_for() {
    let home = home_with_a_win();
    let picture = "2026-01-02T03-04-05Z_daily_2026-01-02.png";
    home.write(picture, "");
    for (flags, is_kept) in [("", true), ("--keep-days 60000", true), ("--keep-days 1", false)] {
        home.run(&format!("{WON_DAILY} --resume {flags}")).expect(0, &[]);
        assert_eq!(home.path(picture).exists(), is_kept, "{flags}");
    }
}

#[test]
fn a_schedule_that_could_never_work_is_refused_at_once() {
    let home = Home::new();
    home.write("notes.txt", "my notes");
    for (flags, words) in [
        ("--every 24", "with its unit"),
        ("--every 1h --count forever", "a round must end"),
        ("--every 1h --date all", "--size daily"),
        ("--every 1h --results notes.txt", "not a results file"),
        ("--notify secret", "whole address"),
    ] {
        let output = home.run(&format!("play --practice {flags}"));
        assert!(!output.expect(2, &[words]).stderr.contains("secret"));
    }
}
