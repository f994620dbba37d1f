//! A stand-in for Selenium Grid 4.48.0 in front of a real driver, with its queue, slots and answers.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use axum::Router;
use base64::prelude::{BASE64_STANDARD, Engine};
use http::{HeaderMap, Method, StatusCode, Uri};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::harness::{RemoteDriver, Server};

const DETAILS: &str = "\nHost info: host: 'hub', ip: '10.0.0.1'\nBuild info: version: '4.48.0'";

pub struct Hub {
    pub address: String,
    shared: Arc<Shared>,
    _server: Server,
}

struct Shared {
    browser: &'static str,
    driver: RemoteDriver,
    state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    /// The slots of its one node, each with its session's ID. With none, the node has not joined.
    pub slots: Vec<Option<String>>,
    /// Whether a session of another browser fills the node, whatever its empty slots.
    pub is_node_full: bool,
    /// `None` is for ever.
    pub queue_time: Option<Duration>,
    /// How long each answer is on its way.
    pub delay: Duration,
    /// As `user:password`.
    pub login: Option<String>,
    pub refused: usize,
    /// The browser of each request for a session.
    pub asked: Vec<String>,
    /// Each request that has come, and each answer that is about to leave.
    pub steps: Vec<String>,
    /// A further argument for Chrome.
    pub argument: Option<&'static str>,
}

impl Hub {
    pub fn start(browser: &'static str, slots: usize) -> Self {
        let state = Mutex::new(State { slots: vec![None; slots], ..State::default() });
        let shared =
            Arc::new(Shared { browser, driver: RemoteDriver::of_browser(browser, |_| {}), state });
        let for_requests = shared.clone();
        let server =
            Server::start(Router::new().fallback(async move |method, uri, headers, body| {
                for_requests.answer(method, uri, headers, body).await
            }));
        Self { address: server.address.clone(), shared, _server: server }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.shared.state()
    }

    pub fn open_sessions(&self) -> usize {
        self.state().slots.iter().flatten().count()
    }

    /// It forgets its node, until the test gives it slots again.
    pub fn restart(&self) {
        let slots = std::mem::take(&mut self.state().slots);
        for id in slots.into_iter().flatten() {
            self.shared.driver.ask("DELETE", &format!("/session/{id}"), &json!({}));
        }
    }
}

fn error(status: StatusCode, error: &str, message: &str) -> (StatusCode, Value) {
    (status, json!({ "error": error, "message": format!("{message}{DETAILS}") }))
}

