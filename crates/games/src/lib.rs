//! Four smaller games, each from a short paper. They share nothing with Light Up. The crate serves
//! the command `lightup-bot game`, and may change in any release.

pub mod kakurasu;
pub mod katla;
pub mod tictactoe;
pub mod wordsearch;
