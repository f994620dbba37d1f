//! What `--listen` serves: the report, the status and the metrics.
//!
//! It has a thread of its own and knows the bot only by its files, so no visitor can hold up a game.

mod follower;
mod metrics;

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Router, middleware};
use follower::Follower;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::html;
use super::overview::Overview;
use crate::records::Store;
use crate::service::Status;
use crate::web::refuse_strangers;

/// However many visitors there are, the page is made at most this often.
const PAGE_AGE: Duration = Duration::from_secs(2);
/// These keep visitors from using up the bot's open files, and its processor.
const MAX_VISITORS: usize = 64;
const LONGEST_VISIT: Duration = Duration::from_secs(20);
const BETWEEN_VISITS: Duration = Duration::from_millis(10);

struct Live {
    store: Store,
    /// The site of the bot that serves this.
    site: String,
    follower: Mutex<Follower>,
    page: Mutex<Option<(Instant, Bytes)>>,
}

/// Serves until the process ends, and returns the address that it has got.
pub fn listen(address: SocketAddr, store: Store, site: String) -> io::Result<SocketAddr> {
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
        .layer(middleware::from_fn_with_state(!address.ip().is_loopback(), refuse_strangers))
        .with_state(Arc::new(Live {
            store,
            site,
            follower: Mutex::default(),
            page: Mutex::default(),
        }));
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
        look(self.follower.lock().expect("no holder panics").update(self.store.path()))
    }

    fn bots(&self) -> Vec<Status> {
        let mut bots = Status::read(&self.store, Status::SILENCE);
        for bot in bots.iter_mut().filter(|bot| bot.last_win.is_none()) {
            self.with_overview(|overview| bot.fill_last_win(&overview.last_wins));
        }
        bots
    }

    fn is_healthy(&self) -> bool {
        Status::read(&self.store, Status::SILENCE).iter().all(|bot| bot.healthy)
    }
}

async fn page(State(live): State<Arc<Live>>) -> impl IntoResponse {
    let mut page = live.page.lock().expect("no holder panics");
    page.take_if(|(made, _)| made.elapsed() >= PAGE_AGE);
    let (_, page) = page.get_or_insert_with(|| {
        let bots = live.bots();
        let place = html::Place::Live(&bots);
        let page = live.with_overview(|overview| html::render(overview, live.store.path(), place));
        (Instant::now(), page.into())
    });
    ([(header::CACHE_CONTROL, "no-store")], Html(page.clone()))
}

async fn picture(State(live): State<Arc<Live>>, Path(name): Path<String>) -> Response {
    match live.with_overview(|overview| html::picture(overview, live.store.path(), &name)) {
        Some(png) => {
            let headers =
                [(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "max-age=86400")];
            (headers, png).into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn status(State(live): State<Arc<Live>>) -> impl IntoResponse {
    let lines: String =
        live.bots().iter().map(|bot| format!("{}\n", serde_json::json!(bot))).collect();
    ([(header::CONTENT_TYPE, "application/json")], lines)
}

async fn health(State(live): State<Arc<Live>>) -> impl IntoResponse {
    if live.is_healthy() {
        (StatusCode::OK, "healthy\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "not healthy\n")
    }
}

async fn metrics(State(live): State<Arc<Live>>) -> impl IntoResponse {
    let text =
        live.with_overview(|overview| metrics::render(overview, &live.site, live.is_healthy()));
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
}
