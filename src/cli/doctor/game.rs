//! Plays the test games of `doctor`, which show that the whole bot works from start to finish.

use std::sync::Arc;

use anyhow::{Error, Result, ensure};
use lightup_core::Level;

use super::checklist::Checklist;
use crate::browser::{BrowserOptions, Scratch};
use crate::cli::exit::Exit;
use crate::cli::hints;
use crate::play::GameError;
use crate::records::summary::duration;
use crate::records::{KeepScreenshots, Outcome, Record};
use crate::run::agenda::SavedAgenda;
use crate::run::{Batch, BatchOptions, Plan, RunError, Site, StopHandle};
use crate::site::SiteError;

/// Plays one game on the built-in practice site, and prints whether it was won.
pub async fn check_practice_game(
    checklist: &mut Checklist,
    browser: BrowserOptions,
    stop: &StopHandle,
) -> Result<()> {
    match win_practice_game(browser, stop).await {
        Ok(summary) => checklist.pass("game", &summary)?,
        // A remote browser cannot reach the practice site on this machine's loopback interface.
        // That is not a failure, because the browser can still play on the real site.
        Err(error) if is_browser_on_other_host(&error) => {
            checklist.pass("browser", "it starts")?;
            checklist.skip("game", &hints::explain(&error))?;
        }
        Err(error) => checklist.fail("game", Exit::Unavailable, error)?,
    }
    Ok(())
}

fn is_browser_on_other_host(error: &Error) -> bool {
    matches!(error.downcast_ref(), Some(RunError::Game(GameError::Site(SiteError::OtherHost(_)))))
}

/// Wins a practice game, and returns a summary of it. The screenshot goes into a temporary folder,
/// so the game leaves no files behind.
async fn win_practice_game(browser: BrowserOptions, stop: &StopHandle) -> Result<String> {
    let folder = Scratch::new()?;
    let options = test_game_options(Site::Practice, "7x7-normal".parse()?);
    let options = BatchOptions { browser, screenshots: folder.path().into(), ..options };
    let game = win_game(Plan::new(options)?, stop).await?;
    Ok(format!("won {} on the practice site in {}", game.level, duration(game.timings_ms.total())))
}

/// Returns the options for one game with a screenshot. The game gets no retries, because a retry
/// could hide the fault that the user is looking for.
pub fn test_game_options(site: Site, level: Level) -> BatchOptions {
    let options = BatchOptions::new(site, vec![level]);
    BatchOptions { retries: 0, keep_screenshots: KeepScreenshots::All, ..options }
}

/// Plays the single game of `plan`, and returns its record. Fails unless the game was won and its
/// screenshot was saved.
pub async fn win_game(plan: Plan, stop: &StopHandle) -> Result<Record> {
    // This placeholder remains if the run is stopped before it produces a record.
    let mut game = Record { message: "it was interrupted".into(), ..Record::default() };
    let batch = Batch::with_saved_agenda(Arc::new(plan), SavedAgenda::default());
    batch.run(stop, |record| game = record.clone()).await.map_err(|error| *error.0)?;

    ensure!(game.outcome == Outcome::Won, "{}: {}", game.outcome, game.message);
    ensure!(game.screenshot.is_some(), "the game was won, but its screenshot could not be taken");
    Ok(game)
}
