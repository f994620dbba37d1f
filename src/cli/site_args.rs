//! The flags that say which levels to take, from which site, in which browser.

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use lightup_core::{Difficulty, Level, LevelError, Size};
use url::Url;

use super::address::{address, site_address};
use super::parsers::{Secret, choice, deadline, duration, long_duration, named, window_size};
use crate::browser::{Browser, BrowserOptions, WindowSize, find};
use crate::run::{BatchOptions, Site};
use crate::site::{LIVE_SITE, Selectors};

/// One value of a list flag: a choice, or `all`.
type Pick<T> = Option<T>;

#[derive(clap::Args)]
#[command(next_help_heading = "Level")]
pub struct LevelArgs {
    /// 7x7, 10x10, 14x14, 25x25, daily, weekly, monthly, a level such as 25x25-hard, a list with commas, or all [default: 7x7]
    #[arg(long, value_delimiter = ',', value_parser = size)]
    size: Vec<SizeValue>,
    /// easy, normal, hard, a list with commas, or all [default: easy, and all with --size all]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = difficulty)]
    difficulty: Vec<Pick<Difficulty>>,
}

/// One value of `--size`.
#[derive(Clone, Copy, PartialEq)]
enum SizeValue {
    All,
    Size(Size),
    /// It has its own difficulty.
    Level(Level),
}

impl LevelArgs {
    /// Whether no flag that was given speaks against `level`.
    pub fn allows(&self, level: Level) -> bool {
        let is_size = |&value: &SizeValue| {
            value == SizeValue::Size(level.size()) || value == SizeValue::Level(level)
        };
        let is_difficulty = |&pick: &Pick<Difficulty>| pick == Some(level.difficulty());
        self.size.iter().all(is_size)
            && (level.is_dated() || self.difficulty.iter().all(is_difficulty))
    }

    pub fn is_given(&self) -> bool {
        !self.size.is_empty() || !self.difficulty.is_empty()
    }

    /// Whether `level` passes the flags as a filter, in which one that is left out passes any.
    pub fn selects(&self, level: Level) -> bool {
        let sizes = [SizeValue::All, SizeValue::Size(level.size()), SizeValue::Level(level)];
        let difficulties = [None, Some(level.difficulty())];
        let has_size = self.size.iter().any(|size| sizes.contains(size));
        let has_difficulty = self.difficulty.iter().any(|pick| difficulties.contains(pick));
        (has_size || (self.size.is_empty() && !level.is_dated()))
            && (has_difficulty || self.difficulty.is_empty())
    }

    /// The levels asked for, smallest first.
    pub fn levels(&self) -> Vec<Level> {
        let default_size = [SizeValue::Size(Size::Square(7))];
        let sizes = if self.size.is_empty() { &default_size[..] } else { &self.size };
        let has_difficulty = |level: Level| match &self.difficulty[..] {
            _ if level.is_dated() => true,
            [] => sizes.contains(&SizeValue::All) || level.difficulty() == Difficulty::Easy,
            picks => picks.contains(&None) || picks.contains(&Some(level.difficulty())),
        };
        let is_asked = |&level: &Level| {
            let has_size =
                sizes.contains(&SizeValue::All) || sizes.contains(&SizeValue::Size(level.size()));
            sizes.contains(&SizeValue::Level(level)) || (has_size && has_difficulty(level))
        };
        let mut levels: Vec<Level> = Level::all().filter(is_asked).collect();
        levels.sort();
        if let [level] = levels[..]
            && !self.difficulty.is_empty()
            && !has_difficulty(level)
        {
            tracing::warn!("{level} has its own difficulty, so --difficulty does not count");
        }
        levels
    }
}

fn size(text: &str) -> Result<SizeValue, LevelError> {
    if text.trim().eq_ignore_ascii_case("all") {
        return Ok(SizeValue::All);
    }
    text.parse().map(SizeValue::Size).or_else(|_| text.trim().parse().map(SizeValue::Level))
}

fn difficulty(text: &str) -> Result<Pick<Difficulty>, &'static str> {
    if text.trim().eq_ignore_ascii_case("all") {
        return Ok(None);
    }
    named(text.trim()).map(Some).ok_or("the difficulties are easy, normal and hard")
}

#[derive(clap::Args)]
#[command(next_help_heading = "Site")]
pub struct SiteArgs {
    /// Use the built-in practice site, which needs no network
    #[arg(long, conflicts_with = "base_url")]
    practice: bool,
    /// The site's address
    #[arg(long, value_name = "URL", default_value = LIVE_SITE, value_parser = Secret(site_address))]
    base_url: Url,
}

impl SiteArgs {
    pub fn site(&self) -> Site {
        if self.practice { Site::Practice } else { Site::At(self.base_url.clone()) }
    }

    /// The built-in site never changes, so a repair for another site must not break it.
    pub fn selectors(&self, set: &Selectors) -> Selectors {
        if !self.practice {
            return set.clone();
        }
        if *set != Selectors::default() {
            tracing::info!("The built-in practice site is played with the default selectors.");
        }
        Selectors::default()
    }
}

