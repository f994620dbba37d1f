//! Getting a browser: from a driver that is started here, or from one that already runs.

use std::time::Duration;

use fantoccini::Client;
use serde_json::Value;

use super::capabilities::{SessionConfig, can_sandbox};
use super::driver::Driver;
use super::endpoint::Endpoint;
use super::find::{has_display, is_snap};
use super::refusal::{Reason, Refusal};
use super::version::{Fit, Version};
use super::{Browser, BrowserError, BrowserOptions, Installation};

const LOCAL_DEADLINE: Duration = Duration::from_secs(60);
/// A grid keeps a request in its queue for up to 300 s.
const REMOTE_DEADLINE: Duration = Duration::from_secs(310);

pub async fn launch(options: &BrowserOptions) -> Result<(Client, Option<Driver>), BrowserError> {
    if let Some(url) = &options.webdriver {
        return Ok((remote(&Endpoint::new(url.clone())?, options).await?, None));
    }
    if !options.headless && !has_display() {
        return Err(BrowserError::NoDisplay);
    }
    let installation = Installation::find(options).await?;
    let started = async {
        let (mut driver, url) = Driver::start(&installation).await?;
        match local(&Endpoint::new(url)?, &installation, &mut driver, options).await {
            Ok(client) => Ok((client, Some(driver))),
            Err(error) => {
                driver.stop().await;
                Err(error)
            }
        }
    };
    started.await.map_err(|error| match installation.misfit {
        Some((Fit::TooOld | Fit::TooNew, words)) => {
            BrowserError::WrongDriver { words, cause: error.into() }
        }
        _ => error,
    })
}

async fn local(
    endpoint: &Endpoint,
    installation: &Installation,
    driver: &mut Driver,
    options: &BrowserOptions,
) -> Result<Client, BrowserError> {
    let Installation { browser, browser_path, driver_path, .. } = installation;
    endpoint.ready(options.timeout).await?;
    // A snap's driver finds its own browser, and cannot start the wrapper that stands on the PATH.
    let binary = (!is_snap(driver_path)).then_some(browser_path.as_path());
    let sandbox = options.sandbox && can_sandbox();
    let config = SessionConfig {
        browser: *browser,
        binary,
        headless: options.headless,
        timeout: options.timeout,
        sandbox,
    };
    let mut words = match endpoint.connect(config.capabilities(), LOCAL_DEADLINE).await {
        Ok(client) => return Ok(client),
        Err(refusal) => refusal.words,
    };
    // A driver may turn down a browser that cannot even tell its version, without starting it.
    let own = Some(driver.browsers_words().await).filter(|own| !own.is_empty());
    if let Some(own) = own.or(Version::of_browser(browser_path).await.err()) {
        words += &format!(". The browser said: {own}");
    }
    Err(start_error(&config, Refusal::new(words)))
}

async fn remote(endpoint: &Endpoint, options: &BrowserOptions) -> Result<Client, BrowserError> {
    let status = endpoint.ready(options.timeout).await?;
    let browser = options.browser.unwrap_or_else(|| offered_browser(&status));
    let binary = options.browser_path.as_deref();
    let mut config = SessionConfig {
        browser,
        binary,
        headless: options.headless,
        timeout: options.timeout,
        sandbox: options.sandbox,
    };
    let mut connected = endpoint.connect(config.capabilities(), REMOTE_DEADLINE).await;
    // Whether the driver runs as root cannot be asked: it shows only in a Chrome that exits.
    let exited = |refusal: &Refusal| refusal.reason == Reason::BrowserExited;
    if browser == Browser::Chrome && config.sandbox && connected.as_ref().is_err_and(exited) {
        tracing::warn!("Chrome exited at {endpoint}, as it does for root; trying --no-sandbox");
        config.sandbox = false;
        connected = endpoint.connect(config.capabilities(), REMOTE_DEADLINE).await;
    }
    connected.map_err(|refusal| {
        endpoint.lasting_error(&refusal).unwrap_or_else(|| start_error(&config, refusal))
    })
}

/// Guesses from `/status`: chromedriver gives its build, a grid its nodes, geckodriver neither.
fn offered_browser(status: &Value) -> Browser {
    let nodes = status["nodes"].to_string();
    let only_firefox_nodes = nodes.contains("\"firefox\"") && !nodes.contains("\"chrome\"");
    let geckodriver = status["message"] == "" && status.get("build").is_none();
    if only_firefox_nodes || geckodriver { Browser::Firefox } else { Browser::Chrome }
}

fn start_error(config: &SessionConfig<'_>, cause: Refusal) -> BrowserError {
    let SessionConfig { browser, headless, sandbox, .. } = *config;
    match cause.reason {
        Reason::DriverTooOld => BrowserError::WrongDriver {
            words: "chromedriver is too old".into(),
            cause: cause.into(),
        },
        Reason::VersionMismatch => BrowserError::VersionMismatch { browser, cause },
        Reason::NoSuchBrowser => BrowserError::WrongBrowser { browser, cause },
        _ => BrowserError::BrowserFailed { browser, headless, sandbox, cause },
    }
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
