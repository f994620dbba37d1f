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
fn a_line_after_a_list_is_read_or_reported() {
    let home = Home::new();
    home.write("results.jsonl", format!("[{WIN},\n7]\n{WIN}\nmy note\n"));
    home.run("report").expect(0, &["item 2 is not", "line 2 after the list is not"]);
    assert!(home.read("report.html").contains("2 of 2 games won"));
}

#[cfg(unix)]
#[test]
fn a_list_without_end_is_refused() {
    use std::io::Write;
    use std::process::Stdio;

    use crate::common::Running;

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
        let chunk = endless_part.repeat(10_000);
        while pipe.write_all(chunk.as_bytes()).is_ok() {}
        report.finish().expect(2, &["16 MiB with no record"]);
    }
}
