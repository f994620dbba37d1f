//! The results file: JSON Lines, one record for each finished game.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde_json::Value;
use tracing::{info, warn};

use super::error::ResultsError;
use super::form::check_json_lines;
use super::journal::{self, Journal, Locked};
use super::pending::PendingFile;
use super::{Record, Store, reader};
use crate::files::{Output, WriteError, open_or_create};

/// Longer than any record, that of a 500x500 board included.
const LONGEST_LINE: u64 = 1 << 19;

pub struct ResultsFile(Journal);

impl ResultsFile {
    pub fn open(store: &Store) -> Result<Self, ResultsError> {
        store.check()?;
        let path = store.path();
        Ok(Self(Journal::open(path).map_err(Output::Results.error(path))?))
    }

    /// Whether a record could be added now, so that no game is played in vain. Each write checks
    /// the file's form again.
    pub(super) fn check(path: &Path) -> Result<(), WriteError> {
        Journal::check(path).map_err(Output::Results.error(path))?;
        Output::Results.check_file(path)?;
        check_form(path).map_err(Output::Results.error(path))
    }

    /// Mends what a run that was killed has left: a torn last line, pending records and lock files.
    pub fn recover(&mut self) -> Result<(), WriteError> {
        let path = self.0.path().to_owned();
        let store = Store::new(&path);
        store.remove_stale_locks();
        let recovered = self.0.add(b"", |file| {
            prepare(file, &path)?;
            let mut orphans = PendingFile::orphans(&store);
            // The run may have died between writing the record and removing its pending file.
            let mut written = Vec::new();
            if !orphans.is_empty() {
                let _ = reader::read(&path, |record| {
                    written.extend(orphans.iter().position(|(_, orphan)| *orphan == record));
                });
            }
            for (index, (pending, record)) in orphans.iter_mut().enumerate() {
                if !written.contains(&index) {
                    file.append(&record.line())?;
                    info!("Added the {} game that an earlier run left unrecorded.", record.level);
                }
                pending.remove();
            }
            Ok(())
        });
        recovered.map_err(Output::Results.error(&path))
    }

    /// Returns once the record is on disk, in whichever file is at the path now.
    pub fn append(&mut self, record: &Record) -> Result<(), WriteError> {
        let path = self.0.path().to_owned();
        let appended = self.0.add(&record.line(), |file| prepare(file, &path));
        appended.map_err(Output::Results.error(&path))
    }
}

fn check_form(path: &Path) -> io::Result<()> {
    let mut head = Vec::new();
    if path.is_file() {
        File::open(path)?.take(LONGEST_LINE).read_to_end(&mut head)?;
    }
    Ok(check_json_lines(&head)?)
}

