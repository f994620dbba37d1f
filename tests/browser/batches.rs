//! Real processes that crash, hang or are stopped. The simulation has the mixes of such faults.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::harness::{Home, Practice, RemoteDriver, at_first_done, eventually, proxy, signal};
use crate::odd_site::{DoneAnswer, OddSite};

const BATCH: &str = "play --input script --keep-screenshots none --results results.jsonl";

/// Sends a signal to the game's processes whose name `pick` takes, while its Done is on the way.
fn survives(flags: &str, name: &'static str, pick: fn(&str) -> bool) {
    let home = Arc::new(Home::new());
    let site = Practice::start(&home, "");
    let victim = home.clone();
    let address = at_first_done(&site, move || {
        let processes = victim.processes();
        processes.iter().filter(|(name, _)| pick(name)).for_each(|(_, pid)| signal(name, pid));
    });
    home.run(&format!("{BATCH} --base-url {address} {flags}")).expect(0, &["trying again"]);
    let [record] = &home.records()[..] else { panic!("{:?}", home.records()) };
    assert!(record["outcome"] == "won" && record["attempts"] == 2 && record["dones"] == 2);
    assert!(site.events().iter().all(|done| done["id"] == record["puzzle_id"]));
    home.assert_nothing_is_left();
}

fn is_chrome(name: &str) -> bool {
    ["chromium", "chrome"].contains(&name)
}

#[test]
fn a_crashed_chrome_costs_a_retry() {
    survives("--browser chrome", "KILL", is_chrome);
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
    survives("--browser chrome --timeout 3s", "STOP", is_chrome);
}

#[test]
fn a_hung_driver_costs_a_retry() {
    survives("--browser chrome --timeout 3s", "STOP", |name| name == "chromedriver");
}

#[test]
fn a_lost_remote_session_costs_a_retry_and_ctrl_c_closes_the_next() {
    let home = Home::new();
    let driver = RemoteDriver::start("chromedriver", &[]);
    let site = Practice::start(&home, "");
    let flags = format!("--count forever --base-url {} --webdriver {}", site.url, driver.address);
    let batch = home.start(&format!("{BATCH} {flags}"));
    home.await_records(1);
    driver.ask("DELETE", &driver.sessions()[0], &serde_json::json!({}));
    let was_retried = || home.records().iter().any(|record| record["attempts"] != 1);
    eventually("a game is won in a new session", was_retried);
    batch.signal("INT");
    batch.finish().expect(130, &["games a minute", "95th percentile"]);
    let mut won_on_site: Vec<_> = site.events().iter().map(|done| done["id"].clone()).collect();
    won_on_site.dedup();
    let recorded = home.records().into_iter().filter(|record| record["outcome"] == "won");
    assert_eq!(recorded.map(|record| record["puzzle_id"].clone()).collect::<Vec<_>>(), won_on_site);
    assert_eq!(driver.sessions(), [""; 0]);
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

    home.run(&format!("{BATCH} --practice --driver-path nowhere")).expect(3, &["left unrecorded"]);
    let record = &home.records()[0];
    assert!(record["message"].as_str().unwrap().contains("may or may not be won"));
    assert_eq!(site.practice.events()[0]["id"], record["puzzle_id"]);
}

#[test]
fn a_page_without_its_script_is_an_outage() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let is_back = Arc::new(AtomicBool::new(false));
    let is_served = is_back.clone();
    let address = proxy(&site.url, move |request| {
        !request.starts_with("GET /game.js") || is_served.load(Ordering::Relaxed)
    });
    let game = home.start(&format!("{BATCH} --timeout 2s --max-outage 1m --base-url {address}"));
    eventually("it waits", || game.log("err").contains("all jobs wait"));
    is_back.store(true, Ordering::Relaxed);
    game.finish().expect(0, &["the page came without 127.0.0.1:", "/game.js"]);
}

#[test]
fn collect_adds_boards_to_a_file_and_plays_none() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk flaky,consent");
    home.run(&format!("collect --count 3 --out boards.txt --base-url {}", site.url))
        .expect(0, &["status 503", "Added 3 of 7x7-easy", "now has 3"]);
    assert_eq!(home.run("solve boards.txt --to id").stdout.lines().count(), 3);
    site.assert_polite_wins(0);
}

#[test]
fn a_win_is_kept_when_the_results_file_becomes_a_list_during_the_game() {
    const EARLIER_WIN: &str = r#"{"format":1,"level":"daily","outcome":"won"}"#;
    let home = Arc::new(Home::new());
    let site = Practice::start(&home, "");
    let list = format!("[\n{EARLIER_WIN}\n]\n");
    let address = at_first_done(&site, {
        let (home, list) = (home.clone(), list.clone());
        move || home.write("results.jsonl", &list)
    });
    let play = format!("{BATCH} --base-url {address} --count 2 --resume");
    home.run(&play).expect(1, &["it is a JSON list", "The game is kept in", "jq -c"]);
    assert_eq!(home.read("results.jsonl"), list);

    home.write("results.jsonl", format!("{EARLIER_WIN}\n"));
    home.run(&play).expect(0, &["that an earlier run left unrecorded"]);
    assert_eq!(home.records().len(), 3);
    site.assert_polite_wins(2);
}
