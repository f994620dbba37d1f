//! The laboratory of `lightup-bot`: tools for studying the program's Light Up solvers.
//!
//! [`experiment`] solves many boards with several solvers, and compares them in tables and charts.
//! [`lesson`] turns one solver's work on one board into an animated explanation. [`folder`] writes
//! output files without overwriting the files that are already there.
//!
//! This crate exists for the program's command line and for the Python package. Its API may change
//! in any release.

pub mod experiment;
pub mod folder;
pub mod lesson;
