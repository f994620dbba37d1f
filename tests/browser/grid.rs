//! Tests of `--webdriver`, with a Selenium Grid and with drivers that refuse the bot.
//!
//! `Hub` imitates a grid with one node. Each open browser (a *session*) occupies one of the node's
//! *slots*, and further requests wait in a queue. `expect(status, texts)` checks the bot's exit
//! status and its output. Status 3 means that the bot could not play, and 130 that it was
//! interrupted.

use std::time::Duration;

use axum::Router;
use axum::routing::{get, post};
use http::StatusCode;
use serde_json::json;

use crate::harness::{Home, RemoteDriver, Running, Server, eventually};
use crate::hub::Hub;

/// A password full of characters that have a special meaning in a URL.
const PASSWORD: &str = "p@ss/w#rd:100%?";
const PLAY: &str = "play --practice --no-sandbox";

/// Starts a Chrome grid that requires the user `me` with `PASSWORD`.
fn hub_with_login(slots: usize) -> Hub {
    let hub = Hub::start("chrome", slots);
    hub.state().login = Some(format!("me:{PASSWORD}"));
    hub
}

#[test]
fn the_bot_waits_in_the_queue_of_a_grid_with_a_login_and_closes_every_session() {
    let home = Home::new();
    let hub = hub_with_login(0);
    let address = format!("http://me:{PASSWORD}@{}/wd/hub", hub.address);
    let batch = home.start(&format!("{PLAY} --count 3 --jobs 2 --webdriver {address}"));
    eventually("both workers are in the queue", || hub.state().requested_browsers.len() == 2);
    hub.add_slot();

    let output = batch.finish();
    output.expect(0, &["Waiting in the queue", "no nodes"]);
    assert!(!output.stderr.contains("100%"), "a part of the password was printed");
    assert_eq!(home.records().len(), 3);
    assert_eq!(hub.open_sessions(), 0);
    assert_eq!(hub.state().refused_logins, 0);
}

#[test]
fn a_refused_login_is_not_tried_again() {
    let hub = hub_with_login(1);
    Home::new()
        .run(&format!("{PLAY} --count 3 --webdriver http://me:wrong@{}/wd/hub", hub.address))
        .expect(3, &["refused the login", "password"]);
    assert_eq!(hub.state().refused_logins, 1);
}

#[test]
fn the_proxy_is_used_for_a_remote_driver_but_not_for_one_on_loopback() {
    // Nothing listens on the driver's port 2. The grid acts as the HTTP proxy and refuses every
    // login, so the bot's error shows whether a request went through the proxy.
    let proxy = hub_with_login(1);
    let play = |host: &str| {
        let home = Home::new();
        let flags = format!("--retries 0 --webdriver http://me:wrong@{host}:2/wd/hub");
        let mut command = home.command(&format!("play --practice {flags}"));
        Running::start(command.env("HTTP_PROXY", format!("http://{}", proxy.address))).finish()
    };
    play("127.0.0.1").expect(3, &["no WebDriver answers"]);
    // The bot treats any name other than `localhost` as a remote machine.
    play("grid.localhost").expect(3, &["refused the login"]);
    assert_eq!(proxy.state().refused_logins, 1);
}

#[test]
fn a_run_switches_to_the_browser_that_joins_the_grid_and_keeps_it_after_a_restart() {
    let home = Home::new();
    let hub = Hub::start("firefox", 0);
    let batch = home.start(&format!("{PLAY} --count 2 --pause 2s --webdriver {}", hub.address));

    // The grid has no node yet, so the bot guesses Chrome. When the node joins, it asks for
    // Firefox.
    eventually("the bot is in the queue", || hub.state().requested_browsers.len() == 1);
    hub.add_slot();
    home.await_records(1);

    // The restarted grid again has no node, but this time the bot asks for Firefox at once.
    hub.restart();
    eventually("the bot is in the queue again", || hub.state().requested_browsers.len() == 3);
    hub.add_slot();

    batch.finish().expect(0, &["won 2 of 2"]);
    assert_eq!(hub.state().requested_browsers, ["chrome", "firefox", "firefox"]);
}

#[test]
fn a_queue_that_times_out_says_why_no_slot_was_free() {
    let hub = Hub::start("chrome", 2);
    hub.state().queue_timeout = Some(Duration::from_millis(200));
    let play =
        |flags| Home::new().run(&format!("play --practice --webdriver {} {flags}", hub.address));

    // The grid does not offer the requested browser, so the bot does not ask again.
    let output = play("--browser firefox");
    output.expect(3, &["Waiting in the queue", "no Firefox, only chrome", "--browser"]);
    assert_eq!(hub.state().requested_browsers.len(), 1);

    // The grid offers the browser, but other clients occupy all its slots.
    hub.state().slots.fill(Some("another".into()));
    let output = play("--retries 0");
    output.expect(3, &["no slot came free", "2 of 2 are taken"]);
    assert!(!output.stderr.contains("sandbox") && !output.stderr.contains("info:"));
}

