//! Tests how the bot chooses among the installed browsers and drivers (chromedriver and
//! geckodriver).
//!
//! `expect(status, texts)` checks the bot's exit status and its output. Status 3 means here that no
//! browser could be started.

use std::fs;
use std::path::PathBuf;

use crate::harness::{Home, Output, Running};

/// A simulated machine that has the real browsers, but no drivers until a test installs one.
pub struct Machine {
    /// The machine's home folder. Its subfolder `bin` is the whole `PATH`.
    pub home: Home,
}

impl Machine {
    /// Fills `bin` with links to every program in `/usr/bin` except the drivers.
    pub fn new() -> Self {
        let home = Home::new();
        fs::create_dir(home.path("bin")).unwrap();
        let programs = fs::read_dir("/usr/bin").unwrap().map(|entry| entry.unwrap().path());
        for program in programs.filter(|program| !program.to_string_lossy().ends_with("driver")) {
            let link = home.path("bin").join(program.file_name().unwrap());
            std::os::unix::fs::symlink(program, link).unwrap();
        }
        Self { home }
    }

    /// Runs the bot on this machine with the arguments in `line`, and these environment variables.
    pub fn run(&self, line: &str, variables: &[(&str, &str)]) -> Output {
        let mut command = self.home.command(line);
        command.env("PATH", self.home.path("bin")).env("HOME", self.home.path(""));
        Running::start(command.envs(variables.iter().copied())).finish()
    }

    /// Installs a wrapper around the real driver `name`, which claims to have this version.
    pub fn install_driver(&self, name: &str, version: &str) {
        let real = which::which(name).unwrap();
        let script = format!(r#"[ "$1" = --version ] && exec echo {version}; exec {real:?} "$@""#);
        self.home.script(&format!("bin/{name}"), &script);
    }

    /// Returns the files in the bot's cache of downloaded drivers.
    pub fn cached_files(&self) -> Vec<PathBuf> {
        match fs::read_dir(self.home.path("cache/lightup-bot")) {
            Ok(entries) => entries.map(|entry| entry.unwrap().path()).collect(),
            Err(_) => Vec::new(),
        }
    }
}

/// Returns the major version of the real chromedriver, which is also that of the real Chrome.
pub fn chrome_release() -> u32 {
    let output = std::process::Command::new("chromedriver").arg("--version").output().unwrap();
    // The output begins like "ChromeDriver 156.0.8078.159".
    let text = String::from_utf8(output.stdout).unwrap();
    let version = text.split(' ').nth(1).unwrap();
    let (major, _) = version.split_once('.').unwrap();
    major.parse().unwrap()
}

#[test]
fn a_browser_or_a_driver_whose_version_cannot_be_read_is_skipped() {
    let machine = Machine::new();
    // Broken programs come first on the `PATH`, and working ones after them.
    let broken = "echo 'This needs a snap.' >&2; exit 1";
    machine.home.script("first/chromium", broken);
    machine.home.script("first/chromedriver", broken);
    machine.install_driver("chromedriver", &format!("{}.0.1", chrome_release()));
    let path = std::env::join_paths(["first", "bin"].map(|name| machine.home.path(name))).unwrap();

    let output = machine.run("doctor --browser chrome", &[("PATH", path.to_str().unwrap())]);
    output.expect(0, &["won"]);
    assert!(!output.stdout.contains("first/"), "{}", output.stdout);
}

#[test]
fn firefox_is_used_if_chromedriver_is_missing_and_cannot_be_downloaded() {
    let machine = Machine::new();
    machine.install_driver("geckodriver", "0.37.1");
    machine.run("play --practice", &[]).expect(0, &["none could be fetched", "using Firefox"]);
}

#[test]
fn a_driver_one_version_behind_gets_a_warning_and_a_named_driver_is_never_replaced() {
    let machine = Machine::new();
    machine.install_driver("chromedriver", &format!("{}.0.1", chrome_release() - 1));
    machine.run("doctor", &[]).expect(0, &["warning", "one version behind"]);

    // The driver that the user names is far too old, but the bot must not download another.
    machine.home.script("old/chromedriver", "echo ChromeDriver 114.0.1");
    let output = machine.run("play --practice --driver-path old/chromedriver", &[]);
    output.expect(3, &["114.0.1 is too old for Chrome"]);
    assert!(!output.stderr.contains("is fetched"));
}

/// A snap is a program in Ubuntu's sandboxed package format. The bot takes any script that mentions
/// `/snap/bin/` for the launcher of a snap.
#[test]
fn a_snap_driver_and_a_snap_browser_are_only_used_with_each_other() {
    let machine = Machine::new();
    let play = "play --practice --offline --browser firefox";

    // The ordinary Firefox does not get the snap's driver.
    let snap_driver = "echo 0.37.1 of the snap # /snap/bin/firefox.geckodriver";
    machine.home.script("bin/geckodriver", snap_driver);
    machine.run(play, &[]).expect(3, &["geckodriver was not found"]);

    // The snap's Firefox does get it. The fake driver exits, and the error quotes its output.
    machine.home.script("snap/firefox", "exit 1 # /snap/bin/firefox");
    let play_in_snap = format!("{play} --browser-path snap/firefox");
    machine.run(&play_in_snap, &[]).expect(3, &["of the snap"]);

    // The snap's Firefox does not get an ordinary driver.
    machine.install_driver("geckodriver", "0.37.1");
    machine.run(&play_in_snap, &[]).expect(3, &["a snap needs its own driver"]);
}
