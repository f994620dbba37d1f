//! The [`GamePage`] trait, through which a game uses the site, and the types that it returns.
//! [`Tab`](super::Tab) implements the trait with a real browser. The simulation, which is a test,
//! has a second implementation that needs no browser.
//!
//! *Done* is the site's button that submits a solution. A *dated puzzle* is the daily, weekly or
//! monthly one, which has a date instead of an ID.

use lightup_core::{Board, Level, Pos};

use super::{GameStep, Input, SiteError};

/// The puzzle that a page shows.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub board: Board,
    /// The site's ID for the puzzle, if the page shows one.
    pub id: Option<u64>,
    /// The date of a dated puzzle. Other puzzles have none.
    pub date: Option<String>,
    /// All the dates that a dated puzzle's page offers. On other pages this is empty.
    pub dates: Vec<String>,
    /// Whether the lamps on the page already solve the puzzle.
    pub is_solved: bool,
    /// Whether the user supplied this board to the practice site. Such a board can have any size,
    /// whatever the level.
    pub is_own: bool,
}

/// The ID and the date by which a page names its puzzle. Either or both may be missing.
#[derive(Clone, Debug, Default)]
pub struct PuzzleName {
    pub id: Option<u64>,
    pub date: Option<String>,
}

/// The site's response to Done: a verdict, and the puzzle that the result page names.
pub struct Answer {
    pub verdict: Verdict,
    pub board: Board,
    pub id: Option<u64>,
    pub date: Option<String>,
}

/// The site's judgement of a submitted solution.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub won: bool,
    /// The site's message, in the language of the page.
    pub message: String,
}

/// The state of the page after the bot has clicked its lamps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placed {
    /// The page shows the lamps, and Done has not been pressed yet.
    InGame,
    /// The page has navigated away, perhaps because it submitted the solution by itself.
    PageLeft,
}

/// A callback that runs just before a click that may complete the board. If it returns an error,
/// the click is not made.
pub type BeforeLastClick<'a> = &'a mut (dyn FnMut() -> Result<(), SiteError> + Send);

/// The actions that a game performs on the site.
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

    /// Reads the puzzle that the page shows.
    fn read(&self) -> impl Future<Output = Result<Puzzle, SiteError>> + Send;

    /// Clicks cells until `lamps` are exactly the lamps on the page.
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

    /// Returns the ID or date on the last page seen, even if that page's board could not be read.
    fn shown_name(&self) -> PuzzleName {
        PuzzleName::default()
    }

    /// Returns the error for a dated puzzle's page that has no list of dates.
    fn no_dates(&self) -> impl Future<Output = SiteError> + Send;

    /// Returns the host and path of the first few scripts and style sheets that failed to load.
    fn missing_files(&self) -> impl Future<Output = Vec<String>> + Send;

    /// Reports that the game has reached this step, so that the user can see its progress.
    fn begin(&self, _step: GameStep) {}

    /// Adds a line to the step log, which is saved if the game fails.
    fn log(&self, step: &str);
}

impl Puzzle {
    /// Returns the key that identifies this puzzle of `level`.
    pub fn key(&self, level: Level) -> PuzzleKey {
        let name = self.date.clone().unwrap_or_else(|| self.board.game_id());
        PuzzleKey { level, name }
    }
}

impl Answer {
    /// Returns the verdict if it is about `puzzle`, and an error if the result page names a
    /// different board, ID or date.
    pub fn verdict_on(self, puzzle: &Puzzle) -> Result<Verdict, SiteError> {
        if self.board != puzzle.board
            || are_known_to_differ(&self.id, &puzzle.id)
            || are_known_to_differ(&self.date, &puzzle.date)
        {
            return Err(SiteError::OtherResult);
        }
        Ok(self.verdict)
    }
}

/// Returns true if both values are present and they differ.
fn are_known_to_differ<T: PartialEq>(first: &Option<T>, second: &Option<T>) -> bool {
    first.is_some() && second.is_some() && first != second
}

impl Verdict {
    /// Returns the solving time that the site reports for a win, in seconds. The message may be in
    /// any language, and gives the time as `00:27.31` or `1d 02:03:04`. Returns `None` if the game
    /// was not won, or if the message has no such time.
    pub fn seconds(&self) -> Option<f64> {
        const SECONDS_PER_DAY: f64 = 86_400.0;
        if !self.won {
            return None;
        }
        let clock = find_clock_time(&self.message)?;
        let (before_clock, _) = self.message.split_once(clock)?;
        let days = trailing_days(before_clock).unwrap_or(0.0);

        let seconds = days * SECONDS_PER_DAY + clock_time_in_seconds(clock)?;
        let whole_milliseconds = (seconds * 1000.0).round();
        Some(whole_milliseconds / 1000.0)
    }
}

/// Returns the first time such as `02:27.31` in `text`, without the punctuation around it.
fn find_clock_time(text: &str) -> Option<&str> {
    const PUNCTUATION: [char; 3] = [':', '.', ','];
    let is_part_of_time = |symbol: char| symbol.is_ascii_digit() || PUNCTUATION.contains(&symbol);
    text.split(|symbol| !is_part_of_time(symbol))
        .map(|candidate| candidate.trim_matches(PUNCTUATION))
        .find(|candidate| candidate.contains(':'))
}

/// Parses `MM:SS` or `HH:MM:SS`. The seconds may have a decimal point or a decimal comma.
fn clock_time_in_seconds(clock: &str) -> Option<f64> {
    let mut seconds = 0.0;
    for part in clock.split(':') {
        let value: f64 = part.replace(',', ".").parse().ok()?;
        seconds = 60.0 * seconds + value;
    }
    Some(seconds)
}

/// Returns the number of days at the end of a text such as `"Solved in 2d "`, if there is one.
fn trailing_days(text: &str) -> Option<f64> {
    let before_unit = text.strip_suffix("d ")?;
    let digits = before_unit.rsplit(|symbol: char| !symbol.is_ascii_digit()).next()?;
    digits.parse().ok()
}

/// Identifies one puzzle of the site.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PuzzleKey {
    pub level: Level,
    /// The date of a daily, weekly or monthly puzzle. For any other puzzle, this is the board's
    /// game ID, which is its one-line text form.
    pub name: String,
}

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
