//! Defines the program's exit statuses, and prints the error of a command that fails.

use std::io;

use super::hints;
use crate::files::WriteError;
use crate::run::{ErrorKind, RunError};

/// An exit status of the program. The statuses are ordered, so `max` returns the worse of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// Everything was won or solved.
    Success = 0,
    /// Something was lost, left unsolved or not saved.
    Failure = 1,
    /// The command line, a setting or an input file was invalid.
    BadInput = 2,
    /// The browser or the site was unavailable, or the bot was stuck.
    Unavailable = 3,
    /// The program was stopped by Ctrl-C, SIGTERM or SIGHUP.
    Interrupted = 130,
}

impl Exit {
    /// Returns the exit status for a command that failed with this error.
    pub fn of(error: &anyhow::Error) -> Self {
        if let Some(error) = error.downcast_ref::<RunError>() {
            return match error.kind() {
                ErrorKind::InvalidRequest => Self::BadInput,
                ErrorKind::BrowserUnavailable | ErrorKind::SiteUnavailable => Self::Unavailable,
                ErrorKind::GameFailed | ErrorKind::NotSaved => Self::Failure,
            };
        }
        // Output that could not be saved is status 1. Any other error is caused by the input.
        if is_stdout_error(error) || is_disk_full(error) { Self::Failure } else { Self::BadInput }
    }
}

/// Returns whether the error is a bare `io::Error`, which nearly always means that a write to
/// standard output failed. An error with a file is wrapped in another error that names the file.
fn is_stdout_error(error: &anyhow::Error) -> bool {
    error.chain().next().is_some_and(|outermost| outermost.is::<io::Error>())
}

fn is_disk_full(error: &anyhow::Error) -> bool {
    let Some(error) = error.downcast_ref::<WriteError>() else { return false };
    matches!(error.cause.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
}

/// Prints an error with advice on how to fix it, and returns the exit status for it.
///
/// A closed pipe is not reported, because it only means that a reader such as `head` has finished.
pub fn report_error(error: anyhow::Error) -> Exit {
    if is_closed_pipe(&error) {
        return Exit::Success;
    }
    tracing::error!("{}", hints::explain(&error));
    Exit::of(&error)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
