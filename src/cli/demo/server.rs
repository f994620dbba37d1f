//! The web server of `lightup-bot demo`.
//!
//! `GET /` returns the lesson's page. `POST /hunt` runs a solver with the board and the settings
//! that the page sends, and returns the scenes of that search. `POST /read` parses a board that the
//! reader has pasted or uploaded.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::connect_info::Connected;
use axum::extract::{ConnectInfo, DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::IncomingStream;
use axum::{Json, Router, middleware};
use lightup_core::formats::Symbols;
use lightup_core::{Cancellation, SolveOptions};
use lightup_lab::lesson::{SearchRequest, check_size};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::input::read_entries;
use crate::site::Selectors;
use crate::web::foreign_name;

/// The largest request body that the server accepts.
const MAX_BYTES: usize = 1 << 20;

/// Who may open the lesson.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    ThisMachine,
    /// Other machines may connect too, by any host name.
    Class,
}

/// The state that all requests share.
struct Server {
    /// The time limit for each search.
    time_limit: Duration,
    /// Limits how many of the pupils' requests run at once, which leaves a core for the teacher.
    pupil_permits: Arc<Semaphore>,
    /// The teacher's requests have their own limit, so that they never wait for a pupil's.
    teacher_permits: Arc<Semaphore>,
}

/// Who sent a request.
#[derive(Clone, Copy)]
enum Client {
    /// The request came from the machine that runs the server.
    Teacher,
    Pupil,
}

impl Connected<IncomingStream<'_, TcpListener>> for Client {
    fn connect_info(stream: IncomingStream<'_, TcpListener>) -> Self {
        let remote_ip = stream.remote_addr().ip();
        let is_local = stream.io().local_addr().is_ok_and(|local| local.ip() == remote_ip);
        if is_local { Self::Teacher } else { Self::Pupil }
    }
}

/// Serves `page`, and answers its requests, until the future is dropped.
pub async fn serve(
    listener: TcpListener,
    page: String,
    time_limit: Duration,
    audience: Audience,
) -> io::Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let server = Server {
        time_limit,
        pupil_permits: Arc::new(Semaphore::new((cores - 1).max(1))),
        teacher_permits: Arc::new(Semaphore::new(cores.max(4))),
    };
    let read = async |State(server), ConnectInfo(client), bytes: Bytes| {
        run_task(server, client, move |_| read_board(&bytes)).await
    };
    let search = async |State(server), ConnectInfo(client), Json(request): Json<SearchRequest>| {
        run_task(server, client, move |limits| Ok(json!(request.answer(limits)?))).await
    };
    let routes = Router::new()
        .route("/", get(async move || Html(page)))
        .route("/read", post(read))
        .route("/hunt", post(search))
        .layer(middleware::from_fn_with_state(audience, refuse_other_sites))
        .layer(DefaultBodyLimit::max(MAX_BYTES))
        .with_state(Arc::new(server));
    axum::serve(listener, routes.into_make_service_with_connect_info::<Client>()).await
}

/// Refuses requests that a page of another web site makes through the user's browser.
///
/// Such a request usually has the other site as its `Origin`. But a site can also point its own
/// domain at this machine (DNS rebinding), so unless a class may join, a `Host` that is a domain
/// name is refused too.
async fn refuse_other_sites(
    State(audience): State<Audience>,
    request: Request,
    next: Next,
) -> Response {
    let headers = request.headers();
    let is_host_allowed = audience == Audience::Class || foreign_name(headers).is_none();
    if is_host_allowed && is_same_origin(headers) {
        return next.run(request).await;
    }
    let why = "This server answers only its own page. To let other machines in, give --host.";
    (StatusCode::FORBIDDEN, why).into_response()
}

/// Returns whether the request has no `Origin` header, or one that matches its `Host` header.
fn is_same_origin(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(origin) = text(header::ORIGIN) else { return true };
    let Some((_scheme, origin_host)) = origin.split_once("://") else { return false };
    text(header::HOST) == Some(origin_host)
}

/// Waits for the client's turn, runs `task` on a blocking thread, and responds with its JSON. If
/// the task fails, the response is `{"error": MESSAGE}`.
///
/// The task receives the time limit, and a cancellation that fires if the page aborts its request.
async fn run_task(
    server: Arc<Server>,
    client: Client,
    task: impl FnOnce(&SolveOptions) -> Result<Value, String> + Send + 'static,
) -> Response {
    let permits = match client {
        Client::Teacher => &server.teacher_permits,
        Client::Pupil => &server.pupil_permits,
    };
    let permit = permits.clone().acquire_owned().await;

    let (cancellation, _cancel_on_drop) = Cancellation::on_drop();
    let time_limit = Some(server.time_limit);
    let running = tokio::task::spawn_blocking(move || {
        // The thread holds the permit, because it may run on for a moment after a cancellation.
        let _permit = permit;
        task(&SolveOptions { time_limit, cancellation, ..SolveOptions::default() })
    });
    match running.await {
        Ok(Ok(answer)) => Json(answer).into_response(),
        Ok(Err(error)) => Json(json!({ "error": error })).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

/// Parses pasted text or an uploaded file, and returns its first board with any warnings, as JSON.
fn read_board(bytes: &[u8]) -> Result<Value, String> {
    let entries = read_entries(bytes, &Symbols::default(), &Selectors::default());
    let entries = entries.map_err(|error| error.to_string())?;
    let title = match entries.len() {
        1 => "Your board".into(),
        boards => format!("The first of your {boards} boards"),
    };

    // If one board was accidentally split in two, the warning about that is on the second entry.
    let mut warnings = Vec::new();
    for entry in entries.iter().take(2) {
        for warning in &entry.warnings {
            warnings.push(format!("{}: {warning}", entry.place));
        }
    }

    let first = entries.into_iter().next().ok_or("there is no board")?;
    let board = first.into_board().map_err(|error| error.to_string())?;
    check_size(&board)?;
    let rows: Vec<String> = board.to_string().lines().map(String::from).collect();
    Ok(json!({ "title": title, "board": board.game_id(), "rows": rows, "warnings": warnings }))
}
