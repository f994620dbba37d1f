//! Opens a browser on this machine: finds it, starts its driver (chromedriver or geckodriver), and
//! asks that driver for a WebDriver session.

use std::time::Duration;

use fantoccini::Client;
use tokio_util::sync::CancellationToken;

use super::capabilities::{SessionConfig, can_sandbox};
use super::driver::Driver;
use super::endpoint::Endpoint;
use super::find::{has_display, is_snap};
use super::installation::Mismatch;
use super::version::{Fit, Version};
use super::{BrowserError, BrowserOptions, Installation};

/// How long the driver may take to start the browser.
const SESSION_TIMEOUT: Duration = Duration::from_secs(60);
/// How long to wait for the browser's last lines of output, after the driver reports a failure.
const LAST_OUTPUT_DELAY: Duration = Duration::from_millis(100);
/// The line that Chrome prints when the policy `RemoteDebuggingAllowed` is off. Chrome then keeps
/// running and never answers its driver, so this line is the only sign of the problem.
const DEBUGGING_FORBIDDEN: &str = "DevTools remote debugging is disallowed by the system admin";

/// Starts a driver and a browser. Returns the WebDriver client and the driver's process.
pub async fn launch(
    options: &BrowserOptions,
    stop: &CancellationToken,
) -> Result<(Client, Driver), BrowserError> {
    if !options.headless && !has_display() {
        return Err(BrowserError::NoDisplay);
    }
    let Some(found) = stop.run_until_cancelled(Installation::find(options)).await else {
        return Err(BrowserError::Stopped);
    };
    let installation = found?;

    let started = start(&installation, options, stop).await;
    // If the driver's version is known to be wrong, that is the likely cause of any failure.
    started.map_err(|error| match installation.mismatch {
        Some(Mismatch { fit: Fit::TooOld | Fit::TooNew, message }) => {
            BrowserError::WrongDriver { mismatch: message, cause: error.into() }
        }
        _ => error,
    })
}

/// Starts the driver and opens a session. If no session opens, the driver is stopped again.
async fn start(
    installation: &Installation,
    options: &BrowserOptions,
    stop: &CancellationToken,
) -> Result<(Client, Driver), BrowserError> {
    let (mut driver, url) = Driver::start(installation).await?;
    let endpoint = Endpoint::new(url)?;
    let opening = open_session(&endpoint, installation, &mut driver, options);
    match stop.run_until_cancelled(opening).await.unwrap_or(Err(BrowserError::Stopped)) {
        Ok(client) => Ok((client, driver)),
        Err(error) => {
            driver.stop().await;
            Err(error)
        }
    }
}

/// Asks the running driver to start the browser. An error includes the browser's own output.
async fn open_session(
    endpoint: &Endpoint,
    installation: &Installation,
    driver: &mut Driver,
    options: &BrowserOptions,
) -> Result<Client, BrowserError> {
    endpoint.wait_until_ready(options.timeout).await?;
    let config = session_config(installation, options);

    let policy_line = driver.next_line_with(DEBUGGING_FORBIDDEN);
    let request = async {
        let answer = endpoint.request_session(config.capabilities(), SESSION_TIMEOUT).await;
        if answer.is_err() {
            tokio::time::sleep(LAST_OUTPUT_DELAY).await;
        }
        answer
    };
    let answer = tokio::select! {
        biased;
        line = policy_line => return Err(BrowserError::ForbiddenByPolicy(line)),
        answer = request => answer,
    };
    let Err(refusal) = answer else { return endpoint.attach_client().await };

    let browser_said = match driver.browser_failure_output() {
        Some(output) => Some(output),
        // The driver may have rejected a broken browser without starting it, which leaves no
        // output. Asking the browser for its version then shows what is wrong.
        None => Version::of_browser(&installation.browser_path).await.err(),
    };
    Err(config.error_for(refusal, browser_said))
}

fn session_config<'a>(
    installation: &'a Installation,
    options: &BrowserOptions,
) -> SessionConfig<'a> {
    // A driver from one of Ubuntu's snap packages finds its own browser. It could not start
    // `browser_path`, which is only a launcher for that snap.
    let binary = if is_snap(&installation.driver_path) {
        None
    } else {
        Some(installation.browser_path.as_path())
    };
    SessionConfig {
        browser: installation.browser,
        binary,
        headless: options.headless,
        timeout: options.timeout,
        sandbox: options.sandbox && can_sandbox(),
    }
}
