//! `lightup-bot doctor`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anstyle::AnsiColor;
use anyhow::Result;

use super::signals::{self, FirstSignal};
use super::site_args::BrowserArgs;
use super::{Exit, config};
use crate::browser::find::{self, Installation};
use crate::browser::{Browser, BrowserOptions};
use crate::play::batch::Batch;
use crate::play::plan::{Count, Plan};
use crate::play::results::ResultsFile;
use crate::play::screenshots::{Keep, Screenshots};
use crate::play::summary::duration;
use crate::play::{Outcome, Player, Record, Settings, Site, Stop};
use crate::site::Level;

const EXAMPLES: &str = "\
Examples:
  lightup-bot doctor
  lightup-bot doctor --browser firefox
  lightup-bot doctor --webdriver http://localhost:4444";

/// Check the browser, the driver, the settings and the folders, and play one practice game
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder for screenshots
    #[arg(long, value_name = "DIR", default_value = "screenshots")]
    screenshots: PathBuf,
    /// The results file
    #[arg(long, value_name = "FILE", default_value = super::play::RESULTS)]
    results: PathBuf,
    #[command(flatten)]
    browser: BrowserArgs,
}

/// Prints findings, and remembers the worst.
struct Chart(Exit);

impl Chart {
    fn line(colour: AnsiColor, word: &str, what: &str, text: &str) -> io::Result<()> {
        let style = colour.on_default().bold();
        let text = text.trim_end().replace('\n', &format!("\n{:18}", ""));
        writeln!(anstream::stdout(), "{style}{word:<5}{style:#} {what:<11} {text}")
    }

    fn check(
        &mut self,
        what: &str,
        failure: Exit,
        finding: Result<String, impl ToString>,
    ) -> io::Result<()> {
        match finding {
            Ok(text) => Self::line(AnsiColor::Green, "ok", what, &text),
            Err(mend) => {
                self.0 = self.0.max(failure);
                Self::line(AnsiColor::Red, "FAIL", what, &mend.to_string())
            }
        }
    }
}

/// `settings` is how reading the variables and the config file went.
pub fn run(args: Args, named_config: Option<&Path>, settings: Result<()>) -> Result<Exit> {
    let mut chart = Chart(Exit::Success);
    let source = config::locate(named_config)
        .map_or("no config.toml, so the defaults".into(), |path| path.display().to_string());
    chart.check(
        "settings",
        Exit::BadInput,
        settings.map(|()| source).map_err(|error| format!("{error:#}")),
    )?;
    let folder =
        Screenshots::open(&args.screenshots, Keep::All).map(|_| writable(&args.screenshots));
    chart.check("screenshots", Exit::BadInput, folder)?;
    chart.check(
        "results",
        Exit::BadInput,
        ResultsFile::probe(&args.results).map(|()| writable(&args.results)),
    )?;

    let options = args.browser.options();
    let display = match (find::has_display(), options.headless) {
        (true, false) => Ok("there is one, so games show a window"),
        (true, true) => Ok("there is one, and headless is set"),
        (false, true) => Ok("there is none, so games are headless"),
        (false, false) if options.webdriver.is_some() => {
            Ok("the window shows where the driver runs")
        }
        (false, false) => Err("there is none, and headed is set. Use --headless, or set DISPLAY."),
    };
    chart.check("display", Exit::Unavailable, display.map(String::from))?;

    signals::run(FirstSignal::StopsAtOnce, async |stop| {
        if options.webdriver.is_none() {
            check_installations(&mut chart, &options).await?;
        }
        if chart.0 == Exit::Unavailable {
            Chart::line(AnsiColor::Yellow, "skip", "game", "it needs the mends above")?;
        } else {
            chart.check("game", Exit::Unavailable, practice_game(options, stop).await?)?;
        }
        Ok(chart.0)
    })
}

fn writable(path: &Path) -> String {
    format!("{} can be written", path.display())
}

/// A fault counts only in the browser that `play` would take, or if there is none to take.
async fn check_installations(chart: &mut Chart, options: &BrowserOptions) -> io::Result<()> {
    let chosen = Installation::find(options)
        .ok()
        .map(|installation| installation.browser)
        .or(options.browser);
    let elsewhere = BrowserOptions { browser_path: None, driver_path: None, ..options.clone() };
    for browser in Browser::ALL {
        let name = browser.to_string();
        if chosen.is_none_or(|chosen| chosen == browser) {
            chart.check(&name, Exit::Unavailable, describe(browser, options).await)?;
        } else {
            let (Ok(text) | Err(text)) = describe(browser, &elsewhere).await;
            Chart::line(AnsiColor::Yellow, "spare", &name, &text)?;
        }
    }
    Ok(())
}

async fn describe(browser: Browser, options: &BrowserOptions) -> Result<String, String> {
    let Installation { browser_path, driver_path, .. } =
        Installation::of(browser, options).map_err(|error| error.to_string())?;
    // On Windows, asking Chrome for its version opens a window. The game shows a mismatch there.
    let asks_browser = !(cfg!(windows) && browser == Browser::Chrome);
    let browser_version = if asks_browser { find::version(&browser_path).await } else { None };
    let driver_version = find::version(&driver_path).await;
    let with = |path: &Path, version: &Option<String>| {
        format!("{} {}", path.display(), version.as_deref().unwrap_or("(version unknown)"))
    };
    let found = format!(
        "{}, with {}",
        with(&browser_path, &browser_version),
        with(&driver_path, &driver_version)
    );
    match browser_version.zip(driver_version) {
        Some((a, b))
            if browser == Browser::Chrome && a.split('.').next() != b.split('.').next() =>
        {
            Err(format!(
                "{found}. Their major versions must match. {}.",
                find::install_advice(browser)
            ))
        }
        _ => Ok(found),
    }
}

async fn practice_game(browser: BrowserOptions, stop: &Stop) -> Result<Result<String, String>> {
    let (url, _practice) = Site::Practice.start().await?;
    let settings = Settings { url, browser, jobs: 1, pause: Duration::ZERO, retries: 0 };
    let folder = tempfile::tempdir()?;
    let player = Player::new(&Site::Practice, Screenshots::open(folder.path(), Keep::All)?);
    let level: Level = "7x7-normal".parse()?;
    let mut finding = Err("it was interrupted".to_owned());
    let report = |record: &Record| {
        let won =
            format!("won {level} on the practice site in {}", duration(record.timings_ms.total()));
        finding =
            if record.outcome == Outcome::Won { Ok(won) } else { Err(record.message.clone()) };
    };
    let batch = Batch { settings: &settings, player: &player, results: None };
    let ended = batch.run(Plan::new(&[level], Count::Games(1), &[]), stop, report).await;
    Ok(ended.map_err(|halt| halt.reason).and(finding))
}
