//! A record names the puzzle that was on the page, and the report's command reaches that puzzle.

use serde_json::Value;

use crate::harness::{Home, Practice, Server, get};

/// The arguments of each `play` command on the report.
fn commands(home: &Home) -> Vec<String> {
    home.run("report").expect(0, &[]);
    let page = scraper::Html::parse_document(&home.read("report.html"));
    let blocks = scraper::Selector::parse("pre").unwrap();
    let lines = page.select(&blocks).map(|block| block.text().collect::<String>());
    lines
        .filter_map(|line| Some(format!("play {}", line.strip_prefix("lightup-bot play ")?)))
        .collect()
}

#[test]
fn each_command_of_a_report_reaches_the_puzzle_that_failed() {
    let home = Home::new();
    let flags = "--retries 0 --input script";
    let gives_up = "--no-fallback --no-preprocess --budget 1";
    let sites = ["--quirk redesign", "--quirk reject --boards 9x4:zj"]
        .map(|setup| Practice::start(&home, setup));
    let [redesigned, own] = sites.each_ref().map(|site| format!("--base-url {}", site.url));
    for game in [
        format!("{redesigned} --size 10"),
        format!("{redesigned} --size daily"),
        format!("{own} --size 14"),
        format!("--practice --size 25x25-hard {gives_up}"),
        format!("--practice --board 9x9:d2z3z1 {gives_up}"),
        // These two never see a puzzle.
        "--practice --size weekly --date 2026-01-07".into(),
        "--base-url 127.0.0.1:2".into(),
    ] {
        assert_ne!(home.run(&format!("play {game} {flags}")).status, 0, "{game}");
    }
    let puzzle = |record: &Value| {
        ["level", "puzzle_id", "date", "board", "solver_flags"].map(|field| record[field].clone())
    };
    let failed: Vec<_> = home.records().iter().take(5).rev().map(puzzle).collect();
    assert!(failed[4][1].is_u64() && failed[3][2].is_string() && failed[2][0] == "9x4-own");
    let commands = commands(&home);
    assert_eq!(home.read("report.html").matches("No command replays this game").count(), 2);
    let replay =
        |command: &String| puzzle(&home.run(&format!("{command} {flags} --json")).json()[0]);
    assert_eq!(commands.iter().map(replay).collect::<Vec<_>>(), failed);
}

#[test]
fn a_board_of_another_size_is_an_error_and_the_users_own_count_for_a_resume() {
    let home = Home::new();
    let site = Practice::start(&home, "--boards 9x4:zj");
    let batch = format!("play --count 2 --resume --input script --base-url {}", site.url);
    home.run(&batch).expect(0, &["9x4-own"]);
    home.run(&batch).expect(0, &["complete"]);

    // Another site with the same page, which does not say that the board is the user's.
    let url = site.url.clone();
    let stranger = Server::start(axum::Router::new().fallback(async move |uri: http::Uri| {
        let answer = get(&url, &uri.to_string());
        let kind = if uri.path().ends_with(".css") { "text/css" } else { "text/html" };
        (
            [("content-type", kind)],
            answer.split_once("\r\n\r\n").unwrap().1.replace("lightup-own-board", "other"),
        )
    }));
    let flags = format!("--size 25x25-hard --retries 0 --base-url {}", stranger.address);
    home.run(&format!("play {flags}")).expect(1, &["a board of 9x4 for 25x25-hard"]);
}
