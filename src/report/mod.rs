//! Pictures of boards, and the HTML report.

mod calendar;
pub mod html;
pub mod live;
pub mod overview;
pub mod picture;
mod replay;
pub mod spreadsheet;
