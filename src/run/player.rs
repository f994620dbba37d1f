//! What a worker of `play` does in its browser: it solves the puzzle and submits the answer.

use lightup_core::solve;

use super::attempt_runner::{AttemptRunner, ManagedBrowser, RealBrowser};
use crate::play::{Game, in_background, keep_evidence};

/// The [`AttemptRunner`] that plays each game in a real browser.
pub struct GamePlayer<'a>(pub RealBrowser<'a>);

impl AttemptRunner for GamePlayer<'_> {
    fn browser(&mut self) -> &mut impl ManagedBrowser {
        &mut self.0
    }

    async fn attempt(&mut self, mut game: Game<'_>) {
        let Self(browser) = self;
        let plan = browser.plan;
        let tab = browser.tab();

        let solve_in_background =
            |board| in_background(plan.solver(), move |options| solve(&board, options));
        game.play(&tab, plan.input(), solve_in_background).await;

        // The screenshot, the page and the step log are collected now, and saved with the record.
        keep_evidence(&tab, game.attempt, plan.keep_screenshots()).await;
        game.attempt.step_log = tab.step_log();
    }
}
