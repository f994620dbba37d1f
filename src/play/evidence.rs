//! Captures the evidence of how a game ended: a screenshot and, unless it was won, the page's HTML.

use lightup_core::Pos;

use super::game::timed;
use super::{Attempt, Ending, GameError};
use crate::records::{KeepScreenshots, Outcome};
use crate::site::{GamePage, GameStep, SiteError, Tab};

/// Stores the screenshot and the HTML in `attempt`, if `keep` asks for a screenshot of its outcome.
///
/// A failure here only logs a warning. It never changes how the attempt ended.
pub async fn keep_evidence(tab: &Tab<'_>, attempt: &mut Attempt, keep: KeepScreenshots) {
    let outcome = attempt.ending.outcome();
    let has_nothing_to_show = matches!(
        attempt.ending,
        Ending::NotPlayed | Ending::Failed(GameError::Site(SiteError::RequestsCancelled))
    );
    if !keep.wants(outcome) || has_nothing_to_show {
        return;
    }
    // A lost browser can take no screenshot, and the attempt's error already reports that loss.
    if tab.session.is_lost() && outcome == Outcome::Error {
        return;
    }

    tab.begin(GameStep::TakingScreenshot);
    let screenshot = async {
        if let (Ending::Verdict(_), Some(solution)) = (&attempt.ending, &attempt.solution) {
            wait_for_lamps_or_warn(tab, &solution.lamps).await;
        }
        if outcome != Outcome::Won {
            attempt.html = tab.session.source().await.ok();
        }
        tab.screenshot().await
    };
    match timed(&mut attempt.timings.screenshot, screenshot).await {
        Ok(png) => attempt.png = Some(png),
        Err(error) => tracing::warn!("there is no screenshot of this game: {error}"),
    }
}

/// Waits for the result page to draw `lamps`, so that they appear in the screenshot.
async fn wait_for_lamps_or_warn(tab: &Tab<'_>, lamps: &[Pos]) {
    let are_shown = tab.await_lamps(lamps).await;
    if !are_shown && !tab.session.is_lost() {
        tracing::warn!("the screenshot lacks the answer, because the page does not show it");
    }
}
