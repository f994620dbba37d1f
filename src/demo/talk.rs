//! All that the player is given: a board, and the story of each solver on it.

use std::time::Duration;

use minijinja::{Environment, context};
use serde::{Deserialize, Serialize};

use super::choose::{Chosen, choose_settings};
use super::{PLAYER_HTML, PLAYER_SCRIPT, Story};
use crate::puzzle::Board;
use crate::site::Level;
use crate::solver::{SOLVERS, Solution, SolveOptions, Solver};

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

#[derive(Serialize)]
pub struct Talk {
    title: String,
    /// The board as a game ID, and as the rows of a plain grid.
    board: String,
    rows: Vec<String>,
    /// That the demo chose the settings, if it did.
    note: String,
    /// Two make a race.
    pub lanes: Vec<Lane>,
}

#[derive(Serialize)]
pub struct Lane {
    settings: LaneSettings,
    /// The population and the epochs, whether set or not.
    size: (usize, usize),
    /// Repeats this lane.
    command: String,
    #[serde(flatten)]
    pub story: Story,
}

/// The settings that the page can change.
#[derive(Serialize, Deserialize)]
pub struct LaneSettings {
    pub solver: String,
    pub population: Option<usize>,
    pub epochs: Option<usize>,
    /// Text, since JavaScript would round a large number.
    pub seed: String,
    pub preprocess: bool,
    pub repair: bool,
}

impl Talk {
    pub fn new(title: String, board: &Board) -> Self {
        let rows = board.to_string().lines().map(String::from).collect();
        Self { title, board: board.game_id(), rows, note: String::new(), lanes: Vec::new() }
    }

    /// Solves the board, and adds the story of that.
    pub fn add(&mut self, board: &Board, options: &SolveOptions) -> Solution {
        let (solution, story) = Story::of_solving(board, options);
        let SolveOptions { solver, population, epochs, seed, preprocess, repair, .. } = *options;
        let size = (options.population(), options.epochs());
        // With every setting at its default, the command would choose others.
        let population_flag = population.or((solver == Solver::Gwo).then_some(size.0));
        let flags =
            SolveOptions { population: population_flag, time_limit: None, ..options.clone() }
                .flags();
        let command = format!("lightup-bot demo {} --seed={seed} {}", self.board, flags.join(" "));
        let (solver, seed) = (solver.to_string(), seed.to_string());
        let settings = LaneSettings { solver, population, epochs, seed, preprocess, repair };
        self.lanes.push(Lane { settings, size, command, story });
        solution
    }

    /// The same, with settings chosen for a good hunt if those `given` are the defaults. Returns
    /// the settings that were used, too.
    pub fn add_chosen(&mut self, board: &Board, given: &SolveOptions) -> (Solution, SolveOptions) {
        let own = || Chosen { options: given.clone(), note: String::new() };
        let Chosen { options, note } = choose_settings(board, given).unwrap_or_else(own);
        self.note = note;
        (self.add(board, &options), options)
    }

    /// A page that needs no other file. Only one that `is_served` can ask for another hunt.
    pub fn page(&self, is_served: bool) -> String {
        // A `<` can only be in a string, where this keeps it from ending the script.
        let data = serde_json::json!({ "talk": self, "html": PLAYER_HTML }).to_string();
        let page = context! {
            is_served,
            data => data.replace('<', "\\u003c"),
            script => [PLAYER_SCRIPT, include_str!("assets/page.js")].concat(),
            solvers => SOLVERS.iter().map(|info| info.solver.to_string()).collect::<Vec<_>>(),
            levels => Level::all().map(|level| level.to_string()).collect::<Vec<_>>(),
        };
        Environment::new()
            .render_named_str("page.html", include_str!("assets/page.html"), page)
            .expect("the template takes any talk")
    }
}
