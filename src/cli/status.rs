//! The `status` subcommand, which shows whether each bot that uses a results file is healthy.
//!
//! A running bot regularly saves its state to a file beside the results file. That update is its
//! *heartbeat*. This command only reads those files, and does not contact the bots.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use lightup_core::text::printable;

use super::exit::Exit;
use crate::records::Store;
use crate::run::BatchOptions;
use crate::service::{Condition, Status, StatusText};

/// The width of the first column of the table, in characters.
const LABEL_WIDTH: usize = 12;

const EXAMPLES: &str = "\
The exit status is 0 if each bot is making progress or waiting for its next round, and otherwise 1.

Examples:
  lightup-bot status
  lightup-bot status results/results.jsonl --json";

/// Show whether the bots that write to a results file are running and healthy
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The results file of `play` [default: results.jsonl, or the one in the settings]
    #[arg(value_name = "FILE")]
    pub results: Option<PathBuf>,
    /// Print one JSON object for each bot
    #[arg(long)]
    json: bool,
}

/// Prints the status of each bot that uses the file `results`. Succeeds only if all are healthy.
pub fn run(results: &Path, args: Args) -> Result<Exit> {
    let mut statuses = read_statuses(results);
    for status in &mut statuses {
        status.read_last_win(results);
    }

    let output = if args.json {
        let lines: Vec<_> = statuses.iter().map(|status| status.json().to_string()).collect();
        lines.join("\n")
    } else {
        let tables: Vec<_> = statuses.iter().map(|status| table(status.text(results))).collect();
        tables.join("\n\n")
    };
    // Ignore a write error. If a closed pipe were returned as an error, the program would exit
    // with status 0, even for an unhealthy bot.
    let _ = writeln!(io::stdout(), "{output}");

    Ok(if statuses.iter().all(Status::is_healthy) { Exit::Success } else { Exit::Failure })
}

/// Reads the status of each bot. If a bot seems to be stuck, this waits for its next heartbeat,
/// because a healthy bot also seems stuck just after the machine wakes up or the clock jumps.
fn read_statuses(results: &Path) -> Vec<Status> {
    let read_all = || Status::read_all(&Store::new(results), Status::SILENCE);
    let margin_in_seconds = 2;
    let mut statuses = read_all();
    for _ in 0..BatchOptions::HEARTBEAT.as_secs() + margin_in_seconds {
        if !statuses.iter().any(|status| status.condition == Condition::Stuck) {
            break;
        }
        std::thread::sleep(Duration::from_secs(1));
        statuses = read_all();
    }
    statuses
}

/// Formats the status of one bot as a table, with a label and a value in each row.
fn table(text: StatusText) -> String {
    let mut rows = Vec::new();
    if let Some(bot) = text.bot {
        rows.push(("Bot", bot));
    }
    rows.push(("State", text.state));
    rows.extend(text.details);
    for incident in text.incidents.iter().filter(|incident| !incident.is_in_details) {
        let label = if incident.is_over { "Earlier" } else { "Also" };
        rows.push((label, format!("{}: {}", incident.time, incident.message)));
    }

    // If a value has several lines, indent its later lines to the second column.
    let indent = format!("\n{:LABEL_WIDTH$}", "");
    let mut lines = Vec::new();
    for (label, value) in rows {
        lines.push(format!("{label:<LABEL_WIDTH$}{}", value.replace('\n', &indent)));
    }
    printable(&lines.join("\n"))
}
