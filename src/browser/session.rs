//! One open browser, which WebDriver calls a *session*, and the commands that the bot sends to it.
//!
//! Commands go through a *driver* (chromedriver or geckodriver), which is either started here or
//! already running elsewhere. Every command has a timeout. If the browser crashes, hangs or becomes
//! unreachable, the session is *lost*, and all later commands fail at once.
//!
//! The commands for the window and its tabs are in `session/window.rs`.

mod window;

use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use fantoccini::Client;
use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction};
use fantoccini::elements::Element;
use fantoccini::error::CmdError;
use fantoccini::wd::WebDriverCompatibleCommand;
use lightup_core::text::printable;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::driver::Driver;
use super::endpoint::Endpoint;
use super::{Browser, BrowserError, BrowserOptions, confinement, local, remote};

/// The driver has its own timeout for a command. The bot waits this much longer than that before it
/// decides that the driver has hung.
const TIMEOUT_MARGIN: Duration = Duration::from_secs(3);
/// How long a browser may take to quit before it is killed.
const QUIT_TIMEOUT: Duration = Duration::from_millis(2500);
/// Chrome is told to collect its garbage once in this many page loads.
const PAGES_PER_GARBAGE_COLLECTION: u32 = 10;
/// The JSON key under which WebDriver sends an element's ID.
const ELEMENT_KEY: &str = "element-6066-11e4-a52e-4f735466cecf";
/// The script that defines `withWellFormedText`, which [`Session::run`] uses.
const WELL_FORMED_SCRIPT: &str = include_str!("session/well_formed.js");

/// The names and versions of a session's browser and driver, such as "Chrome 156.0.8078.159".
#[derive(Clone, Debug)]
pub struct Programs {
    pub browser: String,
    pub driver: String,
}

/// The WebDriver server that runs the browser.
enum Host {
    /// A driver process that the bot has started, and must stop.
    Local(Driver),
    /// A driver or a Selenium Grid that was already running.
    Remote(Endpoint),
}

/// An open browser. Always call [`Session::close`], because dropping a session leaves a remote
/// browser open.
pub struct Session {
    client: Client,
    host: Host,
    timeout: Duration,
    /// False if the browser is headless.
    has_window: bool,
    /// Whether the browser has crashed, hung or become unreachable.
    lost: AtomicBool,
    /// The number of calls of [`Session::goto`] so far.
    pages_loaded: AtomicU32,
}

impl Session {
    /// Opens a browser, and sets up its window.
    ///
    /// To abort the opening, cancel `stop` and keep awaiting the future. Dropping the future
    /// instead can leave a remote browser open.
    pub async fn open(
        options: &BrowserOptions,
        stop: &CancellationToken,
    ) -> Result<Self, BrowserError> {
        let (client, host) = if let Some(url) = &options.webdriver {
            let endpoint = Endpoint::new(url.clone())?;
            (remote::connect(&endpoint, options, stop).await?, Host::Remote(endpoint))
        } else {
            let (client, driver) = local::launch(options, stop).await?;
            (client, Host::Local(driver))
        };
        let session = Self {
            client,
            host,
            timeout: options.timeout,
            has_window: !options.headless,
            lost: AtomicBool::new(false),
            pages_loaded: AtomicU32::new(0),
        };

        match stop.run_until_cancelled(session.set_up(options)).await {
            // After a stop (`None`) the session is still returned, so that the caller closes it.
            Some(Ok(())) | None => Ok(session),
            // Some window managers refuse to resize a window. That does no harm, because the page
            // is measured before every click.
            Some(Err(BrowserError::Command { .. })) => Ok(session),
            Some(Err(error)) => {
                session.close().await;
                Err(error)
            }
        }
    }

    /// Installs the script that restricts pages, and sizes the window. A visible window is also
    /// made to keep rendering, even if sizing it failed.
    async fn set_up(&self, options: &BrowserOptions) -> Result<(), BrowserError> {
        self.preload(confinement::CHROME_SCRIPT).await;
        let resized = self.resize(options).await;
        if !self.has_window {
            return resized;
        }
        let kept_rendering = self.keep_rendering().await;
        resized.and(kept_rendering)
    }

