//! All that the player is given: a board, and the story of a solver on it.

use std::time::Duration;

use lightup_core::text::{count, with_commas};
use lightup_core::{Board, Solution, SolveOptions, SolvedBy, Solver};
use serde::Serialize;

use super::choose::{comparison, lesson_settings, typical_seed};
use super::defence::{PickedRun, Showing};
use super::{Depth, HuntRequest, Story};

/// For each hunt of the page, unless the user sets one.
pub const TIME_LIMIT: Duration = Duration::from_secs(5);
const MAX_CELLS: usize = 10_000;

/// Refuses a board that is too large for the page.
pub fn check_size(board: &Board) -> Result<(), String> {
    if board.cells().len() <= MAX_CELLS {
        return Ok(());
    }
    Err(format!(
        "{}x{} is over the demo's limit of {MAX_CELLS} cells",
        board.width(),
        board.height()
    ))
}

/// Where the seed of a talk comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seed {
    /// It is that of the options.
    Given,
    /// Its run is the median of many.
    Typical,
    /// Its run of `thesis` is the one that shows the most.
    Picked,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Talk {
    title: String,
    /// The rows of a plain grid.
    rows: Vec<String>,
    /// The solver's settings, in words.
    settings: String,
    /// The population and the epochs, whether set or not.
    size: (usize, usize),
    /// These two repeat it.
    command: String,
    request: HuntRequest,
    #[serde(skip)]
    pub options: SolveOptions,
    /// What its run has to show, if that was picked.
    #[serde(skip)]
    pub showing: Option<Showing>,
    pub story: Story,
}

impl Talk {
    /// Chooses settings and a seed that give a hunt, if those `given` leave that open.
    pub fn chosen(
        title: String,
        board: &Board,
        given: &SolveOptions,
        depth: Depth,
    ) -> (Solution, Self) {
        if given.is_default() {
            Self::new(title, board, &lesson_settings(given), Seed::Typical, depth)
        } else if PickedRun::is_wanted(given) {
            Self::new(title, board, given, Seed::Picked, depth)
        } else {
            Self::new(title, board, given, Seed::Given, depth)
        }
    }

    /// Solves the board, and tells the story of that.
    pub fn new(
        title: String,
        board: &Board,
        given: &SolveOptions,
        seed: Seed,
        depth: Depth,
    ) -> (Solution, Self) {
        let choice = Choice::new(board, given, seed);
        let options = choice.options;
        let (solution, mut story) = Story::of_solving(board, &options, depth);
        story.scenes[0].note = choice.explanation;
        let size = (options.population(), options.epochs());
        // Without a population, the command would choose settings of its own.
        let population = options.population.or(options.solver.has_wolves().then_some(size.0));
        let flags = SolveOptions { population, time_limit: None, ..options.clone() }.flags();
        let talk = Self {
            rows: board.to_string().lines().map(String::from).collect(),
            settings: match solution.solved_by {
                Some(SolvedBy::Rules) => options.solver.to_string(),
                _ => settings(&options, &choice.remark),
            },
            size,
            command: format!(
                "lightup-bot demo {} --seed={} {}",
                board.game_id(),
                options.seed,
                flags.join(" ")
            ),
            request: HuntRequest::of(&title, board, &options, seed),
            title,
            options,
            showing: choice.showing,
            story,
        };
        (solution, talk)
    }
}

/// The settings of a talk's run, and what the audience is told of how they came about.
struct Choice {
    options: SolveOptions,
    showing: Option<Showing>,
    /// It stands in the first scene.
    explanation: String,
    /// It follows the seed in every scene.
    remark: String,
}

impl Choice {
    fn new(board: &Board, given: &SolveOptions, seed: Seed) -> Self {
        let mut choice = Self {
            options: given.clone(),
            showing: None,
            explanation: String::new(),
            remark: String::new(),
        };
        match seed {
            Seed::Given => {}
            Seed::Typical => {
                let (seed, seeds) = typical_seed(board, given);
                choice.options.seed = seed;
                if seeds > 2 {
                    choice.remark = format!(", picked as the median of {seeds}");
                }
                if !given.preprocess {
                    choice.explanation = comparison(board, given).unwrap_or_default();
                }
            }
            Seed::Picked => {
                let run = PickedRun::new(board, given);
                let [wins, seeds] = [run.wins, run.seeds].map(|number| with_commas(number as u64));
                choice.remark = format!(", picked: won by {wins} of {seeds} seeds");
                choice.explanation = run.explanation();
                choice.showing = Some(run.showing);
                choice.options = run.options;
            }
        }
        choice
    }
}

/// The settings in words, with a `remark` on the seed.
fn settings(options: &SolveOptions, remark: &str) -> String {
    if options.solver == Solver::Exact {
        return options.solver.to_string();
    }
    let step = if options.uses_step() { format!(", {} step", options.step) } else { String::new() };
    let mut parts =
        vec![format!("{}{step}", options.solver), format!("population {}", options.population())];
    parts.extend((!options.encircles()).then(|| count(options.epochs(), "epoch")));
    parts.push(format!("seed {}{remark}", options.seed));
    parts.extend((!options.preprocess).then(|| "no preprocessing".into()));
    parts.extend((!options.repair && options.solver != Solver::Thesis).then(|| "no repair".into()));
    parts.extend(options.budget.map(|budget| format!("budget {budget}")));
    parts.join(" · ")
}
