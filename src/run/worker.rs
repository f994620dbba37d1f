//! A worker keeps one browser, replaces it when it is lost, and plays what it is given.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use url::Url;

use super::StopHandle;
use crate::browser::{BrowserError, BrowserOptions, Session};
use crate::play::{self, Attempt, Ending, GameError, GameOptions, Request};
use crate::site::{SiteError, Tab};

/// How long a browser that is still starting is waited for, so that it can be closed.
const OPENING_GRACE: Duration = Duration::from_millis(2500);

/// A trait, so that the coordinator can be tested without a browser.
pub trait Worker: Send {
    /// Gives `None` if the run was stopped before the game began.
    fn attempt(
        &mut self,
        request: &Request,
        hold: CancellationToken,
        stop: &StopHandle,
    ) -> impl Future<Output = Option<Attempt>> + Send;

    fn close(&mut self, stop: &StopHandle) -> impl Future<Output = ()> + Send;

    /// Whether there is anything to close.
    fn is_open(&self) -> bool;

    /// How many other workers have a browser.
    fn other_browsers(&self) -> usize;
}

/// What the workers of a run share.
pub struct WorkerPool {
    pub site: Url,
    pub browser: BrowserOptions,
    pub game: GameOptions,
    pub open_browsers: AtomicUsize,
}

impl WorkerPool {
    pub fn workers(&self, jobs: usize) -> Vec<BrowserWorker<'_>> {
        let worker = |_| BrowserWorker { pool: self, session: None, opening: None };
        (0..jobs.max(1)).map(worker).collect()
    }
}

pub struct BrowserWorker<'a> {
    pool: &'a WorkerPool,
    session: Option<Session>,
    /// A task of its own, because a request for a session that is dropped halfway would leave a
    /// browser open on a remote driver.
    opening: Option<JoinHandle<Result<Session, BrowserError>>>,
}

impl Worker for BrowserWorker<'_> {
    async fn attempt(
        &mut self,
        request: &Request,
        hold: CancellationToken,
        stop: &StopHandle,
    ) -> Option<Attempt> {
        if self.session.is_none()
            && let Err(error) = stop.soon.run_until_cancelled(self.open()).await?
        {
            return Some(Attempt::failed(error));
        }
        let session = self.session.as_ref()?;
        let attempt =
            play::play(&Tab::new(session, &self.pool.site, hold), &self.pool.game, request).await;
        // A browser that fails a plain command may be broken in ways that it does not report.
        let has_failed =
            matches!(attempt.ending, Ending::Failed(GameError::Site(SiteError::Browser(_))));
        if has_failed || session.is_lost() {
            self.close_session().await;
        }
        Some(attempt)
    }

    async fn close(&mut self, stop: &StopHandle) {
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
        if self.pool.game.demo.is_some() && !self.pool.browser.headless {
            stop.now.run_until_cancelled(self.await_closed_window()).await;
        }
        self.close_session().await;
    }

    fn is_open(&self) -> bool {
        self.session.is_some() || self.opening.is_some()
    }

    fn other_browsers(&self) -> usize {
        self.pool.open_browsers.load(Ordering::Relaxed) - usize::from(self.session.is_some())
    }
}

impl BrowserWorker<'_> {
    async fn open(&mut self) -> Result<(), BrowserError> {
        let options = self.pool.browser.clone();
        let opening = tokio::spawn(async move { Session::open(&options).await });
        let opened = self.opening.insert(opening).await;
        self.opening = None;
        let session =
            opened.map_err(|error| BrowserError::Lost { doing: "starting", source: error.into() });
        self.session = Some(session??);
        self.pool.open_browsers.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    async fn await_closed_window(&self) {
        let Some(session) = &self.session else { return };
        tracing::info!("Close the window, or press Ctrl-C, to end.");
        while !session.is_lost() {
            sleep(Duration::from_millis(200)).await;
            let _ = session.run::<()>("", Vec::new()).await;
        }
    }

    async fn close_session(&mut self) {
        if let Some(session) = self.session.take() {
            self.pool.open_browsers.fetch_sub(1, Ordering::Relaxed);
            session.close().await;
        }
    }
}
