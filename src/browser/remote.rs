//! Getting a browser from a driver or grid that already runs, and leaving none behind on a stop.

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
use super::refusal::Reason;
use super::{Browser, BrowserError, BrowserOptions};

/// A grid keeps a request in its queue for up to 300 s.
const DEADLINE: Duration = Duration::from_secs(310);
const POLL: Duration = Duration::from_secs(1);
const SHORTEST_POLL: Duration = Duration::from_millis(100);
/// How long the answer that grants a session may be on its way, once `/status` has shown a new one.
const ANSWER_TIME: Duration = Duration::from_millis(1500);
/// How long a stop waits for a browser that is starting, so that it can be closed.
const STOP_GRACE: Duration = Duration::from_secs(15);

pub async fn connect(
    endpoint: &Endpoint,
    options: &BrowserOptions,
    stop: &CancellationToken,
) -> Result<Client, BrowserError> {
    let mut sandbox = options.sandbox;
    loop {
        let status = stop.run_until_cancelled(endpoint.ready(options.timeout)).await;
        let status = status.ok_or(BrowserError::Stopped)??;
        let browser = options.browser.unwrap_or_else(|| offered_browser(&status));
        let config = SessionConfig {
            browser,
            binary: options.browser_path.as_deref(),
            headless: options.headless,
            timeout: options.timeout,
            sandbox,
        };
        let mut grid = Grid::of(&status);
        let grace = async {
            stop.cancelled().await;
            sleep(STOP_GRACE).await;
        };
        // To drop the request leaves the queue.
        let refusal = tokio::select! {
            biased;
            granted = endpoint.ask_for_session(config.capabilities(), DEADLINE) => match granted {
                Ok(()) => return endpoint.attach().await,
                Err(refusal) => refusal,
            },
            () = wait_in_queue(endpoint, &mut grid, browser, options.browser.is_none(), stop) => continue,
            () = grace => continue,
        };
        // Whether the driver runs as root cannot be asked: it shows only in a Chrome that exits.
        if browser == Browser::Chrome && sandbox && refusal.reason == Reason::BrowserExited {
            warn!("Chrome exited at {endpoint}, as it does for root; trying --no-sandbox");
            sandbox = false;
            continue;
        }
        return Err(match (refusal.reason, grid) {
            (Reason::QueueTimeout, Some(grid)) => BrowserError::NoSlot {
                endpoint: endpoint.to_string(),
                why: grid.shortage(browser),
                has_browser: grid.has(browser),
            },
            _ => endpoint.lasting_error(&refusal).unwrap_or_else(|| config.error(refusal, None)),
        });
    }
}

/// Follows a grid's slots, and returns when the queue is to be left: on a stop, once no session can
/// be on its way, or if a `browser` that was only a guess is not among those that have joined.
async fn wait_in_queue(
    endpoint: &Endpoint,
    grid: &mut Option<Grid>,
    browser: Browser,
    is_guess: bool,
    stop: &CancellationToken,
) {
    let Some(grid) = grid else { return pending().await };
    let tell =
        |grid: &Grid| info!("Waiting in the queue of {endpoint}: {}.", grid.shortage(browser));
    if !grid.has_free_slot(browser) {
        tell(grid);
    }
    let mut changed: Option<Instant> = None;
    loop {
        sleep(SHORTEST_POLL).await;
        stop.run_until_cancelled(sleep(POLL)).await;
        let is_stopped = stop.is_cancelled();
        let latest = endpoint.status().await.ok().and_then(|status| Grid::of(&status));
        let Some(latest) = latest.or_else(|| (!is_stopped).then(|| grid.clone())) else { return };
        if !is_guess && !latest.has(browser) && latest.browser() != grid.browser() {
            tell(&latest);
        }
        if latest != *grid {
            changed = Some(Instant::now());
            *grid = latest;
        }
        let may_be_granted =
            grid.has_free_slot(browser) || changed.is_some_and(|time| time.elapsed() < ANSWER_TIME);
        let is_wrong_guess = is_guess && !grid.has(browser) && grid.browser().is_some();
        if is_wrong_guess || (is_stopped && !may_be_granted) {
            return;
        }
    }
}

/// Guesses from `/status`: chromedriver gives its build, a grid its nodes, geckodriver neither.
fn offered_browser(status: &Value) -> Browser {
    let is_geckodriver = status["message"] == "" && status.get("build").is_none();
    let of_grid = Grid::of(status).and_then(|grid| grid.browser());
    of_grid.unwrap_or(if is_geckodriver { Browser::Firefox } else { Browser::Chrome })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn tells_drivers_and_grids_apart() {
        let node = |name, availability| json!({ "availability": availability, "slots": [{ "stereotype": { "browserName": name } }] });
        let grid = |chrome| json!({ "nodes": [node("firefox", "UP"), node("chrome", chrome)] });
        assert_eq!(offered_browser(&grid("DOWN")), Browser::Firefox);
        assert_eq!(offered_browser(&grid("UP")), Browser::Chrome);
        assert_eq!(offered_browser(&json!({ "message": "", "ready": true })), Browser::Firefox);
        assert_eq!(offered_browser(&json!({ "message": "ready", "build": {} })), Browser::Chrome);
    }
}
