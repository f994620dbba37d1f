//! Tests that the results file keeps every record, despite kills, edits and other writers.

use std::fs;
use std::io::ErrorKind;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;
use crate::records::WrongForm;

/// Everything that the reader finds in a results file.
#[derive(Debug, PartialEq)]
struct Contents {
    records: Vec<Record>,
    bad_lines: usize,
}

fn read(path: &Path) -> Contents {
    let mut records = Vec::new();
    let bad_lines = reader::read(path, |record| records.push(record)).unwrap();
    Contents { records, bad_lines: bad_lines.count }
}

/// Returns a record that the tests recognize by its `message`.
fn record(message: &str) -> Record {
    Record { format: 1, level: "daily".into(), message: message.into(), ..Record::default() }
}

/// Returns the contents of a file that has one record for each message, and no bad lines.
fn only_records(messages: &[&str]) -> Contents {
    Contents { records: messages.iter().map(|message| record(message)).collect(), bad_lines: 0 }
}

fn open(path: &Path) -> ResultsFile {
    ResultsFile::open(&Store::new(path)).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_record_that_is_cut_off_anywhere_costs_no_other_record(
        message in r"\PC{0,20}",
        cut in any::<Index>(),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let whole = record(&message).line();
        // The torn copy keeps at least the first byte, and loses at least the closing `}\n`.
        let torn = &whole[..1 + cut.index(whole.len() - 2)];
        let one_record_and_one_bad_line = Contents { bad_lines: 1, ..only_records(&[&message]) };

        let torn_first = folder.path().join("torn-first.jsonl");
        fs::write(&torn_first, [torn, b"\n", &whole].concat()).unwrap();
        prop_assert_eq!(&read(&torn_first), &one_record_and_one_bad_line);

        let torn_last = folder.path().join("torn-last.jsonl");
        fs::write(&torn_last, [&whole, torn].concat()).unwrap();
        prop_assert_eq!(&read(&torn_last), &one_record_and_one_bad_line);

        // Appending a record moves the torn last line to a file of its own.
        open(&torn_last).append(&record("next")).unwrap();
        prop_assert_eq!(read(&torn_last), only_records(&[&message, "next"]));
        let moved = fs::read(torn_last.with_added_extension("torn")).unwrap();
        prop_assert_eq!(moved, [torn, b"\n"].concat());
    }
}

#[test]
fn a_file_that_went_through_other_tools_has_the_same_records() {
    let records = [record("a"), record("b")];
    let one_line = serde_json::to_vec(&records).unwrap();
    let indented = serde_json::to_string_pretty(&records).unwrap();
    let from_data_frame = indented
        .replace("\"format\": 1", "\"format\": 1.0")
        .replace("\"batch\": \"\"", "\"batch\": null");
    let utf16 = format!("\u{feff}{indented}").encode_utf16().flat_map(u16::to_le_bytes).collect();

    let file = tempfile::NamedTempFile::new().unwrap();
    for bytes in [one_line, indented.into_bytes(), from_data_frame.into_bytes(), utf16] {
        fs::write(&file, bytes).unwrap();
        assert_eq!(read(file.path()), only_records(&["a", "b"]));
    }
}

/// This test is skipped on Windows, because Wine and Windows before version 10 cannot replace a
/// file that is open.
#[cfg_attr(windows, ignore = "it replaces and removes an open file")]
#[test]
fn each_record_lands_in_the_file_that_is_at_the_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out/results.jsonl");
    let mut results = open(&path);
    results.append(&record("a")).unwrap();

    // An editor replaces the file with a copy that has no final line break.
    let copy = folder.path().join("copy");
    fs::write(&copy, fs::read_to_string(&path).unwrap().trim_end()).unwrap();
    fs::rename(&copy, &path).unwrap();
    results.append(&record("b")).unwrap();
    assert_eq!(read(&path), only_records(&["a", "b"]));

    // The user deletes the whole folder.
    fs::remove_dir_all(folder.path().join("out")).unwrap();
    results.append(&record("c")).unwrap();
    assert_eq!(read(&path), only_records(&["c"]));

    // The file is rewritten as UTF-16, so it is left alone.
    let utf16 = b"\xFF\xFEa\0";
    fs::write(&path, utf16).unwrap();
    assert!(results.append(&record("d")).is_err());
    assert_eq!(fs::read(&path).unwrap(), utf16);
}