/// Makes sure that the file is JSON Lines and ends in a whole line. Since the last record, another
/// program may have rewritten the file, or another batch been killed. A torn record moves to a file
/// beside it.
fn prepare(file: &Locked<'_>, path: &Path) -> io::Result<()> {
    check_json_lines(&file.read(0, LONGEST_LINE)?)?;
    if matches!(file.tail(1)?[..], [] | [b'\n']) {
        return Ok(());
    }
    let tail = file.tail(LONGEST_LINE)?;
    let line = tail.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let mut values = serde_json::Deserializer::from_slice(line).into_iter::<Value>();
    let is_torn = line.starts_with(b"{") && !matches!(values.next(), Some(Ok(_)));
    if !is_torn {
        return file.append(b"\n");
    }
    let aside = path.with_added_extension("torn");
    journal::append(&open_or_create(&aside)?, &[line, b"\n"].concat())?;
    warn!(
        "the last line of {} was cut short, and has moved to {}",
        path.display(),
        aside.display()
    );
    file.shorten(line.len())
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::ErrorKind;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::records::WrongForm;

    fn read(path: &Path) -> Result<(Vec<Record>, usize), ResultsError> {
        let mut records = Vec::new();
        reader::read(path, |record| records.push(record)).map(|bad| (records, bad.count))
    }

    fn record(message: &str) -> Record {
        Record { format: 1, level: "daily".into(), message: message.into(), ..Record::default() }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_file_cut_anywhere_loses_only_its_torn_record(message in r"\PC{0,20}", cut in any::<prop::sample::Index>()) {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("results.jsonl");
            let line = serde_json::to_string(&record(&message)).unwrap() + "\n";
            let kept = 1 + cut.index(line.len() - 2);
            fs::write(&path, [line.as_bytes(), &line.as_bytes()[..kept]].concat()).unwrap();
            prop_assert_eq!(read(&path).unwrap(), (vec![record(&message)], 1));
            let middle = folder.path().join("middle.jsonl");
            fs::write(&middle, [&line.as_bytes()[..kept], b"\n", line.as_bytes()].concat()).unwrap();
            prop_assert_eq!(read(&middle).unwrap(), (vec![record(&message)], 1));

            ResultsFile::open(&Store::new(&path)).unwrap().append(&record("next")).unwrap();
            prop_assert_eq!(read(&path).unwrap(), (vec![record(&message), record("next")], 0));
            prop_assert_eq!(fs::read(path.with_added_extension("torn")).unwrap().len(), kept + 1);
        }
    }

    #[test]
    fn a_file_that_went_through_other_tools_reads_the_same() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let records = vec![record("a"), record("b")];
        let list = serde_json::to_string_pretty(&records).unwrap();
        let frame = list
            .replace("\"format\": 1", "\"format\": 1.0")
            .replace("\"batch\": \"\"", "\"batch\": null");
        let utf16 = format!("\u{feff}{list}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let one_line = serde_json::to_vec(&records).unwrap();
        for bytes in [one_line, list.into_bytes(), frame.into_bytes(), utf16] {
            fs::write(&file, bytes).unwrap();
            assert_eq!(read(file.path()).unwrap(), (records.clone(), 0));
        }
    }

    /// Wine cannot replace a file that is open, and neither could Windows before version 10.
    #[cfg_attr(windows, ignore = "it replaces and removes an open file")]
    #[test]
    fn each_record_lands_in_the_file_that_is_at_the_path() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out/results.jsonl");
        let copy = folder.path().join("copy");
        let mut results = ResultsFile::open(&Store::new(&path)).unwrap();
        results.append(&record("a")).unwrap();
        fs::write(&copy, fs::read_to_string(&path).unwrap().trim_end()).unwrap();
        fs::rename(&copy, &path).unwrap();
        results.append(&record("b")).unwrap();
        assert_eq!(read(&path).unwrap(), (vec![record("a"), record("b")], 0));

        fs::remove_dir_all(folder.path().join("out")).unwrap();
        results.append(&record("c")).unwrap();
        assert_eq!(read(&path).unwrap(), (vec![record("c")], 0));

        fs::write(&path, b"\xFF\xFEa\0").unwrap();
        assert!(results.append(&record("d")).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"\xFF\xFEa\0");
    }

    #[test]
    fn a_note_anywhere_in_the_file_costs_no_record() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let line = serde_json::to_string(&record("a")).unwrap();
        for text in ["# my notes\nLINE\n", "{ \"odd\nLINE\n", "LINE good!", "LINE\r\nmy notes"] {
            fs::write(&file, text.replace("LINE", &line)).unwrap();
            ResultsFile::open(&Store::new(file.path())).unwrap().append(&record("b")).unwrap();
            assert_eq!(read(file.path()).unwrap(), (vec![record("a"), record("b")], 1), "{text}");
        }
    }

    #[test]
    fn a_pending_record_is_moved_in_once_and_only_when_its_run_is_gone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results.jsonl");
        let mut results = ResultsFile::open(&Store::new(&path)).unwrap();
        let [written, left, mut held] = ["written", "left", "held"].map(|message| {
            let mut pending = PendingFile::new(Some(Store::new(&path)));
            pending.reserve(&record("at first")).unwrap();
            pending.replace(&record(message));
            pending
        });
        results.append(&record("written")).unwrap();
        drop((written, left));
        results.recover().unwrap();
        results.recover().unwrap();
        assert_eq!(read(&path).unwrap().0, [record("written"), record("left")]);
        held.remove();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn writers_on_one_file_do_not_mix() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results.jsonl");
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    let mut results = ResultsFile::open(&Store::new(&path)).unwrap();
                    for _ in 0..25 {
                        while let Err(error) = results.append(&record(&"x".repeat(9000))) {
                            assert_eq!(error.cause.kind(), ErrorKind::WouldBlock);
                        }
                    }
                });
            }
        });
        let (records, bad) = read(&path).unwrap();
        assert_eq!((records.len(), bad), (100, 0));
    }

    #[test]
    fn a_file_that_is_rewritten_as_a_list_takes_no_record_until_it_is_lines_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results.jsonl");
        let mut results = ResultsFile::open(&Store::new(&path)).unwrap();
        let mut pending = PendingFile::new(Some(Store::new(&path)));
        pending.replace(&record("kept"));
        drop(pending);

        let list = serde_json::to_vec_pretty(&[record("a")]).unwrap();
        fs::write(&path, &list).unwrap();
        for error in [results.append(&record("b")).unwrap_err(), results.recover().unwrap_err()] {
            assert_eq!(WrongForm::behind(&error.cause), Some(WrongForm::List));
        }
        assert_eq!(fs::read(&path).unwrap(), list);

        fs::write(&path, record("a").line()).unwrap();
        results.recover().unwrap();
        assert_eq!(read(&path).unwrap(), (vec![record("a"), record("kept")], 0));
    }

    #[test]
    fn another_kind_of_file_is_left_alone() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for text in ["my notes", "{\n  \"name\": \"app\"\n}", "{\"name\": \"app\"}\n"] {
            fs::write(&file, text).unwrap();
            let Err(ResultsError::Write(error)) = ResultsFile::open(&Store::new(file.path()))
            else {
                panic!("{text} was opened");
            };
            assert!(WrongForm::behind(&error.cause).is_some(), "{error}");
            assert_eq!(fs::read_to_string(&file).unwrap(), text);
        }
    }
}
