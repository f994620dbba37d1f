//! One browser window, and the commands that it takes.

use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use fantoccini::Client;
use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction};
use fantoccini::elements::Element;
use fantoccini::error::CmdError;
use fantoccini::wd::WebDriverCompatibleCommand;
use lightup_core::text::printable;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::driver::Driver;
use super::endpoint::Endpoint;
use super::{Browser, BrowserError, BrowserOptions, WindowSize, confinement, local, remote};

/// How much longer than its own deadline the driver may take, before it counts as hung.
const SLACK: Duration = Duration::from_secs(3);
const CLOSE_DEADLINE: Duration = Duration::from_millis(2500);
const PAGES_BETWEEN_COLLECTIONS: u32 = 10;
/// The key under which WebDriver sends an element's ID.
const ELEMENT_KEY: &str = "element-6066-11e4-a52e-4f735466cecf";
const WELL_FORMED: &str = include_str!("well_formed.js");

/// A browser and its driver, each with its version, as the driver names them.
#[derive(Clone, Debug)]
pub struct Programs {
    pub browser: String,
    pub driver: String,
}

/// The part of the screen that the desktop's panels leave free, and the size of the window's frame.
#[derive(Deserialize)]
struct Screen {
    left: u32,
    top: u32,
    width: u32,
    height: u32,
    frame_width: u32,
    frame_height: u32,
}

const MEASURE_SCREEN: &str = "
    const pixels = (length) => Math.max(0, Math.floor(length));
    return {
        left: pixels(screen.availLeft),
        top: pixels(screen.availTop),
        width: pixels(screen.availWidth),
        height: pixels(screen.availHeight),
        frame_width: pixels(outerWidth - innerWidth),
        frame_height: pixels(outerHeight - innerHeight),
    };";

/// What runs a browser.
enum Host {
    Local(Driver),
    Remote(Endpoint),
}

/// An open browser. Call [`Session::close`] on every path: a remote one outlives a drop.
pub struct Session {
    client: Client,
    host: Host,
    timeout: Duration,
    has_window: bool,
    lost: AtomicBool,
    pages_loaded: AtomicU32,
}

