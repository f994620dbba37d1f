//! Charts, pictures and the HTML report.

mod calendar;
mod charts;
pub mod experiment_files;
pub mod html;
pub mod overview;
pub mod picture;
mod replay;
pub mod spreadsheet;
