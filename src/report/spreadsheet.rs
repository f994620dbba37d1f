//! Writes games as CSV for a spreadsheet program, with one row for each game.

use lightup_core::text::spreadsheet_text;

use crate::records::Record;
use crate::records::summary::CountsAs;

/// Excel reads a CSV file as UTF-8 only if it begins with this mark.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A column's heading, and the function that returns a game's cell in that column.
type Column = (&'static str, fn(&Record) -> String);

const COLUMNS: [Column; 18] = [
    ("time_utc", time_utc),
    ("level", |game| game.level.clone()),
    ("puzzle_id", |game| or_empty(game.puzzle_id)),
    ("date", |game| or_empty(game.date.as_ref())),
    ("outcome", |game| game.outcome.to_string()),
    ("solved_by", |game| or_empty(game.solver_name())),
    ("fell_back", |game| game.fell_back.to_string()),
    ("evaluations", |game| game.evaluations.to_string()),
    ("total_ms", |game| format!("{:.0}", game.timings_ms.total())),
    ("attempts", |game| game.attempts.to_string()),
    ("dones", |game| game.dones.to_string()),
    ("message", |game| game.message.clone()),
    ("site", |game| game.site.clone()),
    ("batch", |game| game.batch.clone()),
    ("screenshot", |game| or_empty(game.screenshot.as_ref().map(|path| path.display()))),
    ("board", |game| or_empty(game.board.as_ref())),
    ("site_seconds", |game| or_empty(game.site_seconds)),
    ("counts_as", counts_as),
];

/// A CSV file that is built in memory.
pub struct Spreadsheet(csv::Writer<Vec<u8>>);

impl Spreadsheet {
    /// Creates a spreadsheet that has only the row of headings.
    pub fn new() -> Self {
        // All text is quoted, because in some locales a spreadsheet program also splits unquoted
        // text at semicolons.
        let mut writer = csv::WriterBuilder::new()
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_writer(BYTE_ORDER_MARK.into());
        let headings = COLUMNS.map(|(heading, _)| heading);
        writer.write_record(headings).expect("writing to memory cannot fail");
        Self(writer)
    }

    /// Adds a game's row. Text that a spreadsheet program would run as a formula is escaped.
    pub fn add(&mut self, game: &Record) {
        let cells = COLUMNS.map(|(_, cell_of)| spreadsheet_text(&cell_of(game)));
        self.0.write_record(cells).expect("writing to memory cannot fail");
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_inner().expect("writing to memory cannot fail")
    }
}

/// Formats the game's end time in a way that spreadsheet programs recognize as a date. A time that
/// cannot be parsed is returned unchanged.
fn time_utc(game: &Record) -> String {
    match game.timestamp() {
        Some(time) => time.strftime("%F %T").to_string(),
        None => game.time.clone(),
    }
}

fn counts_as(game: &Record) -> String {
    let word = match CountsAs::of(game) {
        CountsAs::Win => "win",
        CountsAs::Undecided => "no verdict",
        CountsAs::Failure => "failure",
    };
    word.into()
}

/// Returns the text of `value`, or an empty cell for `None`.
fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
