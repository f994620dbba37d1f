//! `lightup-bot status`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use lightup_core::text::printable;

use super::exit::Exit;
use crate::records::Store;
use crate::run::BatchOptions;
use crate::service::{Condition, Status};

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
    let read = || Status::read(&Store::new(results), Status::SILENCE);
    let mut statuses = read();
    // After sleep or a jump of the clock, a bot looks frozen until its next heartbeat.
    for _ in 0..BatchOptions::HEARTBEAT.as_secs() + 2 {
        if statuses.iter().any(|status| status.state == Condition::Stuck) {
            std::thread::sleep(Duration::from_secs(1));
            statuses = read();
        }
    }
    for status in &mut statuses {
        status.read_last_win(results);
    }
    let texts: Vec<String> = statuses
        .iter()
        .map(
            |status| {
                if json { serde_json::json!(status).to_string() } else { text(status, results) }
            },
        )
        .collect();
    // A reader that has left must not turn a bad status into a good one.
    let _ = writeln!(io::stdout(), "{}", texts.join(if json { "\n" } else { "\n\n" }));
    Ok(if statuses.iter().all(|status| status.healthy) { Exit::Success } else { Exit::Unsolved })
}

fn text(status: &Status, results: &Path) -> String {
    let lines =
        status.lines(results).into_iter().map(|(name, value)| format!("{name:<11} {value}"));
    printable(&lines.collect::<Vec<_>>().join("\n"))
}