#[cfg(unix)]
#[test]
fn a_node_at_its_session_limit_is_reported_and_does_not_delay_a_stop() {
    for browser in ["chrome", "firefox"] {
        let home = Home::new();
        let hub = Hub::start(browser, 1);
        hub.state().is_node_full = true;
        let bot = home.start(&format!("{PLAY} --webdriver {}", hub.address));
        eventually("the bot is in the queue", || hub.state().requested_browsers.len() == 1);

        let polls_before_stop = hub.times_logged("GET status");
        bot.signal("INT");
        bot.finish().expect(130, &["Waiting in the queue", "maxSessions"]);

        // If the stopping bot had waited for a session, it would have polled ten times a second.
        let polls_after_stop = hub.times_logged("GET status") - polls_before_stop;
        assert!(polls_after_stop < 10, "{:?}", hub.state().log);
    }
}

#[test]
fn a_drivers_error_is_quoted_without_the_text_that_the_grid_adds() {
    let hub = Hub::start("chrome", 1);
    let flags = format!("--retries 0 --browser-path /nowhere --webdriver {}/ui/", hub.address);
    let output = Home::new().run(&format!("{PLAY} {flags}"));
    output.expect(3, &["Chrome did not start: session not created", "/nowhere"]);
    assert!(!output.stderr.contains("new session") && !output.stderr.contains("info:"));
}

#[test]
fn if_the_browser_cannot_reach_the_practice_site_the_error_says_how_to_expose_it() {
    let hub = Hub::start("chrome", 1);
    // Chrome is made to connect to a closed port instead of 127.0.0.1, as if it ran on another
    // host.
    hub.state().chrome_argument = Some("--host-resolver-rules=MAP 127.0.0.1 127.0.0.1:2");
    let advice = ["cannot reach this machine's loopback", "practice --host", "--base-url http://"];
    let home = Home::new();
    home.run(&format!("{PLAY} --count 3 --webdriver {}", hub.address)).expect(3, &advice);
    assert_eq!(home.records()[0]["attempts"], 1);
    home.run(&format!("doctor --no-sandbox --webdriver {}", hub.address)).expect(0, &advice);
}

#[cfg(unix)]
#[test]
fn a_stop_at_any_step_before_the_first_game_leaves_no_session() {
    let hub = Hub::start("chrome", 1);
    // The delay gives the test time to interrupt the bot during each step.
    hub.state().delay = Duration::from_millis(100);
    // These are the grid's log lines from the bot's first request up to its first page load.
    let steps = [
        "GET status",
        "POST session",
        "answer to POST session",
        "POST sync",
        "POST rect",
        "POST execute",
        "POST url",
    ];
    for step in steps {
        for workers in [1, 3] {
            hub.state().log.clear();
            let home = Home::new();
            let flags = format!("--count {workers} --jobs {workers} --webdriver {}", hub.address);
            let bot = home.start(&format!("{PLAY} {flags}"));
            eventually(step, || hub.times_logged(step) > 0);
            bot.signal("INT");
            bot.finish().expect(130, &[]);

            // If the bot hung up while a browser was starting, the grid closes that browser itself.
            eventually("no browser is starting", || !hub.is_starting_a_session());
            let open_sessions = hub.open_sessions();
            assert_eq!(open_sessions, 0, "at {step} with {workers}: {:?}", hub.state().log);
        }
    }
}

/// One worker has the only slot, and the other waits in the queue. If the first closed its browser
/// while the second was still queued, the grid would start a browser for the second.
#[cfg(unix)]
#[test]
fn a_stop_leaves_the_queue_before_it_frees_a_slot() {
    let home = Home::new();
    let hub = Hub::start("chrome", 1);
    let bot = home.start(&format!("{PLAY} --count forever --jobs 2 --webdriver {}", hub.address));
    home.await_records(1);
    bot.signal("INT");
    bot.finish().expect(130, &[]);

    let granted_sessions = hub.times_logged("answer to POST session");
    assert_eq!(granted_sessions, 1);
    assert_eq!(hub.open_sessions(), 0);
}

#[test]
fn a_drivers_own_refusal_is_quoted() {
    // This geckodriver accepts no host name except `elsewhere`.
    let driver = RemoteDriver::start("geckodriver", &["--allow-hosts", "elsewhere"]);
    let by_name = driver.address.replace("127.0.0.1", "localhost");
    Home::new()
        .run(&format!("play --practice --webdriver {by_name}"))
        .expect(3, &["Invalid Host header", "--allow-hosts"]);
}

#[test]
fn a_version_mismatch_is_named() {
    // A fake chromedriver of version 114 refuses a newer Chrome, and then an older one.
    for (chrome_version, explanation) in [(150, "chromedriver is too old"), (100, "do not match")] {
        let message = format!(
            "This version of ChromeDriver only supports Chrome version 114\nCurrent browser version is {chrome_version}.0"
        );
        let refusal = json!({ "value": { "error": "session not created", "message": message } });
        let refuse = async move || (StatusCode::INTERNAL_SERVER_ERROR, refusal.to_string());
        let status = get(async || r#"{"value": {"ready": true}}"#);
        let server =
            Server::start(Router::new().route("/status", status).route("/session", post(refuse)));
        Home::new()
            .run(&format!("play --practice --webdriver {}", server.address))
            .expect(3, &[explanation, "version 114", "--driver-path"]);
    }
}

#[test]
fn the_bot_waits_for_a_busy_geckodriver_and_then_explains_why_it_gives_up() {
    let busy = get(async || r#"{"value": {"ready": false, "message": "Session already started"}}"#);
    let server = Server::start(Router::new().route("/status", busy));
    Home::new()
        .run(&format!("play --practice --timeout 1s --webdriver {}", server.address))
        .expect(3, &["to end its session", "one session at a time"]);
}
