//! Fetching a driver, from mirrors and through proxies on loopback.

use std::fs;
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;

use crate::drivers::{Machine, chrome_release};
use crate::harness::in_both_browsers;

in_both_browsers!(
    a_missing_or_stale_driver_is_fetched_once,
    a_bad_download_leaves_nothing,
    a_cached_driver_that_is_damaged_or_does_not_suit_is_fetched_again
);

/// What the program of [`driver`] prints in place of starting, which ends the bot with status 3.
const HAS_RUN: &str = "the fetched one has run";

/// A program that tells the version which suits this browser.
fn driver(browser: &str) -> Vec<u8> {
    let version = match browser {
        "chrome" => format!("{}.0.1.2", chrome_release()),
        _ => "0.37.1".into(),
    };
    format!("#!/bin/sh\n[ \"$1\" = --version ] && exec echo {version}; echo {HAS_RUN}").into()
}

fn play(browser: &str, mirror: &str) -> String {
    format!("play --practice --browser {browser} --driver-mirror {mirror}")
}

/// The archive at `path`, with this program in it, and a file that must not be unpacked.
fn archive(path: &str, program: &[u8]) -> Vec<u8> {
    if let Some(stem) = path.rsplit('/').next().unwrap().strip_suffix(".zip") {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        for (name, bytes) in [("LICENSE", &b"text"[..]), ("chromedriver", program)] {
            zip.start_file(format!("{stem}/{name}"), stored).unwrap();
            zip.write_all(bytes).unwrap();
        }
        return zip.finish().unwrap().into_inner();
    }
    let mut tar =
        tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none()));
    for (name, bytes) in [("LICENSE", &b"text"[..]), ("geckodriver", program)] {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, bytes).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

/// Serves each connection with `serve`, and returns its address.
fn listen(serve: impl Fn(TcpStream) -> io::Result<()> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || listener.incoming().flatten().for_each(|peer| drop(serve(peer))));
    address
}

/// Serves HTTPS with a certificate that nobody trusts. Returns its address, and that certificate.
pub fn serve_with_own_certificate(answer: fn(&str) -> Vec<u8>) -> (String, String) {
    #[allow(deprecated, reason = "the other provider takes minutes to build")]
    let provider = rustls::crypto::ring::default_provider();
    let own = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = own.signing_key.serialize_der().try_into().unwrap();
    let config = rustls::ServerConfig::builder_with_provider(provider.into());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![own.cert.der().clone()], key).unwrap());
    let address = listen(move |stream| {
        let connection = rustls::ServerConnection::new(config.clone()).unwrap();
        reply(rustls::StreamOwned::new(connection, stream), answer)
    });
    (address, own.cert.pem())
}

/// Reads an HTTP request, and sends what `answer` makes of its path.
fn reply(mut stream: impl Read + Write, answer: impl Fn(&str) -> Vec<u8>) -> io::Result<()> {
    let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
    stream.write_all(&answer(path))?;
    stream.flush()
}

fn response(status: u16, length: usize, body: &[u8]) -> Vec<u8> {
    let head =
        format!("HTTP/1.1 {status} \r\nConnection: close\r\nContent-Length: {length}\r\n\r\n");
    [head.as_bytes(), body].concat()
}

fn whole(body: impl AsRef<[u8]>) -> Vec<u8> {
    response(200, body.as_ref().len(), body.as_ref())
}

/// Its address, and the archives that were asked for. Like the real host for a Chromium, it knows
/// only the major version.
fn mirror(answer: impl Fn(&str) -> Vec<u8> + Send + 'static) -> (String, Arc<Mutex<Vec<String>>>) {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = asked.clone();
    let address = listen(move |stream| {
        reply(stream, |path| match path.split_once("LATEST_RELEASE_") {
            Some((_, version)) if version.contains('.') => response(404, 0, b""),
            Some((_, major)) => whole(format!("{major}.0.1.2\n")),
            None => {
                log.lock().unwrap().push(path.to_owned());
                answer(path)
            }
        })
    });
    (format!("http://{address}"), asked)
}

fn a_missing_or_stale_driver_is_fetched_once(browser: &str) {
    let (name, old) = match browser {
        "chrome" => ("chromedriver", "114.0.1"),
        _ => ("geckodriver", "0.30.0"),
    };
    for lack in ["was not found", "is too old"] {
        let machine = Machine::new();
        if lack == "is too old" {
            machine.driver(name, old);
        }
        let program = driver(browser);
        let (address, asked) = mirror(move |path| whole(archive(path, &program)));
        let play = play(browser, &format!("{address}/drivers"));
        machine
            .run(&format!("{play} --count 2 --jobs 2"), &[])
            .expect(3, &[lack, "is fetched", HAS_RUN]);
        assert!(!machine.run(&play, &[]).expect(3, &[HAS_RUN]).stderr.contains("is fetched"));
        let asked = asked.lock().unwrap();
        assert!(asked.len() == 1 && asked[0].starts_with("/drivers/"), "{asked:?}");
        assert_eq!(machine.cache().len(), 1);
    }
}

#[test]
fn a_fetched_driver_wins_a_game() {
    let program = fs::read(which::which("chromedriver").unwrap()).unwrap();
    let (address, _) = mirror(move |path| whole(archive(path, &program)));
    Machine::new().run(&play("chrome", &address), &[]).expect(0, &["is fetched", "won"]);
}

