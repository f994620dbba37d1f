//! Serves the player, and solves what its page asks for.

use std::io;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use lightup_core::formats::Symbols;
use lightup_core::{Level, SolveOptions};
use lightup_lab::lesson::{HuntRequest, Talk, check_size, choose_board};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::input::read_entries;
use crate::site::Selectors;
use crate::web::is_loopback;

const MAX_BYTES: usize = 1 << 20;

struct Server {
    /// The command line's settings, for those that the page does not have.
    base: SolveOptions,
    /// One request is worked on at a time.
    turn: Arc<Semaphore>,
}

/// With an address at which to `join`, other machines may come by any name.
pub async fn serve(
    listener: TcpListener,
    first: &Talk,
    base: SolveOptions,
    join: Option<&str>,
) -> io::Result<()> {
    let page = Html(first.page(true, join));
    let routes = Router::new()
        .route("/", get(async move || page))
        .route(
            "/read",
            post(async |State(server), bytes: Bytes| work(server, move |_| read(&bytes)).await),
        )
        .route(
            "/deal",
            post(async |State(server), Json(level)| work(server, |_| deal(level)).await),
        )
        .route(
            "/hunt",
            post(async |State(server), Json(request): Json<HuntRequest>| {
                work(server, |base| Ok(json!(request.answer(base)?))).await
            }),
        )
        .layer(middleware::from_fn_with_state(join.is_some(), refuse_strangers))
        .layer(DefaultBodyLimit::max(MAX_BYTES))
        .with_state(Arc::new(Server { base, turn: Arc::new(Semaphore::new(1)) }));
    axum::serve(listener, routes).await
}

/// Keeps other sites' pages from using the server, also by a name of theirs that leads here.
async fn refuse_strangers(State(is_open): State<bool>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST);
    let is_local =
        host.is_none_or(|host| format!("http://{host}").parse().is_ok_and(|url| is_loopback(&url)));
    let is_own_page = text(header::ORIGIN)
        .is_none_or(|origin| origin.split_once("://").is_some_and(|(_, from)| Some(from) == host));
    if (is_open || is_local) && is_own_page {
        return next.run(request).await;
    }
    let why = "The demo answers only its own page. To let other machines in, start it with --host.";
    (StatusCode::FORBIDDEN, why).into_response()
}

/// Answers with the job's JSON, or with the sentence that says why there is none.
async fn work(
    server: Arc<Server>,
    job: impl FnOnce(&SolveOptions) -> Result<Value, String> + Send + 'static,
) -> Response {
    let turn = server.turn.clone().acquire_owned().await;
    let working = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        job(&server.base)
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
    Ok(json!({ "title": title, "board": board.game_id(), "warnings": warnings }))
}

fn deal(level: String) -> Result<Value, String> {
    let level = level.parse::<Level>().map_err(|error| error.to_string())?;
    let (id, board) = choose_board(level, rand::random_range(1..1_000_000)).ok_or("try again")?;
    Ok(json!({ "title": format!("Practice board {id}, {level}"), "board": board.game_id() }))
}
