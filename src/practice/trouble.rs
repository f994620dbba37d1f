//! The quirks in which the server fails or refuses.

use std::io;
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};

use super::{PlayerEvent, Quirk};

/// What the quirks need to remember.
#[derive(Default)]
pub struct Trouble {
    requests: u64,
    wins: u64,
    /// The first two puzzles that were judged.
    judged: Vec<u64>,
    /// The page that answered the first Done, until it has been sent again.
    pub first_result: Option<String>,
    spell_began: Option<Instant>,
    last_refusal: Option<Instant>,
}

impl Trouble {
    /// The answer that takes the place of a page, if there is one now.
    pub fn before(
        &mut self,
        quirks: &[Quirk],
        spell: Duration,
        report: fn(&PlayerEvent),
    ) -> Option<Response> {
        self.requests += 1;
        let is_in_spell =
            self.wins >= 2 && self.spell_began.get_or_insert_with(Instant::now).elapsed() < spell;
        quirks.iter().find_map(|quirk| match quirk {
            Quirk::Flaky if self.requests.is_multiple_of(3) => {
                Some((StatusCode::SERVICE_UNAVAILABLE, "Busy. Try again.").into_response())
            }
            Quirk::Challenge if self.wins >= 2 => Some(
                (StatusCode::FORBIDDEN, Html(include_str!("assets/challenge.html")))
                    .into_response(),
            ),
            Quirk::Blocked if self.wins >= 2 => {
                Some((StatusCode::FORBIDDEN, "Your address is blocked.").into_response())
            }
            _ if !is_in_spell => None,
            Quirk::Outage => {
                // A body that fails at once makes the server hang up.
                let failure = async { Err::<Bytes, _>(io::Error::other("outage")) };
                Some(Body::from_stream(futures_util::stream::once(failure)).into_response())
            }
            Quirk::Maintenance => Some("Back in a minute.".into_response()),
            Quirk::RateLimit => {
                // Another job's request may have been on its way already.
                let last = self.last_refusal.replace(Instant::now());
                if last.is_some_and(|last| (2..30).contains(&last.elapsed().as_secs())) {
                    report(&PlayerEvent::TooSoon);
                }
                Some((StatusCode::TOO_MANY_REQUESTS, "Too many requests.").into_response())
            }
            _ => None,
        })
    }

    /// Keeps the page of the first win, to send it again.
    pub fn remember(&mut self, quirks: &[Quirk], page: &str) {
        if self.wins == 1 && quirks.contains(&Quirk::StaleResult) {
            self.first_result = Some(page.into());
        }
    }

    /// Notes a Done, and gives the answer that takes the place of its verdict, if there is one.
    pub fn after_done(&mut self, quirks: &[Quirk], id: u64, won: bool) -> Option<Response> {
        self.wins += u64::from(won);
        if self.judged.len() < 2 && !self.judged.contains(&id) {
            self.judged.push(id);
        }
        let is_lost = quirks.contains(&Quirk::LostVerdict) && self.judged.get(1) == Some(&id);
        is_lost.then(|| (StatusCode::GATEWAY_TIMEOUT, "No answer in time.").into_response())
    }
}
