//! The real site's awkward moments, on demand.

use serde::Serialize;

/// `cli/values.rs` says what each does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Quirk {
    Consent,
    HalfPlayed,
    Rotate,
    BottomAd,
    AdBlockNotice,
    French,
    HangingAd,
    Lossy,
    AutoSubmit,
    Flaky,
    SoFar,
    Reject,
    Redesign,
    Rtl,
    PostOnly,
    Popup,
    IframeAd,
    Reload,
    SlowResult,
    LostVerdict,
    Outage,
    Maintenance,
    RateLimit,
    Challenge,
}
