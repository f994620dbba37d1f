//! Finding and fetching a driver. The mirror is on loopback, and serves the installed ones.

use std::fs;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::harness::{Home, Output, Running, in_both_browsers};

in_both_browsers!(a_missing_or_stale_driver_is_fetched_once, a_bad_download_leaves_nothing);

/// A home whose `PATH` has every installed program but the drivers.
struct Machine(Home);

impl Machine {
    fn new() -> Self {
        let home = Home::new();
        fs::create_dir(home.path("bin")).unwrap();
        let programs = fs::read_dir("/usr/bin").unwrap().map(|entry| entry.unwrap().path());
        for program in programs.filter(|it| !it.to_string_lossy().ends_with("driver")) {
            let link = home.path("bin").join(program.file_name().unwrap());
            std::os::unix::fs::symlink(program, link).unwrap();
        }
        Self(home)
    }

    fn run(&self, line: &str, variables: &[(&str, &str)]) -> Output {
        let mut command = self.0.command(line);
        command.env("PATH", self.0.path("bin")).env("HOME", self.0.path(""));
        Running::start(command.envs(variables.iter().copied())).finish()
    }

    /// A driver that tells this version, and is otherwise the installed one.
    fn driver(&self, name: &str, version: &str) {
        let real = which::which(name).unwrap();
        let script = format!(r#"[ "$1" = --version ] && exec echo {version}; exec {real:?} "$@""#);
        self.0.script(&format!("bin/{name}"), &script);
    }

    fn cache(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.0.path("cache/lightup-bot")).into_iter().flatten();
        files.map(|entry| entry.unwrap().path()).collect()
    }
}

fn driver_of(browser: &str) -> &'static str {
    if browser == "chrome" { "chromedriver" } else { "geckodriver" }
}

fn chrome_release() -> u32 {
    let output = std::process::Command::new("chromedriver").arg("--version").output().unwrap();
    String::from_utf8(output.stdout).unwrap().split([' ', '.']).nth(1).unwrap().parse().unwrap()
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

/// Its address, and the archives that were asked for. `answer` gives the length to announce and
/// the bytes to send. Like the real host for a Chromium, it knows only the major version.
fn mirror(
    answer: impl Fn(&str) -> (usize, Vec<u8>) + Send + 'static,
) -> (String, Arc<Mutex<Vec<String>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, asked) = (listener.local_addr().unwrap(), Arc::new(Mutex::new(Vec::new())));
    let log = asked.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head =
                BufReader::new(&stream).lines().map(Result::unwrap).take_while(|it| !it.is_empty());
            let path = head.collect::<Vec<_>>()[0].split(' ').nth(1).unwrap().to_owned();
            let whole = |text: String| (text.len(), text.into_bytes());
            let (status, (length, body)) = match path.split_once("LATEST_RELEASE_") {
                Some((_, version)) if version.contains('.') => (404, whole(String::new())),
                Some((_, major)) => (200, whole(format!("{major}.0.1.2\n"))),
                None => {
                    log.lock().unwrap().push(path.clone());
                    (200, answer(&path))
                }
            };
            let head = format!(
                "HTTP/1.1 {status} \r\nConnection: close\r\nContent-Length: {length}\r\n\r\n"
            );
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    (format!("http://{address}"), asked)
}

fn whole(bytes: Vec<u8>) -> (usize, Vec<u8>) {
    (bytes.len(), bytes)
}

fn a_missing_or_stale_driver_is_fetched_once(browser: &str) {
    let name = driver_of(browser);
    let (old, new) = match browser {
        "chrome" => ("114.0.1", format!("{}.0.1.2", chrome_release())),
        _ => ("0.30.0", "0.37.1".into()),
    };
    for lack in ["was not found", "is too old"] {
        let machine = Machine::new();
        if lack == "is too old" {
            machine.driver(name, old);
        }
        let program = format!(
            "#!/bin/sh\n[ \"$1\" = --version ] && exec echo {new}; echo the fetched one has run"
        );
        let (address, asked) = mirror(move |path| whole(archive(path, program.as_bytes())));
        let play = format!("play --practice --browser {browser} --driver-mirror {address}/drivers");
        machine
            .run(&format!("{play} --count 2 --jobs 2"), &[])
            .expect(3, &[lack, "is fetched", "the fetched one has run"]);
        let again = machine.run(&play, &[]);
        assert!(!again.expect(3, &["the fetched one has run"]).stderr.contains("is fetched"));
        let asked = asked.lock().unwrap();
        assert!(asked.len() == 1 && asked[0].starts_with("/drivers/"), "{asked:?}");
        assert_eq!(machine.cache().len(), 1);
    }
}

