//! The command line: one file a subcommand, each of which parses, wires and prints.

mod experiment;
mod game;
mod generate;
mod input;
mod logging;
mod solve;
mod solver_args;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// Plays Light Up (Akari) in a real browser, with a two-stage Grey Wolf Optimizer.
#[derive(Parser)]
#[command(name = "lightup-bot", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Generate(generate::Args),
    Experiment(experiment::Args),
    Game(game::Args),
}

/// The exit statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    /// Everything was won or solved.
    Success = 0,
    /// Something was lost or left unsolved.
    Unsolved = 1,
    /// Bad usage or input.
    BadInput = 2,
    /// No browser or site could be had.
    Unavailable = 3,
    /// Ctrl-C or SIGTERM.
    Interrupted = 130,
}

/// Runs the command line.
pub fn main() -> ExitCode {
    logging::init();
    let exit = run().unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return Exit::Success;
        }
        // With standard error closed too there is nobody left to tell.
        let _ = writeln!(io::stderr(), "error: {error:#}");
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}

fn run() -> Result<Exit> {
    match Cli::parse().command {
        Command::Solve(args) => solve::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Experiment(args) => experiment::run(args),
        Command::Game(args) => game::run(args),
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
