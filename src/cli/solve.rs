//! `lightup-bot solve`.

mod image;
mod printer;
mod watch;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use anyhow::{Result, ensure};
use image::ImageFile;
use lightup_core::formats::link;
use watch::watch;

use super::exit::Exit;
use super::input::{FormatArg, Found};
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
    pub format: FormatArg,
    /// Also look for a second solution, and show where it differs
    #[arg(long)]
    unique: bool,
    /// Draw the answer in a .svg or .png file; several boards get numbered files
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Print one JSON object a board
    #[arg(long)]
    json: bool,
    /// Write each board in this form instead of solving it
    #[arg(long, value_enum, value_name = "FORM", ignore_case = true)]
    #[arg(conflicts_with_all = ["unique", "image", "json"])]
    to: Option<Form>,
    /// Replay how the solver went about it, step by step
    #[arg(long, conflicts_with_all = ["json", "to"])]
    watch: bool,
    /// The pace of --watch: 2 is twice as fast
    #[arg(long, value_name = "FACTOR", default_value = "1")]
    speed: Speed,
    #[command(flatten)]
    solver: SolverArgs,
}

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
        ensure!(!io::stdin().is_terminal(), "name a board, as in `lightup-bot solve 3x3:d2cB`");
        args.sources.push("-".into());
    }
    let image = args.image.as_deref().map(ImageFile::new).transpose()?;
    let input = args.format.read(&args.sources)?;
    let exit = match args.to {
        Some(form) => convert(&input.boards, form)?,
        None => solve(&input.boards, &args, image)?,
    };
    Ok(if input.errors.is_empty() { exit } else { Exit::BadInput })
}

fn convert(boards: &[Found], form: Form) -> Result<Exit> {
    let mut stdout = io::stdout().lock();
    for (index, Found { board, .. }) in boards.iter().enumerate() {
        match form {
            Form::Grid => write!(stdout, "{}{board}", if index > 0 { "\n" } else { "" })?,
            Form::Id => writeln!(stdout, "{}", board.game_id())?,
            Form::Link => writeln!(stdout, "{}", link::write(board))?,
        }
    }
    Ok(Exit::Success)
}

fn solve(boards: &[Found], args: &Args, mut image: Option<ImageFile>) -> Result<Exit> {
    let mut options = args.solver.options();
    options.unique = args.unique;
    let mut stdout = anstream::stdout().lock();
    let mut tally = printer::Totals::default();
    let is_batch = boards.len() > 1;
    let started = (options.time_limit.is_none() && !args.watch).then(notice_slow_boards);

    for (Found { origin, board }, number) in boards.iter().zip(1..) {
        let tell = |board| started.as_ref().map(|started| started.send(board));
        tell(Some(origin.clone()));
        let solution = if args.watch {
            watch(board, &options, args.speed)?
        } else {
            lightup_core::solve(board, &options)
        };
        tell(None);
        tally.add(&solution);
        if let Some(image) = &mut image {
            image.save(board, &solution, number, boards.len())?;
        }
        if args.json {
            writeln!(stdout, "{}", printer::json(board, &solution, options.seed)?)?;
        } else if is_batch {
            writeln!(stdout, "{origin}\n{}", printer::text(board, &solution, options.solver))?;
        } else {
            write!(stdout, "{}", printer::text(board, &solution, options.solver))?;
        }
    }
    if is_batch && !args.json {
        writeln!(stdout, "{tally}")?;
    }
    Ok(if tally.all_solved() { Exit::Success } else { Exit::Unsolved })
}

/// Takes each board's name as work on it starts and `None` as it ends, and says if one is slow.
fn notice_slow_boards() -> Sender<Option<String>> {
    const PATIENCE: Duration = Duration::from_secs(3);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut current = None;
        loop {
            match receiver.recv_timeout(PATIENCE) {
                Ok(next) => current = next,
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {
                    if let Some(board) = current.take() {
                        tracing::info!("{board} is taking long; --time-limit 10s would end it");
                    }
                }
            }
        }
    });
    sender
}
