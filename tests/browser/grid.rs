//! Grids, and drivers that refuse.

use std::time::Duration;

use axum::Router;
use axum::routing::{get, post};
use http::StatusCode;
use serde_json::json;

use crate::harness::{Home, RemoteDriver, Running, Server, eventually};
use crate::hub::Hub;

const PASSWORD: &str = "p@ss/w#rd:100%?";
const PLAY: &str = "play --practice --no-sandbox";

fn with_login(slots: usize) -> Hub {
    let hub = Hub::start("chrome", slots);
    hub.state().login = Some(format!("me:{PASSWORD}"));
    hub
}

#[test]
fn it_waits_its_turn_on_a_full_grid_with_a_login_and_leaves_no_session() {
    let home = Home::new();
    let hub = with_login(0);
    let address = format!("http://me:{PASSWORD}@{}/wd/hub", hub.address);
    let batch = home.start(&format!("{PLAY} --count 3 --jobs 2 --webdriver {address}"));
    eventually("both jobs are in the queue", || hub.state().asked.len() == 2);
    hub.state().slots.push(None);
    let output = batch.finish();
    assert!(!output.expect(0, &["Waiting in the queue", "no nodes"]).stderr.contains("100%"));
    assert_eq!((home.records().len(), hub.open_sessions()), (3, 0));
    assert_eq!(hub.state().refused, 0);
}

#[test]
fn a_refused_login_is_not_tried_again() {
    let hub = with_login(1);
    Home::new()
        .run(&format!("{PLAY} --count 3 --webdriver http://me:wrong@{}/wd/hub", hub.address))
        .expect(3, &["refused the login", "password"]);
    assert_eq!(hub.state().refused, 1);
}

#[test]
fn a_proxy_carries_the_requests_to_another_machine_and_not_those_to_this_one() {
    let proxy = with_login(1);
    let play = |host: &str| {
        let home = Home::new();
        let flags = format!("--retries 0 --webdriver http://me:wrong@{host}:2/wd/hub");
        let mut command = home.command(&format!("play --practice {flags}"));
        Running::start(command.env("HTTP_PROXY", format!("http://{}", proxy.address))).finish()
    };
    play("127.0.0.1").expect(3, &["no WebDriver answers"]);
    // The bot takes this name for another machine's.
    play("grid.localhost").expect(3, &["refused the login"]);
    assert_eq!(proxy.state().refused, 1);
}

#[test]
fn a_run_takes_the_browser_that_joins_and_keeps_it_through_a_restart() {
    let home = Home::new();
    let hub = Hub::start("firefox", 0);
    let batch = home.start(&format!("{PLAY} --count 2 --pause 2s --webdriver {}", hub.address));
    eventually("it is in the queue", || hub.state().asked.len() == 1);
    hub.state().slots.push(None);
    home.await_records(1);
    hub.restart();
    eventually("it is in the queue again", || hub.state().asked.len() == 3);
    hub.state().slots.push(None);
    batch.finish().expect(0, &["won 2 of 2"]);
    assert_eq!(hub.state().asked, ["chrome", "firefox", "firefox"]);
}

#[test]
fn a_queue_that_times_out_says_what_the_grid_lacks() {
    let hub = Hub::start("chrome", 2);
    hub.state().queue_time = Some(Duration::from_millis(200));
    let play =
        |flags| Home::new().run(&format!("play --practice --webdriver {} {flags}", hub.address));
    let output = play("--browser firefox");
    output.expect(3, &["Waiting in the queue", "no Firefox, only chrome", "--browser"]);
    assert_eq!(hub.state().asked.len(), 1);

    hub.state().slots.fill(Some("another".into()));
    let output = play("--retries 0");
    output.expect(3, &["no slot came free", "2 of 2 are taken"]);
    assert!(!output.stderr.contains("sandbox") && !output.stderr.contains("info:"));
}

#[cfg(unix)]
#[test]
fn a_node_that_is_full_by_its_max_sessions_is_named_and_a_stop_does_not_wait_for_it() {
    for browser in ["chrome", "firefox"] {
        let home = Home::new();
        let hub = Hub::start(browser, 1);
        hub.state().is_node_full = true;
        let bot = home.start(&format!("{PLAY} --webdriver {}", hub.address));
        let polls = || hub.state().steps.iter().filter(|step| *step == "GET status").count();
        eventually("it is in the queue", || hub.state().asked.len() == 1);
        let polls_before_stop = polls();
        bot.signal("INT");
        bot.finish().expect(130, &["Waiting in the queue", "maxSessions"]);
        // A stop that waits for a session asks for the status ten times a second.
        assert!(polls() - polls_before_stop < 10, "{:?}", hub.state().steps);
    }
}

