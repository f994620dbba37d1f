//! [`Hub`], an imitation of Selenium Grid 4.48.0 that passes commands on to one real driver.
//!
//! A grid runs browsers on its *nodes*, and this one has a single node. An open browser is a
//! *session*, and occupies one of the node's *slots*. A request for a session waits in a queue
//! until a slot is free. The imitation has the real grid's status and error messages.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use axum::Router;
use base64::prelude::{BASE64_STANDARD, Engine};
use http::{HeaderMap, Method, StatusCode, Uri};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::harness::{RemoteDriver, Server};

/// The lines that the real grid appends to its error messages.
const DETAILS: &str = "\nHost info: host: 'hub', ip: '10.0.0.1'\nBuild info: version: '4.48.0'";
/// The session ID of a slot whose browser is still starting.
const RESERVED: &str = "reserved";

/// A running imitation of a grid.
pub struct Hub {
    /// The host and port, for `--webdriver`.
    pub address: String,
    grid: Arc<Grid>,
    _server: Server,
}

/// The part of a [`Hub`] that its request handlers share.
struct Grid {
    /// The only browser that the node offers: `chrome` or `firefox`.
    browser: &'static str,
    driver: RemoteDriver,
    state: Mutex<State>,
}

/// The grid's settings, which a test may change at any time, and its logs.
#[derive(Default)]
pub struct State {
    /// The node's slots. Each holds the ID of its session, or `None` if it is free. An empty list
    /// means that the node has not joined the grid.
    pub slots: Vec<Option<String>>,
    /// If true, a session of another browser has used up the node's session limit. Requests then
    /// have to wait even though slots are free.
    pub is_node_full: bool,
    /// How long a request may wait in the queue. With `None`, it waits forever.
    pub queue_timeout: Option<Duration>,
    /// How long each response is delayed.
    pub delay: Duration,
    /// The login that the grid requires, as `user:password`.
    pub login: Option<String>,
    /// An extra command-line argument with which the grid starts Chrome.
    pub chrome_argument: Option<&'static str>,

    /// The number of requests that had a wrong login or none.
    pub refused_logins: usize,
    /// The name of the browser in each request for a session so far.
    pub requested_browsers: Vec<String>,
    /// A line for each request and each response, such as `GET status` and `answer to GET status`.
    /// The last word is the last part of the path.
    pub log: Vec<String>,
}

impl Hub {
    /// Starts a grid whose node has this many slots for `browser`.
    pub fn start(browser: &'static str, slots: usize) -> Self {
        let state = Mutex::new(State { slots: vec![None; slots], ..State::default() });
        let driver = RemoteDriver::of_browser(browser, |_| {});
        let grid = Arc::new(Grid { browser, driver, state });

        let handler_grid = grid.clone();
        let handler = async move |method, uri, headers, body| {
            handler_grid.handle(method, uri, headers, body).await
        };
        let server = Server::start(Router::new().fallback(handler));
        Self { address: server.address.clone(), grid, _server: server }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.grid.state()
    }

    /// Adds a free slot. The first slot makes the node join the grid.
    pub fn add_slot(&self) {
        self.state().slots.push(None);
    }

    /// Returns the number of occupied slots.
    pub fn open_sessions(&self) -> usize {
        self.state().slots.iter().flatten().count()
    }

    /// Returns whether a browser is being started for a request.
    #[cfg(unix)]
    pub fn is_starting_a_session(&self) -> bool {
        self.state().slots.contains(&Some(RESERVED.into()))
    }

    /// Returns how often `line` is in the log of requests and responses.
    #[cfg(unix)]
    pub fn times_logged(&self, line: &str) -> usize {
        self.state().log.iter().filter(|logged| *logged == line).count()
    }

    /// Imitates a restart: all sessions end, and the node is gone until a test adds a slot again.
    pub fn restart(&self) {
        let slots = std::mem::take(&mut self.state().slots);
        for id in slots.into_iter().flatten() {
            self.grid.close_browser(&id);
        }
    }
}

/// The HTTP status of a WebDriver response, and the `value` in its body.
type Reply = (StatusCode, Value);

fn error_reply(status: StatusCode, error: &str, message: &str) -> Reply {
    (status, json!({ "error": error, "message": format!("{message}{DETAILS}") }))
}

fn session_not_created(message: &str) -> Reply {
    let message = format!("Could not start a new session. {message}");
    error_reply(StatusCode::INTERNAL_SERVER_ERROR, "session not created", &message)
}

impl Grid {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Handles any HTTP request, and returns the response's status and body.
    async fn handle(
        self: Arc<Self>,
        method: Method,
        uri: Uri,
        headers: HeaderMap,
        body: String,
    ) -> (StatusCode, String) {
        if !self.is_authorized(&headers) {
            self.state().refused_logins += 1;
            return (StatusCode::UNAUTHORIZED, String::new());
        }
        let path = uri.path().trim_start_matches("/wd/hub").to_owned();
        let body = serde_json::from_str(&body).unwrap_or(json!({}));
        let log_line = format!("{method} {}", path.rsplit('/').next().unwrap());
        self.state().log.push(log_line.clone());

        let (status, value) = if path == "/status" {
            (StatusCode::OK, self.status())
        } else if path == "/session" {
            self.clone().new_session(body).await
        } else if path.starts_with("/session/") {
            self.clone().forward_command(method, path, body).await
        } else {
            let text = "Unable to find resource, invalid path in url.";
            return (StatusCode::NOT_FOUND, text.into());
        };

        self.state().log.push(format!("answer to {log_line}"));
        let delay = self.state().delay;
        sleep(delay).await;
        (status, json!({ "value": value }).to_string())
    }

