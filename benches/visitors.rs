//! A batch's pace with and without ten visitors at `--listen`, on a file of 100,000 records, and the
//! bot's memory between rounds.
//!
//! `cargo bench --bench visitors` uses the practice site, and reads the memory on Linux alone.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::json;

const RECORDS: i64 = 100_000;
const GAMES: usize = 30;
const RUNS: usize = 3;
const PATHS: [&str; 3] = ["/", "/status", "/metrics"];

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let records: String = (0..RECORDS).map(record).collect();
    let mut paces = [Vec::new(), Vec::new()];
    for run in 0..2 * RUNS {
        let results = folder.path().join(format!("{run}.jsonl"));
        fs::write(&results, &records)?;
        let visitors = 10 * (run % 2);
        let (pace, memory) = play(&results, visitors)?;
        println!("{visitors:2} visitors: {pace:5.1} games a minute, then {memory}");
        paces[run % 2].push(pace);
    }
    let [alone, visited] = paces.map(|mut paces| {
        paces.sort_by(f64::total_cmp);
        paces[RUNS / 2]
    });
    println!("With visitors the median pace is {:.2} of that with none.", visited / alone);
    Ok(())
}

fn record(number: i64) -> String {
    let record = json!({
        "format": 1, "level": "10x10-hard", "puzzle_id": number, "site": "practice",
        "outcome": if number % 100 == 0 { "rejected" } else { "won" }, "site_seconds": 1.5,
        "message": "Congratulations! You have solved the puzzle in 00:01.50", "solved_by": "gwo",
        "time": jiff::Timestamp::constant(1_767_225_600 + 200 * number, 0),
        "timings_ms": { "open": 300 + number % 97, "click": 200 + number % 89 },
    });
    format!("{record}\n")
}

/// The pace from the first game to the last, and the memory afterwards.
fn play(results: &Path, visitors: usize) -> Result<(f64, String)> {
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
    let first_line = log.next().context("it did not start")??;
    let address = first_line.split('/').nth(2).context("it does not listen")?;
    let is_over = AtomicBool::new(false);
    let measured = std::thread::scope(|scope| {
        // Each asks three times as often as the page does by itself, and for the other paths too.
        for _ in 0..visitors {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    PATHS.iter().for_each(|path| visit(address, path).expect("the bot answers"));
                    std::thread::sleep(Duration::from_secs(1));
                }
            });
        }
        games.next();
        let start = Instant::now();
        let played = games.by_ref().take(GAMES - 1).count();
        let pace = played as f64 * 60.0 / start.elapsed().as_secs_f64();
        log.find(|line| line.as_ref().is_ok_and(|line| line.contains("The next round")));
        let status = fs::read_to_string(format!("/proc/{}/status", bot.id())).unwrap_or_default();
        let memory = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
        is_over.store(true, Ordering::Relaxed);
        (pace, memory.unwrap_or("an unknown size").trim().to_owned())
    });
    bot.kill()?;
    bot.wait()?;
    Ok(measured)
}

fn visit(address: &str, path: &str) -> io::Result<()> {
    let mut stream = TcpStream::connect(address)?;
    write!(stream, "GET {path} HTTP/1.0\r\n\r\n")?;
    io::copy(&mut stream, &mut io::sink()).map(drop)
}
