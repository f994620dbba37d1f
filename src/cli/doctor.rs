//! The `doctor` subcommand, which checks everything that `play` needs and says how to fix each
//! failure.
//!
//! The checks run in this order: the settings, the output paths, the display, the browser and its
//! driver, a test game, and the addresses of `--notify` and `--ping`. The test game is played on
//! the practice site (`game.rs`). With `--site`, the checks in `site.rs` replace it. Each check
//! prints one line through the [`Checklist`], which also tracks the exit status.

mod checklist;
mod game;
mod site;

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use checklist::{Checklist, NEEDS_FIXES};
use game::{check_practice_game, test_game_options};
use site::{Depth, check_site};

use super::config::{self, Settings};
use super::exit::Exit;
use super::hints;
use super::receiver_args::ReceiverArgs;
use super::signals::{self, FirstSignal};
use super::site_args::{BrowserArgs, LevelArgs, SiteArgs};
use crate::browser::{Browser, BrowserError, BrowserOptions, Installation, find};
use crate::files::Output;
use crate::records::Store;
use crate::run::{BatchOptions, Plan};
use crate::service::{Message, Notice, send_message, send_ping};

const EXAMPLES: &str = "\
Examples:
  lightup-bot doctor
  lightup-bot doctor --site
  lightup-bot doctor --site --play
  lightup-bot doctor --browser firefox
  lightup-bot doctor --webdriver http://localhost:4444";

/// Check the settings, the folders, the browser and its driver, play one practice game, and test
/// the --notify and --ping addresses
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder in which `play` saves screenshots
    #[arg(long, value_name = "DIR", default_value = "screenshots")]
    screenshots: PathBuf,
    /// The file in which `play` records its games
    #[arg(long, value_name = "FILE", default_value = config::RESULTS)]
    results: PathBuf,
    /// Instead of playing a practice game, open one page of the site and check that it has
    /// everything the bot needs. A copy of the page is saved with the screenshots
    #[arg(long = "site")]
    check_site: bool,
    /// With --site, also play one game there. This checks that the bot can place lamps and
    /// recognise a win
    #[arg(long, requires = "check_site")]
    play: bool,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    site: SiteArgs,
    #[command(flatten)]
    browser: BrowserArgs,
    #[command(flatten)]
    receivers: ReceiverArgs,
}

/// Runs all the checks. `named_config` is the value of `--config`.
pub fn run(args: Args, named_config: Option<&Path>, settings: Settings) -> Result<Exit> {
    let mut checklist = Checklist::new();
    let has_bad_settings = !settings.errors.is_empty();
    check_settings(&mut checklist, named_config, settings.errors)?;
    check_output_paths(&mut checklist, &args)?;

    // An invalid setting may have been meant to name another site, driver or mirror. So in that
    // case the doctor downloads no driver and opens no page, to avoid contacting the wrong host.
    let mut browser = args.browser.options();
    if has_bad_settings {
        browser.offline = true;
    }
    check_display(&mut checklist, &browser)?;

    signals::run(FirstSignal::StopsAtOnce, async |stop| {
        if browser.webdriver.is_none() {
            check_installations(&mut checklist, &browser).await?;
        }

        if checklist.exit() == Exit::Unavailable || has_bad_settings {
            let subject = if args.check_site { "site" } else { "game" };
            checklist.skip(subject, NEEDS_FIXES)?;
        } else if args.check_site {
            let plan = Plan::new(BatchOptions {
                browser,
                screenshots: args.screenshots,
                results: Some(args.results),
                selectors: args.site.selectors(&settings.selectors),
                ..test_game_options(args.site.site(), args.level.levels()[0])
            })?;
            let depth = if args.play { Depth::PageAndGame } else { Depth::PageOnly };
            check_site(&mut checklist, plan, depth, stop).await?;
        } else {
            check_practice_game(&mut checklist, browser, stop).await?;
        }

        let check_receivers = async {
            check_notify(&mut checklist, &args.receivers).await?;
            check_ping(&mut checklist, &args.receivers).await
        };
        if let Some(result) = stop.immediate().run_until_cancelled(check_receivers).await {
            result?;
        }
        Ok(checklist.exit())
    })
}

