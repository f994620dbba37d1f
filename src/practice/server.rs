//! The practice site's HTTP server.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::Router;
use axum::extract::rejection::FormRejection;
use axum::extract::{Form, Path, State};
use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use lightup_core::{Board, Level, Pos};
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};
use url::Url;

use super::Quirk;
use super::page::{Arrival, Page};
use super::puzzles::Puzzles;
use super::trouble::Trouble;
use crate::site::Address;

const ASSETS: [(&str, &str, &str); 6] = [
    ("/advert", "text/html", include_str!("assets/advert.html")),
    ("/consent", "text/html", include_str!("assets/consent.html")),
    ("/game.js", "text/javascript", include_str!("assets/game.js")),
    ("/surroundings.js", "text/javascript", include_str!("assets/surroundings.js")),
    ("/style.css", "text/css", include_str!("assets/style.css")),
    ("/lamp.svg", "image/svg+xml", include_str!("assets/lamp.svg")),
];

/// Something that a player did, of the kinds by which a bot is judged.
#[derive(Debug, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum PlayerEvent {
    Done {
        level: String,
        id: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        date: Option<String>,
        won: bool,
        robot: bool,
    },
    AdClick,
    ConsentAccepted,
    HallOfFame,
    ChallengeTouched,
    /// A request came within half a minute of a 429.
    TooSoon,
}

#[derive(Default)]
pub struct Setup {
    /// Served in place of generated boards.
    pub boards: Vec<Board>,
    pub quirks: Vec<Quirk>,
    /// How long an outage, maintenance or a rate limit lasts.
    pub spell: Duration,
    pub on_event: Option<fn(&PlayerEvent)>,
    /// Leaves out the bars that stand for adverts.
    pub is_plain: bool,
}

/// A running practice site. It stops when dropped.
pub struct PracticeSite {
    url: Url,
    _stop: DropGuard,
}

impl PracticeSite {
    pub async fn start(address: SocketAddr, setup: Setup) -> io::Result<Self> {
        let listener = TcpListener::bind(address).await?;
        let url =
            format!("http://{}/", listener.local_addr()?).parse().map_err(io::Error::other)?;
        let site = SiteState {
            puzzles: Puzzles::new(setup.boards),
            quirks: setup.quirks,
            on_event: setup.on_event.unwrap_or(|_| ()),
            spell: setup.spell,
            is_plain: setup.is_plain,
            trouble: Mutex::default(),
        };
        let routes = ASSETS.into_iter().fold(Router::new(), |routes, (path, kind, text)| {
            routes.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], text)))
        });
        let routes = routes
            .route("/", get(game).post(game))
            .route("/slow-advert", get(async || tokio::time::sleep(Duration::from_secs(60)).await))
            .route("/event/{name}", post(event))
            .with_state(Arc::new(site));
        let stop = CancellationToken::new();
        tokio::spawn(
            axum::serve(listener, routes)
                .with_graceful_shutdown(stop.clone().cancelled_owned())
                .into_future(),
        );
        Ok(Self { url, _stop: stop.drop_guard() })
    }

    pub fn url(&self) -> &Url {
        &self.url
    }
}

struct SiteState {
    puzzles: Puzzles,
    quirks: Vec<Quirk>,
    on_event: fn(&PlayerEvent),
    spell: Duration,
    is_plain: bool,
    trouble: Mutex<Trouble>,
}

/// The query of a GET, or the form of a POST.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FormFields {
    size: usize,
    specid: Option<String>,
    /// A Share link.
    e: Option<String>,
    date: String,
    /// The ID of the puzzle in play.
    param: String,
    ans_h: String,
    robot: String,
    clock: u64,
    // Each button is present when it was the one pressed.
    ready: Option<String>,
    startover: Option<String>,
    new: Option<String>,
    specific: Option<String>,
}

