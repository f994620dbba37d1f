//! A count that can be believed, and good manners when the site is in trouble.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::harness::{Home, Output, Practice, in_both_browsers};

in_both_browsers!(an_outage_costs_no_game, the_page_of_an_earlier_win_is_no_verdict);

fn play(home: &Home, site: &Practice, flags: &str) -> Output {
    home.run(&format!(
        "play --keep-screenshots failures --results results.jsonl --base-url {} {flags}",
        site.url
    ))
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

#[test]
fn a_tab_that_opens_in_a_long_batch_of_clicks_costs_no_retry() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk popup");
    play(&home, &site, "--size 25 --input pointer --retries 0 --timeout 10s").expect(0, &[]);
    assert_same_wins(&home, site, 1);
}

fn the_page_of_an_earlier_win_is_no_verdict(browser: &str) {
    for (setup, words) in [
        // With one board, the earlier page is even of the same puzzle.
        ("goes-back --boards 3x3:d2cB", "no answer to its Done"),
        ("stale-result", "the result of another puzzle"),
    ] {
        let home = Home::new();
        let site = Practice::start(&home, &format!("--quirk {setup}"));
        let output = play(&home, &site, &format!("--count 2 --input script --browser {browser}"));
        assert_eq!(column(&home.records(), "outcome"), ["won", "won"]);
        site.assert_polite_wins(2);
        output.expect(0, &[words]);
    }
}

fn an_outage_costs_no_game(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk outage --spell 1s");
    let output =
        play(&home, &site, &format!("--count 3 --input script --retries 0 --browser {browser}"));
    output.expect(0, &["all jobs wait", "answers again", "(2 of 3, "]);
    assert_same_wins(&home, site, 3);
}

#[test]
fn a_notice_in_place_of_the_game_is_waited_out() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk maintenance --spell 1s");
    play(&home, &site, "--count 3 --input script").expect(0, &["no game on it"]);
    assert_same_wins(&home, site, 3);
}

#[test]
fn a_won_puzzle_that_comes_back_is_not_counted_again() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk slow-result");
    play(&home, &site, "--count 2 --input script").expect(0, &[]);
    assert_same_wins(&home, site, 2);
}

#[test]
fn a_done_without_an_answer_is_pressed_once_more_and_leaves_a_timeline() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk lost-verdict");
    play(&home, &site, "--count 2 --input script")
        .expect(0, &["no verdict came", "won 2 of 2", "1 more puzzle got no verdict"]);
    let records = home.records();
    assert_eq!(column(&records, "outcome"), ["won", "error", "won"]);
    assert_eq!(
        column(&site.events(), "id"),
        [0, 1, 1, 2].map(|game| records[game]["puzzle_id"].clone())
    );
    assert_eq!(records[0]["version"], env!("CARGO_PKG_VERSION"));
    let timeline = home.read(records[1]["timeline"].as_str().unwrap());
    let steps = ["opening 7x7-easy", "status 200", "pressing Done", "status 504", "trying again"];
    assert_eq!(steps.map(|step| timeline.matches(step).count()), [2, 2, 2, 2, 2], "{timeline}");
}

#[test]
fn the_bot_stops_when_the_site_says_no() {
    for (quirk, flags, words) in [
        ("challenge", "", "challenge page"),
        ("blocked", "", "is blocked, with status 403"),
        ("rate-limit", "--max-outage 0s", "too many requests"),
    ] {
        let home = Home::new();
        let site = Practice::start(&home, &format!("--quirk {quirk}"));
        play(&home, &site, &format!("--count 9 --input script {flags}")).expect(3, &[words]);
        assert_eq!(column(&home.records(), "attempts"), [1, 1, 1]);
        site.assert_polite_wins(2);
    }
}

/// Windows does not let a folder with an open file be moved.
#[cfg(unix)]
#[test]
fn a_minimised_window_does_not_stall_the_clicks_and_a_removed_folder_is_made_again() {
    use std::fs::{self, File};
    use std::sync::Arc;

    use crate::harness::{RemoteDriver, at_first_done, eventually};

    let home = Home::new();
    let driver = RemoteDriver::start("chromedriver", &[]);
    let site = Practice::start(&home, "");
    // While its results file is locked, the batch rests between its two games.
    home.write("out/results.jsonl", "");
    let results = Arc::new(File::open(home.path("out/results.jsonl")).unwrap());
    let to_lock = results.clone();
    let address = at_first_done(&site, move || to_lock.lock().unwrap());
    let batch = home.start(&format!(
        "play --count 2 --results out/results.jsonl --screenshots out/shots --base-url {address} \
         --input pointer --webdriver {}",
        driver.address
    ));
    eventually("the batch waits", || batch.log("err").contains("holds its lock"));
    driver.ask("POST", &format!("{}/window/minimize", driver.sessions()[0]), &json!({}));
    fs::rename(home.path("out"), home.path("moved")).unwrap();
    batch.finish().expect(0, &["replaced or removed"]);
    let results = home.read("out/results.jsonl");
    let record: Value = serde_json::from_str(results.lines().nth(1).unwrap()).unwrap();
    assert_eq!(record["attempts"], 1);
    assert!(home.path(record["screenshot"].as_str().unwrap()).is_file());
}
