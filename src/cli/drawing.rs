//! Draws boards as coloured text for the terminal.
//!
//! A drawing always contains colour codes. Print it through `anstream`, which removes them when the
//! output is not a terminal or the user has turned colours off.

use std::fmt::Write;

use anstyle::{Ansi256Color, Color, Style};
use lightup_core::{Board, Cell, Pos};

/// Returns a style from two colour numbers of the terminal's 256-colour palette.
const fn colours(text: u8, background: u8) -> Style {
    Ansi256Color(text).on_default().bg_color(Some(Color::Ansi256(Ansi256Color(background))))
}

/// Walls and clues are white on dark grey.
const WALL: Style = colours(231, 236).bold();
/// Unlit cells are light grey.
const DARK: Style = colours(245, 252);
/// Lit cells are pale yellow.
const LIT: Style = colours(179, 230);
/// Lamps are black on gold.
const LAMP: Style = colours(16, 220).bold();
/// Cells that need the reader's attention are white on red.
const HIGHLIGHTED: Style = colours(231, 160).bold();

/// The character and the colours with which one cell is drawn. The character must be meaningful by
/// itself, because the colours may be removed.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub symbol: char,
    style: Style,
}

impl Glyph {
    /// Returns a glyph that shows `symbol` in colours that stand out.
    pub fn highlighted(symbol: char) -> Self {
        Self { symbol, style: HIGHLIGHTED }
    }
}

/// Returns the glyph of each cell, row by row, for a board with `lamps` on it.
pub fn glyphs_with_lamps(board: &Board, lamps: &[Pos]) -> Vec<Glyph> {
    let mut glyphs = Vec::new();
    for (cell, is_lit) in board.cells().iter().zip(board.seen_by(lamps)) {
        glyphs.push(match cell {
            Cell::White => Glyph { symbol: '.', style: if is_lit { LIT } else { DARK } },
            Cell::Wall => Glyph { symbol: '#', style: WALL },
            Cell::Clue(clue) => Glyph { symbol: char::from(b'0' + clue), style: WALL },
        });
    }
    for &lamp in lamps {
        glyphs[board.index(lamp)] = Glyph { symbol: '*', style: LAMP };
    }
    glyphs
}

/// Draws a board from the `glyphs` of its cells. Each row takes one line, and each cell two
/// columns.
pub fn draw(board: &Board, glyphs: &[Glyph]) -> String {
    let mut drawing = String::new();
    for row in glyphs.chunks(board.width()) {
        for Glyph { symbol, style } in row {
            // `{style}` turns the colours on, and `{style:#}` turns them off again.
            write!(drawing, "{style} {symbol}{style:#}").expect("writing to a string cannot fail");
        }
        drawing.push('\n');
    }
    drawing
}
