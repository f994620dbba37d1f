//! The error type of the board parsers, and helpers for building its messages.

use crate::puzzle::{Board, BoardError};

/// The reason why a board could not be parsed. The same type is used for warnings about a board
/// that was parsed, but may not be the one that was meant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    message: String,
    advice: Option<Advice>,
}

/// What the user can do about a [`ParseError`]. The advice is an enum and not text, because the
/// command line words it in terms of its flags, and the Python package in terms of its keywords.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// The user should say whether `-` is a white cell or a wall.
    AmbiguousDash,
    /// The user should say whether this symbol (`x` or `X`) is a wall, or a white cell that a
    /// player has crossed out.
    AmbiguousCross(String),
    /// The user should choose the grid's format, so that nothing has to be guessed.
    NameFormat,
    /// The user should say which symbols are white cells and which are walls.
    NameSymbols,
    /// The input is the number of a puzzle on the website, so the user should play it there.
    PlayId,
    /// The input is a URL of the website, so the user should play it there.
    PlayAddress,
}

impl ParseError {
    #[doc(hidden)]
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), advice: None }
    }

    /// Attaches advice to the error.
    pub(super) fn with_advice(self, advice: Advice) -> Self {
        Self { advice: Some(advice), ..self }
    }

    /// Puts a location in front of the message, as in `line 4: ...`.
    pub(super) fn at(self, place: impl std::fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Returns what the user can do about the error, if there is any advice.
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

/// Returns early from the calling function with a [`ParseError`], like `anyhow::bail!`.
///
/// Write `refuse!("...")` with the arguments of `format!`, or `refuse!(advice => "...")` to attach
/// an [`Advice`] too.
macro_rules! refuse {
    ($advice:expr => $($message:tt)*) => {
        return Err($crate::puzzle::formats::ParseError::new(format!($($message)*)).with_advice($advice))
    };
    ($($message:tt)*) => {
        return Err($crate::puzzle::formats::ParseError::new(format!($($message)*)))
    };
}
pub(super) use refuse;

/// Parses a board's width or height. This does not check that the number is in the allowed range.
pub(super) fn parse_side(text: &str) -> Result<usize, ParseError> {
    let Ok(side) = text.parse() else {
        refuse!(
            "{} is not a valid width or height; a side is 1 to {}",
            quote(text),
            Board::MAX_SIDE
        );
    };
    Ok(side)
}

/// Puts the user's `text` in quotes for an error message. Long text is shortened, and control
/// characters are escaped so that they cannot affect the terminal.
pub(super) fn quote(text: &str) -> String {
    const MAX_CHARACTERS: usize = 40;
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
