//! Helpers for the browser tests: drivers, proxies, web servers and displays for the bot to use,
//! and a macro that runs a test in both browsers. The helpers in `common` are exported here too.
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

/// A chromedriver or geckodriver that the test has started, for the bot to use with `--webdriver`.
pub struct RemoteDriver {
    /// The driver's `HOST:PORT`.
    pub address: String,
    /// The log of chromedriver, which [`Self::sessions`] reads. For geckodriver it stays empty.
    log: tempfile::NamedTempFile,
    process: Process,
    /// The driver's standard output, which is kept open so that the driver can write to it.
    _output: BufReader<ChildStdout>,
}

impl RemoteDriver {
    /// Starts `chromedriver` or `geckodriver` with extra `flags`, and waits until it listens.
    pub fn start(program: &str, flags: &[&str]) -> Self {
        Self::start_with(program, flags, |_| {})
    }

    /// Starts the driver for `browser`, which is `chrome` or `firefox`. `prepare` can change the
    /// command before it runs, for example to set a variable.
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
        // Choose the port here. With `--port=0`, chromedriver picks a port that is free for IPv6,
        // but that may be in use for IPv4.
        command.arg(format!("--port={}", free_port())).args(flags);
        if program == "chromedriver" {
            command.arg(format!("--log-path={}", log.path().display()));
        }
        // A process group of its own lets `drop` kill the driver together with its browsers.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);

        let (process, output, port) = serve(&mut command, announced_port);
        Self { address: format!("127.0.0.1:{port}"), log, process, _output: output }
    }

    /// Sends one WebDriver request, and returns the field `value` of the response.
    pub fn ask(&self, method: &str, path: &str, body: &Value) -> Value {
        let body = body.to_string();
        let request = format!(
            "{method} {path} HTTP/1.1\r\nHost: {}\r\nContent-Length: {}\r\n\r\n{body}",
            self.address,
            body.len()
        );
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();

        // Skip the headers, which end at the first empty line.
        let mut response = BufReader::new(stream);
        for line in response.by_ref().lines() {
            if line.unwrap().is_empty() {
                break;
            }
        }
        // Read just one JSON value, because the driver keeps the connection open after it.
        let mut values = serde_json::Deserializer::from_reader(response).into_iter::<Value>();
        let mut json = values.next().unwrap().unwrap();
        json["value"].take()
    }

    /// Returns the path of each open session, such as `/session/ID`. This reads chromedriver's log,
    /// so it does not work for geckodriver.
    pub fn sessions(&self) -> Vec<String> {
        let log = String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into_owned();
        let mut paths = Vec::new();
        for line in log.lines() {
            // A new session is logged as `... [ID] RESPONSE InitSession {`.
            let Some(start) = line.strip_suffix("] RESPONSE InitSession {") else { continue };
            let id = start.rsplit('[').next().unwrap();
            let is_closed = log.contains(&format!("[{id}] COMMAND Quit"));
            if !is_closed {
                paths.push(format!("/session/{id}"));
            }
        }
        paths
    }
}

/// Returns the port in the line that a driver prints when it starts to listen. Returns `None` for
/// any other line.
fn announced_port(line: &str) -> Option<String> {
    let from_chromedriver = line.split_once("successfully on port ");
    let from_geckodriver = line.split_once("Listening on 127.0.0.1:");
    let (_, port) = from_chromedriver.or(from_geckodriver)?;
    Some(port.trim_end_matches('.').into())
}

/// Kills the driver's whole process group, so that a failed test leaves no browser running.
#[cfg(unix)]
impl Drop for RemoteDriver {
    fn drop(&mut self) {
        let Process(driver) = &self.process;
        signal("KILL", &format!("-{}", driver.id()));
    }
}

/// Starts a TCP proxy in front of the server at `url`, and returns the proxy's `HOST:PORT`.
///
/// The proxy calls `allow` with each chunk of text that a client sends. If `allow` returns false,
/// the proxy drops the connection instead of passing the chunk on.
pub fn proxy(url: &str, allow: impl Fn(&str) -> bool + Send + Sync + 'static) -> String {
    let server_address = url.replace("http://", "").replace('/', "");
    let allow = Arc::new(allow);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let Ok(server) = TcpStream::connect(&server_address) else { return };
            let from_server = server.try_clone().unwrap();
            let to_client = client.try_clone().unwrap();
            let allow = allow.clone();
            std::thread::spawn(move || relay(client, server, &*allow));
            std::thread::spawn(move || relay(from_server, to_client, |_| true));
        }
    });
    address
}

