//! The library's shortcut for playing one game. It runs a [`Batch`] that has just that game.

use std::path::PathBuf;
use std::time::Duration;

use lightup_core::{Level, SolveOptions};
use url::Url;

use super::batch::Batch;
use super::error::{ErrorKind, PlayError};
use super::options::{BatchOptions, Site};
use super::stop::StopHandle;
use crate::browser::{Browser, BrowserOptions};
use crate::records::{KeepScreenshots, Outcome, Record};

/// How long [`play()`] waits for a site that has gone down.
const MAX_OUTAGE: Duration = Duration::from_secs(120);

/// What to play, and how. Start from [`PlayOptions::new`] and change fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlayOptions {
    /// Where to play.
    pub site: Site,
    /// The size and difficulty to play.
    pub level: Level,
    /// The ID of the puzzle to play. With `None`, the site picks a puzzle of the level.
    pub id: Option<u64>,
    /// The browser to use. With `None`, whichever is installed is used.
    pub browser: Option<Browser>,
    /// The address of a running WebDriver server or Selenium grid. With `None`, a driver is started
    /// for the game and stopped afterwards.
    pub webdriver: Option<Url>,
    /// Whether to hide the browser's window. By default it is hidden if there is no display.
    pub headless: bool,
    /// The folder in which to save a screenshot. With `None`, no screenshot is saved.
    pub screenshots: Option<PathBuf>,
    /// How to solve the board.
    pub solver: SolveOptions,
}

impl PlayOptions {
    /// Creates options that play any puzzle of `level` on `site`, in any browser, and save no
    /// screenshot.
    pub fn new(site: Site, level: Level) -> Self {
        let headless = BrowserOptions::default().headless;
        let solver = SolveOptions::default();
        Self {
            site,
            level,
            id: None,
            browser: None,
            webdriver: None,
            headless,
            screenshots: None,
            solver,
        }
    }
}

/// Plays one game on a Tokio runtime, closes the browser, and returns the game's record. If the
/// site goes down, this waits for at most two minutes.
///
/// It is not an error if the site rejects the answer or the solver gives up. Check
/// [`Record::outcome`] to see whether the game was won.
pub async fn play(options: &PlayOptions) -> Result<Record, PlayError> {
    let batch = Batch::new(to_batch_options(options.clone())).await?;
    let mut record = Record::default();
    let result = batch.run(&StopHandle::default(), |game| record = game.clone()).await;
    let Err(error) = result else { return Ok(record) };

    // A game that was played to its end is returned even if its screenshot could not be saved.
    if error.kind() == ErrorKind::NotSaved && record.outcome != Outcome::Error {
        tracing::warn!("{error}");
        return Ok(record);
    }
    Err(error)
}

/// Converts the options of one game into those of a batch that plays just that game.
fn to_batch_options(options: PlayOptions) -> BatchOptions {
    let PlayOptions { site, level, id, browser, webdriver, headless, screenshots, solver } =
        options;
    let mut batch_options = BatchOptions {
        id,
        browser: BrowserOptions { browser, webdriver, headless, ..BrowserOptions::default() },
        solver,
        max_outage: MAX_OUTAGE,
        ..BatchOptions::new(site, vec![level])
    };
    if let Some(folder) = screenshots {
        batch_options.screenshots = folder;
        batch_options.keep_screenshots = KeepScreenshots::All;
    }
    batch_options
}
