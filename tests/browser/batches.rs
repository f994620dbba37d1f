//! Tests that the bot recovers when real processes crash, hang or are stopped, and when the site or
//! the results file fails. Combinations of such faults are tested in `src/simulation/`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::harness::{Home, Practice, RemoteDriver, at_first_done, eventually, proxy, signal};
use crate::odd_site::{DoneAnswer, OddSite};

/// The start of each command, with flags that make the games fast.
const BATCH: &str = "play --input script --keep-screenshots none --results results.jsonl";

/// The signal that kills a process, as a crash would.
const CRASH: &str = "KILL";
/// The signal that freezes a process.
const HANG: &str = "STOP";

/// Plays one game, and sends `signal_name` to some of the bot's child processes just as it presses
/// Done. `is_target` chooses those processes by name. Asserts that a second attempt wins the same
/// puzzle, and that no process is left behind.
fn assert_game_survives(flags: &str, signal_name: &'static str, is_target: fn(&str) -> bool) {
    let home = Arc::new(Home::new());
    let site = Practice::start(&home, "");
    let home_for_proxy = home.clone();
    let address = at_first_done(&site, move || {
        for (name, pid) in home_for_proxy.processes() {
            if is_target(&name) {
                signal(signal_name, &pid);
            }
        }
    });
    home.run(&format!("{BATCH} --base-url {address} {flags}")).expect(0, &["trying again"]);

    let [record] = &home.records()[..] else { panic!("{:?}", home.records()) };
    assert_eq!(record["outcome"], "won");
    assert_eq!(record["attempts"], 2);
    assert_eq!(record["dones"], 2);
    for submission in site.events() {
        assert_eq!(submission["id"], record["puzzle_id"]);
    }
    home.assert_nothing_is_left();
}

fn is_chrome(name: &str) -> bool {
    ["chromium", "chrome"].contains(&name)
}

#[test]
fn a_game_is_retried_after_chrome_crashes() {
    assert_game_survives("--browser chrome", CRASH, is_chrome);
}

#[test]
fn a_game_is_retried_after_firefox_crashes() {
    assert_game_survives("--browser firefox", CRASH, |name| name.starts_with("firefox"));
}

#[test]
fn a_game_is_retried_after_the_driver_crashes() {
    assert_game_survives("--browser chrome", CRASH, |name| name == "chromedriver");
}

#[test]
fn a_game_is_retried_after_the_browser_hangs() {
    assert_game_survives("--browser chrome --timeout 3s", HANG, is_chrome);
}

#[test]
fn a_game_is_retried_after_the_driver_hangs() {
    assert_game_survives("--browser chrome --timeout 3s", HANG, |name| name == "chromedriver");
}

#[test]
fn a_lost_remote_session_is_replaced_and_ctrl_c_closes_the_new_one() {
    let home = Home::new();
    let driver = RemoteDriver::start("chromedriver", &[]);
    let site = Practice::start(&home, "");
    let flags = format!("--count forever --base-url {} --webdriver {}", site.url, driver.address);
    let batch = home.start(&format!("{BATCH} {flags}"));

    // After the first game, close the bot's session from outside.
    home.await_records(1);
    driver.ask("DELETE", &driver.sessions()[0], &json!({}));
    let was_retried = || home.records().iter().any(|record| record["attempts"] != 1);
    eventually("a game is won in a new session", was_retried);
    batch.signal("INT");
    batch.finish().expect(130, &["games a minute", "95th percentile"]);

    // The recorded wins are the puzzles that the site received. A retried puzzle may arrive twice.
    let mut submitted_ids: Vec<Value> =
        site.events().iter().map(|done| done["id"].clone()).collect();
    submitted_ids.dedup();
    let wins = home.records().into_iter().filter(|record| record["outcome"] == "won");
    let won_ids: Vec<Value> = wins.map(|record| record["puzzle_id"].clone()).collect();
    assert_eq!(won_ids, submitted_ids);
    assert_eq!(driver.sessions(), Vec::<String>::new());
}

#[test]
fn kill_9_during_done_leaves_no_process_and_the_next_run_records_the_game() {
    let home = Home::new();
    let site = OddSite::start(Practice::start(&home, ""), "", DoneAnswer::Never);
    let batch = home.start(&format!("{BATCH} --count 2 --base-url {}", site.address));
    eventually("the site has judged Done", || site.has_judged_done());
    batch.signal("KILL");
    batch.finish();
    home.assert_nothing_is_left();

    // The next run records the interrupted game, even though it cannot start a browser.
    home.run(&format!("{BATCH} --practice --driver-path nowhere")).expect(3, &["left unrecorded"]);
    let record = &home.records()[0];
    assert!(record["message"].as_str().unwrap().contains("may or may not be won"));
    assert_eq!(site.practice.events()[0]["id"], record["puzzle_id"]);
}

#[test]
fn the_bot_waits_while_the_script_of_the_page_cannot_be_loaded() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let is_script_available = Arc::new(AtomicBool::new(false));
    let address = proxy(&site.url, {
        let is_script_available = is_script_available.clone();
        move |request| {
            let asks_for_script = request.starts_with("GET /game.js");
            !asks_for_script || is_script_available.load(Ordering::Relaxed)
        }
    });

    let game = home.start(&format!("{BATCH} --timeout 2s --max-outage 1m --base-url {address}"));
    eventually("it waits", || game.stderr().contains("all workers wait"));
    is_script_available.store(true, Ordering::Relaxed);
    game.finish().expect(0, &["the page came without 127.0.0.1:", "/game.js"]);
}

#[test]
fn collect_adds_boards_to_a_file_and_plays_none() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk flaky,consent");
    home.run(&format!("collect --count 3 --out boards.txt --base-url {}", site.url))
        .expect(0, &["status 503", "Added 3 boards of 7x7-easy", "now has 3"]);
    assert_eq!(home.run("solve boards.txt --to id").stdout.lines().count(), 3);
    site.assert_polite_wins(0);
}

#[test]
fn a_win_is_kept_when_the_results_file_becomes_a_list_during_the_game() {
    const EARLIER_WIN: &str = r#"{"format":1,"level":"daily","outcome":"won"}"#;
    let home = Arc::new(Home::new());
    let site = Practice::start(&home, "");

    // During the first game, the user rewrites the file as a JSON list. The bot must not append to
    // it.
    let list = format!("[\n{EARLIER_WIN}\n]\n");
    let address = at_first_done(&site, {
        let (home, list) = (home.clone(), list.clone());
        move || home.write("results.jsonl", &list)
    });
    let play = format!("{BATCH} --base-url {address} --count 2 --resume");
    home.run(&play).expect(1, &["it is a JSON list", "The game is kept in", "jq -c"]);
    assert_eq!(home.read("results.jsonl"), list);

    // Once the file is JSON Lines again, a resume adds the first game and plays the second.
    home.write("results.jsonl", format!("{EARLIER_WIN}\n"));
    home.run(&play).expect(0, &["that an earlier run left unrecorded"]);
    assert_eq!(home.records().len(), 3);
    site.assert_polite_wins(2);
}
