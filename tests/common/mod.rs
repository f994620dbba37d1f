//! Runs the binary in a folder of its own, and the servers that it talks to.
#![allow(dead_code, reason = "each test binary uses a part")]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// Nothing listens here. It stands in for the live site and the drivers' hosts, so that no slip in a
/// test can reach those.
pub const DEAD_SITE: &str = "http://127.0.0.1:2/";

pub struct Home(TempDir);

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Home {
    pub fn new() -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        fs::create_dir(home.path("tmp")).unwrap();
        home
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// The binary, with no setting from the environment, the checkout or the user's config folder.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lightup-bot"));
        for (name, _) in std::env::vars().filter(|(name, _)| {
            name.starts_with("LIGHTUP_")
                || name.ends_with("DISPLAY")
                || name.to_lowercase().ends_with("_proxy")
        }) {
            command.env_remove(name);
        }
        command.args(line.split_whitespace()).current_dir(self.path("")).stdin(Stdio::null());
        command.envs(["TMPDIR", "TMP"].map(|name| (name, self.path("tmp"))));
        command.env("XDG_CONFIG_HOME", self.path("xdg"));
        #[cfg(unix)]
        reset_hangup(&mut command);
        // Elsewhere the user's config folder cannot be moved, so an empty file outranks it.
        if cfg!(not(target_os = "linux")) && !self.path("config.toml").exists() {
            self.write("config.toml", "");
        }
        command
            .env("LIGHTUP_BASE_URL", DEAD_SITE)
            .env("LIGHTUP_DRIVER_MIRROR", DEAD_SITE)
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env("TZ", "UTC")
            .env("LIGHTUP_PAUSE", "0s")
            .env("LIGHTUP_HEADLESS", "true");
        command
    }

    pub fn run(&self, line: &str) -> Output {
        Running::start(&mut self.command(line)).finish()
    }

    /// For arguments with spaces in them, and for standard input.
    pub fn run_with(&self, args: &[&str], stdin: &[u8]) -> Output {
        self.write("stdin", stdin);
        let stdin = File::open(self.path("stdin")).unwrap();
        Running::start(self.command("").args(args).stdin(stdin)).finish()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Writes a shell script that can be run.
    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        fs::set_permissions(self.path(name), mode).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn start(&self, line: &str) -> Running {
        Running::start(&mut self.command(line))
    }

    /// Starts a bot with `--listen` on a free port. It also returns the host and the port.
    pub fn listening(&self, line: &str) -> (Running, String) {
        let bot = self.start(&format!("{line} --listen 0"));
        eventually("it listens", || bot.log("err").contains("/\n"));
        let address = bot.log("err").split('/').nth(2).unwrap().to_owned();
        (bot, address)
    }

    /// The whole lines of results.jsonl.
    pub fn records(&self) -> Vec<Value> {
        let text = fs::read_to_string(self.path("results.jsonl")).unwrap_or_default();
        json_lines(&text[..text.rfind('\n').unwrap_or(0)])
    }

    pub fn await_records(&self, count: usize) {
        eventually("games are recorded", || self.records().len() >= count);
    }

    /// The live drivers and browsers of this home, known by the temporary folder that they use.
    pub fn processes(&self) -> Vec<(String, String)> {
        let mark = self.path("tmp/lightup-").to_string_lossy().into_owned();
        let read = |pid: &str, file| {
            String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default())
                .into_owned()
        };
        let pids = fs::read_dir("/proc")
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name().to_string_lossy().into_owned());
        pids.filter(|pid| {
            read(pid, "cmdline").contains(&mark) || read(pid, "environ").contains(&mark)
        })
        .map(|pid| (read(&pid, "comm").trim().to_owned(), pid))
        .collect()
    }

    pub fn assert_nothing_is_left(&self) {
        eventually("every process has ended", || self.processes().is_empty());
        eventually("the profiles are gone", || {
            fs::read_dir(self.path("tmp")).unwrap().next().is_none()
        });
    }
}