#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub site: SiteArgs,
    /// Browsers at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=64))]
    jobs: u8,
    /// What each job waits between puzzles [default: 2s, and none with --practice]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pause: Option<Duration>,
    /// How often to try a game again after a crash or another fault
    #[arg(long, value_name = "N", default_value_t = BatchOptions::RETRIES, value_parser = value_parser!(u32).range(..=1000))]
    retries: u32,
    /// How long to wait for a site that is down [default: 12h, once a board has been seen]
    #[arg(long, value_name = "TIME", value_parser = long_duration)]
    max_outage: Option<Duration>,
}

impl RunArgs {
    /// One game of each level on this site, with no files written.
    pub fn options(&self, levels: Vec<Level>, browser: &BrowserArgs) -> BatchOptions {
        let defaults = BatchOptions::new(self.site.site(), levels);
        BatchOptions {
            browser: browser.options(),
            jobs: self.jobs.into(),
            pause: self.pause.unwrap_or(defaults.pause),
            retries: self.retries,
            max_outage: self.max_outage.unwrap_or(defaults.max_outage),
            wait_from_start: self.max_outage.is_some(),
            ..defaults
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Browser")]
pub struct BrowserArgs {
    /// chrome or firefox [default: the first that is there]
    #[arg(long, ignore_case = true, value_parser = choice::<Browser>())]
    browser: Option<Browser>,
    /// Use this running chromedriver, geckodriver or grid, instead of starting a driver
    #[arg(long, value_name = "URL", value_parser = Secret(address))]
    webdriver: Option<Url>,
    /// The browser's program, if it is not in a usual place
    #[arg(long, value_name = "FILE")]
    browser_path: Option<PathBuf>,
    /// The driver's program, if it is not in a usual place
    #[arg(long, value_name = "FILE")]
    driver_path: Option<PathBuf>,
    /// Do not fetch a driver that is missing or stale
    #[arg(long)]
    offline: bool,
    /// Fetch drivers from here, in place of their makers' hosts
    #[arg(long, value_name = "URL", value_parser = Secret(address))]
    driver_mirror: Option<Url>,
    /// Show no window [default on a schedule, and where there is no display]
    #[arg(long, conflicts_with = "headed")]
    headless: bool,
    /// Show a window
    #[arg(long)]
    pub headed: bool,
    /// The window's size [default: 1280x960 if the screen has room, and the full screen for a demo]
    #[arg(long, value_name = "WxH", value_parser = window_size)]
    pub window: Option<WindowSize>,
    /// Run Chrome without its sandbox, as most containers require
    #[arg(long)]
    no_sandbox: bool,
    /// The deadline of each wait for the browser or the page
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = deadline)]
    timeout: Duration,
}

impl BrowserArgs {
    pub fn options(&self) -> BrowserOptions {
        BrowserOptions {
            browser: self.browser,
            webdriver: self.webdriver.clone(),
            browser_path: self.browser_path.clone(),
            driver_path: self.driver_path.clone(),
            offline: self.offline,
            driver_mirror: self.driver_mirror.clone(),
            progress: |bytes| {
                let bar = super::logging::download(bytes);
                Box::new(move |done| bar.set_position(done))
            },
            headless: self.headless || !(self.headed || find::has_display()),
            keep_open: false,
            sandbox: !self.no_sandbox,
            window: self.window.unwrap_or(BrowserOptions::default().window),
            timeout: self.timeout,
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        level: LevelArgs,
        #[command(flatten)]
        site: RunArgs,
        #[command(flatten)]
        browser: BrowserArgs,
    }

    fn flags(line: &str) -> Flags {
        Flags::parse_from(format!("bot {line}").split_whitespace())
    }

    #[test]
    fn levels_come_singly_in_lists_and_all_at_once() {
        let levels =
            |line| flags(line).level.levels().iter().map(Level::to_string).collect::<Vec<_>>();
        assert_eq!(levels("--size 25 --difficulty EASY"), ["25x25-easy"]);
        assert_eq!(levels("--size 30x30,7x7 --difficulty normal"), ["7x7-normal", "daily"]);
        assert_eq!(
            levels("--size 25x25-normal,10 --difficulty hard"),
            ["10x10-hard", "25x25-normal"]
        );
        for level in Level::all().map(|level| level.to_string()) {
            assert_eq!(flags(&format!("--size {level}")).level.levels(), [level.parse().unwrap()]);
        }
        assert_eq!(levels("--size all").len(), 15);
        assert_eq!(levels("--size all --difficulty hard").len(), 7);
    }

    #[test]
    fn a_max_outage_that_is_given_holds_from_the_start() {
        for (line, seconds, from_start) in [("", 12 * 3600, false), ("--max-outage 2s", 2, true)] {
            let Flags { site, browser, .. } = flags(line);
            let options = site.options(Vec::new(), &browser);
            assert_eq!(
                (options.max_outage.as_secs(), options.wait_from_start),
                (seconds, from_start)
            );
        }
    }

    #[test]
    fn only_the_practice_site_is_spared_the_pause() {
        for (line, seconds) in [("", 2), ("--base-url localhost:1", 2), ("--practice", 0)] {
            let Flags { site, browser, .. } = flags(line);
            let options = site.options(Vec::new(), &browser);
            assert_eq!((options.jobs, options.pause.as_secs()), (1, seconds));
        }
    }
}
