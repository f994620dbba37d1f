//! Runs a command's async work on a Tokio runtime, and stops it cleanly on Ctrl-C, SIGTERM or
//! SIGHUP.
//!
//! The work gets a [`StopHandle`], which has two stages. `stop_soon` lets the games in progress
//! finish, and `stop_now` cancels them.

use std::io;
use std::pin::pin;
use std::time::Duration;

use anyhow::Result;
use futures_util::{Stream, StreamExt, stream};
use tokio_util::sync::CancellationToken;

use super::exit::{Exit, report_error};
use crate::run::StopHandle;

/// How long the games in progress may continue after the first signal. Docker kills a container 10
/// seconds after asking it to stop, so this leaves 3 seconds to close the browsers.
const GRACE_PERIOD: Duration = Duration::from_secs(7);

/// What the first signal does. A second signal always stops the work at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FirstSignal {
    /// The games in progress get [`GRACE_PERIOD`] to finish, and no new game starts.
    FinishesGames,
    StopsAtOnce,
}

/// Runs `work`, which must return soon after its [`StopHandle`] is triggered by a signal.
///
/// An error from `work` is printed here, and becomes an exit status. If a signal arrived, the
/// status is [`Exit::Interrupted`], whatever `work` returned.
pub fn run(
    first: FirstSignal,
    work: impl AsyncFnOnce(&StopHandle) -> Result<Exit>,
) -> Result<Exit> {
    let runtime = tokio::runtime::Runtime::new()?;
    let stop = StopHandle::default();
    let (result, was_interrupted) = runtime.block_on(async {
        let signals = listen()?;
        let interrupted = CancellationToken::new();
        tokio::spawn(stop_on_signal(signals, first, stop.clone(), interrupted.clone()));
        let result = work(&stop).await;
        io::Result::Ok((result, interrupted.is_cancelled()))
    })?;
    // Don't wait for background tasks, because the server of `demo` may be in a long search.
    runtime.shutdown_background();

    let exit = result.unwrap_or_else(report_error);
    Ok(if was_interrupted { Exit::Interrupted } else { exit })
}

/// Waits for a signal, and then stops the work through `stop`. It cancels the token `interrupted`
/// to record that a signal arrived.
async fn stop_on_signal(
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
        // Wait for a second signal or the end of the grace period, whichever comes first.
        let _ = tokio::time::timeout(GRACE_PERIOD, signals.next()).await;
    }
    stop.stop_now();
}

/// Returns a stream that yields an item for each SIGINT, SIGTERM or SIGHUP.
#[cfg(unix)]
fn listen() -> io::Result<impl Stream<Item = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate()];
    // `nohup` starts a program with SIGHUP ignored, and a handler would undo that.
    if !is_hangup_ignored() {
        kinds.push(SignalKind::hangup());
    }

    let mut streams = Vec::new();
    for kind in kinds {
        let mut signal = signal(kind)?;
        streams.push(stream::poll_fn(move |context| signal.poll_recv(context)));
    }
    Ok(stream::select_all(streams))
}

/// Returns whether this process is set to ignore SIGHUP, as it is under `nohup`.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call reads how a signal is handled")]
fn is_hangup_ignored() -> bool {
    // SAFETY: A zeroed `sigaction` struct is valid. The new action is null, so the call changes no
    // handler, and only writes the current one into `action`.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Returns a stream that yields an item for each Ctrl-C.
#[cfg(windows)]
fn listen() -> io::Result<impl Stream<Item = ()>> {
    let mut signal = tokio::signal::windows::ctrl_c()?;
    Ok(stream::poll_fn(move |context| signal.poll_recv(context)))
}

#[cfg(test)]
mod tests {
    use tokio::time::{Instant, sleep};

    use super::*;

    /// Sends `signal_count` signals, one after each second. Asserts that the first signal keeps new
    /// games from starting, and returns after how many seconds the games in progress are cancelled.
    async fn seconds_until_games_are_cancelled(first: FirstSignal, signal_count: u32) -> u64 {
        let each_second = stream::iter(0..signal_count).then(|_| sleep(Duration::from_secs(1)));
        let signals = each_second.chain(stream::pending());
        let stop = StopHandle::default();
        let start = Instant::now();
        tokio::spawn(stop_on_signal(signals, first, stop.clone(), CancellationToken::new()));

        stop.graceful().cancelled().await;
        assert_eq!(start.elapsed().as_secs(), 1);
        stop.immediate().cancelled().await;
        start.elapsed().as_secs()
    }

    #[tokio::test(start_paused = true)]
    async fn the_first_signal_gives_games_seven_seconds_to_finish() {
        let first_signal_at = 1;
        let cancelled_at = seconds_until_games_are_cancelled(FirstSignal::FinishesGames, 1).await;
        assert_eq!(cancelled_at, first_signal_at + 7);
    }

    #[tokio::test(start_paused = true)]
    async fn a_second_signal_cancels_the_games_at_once() {
        let second_signal_at = 2;
        let cancelled_at = seconds_until_games_are_cancelled(FirstSignal::FinishesGames, 2).await;
        assert_eq!(cancelled_at, second_signal_at);
    }

    #[tokio::test(start_paused = true)]
    async fn a_command_that_stops_at_once_has_no_grace_period() {
        let first_signal_at = 1;
        let cancelled_at = seconds_until_games_are_cancelled(FirstSignal::StopsAtOnce, 1).await;
        assert_eq!(cancelled_at, first_signal_at);
    }
}
