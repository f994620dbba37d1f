//! Stops a search in Rust when Python raises an exception, or when the user presses Ctrl-C.
//!
//! The Rust search loop has no way to return a Python exception. So the exception is stored here,
//! the search is cancelled in the same way as by a time limit, and the caller raises the exception
//! after the search has returned. Ctrl-C only becomes an exception when Python checks for signals,
//! so the search triggers that check regularly.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use lightup_core::Cancellation;
use pyo3::prelude::*;

/// The time between two checks for Ctrl-C.
const SIGNAL_CHECK_PERIOD: Duration = Duration::from_millis(50);

/// A shared place for the first Python exception that is raised during one search.
#[derive(Clone)]
pub struct Interruption(Arc<Mutex<State>>);

/// The data that the clones of an [`Interruption`] share.
struct State {
    exception: Option<PyErr>,
    last_signal_check: Instant,
}

impl Interruption {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(State { exception: None, last_signal_check: Instant::now() })))
    }

    /// Returns the cancellation check to put in the search's options. The search polls it, and
    /// stops once an exception has been stored.
    pub fn cancellation(&self) -> Cancellation {
        let interruption = self.clone();
        Cancellation::when(move || {
            interruption.check_signals_if_due();
            interruption.has_exception()
        })
    }

    /// Runs `code`, which calls into Python, and stores the exception if it raises one. Does
    /// nothing if an exception is already stored, so that the first one is the one that the user
    /// sees.
    pub fn run(&self, code: impl FnOnce(Python<'_>) -> PyResult<()>) {
        if self.has_exception() {
            return;
        }
        if let Err(exception) = Python::attach(code) {
            self.state().exception = Some(exception);
        }
    }

    /// Returns the stored exception as an error, or `Ok` if there was none.
    pub fn finish(self) -> PyResult<()> {
        match self.state().exception.take() {
            Some(exception) => Err(exception),
            None => Ok(()),
        }
    }

    fn has_exception(&self) -> bool {
        self.state().exception.is_some()
    }

    /// Lets Python handle Ctrl-C, unless it had that chance within the last
    /// [`SIGNAL_CHECK_PERIOD`].
    fn check_signals_if_due(&self) {
        let is_due = self.state().last_signal_check.elapsed() >= SIGNAL_CHECK_PERIOD;
        if is_due {
            self.state().last_signal_check = Instant::now();
            self.run(|py| py.check_signals());
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
