//! Tests of scripts/setup.sh, which installs what the bot needs.
//!
//! The script runs on a fake machine: its PATH is one temporary folder of stub programs. The stubs
//! do nothing, so nothing is really installed, and the tests check what the script says it will do.
#![cfg(target_os = "linux")]

use std::os::unix::fs::symlink;
use std::process::Command;

/// How the script ended. It writes all its messages to standard error.
struct SetupResult {
    status: i32,
    messages: String,
}

/// Runs `setup.sh ARGUMENTS` on a fake machine that has only the `installed` programs.
fn run_setup(arguments: &str, installed: &[&str]) -> SetupResult {
    let machine = tempfile::tempdir().unwrap();
    let real = |name| which::which(name).unwrap();
    symlink(real("env"), machine.path().join("env")).unwrap();
    // The script uses `grep` to detect Ubuntu and `id` to detect root. Make both checks fail.
    for name in ["grep", "id"] {
        symlink(real("false"), machine.path().join(name)).unwrap();
    }
    for name in installed {
        symlink(real("true"), machine.path().join(name)).unwrap();
    }

    let output = Command::new(real("bash"))
        .arg("scripts/setup.sh")
        .args(arguments.split(' '))
        .env_clear()
        .env("PATH", machine.path())
        .env("HOME", machine.path())
        .output()
        .unwrap();
    SetupResult {
        status: output.status.code().unwrap(),
        messages: String::from_utf8(output.stderr).unwrap(),
    }
}

#[test]
fn the_script_says_what_is_missing_and_then_installs_it() {
    let SetupResult { status, messages } =
        run_setup("chrome firefox", &["apt-get", "sudo", "cargo"]);
    assert_eq!(status, 0, "{messages}");
    for (announcement, installation) in [
        ("Chromium or its driver is missing", "chromium chromium-driver"),
        ("Firefox is missing", "firefox-esr"),
        ("geckodriver is missing", "cargo install --locked geckodriver"),
    ] {
        let Some((_, later_messages)) = messages.split_once(announcement) else {
            panic!("no {announcement:?} in:\n{messages}");
        };
        assert!(later_messages.contains(installation), "{messages}");
    }
}

#[test]
fn setup_browser_installs_chromium_if_there_is_only_a_driver() {
    let messages = run_setup("browser", &["apt-get", "sudo", "geckodriver"]).messages;
    assert!(messages.contains("chromium chromium-driver"), "{messages}");
}

#[test]
fn setup_browser_does_nothing_if_there_is_a_browser_without_a_driver() {
    let result = run_setup("browser", &["firefox"]);
    assert_eq!(result.status, 0);
    assert_eq!(result.messages, "");
}

#[test]
fn without_sudo_the_script_prints_the_command_to_run_as_root() {
    let SetupResult { status, messages } = run_setup("firefox", &["apt-get"]);
    assert_eq!(status, 3, "{messages}");
    assert!(messages.contains("As root, run: apt-get install"), "{messages}");
    assert!(messages.contains("firefox-esr"), "{messages}");
}
