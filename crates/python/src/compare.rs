//! The native half of the Python function `compare`, which runs an experiment on several solvers.
//!
//! Each solver becomes a [`Variant`] of the experiment, and solves every board with several seeds.
//! One solver's work on one board with one seed is a *search*, whose result is a Python `Run`.
//! All searches run on the calling thread, because they may call the user's Python code.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;

use lightup_core::SolveOptions;
use lightup_core::text::count;
use lightup_lab::experiment::{
    BoardSet, Objective, Outcome, PYTHON, Progress, Results, SearchRow, Trials, Unfinished,
    Variant, Varies,
};
use lightup_lab::folder::{FolderError, FolderWriter};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::board::Board;
use crate::problem::{Problem, Stop};
use crate::solve::{Keywords, Solver, as_options, as_settings};
use crate::value_error;

/// The arguments of a comparison, read from the class `Request` in `_compare.py`.
#[derive(FromPyObject)]
pub struct Request {
    /// Each solver, with the name that the user gave it.
    solvers: Vec<(String, Solver)>,
    /// Each board set, as its name and its boards.
    sets: Vec<(String, Vec<Board>)>,
    /// The keyword arguments that apply to all the solvers, such as the budget.
    shared: Keywords,
    /// The number of seeds with which each solver solves each board.
    seeds: u32,
    /// The folder for the output files, or `None` to write no files.
    out: Option<PathBuf>,
    /// The text of the Python call, which the results page shows.
    command: String,
}

/// The results of a comparison. Python receives them as a dictionary.
#[derive(IntoPyObject)]
pub struct Report<'py> {
    /// A Python list with a dictionary for each search.
    runs: Bound<'py, PyAny>,
    summary: Vec<Summary>,
    /// A paragraph that says what the statistical tests showed.
    finding: String,
    /// The reasons why the numbers may mislead, if there are any.
    warning: Option<String>,
    /// The table of results, in Markdown.
    table: String,
}

/// The statistics of one solver on one board set. Python receives them as a dictionary.
#[derive(IntoPyObject)]
struct Summary {
    /// The name of the board set.
    set: String,
    /// The name of the solver.
    series: String,
    percent_solved: f64,
    /// The expected running time in evaluations. The next two fields are its 95% interval.
    ert: Option<f64>,
    ert_low: Option<f64>,
    ert_high: Option<f64>,
    /// The p-value of the test against the baseline solver. The next field is its effect size.
    p: Option<f64>,
    effect: Option<f64>,
}

/// Runs a comparison and writes its files. The Python callable `on_search_done` is called after
/// each search. If an exception ends the comparison, the finished searches are attached to it.
#[pyfunction]
pub fn compare<'py>(request: Request, on_search_done: &Bound<'py, PyAny>) -> PyResult<Report<'py>> {
    let py = on_search_done.py();
    let results = request.run(py, on_search_done)?;
    if let Err(exception) = request.write_files(&results) {
        attach_runs(py, &exception, &results.rows());
        return Err(exception);
    }

    Ok(Report {
        runs: rows_to_python(py, &results.rows())?,
        summary: summary(&results),
        finding: results.finding(),
        warning: results.warning(),
        table: results.comparison_table().markdown(),
    })
}

impl Request {
    /// Runs all the searches. An exception from a solver gets a note that names the board and the
    /// seed, so that the user can reproduce it.
    fn run(&self, py: Python<'_>, on_search_done: &Bound<'_, PyAny>) -> PyResult<Results> {
        let shared = as_options(&self.shared)?;
        let trials = self.trials(&shared)?;
        let solvers_by_name: HashMap<&String, &Solver> =
            self.solvers.iter().map(|(name, solver)| (name, solver)).collect();

        let results = trials.run_with(shared.seed, self.seeds, |variant, board, options| {
            let name = &variant.series;
            let outcome = run_search(py, solvers_by_name[name], board, options);
            if let Err(exception) = &outcome {
                let (seed, game_id) = (options.seed, board.game_id());
                add_note(
                    py,
                    exception,
                    format!("{name:?} had seed {seed} and Board('{game_id}')."),
                );
                return outcome;
            }
            on_search_done.call0()?;
            py.check_signals()?;
            outcome
        });
        results.map_err(|unfinished| self.save_finished_searches(py, unfinished))
    }

    /// Prepares the experiment. `shared` holds the options that apply to all the solvers.
    fn trials(&self, shared: &SolveOptions) -> PyResult<Trials> {
        let mut variants = Vec::new();
        for (name, solver) in &self.solvers {
            variants.push(self.variant(name, solver, shared)?);
        }

        let mut trials = Trials::new(&PYTHON, &self.board_sets(), &variants);
        // If any solver has a value, the table gets a column "With" that shows the values.
        if variants.iter().any(|variant| !variant.value.is_empty()) {
            trials.varies = Varies::Other("With");
        }
        Ok(trials)
    }

    /// Returns the board sets. Each is a collection of its own, so that no statistic mixes two.
    fn board_sets(&self) -> Vec<BoardSet> {
        let mut sets = Vec::new();
        for (name, boards) in &self.sets {
            let boards = boards.iter().map(|board| board.0.clone()).collect();
            let collection = name.clone();
            sets.push(BoardSet::new(name.clone(), collection, boards));
        }
        sets
    }

