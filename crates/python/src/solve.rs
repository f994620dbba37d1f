//! The native half of the Python function `solve`, and the parts of it that `compare` shares.
//!
//! Python's keyword arguments, such as `epochs=4`, arrive here as text. Each names a *setting* of
//! the solver, and is parsed by the same code as the command-line flag of that name.

use lightup_core::settings::{self, Given, SETTINGS};
use lightup_core::{Observer, Solution, SolveOptions, solve_observed, solve_with};
use lightup_lab::experiment::Method;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use serde_json::json;

use crate::board::Board;
use crate::interruption::Interruption;
use crate::optimizer::PythonOptimizer;
use crate::value_error;

/// Keyword arguments from Python, as pairs of a name and a value in the syntax of the command line.
pub type Keywords = Vec<(String, String)>;

/// A solver that the user chose, read from the class `Solver` in `_solver.py`.
///
/// At most one of `make_optimizer` and `function` is set. If neither is, the solver is a built-in
/// one, and the keyword `solver` names it.
#[derive(FromPyObject)]
pub struct Solver {
    pub keywords: Keywords,
    /// A callable that creates an instance of the user's `Optimizer`. Each restart needs a new one.
    pub make_optimizer: Option<Py<PyAny>>,
    /// The user's function of `(problem, seed)`, which runs its own search loop.
    pub function: Option<Py<PyAny>>,
}

impl Solver {
    /// Returns which of the three kinds of solver this is.
    pub fn method(&self) -> Method {
        if self.make_optimizer.is_some() {
            Method::Optimizer
        } else if self.function.is_some() {
            Method::Function
        } else {
            Method::BuiltIn
        }
    }

    /// Returns the keywords that have no effect on this solver, each as `name=value`. A keyword
    /// that merely repeats the default value is not listed.
    pub fn ignored_keywords(&self) -> PyResult<Vec<String>> {
        let options = as_options(&self.keywords)?;
        let mut ignored = Vec::new();
        for (setting, value) in as_settings(&self.keywords)? {
            let differs_from_default = setting.flag(&options).is_some();
            if differs_from_default && !self.method().uses(setting, &options) {
                ignored.push(format!("{}={value}", setting.name()));
            }
        }
        Ok(ignored)
    }

    /// Solves a board with a built-in solver or with the user's `Optimizer`. If that optimizer
    /// raises an exception, or the user presses Ctrl-C, the search stops and the exception is
    /// returned.
    pub fn search(
        &self,
        py: Python<'_>,
        board: &lightup_core::Board,
        options: &SolveOptions,
        observer: &mut (impl Observer + Send),
    ) -> PyResult<Solution> {
        let interruption = Interruption::new();
        let options = SolveOptions { cancellation: interruption.cancellation(), ..options.clone() };
        let solution = match &self.make_optimizer {
            Some(make) => {
                solve_with(board, &options, || PythonOptimizer::new(make, &interruption), observer)
            }
            // A built-in solver needs no Python, so other Python threads may run meanwhile.
            None => py.detach(|| solve_observed(board, &options, observer)),
        };
        interruption.finish()?;
        Ok(solution)
    }
}

/// Returns the default solver options with the keywords applied. A bad value is a `ValueError`.
pub fn as_options(keywords: &Keywords) -> PyResult<SolveOptions> {
    SolveOptions::from_settings(&as_settings(keywords)?).map_err(value_error)
}

/// Looks up the setting that each keyword names. An unknown name is a `TypeError`.
pub fn as_settings(keywords: &Keywords) -> PyResult<Vec<Given>> {
    let mut given = Vec::new();
    for (name, value) in keywords {
        let Some(setting) = settings::named(name) else {
            let names: Vec<_> =
                SETTINGS.iter().map(|setting| setting.name().replace('-', "_")).collect();
            return Err(PyTypeError::new_err(format!(
                "there is no setting {name:?}; the settings are {}. To give an argument to \
                 code of your own, use functools.partial",
                names.join(", ")
            )));
        };
        given.push((setting, value.clone()));
    }
    Ok(given)
}

/// Solves a board. Returns the fields of the Python class `Solution` as JSON, and the keywords that
/// had no effect. With `unique`, the solver also checks whether there is a second answer.
#[pyfunction]
pub fn solve(
    py: Python<'_>,
    board: &Board,
    solver: Solver,
    unique: bool,
) -> PyResult<(String, Vec<String>)> {
    let options = as_options(&solver.keywords)?;
    let solution = solver.search(py, &board.0, &SolveOptions { unique, ..options }, &mut ())?;
    let fields = json!({
        "status": solution.status,
        "solved_by": solution.solved_by,
        "stop_reason": solution.stop_reason,
        "lamps": solution.lamps,
        "evaluations": solution.evaluations,
        "fitness": solution.fitness,
        "unique": solution.unique,
        "seconds": solution.elapsed.as_secs_f64(),
    });
    Ok((fields.to_string(), solver.ignored_keywords()?))
}
