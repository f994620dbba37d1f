//! Tests that a batch records exactly the wins that the site gave, even when the site misbehaves,
//! and that the bot stops when the site refuses it.
//!
//! Each test switches on a *quirk*, which is a difficulty that the practice site imitates. The
//! quirks that make the server fail begin after the second win. `site.events()` lists the
//! submissions that the site received.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::harness::{Home, Output, Practice, in_both_browsers};

in_both_browsers!(
    no_game_is_lost_to_an_outage,
    the_page_of_an_earlier_win_does_not_count_as_a_new_win
);

/// Runs `play` against `site` with extra `flags`.
fn play(home: &Home, site: &Practice, flags: &str) -> Output {
    home.run(&format!(
        "play --keep-screenshots failures --results results.jsonl --base-url {} {flags}",
        site.url
    ))
}

/// Returns the field `name` of each JSON object in `rows`.
fn column(rows: &[Value], name: &str) -> Vec<Value> {
    rows.iter().map(|row| row[name].clone()).collect()
}

/// Asserts that the bot's records and the site's events both show `games` wins and nothing else,
/// and that they name the same puzzles, each once.
#[track_caller]
fn assert_same_wins(home: &Home, site: Practice, games: usize) {
    let (records, events) = (home.records(), site.events());
    assert_eq!(column(&records, "outcome"), vec![json!("won"); games]);
    assert_eq!(column(&events, "won"), vec![json!(true); games], "{events:?}");

    let recorded_ids: HashSet<Value> = column(&records, "puzzle_id").into_iter().collect();
    let submitted_ids: HashSet<Value> = column(&events, "id").into_iter().collect();
    assert_eq!(recorded_ids.len(), games);
    assert_eq!(recorded_ids, submitted_ids);
}

#[test]
fn a_popup_during_a_long_series_of_clicks_does_not_cause_a_retry() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk popup");
    play(&home, &site, "--size 25 --input pointer --retries 0 --timeout 10s").expect(0, &[]);
    assert_same_wins(&home, site, 1);
}

fn the_page_of_an_earlier_win_does_not_count_as_a_new_win(browser: &str) {
    for (setup, words) in [
        // The site has only one board here, so the earlier page even shows the right puzzle.
        ("goes-back --boards 3x3:d2cB", "not the response to Done"),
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

fn no_game_is_lost_to_an_outage(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk outage --spell 1s");
    let output =
        play(&home, &site, &format!("--count 3 --input script --retries 0 --browser {browser}"));
    output.expect(0, &["all workers wait", "answers again", "(2 of 3, "]);
    assert_same_wins(&home, site, 3);
}

#[test]
fn the_bot_waits_while_a_maintenance_page_replaces_the_game() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk maintenance --spell 1s");
    play(&home, &site, "--count 3 --input script").expect(0, &["no game on it"]);
    assert_same_wins(&home, site, 3);
}

#[test]
fn a_won_puzzle_that_comes_back_is_not_counted_again() {
    let home = Home::new();
    // The bot leaves this slow page before it marks its saved game as won, so the next page brings
    // the same puzzle back.
    let site = Practice::start(&home, "--quirk slow-result");
    play(&home, &site, "--count 2 --input script").expect(0, &[]);
    assert_same_wins(&home, site, 2);
}

#[test]
fn a_submission_without_a_verdict_is_repeated_once_and_leaves_a_step_log() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk lost-verdict");
    play(&home, &site, "--count 2 --input script")
        .expect(0, &["no verdict came", "won 2 of 2", "1 more puzzle got no verdict"]);

    // The second puzzle never gets a verdict. It is submitted twice, and then a third replaces it.
    let records = home.records();
    assert_eq!(column(&records, "outcome"), ["won", "error", "won"]);
    let ids = column(&records, "puzzle_id");
    let expected_submissions = [&ids[0], &ids[1], &ids[1], &ids[2]].map(Value::clone);
    assert_eq!(column(&site.events(), "id"), expected_submissions);
    assert_eq!(records[0]["version"], env!("CARGO_PKG_VERSION"));

    // The step log of the second game shows each step of both attempts.
    let step_log = home.read(records[1]["timeline"].as_str().unwrap());
    for step in ["opening 7x7-easy", "status 200", "pressing Done", "status 504", "trying again"] {
        assert_eq!(step_log.matches(step).count(), 2, "{step} in:\n{step_log}");
    }
}

#[test]
fn the_bot_stops_when_the_site_challenges_blocks_or_rate_limits_it() {
    for (quirk, flags, words) in [
        ("challenge", "", "challenge page"),
        ("blocked", "", "is blocked, with status 403"),
        ("rate-limit", "--max-outage 0s", "too many requests"),
    ] {
        let home = Home::new();
        let site = Practice::start(&home, &format!("--quirk {quirk}"));
        play(&home, &site, &format!("--count 9 --input script {flags}")).expect(3, &[words]);
        // Two games are won, and the third is refused and not retried.
        assert_eq!(column(&home.records(), "attempts"), [1, 1, 1]);
        site.assert_polite_wins(2);
    }
}

/// This test is for Unix only, because Windows cannot move a folder that has an open file.
#[cfg(unix)]
#[test]
fn a_minimised_window_does_not_stall_the_clicks_and_a_removed_folder_is_made_again() {
    use std::fs::{self, File};
    use std::sync::Arc;

    use crate::harness::{RemoteDriver, at_first_done, eventually};

    let home = Home::new();
    let driver = RemoteDriver::start("chromedriver", &[]);
    let site = Practice::start(&home, "");

    // Lock the results file during the first game, which makes the batch wait before the second.
    home.write("out/results.jsonl", "");
    let results = Arc::new(File::open(home.path("out/results.jsonl")).unwrap());
    let to_lock = results.clone();
    let address = at_first_done(&site, move || to_lock.lock().unwrap());
    let batch = home.start(&format!(
        "play --count 2 --results out/results.jsonl --screenshots out/shots --base-url {address} \
         --input pointer --webdriver {}",
        driver.address
    ));
    eventually("the batch waits", || batch.stderr().contains("holds its lock"));

    // Minimise the window, and move the output folder away together with the locked file.
    driver.ask("POST", &format!("{}/window/minimize", driver.sessions()[0]), &json!({}));
    fs::rename(home.path("out"), home.path("moved")).unwrap();
    batch.finish().expect(0, &["replaced or removed"]);

    // The second game needed no retry, and its files are in a new output folder.
    let results = home.read("out/results.jsonl");
    let record: Value = serde_json::from_str(results.lines().nth(1).unwrap()).unwrap();
    assert_eq!(record["attempts"], 1);
    assert!(home.path(record["screenshot"].as_str().unwrap()).is_file());
}