#[test]
fn a_fetched_driver_wins_a_game() {
    let program = fs::read(which::which("chromedriver").unwrap()).unwrap();
    let (address, _) = mirror(move |path| whole(archive(path, &program)));
    let play = format!("play --practice --browser chrome --driver-mirror {address}");
    Machine::new().run(&play, &[]).expect(0, &["is fetched", "won"]);
}

fn a_bad_download_leaves_nothing(browser: &str) {
    type Answer = fn(&str) -> (usize, Vec<u8>);
    let machine = Machine::new();
    let answers: [(Answer, &str); 4] = [
        (|_| (1000, vec![0; 10]), "end of file"),
        (|_| (1 << 30, Vec::new()), "over the limit"),
        (|_| whole(b"<h1>Log in to this network</h1>".into()), "not the expected archive"),
        (|path| whole(archive(path, b"#!/bin/sh\necho no libc >&2")), "does not run: no libc"),
    ];
    for (answer, cause) in answers {
        let play =
            format!("play --practice --browser {browser} --driver-mirror {}", mirror(answer).0);
        machine.run(&play, &[]).expect(3, &[cause, "Install"]);
        assert_eq!(machine.cache(), Vec::<PathBuf>::new());
    }
}

#[test]
fn a_download_goes_through_the_proxy_and_offline_forbids_it() {
    let (machine, (proxy, asked)) = (Machine::new(), mirror(|_| whole(Vec::new())));
    let play = "play --practice --browser firefox";
    machine.run(&format!("{play} --offline"), &[("HTTP_PROXY", &proxy)]).expect(3, &["turned off"]);
    assert_eq!(asked.lock().unwrap().len(), 0);
    machine.run(play, &[("HTTP_PROXY", &proxy)]).expect(3, &["not the expected archive"]);
    assert!(asked.lock().unwrap()[0].starts_with("http://127.0.0.1:2/v0."));
}

#[test]
fn without_a_network_the_other_browser_plays() {
    let machine = Machine::new();
    machine.driver("geckodriver", "0.37.1");
    machine.run("play --practice", &[]).expect(0, &["none could be fetched", "using Firefox"]);
}

#[test]
fn a_driver_one_version_behind_is_a_warning_and_a_named_one_is_never_overruled() {
    let machine = Machine::new();
    machine.driver("chromedriver", &format!("{}.0.1", chrome_release() - 1));
    machine.run("doctor", &[]).expect(0, &["warning", "one version behind"]);
    machine.0.script("old/chromedriver", "echo ChromeDriver 114.0.1");
    let output = machine.run("play --practice --driver-path old/chromedriver", &[]);
    assert!(!output.expect(3, &["114.0.1 is too old for Chrome"]).stderr.contains("is fetched"));
}

#[test]
fn a_snaps_driver_is_only_for_the_snaps_browser() {
    let machine = Machine::new();
    let play = "play --practice --offline --browser firefox";
    machine.0.script("bin/geckodriver", "echo 0.37.1 of the snap # /snap/bin/firefox.geckodriver");
    machine.run(play, &[]).expect(3, &["geckodriver was not found"]);
    machine.0.script("snap/firefox", "exit 1 # /snap/bin/firefox");
    let in_snap = format!("{play} --browser-path snap/firefox");
    machine.run(&in_snap, &[]).expect(3, &["of the snap"]);
    machine.driver("geckodriver", "0.37.1");
    machine.run(&in_snap, &[]).expect(3, &["a snap needs its own driver"]);
}
