//! Games that are won, and verdicts that are no win.

use std::error::Error;

use lightup_bot::{Batch, BatchOptions, ErrorKind, Outcome, PlayOptions, Site, StopHandle};
use serde_json::Value;

use crate::harness::{Home, Practice, RemoteDriver, in_both_browsers};

in_both_browsers!(
    wins_through_every_quirk_at_once,
    wins_by_script_when_the_page_presses_done_first
);

#[test]
fn wins_and_gives_a_readable_summary() {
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
    let [record] = &home.records()[..] else { panic!("the game is not recorded once") };
    let seconds = record["site_seconds"].as_f64().unwrap();
    assert!(record["message"].as_str().unwrap().ends_with(&format!("00:{seconds:05.2}")));
    home.run("report").expect(0, &[]);
    assert!(home.read("report.html").contains("1 of 1 games won"));
    home.assert_nothing_is_left();
}

fn wins_through_every_quirk_at_once(browser: &str) {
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
    assert_eq!((&record["outcome"], &record["attempts"]), (&"won".into(), &1.into()));
    site.assert_polite_wins(1);
}

fn wins_by_script_when_the_page_presses_done_first(browser: &str) {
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
fn reports_no_win_that_the_page_does_not() {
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
        assert!(image::open(home.path(record["screenshot"].as_str().unwrap())).is_ok());
        assert!(
            std::fs::read_to_string(home.path(record["html"].as_str().unwrap()))
                .unwrap()
                .contains("board-back")
        );
    }
}

#[test]
fn a_page_that_ignores_clicks_by_script_gets_the_pointer() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk one-input");
    home.run(&format!("play --retries 0 --base-url {}", site.url)).expect(0, &["won"]);
    site.assert_polite_wins(1);
}

#[test]
fn wins_all_fifteen_levels_and_each_record_replays() {
    let home = Home::new();
    let output = home.run("play --practice --size all --input script --keep-screenshots failures --seed 7 --population 5");
    output.expect(0, &["95th percentile", "won 15 of 15"]);
    for record in home.records() {
        assert_eq!((&record["format"], &record["screenshot"]), (&1.into(), &Value::Null));
        let flags: Vec<&str> = record["solver_flags"]
            .as_array()
            .unwrap()
            .iter()
            .map(|flag| flag.as_str().unwrap())
            .collect();
        let replay = home.run(&format!(
            "solve --json {} --seed {} {}",
            record["board"].as_str().unwrap(),
            record["seed"],
            flags.join(" ")
        ));
        let replay = &replay.expect(0, &[]).json()[0];
        assert_eq!(
            (&replay["solved_by"], &replay["evaluations"]),
            (&record["solved_by"], &record["evaluations"])
        );
    }
}

#[test]
fn keeps_giving_up_apart_from_unsolvable_and_names_the_fallback() {
    let home = Home::new();
    let hopeless = "play --practice --size 14 --difficulty hard --id 1 --solver thesis --budget 1";
    home.run(hopeless).expect(0, &["exact (the search gave up"]);
    home.run(&format!("{hopeless} --no-fallback")).expect(1, &["unsolved: the solver gave up"]);
    let site = Practice::start(&home, "--boards 3x1:a4a");
    home.run(&format!("play --base-url {}", site.url))
        .expect(1, &["unsolved: the board is unsolvable"]);
    site.assert_polite_wins(0);
}

#[test]
fn uses_a_running_driver_and_tells_which_kind_it_is() {
    let home = Home::new();
    let chrome = RemoteDriver::start("chromedriver", &["--url-base=wd/hub"]);
    let output = home
        .run(&format!("play --practice --webdriver http://me:secret@{}/wd/hub", chrome.address));
    assert!(!output.expect(0, &["won"]).stderr.contains("secret"));
    let firefox = RemoteDriver::start("geckodriver", &["--websocket-port=0"]);
    home.run(&format!("play --practice --webdriver {}", firefox.address)).expect(0, &["won"]);
    assert_eq!(
        firefox.ask("GET", "/status", &Value::Null)["ready"],
        true,
        "its session is still open"
    );
}

#[test]
fn the_doctor_plays_a_game() {
    Home::new().run("doctor").expect(0, &["chromedriver", "geckodriver", "won 7x7-normal"]);
}

#[tokio::test]
async fn the_library_plays_a_game_on_a_task_of_its_own() {
    let mut options = PlayOptions::new(Site::Practice, "7x7-hard".parse().unwrap());
    options.headless = true;
    let record =
        tokio::spawn(async move { lightup_bot::play(&options).await }).await.unwrap().unwrap();
    assert_eq!((record.outcome, record.screenshot), (Outcome::Won, None));
}

#[tokio::test]
async fn the_library_says_what_kind_of_error_it_is_and_names_no_flag() {
    let mut options = BatchOptions::new(Site::Practice, vec!["7x7-easy".parse().unwrap()]);
    (options.browser.driver_path, options.browser.headless) = (Some("nowhere".into()), true);
    let batch = Batch::new(options.clone()).await.unwrap();
    let error = batch.run(&StopHandle::default(), |_| {}).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BrowserUnavailable);
    assert_eq!(error.to_string(), "there is no program at nowhere");

    options.results = Some("Cargo.toml/results.jsonl".into());
    let Err(error) = Batch::new(options).await else { panic!("the file cannot be written") };
    assert_eq!(error.kind(), ErrorKind::InvalidRequest);
    let mut causes = std::iter::successors(error.source(), |&error| error.source());
    assert!(causes.any(|cause| cause.is::<std::io::Error>()));
}
