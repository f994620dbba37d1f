//! Tests the live page of `--listen` in a real browser, and its metrics with a real Prometheus.
//!
//! On the page, `.bot` is the box with the bot's status, `#incidents` lists its latest troubles,
//! and `#offline` is the warning that appears when the page is out of date.

use std::fs::File;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::harness::{
    Home, Practice, Running, Server, eventually, free_address, get, proxy, recipe,
};
use crate::visitor::Visitor;

/// A script that counts the tables, or the page itself, that are too wide for a 390-pixel screen.
const COUNT_OVERFLOWING_BOXES: &str = "
    const boxes = [...document.querySelectorAll('html, .table')];
    return boxes.filter((box) => box.scrollWidth > Math.min(390, box.clientWidth)).length";

#[test]
fn the_page_shows_each_new_game_and_remembers_an_outage_and_fits_a_phone() {
    // The bot reaches the practice site through a proxy that the test can switch off.
    let home = Home::new();
    let site = Practice::start(&home, "");
    let is_site_up = Arc::new(AtomicBool::new(true));
    let site_address = proxy(&site.url, {
        let is_site_up = is_site_up.clone();
        move |_| is_site_up.load(Ordering::Relaxed)
    });
    let play = "play --input script --count 99 --pause 1s --every 1h --max-outage 0s";
    let (bot, address) = home.listening(&format!("{play} --base-url {site_address}"));
    let page = Visitor::open("chrome", &format!("http://{address}/"));
    page.be_a_phone(390, 800);

    // While all is well, the page shows a screenshot and counts each new game in its headline.
    eventually("the page has a screenshot", || {
        page.run("return find('.now img')?.naturalWidth > 0") == true
    });
    assert_eq!(page.text(".bot h2"), "Playing");
    assert!(get(&address, "/healthz").contains("200 OK"));
    page.run("find('#latest').open = true");
    let headline = page.text("h1");
    eventually("a new game appears", || page.text("h1") != headline);

    // When the site goes down, the page shows the trouble, the advice and the failed game.
    is_site_up.store(false, Ordering::Relaxed);
    eventually("the trouble appears", || page.text(".bot.unhealthy").contains("cannot be reached"));
    eventually("the failure appears", || page.text("article").contains("cannot be reached"));
    assert!(get(&address, "/healthz").contains("503"));
    assert!(get(&address, "/status").contains("\"failing\""));
    assert_eq!(page.run(COUNT_OVERFLOWING_BOXES), 0);
    assert_eq!(page.run("return find('#latest').open"), true, "a refresh keeps the list expanded");
    assert!(page.text(".bot").contains("Check the network"), "{}", page.text(".bot"));
    assert!(page.text("#incidents li").contains("not yet over"));

    // When the site is back, the outage stays listed, with its start and end as "START to END".
    is_site_up.store(true, Ordering::Relaxed);
    eventually("the outage is over", || page.text(".bot").contains("none since"));
    let incidents = page.text("#incidents");
    assert!(incidents.contains(" to ") && incidents.contains("cannot be reached"), "{incidents}");

    // The page warns that it is out of date only after the bot has been killed.
    eventually("the page shows no warning", || page.text("#offline").is_empty());
    drop(bot);
    eventually("the warning appears", || page.text("#offline").contains("does not answer"));
}

#[test]
fn a_page_whose_script_never_ran_says_that_it_is_stale() {
    let home = Home::new();
    let (_bot, address) = home.listening("play --practice --at 03:00 --driver-path nowhere");
    let without_script = proxy(&address, |request| !request.contains("refresh.js"));
    for browser in ["chrome", "firefox"] {
        let page = Visitor::open(browser, &format!("http://{without_script}/"));
        eventually("the warning appears", || {
            page.text("#offline").contains("is not being updated")
        });
    }
}

