//! The exit statuses, and the last words of a command that fails.

use std::io;

use super::hints;
use crate::files::WriteError;
use crate::run::{ErrorKind, RunError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// Everything was won or solved.
    Success = 0,
    /// Something was lost, left unsolved or not saved.
    Unsolved = 1,
    /// Bad usage or input.
    BadInput = 2,
    /// No browser or site could be had.
    Unavailable = 3,
    /// Ctrl-C or SIGTERM.
    Interrupted = 130,
}

impl Exit {
    pub fn of(error: &anyhow::Error) -> Self {
        if let Some(error) = error.downcast_ref::<RunError>() {
            return match error.kind() {
                ErrorKind::InvalidRequest => Self::BadInput,
                ErrorKind::BrowserUnavailable | ErrorKind::SiteUnavailable => Self::Unavailable,
                ErrorKind::GameFailed | ErrorKind::NotSaved => Self::Unsolved,
            };
        }
        // An I/O error with no file to its name comes from standard output.
        let is_stdout = error.chain().next().is_some_and(|error| error.is::<io::Error>());
        let is_full = error.downcast_ref::<WriteError>().is_some_and(|error| {
            matches!(error.cause.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
        });
        if is_stdout || is_full { Self::Unsolved } else { Self::BadInput }
    }
}

/// Prints an error with its hint, and gives the status for it.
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
