//! `play --every` and `status`, with no browser: each round fails, or has nothing to play.

use serde_json::json;

use crate::common::{Home, Running, eventually, get};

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
        .expect(1, &["no bot is playing", "2 Jan 2026 03:04 UTC", "daily 2026-01-02"]);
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

    let _restarted = waiting(&home, "--every 24h");
    home.run("status").expect(0, &["none since", "Earlier", "it was killed"]);
}

/// Starts a schedule that has nothing to play, and returns once it waits.
fn waiting(home: &Home, flags: &str) -> Running {
    let bot = home.start(&format!("{WON_DAILY} {flags}"));
    eventually("it waits", || bot.log("err").contains("The next round"));
    bot
}

fn state_files(home: &Home) -> usize {
    let names = home.path("").read_dir().unwrap().map(|file| file.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().ends_with(".status")).count()
}

#[test]
fn a_dead_bot_is_not_hidden_by_a_live_one_nor_health_by_a_typo() {
    let home = home_with_a_win();
    let _alive = waiting(&home, "--every 24h");
    let killed = waiting(&home, "--at 03:00 --seed 1");
    home.write("config.toml", "evry = 24h\nresults = \"results.jsonl\"");
    home.run("status").expect(0, &["schedule of daily at practice", env!("CARGO_PKG_VERSION")]);
    drop(killed);
    home.run("status").expect(1, &["waiting", "dead"]);
}

#[test]
fn other_solver_flags_keep_the_one_state_and_repeat_no_round() {
    let home = home_with_a_win();
    drop(waiting(&home, "--every 24h"));
    let bot = waiting(&home, "--every 24h --solver exact");
    assert!(!bot.log("err").contains("nothing to play"));
    assert_eq!(state_files(&home), 1);
}

#[test]
fn a_time_of_day_is_local_and_json_is_not() {
    let home = home_with_a_win();
    let start =
        |when, zone| Running::start(home.command(&format!("{WON_DAILY} {when}")).env("TZ", zone));
    for when in ["--at 03:00", "--every 1h"] {
        start(when, "Mars/Olympus").finish().expect(2, &["no time zone"]);
    }
    let bot = start("--at 03:00", "Asia/Jakarta");
    eventually("it waits", || bot.log("err").contains("T03:00:00+07:00."));
    let status = &home.run("status --json").expect(0, &[]).json()[0];
    assert!(status["next_round"].as_str().unwrap().ends_with("T20:00:00Z"), "{status}");
}

#[cfg(unix)]
#[test]
fn the_state_follows_its_folder_and_a_hang_up_ends_the_bot_in_good_order() {
    let home = Home::new();
    let bot = waiting(&home, "--at 03:00 --results out/results.jsonl");
    std::fs::rename(home.path("out"), home.path("moved")).unwrap();
    bot.signal("HUP");
    bot.finish().expect(130, &[]);
    home.run("status out/results.jsonl").expect(1, &["ended or was stopped"]);
    home.run("status moved/results.jsonl").expect(1, &["no bot"]);
}

#[test]
fn a_block_keeps_away_every_run_but_one_game_and_outlasts_the_results_file() {
    let home = home_with_a_win();
    // It holds for a day from now, however far ahead a wrong clock has dated it.
    let refusal = json!({
        "format": 1, "level": "daily", "outcome": "error", "site": "practice", "refused": true,
        "time": "2999-01-01T00:00:00Z",
    });
    home.write("results.jsonl", format!("{}{refusal}\n", home.read("results.jsonl")));
    home.run(&format!("{WON_DAILY} --resume")).expect(0, &["complete"]);
    std::fs::remove_file(home.path("results.jsonl")).unwrap();

    let tomorrow = (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(24)).strftime("%F");
    let staying_away = format!("stays away until {tomorrow}");
    for line in ["play --count 10", "play --resume", "collect --count 2 --out boards.txt"] {
        let output = home.run(&format!("{line} --practice --driver-path nowhere"));
        output.expect(3, &[&staying_away, "doctor --site"]);
    }
    home.run("play --practice --driver-path nowhere").expect(3, &["no program at nowhere"]);
    let other_site = "play --count 10 --base-url 127.0.0.1:2 --driver-path nowhere";
    home.run(other_site).expect(3, &["no program at nowhere"]);
}

#[test]
fn a_bot_that_waits_for_its_hour_is_failing_if_it_could_not_play() {
    let home = Home::new();
    home.write("file", "");
    for (flags, words) in
        [("", "no program at nowhere"), ("--screenshots file/shots", "file/shots")]
    {
        let bot = home.start(&format!("play --practice --at 03:00 --driver-path nowhere {flags}"));
        eventually("it waits", || bot.log("err").contains("The next round"));
        assert!(bot.log("err").contains(words), "{}", bot.log("err"));
        home.run("status").expect(1, &["failing", "no program at nowhere"]);
    }
}

#[test]
fn a_win_on_the_practice_site_is_not_the_last_win_of_another() {
    let home = home_with_a_win();
    let (bot, address) =
        home.listening("play --base-url 127.0.0.1:2 --at 03:00 --driver-path nowhere");
    eventually("it waits", || bot.log("err").contains("The next round"));
    assert_eq!(home.run("status --json").json()[0]["last_win"], json!(null));
    assert!(get(&address, "/metrics").contains("\nlightup_last_win_timestamp_seconds 0\n"));
}

#[test]
fn status_reads_the_results_setting_as_play_does() {
    let home = home_with_a_win();
    for setting in ["results = \"AUTO\"", "Results = [\n\"results.jsonl\"\n]"] {
        home.write("config.toml", setting);
        let _bot = waiting(&home, "--every 24h");
        home.run("status").expect(0, &["waiting"]);
    }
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
    home.write("notes.txt", "my secret");
    for (flags, words) in [
        ("--every 24", "with its unit"),
        ("--at 25:00", "00:00 to 23:59"),
        ("--every 1h --count forever", "a round must end"),
        ("--every 1h --date all", "--size daily"),
        ("--every 1h --results notes.txt", "not a results file"),
        ("--notify secret", "whole address"),
        ("--notify-file https://ntfy.example/secret", "that is an address"),
        ("--notify-file missing.txt", "missing.txt"),
        ("--ping-file notes.txt", "more than one word"),
        ("--ping-file notes.txt --ping 127.0.0.1:2/secret", "cannot be used with"),
        ("--public-url https://me:secret@home.example/", "leave out the login"),
    ] {
        let output = home.run(&format!("play --practice {flags}"));
        assert!(!output.expect(2, &[words]).stderr.contains("secret"));
    }
}
