//! `lightup-bot status`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use lightup_core::text::{printable, rounded};

use super::Exit;
use crate::clock;
use crate::service::{Condition, Status};

const EXAMPLES: &str = "\
The exit status is 0 if the bot is making progress or waiting for its next round, and otherwise 1.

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
    let statuses = Status::read(results);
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
    let last_seen = status.last_seen.as_deref().map(with_distance).unwrap_or_default();
    let state = match status.state {
        Condition::Playing => "playing".into(),
        Condition::Waiting => "waiting for its next round".into(),
        Condition::Failing => "failing".into(),
        Condition::Stuck => "stuck: it is running, and gets nowhere".into(),
        Condition::Ended => format!("not running: it ended or was stopped at {last_seen}"),
        Condition::Dead => format!("dead: it was last seen at {last_seen}"),
        Condition::Absent => format!("not running: no bot is playing into {}", results.display()),
    };
    let last_win = status.last_win.as_ref().map_or("none".into(), |win| {
        let puzzle = win.puzzle.as_deref().unwrap_or_default();
        format!("{}, {} {puzzle}", with_distance(&win.time), win.level)
    });
    let trouble = status.trouble.as_ref().map_or("none".into(), |trouble| {
        format!("since {}: {}", with_distance(&trouble.since), trouble.message)
    });
    let games = format!("{} of {} won in the latest run", status.wins, status.games);
    let lines = [
        ("State", Some(state)),
        ("Games", (status.games > 0).then_some(games)),
        ("Last win", Some(last_win)),
        ("Next round", status.next_round.as_deref().map(with_distance)),
        ("Trouble", Some(trouble)),
    ];
    let lines =
        lines.into_iter().filter_map(|(name, value)| Some(format!("{name:<11} {}", value?)));
    printable(&lines.collect::<Vec<_>>().join("\n"))
}

/// Such as `2026-01-31T06:00:00Z (in 2h 5m)`.
fn with_distance(time: &str) -> String {
    match clock::parse(time).map(|time| time.duration_since(clock::now())) {
        Some(ahead) if ahead.is_positive() => {
            format!("{time} (in {})", rounded(ahead.unsigned_abs()))
        }
        Some(ago) => format!("{time} ({} ago)", rounded(ago.unsigned_abs())),
        None => time.into(),
    }
}
