//! Tests of a bot that runs unattended: its schedule, its notices (`--notify`) and its pings
//! (`--ping`).
//!
//! The games are played in a real browser, and the notices go to a real ntfy server. A *challenge*
//! is a page that asks whether the visitor is human. After one, the bot stays away from the site
//! for a day.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use serde_json::json;

use crate::harness::{Home, Practice, Server, eventually, proxy};
use crate::ntfy::Ntfy;

#[test]
fn a_challenge_sends_one_notice_and_keeps_later_runs_away() {
    let home = Home::new();
    let ntfy = Ntfy::start(&home);
    let site = Practice::start(&home, "--quirk challenge");
    let line = format!(
        "play --count 5 --resume --input script --base-url {} --notify {}/secret-topic",
        site.url, ntfy.address
    );

    // The site shows its challenge after two wins. The second run must not play at all.
    home.run(&line).expect(3, &["challenge page"]);
    let again = home.run(&line);
    again.expect(3, &["stays away until"]);
    assert!(!again.stderr.contains("secret"));

    let [message] = &ntfy.messages()[..] else { panic!("{:?}", ntfy.messages()) };
    for words in ["Trouble since", "challenge page", "stays away until", "won 2 of 3"] {
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(home.records().len(), 3);
    site.assert_polite_wins(2);
}

#[test]
fn a_block_ends_when_a_single_game_or_the_doctor_opens_the_page() {
    let site_home = Home::new();
    let site = Practice::start(&site_home, "");
    let flags = format!("--base-url {}", site.url);
    for command in ["play --input script", "doctor --site"] {
        let home = Home::new();
        // This record says that the site has just blocked the bot.
        let refusal = json!({
            "format": 1, "level": "daily", "outcome": "error", "site": site.url, "refused": true,
            "time": jiff::Timestamp::now(),
        });
        home.write("results.jsonl", format!("{refusal}\n"));

        let batch = format!("play --count 2 --input script {flags}");
        home.run(&batch).expect(3, &["stays away until"]);
        home.run(&format!("{command} {flags}")).expect(0, &[]);
        home.run(&batch).expect(0, &["won 2 of 2"]);
    }
}

#[test]
fn an_outage_sends_a_notice_at_its_start_and_its_end_and_no_pings_in_between() {
    let home = Home::new();
    let ntfy = Ntfy::start(&home);
    let site = Practice::start(&home, "");

    // The bot reaches the site through a proxy, which drops all connections until `is_up` is set.
    let is_up = Arc::new(AtomicBool::new(false));
    let address = proxy(&site.url, {
        let is_up = is_up.clone();
        move |_| is_up.load(Ordering::Relaxed)
    });
    // The watchdog counts the pings that it receives.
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
    eventually("a notice reports the outage", || !ntfy.messages().is_empty());
    home.run("status").expect(1, &["failing", "cannot be reached"]);
    assert_eq!(pings.load(Ordering::Relaxed), 0);

    is_up.store(true, Ordering::Relaxed);
    eventually("a ping comes", || pings.load(Ordering::Relaxed) == 1);
    eventually("a notice reports the recovery", || ntfy.messages().len() > 1);
    let [begun, ended] = &ntfy.messages()[..] else { panic!("{:?}", ntfy.messages()) };
    assert!(begun.contains("cannot be reached"), "{begun}");
    assert!(ended.starts_with("All is well"), "{ended}");
    home.run("status").expect(0, &["7x7-easy"]);
}

#[test]
fn date_all_plays_only_the_offered_dates_that_have_no_win() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let line =
        format!("play --size daily --input script --results results.jsonl --base-url {}", site.url);

    // The error for an unknown date lists the dates on offer. Record a win for all but two of them.
    let refused = home.run(&format!("{line} --date 2000-01-01"));
    let (_, offered) = refused.stderr.trim().rsplit_once("Its dates are: ").unwrap();
    let mut won: Vec<&str> = offered.split(", ").collect();
    let missing_dates = [won.remove(3), won.remove(10)];
    let mut results = String::new();
    for date in won {
        let record = json!({
            "format": 1, "level": "daily", "date": date, "outcome": "won", "site": site.url,
        });
        results += &format!("{record}\n");
    }
    home.write("results.jsonl", results);

    let games = home.run(&format!("{line} --date all --json")).expect(0, &[]).json();
    let played_dates: Vec<_> = games.iter().map(|game| &game["date"]).collect();
    assert_eq!(played_dates, missing_dates);

    // A second run has nothing to play, and logs a single line.
    let again = home.run(&format!("{line} --date all"));
    again.expect(0, &["won already"]);
    assert_eq!(again.stderr.lines().count(), 1, "{}", again.stderr);
    assert_eq!(again.stdout, "");
    site.assert_polite_wins(2);
}

#[test]
fn the_notice_of_a_round_names_the_daily_puzzle_that_was_won() {
    let home = Home::new();
    let ntfy = Ntfy::start(&home);
    let _bot = home.start(&format!(
        "play --practice --size 7x7,daily --every 1h --notify-on rounds --notify {}/secret-topic",
        ntfy.address
    ));
    eventually("a notice reports the round", || !ntfy.messages().is_empty());
    let records = home.records();
    let date = records.iter().find_map(|record| record["date"].as_str()).unwrap();
    let expected = format!("The round won 2 of 2.\nIt won the daily of {date}.\nFrom the schedule");
    assert!(ntfy.messages()[0].starts_with(&expected), "{:?}", ntfy.messages());
}
