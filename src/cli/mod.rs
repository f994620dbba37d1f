//! The command line: one file a subcommand, each of which parses, calls the library and prints.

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
use exit::{Exit, report_error};

const EXAMPLES: &str = "\
Examples:
  lightup-bot doctor
  lightup-bot play --practice --size 25x25 --difficulty easy
  lightup-bot solve 3x3:d2cB
  lightup-bot demo

Settings come from a flag, then a LIGHTUP_* variable, then config.toml.

Exit status: 0 all won or solved, 1 something lost, left unsolved or not saved, 2 bad usage or
input, 3 no browser or site could be had, or the bot was stuck, 130 interrupted.";

/// Plays Light Up (Akari) in a real browser, with a two-stage Grey Wolf Optimizer.
#[derive(Parser)]
#[command(name = "lightup-bot", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The settings file [default: config.toml]
    ///
    /// By default it is config.toml in this folder, or else lightup-bot/config.toml in the user's
    /// config folder.
    #[arg(long, global = true, value_name = "FILE", display_order = 900)]
    config: Option<PathBuf>,
    /// Take only the settings of the browser, the selectors and the places to write to
    ///
    /// The commands in a report have this flag, so that no setting changes which game they play.
    #[arg(long, global = true, display_order = 901, hide_short_help = true)]
    replay: bool,
}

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

/// Runs the command line.
pub fn main() -> ExitCode {
    logging::init();
    ExitCode::from(run().unwrap_or_else(report_error) as u8)
}

fn command() -> clap::Command {
    Cli::command().mut_subcommand("play", play::with_short_help)
}

fn run() -> Result<Exit> {
    let mut argv: Vec<OsString> = std::env::args_os().collect();
    let mut command = command();
    command.build();
    let mut settings = config::read(&command, &command.clone().get_matches_from(&argv));
    let end = argv.iter().position(|word| word == "--").unwrap_or(argv.len());
    argv.splice(end..end, settings.flags.drain(..));
    let cli = Cli::from_arg_matches(&command.clone().get_matches_from(argv))?;
    let results = |named: Option<PathBuf>| {
        named.map_or_else(|| config::results_file(&command, cli.config.as_deref()), Ok)
    };
    match cli.command {
        // The doctor reports bad settings with everything else.
        Command::Doctor(args) => doctor::run(*args, cli.config.as_deref(), settings),
        _ if !settings.errors.is_empty() => Err(settings.errors.remove(0)),
        Command::Play(mut args) => {
            args.format.selectors = settings.selectors;
            play::run(*args)
        }
        Command::Solve(mut args) => {
            args.format.selectors = settings.selectors;
            solve::run(args)
        }
        Command::Demo(mut args) => {
            args.format.selectors = settings.selectors;
            demo::run(args)
        }
        Command::Collect(args) => collect::run(*args, &settings.selectors),
        Command::Generate(args) => generate::run(args),
        Command::Experiment(_) if cli.config.is_some() || cli.replay => bail!(
            "an experiment takes its settings from its flags alone; leave out --config and --replay"
        ),
        Command::Experiment(args) => experiment::run(args),
        Command::Report(mut args) => report::run(&results(args.results.take())?, args),
        Command::Status(args) => status::run(&results(args.results)?, args.json),
        Command::Practice(args) => practice::run(args),
        Command::Completions(args) => completions::run(args, self::command()),
        Command::Man(args) => completions::man(args, self::command()),
        Command::Game(args) => game::run(args),
    }
}
