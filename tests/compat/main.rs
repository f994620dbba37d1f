//! What each release stored still opens, and seeds keep their boards and hunts.
//!
//! The files in `fixtures/` were written by releases 0.1.0 (commit aacbcbf), 0.1.1 (29fbfb2), 0.1.2
//! (2883dfd) and 0.2.0 (2cc5b74). Never regenerate them.

#[path = "../common/mod.rs"]
mod common;
mod schedules;

use common::{Home, Practice, get};
use lightup_bot::Record;
use serde_json::{Value, json};

/// The fixture of this name from each release.
macro_rules! of_each_release {
    ($name:literal) => {
        [
            include_str!(concat!("fixtures/0.1.0/", $name)),
            include_str!(concat!("fixtures/0.1.1/", $name)),
            include_str!(concat!("fixtures/0.1.2/", $name)),
            include_str!(concat!("fixtures/0.2.0/", $name)),
        ]
    };
}

const RESULTS: [&str; 4] = of_each_release!("results.jsonl");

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
fn their_results_files_are_read_whole() {
    for (results, headline) in RESULTS.into_iter().zip([
        "5 of 8 games won",
        "7 of 9 games won",
        "6 of 7 games won",
        "5 of 6 games won",
    ]) {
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
fn a_list_to_which_a_release_has_added_a_line_is_read_whole() {
    let home = Home::new();
    home.write("results.jsonl", include_str!("fixtures/0.2.0/list-then-lines.jsonl"));
    assert_eq!(home.run("report").expect(0, &[]).stderr, "");
    assert!(home.read("report.html").contains("3 of 3 games won"));
}

#[test]
fn their_batches_resume() {
    let rival = "--size 7,daily --difficulty hard --solver ga --no-preprocess --no-repair \
                 --population 5 --epochs 6 --budget 9000 --time-limit 1500ms --count 3";
    for (results, complete, unfinished, name) in [
        (RESULTS[0], "", "--size 7,daily --difficulty hard --count 3", "2004-25710384"),
        (RESULTS[1], "--step classic", rival, "2004-31ab5a55"),
        (
            RESULTS[2],
            "--step encircle --no-preprocess",
            "--size 7,daily --difficulty hard --count 3",
            "2004-43e0abb7",
        ),
        (
            RESULTS[3],
            "--step encircle --no-preprocess",
            "--size 7,daily --difficulty hard --count 3",
            "2004-39f2c0a3",
        ),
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
    for (dataset, ids) in [
        (
            include_str!("fixtures/0.1.0/dataset.txt"),
            include_str!("fixtures/0.1.0/dataset-ids.txt"),
        ),
        (
            include_str!("fixtures/0.1.2/dataset.txt"),
            include_str!("fixtures/0.1.2/dataset-ids.txt"),
        ),
        (
            include_str!("fixtures/0.2.0/dataset.txt"),
            include_str!("fixtures/0.2.0/dataset-ids.txt"),
        ),
    ] {
        let home = Home::new();
        home.write("dataset.txt", dataset);
        assert_eq!(home.run("solve dataset.txt --to id").expect(0, &[]).stdout, ids);
        home.run(
            "collect --practice --size 7 --difficulty hard --count 3 --resume --out dataset.txt",
        )
        .expect(0, &["Added 0", "now has 3"]);
    }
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
    for (line, board) in rows(include_str!("fixtures/generated.tsv")) {
        assert_eq!(Home::new().run(line).stdout.trim(), board);
    }
}

#[test]
fn practice_ids_keep_their_boards() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    for (path, task) in rows(include_str!("fixtures/practice.tsv")) {
        assert!(get(&site.url, path).contains(&format!("var task = '{task}'")), "{path}");
    }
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
