//! Game IDs: `7x4:` and then the site's task string.

use super::ParseError;
use crate::puzzle::{Board, Cell};

/// Reads a task string: `a` to `z` are runs of white cells, `B` a wall, a digit a clue.
pub fn from_task(width: usize, height: usize, task: &str) -> Result<Board, ParseError> {
    let area = Board::area(width, height)?;
    let mut cells = Vec::with_capacity(area);
    for symbol in task.chars() {
        match symbol {
            'a'..='z' => cells.extend((b'a'..=symbol as u8).map(|_| Cell::White)),
            'B' => cells.push(Cell::Wall),
            '0'..='4' => cells.push(Cell::Clue(symbol as u8 - b'0')),
            _ => return Err(ParseError(format!("{symbol:?} cannot stand in a game ID"))),
        }
        if cells.len() > area {
            return Err(ParseError(format!("the game ID has more cells than {width}x{height}")));
        }
    }
    cells.resize(area, Cell::White);
    Ok(Board::new(width, height, cells)?)
}

/// Writes the task string of a board.
pub fn to_task(board: &Board) -> String {
    let runs = board.cells().chunk_by(|a, b| (*a, *b) == (Cell::White, Cell::White));
    runs.flat_map(|run| run.chunks(26))
        .map(|run| match run[0] {
            Cell::White => char::from(b'a' + run.len() as u8 - 1),
            Cell::Wall => 'B',
            Cell::Clue(clue) => char::from(b'0' + clue),
        })
        .collect()
}

impl Board {
    /// The board as one short string, such as `3x3:d2cB`, which [`str::parse`] reads back.
    pub fn game_id(&self) -> String {
        format!("{}x{}:{}", self.width(), self.height(), to_task(self))
    }
}

impl std::str::FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let parts = text.split_once(':').and_then(|(size, task)| {
            let (width, height) = size.split_once('x')?;
            Some((width.parse().ok()?, height.parse().ok()?, task))
        });
        let (width, height, task) = parts.ok_or_else(|| ParseError("this is no game ID".into()))?;
        from_task(width, height, task)
    }
}
