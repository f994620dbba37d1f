//! A count that can be believed, and good manners when the site is in trouble.

use std::collections::HashSet;
use std::fs;

use serde_json::{Value, json};

use crate::harness::{Home, Output, Practice, RemoteDriver, eventually, in_both_browsers};

in_both_browsers!(
    adverts_in_tabs_and_frames_get_no_click_and_a_reload_is_no_verdict,
    an_outage_costs_no_game
);

fn play(home: &Home, site: &Practice, flags: &str) -> Output {
    home.run(&format!("play --keep-screenshots failures --base-url {} {flags}", site.url))
}

fn column(rows: &[Value], name: &str) -> Vec<Value> {
    rows.iter().map(|row| row[name].clone()).collect()
}

/// Both sides saw `games` different puzzles won, and the site saw nothing else.
#[track_caller]
fn assert_same_wins(home: &Home, site: Practice, games: usize) {
    let (records, events) = (home.records(), site.events());
    assert_eq!(column(&records, "outcome"), vec![json!("won"); games]);
    assert_eq!(column(&events, "won"), vec![json!(true); games], "{events:?}");
    let recorded: HashSet<Value> = column(&records, "puzzle_id").into_iter().collect();
    assert_eq!((recorded.len(), &recorded), (games, &column(&events, "id").into_iter().collect()));
}

fn adverts_in_tabs_and_frames_get_no_click_and_a_reload_is_no_verdict(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk popup,iframe-ad,reload,ad-block-notice");
    let output = play(&home, &site, &format!("--size 14 --count 2 --browser {browser}"));
    output.expect(0, &["reloaded itself"]);
    assert_eq!(column(&home.records(), "attempts"), [2, 1]);
    assert_same_wins(&home, site, 2);
}

#[test]
fn a_tab_that_opens_in_a_long_batch_of_clicks_costs_no_retry() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk popup");
    play(&home, &site, "--size 25 --count 3 --retries 0 --timeout 10s").expect(0, &[]);
    assert_same_wins(&home, site, 3);
}

fn an_outage_costs_no_game(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk outage --spell 2s");
    let output = play(&home, &site, &format!("--count 4 --retries 0 --browser {browser}"));
    output.expect(0, &["all jobs wait", "answers again", "(3 of 4, "]);
    assert_same_wins(&home, site, 4);
}

#[test]
fn a_notice_in_place_of_the_game_is_waited_out() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk maintenance --spell 3s");
    play(&home, &site, "--count 6 --jobs 2 --input script").expect(0, &["no game on it"]);
    assert_same_wins(&home, site, 6);
}

#[test]
fn max_outage_holds_from_the_start() {
    let home = Home::new();
    home.run("play --retries 0 --max-outage 2s")
        .expect(3, &["all jobs wait", "after waiting 2.0s"]);
}

#[test]
fn a_won_puzzle_that_comes_back_is_not_counted_again() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk slow-result");
    play(&home, &site, "--count 4 --input script").expect(0, &[]);
    assert_same_wins(&home, site, 4);
}

#[test]
fn a_done_without_an_answer_is_pressed_once_more_and_leaves_a_timeline() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk lost-verdict");
    play(&home, &site, "--count 3 --input script").expect(1, &["no verdict came"]);
    let records = home.records();
    assert_eq!(column(&records, "outcome"), ["won", "error", "won"]);
    assert_eq!(
        column(&site.events(), "id"),
        [0, 1, 1, 2].map(|game| records[game]["puzzle_id"].clone())
    );
    assert_eq!(records[0]["version"], env!("CARGO_PKG_VERSION"));
    let timeline = home.read(records[1]["timeline"].as_str().unwrap());
    let steps = ["opening 7x7-easy", "status 200", "pressing Done", "status 504", "trying again"];
    assert_eq!(steps.map(|step| timeline.matches(step).count()), [2, 2, 2, 2, 1], "{timeline}");
}

#[test]
fn the_bot_stops_when_the_site_says_no() {
    for (quirk, flags, words) in [
        ("challenge", "", "challenge page"),
        ("rate-limit", "--max-outage 0s", "too many requests"),
    ] {
        let home = Home::new();
        let site = Practice::start(&home, &format!("--quirk {quirk}"));
        play(&home, &site, &format!("--count 9 {flags}")).expect(3, &[words]);
        assert_eq!(column(&home.records(), "attempts"), [1, 1, 1]);
        site.assert_polite_wins(2);
    }
}

#[test]
fn a_minimised_window_does_not_stall_the_clicks() {
    let (home, driver) = (Home::new(), RemoteDriver::start("chromedriver", &[]));
    let batch =
        home.start(&format!("play --practice --count 3 --pause 1s --webdriver {}", driver.address));
    home.await_records(1);
    driver.ask("POST", &format!("{}/window/minimize", driver.sessions()[0]), &json!({}));
    batch.finish().expect(0, &[]);
    assert_eq!(column(&home.records(), "attempts"), [1, 1, 1]);
}

#[test]
fn a_removed_output_folder_is_made_again() {
    let home = Home::new();
    let batch = home.start(
        "play --practice --count 2 --pause 2s --results out/results.jsonl --screenshots out/shots",
    );
    eventually("a game is printed", || batch.log("out").contains("won"));
    fs::remove_dir_all(home.path("out")).unwrap();
    batch.finish().expect(0, &["replaced or removed"]);
    let record: Value = serde_json::from_str(&home.read("out/results.jsonl")).unwrap();
    assert!(home.path(record["screenshot"].as_str().unwrap()).is_file());
}

#[test]
fn two_resumes_at_once_play_the_batch_once() {
    let home = Home::new();
    let line = "play --practice --input script --keep-screenshots none --count 4 --resume";
    for batch in [home.start(line), home.start(line)] {
        batch.finish().expect(0, &[]);
    }
    assert_eq!(home.records().len(), 4);
    let files = fs::read_dir(home.path("")).unwrap().map(|file| file.unwrap().file_name());
    assert_eq!(files.filter(|name| name.to_string_lossy().ends_with(".lock")).count(), 0);
}

#[test]
fn a_resume_plays_a_daily_exactly_when_it_has_no_win() {
    let home = Home::new();
    let line = "play --practice --input script --size daily --resume";
    home.run(line).expect(0, &[]);
    let won = home.read("results.jsonl");
    home.run(line).expect(0, &["won already"]);
    assert_eq!(home.read("results.jsonl"), won);

    let date = home.records()[0]["date"].to_string();
    let others =
        [(&*date, r#""2001-01-01""#), (r#""won""#, r#""rejected""#), ("practice", "other")];
    home.write("results.jsonl", others.map(|(from, to)| won.replace(from, to)).concat());
    home.run(line).expect(0, &["won: Congratulations"]);
    assert_eq!(home.records().len(), 4);
}
