//! Ctrl-C and SIGTERM, and the runtime of the commands that handle them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;

use super::Exit;
use crate::run::StopHandle;

/// How long the games in progress get. With the closing of browsers it fits in Docker's 10 s.
const GRACE: Duration = Duration::from_secs(7);

/// What the first signal does. The second always stops at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FirstSignal {
    FinishesGames,
    StopsAtOnce,
}

/// Runs `work`, which must end when its [`StopHandle`] says so. After a signal the status is 130.
pub fn run(
    first: FirstSignal,
    work: impl AsyncFnOnce(&StopHandle) -> Result<Exit>,
) -> Result<Exit> {
    let runtime = tokio::runtime::Runtime::new()?;
    let (stop, interrupted) = (StopHandle::default(), Arc::new(AtomicBool::new(false)));
    let exit = runtime.block_on(async {
        let mut signals = Signals::listen()?;
        let (to_stop, interrupted) = (stop.clone(), interrupted.clone());
        tokio::spawn(async move {
            signals.next().await;
            interrupted.store(true, Ordering::Relaxed);
            if first == FirstSignal::FinishesGames {
                tracing::info!(
                    "Finishing the games in progress. Press Ctrl-C again to stop at once."
                );
                to_stop.stop_soon();
                let _ = tokio::time::timeout(GRACE, signals.next()).await;
            }
            to_stop.stop_now();
        });
        work(&stop).await
    });
    // A solver that is still running is not waited for.
    runtime.shutdown_background();
    let exit = exit.unwrap_or_else(super::report_error);
    Ok(if interrupted.load(Ordering::Relaxed) { Exit::Interrupted } else { exit })
}

#[cfg(unix)]
struct Signals(Vec<tokio::signal::unix::Signal>);

#[cfg(unix)]
impl Signals {
    fn listen() -> std::io::Result<Self> {
        use std::io::{IsTerminal, stderr, stdout};
        use tokio::signal::unix::{SignalKind, signal};
        // Listening for a hang-up would undo `nohup`, under which neither of these is a terminal.
        let hangup = (stdout().is_terminal() || stderr().is_terminal()).then(SignalKind::hangup);
        let kinds = [SignalKind::interrupt(), SignalKind::terminate()].into_iter().chain(hangup);
        kinds.map(signal).collect::<Result<_, _>>().map(Self)
    }

    async fn next(&mut self) {
        futures_util::future::select_all(self.0.iter_mut().map(|signal| Box::pin(signal.recv())))
            .await;
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn listen() -> std::io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) {
        self.0.recv().await;
    }
}
