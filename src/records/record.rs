//! What is kept of a game: one line of a results file.

use std::path::PathBuf;

use jiff::Timestamp;
use lightup_core::{Level, SolvedBy};
use serde::{Deserialize, Deserializer, Serialize};

use crate::clock;
use crate::site::PuzzleKey;

/// How a game ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// The page said so.
    Won,
    /// The page answered Done with anything else.
    Rejected,
    /// The solver gave up, or proved that there is no answer.
    Unsolved,
    /// The game did not get as far as a verdict. An outcome of a later version is read as this too.
    #[default]
    #[serde(other)]
    Error,
}

/// The milliseconds that each phase of a game's last attempt took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Timings {
    /// Loading the page, until its board is built.
    pub open: f64,
    /// Fetching and parsing the board.
    pub read: f64,
    /// Solving it, and checking the answer.
    pub solve: f64,
    /// Clicking, reading back and correcting.
    pub click: f64,
    /// From Done to the verdict.
    pub submit: f64,
    /// Waiting for the lamps, and taking the picture.
    pub screenshot: f64,
}

impl Timings {
    pub(crate) fn phases(&self) -> [(&'static str, f64); 6] {
        let Self { open, read, solve, click, submit, screenshot } = *self;
        [
            ("open", open),
            ("read", read),
            ("solve", solve),
            ("click", click),
            ("submit", submit),
            ("screenshot", screenshot),
        ]
    }

    pub(crate) fn total(&self) -> f64 {
        self.phases().iter().map(|(_, ms)| ms).sum()
    }
}

/// One finished game. As JSON it is a line of a results file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The version of this layout.
    pub format: u32,
    /// Such as `25x25-easy` or `daily`, or `9x4-own` for a board of the user's own.
    pub level: String,
    /// The level at which the practice site served a board of the user's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub served_as: Option<String>,
    /// The site's ID. The daily, weekly and monthly puzzles have a `date` instead.
    pub puzzle_id: Option<u64>,
    /// The date of a daily, weekly or monthly puzzle.
    pub date: Option<String>,
    /// The board as a game ID, if it was read.
    pub board: Option<String>,
    /// How the game ended.
    pub outcome: Outcome,
    /// The site's own words, or the error.
    #[serde(default)]
    pub message: String,
    /// The time that the site gave for a win, from serving the puzzle to Done.
    pub site_seconds: Option<f64>,
    /// Who found the answer. A solver that only a later version has is read as `None`.
    #[serde(default, deserialize_with = "known_solver")]
    pub solved_by: Option<SolvedBy>,
    /// The name of such a solver, if this record was read from a results file.
    #[serde(skip)]
    pub(crate) unknown_solver: Option<String>,
    /// Whether the search gave up and the exact solver took over.
    #[serde(default)]
    pub fell_back: bool,
    /// How many positions were scored.
    #[serde(default)]
    pub evaluations: u64,
    /// The solver's seed.
    #[serde(default)]
    pub seed: u64,
    /// The other solver flags that were not at their defaults, for `lightup-bot solve`.
    #[serde(default)]
    pub solver_flags: Vec<String>,
    /// The picture of the verdict, or of the failure.
    pub screenshot: Option<PathBuf>,
    /// The page of a game that was not won.
    pub html: Option<PathBuf>,
    /// The steps, statuses and retries of a game that was not won.
    pub timeline: Option<PathBuf>,
    /// Where the time went.
    #[serde(default)]
    pub timings_ms: Timings,
    /// 1, and one more for each retry.
    #[serde(default)]
    pub attempts: u32,
    /// The Dones that the site may have counted. With an error, the game may then have been won.
    #[serde(default)]
    pub dones: u32,
    /// Whether the site said no, with a challenge or a block.
    #[serde(default)]
    pub refused: bool,
    /// When the game ended, in RFC 3339.
    #[serde(default)]
    pub time: String,
    /// The site's address, or `practice`.
    #[serde(default)]
    pub site: String,
    /// The same for all games of one batch, resumed or not; empty for a single game.
    #[serde(default)]
    pub batch: String,
    /// The browser that played, with its version.
    pub browser: Option<String>,
    /// Its driver, with its version.
    pub driver: Option<String>,
    /// The version of lightup-bot that played. Release 0.1.0 wrote none.
    pub version: Option<String>,
}

impl Record {
    pub(crate) const FORMAT: u32 = 1;

    /// Its line of a results file.
    pub(crate) fn line(&self) -> Vec<u8> {
        let mut line = serde_json::to_vec(self).expect("a batch checks that its paths are UTF-8");
        line.push(b'\n');
        line
    }

    /// When the game ended, if that can be read.
    pub(crate) fn timestamp(&self) -> Option<Timestamp> {
        clock::parse(&self.time)
    }

    /// The level that the bot asked the site for.
    pub(crate) fn played_level(&self) -> Option<Level> {
        self.served_as.as_ref().unwrap_or(&self.level).parse().ok()
    }

    /// Whether this game is one of those that a batch asks for. A run, a resume and a scheduled
    /// round all go by this.
    ///
    /// A game that ended in an error was not played to its end, so another takes its place. Nothing
    /// can take the place of a daily, weekly or monthly puzzle, so that counts only once it is won.
    pub(crate) fn counts(&self) -> bool {
        match self.played_level() {
            Some(level) if level.is_dated() => self.outcome == Outcome::Won,
            _ => self.outcome != Outcome::Error,
        }
    }

    /// Whether the site may have counted the game, and has not said how.
    pub(crate) fn lacks_verdict(&self) -> bool {
        self.outcome == Outcome::Error && self.dones > 0
    }

    /// What tells its puzzle from the others of `level`, if the game got as far as that.
    pub(crate) fn puzzle_key(&self, level: Level) -> Option<PuzzleKey> {
        let name = self.date.as_ref().or(self.board.as_ref())?;
        Some(PuzzleKey(level, name.clone()))
    }

    /// Who found the answer, even if that is a solver of a later version.
    pub(crate) fn solver_name(&self) -> Option<String> {
        self.solved_by.map(|solver| solver.to_string()).or(self.unknown_solver.clone())
    }

    /// The puzzle's ID or date, as far as it is known.
    pub(crate) fn puzzle(&self) -> Option<String> {
        self.puzzle_id.map(|id| id.to_string()).or_else(|| self.date.clone())
    }
}

fn known_solver<'de, D: Deserializer<'de>>(name: D) -> Result<Option<SolvedBy>, D::Error> {
    let name = Option::<String>::deserialize(name)?;
    Ok(name.and_then(|name| serde_json::from_value(name.into()).ok()))
}
