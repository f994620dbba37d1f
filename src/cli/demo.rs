//! `lightup-bot demo`, which serves the lesson on the Grey Wolf Optimizer as a web page, or saves
//! it as one HTML file.
//!
//! The page's third chapter shows a real solver's search on a board. This command runs the first
//! such search, whose board and scenes are called a *talk*. `server` runs any others that the page
//! asks for.

mod server;

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use lightup_core::SolveOptions;
use lightup_lab::lesson::{
    Delivery, Depth, FIRST_ID, TIME_LIMIT, Talk, check_size, choose_board, render_page,
};
use tokio::net::TcpListener;
use tracing::{info, warn};

use self::server::Audience;
use super::exit::Exit;
use super::input::{BoardInputArgs, Found};
use super::network::outward_address;
use super::output::write_named;
use super::signals::{self, FirstSignal};
use super::site_args::LevelArgs;
use super::solver_args::SolverArgs;
use crate::browser::find::has_display;
use crate::files::Output;

/// The default port. It is fixed so that a bookmark of the page works again the next time.
const USUAL_PORT: u16 = 8025;

const EXAMPLES: &str = "\
With its usual settings, the solver wins most boards before any wolf moves. So unless you change
a solver setting other than --time-limit, the demo uses five wolves, the encircling step and no
preprocessing. It tries up to 100 seeds, and shows one that is neither lucky nor unlucky: about half
of them are faster, and half slower.

With --solver thesis, the demo picks a small pack and a seed that is worth watching, unless you
give --seed, --population or --epochs.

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
    pub board_input: BoardInputArgs,
    /// Save one file that replays offline, instead of serving the page
    #[arg(long, value_name = "FILE.html", conflicts_with_all = ["port", "host"])]
    out: Option<PathBuf>,
    /// The port on this machine [default: 8025, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Let a class join from the same network, by listening on this IP address, or on all with
    /// 0.0.0.0
    #[arg(long, value_name = "ADDRESS")]
    host: Option<IpAddr>,
    /// Print the page's address without opening a browser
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
    let (_, talk) = Talk::with_demo_settings(origin, &board, &options, Depth::Full);

    match &args.out {
        Some(path) => save_page(&talk, path),
        None => serve_page(&talk, &args, time_limit),
    }
}

/// Saves the lesson as one file, and prints its path. It overwrites only an HTML file.
fn save_page(talk: &Talk, path: &Path) -> Result<Exit> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_html = extension == "html" || extension == "htm";
    if path.is_file() && !is_html {
        bail!("{} exists and is not an .html file; name another with --out", path.display());
    }
    write_named(Output::Product, path, render_page(talk, Delivery::SavedFile).as_bytes())?;
    writeln!(io::stdout(), "{}", path.display())?;
    Ok(Exit::Success)
}

/// Serves the lesson until the user presses Ctrl-C. `time_limit` is for each search that the page
/// asks for.
fn serve_page(talk: &Talk, args: &Args, time_limit: Duration) -> Result<Exit> {
    signals::run(FirstSignal::StopsAtOnce, async |stop| {
        let listener = listen(args.host.unwrap_or(Ipv4Addr::LOCALHOST.into()), args.port).await?;
        let address = format!("http://{}/", reachable(listener.local_addr()?));
        let (audience, delivery) = match args.host {
            Some(_) => (Audience::Class, Delivery::ServedToClass { address: &address }),
            None => (Audience::ThisMachine, Delivery::Served),
        };
        let page = render_page(talk, delivery);

        writeln!(io::stdout(), "{address}")?;
        info!("Ctrl-C stops the demo.");
        if !args.no_open {
            open_browser(address);
        }

        let serving = server::serve(listener, page, time_limit, audience);
        if let Some(result) = stop.immediate().run_until_cancelled(serving).await {
            result?;
        }
        Ok(Exit::Success)
    })
}

/// Opens the address in the user's own browser, or logs why that is not possible.
fn open_browser(address: String) {
    if !has_display() && std::env::var_os("BROWSER").is_none() {
        info!("There is no display, so no browser was opened. Open that address yourself.");
        return;
    }
    // With a text browser, `open` blocks until the browser exits, so it needs its own thread.
    std::thread::spawn(move || {
        if let Err(error) = webbrowser::open(&address) {
            warn!("no browser could be opened ({error}); open that address yourself");
        }
    });
}

/// Listens on `port`. With no port given, it tries the usual one, and then any free one.
async fn listen(host: IpAddr, port: Option<u16>) -> Result<TcpListener> {
    const ANY_FREE_PORT: u16 = 0;
    let ports = match port {
        Some(port) => vec![port],
        None => vec![USUAL_PORT, ANY_FREE_PORT],
    };
    let wanted: Vec<SocketAddr> = ports.into_iter().map(|port| (host, port).into()).collect();
    let advice = "try another --port, and check that --host is an address of this machine";
    let listener = TcpListener::bind(&wanted[..]).await;
    listener.with_context(|| format!("cannot listen on {}; {advice}", wanted[0]))
}

/// Returns an address that can be typed into a browser. A wildcard such as 0.0.0.0 is replaced by
/// this machine's address on the network.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(outward_address().unwrap_or(Ipv4Addr::LOCALHOST.into()));
    }
    address
}

/// Returns the board that the lesson starts with: the one that the user named, or else a practice
/// board whose search is worth watching.
fn first_board(args: &Args, options: &SolveOptions) -> Result<Found> {
    if let Some(source) = &args.board {
        return args.board_input.first(source);
    }
    let [level] = args.level.levels()[..] else { bail!("give one --size and one --difficulty") };
    let (id, board) = choose_board(level, FIRST_ID, options).context("no board could be made")?;
    Ok(Found { origin: format!("Practice board {id}, {level}"), board })
}
