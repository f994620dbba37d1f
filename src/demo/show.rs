//! Playing a story in the browser: the panel, the pointer, the clicks and the recording.

use std::io;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::animation::Animation;
use super::story::READ;
use super::{DemoOptions, Phase, Scene, Story};
use crate::browser::{BrowserError, Button};
use crate::files::{Output, WriteError};
use crate::puzzle::{Board, Pos};
use crate::records::Outcome;
use crate::site::{Input, SiteError, Tab};
use crate::solver::SolvedBy;

const SCRIPT: &str =
    concat!(include_str!("stage.js"), include_str!("overlay.js"), include_str!("panel.js"));
const POLL: Duration = Duration::from_millis(40);
/// In a recording, time shorter than this goes to the next frame, and the pointer gets a frame this often.
const FRAME: Duration = Duration::from_millis(80);

/// What the presenter has asked for with the panel's buttons.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Control {
    Play,
    Wait,
    Step,
    Skip,
}

/// One game's demo.
pub struct Show {
    options: DemoOptions,
    board: Board,
    story: Story,
    input: Input,
    /// Whether time must really pass. A headless recording only notes it.
    live: bool,
    animation: io::Result<Animation>,
    /// Time that no frame has been given yet.
    pending_time: Duration,
}

impl Show {
    pub fn new(options: DemoOptions, board: Board, story: Story, input: Input) -> Self {
        let live = !options.headless || options.gif.is_none();
        Self {
            options,
            board,
            story,
            input,
            live,
            animation: Ok(Animation::default()),
            pending_time: Duration::ZERO,
        }
    }

    /// Plays the story, clicks included, and leaves the pointer on Done. `answer` is empty if
    /// there is none.
    pub async fn replay(&mut self, tab: &Tab<'_>, answer: &[Pos]) -> Result<(), SiteError> {
        // The story starts from an empty board, whatever a saved game has left.
        tab.place(&self.board, &[], self.input).await?;
        tab.clear_crosses(&self.board, self.input).await?;
        self.set_stage(tab).await?;

        let scenes: Vec<Scene> =
            self.story.scenes.iter().chain(&self.story.clicks).cloned().collect();
        for chapter in scenes.chunk_by(|a, b| a.phase.chapter() == b.phase.chapter()) {
            if !self.play_chapter(tab, chapter).await? {
                return Ok(());
            }
        }
        if answer.is_empty() {
            return Ok(());
        }
        if tab.place(&self.board, answer, self.input).await.is_err() {
            // The page may work out cells from a zoom of its own, and not expect the demo's.
            self.call::<()>(tab, "unzoom", json!([])).await?;
            tab.place(&self.board, answer, self.input).await?;
        }
        if tab.is_in_game().await? {
            self.draw(tab, &Scene::new(Phase::Clicking, 0.0, "Every lamp is in. Now for Done."))
                .await?;
            self.travel(tab, None, 0.6).await?;
            self.wait(tab, self.options.speed.scale(0.4)).await?;
        }
        Ok(())
    }

    /// Says whether the game is still on the page, which may press Done by itself.
    async fn play_chapter(&mut self, tab: &Tab<'_>, scenes: &[Scene]) -> Result<bool, SiteError> {
        for (index, scene) in scenes.iter().enumerate() {
            if !tab.is_in_game().await? {
                return Ok(false);
            }
            self.draw(tab, scene).await?;
            // A move that is explained comes in the middle of its time, after the sentence is seen.
            let half = self.options.speed.scale(scene.seconds / 2.0);
            let mut control =
                if scene.seconds >= READ { self.wait(tab, half).await? } else { Control::Play };
            let rest = if scene.seconds >= READ { half } else { 2 * half };
            let mut unplayed = &scenes[index..];
            if control != Control::Skip {
                self.make_moves(tab, scene).await?;
                unplayed = &unplayed[1..];
                if control != Control::Step {
                    control = self.wait(tab, rest).await?;
                }
            }
            if control == Control::Skip {
                let all = |moves: fn(&Scene) -> &Vec<Pos>| {
                    unplayed.iter().flat_map(moves).copied().collect::<Vec<Pos>>()
                };
                tab.click(&self.board, &all(|scene| &scene.crosses), Button::Right, self.input)
                    .await?;
                tab.click(&self.board, &all(|scene| &scene.lamps), Button::Left, self.input)
                    .await?;
                break;
            }
        }
        Ok(true)
    }

    async fn make_moves(&mut self, tab: &Tab<'_>, scene: &Scene) -> Result<(), SiteError> {
        for &lamp in &scene.lamps {
            self.travel(tab, Some(lamp), scene.travel).await?;
            tab.click(&self.board, &[lamp], Button::Left, self.input).await?;
        }
        if let Some(&cross) = scene.crosses.first() {
            self.travel(tab, Some(cross), scene.travel / 2.0).await?;
            tab.click(&self.board, &scene.crosses, Button::Right, self.input).await?;
        }
        Ok(())
    }

