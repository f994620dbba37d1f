//! Tests of schedules (`play --every` and `play --at`), and of the `status` command that checks
//! them.
//!
//! A schedule plays its batch repeatedly, and each repetition is a *round*. These tests name a
//! driver that does not exist (`--driver-path nowhere`), so no browser starts. Each round therefore
//! either fails, or finds that its puzzle is already won. Dropping a running bot kills it.

use serde_json::json;

use crate::common::{Home, Running, eventually, get};

/// A command that asks for the one daily puzzle that [`home_with_a_win`] records as won.
const WON_DAILY: &str = "play --practice --size daily --date 2026-01-02 --driver-path nowhere";

/// Returns a test folder whose results file has a win of the daily puzzle of 2 January 2026.
fn home_with_a_win() -> Home {
    let home = Home::new();
    let record = json!({
        "format": 1, "level": "daily", "date": "2026-01-02", "outcome": "won", "site": "practice",
        "time": "2026-01-02T03:04:05Z", "screenshot": "2026-01-02T03-04-05Z_daily_2026-01-02.png",
    });
    home.write("results.jsonl", format!("{record}\n"));
    home
}

/// Starts a schedule for the daily puzzle of [`WON_DAILY`], and returns once the bot is waiting for
/// its next round. `flags` must include `--every` or `--at`.
fn start_waiting_bot(home: &Home, flags: &str) -> Running {
    let bot = home.start(&format!("{WON_DAILY} {flags}"));
    eventually("it waits", || bot.stderr().contains("The next round"));
    bot
}

/// Counts the `.status` files, in which bots save their state.
fn count_state_files(home: &Home) -> usize {
    let names = home.path("").read_dir().unwrap().map(|file| file.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().ends_with(".status")).count()
}

#[test]
fn status_follows_a_bot_that_waits_is_killed_and_is_restarted() {
    // Before any bot has run, `status` fails, but shows the last win in the results file.
    let home = home_with_a_win();
    home.run("status")
        .expect(1, &["no bot is playing", "2 Jan 2026 03:04 UTC", "daily 2026-01-02"]);

    // A round with nothing to play logs one line, which begins with the time in UTC.
    let line = format!("{WON_DAILY} --every 24h");
    let bot = home.start(&line);
    eventually("the round ends", || bot.stderr().ends_with(".\n"));
    let log = bot.stderr();
    let (time, message) = log.split_once("  ").unwrap();
    assert!(time.ends_with('Z'), "{log}");
    assert!(message.starts_with("There was nothing to play. The next"), "{log}");
    assert_eq!(log.lines().count(), 1, "{log}");
    assert_eq!(bot.stdout(), "");

    // While the bot waits almost 24 hours, it is healthy, and a second copy is refused.
    eventually("it waits", || home.run("status").stdout.contains("waiting for its next round"));
    home.run("status results.jsonl").expect(0, &["(in 23h 5"]);
    home.run(&line).expect(2, &["already playing"]);

    // A bot that was killed is reported as dead.
    drop(bot);
    let status = &home.run("status --json").expect(1, &[]).json()[0];
    assert_eq!(status["state"], "dead");
    assert_eq!(status["healthy"], false);

    // After a restart it is healthy again, and the kill is listed as earlier trouble.
    let _restarted = start_waiting_bot(&home, "--every 24h");
    home.run("status").expect(0, &["none since", "Earlier", "it was killed"]);
}

#[test]
fn status_ignores_a_bad_setting_but_fails_if_one_of_two_bots_is_dead() {
    let home = home_with_a_win();
    let _alive = start_waiting_bot(&home, "--every 24h");
    let to_be_killed = start_waiting_bot(&home, "--at 03:00 --seed 1");

    // The first line is misspelt and is not valid TOML, but `status` needs only the second.
    home.write("config.toml", "evry = 24h\nresults = \"results.jsonl\"");
    home.run("status").expect(0, &["schedule of daily at practice", env!("CARGO_PKG_VERSION")]);

    drop(to_be_killed);
    home.run("status").expect(1, &["waiting", "dead"]);
}

#[test]
fn a_restart_with_another_solver_continues_the_schedule_without_repeating_the_round() {
    let home = home_with_a_win();
    drop(start_waiting_bot(&home, "--every 24h"));
    let bot = start_waiting_bot(&home, "--every 24h --solver exact");
    // A repeated round would log that it had nothing to play.
    assert!(!bot.stderr().contains("nothing to play"));
    assert_eq!(count_state_files(&home), 1);
}

/// Starts a schedule for the daily puzzle of [`WON_DAILY`], with `TZ` set to `zone`.
fn start_in_time_zone(home: &Home, flags: &str, zone: &str) -> Running {
    Running::start(home.command(&format!("{WON_DAILY} {flags}")).env("TZ", zone))
}

#[test]
fn a_schedule_refuses_an_unknown_time_zone() {
    let home = home_with_a_win();
    for flags in ["--at 03:00", "--every 1h"] {
        start_in_time_zone(&home, flags, "Mars/Olympus").finish().expect(2, &["no time zone"]);
    }
}

#[test]
fn the_time_of_day_is_local_but_status_json_shows_it_in_utc() {
    let home = home_with_a_win();
    // Jakarta is 7 hours ahead of UTC, so 03:00 there is 20:00 UTC.
    let bot = start_in_time_zone(&home, "--at 03:00", "Asia/Jakarta");
    eventually("it waits", || bot.stderr().contains("T03:00:00+07:00."));
    let status = &home.run("status --json").expect(0, &[]).json()[0];
    assert!(status["next_round"].as_str().unwrap().ends_with("T20:00:00Z"), "{status}");
}

