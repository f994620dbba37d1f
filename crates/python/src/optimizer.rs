//! An `Optimizer` written in Python, as our search loop sees it.

use lightup_core::whole_board::{position_numbers, read_position};
use lightup_core::{Coordinate, Optimizer, Pos, RandomNumbers};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arrays::shape_and_numbers;
use crate::interruption::Interruption;
use crate::{pairs, value_error};

/// Where the search stands, and its seeded random numbers. It holds only during the call that
/// is given it.
#[pyclass(module = "lightup_lab")]
pub struct Context {
    /// Whose turn it is, from 0.
    #[pyo3(get)]
    member: usize,
    /// How many members there are.
    #[pyo3(get)]
    population: usize,
    /// From 0, the random start, up to and including `epochs`.
    #[pyo3(get)]
    epoch: usize,
    /// The last epoch of this population.
    #[pyo3(get)]
    epochs: usize,
    /// In `tell`, the rows of the position for which no placement held.
    #[pyo3(get)]
    faults: Vec<usize>,
    places: Vec<Pos>,
    /// `None` once the search has taken them back.
    numbers: Option<RandomNumbers>,
}

#[pymethods]
impl Context {
    /// The clue or cell that each row of the position decides, as `(row, col)`.
    #[getter]
    fn places(&self) -> Vec<(usize, usize)> {
        pairs(&self.places)
    }

    /// A random number from 0 up to 1.
    fn random(&mut self) -> PyResult<f32> {
        Ok(self.numbers()?.random())
    }

    /// A random pick and turn, for one row of a position.
    fn random_coordinate(&mut self) -> PyResult<(f32, f32)> {
        let Coordinate { pick, turn } = self.numbers()?.random_coordinate();
        Ok((pick, turn))
    }
}

impl Context {
    fn numbers(&mut self) -> PyResult<&mut RandomNumbers> {
        let advice = "this context is from an earlier call; draw from the one that was just given";
        self.numbers.as_mut().ok_or_else(|| value_error(advice))
    }
}

/// The Python object that leads one population.
pub struct PythonOptimizer {
    /// `None` if making it raised an exception.
    object: Option<Py<PyAny>>,
    interruption: Interruption,
}

impl PythonOptimizer {
    pub fn new(make: &Py<PyAny>, interruption: &Interruption) -> Self {
        let mut object = None;
        interruption.run(|py| {
            object = Some(make.call0(py)?);
            Ok(())
        });
        Self { object, interruption: interruption.clone() }
    }

    /// Runs `code` with the object and a context for Python. The random numbers that it draws are
    /// those of the search, so a seed gives the hunt that the same optimizer would have in Rust.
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
                numbers: Some(context.lend_random_numbers()),
            };
            let copy = Bound::new(py, copy)?;
            code(object.bind(py), &copy)?;
            if let Some(numbers) = copy.try_borrow_mut()?.numbers.take() {
                context.take_back(&numbers);
            }
            Ok(())
        });
    }
}

impl Optimizer for PythonOptimizer {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut lightup_core::Context<'_>) {
        self.call(context, |object, context| {
            let last = as_rows(object.py(), position)?;
            let proposed = object.call_method1("propose", (last, context))?;
            if proposed.is_none() {
                return Err(PyTypeError::new_err("propose must return the new position"));
            }
            let (shape, numbers) = shape_and_numbers(&proposed)?;
            let rows = position.len();
            if shape != [rows, 2] {
                return Err(value_error(format!(
                    "propose returned a position of shape {shape:?}; keep the shape [{rows}, 2] of \
                     the one that it was given"
                )));
            }
            read_position(&numbers, position).map_err(value_error)
        });
    }

    fn tell(
        &mut self,
        position: &[Coordinate],
        fitness: f64,
        context: &mut lightup_core::Context<'_>,
    ) {
        self.call(context, |object, context| {
            object.call_method1("tell", (as_rows(object.py(), position)?, fitness, context))?;
            Ok(())
        });
    }
}

/// A new array with a row for each coordinate, which Python may keep or change.
fn as_rows<'py>(py: Python<'py>, position: &[Coordinate]) -> PyResult<Bound<'py, PyArray2<f64>>> {
    PyArray1::from_vec(py, position_numbers(position)).reshape([position.len(), 2])
}
