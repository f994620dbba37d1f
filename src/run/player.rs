//! The worker that plays.

use lightup_core::solve;

use super::attempt_runner::{AttemptRunner, ManagedBrowser, RealBrowser};
use crate::play::{Game, in_background, keep_evidence};

pub struct GamePlayer<'a>(pub RealBrowser<'a>);

impl AttemptRunner for GamePlayer<'_> {
    fn browser(&mut self) -> &mut impl ManagedBrowser {
        &mut self.0
    }

    async fn attempt(&mut self, mut game: Game<'_>) {
        let plan = self.0.plan;
        let tab = self.0.tab();
        let solve = |board| in_background(plan.solver(), move |options| solve(&board, options));
        game.play(&tab, plan.input(), solve).await;
        keep_evidence(&tab, game.attempt, plan.keep_screenshots()).await;
        game.attempt.timeline = tab.timeline();
    }
}