/// Copies data from one connection to another, until either closes or `allow` refuses a chunk. Then
/// it closes both connections.
fn relay(mut from: TcpStream, mut to: TcpStream, allow: impl Fn(&str) -> bool) {
    let mut buffer = [0; 65536];
    while let Ok(count) = from.read(&mut buffer) {
        let chunk = &buffer[..count];
        if chunk.is_empty() || !allow(&String::from_utf8_lossy(chunk)) {
            break;
        }
        if to.write_all(chunk).is_err() {
            break;
        }
    }
    let _ = from.shutdown(Shutdown::Both);
    let _ = to.shutdown(Shutdown::Both);
}

/// A local web server with routes that the test defines. It stops when this value is dropped.
pub struct Server {
    /// The server's `HOST:PORT`.
    pub address: String,
    _runtime: tokio::runtime::Runtime,
}

impl Server {
    /// Serves `routes` on a free port.
    pub fn start(routes: axum::Router) -> Self {
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap().to_string();
        runtime.spawn(axum::serve(listener, routes).into_future());
        Self { address, _runtime: runtime }
    }
}

/// Sends `request` to the site at `url`, which must end in `/`, and returns the response.
pub async fn forward(request: Request, url: &str) -> Response {
    // reqwest needs a TLS provider, even for plain HTTP.
    #[allow(deprecated, reason = "it is the provider that the program uses")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();

    let (head, body) = request.into_parts();
    let path_and_query = head.uri.to_string();
    let target = format!("{url}{}", path_and_query.strip_prefix('/').unwrap());
    let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
    let outgoing = client.request(head.method, target).headers(head.headers).body(body);
    let response = outgoing.send().await.unwrap();
    (response.status(), response.headers().clone(), response.bytes().await.unwrap()).into_response()
}

/// Returns a local port that is free at the moment, for a server that cannot pick one by itself.
fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Returns `127.0.0.1:PORT` with a port that is free at the moment.
pub fn free_address() -> String {
    format!("127.0.0.1:{}", free_port())
}

/// Returns the first code block in docs/live-page.md that is marked with `language`, such as `nginx`.
/// Tests use it to check the very configuration that the manual shows.
pub fn recipe(language: &str) -> String {
    let manual = include_str!("../../docs/live-page.md").replace("\r\n", "\n");
    let (_, rest) = manual.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0.into()
}

/// A virtual X display (Xvfb), for tests that need a browser window. It closes when dropped.
pub struct Screen {
    /// The value for the variable DISPLAY, such as `:1`.
    display: String,
    _server: (Process, BufReader<ChildStdout>),
}

impl Screen {
    /// Starts a display with a `size` in pixels, such as `1366x768`.
    pub fn start(size: &str) -> Self {
        let mut xvfb = Command::new("Xvfb");
        // With `-displayfd 1`, Xvfb picks a free display number and prints it.
        xvfb.args(["-displayfd", "1", "-screen", "0", &format!("{size}x24")]);
        let (process, output, display) = serve(&mut xvfb, |line| Some(format!(":{line}")));
        Self { display, _server: (process, output) }
    }

    /// Makes `command` open its browser windows on this display, instead of running headless.
    pub fn show<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command.env_remove("LIGHTUP_HEADLESS")
    }
}

/// Starts a proxy in front of `site`, and returns its `HOST:PORT`. When the bot first presses Done,
/// the proxy holds that request back, calls `act`, and then passes the request on.
pub fn at_first_done(site: &Practice, act: impl Fn() + Send + Sync + 'static) -> String {
    let first = Once::new();
    proxy(&site.url, move |request| {
        // `ready` is the form field of the Done button.
        if request.contains("&ready=") {
            first.call_once(&act);
        }
        true
    })
}

/// Turns each named function into two tests, `chrome::NAME` and `firefox::NAME`. The function gets
/// the browser's name as its argument.
macro_rules! in_both_browsers {
    ($($test:ident),*) => {
        mod chrome { $(#[test] fn $test() { super::$test("chrome") })* }
        mod firefox { $(#[test] fn $test() { super::$test("firefox") })* }
    };
}
pub(crate) use in_both_browsers;
