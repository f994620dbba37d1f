//! The request with which the lesson's page asks the server for another search.
//!
//! A request names a board and the solver's settings, as pairs of strings. The page keeps the same
//! pairs in its URL, so a bookmark repeats the search. The server answers with a [`Talk`], which is
//! everything that the page needs to show that search.

use std::collections::BTreeMap;

use lightup_core::settings::{SETTINGS, SettingId};
use lightup_core::{Board, Level, SolveOptions, Solver, practice_board};
use serde::{Deserialize, Serialize};

use super::talk::SeedChoice;
use super::{Depth, Talk, check_size};

/// This value of `seed` asks the server to try many seeds, and to use one of median speed.
const TYPICAL: &str = "typical";
/// This value of `seed` asks the server to pick the best search of the solver `thesis` to watch.
const PICKED: &str = "picked";

/// A board and the solver's settings. The board is given either by the keys `board` and `title`, or
/// as a practice board by `level` and `id`. Every other key is the name of a setting.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SearchRequest(
    #[cfg_attr(test, ts(type = "Record<string, string>"))] BTreeMap<String, String>,
);

impl SearchRequest {
    /// Returns every key that a request can have.
    pub(super) fn keys() -> impl Iterator<Item = &'static str> {
        let settings = SETTINGS.iter().map(|setting| setting.name());
        ["board", "title", "level", "id"].into_iter().chain(settings)
    }

    /// Returns the request for a search on this board with these settings.
    pub(super) fn of(title: &str, board: &Board, options: &SolveOptions, seed: SeedChoice) -> Self {
        let Self(mut values) = Self::settings(options, seed);
        values.insert("title".into(), title.into());
        values.insert("board".into(), board.game_id());
        Self(values)
    }

    /// Returns a request that has the settings and no board. It leaves out the time limit, which
    /// the server decides.
    pub(super) fn settings(options: &SolveOptions, seed: SeedChoice) -> Self {
        let mut values = BTreeMap::new();
        for setting in SETTINGS.iter().filter(|setting| setting.id != SettingId::TimeLimit) {
            if let Some(value) = (setting.get)(options) {
                values.insert(setting.name().into(), value);
            }
        }
        let seed = match seed {
            SeedChoice::Given => options.seed.to_string(),
            SeedChoice::Typical => TYPICAL.into(),
            SeedChoice::Picked => PICKED.into(),
        };
        values.insert("seed".into(), seed);
        Self(values)
    }

    /// Runs the requested search. Only the time limit and the cancellation are taken from `limits`.
    /// An error is a message for the page to show.
    pub fn answer(&self, limits: &SolveOptions) -> Result<Talk, String> {
        let (title, board) = self.title_and_board()?;
        check_size(&board)?;

        let seed = match self.get("seed") {
            Some(TYPICAL) => SeedChoice::Typical,
            Some(PICKED) => SeedChoice::Picked,
            _ => SeedChoice::Given,
        };
        let mut options = self.parse_settings(seed)?;
        if seed == SeedChoice::Picked && options.solver != Solver::Thesis {
            return Err(format!(
                "seed: “{PICKED}” works only with the solver thesis; give a number, or “{TYPICAL}”"
            ));
        }
        options.time_limit = limits.time_limit;
        options.cancellation = limits.cancellation.clone();

        let (_, talk) = Talk::new(title, &board, &options, seed, Depth::Full);
        Ok(talk)
    }

    /// Parses the request's settings. A setting that the request leaves out keeps its default.
    fn parse_settings(&self, seed: SeedChoice) -> Result<SolveOptions, String> {
        let mut options = SolveOptions::default();
        for setting in SETTINGS.iter() {
            // The words "typical" and "picked" cannot be parsed as a seed.
            if setting.id == SettingId::Seed && seed != SeedChoice::Given {
                continue;
            }
            if let Some(value) = self.get(setting.name()) {
                (setting.set)(&mut options, value)
                    .map_err(|advice| format!("{}: {advice}", setting.name()))?;
            }
        }
        Ok(options)
    }

    /// Returns the trimmed value of a key, or `None` if it is missing or blank.
    fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    fn title_and_board(&self) -> Result<(String, Board), String> {
        if let Some(board) = self.get("board") {
            let board = board.parse::<Board>().map_err(|error| error.to_string())?;
            return Ok((self.get("title").unwrap_or("The board in the address").into(), board));
        }

        let level = self.get("level").unwrap_or_default();
        let level = level.parse::<Level>().map_err(|error| error.to_string())?;
        let id = self.get("id").and_then(|id| id.parse().ok());
        let id = id.ok_or("the address names a level but no board; add an ID, such as &id=1")?;
        let board = practice_board(level, id).map_err(|_| "there is no such practice board")?;
        Ok((format!("Practice board {id}, {level}"), board))
    }
}
