//! What a game asks of the site's page. A [`Tab`](super::Tab) does it in a browser, and the
//! simulation without one.

use lightup_core::{Board, Level, Pos};

use super::{GameStep, Input, SiteError};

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
    /// Whether it is one of the user's own on the practice site, and so of no level.
    pub is_own: bool,
}

#[derive(Clone, Debug, Default)]
pub struct PuzzleName {
    pub id: Option<u64>,
    pub date: Option<String>,
}

/// The page that answers a Done, and the puzzle that it is about.
pub struct Answer {
    pub verdict: Verdict,
    pub board: Board,
    pub id: Option<u64>,
    pub date: Option<String>,
}

/// What the site says of a game.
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

/// Is called before the click that may complete the board. An error keeps it from being made.
pub type BeforeLastClick<'a> = &'a mut (dyn FnMut() -> Result<(), SiteError> + Send);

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
        before_last: BeforeLastClick<'_>,
    ) -> impl Future<Output = Result<Placed, SiteError>> + Send;

    /// Presses Done, unless the page is already leaving the game.
    fn press_done(&self) -> impl Future<Output = Result<(), SiteError>> + Send;

    /// Waits for the new page that follows Done, and reads its verdict.
    fn answer(&self) -> impl Future<Output = Result<Answer, SiteError>> + Send;

    /// The ID or date on the latest page, even if its board cannot be read.
    fn shown_name(&self) -> PuzzleName {
        PuzzleName::default()
    }

    /// The error for a page that should list its dates, and does not.
    fn no_dates(&self) -> impl Future<Output = SiteError> + Send;

    /// The scripts and styles that the page failed to load, each with its host.
    fn missing_files(&self) -> impl Future<Output = Vec<String>> + Send;

    /// Tells a person who watches that the game has come to this step.
    fn begin(&self, _step: GameStep) {}

    /// Adds a line to the timeline that a failed game leaves.
    fn log(&self, step: &str);
}

impl Puzzle {
    pub fn key(&self, level: Level) -> PuzzleKey {
        PuzzleKey(level, self.date.clone().unwrap_or_else(|| self.board.game_id()))
    }
}

impl Answer {
    /// The verdict, unless anything on the page names another puzzle.
    pub fn verdict_on(self, puzzle: &Puzzle) -> Result<Verdict, SiteError> {
        let is_other_id = self.id.zip(puzzle.id).is_some_and(|(shown, own)| shown != own);
        let dates = self.date.as_ref().zip(puzzle.date.as_ref());
        let is_other_date = dates.is_some_and(|(shown, own)| shown != own);
        if self.board != puzzle.board || is_other_id || is_other_date {
            return Err(SiteError::OtherResult);
        }
        Ok(self.verdict)
    }
}

impl Verdict {
    /// The time in the message of a win, such as `00:27.31` or `1d 02:03:04`, in any language.
    pub fn seconds(&self) -> Option<f64> {
        let is_clock = |character: char| character.is_ascii_digit() || ":.,".contains(character);
        let words = self.message.split(|character| !is_clock(character));
        let mut clocks = words.map(|word| word.trim_matches([':', '.', ',']));
        let clock = clocks.find(|word| word.contains(':')).filter(|_| self.won)?;
        let (before, _) = self.message.split_once(clock)?;
        let days = before.strip_suffix("d ").and_then(|text| {
            text.rsplit(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
        });
        let seconds = clock.split(':').try_fold(0.0, |sum, part| {
            Some(60.0 * sum + part.replace(',', ".").parse::<f64>().ok()?)
        })?;
        Some(((days.unwrap_or(0.0) * 86_400.0 + seconds) * 1000.0).round() / 1000.0)
    }
}

/// Tells a puzzle from every other: its level, and its date or else its game ID.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PuzzleKey(pub Level, pub String);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_of_a_win_is_read_in_any_language() {
        for (message, seconds) in [
            ("Congratulations! You have solved the puzzle in 00:01.45", Some(1.45)),
            ("Félicitations ! Vous avez résolu le casse-tête en 02:27.31.", Some(147.31)),
            ("Glückwunsch: Rätsel 7 in 01:02:03,5 gelöst", Some(3723.5)),
            ("おめでとう！00:30.63でパズルを解きました", Some(30.63)),
            ("פתרת ב-\u{200f}00:05.10", Some(5.1)),
            ("Solved in 2d 01:00:00.25", Some(176_400.25)),
            ("Solved 00:09", Some(9.0)),
            ("Well done: 25x25 is solved.", None),
        ] {
            assert_eq!(Verdict { won: true, message: message.into() }.seconds(), seconds);
            assert_eq!(Verdict { won: false, message: message.into() }.seconds(), None);
        }
    }
}
