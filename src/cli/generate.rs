//! `lightup-bot generate`.

use std::io::{self, Write};

use anyhow::Result;
use clap::value_parser;
use lightup_core::{Board, Difficulty, generate};
use tracing::info;

use super::exit::Exit;
use super::logging;
use super::parsers::choice;

/// Make boards that have exactly one solution
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lightup-bot generate --size 10x10 --difficulty hard
  lightup-bot generate --size 40x50 --count 100 --seed 1 > boards.txt
  lightup-bot generate --size 25 --ids | lightup-bot solve -")]
pub struct Args {
    /// Width and height, or one number for a square
    #[arg(long, value_name = "WxH", default_value = "10x10", value_parser = Board::parse_size)]
    size: (usize, usize),
    /// How much thought a board takes
    #[arg(long, ignore_case = true, value_parser = choice::<Difficulty>(), default_value_t = Difficulty::Normal)]
    difficulty: Difficulty,
    /// How many boards to make
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    count: u64,
    /// The seed of the first board; each further board takes the next [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print one game ID a line, in place of grids
    #[arg(long)]
    ids: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (width, height) = args.size;
    let seed = args.seed.unwrap_or_else(|| rand::random::<u32>().into());
    let bar = logging::progress(Some(args.count));
    for index in 0..args.count {
        let board = generate(width, height, args.difficulty, seed.wrapping_add(index))?;
        logging::above_bars(|| match (args.ids, index) {
            (true, _) => writeln!(io::stdout(), "{}", board.game_id()),
            (false, 0) => write!(io::stdout(), "{board}"),
            (false, _) => write!(io::stdout(), "\n{board}"),
        })?;
        bar.inc(1);
    }
    if args.seed.is_none() {
        info!("made with --seed {seed}");
    }
    Ok(Exit::Success)
}
