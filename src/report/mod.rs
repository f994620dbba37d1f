//! Turns a results file into a report: an HTML page, a CSV spreadsheet, or the live page of
//! `--listen`.
//!
//! `overview` reads the records in one pass and gathers the counts, times and latest games. `html`
//! renders that overview with the template `report.html`. For parts of the page it uses `calendar`
//! (the daily, weekly and monthly puzzles), `games_chart` (games over time), `replay` (commands
//! that repeat a failed game) and `game_files` (links and screenshots). `spreadsheet` writes one
//! CSV row for each game. `live` is a web server that shows the same page, with each bot's status
//! on top.

mod calendar;
mod game_files;
mod games_chart;
pub mod html;
pub mod live;
pub mod overview;
mod replay;
pub mod spreadsheet;
