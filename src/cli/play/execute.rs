//! Plays what the flags of `play` ask for, and finds the exit status.

use std::io;
use std::sync::Arc;

use anyhow::{Context, Result};
use tracing::{error, info};

use super::Args;
use super::printer::{Printer, Printing};
use crate::cli::presenter::{DemoOptions, Presenter};
use crate::cli::signals::{self, FirstSignal};
use crate::cli::{Exit, hints};
use crate::practice::Setup;
use crate::records::ResultsError;
use crate::report::live;
use crate::run::{
    Batch, BrowserWindow, Count, Plan, Player, Progress, RoundPart, RunError, StopHandle, Target,
};
use crate::service::{Monitor, Service, ServiceOptions};

pub fn run(plan: &Arc<Plan>, demo: Option<&DemoOptions>, args: Args) -> Result<Exit> {
    let Args { server, output, .. } = args;
    let printing = Printing { json: output.json, quiet: output.quiet };
    let is_scheduled = server.is_scheduled();
    let is_batch = plan.has_many_games();
    let is_endless = is_scheduled || (is_batch && plan.options.count == Count::Forever);
    check(plan)?;
    let first_signal = if is_batch || is_scheduled {
        FirstSignal::FinishesGames
    } else {
        FirstSignal::StopsAtOnce
    };
    let mut printer = Printer::new(plan, printing, is_scheduled);
    let heartbeat = ServiceOptions::HEARTBEAT;
    let service = ServiceOptions {
        period: server.period()?,
        keep_days: server.keep_days,
        notify_on: server.notify_on,
        heartbeat,
    };
    let service = Service::new(service, plan, server.receivers.receivers()?)?;
    if let Some((address, store)) = server.listen.zip(plan.store()) {
        let address = live::listen(address, store).with_context(|| {
            format!("cannot listen on {address}; give --listen a free port of this machine")
        })?;
        info!("The live report is at http://{address}/");
    }

    let exit = signals::run(first_signal, async |stop| {
        let mut printed = Ok(());
        let play_batch = async |part: Option<RoundPart>, monitor: &Monitor, run: &StopHandle| {
            printer = Printer::new(plan, printing, is_scheduled);
            let ended = play(plan, part, demo, &mut printer, monitor, run).await;
            if let Err(error) = printer.finish() {
                printed = Err(error);
                stop.stop_soon();
            }
            if let (Err(error), true) = (&ended, is_scheduled) {
                error!("{}", hints::with_hint(error));
            }
            ended
        };
        let ended = service.run(stop, play_batch).await;
        match printed {
            // Quietly, but not as a success: the batch is cut short.
            Err(error)
                if (is_batch || is_scheduled) && error.kind() == io::ErrorKind::BrokenPipe =>
            {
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
    let is_over = plan.options.browser.keep_open && printer.is_complete() && printer.is_success();
    Ok(if is_over && exit == Exit::Interrupted { Exit::Success } else { exit })
}

/// Refuses what no later round could get past.
fn check(plan: &Plan) -> Result<(), RunError> {
    match plan.store().map(|store| store.check()) {
        Some(Err(ResultsError::Write(error)))
            if error.cause.kind() == io::ErrorKind::Unsupported =>
        {
            Err(RunError::Unwritable(error))
        }
        Some(Err(error @ (ResultsError::NotResults(_) | ResultsError::NoLocks { .. }))) => {
            Err(error.into())
        }
        _ => Ok(()),
    }
}

async fn play(
    plan: &Arc<Plan>,
    part: Option<RoundPart>,
    demo: Option<&DemoOptions>,
    printer: &mut Printer,
    monitor: &Monitor,
    stop: &StopHandle,
) -> Result<(), RunError> {
    let Some(batch) = stop.soon.run_until_cancelled(Batch::of(plan.clone(), part)).await else {
        return Ok(());
    };
    let batch = batch?;
    let on_progress = |progress: Progress<'_>| {
        monitor.observe(progress);
        if !printer.print(progress) {
            stop.stop_soon();
        }
    };
    let boards = if let Target::Board(board) = &plan.target { vec![board.clone()] } else { vec![] };
    let setup = Setup { boards, is_plain: demo.is_some(), ..Setup::default() };
    let site = plan.options.site.start(setup).await?;
    let windows = BrowserWindow::for_jobs(&site.url, plan);
    let Some(demo) = demo else {
        return batch.run_with(windows.map(Player).collect(), stop, on_progress).await;
    };
    let presenters = windows.take(1).map(|window| Presenter { window, demo, passed_over: 0 });
    batch.run_with(presenters.collect(), stop, on_progress).await
}
