//! The hunts that the lesson's page asks for.

use lightup_core::settings::{SETTINGS, Setting};
use lightup_core::{Board, SolveOptions};
use serde::Deserialize;

use super::choose::typical_hunt;
use super::talk::{LaneSettings, TIME_LIMIT, Talk, check_size};

#[derive(Deserialize)]
pub struct HuntRequest {
    title: String,
    board: String,
    lanes: [LaneSettings; 2],
    /// Whether the first lane is to get a typical hunt, with its solver and its sizes kept.
    typical: bool,
}

impl HuntRequest {
    /// `base` has the settings that the page lacks. An error is a sentence for the page.
    pub fn answer(self, base: &SolveOptions) -> Result<Talk, String> {
        let board = self.board.parse::<Board>().map_err(|error| error.to_string())?;
        check_size(&board)?;
        let mut talk = Talk::new(self.title, &board);
        let [first, second] = self.lanes.map(|settings| options(settings, base));
        let (mut first, mut second) = (first?, second?);
        if self.typical {
            (first, talk.note) = typical_hunt(&board, &first);
            second = SolveOptions { seed: first.seed, preprocess: first.preprocess, ..second };
        }
        talk.add(&board, &first);
        talk.add(&board, &second);
        talk.add_race(&board);
        Ok(talk)
    }
}

fn options(settings: LaneSettings, base: &SolveOptions) -> Result<SolveOptions, String> {
    let LaneSettings { solver, population, epochs, seed, preprocess, repair, step } = settings;
    let time_limit = base.time_limit.or(Some(TIME_LIMIT));
    let mut options = SolveOptions {
        population: None,
        epochs: None,
        preprocess,
        repair,
        time_limit,
        ..base.clone()
    };
    let given = [
        ("solver", Some(solver)),
        ("population", population.map(|wolves| wolves.to_string())),
        ("epochs", epochs.map(|epochs| epochs.to_string())),
        ("seed", Some(seed)),
        ("step", Some(step)),
    ];
    for Setting { name, set, .. } in SETTINGS {
        if let Some((_, Some(value))) = given.iter().find(|(given, _)| given == name) {
            set(&mut options, value).map_err(|advice| format!("{name}: {advice}"))?;
        }
    }
    Ok(options)
}