    /// Shows the verdict, and saves the recording.
    pub async fn finish(
        mut self,
        tab: &Tab<'_>,
        outcome: Outcome,
        message: &str,
        solved_by: Option<SolvedBy>,
    ) -> Result<(), WriteError> {
        if !tab.session.is_lost()
            && let Err(error) = self.show_verdict(tab, outcome, message, solved_by).await
        {
            tracing::warn!("the demo could not show its verdict: {error}");
        }
        let Some(path) = self.options.gif else { return Ok(()) };
        let gif = self.animation.and_then(Animation::finish);
        Output::Animation.write(&path, gif.map_err(Output::Animation.error(&path))?)?;
        tracing::info!("The animation is in {}", path.display());
        Ok(())
    }

    async fn show_verdict(
        &mut self,
        tab: &Tab<'_>,
        outcome: Outcome,
        message: &str,
        solved_by: Option<SolvedBy>,
    ) -> Result<(), SiteError> {
        let lead = match outcome {
            Outcome::Won => "Won! The site says:",
            Outcome::Rejected => "Not won. The site says:",
            _ => "Not won:",
        };
        let solver = solved_by.map(|solver| format!("\nSolved by: {solver}")).unwrap_or_default();
        let say = format!("{lead}\n“{message}”{solver}");
        self.set_stage(tab).await?;
        self.draw(
            tab,
            &Scene { note: self.story.advice.clone(), ..Scene::new(Phase::Verdict, 0.0, say) },
        )
        .await?;
        Ok(self.capture_frame(tab, self.options.speed.scale(2.0 * READ).max(FRAME)).await?)
    }

    async fn set_stage(&self, tab: &Tab<'_>) -> Result<(), SiteError> {
        let assets = json!({ "css": include_str!("demo.css"), "html": include_str!("panel.html") });
        Ok(self.call(tab, "open", json!([assets, self.board.width(), self.story.curve])).await?)
    }

    async fn draw(&self, tab: &Tab<'_>, scene: &Scene) -> Result<(), BrowserError> {
        self.call(tab, "draw", json!([scene, scene.phase.explained()])).await
    }

    /// Moves the visible pointer to a cell, or to Done.
    async fn travel(
        &mut self,
        tab: &Tab<'_>,
        to: Option<Pos>,
        seconds: f32,
    ) -> Result<(), BrowserError> {
        let time = self.options.speed.scale(seconds);
        if self.options.gif.is_none() {
            self.call::<()>(tab, "point", json!([to, 1.0, time.as_millis()])).await?;
            sleep(time).await;
            return Ok(());
        }
        let frames = (time.div_duration_f32(FRAME) as u32).clamp(1, 6);
        for left in (1..=frames).rev() {
            let start = Instant::now();
            self.call::<()>(tab, "point", json!([to, 1.0 / f64::from(left), 0])).await?;
            self.capture_frame(tab, time / frames).await?;
            if self.live {
                tokio::time::sleep_until(start + time / frames).await;
            }
        }
        Ok(())
    }

    /// Lets `time` go by, or as long as the presenter says, and returns what ended the wait.
    async fn wait(&mut self, tab: &Tab<'_>, time: Duration) -> Result<Control, SiteError> {
        let end = Instant::now() + if self.live { time } else { Duration::ZERO };
        self.capture_frame(tab, time).await?;
        loop {
            // This also declines a consent dialog that has come up meanwhile.
            if !tab.is_in_game().await? {
                return Ok(Control::Play);
            }
            let left = end.saturating_duration_since(Instant::now());
            match self.call(tab, "control", json!([])).await? {
                Control::Play if !left.is_zero() => sleep(left.min(POLL)).await,
                Control::Wait => sleep(POLL).await,
                control => return Ok(control),
            }
        }
    }

    /// Adds the view to the recording, if there is one, to stay up for `time`.
    async fn capture_frame(&mut self, tab: &Tab<'_>, time: Duration) -> Result<(), BrowserError> {
        self.pending_time += time;
        if let (Some(_), Ok(animation), true) =
            (&self.options.gif, &mut self.animation, self.pending_time >= FRAME / 2)
            && let Err(error) =
                animation.add(tab.view().await?, std::mem::take(&mut self.pending_time))
        {
            self.animation = Err(error);
        }
        Ok(())
    }

    /// Calls a method of stage.js.
    async fn call<T: DeserializeOwned>(
        &self,
        tab: &Tab<'_>,
        method: &str,
        args: Value,
    ) -> Result<T, BrowserError> {
        tab.call_through(SCRIPT, "demoStage(page)", method, args).await
    }
}
