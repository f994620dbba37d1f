//! The `solve` command, which reads boards and solves them without a browser.
//!
//! This file has the command's flags and its loop over the boards. `printer.rs` formats the
//! results, `image.rs` writes the files of `--image`, and `watch.rs` replays the solver's work for
//! `--watch`. `slow_board.rs` prints a hint when a board takes long. With `--to`, the boards are
//! only converted to another format, and are not solved.

mod image;
mod printer;
mod slow_board;
mod watch;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use image::ImageFile;
use lightup_core::formats::link;
use slow_board::SlowBoardHint;
use watch::watch;

use super::exit::Exit;
use super::input::{BoardInputArgs, Found};
use super::presenter::Speed;
use super::solver_args::SolverArgs;

const EXAMPLES: &str = "\
Examples:
  lightup-bot solve 3x3:d2cB
  lightup-bot solve 'https://puzz.link/p?akari/3/3/jcg.' --image answer.png
  lightup-bot solve boards.txt --solver exact --unique --json
  lightup-bot solve dataset.pkl --to grid > boards.txt
  lightup-bot generate --size 10x10 | lightup-bot solve - --watch --no-preprocess";

/// Solve boards from files, game IDs or puzz.link addresses, with no browser
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files, folders, game IDs, puzz.link addresses, or - for standard input
    #[arg(value_name = "BOARDS")]
    sources: Vec<PathBuf>,
    #[command(flatten)]
    pub board_input: BoardInputArgs,
    /// Also look for a second solution, and show where it differs
    #[arg(long)]
    unique: bool,
    /// Draw the answer in a .svg or .png file; several boards get numbered files
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Print one JSON object per board
    #[arg(long)]
    json: bool,
    /// Convert each board to this form instead of solving it
    #[arg(long, value_enum, value_name = "FORM", ignore_case = true)]
    #[arg(conflicts_with_all = ["unique", "image", "json"])]
    to: Option<Form>,
    /// Replay the solver's work in the terminal, step by step
    #[arg(long, conflicts_with_all = ["json", "to"])]
    watch: bool,
    /// The pace of --watch: 2 is twice as fast
    #[arg(long, value_name = "FACTOR", default_value = "1")]
    speed: Speed,
    #[command(flatten)]
    solver: SolverArgs,
}

/// A text form to which `--to` can convert a board.
#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// A plain grid, with a blank line between boards
    Grid,
    /// A game ID
    Id,
    /// A puzz.link address
    Link,
}

pub fn run(mut args: Args) -> Result<Exit> {
    if args.sources.is_empty() {
        // Boards may be piped in without `-`, but the command should not wait for typed input.
        ensure!(!io::stdin().is_terminal(), "name a board, as in `lightup-bot solve 3x3:d2cB`");
        args.sources.push("-".into());
    }
    let image = args.image.as_deref().map(ImageFile::new).transpose()?;
    let input = args.board_input.read(&args.sources)?;

    let exit = match args.to {
        Some(form) => convert(&input.boards, form)?,
        None => solve_all(&input.boards, &args, image)?,
    };
    // The readable boards are processed even if others were not, but the exit status shows that.
    Ok(if input.errors.is_empty() { exit } else { Exit::BadInput })
}

/// Prints each board in `form`.
fn convert(boards: &[Found], form: Form) -> Result<Exit> {
    let mut stdout = io::stdout().lock();
    for (index, Found { board, .. }) in boards.iter().enumerate() {
        match form {
            Form::Grid if index == 0 => write!(stdout, "{board}")?,
            Form::Grid => write!(stdout, "\n{board}")?,
            Form::Id => writeln!(stdout, "{}", board.game_id())?,
            Form::Link => writeln!(stdout, "{}", link::write(board))?,
        }
    }
    Ok(Exit::Success)
}

/// Solves each board, and prints its result. The exit status says whether all of them were solved.
fn solve_all(boards: &[Found], args: &Args, mut image: Option<ImageFile>) -> Result<Exit> {
    let mut options = args.solver.options();
    options.unique = args.unique;
    let has_several_boards = boards.len() > 1;
    // The hint suggests a time limit, so it is pointless if there already is one. A replay is slow
    // on purpose.
    let needs_hint = options.time_limit.is_none() && !args.watch;
    let slow_board_hint = needs_hint.then(SlowBoardHint::start);
    let mut stdout = anstream::stdout().lock();
    let mut totals = printer::Totals::default();

    for (index, found) in boards.iter().enumerate() {
        let board = &found.board;
        let solution = if args.watch {
            watch(board, &options, args.speed)?
        } else if let Some(hint) = &slow_board_hint {
            hint.show_if_slow(&found.origin, || lightup_core::solve(board, &options))
        } else {
            lightup_core::solve(board, &options)
        };
        totals.add(&solution);
        if let Some(image) = &mut image {
            image.save(board, &solution, index + 1, boards.len())?;
        }

        if args.json {
            writeln!(stdout, "{}", printer::json(board, &solution, options.seed)?)?;
            continue;
        }
        let text = printer::text(board, &solution, options.solver);
        if has_several_boards {
            writeln!(stdout, "{}\n{text}", found.origin)?;
        } else {
            write!(stdout, "{text}")?;
        }
    }

    if has_several_boards && !args.json {
        writeln!(stdout, "{totals}")?;
    }
    Ok(if totals.all_solved() { Exit::Success } else { Exit::Failure })
}