fn a_bad_download_leaves_nothing(browser: &str) {
    type Answer = fn(&str) -> Vec<u8>;
    let machine = Machine::new();
    let answers: [(Answer, &str); 5] = [
        (|_| response(200, 1000, &[0; 10]), "end of file"),
        (|_| response(200, 1 << 30, b""), "over the limit"),
        (|_| whole("<h1>Log in to this network</h1>"), "not the expected archive"),
        (|path| whole(archive(path, b"#!/bin/sh\necho no libc >&2")), "does not run: no libc"),
        (|path| whole(archive(path, b"#!/bin/sh\necho 2.46.1")), "has version 2.46.1"),
    ];
    for (answer, cause) in answers {
        machine.run(&play(browser, &mirror(answer).0), &[]).expect(3, &[cause, "Install"]);
        assert!(machine.cache().is_empty());
    }
}

fn a_cached_driver_that_is_damaged_or_does_not_suit_is_fetched_again(browser: &str) {
    let machine = Machine::new();
    let program = driver(browser);
    let (address, asked) = mirror(move |path| whole(archive(path, &program)));
    let play = play(browser, &address);
    machine.run(&play, &[]).expect(3, &[HAS_RUN]);
    for (content, fault) in [("", "does not run"), ("#!/bin/sh\necho 2.46.1", "version 2.46.1")] {
        fs::write(&machine.cache()[0], content).unwrap();
        machine.run(&play, &[]).expect(3, &[fault, "is fetched", HAS_RUN]);
    }
    assert_eq!(asked.lock().unwrap().len(), 3);
}

#[test]
fn a_mirror_without_latest_release_files_serves() {
    let release = chrome_release();
    let build = |version: String| json!({ "version": version });
    let list = json!({ "builds": {
        "a": build(format!("{release}.0.9.1")),
        "b": build(format!("{release}.0.10.1")),
        "c": build(format!("{}.0.1.1", release + 1)),
    } });
    // With no list either, the browser's own version is asked for.
    for (list, folder) in
        [(Some(list), format!("/{release}.0.10.1/")), (None, format!("/{release}."))]
    {
        let address = listen(move |stream| {
            reply(stream, |path| match &list {
                Some(list) if path.ends_with("per-build.json") => whole(list.to_string()),
                _ if path.starts_with(&folder) => whole(archive(path, &driver("chrome"))),
                _ => response(404, 0, b""),
            })
        });
        Machine::new().run(&play("chrome", &address), &[]).expect(3, &[HAS_RUN]);
    }
}

#[test]
fn a_mirror_that_redirects_to_https_serves() {
    let (secure, certificate) =
        serve_with_own_certificate(|path| whole(archive(path, &driver("firefox"))));
    let target = secure.clone();
    let (address, _) = mirror(move |path| {
        format!("HTTP/1.1 301 \r\nLocation: https://{target}{path}\r\nContent-Length: 0\r\n\r\n")
            .into()
    });
    let machine = Machine::new();
    let play = play("firefox", &address);
    machine.run(&play, &[]).expect(3, &["certificate"]);
    let doctor = format!("doctor --driver-path nowhere --ping https://{secure}/");
    machine.run(&doctor, &[]).expect(3, &["unknown certificate authority"]);
    machine.0.write("trusted.pem", certificate);
    machine.run(&play, &[("SSL_CERT_FILE", "trusted.pem")]).expect(3, &[HAS_RUN]);
}

#[test]
fn a_download_that_drips_has_a_deadline() {
    let address = listen(|mut stream| {
        reply(&stream, |_| response(200, 1 << 20, b""))?;
        loop {
            stream.write_all(b".")?;
            std::thread::sleep(Duration::from_millis(50));
        }
    });
    let play = format!("{} --timeout 1s", play("firefox", &address));
    Machine::new().run(&play, &[]).expect(3, &["took more than 10 s"]);
}

#[test]
fn a_download_goes_through_the_proxy_and_offline_forbids_it() {
    let machine = Machine::new();
    let (proxy, asked) = mirror(|_| whole(""));
    let play = "play --practice --browser firefox";
    machine.run(&format!("{play} --offline"), &[("HTTP_PROXY", &proxy)]).expect(3, &["turned off"]);
    assert_eq!(asked.lock().unwrap().len(), 0);
    machine.run(play, &[("HTTP_PROXY", &proxy)]).expect(3, &["not the expected archive"]);
    assert!(asked.lock().unwrap()[0].starts_with("http://127.0.0.1:2/v0."));
}

#[test]
fn a_download_goes_through_a_socks_proxy() {
    // Version 5 with no login. It answers the request for the dead mirror itself.
    let proxy = listen(|mut stream| {
        stream.read_exact(&mut [0; 3])?;
        stream.write_all(&[5, 0])?;
        let mut connect = [0; 10];
        stream.read_exact(&mut connect)?;
        assert_eq!(connect, [5, 1, 0, 1, 127, 0, 0, 1, 0, 2]);
        stream.write_all(&[5, 0, 0, 1, 127, 0, 0, 1, 0, 2])?;
        reply(stream, |path| whole(archive(path, &driver("firefox"))))
    });
    let variables = [("ALL_PROXY", &*format!("socks5://{proxy}"))];
    Machine::new().run("play --practice --browser firefox", &variables).expect(3, &[HAS_RUN]);
}
