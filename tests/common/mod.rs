//! Helpers that all the integration tests share. They run the `lightup-bot` binary as a user would.
//!
//! A test creates a [`Home`], which is a temporary folder, and runs commands in it. A command
//! either runs to its end and returns an [`Output`], or runs in the background as a [`Running`].
//! For tests that play games, [`Practice`] starts the built-in practice site as a separate process.
#![allow(dead_code, reason = "each test binary uses only some of the helpers")]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// An address at which nothing listens. Every test uses it as the default for the site and for
/// driver downloads, so that a mistake in a test cannot send a request to the real hosts.
pub const DEAD_SITE: &str = "http://127.0.0.1:2/";

/// How long [`eventually`] waits. This is generous, because tests share a machine that may be slow.
const WAIT_LIMIT: Duration = Duration::from_secs(180);

/// A temporary folder in which a test runs the binary. It is deleted when this value is dropped.
pub struct Home(TempDir);

/// The result of a command that has ended.
pub struct Output {
    /// The exit status, or -1 if a signal killed the process.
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

    /// Returns the absolute path of a file in this folder. An empty name gives the folder itself.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Returns a command that runs the binary in this folder. `line` holds the arguments, which are
    /// separated by whitespace.
    ///
    /// The command is isolated from the developer's own settings. By default it opens no window,
    /// does not pause between games, and uses [`DEAD_SITE`] instead of any real host.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lightup-bot"));
        command.args(line.split_whitespace()).current_dir(self.path("")).stdin(Stdio::null());
        #[cfg(unix)]
        reset_hangup(&mut command);

        for (name, _) in std::env::vars() {
            let is_proxy = name.to_lowercase().ends_with("_proxy");
            if name.starts_with("LIGHTUP_") || name.ends_with("DISPLAY") || is_proxy {
                command.env_remove(name);
            }
        }
        command
            .env("TMPDIR", self.path("tmp"))
            .env("TMP", self.path("tmp"))
            .env("XDG_CONFIG_HOME", self.path("xdg"))
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env("TZ", "UTC")
            .env("LIGHTUP_BASE_URL", DEAD_SITE)
            .env("LIGHTUP_DRIVER_MIRROR", DEAD_SITE)
            .env("LIGHTUP_PAUSE", "0s")
            .env("LIGHTUP_HEADLESS", "true");

        // XDG_CONFIG_HOME works only on Linux. On other systems, an empty config.toml in the
        // working folder keeps the bot from reading the developer's own file.
        if cfg!(not(target_os = "linux")) && !self.path("config.toml").exists() {
            self.write("config.toml", "");
        }
        command
    }

    /// Runs the binary to its end, with the arguments in `line`.
    pub fn run(&self, line: &str) -> Output {
        Running::start(&mut self.command(line)).finish()
    }

    /// Runs the binary to its end with this standard input. The arguments may contain spaces.
    pub fn run_with(&self, args: &[&str], stdin: &[u8]) -> Output {
        self.write("stdin", stdin);
        let stdin = File::open(self.path("stdin")).unwrap();
        Running::start(self.command("").args(args).stdin(stdin)).finish()
    }

    /// Writes a file in this folder, and creates its parent folders if necessary.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Writes an executable shell script, which can replace a browser or a driver.
    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        fs::set_permissions(self.path(name), mode).unwrap();
    }

    /// Returns the content of a text file in this folder.
    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Starts the binary in the background, with the arguments in `line`.
    pub fn start(&self, line: &str) -> Running {
        Running::start(&mut self.command(line))
    }

    /// Starts a bot with `--listen` on a free port, and waits until it listens. Returns the bot and
    /// its address, such as `127.0.0.1:41234`.
    pub fn listening(&self, line: &str) -> (Running, String) {
        let bot = self.start(&format!("{line} --listen 0"));
        // The first line of the log ends with a URL, such as `http://127.0.0.1:41234/`.
        eventually("the bot listens", || bot.stderr().contains("/\n"));
        let address = host_and_port(&bot.stderr()).to_owned();
        (bot, address)
    }

    /// Returns the records in results.jsonl. A last line that is still being written is left out.
    pub fn records(&self) -> Vec<Value> {
        let text = fs::read_to_string(self.path("results.jsonl")).unwrap_or_default();
        let end_of_complete_lines = text.rfind('\n').unwrap_or(0);
        json_lines(&text[..end_of_complete_lines])
    }

    /// Waits until results.jsonl has at least `count` records.
    pub fn await_records(&self, count: usize) {
        eventually("games are recorded", || self.records().len() >= count);
    }

    /// Returns the name and the process ID of each running driver and browser that a bot started
    /// from this folder. This works only on Linux, and finds nothing elsewhere.
    pub fn processes(&self) -> Vec<(String, String)> {
        // Each of those processes has the bot's temporary folder in its arguments or its
        // environment.
        let temp_folder = self.path("tmp/lightup-").to_string_lossy().into_owned();
        let Ok(entries) = fs::read_dir("/proc") else { return Vec::new() };

        let mut processes = Vec::new();
        for entry in entries.flatten() {
            let pid = entry.file_name().to_string_lossy().into_owned();
            if read_proc_file(&pid, "cmdline").contains(&temp_folder)
                || read_proc_file(&pid, "environ").contains(&temp_folder)
            {
                let name = read_proc_file(&pid, "comm").trim().to_owned();
                processes.push((name, pid));
            }
        }
        processes
    }

    /// Asserts that all drivers and browsers end, and that their temporary files are deleted.
    pub fn assert_nothing_is_left(&self) {
        eventually("every process has ended", || self.processes().is_empty());
        eventually("the profiles are gone", || {
            fs::read_dir(self.path("tmp")).unwrap().next().is_none()
        });
    }
}

