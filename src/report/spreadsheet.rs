//! Games as CSV, for a spreadsheet.

use lightup_core::text::spreadsheet_text;

use crate::records::Record;
use crate::records::summary::Tally;

/// A heading, and how to get its cell.
type Column = (&'static str, fn(&Record) -> String);

const COLUMNS: [Column; 18] = [
    ("time_utc", |game| {
        game.timestamp().map_or(game.time.clone(), |time| time.strftime("%F %T").to_string())
    }),
    ("level", |game| game.level.clone()),
    ("puzzle_id", |game| game.puzzle_id.map(|id| id.to_string()).unwrap_or_default()),
    ("date", |game| game.date.clone().unwrap_or_default()),
    ("outcome", |game| game.outcome.to_string()),
    ("solved_by", |game| game.solver_name().unwrap_or_default()),
    ("fell_back", |game| game.fell_back.to_string()),
    ("evaluations", |game| game.evaluations.to_string()),
    ("total_ms", |game| format!("{:.0}", game.timings_ms.total())),
    ("attempts", |game| game.attempts.to_string()),
    ("dones", |game| game.dones.to_string()),
    ("message", |game| game.message.clone()),
    ("site", |game| game.site.clone()),
    ("batch", |game| game.batch.clone()),
    ("screenshot", |game| {
        game.screenshot.as_ref().map(|path| path.display().to_string()).unwrap_or_default()
    }),
    ("board", |game| game.board.clone().unwrap_or_default()),
    ("site_seconds", |game| game.site_seconds.map(|time| time.to_string()).unwrap_or_default()),
    ("counts_as", |game| match Tally::of(game) {
        Tally { wins: 1, .. } => "win".into(),
        Tally { undecided: 1, .. } => "no verdict".into(),
        _ => "failure".into(),
    }),
];

pub struct Spreadsheet(csv::Writer<Vec<u8>>);

impl Spreadsheet {
    pub fn new() -> Self {
        // Excel takes a file for UTF-8 only if it has a byte-order mark. Quotes keep a program that
        // splits at semicolons from cutting a text in two.
        let mut builder = csv::WriterBuilder::new();
        let mut writer =
            builder.quote_style(csv::QuoteStyle::NonNumeric).from_writer("\u{feff}".into());
        writer.write_record(COLUMNS.map(|(heading, _)| heading)).expect("it writes to memory");
        Self(writer)
    }

    pub fn add(&mut self, game: &Record) {
        self.0
            .write_record(COLUMNS.map(|(_, cell)| spreadsheet_text(&cell(game))))
            .expect("it writes to memory");
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_inner().expect("it writes to memory")
    }
}
