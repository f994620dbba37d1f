//! Charts, pictures and the HTML report.

pub mod charts;
pub mod picture;
