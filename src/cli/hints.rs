//! What to do about an error. The library says what went wrong; only this file names flags.

use std::error::Error;
use std::io::ErrorKind;
use std::path::Path;

use lightup_core::formats::{Advice, ParseError};
use lightup_core::text::printable;

use super::network::outward_address;
use crate::browser::{Browser, BrowserError};
use crate::files::{Output, WriteError};
use crate::play::GameError;
use crate::records::{NotADataset, ResultsError, WrongForm};
use crate::run::{PlanError, RunError};
use crate::site::{LoadFailureKind, MarkupError, SiteError};

/// An error's message, its causes, and a hint.
pub fn explain(error: &anyhow::Error) -> String {
    join(format!("{error:#}"), error.chain().find_map(hint))
}

pub fn with_hint(error: &RunError) -> String {
    join(error.to_string(), for_run(error))
}

fn join(message: String, hint: Option<String>) -> String {
    printable(&match hint {
        Some(hint) => format!("{}. {hint}", message.trim_end_matches('.')),
        None => message,
    })
}

/// The log gives it, and so do `status`, the live page and the notices.
pub fn hint(error: &(dyn Error + 'static)) -> Option<String> {
    None.or_else(|| for_run(error.downcast_ref()?))
        .or_else(|| for_game(error.downcast_ref()?))
        .or_else(|| for_site(error.downcast_ref()?))
        .or_else(|| for_results(error.downcast_ref()?))
        .or_else(|| for_browser(error.downcast_ref()?))
        .or_else(|| for_board(error.downcast_ref()?))
        .or_else(|| error.downcast_ref().map(for_write))
}

fn for_run(error: &RunError) -> Option<String> {
    use RunError::*;
    Some(String::from(match error {
        Plan(cause) => for_plan(cause),
        StayingAway(_) => {
            "One game without --resume may try sooner, and so may `lightup-bot doctor --site`. A \
             page that opens ends the wait."
        }
        Outage { cause, .. } => {
            let advice = for_game(cause).map(|advice| advice + " ").unwrap_or_default();
            return Some(advice + "--resume goes on with a batch, and --max-outage waits longer.");
        }
        Unwritable(cause) | NotSaved(cause) | LeftPending { cause, .. } => {
            return Some(for_write(cause));
        }
        Results(cause) => return for_results(cause),
        Game(cause) | TooManyFailures { cause: Some(cause), .. } => return for_game(cause),
        _ => return None,
    }))
}

fn for_plan(error: &PlanError) -> &'static str {
    match error {
        PlanError::IdWithManyLevels => "With --id, give one --size and one --difficulty.",
        PlanError::IdOfDatedLevel => "Name an earlier one with --date YYYY-MM-DD.",
        PlanError::DateOfOrdinaryLevel => "Give --date with --size daily, weekly or monthly.",
        PlanError::BadDate(_) => "Give --date a date such as 2026-01-31, or `all`.",
        PlanError::BoardOnOtherSite => "With --board, add --practice.",
        PlanError::BoardInBatch => "With --board, leave out --count, --resume, --every and --at.",
        PlanError::EndlessRound => "With --every or --at, give a number for --count.",
        PlanError::NoWindowToKeep => {
            "--keep-open goes with a display, and not with --headless, --every or --at."
        }
        PlanError::DemoOfManyGames => "Give one level, and leave out --count, --every and --at.",
    }
}

fn for_game(error: &GameError) -> Option<String> {
    match error {
        GameError::Site(cause) => for_site(cause),
        GameError::NoBrowser(cause) => for_browser(cause),
        GameError::NoVerdict(cause) => for_game(cause),
        GameError::WrongAnswer(_) => Some("This is a bug; --solver exact may get past it.".into()),
        GameError::Interrupted => None,
    }
}