#[test]
fn a_note_anywhere_in_the_file_costs_no_record() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let line = serde_json::to_string(&record("a")).unwrap();
    for text in ["# my notes\nLINE\n", "{ \"odd\nLINE\n", "LINE good!", "LINE\r\nmy notes"] {
        fs::write(&file, text.replace("LINE", &line)).unwrap();
        open(file.path()).append(&record("b")).unwrap();
        let expected = Contents { bad_lines: 1, ..only_records(&["a", "b"]) };
        assert_eq!(read(file.path()), expected, "{text}");
    }
}

#[test]
fn a_pending_record_is_appended_once_and_only_after_its_run_has_ended() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("results.jsonl");
    let mut results = open(&path);
    let pending_file = |message| {
        let mut pending = PendingFile::new(Some(Store::new(&path)));
        pending.reserve(&record("provisional")).unwrap();
        pending.replace(&record(message));
        pending
    };
    let killed_after_appending = pending_file("appended");
    let killed_before_appending = pending_file("orphaned");
    let mut still_running = pending_file("in progress");
    results.append(&record("appended")).unwrap();

    // Dropping a pending file releases its lock and leaves the file, as a kill does.
    drop(killed_after_appending);
    drop(killed_before_appending);
    results.recover().unwrap();
    results.recover().unwrap();
    assert_eq!(read(&path).records, [record("appended"), record("orphaned")]);

    still_running.remove();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "only the results file is left");
}

#[test]
fn concurrent_writers_do_not_mix_their_records() {
    const WRITERS: usize = 4;
    const RECORDS_EACH: usize = 25;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("results.jsonl");
    let long_record = record(&"x".repeat(9000));

    let write_records = || {
        let mut results = open(&path);
        for _ in 0..RECORDS_EACH {
            // The write is retried for as long as another writer holds the lock.
            while let Err(error) = results.append(&long_record) {
                assert_eq!(error.cause.kind(), ErrorKind::WouldBlock);
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..WRITERS {
            scope.spawn(write_records);
        }
    });

    let contents = read(&path);
    assert_eq!(contents.records.len(), WRITERS * RECORDS_EACH);
    assert_eq!(contents.bad_lines, 0);
}

#[test]
fn a_file_that_is_rewritten_as_a_list_takes_no_record_until_it_is_lines_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("results.jsonl");
    let mut results = open(&path);
    let mut pending = PendingFile::new(Some(Store::new(&path)));
    pending.replace(&record("orphaned"));
    drop(pending);

    let list = serde_json::to_vec_pretty(&[record("a")]).unwrap();
    fs::write(&path, &list).unwrap();
    for error in [results.append(&record("b")).unwrap_err(), results.recover().unwrap_err()] {
        assert_eq!(WrongForm::find_in(&error.cause), Some(WrongForm::List));
    }
    assert_eq!(fs::read(&path).unwrap(), list);

    fs::write(&path, record("a").line()).unwrap();
    results.recover().unwrap();
    assert_eq!(read(&path), only_records(&["a", "orphaned"]));
}

#[test]
fn another_kind_of_file_is_left_alone() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for text in ["my notes", "{\n  \"name\": \"app\"\n}", "{\"name\": \"app\"}\n"] {
        fs::write(&file, text).unwrap();
        let Err(ResultsError::Write(error)) = ResultsFile::open(&Store::new(file.path())) else {
            panic!("{text} was opened");
        };
        assert!(WrongForm::find_in(&error.cause).is_some(), "{error}");
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}
