//! Tests that the bot wins games, and that it never reports a win that the site did not give.
//!
//! A *quirk* is a difficulty that the practice site imitates on request, such as a consent dialog.

use std::error::Error;

use lightup_bot::{Batch, BatchOptions, ErrorKind, Outcome, PlayOptions, Site, StopHandle};
use serde_json::Value;

use crate::harness::{Home, Practice, RemoteDriver, in_both_browsers};

in_both_browsers!(
    the_bot_wins_despite_eight_quirks_at_once,
    the_bot_wins_by_script_when_the_page_presses_done_first
);

#[test]
fn a_won_game_is_printed_recorded_and_shown_in_the_report() {
    let home = Home::new();
    let output = home.run("play --practice --size 10X10 --difficulty HARD --id 5,143,742");
    output.expect(
        0,
        &[
            "10x10-hard",
            "5143742",
            ", through chromedriver 1",
            "gwo (",
            "click ",
            "won: Congratulations",
            "_10x10-hard_5143742.png",
        ],
    );

    // The recorded time is the one at the end of the site's message.
    let [record] = &home.records()[..] else { panic!("the game is not recorded once") };
    let seconds = record["site_seconds"].as_f64().unwrap();
    assert!(record["message"].as_str().unwrap().ends_with(&format!("00:{seconds:05.2}")));

    home.run("report").expect(0, &[]);
    assert!(home.read("report.html").contains("1 of 1 games won"));
    home.assert_nothing_is_left();
}

fn the_bot_wins_despite_eight_quirks_at_once(browser: &str) {
    let home = Home::new();
    let site = Practice::start(
        &home,
        "--quirk consent,half-played,rotate,bottom-ad,ad-block-notice,french,hanging-ad,lossy",
    );
    let output = home.run(&format!(
        "play --size 14 --input pointer --window 1000x500 --json --browser {browser} --base-url {}",
        site.url
    ));
    let record = &output.expect(0, &["Félicitations"]).json()[0];
    assert_eq!(record["outcome"], "won");
    assert_eq!(record["attempts"], 1);
    site.assert_polite_wins(1);
}

fn the_bot_wins_by_script_when_the_page_presses_done_first(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk auto-submit,consent,half-played,lossy,bottom-ad");
    home.run(&format!(
        "play --size 25 --input script --window 900x600 --browser {browser} --base-url {}",
        site.url
    ))
    .expect(0, &[]);
    site.assert_polite_wins(1);
}

#[test]
fn a_game_that_the_site_does_not_accept_is_recorded_with_its_screenshot_and_page() {
    for (browser, quirk, outcome, words) in [
        ("firefox", "so-far", "rejected", "So Far So Good"),
        ("chrome", "reject", "rejected", "mistakes"),
        ("chrome", "redesign", "error", "markup has changed"),
    ] {
        let home = Home::new();
        let site = Practice::start(&home, &format!("--quirk {quirk},ad-block-notice"));
        let output = home.run(&format!("play --json --browser {browser} --base-url {}", site.url));
        let record = &output.expect(1, &[words]).json()[0];
        assert_eq!(record["outcome"], outcome);

        let screenshot = record["screenshot"].as_str().unwrap();
        assert!(image::open(home.path(screenshot)).is_ok());
        let saved_page = record["html"].as_str().unwrap();
        assert!(home.read(saved_page).contains("board-back"));
    }
}

#[test]
fn the_bot_switches_to_the_pointer_if_the_page_ignores_clicks_by_script() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk one-input");
    home.run(&format!("play --retries 0 --base-url {}", site.url)).expect(0, &["won"]);
    site.assert_polite_wins(1);
}

#[test]
fn the_bot_wins_all_fifteen_levels_and_solve_repeats_each_recorded_search() {
    let home = Home::new();
    let output = home.run("play --practice --size all --input script --keep-screenshots failures --seed 7 --population 5");
    output.expect(0, &["95th percentile", "won 15 of 15"]);
    for record in home.records() {
        assert_eq!(record["format"], 1);
        assert_eq!(record["screenshot"], Value::Null);

        let replay = &home.run(&solve_command_for(&record)).expect(0, &[]).json()[0];
        assert_eq!(replay["solved_by"], record["solved_by"]);
        assert_eq!(replay["evaluations"], record["evaluations"]);
    }
}

