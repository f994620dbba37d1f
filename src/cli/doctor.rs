//! `lightup-bot doctor`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use anyhow::{Result, anyhow, ensure};

use super::signals::{self, FirstSignal};
use super::site_args::{BrowserArgs, LevelArgs, SiteArgs};
use super::{Exit, config, hints};
use crate::browser::{
    Browser, BrowserError, BrowserOptions, Installation, Session, find, scratch_folder,
};
use crate::files::Output;
use crate::records::results::ResultsFile;
use crate::records::summary::duration;
use crate::records::{KeepScreenshots, Outcome, Record};
use crate::run::{Batch, BatchOptions, Site, StopHandle};
use crate::site::{Level, Tab};

const EXAMPLES: &str = "\
Examples:
  lightup-bot doctor
  lightup-bot doctor --site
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
    /// Open one page of the site and check each fact that the bot relies on, and play no game
    #[arg(long = "site")]
    check_site: bool,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    site: SiteArgs,
    #[command(flatten)]
    browser: BrowserArgs,
}

/// Prints findings, and remembers the worst.
struct Checklist(Exit);

impl Checklist {
    fn line(colour: AnsiColor, word: &str, what: &str, text: &str) -> io::Result<()> {
        let style = colour.on_default().bold();
        let text = text.trim_end().replace('\n', &format!("\n{:18}", ""));
        writeln!(anstream::stdout(), "{style}{word:<5}{style:#} {what:<11} {text}")
    }

    fn check(&mut self, what: &str, failure: Exit, finding: Result<String>) -> io::Result<()> {
        match finding {
            Ok(text) => Self::line(AnsiColor::Green, "ok", what, &text),
            Err(error) => {
                self.0 = self.0.max(failure);
                Self::line(AnsiColor::Red, "FAIL", what, &hints::explain(&*error))
            }
        }
    }
}

/// `settings` is how reading the variables and the config file went.
pub fn run(args: Args, named_config: Option<&Path>, settings: Result<()>) -> Result<Exit> {
    let mut checklist = Checklist(Exit::Success);
    let source = config::locate(named_config)
        .map_or("no config.toml, so the defaults".into(), |path| path.display().to_string());
    checklist.check("settings", Exit::BadInput, settings.map(|()| source))?;
    let folder =
        Output::Screenshots.check_folder(&args.screenshots).map(|()| writable(&args.screenshots));
    checklist.check("screenshots", Exit::BadInput, folder.map_err(Into::into))?;
    checklist.check(
        "results",
        Exit::BadInput,
        ResultsFile::check(&args.results).map(|()| writable(&args.results)).map_err(Into::into),
    )?;

    let options = args.browser.options();
    let display = match (find::has_display(), options.headless) {
        (true, false) => Ok("there is one, so games show a window"),
        (true, true) => Ok("there is one, and headless is set"),
        (false, true) => Ok("there is none, so games are headless"),
        (false, false) if options.webdriver.is_some() => {
            Ok("the window shows where the driver runs")
        }
        (false, false) => Err(BrowserError::NoDisplay.into()),
    };
    checklist.check("display", Exit::Unavailable, display.map(String::from))?;

    signals::run(FirstSignal::StopsAtOnce, async |stop| {
        if options.webdriver.is_none() {
            check_installations(&mut checklist, &options).await?;
        }
        if checklist.0 == Exit::Unavailable {
            Checklist::line(AnsiColor::Yellow, "skip", "game", "it needs the fixes above")?;
        } else if args.check_site {
            check_site(&mut checklist, args.site.site(), args.level.levels()[0], &options, stop)
                .await?;
        } else {
            checklist.check("game", Exit::Unavailable, practice_game(options, stop).await)?;
        }
        Ok(checklist.0)
    })
}

fn writable(path: &Path) -> String {
    format!("{} can be written", path.display())
}

/// A fault counts only in the browser that `play` would take, or if there is none to take.
async fn check_installations(
    checklist: &mut Checklist,
    options: &BrowserOptions,
) -> io::Result<()> {
    let chosen = match Installation::find(options).await {
        Ok(found) => {
            checklist.check(
                &found.browser.to_string(),
                Exit::Unavailable,
                Ok(found.describe().await),
            )?;
            Some(found.browser)
        }
        Err(error) => {
            checklist.check("browser", Exit::Unavailable, Err(error.into()))?;
            options.browser
        }
    };
    let spare = BrowserOptions { offline: true, ..BrowserOptions::default() };
    for browser in Browser::ALL.into_iter().filter(|&browser| Some(browser) != chosen) {
        let text = match Installation::of(browser, &spare).await {
            Ok(found) => found.describe().await,
            Err(BrowserError::NoDriver { lack, .. }) => format!("it is installed, but {lack}"),
            Err(error) => hints::explain(&error),
        };
        Checklist::line(AnsiColor::Yellow, "spare", &browser.to_string(), &text)?;
    }
    Ok(())
}

async fn check_site(
    checklist: &mut Checklist,
    site: Site,
    level: Level,
    browser: &BrowserOptions,
    stop: &StopHandle,
) -> Result<()> {
    let findings = async {
        let site = site.start(Default::default()).await?;
        let session = Session::open(browser).await?;
        let tab = Tab::new(&session, &site.url);
        let findings = stop.now.run_until_cancelled(tab.check_up(level)).await;
        session.close().await;
        anyhow::Ok(findings.transpose()?.unwrap_or_default())
    };
    match findings.await {
        Ok(findings) => findings.into_iter().try_for_each(|(fact, finding)| {
            let hint = |found| anyhow!("{found}. docs/site.md says what to update.");
            checklist.check(fact, Exit::Unsolved, finding.map_err(hint))
        })?,
        Err(error) => checklist.check("page", Exit::Unavailable, Err(error))?,
    }
    Ok(())
}

async fn practice_game(browser: BrowserOptions, stop: &StopHandle) -> Result<String> {
    let folder = scratch_folder()?;
    let options = BatchOptions {
        browser,
        retries: 0,
        screenshots: folder.path().into(),
        keep_screenshots: KeepScreenshots::All,
        ..BatchOptions::new(Site::Practice, vec!["7x7-normal".parse()?])
    };
    let mut game = Record { message: "it was interrupted".into(), ..Record::default() };
    Batch::new(options).await?.run(stop, |record| game = record.clone()).await?;
    ensure!(game.outcome == Outcome::Won, game.message);
    Ok(format!("won {} on the practice site in {}", game.level, duration(game.timings_ms.total())))
}
