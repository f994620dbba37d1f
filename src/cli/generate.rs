//! The `generate` command, which prints new boards to standard output.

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
    /// How hard the boards are to solve
    #[arg(long, ignore_case = true, value_parser = choice::<Difficulty>(), default_value_t = Difficulty::Normal)]
    difficulty: Difficulty,
    /// How many boards to make
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    count: u64,
    /// The seed of the first board; each further board adds 1 to it [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print one game ID per line instead of grids
    #[arg(long)]
    ids: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (width, height) = args.size;
    // A random seed has only 32 bits, so that it is short enough to type again.
    let seed = args.seed.unwrap_or_else(|| rand::random::<u32>().into());

    let bar = logging::progress(Some(args.count));
    for index in 0..args.count {
        let board = generate(width, height, args.difficulty, seed.wrapping_add(index))?;
        let text = if args.ids {
            format!("{}\n", board.game_id())
        } else if index == 0 {
            board.to_string()
        } else {
            // A blank line separates each grid from the one before it.
            format!("\n{board}")
        };
        logging::above_bars(|| write!(io::stdout(), "{text}"))?;
        bar.inc(1);
    }

    if args.seed.is_none() {
        info!("made with --seed {seed}");
    }
    Ok(Exit::Success)
}
