//! The `lightup-bot game` command, which solves or plays four small games that are unrelated to
//! Light Up.
//!
//! The games themselves are in the `lightup-games` crate. Each game has a module here that defines
//! its flags, reads its input and prints its result. `console` has the terminal helpers that those
//! modules share.

mod console;
mod kakurasu;
mod katla;
mod tictactoe;
mod wordsearch;

use anyhow::Result;

use super::exit::Exit;

const EXAMPLES: &str = "\
Examples:
  lightup-bot game kakurasu --rows 2,4,9,9,13 --cols 7,8,14,12,5
  lightup-bot game wordsearch cat/owl/wet cat cow
  lightup-bot game katla --secret lomba
  lightup-bot game tictactoe --audit";

/// Solve or play four smaller games
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    game: SmallGame,
}

/// The game to run, with its own arguments.
#[derive(clap::Subcommand)]
enum SmallGame {
    Kakurasu(kakurasu::Args),
    Wordsearch(wordsearch::Args),
    Katla(katla::Args),
    Tictactoe(tictactoe::Args),
}

/// Runs the chosen game, and returns the program's exit status.
pub fn run(args: Args) -> Result<Exit> {
    match args.game {
        SmallGame::Kakurasu(args) => kakurasu::run(args),
        SmallGame::Wordsearch(args) => wordsearch::run(args),
        SmallGame::Katla(args) => katla::run(args),
        SmallGame::Tictactoe(args) => tictactoe::run(args),
    }
}
