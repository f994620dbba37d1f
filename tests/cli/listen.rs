//! What `--listen` serves, from bots that have no browser.

use serde_json::Value;

use crate::common::{Home, Running, eventually, get, get_with};

/// A schedule that has found that it cannot play, and waits for its hour.
fn waiting(home: &Home, flags: &str) -> (Running, String) {
    let line = format!("play --practice --at 03:00 --driver-path nowhere {flags}");
    let (bot, address) = home.listening(&line);
    eventually("it waits", || bot.log("err").contains("The next round"));
    (bot, address)
}

fn body(answer: &str) -> &str {
    answer.split_once("\r\n\r\n").unwrap().1
}

#[test]
fn only_the_public_name_is_let_in_and_its_path_is_optional() {
    let home = Home::new();
    let (_bot, address) = waiting(&home, "--public-url https://home.example/my/lightup");
    for (path, headers, status) in [
        ("/", "Host: 192.168.1.2:8080", "200"),
        ("/", "Host: server:8080", "200"),
        ("/refresh.js", "Host: 127.0.0.1:8080\r\nOrigin: https://other.example", "200"),
        ("/status", "Host: home.example", "200"),
        ("/my/lightup/", "Host: HOME.example:8443", "200"),
        ("/my/lightup/metrics", "Host: home.example", "200"),
        ("/my/lightup", "Host: home.example", "307"),
        ("/my/lightupstatus", "Host: home.example", "404"),
        ("/", "Host: stranger.example", "403"),
        ("/metrics", "Host: home.example.stranger.example", "403"),
        ("/status", "Host: stranger.example\r\nX-Forwarded-Host: home.example", "403"),
    ] {
        let answer = get_with(&address, path, &format!("{headers}\r\n"));
        assert_eq!(&answer[9..12], status, "{path} {headers}");
        assert!(!answer.contains("access-control-allow"));
    }
}

#[test]
fn each_of_two_bots_serves_its_own_status_and_its_own_levels() {
    let home = Home::new();
    let bots = ["daily", "weekly"].map(|level| (level, waiting(&home, &format!("--size {level}"))));
    for (level, (_, address)) in &bots {
        let status: Value = serde_json::from_str(body(&get(address, "/status"))).unwrap();
        assert_eq!(status["bot"], format!("schedule of {level} at practice"));
        assert_eq!(status["trouble"]["advice"], "Correct --driver-path, or leave it out.");
        assert_eq!(status["incidents"][0]["start"], status["trouble"]["since"]);
        assert_eq!(status["incidents"][0]["end"], Value::Null);

        let page = get(address, "/");
        let (_, first_bot) = page.split_once("This is the schedule of ").unwrap();
        assert!(first_bot.starts_with(level) && first_bot.contains("This is the schedule of "));

        let metrics = get(address, "/metrics");
        assert!(metrics.contains(&format!("total{{level=\"{level}\",outcome=\"won\"}} 0\n")));
        let mut lines = metrics.lines();
        let next_round =
            lines.find_map(|line| line.strip_prefix("lightup_next_round_timestamp_seconds "));
        assert_eq!(next_round.unwrap().parse::<u64>().unwrap() % 86_400, 3 * 3600);
    }
}

#[test]
fn a_sub_path_hides_no_route() {
    let home = Home::new();
    let (_bot, address) = waiting(&home, "--public-url https://home.example/status/");
    for (path, kind) in [
        ("/status", "application/json"),
        ("/status/", "text/html"),
        ("/status/status", "application/json"),
    ] {
        assert!(get(&address, path).contains(&format!("content-type: {kind}")), "{path}");
    }
}

#[test]
fn the_page_says_when_the_results_file_cannot_be_read_and_the_metrics_claim_no_games() {
    let home = Home::new();
    let (_bot, address) = waiting(&home, "");
    home.write("results.jsonl", "level,outcome\ndaily,won\n");
    eventually("the page says so", || get(&address, "/").contains("file cannot be read"));
    let page = get(&address, "/");
    assert!(page.contains("line 1 is not whole JSON") && !page.contains("No games"), "{page}");
    let metrics = get(&address, "/metrics");
    assert!(metrics.contains("lightup_healthy") && !metrics.contains("games_total"), "{metrics}");
}
