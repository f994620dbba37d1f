//! Tests how the bot downloads a driver (chromedriver or geckodriver), using mirrors and proxies on
//! loopback.
//!
//! Most mirrors here serve a fake driver, which prints [`HAS_RUN`] and exits. The bot then fails
//! with status 3 and quotes that output. So `expect(3, &[HAS_RUN])` means that the download
//! succeeded.

use std::fs;
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use crate::drivers::{Machine, chrome_release};
use crate::harness::in_both_browsers;

in_both_browsers!(
    a_missing_or_stale_driver_is_fetched_once,
    a_bad_download_is_reported_and_not_cached,
    a_cached_driver_that_is_damaged_or_does_not_suit_is_fetched_again
);

/// The text that the fake driver prints instead of starting.
const HAS_RUN: &str = "the fetched one has run";

/// Returns a shell script that claims the right driver version for this browser. Run in any other
/// way than with `--version`, it only prints [`HAS_RUN`].
fn fake_driver(browser: &str) -> Vec<u8> {
    let version = match browser {
        "chrome" => format!("{}.0.1.2", chrome_release()),
        _ => "0.37.1".into(),
    };
    format!("#!/bin/sh\n[ \"$1\" = --version ] && exec echo {version}; echo {HAS_RUN}").into()
}

/// Returns the bot's arguments for one game with this driver mirror.
fn play_with_mirror(browser: &str, mirror: &str) -> String {
    format!("play --practice --browser {browser} --driver-mirror {mirror}")
}

/// Builds the archive that the official host has at `path`, with `program` as the driver. The
/// archive also has a licence file, which the bot must not unpack.
fn archive(path: &str, program: &[u8]) -> Vec<u8> {
    let file_name = path.rsplit('/').next().unwrap();
    match file_name.strip_suffix(".zip") {
        Some(folder) => chromedriver_zip(folder, program),
        None => geckodriver_tar_gz(program),
    }
}

fn chromedriver_zip(folder: &str, program: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let uncompressed =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in [("LICENSE", &b"text"[..]), ("chromedriver", program)] {
        zip.start_file(format!("{folder}/{name}"), uncompressed).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn geckodriver_tar_gz(program: &[u8]) -> Vec<u8> {
    let gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    let mut tar = tar::Builder::new(gzip);
    for (name, bytes) in [("LICENSE", &b"text"[..]), ("geckodriver", program)] {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, bytes).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

/// Starts a TCP server that calls `serve` for each connection, and returns its host and port.
fn listen(serve: impl Fn(TcpStream) -> io::Result<()> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for connection in listener.incoming().flatten() {
            // The bot may hang up early, which is not a failure of the test.
            let _ = serve(connection);
        }
    });
    address
}

/// Starts an HTTPS server with a self-signed certificate. `answer` builds the raw response for a
/// path. Returns the server's host and port, and its certificate as PEM.
pub fn serve_with_own_certificate(answer: fn(&str) -> Vec<u8>) -> (String, String) {
    #[allow(deprecated, reason = "the other provider takes minutes to build")]
    let provider = rustls::crypto::ring::default_provider();
    let self_signed = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = self_signed.signing_key.serialize_der().try_into().unwrap();
    let config = rustls::ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![self_signed.cert.der().clone()], key)
        .unwrap();
    let config = Arc::new(config);

    let address = listen(move |stream| {
        let connection = rustls::ServerConnection::new(config.clone()).unwrap();
        reply(rustls::StreamOwned::new(connection, stream), answer)
    });
    (address, self_signed.cert.pem())
}

/// Reads one HTTP request, and sends the raw response that `answer` builds for its path.
fn reply(mut stream: impl Read + Write, answer: impl Fn(&str) -> Vec<u8>) -> io::Result<()> {
    let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    // The first line is `GET /path HTTP/1.1`.
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
    stream.write_all(&answer(path))?;
    stream.flush()
}

/// Builds a raw HTTP response. `announced_length` may deliberately differ from the body's length.
fn response(status: u16, announced_length: usize, body: &[u8]) -> Vec<u8> {
    let head = format!(
        "HTTP/1.1 {status} \r\nConnection: close\r\nContent-Length: {announced_length}\r\n\r\n"
    );
    [head.as_bytes(), body].concat()
}

fn ok_response(body: impl AsRef<[u8]>) -> Vec<u8> {
    response(200, body.as_ref().len(), body.as_ref())
}

fn not_found() -> Vec<u8> {
    response(404, 0, b"")
}

/// A server from which the bot can download drivers.
struct Mirror {
    url: String,
    requested_archives: Arc<Mutex<Vec<String>>>,
}

