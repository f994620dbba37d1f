//! A job's place at the table: it keeps a browser, replaces a lost one, and backs off after faults.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use futures_util::future::join_all;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::{GameError, Settings, Stop};
use crate::browser::{BrowserError, Session};
use crate::site::{SiteError, Tab};

/// Until a run has seen a board, a fault is more likely a wrong setting than bad luck.
const FIRST_CONTACT_RETRIES: u32 = 3;
/// How long a browser that is still starting is waited for, so that it can be closed.
const OPENING_GRACE: Duration = Duration::from_millis(2500);

/// What the seats of a run share.
pub struct Table<'a> {
    pub settings: &'a Settings,
    pub stop: &'a Stop,
    boards_seen: AtomicUsize,
    /// The seats that have a browser.
    seated: AtomicUsize,
}

impl<'a> Table<'a> {
    pub fn new(settings: &'a Settings, stop: &'a Stop) -> Self {
        Self { settings, stop, boards_seen: AtomicUsize::new(0), seated: AtomicUsize::new(0) }
    }

    pub fn seat(&self) -> Seat<'_> {
        Seat { table: self, session: None, opening: None }
    }

    /// Runs `work` once for each job, all at once, and closes every browser however that ends.
    pub async fn fill(&self, work: impl AsyncFn(&mut Seat<'_>)) {
        let job = async |_| {
            let mut seat = self.seat();
            self.stop.now.run_until_cancelled(work(&mut seat)).await;
            seat.close().await;
        };
        join_all((0..self.settings.jobs).map(job)).await;
    }

    pub fn note_board(&self) {
        self.boards_seen.fetch_add(1, Ordering::Relaxed);
    }

    pub fn has_seen_a_board(&self) -> bool {
        self.boards_seen.load(Ordering::Relaxed) > 0
    }

    /// Sleeps, and says whether the run goes on.
    pub async fn rest(&self, time: Duration) -> bool {
        self.stop.soon.run_until_cancelled(sleep(time)).await.is_some()
    }
}

/// The faults that one puzzle has met so far.
#[derive(Default)]
pub struct Faults {
    /// In halves of a retry.
    cost: u32,
    boards_seen: usize,
    /// Those that say little about the network or the browser.
    of_the_page: u32,
}

impl Faults {
    /// Counts a fault, and returns the retries used. A site that fails one request and has served
    /// a board since the last fault is busy and not down, so that counts half.
    fn add(&mut self, error: &GameError, boards_seen: usize) -> u32 {
        let is_alive = std::mem::replace(&mut self.boards_seen, boards_seen) != boards_seen;
        let is_busy = is_alive && matches!(error, GameError::Site(SiteError::Unreachable { .. }));
        self.cost += if is_busy { 1 } else { 2 };
        self.cost.div_ceil(2)
    }

    /// Some kinds of fault are worth few retries, however many the network has used.
    fn is_worth_another(&mut self, error: &GameError) -> bool {
        let Some(most) = error.worth_retries() else { return true };
        self.of_the_page += 1;
        self.of_the_page <= most
    }
}

pub struct Seat<'a> {
    pub table: &'a Table<'a>,
    session: Option<Session>,
    /// A task of its own, because a request for a session that is dropped halfway would leave a
    /// browser open on a remote driver.
    opening: Option<JoinHandle<Result<Session, BrowserError>>>,
}

