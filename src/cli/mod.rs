//! The command line of `lightup-bot`.
//!
//! Each subcommand has a file of its own name, such as `play.rs`. That file defines the flags in a
//! struct `Args`, whose doc comments are the text of `--help`. Its function `run` calls the
//! library, prints the result and returns the exit status.
//!
//! The other files are shared by the subcommands. The `*_args.rs` files define groups of flags, and
//! `parsers.rs` and `address.rs` parse their values. `config.rs` adds the settings from variables
//! and config.toml. When a subcommand fails, `hints.rs` adds advice to the error, and `exit.rs`
//! prints it and chooses the exit status.

mod address;
mod collect;
mod completions;
mod config;
mod demo;
mod doctor;
mod drawing;
mod exit;
mod experiment;
mod game;
mod generate;
mod hints;
mod input;
mod logging;
mod network;
mod output;
mod parsers;
mod play;
mod practice;
mod presenter;
mod receiver_args;
mod report;
mod signals;
mod site_args;
mod solve;
mod solver_args;
mod status;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use config::Settings;
use exit::{Exit, report_error};

const EXAMPLES: &str = "\
Examples:
  lightup-bot doctor
  lightup-bot play --practice --size 25x25 --difficulty easy
  lightup-bot solve 3x3:d2cB
  lightup-bot demo

A setting can be a flag, a LIGHTUP_* variable or a key in config.toml. A flag overrides a variable, \
and a variable overrides the file.

Exit status:
  0    Everything was won or solved.
  1    Something was lost, left unsolved or not saved.
  2    The command line, a setting or an input file was invalid.
  3    The browser or the site was unavailable, or the bot was stuck.
  130  The program was interrupted.";

/// Plays Light Up (Akari) in a real browser, with a two-stage Grey Wolf Optimizer.
#[derive(Parser)]
#[command(name = "lightup-bot", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The settings file to read [default: config.toml]
    ///
    /// Without this flag, the bot reads the file that LIGHTUP_CONFIG names, or else config.toml in
    /// the current folder, or else lightup-bot/config.toml in your config folder (~/.config on
    /// Linux).
    #[arg(long, global = true, value_name = "FILE", display_order = 900)]
    config: Option<PathBuf>,
    /// Ignore all settings from variables and config.toml that could change the game
    ///
    /// Only the browser's settings, the selectors, `results` and `screenshots` still apply. The
    /// commands that a report shows have this flag, so that they repeat the recorded game exactly.
    #[arg(long, global = true, display_order = 901, hide_short_help = true)]
    replay: bool,
}

// The help text of each subcommand is the doc comment of its `Args`.
#[derive(Subcommand)]
enum Command {
    Play(Box<play::Args>),
    Solve(solve::Args),
    Demo(demo::Args),
    Collect(Box<collect::Args>),
    Generate(generate::Args),
    Experiment(experiment::Args),
    Report(report::Args),
    Status(status::Args),
    Practice(practice::Args),
    Doctor(Box<doctor::Args>),
    Completions(completions::Args),
    Man(completions::ManArgs),
    Game(game::Args),
}

/// Runs the subcommand that the program's arguments ask for, and returns the exit status.
pub fn main() -> ExitCode {
    logging::init();
    let exit = run().unwrap_or_else(report_error);
    ExitCode::from(exit as u8)
}

/// Returns clap's definition of the whole command line.
fn command() -> clap::Command {
    Cli::command().mut_subcommand("play", play::with_short_help)
}

/// Parses the program's arguments, together with the settings from variables and config.toml.
///
/// The arguments are parsed twice. The first pass finds the subcommand and the flags that the user
/// typed. The remaining settings are then added as flags, and the second pass parses everything.
fn parse_arguments(definition: &clap::Command) -> Result<(Cli, Settings)> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let typed = definition.clone().get_matches_from(&arguments);
    let mut settings = config::read(definition, &typed);

    // Insert the flags before any `--`, because nothing after it is parsed as a flag.
    let end_of_flags = arguments.iter().position(|word| word == "--").unwrap_or(arguments.len());
    arguments.splice(end_of_flags..end_of_flags, settings.flags.drain(..));
    let cli = Cli::from_arg_matches(&definition.clone().get_matches_from(arguments))?;
    Ok((cli, settings))
}

/// Parses the arguments, and runs the chosen subcommand.
fn run() -> Result<Exit> {
    let mut definition = command();
    definition.build();
    let (cli, mut settings) = parse_arguments(&definition)?;

    // An invalid setting stops each subcommand that reads the settings. The exception is `doctor`,
    // which lists it among its findings.
    if !settings.errors.is_empty() && !matches!(cli.command, Command::Doctor(_)) {
        return Err(settings.errors.remove(0));
    }

    let config_file = cli.config.as_deref();
    let results_file = |named: Option<PathBuf>| match named {
        Some(path) => Ok(path),
        None => config::results_file(&definition, config_file),
    };
    match cli.command {
        Command::Doctor(args) => doctor::run(*args, config_file, settings),
        Command::Play(mut args) => {
            args.board_input.selectors = settings.selectors;
            play::run(*args)
        }
        Command::Solve(mut args) => {
            args.board_input.selectors = settings.selectors;
            solve::run(args)
        }
        Command::Demo(mut args) => {
            args.board_input.selectors = settings.selectors;
            demo::run(args)
        }
        Command::Collect(args) => collect::run(*args, &settings.selectors),
        Command::Generate(args) => generate::run(args),
        Command::Experiment(_) if config_file.is_some() || cli.replay => bail!(
            "an experiment takes its settings from its flags alone; leave out --config and --replay"
        ),
        Command::Experiment(args) => experiment::run(args),
        Command::Report(mut args) => report::run(&results_file(args.results.take())?, args),
        Command::Status(mut args) => status::run(&results_file(args.results.take())?, args),
        Command::Practice(args) => practice::run(args),
        Command::Completions(args) => completions::run(args, command()),
        Command::Man(args) => completions::man(args, command()),
        Command::Game(args) => game::run(args),
    }
}
