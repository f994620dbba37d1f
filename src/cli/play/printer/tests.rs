//! A property test: the terminal's summary, the HTML report and the CSV spreadsheet must show the
//! same numbers for any list of games.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::report::html::{self, Place};
use crate::report::overview::{Filter, Overview};
use crate::report::spreadsheet::Spreadsheet;
use crate::run::{BatchOptions, Site};

const OUTCOMES: &[Outcome] = &[Outcome::Won, Outcome::Rejected, Outcome::Unsolved, Outcome::Error];

/// Generates a date from 1 to 8 January 2026.
fn any_date() -> impl Strategy<Value = String> {
    (1..=8).prop_map(|day| format!("2026-01-0{day}"))
}

/// Generates the record of a game. Each field has only a few possible values, so that a random
/// filter on the date or the batch keeps some records and drops others.
fn any_record() -> impl Strategy<Value = Record> {
    let fields = (prop::sample::select(OUTCOMES), 0..3_u32, any_date(), "[ab]", "daily|7x7-easy");
    fields.prop_map(|(outcome, dones, date, batch, level)| {
        let time = format!("{date}T12:00:00Z");
        Record { format: 1, outcome, dones, time, batch, level, ..Record::default() }
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_terminal_the_report_and_the_spreadsheet_agree_under_any_filter(
        records in prop::collection::vec(any_record(), 1..30),
        since in prop::option::of(any_date()),
        batch in prop::option::of("[ab]"),
    ) {
        let mut kept = records.clone();
        if let Some(since) = &since {
            kept.retain(|record| record.time >= *since);
        }
        if let Some(batch) = &batch {
            kept.retain(|record| record.batch == *batch);
        }
        let expected = Counts::of(&kept);

        // The printer has no filter, so it gets only the kept records. The report filters by
        // itself.
        assert_terminal_shows(&kept, &expected);
        let filter = Filter { since: since.as_deref().and_then(clock::parse), batch };
        assert_report_and_spreadsheet_show(&records, filter, &expected);
    }
}

/// The numbers that all three outputs must show.
#[derive(Default)]
struct Counts {
    wins: usize,
    failures: usize,
    /// The games that ended in an error after a press of Done, and so may have been won.
    undecided: usize,
}

impl Counts {
    fn of(records: &[Record]) -> Self {
        let mut counts = Self::default();
        for record in records {
            match record.outcome {
                Outcome::Won => counts.wins += 1,
                Outcome::Error if record.dones > 0 => counts.undecided += 1,
                _ => counts.failures += 1,
            }
        }
        counts
    }
}

/// Asserts that the summary of a batch with these records has the expected numbers.
fn assert_terminal_shows(records: &[Record], expected: &Counts) {
    let plan = Plan::new(BatchOptions::new(Site::Practice, Vec::new())).unwrap();
    let mut printer = Printer::new(&plan, PrintOptions { json: false, quiet: true });
    for record in records {
        printer.add_to_totals(record);
    }
    let mut summary = Vec::new();
    printer.write_summary(&mut summary).unwrap();
    let summary = String::from_utf8(summary).unwrap();

    let Counts { wins, failures, undecided } = *expected;
    assert!(summary.contains(&format!("won {wins} of {} in", wins + failures)), "{summary}");
    assert_eq!(summary.contains(&format!(" {undecided} more puzzle")), undecided > 0);
}

/// Writes the records to a results file, reads it through `filter`, and asserts that both forms of
/// the report have the expected numbers.
fn assert_report_and_spreadsheet_show(records: &[Record], filter: Filter, expected: &Counts) {
    let Counts { wins, failures, undecided } = *expected;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, records.iter().flat_map(Record::line).collect::<Vec<u8>>()).unwrap();
    let mut spreadsheet = Spreadsheet::new();
    let overview = Overview::read(file.path(), filter, |game| spreadsheet.add(game)).unwrap();

    // The last column of the spreadsheet says how each game ended.
    let csv = String::from_utf8(spreadsheet.into_bytes()).unwrap();
    let rows_ending_in = |word: &str| csv.matches(&format!("\"{word}\"\n")).count();
    assert_eq!(rows_ending_in("win"), wins);
    assert_eq!(rows_ending_in("failure"), failures);
    assert_eq!(rows_ending_in("no verdict"), undecided);

    // The page has the totals in its heading, and an article for each game that was not won.
    let page = html::render(&overview, file.path(), Place::File("report.html".as_ref()));
    if wins + failures + undecided > 0 {
        assert!(page.contains(&format!("<h1>{wins} of {} games won", wins + failures)));
    }
    assert_eq!(page.matches(": no verdict</h3>").count(), undecided);
    assert_eq!(page.matches("<article>").count(), failures + undecided);

    // The list of the latest games has the newest first.
    assert!(overview.latest.iter().is_sorted_by_key(|record| std::cmp::Reverse(&record.time)));
}
