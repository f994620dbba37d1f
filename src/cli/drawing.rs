//! Boards in the terminal. Print through `anstream`, which drops the colours where they are unwanted.

use std::fmt::Write;

use anstyle::{Ansi256Color, Color, Style};
use lightup_core::{Board, Cell, Pos};

const fn colours(text: u8, ground: u8) -> Style {
    Ansi256Color(text).on_default().bg_color(Some(Color::Ansi256(Ansi256Color(ground))))
}

pub const WALL: Style = colours(231, 236).bold();
pub const DARK: Style = colours(245, 252);
pub const LIT: Style = colours(179, 230);
pub const LAMP: Style = colours(16, 220).bold();
pub const MARKED: Style = colours(231, 160).bold();

/// How one cell is drawn. The symbol alone must tell it, for terminals without colour.
pub type Glyph = (char, Style);

/// Draws a board, two columns a cell and one line a row.
pub fn draw(board: &Board, glyph: impl Fn(Pos) -> Glyph) -> String {
    let mut drawing = String::new();
    for (pos, _) in board.iter() {
        let (symbol, style) = glyph(pos);
        let end = if pos.col + 1 == board.width() { "\n" } else { "" };
        write!(drawing, "{style} {symbol}{style:#}{end}").expect("a string takes any text");
    }
    drawing
}

/// The usual glyphs for a board with `lamps` on it.
pub fn with_lamps(board: &Board, lamps: &[Pos]) -> impl Fn(Pos) -> Glyph {
    let cells = board.cells().iter().zip(board.seen_by(lamps));
    let mut glyphs: Vec<Glyph> = cells
        .map(|(cell, is_lit)| match cell {
            Cell::White => ('.', if is_lit { LIT } else { DARK }),
            Cell::Wall => ('#', WALL),
            Cell::Clue(clue) => (char::from(b'0' + clue), WALL),
        })
        .collect();
    for &lamp in lamps {
        glyphs[board.index(lamp)] = ('*', LAMP);
    }
    move |pos| glyphs[board.index(pos)]
}
