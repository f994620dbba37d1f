//! The laboratory of `lightup-bot`: experiments that compare the solvers, and a lesson that shows
//! them at work. It serves that program's command line and the Python package, and may change in
//! any release.

pub mod experiment;
pub mod folder;
pub mod lesson;
