//! The memory of the bot and its browsers over a batch of 1,000 practice games with two jobs.
//!
//! `cargo bench --bench memory [-- firefox]` needs Linux. It sums each process's proportional set
//! size, in which memory that several processes share counts once.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use lightup_bot::{Outcome, Record};

const GAMES: usize = 1000;
const GAMES_BETWEEN_SAMPLES: usize = 10;
/// Both jobs replace their browser once in this many games. Memory drops when they do, so only
/// whole spans of this length can be compared fairly.
const SPAN: usize = 200;
/// A few more games than are measured, so that the browsers are still open at the last sample.
const BATCH: &str = "play --practice --headless --json --quiet --size 7x7,10x10 \
                     --difficulty normal,hard --count 252 --jobs 2";

fn main() -> Result<()> {
    let browser = std::env::args().skip(1).find(|arg| !arg.starts_with("--"));
    let folder = tempfile::tempdir()?;
    let mut bot = Command::new(env!("CARGO_BIN_EXE_lightup-bot"))
        .args(BATCH.split_whitespace())
        .args(["--browser", browser.as_deref().unwrap_or("chrome")])
        .current_dir(&folder)
        .stdout(Stdio::piped())
        .spawn()?;
    let records = BufReader::new(bot.stdout.take().context("the bot has no output")?);

    let mut samples = Vec::new();
    for (game, line) in (1..).zip(records.lines()) {
        let record: Record = serde_json::from_str(&line?)?;
        ensure!(record.outcome == Outcome::Won, "game {game}: {}", record.message);
        if game <= GAMES && game.is_multiple_of(GAMES_BETWEEN_SAMPLES) {
            samples.push(mebibytes_with_children(bot.id()));
        }
    }
    ensure!(bot.wait()?.success(), "the batch failed");

    for (index, span) in samples.chunks(SPAN / GAMES_BETWEEN_SAMPLES).enumerate() {
        let mean = span.iter().sum::<f64>() / span.len() as f64;
        let highest = span.iter().copied().fold(0.0, f64::max);
        let (from, to) = (index * SPAN + 1, (index + 1) * SPAN);
        println!("Games {from:3} to {to:4}: mean {mean:5.0} MiB, highest {highest:5.0} MiB");
    }
    Ok(())
}

/// A process that ends while it is read counts as nothing.
fn mebibytes_with_children(pid: u32) -> f64 {
    let usage = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).unwrap_or_default();
    let kibibytes = usage.lines().find_map(|line| line.strip_prefix("Pss:")?.strip_suffix("kB"));
    let mut total = kibibytes.and_then(|text| text.trim().parse().ok()).unwrap_or(0.0) / 1024.0;
    for thread in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
        let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        for child in children.split_whitespace().flat_map(str::parse) {
            total += mebibytes_with_children(child);
        }
    }
    total
}
