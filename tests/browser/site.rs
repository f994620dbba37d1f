//! Tests of pasted addresses, earlier dates, logins and `doctor --site`.
//!
//! `--quirk` makes the practice site misbehave in a named way. `expect(status, texts)` checks the
//! bot's exit status and its output, and `assert_polite_wins(n)` checks that the site counted `n`
//! wins.

use std::fs;

use axum::http::StatusCode;
use axum::response::IntoResponse;

use crate::harness::{Home, Practice, Server, forward, in_both_browsers};

in_both_browsers!(
    a_share_link_opens_its_puzzle_with_a_post_request,
    the_error_names_a_script_whose_host_is_blocked
);

fn a_share_link_opens_its_puzzle_with_a_post_request(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk post-only,half-played");
    // The pasted address must override both of these settings.
    home.write("config.toml", "practice = true\nsize = 25");
    // This is the base64 of `3:5,143,742`, which means level 3 (10x10 easy) and that puzzle ID.
    let address = format!("{}?e=Mzo1LDE0Myw3NDI=", site.url);
    let output = home.run(&format!("play --json --input script --browser {browser} {address}"));
    let record = &output.expect(0, &[]).json()[0];
    assert_eq!(record["level"], "10x10-easy");
    assert_eq!(record["puzzle_id"], 5_143_742);
    site.assert_polite_wins(1);
}

#[test]
fn an_unknown_date_lists_the_offered_dates_and_one_of_those_can_be_played() {
    let home = Home::new();
    let play = "play --practice --json --input script --keep-screenshots none --size daily --date";
    let refusal = home.run(&format!("{play} 2001-01-01"));
    refusal.expect(2, &["no daily puzzle of 2001-01-01"]);

    let (_, offered_dates) = refusal.stderr.split_once("are: ").unwrap();
    let earlier_date = offered_dates.split(", ").nth(3).unwrap();
    let output = home.run(&format!("{play} {earlier_date}"));
    let record = &output.expect(0, &[]).json()[0];
    assert_eq!(record["date"], earlier_date);
}

#[test]
fn the_doctor_checks_a_site_and_plays_nothing() {
    let home = Home::new();

    // An ordinary site passes, with different checks for a puzzle with an ID and one with a date.
    let site = Practice::start(&home, "--quirk consent");
    for (size, check) in [("7", "puzzle ID"), ("daily", "date button")] {
        home.run(&format!("doctor --site --size {size} --base-url {}", site.url))
            .expect(0, &["robot field", "pointer", check]);
    }
    site.assert_polite_wins(0);

    // A site with changed markup fails only the checks that the change affects.
    let site = Practice::start(&home, "--quirk redesign");
    home.run(&format!("doctor --site --base-url {}", site.url))
        .expect(1, &["FAIL  cells", "ok    Done"]);

    // Without `--base-url`, the tests point the bot at a loopback port where nothing listens.
    home.run("doctor --site").expect(3, &["cannot be reached"]);
}

/// Starts a proxy for `site` that requires the login `me:s3cret`.
fn behind_login(site: &Practice) -> Server {
    // This is `me:s3cret` in base64.
    const AUTHORIZATION: &str = "Basic bWU6czNjcmV0";
    let site_url = site.url.clone();
    let handler = async move |request: axum::extract::Request| {
        let login = request.headers().get("authorization");
        if login.is_some_and(|login| login == AUTHORIZATION) {
            return forward(request, &site_url).await;
        }
        let headers = [("www-authenticate", "Basic realm=a")];
        (StatusCode::UNAUTHORIZED, headers, "Log in").into_response()
    };
    Server::start(axum::Router::new().fallback(handler))
}

#[test]
fn the_login_of_a_site_is_sent_and_no_file_holds_its_password() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let proxy = behind_login(&site);
    for browser in ["chrome", "firefox"] {
        let play = format!("play --retries 0 --browser {browser} --base-url http://me:s3cret@");
        home.run(&format!("{play}{}", proxy.address)).expect(0, &["won"]);

        // A game at a closed port fails, which makes the bot print an error and save the page's
        // HTML.
        let failed = home.run(&format!("{play}127.0.0.1:2"));
        failed.expect(3, &["cannot be reached"]);
        assert!(!failed.stderr.contains("s3cret"));
    }

    let saved = fs::read_dir(home.path("screenshots")).unwrap();
    let mut files: Vec<_> = saved.map(|entry| entry.unwrap().path()).collect();
    files.push(home.path("results.jsonl"));
    assert!(files.iter().any(|file| file.extension().unwrap() == "html"));
    for file in files {
        assert!(!String::from_utf8_lossy(&fs::read(&file).unwrap()).contains("s3cret"), "{file:?}");
    }
}

fn the_error_names_a_script_whose_host_is_blocked(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk blocked-host");
    let play = format!("play --retries 0 --timeout 2s --browser {browser} --base-url {}", site.url);
    let output = home.run(&play);
    output.expect(3, &["without localhost:1/game.js"]);
    // The site's own address is fine, so the advice must not be to check it.
    assert!(!output.stderr.contains("--base-url"));
}
