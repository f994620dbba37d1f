//! The native part of the Python package `lightup_lab`.
//!
//! The package lets a user compare optimizers written in Python with the solvers of `lightup-bot`.
//! This crate only converts values between Python and Rust: the puzzle's rules and solvers are in
//! `lightup_core`, and the statistics are in `lightup_lab`. The functions that users call are
//! Python wrappers in `python/lightup_lab/`. The classes here are exported as they are, so their
//! doc comments become the docstrings that users read.
//!
//! `board`, `solve` and `compare` have the native halves of those functions. A user's optimizer is
//! either a function that minimizes a `Problem` (see `problem`), or an object that our search loop
//! calls (see `optimizer`). `interruption` carries Python exceptions out of that loop.

mod arrays;
mod board;
mod compare;
mod interruption;
mod optimizer;
mod problem;
mod solve;

use std::fmt::Display;

use lightup_core::Pos;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::board::{Board, generate, read_bytes};
    #[pymodule_export]
    use crate::compare::compare;
    #[pymodule_export]
    use crate::optimizer::Context;
    #[pymodule_export]
    use crate::problem::{Problem, Stop};
    #[pymodule_export]
    use crate::solve::solve;

    #[pymodule_export]
    const MAX_BYTES: usize = lightup_core::formats::MAX_BYTES;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

/// Returns a Python `ValueError` with this message.
fn value_error(message: impl Display) -> PyErr {
    PyValueError::new_err(message.to_string())
}

/// Converts positions on the board to the `(row, col)` tuples that Python code uses.
fn row_col_tuples(positions: &[Pos]) -> Vec<(usize, usize)> {
    positions.iter().map(|pos| (pos.row, pos.col)).collect()
}
