//! Implements the quirks in which the practice site's server fails or refuses a request.
//!
//! A [`Quirk`] is a difficulty that the user switches on to test a bot. Most of the quirks here
//! begin after the second win, so that the bot meets them in the middle of a batch.

use std::io;
use std::ops::Range;
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};

use super::judge::Verdict;
use super::{PlayerEvent, Quirk};

/// An outage, maintenance, a rate limit, a challenge or a block begins after this many wins.
const WINS_BEFORE_TROUBLE: u64 = 2;

/// A request that comes this many seconds after a 429 is reported as too soon. An even earlier one
/// is excused, because another of the bot's browsers may have sent it before the 429 arrived.
const TOO_SOON_SECONDS: Range<u64> = 2..30;

/// Tracks the requests and wins so far, and decides when a quirk replaces the normal response.
pub struct Trouble {
    quirks: Vec<Quirk>,
    /// How long an outage, maintenance or a rate limit lasts.
    outage_length: Duration,
    /// The callback that receives an event when a player ignores the rate limit.
    on_event: fn(&PlayerEvent),

    /// How many requests for the game's page have arrived.
    requests: u64,
    wins: u64,
    /// The IDs of the first two different puzzles that were submitted, for [`Quirk::LostVerdict`].
    first_submitted_ids: Vec<u64>,
    /// The page of the first win, until [`Quirk::StaleResult`] has sent it a second time.
    stale_result: Option<String>,
    /// When the outage, the maintenance or the rate limit began.
    outage_start: Option<Instant>,
    /// When the server last responded with status 429.
    last_rate_limit: Option<Instant>,
}

impl Trouble {
    pub fn new(quirks: Vec<Quirk>, outage_length: Duration, on_event: fn(&PlayerEvent)) -> Self {
        Self {
            quirks,
            outage_length,
            on_event,
            requests: 0,
            wins: 0,
            first_submitted_ids: Vec::new(),
            stale_result: None,
            outage_start: None,
            last_rate_limit: None,
        }
    }

    /// Counts a request for the game's page. Returns the failure that a quirk sends instead of the
    /// page, or `None` if the page should be served as usual.
    pub fn intercept_request(&mut self) -> Option<Response> {
        self.requests += 1;
        let has_trouble_begun = self.wins >= WINS_BEFORE_TROUBLE;
        if has_trouble_begun && self.outage_start.is_none() {
            self.outage_start = Some(Instant::now());
        }
        let is_outage = self.outage_start.is_some_and(|start| start.elapsed() < self.outage_length);

        for quirk in &self.quirks {
            let failure = match quirk {
                Quirk::Flaky if self.requests.is_multiple_of(3) => {
                    (StatusCode::SERVICE_UNAVAILABLE, "Busy. Try again.").into_response()
                }
                Quirk::Challenge if has_trouble_begun => {
                    let page = Html(include_str!("assets/challenge.html"));
                    (StatusCode::FORBIDDEN, page).into_response()
                }
                Quirk::Blocked if has_trouble_begun => {
                    (StatusCode::FORBIDDEN, "Your address is blocked.").into_response()
                }
                Quirk::Outage if is_outage => dropped_connection(),
                Quirk::Maintenance if is_outage => "Back in a minute.".into_response(),
                Quirk::RateLimit if is_outage => self.rate_limit(),
                _ => continue,
            };
            return Some(failure);
        }
        None
    }

    /// Returns a 429 response. It also reports a player who did not wait after the previous 429.
    fn rate_limit(&mut self) -> Response {
        if let Some(previous) = self.last_rate_limit
            && TOO_SOON_SECONDS.contains(&previous.elapsed().as_secs())
        {
            (self.on_event)(&PlayerEvent::TooSoon);
        }
        self.last_rate_limit = Some(Instant::now());
        (StatusCode::TOO_MANY_REQUESTS, "Too many requests.").into_response()
    }

    /// Counts an answer to the puzzle `id` that has been judged. Returns the failure that a quirk
    /// sends instead of the verdict, or `None` if the verdict should be shown as usual.
    pub fn record_submission(&mut self, id: u64, verdict: Verdict) -> Option<Response> {
        if verdict == Verdict::Won {
            self.wins += 1;
        }
        if self.first_submitted_ids.len() < 2 && !self.first_submitted_ids.contains(&id) {
            self.first_submitted_ids.push(id);
        }

        let is_second_puzzle = self.first_submitted_ids.get(1) == Some(&id);
        if is_second_puzzle && self.quirks.contains(&Quirk::LostVerdict) {
            return Some((StatusCode::GATEWAY_TIMEOUT, "No answer in time.").into_response());
        }
        None
    }

    /// Keeps the page of the first win if [`Quirk::StaleResult`] is going to send it again.
    pub fn record_winning_page(&mut self, html: &str) {
        if self.wins == 1 && self.quirks.contains(&Quirk::StaleResult) {
            self.stale_result = Some(html.into());
        }
    }

    /// Returns the page that [`Self::record_winning_page`] kept, if any. It is returned only once.
    pub fn take_stale_result(&mut self) -> Option<String> {
        self.stale_result.take()
    }
}

/// Returns a response whose body fails at once, which makes the server drop the connection.
fn dropped_connection() -> Response {
    let failure = async { Err::<Bytes, _>(io::Error::other("outage")) };
    Body::from_stream(futures_util::stream::once(failure)).into_response()
}