/// Returns the `solve` command that repeats a recorded game's search, with its board, seed and
/// flags.
fn solve_command_for(record: &Value) -> String {
    let board = record["board"].as_str().unwrap();
    let flags: Vec<String> = serde_json::from_value(record["solver_flags"].clone()).unwrap();
    format!("solve --json {board} --seed {} {}", record["seed"], flags.join(" "))
}

#[test]
fn the_output_distinguishes_a_fallback_a_solver_that_gave_up_and_an_unsolvable_board() {
    let home = Home::new();
    // With a budget of one evaluation, the search must give up.
    let hopeless = "play --practice --size 14 --difficulty hard --id 1 --solver thesis --budget 1";
    home.run(hopeless).expect(0, &["exact (the search gave up"]);
    home.run(&format!("{hopeless} --no-fallback")).expect(1, &["unsolved: the solver gave up"]);

    // This board has no answer, because its clue 4 has only two neighbours.
    let site = Practice::start(&home, "--boards 3x1:a4a");
    home.run(&format!("play --base-url {}", site.url))
        .expect(1, &["unsolved: the board is unsolvable"]);
    site.assert_polite_wins(0);
}

#[test]
fn the_bot_uses_a_running_chromedriver_or_geckodriver_without_being_told_which() {
    let home = Home::new();

    // The address may have a path and a login, and the password must stay out of the log.
    let chrome = RemoteDriver::start("chromedriver", &["--url-base=wd/hub"]);
    let output = home
        .run(&format!("play --practice --webdriver http://me:secret@{}/wd/hub", chrome.address));
    output.expect(0, &["won"]);
    assert!(!output.stderr.contains("secret"));

    // geckodriver is ready for a new session only if the bot has closed its own.
    let firefox = RemoteDriver::start("geckodriver", &["--websocket-port=0"]);
    home.run(&format!("play --practice --webdriver {}", firefox.address)).expect(0, &["won"]);
    let status = firefox.ask("GET", "/status", &Value::Null);
    assert_eq!(status["ready"], true, "the bot left its session open");
}

#[test]
fn the_doctor_plays_a_game() {
    Home::new().run("doctor").expect(0, &["chromedriver", "geckodriver", "won 7x7-normal"]);
}

#[tokio::test]
async fn the_library_plays_a_game_in_a_spawned_task() {
    let mut options = PlayOptions::new(Site::Practice, "7x7-hard".parse().unwrap());
    options.headless = true;
    let record =
        tokio::spawn(async move { lightup_bot::play(&options).await }).await.unwrap().unwrap();
    assert_eq!(record.outcome, Outcome::Won);
    assert_eq!(record.screenshot, None);
}

#[tokio::test]
async fn an_error_of_the_library_has_a_kind_and_a_cause_and_names_no_flag() {
    let mut options = BatchOptions::new(Site::Practice, vec!["7x7-easy".parse().unwrap()]);
    options.browser.driver_path = Some("nowhere".into());
    options.browser.headless = true;
    let batch = Batch::new(options.clone()).await.unwrap();
    let error = batch.run(&StopHandle::default(), |_| {}).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BrowserUnavailable);
    assert_eq!(error.to_string(), "there is no program at nowhere");

    // Cargo.toml is not a folder, so this file cannot be created.
    options.results = Some("Cargo.toml/results.jsonl".into());
    let Err(error) = Batch::new(options).await else { panic!("the bad path was accepted") };
    assert_eq!(error.kind(), ErrorKind::InvalidRequest);
    let mut causes = std::iter::successors(error.source(), |&error| error.source());
    assert!(causes.any(|cause| cause.is::<std::io::Error>()));
}
