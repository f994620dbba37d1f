//! Why an input is refused.

use crate::puzzle::{Board, BoardError};

/// Why some text holds no board, or may not hold the one that was meant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    message: String,
    advice: Option<Advice>,
}

/// A setting that would get a refused input read. The command line turns it into its flags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// Say whether `-` is white or a wall.
    SettleDash,
    /// Say whether this symbol is a player's cross, and so white, or a wall.
    SettleCross(String),
    /// Name the format, so that nothing has to be guessed.
    NameFormat,
    /// Say which symbols are white cells and which are walls.
    NameSymbols,
    /// It is the number of a puzzle on the site.
    PlayId,
    /// It is an address of the site.
    PlayAddress,
}

impl ParseError {
    #[doc(hidden)]
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), advice: None }
    }

    pub(super) fn with(self, advice: Advice) -> Self {
        Self { advice: Some(advice), ..self }
    }

    pub(super) fn at(self, place: impl std::fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    #[doc(hidden)]
    pub fn advice(&self) -> Option<&Advice> {
        self.advice.as_ref()
    }
}

impl From<BoardError> for ParseError {
    fn from(error: BoardError) -> Self {
        Self::new(error)
    }
}

/// Returns a [`ParseError`] with a formatted message.
macro_rules! refuse {
    ($advice:expr => $($message:tt)*) => {
        return Err($crate::puzzle::formats::ParseError::new(format!($($message)*)).with($advice))
    };
    ($($message:tt)*) => {
        return Err($crate::puzzle::formats::ParseError::new(format!($($message)*)))
    };
}
pub(super) use refuse;

/// Reads the length of a side.
pub(super) fn side(text: &str) -> Result<usize, ParseError> {
    let Ok(side) = text.parse() else {
        refuse!("{} is no side of a board; a side is 1 to {}", quote(text), Board::MAX_SIDE);
    };
    Ok(side)
}

/// The start of `text` in quotes, with nothing in it that a terminal would obey.
pub(super) fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
