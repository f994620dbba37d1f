//! `lightup-bot doctor`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anstyle::AnsiColor;
use anyhow::{Error, Result, ensure};
use lightup_core::Level;

use super::config::{self, Settings};
use super::exit::Exit;
use super::hints;
use super::receiver_args::ReceiverArgs;
use super::signals::{self, FirstSignal};
use super::site_args::{BrowserArgs, LevelArgs, SiteArgs};
use crate::browser::{Browser, BrowserError, BrowserOptions, Installation, Scratch, Session, find};
use crate::files::Output;
use crate::play::GameError;
use crate::records::summary::duration;
use crate::records::{KeepScreenshots, Outcome, Record, Store, save_new};
use crate::run::agenda::SavedAgenda;
use crate::run::{Batch, BatchOptions, Plan, RunError, Site, SiteCheck, StopHandle};
use crate::service::{Message, Notice, send_message, send_ping};
use crate::site::{Finding, SiteError, Tab};

const EXAMPLES: &str = "\
Examples:
  lightup-bot doctor
  lightup-bot doctor --site
  lightup-bot doctor --site --play
  lightup-bot doctor --browser firefox
  lightup-bot doctor --webdriver http://localhost:4444";

const NEEDS_FIXES: &str = "it needs the fixes above";

/// Check the browser, the driver, the settings and the folders, play one practice game, and try --notify and --ping
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder for screenshots
    #[arg(long, value_name = "DIR", default_value = "screenshots")]
    screenshots: PathBuf,
    /// The results file
    #[arg(long, value_name = "FILE", default_value = config::RESULTS)]
    results: PathBuf,
    /// Open one page of the site and check each fact that the bot relies on, and keep a copy of the page
    #[arg(long = "site")]
    check_site: bool,
    /// Then win one game there, which checks the lamps and the verdict too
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

/// Prints findings, and remembers the worst.
struct Checklist(Exit);

impl Checklist {
    fn line(colour: AnsiColor, word: &str, what: &str, text: &str) -> io::Result<()> {
        let style = colour.on_default().bold();
        let text = text.trim_end().replace('\n', &format!("\n{:18}", ""));
        writeln!(anstream::stdout(), "{style}{word:<5}{style:#} {what:<11} {text}")
    }

    fn skip(what: &str, reason: &str) -> io::Result<()> {
        Self::line(AnsiColor::Yellow, "skip", what, &format!("not checked: {reason}"))
    }

    fn check(&mut self, what: &str, failure: Exit, finding: Result<String>) -> io::Result<()> {
        match finding {
            Ok(text) => Self::line(AnsiColor::Green, "ok", what, &text),
            Err(error) => {
                self.0 = self.0.max(failure);
                Self::line(AnsiColor::Red, "FAIL", what, &hints::explain(&error))
            }
        }
    }
}

pub fn run(args: Args, named_config: Option<&Path>, settings: Settings) -> Result<Exit> {
    let mut checklist = Checklist(Exit::Success);
    let source = config::locate(named_config)
        .map_or("no config.toml, so the defaults".into(), |path| path.display().to_string());
    let has_settings = settings.errors.is_empty();
    if has_settings {
        checklist.check("settings", Exit::BadInput, Ok(source))?;
    }
    for error in settings.errors {
        checklist.check("settings", Exit::BadInput, Err(error))?;
    }
    let folder =
        Output::Screenshots.check_folder(&args.screenshots).map(|()| writable(&args.screenshots));
    checklist.check("screenshots", Exit::BadInput, folder.map_err(Into::into))?;
    checklist.check(
        "results",
        Exit::BadInput,
        Store::new(&args.results).check().map(|()| writable(&args.results)).map_err(Into::into),
    )?;

    let mut options = args.browser.options();
    // A setting that could not be read may have named another site, driver or mirror.
    options.offline |= !has_settings;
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
        if checklist.0 == Exit::Unavailable || !has_settings {
            Checklist::skip(if args.check_site { "site" } else { "game" }, NEEDS_FIXES)?;
        } else if args.check_site {
            let game = BatchOptions {
                browser: options,
                screenshots: args.screenshots,
                results: Some(args.results),
                selectors: args.site.selectors(&settings.selectors),
                ..one_game(args.site.site(), args.level.levels()[0])
            };
            let game = Plan::new(game)?;
            check_site(&mut checklist, game, args.play, stop).await?;
        } else {
            match practice_game(options, stop).await {
                Err(error) if is_on_other_host(&error) => {
                    checklist.check("browser", Exit::Unavailable, Ok("it starts".into()))?;
                    Checklist::skip("game", &hints::explain(&error))
                }
                game => checklist.check("game", Exit::Unavailable, game),
            }?;
        }
        let checks = check_receivers(&mut checklist, &args.receivers);
        stop.now.run_until_cancelled(checks).await.transpose()?;
        Ok(checklist.0)
    })
}

