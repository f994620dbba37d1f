//! The files that puzz.link saves: a name, the puzzle's type, rows, columns, and the grid.

use super::{Entry, Format, Line, ParseError, Symbols, line, quote, refuse, side};
use crate::puzzle::Board;

/// Whether a line opens such a file. Later versions write `pzprv3.1`.
pub(super) fn begins(line: &str) -> bool {
    line.strip_prefix("pzprv3").is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
}

/// Reads the board that `block` opens with. What follows the grid is the player's history.
pub(super) fn read(block: &[Line]) -> Entry {
    let mut current = block[0];
    let lines = block.iter().flat_map(|&line| {
        line.text.split('/').map(line::trim).map(move |text| Line { text, ..line })
    });
    let mut lines = lines.filter(|line| !line.text.is_empty()).skip(1);
    let mut before_notes = lines.clone().take_while(|line| !line.text.contains(":{"));
    let is_variant =
        |text: &str| ["v:", "variant", "akari_", "lightup_"].iter().any(|it| text.starts_with(it));
    if let Some(line) = before_notes.find(|line| is_variant(&line.text.to_lowercase())) {
        let message =
            "the file declares variant rules; take out this line to use the ordinary ones";
        return Entry::new(line.place(), Err(ParseError::new(message)));
    }
    let board = board(|| {
        let Some(line) = lines.next() else {
            refuse!("the pzprv3 file ends before its grid does; save it again");
        };
        current = line;
        Ok(line.text)
    });
    Entry::new(if board.is_ok() { block[0] } else { current }.place(), board)
}

fn board<'a>(mut next: impl FnMut() -> Result<&'a str, ParseError>) -> Result<Board, ParseError> {
    let name = next()?;
    if !matches!(name, "lightup" | "akari") {
        refuse!("the file is of a {} puzzle, and only Light Up (lightup) is read", quote(name));
    }
    let (height, width) = (side(next()?)?, side(next()?)?);
    Board::area(width, height)?;
    let (mut cells, symbols) = (Vec::new(), Symbols::from(Format::Pzprv3));
    for _ in 0..height {
        let row = line::row(next()?, &symbols)?;
        if row.len() != width {
            refuse!("this row has {} cells, and the file says {width} columns", row.len());
        }
        for symbol in row {
            let Some(cell) = symbols.cell(symbol) else {
                refuse!(
                    "{} is no cell; write `.` for white, `-` for a wall and 0 to 4 for a clue",
                    quote(symbol)
                );
            };
            cells.push(cell);
        }
    }
    Ok(Board::new(width, height, cells)?)
}
