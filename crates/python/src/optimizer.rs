//! Lets the Rust search loop call an optimizer that is written in Python.
//!
//! An optimizer manages a *population* of guesses, called its members. In each *epoch* the loop
//! calls `propose` to get each member's next *position*, scores that position, and reports the
//! score with `tell`. A position has one row for each clue or cell. The row's first number, the
//! *pick*, chooses a placement of lamps there, and its second, the *turn*, says when that placement
//! is made.

use lightup_core::whole_board::{position_numbers, read_position};
use lightup_core::{Coordinate, Optimizer, Pos, RandomNumbers};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arrays::{Array, read_array};
use crate::interruption::Interruption;
use crate::{row_col_tuples, value_error};

/// The state of the search, and its seeded random number generator.
///
/// Each call of `propose` or `tell` gets a new context, which is only valid during that call.
#[pyclass(module = "lightup_lab")]
pub struct Context {
    /// The index of the member of the population that this call is about, counted from 0.
    #[pyo3(get)]
    member: usize,
    /// The number of members in the population.
    #[pyo3(get)]
    population: usize,
    /// The current epoch. It runs from 0, which scores the random start, to `epochs` inclusive.
    #[pyo3(get)]
    epoch: usize,
    /// The number of this population's last epoch.
    #[pyo3(get)]
    epochs: usize,
    /// In `tell`, the indexes of the position's rows where every placement tried broke a rule.
    /// The list is empty if the position met every clue, and the search of the cells then failed.
    #[pyo3(get)]
    faults: Vec<usize>,
    places: Vec<Pos>,
    /// The search's random number generator. It is `None` after the call has returned.
    generator: Option<RandomNumbers>,
}

#[pymethods]
impl Context {
    /// For each row of the position, the `(row, col)` of the clue or cell that it belongs to.
    #[getter]
    fn places(&self) -> Vec<(usize, usize)> {
        row_col_tuples(&self.places)
    }

    /// Return a random number that is at least 0 and less than 1.
    fn random(&mut self) -> PyResult<f32> {
        Ok(self.generator()?.random())
    }

    /// Return a random pick and a random turn, which together make one row of a position.
    fn random_coordinate(&mut self) -> PyResult<(f32, f32)> {
        let Coordinate { pick, turn } = self.generator()?.random_coordinate();
        Ok((pick, turn))
    }
}

impl Context {
    /// Returns the random number generator, or an error if this context's call has already
    /// returned.
    fn generator(&mut self) -> PyResult<&mut RandomNumbers> {
        let advice = "this context is from an earlier call; draw from the one that was just given";
        self.generator.as_mut().ok_or_else(|| value_error(advice))
    }
}

/// Wraps the user's Python optimizer for one population, so that it implements [`Optimizer`].
pub struct PythonOptimizer {
    /// The Python object, or `None` if creating it raised an exception.
    object: Option<Py<PyAny>>,
    /// The place where an exception from Python is stored. Storing one also stops the search.
    interruption: Interruption,
}

impl PythonOptimizer {
    /// Creates the Python object by calling `factory` with no arguments.
    pub fn new(factory: &Py<PyAny>, interruption: &Interruption) -> Self {
        let mut object = None;
        interruption.run(|py| {
            object = Some(factory.call0(py)?);
            Ok(())
        });
        Self { object, interruption: interruption.clone() }
    }

    /// Calls `code` with the Python object and a Python copy of `context`.
    ///
    /// Python cannot hold a Rust reference, so the copy gets a clone of the random number
    /// generator, whose state is copied back afterwards. An optimizer in Python therefore draws
    /// exactly the numbers that the same optimizer would draw in Rust.
    fn call(
        &self,
        context: &mut lightup_core::Context<'_>,
        code: impl for<'py> FnOnce(&Bound<'py, PyAny>, &Bound<'py, Context>) -> PyResult<()>,
    ) {
        let Some(object) = &self.object else { return };
        self.interruption.run(|py| {
            let copy = Context {
                member: context.member,
                population: context.population,
                epoch: context.epoch,
                epochs: context.epochs,
                faults: context.faults().to_vec(),
                places: context.places().to_vec(),
                generator: Some(context.lend_random_numbers()),
            };
            let copy = Bound::new(py, copy)?;

            code(object.bind(py), &copy)?;

            if let Some(generator) = copy.try_borrow_mut()?.generator.take() {
                context.take_back(&generator);
            }
            Ok(())
        });
    }
}

impl Optimizer for PythonOptimizer {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut lightup_core::Context<'_>) {
        self.call(context, |object, context| {
            let current = to_numpy(object.py(), position)?;
            let proposed = object.call_method1("propose", (current, context))?;
            copy_proposal(&proposed, position)
        });
    }

    fn tell(
        &mut self,
        position: &[Coordinate],
        fitness: f64,
        context: &mut lightup_core::Context<'_>,
    ) {
        self.call(context, |object, context| {
            object.call_method1("tell", (to_numpy(object.py(), position)?, fitness, context))?;
            Ok(())
        });
    }
}

/// Checks the value that the Python method `propose` returned, and copies it into `position`.
fn copy_proposal(proposed: &Bound<'_, PyAny>, position: &mut [Coordinate]) -> PyResult<()> {
    if proposed.is_none() {
        return Err(PyTypeError::new_err("propose must return the new position"));
    }

    let Array { shape, numbers } = read_array(proposed)?;
    let rows = position.len();
    if shape != [rows, 2] {
        return Err(value_error(format!(
            "propose returned a position of shape {shape:?}; keep the shape [{rows}, 2] of the one \
             that it was given"
        )));
    }
    read_position(&numbers, position).map_err(value_error)
}

/// Copies a position into a new NumPy array with two columns, which Python may keep or change.
fn to_numpy<'py>(py: Python<'py>, position: &[Coordinate]) -> PyResult<Bound<'py, PyArray2<f64>>> {
    PyArray1::from_vec(py, position_numbers(position)).reshape([position.len(), 2])
}