impl Session {
    /// Only `stop` may cut this short. If it is dropped, a remote browser can stay open.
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
        match stop.run_until_cancelled(session.prepare(options)).await.unwrap_or(Ok(())) {
            // Some window managers refuse. The page is measured before every click anyway.
            Ok(()) | Err(BrowserError::Command { .. }) => Ok(session),
            Err(error) => {
                session.close().await;
                Err(error)
            }
        }
    }

    async fn prepare(&self, options: &BrowserOptions) -> Result<(), BrowserError> {
        self.preload(confinement::CHROME_SCRIPT).await;
        let resized = self.resize(options).await;
        if self.has_window { resized.and(self.keep_awake().await) } else { resized }
    }

    async fn resize(&self, options: &BrowserOptions) -> Result<(), BrowserError> {
        let screen: Screen = self.run(MEASURE_SCREEN, vec![]).await?;
        let (width, height) = match options.window {
            // Nobody sees a headless window's frame, so the size asked for is the page's.
            WindowSize::Pixels(width, height) if options.headless => {
                (width + screen.frame_width, height + screen.frame_height)
            }
            WindowSize::Pixels(width, height) => {
                (width.min(screen.width), height.min(screen.height))
            }
            WindowSize::Screen => (screen.width, screen.height),
        };
        let sizing = self.client.set_window_rect(screen.left, screen.top, width, height);
        self.command("sizing its window", sizing).await?;
        if options.window == WindowSize::Screen && self.has_window {
            self.enter_full_screen().await?;
        }
        Ok(())
    }

    async fn enter_full_screen(&self) -> Result<(), BrowserError> {
        const DOING: &str = "going to full screen";
        if self.browser() == Browser::Firefox {
            return self.command(DOING, self.client.fullscreen_window()).await;
        }
        // With WebDriver's own command, Chrome would leave the full screen at the next page.
        let find = Post::devtools("Browser.getWindowForTarget", json!({}));
        let window = self.command(DOING, self.client.issue_cmd(find)).await?;
        let bounds =
            json!({ "windowId": window["windowId"], "bounds": { "windowState": "fullscreen" } });
        let enter = Post::devtools("Browser.setWindowBounds", bounds);
        self.command(DOING, self.client.issue_cmd(enter)).await.map(drop)
    }

    /// Chrome draws no frames for a tab that is hidden, by another tab or in a minimised window,
    /// and each pointer move waits for a frame. A tab with a screencast is always drawn; nobody
    /// reads this one, and it slows the page. Firefox needs neither command.
    async fn keep_awake(&self) -> Result<(), BrowserError> {
        if self.browser() == Browser::Firefox {
            return Ok(());
        }
        for (name, params) in [
            ("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
            ("Page.startScreencast", json!({ "maxWidth": 16, "maxHeight": 16 })),
        ] {
            let command = Post::devtools(name, params);
            self.command("keeping its tab awake", self.client.issue_cmd(command)).await?;
        }
        Ok(())
    }

    /// Has Chrome run a script in each new document, before the page's own. Firefox cannot, so this
    /// does nothing there.
    pub async fn preload(&self, script: &str) {
        if self.browser() == Browser::Chrome {
            let source = json!({ "source": script });
            let command = Post::devtools("Page.addScriptToEvaluateOnNewDocument", source);
            let _ = self.command("preparing its pages", self.client.issue_cmd(command)).await;
        }
    }

    /// Comes before real presses. One that is on its way when the tab goes back would land on the
    /// earlier page, so this leaves the tab none to go back to.
    pub async fn prepare_for_pointer(&self) -> Result<(), BrowserError> {
        let prepared = self.keep_awake().await.and(self.forget_history().await);
        // The page may be navigating, which the next look at it will show.
        prepared.or_else(|error| if error.is_command() { Ok(()) } else { Err(error) })
    }

    async fn forget_history(&self) -> Result<(), BrowserError> {
        if self.browser() == Browser::Firefox {
            // It has no such command, but keeps only 50 entries, and these are all of this page.
            let script = "if (history.length === 1 || window.lightupHasNoHistory) return;
                for (let entry = 0; entry < 50; entry++) history.pushState(history.state, '');
                window.lightupHasNoHistory = true;";
            self.run(script, Vec::new()).await
        } else {
            let command = Post::devtools("Page.resetNavigationHistory", json!({}));
            self.command("clearing its history", self.client.issue_cmd(command)).await.map(drop)
        }
    }

    pub fn is_remote(&self) -> bool {
        matches!(self.host, Host::Remote(_))
    }

    /// This machine's address on the way to a driver on another.
    pub fn own_address(&self) -> Option<IpAddr> {
        let Host::Remote(endpoint) = &self.host else { return None };
        endpoint.own_address().filter(|address| !address.is_loopback())
    }

    pub fn browser(&self) -> Browser {
        let is_firefox = self.granted("/browserName").as_deref() == Some("firefox");
        if is_firefox { Browser::Firefox } else { Browser::Chrome }
    }

    pub fn programs(&self) -> Programs {
        let named = |name: String, version: Option<String>| match version {
            Some(version) => format!("{name} {version}"),
            None => name,
        };
        let browser = self.browser();
        let driver_version = self.granted(match browser {
            Browser::Chrome => "/chrome/chromedriverVersion",
            Browser::Firefox => "/moz:geckodriverVersion",
        });
        Programs {
            browser: named(browser.to_string(), self.granted("/browserVersion")),
            driver: named(browser.driver_name().into(), driver_version),
        }
    }

    /// The first word of a capability that the driver has granted, by its JSON pointer.
    fn granted(&self, pointer: &str) -> Option<String> {
        let capabilities = json!(self.client.capabilities()?);
        capabilities.pointer(pointer)?.as_str()?.split_whitespace().next().map(printable)
    }

    pub fn has_window(&self) -> bool {
        self.has_window
    }

    /// Closes the tabs and windows that the page has opened, which would pile up.
    pub async fn close_other_tabs(&self) -> Result<(), BrowserError> {
        let close = async {
            let tabs = self.client.windows().await?;
            if tabs.len() > 1 {
                let own = self.client.window().await?;
                for tab in tabs.into_iter().filter(|tab| *tab != own) {
                    // It may have closed itself meanwhile.
                    if self.client.switch_to_window(tab).await.is_ok() {
                        let _ = self.client.close_window().await;
                    }
                }
                self.client.switch_to_window(own).await?;
            }
            Ok(())
        };
        self.command("closing a tab that the page opened", close).await
    }

    /// The longest that any one wait may take.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Whether the browser has crashed, hung or gone out of reach.
    pub fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    /// Navigates, and returns once the DOM is built.
    pub async fn goto(&self, url: &Url) -> Result<(), BrowserError> {
        let page_number = self.pages_loaded.fetch_add(1, Ordering::Relaxed) + 1;
        if page_number.is_multiple_of(PAGES_BETWEEN_COLLECTIONS) {
            self.collect_garbage().await;
        }
        // fantoccini's own `goto` first asks where the tab is.
        let command = Post { path: "url", body: json!({ "url": url.as_str() }) };
        self.command("loading the page", self.client.issue_cmd(command)).await.map(drop)
    }

    /// Chrome keeps the compiled form of each script that it is sent, long after that script's page
    /// is gone. Its own collections leave those, so its heap would grow with every game.
    async fn collect_garbage(&self) {
        if self.browser() == Browser::Chrome {
            let command = Post::devtools("HeapProfiler.collectGarbage", json!({}));
            let _ = self.command("freeing its memory", self.client.issue_cmd(command)).await;
        }
    }

    /// Runs the body of a JavaScript function, and awaits the promise if it returns one.
    ///
    /// All text of a page must be read through this, which mends what no driver could send.
    pub async fn run<T: DeserializeOwned>(
        &self,
        script: &str,
        args: Vec<Value>,
    ) -> Result<T, BrowserError> {
        let script = format!("{WELL_FORMED}\nreturn withWellFormedText(() => {{ {script}\n}});");
        let value = self.command("running a script", self.client.execute(&script, args)).await?;
        serde_json::from_value(value).map_err(|error| BrowserError::Command {
            doing: "running a script",
            cause: error.into(),
        })
    }

    /// Clicks with the real pointer at each of these offsets from the middle of `origin`, an element
    /// that a script has returned. The command fails at the first move after that element is gone.
    pub async fn click(
        &self,
        origin: &Value,
        offsets: impl Iterator<Item = (f64, f64)>,
    ) -> Result<(), BrowserError> {
        let id = origin[ELEMENT_KEY].as_str().unwrap_or_default().to_owned();
        let element = Element::from_element_id(self.client.clone(), id.into());
        let button = MOUSE_BUTTON_LEFT;
        let duration = Some(Duration::ZERO);
        let actions = offsets.fold(MouseActions::new("mouse".into()), |actions, (x, y)| {
            actions
                .then(PointerAction::MoveToElement { element: element.clone(), duration, x, y })
                .then(PointerAction::Down { button })
                .then(PointerAction::Up { button })
        });
        self.command("clicking", self.client.perform_actions(actions)).await
    }

    /// The viewport as a PNG.
    pub async fn screenshot(&self) -> Result<Vec<u8>, BrowserError> {
        self.command("taking a screenshot", self.client.screenshot()).await
    }

    /// The page's HTML as it stands now.
    pub async fn source(&self) -> Result<String, BrowserError> {
        self.run("return document.documentElement.outerHTML", Vec::new()).await
    }

    /// Ends the session and, if it was started here, the driver.
    pub async fn close(self) {
        let is_lost = self.is_lost();
        match self.host {
            Host::Remote(endpoint) => endpoint.end_session().await,
            Host::Local(driver) => {
                // To ask Firefox to quit takes seconds, so a browser is killed where that is clean.
                if driver.needs_quit && !is_lost {
                    let _ = timeout(CLOSE_DEADLINE, self.client.close()).await;
                }
                driver.stop().await;
            }
        }
    }

    async fn command<T>(
        &self,
        doing: &'static str,
        command: impl Future<Output = Result<T, CmdError>>,
    ) -> Result<T, BrowserError> {
        // Commands share one queue, so after one has hung every other would too.
        if self.is_lost() {
            return Err(BrowserError::Lost { doing, cause: "an earlier command failed".into() });
        }
        let deadline = self.timeout + SLACK;
        let result = match timeout(deadline, command).await {
            Ok(result) => result.map_err(|error| BrowserError::from_command(doing, error)),
            Err(_) => Err(BrowserError::Hung { doing, waited: deadline }),
        };
        self.lost.store(result.as_ref().is_err_and(BrowserError::is_lost), Ordering::Relaxed);
        result
    }
}

/// A command that is posted to a path under the session.
#[derive(Debug)]
struct Post {
    path: &'static str,
    body: Value,
}

impl Post {
    /// A command of Chrome's DevTools protocol.
    fn devtools(name: &str, params: Value) -> Self {
        Self { path: "goog/cdp/execute", body: json!({ "cmd": name, "params": params }) }
    }
}

impl WebDriverCompatibleCommand for Post {
    fn endpoint(&self, base: &Url, session: Option<&str>) -> Result<Url, url::ParseError> {
        base.join(&format!("session/{}/{}", session.unwrap_or_default(), self.path))
    }

    fn method_and_body(&self, _: &Url) -> (http::Method, Option<String>) {
        (http::Method::POST, Some(self.body.to_string()))
    }
}
