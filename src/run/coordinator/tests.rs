//! Whole nights of play, against a pretended site and with a paused clock.

use std::sync::Mutex;

use tokio::time::sleep;

use super::*;
use crate::site::{Puzzle, SiteError, Verdict};

const HOUR: u64 = 3600;

/// It fails with `error` from second 20 until `until`, and notes the second of each request.
struct FakeSite {
    start: Instant,
    until: u64,
    error: fn() -> SiteError,
    requests: Mutex<Vec<f64>>,
}

impl FakeSite {
    fn request(&self, hold: &CancellationToken) -> Result<(), SiteError> {
        if hold.is_cancelled() {
            return Err(SiteError::Held);
        }
        let now = self.start.elapsed();
        self.requests.lock().unwrap().push(now.as_secs_f64());
        if (20..self.until).contains(&now.as_secs()) { Err((self.error)()) } else { Ok(()) }
    }

    /// The seconds between the requests that it refused.
    fn gaps(&self) -> Vec<f64> {
        let requests = self.requests.lock().unwrap();
        let refused: Vec<_> =
            requests.iter().filter(|it| (20.0..self.until as f64).contains(it)).collect();
        refused.windows(2).map(|pair| pair[1] - pair[0]).collect()
    }
}

/// Its games take so many seconds.
struct FakeWorker<'a>(&'a FakeSite, u64);

impl Worker for FakeWorker<'_> {
    async fn attempt(
        &mut self,
        _: &Request,
        hold: CancellationToken,
        _: &StopHandle,
    ) -> Option<Attempt> {
        if let Err(error) = self.0.request(&hold) {
            return Some(Attempt::failed(error));
        }
        sleep(Duration::from_secs(self.1)).await;
        let board = "1x1:a".parse().unwrap();
        let puzzle = Some(Puzzle { board, id: Some(1), date: None, is_solved: false });
        let pressed_done = !hold.is_cancelled();
        let ending = match self.0.request(&hold) {
            Ok(()) => Ending::Verdict(Verdict { won: true, message: String::new() }),
            Err(error) => Ending::Failed(error.into()),
        };
        Some(Attempt { puzzle, pressed_done, ending, ..Attempt::default() })
    }

    async fn close(&mut self, _: &StopHandle) {}

    fn is_open(&self) -> bool {
        false
    }

    fn other_browsers(&self) -> usize {
        0
    }
}

struct Games(u32, Vec<Outcome>);

impl Job for Games {
    fn next(&mut self) -> Option<Request> {
        self.0 = self.0.checked_sub(1)?;
        Some(Request::new("7x7-easy".parse().unwrap()))
    }

    fn finish(&mut self, _: &Task, attempt: &mut Attempt) -> Result<(), RunError> {
        self.1.push(attempt.ending.outcome());
        Ok(())
    }
}

/// Plays 100 games with three workers.
async fn night(until: u64, error: fn() -> SiteError) -> (FakeSite, Vec<Outcome>, Option<RunError>) {
    let site = FakeSite { start: Instant::now(), until, error, requests: Mutex::default() };
    let max_outage = Duration::from_secs(12 * HOUR);
    let limits = Limits { retries: 8, max_outage, wait_from_start: false, stop_on_error: false };
    let mut games = Games(100, Vec::new());
    let coordinator = Coordinator::new(&mut games, limits, Duration::ZERO, &StopHandle::default());
    let ended = coordinator.run([3, 7, 11].map(|seconds| FakeWorker(&site, seconds)).into()).await;
    (site, games.1, ended.err())
}

fn dropped() -> SiteError {
    SiteError::Unreachable { site: String::new(), cause: String::new() }
}

#[tokio::test(start_paused = true)]
async fn an_outage_of_eleven_hours_costs_no_game_and_gets_one_probe_for_all_workers() {
    for error in [dropped, || SiteError::NoGame] {
        let (site, outcomes, error) = night(11 * HOUR, error).await;
        assert!(error.is_none());
        assert_eq!(outcomes, [Outcome::Won; 100]);
        let gaps = site.gaps();
        assert!(gaps[10..].iter().all(|gap| (200.0..=300.0).contains(gap)), "{gaps:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_longer_outage_ends_the_run_at_the_limit() {
    let (site, outcomes, error) = night(13 * HOUR, dropped).await;
    assert!(matches!(error, Some(RunError::Outage { .. })));
    assert_eq!(outcomes.iter().filter(|&&it| it != Outcome::Won).count(), 1);
    assert_eq!(site.start.elapsed().as_secs() / 60, 12 * 60);
}

#[tokio::test(start_paused = true)]
async fn a_429_holds_every_worker_for_a_minute_and_slows_the_pace() {
    let (site, outcomes, _) = night(600, || SiteError::RateLimited).await;
    assert_eq!(outcomes, [Outcome::Won; 100]);
    assert!(site.gaps().iter().all(|&gap| gap >= 60.0), "{:?}", site.gaps());
    let playing = |site: &FakeSite| {
        let requests = site.requests.lock().unwrap();
        requests[requests.len() - 1] - requests[requests.len() - 100]
    };
    assert!(playing(&site) > 1.5 * playing(&night(600, dropped).await.0));
}

#[tokio::test(start_paused = true)]
async fn after_a_challenge_the_site_gets_no_other_request() {
    let (site, _, error) = night(HOUR, || SiteError::Challenge(403)).await;
    assert!(matches!(error, Some(RunError::Game(GameError::Site(SiteError::Challenge(_))))));
    assert_eq!(site.gaps(), [0.0; 0]);
}