    /// Makes Chrome run `script` in each new document, before the page's own scripts. Firefox has
    /// no such command, so this does nothing there.
    pub async fn preload(&self, script: &str) {
        if self.browser() == Browser::Chrome {
            let method = "Page.addScriptToEvaluateOnNewDocument";
            let _ = self.devtools("preparing its pages", method, json!({ "source": script })).await;
        }
    }

    /// Returns whether the driver was already running, so that the browser may be on another
    /// machine.
    pub fn is_remote(&self) -> bool {
        matches!(self.host, Host::Remote(_))
    }

    /// Returns this machine's IP address on the network that leads to a remote driver. Returns
    /// `None` if the driver is on this machine, or if the address cannot be determined.
    pub fn own_address(&self) -> Option<IpAddr> {
        let Host::Remote(endpoint) = &self.host else { return None };
        endpoint.own_address().filter(|address| !address.is_loopback())
    }

    /// Returns the browser that the driver has opened.
    pub fn browser(&self) -> Browser {
        let is_firefox = self.capability("/browserName").as_deref() == Some("firefox");
        if is_firefox { Browser::Firefox } else { Browser::Chrome }
    }

    /// Returns the names of the browser and the driver, with the versions that the driver reports.
    pub fn programs(&self) -> Programs {
        let with_version = |name: String, version: Option<String>| match version {
            Some(version) => format!("{name} {version}"),
            None => name,
        };
        let browser = self.browser();
        let driver_version = self.capability(match browser {
            Browser::Chrome => "/chrome/chromedriverVersion",
            Browser::Firefox => "/moz:geckodriverVersion",
        });
        Programs {
            browser: with_version(browser.to_string(), self.capability("/browserVersion")),
            driver: with_version(browser.driver_name().into(), driver_version),
        }
    }

    /// Looks up a text in the driver's description of this session (its "capabilities"), and
    /// returns the text's first word. `pointer` is a JSON pointer, such as `/browserName`.
    fn capability(&self, pointer: &str) -> Option<String> {
        let capabilities = json!(self.client.capabilities()?);
        let text = capabilities.pointer(pointer)?.as_str()?;
        text.split_whitespace().next().map(printable)
    }

    /// Returns false if the browser is headless.
    pub fn has_window(&self) -> bool {
        self.has_window
    }

    /// Returns the timeout for one command, or for one wait for the page.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Returns whether the browser has crashed, hung or become unreachable.
    pub fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    /// Navigates to `url`, and returns once the DOM is built.
    pub async fn goto(&self, url: &Url) -> Result<(), BrowserError> {
        let page_number = self.pages_loaded.fetch_add(1, Ordering::Relaxed) + 1;
        if page_number.is_multiple_of(PAGES_PER_GARBAGE_COLLECTION) {
            self.collect_garbage().await;
        }
        // fantoccini's own `goto` would make an extra request, to ask for the current address.
        let command = PostCommand { path: "url", body: json!({ "url": url.as_str() }) };
        self.command("loading the page", self.client.issue_cmd(command)).await?;
        Ok(())
    }

    /// Forces a full garbage collection in Chrome.
    ///
    /// Chrome keeps the compiled form of every script that the bot sends, long after the page is
    /// gone. Its automatic collections do not free those, so its heap would grow with every game.
    async fn collect_garbage(&self) {
        if self.browser() == Browser::Chrome {
            let method = "HeapProfiler.collectGarbage";
            let _ = self.devtools("freeing its memory", method, json!({})).await;
        }
    }

    /// Runs `script` in the page as the body of a function, and returns its result. If the script
    /// returns a promise, the promise is awaited.
    ///
    /// Always read a page's text through this method. It repairs strings that hold half of a
    /// surrogate pair, which would make any other WebDriver command fail.
    pub async fn run<T: DeserializeOwned>(
        &self,
        script: &str,
        args: Vec<Value>,
    ) -> Result<T, BrowserError> {
        let doing = "running a script";
        let wrapped =
            format!("{WELL_FORMED_SCRIPT}\nreturn withWellFormedText(() => {{ {script}\n}});");
        let value = self.command(doing, self.client.execute(&wrapped, args)).await?;
        serde_json::from_value(value)
            .map_err(|error| BrowserError::Command { doing, cause: error.into() })
    }

