//! What the bot says when it cannot play.

use std::fs;

use crate::harness::{DEAD_SITE, Home, Practice, Running, eventually, in_both_browsers};

in_both_browsers!(
    an_unreachable_site_is_status_3,
    ctrl_c_leaves_nothing_running,
    a_browser_that_does_not_start_is_quoted,
    a_long_tmpdir_and_a_home_that_cannot_be_written_do_no_harm
);

fn a_browser_that_does_not_start_is_quoted(browser: &str) {
    let home = Home::new();
    home.script(browser, "echo 'libgtk-3.so.0: cannot open shared object file' >&2; exit 127");
    for command in ["play --practice --retries 0", "doctor"] {
        home.run(&format!("{command} --browser-path ./{browser}"))
            .expect(3, &["did not start", "The browser said: libgtk-3.so.0: cannot open"]);
    }
}

fn a_long_tmpdir_and_a_home_that_cannot_be_written_do_no_harm(browser: &str) {
    let home = Home::new();
    let long = home.path("long".repeat(30));
    let play = || {
        let mut command = home.command(&format!("play --practice --retries 0 --browser {browser}"));
        Running::start(command.env("TMPDIR", &long).env("HOME", "/proc/none")).finish()
    };
    play().expect(3, &["temporary folder in", "longlong", "TMPDIR"]);
    fs::create_dir(&long).unwrap();
    play().expect(0, &["won"]);
}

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
fn a_driver_that_dies_at_once_is_quoted() {
    let home = Home::new();
    home.script("chromedriver", "echo 'libnss3.so is missing' >&2");
    home.run("play --practice --driver-path ./chromedriver")
        .expect(3, &["did not start", "libnss3.so is missing"]);
}
