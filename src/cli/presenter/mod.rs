//! The worker that plays a game before an audience.

mod animation;
mod options;
mod show;

use lightup_core::SolveOptions;
use lightup_lab::lesson::Talk;
pub use options::{DemoOptions, Speed};
use show::Show;

use crate::play::{Ending, Game, in_background, keep_evidence, timed};
use crate::run::{BatchOptions, BrowserWindow, Window, Worker};
use crate::site::Tab;

pub struct Presenter<'a> {
    pub window: BrowserWindow<'a>,
    pub demo: &'a DemoOptions,
}

impl Worker for Presenter<'_> {
    fn window(&mut self) -> &mut impl Window {
        &mut self.window
    }

    async fn attempt(&mut self, mut game: Game<'_>) {
        let tab = self.window.tab();
        let mut show = None;
        let ending = self.steps(&tab, &mut game, &mut show).await.unwrap_or_else(|early| early);
        game.end(&tab, ending).await;
        let attempt = game.attempt;
        if let Some(show) = &show {
            if let (Ending::Verdict(_), Some(solution)) = (&attempt.ending, &attempt.solution) {
                tab.await_lamps(&solution.lamps).await;
            }
            let _ = show.hide(&tab).await;
        }
        keep_evidence(&tab, attempt, self.window.plan.options.keep_screenshots).await;
        if let Some(show) = show {
            // A presenter who closes the window does not want another.
            attempt.is_final = tab.session.is_lost();
            let solved_by = attempt.solution.as_ref().and_then(|solution| solution.solved_by);
            attempt.unsaved = show.finish(&tab, &attempt.ending, solved_by).await.err();
        }
        attempt.timeline = tab.timeline();
    }
}

impl Presenter<'_> {
    /// The steps of any game, with the hunt shown between the check and the last clicks.
    async fn steps(
        &self,
        tab: &Tab<'_>,
        game: &mut Game<'_>,
        show: &mut Option<Show>,
    ) -> Result<Ending, Ending> {
        let BatchOptions { input, solver, .. } = &self.window.plan.options;
        let board = game.open(tab).await?;
        let mut talk = Talk::new(String::new(), &board);
        let to_solve = board.clone();
        let hunt = in_background(solver, move |given| (talk.add_chosen(&to_solve, given), talk));
        let ((solution, chosen), talk) = timed(&mut game.attempt.timings.solve, hunt).await;
        if !talk.note.is_empty() {
            tracing::info!("{}", talk.note);
        }
        game.attempt.solver = Some(SolveOptions { time_limit: solver.time_limit, ..chosen });
        let answer = game.check(tab, &board, solution);

        let show = show.insert(Show::new(self.demo.clone(), board.clone(), talk, *input));
        show.replay(tab, game, answer.as_deref().unwrap_or_default()).await?;
        game.submit(tab, &board, &answer?, *input).await
    }
}