    /// Clicks with the browser's real pointer at each `(x, y)` offset from the centre of `origin`.
    ///
    /// `origin` is a DOM element that [`Self::run`] has returned. If that element leaves the page,
    /// the remaining clicks are not made and the command fails.
    pub async fn click(
        &self,
        origin: &Value,
        offsets: impl Iterator<Item = (f64, f64)>,
    ) -> Result<(), BrowserError> {
        let id = origin[ELEMENT_KEY].as_str().unwrap_or_default().to_owned();
        let element = Element::from_element_id(self.client.clone(), id.into());
        let duration = Some(Duration::ZERO);

        let mut actions = MouseActions::new("mouse".into());
        for (x, y) in offsets {
            actions = actions
                .then(PointerAction::MoveToElement { element: element.clone(), duration, x, y })
                .then(PointerAction::Down { button: MOUSE_BUTTON_LEFT })
                .then(PointerAction::Up { button: MOUSE_BUTTON_LEFT });
        }
        self.command("clicking", self.client.perform_actions(actions)).await
    }

    /// Returns a PNG of the viewport.
    pub async fn screenshot(&self) -> Result<Vec<u8>, BrowserError> {
        self.command("taking a screenshot", self.client.screenshot()).await
    }

    /// Returns the page's current HTML, including the changes that its scripts have made.
    pub async fn source(&self) -> Result<String, BrowserError> {
        self.run("return document.documentElement.outerHTML", Vec::new()).await
    }

    /// Closes the browser. If the bot started the driver, this stops the driver too.
    pub async fn close(self) {
        let is_lost = self.is_lost();
        match self.host {
            Host::Remote(endpoint) => endpoint.end_session().await,
            Host::Local(driver) => {
                // Firefox takes seconds to quit, so the browser is normally just killed. It is
                // asked to quit first only on systems where a killed browser would leave files
                // behind.
                if driver.needs_quit && !is_lost {
                    let _ = timeout(QUIT_TIMEOUT, self.client.close()).await;
                }
                driver.stop().await;
            }
        }
    }

    /// Calls a method of Chrome's DevTools protocol. `doing` names the action in error messages.
    async fn devtools(
        &self,
        doing: &'static str,
        method: &str,
        params: Value,
    ) -> Result<Value, BrowserError> {
        let body = json!({ "cmd": method, "params": params });
        let command = PostCommand { path: "goog/cdp/execute", body };
        self.command(doing, self.client.issue_cmd(command)).await
    }

    /// Awaits a command with a timeout, and records whether the session was lost in it. `doing`
    /// names the action in error messages, such as "clicking".
    async fn command<T>(
        &self,
        doing: &'static str,
        command: impl Future<Output = Result<T, CmdError>>,
    ) -> Result<T, BrowserError> {
        // fantoccini sends commands one at a time, so any command would hang behind a hung one.
        if self.is_lost() {
            return Err(BrowserError::Lost { doing, cause: "an earlier command failed".into() });
        }
        let time_limit = self.timeout + TIMEOUT_MARGIN;
        let result = match timeout(time_limit, command).await {
            Ok(result) => result.map_err(|error| BrowserError::from_command(doing, error)),
            Err(_) => Err(BrowserError::Hung { doing, waited: time_limit }),
        };
        let is_lost = result.as_ref().is_err_and(BrowserError::is_lost);
        self.lost.store(is_lost, Ordering::Relaxed);
        result
    }
}

/// A raw WebDriver command, which posts `body` to `/session/ID/path`.
#[derive(Debug)]
struct PostCommand {
    path: &'static str,
    body: Value,
}

impl WebDriverCompatibleCommand for PostCommand {
    fn endpoint(&self, base: &Url, session: Option<&str>) -> Result<Url, url::ParseError> {
        base.join(&format!("session/{}/{}", session.unwrap_or_default(), self.path))
    }

    fn method_and_body(&self, _: &Url) -> (http::Method, Option<String>) {
        (http::Method::POST, Some(self.body.to_string()))
    }
}