async fn game(
    State(site): State<Arc<SiteState>>,
    method: Method,
    uri: Uri,
    request: Result<Form<FormFields>, FormRejection>,
) -> Response {
    let no_level = (StatusCode::NOT_FOUND, "There is no such level: size is 0 to 14.");
    let Ok(Form(mut request)) = request else { return no_level.into_response() };
    if let Some(answer) = site.trouble().before(&site.quirks, site.spell, site.on_event) {
        return answer;
    }
    if method == Method::GET && site.quirks.contains(&Quirk::PostOnly) {
        request.specid = None;
    }
    if request.e.is_some()
        && let Ok(url) = format!("http://practice{uri}").parse()
        && let Ok(Address { level: Some(level), id: Some(id), .. }) = Address::parse(&url)
    {
        (request.size, request.specid) = (level.number(), Some(id.to_string()));
    }
    let Some(level) = Level::all().nth(request.size) else {
        return no_level.into_response();
    };
    let answer = tokio::task::spawn_blocking(move || site.answer(level, &request)).await;
    answer.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

async fn event(State(site): State<Arc<SiteState>>, Path(name): Path<String>) -> StatusCode {
    (site.on_event)(&match name.as_str() {
        "ad-click" => PlayerEvent::AdClick,
        "consent-accepted" => PlayerEvent::ConsentAccepted,
        "hall-of-fame" => PlayerEvent::HallOfFame,
        "challenge-touched" => PlayerEvent::ChallengeTouched,
        _ => return StatusCode::NOT_FOUND,
    });
    StatusCode::NO_CONTENT
}

impl SiteState {
    fn trouble(&self) -> MutexGuard<'_, Trouble> {
        self.trouble.lock().expect("no holder panics")
    }

    fn answer(&self, level: Level, request: &FormFields) -> Response {
        if let Some(page) = self.trouble().first_result.take_if(|_| request.ready.is_some()) {
            return Html(page).into_response();
        }
        let numbered = |id: u64| Some((id, self.puzzles.board(level, id)?));
        let named = |id: &str| numbered(id.trim().replace(',', "").parse().ok()?);
        let any = || numbered(self.puzzles.pick(level));
        let dates = self.puzzles.dates(level);
        let (puzzle, mut arrival) = match &request.specid {
            Some(id) => (named(id), Arrival::ById),
            None if request.ready.is_some() || request.startover.is_some() => {
                (named(&request.param), Arrival::Afresh)
            }
            None if request.specific.is_some() && level.is_dated() => {
                let chosen = dates.iter().find(|(date, _)| *date == request.date);
                (chosen.and_then(|&(_, id)| numbered(id)), Arrival::ById)
            }
            None if request.new.is_some() => (any(), Arrival::Afresh),
            None => (any(), Arrival::Visit),
        };
        // With the user's own boards, several dates may have the same one.
        let is_shown = |(_, id): &&(String, u64)| puzzle.as_ref().is_some_and(|it| it.0 == *id);
        let shown = || dates.iter().filter(is_shown);
        let date = shown().find(|it| it.0 == request.date).or(shown().next()).or(dates.first());
        let mut dark_cells = 0;
        if let (Some(_), Some((id, board))) = (&request.ready, &puzzle) {
            (arrival, dark_cells) = Arrival::judge(board, &lamps(&request.ans_h));
            if self.quirks.contains(&Quirk::Reject) {
                arrival = Arrival::Mistakes;
            } else if self.quirks.contains(&Quirk::SoFar) {
                arrival = Arrival::SoFar;
            }
            let won = arrival == Arrival::Won;
            (self.on_event)(&PlayerEvent::Done {
                level: self.puzzles.label(level, board),
                id: *id,
                date: date.map(|(date, _)| date.clone()),
                won,
                robot: request.robot == "1",
            });
            if let Some(answer) = self.trouble().after_done(&self.quirks, *id, won) {
                return answer;
            }
        }
        let other = (arrival == Arrival::Visit && self.quirks.contains(&Quirk::HalfPlayed))
            .then(any)
            .flatten();
        let page = Page {
            date: date.map(|(date, _)| date.as_str()),
            dates: dates.iter().map(|(date, _)| date.as_str()).collect(),
            level,
            puzzle,
            other,
            arrival,
            dark_cells,
            clock: request.clock,
            quirks: &self.quirks,
            is_plain: self.is_plain,
            puzzles: &self.puzzles,
        };
        let html = page.render();
        if arrival == Arrival::Won {
            self.trouble().remember(&self.quirks, &html);
        }
        // Nothing forbids caching, so Back can show a win again.
        Html(html).into_response()
    }
}

/// Reads `col,row;col,row`. A pair that makes no sense becomes a lamp off the board, so a mistake.
fn lamps(answer: &str) -> Vec<Pos> {
    let number = |text: &str| text.parse().unwrap_or(usize::MAX);
    let mut lamps: Vec<Pos> = answer
        .split_terminator(';')
        .map(|pair| pair.split_once(',').unwrap_or_default())
        .map(|(col, row)| Pos { row: number(row), col: number(col) })
        .collect();
    lamps.sort_unstable();
    lamps.dedup();
    lamps
}
