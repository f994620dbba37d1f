//! Finding a browser and a driver.

use std::fs;
use std::path::PathBuf;

use crate::harness::{Home, Output, Running};

/// A home whose `PATH` has every installed program but the drivers.
pub struct Machine(pub Home);

impl Machine {
    pub fn new() -> Self {
        let home = Home::new();
        fs::create_dir(home.path("bin")).unwrap();
        let programs = fs::read_dir("/usr/bin").unwrap().map(|entry| entry.unwrap().path());
        for program in programs.filter(|program| !program.to_string_lossy().ends_with("driver")) {
            let link = home.path("bin").join(program.file_name().unwrap());
            std::os::unix::fs::symlink(program, link).unwrap();
        }
        Self(home)
    }

    pub fn run(&self, line: &str, variables: &[(&str, &str)]) -> Output {
        let mut command = self.0.command(line);
        command.env("PATH", self.0.path("bin")).env("HOME", self.0.path(""));
        Running::start(command.envs(variables.iter().copied())).finish()
    }

    /// A driver that tells this version, and is otherwise the installed one.
    pub fn driver(&self, name: &str, version: &str) {
        let real = which::which(name).unwrap();
        let script = format!(r#"[ "$1" = --version ] && exec echo {version}; exec {real:?} "$@""#);
        self.0.script(&format!("bin/{name}"), &script);
    }

    pub fn cache(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.0.path("cache/lightup-bot")).into_iter().flatten();
        files.map(|entry| entry.unwrap().path()).collect()
    }
}

pub fn chrome_release() -> u32 {
    let output = std::process::Command::new("chromedriver").arg("--version").output().unwrap();
    String::from_utf8(output.stdout).unwrap().split([' ', '.']).nth(1).unwrap().parse().unwrap()
}

#[test]
fn a_browser_or_a_driver_that_cannot_tell_its_version_is_passed_over() {
    let machine = Machine::new();
    let stub = "echo 'This needs a snap.' >&2; exit 1";
    machine.0.script("first/chromium", stub);
    machine.0.script("first/chromedriver", stub);
    machine.driver("chromedriver", &format!("{}.0.1", chrome_release()));
    let path = std::env::join_paths(["first", "bin"].map(|name| machine.0.path(name))).unwrap();
    let output = machine.run("doctor --browser chrome", &[("PATH", path.to_str().unwrap())]);
    assert!(!output.expect(0, &["won"]).stdout.contains("first/"), "{}", output.stdout);
}

#[test]
fn without_a_network_the_other_browser_plays() {
    let machine = Machine::new();
    machine.driver("geckodriver", "0.37.1");
    machine.run("play --practice", &[]).expect(0, &["none could be fetched", "using Firefox"]);
}

#[test]
fn a_driver_one_version_behind_is_a_warning_and_a_named_one_is_never_overruled() {
    let machine = Machine::new();
    machine.driver("chromedriver", &format!("{}.0.1", chrome_release() - 1));
    machine.run("doctor", &[]).expect(0, &["warning", "one version behind"]);
    machine.0.script("old/chromedriver", "echo ChromeDriver 114.0.1");
    let output = machine.run("play --practice --driver-path old/chromedriver", &[]);
    assert!(!output.expect(3, &["114.0.1 is too old for Chrome"]).stderr.contains("is fetched"));
}

#[test]
fn a_snaps_driver_is_only_for_the_snaps_browser() {
    let machine = Machine::new();
    let play = "play --practice --offline --browser firefox";
    machine.0.script("bin/geckodriver", "echo 0.37.1 of the snap # /snap/bin/firefox.geckodriver");
    machine.run(play, &[]).expect(3, &["geckodriver was not found"]);
    machine.0.script("snap/firefox", "exit 1 # /snap/bin/firefox");
    let in_snap = format!("{play} --browser-path snap/firefox");
    machine.run(&in_snap, &[]).expect(3, &["of the snap"]);
    machine.driver("geckodriver", "0.37.1");
    machine.run(&in_snap, &[]).expect(3, &["a snap needs its own driver"]);
}
