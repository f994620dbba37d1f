//! Batches, and the faults that they live through.

use std::fs;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::Value;

use crate::harness::{Home, Output, Practice, RemoteDriver, eventually, is_done, proxy, signal};

const BATCH: &str = "play --input script --keep-screenshots failures";

#[track_caller]
fn assert_all_won(home: &Home, games: usize) {
    let outcomes: Vec<Value> =
        home.records().iter().map(|record| record["outcome"].clone()).collect();
    assert_eq!(outcomes, vec![Value::from("won"); games]);
}

fn was_retried(home: &Home) -> bool {
    home.records().iter().any(|record| record["attempts"] != 1)
}

/// Sends a signal to the batch's processes whose name `pick` takes, after its second game.
fn survives(flags: &str, name: &str, pick: impl Fn(&str) -> bool) {
    let home = Home::new();
    let batch = home.start(&format!("{BATCH} --practice --count 8 {flags}"));
    home.await_records(2);
    home.processes().iter().filter(|(name, _)| pick(name)).for_each(|(_, pid)| signal(name, pid));
    batch.finish().expect(0, &["trying again"]);
    assert_all_won(&home, 8);
    assert!(was_retried(&home));
    home.assert_nothing_is_left();
}

fn is_chrome(name: &str) -> bool {
    ["chromium", "chrome"].contains(&name)
}

#[test]
fn a_crashed_chrome_costs_a_retry() {
    survives("--browser chrome --jobs 2", "KILL", is_chrome);
}

#[test]
fn a_crashed_firefox_costs_a_retry() {
    survives("--browser firefox", "KILL", |name| name.starts_with("firefox"));
}

#[test]
fn a_crashed_driver_costs_a_retry() {
    survives("--browser chrome", "KILL", |name| name == "chromedriver");
}

#[test]
fn a_hung_browser_costs_a_retry() {
    survives("--browser chrome --timeout 4s", "STOP", is_chrome);
}

#[test]
fn a_hung_driver_costs_a_retry() {
    survives("--browser chrome --timeout 4s", "STOP", |name| name == "chromedriver");
}

#[test]
fn a_lost_remote_session_costs_a_retry_and_ctrl_c_closes_the_next() {
    let (home, driver) = (Home::new(), RemoteDriver::start("chromedriver", &[]));
    let batch =
        home.start(&format!("{BATCH} --practice --count forever --webdriver {}", driver.address));
    home.await_records(1);
    driver.ask("DELETE", &driver.sessions()[0], &serde_json::json!({}));
    eventually("a game is won in a new session", || was_retried(&home));
    batch.signal("INT");
    batch.finish().expect(130, &["games a minute"]);
    assert_all_won(&home, home.records().len());
    assert_eq!(driver.sessions(), [""; 0]);
}

#[test]
fn a_job_that_gets_no_browser_leaves_its_game_to_the_others() {
    let (home, driver) = (Home::new(), RemoteDriver::start("geckodriver", &["--websocket-port=0"]));
    let flags = format!(
        "--count 5 --jobs 2 --retries 1 --timeout 3s --pause 6s --webdriver {}",
        driver.address
    );
    home.run(&format!("{BATCH} --practice --browser firefox {flags}"))
        .expect(0, &["one job fewer"]);
    assert_all_won(&home, 5);
}

#[test]
fn a_503_costs_a_retry() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk flaky,consent");
    home.run(&format!("{BATCH} --count 6 --jobs 2 --base-url {}", site.url))
        .expect(0, &["status 503"]);
    assert_all_won(&home, 6);
    site.assert_polite_wins(6);
}

#[test]
fn failures_that_keep_coming_stop_the_batch() {
    for (quirk, games, words) in
        [("redesign", 1, "markup has changed"), ("reject", 3, "3 failed games in a row")]
    {
        let home = Home::new();
        let site = Practice::start(&home, &format!("--quirk {quirk}"));
        home.run(&format!("{BATCH} --count 100 --base-url {}", site.url)).expect(1, &[words]);
        let boards: std::collections::HashSet<String> =
            home.records().iter().map(|record| record["board"].to_string()).collect();
        assert_eq!((home.records().len(), boards.len()), (games, games));
    }
}

#[test]
fn resume_completes_a_batch_after_kill_9_and_a_torn_line() {
    let home = Home::new();
    let line = format!("{BATCH} --practice --size 7x7,daily --count 8");
    let batch = home.start(&line);
    home.await_records(3);
    batch.signal("KILL");
    batch.finish();
    home.assert_nothing_is_left();
    fs::File::options()
        .append(true)
        .open(home.path("results.jsonl"))
        .unwrap()
        .write_all(br#"{"format":1,"lev"#)
        .unwrap();

    home.run(&format!("{line} --resume")).expect(0, &["cut short", "Resuming after"]);
    assert_all_won(&home, 9);
    assert_eq!(home.records().iter().filter(|record| record["level"] == "daily").count(), 1);
    home.run(&format!("{line} --resume")).expect(0, &["That batch is complete"]);
}

#[test]
fn two_batches_share_a_file() {
    let home = Home::new();
    for batch in ["easy", "hard"]
        .map(|level| home.start(&format!("{BATCH} --practice --count 5 --difficulty {level}")))
    {
        batch.finish().expect(0, &[]);
    }
    assert_all_won(&home, 10);
}

#[test]
fn a_full_disk_stops_the_batch_and_the_game_is_still_printed() {
    let output =
        Home::new().run(&format!("{BATCH} --practice --count 100 --json --results /dev/full"));
    assert_eq!(output.expect(1, &["The disk is full", "--resume"]).json().len(), 1);
}

/// Sends `signals` to a batch while its first Done is on the way, and then lets that Done through.
fn interrupt(home: &Home, site: &Practice, signals: &[&str]) -> Output {
    let (arrived, release) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(false)));
    let gate = (arrived.clone(), release.clone());
    let address = proxy(&site.url, move |request| {
        if is_done(request) {
            gate.0.store(true, Ordering::Relaxed);
            eventually("Done may pass", || gate.1.load(Ordering::Relaxed));
        }
        true
    });
    let batch = home.start(&format!("{BATCH} --count forever --base-url {address}"));
    eventually("Done is pressed", || arrived.load(Ordering::Relaxed));
    for name in signals {
        batch.signal(name);
        eventually("the first signal is heard", || batch.log("err").contains("Finishing"));
    }
    // Long enough for a signal to drop the game, and well within the grace period.
    std::thread::sleep(Duration::from_secs(1));
    release.store(true, Ordering::Relaxed);
    batch.finish()
}

#[test]
fn the_first_signal_finishes_the_game_in_progress() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    interrupt(&home, &site, &["TERM"]).expect(130, &["won 1 of 1", "95th percentile"]);
    assert_all_won(&home, 1);
    site.assert_polite_wins(1);
    home.assert_nothing_is_left();
}

#[test]
fn the_second_signal_drops_it() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    interrupt(&home, &site, &["INT", "INT"]).expect(130, &["won 0 of 0"]);
    assert_all_won(&home, 0);
    home.assert_nothing_is_left();
}
