//! Shows the scenes of a solver's search over a real game, clicks the answer in, and records a GIF.
//!
//! The *player* is the lesson's script, which draws scenes. This file injects it into the site's
//! page, together with `stage.js`, which makes room for it there. The bot decides when a scene's
//! time is up, because it must click and take screenshots in between. The user can also pause or
//! change the scene with the keyboard, so the bot polls the player's state.

use std::io;
use std::time::Duration;

use lightup_core::{Board, Pos};
use lightup_lab::lesson::{PLAYER_HTML, PLAYER_SCRIPT, Phase, READING_SECONDS, Scene, Talk};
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

/// How often the bot asks the player for its state.
const POLL: Duration = Duration::from_millis(40);
/// The shortest frame of a recording. A shorter one is left out, and the next frame gets its time.
const MIN_FRAME: Duration = Duration::from_millis(40);
/// The answer's lamps are clicked in groups, with a scene for each. This is the most groups.
const CLICKING_SCENES: usize = 6;
const CLICKING_SCENE_SECONDS: f32 = 0.3;
/// The least time for which the caption of a skipped puzzle is shown.
const ANNOUNCEMENT_SECONDS: f32 = 2.0;

/// How the player starts.
#[derive(Clone, Copy, PartialEq)]
enum Pace {
    /// The player starts on the first scene, and the bot advances it.
    Driven,
    /// The player starts on the last scene, and stays there unless the user presses a key.
    AtRest,
}

/// The state that the player reports, which the user can change with the keyboard.
#[derive(Deserialize)]
struct PlayerState {
    /// The index of the scene that is showing.
    cursor: usize,
    playing: bool,
    speed: f32,
}

/// The demo of one puzzle.
pub struct Show {
    options: DemoOptions,
    board: Board,
    /// The scenes to show, and the data that they need.
    talk: Talk,
    /// How the bot clicks on the site's board.
    input: Input,
    /// The recording so far, or the error that ended it, which is reported after the game.
    animation: io::Result<Animation>,
    /// The time of the frames that were too short to record, which is added to the next frame.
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

    /// Adds a scene at the end, which keeps the panel and the chart of the scene before it.
    fn append(&mut self, scene: Scene) {
        let scenes = &mut self.talk.story.scenes;
        let last = &scenes[scenes.len() - 1];
        scenes.push(Scene { evaluations: last.evaluations, panel: last.panel.clone(), ..scene });
    }

