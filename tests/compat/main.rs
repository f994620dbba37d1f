//! Tests of compatibility: the files that earlier releases wrote can still be used, and a seed
//! still produces the same board and the same search.
//!
//! The files in `fixtures/` were written by releases 0.1.0 (commit aacbcbf), 0.1.1 (29fbfb2), 0.1.2
//! (2883dfd) and 0.2.0 (2cc5b74). Never regenerate them.
//!
//! Each test runs the program in a temporary folder, a `Home`. A call such as
//! `.expect(0, &["text"])` asserts the exit status, and that the output contains each given text.

#[path = "../common/mod.rs"]
mod common;
mod schedules;

use std::fs;
use std::path::{Path, PathBuf};

use common::{Home, Practice, get};
use lightup_bot::Record;
use serde_json::{Value, json};

/// Returns the path of a file or folder in `fixtures/`.
fn fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compat/fixtures").join(name)
}

/// Returns the text of a file in `fixtures/`.
fn fixture(name: &str) -> String {
    fs::read_to_string(fixture_path(name)).unwrap()
}

/// Splits each line of a tab-separated file into its two columns.
fn two_columns(tsv: &str) -> impl Iterator<Item = (&str, &str)> {
    tsv.lines().map(|line| line.split_once('\t').unwrap())
}

/// Asserts that every field of the JSON object `old` has the same value in `new`.
#[track_caller]
fn assert_keeps_fields(old: &Value, new: &Value) {
    for (name, value) in old.as_object().unwrap() {
        assert_eq!(new.get(name), Some(value), "{name} of {old}");
    }
}

#[test]
fn old_results_files_are_read_without_losing_a_record_or_a_field() {
    for (release, headline) in [
        ("0.1.0", "5 of 8 games won"),
        ("0.1.1", "7 of 9 games won"),
        ("0.1.2", "6 of 7 games won"),
        ("0.2.0", "5 of 6 games won"),
    ] {
        let results = fixture(&format!("{release}/results.jsonl"));
        for line in results.lines() {
            let stored: Value = serde_json::from_str(line).unwrap();
            let parsed: Record = serde_json::from_str(line).unwrap();
            assert_keeps_fields(&stored, &json!(parsed));
        }

        let home = Home::new();
        home.write("results.jsonl", results);
        assert_eq!(home.run("report results.jsonl").expect(0, &[]).stderr, "");
        assert!(home.read("report.html").contains(headline));
    }
}

#[test]
fn a_json_list_to_which_an_old_release_appended_a_line_is_read_completely() {
    let home = Home::new();
    home.write("results.jsonl", fixture("0.2.0/list-then-lines.jsonl"));
    assert_eq!(home.run("report").expect(0, &[]).stderr, "");
    assert!(home.read("report.html").contains("3 of 3 games won"));
}

/// The two batches in an old release's results file. One has all its games, and one does not.
struct OldBatches {
    release: &'static str,
    /// The solver flags with which the finished batch was played.
    finished_solver: &'static str,
    /// The solver flags with which the unfinished batch was played.
    unfinished_solver: &'static str,
    unfinished_name: &'static str,
}

const OLD_BATCHES: [OldBatches; 4] = [
    OldBatches {
        release: "0.1.0",
        finished_solver: "",
        unfinished_solver: "",
        unfinished_name: "2004-25710384",
    },
    OldBatches {
        release: "0.1.1",
        finished_solver: "--step classic",
        unfinished_solver: "--solver ga --no-preprocess --no-repair --population 5 --epochs 6 \
                            --budget 9000 --time-limit 1500ms",
        unfinished_name: "2004-31ab5a55",
    },
    OldBatches {
        release: "0.1.2",
        finished_solver: "--step encircle --no-preprocess",
        unfinished_solver: "",
        unfinished_name: "2004-43e0abb7",
    },
    OldBatches {
        release: "0.2.0",
        finished_solver: "--step encircle --no-preprocess",
        unfinished_solver: "",
        unfinished_name: "2004-39f2c0a3",
    },
];

#[test]
fn old_batches_can_be_resumed() {
    let resume = "play --practice --resume --driver-path nowhere";
    for old in OLD_BATCHES {
        let results = fixture(&format!("{}/results.jsonl", old.release));
        let home = Home::new();
        home.write("results.jsonl", &results);

        // Resuming the finished batch plays nothing.
        let finished = format!("--size 10 --count 2 --id 5 {}", old.finished_solver);
        home.run(&format!("{resume} {finished}")).expect(0, &["complete"]);
        assert_eq!(home.read("results.jsonl"), results);

        // The unfinished batch continues under its old name, and then fails for lack of a driver.
        let unfinished =
            format!("--size 7,daily --difficulty hard --count 3 {}", old.unfinished_solver);
        let batch_name = format!("batch {}", old.unfinished_name);
        home.run(&format!("{resume} {unfinished}")).expect(3, &[&batch_name]);
        assert!(home.read("results.jsonl").starts_with(&results));
    }
}

#[test]
fn old_datasets_can_be_read_and_resumed() {
    for release in ["0.1.0", "0.1.2", "0.2.0"] {
        let home = Home::new();
        home.write("dataset.txt", fixture(&format!("{release}/dataset.txt")));
        let game_ids = fixture(&format!("{release}/dataset-ids.txt"));
        assert_eq!(home.run("solve dataset.txt --to id").expect(0, &[]).stdout, game_ids);

        // The dataset already has the three boards that are asked for.
        let collect = "collect --practice --size 7 --difficulty hard --count 3 --resume";
        home.run(&format!("{collect} --out dataset.txt")).expect(0, &["Added 0", "now has 3"]);
    }
}

#[test]
fn old_config_files_are_read_without_a_warning() {
    const DEFAULT_SEED: &str = "180820";
    for release in ["0.1.0", "0.1.1", "0.1.2", "0.2.0"] {
        // The seed is changed from its default, so that the output proves that the file was read.
        let config = fixture(&format!("{release}/config.toml")).replace(DEFAULT_SEED, "5");
        let home = Home::new();
        home.write("config.toml", config);

        let output = home.run("solve 3x3:d4d --json");
        assert_eq!(output.expect(0, &[]).json()[0]["seed"], 5);
        assert_eq!(output.stderr, "");
    }
}

#[test]
fn a_seed_still_generates_the_same_board() {
    for (command, board) in two_columns(&fixture("generated.tsv")) {
        assert_eq!(Home::new().run(command).stdout.trim(), board);
    }
}

#[test]
fn a_puzzle_id_still_has_the_same_board_on_the_practice_site() {
    let home = Home::new();
    let site = Practice::start(&home, "");
    for (path, board) in two_columns(&fixture("practice.tsv")) {
        // The page holds its board in the JavaScript variable `task`.
        assert!(get(&site.url, path).contains(&format!("var task = '{board}'")), "{path}");
    }
}

#[test]
fn a_seeded_search_still_finds_the_same_lamps_with_the_same_evaluations() {
    let home = Home::new();
    // Each line is an old output of `solve --json`, plus a field with the flags that produced it.
    for line in fixture("hunts.jsonl").lines() {
        let mut old_output: Value = serde_json::from_str(line).unwrap();
        let flags = old_output.as_object_mut().unwrap().remove("flags").unwrap();
        let flags = flags.as_str().unwrap();
        let board = old_output["board"].as_str().unwrap();

        let new_output = home.run(&format!("solve --json {board} {flags}")).json();
        assert_keeps_fields(&old_output, &new_output[0]);
    }
}
