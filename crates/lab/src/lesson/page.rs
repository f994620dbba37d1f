//! Assembles the lesson's web page from its scripts, its styles and its data.
//!
//! The scripts are not modules. They are joined into one script, so each can use the top-level
//! names of the others.

use lightup_core::{Level, SOLVERS, SolveOptions, Step};
use minijinja::{Environment, context};
use strum::VariantArray;

use super::choose::lesson_settings;
use super::primer::Primer;
use super::race::Race;
use super::talk::SeedChoice;
use super::{SearchRequest, Talk};

/// The script of the player, which draws a solver's scenes in the lesson and over a real game.
pub const PLAYER_SCRIPT: &str = concat!(
    include_str!("assets/player/canvas.js"),
    include_str!("assets/player/board.js"),
    include_str!("assets/player/charts.js"),
    include_str!("assets/player/formula.js"),
    include_str!("assets/player/dial.js"),
    include_str!("assets/player/pack.js"),
    include_str!("assets/player/lane.js"),
    include_str!("assets/player/controls.js"),
    include_str!("assets/player/player.js"),
);
/// The scripts that only the lesson's page needs: its chapters, its settings and its board editor.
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
/// The player's markup with its styles, which the script puts into a shadow root.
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

/// How the page reaches its readers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delivery<'a> {
    /// The page is a file. With no server to ask, it can show only the search that it contains.
    SavedFile,
    /// The page is served to this machine only.
    Served,
    /// The page is served to a class, and shows the address for joining as a QR code.
    ServedToClass { address: &'a str },
}

/// Returns the whole lesson as one HTML page that needs no other file. Its third chapter shows
/// `talk`.
pub fn render_page(talk: &Talk, delivery: Delivery<'_>) -> String {
    let join = match delivery {
        Delivery::ServedToClass { address } => Some(address),
        Delivery::SavedFile | Delivery::Served => None,
    };
    let qr_code = join.and_then(|address| qrcode::QrCode::new(address).ok());
    let page = context! {
        is_served => delivery != Delivery::SavedFile,
        join,
        qr_code => qr_code.map(|code| code.render::<qrcode::render::svg::Color>().build()),
        steps => Step::VARIANTS.iter().map(Step::to_string).collect::<Vec<_>>(),
        data => page_data(talk),
        script => [PLAYER_SCRIPT, LESSON_SCRIPT].concat(),
        solvers => SOLVERS.iter().map(|info| info.solver.to_string()).collect::<Vec<_>>(),
        levels => Level::all().map(|level| level.to_string()).collect::<Vec<_>>(),
    };
    Environment::new()
        .render_named_str("page.html", include_str!("assets/page.html"), page)
        .expect("the template takes any talk")
}

/// Returns the JSON that the page's scripts read, in a form that is safe inside a `<script>` tag.
fn page_data(talk: &Talk) -> String {
    let (primer, race) = rayon::join(Primer::new, Race::new);
    let default_settings = lesson_settings(&SolveOptions::default());
    let data = serde_json::json!({
        "talk": talk,
        "primer": primer,
        "race": race,
        "html": PLAYER_HTML,
        "requestKeys": SearchRequest::keys().collect::<Vec<_>>(),
        "lessonSettings": SearchRequest::settings(&default_settings, SeedChoice::Typical),
    });
    // A `</script>` in the data would end the tag early. In JSON, `<` occurs only inside strings,
    // where this escape has the same meaning.
    data.to_string().replace('<', "\\u003c")
}

#[cfg(test)]
mod tests {
    use ts_rs::{Config, TS};

    use super::super::Story;
    use super::super::race::{Effort, Entrant, Verdict};
    use super::super::scene::*;
    use super::*;

    /// `talk.d.ts` declares the TypeScript types of the page's data. It is committed so that the
    /// scripts can be type-checked without Rust. If it is stale, this test rewrites it and fails.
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
            Circles::decl,
            Scene::decl,
            Story::decl,
            SearchRequest::decl,
            Talk::decl,
            Primer::decl,
            Effort::decl,
            Verdict::decl,
            Entrant::decl,
            Race::decl,
        ];
        let mut text = String::from(
            "// The types of the data that the lesson's scripts receive. A test in page.rs generates this file\n\
             // from the Rust types of the same names, which have the documentation.\n",
        );
        for declare in declarations {
            text += &without_comments(&declare(&config)).replace('\n', "");
            text.push('\n');
        }
        if text != include_str!("assets/talk.d.ts") {
            std::fs::write("src/lesson/assets/talk.d.ts", text).unwrap();
            panic!("talk.d.ts was out of date, and has been rewritten");
        }
    }

    /// Removes the `/** ... */` comments from TypeScript code.
    fn without_comments(code: &str) -> String {
        let mut result = String::new();
        let mut rest = code;
        while let Some((before, from_comment)) = rest.split_once("/**") {
            result += before;
            (_, rest) = from_comment.split_once("*/").unwrap();
        }
        result + rest
    }
}
