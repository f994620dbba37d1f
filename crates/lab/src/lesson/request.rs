//! A hunt as the page's address names it: a board, and a value for each of the solver's settings.

use std::collections::BTreeMap;

use lightup_core::settings::SETTINGS;
use lightup_core::{Board, Level, SolveOptions, Solver, practice_board};
use serde::{Deserialize, Serialize};

use super::talk::Seed;
use super::{Depth, Talk, check_size};

/// In place of a seed, this asks for the one whose run is the median.
const TYPICAL: &str = "typical";
/// In place of a seed, this asks for the run of `thesis` that shows the most.
const PICKED: &str = "picked";

/// The board is named by `board` and `title`, or by a practice `level` and an `id`.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HuntRequest(
    #[cfg_attr(test, ts(type = "Record<string, string>"))] BTreeMap<String, String>,
);

impl HuntRequest {
    /// All that a request can name.
    pub(super) fn keys() -> impl Iterator<Item = &'static str> {
        ["board", "title", "level", "id"].into_iter().chain(SETTINGS.iter().map(|it| it.name))
    }

    pub(super) fn of(title: &str, board: &Board, options: &SolveOptions, seed: Seed) -> Self {
        let Self(mut values) = Self::settings(options, seed);
        values.insert("title".into(), title.into());
        values.insert("board".into(), board.game_id());
        Self(values)
    }

    /// A request with no board. The time limit is left out too, since that is the server's own.
    pub(super) fn settings(options: &SolveOptions, seed: Seed) -> Self {
        let mut values = BTreeMap::new();
        for setting in SETTINGS.iter().filter(|setting| setting.name != "time-limit") {
            values.extend((setting.get)(options).map(|value| (setting.name.into(), value)));
        }
        let seed = match seed {
            Seed::Given => options.seed.to_string(),
            Seed::Typical => TYPICAL.into(),
            Seed::Picked => PICKED.into(),
        };
        values.insert("seed".into(), seed);
        Self(values)
    }

    /// `limits` gives the time limit and the cancellation. An error is a sentence for the page.
    pub fn answer(&self, limits: &SolveOptions) -> Result<Talk, String> {
        let (title, board) = self.board()?;
        check_size(&board)?;
        let seed = match self.get("seed") {
            Some(TYPICAL) => Seed::Typical,
            Some(PICKED) => Seed::Picked,
            _ => Seed::Given,
        };
        let mut options = SolveOptions::default();
        for setting in
            SETTINGS.iter().filter(|setting| setting.name != "seed" || seed == Seed::Given)
        {
            if let Some(value) = self.get(setting.name) {
                (setting.set)(&mut options, value)
                    .map_err(|advice| format!("{}: {advice}", setting.name))?;
            }
        }
        if seed == Seed::Picked && options.solver != Solver::Thesis {
            return Err(format!("seed: only thesis takes {PICKED}; give a number, or {TYPICAL}"));
        }
        options.time_limit = limits.time_limit;
        options.cancellation = limits.cancellation.clone();
        Ok(Talk::new(title, &board, &options, seed, Depth::Full).1)
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    fn board(&self) -> Result<(String, Board), String> {
        if let Some(board) = self.get("board") {
            let board = board.parse::<Board>().map_err(|error| error.to_string())?;
            return Ok((self.get("title").unwrap_or("The board in the address").into(), board));
        }
        let level = self
            .get("level")
            .unwrap_or_default()
            .parse::<Level>()
            .map_err(|error| error.to_string())?;
        let id =
            self.get("id").and_then(|id| id.parse().ok()).ok_or("the address has no board's ID")?;
        let board = practice_board(level, id).map_err(|_| "there is no such practice board")?;
        Ok((format!("Practice board {id}, {level}"), board))
    }
}
