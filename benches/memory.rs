//! Measures the memory of the bot and its browsers over 1,000 practice games with two workers.
//!
//! Run it on Linux with `cargo bench --bench memory [-- firefox]`. It adds up the proportional set
//! size (PSS) of each process, so that memory which several processes share is counted only once.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use lightup_bot::{Outcome, Record};

const GAMES: usize = 1000;
const GAMES_BETWEEN_SAMPLES: usize = 10;
/// How many games each line of the output covers. Each of the two workers replaces its browser
/// after 100 games, and memory drops when it does. So only whole cycles of 200 games are
/// comparable.
const SPAN: usize = 200;
/// The bot's arguments. Four levels of 252 games are a few more games than are measured, so that
/// the browsers are still open at the last sample.
const BATCH: &str = "play --practice --headless --json --quiet --size 7x7,10x10 \
                     --difficulty normal,hard --count 252 --jobs 2";

fn main() -> Result<()> {
    // Skip the flags that Cargo adds, such as `--bench`.
    let browser = std::env::args().skip(1).find(|arg| !arg.starts_with("--"));
    let samples = play_and_sample(browser.as_deref().unwrap_or("chrome"))?;

    for (index, span) in samples.chunks(SPAN / GAMES_BETWEEN_SAMPLES).enumerate() {
        let mean = span.iter().sum::<f64>() / span.len() as f64;
        let highest = span.iter().copied().fold(0.0, f64::max);
        let (from, to) = (index * SPAN + 1, (index + 1) * SPAN);
        println!("Games {from:3} to {to:4}: mean {mean:5.0} MiB, highest {highest:5.0} MiB");
    }
    Ok(())
}

/// Plays the batch in `browser`, and returns the memory in MiB after every tenth game.
fn play_and_sample(browser: &str) -> Result<Vec<f64>> {
    let folder = tempfile::tempdir()?;
    let mut bot = Command::new(env!("CARGO_BIN_EXE_lightup-bot"))
        .args(BATCH.split_whitespace())
        .args(["--browser", browser])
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
    Ok(samples)
}

/// Returns the memory of a process and all its descendants, in MiB.
fn mebibytes_with_children(pid: u32) -> f64 {
    // A process that has just ended counts as zero.
    let mut total = own_mebibytes(pid).unwrap_or(0.0);
    for child in children(pid) {
        total += mebibytes_with_children(child);
    }
    total
}

/// Returns the proportional set size of one process in MiB, or `None` if it cannot be read.
fn own_mebibytes(pid: u32) -> Option<f64> {
    let usage = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    // The line looks like `Pss:    1234 kB`.
    let value = usage.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    let kibibytes: f64 = value.strip_suffix("kB")?.trim().parse().ok()?;
    Some(kibibytes / 1024.0)
}

/// Returns the IDs of a process's children. Linux lists them separately for each of its threads.
fn children(pid: u32) -> Vec<u32> {
    let Ok(threads) = fs::read_dir(format!("/proc/{pid}/task")) else { return Vec::new() };
    let mut children = Vec::new();
    for thread in threads.flatten() {
        let list = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(list.split_whitespace().filter_map(|id| id.parse::<u32>().ok()));
    }
    children
}