    /// Returns whether the request has the right login, or the grid requires none.
    fn is_authorized(&self, headers: &HeaderMap) -> bool {
        let Some(login) = self.state().login.clone() else { return true };
        let expected = format!("Basic {}", BASE64_STANDARD.encode(login));
        headers.get("authorization").is_some_and(|given| *given == expected)
    }

    /// Returns the response to `/status`, which lists the node and its slots.
    fn status(&self) -> Value {
        let state = self.state();
        let mut slots = Vec::new();
        for id in &state.slots {
            let session = id.as_ref().map(|id| json!({ "sessionId": id }));
            slots
                .push(json!({ "session": session, "stereotype": { "browserName": self.browser } }));
        }
        let mut max_sessions = slots.len();
        if state.is_node_full {
            let stereotype = json!({ "browserName": "MicrosoftEdge" });
            slots.push(json!({ "session": { "sessionId": "another" }, "stereotype": stereotype }));
            max_sessions = 1;
        }

        let nodes = if slots.is_empty() {
            json!([])
        } else {
            json!([{ "availability": "UP", "maxSessions": max_sessions, "slots": slots }])
        };
        let is_ready = state.slots.contains(&None) && !state.is_node_full;
        let message = if is_ready { "Selenium Grid ready." } else { "Selenium Grid not ready." };
        json!({ "ready": is_ready, "message": message, "nodes": nodes })
    }

    /// Handles a request for a session: waits in the queue for a slot, and then starts the browser.
    async fn new_session(self: Arc<Self>, mut request: Value) -> Reply {
        let wanted = &mut request["capabilities"]["alwaysMatch"];
        let browser = wanted["browserName"].as_str().unwrap().to_owned();
        self.state().requested_browsers.push(browser.clone());
        if let Some(argument) = self.state().chrome_argument {
            wanted["goog:chromeOptions"]["args"].as_array_mut().unwrap().push(argument.into());
        }

        let start = Instant::now();
        while !self.try_reserve_slot(&browser) {
            if self.state().queue_timeout.is_some_and(|timeout| start.elapsed() > timeout) {
                return session_not_created("New session request timed out");
            }
            sleep(Duration::from_millis(5)).await;
        }

        let value = self.start_browser(request).await;
        match value["message"].as_str() {
            None => (StatusCode::OK, value),
            // The real grid wraps the driver's error in these phrases.
            Some(driver_error) => session_not_created(&format!(
                "Could not start a new session. Error while creating session with the driver \
                 service. Stopping driver service: Could not start a new session. Response code \
                 500. Message: {driver_error}"
            )),
        }
    }

    /// Reserves a free slot for `browser`. Returns false if the request has to wait.
    fn try_reserve_slot(&self, browser: &str) -> bool {
        let mut state = self.state();
        if browser != self.browser || state.is_node_full {
            return false;
        }
        let Some(slot) = state.slots.iter_mut().find(|slot| slot.is_none()) else { return false };
        *slot = Some(RESERVED.into());
        true
    }

    /// Asks the real driver for a session, puts it in the reserved slot, and returns the driver's
    /// response. Like the real grid, this closes the session if the client hangs up in the
    /// meantime.
    async fn start_browser(self: Arc<Self>, request: Value) -> Value {
        let (sender, receiver) = tokio::sync::oneshot::channel();
        // A hang-up drops this future, so the work runs on a thread, which carries on regardless.
        std::thread::spawn(move || {
            let value = self.driver.ask("POST", "/session", &request);
            let Some(id) = value["sessionId"].as_str().map(String::from) else {
                self.free_slot(RESERVED);
                let _ = sender.send(value);
                return;
            };
            self.set_slot(RESERVED, Some(id.clone()));

            let has_client_hung_up = sender.send(value).is_err();
            if has_client_hung_up {
                self.close_browser(&id);
                self.free_slot(&id);
            }
        });
        receiver.await.unwrap()
    }

    /// Passes a command under `/session/ID` on to the real driver.
    async fn forward_command(self: Arc<Self>, method: Method, path: String, body: Value) -> Reply {
        let id = path.split('/').nth(2).unwrap().to_owned();
        if !self.state().slots.contains(&Some(id.clone())) {
            let message = format!("Unable to find session with ID: {id}");
            return error_reply(StatusCode::NOT_FOUND, "invalid session id", &message);
        }

        let ask_driver = move || {
            let value = self.driver.ask(method.as_str(), &path, &body);
            let ends_session = method == Method::DELETE && path.ends_with(&id);
            if ends_session {
                self.free_slot(&id);
            }
            // `ask` does not return the driver's HTTP status, but every error has a stack trace.
            let has_failed = value.get("stacktrace").is_some();
            let status =
                if has_failed { StatusCode::INTERNAL_SERVER_ERROR } else { StatusCode::OK };
            (status, value)
        };
        tokio::task::spawn_blocking(ask_driver).await.unwrap()
    }

    fn close_browser(&self, session_id: &str) {
        self.driver.ask("DELETE", &format!("/session/{session_id}"), &json!({}));
    }

    fn free_slot(&self, session_id: &str) {
        self.set_slot(session_id, None);
    }

    /// Replaces the content of the slot that holds `old_id`. Does nothing if no slot holds it.
    fn set_slot(&self, old_id: &str, new_id: Option<String>) {
        let mut state = self.state();
        if let Some(slot) = state.slots.iter_mut().find(|slot| slot.as_deref() == Some(old_id)) {
            *slot = new_id;
        }
    }
}
