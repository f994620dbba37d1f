//! Four smaller games, each from a short paper. They share nothing with Light Up.

pub mod kakurasu;
pub mod katla;
pub mod tictactoe;
pub mod wordsearch;