fn for_site(error: &SiteError) -> Option<String> {
    Some(String::from(match error {
        SiteError::Browser(cause) => return for_browser(cause),
        SiteError::NotRecorded(cause) => return Some(for_write(cause)),
        SiteError::Unreachable { cause, .. } => for_load_failure(cause.kind),
        SiteError::ServerError { .. } => for_load_failure(LoadFailureKind::Other),
        SiteError::OtherHost(address) => {
            let address = address.or_else(outward_address);
            let address = address.map_or("THIS_MACHINE".into(), |address| address.to_string());
            return Some(format!(
                "Open the practice site to the network with `lightup-bot practice --host {address}`. \
                 Then give `play` or `doctor --site --play` `--base-url http://{address}:8023/` in \
                 place of --practice. Any other address of this machine that the browser reaches will do."
            ));
        }
        SiteError::MissingFiles { .. } => {
            "The host of those files is down, or a firewall, a proxy or a DNS filter blocks it. \
             Let the browser reach that host."
        }
        SiteError::Refused(_) => "Check --base-url, or play offline with --practice.",
        SiteError::UnknownId { .. } => {
            "Check --id, and that --size and --difficulty are the puzzle's own."
        }
        SiteError::Challenge(_) => {
            "A longer --pause may avoid this. A schedule goes on by itself after a day, and a batch \
             with --resume."
        }
        SiteError::Blocked(_) => {
            "The page asks nothing, so a firewall, a proxy or a block on your country or address \
             may have sent it. See whether the site opens in your own browser."
        }
        SiteError::RateLimited => "Try again later, with a longer --pause and fewer --jobs.",
        SiteError::Markup(MarkupError { key: Some(key), .. }) => {
            return Some(format!("The site's markup has changed. {}", set_selector(key)));
        }
        SiteError::Markup(_) | SiteError::NoGame | SiteError::NoBoard => {
            "Check --base-url; if that is right, the site is down or its markup has changed. \
             `lightup-bot doctor --site` checks the page, and keeps a copy of it."
        }
        SiteError::Covered { .. } => "Try a larger --window.",
        SiteError::PageCovered(_) => {
            return Some(format!(
                "If it is an advert, or a dialog in a frame, the bot has no way past it. If it is \
                 a consent dialog with a button that declines, name that button. {}",
                set_selector("decline")
            ));
        }
        SiteError::ScriptClicksIgnored => {
            "Play in Chrome, where no press can stray. To make real presses in this browser all \
             the same, give --input pointer."
        }
        SiteError::NoNewPage(_) => {
            "The site may have changed how it takes an answer; the game's screenshot shows what it \
             did. If it is only slow, raise --timeout."
        }
        SiteError::ClicksIgnored { .. } => {
            return Some(format!(
                "If those are an empty cell's, the page ignores the clicks, and --input auto may \
                 find a kind that it takes. If they are a lamp's, the site's markup has changed. {}",
                set_selector("lamp")
            ));
        }
        _ => return None,
    }))
}

fn for_load_failure(kind: LoadFailureKind) -> &'static str {
    match kind {
        LoadFailureKind::Certificate => {
            "Check this machine's clock, and the name in --base-url. If a proxy or a virus scanner \
             inspects HTTPS here, have its certificate authority trusted for the whole system. A \
             public Wi-Fi may want you to log in first."
        }
        LoadFailureKind::SecureConnection => {
            "If the site speaks only plain HTTP, begin --base-url with http://. Otherwise a proxy \
             or a firewall may be in the way."
        }
        LoadFailureKind::UnknownHost => {
            "Check the name in --base-url and this machine's DNS, or play offline with --practice."
        }
        LoadFailureKind::Proxy => {
            "Check the system's proxy settings and HTTPS_PROXY, or play offline with --practice."
        }
        LoadFailureKind::UnsafePort => "Browsers refuse that port, so serve the site on another.",
        LoadFailureKind::Policy => {
            "A policy of this machine blocks that address in this browser. Ask its administrator, \
             or play offline with --practice."
        }
        LoadFailureKind::ConnectionRefused | LoadFailureKind::Other => {
            "Check the network and --base-url, or play offline with --practice."
        }
    }
}

fn set_selector(key: &str) -> String {
    format!(
        "Give its CSS selector, such as one of those above or `.` and a class, in config.toml, which \
         may be a new file in the folder where the bot runs. Add the heading at the end, if the \
         file lacks it:\n    \
         [selectors]\n    {key} = \"...\""
    )
}

fn for_results(error: &ResultsError) -> Option<String> {
    match error {
        ResultsError::Write(cause) => Some(for_write(cause)),
        ResultsError::NoLocks { .. } => Some(
            "Name a file on a local disk with --results, or mount the share with locks.".into(),
        ),
        ResultsError::Read { cause, .. } if cause.kind() == ErrorKind::NotFound => {
            Some("Play a batch first, or name its results file.".into())
        }
        ResultsError::Read { .. } => None,
    }
}

fn for_write(error: &WriteError) -> String {
    if let Some(form) = WrongForm::behind(&error.cause) {
        return for_wrong_form(form, &error.path);
    }
    if error.cause.get_ref().is_some_and(|cause| cause.is::<NotADataset>()) {
        return "Name another file with --out. `solve FILE --to grid` turns any boards into plain \
                grids."
            .into();
    }
    let fix = match error.cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "The disk is full: free some space",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => "Make it writable",
        ErrorKind::WouldBlock => "Free its lock",
        ErrorKind::Unsupported if error.output == Output::Results => {
            return "--json prints the records on standard output.".into();
        }
        ErrorKind::BrokenPipe => "Keep the program that reads it running",
        _ => "Correct the path",
    };
    let flag = match error.output {
        Output::Results => "--results. --resume goes on with a batch",
        Output::Screenshots => "--screenshots",
        Output::Animation => "--record",
        Output::Image => "--image",
        Output::Product => "--out",
    };
    format!("{fix}, or name another with {flag}.")
}