#[test]
fn the_advice_for_a_wrong_selector_reaches_the_page_the_status_and_the_notice() {
    // The selector for the Done button matches nothing, so every game fails.
    let home = Home::new();
    let site = Practice::start(&home, "");
    home.write("config.toml", "[selectors]\ndone = '#gone'");

    let (sender, notices) = std::sync::mpsc::channel();
    let receive_notice = async move |text: String| sender.send(text).unwrap();
    let receiver = Server::start(axum::Router::new().fallback(receive_notice));
    let command =
        format!("play --base-url {} --every 1h --notify {}/topic", site.url, receiver.address);
    let (_bot, address) = home.listening(&command);
    let page = Visitor::open("chrome", &format!("http://{address}/"));
    eventually("the bot is failing", || page.text(".bot h2") == "Failing");

    let status = home.run("status").stdout;
    for text in [page.text(".bot"), status, notices.recv().unwrap()] {
        assert!(text.contains("[selectors]") && text.contains(r#"done = "...""#), "{text}");
    }
    // On the page, the backticks in the message have become `<code>` elements.
    assert!(!page.text("body").contains('`'));
    assert!(!page.text(".bot code").is_empty());
}

#[test]
fn the_alert_rule_in_the_manual_fires_for_a_bot_that_has_stopped_winning_or_is_gone() {
    let home = Home::new();
    // `recipe` copies the first YAML block from docs/live-page.md, which is the alert rule.
    home.write("rules.yml", recipe("yaml"));
    home.write("cases.yml", include_str!("alert_cases.yml"));
    for arguments in [["check", "rules", "rules.yml"], ["test", "rules", "cases.yml"]] {
        let mut promtool = Command::new("promtool");
        promtool.args(arguments).current_dir(home.path(""));
        Running::start(&mut promtool).finish().expect(0, &["SUCCESS"]);
    }
}

/// Starts a Prometheus that scrapes `target` every second, and returns it with its own address.
fn start_prometheus(home: &Home, target: &str) -> (Running, String) {
    let job =
        format!("job_name: bot, scrape_interval: 1s, static_configs: [targets: ['{target}']]");
    home.write("prometheus.yml", format!("scrape_configs: [{{ {job} }}]"));

    let address = free_address();
    let server = Running::start(Command::new("prometheus").current_dir(home.path("")).args([
        "--config.file=prometheus.yml",
        "--storage.tsdb.path=data",
        &format!("--web.listen-address={address}"),
    ]));
    eventually("Prometheus listens", || std::net::TcpStream::connect(&address).is_ok());
    (server, address)
}

/// Asserts that `promtool` finds nothing wrong with the metrics that the bot at `address` serves.
fn assert_metrics_are_valid(home: &Home, address: &str) {
    let response = get(address, "/metrics");
    let (_headers, metrics) = response.split_once("\r\n\r\n").unwrap();
    home.write("metrics", metrics);

    let mut promtool = Command::new("promtool");
    promtool.args(["check", "metrics"]).stdin(File::open(home.path("metrics")).unwrap());
    Running::start(&mut promtool).finish().expect(0, &[]);
}

#[test]
fn prometheus_scrapes_the_bot_and_no_private_file_or_address_is_served() {
    // The results file starts with one game. Its level needs escaping in a label, and its
    // screenshot is not really a PNG. `other.png` is a PNG that no record names.
    let home = Home::new();
    home.write(
        "results.jsonl",
        r#"{"format":1,"level":"a\"b\\","outcome":"error","screenshot":"notes.png"}"#,
    );
    home.write("notes.png", "not a PNG");
    home.write("screenshots/other.png", b"\x89PNG\r\n");
    let (bot, address) =
        home.listening("play --practice --count 2 --every 1h --ping 127.0.0.1:2/secret");
    let (_prometheus, prometheus_address) = start_prometheus(&home, &address);
    eventually("the round ends", || bot.stderr().contains("The next round"));

    // Prometheus sees three games, a healthy bot, a next round within the hour, and a last win.
    for (query, expected) in [
        ("sum(lightup_games_total)", 3),
        ("lightup_healthy", 1),
        ("ceil((lightup_next_round_timestamp_seconds-time())/3600)", 1),
        ("count(lightup_last_win_timestamp_seconds%3E0)", 1),
    ] {
        // A query's result has the form `[TIME,"VALUE"]`.
        let end_of_result = format!(",\"{expected}\"]");
        let path = format!("/api/v1/query?query={query}");
        eventually(query, || get(&prometheus_address, &path).contains(&end_of_result));
    }
    assert_metrics_are_valid(&home, &address);

    // A visitor gets no file but the records' real screenshots, and never sees the `--ping`
    // address.
    for path in ["/pictures/notes.png", "/pictures/other.png", "/pictures/..%2Fresults.jsonl"] {
        assert!(get(&address, path).contains("404 Not Found"), "{path}");
    }
    for path in ["/", "/status"] {
        assert!(!get(&address, path).contains("secret"), "{path}");
    }
}
