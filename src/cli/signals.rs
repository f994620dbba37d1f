//! Ctrl-C, SIGTERM and SIGHUP, and the runtime of the commands that handle them.

use std::io;
use std::pin::pin;
use std::time::Duration;

use anyhow::Result;
use futures_util::{Stream, StreamExt, stream};
use tokio_util::sync::CancellationToken;

use super::exit::{Exit, report_error};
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
    let stop = StopHandle::default();
    let (exit, was_interrupted) = runtime.block_on(async {
        let signals = listen()?;
        let interrupted = CancellationToken::new();
        tokio::spawn(obey(signals, first, stop.clone(), interrupted.clone()));
        io::Result::Ok((work(&stop).await, interrupted.is_cancelled()))
    })?;
    // The demo's server may be in the middle of a hunt, which is not waited for.
    runtime.shutdown_background();
    let exit = exit.unwrap_or_else(report_error);
    Ok(if was_interrupted { Exit::Interrupted } else { exit })
}

async fn obey(
    signals: impl Stream<Item = ()>,
    first: FirstSignal,
    stop: StopHandle,
    interrupted: CancellationToken,
) {
    let mut signals = pin!(signals);
    signals.next().await;
    interrupted.cancel();
    if first == FirstSignal::FinishesGames {
        stop.stop_soon();
        tracing::info!("Finishing any games in progress. Press Ctrl-C again to stop at once.");
        let _ = tokio::time::timeout(GRACE, signals.next()).await;
    }
    stop.stop_now();
}

#[cfg(unix)]
fn listen() -> io::Result<impl Stream<Item = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    // Listening for a hang-up would undo `nohup`.
    let hangup = (!is_hangup_ignored()).then(SignalKind::hangup);
    let mut streams = Vec::new();
    for kind in [SignalKind::interrupt(), SignalKind::terminate()].into_iter().chain(hangup) {
        let mut signal = signal(kind)?;
        streams.push(stream::poll_fn(move |context| signal.poll_recv(context)));
    }
    Ok(stream::select_all(streams))
}

#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call reads how a signal is handled")]
fn is_hangup_ignored() -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(windows)]
fn listen() -> io::Result<impl Stream<Item = ()>> {
    let mut signal = tokio::signal::windows::ctrl_c()?;
    Ok(stream::poll_fn(move |context| signal.poll_recv(context)))
}

#[cfg(test)]
mod tests {
    use tokio::time::{Instant, sleep};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn the_first_signal_gives_games_seven_seconds_and_the_second_takes_them_away() {
        for (first, signals, seconds) in [
            (FirstSignal::FinishesGames, 1, 1 + 7),
            (FirstSignal::FinishesGames, 2, 2),
            (FirstSignal::StopsAtOnce, 1, 1),
        ] {
            let each_second = stream::iter(0..signals).then(|_| sleep(Duration::from_secs(1)));
            let stop = StopHandle::default();
            let start = Instant::now();
            let signals = each_second.chain(stream::pending());
            tokio::spawn(obey(signals, first, stop.clone(), CancellationToken::new()));
            stop.soon.cancelled().await;
            assert_eq!(start.elapsed().as_secs(), 1);
            stop.now.cancelled().await;
            assert_eq!(start.elapsed().as_secs(), seconds);
        }
    }
}
