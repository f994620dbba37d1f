//! The worker that plays a game before an audience.

mod animation;
mod defence;
mod options;
mod show;

pub use defence::warn_of_a_loss;
use defence::{PassedOver, should_pass_over};
use lightup_core::{Board, Solution, SolveOptions};
use lightup_lab::lesson::{Depth, Talk};
pub use options::{DemoOptions, Speed};
use show::Show;
use tokio::time::Instant;

use crate::play::{Ending, Game, in_background, keep_evidence};
use crate::run::{AttemptRunner, ManagedBrowser, RealBrowser};
use crate::site::{GamePage, GameStep, Tab};

/// A story ends so long after its game began. That leaves the rest of a minute for the browser to
/// start, for the clicks and for the verdict.
const STORY_SECONDS: f32 = 46.0;

pub struct Presenter<'a> {
    window: RealBrowser<'a>,
    demo: &'a DemoOptions,
    passed_over: PassedOver,
}

impl AttemptRunner for Presenter<'_> {
    fn browser(&mut self) -> &mut impl ManagedBrowser {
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

impl<'a> Presenter<'a> {
    pub fn new(window: RealBrowser<'a>, demo: &'a DemoOptions) -> Self {
        Self { window, demo, passed_over: PassedOver::default() }
    }

    /// Opens a puzzle, and solves it for the audience. A defence may pass over some puzzles first.
    async fn find_a_hunt(
        &self,
        tab: &Tab<'_>,
        game: &mut Game<'_>,
        passed_over: &mut PassedOver,
    ) -> Result<(Board, Solution, Talk), Ending> {
        let plan = self.window.plan;
        let mut board = game.open(tab).await?;
        tab.begin(GameStep::Solving);
        loop {
            let to_solve = board.clone();
            let hunt = in_background(plan.solver(), move |given| {
                Talk::chosen(String::new(), &to_solve, given, Depth::Brief)
            });
            let (solution, talk) = hunt.await;
            if should_pass_over(game, &talk, &solution, plan)
                && let Some(caption) = passed_over.add_one()
            {
                tracing::info!("{caption}");
                let show = Show::new(self.demo.clone(), board, talk, plan.input());
                show.announce(tab, caption, plan.pause()).await?;
                board = game.replace(tab).await?;
            } else {
                return Ok((board, solution, talk));
            }
        }
    }

    /// The steps of any game, with the hunt shown between the check and the last clicks.
    async fn steps(
        &self,
        tab: &Tab<'_>,
        game: &mut Game<'_>,
        show: &mut Option<Show>,
        passed_over: &mut PassedOver,
    ) -> Result<Ending, Ending> {
        let plan = self.window.plan;
        let start = Instant::now();
        let (board, solution, mut talk) = self.find_a_hunt(tab, game, passed_over).await?;
        talk.story.fit_into(STORY_SECONDS - start.elapsed().as_secs_f32());
        // The record is of the run that is shown, and not of the seeds that were tried first.
        game.attempt.timings.solve = solution.elapsed.as_micros() as f64 / 1000.0;
        if let Some(remark) = passed_over.remark() {
            talk.story.scenes[0].add_note(&remark);
        }
        let note = &talk.story.scenes[0].note;
        if !note.is_empty() {
            tracing::info!("{note}");
        }
        let time_limit = plan.solver().time_limit;
        game.attempt.solver = Some(SolveOptions { time_limit, ..talk.options.clone() });
        let answer = game.check(tab, &board, solution);

        tab.begin(GameStep::Presenting);
        let show = show.insert(Show::new(self.demo.clone(), board.clone(), talk, plan.input()));
        show.replay(tab, game, answer.as_deref().unwrap_or_default()).await?;
        game.submit(tab, &board, &answer?, plan.input()).await
    }
}
