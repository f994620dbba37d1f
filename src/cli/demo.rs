//! `lightup-bot demo`.

use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use tokio::net::TcpListener;
use tracing::{info, warn};

use super::Exit;
use super::input::{FormatArg, Found};
use super::signals::{self, FirstSignal};
use super::site_args::LevelArgs;
use super::solver_args::SolverArgs;
use crate::demo::{TIME_LIMIT, Talk, check_size, choose_board, serve};
use crate::files::Output;
use crate::solver::SolveOptions;

const EXAMPLES: &str = "\
With no solver flag, it chooses settings under which the wolves have to hunt.

Examples:
  lightup-bot demo
  lightup-bot demo --size 14x14 --solver thesis
  lightup-bot demo my-board.txt --out talk.html";

/// The search for a board starts at this practice ID, which at 10x10 hard has both preprocessing and
/// a good hunt, as few boards do.
const FIRST_ID: u64 = 13_293;

/// Show the wolves at work in your own browser, with no driver
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("size", |arg| arg.default_value("10x10").help("7x7, 10x10, 14x14, 25x25, daily, weekly or monthly")))]
#[command(mut_arg("difficulty", |arg| arg.default_value("hard").help("easy, normal or hard")))]
pub struct Args {
    /// A file, a game ID, a puzz.link address, or - for standard input [default: a practice board]
    board: Option<PathBuf>,
    #[command(flatten)]
    pub format: FormatArg,
    /// Save one file that replays offline, instead of serving the page
    #[arg(long, value_name = "FILE.html", conflicts_with = "port")]
    out: Option<PathBuf>,
    /// The port on this machine [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the page's address
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    solver: SolverArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let (Found { origin, board }, options) = (first_board(&args)?, args.solver.options());
    check_size(&board).map_err(|error| anyhow!("{origin}: {error}"))?;
    let mut talk = Talk::new(origin, &board);
    let time_limit = options.time_limit.or(Some(TIME_LIMIT));
    talk.add_chosen(&board, &SolveOptions { time_limit, ..options.clone() });

    if let Some(path) = &args.out {
        Output::Product.write_page(path, &talk.page(false))?;
        writeln!(io::stdout(), "{}", path.display())?;
        return Ok(Exit::Success);
    }
    signals::run(FirstSignal::StopsAtOnce, async |stop| {
        let port = args.port.unwrap_or(0);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        let listener = listener
            .with_context(|| format!("cannot listen on port {port}; try another --port"))?;
        let address = format!("http://{}/", listener.local_addr()?);
        writeln!(io::stdout(), "{address}")?;
        info!("Ctrl-C stops the demo.");
        if !args.no_open {
            // A text browser would not return until it is closed.
            std::thread::spawn(move || {
                if let Err(error) = webbrowser::open(&address) {
                    warn!("no browser could be opened ({error}); open that address yourself");
                }
            });
        }
        stop.now.run_until_cancelled(serve(listener, &talk, options)).await.transpose()?;
        Ok(Exit::Success)
    })
}

fn first_board(args: &Args) -> Result<Found> {
    if let Some(source) = &args.board {
        return args.format.first(source);
    }
    let [level] = args.level.levels()[..] else { bail!("give one --size and one --difficulty") };
    let (id, board) = choose_board(level, FIRST_ID).context("no board could be made")?;
    Ok(Found { origin: format!("Practice board {id}, {level}"), board })
}
