//! Charts, pictures and the HTML report.

pub mod charts;
pub mod html;
pub mod picture;
