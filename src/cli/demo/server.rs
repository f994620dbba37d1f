//! Serves the player, and solves what its page asks for.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::connect_info::Connected;
use axum::extract::{ConnectInfo, DefaultBodyLimit, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::IncomingStream;
use axum::{Json, Router, middleware};
use lightup_core::formats::Symbols;
use lightup_core::{Cancellation, SolveOptions};
use lightup_lab::lesson::{HuntRequest, check_size};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::input::read_entries;
use crate::site::Selectors;
use crate::web::foreign_name;

const MAX_BYTES: usize = 1 << 20;

struct Server {
    time_limit: Duration,
    /// Pupils take turns, so that a whole class leaves a core for the teacher.
    pupils: Arc<Semaphore>,
    teacher: Arc<Semaphore>,
}

/// The teacher is whoever sits at the machine that serves.
#[derive(Clone, Copy)]
struct IsTeacher(bool);

impl Connected<IncomingStream<'_, TcpListener>> for IsTeacher {
    fn connect_info(stream: IncomingStream<'_, TcpListener>) -> Self {
        let is_own = |own: SocketAddr| own.ip() == stream.remote_addr().ip();
        Self(stream.io().local_addr().is_ok_and(is_own))
    }
}

/// If it `is_open`, other machines may come by any name.
pub async fn serve(
    listener: TcpListener,
    page: String,
    time_limit: Duration,
    is_open: bool,
) -> io::Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let server = Server {
        time_limit,
        pupils: Arc::new(Semaphore::new(cores.max(2) - 1)),
        teacher: Arc::new(Semaphore::new(cores.max(4))),
    };
    let read = async |State(server), ConnectInfo(who), bytes: Bytes| {
        work(server, who, move |_| read(&bytes)).await
    };
    let hunt = async |State(server), ConnectInfo(who), Json(request): Json<HuntRequest>| {
        work(server, who, move |limits| Ok(json!(request.answer(limits)?))).await
    };
    let routes = Router::new()
        .route("/", get(async move || Html(page)))
        .route("/read", post(read))
        .route("/hunt", post(hunt))
        .layer(middleware::from_fn_with_state(is_open, refuse_strangers))
        .layer(DefaultBodyLimit::max(MAX_BYTES))
        .with_state(Arc::new(server));
    axum::serve(listener, routes.into_make_service_with_connect_info::<IsTeacher>()).await
}

/// Keeps other sites' pages from making the server work, also by a name of theirs that leads here.
async fn refuse_strangers(State(is_open): State<bool>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let is_own_page = match text(header::ORIGIN) {
        Some(origin) => {
            origin.split_once("://").is_some_and(|(_, from)| Some(from) == text(header::HOST))
        }
        None => true,
    };
    if is_own_page && (is_open || foreign_name(headers).is_none()) {
        return next.run(request).await;
    }
    let why = "This server answers only its own page. To let other machines in, give --host.";
    (StatusCode::FORBIDDEN, why).into_response()
}

/// Answers with the job's JSON, or with the sentence that says why there is none. A request that
/// the page drops ends its job.
async fn work(
    server: Arc<Server>,
    IsTeacher(is_teacher): IsTeacher,
    job: impl FnOnce(&SolveOptions) -> Result<Value, String> + Send + 'static,
) -> Response {
    let turns = if is_teacher { &server.teacher } else { &server.pupils };
    let turn = turns.clone().acquire_owned().await;
    let (cancellation, _cancel_on_drop) = Cancellation::on_drop();
    let time_limit = Some(server.time_limit);
    let working = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        job(&SolveOptions { time_limit, cancellation, ..SolveOptions::default() })
    });
    match working.await {
        Ok(Ok(answer)) => Json(answer).into_response(),
        Ok(Err(error)) => Json(json!({ "error": error })).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

fn read(bytes: &[u8]) -> Result<Value, String> {
    let entries = read_entries(bytes, &Symbols::default(), &Selectors::default());
    let entries = entries.map_err(|error| error.to_string())?;
    let title = match entries.len() {
        1 => "Your board".into(),
        boards => format!("The first of your {boards} boards"),
    };
    // A board that was cut in two is noticed at its second half.
    let warnings = entries.iter().take(2).flat_map(|entry| {
        entry.warnings.iter().map(|warning| format!("{}: {warning}", entry.place))
    });
    let warnings: Vec<String> = warnings.collect();
    let first = entries.into_iter().next().ok_or("there is no board")?;
    let board = first.into_board().map_err(|error| error.to_string())?;
    check_size(&board)?;
    let rows: Vec<String> = board.to_string().lines().map(String::from).collect();
    Ok(json!({ "title": title, "board": board.game_id(), "rows": rows, "warnings": warnings }))
}
