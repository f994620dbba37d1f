//! The groups of flags that `play`, `collect` and `doctor` share. They choose the levels, the site,
//! the pace of a batch and the browser.

mod levels;

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
pub use levels::LevelArgs;
use lightup_core::Level;
use url::Url;

use super::address::{address, site_address};
use super::logging;
use super::parsers::{Secret, choice, duration, long_duration, timeout, window_size};
use crate::browser::{Browser, BrowserOptions, WindowSize, find};
use crate::run::{BatchOptions, Site};
use crate::site::{LIVE_SITE, Selectors};

/// The flags that choose the site.
#[derive(clap::Args)]
#[command(next_help_heading = "Site")]
pub struct SiteArgs {
    /// Use the built-in practice site, which needs no network
    #[arg(long, conflicts_with = "base_url")]
    practice: bool,
    /// The address of the puzzle site
    #[arg(long, value_name = "URL", default_value = LIVE_SITE, value_parser = Secret(site_address))]
    base_url: Url,
}

impl SiteArgs {
    pub fn site(&self) -> Site {
        if self.practice { Site::Practice } else { Site::At(self.base_url.clone()) }
    }

    /// Returns the CSS selectors to use on the chosen site. `configured` comes from the config
    /// file.
    ///
    /// The practice site always gets the defaults. The user changes a selector when the real site
    /// changes its markup, and the new selector would not match the practice site.
    pub fn selectors(&self, configured: &Selectors) -> Selectors {
        if !self.practice {
            return configured.clone();
        }
        if *configured != Selectors::default() {
            tracing::info!("The built-in practice site is played with the default selectors.");
        }
        Selectors::default()
    }
}

/// The flags for a batch on a site: which site, how fast to go, and how long to keep trying.
#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub site: SiteArgs,
    /// How many workers run in parallel. Each worker has its own browser
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=64))]
    jobs: u8,
    /// How long each worker waits between two puzzles [default: 2s, but no pause with --practice]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pause: Option<Duration>,
    /// How many times to retry a game after a crash or another fault
    #[arg(long, value_name = "N", default_value_t = BatchOptions::RETRIES, value_parser = value_parser!(u32).range(..=1000))]
    retries: u32,
    /// How long to wait for a site that is down. Without this flag, the bot gives up quickly until
    /// the site has shown it a board, except with --every or --at [default: 12h]
    #[arg(long, value_name = "TIME", value_parser = long_duration)]
    max_outage: Option<Duration>,
}

impl RunArgs {
    /// Returns the options that these flags and the browser's flags set. The other options keep
    /// their defaults, which play one game of each level and write no files.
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

/// The flags that choose the browser and its driver, and say how to start them.
#[derive(clap::Args)]
#[command(next_help_heading = "Browser")]
pub struct BrowserArgs {
    /// The browser to use: chrome or firefox [default: Chrome if it is available, otherwise
    /// Firefox]
    #[arg(long, ignore_case = true, value_parser = choice::<Browser>())]
    browser: Option<Browser>,
    /// Connect to a chromedriver, geckodriver or Selenium grid that is already running at this
    /// address, instead of starting a driver
    #[arg(long, value_name = "URL", value_parser = Secret(address))]
    webdriver: Option<Url>,
    /// The path of the browser's executable, if the bot does not find it by itself
    #[arg(long, value_name = "FILE")]
    browser_path: Option<PathBuf>,
    /// The path of chromedriver or geckodriver, through which the bot controls the browser, if the
    /// bot does not find it by itself
    #[arg(long, value_name = "FILE")]
    driver_path: Option<PathBuf>,
    /// Do not download a driver, even if none is installed or the installed one is out of date
    #[arg(long)]
    offline: bool,
    /// Download drivers from this mirror, instead of from their official sources
    #[arg(long, value_name = "URL", value_parser = Secret(address))]
    driver_mirror: Option<Url>,
    /// Run the browser without a window. This is the default with --every or --at, and on a machine
    /// without a display
    #[arg(long, conflicts_with = "headed")]
    headless: bool,
    /// Show the browser's window, even where --headless is the default
    #[arg(long)]
    pub headed: bool,
    /// The window's width and height in pixels [default: 1280x960 if the screen has room. A demo
    /// takes the full screen, or 1280x720 if it is headless]
    #[arg(long, value_name = "WxH", value_parser = window_size)]
    pub window: Option<WindowSize>,
    /// Run Chrome without its sandbox, as most containers require
    #[arg(long)]
    no_sandbox: bool,
    /// How long to wait for each response from the browser or the page
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = timeout)]
    timeout: Duration,
}

impl BrowserArgs {
    /// Converts the flags into the library's options. A driver download gets a progress bar.
    pub fn options(&self) -> BrowserOptions {
        let shows_window = !self.headless && (self.headed || find::has_display());
        BrowserOptions {
            browser: self.browser,
            webdriver: self.webdriver.clone(),
            browser_path: self.browser_path.clone(),
            driver_path: self.driver_path.clone(),
            offline: self.offline,
            driver_mirror: self.driver_mirror.clone(),
            progress: |total_bytes| {
                let bar = logging::download(total_bytes);
                Box::new(move |bytes_so_far| bar.set_position(bytes_so_far))
            },
            headless: !shows_window,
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
        site: RunArgs,
        #[command(flatten)]
        browser: BrowserArgs,
    }

    /// Returns the options that these flags produce.
    fn options(flags: &str) -> BatchOptions {
        let flags = Flags::parse_from(format!("bot {flags}").split_whitespace());
        flags.site.options(Vec::new(), &flags.browser)
    }

    #[test]
    fn by_default_an_outage_is_waited_out_for_12_hours_but_not_before_the_first_board() {
        let options = options("");
        assert_eq!(options.max_outage, Duration::from_secs(12 * 60 * 60));
        assert!(!options.wait_from_start);
    }

    #[test]
    fn an_explicit_max_outage_applies_even_before_the_first_board() {
        let options = options("--max-outage 2s");
        assert_eq!(options.max_outage, Duration::from_secs(2));
        assert!(options.wait_from_start);
    }

    #[test]
    fn by_default_one_worker_pauses_between_games_except_on_the_practice_site() {
        for (flags, pause_seconds) in [("", 2), ("--base-url localhost:1", 2), ("--practice", 0)] {
            let options = options(flags);
            assert_eq!(options.jobs, 1, "{flags}");
            assert_eq!(options.pause, Duration::from_secs(pause_seconds), "{flags}");
        }
    }
}
