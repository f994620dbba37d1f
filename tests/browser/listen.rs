//! What `--listen` serves, to a browser and to a real Prometheus.

use std::fs::File;
use std::net::TcpListener;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::harness::{Home, Practice, Running, eventually, get, proxy};
use crate::visitor::Visitor;

/// The bot, and the host and port at which it listens.
fn listening(home: &Home, flags: &str) -> (Running, String) {
    let bot = home.start(&format!("play --input script --listen 0 {flags}"));
    eventually("it listens", || bot.log("err").contains("/\n"));
    let address = bot.log("err").split('/').nth(2).unwrap().to_owned();
    (bot, address)
}

#[test]
fn the_page_shows_each_new_game_and_a_failure_and_fits_a_phone() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let is_up = Arc::new(AtomicBool::new(true));
    let site = proxy(&site.url, {
        let is_up = is_up.clone();
        move |_| is_up.load(Ordering::Relaxed)
    });
    let flags = format!("--count 99 --pause 1s --every 1h --max-outage 0s --base-url {site}");
    let (bot, address) = listening(&home, &flags);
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
    drop(bot);
    eventually("the silence appears", || {
        page.run("return find('#offline').offsetHeight > 0") == true
    });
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
        listening(&home, "--practice --count 2 --every 1h --ping 127.0.0.1:2/secret");
    let prometheus = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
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
    for (query, value) in [("sum(lightup_games_total)", 3), ("lightup_healthy", 1)] {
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
    assert!(get(&address, "/ HTTP/1.0\r\nHost: stranger.example\r\nX:").contains("403 Forbidden"));
}
