//! scripts/setup.sh on a pretended new machine, whose package managers do nothing.
#![cfg(target_os = "linux")]

use std::os::unix::fs::symlink;
use std::process::Command;

/// Runs the script for `things` where only `programs` are installed. Returns its status and words.
fn setup(things: &str, programs: &[&str]) -> (i32, String) {
    let machine = tempfile::tempdir().unwrap();
    let real = |name| which::which(name).unwrap();
    symlink(real("env"), machine.path().join("env")).unwrap();
    // It is not Ubuntu, and the user is not root.
    for name in ["grep", "id"] {
        symlink(real("false"), machine.path().join(name)).unwrap();
    }
    for name in programs {
        symlink(real("true"), machine.path().join(name)).unwrap();
    }
    let output = Command::new(real("bash"))
        .arg("scripts/setup.sh")
        .args(things.split(' '))
        .env_clear()
        .envs(["PATH", "HOME"].map(|name| (name, machine.path())))
        .output()
        .unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn installs_both_browsers_with_their_drivers_and_says_so_first() {
    let (status, words) = setup("chrome firefox", &["apt-get", "sudo", "cargo"]);
    assert_eq!(status, 0, "{words}");
    for (notice, package) in [
        ("Chromium or its driver is missing", "chromium chromium-driver"),
        ("Firefox is missing", "firefox-esr"),
        ("geckodriver is missing", "cargo install --locked geckodriver"),
    ] {
        let (_, after) = words.split_once(notice).unwrap_or_else(|| panic!("{notice}:\n{words}"));
        assert!(after.contains(package), "{words}");
    }
}

#[test]
fn a_game_needs_a_browser_and_no_driver() {
    let (_, words) = setup("browser", &["apt-get", "sudo", "geckodriver"]);
    assert!(words.contains("chromium chromium-driver"), "{words}");
    assert_eq!(setup("browser", &["firefox"]), (0, String::new()));
}

#[test]
fn says_what_to_install_where_it_cannot() {
    let (status, words) = setup("firefox", &["apt-get"]);
    assert_eq!(status, 3, "{words}");
    assert!(words.contains("As root, run: apt-get install") && words.contains("firefox-esr"));
}