fn for_wrong_form(form: WrongForm, results: &Path) -> String {
    match form {
        WrongForm::List | WrongForm::Indented => {
            let quoted = |path: &Path| {
                let name = path.to_string_lossy();
                shlex::try_quote(&name).map_or("FILE".into(), |quoted| quoted.into_owned())
            };
            let old = quoted(results);
            let new = quoted(&results.with_added_extension("new"));
            format!(
                "To convert it to JSON Lines, run `jq -c 'arrays[], objects' {old} > {new}`, and \
                 put the new file in its place. Or name another with --results."
            )
        }
        WrongForm::Utf16 => "Save it as UTF-8, or name another with --results.".into(),
        WrongForm::Other => "Name another with --results.".into(),
    }
}

fn for_board(error: &ParseError) -> Option<String> {
    Some(String::from(match error.advice()? {
        Advice::SettleDash => {
            "Pass --format grid if it is white, or --format pzprv3 if it is a wall."
        }
        Advice::SettleCross(symbol) => {
            return Some(format!(
                "Pass --white={symbol} if it is a cross on a white cell, or --wall={symbol} if it is a wall."
            ));
        }
        Advice::NameFormat => {
            "If the grid is right as it is, pass --format grid or --format digits."
        }
        Advice::NameSymbols => {
            "If the symbols mean something else, name the white ones with --white and the walls with --wall."
        }
        Advice::PlayId => "Play it with `lightup-bot play --id`, and its --size and --difficulty.",
        Advice::PlayAddress => {
            "Play it with `lightup-bot play ADDRESS`, or save the page and name that."
        }
    }))
}

fn for_browser(error: &BrowserError) -> Option<String> {
    use BrowserError::*;
    Some(match error {
        NoBrowser(browser) => format!("{}, or name it with --browser-path.", install(*browser)),
        NoDriver { browser, .. } => format!(
            "{}, name one with --driver-path, or fetch from elsewhere with --driver-mirror.",
            install_driver(*browser)
        ),
        VersionMismatch { .. } | WrongDriver { .. } => {
            "Update it, or leave out --driver-path and --webdriver to have the right one fetched."
                .into()
        }
        NoTempFolder { .. } => "Make that folder, or set TMPDIR to another.".into(),
        LoginRefused { .. } => "Check the user and the password in --webdriver.".into(),
        HostRefused { .. } => {
            "Start geckodriver with --allow-hosts NAME, or chromedriver with --allowed-origins."
                .into()
        }
        BadBrowserPath(_) => "Correct --browser-path, or leave it out.".into(),
        BadDriverPath(_) => "Correct --driver-path, or leave it out.".into(),
        NoDisplay => "Use --headless, or set DISPLAY.".into(),
        DriverFailed { .. } => "Reinstall it, or name another with --driver-path.".into(),
        NotReady { .. } => "geckodriver serves one session at a time.".into(),
        WrongBrowser { .. } => "Name the one that it has with --browser.".into(),
        NoSlot { has_browser: true, .. } => "Add nodes to the grid, or lower --jobs.".into(),
        NoSlot { .. } => "Add a node, or name a browser that the grid has with --browser.".into(),
        NoAnswer { .. } => "Start one there, or leave out --webdriver to have one started.".into(),
        ForbiddenByPolicy(_) => {
            "Play in Firefox with --browser firefox, or ask this machine's administrator about the \
             policy RemoteDebuggingAllowed."
                .into()
        }
        BrowserFailed { browser_said: Some(words), .. } if words.contains("shared object") => {
            "Install that library, or the browser from your system's packages.".into()
        }
        BrowserFailed { headless: false, .. } => "If it has no display, use --headless.".into(),
        BrowserFailed { browser: Browser::Chrome, sandbox: true, .. } => {
            "In a container, use --no-sandbox.".into()
        }
        BrowserFailed { .. } => "`lightup-bot doctor` checks the installation.".into(),
        Certificates(_) | Stopped | Hung { .. } | Lost { .. } | Command { .. } => return None,
    })
}

/// How to install a browser on this kind of system.
fn install(browser: Browser) -> &'static str {
    match (browser, std::env::consts::OS) {
        (Browser::Chrome, "macos") => "Install it with `brew install --cask google-chrome`",
        (Browser::Chrome, "windows") => "Install it with `winget install Google.Chrome`",
        (Browser::Chrome, _) => {
            "Install Chromium (Debian: `sudo apt-get install chromium chromium-driver`)"
        }
        (Browser::Firefox, "macos") => "Install it with `brew install --cask firefox`",
        (Browser::Firefox, "windows") => "Install it with `winget install Mozilla.Firefox`",
        (Browser::Firefox, _) => "Install Firefox (Debian: `sudo apt-get install firefox-esr`)",
    }
}

fn install_driver(browser: Browser) -> &'static str {
    match browser {
        Browser::Chrome => {
            "Install it from Chrome for Testing (Debian: `sudo apt-get install chromium-driver`)"
        }
        Browser::Firefox => "Install it with `cargo install --locked geckodriver`",
    }
}
