//! Playing a story in the browser: the panel, the pointer, the clicks and the recording.

use std::io;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::animation::Animation;
use super::options::RecordError;
use super::story::READ;
use super::{DemoOptions, Phase, Scene, Story};
use crate::browser::{BrowserError, Button};
use crate::play::{Outcome, Record};
use crate::puzzle::{Board, Pos};
use crate::site::{Input, SiteError, Tab};

const SCRIPT: &str =
    concat!(include_str!("stage.js"), include_str!("overlay.js"), include_str!("panel.js"));
const POLL: Duration = Duration::from_millis(40);
/// In a recording, time shorter than this goes to the next frame, and the pointer gets a frame this often.
const FRAME: Duration = Duration::from_millis(80);

/// What the presenter has asked for with the panel's buttons.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Order {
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
    owed: Duration,
}

impl Show {
    pub fn new(
        options: DemoOptions,
        board: Board,
        story: Story,
        input: Input,
        headless: bool,
    ) -> Self {
        let live = !headless || options.gif.is_none();
        Self {
            options,
            board,
            story,
            input,
            live,
            animation: Ok(Animation::default()),
            owed: Duration::ZERO,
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
            self.pass(tab, self.options.speed.scale(0.4)).await?;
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
            let mut order =
                if scene.seconds >= READ { self.pass(tab, half).await? } else { Order::Play };
            let rest = if scene.seconds >= READ { half } else { 2 * half };
            let mut unplayed = &scenes[index..];
            if order != Order::Skip {
                self.make_moves(tab, scene).await?;
                unplayed = &unplayed[1..];
                if order != Order::Step {
                    order = self.pass(tab, rest).await?;
                }
            }
            if order == Order::Skip {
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
        tab: Option<Tab<'_>>,
        record: &Record,
    ) -> Result<(), RecordError> {
        if let Some(tab) = tab
            && let Err(error) = self.show_verdict(&tab, record).await
        {
            tracing::warn!("the demo could not show its verdict: {error}");
        }
        let Some(path) = self.options.gif else { return Ok(()) };
        match self.animation.and_then(Animation::finish).and_then(|gif| std::fs::write(&path, gif))
        {
            Ok(()) => {
                tracing::info!("The animation is in {}", path.display());
                Ok(())
            }
            Err(cause) => Err(RecordError { path, cause }),
        }
    }

    async fn show_verdict(&mut self, tab: &Tab<'_>, record: &Record) -> Result<(), SiteError> {
        let lead = match record.outcome {
            Outcome::Won => "Won! The site says:",
            Outcome::Rejected => "Not won. The site says:",
            _ => "Not won:",
        };
        let solver =
            record.solved_by.map(|solver| format!("\nSolved by: {solver}")).unwrap_or_default();
        let say = format!("{lead}\n“{}”{solver}", record.message);
        self.set_stage(tab).await?;
        self.draw(
            tab,
            &Scene { note: self.story.advice.clone(), ..Scene::new(Phase::Verdict, 0.0, say) },
        )
        .await?;
        Ok(self.film(tab, self.options.speed.scale(2.0 * READ).max(FRAME)).await?)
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
            self.film(tab, time / frames).await?;
            if self.live {
                tokio::time::sleep_until(start + time / frames).await;
            }
        }
        Ok(())
    }

    /// Lets `time` go by, or as long as the presenter says, and returns what ended the wait.
    async fn pass(&mut self, tab: &Tab<'_>, time: Duration) -> Result<Order, SiteError> {
        let end = Instant::now() + if self.live { time } else { Duration::ZERO };
        self.film(tab, time).await?;
        loop {
            // This also declines a consent dialog that has come up meanwhile.
            if !tab.is_in_game().await? {
                return Ok(Order::Play);
            }
            let left = end.saturating_duration_since(Instant::now());
            match self.call(tab, "order", json!([])).await? {
                Order::Play if !left.is_zero() => sleep(left.min(POLL)).await,
                Order::Wait => sleep(POLL).await,
                order => return Ok(order),
            }
        }
    }

    /// Adds the view to the recording, if there is one, to stay up for `time`.
    async fn film(&mut self, tab: &Tab<'_>, time: Duration) -> Result<(), BrowserError> {
        self.owed += time;
        if let (Some(_), Ok(animation), true) =
            (&self.options.gif, &mut self.animation, self.owed >= FRAME / 2)
            && let Err(error) = animation.add(tab.view().await?, std::mem::take(&mut self.owed))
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