impl Seat<'_> {
    /// The site in this seat's browser, which is started if need be.
    pub async fn tab(&mut self) -> Result<Tab<'_>, GameError> {
        let session = match self.session.take() {
            Some(session) => session,
            None => self.open().await?,
        };
        Ok(Tab::new(self.session.insert(session), &self.table.settings.url))
    }

    /// The same, only if a browser is open and well.
    pub fn open_tab(&self) -> Option<Tab<'_>> {
        let session = self.session.as_ref().filter(|session| !session.is_lost())?;
        Some(Tab::new(session, &self.table.settings.url))
    }

    async fn open(&mut self) -> Result<Session, GameError> {
        let options = self.table.settings.browser.clone();
        let opening =
            self.opening.insert(tokio::spawn(async move { Session::open(&options).await }));
        let opened =
            self.table.stop.soon.run_until_cancelled(opening).await.ok_or(GameError::Stopped)?;
        self.opening = None;
        let session = opened.map_err(|error| BrowserError::Lost(error.to_string()))??;
        self.table.seated.fetch_add(1, Ordering::Relaxed);
        Ok(session)
    }

    /// Whether this job should leave its work to the others, which have the browser that it
    /// cannot get: the driver or grid has fewer places than there are jobs.
    pub fn gives_way(&self, error: &GameError) -> bool {
        let others =
            self.table.seated.load(Ordering::Relaxed) - usize::from(self.session.is_some());
        let is_spare = others > 0 && matches!(error, GameError::Site(SiteError::Browser(_)));
        if is_spare {
            tracing::warn!("going on with one job fewer, as with a lower --jobs: {error}");
        }
        is_spare
    }

    /// After a failed attempt: readies another, or gives the error back.
    pub async fn recover(
        &mut self,
        error: GameError,
        faults: &mut Faults,
    ) -> Result<(), GameError> {
        // A browser that fails a plain command may be sick in ways that it does not report.
        if matches!(error, GameError::Site(SiteError::Browser(_))) || self.open_tab().is_none() {
            self.close_session().await;
        }
        let patience = if self.table.has_seen_a_board() { u32::MAX } else { FIRST_CONTACT_RETRIES };
        let retry = faults.add(&error, self.table.boards_seen.load(Ordering::Relaxed));
        if retry > self.table.settings.retries.min(patience) || !faults.is_worth_another(&error) {
            return Err(error);
        }
        let delay = backoff(retry);
        let cause = error.to_string();
        let cause = cause.split(". ").next().unwrap_or_default();
        tracing::warn!("{cause}; trying again in {:.1} s", delay.as_secs_f32());
        if self.table.rest(delay).await { Ok(()) } else { Err(GameError::Stopped) }
    }

    /// Waits until the user has closed the window.
    pub async fn linger(&self) {
        let Some(tab) = self.open_tab() else { return };
        tracing::info!("Close the window, or press Ctrl-C, to end.");
        while !tab.session.is_lost() {
            sleep(Duration::from_millis(200)).await;
            let _ = tab.session.run::<()>("", Vec::new()).await;
        }
    }

    async fn close_session(&mut self) {
        if let Some(session) = self.session.take() {
            self.table.seated.fetch_sub(1, Ordering::Relaxed);
            session.close().await;
        }
    }

    pub async fn close(mut self) {
        if let Some(mut opening) = self.opening.take() {
            match timeout(OPENING_GRACE, &mut opening).await {
                Ok(Ok(Ok(session))) => session.close().await,
                Ok(_) => {}
                Err(_) => {
                    opening.abort();
                    let _ = opening.await;
                }
            }
        }
        self.close_session().await;
    }
}

/// The wait before a retry: it doubles from 0.5 s to 30 s, and jitter adds up to as much again.
fn backoff(retry: u32) -> Duration {
    let cap = Duration::from_secs(30);
    let delays =
        ExponentialBuilder::new().with_min_delay(Duration::from_millis(500)).with_max_delay(cap);
    let mut delays =
        delays.with_jitter().with_jitter_seed(rand::random()).without_max_times().build();
    delays.nth(retry as usize - 1).unwrap_or(cap)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busy_site_gets_twice_the_patience_of_a_dead_one() {
        let error = SiteError::Unreachable { site: String::new(), cause: String::new() }.into();
        let (mut busy, mut dead) = (Faults::default(), Faults::default());
        assert_eq!([1, 2, 3, 4].map(|boards| busy.add(&error, boards)), [1, 1, 2, 2]);
        assert_eq!([0, 0, 0, 0].map(|boards| dead.add(&error, boards)), [1, 2, 3, 4]);
    }

    #[test]
    fn back_off_grows_to_a_cap_with_jitter() {
        assert!((0.5..=1.0).contains(&backoff(1).as_secs_f32()));
        assert!((4.0..=8.0).contains(&backoff(4).as_secs_f32()));
        assert!((30.0..=60.0).contains(&backoff(50).as_secs_f32()));
        assert!((0..5).any(|_| backoff(3) != backoff(3)));
    }
}
