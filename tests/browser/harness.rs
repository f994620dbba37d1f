//! Drivers for the bot to connect to, and tests that run in both browsers.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{ChildStdout, Command};

use serde_json::Value;

pub use crate::common::*;

/// A driver that the bot is pointed at.
pub struct RemoteDriver {
    pub address: String,
    log: tempfile::NamedTempFile,
    process: (Process, BufReader<ChildStdout>),
}

impl RemoteDriver {
    pub fn start(program: &str, flags: &[&str]) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let mut command = Command::new(program);
        command.arg("--port=0").args(flags).args(
            (program == "chromedriver").then(|| format!("--log-path={}", log.path().display())),
        );
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let (process, output, port) = serve(&mut command, |line| {
            let (_, port) = line
                .split_once("successfully on port ")
                .or(line.split_once("Listening on 127.0.0.1:"))?;
            Some(port.trim_end_matches('.').into())
        });
        Self { address: format!("127.0.0.1:{port}"), log, process: (process, output) }
    }

    /// One WebDriver request. The answer's `value`.
    pub fn ask(&self, method: &str, path: &str, body: &Value) -> Value {
        use std::io::Write;
        let (mut stream, body) =
            (std::net::TcpStream::connect(&self.address).unwrap(), body.to_string());
        let request = format!(
            "{method} {path} HTTP/1.1\r\nHost: {}\r\nContent-Length: {}\r\n\r\n{body}",
            self.address,
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = BufReader::new(stream);
        answer.by_ref().lines().find(|line| line.as_ref().unwrap().is_empty());
        serde_json::Deserializer::from_reader(answer).into_iter::<Value>().next().unwrap().unwrap()
            ["value"]
            .take()
    }

    /// The paths of chromedriver's open sessions, by its log.
    pub fn sessions(&self) -> Vec<String> {
        let log = String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into_owned();
        let opened = log
            .lines()
            .filter_map(|line| line.strip_suffix("] RESPONSE InitSession {")?.rsplit('[').next());
        opened
            .filter(|id| !log.contains(&format!("[{id}] COMMAND Quit")))
            .map(|id| format!("/session/{id}"))
            .collect()
    }
}

/// A test that fails must not leave the driver's browser behind.
#[cfg(unix)]
impl Drop for RemoteDriver {
    fn drop(&mut self) {
        signal("KILL", &format!("-{}", self.process.0.0.id()));
    }
}

/// Runs a test's body once in each browser.
macro_rules! in_both_browsers {
    ($($test:ident),*) => {
        mod chrome { $(#[test] fn $test() { super::$test("chrome") })* }
        mod firefox { $(#[test] fn $test() { super::$test("firefox") })* }
    };
}
pub(crate) use in_both_browsers;
