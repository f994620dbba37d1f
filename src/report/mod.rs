//! The report as HTML and as a spreadsheet.

mod calendar;
mod games_chart;
pub mod html;
pub mod live;
pub mod overview;
mod replay;
pub mod spreadsheet;
