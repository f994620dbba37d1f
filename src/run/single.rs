//! The library's way to play one game.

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

/// What to play, and how. Start from [`PlayOptions::new`] and change fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlayOptions {
    /// Where to play.
    pub site: Site,
    /// Which level.
    pub level: Level,
    /// One puzzle of that level, in place of any.
    pub id: Option<u64>,
    /// `None` takes whichever is installed.
    pub browser: Option<Browser>,
    /// A running driver or grid. With `None` a driver is started, and ended afterwards.
    pub webdriver: Option<Url>,
    /// By default, whether there is no display.
    pub headless: bool,
    /// The folder for the screenshot, if one is wanted.
    pub screenshots: Option<PathBuf>,
    /// How to solve the board.
    pub solver: SolveOptions,
}

impl PlayOptions {
    /// Any puzzle of `level` on `site`, in any browser, with no screenshot.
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

/// Plays one game on a Tokio runtime, and closes the browser again. It waits two minutes at most
/// for a site that goes down.
///
/// A game that the site rejects or the solver gives up is no error: see [`Record::outcome`].
pub async fn play(options: &PlayOptions) -> Result<Record, PlayError> {
    let PlayOptions { site, level, id, browser, webdriver, headless, screenshots, solver } =
        options.clone();
    let browser = BrowserOptions { browser, webdriver, headless, ..BrowserOptions::default() };
    let max_outage = Duration::from_secs(120);
    let mut options =
        BatchOptions { id, browser, solver, max_outage, ..BatchOptions::new(site, vec![level]) };
    if let Some(folder) = screenshots {
        (options.screenshots, options.keep_screenshots) = (folder, KeepScreenshots::All);
    }
    let (batch, mut record) = (Batch::new(options).await?, Record::default());
    match batch.run(&StopHandle::default(), |game| record = game.clone()).await {
        // The game stands without its screenshot.
        Err(error) if error.kind() == ErrorKind::NotSaved && record.outcome != Outcome::Error => {
            tracing::warn!("{error}");
            Ok(record)
        }
        ended => ended.map(|()| record),
    }
}
