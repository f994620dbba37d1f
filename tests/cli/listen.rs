//! Tests of the web server that `--listen` starts. The bots here have no browser, and play no game.

use serde_json::Value;

use crate::common::{Home, Running, eventually, get, get_with};

/// Starts a bot that is scheduled for 03:00 UTC, and returns it with its server's address. By then
/// the bot has found that its driver is missing, and is waiting for its first round.
fn start_waiting_bot(home: &Home, flags: &str) -> (Running, String) {
    let command = format!("play --practice --at 03:00 --driver-path nowhere {flags}");
    let (bot, address) = home.listening(&command);
    eventually("the bot is waiting", || bot.stderr().contains("The next round"));
    (bot, address)
}

/// Returns the status code of a raw HTTP response, which begins like `HTTP/1.0 200 OK`.
fn status_code(response: &str) -> u16 {
    response.split(' ').nth(1).unwrap().parse().unwrap()
}

/// Returns the body of a raw HTTP response.
fn body(response: &str) -> &str {
    response.split_once("\r\n\r\n").unwrap().1
}

#[test]
fn the_server_accepts_only_local_names_and_the_public_name_with_or_without_its_path() {
    let home = Home::new();
    let (_bot, address) = start_waiting_bot(&home, "--public-url https://home.example/my/lightup");
    for (path, headers, expected_status) in [
        // An IP address or a name without a dot is always accepted, whatever the `Origin`.
        ("/", "Host: 192.168.1.2:8080", 200),
        ("/", "Host: server:8080", 200),
        ("/refresh.js", "Host: 127.0.0.1:8080\r\nOrigin: https://other.example", 200),
        // The public name works both at the root and under the public path.
        ("/status", "Host: home.example", 200),
        ("/my/lightup/", "Host: HOME.example:8443", 200),
        ("/my/lightup/metrics", "Host: home.example", 200),
        // The public path needs a slash after it. The bare path is redirected to add one.
        ("/my/lightup", "Host: home.example", 307),
        ("/my/lightupstatus", "Host: home.example", 404),
        // Every other name is refused.
        ("/", "Host: stranger.example", 403),
        ("/metrics", "Host: home.example.stranger.example", 403),
        ("/status", "Host: stranger.example\r\nX-Forwarded-Host: home.example", 403),
    ] {
        let response = get_with(&address, path, &format!("{headers}\r\n"));
        assert_eq!(status_code(&response), expected_status, "{path} {headers}");
        assert!(!response.contains("access-control-allow"));
    }
}

#[test]
fn each_of_two_bots_serves_its_own_status_and_its_own_levels() {
    let home = Home::new();
    let (_daily_bot, daily_address) = start_waiting_bot(&home, "--size daily");
    let (_weekly_bot, weekly_address) = start_waiting_bot(&home, "--size weekly");

    for (level, address) in [("daily", &daily_address), ("weekly", &weekly_address)] {
        // `/status` describes only this bot, whose missing driver is an ongoing incident.
        let status: Value = serde_json::from_str(body(&get(address, "/status"))).unwrap();
        assert_eq!(status["bot"], format!("schedule of {level} at practice"));
        assert_eq!(status["trouble"]["advice"], "Correct --driver-path, or leave it out.");
        assert_eq!(status["incidents"][0]["start"], status["trouble"]["since"]);
        assert_eq!(status["incidents"][0]["end"], Value::Null);

        // The page shows this bot first, and the other bot after it.
        let page = get(address, "/");
        let (_, rest_of_page) = page.split_once("This is the schedule of ").unwrap();
        assert!(rest_of_page.starts_with(level));
        assert!(rest_of_page.contains("This is the schedule of "));

        // The metrics have a counter for this bot's level, and put its next round at 03:00 UTC.
        let metrics = get(address, "/metrics");
        assert!(metrics.contains(&format!("total{{level=\"{level}\",outcome=\"won\"}} 0\n")));
        let next_round = metrics
            .lines()
            .find_map(|line| line.strip_prefix("lightup_next_round_timestamp_seconds "))
            .unwrap();
        let next_round = jiff::Timestamp::from_second(next_round.parse().unwrap()).unwrap();
        assert_eq!(next_round.strftime("%T").to_string(), "03:00:00");
    }
}

#[test]
fn a_public_path_named_status_does_not_hide_the_status_route() {
    let home = Home::new();
    let (_bot, address) = start_waiting_bot(&home, "--public-url https://home.example/status/");
    for (path, content_type) in [
        ("/status", "application/json"),
        ("/status/", "text/html"),
        ("/status/status", "application/json"),
    ] {
        assert!(get(&address, path).contains(&format!("content-type: {content_type}")), "{path}");
    }
}

#[test]
fn an_unreadable_results_file_is_reported_on_the_page_and_left_out_of_the_metrics() {
    let home = Home::new();
    let (_bot, address) = start_waiting_bot(&home, "");
    home.write("results.jsonl", "level,outcome\ndaily,won\n");

    eventually("the page reports the error", || get(&address, "/").contains("file cannot be read"));
    let page = get(&address, "/");
    assert!(page.contains("line 1 is not valid JSON") && !page.contains("No games"), "{page}");

    let metrics = get(&address, "/metrics");
    assert!(metrics.contains("lightup_healthy") && !metrics.contains("games_total"), "{metrics}");
}
