//! The record of a finished game, which is stored as one line of JSON in the results file.
//!
//! A *submission* is a press of the site's Done button, and the *verdict* is the site's answer to
//! it. A *dated* puzzle is the daily, weekly or monthly.

use std::path::PathBuf;

use jiff::Timestamp;
use lightup_core::{Level, SolvedBy};
use serde::{Deserialize, Deserializer, Serialize};

use crate::clock;
use crate::site::{LIVE_SITE, PuzzleKey};

/// How a game ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// The site confirmed that the puzzle was solved.
    Won,
    /// The site answered the submission with anything but a win.
    Rejected,
    /// The solver gave up, or proved that there is no answer.
    Unsolved,
    /// The game ended before the site gave a verdict. An unknown outcome, such as one written by a
    /// later version, is also read as `Error`.
    #[default]
    #[serde(other)]
    Error,
}

/// The milliseconds that each phase of a game's last attempt took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Timings {
    /// The time to load the page, until its board is built.
    pub open: f64,
    /// The time to fetch the board from the page and parse it.
    pub read: f64,
    /// The time to solve the board and check the answer.
    pub solve: f64,
    /// The time to click the lamps, read them back and correct any mistakes.
    pub click: f64,
    /// The time from pressing Done until the site's verdict.
    pub submit: f64,
    /// The time to wait until the lamps are drawn, and to take the screenshot.
    pub screenshot: f64,
}

impl Timings {
    /// Returns the name and the milliseconds of each phase, in the order in which a game runs them.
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

    /// Returns the milliseconds of all phases together.
    pub(crate) fn total(&self) -> f64 {
        self.phases().iter().map(|(_, ms)| ms).sum()
    }
}

/// One finished game. As JSON it is a line of a results file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The version of the record format, which is 1.
    pub format: u32,
    /// The level, such as `25x25-easy` or `daily`. A board that the user has supplied gets its size
    /// and `-own`, as in `9x4-own`.
    pub level: String,
    /// For a board that the user has supplied, the level whose page the practice site showed it on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub served_as: Option<String>,
    /// The site's ID for the puzzle. The daily, weekly and monthly puzzles have a `date` instead.
    pub puzzle_id: Option<u64>,
    /// The date of a daily, weekly or monthly puzzle.
    pub date: Option<String>,
    /// The board as a one-line game ID, such as `3x3:d2cB`, or `None` if the board was never read.
    pub board: Option<String>,
    /// How the game ended.
    pub outcome: Outcome,
    /// The text of the site's verdict, or the error message.
    #[serde(default)]
    pub message: String,
    /// The solving time that the site reported for a win, from serving the puzzle until Done was
    /// pressed.
    pub site_seconds: Option<f64>,
    /// The solver that found the answer. A solver that this version does not know is read as
    /// `None`.
    #[serde(default, deserialize_with = "known_solver")]
    pub solved_by: Option<SolvedBy>,
    /// The name in the results file's `solved_by` field, if this version does not know that solver.
    #[serde(skip)]
    pub(crate) unknown_solver: Option<String>,
    /// Whether the search gave up and the exact solver took over.
    #[serde(default)]
    pub fell_back: bool,
    /// How many candidate solutions the solver evaluated.
    #[serde(default)]
    pub evaluations: u64,
    /// The solver's seed.
    #[serde(default)]
    pub seed: u64,
    /// The solver's other flags that differed from their defaults. With `seed`, they let
    /// `lightup-bot solve` repeat the search.
    #[serde(default)]
    pub solver_flags: Vec<String>,
    /// The path of the screenshot that shows the verdict or the failure.
    pub screenshot: Option<PathBuf>,
    /// The path of the saved HTML page, for a game that was not won.
    pub html: Option<PathBuf>,
    /// The path of the step log, for a game that was not won. The log lists the game's steps, HTTP
    /// statuses and retries.
    pub timeline: Option<PathBuf>,
    /// How long each phase of the last attempt took.
    #[serde(default)]
    pub timings_ms: Timings,
    /// The number of attempts at the game, including the first.
    #[serde(default)]
    pub attempts: u32,
    /// The number of presses of Done that the site may have counted. If this is above 0 and the
    /// outcome is `Error`, the game may have been won without the bot seeing it.
    #[serde(default)]
    pub dones: u32,
    /// Whether the site refused the bot, by blocking it or by showing a challenge such as a
    /// CAPTCHA.
    #[serde(default)]
    pub refused: bool,
    /// When the game ended, in RFC 3339.
    #[serde(default)]
    pub time: String,
    /// The site's address, or `practice`.
    #[serde(default)]
    pub site: String,
    /// The name of the game's batch, which stays the same when the batch is resumed. The name is
    /// empty for a single game.
    #[serde(default)]
    pub batch: String,
    /// The browser that played, with its version.
    pub browser: Option<String>,
    /// The WebDriver program that controlled the browser, with its version.
    pub driver: Option<String>,
    /// The version of lightup-bot that played. Release 0.1.0 wrote none.
    pub version: Option<String>,
}