    /// Shows the title scene with this `caption`, for a puzzle that is being skipped.
    ///
    /// The caption stays for `pause`, which is the wait before the next request to the site, or for
    /// longer if it needs that to be read.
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
            // This call also declines any consent dialog, which would cover the caption.
            tab.is_in_game().await?;
            sleep(POLL).await;
        }
        Ok(self.hide(tab).await?)
    }

    /// Plays all the scenes, and then clicks the lamps of `answer` into the site's board. If the
    /// solver found no answer, `answer` is empty.
    pub async fn replay(
        &mut self,
        tab: &Tab<'_>,
        game: &mut Game<'_>,
        answer: &[Pos],
    ) -> Result<(), SiteError> {
        self.append_clicking_scenes(answer);
        // The site may have restored a saved game, so remove all lamps from its board first.
        game.click(tab, &self.board, &[], self.input).await?;
        self.open(tab, Pace::Driven).await?;

        let mut index = 0;
        let mut lamps_placed = 0;
        loop {
            // If the user goes back to an earlier scene, the lamps that are placed stay.
            let lamps = &self.scenes()[index].clicks;
            if lamps.len() > lamps_placed {
                lamps_placed = lamps.len();
                self.place_lamps(tab, game, lamps).await?;
            }
            match self.play_scene(tab, index).await? {
                Some(next) => index = next,
                None => return Ok(()),
            }
        }
    }

    /// Adds the scenes in which the answer is clicked in. Each has one more group of its lamps.
    fn append_clicking_scenes(&mut self, answer: &[Pos]) {
        let group_size = answer.len().div_ceil(CLICKING_SCENES).max(1);
        let mut lamps = Vec::new();
        for group in answer.chunks(group_size) {
            lamps.extend_from_slice(group);
            let say = format!("{} of {} lamps.", lamps.len(), answer.len());
            let scene = Scene::new(Phase::Clicking, "Clicking the answer in", say);
            self.append(Scene { clicks: lamps.clone(), seconds: CLICKING_SCENE_SECONDS, ..scene });
        }
    }

    /// Clicks until `lamps` are on the site's board.
    async fn place_lamps(
        &self,
        tab: &Tab<'_>,
        game: &mut Game<'_>,
        lamps: &[Pos],
    ) -> Result<(), SiteError> {
        match game.click(tab, &self.board, lamps, self.input).await {
            Ok(_) => Ok(()),
            // The demo has zoomed the board, which can make the site attribute a click to the wrong
            // cell. So undo the zoom, and try once more.
            Err(SiteError::Covered { .. } | SiteError::ClicksIgnored { .. }) => {
                self.call::<()>(tab, "unzoom", json!([])).await?;
                game.click(tab, &self.board, lamps, self.input).await?;
                Ok(())
            }
            Err(error) => Err(error),
        }
    }

    /// Shows the scene at `index` until its time is up, or until the user goes to another scene.
    ///
    /// Returns the index of the scene that the player shows next. Returns `None` if the last scene
    /// is over, or if the game or the player has disappeared from the page.
    async fn play_scene(
        &mut self,
        tab: &Tab<'_>,
        index: usize,
    ) -> Result<Option<usize>, SiteError> {
        let start = Instant::now();
        if self.options.gif.is_some() {
            self.record_scene(tab, index).await?;
        }

        let scene = &self.scenes()[index];
        let last_index = self.scenes().len() - 1;
        // After the last click, the answer is submitted even if the user has paused.
        let can_pause = !(index == last_index && scene.phase == Phase::Clicking);
        loop {
            let Some(player) = self.player_state(tab).await? else { return Ok(None) };
            if player.cursor != index {
                return Ok(Some(player.cursor.min(last_index)));
            }

            let seconds_shown = start.elapsed().as_secs_f32() * player.speed;
            let has_time_left = self.runs_in_real_time() && seconds_shown < scene.seconds;
            let is_paused = can_pause && !player.playing;
            if has_time_left || is_paused {
                sleep(POLL).await;
            } else if index == last_index {
                return Ok(None);
            } else {
                // The next poll finds the player on its new scene.
                self.call::<()>(tab, "advance", json!([index])).await?;
            }
        }
    }

    /// Returns the player's state, or `None` if the page no longer has the game or the player.
    async fn player_state(&self, tab: &Tab<'_>) -> Result<Option<PlayerState>, SiteError> {
        // This call also declines any consent dialog that has appeared meanwhile.
        if !tab.is_in_game().await? {
            return Ok(None);
        }
        Ok(self.call(tab, "state", json!([])).await?)
    }

    /// Returns whether the scenes must take their real time. A headless recording has no audience,
    /// so it runs without waiting, and just writes each duration into the GIF.
    fn runs_in_real_time(&self) -> bool {
        let is_headless_recording = self.options.headless && self.options.gif.is_some();
        !is_headless_recording
    }

    /// Adds the scene at `index` to the recording. A screenshot is too slow to capture a running
    /// animation, so the player is frozen at each frame in turn.
    async fn record_scene(&mut self, tab: &Tab<'_>, index: usize) -> Result<(), BrowserError> {
        let scene = &self.scenes()[index];
        let frames = scene.frames_to_record();
        let frame_time = self.options.speed.scale(scene.motion) / frames as u32;
        let time_at_rest = self.options.speed.scale((scene.seconds - scene.motion).max(0.0));
        for frame in 1..=frames {
            let next_frame_at = Instant::now() + frame_time;
            let progress = frame as f32 / frames as f32;
            self.call::<()>(tab, "pose", json!([progress])).await?;

            // The last frame also stays for the rest of the scene's time.
            let duration = if frame < frames { frame_time } else { frame_time + time_at_rest };
            self.capture_frame(tab, duration).await?;
            if self.runs_in_real_time() {
                sleep_until(next_frame_at).await;
            }
        }
        Ok(())
    }

    /// Takes the player off the page, so that a screenshot shows the site alone.
    pub async fn hide(&self, tab: &Tab<'_>) -> Result<(), BrowserError> {
        self.call(tab, "close", json!([])).await
    }

    /// Shows how the game ended, and saves the recording if there is one. Only a failure to save is
    /// returned as an error.
    pub async fn finish(mut self, tab: &Tab<'_>, ending: &Ending) -> Result<(), WriteError> {
        self.append(self.verdict_scene(ending));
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

    /// Returns the last scene, which says whether the game was won, and repeats who solved it.
    fn verdict_scene(&self, ending: &Ending) -> Scene {
        let outcome = ending.outcome();
        let message = ending.message();
        let title = if outcome == Outcome::Won { "Won!" } else { "Not won" };
        let note = match outcome {
            Outcome::Won | Outcome::Rejected => format!("The site says: “{message}”"),
            _ => format!("Because {message}."),
        };
        let say = match self.scenes().iter().find(|scene| scene.phase == Phase::Answer) {
            Some(answer) => format!("{}. {}", answer.title, answer.say),
            None => String::new(),
        };
        Scene { note, ..Scene::new(Phase::Verdict, title, say) }
    }

    /// Opens the player on its last scene, and adds that to the recording.
    async fn show_verdict(&mut self, tab: &Tab<'_>) -> Result<(), BrowserError> {
        self.open(tab, Pace::AtRest).await?;
        self.capture_frame(tab, self.options.speed.scale(3.0 * READING_SECONDS).max(MIN_FRAME))
            .await
    }

    /// Injects the player into the site's page, with all the scenes.
    async fn open(&self, tab: &Tab<'_>, pace: Pace) -> Result<(), BrowserError> {
        let speed = self.options.speed.factor();
        // A still player hides its buttons, and does not animate by itself.
        let still = self.options.gif.is_some();
        let mode = json!({ "speed": speed, "still": still, "driven": pace == Pace::Driven });
        let script = [PLAYER_SCRIPT, include_str!("stage.js")].concat();
        tab.call_through(&script, "demoStage(page)", "open", json!([PLAYER_HTML, self.talk, mode]))
            .await
    }

    /// Takes a screenshot, and adds it to the recording for `duration`. This does nothing if the
    /// demo is not being recorded.
    async fn capture_frame(
        &mut self,
        tab: &Tab<'_>,
        duration: Duration,
    ) -> Result<(), BrowserError> {
        self.pending_time += duration;
        if self.options.gif.is_none() || self.pending_time < MIN_FRAME {
            return Ok(());
        }
        let Ok(animation) = &mut self.animation else { return Ok(()) };

        let screenshot = tab.view().await?;
        let duration = std::mem::take(&mut self.pending_time);
        if let Err(error) = animation.add(screenshot, duration) {
            self.animation = Err(error);
        }
        Ok(())
    }

    /// Calls a method of `window.lightupDemo`, the object that [`Self::open`] put on the page. If
    /// that object is gone, the result is JSON's `null`.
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
