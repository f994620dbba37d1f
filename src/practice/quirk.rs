//! The real site's awkward moments, on demand.

use serde::Serialize;
use strum::{Display, EnumMessage, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumMessage, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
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
    /// Done always gets the green `So Far So Good`, which is no win
    SoFar,
    /// Done always gets `There are mistakes`
    Reject,
    /// The cells have other class names
    Redesign,
    /// The page runs from right to left
    Rtl,
    /// A puzzle's ID is ignored in a GET
    PostOnly,
    /// The first press on each page opens an advert in another tab
    Popup,
    /// After the first move an advert in an iframe covers the page for a while, and later slides
    /// over it
    IframeAd,
    /// The page reloads itself once, after the third move
    Reload,
    /// The page after a win is slow to build its board and note the win
    SlowResult,
    /// The second puzzle's Done is judged, and always answered 504
    LostVerdict,
    /// After the second win, connections are dropped for a spell
    Outage,
    /// After the second win, a notice stands in for the game for a spell
    Maintenance,
    /// After the second win, every answer is 429 for a spell
    RateLimit,
    /// After the second win, a 403 page asks if the visitor is human, for good
    Challenge,
    /// After the second win, a 403 page that asks nothing says that the address is blocked
    Blocked,
    /// After the first move an advert in a modal dialog covers the page for a while
    ModalAd,
    /// The same, from a closed shadow root, in a frame that insists on getting the pointer
    ShadowAd,
    /// The first move of each game sends the tab to an advert
    Redirect,
    /// An advert covers the whole page that shows a win
    AdOnResult,
    /// A consent dialog of an unknown maker covers every page from an iframe
    ConsentFrame,
    /// The verdict stands in a `div` of its own
    MovedVerdict,
    /// A lamp's class and the ID of Done have other names
    Renamed,
    /// After a win, the third move sends the tab back in its history, once
    GoesBack,
    /// The second Done is answered with the page of the first, as by a cache, and is not judged
    StaleResult,
    /// Each page ignores the kind of press that comes first, real or made by script
    OneInput,
    /// The game's script is on another host, which cannot be reached
    BlockedHost,
}
