//! The practice site's HTTP server. It serves the game at `/`, along with the page's scripts and
//! styles, and it reports what the player does.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::rejection::FormRejection;
use axum::extract::{Form, Path, State};
use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use lightup_core::{Board, Level};
use serde::Serialize;
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};
use url::Url;

use super::Quirk;
use super::game::{FormFields, SiteState};
use crate::site::Address;

/// How long the advert of [`Quirk::HangingAd`] takes to load.
const SLOW_ADVERT_DELAY: Duration = Duration::from_secs(60);

/// The path, the content type and the content of each static file.
const ASSETS: [(&str, &str, &str); 6] = [
    ("/advert", "text/html", include_str!("assets/advert.html")),
    ("/consent", "text/html", include_str!("assets/consent.html")),
    ("/game.js", "text/javascript", include_str!("assets/game.js")),
    ("/surroundings.js", "text/javascript", include_str!("assets/surroundings.js")),
    ("/style.css", "text/css", include_str!("assets/style.css")),
    ("/lamp.svg", "image/svg+xml", include_str!("assets/lamp.svg")),
];

/// Something that a player did on the site. Tests use these events to check a bot: it should win
/// its games as a declared robot, and cause no event other than `Done`.
#[derive(Debug, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum PlayerEvent {
    /// The player pressed Done, and the site judged the answer.
    Done {
        level: String,
        /// The puzzle's ID.
        id: u64,
        /// The date of a daily, weekly or monthly puzzle.
        #[serde(skip_serializing_if = "Option::is_none")]
        date: Option<String>,
        won: bool,
        /// Whether the player declared itself a robot, as the real site asks bots to do.
        robot: bool,
    },
    /// The player pressed on an advert.
    AdClick,
    /// The player accepted cookies, instead of declining them.
    ConsentAccepted,
    /// The player tried to enter the hall of fame, which is meant for people.
    HallOfFame,
    /// The player pressed on a page that asks whether the visitor is human.
    ChallengeTouched,
    /// The player sent a request within half a minute of a response with status 429.
    TooSoon,
}

/// The settings of a practice site. By default it serves generated boards, and has no quirks.
#[derive(Default)]
pub struct Setup {
    /// The user's own boards. If there are any, they are served instead of generated boards.
    pub boards: Vec<Board>,
    /// The difficulties that the site imitates.
    pub quirks: Vec<Quirk>,
    /// How long an outage, maintenance or a rate limit lasts.
    pub outage_length: Duration,
    /// A callback that receives each [`PlayerEvent`].
    pub on_event: Option<fn(&PlayerEvent)>,
    /// Whether to leave out the bars that imitate the real site's adverts.
    pub hides_adverts: bool,
}

/// A running practice site. It stops when dropped.
pub struct PracticeSite {
    url: Url,
    _stop: DropGuard,
}

impl PracticeSite {
    /// Starts the server on a background task. If the port in `address` is 0, a free one is chosen.
    pub async fn start(address: SocketAddr, setup: Setup) -> io::Result<Self> {
        let listener = TcpListener::bind(address).await?;
        let url =
            format!("http://{}/", listener.local_addr()?).parse().map_err(io::Error::other)?;

        let stop = CancellationToken::new();
        let server = axum::serve(listener, routes(SiteState::new(setup)))
            .with_graceful_shutdown(stop.clone().cancelled_owned());
        tokio::spawn(server.into_future());
        Ok(Self { url, _stop: stop.drop_guard() })
    }

    pub fn url(&self) -> &Url {
        &self.url
    }
}

fn routes(site: SiteState) -> Router {
    let mut router = Router::new()
        .route("/", get(serve_game).post(serve_game))
        .route("/slow-advert", get(async || tokio::time::sleep(SLOW_ADVERT_DELAY).await))
        .route("/event/{name}", post(receive_event));
    for (path, content_type, content) in ASSETS {
        let serve_asset = async move || ([(header::CONTENT_TYPE, content_type)], content);
        router = router.route(path, get(serve_asset));
    }
    router.with_state(Arc::new(site))
}

/// Handles a GET or POST request for the game's page.
async fn serve_game(
    State(site): State<Arc<SiteState>>,
    method: Method,
    uri: Uri,
    form: Result<Form<FormFields>, FormRejection>,
) -> Response {
    let no_such_level = (StatusCode::NOT_FOUND, "There is no such level: size is 0 to 14.");
    let Ok(Form(mut form)) = form else { return no_such_level.into_response() };
    if let Some(failure) = site.trouble().intercept_request() {
        return failure;
    }

    if method == Method::GET && site.quirks.contains(&Quirk::PostOnly) {
        form.specid = None;
    }
    if form.share_code.is_some()
        && let Some((level, id)) = parse_share_link(&uri)
    {
        form.size = level.number();
        form.specid = Some(id.to_string());
    }
    let Some(level) = Level::all().nth(form.size) else {
        return no_such_level.into_response();
    };

    // Generating a large board is slow, so it must not block the async runtime.
    let response = tokio::task::spawn_blocking(move || site.respond(level, &form)).await;
    response.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

/// Returns the level and the puzzle ID in a Share link, or `None` if the link is damaged.
fn parse_share_link(uri: &Uri) -> Option<(Level, u64)> {
    // The parser needs a full URL, but the host does not matter.
    let url = format!("http://practice{uri}").parse().ok()?;
    let address = Address::parse(&url).ok()?;
    Some((address.level?, address.id?))
}

/// Handles the request with which the page's script reports an action that a bot should avoid.
async fn receive_event(State(site): State<Arc<SiteState>>, Path(name): Path<String>) -> StatusCode {
    let event = match name.as_str() {
        "ad-click" => PlayerEvent::AdClick,
        "consent-accepted" => PlayerEvent::ConsentAccepted,
        "hall-of-fame" => PlayerEvent::HallOfFame,
        "challenge-touched" => PlayerEvent::ChallengeTouched,
        _ => return StatusCode::NOT_FOUND,
    };
    (site.on_event)(&event);
    StatusCode::NO_CONTENT
}
