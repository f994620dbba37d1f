//! The player over a real game: the bot keeps its time, clicks the lamps in, and records it.

use std::io;
use std::time::Duration;

use lightup_core::{Board, Pos};
use lightup_lab::lesson::{PLAYER_HTML, PLAYER_SCRIPT, Phase, READ, Scene, Talk};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, sleep_until};

use super::animation::Animation;
use super::options::DemoOptions;
use crate::browser::BrowserError;
use crate::cli::output::write_named;
use crate::files::{Output, WriteError};
use crate::play::{Ending, Game};
use crate::records::Outcome;
use crate::site::{Input, SiteError, Tab};

const POLL: Duration = Duration::from_millis(40);
/// In a recording, time shorter than this goes to the next frame.
const MIN_FRAME: Duration = Duration::from_millis(40);
/// The lamps are clicked in over this many scenes at most.
const CLICKING_SCENES: usize = 6;
const ANNOUNCEMENT_SECONDS: f32 = 2.0;

/// Who moves the player on from scene to scene.
#[derive(Clone, Copy, PartialEq)]
enum Pace {
    /// The bot does, from the first scene.
    Driven,
    /// It opens on the last scene, and only the presenter does.
    AtRest,
}

/// Where the presenter has the player.
#[derive(Deserialize)]
struct PlayerState {
    cursor: usize,
    playing: bool,
    speed: f32,
}

/// One game's demo.
pub struct Show {
    options: DemoOptions,
    board: Board,
    talk: Talk,
    input: Input,
    animation: io::Result<Animation>,
    /// Time that no frame has been given yet.
    pending_time: Duration,
}

impl Show {
    pub fn new(options: DemoOptions, board: Board, talk: Talk, input: Input) -> Self {
        let animation = Ok(Animation::default());
        Self { options, board, talk, input, animation, pending_time: Duration::ZERO }
    }

    fn scenes(&self) -> &[Scene] {
        &self.talk.story.scenes
    }

    /// Adds a scene after the solver's, with the last one's panel still on show.
    fn append(&mut self, scene: Scene) {
        let scenes = &mut self.talk.story.scenes;
        let last = &scenes[scenes.len() - 1];
        scenes.push(Scene { evaluations: last.evaluations, panel: last.panel.clone(), ..scene });
    }

    /// Shows only the title, with this `caption`, for a puzzle that will not be played. It stays up
    /// for the `pause` that the site is due, or for longer if it takes longer to read.
    pub async fn announce(
        mut self,
        tab: &Tab<'_>,
        caption: String,
        pause: Duration,
    ) -> Result<(), SiteError> {
        self.talk.story.scenes.truncate(1);
        self.talk.story.scenes[0].say = caption;
        self.talk.story.scenes[0].note.clear();
        self.open(tab, Pace::AtRest).await?;
        let end = Instant::now() + pause.max(self.options.speed.scale(ANNOUNCEMENT_SECONDS));
        while Instant::now() < end {
            // A consent dialog would cover the caption, and this look at the page declines it.
            tab.is_in_game().await?;
            sleep(POLL).await;
        }
        Ok(self.hide(tab).await?)
    }

    /// Plays the story, and clicks `answer` in, which is empty if there is none.
    pub async fn replay(
        &mut self,
        tab: &Tab<'_>,
        game: &mut Game<'_>,
        answer: &[Pos],
    ) -> Result<(), SiteError> {
        let at_a_time = answer.len().div_ceil(CLICKING_SCENES).max(1);
        for clicked in
            (1..=answer.len().div_ceil(at_a_time)).map(|round| answer.len().min(round * at_a_time))
        {
            let say = format!("{clicked} of {} lamps.", answer.len());
            let scene = Scene::new(Phase::Clicking, "Clicking the answer in", say);
            self.append(Scene { clicks: answer[..clicked].to_vec(), seconds: 0.3, ..scene });
        }
        // The story starts from an empty board, whatever a saved game has left.
        game.click(tab, &self.board, &[], self.input).await?;
        self.open(tab, Pace::Driven).await?;

        let mut cursor = Some(0);
        let mut clicked = 0;
        while let Some(index) = cursor {
            let lamps = &self.scenes()[index].clicks;
            if lamps.len() > clicked {
                clicked = lamps.len();
                self.place(tab, game, lamps).await?;
            }
            cursor = self.wait(tab, index).await?;
        }
        Ok(())
    }

    async fn place(
        &self,
        tab: &Tab<'_>,
        game: &mut Game<'_>,
        lamps: &[Pos],
    ) -> Result<(), SiteError> {
        match game.click(tab, &self.board, lamps, self.input).await {
            // The page may work out cells from a zoom of its own, and not expect the demo's.
            Err(SiteError::Covered { .. } | SiteError::ClicksIgnored { .. }) => {
                self.call::<()>(tab, "unzoom", json!([])).await?;
                game.click(tab, &self.board, lamps, self.input).await.map(drop)
            }
            placed => placed.map(drop),
        }
    }

