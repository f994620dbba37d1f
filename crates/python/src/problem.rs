//! A whole board as a Python function.

use lightup_core::SolveOptions;
use lightup_core::whole_board::position_numbers;
use lightup_lab::experiment::Objective;
use numpy::PyArray1;
use pyo3::create_exception;
use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;

use crate::arrays::shape_and_numbers;
use crate::board::Board;
use crate::{pairs, value_error};

create_exception!(
    lightup_lab,
    Stop,
    PyBaseException,
    "In `compare`, a problem raises this at an answer, or when its budget or time is used up.\n\n\
     Let it pass. Like KeyboardInterrupt it is no Exception, so that a library cannot swallow it."
);

/// A whole board as one function to minimize.
///
/// `problem(x)` takes `problem.dimension` numbers from 0 to 1, as a list or a NumPy array, and clips
/// any that are out of range. The numbers come in pairs, one pair for each clue and each open cell.
/// The first of a pair picks a placement of lamps, and the second says when it is made. The result
/// is the count of the pairs for which no placement held, so 0.0 is an answer.
///
/// With `preprocess`, the three forcing rules first settle what they can, and follow each
/// placement. With `repair`, a placement that breaks a rule gives way to the next one.
#[pyclass(module = "lightup_lab")]
pub struct Problem {
    /// The board.
    #[pyo3(get)]
    board: Board,
    pub objective: Objective,
    /// Whether it raises [`Stop`], which it does only in a comparison.
    stops: bool,
}

impl Problem {
    pub fn for_comparison(board: &lightup_core::Board, objective: Objective) -> Self {
        Self { board: Board(board.clone()), objective, stops: true }
    }

    fn stop_if_over(&self) -> PyResult<()> {
        if self.stops && self.objective.is_over() { Err(Stop::new_err(())) } else { Ok(()) }
    }
}

#[pymethods]
impl Problem {
    #[new]
    #[pyo3(signature = (board, *, preprocess = true, repair = true))]
    fn new(board: Board, preprocess: bool, repair: bool) -> PyResult<Self> {
        let options = SolveOptions { preprocess, repair, ..SolveOptions::default() };
        let objective = Objective::new(&board.0, &options).map_err(value_error)?;
        Ok(Self { board, objective, stops: false })
    }

    // `x` is converted before the problem is borrowed, because that can run Python code and so let
    // another thread call the same problem.
    fn __call__(slf: &Bound<'_, Self>, x: &Bound<'_, PyAny>) -> PyResult<f64> {
        let numbers = numbers(x)?;
        let mut problem = slf.try_borrow_mut()?;
        problem.stop_if_over()?;
        let fitness = problem.objective.evaluate(&numbers).map_err(value_error)?;
        problem.stop_if_over()?;
        Ok(fitness)
    }

    /// The lamps that `x` stands for, each as `(row, col)`. This does not count as an evaluation.
    fn lamps(slf: &Bound<'_, Self>, x: &Bound<'_, PyAny>) -> PyResult<Vec<(usize, usize)>> {
        let numbers = numbers(x)?;
        let lamps = slf.try_borrow_mut()?.objective.lamps(&numbers).map_err(value_error)?;
        Ok(pairs(&lamps))
    }

    /// How many numbers `x` has. It is 0 if preprocessing has finished the board.
    #[getter]
    fn dimension(&self) -> usize {
        self.objective.whole_board().dimension()
    }

    /// `(0.0, 1.0)` for each number, as SciPy takes it.
    #[getter]
    fn bounds(&self) -> Vec<(f64, f64)> {
        vec![(0.0, 1.0); self.dimension()]
    }

    /// The clue or cell that each pair of numbers decides, as `(row, col)`. The clues come first.
    #[getter]
    fn places(&self) -> Vec<(usize, usize)> {
        pairs(&self.objective.whole_board().places())
    }

    /// How often the problem has been called.
    #[getter]
    fn evaluations(&self) -> u64 {
        self.objective.evaluations()
    }

    /// The evaluations that `compare` allows. A problem that you make yourself has None.
    #[getter]
    fn budget(&self) -> Option<u64> {
        self.objective.budget()
    }

    /// The last `x` as the decoder repaired it. Our own optimizers go on from this, and not from `x`.
    ///
    /// It has the placements that held, and early turns where none did, so it may score otherwise.
    #[getter]
    fn repaired<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        if self.objective.evaluations() == 0 {
            return Err(value_error("nothing has been repaired yet; call the problem first"));
        }
        Ok(PyArray1::from_vec(py, position_numbers(self.objective.repaired())))
    }

    /// The name under which `ioh` files the function.
    #[getter(__name__)]
    fn name(&self) -> String {
        format!("lightup-{}x{}", self.board.0.width(), self.board.0.height())
    }

    fn __repr__(&self) -> String {
        let (dimension, evaluations) = (self.dimension(), self.evaluations());
        format!("<Problem {}: dimension {dimension}, {evaluations} evaluations>", self.name())
    }
}

fn numbers(x: &Bound<'_, PyAny>) -> PyResult<Vec<f64>> {
    let (shape, numbers) = shape_and_numbers(x)?;
    if shape.len() != 1 {
        return Err(value_error(format!(
            "x has the shape {shape:?}; give one position at a time, as a flat list or array"
        )));
    }
    Ok(numbers)
}
