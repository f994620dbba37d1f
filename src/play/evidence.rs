//! What a game leaves to look at: its screenshot and, if it was not won, its page.

use super::game::timed;
use super::{Attempt, Ending, GameError};
use crate::records::{KeepScreenshots, Outcome};
use crate::site::{GamePage, GameStep, SiteError, Tab};

/// A browser that fails here costs only the files: the verdict, or the first error, stands.
pub async fn keep_evidence(tab: &Tab<'_>, attempt: &mut Attempt, keep: KeepScreenshots) {
    let outcome = attempt.ending.outcome();
    let has_nothing_to_show = matches!(
        attempt.ending,
        Ending::NotPlayed | Ending::Failed(GameError::Site(SiteError::Held))
    );
    if !keep.wants(outcome) || has_nothing_to_show {
        return;
    }
    // The game's own error tells of a browser that was lost before the verdict.
    if tab.session.is_lost() && outcome == Outcome::Error {
        return;
    }
    tab.begin(GameStep::TakingScreenshot);
    let screenshot = async {
        if let (Ending::Verdict(_), Some(solution)) = (&attempt.ending, &attempt.solution)
            && !tab.await_lamps(&solution.lamps).await
            && !tab.session.is_lost()
        {
            tracing::warn!("the screenshot lacks the answer, because the page does not show it");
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
