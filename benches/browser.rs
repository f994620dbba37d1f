//! Reading, solving and clicking a 25x25 board: the bot's two ways beside the thesis's, which is a
//! WebDriver call for each cell's class and text, and an Element Click for each lamp.
//!
//! `cargo bench --bench browser [-- URL FIRST_ID]` uses Chrome, on the practice site or at URL.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use lightup_bot::{Board, Cell, Outcome, Record, SolveOptions, solve};
use serde_json::json;

const BOT: &str = env!("CARGO_BIN_EXE_lightup-bot");
const PUZZLES: u64 = 5;
const SIDE: usize = 25;

struct Server(Child);

impl Server {
    /// Starts a program, and returns it with what `pick` finds in its output.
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
    let mut args = std::env::args().skip(1).filter(|arg| !arg.starts_with("--"));
    let (_practice, practice) =
        Server::start(Command::new(BOT).args(["practice", "--port=0"]), |line| Some(line.into()))?;
    let site = args.next().unwrap_or(practice);
    let first: u64 = args.next().map_or(Ok(1), |id| id.parse())?;
    let (_driver, port) = Server::start(Command::new("chromedriver").arg("--port=0"), |line| {
        Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').into())
    })?;

    let mut seconds = [const { Vec::new() }; 3];
    for id in first..first + PUZZLES {
        let client = browser(&port).await?;
        let thesis = the_thesis_way(&client, &site, id).await;
        client.close().await?;
        seconds[0].push(thesis?);
        seconds[1].push(the_bot(&site, id, "pointer")?);
        seconds[2].push(the_bot(&site, id, "script")?);
    }
    let medians = seconds.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    println!("Median of {PUZZLES} 25x25 easy boards, to read, solve and click:");
    for (way, median) in
        ["the thesis's way", "--input pointer", "--input script"].iter().zip(medians)
    {
        println!("{way:<17} {median:6.2} s {:6.1} times as fast", medians[0] / median);
    }
    Ok(())
}

async fn browser(port: &str) -> Result<Client> {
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

async fn the_thesis_way(client: &Client, site: &str, id: u64) -> Result<f64> {
    client.goto(&format!("{site}?specific=1&size=9&specid={id}")).await?;
    client.wait().for_element(Locator::Css(".board-back")).await?;
    client.execute("document.querySelector('#robot').value = 1; document.querySelector('#auto-submit').click()", vec![]).await?;

    let start = Instant::now();
    let divs = client.find_all(Locator::Css(".board-back > [tabindex]")).await?;
    let mut cells = Vec::new();
    for div in &divs {
        let (class, text) = (div.attr("class").await?.unwrap_or_default(), div.text().await?);
        cells.push(match text.parse() {
            Ok(clue) => Cell::Clue(clue),
            Err(_) if class.contains("wall") => Cell::Wall,
            Err(_) => Cell::White,
        });
    }
    let lamps = solve(&Board::new(SIDE, SIDE, cells)?, &SolveOptions::default()).lamps;
    for lamp in &lamps {
        divs[lamp.row * SIDE + lamp.col].click().await?;
    }
    let seconds = start.elapsed().as_secs_f64();
    ensure!(
        client.find_all(Locator::Css(".cell-on")).await?.len() == lamps.len(),
        "a click was lost"
    );
    Ok(seconds)
}

fn the_bot(site: &str, id: u64, input: &str) -> Result<f64> {
    let flags = format!(
        "play --size 25x25 --difficulty easy --headless --browser chrome --json --keep-screenshots none --input {input} --id {id} --base-url {site}"
    );
    let record: Record =
        serde_json::from_slice(&Command::new(BOT).args(flags.split(' ')).output()?.stdout)?;
    ensure!(record.outcome == Outcome::Won, "{}", record.message);
    Ok((record.timings_ms.read + record.timings_ms.solve + record.timings_ms.click) / 1000.0)
}