fn not_created(message: &str) -> (StatusCode, Value) {
    let message = format!("Could not start a new session. {message}");
    error(StatusCode::INTERNAL_SERVER_ERROR, "session not created", &message)
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    async fn answer(
        self: Arc<Self>,
        method: Method,
        uri: Uri,
        headers: HeaderMap,
        body: String,
    ) -> (StatusCode, String) {
        let path = uri.path().trim_start_matches("/wd/hub").to_owned();
        let login = self
            .state()
            .login
            .as_ref()
            .map(|login| format!("Basic {}", BASE64_STANDARD.encode(login)));
        if login
            .is_some_and(|login| headers.get("authorization").is_none_or(|given| *given != *login))
        {
            self.state().refused += 1;
            return (StatusCode::UNAUTHORIZED, String::new());
        }
        let body = serde_json::from_str(&body).unwrap_or(json!({}));
        let step = format!("{method} {}", path.rsplit('/').next().unwrap());
        self.state().steps.push(step.clone());
        let (status, value) = match &*path {
            "/status" => (StatusCode::OK, self.status()),
            "/session" => self.clone().begin(body).await,
            _ if path.starts_with("/session/") => self.clone().command(method, path, body).await,
            _ => {
                return (
                    StatusCode::NOT_FOUND,
                    "Unable to find resource, invalid path in url.".into(),
                );
            }
        };
        self.state().steps.push(format!("answer to {step}"));
        let delay = self.state().delay;
        sleep(delay).await;
        (status, json!({ "value": value }).to_string())
    }

    fn status(&self) -> Value {
        let state = self.state();
        let slot = |id: &Option<String>| {
            let session = id.as_ref().map(|id| json!({ "sessionId": id }));
            json!({ "session": session, "stereotype": { "browserName": self.browser } })
        };
        let mut slots: Vec<Value> = state.slots.iter().map(slot).collect();
        let mut max_sessions = slots.len();
        if state.is_node_full {
            let stereotype = json!({ "browserName": "MicrosoftEdge" });
            slots.push(json!({ "session": { "sessionId": "another" }, "stereotype": stereotype }));
            max_sessions = 1;
        }
        let nodes =
            Vec::from_iter((!slots.is_empty()).then(
                || json!({ "availability": "UP", "maxSessions": max_sessions, "slots": slots }),
            ));
        let is_ready = state.slots.contains(&None) && !state.is_node_full;
        let message = if is_ready { "Selenium Grid ready." } else { "Selenium Grid not ready." };
        json!({ "ready": is_ready, "message": message, "nodes": nodes })
    }

    /// Gives the slot that holds `old` to `new`, if there is one.
    fn swap(&self, old: Option<&str>, new: Option<&str>) -> bool {
        let mut state = self.state();
        let slot = state.slots.iter_mut().find(|slot| slot.as_deref() == old);
        slot.map(|slot| *slot = new.map(String::from)).is_some()
    }

    async fn begin(self: Arc<Self>, mut request: Value) -> (StatusCode, Value) {
        let wanted = &mut request["capabilities"]["alwaysMatch"];
        let browser = wanted["browserName"].as_str().unwrap().to_owned();
        self.state().asked.push(browser.clone());
        if let Some(argument) = self.state().argument {
            wanted["goog:chromeOptions"]["args"].as_array_mut().unwrap().push(argument.into());
        }
        let start = Instant::now();
        while browser != self.browser
            || self.state().is_node_full
            || !self.swap(None, Some("reserved"))
        {
            if self.state().queue_time.is_some_and(|time| start.elapsed() > time) {
                return not_created("New session request timed out");
            }
            sleep(Duration::from_millis(5)).await;
        }
        let (sender, made) = tokio::sync::oneshot::channel();
        std::thread::spawn(move || {
            let value = self.driver.ask("POST", "/session", &request);
            let id = value["sessionId"].as_str().map(String::from);
            self.swap(Some("reserved"), id.as_deref());
            // The client has hung up while its session was being made.
            if let (Err(_), Some(id)) = (sender.send(value), id) {
                self.driver.ask("DELETE", &format!("/session/{id}"), &json!({}));
                self.swap(Some(&id), None);
            }
        });
        let value = made.await.unwrap();
        let Some(words) = value["message"].as_str() else { return (StatusCode::OK, value) };
        not_created(&format!(
            "Could not start a new session. Error while creating session with the driver service. \
             Stopping driver service: Could not start a new session. Response code 500. Message: {words}"
        ))
    }

    async fn command(
        self: Arc<Self>,
        method: Method,
        path: String,
        body: Value,
    ) -> (StatusCode, Value) {
        let id = path.split('/').nth(2).unwrap().to_owned();
        if !self.state().slots.contains(&Some(id.clone())) {
            let message = format!("Unable to find session with ID: {id}");
            return error(StatusCode::NOT_FOUND, "invalid session id", &message);
        }
        let ask = move || {
            let value = self.driver.ask(method.as_str(), &path, &body);
            if method == Method::DELETE && path.ends_with(&id) {
                self.swap(Some(&id), None);
            }
            let has_failed = value.get("stacktrace").is_some();
            (if has_failed { StatusCode::INTERNAL_SERVER_ERROR } else { StatusCode::OK }, value)
        };
        tokio::task::spawn_blocking(ask).await.unwrap()
    }
}
