//! A hunt as the page's address names it: a board, and a value for each of the solver's settings.

use std::collections::BTreeMap;

use lightup_core::settings::SETTINGS;
use lightup_core::{Board, Level, SolveOptions, practice_board};
use serde::{Deserialize, Serialize};

use super::{Depth, Talk, check_size};

/// In place of a seed, this asks for the one whose run is the median.
const TYPICAL: &str = "typical";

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

    /// The time limit is left out, since that is the server's own.
    pub(super) fn of(title: &str, board: &Board, options: &SolveOptions, is_typical: bool) -> Self {
        let settings = SETTINGS.iter().filter(|setting| setting.name != "time-limit");
        let values = settings.filter_map(|setting| Some((setting.name, (setting.get)(options)?)));
        let own = [("title", title.into()), ("board", board.game_id())];
        let seed = is_typical.then(|| ("seed", TYPICAL.into()));
        Self(values.chain(own).chain(seed).map(|(name, value)| (name.into(), value)).collect())
    }

    /// `limits` gives the time limit and the cancellation. An error is a sentence for the page.
    pub fn answer(&self, limits: &SolveOptions) -> Result<Talk, String> {
        let (title, board) = self.board()?;
        check_size(&board)?;
        let is_typical = self.get("seed") == Some(TYPICAL);
        let mut options = SolveOptions::default();
        for setting in SETTINGS.iter().filter(|setting| setting.name != "seed" || !is_typical) {
            if let Some(value) = self.get(setting.name) {
                (setting.set)(&mut options, value)
                    .map_err(|advice| format!("{}: {advice}", setting.name))?;
            }
        }
        options.time_limit = limits.time_limit;
        options.cancellation = limits.cancellation.clone();
        Ok(Talk::new(title, &board, &options, is_typical, Depth::Full).1)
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
