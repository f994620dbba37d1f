//! Pictures of boards, and the HTML report.

mod calendar;
mod games_chart;
pub mod html;
pub mod live;
pub mod overview;
pub mod picture;
mod replay;
pub mod spreadsheet;
