//! Getting a browser from a driver that is started here.

use std::time::Duration;

use fantoccini::Client;
use tokio_util::sync::CancellationToken;

use super::capabilities::{SessionConfig, can_sandbox};
use super::driver::Driver;
use super::endpoint::Endpoint;
use super::find::{has_display, is_snap};
use super::version::{Fit, Version};
use super::{BrowserError, BrowserOptions, Installation};

const DEADLINE: Duration = Duration::from_secs(60);
/// How long after the driver's refusal the browser's last lines may come.
const LAST_WORDS_DELAY: Duration = Duration::from_millis(100);
/// What Chrome prints under the policy `RemoteDebuggingAllowed`. It then runs on without ever
/// answering its driver, so there is no refusal to wait for.
const DEBUGGING_FORBIDDEN: &str = "DevTools remote debugging is disallowed by the system admin";

pub async fn launch(
    options: &BrowserOptions,
    stop: &CancellationToken,
) -> Result<(Client, Driver), BrowserError> {
    if !options.headless && !has_display() {
        return Err(BrowserError::NoDisplay);
    }
    let installation = stop.run_until_cancelled(Installation::find(options)).await;
    let installation = installation.ok_or(BrowserError::Stopped)??;
    let started = async {
        let (mut driver, url) = Driver::start(&installation).await?;
        let endpoint = Endpoint::new(url)?;
        let connecting = connect(&endpoint, &installation, &mut driver, options);
        match stop.run_until_cancelled(connecting).await.unwrap_or(Err(BrowserError::Stopped)) {
            Ok(client) => Ok((client, driver)),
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

async fn connect(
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
    let forbidden = driver.line_with(DEBUGGING_FORBIDDEN);
    let asking = async {
        let answer = endpoint.ask_for_session(config.capabilities(), DEADLINE).await;
        if answer.is_err() {
            tokio::time::sleep(LAST_WORDS_DELAY).await;
        }
        answer
    };
    let refusal = tokio::select! {
        biased;
        line = forbidden => return Err(BrowserError::ForbiddenByPolicy(line)),
        answer = asking => match answer {
            Ok(()) => return endpoint.attach().await,
            Err(refusal) => refusal,
        },
    };
    let browser_said = match driver.browsers_words() {
        Some(words) => Some(words),
        // A driver may turn down a browser that cannot even tell its version, without starting it.
        None => Version::of_browser(browser_path).await.err(),
    };
    Err(config.error(refusal, browser_said))
}
