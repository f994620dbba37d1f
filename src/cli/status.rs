//! `lightup-bot status`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use lightup_core::text::printable;

use super::exit::Exit;
use crate::records::Store;
use crate::run::BatchOptions;
use crate::service::{Condition, Status, StatusText};

const LABEL_WIDTH: usize = 12;

const EXAMPLES: &str = "\
The exit status is 0 if each bot is making progress or waiting for its next round, and otherwise 1.

Examples:
  lightup-bot status
  lightup-bot status results/results.jsonl --json";

/// Say how the bot that plays into a results file is doing
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The results file of `play` [default: results.jsonl, or the one in the settings]
    #[arg(value_name = "FILE")]
    pub results: Option<PathBuf>,
    /// Print one JSON object for each bot
    #[arg(long)]
    pub json: bool,
}

pub fn run(results: &Path, json: bool) -> Result<Exit> {
    let read = || Status::read_all(&Store::new(results), Status::SILENCE);
    let mut statuses = read();
    // After sleep or a jump of the clock, a bot looks frozen until its next heartbeat.
    for _ in 0..BatchOptions::HEARTBEAT.as_secs() + 2 {
        if statuses.iter().any(|status| status.condition == Condition::Stuck) {
            std::thread::sleep(Duration::from_secs(1));
            statuses = read();
        }
    }
    let mut texts = Vec::new();
    for status in &mut statuses {
        status.read_last_win(results);
        texts.push(if json { status.json().to_string() } else { table(status.text(results)) });
    }
    // A reader that has left must not turn a bad status into a good one.
    let _ = writeln!(io::stdout(), "{}", texts.join(if json { "\n" } else { "\n\n" }));
    Ok(if statuses.iter().all(Status::is_healthy) { Exit::Success } else { Exit::Unsolved })
}

fn table(text: StatusText) -> String {
    let mut rows = Vec::from_iter(text.bot.map(|bot| ("Bot", bot)));
    rows.push(("State", text.state));
    rows.extend(text.details);
    for incident in text.incidents.iter().filter(|incident| !incident.is_in_details) {
        let label = if incident.is_over { "Earlier" } else { "Also" };
        rows.push((label, format!("{}: {}", incident.time, incident.message)));
    }
    let indent = format!("\n{:LABEL_WIDTH$}", "");
    let mut lines = Vec::new();
    for (label, value) in rows {
        lines.push(format!("{label:<LABEL_WIDTH$}{}", value.replace('\n', &indent)));
    }
    printable(&lines.join("\n"))
}
