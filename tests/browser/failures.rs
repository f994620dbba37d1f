//! What the bot says when it cannot play.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::harness::{DEAD_SITE, Home, Practice, Running, eventually, in_both_browsers};

in_both_browsers!(an_unreachable_site_is_status_3, ctrl_c_leaves_nothing_running);

fn an_unreachable_site_is_status_3(browser: &str) {
    let home = Home::new();
    home.run(&format!("play --count 50 --retries 1 --browser {browser}"))
        .expect(3, &["cannot be reached", "--practice"]);
    assert_eq!(home.records().len(), 1);
    home.assert_nothing_is_left();
}

fn ctrl_c_leaves_nothing_running(browser: &str) {
    let home = Home::new();
    let game = home.start(&format!("play --practice --size monthly --browser {browser}"));
    eventually("the browser starts", || home.processes().len() > 2);
    game.signal("INT");
    game.finish().expect(130, &[]);
    home.assert_nothing_is_left();
}

#[test]
fn an_unknown_id_is_bad_input() {
    Home::new()
        .run("play --practice --id 99999999")
        .expect(2, &["no 7x7-easy puzzle with the ID 99999999", "--id"]);
}

#[test]
fn a_wrong_address_is_not_asked_twice() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let output = home.run(&format!("play --json --base-url {}nowhere", site.url));
    assert_eq!(output.expect(3, &["status 404", "--base-url"]).json()[0]["attempts"], 1);
}

#[test]
fn a_missing_driver_says_how_to_get_one() {
    let home = Home::new();
    for command in ["play --practice", "doctor"] {
        let output =
            Running::start(home.command(command).env("PATH", "").env("HOME", home.path("")))
                .finish();
        output.expect(3, &["not found", "Install"]);
    }
    home.run("play --practice --driver-path nowhere").expect(3, &["no program at nowhere"]);
    home.run(&format!("play --practice --retries 0 --webdriver {DEAD_SITE}"))
        .expect(3, &["no WebDriver answers", "refused"]);
}

#[test]
fn a_version_mismatch_is_named() {
    // A driver's refusal, word for word, from a server that is not ready at first, as a grid is not.
    use axum::routing::{get, post};
    use std::sync::atomic::{AtomicU32, Ordering};
    static ASKED: AtomicU32 = AtomicU32::new(0);
    let status = async || {
        format!(
            r#"{{"value": {{"ready": {}, "message": "no nodes"}}}}"#,
            ASKED.fetch_add(1, Ordering::Relaxed) > 1
        )
    };
    let refusal = r#"{"value": {"error": "session not created", "message": "This version of ChromeDriver only supports Chrome version 114"}}"#;
    let refuse = async move || {
        (http::StatusCode::INTERNAL_SERVER_ERROR, [("content-type", "application/json")], refusal)
    };
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    runtime.spawn(
        axum::serve(
            listener,
            axum::Router::new().route("/status", get(status)).route("/session", post(refuse)),
        )
        .into_future(),
    );

    let output = Home::new().run(&format!("play --practice --webdriver {address}"));
    output.expect(
        3,
        &[
            "to be ready (no nodes)",
            "versions of Chrome and chromedriver do not match",
            "version 114",
            "--driver-path",
        ],
    );
}

#[test]
fn a_driver_that_dies_at_once_is_quoted() {
    let home = Home::new();
    fs::write(home.path("chromedriver"), "#!/bin/sh\necho 'libnss3.so is missing' >&2\n").unwrap();
    fs::set_permissions(home.path("chromedriver"), fs::Permissions::from_mode(0o755)).unwrap();
    home.run("play --practice --driver-path ./chromedriver")
        .expect(3, &["did not start", "libnss3.so is missing"]);
}

#[test]
fn outputs_are_tried_before_a_browser_starts() {
    let home = Home::new();
    fs::write(home.path("file"), "my notes").unwrap();
    home.run("play --practice --screenshots file/shots")
        .expect(2, &["file/shots", "--screenshots"]);
    home.run("play --practice --results file").expect(2, &["not a results file", "--results"]);
    home.run("play --practice --record demo.mp4").expect(2, &["GIF", "--record"]);
}