impl Mirror {
    /// Starts a mirror. `answer` builds the raw response for the path of an archive.
    ///
    /// The mirror itself answers the `LATEST_RELEASE_` requests, which ask for a chromedriver
    /// version. It knows only major versions, as the official host does for a Chromium from a
    /// distribution.
    fn start(answer: impl Fn(&str) -> Vec<u8> + Send + 'static) -> Self {
        let requested_archives = Arc::new(Mutex::new(Vec::new()));
        let log = requested_archives.clone();
        let address = listen(move |stream| {
            reply(stream, |path| match path.split_once("LATEST_RELEASE_") {
                Some((_, version)) if version.contains('.') => not_found(),
                Some((_, major)) => ok_response(format!("{major}.0.1.2\n")),
                None => {
                    log.lock().unwrap().push(path.to_owned());
                    answer(path)
                }
            })
        });
        Self { url: format!("http://{address}"), requested_archives }
    }

    /// Starts a mirror whose archives all contain `program`.
    fn serving(program: Vec<u8>) -> Self {
        Self::start(move |path| ok_response(archive(path, &program)))
    }

    /// Returns the path of each request for an archive so far.
    fn requested_archives(&self) -> Vec<String> {
        self.requested_archives.lock().unwrap().clone()
    }
}

fn a_missing_or_stale_driver_is_fetched_once(browser: &str) {
    let (driver_name, old_version) = match browser {
        "chrome" => ("chromedriver", "114.0.1"),
        _ => ("geckodriver", "0.30.0"),
    };
    for (installed_version, reason) in [(None, "was not found"), (Some(old_version), "is too old")]
    {
        let machine = Machine::new();
        if let Some(version) = installed_version {
            machine.install_driver(driver_name, version);
        }
        let mirror = Mirror::serving(fake_driver(browser));
        let play = play_with_mirror(browser, &format!("{}/drivers", mirror.url));

        // Two workers need the driver at the same time, and then a second run needs it.
        let first_run = machine.run(&format!("{play} --count 2 --jobs 2"), &[]);
        first_run.expect(3, &[reason, "is fetched", HAS_RUN]);
        let second_run = machine.run(&play, &[]);
        second_run.expect(3, &[HAS_RUN]);
        assert!(!second_run.stderr.contains("is fetched"));

        let requested = mirror.requested_archives();
        assert!(requested.len() == 1 && requested[0].starts_with("/drivers/"), "{requested:?}");
        assert_eq!(machine.cached_files().len(), 1);
    }
}

#[test]
fn a_fetched_driver_wins_a_game() {
    let real_driver = fs::read(which::which("chromedriver").unwrap()).unwrap();
    let mirror = Mirror::serving(real_driver);
    let play = play_with_mirror("chrome", &mirror.url);
    Machine::new().run(&play, &[]).expect(0, &["is fetched", "won"]);
}

fn a_bad_download_is_reported_and_not_cached(browser: &str) {
    const ONE_GIB: usize = 1 << 30;
    let machine = Machine::new();
    let assert_fails_with = |cause: &str, mirror: Mirror| {
        machine.run(&play_with_mirror(browser, &mirror.url), &[]).expect(3, &[cause, "Install"]);
        assert!(machine.cached_files().is_empty());
    };

    let truncated = Mirror::start(|_| response(200, 1000, &[0; 10]));
    assert_fails_with("end of file", truncated);
    let too_large = Mirror::start(|_| response(200, ONE_GIB, b""));
    assert_fails_with("over the limit", too_large);
    let login_page = Mirror::start(|_| ok_response("<h1>Log in to this network</h1>"));
    assert_fails_with("not the expected archive", login_page);
    let broken_driver = Mirror::serving("#!/bin/sh\necho no libc >&2".into());
    assert_fails_with("does not run: no libc", broken_driver);
    let wrong_version = Mirror::serving("#!/bin/sh\necho 2.46.1".into());
    assert_fails_with("has version 2.46.1", wrong_version);
}

fn a_cached_driver_that_is_damaged_or_does_not_suit_is_fetched_again(browser: &str) {
    let machine = Machine::new();
    let mirror = Mirror::serving(fake_driver(browser));
    let play = play_with_mirror(browser, &mirror.url);
    machine.run(&play, &[]).expect(3, &[HAS_RUN]);

    for (content, fault) in [("", "does not run"), ("#!/bin/sh\necho 2.46.1", "version 2.46.1")] {
        fs::write(&machine.cached_files()[0], content).unwrap();
        machine.run(&play, &[]).expect(3, &[fault, "is fetched", HAS_RUN]);
    }
    assert_eq!(mirror.requested_archives().len(), 3);
}

/// Starts a chromedriver mirror that has no `LATEST_RELEASE_` files, and returns its address. It
/// has only the archives whose path starts with `archive_prefix`, and optionally a list of builds.
fn mirror_without_latest_release(builds: Option<Value>, archive_prefix: String) -> String {
    listen(move |stream| {
        reply(stream, |path| {
            if let Some(builds) = &builds
                && path.ends_with("per-build.json")
            {
                ok_response(builds.to_string())
            } else if path.starts_with(&archive_prefix) {
                ok_response(archive(path, &fake_driver("chrome")))
            } else {
                not_found()
            }
        })
    })
}

