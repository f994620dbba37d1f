//! Ending a search in Rust because of something that happened in Python.
//!
//! The search loop cannot return an exception, and Python sees Ctrl-C only when it is asked. So an
//! exception is kept here, the search is cancelled as a time limit would cancel it, and the caller
//! raises the exception once the search has returned.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use lightup_core::Cancellation;
use pyo3::prelude::*;

/// How long a search may run before Python is asked about Ctrl-C.
const SIGNAL_PERIOD: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub struct Interruption(Arc<Mutex<State>>);

struct State {
    exception: Option<PyErr>,
    last_asked: Instant,
}

impl Interruption {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(State { exception: None, last_asked: Instant::now() })))
    }

    /// For the options of the search.
    pub fn cancellation(&self) -> Cancellation {
        let interruption = self.clone();
        Cancellation::when(move || {
            if interruption.is_time_to_ask() {
                interruption.run(|py| py.check_signals());
            }
            interruption.state().exception.is_some()
        })
    }

    /// Runs Python code and keeps its exception. After the first exception it runs nothing.
    pub fn run(&self, code: impl FnOnce(Python<'_>) -> PyResult<()>) {
        if self.state().exception.is_some() {
            return;
        }
        if let Err(exception) = Python::attach(code) {
            self.state().exception = Some(exception);
        }
    }

    /// The exception that was kept, if there is one.
    pub fn finish(self) -> PyResult<()> {
        self.state().exception.take().map_or(Ok(()), Err)
    }

    fn is_time_to_ask(&self) -> bool {
        let mut state = self.state();
        let is_time = state.last_asked.elapsed() >= SIGNAL_PERIOD;
        if is_time {
            state.last_asked = Instant::now();
        }
        is_time
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
