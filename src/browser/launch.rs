//! Getting a browser: from a driver that is started here, or from one that already runs.

use std::time::Duration;

use fantoccini::Client;
use serde_json::Value;

use super::capabilities::{Wishes, can_sandbox};
use super::driver::Driver;
use super::endpoint::Endpoint;
use super::find::{Installation, has_display, install_advice};
use super::{Browser, BrowserError, BrowserOptions};

const LOCAL_DEADLINE: Duration = Duration::from_secs(60);
/// A grid keeps a request in its queue for up to 300 s.
const REMOTE_DEADLINE: Duration = Duration::from_secs(310);

pub async fn launch(options: &BrowserOptions) -> Result<(Client, Option<Driver>), BrowserError> {
    if let Some(url) = &options.webdriver {
        return Ok((remote(&Endpoint::new(url.clone())?, options).await?, None));
    }
    if !options.headless && !has_display() {
        let message = "there is no display for a window. Use --headless, or set DISPLAY.";
        return Err(BrowserError::Setup(message.into()));
    }
    let installation = Installation::find(options)?;
    let (driver, url) = Driver::start(&installation).await?;
    match local(&Endpoint::new(url)?, &installation, options).await {
        Ok(client) => Ok((client, Some(driver))),
        Err(error) => {
            driver.stop().await;
            Err(error)
        }
    }
}

async fn local(
    endpoint: &Endpoint,
    installation: &Installation,
    options: &BrowserOptions,
) -> Result<Client, BrowserError> {
    let Installation { browser, browser_path, driver_path } = installation;
    endpoint.ready(options.timeout).await?;
    // A snap's driver finds its own browser, and cannot start the wrapper that stands on the PATH.
    let binary = (!driver_path.starts_with("/snap")).then_some(browser_path.as_path());
    let sandbox = options.sandbox && can_sandbox();
    let wishes = Wishes {
        browser: *browser,
        binary,
        headless: options.headless,
        timeout: options.timeout,
        sandbox,
    };
    let connected = endpoint.connect(wishes.capabilities(), LOCAL_DEADLINE).await;
    connected.map_err(|words| refusal(*browser, &words, options))
}

async fn remote(endpoint: &Endpoint, options: &BrowserOptions) -> Result<Client, BrowserError> {
    let status = endpoint.ready(options.timeout).await?;
    let browser = options.browser.unwrap_or_else(|| offered_browser(&status));
    let binary = options.browser_path.as_deref();
    let mut wishes = Wishes {
        browser,
        binary,
        headless: options.headless,
        timeout: options.timeout,
        sandbox: options.sandbox,
    };
    let mut connected = endpoint.connect(wishes.capabilities(), REMOTE_DEADLINE).await;
    // Whether the driver runs as root cannot be asked: it shows only in a Chrome that exits.
    let exited = |words: &String| {
        ["exited", "DevToolsActivePort", "user data"].iter().any(|sign| words.contains(sign))
    };
    if browser == Browser::Chrome && wishes.sandbox && connected.as_ref().is_err_and(exited) {
        tracing::warn!("Chrome exited at {endpoint}, as it does for root; trying --no-sandbox");
        wishes.sandbox = false;
        connected = endpoint.connect(wishes.capabilities(), REMOTE_DEADLINE).await;
    }
    connected.map_err(|words| refusal(browser, &words, options))
}

/// Guesses from `/status`: chromedriver gives its build, a grid its nodes, geckodriver neither.
fn offered_browser(status: &Value) -> Browser {
    let nodes = status["nodes"].to_string();
    let only_firefox_nodes = nodes.contains("\"firefox\"") && !nodes.contains("\"chrome\"");
    let geckodriver = status["message"] == "" && status.get("build").is_none();
    if only_firefox_nodes || geckodriver { Browser::Firefox } else { Browser::Chrome }
}

fn refusal(browser: Browser, words: &str, options: &BrowserOptions) -> BrowserError {
    let driver = browser.driver_name();
    if words.contains("only supports") || words.contains("Unsupported version") {
        let advice = install_advice(browser);
        return BrowserError::Setup(format!(
            "the versions of {browser} and {driver} do not match: {words}. {advice}, so that they \
             do, or name a matching driver with --driver-path."
        ));
    }
    if words.contains("matching") {
        return BrowserError::Setup(format!(
            "the driver has no {browser}: {words}. Name the one that it has with --browser."
        ));
    }
    let advice = match (options.headless, browser) {
        (false, _) => "If it has no display, use --headless.",
        (true, Browser::Chrome) if options.sandbox && can_sandbox() => {
            "In a container, use --no-sandbox."
        }
        (true, _) => "`lightup-bot doctor` checks the installation.",
    };
    BrowserError::Lost(format!("{browser} did not start: {words}. {advice}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn tells_drivers_and_grids_apart() {
        let grid = |name| json!({ "message": "ready", "nodes": [{ "slots": [{ "stereotype": { "browserName": name } }] }] });
        assert_eq!(offered_browser(&grid("firefox")), Browser::Firefox);
        assert_eq!(offered_browser(&grid("chrome")), Browser::Chrome);
        assert_eq!(offered_browser(&json!({ "message": "", "ready": true })), Browser::Firefox);
        assert_eq!(offered_browser(&json!({ "message": "ready", "build": {} })), Browser::Chrome);
    }
}
