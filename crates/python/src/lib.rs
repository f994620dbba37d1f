//! The native part of the Python package `lightup_lab`.
//!
//! This crate only carries values between Python and the core and the laboratory, which own every
//! rule and statistic. The functions that users call are in `python/lightup_lab/`, and the doc
//! comments of the classes here are their docstrings.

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

fn value_error(message: impl Display) -> PyErr {
    PyValueError::new_err(message.to_string())
}

/// Places as Python has them: `(row, col)`.
fn pairs(places: &[Pos]) -> Vec<(usize, usize)> {
    places.iter().map(|place| (place.row, place.col)).collect()
}
