//! Defines which symbols of a grid or an array mean which cells.
//!
//! A symbol is the text of one cell, such as `.`, `#` or `-1`. The digits 0 to 4 are clues in every
//! [`Format`], while the symbols for white cells and walls differ. The user can define more
//! symbols, and those take priority over the format.

use std::sync::LazyLock;

use strum::{Display, EnumMessage, VariantArray};

use crate::puzzle::Cell;

/// A convention for the symbols of a grid. The comments on the variants are shown in `--help`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    /// Detect the symbols, and refuse a grid that is ambiguous
    #[default]
    Auto,
    /// `.`, `_` and `-` are white; `#`, `x`, `X` and `B` are walls
    Grid,
    /// Every cell is a digit: `6` is white and `5` is a wall
    Digits,
    /// `.`, `+` and `#` are white; `-` is a wall
    Pzprv3,
}

impl Format {
    /// Returns the cell that a one-byte symbol means in this format, or `None` if it means no cell.
    ///
    /// Marks that a player puts on white cells count as white: the lamp `*`, and in pzprv3 the lamp
    /// `#` and the dot `+`.
    fn meaning(self, byte: u8) -> Option<Cell> {
        let (white, wall) = match self {
            Self::Auto => ("._-*6", "#xXB5"),
            Self::Grid => ("._-*", "#xXB"),
            Self::Digits => ("6", "5"),
            Self::Pzprv3 => (".+#", "-"),
        };
        if matches!(byte, b'0'..=b'4') {
            Some(Cell::Clue(byte - b'0'))
        } else if white.as_bytes().contains(&byte) {
            Some(Cell::White)
        } else if wall.as_bytes().contains(&byte) {
            Some(Cell::Wall)
        } else {
            None
        }
    }
}

/// A cache of [`Format::meaning`], indexed by the format and then by the byte. Every cell of the
/// input is looked up several times, and a table makes that much faster.
static MEANINGS: LazyLock<[[Option<Cell>; 256]; Format::VARIANTS.len()]> = LazyLock::new(|| {
    let mut table = [[None; 256]; Format::VARIANTS.len()];
    for &format in Format::VARIANTS {
        for byte in 0..=u8::MAX {
            table[format as usize][usize::from(byte)] = format.meaning(byte);
        }
    }
    table
});

/// The user's settings for reading the symbols of a grid or an array.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    pub format: Format,
    /// The symbols that the user has defined as white cells. They override the format.
    pub white: Vec<String>,
    /// The symbols that the user has defined as walls. They override the format.
    pub wall: Vec<String>,
}

impl From<Format> for Symbols {
    fn from(format: Format) -> Self {
        Self { format, ..Self::default() }
    }
}

impl Symbols {
    /// Returns the cell that the user has defined `symbol` to mean, or `None` if they have not
    /// defined it.
    pub(super) fn user_meaning(&self, symbol: &str) -> Option<Cell> {
        if self.white.iter().any(|white| white == symbol) {
            Some(Cell::White)
        } else if self.wall.iter().any(|wall| wall == symbol) {
            Some(Cell::Wall)
        } else {
            None
        }
    }

    /// Returns the cell that `symbol` means, or `None` if it is not a valid cell.
    ///
    /// This looks at the symbol alone. With [`Format::Auto`], a grid may still be rejected later
    /// for mixing conventions, such as `6` and `.` for white cells.
    #[inline(always)]
    pub(super) fn cell(&self, symbol: &str) -> Option<Cell> {
        let format_meaning = match *symbol.as_bytes() {
            [byte] => MEANINGS[self.format as usize][usize::from(byte)],
            _ => None,
        };
        if self.white.is_empty() && self.wall.is_empty() {
            format_meaning
        } else {
            self.user_meaning(symbol).or(format_meaning)
        }
    }

    /// Returns whether `symbol` means a white cell, a wall or a clue.
    #[inline(always)]
    pub(super) fn is_cell(&self, symbol: &str) -> bool {
        self.cell(symbol).is_some()
    }

    /// Returns whether `symbol` means a white cell.
    #[inline(always)]
    pub(super) fn is_white(&self, symbol: &str) -> bool {
        self.cell(symbol) == Some(Cell::White)
    }
}
