//! The Python class `Problem`, which presents a whole board as a function to minimize.
//!
//! This is the form that optimizers from libraries such as SciPy expect. The Python function
//! `compare` hands a `Problem` to the user's optimizer, and ends that optimizer's loop by making
//! the problem raise [`Stop`]. One call of a problem is one *evaluation*.

use lightup_core::SolveOptions;
use lightup_core::whole_board::position_numbers;
use lightup_lab::experiment::Objective;
use numpy::PyArray1;
use pyo3::create_exception;
use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;

use crate::arrays::{Array, read_array};
use crate::board::Board;
use crate::{row_col_tuples, value_error};

create_exception!(
    lightup_lab,
    Stop,
    PyBaseException,
    "Raised by a problem during `compare`, when it is solved or its budget or time is used up.\n\n\
     Do not catch it. Like KeyboardInterrupt, it does not derive from Exception, so that \
     `except Exception` in a library does not catch it either."
);

/// A whole board as one function to minimize.
///
/// `problem(x)` takes `problem.dimension` numbers from 0 to 1, as a list or a NumPy array, and
/// clips any that are out of range. The numbers come in pairs, one pair for each clue and each
/// undecided white cell. The first number of a pair picks a placement of lamps there, and the
/// second says when that placement is made. The result is the number of clues and cells at which no
/// placement could be made without breaking a rule, so 0.0 means that the board is solved.
///
/// With `preprocess`, three simple deductions settle what cells they can, at the start and after
/// each placement. With `repair`, a placement that breaks a rule is replaced by the next one.
#[pyclass(module = "lightup_lab")]
pub struct Problem {
    /// The board that this problem is about.
    #[pyo3(get)]
    board: Board,
    /// The function itself, which also counts the evaluations.
    pub objective: Objective,
    /// Whether the problem raises [`Stop`]. Only the problems that `compare` creates do so.
    raises_stop: bool,
}

impl Problem {
    /// Creates a problem for `compare`, which raises [`Stop`] when the search is over.
    pub fn for_comparison(board: &lightup_core::Board, objective: Objective) -> Self {
        Self { board: Board(board.clone()), objective, raises_stop: true }
    }

    /// Raises [`Stop`] if this problem is part of a comparison, and is solved or out of budget or
    /// time.
    fn stop_if_over(&self) -> PyResult<()> {
        if self.raises_stop && self.objective.is_over() { Err(Stop::new_err(())) } else { Ok(()) }
    }
}

#[pymethods]
impl Problem {
    #[new]
    #[pyo3(signature = (board, *, preprocess = true, repair = true))]
    fn new(board: Board, preprocess: bool, repair: bool) -> PyResult<Self> {
        let options = SolveOptions { preprocess, repair, ..SolveOptions::default() };
        let objective = Objective::new(&board.0, &options).map_err(value_error)?;
        Ok(Self { board, objective, raises_stop: false })
    }

    fn __call__(slf: &Bound<'_, Self>, x: &Bound<'_, PyAny>) -> PyResult<f64> {
        // Converting `x` can run Python code, during which another thread may call this problem. So
        // the conversion has to come before the problem is borrowed.
        let numbers = read_flat_array(x)?;
        let mut problem = slf.try_borrow_mut()?;

        // The first check denies more evaluations to a caller that caught an earlier `Stop`.
        problem.stop_if_over()?;
        let fitness = problem.objective.evaluate(&numbers).map_err(value_error)?;
        problem.stop_if_over()?;
        Ok(fitness)
    }

    /// Return the lamps that `x` places, each as `(row, col)`. This does not count as an
    /// evaluation.
    fn lamps(slf: &Bound<'_, Self>, x: &Bound<'_, PyAny>) -> PyResult<Vec<(usize, usize)>> {
        let numbers = read_flat_array(x)?;
        let lamps = slf.try_borrow_mut()?.objective.lamps(&numbers).map_err(value_error)?;
        Ok(row_col_tuples(&lamps))
    }

    /// The length that `x` must have. It is 0 if preprocessing has already solved the board.
    #[getter]
    fn dimension(&self) -> usize {
        self.objective.whole_board().dimension()
    }

    /// The range `(0.0, 1.0)` for each number of `x`, in the form of SciPy's argument `bounds`.
    #[getter]
    fn bounds(&self) -> Vec<(f64, f64)> {
        vec![(0.0, 1.0); self.dimension()]
    }

    /// For each pair of numbers in `x`, the `(row, col)` of its clue or cell. The clues come first.
    #[getter]
    fn places(&self) -> Vec<(usize, usize)> {
        row_col_tuples(&self.objective.whole_board().places())
    }

    /// The number of times that the problem has been called.
    #[getter]
    fn evaluations(&self) -> u64 {
        self.objective.evaluations()
    }

    /// The number of evaluations that `compare` allows, or None if you created the problem
    /// yourself.
    #[getter]
    fn budget(&self) -> Option<u64> {
        self.objective.budget()
    }

    /// The last `x` after repair. The built-in optimizers continue from this in place of `x`.
    ///
    /// Each pair picks the placement that was really made. A pair for which no placement worked is
    /// moved ahead of the other clues or the other cells, so the repaired `x` may get a different
    /// score.
    #[getter]
    fn repaired<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        if self.objective.evaluations() == 0 {
            return Err(value_error("nothing has been repaired yet; call the problem first"));
        }
        Ok(PyArray1::from_vec(py, position_numbers(self.objective.repaired())))
    }

    /// The function's name, which the library `ioh` reads when it wraps the problem.
    #[getter(__name__)]
    fn name(&self) -> String {
        format!("lightup-{}x{}", self.board.0.width(), self.board.0.height())
    }

    fn __repr__(&self) -> String {
        let (dimension, evaluations) = (self.dimension(), self.evaluations());
        format!("<Problem {}: dimension {dimension}, {evaluations} evaluations>", self.name())
    }
}

/// Returns the numbers in `x`, or a `ValueError` if `x` is not one-dimensional.
fn read_flat_array(x: &Bound<'_, PyAny>) -> PyResult<Vec<f64>> {
    let Array { shape, numbers } = read_array(x)?;
    if shape.len() != 1 {
        return Err(value_error(format!(
            "x has the shape {shape:?}; give one position at a time, as a flat list or array"
        )));
    }
    Ok(numbers)
}
