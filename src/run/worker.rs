//! What a run asks of its workers, and the browser that each real one keeps.

use std::time::Duration;

use tokio::task::JoinHandle;
use tokio::time::timeout;
use url::Url;

use super::BatchOptions;
use crate::browser::{BrowserError, BrowserOptions, Programs, Session};
use crate::play::Game;
use crate::site::{Input, Selectors, Tab};

/// How long a browser that is still starting is waited for, so that it can be closed.
const OPENING_GRACE: Duration = Duration::from_millis(2500);

/// Makes attempts at games, one at a time. Playing, collecting and the demo each have one.
pub trait Worker: Send {
    type Window: Window;

    fn window(&mut self) -> &mut Self::Window;

    /// Is called with the window open, and may be dropped at any point.
    fn attempt(&mut self, game: Game<'_>) -> impl Future<Output = ()> + Send;
}

/// A worker's browser, which can be lost and opened again.
pub trait Window: Send {
    /// Whether there is anything to close.
    fn is_open(&self) -> bool;

    /// Whether the browser has crashed, hung or gone out of reach.
    fn is_lost(&self) -> bool;

    fn open(&mut self) -> impl Future<Output = Result<(), BrowserError>> + Send;

    /// The browser and the driver, once it is open.
    fn programs(&self) -> Option<Programs> {
        None
    }

    /// Is called when no games are left, before it is closed.
    fn linger(&mut self) -> impl Future<Output = ()> + Send {
        async {}
    }

    fn close(&mut self) -> impl Future<Output = ()> + Send;
}

pub struct BrowserWindow {
    site: Url,
    selectors: Selectors,
    options: BrowserOptions,
    /// Whether the clicks will come by script. The pointer is slower on a board that was built once.
    is_by_script: bool,
    session: Option<Session>,
    /// A task of its own, because a request for a session that is dropped halfway would leave a
    /// browser open on a remote driver.
    opening: Option<JoinHandle<Result<Session, BrowserError>>>,
}

impl BrowserWindow {
    /// One for each job, all still closed.
    pub fn for_jobs(site: &Url, options: &BatchOptions) -> impl Iterator<Item = Self> {
        (0..options.jobs.max(1)).map(|_| Self {
            site: site.clone(),
            selectors: options.selectors.clone(),
            options: options.browser.clone(),
            is_by_script: options.browser.headless && options.input != Input::Pointer,
            session: None,
            opening: None,
        })
    }

    pub fn tab(&self) -> Tab<'_> {
        Tab::new(
            self.session.as_ref().expect("a worker's window is opened first"),
            &self.site,
            &self.selectors,
        )
    }
}

impl Window for BrowserWindow {
    fn is_open(&self) -> bool {
        self.session.is_some() || self.opening.is_some()
    }

    fn is_lost(&self) -> bool {
        self.session.as_ref().is_none_or(Session::is_lost)
    }

    async fn open(&mut self) -> Result<(), BrowserError> {
        let options = self.options.clone();
        let opening = tokio::spawn(async move { Session::open(&options).await });
        let opened = self.opening.insert(opening).await;
        self.opening = None;
        let session =
            opened.map_err(|error| BrowserError::Lost { doing: "starting", source: error.into() });
        self.session = Some(session??);
        if self.is_by_script {
            self.tab().prepare().await;
        }
        Ok(())
    }

    fn programs(&self) -> Option<Programs> {
        self.session.as_ref().map(Session::programs)
    }

    async fn linger(&mut self) {
        if self.options.keep_open && !self.options.headless && !self.is_lost() {
            tracing::info!("Close the window, or press Ctrl-C, to end.");
            self.tab().wait_until_closed().await;
        }
    }

    async fn close(&mut self) {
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
        if let Some(session) = self.session.take() {
            session.close().await;
        }
    }
}
