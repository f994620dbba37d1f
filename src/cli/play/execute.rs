//! Plays what the flags of `play` ask for, and finds the exit status.

use std::io;

use anyhow::Result;
use tracing::{error, info};

use super::printer::{Printer, Printing};
use crate::cli::signals::{self, FirstSignal};
use crate::cli::{Exit, hints};
use crate::demo::{DemoOptions, Presenter};
use crate::practice::Setup;
use crate::records::results::{ResultsError, ResultsFile};
use crate::run::{
    Batch, BatchOptions, BrowserWindow, Count, PlayError, Progress, RunError, StopHandle,
};
use crate::service::{Monitor, Service, ServiceOptions, WebReceivers};

pub struct Plan {
    pub batch: BatchOptions,
    pub demo: Option<DemoOptions>,
    pub service: ServiceOptions,
    pub receivers: WebReceivers,
    pub printing: Printing,
}

pub fn run(plan: Plan) -> Result<Exit> {
    let Plan { batch, demo, service, receivers, printing } = plan;
    check(&batch).map_err(PlayError::from)?;
    let is_scheduled = service.every.is_some();
    let is_batch = batch.has_many_games();
    let keeps_open = batch.browser.keep_open;
    let is_endless = is_scheduled || (is_batch && batch.count == Count::Forever);
    let first_signal = if is_batch || is_scheduled {
        FirstSignal::FinishesGames
    } else {
        FirstSignal::StopsAtOnce
    };
    let mut printer = Printer::new(&batch, printing, is_scheduled);
    let service = Service::new(service, batch, receivers)?;

    let exit = signals::run(first_signal, async |stop| {
        let mut printed = Ok(());
        let play_batch = async |options: BatchOptions, monitor: &Monitor| {
            printer = Printer::new(&options, printing, is_scheduled);
            let ended = play(options, demo.as_ref(), &mut printer, monitor, stop).await;
            if let Err(error) = printer.finish() {
                printed = Err(error);
                stop.stop_soon();
            }
            if let (Err(error), true) = (&ended, is_scheduled) {
                error!("{}", hints::explain(error));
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
        Ok(if printer.all_won() { Exit::Success } else { Exit::Unsolved })
    })?;
    // Ctrl-C is a fine way to close a window that was kept open after the wins.
    let is_over = keeps_open && printer.is_complete() && printer.all_won();
    Ok(if is_over && exit == Exit::Interrupted { Exit::Success } else { exit })
}

/// Refuses what no later round could get past.
fn check(batch: &BatchOptions) -> Result<(), RunError> {
    batch.check()?;
    match batch.results.as_deref().map(ResultsFile::check) {
        Some(Err(error @ ResultsError::NotResults(_))) => Err(error.into()),
        _ => Ok(()),
    }
}

async fn play(
    options: BatchOptions,
    demo: Option<&DemoOptions>,
    printer: &mut Printer,
    monitor: &Monitor,
    stop: &StopHandle,
) -> Result<(), PlayError> {
    let Some(batch) = stop.soon.run_until_cancelled(Batch::new(options.clone())).await else {
        return Ok(());
    };
    let mut batch = batch?;
    printer.start(std::mem::take(&mut batch.earlier.games), batch.games());
    let on_progress = |progress: Progress<'_>| {
        monitor.observe(progress);
        if !printer.print(progress) {
            stop.stop_soon();
        }
    };
    let boards = options.board.iter().cloned().collect();
    let setup = Setup { boards, is_plain: demo.is_some(), ..Setup::default() };
    let site = options.site.start(setup).await?;
    let Some(demo) = demo else {
        return batch.run_with(options.players(&site.url), stop, on_progress).await;
    };
    let BatchOptions { input, keep_screenshots, .. } = options;
    let presenters = BrowserWindow::for_jobs(&site.url, &options).take(1).map(|window| {
        let solver = options.solver.clone();
        Presenter { window, demo: demo.clone(), input, solver, keep_screenshots }
    });
    batch.run_with(presenters.collect(), stop, on_progress).await
}
