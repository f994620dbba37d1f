//! Where records go. With no driver to be had, a game ends at once in an `error` record.

use std::fs::File;

use crate::common::{Home, eventually};

const PLAY: &str = "play --practice --driver-path nowhere --count 2";

#[test]
fn a_locked_file_is_waited_for_aloud() {
    let home = Home::new();
    let file = File::create(home.path("results.jsonl")).unwrap();
    file.lock().unwrap();
    let batch = home.start(PLAY);
    eventually("it says so", || batch.log("err").contains("another program holds its lock"));
    // Wine unlocks the file, and reports an error all the same.
    let _ = file.unlock();
    batch.finish().expect(3, &["The records are in results.jsonl"]);
    assert_eq!(home.records().len(), 1);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_wait_for_a_lock() {
    let home = Home::new();
    let file = File::create(home.path("results.jsonl")).unwrap();
    file.lock().unwrap();
    let batch = home.start(PLAY);
    eventually("it waits", || batch.log("err").contains("holds its lock"));
    batch.signal("TERM");
    batch.finish().expect(130, &[]);
}

#[cfg(unix)]
#[test]
fn records_sent_to_standard_output_are_not_overwritten_by_what_is_printed() {
    let output = Home::new().run(&format!("{PLAY} --results /dev/stdout"));
    let record = output.expect(3, &["won 0 of 1"]).stdout.lines().next().unwrap();
    assert_eq!(serde_json::from_str::<serde_json::Value>(record).unwrap()["outcome"], "error");
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_waited_for_until_it_has_a_reader() {
    let home = Home::new();
    assert!(
        std::process::Command::new("mkfifo").arg(home.path("pipe")).status().unwrap().success()
    );
    let batch = home.start(&format!("{PLAY} --results pipe"));
    eventually("it says so", || batch.log("err").contains("no program is reading it"));
    assert_eq!(home.read("pipe").matches(r#""outcome":"error""#).count(), 1);
    batch.finish().expect(3, &[]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_record_that_is_not_saved_is_printed_and_not_said_to_be_in_the_file() {
    let output = Home::new().run(&format!("{PLAY} --json --results /dev/full"));
    assert_eq!(output.expect(1, &["The disk is full", "--resume"]).json().len(), 1);
    assert!(!output.stderr.contains("The records are in"));
}

#[test]
fn outputs_are_tried_before_a_browser_starts() {
    let home = Home::new();
    home.write("file", "my notes");
    home.run("play --practice --screenshots file/shots")
        .expect(2, &["file/shots", "--screenshots"]);
    home.run("play --practice --results file").expect(2, &["not a results file", "--results"]);
    home.run("play --practice --record demo.mp4").expect(2, &["GIF", "--record"]);
}
