//! Opens a browser on a WebDriver server that is already running: a plain driver or a Selenium
//! Grid.
//!
//! An open browser is a *session*. A grid has a limited number of *slots* for sessions, and keeps
//! further requests in a queue until a slot is free.
//!
//! Stopping the bot during a request needs care. Hanging up removes a request from the queue. But
//! if the grid has already granted the session, hanging up leaves a browser that occupies its slot
//! until the grid's idle timeout. So if a session may be on its way after a stop, the bot waits
//! for it for up to `STOP_GRACE`, so that the caller can close it.

use std::future::pending;
use std::time::Duration;

use fantoccini::Client;
use serde_json::Value;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use super::capabilities::SessionConfig;
use super::endpoint::Endpoint;
use super::grid::Grid;
use super::refusal::{Reason, Refusal};
use super::{Browser, BrowserError, BrowserOptions};

/// How long to wait for a session. A grid keeps a request in its queue for up to 300 s.
const SESSION_TIMEOUT: Duration = Duration::from_secs(310);
/// The pause between two polls of a grid's status, once the bot is stopping.
const SHORT_POLL_PAUSE: Duration = Duration::from_millis(100);
/// How much longer that pause is while the bot is not stopping.
const EXTRA_POLL_PAUSE: Duration = Duration::from_secs(1);
/// A new session can show in the grid's status up to this long before its response reaches the bot.
const RESPONSE_DELAY: Duration = Duration::from_millis(1500);
/// The longest that a stopping bot waits for a browser that is still starting.
const STOP_GRACE: Duration = Duration::from_secs(15);

/// Requests a session, and returns its client.
///
/// The request is repeated if the grid turns out to offer a different browser than the bot guessed,
/// or if Chrome has to run without its sandbox.
pub async fn connect(
    endpoint: &Endpoint,
    options: &BrowserOptions,
    stop: &CancellationToken,
) -> Result<Client, BrowserError> {
    let mut sandbox = options.sandbox;
    loop {
        let waiting = endpoint.wait_until_ready(options.timeout);
        let status = match stop.run_until_cancelled(waiting).await {
            Some(status) => status?,
            None => return Err(BrowserError::Stopped),
        };
        let browser = options.browser.unwrap_or_else(|| guess_browser(&status));
        let wanted = WantedBrowser { browser, is_guess: options.browser.is_none() };
        let config = SessionConfig {
            browser,
            binary: options.browser_path.as_deref(),
            headless: options.headless,
            timeout: options.timeout,
            sandbox,
        };

        // Each `continue` below drops the request, which hangs up and so leaves the queue. After a
        // stop, the top of the loop then returns `Stopped`.
        let mut grid = Grid::from_status(&status);
        let answer = tokio::select! {
            biased;
            answer = endpoint.request_session(config.capabilities(), SESSION_TIMEOUT) => answer,
            () = until_time_to_leave_queue(endpoint, &mut grid, wanted, stop) => continue,
            () = until_stop_grace_is_over(stop) => continue,
        };
        let Err(refusal) = answer else { return endpoint.attach_client().await };

        // Chrome exits at once if it runs as root with its sandbox. The bot cannot ask a remote
        // driver whether it runs as root, so it retries once without the sandbox.
        if browser == Browser::Chrome && sandbox && refusal.reason == Reason::BrowserExited {
            warn!("Chrome exited at {endpoint}, as it does when run as root; trying --no-sandbox");
            sandbox = false;
            continue;
        }
        return Err(error_for(refusal, endpoint, grid, &config));
    }
}

/// The browser that a request asks for.
#[derive(Clone, Copy)]
struct WantedBrowser {
    browser: Browser,
    /// True if the user named no browser, so that the bot may switch to whichever the grid offers.
    is_guess: bool,
}

/// Returns the error for a refused request. `grid` is the grid's latest state, if it is a grid.
fn error_for(
    refusal: Refusal,
    endpoint: &Endpoint,
    grid: Option<Grid>,
    config: &SessionConfig,
) -> BrowserError {
    if refusal.reason == Reason::QueueTimeout
        && let Some(grid) = grid
    {
        return BrowserError::NoSlot {
            endpoint: endpoint.to_string(),
            why: grid.reason_for_wait(config.browser),
            has_browser: grid.offers(config.browser),
        };
    }
    if let Some(error) = endpoint.access_error(&refusal) {
        return error;
    }
    let browser_output = None; // Only the remote machine sees what its browser prints.
    config.error_for(refusal, browser_output)
}

