//! What `--listen` serves: the report, the status and the metrics.
//!
//! It has a thread of its own and knows the bot only by its files, so no visitor can hold up a game.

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
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use url::Url;

use super::html;
use super::overview::Overview;
use crate::records::{StateFile, Store};
use crate::service::Status;

/// However many visitors there are, the page is made at most this often.
const PAGE_AGE: Duration = Duration::from_secs(2);
/// These keep visitors from using up the bot's open files, and its processor.
const MAX_VISITORS: usize = 64;
const LONGEST_VISIT: Duration = Duration::from_secs(20);
const BETWEEN_VISITS: Duration = Duration::from_millis(10);

/// The bot that serves the page. Other bots of the same results file are shown after it.
pub struct OwnBot {
    pub store: Store,
    pub state_file: StateFile,
    pub site: String,
    /// The levels that it is to play, as the records name them.
    pub levels: Vec<String>,
}

struct Live {
    own: OwnBot,
    follower: Mutex<Follower>,
    page: Mutex<Option<(Instant, Bytes)>>,
}

/// Serves until the process ends, and returns the address that it has got.
pub fn listen(address: SocketAddr, public_url: Option<Url>, own: OwnBot) -> io::Result<SocketAddr> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime.block_on(TcpListener::bind(address))?;
    let address = listener.local_addr()?;
    let script = ([(header::CONTENT_TYPE, "text/javascript")], include_str!("refresh.js"));
    let routes = Router::new()
        .route("/", get(page))
        .route("/refresh.js", get(async move || script))
        .route("/pictures/{name}", get(picture))
        .route("/status", get(status))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .with_state(Arc::new(Live { own, follower: Mutex::default(), page: Mutex::default() }));
    let routes = gate::guard(routes, public_url);
    std::thread::spawn(move || runtime.block_on(serve(listener, routes)));
    Ok(address)
}

async fn serve(listener: TcpListener, routes: Router) {
    let places = Arc::new(Semaphore::new(MAX_VISITORS));
    loop {
        let place = places.clone().acquire_owned().await;
        if let Ok((stream, _)) = listener.accept().await {
            let service = TowerToHyperService::new(routes.clone());
            let visit = http1::Builder::new()
                .keep_alive(false)
                .serve_connection(TokioIo::new(stream), service);
            tokio::spawn(async move { drop((timeout(LONGEST_VISIT, visit).await, place)) });
        }
        sleep(BETWEEN_VISITS).await;
    }
}

impl Live {
    fn with_overview<T>(&self, look: impl FnOnce(&Overview) -> T) -> T {
        look(self.follower.lock().expect("no holder panics").update(self.own.store.path()))
    }

    fn own_status(&self) -> Status {
        Status::read(&self.own.state_file, Status::SILENCE)
    }

    fn bots(&self) -> Vec<Status> {
        let mut bots = Status::read_all(&self.own.store, Status::SILENCE);
        bots.sort_by_key(|bot| !bot.is_kept_in(&self.own.state_file));
        bots
    }

    fn fill_last_win(&self, bot: &mut Status) {
        // The results file may be long, so it is read only when that is needed.
        if bot.last_win().is_none() {
            self.with_overview(|overview| bot.fill_last_win(&overview.last_wins));
        }
    }

    fn is_healthy(&self) -> bool {
        self.bots().iter().all(Status::is_healthy)
    }
}

async fn page(State(live): State<Arc<Live>>) -> impl IntoResponse {
    let mut page = live.page.lock().expect("no holder panics");
    page.take_if(|(made, _)| made.elapsed() >= PAGE_AGE);
    let (_, page) = page.get_or_insert_with(|| {
        let mut bots = live.bots();
        for bot in &mut bots {
            live.fill_last_win(bot);
        }
        let place = html::Place::Live(&bots);
        let page =
            live.with_overview(|overview| html::render(overview, live.own.store.path(), place));
        (Instant::now(), page.into())
    });
    ([(header::CACHE_CONTROL, "no-store")], Html(page.clone()))
}

async fn picture(State(live): State<Arc<Live>>, Path(name): Path<String>) -> Response {
    match live.with_overview(|overview| html::picture(overview, live.own.store.path(), &name)) {
        Some(png) => {
            let headers =
                [(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "max-age=86400")];
            (headers, png).into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn status(State(live): State<Arc<Live>>) -> impl IntoResponse {
    let mut status = live.own_status();
    live.fill_last_win(&mut status);
    ([(header::CONTENT_TYPE, "application/json")], format!("{}\n", status.json()))
}

async fn health(State(live): State<Arc<Live>>) -> impl IntoResponse {
    if live.is_healthy() {
        (StatusCode::OK, "healthy\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "not healthy\n")
    }
}

async fn metrics(State(live): State<Arc<Live>>) -> impl IntoResponse {
    let facts = metrics::Facts {
        site: &live.own.site,
        planned_levels: &live.own.levels,
        next_round: live.own_status().round_due(),
        is_healthy: live.is_healthy(),
    };
    let text = live.with_overview(|overview| metrics::render(overview, facts));
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
}
