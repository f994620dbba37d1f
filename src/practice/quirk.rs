//! The real site's awkward moments, on demand.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Quirk {
    /// A consent dialog arrives late, or after the fifth move, and covers the page
    Consent,
    /// A saved game with wrong lamps and crosses replaces the puzzle that was sent
    HalfPlayed,
    /// Left click cycles through empty, lamp and cross, as on macOS
    Rotate,
    /// An advert covers the bottom of the window
    BottomAd,
    /// A notice about ad blockers stands where the verdict goes
    AdBlockNotice,
    /// The game speaks French
    French,
    /// An advert holds the load event back for a minute
    HangingAd,
    /// Every 13th press is ignored
    Lossy,
    /// Auto-submit cannot be turned off
    AutoSubmit,
    /// Every third page is a 503
    Flaky,
    /// Done always gets the green "So Far So Good", which is no win
    SoFar,
    /// Done always gets "There are mistakes"
    Reject,
    /// The cells have other class names
    Redesign,
}
