//! Lists the difficulties that the practice site can imitate, to test how a bot copes with them.

use serde::Serialize;
use strum::{Display, EnumMessage, VariantArray};

/// A difficulty that a bot may meet on the real site, and that `practice --quirk` switches on. The
/// doc comment of each variant is its text in `--help`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumMessage, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Quirk {
    /// A consent dialog arrives late, or after the fifth move, and covers the page
    Consent,
    /// The page shows an unfinished saved game, with wrong lamps and crosses, instead of the
    /// puzzle that the server sent
    HalfPlayed,
    /// A left click cycles through empty, lamp and cross, as on macOS
    Rotate,
    /// An advert covers the bottom of the window
    BottomAd,
    /// A notice about ad blockers appears in the place where the verdict is shown
    AdBlockNotice,
    /// The game's buttons and verdicts are in French
    French,
    /// A slow advert delays the page's load event by a minute
    HangingAd,
    /// Every 13th press on a cell is ignored
    Lossy,
    /// The page presses Done by itself when the board is solved, even if auto-submit is turned off
    AutoSubmit,
    /// Every third request for the page fails with status 503
    Flaky,
    /// Every answer gets the verdict `So Far So Good`, which is green like a win but is not one
    SoFar,
    /// Every answer gets the verdict `There are mistakes`
    Reject,
    /// The cells have different CSS classes, as after a redesign of the site
    Redesign,
    /// The page is laid out from right to left
    Rtl,
    /// A puzzle can be opened by its ID only with a POST request, and a GET request ignores the ID
    PostOnly,
    /// The first press on each page opens an advert in another tab
    Popup,
    /// After the first move, an advert in an iframe covers the page for a moment. After a later
    /// move, it slides across the page
    IframeAd,
    /// The page reloads itself once, after the third move
    Reload,
    /// The page after a win takes 2.5 seconds to draw its board and to mark the saved game as won
    SlowResult,
    /// Every answer to the second puzzle is judged, but gets status 504 instead of its verdict
    LostVerdict,
    /// After the second win, the server drops connections for the time given by --spell
    Outage,
    /// After the second win, a maintenance message replaces the game for the time given by --spell
    Maintenance,
    /// After the second win, every page gets status 429 (too many requests) for the time given by
    /// --spell
    RateLimit,
    /// After the second win, every page is a challenge with status 403, which asks whether the
    /// visitor is human
    Challenge,
    /// After the second win, every page has status 403, and says that the visitor's address is
    /// blocked
    Blocked,
    /// After the first move, an advert in a modal dialog covers the page for a second
    ModalAd,
    /// After the first move, an advert covers the page for a second. Its frame is inside a closed
    /// shadow root, and its own style makes it receive mouse presses
    ShadowAd,
    /// The first move of each game sends the tab to an advert
    Redirect,
    /// An advert covers the whole page that shows a win
    AdOnResult,
    /// A consent dialog that the bot does not recognise covers every page, from inside an iframe
    ConsentFrame,
    /// The verdict is wrapped in an extra `div`, so the default selector does not find it
    MovedVerdict,
    /// Lamps have a different CSS class, and the Done button has a different ID
    Renamed,
    /// In the game after a win, the third move sends the tab back to the previous page. This
    /// happens only once
    GoesBack,
    /// The answer that follows the first win is not judged. The server sends the page of that win
    /// again, as a faulty cache would
    StaleResult,
    /// Each page ignores either real presses or presses made by script, whichever it gets first
    OneInput,
    /// The game's script is on another host, which cannot be reached
    BlockedHost,
}
