//! `compare`: runs the laboratory's trials with solvers of ours and code from Python.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;

use lightup_core::SolveOptions;
use lightup_core::text::count;
use lightup_lab::experiment::{
    BoardSet, Objective, Outcome, PYTHON, Progress, Results, RunRow, Trials, Unfinished, Variant,
};
use lightup_lab::folder::{FolderError, FolderWriter};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::board::Board;
use crate::problem::{Problem, Stop};
use crate::solve::{Keywords, Solver, as_options, as_settings};
use crate::value_error;

/// What to compare, as `_compare.py` describes it.
#[derive(FromPyObject)]
pub struct Request {
    solvers: Vec<(String, Solver)>,
    sets: Vec<(String, Vec<Board>)>,
    /// The settings of all solvers.
    shared: Keywords,
    seeds: u32,
    out: Option<PathBuf>,
    /// The call, for the page to show.
    command: String,
}

/// What a comparison found.
#[derive(IntoPyObject)]
pub struct Answer<'py> {
    runs: Bound<'py, PyAny>,
    summary: Vec<Summary>,
    finding: String,
    warning: Option<String>,
    table: String,
}

/// One solver on one set of boards.
#[derive(IntoPyObject)]
struct Summary {
    set: String,
    series: String,
    percent_solved: f64,
    ert: Option<f64>,
    ert_low: Option<f64>,
    ert_high: Option<f64>,
    p: Option<f64>,
    effect: Option<f64>,
}

/// Runs a comparison and writes its files. `tick` is called after each run.
#[pyfunction]
pub fn compare<'py>(request: Request, tick: &Bound<'py, PyAny>) -> PyResult<Answer<'py>> {
    let py = tick.py();
    let shared = as_options(&request.shared)?;
    let variants = request.variants(&shared)?;
    let mut trials = Trials::new(&PYTHON, &request.board_sets(), &variants);
    if variants.iter().any(|variant| !variant.value.is_empty()) {
        trials.varies = Some("With");
    }
    let solvers: HashMap<_, _> = request.solvers.iter().map(|(name, it)| (name, it)).collect();
    let results = trials.run_with(shared.seed, request.seeds, |variant, board, options| {
        let name = &variant.series;
        let outcome = run(py, solvers[name], board, options).inspect_err(|exception| {
            let (seed, game_id) = (options.seed, board.game_id());
            add_note(py, exception, format!("{name:?} had seed {seed} and Board('{game_id}')."));
        })?;
        tick.call0()?;
        py.check_signals()?;
        Ok(outcome)
    });
    let results = results.map_err(|unfinished| request.keep_finished_runs(py, unfinished))?;
    if let Err(exception) = request.write(&results) {
        attach_runs(py, &exception, &results.rows());
        return Err(exception);
    }
    Ok(Answer {
        runs: as_python(py, &results.rows())?,
        summary: summary(&results),
        finding: results.finding(),
        warning: results.warning(),
        table: results.comparison().markdown(),
    })
}

impl Request {
    fn board_sets(&self) -> Vec<BoardSet> {
        let sets = self.sets.iter().map(|(name, boards)| {
            let boards = boards.iter().map(|board| board.0.clone()).collect();
            BoardSet::new(name.clone(), name.clone(), boards)
        });
        sets.collect()
    }

    fn variants(&self, shared: &SolveOptions) -> PyResult<Vec<Variant>> {
        let mut variants = Vec::new();
        for (name, solver) in &self.solvers {
            if let Some(idle) = solver.idle_keywords()?.first() {
                return Err(value_error(format!("{idle} does nothing for {name:?}; leave it out")));
            }
            let keywords = [&self.shared[..], &solver.keywords].concat();
            let method = solver.method();
            let mut options = method.options(&as_settings(&keywords)?).map_err(value_error)?;
            options.regions_share_budget = true;
            let value = changes_to_the_problem(shared, &as_options(&keywords)?);
            variants.push(Variant { series: name.clone(), value, options, method });
        }
        Ok(variants)
    }

    fn write(&self, results: &Results) -> PyResult<()> {
        let Some(out) = &self.out else { return Ok(()) };
        let files = results.files(&self.command, out);
        let files = files.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        files.write(&mut FolderWriter::new(out)).map_err(os_error)
    }

