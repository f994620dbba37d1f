//! `lightup-bot demo`.

mod server;

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use lightup_core::SolveOptions;
use lightup_lab::lesson::{
    Depth, FIRST_ID, TIME_LIMIT, Talk, check_size, choose_board, render_page,
};
use tokio::net::TcpListener;
use tracing::{info, warn};

use super::exit::Exit;
use super::input::{FormatArg, Found};
use super::network::outward_address;
use super::output::write_named;
use super::signals::{self, FirstSignal};
use super::site_args::LevelArgs;
use super::solver_args::SolverArgs;
use crate::browser::find::has_display;
use crate::files::Output;

/// A bookmark works again only if the port is the same.
const USUAL_PORT: u16 = 8025;

const EXAMPLES: &str = "\
With no solver flag, the wolves encircle their faults, without preprocessing and with a typical seed.
With --solver thesis, and no --seed, --population or --epochs, a small pack and its seed are picked.

Examples:
  lightup-bot demo
  lightup-bot demo --size 10x10 --solver thesis
  lightup-bot demo --host 0.0.0.0 --port 8000
  lightup-bot demo my-board.txt --out talk.html";

/// Open a lesson on the Grey Wolf Optimizer in your own browser
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("size", |arg| arg.default_value("14x14").help("7x7, 10x10, 14x14, 25x25, daily, weekly or monthly")))]
#[command(mut_arg("difficulty", |arg| arg.default_value("hard").help("easy, normal or hard")))]
pub struct Args {
    /// A file, a game ID, a puzz.link address, or - for standard input [default: a practice board]
    board: Option<PathBuf>,
    #[command(flatten)]
    pub format: FormatArg,
    /// Save one file that replays offline, instead of serving the page
    #[arg(long, value_name = "FILE.html", conflicts_with_all = ["port", "host"])]
    out: Option<PathBuf>,
    /// The port on this machine [default: 8025, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Let a class join from the same network, at this address of this machine, or at any with 0.0.0.0
    #[arg(long, value_name = "ADDRESS")]
    host: Option<IpAddr>,
    /// Only print the page's address
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    solver: SolverArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut options = args.solver.options();
    let Found { origin, board } = first_board(&args, &options)?;
    check_size(&board).map_err(|error| anyhow!("{origin}: {error}"))?;
    let time_limit = *options.time_limit.get_or_insert(TIME_LIMIT);
    let (_, talk) = Talk::chosen(origin, &board, &options, Depth::Full);

    if let Some(path) = &args.out {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        ensure!(
            !path.is_file() || ending == "html" || ending == "htm",
            "{} exists, and is no .html file; name another with --out",
            path.display()
        );
        write_named(Output::Product, path, render_page(&talk, false, None).as_bytes())?;
        writeln!(io::stdout(), "{}", path.display())?;
        return Ok(Exit::Success);
    }
    signals::run(FirstSignal::StopsAtOnce, async |stop| {
        let listener = listen(args.host.unwrap_or(Ipv4Addr::LOCALHOST.into()), args.port).await?;
        let address = format!("http://{}/", reachable(listener.local_addr()?));
        let join = args.host.map(|_| address.clone());
        let page = render_page(&talk, true, join.as_deref());
        writeln!(io::stdout(), "{address}")?;
        info!("Ctrl-C stops the demo.");
        let can_open = has_display() || std::env::var_os("BROWSER").is_some();
        if !args.no_open && !can_open {
            info!("There is no display, so no browser was opened. Open that address yourself.");
        } else if !args.no_open {
            // A text browser would not return until it is closed.
            std::thread::spawn(move || {
                if let Err(error) = webbrowser::open(&address) {
                    warn!("no browser could be opened ({error}); open that address yourself");
                }
            });
        }
        stop.now
            .run_until_cancelled(server::serve(listener, page, time_limit, join.is_some()))
            .await
            .transpose()?;
        Ok(Exit::Success)
    })
}

async fn listen(host: IpAddr, port: Option<u16>) -> Result<TcpListener> {
    let ports = port.map_or(vec![USUAL_PORT, 0], |port| vec![port]);
    let wanted: Vec<SocketAddr> = ports.into_iter().map(|port| (host, port).into()).collect();
    let advice = "try another --port, and a --host that is this machine's";
    let listener = TcpListener::bind(&wanted[..]).await;
    listener.with_context(|| format!("cannot listen on {}; {advice}", wanted[0]))
}

/// An address that others can use, in place of one that stands for all of this machine's.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(outward_address().unwrap_or(Ipv4Addr::LOCALHOST.into()));
    }
    address
}

fn first_board(args: &Args, options: &SolveOptions) -> Result<Found> {
    if let Some(source) = &args.board {
        return args.format.first(source);
    }
    let [level] = args.level.levels()[..] else { bail!("give one --size and one --difficulty") };
    let (id, board) = choose_board(level, FIRST_ID, options).context("no board could be made")?;
    Ok(Found { origin: format!("Practice board {id}, {level}"), board })
}
