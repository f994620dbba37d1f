//! Pasted addresses, earlier dates, logins and `doctor --site`.

use std::fs;

use axum::http::StatusCode;
use axum::response::IntoResponse;

use crate::harness::{Home, Practice, Server, forward, in_both_browsers};

in_both_browsers!(asks_for_a_puzzle_as_the_site_does, a_blocked_host_of_the_script_is_named);

fn asks_for_a_puzzle_as_the_site_does(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk post-only,half-played");
    home.write("config.toml", "practice = true\nsize = 25");
    // The base64 of `3:5,143,742`.
    let address = format!("{}?e=Mzo1LDE0Myw3NDI=", site.url);
    let output = home.run(&format!("play --json --input script --browser {browser} {address}"));
    let record = &output.expect(0, &[]).json()[0];
    assert_eq!((&record["level"], &record["puzzle_id"]), (&"10x10-easy".into(), &5_143_742.into()));
    site.assert_polite_wins(1);
}

#[test]
fn plays_an_earlier_date_and_lists_those_on_offer() {
    let home = Home::new();
    let play = "play --practice --json --input script --keep-screenshots none --size daily --date";
    let refusal = home.run(&format!("{play} 2001-01-01"));
    let (_, dates) =
        refusal.expect(2, &["no daily puzzle of 2001-01-01"]).stderr.split_once("are: ").unwrap();
    let date = dates.split(", ").nth(3).unwrap();
    assert_eq!(home.run(&format!("{play} {date}")).expect(0, &[]).json()[0]["date"], date);
}

#[test]
fn the_doctor_checks_a_site_and_plays_nothing() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk consent");
    for (size, fact) in [("7", "puzzle ID"), ("daily", "date button")] {
        home.run(&format!("doctor --site --size {size} --base-url {}", site.url))
            .expect(0, &["robot field", "pointer", fact]);
    }
    site.assert_polite_wins(0);
    let site = Practice::start(&home, "--quirk redesign");
    home.run(&format!("doctor --site --base-url {}", site.url))
        .expect(1, &["FAIL  cells", "ok    Done"]);
    home.run("doctor --site").expect(3, &["cannot be reached"]);
}

#[test]
fn the_login_of_a_site_is_sent_and_no_file_holds_its_password() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let address = site.url.clone();
    let guard = async move |request: axum::extract::Request| {
        // The base64 of `me:s3cret`.
        if request.headers().get("authorization").is_none_or(|login| login != "Basic bWU6czNjcmV0")
        {
            return (StatusCode::UNAUTHORIZED, [("www-authenticate", "Basic realm=a")], "Log in")
                .into_response();
        }
        forward(request, &address).await
    };
    let front = Server::start(axum::Router::new().fallback(guard));
    for browser in ["chrome", "firefox"] {
        let play = format!("play --retries 0 --browser {browser} --base-url http://me:s3cret@");
        home.run(&format!("{play}{}", front.address)).expect(0, &["won"]);
        let down = home.run(&format!("{play}127.0.0.1:2"));
        assert!(!down.expect(3, &["cannot be reached"]).stderr.contains("s3cret"));
    }
    let files = fs::read_dir(home.path("screenshots")).unwrap().map(|file| file.unwrap().path());
    let files: Vec<_> = files.chain([home.path("results.jsonl")]).collect();
    assert!(files.iter().any(|file| file.extension().unwrap() == "html"));
    for file in files {
        assert!(!String::from_utf8_lossy(&fs::read(&file).unwrap()).contains("s3cret"), "{file:?}");
    }
}

fn a_blocked_host_of_the_script_is_named(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk blocked-host");
    let play = format!("play --retries 0 --timeout 2s --browser {browser} --base-url {}", site.url);
    let output = home.run(&play);
    assert!(!output.expect(3, &["without localhost:1/game.js"]).stderr.contains("--base-url"));
}