/// Returns the text of `/proc/PID/FILE`, or an empty string if it cannot be read.
fn read_proc_file(pid: &str, file: &str) -> String {
    let bytes = fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Makes `command` start with the default handling of SIGHUP. If the tests run under `nohup`, the
/// child would otherwise ignore that signal.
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
    /// Asserts that the command exited with `status`, and that each text in `words` appears in its
    /// standard output or its standard error.
    #[track_caller]
    pub fn expect(&self, status: i32, words: &[&str]) -> &Self {
        let text = format!("{}\n{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{text}");
        for word in words {
            assert!(text.contains(word), "no {word:?} in:\n{text}");
        }
        self
    }

    /// Parses each line of the standard output as JSON.
    pub fn json(&self) -> Vec<Value> {
        json_lines(&self.stdout)
    }
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A child process that is killed when this value is dropped, so that it cannot outlive its test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A command that runs in the background, and whose output can be read while it runs.
pub struct Running {
    pub process: Process,
    /// The folder with the files `out` and `err`, which receive the two output streams.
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

    /// Returns what the process has written to its standard output so far.
    pub fn stdout(&self) -> String {
        fs::read_to_string(self.logs.path().join("out")).unwrap()
    }

    /// Returns what the process has written to its standard error so far.
    pub fn stderr(&self) -> String {
        fs::read_to_string(self.logs.path().join("err")).unwrap()
    }

    /// Sends the process the signal with this name, such as `INT`.
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        signal(name, &self.process.0.id().to_string());
    }

    /// Waits until the process ends, and returns its exit status and its output.
    pub fn finish(mut self) -> Output {
        eventually("the program ends", || self.process.0.try_wait().unwrap().is_some());
        let status = self.process.0.wait().unwrap().code().unwrap_or(-1);
        Output { status, stdout: self.stdout(), stderr: self.stderr() }
    }
}

/// Sends the signal with this name, such as `KILL`, to a process. A negative `pid` means a process
/// group. Nothing happens if the process has already ended.
#[cfg(unix)]
pub fn signal(name: &str, pid: &str) {
    Command::new("sh")
        .args(["-c", r#"kill -s "$0" -- "$1" 2>/dev/null"#, name, pid])
        .status()
        .unwrap();
}

/// Polls until `holds` returns true, and fails the test if that takes longer than [`WAIT_LIMIT`].
/// `what` describes the condition for the failure message.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < WAIT_LIMIT, "timed out waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Sends a GET request to a local server, and returns the whole response, including its status line
/// and headers. `server` is either a URL or `HOST:PORT`.
pub fn get(server: &str, path: &str) -> String {
    get_with(server, path, "")
}

/// Like [`get`], but also sends `headers`. Each header must end in `\r\n`.
pub fn get_with(server: &str, path: &str, headers: &str) -> String {
    let mut stream = TcpStream::connect(host_and_port(server)).unwrap();
    stream.write_all(format!("GET {path} HTTP/1.0\r\n{headers}\r\n").as_bytes()).unwrap();
    std::io::read_to_string(stream).unwrap()
}

/// Returns the `HOST:PORT` part of a URL. Text that is not a URL is returned unchanged.
fn host_and_port(url: &str) -> &str {
    url.split('/').nth(2).unwrap_or(url)
}

/// Starts a server, and reads its standard output until `pick` extracts a value from a line, such
/// as the server's address. Returns the process, the rest of its output, and that value.
///
/// Keep the returned reader alive, because the server may exit if it writes to a closed pipe.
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

/// A running `lightup-bot practice`. The site stops when this value is dropped.
pub struct Practice {
    /// The site's address, such as `http://127.0.0.1:41234/`.
    pub url: String,
    process: Process,
    /// The site's standard output, which has a line of JSON for each event.
    output: BufReader<ChildStdout>,
}

impl Practice {
    /// Starts the site on a free port, with extra `flags` such as `--quirk consent`.
    pub fn start(home: &Home, flags: &str) -> Self {
        Self::on_port(home, "0", flags)
    }

    /// Starts the site on a given port, with extra `flags`.
    pub fn on_port(home: &Home, port: &str, flags: &str) -> Self {
        let mut command = home.command(&format!("practice --port {port} {flags}"));
        // The site prints its URL as its first line.
        let (process, output, url) = serve(&mut command, |line| Some(line.into()));
        Self { url, process, output }
    }

    /// Stops the site, and returns the events that it printed. There is an event for each press of
    /// Done, and for each action that a bot should avoid, such as a click on an advert.
    pub fn events(mut self) -> Vec<Value> {
        drop(self.process);
        let mut text = String::new();
        self.output.read_to_string(&mut text).unwrap();
        json_lines(&text)
    }

    /// Stops the site, and asserts that the player won exactly `games` games, declared itself a
    /// robot in each, and caused no other event.
    #[track_caller]
    pub fn assert_polite_wins(self, games: usize) {
        let events = self.events();
        assert_eq!(events.len(), games, "{events:?}");
        for event in events {
            assert_eq!(event["event"], "done", "{event}");
            assert_eq!(event["won"], true, "{event}");
            assert_eq!(event["robot"], true, "{event}");
        }
    }
}