    /// Leaves a scene up for its time, or as long as the presenter says. Returns the next one, or
    /// `None` at the end, and if the page has left the game.
    async fn wait(&mut self, tab: &Tab<'_>, index: usize) -> Result<Option<usize>, SiteError> {
        let start = Instant::now();
        let seconds = self.scenes()[index].seconds;
        // A headless recording only notes the time.
        let is_live = !self.options.headless || self.options.gif.is_none();
        if self.options.gif.is_some() {
            self.record(tab, index, is_live).await?;
        }
        // Asking this also declines a consent dialog that has come up meanwhile.
        while tab.is_in_game().await? {
            let Some(player) = self.call::<Option<PlayerState>>(tab, "state", json!([])).await?
            else {
                break;
            };
            if player.cursor != index {
                return Ok(Some(player.cursor.min(self.scenes().len() - 1)));
            }
            let is_over = !is_live || start.elapsed().as_secs_f32() * player.speed >= seconds;
            let is_last = index + 1 == self.scenes().len();
            match is_over
                && (player.playing || is_last && self.scenes()[index].phase == Phase::Clicking)
            {
                true if is_last => break,
                true => self.call(tab, "advance", json!([index])).await?,
                false => sleep(POLL).await,
            }
        }
        Ok(None)
    }

    /// Adds a scene to the recording. A screenshot is too slow to catch the player in motion, so
    /// the player is stopped at each of the scene's pictures.
    async fn record(
        &mut self,
        tab: &Tab<'_>,
        index: usize,
        is_live: bool,
    ) -> Result<(), BrowserError> {
        let scene = &self.scenes()[index];
        let pictures = scene.pictures();
        let each = self.options.speed.scale(scene.motion) / pictures as u32;
        let at_rest = self.options.speed.scale((scene.seconds - scene.motion).max(0.0));
        for picture in 1..=pictures {
            let next = Instant::now() + each;
            self.call::<()>(tab, "pose", json!([picture as f32 / pictures as f32])).await?;
            self.capture_frame(tab, if picture < pictures { each } else { each + at_rest }).await?;
            if is_live {
                sleep_until(next).await;
            }
        }
        Ok(())
    }

    /// Takes the player off the page, so that a screenshot shows the site alone.
    pub async fn hide(&self, tab: &Tab<'_>) -> Result<(), BrowserError> {
        self.call(tab, "close", json!([])).await
    }

    /// Shows the verdict, and saves the recording.
    pub async fn finish(mut self, tab: &Tab<'_>, ending: &Ending) -> Result<(), WriteError> {
        let outcome = ending.outcome();
        let message = ending.message();
        let title = if outcome == Outcome::Won { "Won!" } else { "Not won" };
        let note = match outcome {
            Outcome::Won | Outcome::Rejected => format!("The site says: “{message}”"),
            _ => format!("Because {message}."),
        };
        let answer = self.scenes().iter().find(|scene| scene.phase == Phase::Answer);
        let say = answer.map(|answer| format!("{}. {}", answer.title, answer.say));
        self.append(Scene { note, ..Scene::new(Phase::Verdict, title, say.unwrap_or_default()) });
        if !tab.session.is_lost()
            && let Err(error) = self.show_verdict(tab).await
        {
            tracing::warn!("the demo could not show its verdict: {error}");
        }
        let Some(path) = self.options.gif else { return Ok(()) };
        let gif = self.animation.and_then(Animation::finish);
        let gif = gif.map_err(Output::Animation.error(&path))?;
        write_named(Output::Animation, &path, &gif)?;
        tracing::info!("The animation is in {}", path.display());
        Ok(())
    }

    async fn show_verdict(&mut self, tab: &Tab<'_>) -> Result<(), BrowserError> {
        self.open(tab, Pace::AtRest).await?;
        self.capture_frame(tab, self.options.speed.scale(3.0 * READ).max(MIN_FRAME)).await
    }

    async fn open(&self, tab: &Tab<'_>, pace: Pace) -> Result<(), BrowserError> {
        let speed = self.options.speed.factor();
        let still = self.options.gif.is_some();
        let mode = json!({ "speed": speed, "still": still, "driven": pace == Pace::Driven });
        let script = [PLAYER_SCRIPT, include_str!("stage.js")].concat();
        tab.call_through(&script, "demoStage(page)", "open", json!([PLAYER_HTML, self.talk, mode]))
            .await
    }

    /// Adds the view to the recording, if there is one, to stay up for `time`.
    async fn capture_frame(&mut self, tab: &Tab<'_>, time: Duration) -> Result<(), BrowserError> {
        self.pending_time += time;
        if let (Some(_), Ok(animation), true) =
            (&self.options.gif, &mut self.animation, self.pending_time >= MIN_FRAME)
            && let Err(error) =
                animation.add(tab.view().await?, std::mem::take(&mut self.pending_time))
        {
            self.animation = Err(error);
        }
        Ok(())
    }

    /// Calls a method of the stage that [`Self::open`] left on the page, if it is still there.
    async fn call<T: DeserializeOwned>(
        &self,
        tab: &Tab<'_>,
        method: &str,
        args: Value,
    ) -> Result<T, BrowserError> {
        let script = "return window.lightupDemo?.[arguments[0]](...arguments[1]) ?? null";
        tab.session.run(script, vec![method.into(), args]).await
    }
}
