//! Rounds in a real browser, and messages to a real ntfy server.

use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use axum::Json;
use axum::http::{StatusCode, Uri};
use serde_json::{Value, json};

use crate::harness::{Home, Practice, Running, Server, eventually, get, proxy};

struct Ntfy {
    address: String,
    _server: Running,
}

impl Ntfy {
    fn start(home: &Home) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let installed = concat!(env!("CARGO_MANIFEST_DIR"), "/target/ntfy/bin/ntfy");
        let mut command = Command::new(which::which("ntfy").unwrap_or(installed.into()));
        command
            .args(["serve", "--listen-http", &address, "--cache-file"])
            .arg(home.path("ntfy.db"));
        // The tests poll it far more often than it allows a visitor to.
        command.args(["--visitor-request-limit-exempt-hosts", "127.0.0.1"]);
        let server = Running::start(&mut command);
        eventually("ntfy listens", || TcpStream::connect(&address).is_ok());
        Self { address, _server: server }
    }

    fn events(&self) -> Vec<Value> {
        std::thread::sleep(std::time::Duration::from_millis(100));
        let answer = get(&self.address, "/secret-topic/json?poll=1");
        answer.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    fn messages(&self) -> Vec<String> {
        self.events().iter().map(|event| event["message"].as_str().unwrap().to_owned()).collect()
    }
}

/// A batch that fails at once, and so has trouble to tell.
const FAILS: &str = "play --practice --driver-path nowhere --notify";

#[test]
fn a_notice_arrives_behind_a_redirect_or_the_owner_hears_that_it_did_not() {
    let ntfy_home = Home::new();
    let ntfy = Ntfy::start(&ntfy_home);
    let topic = format!("http://{}/secret-topic", ntfy.address);
    let redirects = Server::start(axum::Router::new().fallback(async move |path: Uri| {
        let status = path.path()[1..4].parse().unwrap_or(StatusCode::OK);
        let is_lost = path.path().ends_with("login");
        (status, [("Location", if is_lost { "/sign-in".into() } else { topic })])
    }));
    for (sent, status) in (1..).zip([301, 302, 307, 308]) {
        let output =
            Home::new().run(&format!("{FAILS} {}/{status}/secret-topic", redirects.address));
        assert!(!output.stderr.contains("not taken"), "{}", output.stderr);
        assert_eq!(ntfy.events().len(), sent);
    }
    let event = &ntfy.events()[0];
    assert!(
        event["priority"] == 4 && ntfy.messages()[0].ends_with("batch of 7x7-easy at practice")
    );
    let lost = Home::new().run(&format!("{FAILS} {}/302/secret-login", redirects.address));
    assert!(!lost.expect(3, &["not taken", "sign-in page"]).stderr.contains("secret"));
}

#[test]
fn the_doctor_tries_both_addresses_and_a_chat_service_gets_json() {
    let (sender, bodies) = std::sync::mpsc::channel();
    let take = async move |Json(body): Json<Value>| sender.send(body).unwrap();
    let chat = Server::start(axum::Router::new().fallback(take));
    let home = Home::new();
    let doctor =
        format!("doctor --driver-path nowhere --notify {}/message?token=secret", chat.address);
    let output = home.run(&format!("{doctor} --ping 127.0.0.1:2/secret"));
    output.expect(3, &["ok    notify", "format gotify", "FAIL  ping", "refused"]);
    assert!(!output.stdout.contains("secret"));
    assert_eq!(bodies.recv().unwrap()["priority"], 3);
    home.run(&format!("{doctor} --notify-format text")).expect(3, &["FAIL  notify", "status 415"]);
    home.run(&format!("{FAILS} {} --notify-format discord", chat.address));
    assert!(bodies.recv().unwrap()["content"].as_str().unwrap().contains("Trouble since"));
}