#[test]
fn a_browser_that_fails_on_a_grid_is_quoted_without_the_wrapping() {
    let hub = Hub::start("chrome", 1);
    let flags = format!("--retries 0 --browser-path /nowhere --webdriver {}/ui/", hub.address);
    let output = Home::new().run(&format!("{PLAY} {flags}"));
    output.expect(3, &["Chrome did not start: session not created", "/nowhere"]);
    assert!(!output.stderr.contains("new session") && !output.stderr.contains("info:"));
}

#[test]
fn a_browser_that_cannot_reach_the_loopback_gets_the_commands_that_work() {
    let hub = Hub::start("chrome", 1);
    hub.state().argument = Some("--host-resolver-rules=MAP 127.0.0.1 127.0.0.1:2");
    let words = ["cannot reach this machine's loopback", "practice --host", "--base-url http://"];
    let home = Home::new();
    home.run(&format!("{PLAY} --count 3 --webdriver {}", hub.address)).expect(3, &words);
    assert_eq!(home.records()[0]["attempts"], 1);
    home.run(&format!("doctor --no-sandbox --webdriver {}", hub.address)).expect(0, &words);
}

#[cfg(unix)]
#[test]
fn a_stop_at_any_step_before_the_first_game_leaves_no_session() {
    let hub = Hub::start("chrome", 1);
    hub.state().delay = Duration::from_millis(100);
    let steps = [
        "GET status",
        "POST session",
        "answer to POST session",
        "POST sync",
        "POST rect",
        "POST execute",
        "POST url",
    ];
    for (step, jobs) in steps.iter().flat_map(|step| [(step, 1), (step, 3)]) {
        hub.state().steps.clear();
        let home = Home::new();
        let bot =
            home.start(&format!("{PLAY} --count {jobs} --jobs {jobs} --webdriver {}", hub.address));
        eventually(step, || hub.state().steps.iter().any(|seen| seen == step));
        bot.signal("INT");
        bot.finish().expect(130, &[]);
        // The grid itself ends a session that it was still making.
        eventually("the grid is at rest", || !hub.state().slots.contains(&Some("reserved".into())));
        assert_eq!(hub.open_sessions(), 0, "at {step} with {jobs}: {:?}", hub.state().steps);
    }
}

#[cfg(unix)]
#[test]
fn a_stop_leaves_the_queue_before_it_frees_a_slot() {
    let home = Home::new();
    let hub = Hub::start("chrome", 1);
    let bot = home.start(&format!("{PLAY} --count forever --jobs 2 --webdriver {}", hub.address));
    home.await_records(1);
    bot.signal("INT");
    bot.finish().expect(130, &[]);
    let granted = hub.state().steps.iter().filter(|step| *step == "answer to POST session").count();
    assert_eq!((granted, hub.open_sessions()), (1, 0));
}

#[test]
fn a_drivers_own_refusal_is_quoted() {
    let driver = RemoteDriver::start("geckodriver", &["--allow-hosts", "elsewhere"]);
    let by_name = driver.address.replace("127.0.0.1", "localhost");
    Home::new()
        .run(&format!("play --practice --webdriver {by_name}"))
        .expect(3, &["Invalid Host header", "--allow-hosts"]);
}

#[test]
fn a_version_mismatch_is_named() {
    for (browser, words) in [(150, "chromedriver is too old"), (100, "do not match")] {
        let message = format!(
            "This version of ChromeDriver only supports Chrome version 114\nCurrent browser version is {browser}.0"
        );
        let refusal = json!({ "value": { "error": "session not created", "message": message } });
        let refuse = async move || (StatusCode::INTERNAL_SERVER_ERROR, refusal.to_string());
        let status = get(async || r#"{"value": {"ready": true}}"#);
        let server =
            Server::start(Router::new().route("/status", status).route("/session", post(refuse)));
        Home::new()
            .run(&format!("play --practice --webdriver {}", server.address))
            .expect(3, &[words, "version 114", "--driver-path"]);
    }
}

#[test]
fn a_geckodriver_that_keeps_its_session_is_waited_for_and_then_named() {
    let busy = get(async || r#"{"value": {"ready": false, "message": "Session already started"}}"#);
    let server = Server::start(Router::new().route("/status", busy));
    Home::new()
        .run(&format!("play --practice --timeout 1s --webdriver {}", server.address))
        .expect(3, &["to end its session", "one session at a time"]);
}
