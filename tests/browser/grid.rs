//! Grids, and drivers that refuse.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::Router;
use axum::routing::{get, post};
use base64::prelude::{BASE64_STANDARD, Engine};
use http::{HeaderMap, Method, StatusCode, Uri};
use serde_json::json;
use tokio::sync::Semaphore;

use crate::harness::{Home, RemoteDriver, Running, Server, eventually};

const PASSWORD: &str = "p@ss/w#rd:100%?";

/// A grid with a login in front of a real chromedriver. It is never ready, and has no slot yet.
struct Grid {
    driver: RemoteDriver,
    slots: Semaphore,
    queued: AtomicUsize,
    refused: AtomicUsize,
}

impl Grid {
    fn start() -> (Server, Arc<Self>) {
        let driver = RemoteDriver::start("chromedriver", &[]);
        let grid = Arc::new(Self {
            driver,
            slots: Semaphore::new(0),
            queued: 0.into(),
            refused: 0.into(),
        });
        let shared = grid.clone();
        let answer =
            async move |method, uri, headers, body| shared.answer(method, uri, headers, body).await;
        (Server::start(Router::new().fallback(answer)), grid)
    }

    async fn answer(
        self: Arc<Self>,
        method: Method,
        uri: Uri,
        headers: HeaderMap,
        body: String,
    ) -> (StatusCode, String) {
        let path = uri.path().strip_prefix("/wd/hub").unwrap().to_owned();
        let login = format!("Basic {}", BASE64_STANDARD.encode(format!("me:{PASSWORD}")));
        if path == "/status" {
            let status =
                json!({ "value": { "ready": false, "message": "Grid not ready.", "nodes": [] } });
            return (StatusCode::OK, status.to_string());
        }
        if headers.get("authorization").is_none_or(|given| *given != *login) {
            self.refused.fetch_add(1, Ordering::Relaxed);
            return (StatusCode::UNAUTHORIZED, "<h1>Who are you?</h1>".into());
        }
        if path == "/session" {
            self.queued.fetch_add(1, Ordering::Relaxed);
            self.slots.acquire().await.unwrap().forget();
        }
        let ask = move || {
            let value = self.driver.ask(
                method.as_str(),
                &path,
                &serde_json::from_str(&body).unwrap_or(json!({})),
            );
            let has_failed = value.get("stacktrace").is_some();
            let is_over = method == Method::DELETE && path.matches('/').count() == 2;
            self.slots.add_permits(usize::from(is_over || has_failed && path == "/session"));
            let status =
                if has_failed { StatusCode::INTERNAL_SERVER_ERROR } else { StatusCode::OK };
            (status, json!({ "value": value }).to_string())
        };
        tokio::task::spawn_blocking(ask).await.unwrap()
    }
}

#[test]
fn it_waits_its_turn_on_a_full_grid_with_a_login_and_leaves_no_session() {
    let (home, (server, grid)) = (Home::new(), Grid::start());
    let address = format!("http://me:{PASSWORD}@{}/wd/hub", server.address);
    let batch = home
        .start(&format!("play --practice --no-sandbox --count 3 --jobs 2 --webdriver {address}"));
    eventually("both jobs are in the queue", || grid.queued.load(Ordering::Relaxed) == 2);
    grid.slots.add_permits(1);
    let output = batch.finish();
    assert!(!output.expect(0, &["Waiting in the queue"]).stderr.contains("100%"));
    assert_eq!((home.records().len(), grid.driver.sessions().len()), (3, 0));
    assert_eq!(grid.refused.load(Ordering::Relaxed), 0);
}

#[test]
fn a_refused_login_is_not_tried_again() {
    let (server, grid) = Grid::start();
    Home::new()
        .run(&format!(
            "play --practice --count 3 --webdriver http://me:wrong@{}/wd/hub",
            server.address
        ))
        .expect(3, &["refused the login", "Who are you?", "password"]);
    assert_eq!(grid.refused.load(Ordering::Relaxed), 1);
}

#[test]
fn a_proxy_carries_the_requests_to_another_machine_and_not_those_to_this_one() {
    let (proxy, grid) = Grid::start();
    let play = |host: &str| {
        let home = Home::new();
        let flags = format!("--retries 0 --webdriver http://me:wrong@{host}:2/wd/hub");
        let mut command = home.command(&format!("play --practice {flags}"));
        Running::start(command.env("HTTP_PROXY", format!("http://{}", proxy.address))).finish()
    };
    play("127.0.0.1").expect(3, &["no WebDriver answers"]);
    // The bot takes this name for another machine's.
    play("grid.localhost").expect(3, &["Who are you?"]);
    assert_eq!(grid.refused.load(Ordering::Relaxed), 1);
}

#[test]
fn a_drivers_own_refusal_is_quoted() {
    let driver = RemoteDriver::start("geckodriver", &["--allow-hosts", "elsewhere"]);
    let by_name = driver.address.replace("127.0.0.1", "localhost");
    Home::new()
        .run(&format!("play --practice --webdriver {by_name}"))
        .expect(3, &["Invalid Host header", "--allow-hosts"]);
}

#[test]
fn a_version_mismatch_is_named() {
    for (browser, words) in [(150, "chromedriver is too old"), (100, "do not match")] {
        let message = format!(
            "This version of ChromeDriver only supports Chrome version 114\nCurrent browser version is {browser}.0"
        );
        let refusal = json!({ "value": { "error": "session not created", "message": message } });
        let refuse = async move || (StatusCode::INTERNAL_SERVER_ERROR, refusal.to_string());
        let status = get(async || r#"{"value": {"ready": true}}"#);
        let server =
            Server::start(Router::new().route("/status", status).route("/session", post(refuse)));
        Home::new()
            .run(&format!("play --practice --webdriver {}", server.address))
            .expect(3, &[words, "version 114", "--driver-path"]);
    }
}

#[test]
fn a_geckodriver_that_keeps_its_session_is_waited_for_and_then_named() {
    let busy = get(async || r#"{"value": {"ready": false, "message": "Session already started"}}"#);
    let server = Server::start(Router::new().route("/status", busy));
    Home::new()
        .run(&format!("play --practice --timeout 1s --webdriver {}", server.address))
        .expect(3, &["to end its session", "one session at a time"]);
}