async fn until_stop_grace_is_over(stop: &CancellationToken) {
    stop.cancelled().await;
    sleep(STOP_GRACE).await;
}

/// Polls the grid's status into `grid`, and returns when the bot should withdraw its request:
///
/// - The bot guessed the browser, and the grid now offers only a different one.
/// - The bot is stopping, and either no session can be on its way or the grid does not answer.
///
/// A plain driver has no queue, so this never returns if `grid` is `None`.
async fn until_time_to_leave_queue(
    endpoint: &Endpoint,
    grid: &mut Option<Grid>,
    wanted: WantedBrowser,
    stop: &CancellationToken,
) {
    let Some(grid) = grid else { return pending().await };
    let WantedBrowser { browser, is_guess } = wanted;
    if !grid.has_free_slot(browser) {
        log_wait(endpoint, grid, browser);
    }

    let mut last_change: Option<Instant> = None;
    loop {
        sleep(SHORT_POLL_PAUSE).await;
        stop.run_until_cancelled(sleep(EXTRA_POLL_PAUSE)).await;
        let is_stopping = stop.is_cancelled();

        match current_state(endpoint).await {
            Some(latest) if latest != *grid => {
                let has_offer_changed = latest.preferred_browser() != grid.preferred_browser();
                if has_offer_changed && !is_guess && !latest.offers(browser) {
                    log_wait(endpoint, &latest, browser);
                }
                last_change = Some(Instant::now());
                *grid = latest;
            }
            // A grid that does not answer is not worth delaying a stop for.
            None if is_stopping => return,
            _ => {}
        }

        if is_guess && !grid.offers(browser) && grid.preferred_browser().is_some() {
            return;
        }
        // A recent change may be the grid starting this very session.
        let has_just_changed = last_change.is_some_and(|time| time.elapsed() < RESPONSE_DELAY);
        let may_get_session = grid.has_free_slot(browser) || has_just_changed;
        if is_stopping && !may_get_session {
            return;
        }
    }
}

/// Fetches the grid's state. Returns `None` if the request fails.
async fn current_state(endpoint: &Endpoint) -> Option<Grid> {
    let status = endpoint.status().await.ok()?;
    Grid::from_status(&status)
}

fn log_wait(endpoint: &Endpoint, grid: &Grid, browser: Browser) {
    info!("Waiting in the queue of {endpoint}: {}.", grid.reason_for_wait(browser));
}

/// Guesses which browser a server offers, from its `/status` response.
fn guess_browser(status: &Value) -> Browser {
    if let Some(grid) = Grid::from_status(status)
        && let Some(browser) = grid.preferred_browser()
    {
        return browser;
    }
    // Unlike chromedriver, geckodriver sends an empty message and no `build`.
    let is_geckodriver = status["message"] == "" && status.get("build").is_none();
    if is_geckodriver { Browser::Firefox } else { Browser::Chrome }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn node(browser: &str, availability: &str) -> Value {
        let slot = json!({ "stereotype": { "browserName": browser } });
        json!({ "availability": availability, "slots": [slot] })
    }

    #[test]
    fn on_a_grid_chrome_is_preferred_unless_its_node_is_down() {
        let both_up = json!({ "nodes": [node("firefox", "UP"), node("chrome", "UP")] });
        assert_eq!(guess_browser(&both_up), Browser::Chrome);

        let chrome_down = json!({ "nodes": [node("firefox", "UP"), node("chrome", "DOWN")] });
        assert_eq!(guess_browser(&chrome_down), Browser::Firefox);
    }

    #[test]
    fn a_plain_driver_is_recognised_by_its_status() {
        let geckodriver = json!({ "message": "", "ready": true });
        assert_eq!(guess_browser(&geckodriver), Browser::Firefox);

        let chromedriver = json!({ "message": "ready", "build": {} });
        assert_eq!(guess_browser(&chromedriver), Browser::Chrome);
    }
}
