//! The library's way to play one game.

use std::path::PathBuf;
use std::time::Duration;

use url::Url;

use super::screenshots::{Keep, Screenshots};
use super::seat::Table;
use super::{Player, Record, Settings, Site, Stop};
use crate::browser::{Browser, BrowserOptions};
use crate::site::Level;
use crate::solver::SolveOptions;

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

/// Why a game did not reach an end. The message names the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct PlayError(String);

/// Plays one game on a Tokio runtime, and closes the browser again.
///
/// A game that the site rejects or the solver gives up is no error: see [`Record::outcome`].
pub async fn play(options: &PlayOptions) -> Result<Record, PlayError> {
    fn failed(error: impl ToString) -> PlayError {
        PlayError(error.to_string())
    }
    let PlayOptions { site, level, id, browser, webdriver, headless, screenshots, solver } =
        options.clone();
    let keep = if screenshots.is_some() { Keep::All } else { Keep::None };
    let screenshots = Screenshots::open(&screenshots.unwrap_or_default(), keep).map_err(failed)?;
    let player = Player { id, solver, ..Player::new(&site, screenshots) };

    let (url, _practice) = site.start().await.map_err(failed)?;
    let browser = BrowserOptions { browser, webdriver, headless, ..BrowserOptions::default() };
    let settings =
        Settings { url, browser, jobs: 1, pause: Duration::ZERO, retries: Settings::RETRIES };
    let stop = Stop::default();
    let table = Table::new(&settings, &stop);
    let mut seat = table.seat();
    let game = player.play(&mut seat, level, None).await.expect("nothing can stop this run");
    seat.close().await;

    if let Some(error) = game.unsaved {
        tracing::warn!("{error}");
    }
    if game.failure.is_some() { Err(PlayError(game.record.message)) } else { Ok(game.record) }
}
