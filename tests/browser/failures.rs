//! Tests of the error messages and exit statuses when the bot cannot play.
//!
//! Status 1 means that something was lost or not saved, 2 that the input was invalid, and 3 that
//! the browser or the site was unavailable. Several tests replace a browser or a driver with a
//! shell script that fails in a particular way.

use std::fs;

use serde_json::Value;

use crate::drivers::chrome_release;
use crate::fetching::serve_with_own_certificate;
use crate::harness::{DEAD_SITE, Home, Practice, Running, eventually, in_both_browsers, signal};
use crate::odd_site::{DoneAnswer, OddSite};

in_both_browsers!(
    an_unreachable_site_is_status_3,
    ctrl_c_leaves_nothing_running,
    the_error_quotes_a_browser_that_does_not_start,
    a_game_works_with_a_long_tmpdir_and_an_unwritable_home_folder,
    an_untrusted_certificate_gets_its_own_error_and_advice,
    a_failed_start_is_retried_even_if_the_log_resembles_a_permanent_error,
    a_win_whose_screenshot_is_lost_to_a_crash_is_status_1
);

fn the_error_quotes_a_browser_that_does_not_start(browser: &str) {
    let home = Home::new();
    home.script(browser, "echo 'libgtk-3.so.0: cannot open shared object file' >&2; exit 127");
    for command in ["play --practice --retries 0", "doctor"] {
        home.run(&format!("{command} --browser-path ./{browser}"))
            .expect(3, &["did not start", "The browser said: libgtk-3.so.0: cannot open"]);
    }
}

fn a_game_works_with_a_long_tmpdir_and_an_unwritable_home_folder(browser: &str) {
    let home = Home::new();
    let long = home.path("long".repeat(30));
    let play = || {
        let mut command = home.command(&format!("play --practice --retries 0 --browser {browser}"));
        Running::start(command.env("TMPDIR", &long).env("HOME", "/proc/none")).finish()
    };

    // While TMPDIR does not exist, the error names it. Once it exists, the game is won.
    play().expect(3, &["temporary folder in", "longlong", "TMPDIR"]);
    fs::create_dir(&long).unwrap();
    play().expect(0, &["won"]);
}

fn an_unreachable_site_is_status_3(browser: &str) {
    let home = Home::new();
    // Tests use an unreachable site by default. The batch must stop after its first game.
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
fn status_404_is_not_retried() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let output = home.run(&format!("play --json --base-url {}nowhere", site.url));
    output.expect(3, &["status 404", "--base-url"]);
    assert_eq!(output.json()[0]["attempts"], 1);
}

#[test]
fn the_error_says_which_browser_or_driver_is_missing() {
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
fn the_error_quotes_a_driver_that_exits_at_once() {
    let home = Home::new();
    home.script("chromedriver", "echo 'libnss3.so is missing' >&2");
    home.run("play --practice --driver-path ./chromedriver")
        .expect(3, &["did not start", "libnss3.so is missing"]);
}

fn an_untrusted_certificate_gets_its_own_error_and_advice(browser: &str) {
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

fn a_failed_start_is_retried_even_if_the_log_resembles_a_permanent_error(browser: &str) {
    let home = Home::new();
    let names = match browser {
        "chrome" => &["chromium", "chromium-browser", "google-chrome"][..],
        _ => &["firefox-esr", "firefox"],
    };
    let real = names.iter().find_map(|name| which::which(name).ok()).unwrap();

    // This wrapper fails the first time that it is started, except when asked for its version. Its
    // message has the words that a driver uses for a wrong browser or version, which is not
    // retried. Creating the folder succeeds only once, so later starts run the real browser.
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
fn a_chrome_whose_policy_forbids_remote_control_is_not_retried() {
    let home = Home::new();
    let line = "DevTools remote debugging is disallowed by the system admin.";
    let version = chrome_release();
    // This fake Chrome adds a line to the file `starts` each time it is started. It prints the
    // policy message followed by some unrelated noise, and then hangs.
    home.script(
        "chrome",
        &format!(
            r#"[ "$1" = --version ] && exec echo {version}.0.1
            echo >> starts; printf '%s\n' '{line}' 'no dbus' 'no GPU' 'no font' >&2; exec sleep 600"#
        ),
    );
    let output = home.run("play --practice --browser-path ./chrome");
    output.expect(3, &[line, "--browser firefox"]);
    assert!(!output.stderr.contains("no font"), "{}", output.stderr);
    assert_eq!(home.read("starts").lines().count(), 1);
    home.assert_nothing_is_left();
}

fn a_win_whose_screenshot_is_lost_to_a_crash_is_status_1(browser: &str) {
    let home = Home::new();
    // The browser must crash after the bot has read the verdict, but before the screenshot. The
    // quirk `slow-result` keeps the bot waiting between those two steps. The bot sets the page's
    // robot field each time it polls the page, so this script counts the polls, and reports the
    // third.
    let script = "let polls = 0;
        const count = () => {
            polls++;
            if (polls === 3) report('the verdict has been read');
        };
        if (isResult) new MutationObserver(count).observe(robot, { attributes: true });";
    let practice = Practice::start(&home, "--quirk slow-result");
    let site = OddSite::start(practice, script, DoneAnswer::Page);
    let game = home.start(&format!("play --json --browser {browser} --base-url {}", site.address));
    eventually("the verdict has been read", || !site.reports().is_empty());

    for (name, pid) in home.processes() {
        let is_browser = !name.ends_with("driver") && name != "sh";
        if is_browser {
            signal("KILL", &pid);
        }
    }
    let record = &game.finish().expect(1, &["there is no screenshot of this game"]).json()[0];
    assert_eq!(record["outcome"], "won");
    assert_eq!(record["screenshot"], Value::Null);
    site.practice.assert_polite_wins(1);
}
