//! What release 0.1.0 (commit aacbcbf) offered and stored still works.
//!
//! The files in `fixtures/` were written by that commit's binary. Never regenerate them.

mod api;
#[path = "../common/mod.rs"]
mod common;

use std::io::{Read, Write};
use std::net::TcpStream;

use common::{Home, Practice};
use lightup_bot::Record;
use serde_json::Value;

const RESULTS: &str = include_str!("fixtures/results.jsonl");

fn rows(tsv: &str) -> impl Iterator<Item = (&str, &str)> {
    tsv.lines().map(|line| line.split_once('\t').unwrap())
}

/// Every field of `old` has the same value in `new`.
#[track_caller]
fn assert_keeps_fields(old: &Value, new: &Value) {
    for (name, value) in old.as_object().unwrap() {
        assert_eq!(new.get(name), Some(value), "{name} of {old}");
    }
}

#[test]
fn every_flag_and_value_is_still_offered() {
    let home = Home::new();
    for (command, names) in rows(include_str!("fixtures/flags.tsv")) {
        let help = home.run(&format!("{command} --help")).stdout;
        let words: Vec<&str> = help.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
        for name in names.split(' ') {
            assert!(words.contains(&name), "{command} has lost {name}");
        }
    }
    home.run("solve 1x1:a --format plain --solver GWO").expect(0, &[]);
    home.run("solve 1x1:a --format thesis").expect(0, &[]);
    home.run("play --browser chromium --help").expect(0, &[]);
}

#[test]
fn exit_statuses_keep_their_meaning() {
    for (line, status) in [
        ("solve 3x3:d4d", 0),
        ("solve 2x2:3c", 1),
        ("solve 3x3:b1a1a1b --no-fallback", 1),
        ("solve missing.txt", 2),
        ("solve 3x3:d4d --image missing/answer.png", 2),
        ("play --practice --size 8x8", 2),
        ("play --practice --size 7,10 --id 1", 2),
        ("play --practice --count 2 --demo", 2),
        ("play --practice --driver-path nowhere", 3),
        ("collect --practice --count 1 --out a.txt --driver-path nowhere", 3),
        ("doctor --driver-path nowhere", 3),
    ] {
        Home::new().run(line).expect(status, &[]);
    }
}

#[test]
fn its_results_file_is_read_whole() {
    for line in RESULTS.lines() {
        let record: Record = serde_json::from_str(line).unwrap();
        assert_keeps_fields(&serde_json::from_str(line).unwrap(), &serde_json::json!(record));
    }
    let home = Home::new();
    home.write("results.jsonl", RESULTS);
    assert_eq!(home.run("report results.jsonl").expect(0, &[]).stderr, "");
    assert!(home.read("report.html").contains("5 of 8 games won"));
}

#[test]
fn its_batches_resume() {
    let home = Home::new();
    home.write("results.jsonl", RESULTS);
    let resume = "play --practice --resume --driver-path nowhere";
    home.run(&format!("{resume} --size 10 --count 2 --id 5")).expect(0, &["complete"]);
    assert_eq!(home.read("results.jsonl"), RESULTS);
    home.run(&format!("{resume} --size 7,daily --difficulty hard --count 3"))
        .expect(3, &["batch 2004-25710384"]);
    assert!(home.read("results.jsonl").starts_with(RESULTS));
}

#[test]
fn its_dataset_is_read_and_can_be_added_to() {
    let home = Home::new();
    home.write("dataset.txt", include_str!("fixtures/dataset.txt"));
    let ids = home.run("solve dataset.txt --to id");
    assert_eq!(ids.expect(0, &[]).stdout, include_str!("fixtures/dataset-ids.txt"));
    home.run("collect --practice --size 7 --difficulty hard --count 3 --resume --out dataset.txt")
        .expect(0, &["Added 0", "now has 3"]);
}

#[test]
fn its_config_file_is_read() {
    let home = Home::new();
    home.write("config.toml", include_str!("fixtures/config.toml").replace("180820", "5"));
    let output = home.run("solve 3x3:d4d --json");
    assert_eq!((&output.expect(0, &[]).json()[0]["seed"], &*output.stderr), (&5.into(), ""));
}

#[test]
fn seeds_keep_their_boards() {
    for (line, board) in rows(include_str!("fixtures/generated.tsv")) {
        assert_eq!(Home::new().run(line).stdout.trim(), board);
    }
}

#[test]
fn the_practice_site_keeps_its_routes_and_its_boards() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let ask = |method: &str, path: &str| {
        let mut stream = TcpStream::connect(site.url.split('/').nth(2).unwrap()).unwrap();
        write!(stream, "{method} {path} HTTP/1.0\r\n\r\n").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    for (path, task) in rows(include_str!("fixtures/practice.tsv")) {
        assert!(ask("GET", path).contains(&format!("var task = '{task}'")), "{path}");
    }
    for path in ["/", "/game.js", "/surroundings.js", "/style.css", "/lamp.svg"] {
        assert!(ask("GET", path).starts_with("HTTP/1.0 200"), "{path}");
    }
    assert!(ask("POST", "/event/ad-click").starts_with("HTTP/1.0 204"));
    assert_eq!(site.events(), [serde_json::json!({ "event": "ad-click" })]);
}

#[test]
fn seeded_hunts_keep_their_lamps_and_evaluations() {
    let home = Home::new();
    for line in include_str!("fixtures/hunts.jsonl").lines() {
        let mut old: Value = serde_json::from_str(line).unwrap();
        let flags = old.as_object_mut().unwrap().remove("flags").unwrap();
        let (board, flags) = (old["board"].as_str().unwrap(), flags.as_str().unwrap());
        assert_keeps_fields(&old, &home.run(&format!("solve --json {board} {flags}")).json()[0]);
    }
}

#[test]
fn experiments_keep_their_files_and_columns() {
    let home = Home::new();
    home.run("experiment levels --count 1 --max-cells 49").expect(0, &[]);
    let columns =
        "experiment,set,board,series,value,seed,status,solved_by,fitness,evaluations,solve_us";
    assert!(home.read("results/levels.csv").starts_with(columns));
    for ending in [".md", ".tex", "-times.md", "-times.tex", "-solved.svg", "-fitness.svg"] {
        assert!(!home.read(&format!("results/levels{ending}")).is_empty());
    }
}
