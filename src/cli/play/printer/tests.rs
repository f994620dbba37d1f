//! The terminal, the report and its spreadsheet count the same games in the same way.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::report::html::{self, Place};
use crate::report::overview::{Filter, Overview};
use crate::report::spreadsheet::Spreadsheet;
use crate::run::{BatchOptions, Site};

fn records() -> impl Strategy<Value = Vec<Record>> {
    let outcomes = [Outcome::Won, Outcome::Rejected, Outcome::Unsolved, Outcome::Error];
    let record = (0..4_usize, 0..3_u32, 1..9, "[ab]", "daily|7x7-easy");
    let record = record.prop_map(move |(outcome, dones, day, batch, level)| {
        let time = format!("2026-01-0{day}T12:00:00Z");
        Record {
            format: 1,
            outcome: outcomes[outcome],
            dones,
            time,
            batch,
            level,
            ..Record::default()
        }
    });
    prop::collection::vec(record, 1..30)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn all_three_agree_under_any_filter(records in records(), day in prop::option::of(1..9), batch in prop::option::of("[ab]")) {
        agree(&records, day.map(|day| format!("2026-01-0{day}")), batch);
    }
}

fn agree(records: &[Record], since: Option<String>, batch: Option<String>) {
    let is_wanted = |record: &&Record| {
        Some(&record.time) >= since.as_ref()
            && batch.as_ref().is_none_or(|batch| *batch == record.batch)
    };
    let wanted: Vec<&Record> = records.iter().filter(is_wanted).collect();
    let count = |counts: fn(&Record) -> bool| wanted.iter().filter(|record| counts(record)).count();
    let wins = count(|record| record.outcome == Outcome::Won);
    let undecided = count(|record| record.outcome == Outcome::Error && record.dones > 0);
    let games = wanted.len() - undecided;

    let plan = Plan::new(BatchOptions::new(Site::Practice, Vec::new())).unwrap();
    let mut printer = Printer::new(&plan, Printing { json: false, quiet: true });
    wanted.iter().for_each(|record| printer.count(record));
    let mut terminal = Vec::new();
    printer.write_closing(&mut terminal).unwrap();
    let terminal = String::from_utf8(terminal).unwrap();
    assert!(terminal.contains(&format!("won {wins} of {games} in")), "{terminal}");
    assert_eq!(terminal.contains(&format!(" {undecided} more puzzle")), undecided > 0);

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, records.iter().flat_map(Record::line).collect::<Vec<u8>>()).unwrap();
    let mut spreadsheet = Spreadsheet::new();
    let filter = Filter { since: since.as_deref().and_then(clock::parse), batch: batch.clone() };
    let overview = Overview::read(file.path(), filter, |game| spreadsheet.add(game)).unwrap();
    let csv = String::from_utf8(spreadsheet.into_bytes()).unwrap();
    let rows =
        ["win", "failure", "no verdict"].map(|word| csv.matches(&format!("\"{word}\"\n")).count());
    assert_eq!(rows, [wins, games - wins, undecided]);

    let page = html::render(&overview, file.path(), Place::File("report.html".as_ref()));
    assert!(wanted.is_empty() || page.contains(&format!("<h1>{wins} of {games} games won")));
    assert_eq!(page.matches(": no verdict</h3>").count(), undecided);
    assert_eq!(page.matches("<article>").count(), wanted.len() - wins);
    assert!(overview.latest.iter().is_sorted_by_key(|record| std::cmp::Reverse(&record.time)));
}
