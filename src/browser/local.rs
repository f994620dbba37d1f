//! Getting a browser from a driver that is started here.

use std::time::Duration;

use fantoccini::Client;
use tokio_util::sync::CancellationToken;

use super::capabilities::{SessionConfig, can_sandbox};
use super::driver::Driver;
use super::endpoint::Endpoint;
use super::find::{has_display, is_snap};
use super::refusal::Refusal;
use super::version::{Fit, Version};
use super::{BrowserError, BrowserOptions, Installation};

const DEADLINE: Duration = Duration::from_secs(60);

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
    let mut words = match endpoint.ask_for_session(config.capabilities(), DEADLINE).await {
        Ok(()) => return endpoint.attach().await,
        Err(refusal) => refusal.words,
    };
    // A driver may turn down a browser that cannot even tell its version, without starting it.
    let own = Some(driver.browsers_words().await).filter(|own| !own.is_empty());
    if let Some(own) = own.or(Version::of_browser(browser_path).await.err()) {
        words += &format!(". The browser said: {own}");
    }
    Err(config.error(Refusal::new(words)))
}
