//! `play --demo`: plays a real game before an audience, with the solver's search drawn over the
//! site's page.
//!
//! [`Presenter`] takes the place of the ordinary code for one attempt at a game. It opens the
//! puzzle, and solves it into a [`Talk`], whose *story* is a list of scenes. `show` plays those
//! scenes in the browser and clicks the answer in. `stage.js` makes room for them on the page, and
//! `animation` records them as a GIF. `defence` has the extra rules for the solver `thesis`, and
//! `options` has the settings.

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

/// The story should end this many seconds after the attempt began. The whole demo should take a
/// minute, and the rest is for starting the browser, for the clicks and for the verdict.
const STORY_SECONDS: f32 = 46.0;

/// Runs each attempt at a game as a demo.
pub struct Presenter<'a> {
    browser: RealBrowser<'a>,
    demo: &'a DemoOptions,
    passed_over: PassedOver,
}

impl AttemptRunner for Presenter<'_> {
    fn browser(&mut self) -> &mut impl ManagedBrowser {
        &mut self.browser
    }

    async fn attempt(&mut self, mut game: Game<'_>) {
        let tab = self.browser.tab();
        // `show` is set as soon as the scenes start, so that it is there even if a later step
        // fails.
        let mut show = None;
        let mut passed_over = self.passed_over;
        let ending = match self.play(&tab, &mut game, &mut show, &mut passed_over).await {
            Ok(ending) | Err(ending) => ending,
        };
        self.passed_over = passed_over;
        game.end(&tab, ending).await;

        // The screenshot for the record must show the site alone, so the demo is hidden for it.
        let attempt = game.attempt;
        if let Some(show) = &show {
            if let (Ending::Verdict(_), Some(solution)) = (&attempt.ending, &attempt.solution) {
                tab.await_lamps(&solution.lamps).await;
            }
            let _ = show.hide(&tab).await;
        }
        keep_evidence(&tab, attempt, self.browser.plan.keep_screenshots()).await;

        if let Some(show) = show {
            // If the user has closed the window, a retry must not open a new one.
            attempt.is_final = tab.session.is_lost();
            attempt.unsaved = show.finish(&tab, &attempt.ending).await.err();
        }
        attempt.step_log = tab.step_log();
    }
}

impl<'a> Presenter<'a> {
    pub fn new(browser: RealBrowser<'a>, demo: &'a DemoOptions) -> Self {
        Self { browser, demo, passed_over: PassedOver::default() }
    }

    /// Opens a puzzle, solves it, and prepares its scenes. With the solver `thesis`, this may first
    /// skip some puzzles that would make a poor demo.
    async fn open_and_solve(
        &self,
        tab: &Tab<'_>,
        game: &mut Game<'_>,
        passed_over: &mut PassedOver,
    ) -> Result<(Board, Solution, Talk), Ending> {
        let plan = self.browser.plan;
        let mut board = game.open(tab).await?;
        tab.begin(GameStep::Solving);
        loop {
            let to_solve = board.clone();
            let solving = in_background(plan.solver(), move |given| {
                Talk::with_demo_settings(String::new(), &to_solve, given, Depth::Brief)
            });
            let (solution, talk) = solving.await;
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

    /// Plays one attempt: solves the puzzle, shows the search, and submits the answer. An `Err` is
    /// the ending of an attempt that stopped early.
    async fn play(
        &self,
        tab: &Tab<'_>,
        game: &mut Game<'_>,
        show: &mut Option<Show>,
        passed_over: &mut PassedOver,
    ) -> Result<Ending, Ending> {
        let plan = self.browser.plan;
        let start = Instant::now();
        let (board, solution, mut talk) = self.open_and_solve(tab, game, passed_over).await?;
        talk.story.fit_into(STORY_SECONDS - start.elapsed().as_secs_f32());
        if let Some(remark) = passed_over.remark() {
            talk.story.scenes[0].add_note(&remark);
        }
        let note = &talk.story.scenes[0].note;
        if !note.is_empty() {
            tracing::info!("{note}");
        }

        // The record gets the time and the settings of the search that is shown, without the other
        // seeds that were tried to find it.
        game.attempt.timings.solve = solution.elapsed.as_micros() as f64 / 1000.0;
        let time_limit = plan.solver().time_limit;
        game.attempt.solver = Some(SolveOptions { time_limit, ..talk.options.clone() });
        let answer = game.check(tab, &board, solution);

        tab.begin(GameStep::Presenting);
        let show = show.insert(Show::new(self.demo.clone(), board.clone(), talk, plan.input()));
        // The search is shown even if it found no answer. That failure is returned afterwards.
        let lamps = answer.as_deref().unwrap_or_default();
        show.replay(tab, game, lamps).await?;
        game.submit(tab, &board, &answer?, plan.input()).await
    }
}
