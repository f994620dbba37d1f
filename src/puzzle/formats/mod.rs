//! The forms in which boards are written down.

pub mod game_id;

/// Why some text holds no board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(String);

impl From<super::BoardError> for ParseError {
    fn from(error: super::BoardError) -> Self {
        Self(error.to_string())
    }
}
