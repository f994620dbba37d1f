//! Drivers and proxies for the bot to connect to, and tests that run in both browsers.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "some tests are for Linux alone"))]

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{ChildStdout, Command};
use std::sync::{Arc, Once};

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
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
        Self::start_with(program, flags, |_| {})
    }

    /// The driver of `chrome` or `firefox`. `prepare` may change its environment.
    pub fn of_browser(browser: &str, prepare: impl FnOnce(&mut Command)) -> Self {
        match browser {
            "chrome" => Self::start_with("chromedriver", &[], prepare),
            _ => Self::start_with("geckodriver", &["--websocket-port=0"], prepare),
        }
    }

    fn start_with(program: &str, flags: &[&str], prepare: impl FnOnce(&mut Command)) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let mut command = Command::new(program);
        prepare(&mut command);
        // Given port 0, chromedriver picks one that is free for IPv6, and may be taken for IPv4.
        let port = free_port();
        command.arg(format!("--port={port}")).args(flags).args(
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
        let (mut stream, body) = (TcpStream::connect(&self.address).unwrap(), body.to_string());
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

/// Relays connections to the server at `url`, and returns its own address. It asks `allow` about
/// each piece of a request, and hangs up if the answer is no.
pub fn proxy(url: &str, allow: impl Fn(&str) -> bool + Send + Sync + 'static) -> String {
    fn relay(mut from: TcpStream, mut to: TcpStream, allow: impl Fn(&str) -> bool) {
        let mut bytes = [0; 65536];
        while let Ok(count @ 1..) = from.read(&mut bytes)
            && allow(&String::from_utf8_lossy(&bytes[..count]))
            && to.write_all(&bytes[..count]).is_ok()
        {}
        let _ = (from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both));
    }
    let (behind, allow) = (url.replace("http://", "").replace('/', ""), Arc::new(allow));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let Ok(server) = TcpStream::connect(&behind) else { return };
            let back = (server.try_clone().unwrap(), client.try_clone().unwrap());
            let allow = allow.clone();
            std::thread::spawn(move || relay(client, server, &*allow));
            std::thread::spawn(move || relay(back.0, back.1, |_| true));
        }
    });
    address
}

/// A web server on loopback, for as long as this lives.
pub struct Server {
    pub address: String,
    _runtime: tokio::runtime::Runtime,
}

impl Server {
    pub fn start(routes: axum::Router) -> Self {
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap().to_string();
        runtime.spawn(axum::serve(listener, routes).into_future());
        Self { address, _runtime: runtime }
    }
}

/// Passes a request on to the site at `url`, and returns its answer.
pub async fn forward(request: Request, url: &str) -> Response {
    #[allow(deprecated, reason = "it is the provider that the program uses")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let (head, body) = request.into_parts();
    let sent = client.request(head.method, format!("{url}{}", &head.uri.to_string()[1..]));
    let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
    let answer = sent.headers(head.headers).body(body).send().await.unwrap();
    (answer.status(), answer.headers().clone(), answer.bytes().await.unwrap()).into_response()
}

/// A port on loopback, for a server that cannot be asked to pick one.
fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

pub fn free_address() -> String {
    format!("127.0.0.1:{}", free_port())
}

/// The first block of code in this language in the manual's page on servers.
pub fn recipe(language: &str) -> String {
    let manual = include_str!("../../docs/server.md").replace("\r\n", "\n");
    let (_, rest) = manual.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0.into()
}

/// A display on which windows can open, for as long as this lives.
pub struct Screen {
    display: String,
    _server: (Process, BufReader<ChildStdout>),
}

impl Screen {
    /// `size` is such as `1366x768`.
    pub fn start(size: &str) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-screen", "0", &format!("{size}x24")]);
        let (process, output, display) = serve(&mut xvfb, |line| Some(format!(":{line}")));
        Self { display, _server: (process, output) }
    }

    /// Has a command open its windows here.
    pub fn show<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command.env_remove("LIGHTUP_HEADLESS")
    }
}

/// A proxy for a site that runs `act` when the first Done is on its way, and only then lets it pass.
pub fn at_first_done(site: &Practice, act: impl Fn() + Send + Sync + 'static) -> String {
    let first = Once::new();
    proxy(&site.url, move |request| {
        if request.contains("&ready=") {
            first.call_once(&act);
        }
        true
    })
}

/// Runs a test's body once in each browser.
macro_rules! in_both_browsers {
    ($($test:ident),*) => {
        mod chrome { $(#[test] fn $test() { super::$test("chrome") })* }
        mod firefox { $(#[test] fn $test() { super::$test("firefox") })* }
    };
}
pub(crate) use in_both_browsers;
