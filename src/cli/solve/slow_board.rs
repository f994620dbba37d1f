//! Suggests `--time-limit` when solving a board takes long. The solver blocks the main thread, so a
//! background thread keeps the time.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

/// The hint is printed once a board has taken this long.
const HINT_AFTER: Duration = Duration::from_secs(3);

/// A message from the main thread to the background thread.
enum Progress {
    Started { board_name: String },
    Finished,
}

/// The handle of the background thread, which ends when this is dropped.
pub struct SlowBoardHint(Sender<Progress>);

impl SlowBoardHint {
    pub fn start() -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || print_hints(&receiver));
        Self(sender)
    }

    /// Runs `solve` and returns its result. If that takes long, the hint is printed meanwhile.
    pub fn show_if_slow<T>(&self, board_name: &str, solve: impl FnOnce() -> T) -> T {
        // Sending fails only if the thread has died, and then only the hint is lost.
        let _ = self.0.send(Progress::Started { board_name: board_name.to_owned() });
        let result = solve();
        let _ = self.0.send(Progress::Finished);
        result
    }
}

/// Prints one hint for each board that is started and then not finished in time. Returns when the
/// sender is dropped.
fn print_hints(receiver: &Receiver<Progress>) {
    let mut current_board = None;
    loop {
        match receiver.recv_timeout(HINT_AFTER) {
            Ok(Progress::Started { board_name }) => current_board = Some(board_name),
            Ok(Progress::Finished) => current_board = None,
            Err(RecvTimeoutError::Timeout) => {
                if let Some(board) = current_board.take() {
                    tracing::info!("{board} is taking long; --time-limit 10s would end it");
                }
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
