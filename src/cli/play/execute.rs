//! Runs the games of `play`, and works out the exit status.
//!
//! The [`Plan`] says which games to play, and when. The [`Service`] plays them, saves the bot's
//! state for `status`, and sends the notices and pings. The [`Printer`] prints each game.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result};
use tracing::info;
use url::Url;

use super::printer::{PrintOptions, Printer};
use crate::cli::exit::Exit;
use crate::cli::presenter::{DemoOptions, Presenter};
use crate::cli::signals::{self, FirstSignal};
use crate::practice::Setup;
use crate::records::{ResultsError, WrongForm};
use crate::report::live;
use crate::run::agenda::{Agenda, Event};
use crate::run::{Count, GamePlayer, Plan, RealBrowser, RunError, RunKind, StopHandle, Target};
use crate::service::{Service, ServiceOptions, WebReceivers};

/// The settings of `play` that are not in the plan, because they do not affect which games are
/// played.
pub struct RunSettings {
    pub printing: PrintOptions,
    pub service: ServiceOptions,
    /// Where the notices and the pings are sent.
    pub receivers: WebReceivers,
    /// Where to serve the live page, if the user wants it.
    pub listen: Option<SocketAddr>,
    /// The address at which users open the live page, such as through a proxy.
    pub public_url: Option<Url>,
    /// The demo's settings, which are ignored unless the plan is a demo.
    pub demo: DemoOptions,
}

/// Plays the games of `plan` until they are finished or a signal stops them.
pub fn run(plan: &Arc<Plan>, settings: RunSettings) -> Result<Exit> {
    check_results_file(plan)?;
    let service = Service::new(plan.clone(), settings.service, settings.receivers)?;
    if let Some(address) = settings.listen {
        serve_live_report(address, settings.public_url, plan, &service)?;
    }

    let first_signal = match plan.kind() {
        RunKind::OneGame => FirstSignal::StopsAtOnce,
        RunKind::Batch | RunKind::Schedule => FirstSignal::FinishesGames,
    };
    let mut printer = Printer::new(plan, settings.printing);
    let exit = signals::run(first_signal, async |stop| {
        let result = play(plan, &service, &settings.demo, &mut printer, stop).await;
        conclude(plan, result, &mut printer, stop)
    })?;

    // With --keep-open, Ctrl-C is a normal way to close the window after all games have been won.
    let has_won_everything = printer.is_complete() && printer.is_success();
    if exit == Exit::Interrupted && plan.browser().keep_open && has_won_everything {
        return Ok(Exit::Success);
    }
    Ok(exit)
}

/// Prints the closing summary of a run that ended with `result`, and returns the exit status.
fn conclude(
    plan: &Plan,
    result: Result<(), RunError>,
    printer: &mut Printer,
    stop: &StopHandle,
) -> Result<Exit> {
    if let Err(error) = printer.finish() {
        // A closed pipe normally counts as success. But it cuts a batch short, so a batch exits
        // with status 1, though still without an error message.
        if error.kind() == io::ErrorKind::BrokenPipe && plan.kind() != RunKind::OneGame {
            return Ok(Exit::Failure);
        }
        return Err(error.into());
    }
    result?;

    if !printer.has_games() && !is_endless(plan) && !stop.graceful().is_cancelled() {
        info!("{}", printer.why_nothing_was_played());
    }
    Ok(if printer.is_success() { Exit::Success } else { Exit::Failure })
}

/// Returns whether the run is meant to continue until the user stops it.
fn is_endless(plan: &Plan) -> bool {
    let is_endless_batch = plan.kind() != RunKind::OneGame && plan.count() == Count::Forever;
    plan.is_schedule() || is_endless_batch
}

/// Fails if the results file can never work: it is not a regular file, it is not JSON Lines, or its
/// file system has no locks. Other problems, such as a full disk, may go away, so the run itself
/// handles them.
fn check_results_file(plan: &Plan) -> Result<(), RunError> {
    let Some(store) = plan.store() else { return Ok(()) };
    match store.check() {
        Err(ResultsError::Write(error)) => {
            let is_not_a_file = error.cause.kind() == io::ErrorKind::Unsupported;
            let is_not_json_lines = WrongForm::find_in(&error.cause).is_some();
            if is_not_a_file || is_not_json_lines {
                return Err(RunError::Unwritable(error));
            }
            Ok(())
        }
        Err(error @ ResultsError::NoLocks { .. }) => Err(error.into()),
        Err(ResultsError::Read { .. }) | Ok(()) => Ok(()),
    }
}

/// Starts the web server of `--listen` in the background, and logs its address.
fn serve_live_report(
    address: SocketAddr,
    public_url: Option<Url>,
    plan: &Plan,
    service: &Service<WebReceivers>,
) -> Result<()> {
    let this_bot = live::OwnBot {
        store: plan.store().expect("`play` always has a results file").clone(),
        state_file: service.state_file().expect("there is a results file"),
        site: plan.key().site.clone(),
        levels: plan.levels().iter().map(|&level| plan.label_of(level)).collect(),
    };
    let address = live::listen(address, public_url.clone(), this_bot).with_context(|| {
        format!("cannot listen on {address}; give --listen a free port of this machine")
    })?;
    info!("The live page is at http://{address}/");
    if let Some(url) = public_url {
        info!("It can also be opened at {url}");
    }
    Ok(())
}

/// Starts the practice site if the plan uses it, and plays the games. Each event goes to `printer`.
async fn play(
    plan: &Plan,
    service: &Service<WebReceivers>,
    demo: &DemoOptions,
    printer: &mut Printer,
    stop: &StopHandle,
) -> Result<(), RunError> {
    let observer = |event: Event<'_>, agenda: &Agenda| {
        printer.handle(event, agenda);
        // Start no new games once the output is broken, such as by a closed pipe.
        if printer.has_write_error() {
            stop.stop_soon();
        }
    };

    let own_boards = match plan.target() {
        Target::Board(board) => vec![board.clone()],
        _ => Vec::new(),
    };
    let setup = Setup { boards: own_boards, hides_adverts: plan.is_demo(), ..Setup::default() };
    let site = plan.site().start(setup).await.map_err(RunError::Practice)?;

    let browsers = RealBrowser::for_workers(&site.url, plan);
    if plan.is_demo() {
        let presenters = browsers.take(1).map(|browser| Presenter::new(browser, demo));
        service.run(presenters.collect(), stop, observer).await
    } else {
        service.run(browsers.map(GamePlayer).collect(), stop, observer).await
    }
}
