//! Measures how long it takes to read, solve and click a 25x25 board in Chrome.
//!
//! It compares the bot's two kinds of input with the method of the thesis on which this project is
//! based. That method makes separate WebDriver calls for the class and the text of each cell, and
//! for the click on each lamp.
//!
//! Run it with `cargo bench --bench browser [-- URL FIRST_ID]`. Without a URL, it uses the practice
//! site. It plays the puzzles with consecutive IDs from `FIRST_ID`, which is 1 by default.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use lightup_bot::{Board, Cell, Outcome, Record, SolveOptions, solve};
use serde_json::json;

const BOT: &str = env!("CARGO_BIN_EXE_lightup-bot");
/// How many puzzles each method plays.
const PUZZLES: u64 = 5;
/// The width and height of the board, in cells.
const SIDE: usize = 25;

/// A child process that is killed when this value is dropped.
struct Server(Child);

impl Server {
    /// Starts a server, and reads its output until `pick` extracts a value from a line, such as the
    /// port. Returns the server and that value.
    fn start(
        command: &mut Command,
        pick: impl Fn(&str) -> Option<String>,
    ) -> Result<(Self, String)> {
        let mut server = Self(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
        let output = BufReader::new(server.0.stdout.as_mut().context("it has no output")?);
        let found = output.lines().map_while(Result::ok).find_map(|line| pick(&line));
        Ok((server, found.context("it did not start")?))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[tokio::main]
async fn main() -> Result<()> {
    let (_practice, practice_url) =
        Server::start(Command::new(BOT).args(["practice", "--port=0"]), |line| Some(line.into()))?;
    // Skip the flags that Cargo adds, such as `--bench`.
    let mut args = std::env::args().skip(1).filter(|arg| !arg.starts_with("--"));
    let site = args.next().unwrap_or(practice_url);
    let first_id: u64 = match args.next() {
        Some(id) => id.parse()?,
        None => 1,
    };
    let (_driver, driver_port) =
        Server::start(Command::new("chromedriver").arg("--port=0"), |line| {
            let (_, port) = line.split_once("successfully on port ")?;
            Some(port.trim_end_matches('.').into())
        })?;

    let mut thesis_times = Vec::new();
    let mut pointer_times = Vec::new();
    let mut script_times = Vec::new();
    for id in first_id..first_id + PUZZLES {
        let client = open_browser(&driver_port).await?;
        let thesis_time = time_thesis_method(&client, &site, id).await;
        // Close the browser before returning any error.
        client.close().await?;
        thesis_times.push(thesis_time?);
        pointer_times.push(time_bot(&site, id, "pointer")?);
        script_times.push(time_bot(&site, id, "script")?);
    }

    println!("Median of {PUZZLES} 25x25 easy boards, to read, solve and click:");
    let thesis_median = median(thesis_times);
    for (method, seconds) in [
        ("the thesis's way", thesis_median),
        ("--input pointer", median(pointer_times)),
        ("--input script", median(script_times)),
    ] {
        println!("{method:<17} {seconds:6.2} s {:6.1} times as fast", thesis_median / seconds);
    }
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Opens a headless Chrome through the chromedriver on this port.
async fn open_browser(port: &str) -> Result<Client> {
    let args = [
        "--headless=new",
        "--disable-gpu",
        "--no-sandbox",
        "--disable-background-networking",
        "--window-size=1280,1100",
    ];
    let capabilities =
        [("goog:chromeOptions".to_owned(), json!({ "args": args }))].into_iter().collect();
    let mut connector = HttpConnector::new();
    connector.set_nodelay(true);
    Ok(ClientBuilder::new(connector)
        .capabilities(capabilities)
        .connect(&format!("http://127.0.0.1:{port}"))
        .await?)
}

/// Returns how many seconds the thesis's method takes to read, solve and click the puzzle `id`.
async fn time_thesis_method(client: &Client, site: &str, id: u64) -> Result<f64> {
    // In the address, `size=9` means 25x25 easy.
    client.goto(&format!("{site}?specific=1&size=9&specid={id}")).await?;
    client.wait().for_element(Locator::Css(".board-back")).await?;
    // Declare that a robot is playing, and turn auto-submit off so that the lamps can be counted.
    let prepare = "document.querySelector('#robot').value = 1;
                   document.querySelector('#auto-submit').click()";
    client.execute(prepare, Vec::new()).await?;

    let start = Instant::now();
    let elements = client.find_all(Locator::Css(".board-back > [tabindex]")).await?;
    let mut cells = Vec::new();
    for element in &elements {
        let class = element.attr("class").await?.unwrap_or_default();
        let text = element.text().await?;
        cells.push(match text.parse() {
            Ok(clue) => Cell::Clue(clue),
            Err(_) if class.contains("wall") => Cell::Wall,
            Err(_) => Cell::White,
        });
    }
    let lamps = solve(&Board::new(SIDE, SIDE, cells)?, &SolveOptions::default()).lamps;
    for lamp in &lamps {
        elements[lamp.row * SIDE + lamp.col].click().await?;
    }
    let seconds = start.elapsed().as_secs_f64();

    let lamps_on_page = client.find_all(Locator::Css(".cell-on")).await?;
    ensure!(lamps_on_page.len() == lamps.len(), "a click was lost");
    Ok(seconds)
}

/// Returns how many seconds the bot takes to read, solve and click the puzzle `id`. `input` is the
/// value for `--input`.
fn time_bot(site: &str, id: u64, input: &str) -> Result<f64> {
    let arguments = format!(
        "play --size 25x25 --difficulty easy --headless --browser chrome --json \
         --keep-screenshots none --input {input} --id {id} --base-url {site}"
    );
    // The bot adds a record to a file in its working folder, so it gets a folder of its own. This
    // also keeps it from reading the project's config.toml.
    let folder = tempfile::tempdir()?;
    let output = Command::new(BOT).args(arguments.split(' ')).current_dir(&folder).output()?;
    let record: Record = serde_json::from_slice(&output.stdout)?;
    ensure!(record.outcome == Outcome::Won, "{}", record.message);

    let milliseconds = record.timings_ms.read + record.timings_ms.solve + record.timings_ms.click;
    Ok(milliseconds / 1000.0)
}
