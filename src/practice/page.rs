//! Renders the practice site's only page, from the template `assets/page.html`. The page shows a
//! puzzle, and after a press of Done it also shows the verdict.

use lightup_core::Level;
use lightup_core::formats::game_id::to_task;
use lightup_core::text::with_commas;
use minijinja::{Environment, Value, context};

use super::Quirk;
use super::judge::Verdict;
use super::puzzles::{Puzzle, Puzzles};

/// How the player came to the page. The page's script uses this to decide whether to show the
/// puzzle that the server sent, or a game that is saved in the browser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// The player opened a level's address. An unfinished saved game then replaces the puzzle.
    Visit,
    /// The player asked for a particular puzzle, by its ID or its date.
    ById,
    /// The player pressed New Puzzle or Start Over, which discards the saved game.
    Afresh,
    /// The player pressed Done, and got this verdict.
    Judged(Verdict),
}

impl Arrival {
    /// Returns the name by which the template and the page's scripts know this arrival.
    fn name(self) -> &'static str {
        match self {
            Self::Visit => "visit",
            Self::ById => "by-id",
            Self::Afresh => "afresh",
            Self::Judged(Verdict::Won) => "won",
            Self::Judged(Verdict::Mistakes) => "mistakes",
            Self::Judged(Verdict::SoFar) => "so-far",
        }
    }
}

/// Everything that is needed to render the page once.
pub struct Page<'a> {
    pub level: Level,
    /// The date of a daily, weekly or monthly puzzle. Other levels have no date.
    pub date: Option<&'a str>,
    /// The dates that the player can choose from, newest first.
    pub dates: Vec<&'a str>,
    /// The puzzle to show, or `None` if the player asked for a puzzle that does not exist.
    pub puzzle: Option<Puzzle>,
    /// With [`Quirk::HalfPlayed`], the puzzle from which the page fakes an unfinished saved game.
    pub half_played: Option<Puzzle>,
    pub arrival: Arrival,
    /// How many white cells the submitted answer left unlit.
    pub dark_cells: usize,
    /// How long the player took, in hundredths of a second.
    pub solving_time: u64,
    pub quirks: &'a [Quirk],
    /// Whether to leave out the bars that imitate the real site's adverts.
    pub hides_adverts: bool,
    pub puzzles: &'a Puzzles,
}

impl Page<'_> {
    /// Returns the page's HTML.
    pub fn render(&self) -> String {
        let label = match &self.puzzle {
            Some(puzzle) => self.puzzles.label(self.level, &puzzle.board),
            None => self.level.to_string(),
        };
        let variables = context! {
            plain => self.hides_adverts,
            own => self.puzzles.are_own(),
            deck => self.puzzles.checksum,
            size => self.level.number(),
            level => label.replace('x', "×").replace('-', " "),
            date => self.date,
            dates => self.dates,
            puzzle => self.puzzle.as_ref().map(puzzle_variables),
            other => self.half_played.as_ref().map(puzzle_variables),
            arrival => self.arrival.name(),
            dark => self.dark_cells,
            clock => format_solving_time(self.solving_time),
            quirks => self.quirks,
        };
        Environment::new()
            .render_named_str("page.html", include_str!("assets/page.html"), variables)
            .expect("the template is valid for every page")
    }
}

/// Returns the template's variables for one puzzle. `task` is the real site's encoding of the
/// board.
fn puzzle_variables(puzzle: &Puzzle) -> Value {
    context! {
        id => puzzle.id,
        shown_id => with_commas(puzzle.id),
        width => puzzle.board.width(),
        height => puzzle.board.height(),
        task => to_task(&puzzle.board),
    }
}

/// Formats hundredths of a second as the real site does, such as `01:05.20`.
fn format_solving_time(hundredths: u64) -> String {
    let seconds = hundredths / 100;
    format!("{:02}:{:02}.{:02}", seconds / 60, seconds % 60, hundredths % 100)
}
