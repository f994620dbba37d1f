//! The talk, which is everything that the browser needs to show one search: the board, the solver's
//! settings, and the story, which is a list of scenes.
//!
//! A search is one solver's work on one board with one seed. If the user has not chosen the
//! settings or the seed, a talk chooses them, and tells the audience that it did.

use std::time::Duration;

use lightup_core::text::{count, with_commas};
use lightup_core::{Board, Solution, SolveOptions, SolvedBy, Solver};
use serde::Serialize;

use super::choose::{TypicalSeed, comparison_with_defaults, lesson_settings, typical_seed};
use super::defence::{PickedSearch, Showing};
use super::{Depth, SearchRequest, Story};

/// The time limit for each search that the lesson's page shows, unless the user sets another.
pub const TIME_LIMIT: Duration = Duration::from_secs(5);
const MAX_CELLS: usize = 10_000;

/// Returns an error message if the board is too large for the page.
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

/// How the seed of a talk's search is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeedChoice {
    /// The seed in the settings is used.
    Given,
    /// Many seeds are tried, and the one that needs the median number of evaluations is used.
    Typical,
    /// Many seeds of the solver `thesis` are tried, and the best one to watch is used.
    Picked,
}

/// One search on one board, ready to be shown.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Talk {
    title: String,
    /// The board as text, with a string for each row and a character for each cell.
    rows: Vec<String>,
    /// The solver's settings, in words.
    settings: String,
    /// The population that the search used, even if that is the solver's default.
    population: usize,
    /// The number of epochs that the search was given, even if that is the solver's default.
    epochs: usize,
    /// The command line that repeats the search.
    command: String,
    /// The request to the demo's server that repeats the search.
    request: SearchRequest,
    /// The settings that the search used, including its seed.
    #[serde(skip)]
    pub options: SolveOptions,
    /// How much of the model the search shows. It is `None` unless the seed was `Picked`.
    #[serde(skip)]
    pub showing: Option<Showing>,
    pub story: Story,
}

impl Talk {
    /// Solves the board and makes a talk of it, with settings that are worth watching.
    ///
    /// If the user has given no settings, this uses the lesson's, with a typical seed. If the user
    /// has asked for `thesis` and left its pack and seed open, this picks those. Any other settings
    /// are used as they are.
    pub fn with_demo_settings(
        title: String,
        board: &Board,
        given: &SolveOptions,
        depth: Depth,
    ) -> (Solution, Self) {
        if given.is_default() {
            Self::new(title, board, &lesson_settings(given), SeedChoice::Typical, depth)
        } else if PickedSearch::is_wanted(given) {
            Self::new(title, board, given, SeedChoice::Picked, depth)
        } else {
            Self::new(title, board, given, SeedChoice::Given, depth)
        }
    }

    /// Chooses a seed as `seed` says, solves the board, and makes a talk of that search.
    pub fn new(
        title: String,
        board: &Board,
        given: &SolveOptions,
        seed: SeedChoice,
        depth: Depth,
    ) -> (Solution, Self) {
        let Choice { options, showing, explanation, remark } = match seed {
            SeedChoice::Given => Choice::unexplained(given.clone()),
            SeedChoice::Typical => Choice::typical(board, given),
            SeedChoice::Picked => Choice::picked(board, given),
        };
        let (solution, mut story) = Story::of_solving(board, &options, depth);
        story.scenes[0].note = explanation;

        let settings = match solution.solved_by {
            // No search took place, so its settings do not matter.
            Some(SolvedBy::Rules) => options.solver.to_string(),
            _ => settings_in_words(&options, &remark),
        };
        let talk = Self {
            rows: board.to_string().lines().map(String::from).collect(),
            settings,
            population: options.population(),
            epochs: options.epochs(),
            command: command_to_repeat(board, &options),
            request: SearchRequest::of(&title, board, &options, seed),
            title,
            options,
            showing,
            story,
        };
        (solution, talk)
    }
}

/// The settings that were chosen for a search, and what the audience is told about that choice.
struct Choice {
    options: SolveOptions,
    showing: Option<Showing>,
    /// A note for the first scene.
    explanation: String,
    /// A few words that follow the seed in the line of settings, which every scene shows.
    remark: String,
}

impl Choice {
    fn unexplained(options: SolveOptions) -> Self {
        Self { options, showing: None, explanation: String::new(), remark: String::new() }
    }

    fn typical(board: &Board, given: &SolveOptions) -> Self {
        let TypicalSeed { seed, seeds_compared } = typical_seed(board, given);
        let mut choice = Self::unexplained(SolveOptions { seed, ..given.clone() });
        // The median of one or two seeds means nothing, so it is not mentioned.
        if seeds_compared > 2 {
            choice.remark = format!(", typical of {seeds_compared} seeds");
        }
        if !given.preprocess {
            choice.explanation = comparison_with_defaults(board, given).unwrap_or_default();
        }
        choice
    }

    fn picked(board: &Board, given: &SolveOptions) -> Self {
        let picked = PickedSearch::new(board, given);
        let wins = with_commas(picked.wins as u64);
        let seeds = with_commas(picked.seeds as u64);
        Self {
            remark: format!(", picked: won by {wins} of {seeds} seeds"),
            explanation: picked.explanation(),
            showing: Some(picked.showing),
            options: picked.options,
        }
    }
}

/// Returns the `lightup-bot demo` command that shows the same search again.
fn command_to_repeat(board: &Board, options: &SolveOptions) -> String {
    let mut explicit = SolveOptions { time_limit: None, ..options.clone() };
    // Naming the population keeps the command from choosing settings of its own.
    if options.solver.has_wolves() {
        explicit.population = Some(options.population());
    }
    let flags = explicit.flags().join(" ");
    format!("lightup-bot demo {} --seed={} {flags}", board.game_id(), options.seed)
}

/// Returns the line of settings that every scene shows, with `seed_remark` after the seed.
fn settings_in_words(options: &SolveOptions, seed_remark: &str) -> String {
    if options.solver == Solver::Exact {
        return options.solver.to_string();
    }
    let step = if options.uses_step() { format!(", {} step", options.step) } else { String::new() };
    let mut parts =
        vec![format!("{}{step}", options.solver), format!("population {}", options.population())];
    if !options.encircles() {
        parts.push(count(options.epochs(), "epoch"));
    }
    parts.push(format!("seed {}{seed_remark}", options.seed));
    if !options.preprocess {
        parts.push("no preprocessing".into());
    }
    if !options.repair && options.solver != Solver::Thesis {
        parts.push("no repair".into());
    }
    if let Some(budget) = options.budget {
        parts.push(format!("budget {budget}"));
    }
    parts.join(" · ")
}
