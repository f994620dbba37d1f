//! All that the player is given: a board, and the story of each solver on it.

use std::time::Duration;

use lightup_core::{Board, Level, SOLVERS, Solution, SolveOptions, Solver, Step};
use minijinja::{Environment, context};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::choose::{control, lesson_settings, primer, runs, typical_hunt};
use super::{LESSON_SCRIPT, PLAYER_HTML, PLAYER_SCRIPT, Story};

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
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Talk {
    title: String,
    /// The board as a game ID, and as the rows of a plain grid.
    board: String,
    rows: Vec<String>,
    /// That the demo chose the settings, if it did.
    pub note: String,
    /// Two make a race.
    pub lanes: Vec<Lane>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lane {
    settings: LaneSettings,
    /// The population and the epochs, whether set or not.
    size: (usize, usize),
    /// Whether the solver uses the step that is set.
    uses_step: bool,
    /// Repeats this lane.
    command: String,
    /// In a race, the evaluations with each seed from 1 on. `None` is a run that gave up.
    runs: Vec<Option<u64>>,
    /// Those of the run that is shown, if it won without the fallback.
    won_after: Option<u64>,
    #[serde(skip)]
    options: SolveOptions,
    #[serde(flatten)]
    pub story: Story,
}

/// The settings that the page can change.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LaneSettings {
    pub solver: String,
    pub population: Option<usize>,
    pub epochs: Option<usize>,
    /// Text, since JavaScript would round a large number.
    pub seed: String,
    pub preprocess: bool,
    pub repair: bool,
    pub step: String,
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
        let step = options.step.to_string();
        let settings = LaneSettings { solver, population, epochs, seed, preprocess, repair, step };
        let won_after =
            (solution.solved_by.is_some() && !solution.fell_back).then_some(solution.evaluations);
        self.lanes.push(Lane {
            settings,
            size,
            uses_step: options.uses_step(),
            command,
            runs: Vec::new(),
            won_after,
            options: options.clone(),
            story,
        });
        solution
    }

    /// The same, with the lesson's settings if those `given` are the defaults. Returns the settings
    /// that were used, too.
    pub fn add_chosen(&mut self, board: &Board, given: &SolveOptions) -> (Solution, SolveOptions) {
        let chosen = lesson_settings(given).map(|options| typical_hunt(board, &options));
        let (options, note) = chosen.unwrap_or_else(|| (given.clone(), String::new()));
        self.note = note;
        (self.add(board, &options), options)
    }

    /// Runs both lanes over many seeds. If there is only one, random guesses are the other.
    pub fn add_race(&mut self, board: &Board) {
        if let [only] = &self.lanes[..] {
            self.add(board, &control(&only.options));
        }
        self.lanes.iter_mut().for_each(|lane| lane.runs = runs(board, &lane.options));
    }

    /// A page that needs no other file. Only one that `is_served` can ask for another hunt. `join`
    /// is the address at which others can open it.
    pub fn page(&self, is_served: bool, join: Option<&str>) -> String {
        let (board, options) = primer();
        let mut primer = Self::new("A small board".into(), &board);
        primer.add(&board, &options);
        let qr_code = join.and_then(|address| qrcode::QrCode::new(address).ok());
        // A `<` can only be in a string, where this keeps it from ending the script.
        let data =
            serde_json::json!({ "talk": self, "primer": primer, "html": PLAYER_HTML }).to_string();
        let page = context! {
            is_served,
            join,
            qr_code => qr_code.map(|code| code.render::<qrcode::render::svg::Color>().build()),
            steps => Step::VARIANTS.iter().map(Step::to_string).collect::<Vec<_>>(),
            data => data.replace('<', "\\u003c"),
            script => [PLAYER_SCRIPT, LESSON_SCRIPT].concat(),
            solvers => SOLVERS.iter().map(|info| info.solver.to_string()).collect::<Vec<_>>(),
            levels => Level::all().map(|level| level.to_string()).collect::<Vec<_>>(),
        };
        Environment::new()
            .render_named_str("page.html", include_str!("assets/page.html"), page)
            .expect("the template takes any talk")
    }
}

#[cfg(test)]
mod tests {
    use ts_rs::{Config, TS};

    use super::super::scene::*;
    use super::*;

    /// The file is committed, so that the scripts can be checked with no Rust. This rewrites it.
    #[test]
    fn the_declarations_for_the_scripts_are_up_to_date() {
        let config = Config::new().with_large_int("number");
        let declarations = [
            lightup_core::Pos::decl,
            lightup_core::trace::Pull::decl,
            Phase::decl,
            Instruments::decl,
            FaultMark::decl,
            Pulls::decl,
            Rejected::decl,
            Wolf::decl,
            Pack::decl,
            Point::decl,
            Scene::decl,
            LaneSettings::decl,
            Lane::decl,
            Talk::decl,
        ];
        let mut text = String::from("// A test in talk.rs writes this file.\n");
        for declaration in declarations.map(|declare| declare(&config)) {
            let code = declaration.split("/**").flat_map(|part| part.rsplit("*/").next());
            text += &(code.collect::<String>().replace('\n', "") + "\n");
        }
        if text != include_str!("assets/talk.d.ts") {
            std::fs::write("src/lesson/assets/talk.d.ts", text).unwrap();
            panic!("talk.d.ts was out of date, and has been written anew");
        }
    }
}