/// Where a game's puzzle came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PuzzleSource<'a> {
    /// The real site, which the bot plays by default.
    LiveSite,
    /// The bot's built-in practice site.
    PracticeSite,
    /// A board that the user supplied with `--board`, played on the practice site.
    OwnBoard,
    /// Any other site. The text should be its address, but an edited record may hold anything.
    OtherSite(&'a str),
}

impl Record {
    /// The record format that this version writes, and the newest that it can read.
    pub(crate) const FORMAT: u32 = 1;

    /// Returns the record as a line of JSON, including the line break.
    pub(crate) fn line(&self) -> Vec<u8> {
        let mut line = serde_json::to_vec(self).expect("a batch checks that its paths are UTF-8");
        line.push(b'\n');
        line
    }

    /// Returns when the game ended, or `None` if the `time` field cannot be parsed.
    pub(crate) fn timestamp(&self) -> Option<Timestamp> {
        clock::parse(&self.time)
    }

    /// Returns the level that the bot opened on the site, or `None` if this version does not know
    /// it.
    pub(crate) fn played_level(&self) -> Option<Level> {
        let name = self.served_as.as_ref().unwrap_or(&self.level);
        name.parse().ok()
    }

    /// Parses the `site` and `level` fields to find out where the game's puzzle came from.
    pub(crate) fn source(&self) -> PuzzleSource<'_> {
        match self.site.as_str() {
            "practice" if self.level.ends_with("-own") => PuzzleSource::OwnBoard,
            "practice" => PuzzleSource::PracticeSite,
            LIVE_SITE => PuzzleSource::LiveSite,
            address => PuzzleSource::OtherSite(address),
        }
    }

    /// Returns whether this game counts towards the number of games that `--count` asks for.
    ///
    /// A game that ended in an error does not count, so another game is played in its place. A
    /// dated puzzle cannot be swapped for another, so it counts only when it is won.
    pub(crate) fn counts(&self) -> bool {
        let is_dated = self.played_level().is_some_and(|level| level.is_dated());
        if is_dated { self.outcome == Outcome::Won } else { self.outcome != Outcome::Error }
    }

    /// Returns whether the site has accepted or rejected the game's answer.
    pub(crate) fn has_verdict(&self) -> bool {
        matches!(self.outcome, Outcome::Won | Outcome::Rejected)
    }

    /// Returns whether an answer was submitted and no verdict arrived. The site may or may not have
    /// counted such a game.
    ///
    /// This is not the opposite of [`Self::has_verdict`]. Both are false for a game that was never
    /// submitted.
    pub(crate) fn lacks_verdict(&self) -> bool {
        self.outcome == Outcome::Error && self.dones > 0
    }

    /// Returns the key that identifies the game's puzzle: `level`, with the puzzle's date or else
    /// its board. Returns `None` if the record has neither.
    pub(crate) fn puzzle_key(&self, level: Level) -> Option<PuzzleKey> {
        let name = self.date.as_ref().or(self.board.as_ref())?;
        Some(PuzzleKey { level, name: name.clone() })
    }

    /// Returns the name of the solver that found the answer, even if this version does not know it.
    pub(crate) fn solver_name(&self) -> Option<String> {
        match self.solved_by {
            Some(solver) => Some(solver.to_string()),
            None => self.unknown_solver.clone(),
        }
    }

    /// Returns the puzzle's ID or else its date, or `None` if neither is known.
    pub(crate) fn puzzle(&self) -> Option<String> {
        match self.puzzle_id {
            Some(id) => Some(id.to_string()),
            None => self.date.clone(),
        }
    }
}

/// Deserializes the name of a solver. An unknown name becomes `None` instead of an error.
fn known_solver<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<SolvedBy>, D::Error> {
    let Some(name) = Option::<String>::deserialize(deserializer)? else { return Ok(None) };
    Ok(serde_json::from_value(name.into()).ok())
}
