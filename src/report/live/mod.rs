//! The web server of `--listen`, which serves the live page, the bot's status and Prometheus
//! metrics.
//!
//! The server runs on its own thread, and learns about the bot only by reading the results file and
//! the state files. So no visitor can delay a game. `follower` keeps track of the results file as
//! it grows, `metrics` renders `/metrics`, and `gate` checks each request's host name and handles
//! the path of a reverse proxy. In the browser, `refresh.js` reloads the page every few seconds.

mod follower;
mod gate;
mod metrics;

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use follower::Follower;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use url::Url;

use super::overview::Overview;
use super::{game_files, html};
use crate::records::{StateFile, Store};
use crate::service::Status;

/// How long a rendered page is reused, so that more visitors do not cause more rendering.
const PAGE_CACHE_TIME: Duration = Duration::from_secs(2);
/// The most connections that are open at once, so that visitors cannot use up the bot's file
/// handles.
const MAX_CONNECTIONS: usize = 64;
/// A connection is closed after this long, so that a stalled client cannot keep it forever.
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(20);
/// The pause after each accepted connection, which limits the CPU time that visitors can take.
const ACCEPT_PAUSE: Duration = Duration::from_millis(10);

/// The bot that runs this server. The page also shows any other bots that share its results file.
pub struct OwnBot {
    pub store: Store,
    pub state_file: StateFile,
    pub site: String,
    /// The names of the levels that the bot is going to play, as they appear in its records.
    pub levels: Vec<String>,
}

/// The state that all request handlers share.
struct Server {
    own: OwnBot,
    follower: Mutex<Follower>,
    cached_page: Mutex<Option<CachedPage>>,
}

/// The latest rendering of the page.
struct CachedPage {
    rendered_at: Instant,
    html: Bytes,
}

/// Starts the server on a new thread, where it runs until the process ends. Returns the address
/// that it is bound to, which has the actual port if `address` asked for port 0.
pub fn listen(address: SocketAddr, public_url: Option<Url>, own: OwnBot) -> io::Result<SocketAddr> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime.block_on(TcpListener::bind(address))?;
    let address = listener.local_addr()?;

    let server = Server { own, follower: Mutex::default(), cached_page: Mutex::default() };
    let routes = Router::new()
        .route("/", get(page))
        .route("/refresh.js", get(refresh_script))
        .route("/pictures/{name}", get(screenshot))
        .route("/status", get(status))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .with_state(Arc::new(server));
    let routes = gate::guard(routes, public_url);

    std::thread::spawn(move || runtime.block_on(accept_connections(listener, routes)));
    Ok(address)
}

/// Accepts connections forever, with at most [`MAX_CONNECTIONS`] open at once.
async fn accept_connections(listener: TcpListener, routes: Router) {
    let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    loop {
        let permit = permits.clone().acquire_owned().await;
        if let Ok((stream, _)) = listener.accept().await {
            let routes = routes.clone();
            tokio::spawn(async move {
                serve_one_request(stream, routes).await;
                drop(permit);
            });
        }
        sleep(ACCEPT_PAUSE).await;
    }
}

/// Answers one request and closes the connection. An error concerns only that client, and is
/// ignored.
async fn serve_one_request(stream: TcpStream, routes: Router) {
    let connection = http1::Builder::new()
        .keep_alive(false)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes));
    let _ = timeout(CONNECTION_TIMEOUT, connection).await;
}

impl Server {
    /// Brings the overview of the results file up to date, and passes it to `use_overview`.
    fn with_overview<T>(&self, use_overview: impl FnOnce(&Overview) -> T) -> T {
        let mut follower = self.follower.lock().expect("no holder of the lock panics");
        use_overview(follower.update(self.own.store.path()))
    }

    fn own_status(&self) -> Status {
        Status::read(&self.own.state_file, Status::SILENCE)
    }

    /// Returns the status of each bot that uses the results file, with this server's own bot first.
    fn bots(&self) -> Vec<Status> {
        let (mut bots, others): (Vec<_>, Vec<_>) =
            Status::read_all(&self.own.store, Status::SILENCE)
                .into_iter()
                .partition(|bot| bot.is_kept_in(&self.own.state_file));
        bots.extend(others);
        bots
    }

    /// Looks up a bot's last win in the results file, if the bot's own state has none.
    fn fill_last_win(&self, bot: &mut Status) {
        if bot.last_win().is_none() {
            self.with_overview(|overview| bot.fill_last_win(&overview.last_wins));
        }
    }

    /// Returns whether every bot that uses the results file is healthy.
    fn is_healthy(&self) -> bool {
        self.bots().iter().all(Status::is_healthy)
    }

    /// Returns the page's HTML, which is rendered again only if the cached copy is too old.
    fn page_html(&self) -> Bytes {
        let mut cached_page = self.cached_page.lock().expect("no holder of the lock panics");
        if let Some(page) = &*cached_page
            && page.rendered_at.elapsed() < PAGE_CACHE_TIME
        {
            return page.html.clone();
        }

        // The old page is dropped first, so that two large pages are never in memory at once.
        *cached_page = None;
        let html = Bytes::from(self.render_page());
        *cached_page = Some(CachedPage { rendered_at: Instant::now(), html: html.clone() });
        html
    }

    fn render_page(&self) -> String {
        let mut bots = self.bots();
        for bot in &mut bots {
            self.fill_last_win(bot);
        }
        let results = self.own.store.path();
        self.with_overview(|overview| html::render(overview, results, html::Place::Live(&bots)))
    }
}

/// Serves `/`: the report, with each bot's status at the top.
async fn page(State(server): State<Arc<Server>>) -> impl IntoResponse {
    ([(header::CACHE_CONTROL, "no-store")], Html(server.page_html()))
}

/// Serves `/refresh.js`, the script that keeps the page up to date.
async fn refresh_script() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "text/javascript")], include_str!("refresh.js"))
}

/// Serves `/pictures/NAME`: the screenshot of one of the games on the page.
async fn screenshot(State(server): State<Arc<Server>>, Path(name): Path<String>) -> Response {
    let results = server.own.store.path();
    let png =
        server.with_overview(|overview| game_files::screenshot_by_name(overview, results, &name));
    let Some(png) = png else { return StatusCode::NOT_FOUND.into_response() };

    let headers = [(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "max-age=86400")];
    (headers, png).into_response()
}

/// Serves `/status`: the JSON that `status --json` prints for this server's own bot.
async fn status(State(server): State<Arc<Server>>) -> impl IntoResponse {
    let mut status = server.own_status();
    server.fill_last_win(&mut status);
    ([(header::CONTENT_TYPE, "application/json")], format!("{}\n", status.json()))
}

/// Serves `/healthz`: status 200 if every bot is healthy, and otherwise 503.
async fn health(State(server): State<Arc<Server>>) -> impl IntoResponse {
    if server.is_healthy() {
        (StatusCode::OK, "healthy\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "not healthy\n")
    }
}

/// Serves `/metrics` for Prometheus.
async fn metrics(State(server): State<Arc<Server>>) -> impl IntoResponse {
    let bot = metrics::BotFacts {
        site: &server.own.site,
        planned_levels: &server.own.levels,
        next_round: server.own_status().round_due(),
        is_healthy: server.is_healthy(),
    };
    let text = server.with_overview(|overview| metrics::render(overview, bot));
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
}
