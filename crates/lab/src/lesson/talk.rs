//! All that the player is given: a board, and the story of a solver on it.

use std::time::Duration;

use lightup_core::text::count;
use lightup_core::{Board, Level, SOLVERS, Solution, SolveOptions, Solver, Step};
use minijinja::{Environment, context};
use serde::Serialize;
use strum::VariantArray;

use super::choose::{comparison, lesson_settings, typical_seed};
use super::primer::Primer;
use super::race::Race;
use super::{Depth, HuntRequest, LESSON_SCRIPT, PLAYER_HTML, PLAYER_SCRIPT, Story};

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
    pub story: Story,
}

impl Talk {
    /// With the lesson's settings and a typical seed, if those `given` are the defaults.
    pub fn chosen(
        title: String,
        board: &Board,
        given: &SolveOptions,
        depth: Depth,
    ) -> (Solution, Self) {
        let options = if given.is_default() { lesson_settings(given) } else { given.clone() };
        Self::new(title, board, &options, given.is_default(), depth)
    }

    /// Solves the board, and tells the story of that.
    pub fn new(
        title: String,
        board: &Board,
        given: &SolveOptions,
        is_typical: bool,
        depth: Depth,
    ) -> (Solution, Self) {
        let (seed, seeds) = if is_typical { typical_seed(board, given) } else { (given.seed, 1) };
        let options = SolveOptions { seed, ..given.clone() };
        let (solution, mut story) = Story::of_solving(board, &options, depth);
        if is_typical && !options.preprocess {
            story.scenes[0].add_note(comparison(board, &options));
        }
        let size = (options.population(), options.epochs());
        // With every setting at its default, the command would choose others.
        let population = options.population.or((options.solver == Solver::Gwo).then_some(size.0));
        let flags = SolveOptions { population, time_limit: None, ..options.clone() }.flags();
        let talk = Self {
            rows: board.to_string().lines().map(String::from).collect(),
            settings: settings(&options, (seeds > 2 && !solution.fell_back).then_some(seeds)),
            size,
            command: format!(
                "lightup-bot demo {} --seed={seed} {}",
                board.game_id(),
                flags.join(" ")
            ),
            request: HuntRequest::of(&title, board, &options, is_typical),
            title,
            options,
            story,
        };
        (solution, talk)
    }

    /// A page that needs no other file. Only one that `is_served` can ask for another hunt. `join`
    /// is the address at which others can open it.
    pub fn page(&self, is_served: bool, join: Option<&str>) -> String {
        let (primer, race) = rayon::join(Primer::new, Race::new);
        let qr_code = join.and_then(|address| qrcode::QrCode::new(address).ok());
        // A `<` can only be in a string, where this keeps it from ending the script.
        let data = serde_json::json!({
            "talk": self,
            "primer": primer,
            "race": race,
            "html": PLAYER_HTML,
            "huntKeys": HuntRequest::keys().collect::<Vec<_>>(),
        });
        let page = context! {
            is_served,
            join,
            qr_code => qr_code.map(|code| code.render::<qrcode::render::svg::Color>().build()),
            steps => Step::VARIANTS.iter().map(Step::to_string).collect::<Vec<_>>(),
            data => data.to_string().replace('<', "\\u003c"),
            script => [PLAYER_SCRIPT, LESSON_SCRIPT].concat(),
            solvers => SOLVERS.iter().map(|info| info.solver.to_string()).collect::<Vec<_>>(),
            levels => Level::all().map(|level| level.to_string()).collect::<Vec<_>>(),
        };
        Environment::new()
            .render_named_str("page.html", include_str!("assets/page.html"), page)
            .expect("the template takes any talk")
    }
}

/// `seeds` are those of which this one is the median, if it was picked.
fn settings(options: &SolveOptions, seeds: Option<usize>) -> String {
    if options.solver == Solver::Exact {
        return options.solver.to_string();
    }
    let step = if options.uses_step() { format!(", {} step", options.step) } else { String::new() };
    let picked =
        seeds.map(|seeds| format!(", picked as the median of {seeds}")).unwrap_or_default();
    let mut parts =
        vec![format!("{}{step}", options.solver), format!("population {}", options.population())];
    parts.extend((!options.encircles()).then(|| count(options.epochs(), "epoch")));
    parts.push(format!("seed {}{picked}", options.seed));
    parts.extend((!options.preprocess).then(|| "no preprocessing".into()));
    parts.extend((!options.repair && options.solver != Solver::Thesis).then(|| "no repair".into()));
    parts.extend(options.budget.map(|budget| format!("budget {budget}")));
    parts.join(" · ")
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
            Wolf::decl,
            Pack::decl,
            Point::decl,
            Scene::decl,
            Story::decl,
            HuntRequest::decl,
            Talk::decl,
            Primer::decl,
            super::super::race::Entrant::decl,
            Race::decl,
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
