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
fn a_pipe_or_a_device_is_refused_with_a_pointer_to_json() {
    let home = Home::new();
    assert!(
        std::process::Command::new("mkfifo").arg(home.path("pipe")).status().unwrap().success()
    );
    // Here standard output is an ordinary file.
    for path in ["pipe", "/dev/null", "/dev/stdout", "/dev/stderr --every 1h"] {
        home.run(&format!("{PLAY} --results {path}")).expect(2, &["a file is needed", "--json"]);
    }
    home.run("collect --practice --count 1 --out pipe").expect(2, &["a file is needed", "--out"]);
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