    /// Saves the runs that an exception has cut short, and returns that exception.
    fn keep_finished_runs(&self, py: Python<'_>, unfinished: Unfinished<PyErr>) -> PyErr {
        let (exception, rows) = (&unfinished.error, unfinished.rows());
        attach_runs(py, exception, &rows);
        if let Some(out) = self.out.as_ref().filter(|_| !rows.is_empty()) {
            let note = match unfinished.write(&mut FolderWriter::new(out)) {
                Ok(name) => format!("They are also in {}.", out.join(name).display()),
                Err(error) => format!("They are in no file: {error}."),
            };
            add_note(py, exception, note);
        }
        unfinished.error
    }
}

/// How one solver's own settings make its problem differ from the others', for the table to say.
fn changes_to_the_problem(shared: &SolveOptions, own: &SolveOptions) -> String {
    let mut changes = Vec::new();
    if own.preprocess != shared.preprocess {
        changes.push(if own.preprocess { "preprocessing" } else { "no preprocessing" });
    }
    if own.repair != shared.repair {
        changes.push(if own.repair { "repair" } else { "no repair" });
    }
    changes.join(" and ")
}

/// One run of one solver.
fn run(
    py: Python<'_>,
    solver: &Solver,
    board: &lightup_core::Board,
    options: &SolveOptions,
) -> PyResult<Outcome> {
    let Some(function) = &solver.function else {
        let mut progress = Progress::default();
        let solution = solver.search(py, board, options, &mut progress)?;
        return Ok(Outcome::of_search(solution, progress));
    };
    let Ok(objective) = Objective::new(board, options) else {
        return Ok(Outcome::of_broken_board());
    };
    if objective.is_over() {
        return Ok(objective.outcome());
    }

    let problem = Bound::new(py, Problem::for_comparison(board, objective))?;
    let returned = function.call1(py, (&problem, options.seed));
    let objective = &problem.try_borrow()?.objective;
    match returned {
        Err(stop) if stop.is_instance_of::<Stop>(py) && objective.is_over() => {}
        Err(exception) => return Err(exception),
        Ok(_) if objective.evaluations() == 0 => {
            return Err(value_error(
                "the function returned without calling its problem; only problem(x) counts",
            ));
        }
        Ok(_) => {}
    }
    Ok(objective.outcome())
}

fn summary(results: &Results) -> Vec<Summary> {
    let mut rows = Vec::new();
    for collection in results.by_collection() {
        for standing in collection.standings() {
            rows.push(Summary {
                set: standing.collection.into(),
                series: standing.variant.series.clone(),
                percent_solved: standing.percent_solved,
                ert: standing.ert.map(|ert| ert.value),
                ert_low: standing.ert.map(|ert| ert.low),
                ert_high: standing.ert.map(|ert| ert.high),
                p: standing.test.map(|test| test.p),
                effect: standing.test.map(|test| test.effect),
            });
        }
    }
    rows
}

/// A list with a dictionary for each row.
fn as_python<'py>(py: Python<'py>, rows: &[RunRow<'_>]) -> PyResult<Bound<'py, PyAny>> {
    let text = serde_json::to_string(rows).map_err(value_error)?;
    py.import("json")?.call_method1("loads", (text,))
}

// A failure in the next two functions must not hide the exception that the user needs to see.

fn attach_runs(py: Python<'_>, exception: &PyErr, rows: &[RunRow<'_>]) {
    let attached = as_python(py, rows).and_then(|runs| exception.value(py).setattr("runs", runs));
    if attached.is_ok() && !rows.is_empty() {
        let runs = count(rows.len(), "finished run");
        add_note(py, exception, format!("The attribute `runs` of this exception holds {runs}."));
    }
}

fn add_note(py: Python<'_>, exception: &PyErr, note: String) {
    exception.add_note(py, note).ok();
}

/// Python picks the subclass of `OSError` by the kind.
fn os_error(error: FolderError) -> PyErr {
    io::Error::new(error.cause.kind(), error.to_string()).into()
}
