//! Tests that a record names the puzzle that was really on the page. For each failed game, the
//! report shows a `play` command that *replays* it, and that command must reach the same puzzle.

use axum::Router;
use serde_json::Value;

use crate::harness::{Home, Practice, Server, get};

/// Writes the report, and returns the arguments of each `play` command on it, newest game first.
fn replay_commands(home: &Home) -> Vec<String> {
    home.run("report").expect(0, &[]);
    let page = scraper::Html::parse_document(&home.read("report.html"));
    let code_blocks = scraper::Selector::parse("pre").unwrap();

    let mut commands = Vec::new();
    for block in page.select(&code_blocks) {
        let text: String = block.text().collect();
        if let Some(flags) = text.strip_prefix("lightup-bot play ") {
            commands.push(format!("play {flags}"));
        }
    }
    commands
}

#[test]
fn each_replay_command_in_the_report_reaches_the_puzzle_that_failed() {
    let home = Home::new();
    let redesigned_site = Practice::start(&home, "--quirk redesign");
    let site_with_own_board = Practice::start(&home, "--quirk reject --boards 9x4:zj");
    let flags = "--retries 0 --input script";
    let solver_gives_up = "--no-fallback --no-preprocess --budget 1";

    // Play games that fail in different ways, on different kinds of puzzle.
    let games_with_a_puzzle = [
        format!("--base-url {} --size 10", redesigned_site.url),
        format!("--base-url {} --size daily", redesigned_site.url),
        format!("--base-url {} --size 14", site_with_own_board.url),
        format!("--practice --size 25x25-hard {solver_gives_up}"),
        format!("--practice --board 9x9:d2z3z1 {solver_gives_up}"),
    ];
    // These fail before they see a puzzle: the date is not on offer, and the site is unreachable.
    let games_without_a_puzzle =
        ["--practice --size weekly --date 2026-01-07".into(), "--base-url 127.0.0.1:2".into()];
    for game in games_with_a_puzzle.iter().chain(&games_without_a_puzzle) {
        assert_ne!(home.run(&format!("play {game} {flags}")).status, 0, "{game}");
    }

    // The first three records name their puzzle by an ID, by a date, and as the user's own board.
    let records = home.records();
    assert!(records[0]["puzzle_id"].is_u64());
    assert!(records[1]["date"].is_string());
    assert_eq!(records[2]["level"], "9x4-own");

    let commands = replay_commands(&home);
    assert_eq!(commands.len(), games_with_a_puzzle.len());
    let without_command = home.read("report.html").matches("No command replays this game").count();
    assert_eq!(without_command, games_without_a_puzzle.len());

    for (command, original) in commands.iter().rev().zip(&records) {
        let replay = &home.run(&format!("{command} {flags} --json")).json()[0];
        assert_same_game(replay, original);
    }
}

/// Asserts that two records are of the same puzzle, and used the same solver settings.
fn assert_same_game(replay: &Value, original: &Value) {
    for field in ["level", "puzzle_id", "date", "board", "solver_flags"] {
        assert_eq!(replay[field], original[field], "{field} of {original}");
    }
}

#[test]
fn a_board_of_another_size_is_accepted_only_if_the_site_marks_it_as_the_users_own() {
    // The practice site marks the user's own boards. Such games are won, and count for a resume.
    let home = Home::new();
    let site = Practice::start(&home, "--boards 9x4:zj");
    let batch = format!("play --count 2 --resume --input script --base-url {}", site.url);
    home.run(&batch).expect(0, &["9x4-own"]);
    home.run(&batch).expect(0, &["complete"]);

    // Without the mark, the same board is an error, because it does not have the level's size.
    let unmarked_site = serve_without_own_board_mark(site.url.clone());
    let flags = format!("--size 25x25-hard --retries 0 --base-url {}", unmarked_site.address);
    home.run(&format!("play {flags}")).expect(1, &["a board of 9x4 for 25x25-hard"]);
}

/// Starts a server that copies the practice site at `url`, but renames the meta tag that marks a
/// board as the user's own.
fn serve_without_own_board_mark(url: String) -> Server {
    Server::start(Router::new().fallback(async move |uri: http::Uri| {
        let response = get(&url, &uri.to_string());
        let (_headers, body) = response.split_once("\r\n\r\n").unwrap();
        let content_type = if uri.path().ends_with(".css") { "text/css" } else { "text/html" };
        ([("content-type", content_type)], body.replace("lightup-own-board", "other"))
    }))
}
