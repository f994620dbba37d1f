//! What releases 0.1.0 (commit aacbcbf) and 0.1.1 (commit 29fbfb2) offered and stored still works.
//!
//! The files in `fixtures/` were written by those commits' binaries. Never regenerate them.

mod api_0_1_0;
mod api_0_1_1;
#[path = "../common/mod.rs"]
mod common;

use std::io::{Read, Write};
use std::net::TcpStream;

use common::{Home, Practice, serve};
use lightup_bot::Record;
use serde_json::{Value, json};

/// The fixture of this name from each release.
macro_rules! of_each_release {
    ($name:literal) => {
        [
            include_str!(concat!("fixtures/0.1.0/", $name)),
            include_str!(concat!("fixtures/0.1.1/", $name)),
        ]
    };
}

const RESULTS: [&str; 2] = of_each_release!("results.jsonl");

/// One HTTP request to a server on loopback, and the whole answer.
fn ask(url: &str, method: &str, path: &str, body: &str) -> String {
    let host = url.split('/').nth(2).unwrap();
    let mut stream = TcpStream::connect(host).unwrap();
    let headers =
        format!("Host: {host}\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
    write!(stream, "{method} {path} HTTP/1.0\r\n{headers}\r\n\r\n{body}").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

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
    for (command, names) in rows(&of_each_release!("flags.tsv").concat()) {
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
fn their_results_files_are_read_whole() {
    for (results, headline) in RESULTS.into_iter().zip(["5 of 8 games won", "7 of 9 games won"]) {
        for line in results.lines() {
            let record: Record = serde_json::from_str(line).unwrap();
            assert_keeps_fields(&serde_json::from_str(line).unwrap(), &json!(record));
        }
        let home = Home::new();
        home.write("results.jsonl", results);
        assert_eq!(home.run("report results.jsonl").expect(0, &[]).stderr, "");
        assert!(home.read("report.html").contains(headline));
    }
}

#[test]
fn their_batches_resume() {
    let rival = "--size 7,daily --difficulty hard --solver ga --no-preprocess --no-repair \
                 --population 5 --epochs 6 --budget 9000 --time-limit 1500ms --count 3";
    for (results, complete, unfinished, name) in [
        (RESULTS[0], "", "--size 7,daily --difficulty hard --count 3", "2004-25710384"),
        (RESULTS[1], "--step classic", rival, "2004-31ab5a55"),
    ] {
        let home = Home::new();
        home.write("results.jsonl", results);
        let resume = "play --practice --resume --driver-path nowhere";
        home.run(&format!("{resume} --size 10 --count 2 --id 5 {complete}"))
            .expect(0, &["complete"]);
        assert_eq!(home.read("results.jsonl"), results);
        home.run(&format!("{resume} {unfinished}")).expect(3, &[&format!("batch {name}")]);
        assert!(home.read("results.jsonl").starts_with(results));
    }
}

#[test]
fn a_dataset_is_read_and_can_be_added_to() {
    let home = Home::new();
    home.write("dataset.txt", include_str!("fixtures/0.1.0/dataset.txt"));
    let ids = home.run("solve dataset.txt --to id");
    assert_eq!(ids.expect(0, &[]).stdout, include_str!("fixtures/0.1.0/dataset-ids.txt"));
    home.run("collect --practice --size 7 --difficulty hard --count 3 --resume --out dataset.txt")
        .expect(0, &["Added 0", "now has 3"]);
}

#[test]
fn their_config_files_are_read() {
    for config in of_each_release!("config.toml") {
        let home = Home::new();
        home.write("config.toml", config.replace("180820", "5"));
        let output = home.run("solve 3x3:d4d --json");
        assert_eq!((&output.expect(0, &[]).json()[0]["seed"], &*output.stderr), (&5.into(), ""));
    }
}

#[test]
fn seeds_keep_their_boards() {
    for (line, board) in rows(include_str!("fixtures/0.1.0/generated.tsv")) {
        assert_eq!(Home::new().run(line).stdout.trim(), board);
    }
}

#[test]
fn the_practice_site_keeps_its_routes_and_its_boards() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    let ask = |method, path| ask(&site.url, method, path, "");
    for (path, task) in rows(include_str!("fixtures/0.1.0/practice.tsv")) {
        assert!(ask("GET", path).contains(&format!("var task = '{task}'")), "{path}");
    }
    for path in ["/", "/game.js", "/surroundings.js", "/style.css", "/lamp.svg"] {
        assert!(ask("GET", path).starts_with("HTTP/1.0 200"), "{path}");
    }
    assert!(ask("POST", "/event/ad-click").starts_with("HTTP/1.0 204"));
    assert_eq!(site.events(), [json!({ "event": "ad-click" })]);
}

#[test]
fn seeded_hunts_keep_their_lamps_and_evaluations() {
    let home = Home::new();
    for line in of_each_release!("hunts.jsonl").concat().lines() {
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

#[test]
fn a_sweep_keeps_its_files_and_columns() {
    let home = Home::new();
    home.run("experiment sweep --vary epochs=2,4 --count 1 --max-cells 49 --seeds 1")
        .expect(0, &[]);
    assert!(home.read("results/sweep.csv").contains(",solve_us,solver_flags,game_id"));
    let columns = "evaluations,best_fitness,function,algorithm,dimension,run";
    assert!(home.read("results/sweep-curves.csv").starts_with(columns));
    for ending in [".json", "-tests.md", "-tests.tex", "-convergence.svg", "-evaluations.svg"] {
        assert!(!home.read(&format!("results/sweep{ending}")).is_empty());
    }
}

#[test]
fn the_demo_keeps_its_routes() {
    let home = Home::new();
    let (_server, _output, url) =
        serve(&mut home.command("demo --no-open"), |line| Some(line.into()));
    let post = |path, body: &str| -> Value {
        let answer = ask(&url, "POST", path, body);
        serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
    };
    assert!(ask(&url, "GET", "/", "").starts_with("HTTP/1.0 200"));
    assert_eq!(post("/read", "...\n.2.\n..#")["board"], "3x3:d2cB");
    assert!(post("/deal", r#""7x7-easy""#)["board"].as_str().unwrap().starts_with("7x7:"));
    let settings = json!({
        "solver": "ga", "population": 4, "epochs": null, "seed": "7", "preprocess": false,
        "repair": true,
    });
    let wanted = json!({ "title": "Mine", "board": "3x3:d2cB", "lanes": [settings] });
    let talk = post("/hunt", &wanted.to_string());
    assert_eq!(talk["title"], "Mine");
    assert_keeps_fields(&settings, &talk["lanes"][0]["settings"]);
}
