//! How `play` words a game, and the closing table of a batch.

use std::path::Path;

use anstyle::AnsiColor;
use comfy_table::{CellAlignment, Table, presets};
use lightup_core::SolvedBy;
use lightup_core::text::count;

use crate::clock;
use crate::records::summary::{Summary, SummaryRow, Tally, duration};
use crate::records::{Outcome, Record};

fn outcome(record: &Record) -> String {
    let colour = if record.outcome == Outcome::Won { AnsiColor::Green } else { AnsiColor::Red };
    let style = colour.on_default().bold();
    format!("{style}{}{style:#}", record.outcome)
}

/// Who solved the board, in a few words.
fn solver(record: &Record) -> Option<String> {
    let evaluations = count(record.evaluations, "evaluation");
    Some(match record.solved_by? {
        SolvedBy::Rules => "rules (preprocessing alone)".into(),
        SolvedBy::Exact if record.fell_back => {
            format!("exact (the search gave up after {evaluations})")
        }
        SolvedBy::Exact => "exact".into(),
        search => format!("{search} ({evaluations}, seed {})", record.seed),
    })
}

pub fn programs(record: &Record) -> Option<String> {
    Some(format!("{}, through {}", record.browser.as_ref()?, record.driver.as_ref()?))
}

pub fn full(record: &Record) -> String {
    let phases = record.timings_ms.phases().into_iter().filter(|(_, ms)| *ms > 0.0);
    let phases: Vec<String> = phases.map(|(name, ms)| format!("{name} {}", duration(ms))).collect();
    let verdict = match record.outcome {
        // The cause follows on standard error.
        Outcome::Error if record.dones == 0 => outcome(record),
        _ => format!("{}: {}", outcome(record), record.message),
    };
    let path = |path: &Path| path.display().to_string();
    let lines = [
        ("Level", Some(record.level.clone())),
        ("Puzzle", record.puzzle()),
        ("Browser", programs(record)),
        ("Solved by", solver(record)),
        ("Time", (!phases.is_empty()).then(|| phases.join(", "))),
        ("Attempts", (record.attempts > 1).then(|| record.attempts.to_string())),
        ("Verdict", Some(verdict)),
        ("Screenshot", record.screenshot.as_deref().map(path)),
        ("Page", record.html.as_deref().map(path)),
        ("Timeline", record.timeline.as_deref().map(path)),
    ];
    lines
        .into_iter()
        .filter_map(|(name, value)| Some(format!("{name:<11} {}", value?)))
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn line(record: &Record) -> String {
    let puzzle = record.puzzle().unwrap_or_default();
    let time = duration(record.timings_ms.total());
    let mut line = format!(
        "{}  {:<12} {puzzle:>10} {time:>8}  {}",
        clock::local_text(&record.time),
        record.level,
        outcome(record)
    );
    line.extend(record.solved_by.map(|solver| format!(", solved by {solver}")));
    if record.attempts > 1 {
        line += &format!(", at attempt {}", record.attempts);
    }
    if record.outcome != Outcome::Won {
        line += &format!(": {}", record.message.replace('\n', " "));
    }
    line
}

pub fn table(summary: &Summary) -> Table {
    let mut rows = summary.rows();
    if rows.len() != 1 {
        rows.push(summary.total());
    }
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header([
        "level",
        "games",
        "wins",
        "median",
        "95th percentile",
    ]);
    for SummaryRow { level, tally: Tally { games, wins, .. }, median, p95, .. } in rows {
        table.add_row([level, games.to_string(), wins.to_string(), median, p95]);
    }
    for column in table.column_iter_mut().skip(1) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table
}
