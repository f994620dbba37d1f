//! A real ntfy server on loopback.

use std::net::TcpStream;
use std::process::Command;

use serde_json::Value;

use crate::harness::{Home, Running, eventually, free_address, get};

pub struct Ntfy {
    pub address: String,
    _server: Running,
}

impl Ntfy {
    pub fn start(home: &Home) -> Self {
        let address = free_address();
        let mut command = Self::command(home);
        command
            .args(["serve", "--listen-http", &address, "--cache-file"])
            .arg(home.path("ntfy.db"));
        // The tests poll it far more often than it allows a visitor to.
        command.args(["--visitor-request-limit-exempt-hosts", "127.0.0.1"]);
        let server = Running::start(&mut command);
        eventually("ntfy listens", || TcpStream::connect(&address).is_ok());
        Self { address, _server: server }
    }

    /// The program, with the users of this home. Anyone may use a topic that is not reserved.
    pub fn command(home: &Home) -> Command {
        let installed = concat!(env!("CARGO_MANIFEST_DIR"), "/target/ntfy/bin/ntfy");
        let mut command = Command::new(which::which("ntfy").unwrap_or(installed.into()));
        command.env("NTFY_AUTH_FILE", home.path("ntfy-users.db"));
        command
    }

    pub fn events(&self) -> Vec<Value> {
        std::thread::sleep(std::time::Duration::from_millis(100));
        let answer = get(&self.address, "/secret-topic/json?poll=1");
        answer.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    pub fn messages(&self) -> Vec<String> {
        self.events().iter().map(|event| event["message"].as_str().unwrap().to_owned()).collect()
    }
}