#[cfg(unix)]
#[test]
fn sighup_stops_the_bot_cleanly_even_after_its_folder_was_moved() {
    let home = Home::new();
    let bot = start_waiting_bot(&home, "--at 03:00 --results out/results.jsonl");
    std::fs::rename(home.path("out"), home.path("moved")).unwrap();
    bot.signal("HUP");
    bot.finish().expect(130, &[]);

    // The bot saves its final state at the path that it was given, and not in the moved folder.
    home.run("status out/results.jsonl").expect(1, &["ended or was stopped"]);
    home.run("status moved/results.jsonl").expect(1, &["no bot"]);
}

#[test]
fn a_block_stops_every_run_but_a_single_game_even_after_the_results_file_is_deleted() {
    let home = home_with_a_win();
    // This record says that the site blocked the bot. Its time is far in the future, as from a
    // wrong clock, so the block must last for one day from now.
    let refusal = json!({
        "format": 1, "level": "daily", "outcome": "error", "site": "practice", "refused": true,
        "time": "2999-01-01T00:00:00Z",
    });
    home.write("results.jsonl", format!("{}{refusal}\n", home.read("results.jsonl")));

    // A run that reads the record notes the block in a separate file, which outlasts the results.
    home.run(&format!("{WON_DAILY} --resume")).expect(0, &["complete"]);
    std::fs::remove_file(home.path("results.jsonl")).unwrap();

    // A batch, a resume and `collect` all stay away from the site.
    let tomorrow = (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(24)).strftime("%F");
    let staying_away = format!("stays away until {tomorrow}");
    for line in ["play --count 10", "play --resume", "collect --count 2 --out boards.txt"] {
        let output = home.run(&format!("{line} --practice --driver-path nowhere"));
        output.expect(3, &[&staying_away, "doctor --site"]);
    }

    // A single game, and a batch on another site, get as far as looking for the driver.
    home.run("play --practice --driver-path nowhere").expect(3, &["no program at nowhere"]);
    let other_site = "play --count 10 --base-url 127.0.0.1:2 --driver-path nowhere";
    home.run(other_site).expect(3, &["no program at nowhere"]);
}

#[test]
fn a_schedule_reports_a_missing_driver_or_a_bad_folder_before_its_first_round() {
    let home = Home::new();
    // `file` is not a folder, so `file/shots` cannot be created.
    home.write("file", "");
    for (flags, words) in
        [("", "no program at nowhere"), ("--screenshots file/shots", "file/shots")]
    {
        let bot = home.start(&format!("play --practice --at 03:00 --driver-path nowhere {flags}"));
        eventually("it waits", || bot.stderr().contains("The next round"));
        assert!(bot.stderr().contains(words), "{}", bot.stderr());
        home.run("status").expect(1, &["failing", "no program at nowhere"]);
    }
}

#[test]
fn a_win_on_the_practice_site_is_not_shown_as_the_last_win_on_another_site() {
    let home = home_with_a_win();
    let (bot, address) =
        home.listening("play --base-url 127.0.0.1:2 --at 03:00 --driver-path nowhere");
    eventually("it waits", || bot.stderr().contains("The next round"));
    assert_eq!(home.run("status --json").json()[0]["last_win"], json!(null));
    assert!(get(&address, "/metrics").contains("\nlightup_last_win_timestamp_seconds 0\n"));
}

#[test]
fn status_reads_the_results_setting_as_play_does() {
    let home = home_with_a_win();
    // Both settings mean results.jsonl: case is ignored, and a list may span several lines.
    for setting in ["results = \"AUTO\"", "Results = [\n\"results.jsonl\"\n]"] {
        home.write("config.toml", setting);
        let _bot = start_waiting_bot(&home, "--every 24h");
        home.run("status").expect(0, &["waiting"]);
    }
}

#[test]
fn a_schedule_continues_after_a_failed_round_and_quiet_logs_only_the_errors() {
    let home = Home::new();
    let bot = home.start(
        "play --practice --driver-path nowhere --every 1s --quiet --notify 127.0.0.1:2/secret",
    );
    eventually("two rounds fail", || bot.stderr().matches("error: ").count() >= 2);
    eventually("the message is refused", || bot.stderr().contains("was not taken"));
    home.run("status").expect(1, &["failing", "nowhere"]);
    let log = bot.stderr();
    assert!(!log.contains("next round"), "--quiet should hide this:\n{log}");
    assert!(!log.contains("secret"), "the --notify address should stay secret:\n{log}");
}

#[test]
fn a_screenshot_is_deleted_only_if_it_is_older_than_keep_days() {
    let home = home_with_a_win();
    let screenshot = "2026-01-02T03-04-05Z_daily_2026-01-02.png";
    home.write(screenshot, "");
    for (flags, is_kept) in [("", true), ("--keep-days 60000", true), ("--keep-days 1", false)] {
        home.run(&format!("{WON_DAILY} --resume {flags}")).expect(0, &[]);
        assert_eq!(home.path(screenshot).exists(), is_kept, "{flags}");
    }
}

#[test]
fn invalid_server_flags_are_refused_at_once_without_revealing_a_secret() {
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
        output.expect(2, &[words]);
        assert!(!output.stderr.contains("secret"), "{}", output.stderr);
    }
}
