//! The `practice` subcommand, which serves the built-in imitation of the puzzle site until the user
//! stops it.

use std::io::{self, Write};
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use super::exit::Exit;
use super::input::BoardInputArgs;
use super::parsers::{choice, duration};
use super::signals::{self, FirstSignal};
use crate::practice::{PlayerEvent, PracticeSite, Quirk, Setup};

const EXAMPLES: &str = "\
The site prints its address. After that, it prints a line of JSON each time a player presses Done, \
or does something that a robot should not do, such as clicking an advert.

Examples:
  lightup-bot practice
  lightup-bot practice --port 9000 --boards 10x10-normal.txt
  lightup-bot practice --quirk consent,lossy";

/// Serve the practice site, to play by hand or to point a bot at
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The port to listen on. With 0, a free port is chosen
    #[arg(long, value_name = "N", default_value_t = 8023)]
    port: u16,
    /// The IP address to listen on. With 0.0.0.0, other machines can connect too
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
    /// Serve the boards of this file or folder instead of generated ones. Their IDs start at 1
    #[arg(long, value_name = "PATH")]
    boards: Option<PathBuf>,
    #[command(flatten)]
    board_input: BoardInputArgs,
    /// Imitate a difficulty that a bot may meet on the real site. Separate several with commas
    #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true, value_parser = choice::<Quirk>())]
    quirk: Vec<Quirk>,
    /// How long the quirks outage, maintenance and rate-limit last
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration)]
    spell: Duration,
}

/// Serves the practice site until a signal stops it.
pub fn run(args: Args) -> Result<Exit> {
    let boards = match &args.boards {
        Some(path) => args.board_input.boards(path)?,
        None => Vec::new(),
    };
    let setup = Setup {
        boards,
        quirks: args.quirk,
        outage_length: args.spell,
        on_event: Some(print_event),
        hides_adverts: false,
    };

    signals::run(FirstSignal::StopsAtOnce, async |stop| {
        let address = (args.host, args.port).into();
        let site = PracticeSite::start(address, setup).await;
        let site = site.with_context(|| {
            format!("cannot listen on {address}; try another --port, or 0 for a free one")
        })?;
        writeln!(io::stdout(), "{}", site.url())?;
        tracing::info!("Open that address in a browser. Ctrl-C stops the site.");
        stop.immediate().cancelled().await;
        Ok(Exit::Success)
    })
}

/// Prints what a player did as one line of JSON.
fn print_event(event: &PlayerEvent) {
    // Ignore a write error, so that the site keeps running after its output is closed.
    let _ = writeln!(io::stdout(), "{}", serde_json::json!(event));
}
