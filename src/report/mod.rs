//! Pictures of boards, and the HTML report.

mod calendar;
mod history;
pub mod html;
pub mod live;
pub mod overview;
pub mod picture;
mod replay;
pub mod spreadsheet;
