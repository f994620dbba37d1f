//! What `--listen` serves, to a browser and to a real Prometheus.

use std::fs::File;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::harness::{
    Home, Practice, Running, Server, eventually, free_address, get, proxy, recipe,
};
use crate::visitor::Visitor;

#[test]
fn the_page_shows_each_new_game_and_remembers_an_outage_and_fits_a_phone() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let is_up = Arc::new(AtomicBool::new(true));
    let site = proxy(&site.url, {
        let is_up = is_up.clone();
        move |_| is_up.load(Ordering::Relaxed)
    });
    let line = format!(
        "play --input script --count 99 --pause 1s --every 1h --max-outage 0s --base-url {site}"
    );
    let (bot, address) = home.listening(&line);
    let page = Visitor::open("chrome", &format!("http://{address}/"));
    page.be_a_phone(390, 800);
    eventually("it has a picture", || {
        page.run("return find('.now img')?.naturalWidth > 0") == true
    });
    assert_eq!(page.text(".bot h2"), "Playing");
    assert!(get(&address, "/healthz").contains("200 OK"));
    page.run("find('#latest').open = true");
    let headline = page.text("h1");
    eventually("a new game appears", || page.text("h1") != headline);

    is_up.store(false, Ordering::Relaxed);
    eventually("the trouble appears", || page.text(".bot.unhealthy").contains("cannot be reached"));
    eventually("the failure appears", || page.text("article").contains("cannot be reached"));
    assert!(
        get(&address, "/healthz").contains("503")
            && get(&address, "/status").contains("\"failing\"")
    );
    let too_wide = "return [...document.querySelectorAll('html, .table')].filter((box) => box.scrollWidth > Math.min(390, box.clientWidth)).length";
    assert_eq!(
        (page.run(too_wide), page.run("return find('#latest').open")),
        (0.into(), true.into())
    );
    assert!(page.text(".bot").contains("Check the network"), "{}", page.text(".bot"));
    assert!(page.text("#incidents li").contains("not yet over"));

    is_up.store(true, Ordering::Relaxed);
    eventually("the outage is over", || page.text(".bot").contains("none since"));
    let incidents = page.text("#incidents");
    assert!(incidents.contains(" to ") && incidents.contains("cannot be reached"), "{incidents}");
    eventually("it shows no warning", || page.text("#offline").is_empty());
    drop(bot);
    eventually("the silence appears", || page.text("#offline").contains("does not answer"));
}

#[test]
fn a_page_whose_script_never_ran_says_that_it_is_stale() {
    let home = Home::new();
    let (_bot, address) = home.listening("play --practice --at 03:00 --driver-path nowhere");
    let without_script = proxy(&address, |request| !request.contains("refresh.js"));
    for browser in ["chrome", "firefox"] {
        let page = Visitor::open(browser, &format!("http://{without_script}/"));
        eventually("it says so", || page.text("#offline").contains("is not being updated"));
    }
}

#[test]
fn the_advice_for_a_selector_reaches_the_page_the_status_and_the_notice() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    home.write("config.toml", "[selectors]\ndone = '#gone'");
    let (sender, notices) = std::sync::mpsc::channel();
    let take = async move |text: String| sender.send(text).unwrap();
    let receiver = Server::start(axum::Router::new().fallback(take));
    let line =
        format!("play --base-url {} --every 1h --notify {}/topic", site.url, receiver.address);
    let (_bot, address) = home.listening(&line);
    let page = Visitor::open("chrome", &format!("http://{address}/"));
    eventually("it is failing", || page.text(".bot h2") == "Failing");

    let status = home.run("status").stdout;
    for text in [page.text(".bot"), status, notices.recv().unwrap()] {
        assert!(text.contains("[selectors]") && text.contains(r#"done = "...""#), "{text}");
    }
    assert!(!page.text("body").contains('`') && !page.text(".bot code").is_empty());
}

#[test]
fn the_manuals_alert_fires_for_a_bot_that_has_stopped_winning_or_is_gone() {
    let home = Home::new();
    home.write("rules.yml", recipe("yaml"));
    home.write("cases.yml", include_str!("alert_cases.yml"));
    for command in [["check", "rules", "rules.yml"], ["test", "rules", "cases.yml"]] {
        let mut promtool = Command::new("promtool");
        promtool.args(command).current_dir(home.path(""));
        Running::start(&mut promtool).finish().expect(0, &["SUCCESS"]);
    }
}

#[test]
fn prometheus_scrapes_the_bot_and_a_stranger_gets_nothing() {
    let home = Home::new();
    home.write(
        "results.jsonl",
        r#"{"format":1,"level":"a\"b\\","outcome":"error","screenshot":"notes.png"}"#,
    );
    home.write("notes.png", "no picture");
    home.write("screenshots/other.png", b"\x89PNG\r\n");
    let (bot, address) =
        home.listening("play --practice --count 2 --every 1h --ping 127.0.0.1:2/secret");
    let prometheus = free_address();
    let job =
        format!("job_name: bot, scrape_interval: 1s, static_configs: [targets: ['{address}']]");
    home.write("prometheus.yml", format!("scrape_configs: [{{ {job} }}]"));
    let _server = Running::start(Command::new("prometheus").current_dir(home.path("")).args([
        "--config.file=prometheus.yml",
        "--storage.tsdb.path=data",
        &format!("--web.listen-address={prometheus}"),
    ]));
    eventually("the round ends", || bot.log("err").contains("The next round"));
    eventually("Prometheus listens", || std::net::TcpStream::connect(&prometheus).is_ok());
    for (query, value) in [
        ("sum(lightup_games_total)", 3),
        ("lightup_healthy", 1),
        ("ceil((lightup_next_round_timestamp_seconds-time())/3600)", 1),
        ("count(lightup_last_win_timestamp_seconds%3E0)", 1),
    ] {
        let answer = || get(&prometheus, &format!("/api/v1/query?query={query}"));
        eventually(query, || answer().contains(&format!(",\"{value}\"]")));
    }
    home.write("metrics", get(&address, "/metrics").split_once("\r\n\r\n").unwrap().1);
    let metrics = File::open(home.path("metrics")).unwrap();
    Running::start(Command::new("promtool").args(["check", "metrics"]).stdin(metrics))
        .finish()
        .expect(0, &[]);

    for path in ["/pictures/notes.png", "/pictures/other.png", "/pictures/..%2Fresults.jsonl"] {
        assert!(get(&address, path).contains("404 Not Found"), "{path}");
    }
    assert!(!(get(&address, "/") + &get(&address, "/status")).contains("secret"));
}