/// Prints each error in the settings. If there is none, it prints which config file was read.
fn check_settings(
    checklist: &mut Checklist,
    named_config: Option<&Path>,
    errors: Vec<Error>,
) -> io::Result<()> {
    if errors.is_empty() {
        return match config::locate(named_config) {
            Some(path) => checklist.pass("settings", &path.display().to_string()),
            None => checklist.pass("settings", "no config.toml, so the defaults apply"),
        };
    }
    for error in errors {
        checklist.fail("settings", Exit::BadInput, error)?;
    }
    Ok(())
}

/// Checks that the screenshot folder and the results file can be written, without changing them.
fn check_output_paths(checklist: &mut Checklist, args: &Args) -> io::Result<()> {
    let can_be_written = |path: &Path| format!("{} can be written", path.display());
    match Output::Screenshots.check_folder(&args.screenshots) {
        Ok(()) => checklist.pass("screenshots", &can_be_written(&args.screenshots))?,
        Err(error) => checklist.fail("screenshots", Exit::BadInput, error)?,
    }
    match Store::new(&args.results).check() {
        Ok(()) => checklist.pass("results", &can_be_written(&args.results)),
        Err(error) => checklist.fail("results", Exit::BadInput, error),
    }
}

/// Checks that there is a display if the browser is going to open a window on this machine.
fn check_display(checklist: &mut Checklist, browser: &BrowserOptions) -> io::Result<()> {
    let has_display = find::has_display();
    let text = if has_display && browser.headless {
        "there is one, but the headless setting hides the window"
    } else if has_display {
        "there is one, so games show a window"
    } else if browser.headless {
        "there is none, so games are headless"
    } else if browser.webdriver.is_some() {
        "the window opens on the machine where the driver runs"
    } else {
        return checklist.fail("display", Exit::Unavailable, BrowserError::NoDisplay);
    };
    checklist.pass("display", text)
}

/// Checks that `play` can find a browser and its driver, and then describes the other browsers.
/// A problem with one of those others is only listed, and does not count as a failure.
async fn check_installations(
    checklist: &mut Checklist,
    options: &BrowserOptions,
) -> io::Result<()> {
    let chosen_browser = match Installation::find(options).await {
        Ok(installation) => {
            checklist.pass(&installation.browser.to_string(), &installation.describe().await)?;
            Some(installation.browser)
        }
        Err(error) => {
            checklist.fail("browser", Exit::Unavailable, error)?;
            options.browser
        }
    };

    for browser in Browser::ALL {
        if Some(browser) != chosen_browser {
            let description = describe_spare_browser(browser).await;
            checklist.note_spare_browser(&browser.to_string(), &description)?;
        }
    }
    Ok(())
}

/// Says whether a browser that `play` would not use is installed. No driver is downloaded for it.
async fn describe_spare_browser(browser: Browser) -> String {
    let options = BrowserOptions { offline: true, ..BrowserOptions::default() };
    match Installation::of(browser, &options).await {
        Ok(installation) => installation.describe().await,
        Err(BrowserError::NoDriver { problem, .. }) => format!("it is installed, but {problem}"),
        Err(error) => hints::explain(&error.into()),
    }
}

/// Sends a test notice to the `--notify` address, if there is one.
async fn check_notify(checklist: &mut Checklist, receivers: &ReceiverArgs) -> io::Result<()> {
    let channel = match receivers.notify() {
        Ok(Some(channel)) => channel,
        Ok(None) => return Ok(()),
        Err(error) => return checklist.fail("notify", Exit::BadInput, error),
    };
    let message = Message::new(&[Notice::Test], "doctor of lightup-bot");
    match send_message(&channel, &message).await {
        Ok(()) => {
            let text = format!("it accepted a test notice in the format {}", channel.format);
            checklist.pass("notify", &text)
        }
        Err(reason) => checklist.fail("notify", Exit::Failure, Error::msg(reason)),
    }
}

/// Sends one ping to the `--ping` address, if there is one.
async fn check_ping(checklist: &mut Checklist, receivers: &ReceiverArgs) -> io::Result<()> {
    let url = match receivers.ping() {
        Ok(Some(url)) => url,
        Ok(None) => return Ok(()),
        Err(error) => return checklist.fail("ping", Exit::BadInput, error),
    };
    match send_ping(&url).await {
        Ok(()) => checklist.pass("ping", "it accepted a ping"),
        Err(reason) => checklist.fail("ping", Exit::Failure, Error::msg(reason)),
    }
}
