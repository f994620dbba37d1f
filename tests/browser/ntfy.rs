//! Runs a real ntfy server on loopback. ntfy is a push notification service, and tests use it to
//! see what the bot sends to `--notify`. They all post to the topic `secret-topic`.

use std::net::TcpStream;
use std::process::Command;

use serde_json::Value;

use crate::harness::{Home, Running, eventually, free_address, get};

/// A running ntfy server, which is killed when this value is dropped.
pub struct Ntfy {
    /// The server's host and port.
    pub address: String,
    _server: Running,
}

impl Ntfy {
    /// Starts a server that keeps its data in `home`, and waits until it accepts connections.
    pub fn start(home: &Home) -> Self {
        let address = free_address();
        let mut command = Self::command(home);
        command
            .args(["serve", "--listen-http", &address, "--cache-file"])
            .arg(home.path("ntfy.db"));
        // The tests poll the server far more often than its rate limit would allow.
        command.args(["--visitor-request-limit-exempt-hosts", "127.0.0.1"]);

        let server = Running::start(&mut command);
        eventually("ntfy listens", || TcpStream::connect(&address).is_ok());
        Self { address, _server: server }
    }

    /// Returns a command that runs `ntfy` with the user database in `home`. Until a test restricts
    /// a topic in that database, anyone may read it and post to it.
    pub fn command(home: &Home) -> Command {
        let installed = concat!(env!("CARGO_MANIFEST_DIR"), "/target/ntfy/bin/ntfy");
        let mut command = Command::new(which::which("ntfy").unwrap_or(installed.into()));
        command.env("NTFY_AUTH_FILE", home.path("ntfy-users.db"));
        command
    }

    /// Returns the JSON of each notification that has been posted to `secret-topic`, oldest first.
    pub fn events(&self) -> Vec<Value> {
        // The pause gives the server time to store a notification that it has only just received.
        std::thread::sleep(std::time::Duration::from_millis(100));
        let answer = get(&self.address, "/secret-topic/json?poll=1");
        answer.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    /// Returns the text of each notification that has been posted to `secret-topic`, oldest first.
    pub fn messages(&self) -> Vec<String> {
        self.events().iter().map(|event| event["message"].as_str().unwrap().to_owned()).collect()
    }
}
