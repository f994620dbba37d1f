//! What the bot says when it cannot play.

use std::fs;

use serde_json::Value;

use crate::drivers::chrome_release;
use crate::fetching::serve_with_own_certificate;
use crate::harness::{DEAD_SITE, Home, Practice, Running, eventually, in_both_browsers, signal};
use crate::odd_site::{DoneAnswer, OddSite};

in_both_browsers!(
    an_unreachable_site_is_status_3,
    ctrl_c_leaves_nothing_running,
    a_browser_that_does_not_start_is_quoted,
    a_long_tmpdir_and_a_home_that_cannot_be_written_do_no_harm,
    an_untrusted_certificate_is_named,
    a_browsers_log_does_not_decide_what_its_failure_is,
    a_win_whose_picture_is_lost_to_a_crash_is_status_1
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

fn an_untrusted_certificate_is_named(browser: &str) {
    let (secure, _) = serve_with_own_certificate(|_| b"HTTP/1.1 204 \r\n\r\n".into());
    let output = Home::new()
        .run(&format!("play --retries 0 --browser {browser} --base-url https://{secure}/"));
    let code = match browser {
        "chrome" => "ERR_CERT_AUTHORITY_INVALID",
        _ => "MOZILLA_PKIX_ERROR_SELF_SIGNED_CERT",
    };
    output.expect(3, &["does not trust its certificate", code, "certificate authority"]);
    assert!(!output.stderr.contains("Check the network"), "{}", output.stderr);
}

fn a_browsers_log_does_not_decide_what_its_failure_is(browser: &str) {
    let home = Home::new();
    let names = match browser {
        "chrome" => &["chromium", "chromium-browser", "google-chrome"][..],
        _ => &["firefox-esr", "firefox"],
    };
    let real = names.iter().find_map(|name| which::which(name).ok()).unwrap();
    let fails_once = format!(
        r#"case "$*" in *version*) ;; *)
            if mkdir {:?} 2>/dev/null; then echo 'no matching font, Unsupported version' >&2; exit 1; fi
        esac
        exec {real:?} "$@""#,
        home.path("has-failed")
    );
    home.script(browser, &fails_once);
    home.run(&format!("play --practice --browser-path ./{browser}"))
        .expect(0, &["did not start", "no matching font", "trying again", "won"]);
}

#[test]
fn a_chrome_that_a_policy_keeps_from_being_driven_is_not_tried_again() {
    let home = Home::new();
    let line = "DevTools remote debugging is disallowed by the system admin.";
    let version = chrome_release();
    home.script(
        "chrome",
        &format!(
            r#"[ "$1" = --version ] && exec echo {version}.0.1
            echo >> starts; printf '%s\n' '{line}' 'no dbus' 'no GPU' 'no font' >&2; exec sleep 600"#
        ),
    );
    let output = home.run("play --practice --browser-path ./chrome");
    assert!(!output.expect(3, &[line, "--browser firefox"]).stderr.contains("no font"));
    assert_eq!(home.read("starts").lines().count(), 1);
    home.assert_nothing_is_left();
}

fn a_win_whose_picture_is_lost_to_a_crash_is_status_1(browser: &str) {
    let home = Home::new();
    // The bot sets the robot field at each look at the page. By the third look it has the verdict,
    // and waits for the lamps of a page that is slow to draw them.
    let script = "let looks = 0;
        const count = () => ++looks === 3 && report('the verdict has been read');
        if (isResult) new MutationObserver(count).observe(robot, { attributes: true });";
    let practice = Practice::start(&home, "--quirk slow-result");
    let site = OddSite::start(practice, script, DoneAnswer::Page);
    let game = home.start(&format!("play --json --browser {browser} --base-url {}", site.address));
    eventually("the verdict has been read", || !site.reports().is_empty());
    for (name, pid) in home.processes() {
        if !name.ends_with("driver") && name != "sh" {
            signal("KILL", &pid);
        }
    }
    let record = &game.finish().expect(1, &["there is no screenshot of this game"]).json()[0];
    assert_eq!((&record["outcome"], &record["screenshot"]), (&"won".into(), &Value::Null));
    site.practice.assert_polite_wins(1);
}
