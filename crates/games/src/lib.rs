//! Solvers and players for four small games: Kakurasu, Katla, tic-tac-toe and word search.
//!
//! Each module implements the method of a short academic paper, together with alternatives to
//! compare it with. `docs/games.md` names the papers. The modules are independent of each other and
//! of Light Up, and do no input or output. This crate exists for the command `lightup-bot game`, so
//! its API may change in any release.

pub mod kakurasu;
pub mod katla;
pub mod tictactoe;
pub mod wordsearch;
