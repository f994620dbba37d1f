//! The practice site's one page.

use lightup_core::formats::game_id::to_task;
use lightup_core::text::with_commas;
use lightup_core::{Board, Cell, Level, Pos, Violation};
use minijinja::{Environment, context};
use serde::Serialize;

use super::Quirk;
use super::puzzles::Puzzles;

/// How the player came to the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Arrival {
    /// By a level's address, where a saved game takes the place of the puzzle.
    Visit,
    ById,
    /// By New Puzzle or Start Over.
    Afresh,
    Won,
    Mistakes,
    SoFar,
}

impl Arrival {
    /// The verdict on `lamps`, which are in row order, and how many cells are still dark.
    pub fn judge(board: &Board, lamps: &[Pos]) -> (Self, usize) {
        let violations = board.violations(lamps);
        let dark =
            violations.iter().filter(|violation| matches!(violation, Violation::Unlit(_))).count();
        let is_mistake = |violation: &Violation| match *violation {
            Violation::Unlit(_) => false,
            Violation::WrongClue(pos) => {
                let beside =
                    board.neighbours(pos).filter(|at| lamps.binary_search(at).is_ok()).count();
                dark == 0
                    || matches!(board.get(pos), Some(Cell::Clue(clue)) if beside > clue.into())
            }
            _ => true,
        };
        match &violations[..] {
            [] => (Self::Won, 0),
            some if some.iter().any(is_mistake) => (Self::Mistakes, dark),
            _ => (Self::SoFar, dark),
        }
    }
}

pub struct Page<'a> {
    pub level: Level,
    /// The date of a daily, weekly or monthly puzzle, and all those on offer.
    pub date: Option<&'a str>,
    pub dates: Vec<&'a str>,
    /// The puzzle with its ID; `None` when there is no such puzzle.
    pub puzzle: Option<(u64, Board)>,
    /// The puzzle of the made-up saved game, under [`Quirk::HalfPlayed`].
    pub other: Option<(u64, Board)>,
    pub arrival: Arrival,
    pub dark_cells: usize,
    /// How long the player took, in hundredths of a second.
    pub clock: u64,
    pub quirks: &'a [Quirk],
    pub is_plain: bool,
    pub puzzles: &'a Puzzles,
}

/// What stands in place of the level for a board of the user's own.
pub fn own_label(board: &Board) -> String {
    format!("{}x{}-own", board.width(), board.height())
}

impl Page<'_> {
    pub fn render(&self) -> String {
        let puzzle = |puzzle: &Option<(u64, Board)>| {
            let (id, board) = puzzle.as_ref()?;
            Some(context! {
                id,
                shown_id => with_commas(*id),
                width => board.width(),
                height => board.height(),
                task => to_task(board),
            })
        };
        let board = self.puzzle.as_ref().map(|(_, board)| board);
        let level =
            board.map_or(self.level.to_string(), |board| self.puzzles.label(self.level, board));
        let page = context! {
            plain => self.is_plain,
            own => self.puzzles.are_own(),
            deck => self.puzzles.deck,
            size => self.level.number(),
            level => level.replace('x', "×").replace('-', " "),
            date => self.date,
            dates => self.dates,
            puzzle => puzzle(&self.puzzle),
            other => puzzle(&self.other),
            arrival => self.arrival,
            dark => self.dark_cells,
            clock => format!("{:02}:{:02}.{:02}", self.clock / 6000, self.clock / 100 % 60, self.clock % 100),
            quirks => self.quirks,
        };
        Environment::new()
            .render_named_str("page.html", include_str!("assets/page.html"), page)
            .expect("the template takes any page")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_board_is_not_a_wrong_one() {
        let board: Board = "3x3:d2cB".parse().unwrap();
        let judge = |lamps: &[[usize; 2]]| {
            Arrival::judge(&board, &lamps.iter().map(|&lamp| lamp.into()).collect::<Vec<_>>())
        };
        assert_eq!(judge(&[[0, 0], [1, 2], [2, 1]]), (Arrival::Won, 0));
        assert_eq!(judge(&[[0, 0], [1, 2]]), (Arrival::SoFar, 1));
        assert_eq!(judge(&[[0, 0], [0, 2]]).0, Arrival::Mistakes);
        assert_eq!(judge(&[[0, 1], [1, 0], [1, 2]]).0, Arrival::Mistakes);
    }
}
