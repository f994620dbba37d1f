//! Tests of how the program treats a results file that is locked, special or in the wrong form.
//!
//! The bots here have no browser driver, so a batch fails at its first game, writes one `error`
//! record and exits with status 3. A call such as `.expect(2, &["text"])` asserts the exit status,
//! and that the output contains each given text.

use std::fs::File;

use crate::common::{Home, eventually};

const PLAY: &str = "play --practice --driver-path nowhere --count 2";

#[test]
fn the_bot_says_that_the_file_is_locked_and_waits_until_it_is_free() {
    let home = Home::new();
    let file = File::create(home.path("results.jsonl")).unwrap();
    file.lock().unwrap();
    let batch = home.start(PLAY);
    eventually("the bot reports the lock", || {
        batch.stderr().contains("another program holds its lock")
    });

    // The result is ignored because Wine reports an error even though it unlocks the file.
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
    eventually("the bot is waiting", || batch.stderr().contains("holds its lock"));
    batch.signal("TERM");
    batch.finish().expect(130, &[]);
}

#[cfg(unix)]
#[test]
fn a_pipe_or_a_device_is_refused_and_the_error_suggests_another_flag() {
    let home = Home::new();
    let mkfifo = std::process::Command::new("mkfifo").arg(home.path("pipe")).status().unwrap();
    assert!(mkfifo.success());

    // The tests redirect stdout and stderr to regular files, which must be refused all the same.
    for flags in [
        "--results pipe",
        "--results /dev/null",
        "--results /dev/stdout",
        "--results /dev/stderr --every 1h",
    ] {
        home.run(&format!("{PLAY} {flags}")).expect(2, &["a file is needed", "--json"]);
    }
    home.run("collect --practice --count 1 --out pipe").expect(2, &["a file is needed", "--out"]);
}

#[test]
fn unusable_output_paths_are_refused_before_a_browser_starts() {
    let home = Home::new();
    home.write("file", "my notes");
    home.run("play --practice --screenshots file/shots")
        .expect(2, &["file/shots", "--screenshots"]);
    home.run("play --practice --results file").expect(2, &["not a results file", "--results"]);
    home.run("play --practice --record demo.mp4").expect(2, &["GIF", "--record"]);
}

/// The record of a won game.
const WIN: &str = r#"{"format":1,"level":"daily","outcome":"won"}"#;

#[test]
fn nothing_is_added_to_a_list_and_the_message_says_how_to_convert_it() {
    for list in ["[WIN,WIN]", "[\nWIN,\nWIN\n]\n", "[\n  WIN\n]\nWIN\n", "[]\n"] {
        let home = Home::new();
        let list = list.replace("WIN", WIN);
        home.write("results.jsonl", &list);
        for flags in ["", "--resume", "--every 1h"] {
            let advice = "jq -c 'arrays[], objects' results.jsonl > results.jsonl.new";
            home.run(&format!("{PLAY} {flags}")).expect(2, &["it is a JSON list", advice]);
        }
        assert_eq!(home.read("results.jsonl"), list);
    }
}

#[test]
fn records_in_and_after_a_list_are_read_and_other_text_is_reported() {
    let home = Home::new();
    home.write("results.jsonl", format!("[{WIN},\n7]\n{WIN}\nmy note\n"));
    home.run("report").expect(0, &["item 2 is not", "line 2 after the list is not"]);
    assert!(home.read("report.html").contains("2 of 2 games won"));
}

#[cfg(unix)]
#[test]
fn an_endless_list_is_refused() {
    use std::io::Write;
    use std::process::Stdio;

    use crate::common::Running;

    // Each input is a beginning, followed by a piece of text that repeats forever.
    for (start, endless_part) in [
        (r#"[{"message":""#.to_owned(), "a"),
        (r#"[{"lamps":["#.to_owned(), r#"{"row":1},"#),
        (format!("[{WIN},"), "\"a note that is no record\","),
        (format!("[{WIN}"), " "),
        (format!("[{WIN}]"), "a"),
    ] {
        let home = Home::new();
        let mut report = Running::start(home.command("report /dev/stdin").stdin(Stdio::piped()));
        let mut pipe = report.process.0.stdin.take().unwrap();
        pipe.write_all(start.as_bytes()).unwrap();

        // Writing fails once the program has given up and closed the pipe.
        let chunk = endless_part.repeat(10_000);
        while pipe.write_all(chunk.as_bytes()).is_ok() {}
        report.finish().expect(2, &["16 MiB with no record"]);
    }
}