#[test]
fn a_challenge_is_told_once_and_keeps_later_runs_away() {
    let home = Home::new();
    let ntfy = Ntfy::start(&home);
    let site = Practice::start(&home, "--quirk challenge");
    let line = format!(
        "play --count 5 --resume --input script --base-url {} --notify {}/secret-topic",
        site.url, ntfy.address
    );
    home.run(&line).expect(3, &["challenge page"]);
    let again = home.run(&line);
    assert!(!again.expect(3, &["stays away until"]).stderr.contains("secret"));
    let [message] = &ntfy.messages()[..] else { panic!("{:?}", ntfy.messages()) };
    for words in ["Trouble since", "challenge page", "stays away until", "won 2 of 3"] {
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(home.records().len(), 3);
    site.assert_polite_wins(2);
}

#[test]
fn a_page_that_opens_for_one_game_or_the_doctor_lifts_a_block() {
    let site_home = Home::new();
    let site = Practice::start(&site_home, "");
    let flags = format!("--base-url {}", site.url);
    for lifter in ["play --input script", "doctor --site"] {
        let home = Home::new();
        let refusal = json!({
            "format": 1, "level": "daily", "outcome": "error", "site": site.url, "refused": true,
            "time": jiff::Timestamp::now(),
        });
        home.write("results.jsonl", format!("{refusal}\n"));
        let batch = format!("play --count 2 --input script {flags}");
        home.run(&batch).expect(3, &["stays away until"]);
        home.run(&format!("{lifter} {flags}")).expect(0, &[]);
        home.run(&batch).expect(0, &["won 2 of 2"]);
    }
}

#[test]
fn an_outage_and_its_end_are_told_and_the_pings_wait_for_the_end() {
    let home = Home::new();
    let ntfy = Ntfy::start(&home);
    let site = Practice::start(&home, "");
    let is_up = Arc::new(AtomicBool::new(false));
    let address = proxy(&site.url, {
        let is_up = is_up.clone();
        move |_| is_up.load(Ordering::Relaxed)
    });
    let pings = Arc::new(AtomicUsize::new(0));
    let watchdog = Server::start(axum::Router::new().fallback({
        let pings = pings.clone();
        async move || pings.fetch_add(1, Ordering::Relaxed).to_string()
    }));
    let _bot = home.start(&format!(
        "play --every 4s --max-outage 0s --input script --base-url {address} \
         --notify {}/secret-topic --ping {}/secret",
        ntfy.address, watchdog.address
    ));
    eventually("the outage is told", || !ntfy.messages().is_empty());
    home.run("status").expect(1, &["failing", "cannot be reached"]);
    assert_eq!(pings.load(Ordering::Relaxed), 0);

    is_up.store(true, Ordering::Relaxed);
    eventually("a ping comes", || pings.load(Ordering::Relaxed) == 1);
    eventually("the end is told", || ntfy.messages().len() > 1);
    let [begun, ended] = &ntfy.messages()[..] else { panic!("{:?}", ntfy.messages()) };
    assert!(
        begun.contains("cannot be reached") && ended.starts_with("All is well"),
        "{begun} {ended}"
    );
    home.run("status").expect(0, &["7x7-easy"]);
}

#[test]
fn all_dates_wins_those_on_offer_that_the_file_lacks() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let line =
        format!("play --size daily --input script --results results.jsonl --base-url {}", site.url);
    let refused = home.run(&format!("{line} --date 2000-01-01"));
    let (_, offered) = refused.stderr.trim().rsplit_once("Its dates are: ").unwrap();
    let mut won: Vec<&str> = offered.split(", ").collect();
    let gaps = [won.remove(3), won.remove(10)];
    let record = |date| {
        json!({ "format": 1, "level": "daily", "date": date, "outcome": "won", "site": site.url })
            .to_string()
            + "\n"
    };
    home.write("results.jsonl", won.iter().map(record).collect::<String>());

    let games = home.run(&format!("{line} --date all --json")).expect(0, &[]).json();
    assert_eq!(games.iter().map(|game| &game["date"]).collect::<Vec<_>>(), gaps);
    let again = home.run(&format!("{line} --date all"));
    again.expect(0, &["won already"]);
    assert_eq!((again.stderr.lines().count(), &*again.stdout), (1, ""), "{}", again.stderr);
    site.assert_polite_wins(2);
}
