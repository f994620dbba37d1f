//! The success rates of the original thesis's program, which the experiment `levels` shows beside
//! ours.
//!
//! The numbers are from the run notes that Vincent Kurniawan published with that program. It was
//! given 100 of the site's boards for each ordinary level, and it solved none of the dated puzzles.

use lightup_core::SolveOptions;

/// The percentage of one level's boards that the thesis's program solved.
struct Published {
    level: &'static str,
    with_preprocessing: u8,
    /// This field is `None` if the thesis has no result without preprocessing for the level.
    without_preprocessing: Option<u8>,
}

const PUBLISHED: [Published; 13] = [
    Published { level: "7x7-easy", with_preprocessing: 99, without_preprocessing: Some(48) },
    Published { level: "7x7-normal", with_preprocessing: 55, without_preprocessing: Some(26) },
    Published { level: "7x7-hard", with_preprocessing: 34, without_preprocessing: Some(21) },
    Published { level: "10x10-easy", with_preprocessing: 96, without_preprocessing: Some(11) },
    Published { level: "10x10-normal", with_preprocessing: 37, without_preprocessing: Some(8) },
    Published { level: "10x10-hard", with_preprocessing: 24, without_preprocessing: None },
    Published { level: "14x14-easy", with_preprocessing: 96, without_preprocessing: None },
    Published { level: "14x14-normal", with_preprocessing: 22, without_preprocessing: None },
    Published { level: "14x14-hard", with_preprocessing: 9, without_preprocessing: None },
    Published { level: "25x25-easy", with_preprocessing: 96, without_preprocessing: None },
    Published { level: "daily", with_preprocessing: 0, without_preprocessing: Some(0) },
    Published { level: "weekly", with_preprocessing: 0, without_preprocessing: Some(0) },
    Published { level: "monthly", with_preprocessing: 0, without_preprocessing: Some(0) },
];

/// Returns the percentage of the boards of `level` that the thesis's program solved, with or
/// without preprocessing as `options` says. Returns `None` if the thesis has no such result.
pub(super) fn percent_solved(level: &str, options: &SolveOptions) -> Option<u8> {
    let published = PUBLISHED.iter().find(|published| published.level == level)?;
    if options.preprocess {
        Some(published.with_preprocessing)
    } else {
        published.without_preprocessing
    }
}
