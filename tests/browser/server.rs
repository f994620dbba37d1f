//! Rounds in a real browser, and the messages that a real ntfy server gets of them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use serde_json::json;

use crate::harness::{Home, Practice, Server, eventually, proxy};
use crate::ntfy::Ntfy;

#[test]
fn a_challenge_is_told_once_and_keeps_later_runs_away() {
    let home = Home::new();
    let ntfy = Ntfy::start(&home);
    let site = Practice::start(&home, "--quirk challenge");
    let line = format!(
        "play --count 5 --resume --input script --base-url {} --notify {}/secret-topic",
        site.url, ntfy.address
    );
    home.run(&line).expect(3, &["challenge page"]);
    let again = home.run(&line);
    assert!(!again.expect(3, &["stays away until"]).stderr.contains("secret"));
    let [message] = &ntfy.messages()[..] else { panic!("{:?}", ntfy.messages()) };
    for words in ["Trouble since", "challenge page", "stays away until", "won 2 of 3"] {
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(home.records().len(), 3);
    site.assert_polite_wins(2);
}

#[test]
fn a_page_that_opens_for_one_game_or_the_doctor_lifts_a_block() {
    let site_home = Home::new();
    let site = Practice::start(&site_home, "");
    let flags = format!("--base-url {}", site.url);
    for lifter in ["play --input script", "doctor --site"] {
        let home = Home::new();
        let refusal = json!({
            "format": 1, "level": "daily", "outcome": "error", "site": site.url, "refused": true,
            "time": jiff::Timestamp::now(),
        });
        home.write("results.jsonl", format!("{refusal}\n"));
        let batch = format!("play --count 2 --input script {flags}");
        home.run(&batch).expect(3, &["stays away until"]);
        home.run(&format!("{lifter} {flags}")).expect(0, &[]);
        home.run(&batch).expect(0, &["won 2 of 2"]);
    }
}

#[test]
fn an_outage_and_its_end_are_told_and_the_pings_wait_for_the_end() {
    let home = Home::new();
    let ntfy = Ntfy::start(&home);
    let site = Practice::start(&home, "");
    let is_up = Arc::new(AtomicBool::new(false));
    let address = proxy(&site.url, {
        let is_up = is_up.clone();
        move |_| is_up.load(Ordering::Relaxed)
    });
    let pings = Arc::new(AtomicUsize::new(0));
    let watchdog = Server::start(axum::Router::new().fallback({
        let pings = pings.clone();
        async move || pings.fetch_add(1, Ordering::Relaxed).to_string()
    }));
    let _bot = home.start(&format!(
        "play --every 4s --max-outage 0s --input script --base-url {address} \
         --notify {}/secret-topic --ping {}/secret",
        ntfy.address, watchdog.address
    ));
    eventually("the outage is told", || !ntfy.messages().is_empty());
    home.run("status").expect(1, &["failing", "cannot be reached"]);
    assert_eq!(pings.load(Ordering::Relaxed), 0);

    is_up.store(true, Ordering::Relaxed);
    eventually("a ping comes", || pings.load(Ordering::Relaxed) == 1);
    eventually("the end is told", || ntfy.messages().len() > 1);
    let [begun, ended] = &ntfy.messages()[..] else { panic!("{:?}", ntfy.messages()) };
    assert!(
        begun.contains("cannot be reached") && ended.starts_with("All is well"),
        "{begun} {ended}"
    );
    home.run("status").expect(0, &["7x7-easy"]);
}

#[test]
fn all_dates_wins_those_on_offer_that_the_file_lacks() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let line =
        format!("play --size daily --input script --results results.jsonl --base-url {}", site.url);
    let refused = home.run(&format!("{line} --date 2000-01-01"));
    let (_, offered) = refused.stderr.trim().rsplit_once("Its dates are: ").unwrap();
    let mut won: Vec<&str> = offered.split(", ").collect();
    let gaps = [won.remove(3), won.remove(10)];
    let record = |date| {
        json!({ "format": 1, "level": "daily", "date": date, "outcome": "won", "site": site.url })
            .to_string()
            + "\n"
    };
    home.write("results.jsonl", won.iter().map(record).collect::<String>());

    let games = home.run(&format!("{line} --date all --json")).expect(0, &[]).json();
    assert_eq!(games.iter().map(|game| &game["date"]).collect::<Vec<_>>(), gaps);
    let again = home.run(&format!("{line} --date all"));
    again.expect(0, &["won already"]);
    assert_eq!((again.stderr.lines().count(), &*again.stdout), (1, ""), "{}", again.stderr);
    site.assert_polite_wins(2);
}

#[test]
fn a_rounds_notice_names_the_dated_puzzles_that_it_won() {
    let home = Home::new();
    let ntfy = Ntfy::start(&home);
    let _bot = home.start(&format!(
        "play --practice --size 7x7,daily --every 1h --notify-on rounds --notify {}/secret-topic",
        ntfy.address
    ));
    eventually("the round is told", || !ntfy.messages().is_empty());
    let records = home.records();
    let date = records.iter().find_map(|record| record["date"].as_str()).unwrap();
    let told = format!("The round won 2 of 2.\nIt won the daily of {date}.\nFrom the schedule");
    assert!(ntfy.messages()[0].starts_with(&told), "{:?}", ntfy.messages());
}
