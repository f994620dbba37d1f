//! Serves the player, and solves what its page asks for.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use super::choose::{choose_board, typical_hunt};
use super::talk::{LaneSettings, TIME_LIMIT, Talk, check_size};
use crate::input::read_entries;
use crate::puzzle::Board;
use crate::puzzle::formats::Symbols;
use crate::site::{Level, Selectors};
use crate::solver::SolveOptions;
use crate::solver::settings::{SETTINGS, Setting};
use crate::web::is_loopback;

const MAX_BYTES: usize = 1 << 20;

struct Server {
    /// The command line's settings, for those that the page does not have.
    base: SolveOptions,
    /// One request is worked on at a time.
    turn: Arc<Semaphore>,
}

/// The hunts that the page wants. With no lanes, the demo chooses the settings.
#[derive(Deserialize)]
struct HuntRequest {
    title: String,
    board: String,
    lanes: Vec<LaneSettings>,
    /// Whether the first lane is to get a typical hunt, with its solver and its sizes kept.
    #[serde(default)]
    typical: bool,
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
            post(async |State(server), Json(request)| {
                work(server, |base| hunt(request, base)).await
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

fn hunt(
    HuntRequest { title, board, lanes, typical }: HuntRequest,
    base: &SolveOptions,
) -> Result<Value, String> {
    let board = board.parse::<Board>().map_err(|error| error.to_string())?;
    check_size(&board)?;
    if lanes.len() > 2 {
        return Err("a race has two lanes".into());
    }
    let (mut talk, time_limit) = (Talk::new(title, &board), base.time_limit.or(Some(TIME_LIMIT)));
    if lanes.is_empty() {
        let defaults = SolveOptions { time_limit, ..SolveOptions::default() };
        talk.add_chosen(&board, &defaults);
    }
    let mut chosen = None;
    for settings in lanes {
        let mut options = SolveOptions { time_limit, ..options(settings, base)? };
        if let Some((seed, preprocess)) = chosen {
            options = SolveOptions { seed, preprocess, ..options };
        } else if typical {
            (options, talk.note) = typical_hunt(&board, &options);
            chosen = Some((options.seed, options.preprocess));
        }
        talk.add(&board, &options);
    }
    if talk.lanes.len() == 2 {
        talk.add_race(&board);
    }
    Ok(json!(talk))
}

fn options(settings: LaneSettings, base: &SolveOptions) -> Result<SolveOptions, String> {
    let LaneSettings { solver, population, epochs, seed, preprocess, repair, step } = settings;
    let mut options =
        SolveOptions { population: None, epochs: None, preprocess, repair, ..base.clone() };
    let given = HashMap::from([
        ("solver", Some(solver)),
        ("population", population.map(|wolves| wolves.to_string())),
        ("epochs", epochs.map(|epochs| epochs.to_string())),
        ("seed", Some(seed)),
        ("step", step),
    ]);
    for Setting { name, set, .. } in SETTINGS {
        if let Some(Some(value)) = given.get(name) {
            set(&mut options, value).map_err(|advice| format!("{name}: {advice}"))?;
        }
    }
    Ok(options)
}