async fn check_receivers(checklist: &mut Checklist, receivers: &ReceiverArgs) -> io::Result<()> {
    match receivers.notify() {
        Ok(None) => {}
        Ok(Some(channel)) => {
            let message = Message::new(&[Notice::Test], "doctor of lightup-bot");
            let sent = send_message(&channel, &message).await.map_err(Error::msg);
            let sent =
                sent.map(|()| format!("it took a test message in the format {}", channel.format));
            checklist.check("notify", Exit::Unsolved, sent)?;
        }
        Err(error) => checklist.check("notify", Exit::BadInput, Err(error))?,
    }
    match receivers.ping() {
        Ok(None) => Ok(()),
        Ok(Some(url)) => {
            let sent = send_ping(&url).await.map_err(Error::msg);
            checklist.check("ping", Exit::Unsolved, sent.map(|()| "it took a ping".into()))
        }
        Err(error) => checklist.check("ping", Exit::BadInput, Err(error)),
    }
}

fn is_on_other_host(error: &Error) -> bool {
    matches!(error.downcast_ref(), Some(RunError::Game(GameError::Site(SiteError::OtherHost(_)))))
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
            Err(error) => hints::explain(&error.into()),
        };
        Checklist::line(AnsiColor::Yellow, "spare", &browser.to_string(), &text)?;
    }
    Ok(())
}

async fn check_site(
    checklist: &mut Checklist,
    game: Plan,
    plays: bool,
    stop: &StopHandle,
) -> Result<()> {
    if let Err(error) = check_page(checklist, &game, stop).await {
        checklist.check("page", Exit::Unavailable, Err(error))?;
    }
    if plays && checklist.0 == Exit::Success && !stop.now.is_cancelled() {
        let won = win(game, stop).await.map(|game| {
            let picture = game.screenshot.unwrap_or_default();
            format!("won, so the lamps and the verdict read right: {}", picture.display())
        });
        let failure = match &won {
            Err(error) if error.is::<RunError>() => Exit::of(error),
            _ => Exit::Unsolved,
        };
        return Ok(checklist.check("game", failure, won)?);
    }
    let reason = if plays { NEEDS_FIXES } else { "only a game shows that; add --play" };
    Checklist::skip("lamps", reason)?;
    Ok(Checklist::skip("verdict", reason)?)
}

/// An error means that there was no page to check.
async fn check_page(checklist: &mut Checklist, plan: &Plan, stop: &StopHandle) -> Result<()> {
    let level = plan.levels()[0];
    let site_check = SiteCheck::begin(plan);
    let site = plan.site().start(Default::default()).await.map_err(RunError::Practice)?;
    let session = Session::open(plan.browser(), &stop.now).await?;
    let tab = Tab::new(&session, &site.url, plan.selectors());
    let look = async {
        let findings = tab.check_up(level).await;
        (findings, session.source().await, tab.screenshot().await)
    };
    let seen = stop.now.run_until_cancelled(look).await;
    session.close().await;
    let Some((findings, html, png)) = seen else { return Ok(()) };
    match findings.as_deref() {
        // The first finding is whether the page has opened.
        Ok([(_, Finding::Holds(_)), ..]) => site_check.page_opened(),
        Err(error @ (SiteError::Challenge(_) | SiteError::Blocked(_))) => {
            site_check.site_said_no(&error.to_string());
        }
        _ => {}
    }

    let time = crate::clock::format(crate::clock::now());
    let name = [time.to_string(), level.to_string(), "doctor".into()];
    for (what, extension, bytes) in [("HTML", "html", html.map(Vec::from)), ("picture", "png", png)]
    {
        let save = || {
            let path = save_new(plan.screenshots(), &name, extension, &bytes?)?;
            Ok(format!("it is kept in {}", path.display()))
        };
        checklist.check(what, Exit::Unsolved, save())?;
    }
    for (fact, finding) in findings? {
        match finding {
            Finding::Holds(text) => checklist.check(fact, Exit::Unsolved, Ok(text)),
            Finding::Fails(error) => checklist.check(fact, Exit::Unsolved, Err(error.into())),
            Finding::NotChecked(reason) => Checklist::skip(fact, reason),
        }?;
    }
    Ok(())
}

async fn practice_game(browser: BrowserOptions, stop: &StopHandle) -> Result<String> {
    let folder = Scratch::new()?;
    let options = one_game(Site::Practice, "7x7-normal".parse()?);
    let options = BatchOptions { browser, screenshots: folder.path().into(), ..options };
    let game = win(Plan::new(options)?, stop).await?;
    Ok(format!("won {} on the practice site in {}", game.level, duration(game.timings_ms.total())))
}

/// It gets no second try.
fn one_game(site: Site, level: Level) -> BatchOptions {
    let options = BatchOptions::new(site, vec![level]);
    BatchOptions { retries: 0, keep_screenshots: KeepScreenshots::All, ..options }
}

async fn win(plan: Plan, stop: &StopHandle) -> Result<Record> {
    let mut game = Record { message: "it was interrupted".into(), ..Record::default() };
    let batch = Batch::of(Arc::new(plan), SavedAgenda::default());
    batch.run(stop, |record| game = record.clone()).await.map_err(|error| *error.0)?;
    ensure!(game.outcome == Outcome::Won, "{}: {}", game.outcome, game.message);
    ensure!(game.screenshot.is_some(), "the game was won, but its screenshot could not be taken");
    Ok(game)
}
