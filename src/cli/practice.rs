//! `lightup-bot practice`.

use std::io::{self, Write};
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use super::exit::Exit;
use super::input::FormatArg;
use super::parsers::{choice, duration};
use super::signals::{self, FirstSignal};
use crate::practice::{PlayerEvent, PracticeSite, Quirk, Setup};

const EXAMPLES: &str = "\
It prints its address, and then a JSON line for each Done and each thing that a robot should not do.

Examples:
  lightup-bot practice
  lightup-bot practice --port 9000 --boards 10x10-normal.txt
  lightup-bot practice --quirk consent,lossy";

/// Serve the practice site, to play by hand or to point a bot at
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The port; 0 takes a free one
    #[arg(long, value_name = "N", default_value_t = 8023)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
    /// Serve the boards of this file or folder instead of generated ones, with IDs from 1
    #[arg(long, value_name = "PATH")]
    boards: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArg,
    /// Behave as the real site does on a bad day
    #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true, value_parser = choice::<Quirk>())]
    quirk: Vec<Quirk>,
    /// How long an outage, maintenance or a rate limit lasts
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration)]
    spell: Duration,
}

pub fn run(args: Args) -> Result<Exit> {
    let boards = args.boards.map(|path| args.format.boards(&path)).transpose()?.unwrap_or_default();
    let setup = Setup {
        boards,
        quirks: args.quirk,
        outage_length: args.spell,
        on_event: Some(print),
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
        stop.now.cancelled().await;
        Ok(Exit::Success)
    })
}

fn print(event: &PlayerEvent) {
    // The site goes on when nobody is listening.
    let _ = writeln!(io::stdout(), "{}", serde_json::json!(event));
}