#[test]
fn from_a_list_of_builds_the_newest_of_chromes_release_is_fetched() {
    let release = chrome_release();
    let newest = format!("{release}.0.10.1");
    let builds = json!({ "builds": {
        "older": { "version": format!("{release}.0.9.1") },
        "newest": { "version": newest },
        "of the next release": { "version": format!("{}.0.1.1", release + 1) },
    } });
    let address = mirror_without_latest_release(Some(builds), format!("/{newest}/"));
    Machine::new().run(&play_with_mirror("chrome", &address), &[]).expect(3, &[HAS_RUN]);
}

#[test]
fn from_a_mirror_with_only_archives_chromes_own_version_is_fetched() {
    let address = mirror_without_latest_release(None, format!("/{}.", chrome_release()));
    Machine::new().run(&play_with_mirror("chrome", &address), &[]).expect(3, &[HAS_RUN]);
}

#[test]
fn a_redirect_to_https_is_followed_only_if_the_certificate_is_trusted() {
    let (https_address, certificate) =
        serve_with_own_certificate(|path| ok_response(archive(path, &fake_driver("firefox"))));
    let target = https_address.clone();
    let mirror = Mirror::start(move |path| {
        format!("HTTP/1.1 301 \r\nLocation: https://{target}{path}\r\nContent-Length: 0\r\n\r\n")
            .into()
    });
    let machine = Machine::new();
    let play = play_with_mirror("firefox", &mirror.url);

    // Neither the download nor a ping accepts the self-signed certificate.
    machine.run(&play, &[]).expect(3, &["certificate"]);
    let doctor = format!("doctor --driver-path nowhere --ping https://{https_address}/");
    machine.run(&doctor, &[]).expect(3, &["unknown certificate authority"]);

    // The download works once the user trusts the certificate.
    machine.home.write("trusted.pem", certificate);
    machine.run(&play, &[("SSL_CERT_FILE", "trusted.pem")]).expect(3, &[HAS_RUN]);
}

#[test]
fn a_very_slow_download_times_out() {
    // The server announces a megabyte, and then sends 20 bytes a second.
    let address = listen(|mut stream| {
        reply(&stream, |_| response(200, 1024 * 1024, b""))?;
        loop {
            stream.write_all(b".")?;
            std::thread::sleep(Duration::from_millis(50));
        }
    });
    // A download may take ten times as long as `--timeout`.
    let play = format!("{} --timeout 1s", play_with_mirror("firefox", &address));
    Machine::new().run(&play, &[]).expect(3, &["took more than 10 s"]);
}

#[test]
fn a_download_goes_through_the_proxy_and_offline_forbids_it() {
    let machine = Machine::new();
    // This server acts as the HTTP proxy, and answers each request itself with an empty file.
    let proxy = Mirror::start(|_| ok_response(""));
    let variables = [("HTTP_PROXY", proxy.url.as_str())];
    let play = "play --practice --browser firefox";

    machine.run(&format!("{play} --offline"), &variables).expect(3, &["turned off"]);
    assert!(proxy.requested_archives().is_empty());

    // The tests' default mirror is 127.0.0.1:2, where nothing listens.
    machine.run(play, &variables).expect(3, &["not the expected archive"]);
    assert!(proxy.requested_archives()[0].starts_with("http://127.0.0.1:2/v0."));
}

#[test]
fn a_download_goes_through_a_socks_proxy() {
    // These are messages of SOCKS 5. 127.0.0.1:2 is the tests' default mirror, where nothing
    // listens.
    const NO_LOGIN_NEEDED: [u8; 2] = [5, 0];
    const CONNECT_TO_MIRROR: [u8; 10] = [5, 1, 0, 1, 127, 0, 0, 1, 0, 2];
    const CONNECTED: [u8; 10] = [5, 0, 0, 1, 127, 0, 0, 1, 0, 2];

    // The proxy only pretends to connect to the mirror, and then serves the archive itself.
    let proxy = listen(|mut stream| {
        let mut greeting = [0; 3];
        stream.read_exact(&mut greeting)?;
        stream.write_all(&NO_LOGIN_NEEDED)?;

        let mut request = [0; 10];
        stream.read_exact(&mut request)?;
        assert_eq!(request, CONNECT_TO_MIRROR);
        stream.write_all(&CONNECTED)?;
        reply(stream, |path| ok_response(archive(path, &fake_driver("firefox"))))
    });
    let proxy_url = format!("socks5://{proxy}");
    let variables = [("ALL_PROXY", proxy_url.as_str())];
    Machine::new().run("play --practice --browser firefox", &variables).expect(3, &[HAS_RUN]);
}
