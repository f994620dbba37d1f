//! The worker that plays a game before an audience.

mod animation;
mod defence;
mod options;
mod show;

use defence::look_for_a_win;
use lightup_core::{SolveOptions, Solver};
use lightup_lab::lesson::{Depth, Talk};
pub use options::{DemoOptions, Speed};
use show::Show;

use crate::play::{Ending, Game, in_background, keep_evidence};
use crate::run::{BrowserWindow, Window, Worker};
use crate::site::{GamePage, GameStep, Tab};

pub struct Presenter<'a> {
    pub window: BrowserWindow<'a>,
    pub demo: &'a DemoOptions,
    /// The puzzles that were left for one that `thesis` wins, in all attempts.
    pub passed_over: u64,
}

impl Worker for Presenter<'_> {
    fn window(&mut self) -> &mut impl Window {
        &mut self.window
    }

    async fn attempt(&mut self, mut game: Game<'_>) {
        let tab = self.window.tab();
        let mut show = None;
        let mut passed_over = self.passed_over;
        let steps = self.steps(&tab, &mut game, &mut show, &mut passed_over);
        let ending = steps.await.unwrap_or_else(|early| early);
        self.passed_over = passed_over;
        game.end(&tab, ending).await;
        let attempt = game.attempt;
        if let Some(show) = &show {
            if let (Ending::Verdict(_), Some(solution)) = (&attempt.ending, &attempt.solution) {
                tab.await_lamps(&solution.lamps).await;
            }
            let _ = show.hide(&tab).await;
        }
        keep_evidence(&tab, attempt, self.window.plan.keep_screenshots()).await;
        if let Some(show) = show {
            // A presenter who closes the window does not want another.
            attempt.is_final = tab.session.is_lost();
            attempt.unsaved = show.finish(&tab, &attempt.ending).await.err();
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
        passed_over: &mut u64,
    ) -> Result<Ending, Ending> {
        let plan = self.window.plan;
        let solver = plan.solver();
        let mut board = game.open(tab).await?;
        tab.begin(GameStep::Solving);
        let mut search = None;
        if solver.solver == Solver::Thesis {
            search = look_for_a_win(plan, tab, game, &mut board, passed_over).await?;
        }
        let to_solve = board.clone();
        let hunt = in_background(solver, move |given| {
            Talk::chosen(String::new(), &to_solve, given, Depth::Brief)
        });
        let (solution, mut talk) = hunt.await;
        // The record is of the run that is shown, and not of the seeds that were tried first.
        game.attempt.timings.solve = solution.elapsed.as_micros() as f64 / 1000.0;
        talk.story.scenes[0].add_note(search);
        let note = &talk.story.scenes[0].note;
        if !note.is_empty() {
            tracing::info!("{note}");
        }
        let time_limit = solver.time_limit;
        game.attempt.solver = Some(SolveOptions { time_limit, ..talk.options.clone() });
        let answer = game.check(tab, &board, solution);

        tab.begin(GameStep::Presenting);
        let show = show.insert(Show::new(self.demo.clone(), board.clone(), talk, plan.input()));
        show.replay(tab, game, answer.as_deref().unwrap_or_default()).await?;
        game.submit(tab, &board, &answer?, plan.input()).await
    }
}
