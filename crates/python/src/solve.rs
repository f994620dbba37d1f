//! Solving one board in our search loop, with a solver of ours or an optimizer from Python.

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

/// Keywords from Python, each with its value as the flag would have it.
pub type Keywords = Vec<(String, String)>;

/// Who searches, as `_solver.py` describes it. With neither callable, the keywords name the solver.
#[derive(FromPyObject)]
pub struct Solver {
    pub keywords: Keywords,
    /// Makes the optimizer for one population.
    pub make_optimizer: Option<Py<PyAny>>,
    /// Takes a problem and a seed.
    pub function: Option<Py<PyAny>>,
}

impl Solver {
    pub fn method(&self) -> Method {
        match (&self.make_optimizer, &self.function) {
            (Some(_), _) => Method::Optimizer,
            (None, Some(_)) => Method::Function,
            (None, None) => Method::BuiltIn,
        }
    }

    /// Its keywords that change a default, and yet make no difference to it.
    pub fn idle_keywords(&self) -> PyResult<Vec<String>> {
        let options = as_options(&self.keywords)?;
        let mut idle = Vec::new();
        for (setting, value) in as_settings(&self.keywords)? {
            if setting.flag(&options).is_some() && !self.method().uses(setting, &options) {
                idle.push(format!("{}={value}", setting.name));
            }
        }
        Ok(idle)
    }

    /// Runs our search loop, and raises what the optimizer or Ctrl-C raised meanwhile.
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
            None => py.detach(|| solve_observed(board, &options, observer)),
        };
        interruption.finish()?;
        Ok(solution)
    }
}

/// The defaults, changed by the keywords.
pub fn as_options(keywords: &Keywords) -> PyResult<SolveOptions> {
    SolveOptions::from_settings(&as_settings(keywords)?).map_err(value_error)
}

pub fn as_settings(keywords: &Keywords) -> PyResult<Vec<Given>> {
    let mut given = Vec::new();
    for (name, value) in keywords {
        let Some(setting) = settings::named(name) else {
            let names: Vec<_> = SETTINGS.iter().map(|it| it.name.replace('-', "_")).collect();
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

/// The solution as JSON, and the keywords that did nothing.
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
    Ok((fields.to_string(), solver.idle_keywords()?))
}
