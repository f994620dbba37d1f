//! Puts the scripts, the styles and the data of the lesson together.

use lightup_core::{Level, SOLVERS, SolveOptions, Step};
use minijinja::{Environment, context};
use strum::VariantArray;

use super::choose::lesson_settings;
use super::primer::Primer;
use super::race::Race;
use super::talk::Seed;
use super::{HuntRequest, Talk};

/// The player, which shows a solver's story in the lesson and over a real game.
pub const PLAYER_SCRIPT: &str = concat!(
    include_str!("assets/player/canvas.js"),
    include_str!("assets/player/board.js"),
    include_str!("assets/player/charts.js"),
    include_str!("assets/player/formula.js"),
    include_str!("assets/player/dial.js"),
    include_str!("assets/player/pack.js"),
    include_str!("assets/player/lane.js"),
    include_str!("assets/player/player.js"),
);
/// What the page of the lesson needs beside the player.
const LESSON_SCRIPT: &str = concat!(
    include_str!("assets/chapters/puzzle.js"),
    include_str!("assets/chapters/optimizer.js"),
    include_str!("assets/chapters/landscape.js"),
    include_str!("assets/chapters/pulls.js"),
    include_str!("assets/chapters/method-steps.js"),
    include_str!("assets/chapters/method.js"),
    include_str!("assets/chapters/map.js"),
    include_str!("assets/chapters/primer.js"),
    include_str!("assets/chapters/race-steps.js"),
    include_str!("assets/chapters/race.js"),
    include_str!("assets/editor.js"),
    include_str!("assets/settings.js"),
    include_str!("assets/page.js"),
);
pub const PLAYER_HTML: &str = concat!(
    "<style>",
    include_str!("assets/styles/player.css"),
    include_str!("assets/styles/method.css"),
    include_str!("assets/styles/lane.css"),
    include_str!("assets/styles/race.css"),
    include_str!("assets/styles/phone.css"),
    include_str!("assets/styles/game.css"),
    "</style>",
    include_str!("assets/player/player.html")
);

/// A page that needs no other file. Only one that `is_served` can ask for another hunt. `join`
/// is the address at which others can open it.
pub fn render_page(talk: &Talk, is_served: bool, join: Option<&str>) -> String {
    let (primer, race) = rayon::join(Primer::new, Race::new);
    let qr_code = join.and_then(|address| qrcode::QrCode::new(address).ok());
    // A `<` can only be in a string, where this keeps it from ending the script.
    let data = serde_json::json!({
        "talk": talk,
        "primer": primer,
        "race": race,
        "html": PLAYER_HTML,
        "huntKeys": HuntRequest::keys().collect::<Vec<_>>(),
        "lessonSettings": HuntRequest::settings(&lesson_settings(&SolveOptions::default()), Seed::Typical),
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

#[cfg(test)]
mod tests {
    use ts_rs::{Config, TS};

    use super::super::Story;
    use super::super::scene::*;
    use super::*;

    /// The file is committed, so that the scripts can be checked with no Rust. This rewrites it.
    #[test]
    fn the_declarations_for_the_scripts_are_up_to_date() {
        let config = Config::new().with_large_int("number");
        let declarations = [
            lightup_core::Pos::decl,
            lightup_core::trace::Pull::decl,
            lightup_core::trace::Rule::decl,
            lightup_core::trace::Forced::decl,
            lightup_core::trace::Way::decl,
            Phase::decl,
            Panel::decl,
            ToldMove::decl,
            Leader::decl,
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
        let mut text = String::from("// A test in page.rs writes this file.\n");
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