    /// Builds the variant for one solver, from the shared keywords and the solver's own keywords.
    /// Returns an error if one of its own keywords has no effect on it.
    fn variant(&self, name: &str, solver: &Solver, shared: &SolveOptions) -> PyResult<Variant> {
        if let Some(ignored) = solver.ignored_keywords()?.first() {
            return Err(value_error(format!("{ignored} does nothing for {name:?}; leave it out")));
        }

        let keywords = [&self.shared[..], &solver.keywords].concat();
        let method = solver.method();
        let mut options = method.options(&as_settings(&keywords)?).map_err(value_error)?;
        // Our solvers normally get the budget once for each region of a board. A user's function
        // gets it once for the whole board, so for fairness every solver does here.
        options.regions_share_budget = true;

        let value = describe_changed_problem(shared, &as_options(&keywords)?);
        Ok(Variant { series: name.into(), value, options, method })
    }

    /// Writes the page, the tables and the charts, unless the user asked for no files.
    fn write_files(&self, results: &Results) -> PyResult<()> {
        let Some(out) = &self.out else { return Ok(()) };
        let files = results.files(&self.command, out);
        let files = files.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        files.write(&mut FolderWriter::new(out)).map_err(os_error)
    }

    /// Saves the searches that finished before an exception, and returns that exception. They are
    /// attached to the exception, and are also written as CSV if there is an output folder.
    fn save_finished_searches(&self, py: Python<'_>, unfinished: Unfinished<PyErr>) -> PyErr {
        let rows = unfinished.rows();
        attach_runs(py, &unfinished.error, &rows);

        if let Some(out) = &self.out
            && !rows.is_empty()
        {
            let note = match unfinished.write(&mut FolderWriter::new(out)) {
                Ok(name) => format!("They are also in {}.", out.join(name).display()),
                Err(error) => format!("They could not be saved to a file: {error}."),
            };
            add_note(py, &unfinished.error, note);
        }
        unfinished.error
    }
}

/// Returns a label such as "no repair" if a solver's `own` options switch preprocessing or repair
/// differently from the `shared` ones, and an empty string otherwise. Such a solver works on an
/// easier or a harder problem than the others, so the table has to show that.
fn describe_changed_problem(shared: &SolveOptions, own: &SolveOptions) -> String {
    let mut changes = Vec::new();
    if own.preprocess != shared.preprocess {
        changes.push(if own.preprocess { "preprocessing" } else { "no preprocessing" });
    }
    if own.repair != shared.repair {
        changes.push(if own.repair { "repair" } else { "no repair" });
    }
    changes.join(" and ")
}

/// Lets one solver work on one board, with the seed that is in `options`.
fn run_search(
    py: Python<'_>,
    solver: &Solver,
    board: &lightup_core::Board,
    options: &SolveOptions,
) -> PyResult<Outcome> {
    if let Some(function) = &solver.function {
        return run_function(py, function, board, options);
    }
    let mut progress = Progress::default();
    let solution = solver.search(py, board, options, &mut progress)?;
    Ok(Outcome::from_solution(solution, progress))
}

/// Calls the user's `function(problem, seed)`, and returns what it achieved. Only its calls of the
/// problem count, so its return value is ignored.
fn run_function(
    py: Python<'_>,
    function: &Py<PyAny>,
    board: &lightup_core::Board,
    options: &SolveOptions,
) -> PyResult<Outcome> {
    let Ok(objective) = Objective::new(board, options) else {
        return Ok(Outcome::for_broken_board());
    };
    // Preprocessing may already have solved the board, which leaves the function nothing to do.
    if objective.is_over() {
        return Ok(objective.outcome());
    }

    let problem = Bound::new(py, Problem::for_comparison(board, objective))?;
    let call_result = function.call1(py, (&problem, options.seed));
    let objective = &problem.try_borrow()?.objective;

    if let Err(exception) = call_result {
        // The problem raises `Stop` when the search is over. That is the normal way to finish.
        let was_stopped = exception.is_instance_of::<Stop>(py) && objective.is_over();
        if !was_stopped {
            return Err(exception);
        }
    } else if objective.evaluations() == 0 {
        return Err(value_error(
            "the function returned without calling its problem; only problem(x) counts",
        ));
    }
    Ok(objective.outcome())
}

/// Returns the statistics of each solver on each board set.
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

/// Converts the rows to a Python list of dictionaries, by way of JSON.
fn rows_to_python<'py>(py: Python<'py>, rows: &[SearchRow<'_>]) -> PyResult<Bound<'py, PyAny>> {
    let text = serde_json::to_string(rows).map_err(value_error)?;
    py.import("json")?.call_method1("loads", (text,))
}

/// Stores the finished searches in the exception's attribute `runs`, and adds a note that says so.
/// If that fails, the failure is ignored, because it must not hide the original exception.
fn attach_runs(py: Python<'_>, exception: &PyErr, rows: &[SearchRow<'_>]) {
    let Ok(runs) = rows_to_python(py, rows) else { return };
    let attached = exception.value(py).setattr("runs", runs);
    if attached.is_ok() && !rows.is_empty() {
        let results = count(rows.len(), "finished result");
        add_note(py, exception, format!("The attribute `runs` of this exception holds {results}."));
    }
}

/// Adds a note that Python prints below the exception's traceback. If that fails, the failure is
/// ignored, because it must not hide the original exception.
fn add_note(py: Python<'_>, exception: &PyErr, note: String) {
    exception.add_note(py, note).ok();
}

/// Converts a write error to an `OSError`. The error's kind is kept, so that Python raises the
/// matching subclass, such as `PermissionError`.
fn os_error(error: FolderError) -> PyErr {
    io::Error::new(error.cause.kind(), error.to_string()).into()
}