/// If the tests run under `nohup`, the binary would inherit that it ignores SIGHUP.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call resets a signal in a child")]
fn reset_hangup(command: &mut Command) {
    // SAFETY: `signal` is async-signal-safe, and the closure does nothing else.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
}

impl Output {
    #[track_caller]
    pub fn expect(&self, status: i32, words: &[&str]) -> &Self {
        let text = format!("{}\n{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{text}");
        for word in words {
            assert!(text.contains(word), "no {word:?} in:\n{text}");
        }
        self
    }

    pub fn json(&self) -> Vec<Value> {
        json_lines(&self.stdout)
    }
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A child that is killed if the test ends first.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Running {
    pub process: Process,
    logs: TempDir,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let logs = tempfile::tempdir().unwrap();
        let log = |name| File::create(logs.path().join(name)).unwrap();
        Self {
            process: Process(command.stdout(log("out")).stderr(log("err")).spawn().unwrap()),
            logs,
        }
    }

    pub fn log(&self, name: &str) -> String {
        fs::read_to_string(self.logs.path().join(name)).unwrap()
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        signal(name, &self.process.0.id().to_string());
    }

    pub fn finish(mut self) -> Output {
        eventually("the program ends", || self.process.0.try_wait().unwrap().is_some());
        let status = self.process.0.wait().unwrap().code().unwrap_or(-1);
        Output { status, stdout: self.log("out"), stderr: self.log("err") }
    }
}

#[cfg(unix)]
pub fn signal(name: &str, pid: &str) {
    Command::new("sh")
        .args(["-c", r#"kill -s "$0" -- "$1" 2>/dev/null"#, name, pid])
        .status()
        .unwrap();
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(180), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// The whole answer of a server on loopback, which is given by its URL or its host and port.
pub fn get(server: &str, path: &str) -> String {
    get_with(server, path, "")
}

/// The same with `headers`, each of which ends in `\r\n`.
pub fn get_with(server: &str, path: &str, headers: &str) -> String {
    let mut stream = TcpStream::connect(server.split('/').nth(2).unwrap_or(server)).unwrap();
    stream.write_all(format!("GET {path} HTTP/1.0\r\n{headers}\r\n").as_bytes()).unwrap();
    std::io::read_to_string(stream).unwrap()
}

/// A server, and the first line of its output in which `pick` finds something.
pub fn serve(
    command: &mut Command,
    pick: impl Fn(&str) -> Option<String>,
) -> (Process, BufReader<ChildStdout>, String) {
    let mut process =
        Process(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut output = BufReader::new(process.0.stdout.take().unwrap());
    let found = output.by_ref().lines().find_map(|line| pick(&line.unwrap())).unwrap();
    (process, output, found)
}

pub struct Practice {
    pub url: String,
    process: Process,
    output: BufReader<ChildStdout>,
}

impl Practice {
    pub fn start(home: &Home, flags: &str) -> Self {
        Self::on_port(home, "0", flags)
    }

    pub fn on_port(home: &Home, port: &str, flags: &str) -> Self {
        let (process, output, url) =
            serve(&mut home.command(&format!("practice --port {port} {flags}")), |line| {
                Some(line.into())
            });
        Self { url, process, output }
    }

    /// Stops the site, and returns what it saw.
    pub fn events(mut self) -> Vec<Value> {
        drop(self.process);
        let mut text = String::new();
        self.output.read_to_string(&mut text).unwrap();
        json_lines(&text)
    }

    /// The site saw `games` wins by a declared robot, and nothing else.
    #[track_caller]
    pub fn assert_polite_wins(self, games: usize) {
        let events = self.events();
        assert_eq!(events.len(), games, "{events:?}");
        for event in events {
            assert!(
                event["event"] == "done" && event["won"] == true && event["robot"] == true,
                "{event}"
            );
        }
    }
}
