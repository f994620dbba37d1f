//! Formats the text that `play` prints: the record of each game, and the table at the end of a
//! batch.

use std::path::Path;

use anstyle::AnsiColor;
use comfy_table::{CellAlignment, Table, presets};
use lightup_core::SolvedBy;
use lightup_core::text::count;

use crate::clock;
use crate::records::summary::{Summary, SummaryRow, duration};
use crate::records::{Outcome, Record};

/// Returns the word for the outcome of a game, in green for a win and otherwise in red.
fn coloured_outcome(record: &Record) -> String {
    let colour = if record.outcome == Outcome::Won { AnsiColor::Green } else { AnsiColor::Red };
    let style = colour.on_default().bold();
    format!("{style}{}{style:#}", record.outcome)
}

/// Says what solved the board and how much work that took. Returns `None` if it was not solved.
fn describe_solver(record: &Record) -> Option<String> {
    let evaluations = count(record.evaluations, "evaluation");
    let description = match record.solved_by? {
        SolvedBy::Rules => "rules (preprocessing alone)".into(),
        SolvedBy::Exact if record.fell_back => {
            format!("exact (the search gave up after {evaluations})")
        }
        SolvedBy::Exact => "exact".into(),
        optimizer => format!("{optimizer} ({evaluations}, seed {})", record.seed),
    };
    Some(description)
}

/// Names the browser and the driver that played a game. Returns `None` if either is unknown.
pub fn describe_browser(record: &Record) -> Option<String> {
    Some(format!("{}, through {}", record.browser.as_ref()?, record.driver.as_ref()?))
}

/// Lists the time of each phase that a game reached, as in `open 300 ms, read 28 ms`. Returns
/// `None` if it reached no phase.
fn describe_timings(record: &Record) -> Option<String> {
    let mut phases = Vec::new();
    for (name, milliseconds) in record.timings_ms.phases() {
        if milliseconds > 0.0 {
            phases.push(format!("{name} {}", duration(milliseconds)));
        }
    }
    if phases.is_empty() { None } else { Some(phases.join(", ")) }
}

/// Returns the outcome of a game, followed by the site's verdict or the error message.
fn describe_verdict(record: &Record) -> String {
    // If the game failed before any press of Done, the command ends with that error and prints it
    // on standard error. So the message is not repeated here.
    if record.outcome == Outcome::Error && record.dones == 0 {
        return coloured_outcome(record);
    }
    format!("{}: {}", coloured_outcome(record), record.message)
}

/// Formats a game as several labelled lines, for a run that plays only this game. A line is left
/// out if the record has no value for it.
pub fn game_in_detail(record: &Record) -> String {
    let path_text = |path: &Path| path.display().to_string();
    let rows = [
        ("Level", Some(record.level.clone())),
        ("Puzzle", record.puzzle()),
        ("Browser", describe_browser(record)),
        ("Solved by", describe_solver(record)),
        ("Time", describe_timings(record)),
        ("Attempts", (record.attempts > 1).then(|| record.attempts.to_string())),
        ("Verdict", Some(describe_verdict(record))),
        ("Screenshot", record.screenshot.as_deref().map(path_text)),
        ("Page", record.html.as_deref().map(path_text)),
        ("Step log", record.timeline.as_deref().map(path_text)),
    ];

    let mut lines = Vec::new();
    for (label, value) in rows {
        if let Some(value) = value {
            lines.push(format!("{label:<11} {value}"));
        }
    }
    lines.join("\n")
}

/// Formats a game as one line, for a batch or a schedule.
pub fn game_in_one_line(record: &Record) -> String {
    let puzzle = record.puzzle().unwrap_or_default();
    let time_taken = duration(record.timings_ms.total());
    let mut line = format!(
        "{}  {:<12} {puzzle:>10} {time_taken:>8}  {}",
        clock::local_text(&record.time),
        record.level,
        coloured_outcome(record)
    );
    if let Some(solver) = record.solved_by {
        line += &format!(", solved by {solver}");
    }
    if record.attempts > 1 {
        line += &format!(", at attempt {}", record.attempts);
    }
    if record.outcome != Outcome::Won {
        line += &format!(": {}", record.message.replace('\n', " "));
    }
    line
}

/// Builds the table that ends a batch. It has a row for each level, and a row of totals unless
/// there is exactly one level.
pub fn summary_table(summary: &Summary) -> Table {
    let mut rows = summary.rows();
    if rows.len() != 1 {
        rows.push(summary.total());
    }

    let header = ["level", "games", "wins", "median", "95th percentile"];
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    for SummaryRow { level, tally, median, p95, .. } in rows {
        table.add_row([level, tally.games.to_string(), tally.wins.to_string(), median, p95]);
    }
    for number_column in table.column_iter_mut().skip(1) {
        number_column.set_cell_alignment(CellAlignment::Right);
    }
    table
}
