//! The worker that plays.

use super::worker::{BrowserWindow, Worker};
use crate::play::{Game, in_background, keep_evidence};
use crate::records::KeepScreenshots;
use crate::site::Input;
use crate::solver::{SolveOptions, solve};

pub struct Player {
    pub window: BrowserWindow,
    pub input: Input,
    pub solver: SolveOptions,
    pub keep_screenshots: KeepScreenshots,
}

impl Worker for Player {
    type Window = BrowserWindow;

    fn window(&mut self) -> &mut BrowserWindow {
        &mut self.window
    }

    async fn attempt(&mut self, mut game: Game<'_>) {
        let tab = self.window.tab();
        let solve = |board| in_background(&self.solver, move |options| solve(&board, options));
        game.play(&tab, self.input, solve).await;
        keep_evidence(&tab, game.attempt, self.keep_screenshots).await;
        game.attempt.timeline = tab.timeline();
    }
}
