//! What a game asks of the site's page. A [`Tab`](super::Tab) does it in a browser, and the
//! simulation without one.

use super::{Input, Level, SiteError};
use crate::puzzle::{Board, Pos};

/// The puzzle that a page holds.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub board: Board,
    pub id: Option<u64>,
    /// Stands for the ID on the daily, weekly and monthly pages.
    pub date: Option<String>,
    /// The dates that such a page offers.
    pub dates: Vec<String>,
    /// Whether the lamps on the page already solve it.
    pub is_solved: bool,
}

/// The site's answer to Done.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub won: bool,
    /// In the site's own words and language.
    pub message: String,
}

/// Where the page stands after the clicks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placed {
    /// It shows the lamps, and waits for Done.
    InGame,
    /// It has pressed Done by itself, or has left the game in another way.
    PageLeft,
}

/// Is called before clicks that may complete the board. An error keeps them from being made.
pub type BeforeLastClicks<'a> = &'a mut (dyn FnMut() -> Result<(), SiteError> + Send);

pub trait GamePage: Sync {
    /// Opens a level, and waits until its board is built.
    fn open(&self, level: Level) -> impl Future<Output = Result<(), SiteError>> + Send;

    /// Asks for a puzzle by its ID, as the site's own form does, and waits for its board.
    fn open_id(&self, level: Level, id: u64) -> impl Future<Output = Result<(), SiteError>> + Send;

    /// Chooses a date on a daily, weekly or monthly page, and waits for its board.
    fn open_date(
        &self,
        level: Level,
        date: &str,
    ) -> impl Future<Output = Result<(), SiteError>> + Send;

    /// Presses New Puzzle, and waits for its board.
    fn new_puzzle(&self) -> impl Future<Output = Result<(), SiteError>> + Send;

    fn read(&self) -> impl Future<Output = Result<Puzzle, SiteError>> + Send;

    /// Makes `lamps` the page's only lamps.
    fn place(
        &self,
        board: &Board,
        lamps: &[Pos],
        input: Input,
        before_last: BeforeLastClicks<'_>,
    ) -> impl Future<Output = Result<Placed, SiteError>> + Send;

    /// Presses Done, unless the page is already leaving the game.
    fn press_done(&self) -> impl Future<Output = Result<(), SiteError>> + Send;

    /// Waits for the next page, and reads its verdict. A game without one gives `None`.
    fn verdict(&self) -> impl Future<Output = Result<Option<Verdict>, SiteError>> + Send;

    /// The site's own scripts and styles that the page failed to load.
    fn missing_files(&self) -> impl Future<Output = Vec<String>> + Send;

    /// Adds a line to the timeline that a failed game leaves.
    fn log(&self, step: &str);
}

impl Puzzle {
    pub fn key(&self, level: Level) -> PuzzleKey {
        PuzzleKey(level, self.date.clone().unwrap_or_else(|| self.board.game_id()))
    }
}

/// Tells a puzzle from every other: its level, and its date or else its game ID.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PuzzleKey(pub Level, pub String);
