//! Plays what the flags of `play` ask for, and finds the exit status.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result};
use tracing::info;
use url::Url;

use super::printer::{Printer, Printing};
use crate::cli::exit::Exit;
use crate::cli::presenter::{DemoOptions, Presenter};
use crate::cli::signals::{self, FirstSignal};
use crate::practice::Setup;
use crate::records::{ResultsError, WrongForm};
use crate::report::live;
use crate::run::agenda::{Agenda, Event};
use crate::run::{Count, GamePlayer, Plan, RealBrowser, RunError, RunKind, StopHandle, Target};
use crate::service::{Service, ServiceOptions, WebReceivers};

/// What the flags ask for beside the games themselves.
pub struct Surroundings {
    pub printing: Printing,
    pub service: ServiceOptions,
    pub receivers: WebReceivers,
    pub listen: Option<SocketAddr>,
    pub public_url: Option<Url>,
    /// They count only if the plan is a demo.
    pub demo: DemoOptions,
}

pub fn run(plan: &Arc<Plan>, surroundings: Surroundings) -> Result<Exit> {
    let Surroundings { printing, service, receivers, listen, public_url, demo } = surroundings;
    check(plan)?;
    let service = Service::new(plan.clone(), service, receivers)?;
    if let Some(address) = listen {
        serve_live_page(address, public_url, plan, &service)?;
    }

    let is_one_game = plan.kind() == RunKind::OneGame;
    let is_endless = plan.is_schedule() || (!is_one_game && plan.count() == Count::Forever);
    let first_signal =
        if is_one_game { FirstSignal::StopsAtOnce } else { FirstSignal::FinishesGames };
    let mut printer = Printer::new(plan, printing);
    let exit = signals::run(first_signal, async |stop| {
        let ended = play(plan, &service, &demo, &mut printer, stop).await;
        match printer.finish() {
            // Quietly, but not as a success: the batch is cut short.
            Err(error) if !is_one_game && error.kind() == io::ErrorKind::BrokenPipe => {
                return Ok(Exit::Unsolved);
            }
            printed => printed?,
        }
        ended?;
        if !printer.has_games() && !is_endless && !stop.soon.is_cancelled() {
            info!("{}", printer.nothing_to_play());
        }
        Ok(if printer.is_success() { Exit::Success } else { Exit::Unsolved })
    })?;
    // Ctrl-C is a fine way to close a window that was kept open after the wins.
    let is_over = plan.browser().keep_open && printer.is_complete() && printer.is_success();
    Ok(if is_over && exit == Exit::Interrupted { Exit::Success } else { exit })
}

/// Refuses what no later round could get past.
fn check(plan: &Plan) -> Result<(), RunError> {
    match plan.store().map(|store| store.check()) {
        Some(Err(ResultsError::Write(error)))
            if error.cause.kind() == io::ErrorKind::Unsupported
                || WrongForm::behind(&error.cause).is_some() =>
        {
            Err(RunError::Unwritable(error))
        }
        Some(Err(error @ ResultsError::NoLocks { .. })) => Err(error.into()),
        _ => Ok(()),
    }
}

fn serve_live_page(
    address: SocketAddr,
    public_url: Option<Url>,
    plan: &Plan,
    service: &Service<WebReceivers>,
) -> Result<()> {
    let own = live::OwnBot {
        store: plan.store().expect("`play` always has a results file").clone(),
        state_file: service.state_file().expect("there is a results file"),
        site: plan.key().site.clone(),
        levels: plan.levels().iter().map(|&level| plan.label_of(level)).collect(),
    };
    let address = live::listen(address, public_url.clone(), own).with_context(|| {
        format!("cannot listen on {address}; give --listen a free port of this machine")
    })?;
    info!("The live report is at http://{address}/");
    if let Some(url) = public_url {
        info!("It also answers as {url}");
    }
    Ok(())
}

async fn play(
    plan: &Plan,
    service: &Service<WebReceivers>,
    demo: &DemoOptions,
    printer: &mut Printer,
    stop: &StopHandle,
) -> Result<(), RunError> {
    let observer = |event: Event<'_>, agenda: &Agenda| {
        if !printer.print(event, agenda) {
            stop.stop_soon();
        }
    };
    let boards =
        if let Target::Board(board) = plan.target() { vec![board.clone()] } else { vec![] };
    let setup = Setup { boards, hides_adverts: plan.is_demo(), ..Setup::default() };
    let site = plan.site().start(setup).await.map_err(RunError::Practice)?;
    let windows = RealBrowser::for_jobs(&site.url, plan);
    if plan.is_demo() {
        let presenters = windows.take(1).map(|window| Presenter::new(window, demo));
        service.run(presenters.collect(), stop, observer).await
    } else {
        service.run(windows.map(GamePlayer).collect(), stop, observer).await
    }
}
