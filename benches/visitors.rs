//! Measures whether visitors to the live page of `--listen` slow the bot down.
//!
//! The bot plays one batch of a schedule on the practice site, with a results file that already has
//! 100,000 records. The benchmark compares its pace with ten visitors and with none. It also prints
//! how much memory the bot holds after the batch, which works only on Linux.
//!
//! Run it with `cargo bench --bench visitors`.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::json;

/// How many records the results file has before the bot starts.
const RECORDS: i64 = 100_000;
/// How many games the bot plays in each run.
const GAMES: usize = 30;
/// How many runs are measured with visitors, and how many without.
const RUNS: usize = 3;
const VISITORS: usize = 10;
/// The paths that each visitor requests.
const PATHS: [&str; 3] = ["/", "/status", "/metrics"];
/// The time of the first made-up record, which is 1 January 2026, in seconds since 1970.
const FIRST_RECORD_TIME: i64 = 1_767_225_600;
const SECONDS_BETWEEN_RECORDS: i64 = 200;

/// The result of one run of the bot.
struct Measurement {
    games_per_minute: f64,
    /// The bot's resident memory after the batch, as text with a unit.
    memory: String,
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let records: String = (0..RECORDS).map(made_up_record).collect();
    let measure_pace = |run: usize, visitors: usize| -> Result<f64> {
        let results = folder.path().join(format!("{run}-{visitors}.jsonl"));
        fs::write(&results, &records)?;
        let Measurement { games_per_minute, memory } = play(&results, visitors)?;
        println!("{visitors:2} visitors: {games_per_minute:5.1} games a minute, then {memory}");
        Ok(games_per_minute)
    };

    // Alternate the two kinds of run, so that a change in the machine's load affects both alike.
    let mut paces_alone = Vec::new();
    let mut paces_with_visitors = Vec::new();
    for run in 0..RUNS {
        paces_alone.push(measure_pace(run, 0)?);
        paces_with_visitors.push(measure_pace(run, VISITORS)?);
    }

    let ratio = median(paces_with_visitors) / median(paces_alone);
    println!("With visitors the median pace is {ratio:.2} of that with none.");
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Returns a line for the results file. One game in 100 is a failure, and the timings vary a
/// little.
fn made_up_record(number: i64) -> String {
    let record = json!({
        "format": 1, "level": "10x10-hard", "puzzle_id": number, "site": "practice",
        "outcome": if number % 100 == 0 { "rejected" } else { "won" }, "site_seconds": 1.5,
        "message": "Congratulations! You have solved the puzzle in 00:01.50", "solved_by": "gwo",
        "time": jiff::Timestamp::constant(FIRST_RECORD_TIME + SECONDS_BETWEEN_RECORDS * number, 0),
        "timings_ms": { "open": 300 + number % 97, "click": 200 + number % 89 },
    });
    format!("{record}\n")
}

/// Lets a bot play one batch while this many visitors poll its live page, and measures it.
fn play(results: &Path, visitors: usize) -> Result<Measurement> {
    let mut bot = Command::new(env!("CARGO_BIN_EXE_lightup-bot"))
        .args("play --practice --every 1h --listen 0 --json --results".split(' '))
        .arg(results)
        .arg(format!("--count={GAMES}"))
        .current_dir(results.with_file_name(""))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let mut log = BufReader::new(bot.stderr.take().context("it has no log")?).lines();
    let mut games = BufReader::new(bot.stdout.take().context("it has no output")?).lines();
    // The first line of the log ends with the report's URL, such as `http://127.0.0.1:41234/`.
    let first_line = log.next().context("it did not start")??;
    let address = first_line.split('/').nth(2).context("it does not listen")?;

    let is_over = AtomicBool::new(false);
    let measurement = std::thread::scope(|scope| {
        for _ in 0..visitors {
            scope.spawn(|| keep_visiting(address, &is_over));
        }
        let games_per_minute = time_games(&mut games);
        // Read the memory once the bot has closed its browser, and waits for its next round.
        for line in log.by_ref().map_while(Result::ok) {
            if line.contains("The next round") {
                break;
            }
        }
        let memory = resident_memory(bot.id());
        is_over.store(true, Ordering::Relaxed);
        Measurement { games_per_minute, memory }
    });
    bot.kill()?;
    bot.wait()?;
    Ok(measurement)
}

/// Reads the line that the bot prints for each game, and returns the games per minute. The clock
/// starts after the first game, so that the start of the browser is not measured.
fn time_games(games: &mut impl Iterator<Item = io::Result<String>>) -> f64 {
    games.next();
    let start = Instant::now();
    let played = games.take(GAMES - 1).count();
    played as f64 * 60.0 / start.elapsed().as_secs_f64()
}

/// Returns the resident memory of a process as Linux shows it, such as `21504 kB`.
fn resident_memory(pid: u32) -> String {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    let memory = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    memory.unwrap_or("an unknown size").trim().to_owned()
}

/// Requests every path once a second until `is_over` is set. That is three times as often as the
/// real page refreshes itself.
fn keep_visiting(address: &str, is_over: &AtomicBool) {
    while !is_over.load(Ordering::Relaxed) {
        for path in PATHS {
            visit(address, path).expect("the bot answers");
        }
        std::thread::sleep(Duration::from_secs(1));
    }
}

/// Sends one GET request, and reads and discards the whole response.
fn visit(address: &str, path: &str) -> io::Result<()> {
    let mut stream = TcpStream::connect(address)?;
    write!(stream, "GET {path} HTTP/1.0\r\n\r\n")?;
    io::copy(&mut stream, &mut io::sink())?;
    Ok(())
}
