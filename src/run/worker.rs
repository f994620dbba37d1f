//! What a run asks of its workers, and the browser that each real one keeps.

use std::time::Duration;

use tokio::task::JoinHandle;
use tokio::time::timeout;
use url::Url;

use super::{BatchOptions, Plan};
use crate::browser::{BrowserError, Programs, Session};
use crate::play::Game;
use crate::site::{Input, Tab};

/// How long a browser that is still starting is waited for, so that it can be closed.
const OPENING_GRACE: Duration = Duration::from_millis(2500);

/// Makes attempts at games, one at a time. Playing, collecting and the demo each have one.
pub trait Worker: Send {
    fn window(&mut self) -> &mut impl Window;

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

pub struct BrowserWindow<'a> {
    pub plan: &'a Plan,
    site: &'a Url,
    session: Option<Session>,
    /// A task of its own, because a request for a session that is dropped halfway would leave a
    /// browser open on a remote driver.
    opening: Option<JoinHandle<Result<Session, BrowserError>>>,
}

impl<'a> BrowserWindow<'a> {
    /// One for each job, all still closed.
    pub fn for_jobs(site: &'a Url, plan: &'a Plan) -> impl Iterator<Item = Self> {
        (0..plan.options.jobs.max(1)).map(move |_| Self {
            plan,
            site,
            session: None,
            opening: None,
        })
    }

    pub fn tab(&self) -> Tab<'_> {
        let session = self.session.as_ref().expect("a worker's window is opened first");
        Tab::new(session, self.site, &self.plan.selectors)
    }
}

impl Window for BrowserWindow<'_> {
    fn is_open(&self) -> bool {
        self.session.is_some() || self.opening.is_some()
    }

    fn is_lost(&self) -> bool {
        self.session.as_ref().is_none_or(Session::is_lost)
    }

    async fn open(&mut self) -> Result<(), BrowserError> {
        let BatchOptions { browser, input, .. } = &self.plan.options;
        let options = browser.clone();
        let opening = tokio::spawn(async move { Session::open(&options).await });
        let opened = self.opening.insert(opening).await;
        self.opening = None;
        let session =
            opened.map_err(|error| BrowserError::Lost { doing: "starting", cause: error.into() });
        self.session = Some(session??);
        // The pointer is slower on a board that was built just once.
        if browser.headless && *input != Input::Pointer {
            self.tab().prepare().await;
        }
        Ok(())
    }

    fn programs(&self) -> Option<Programs> {
        self.session.as_ref().map(Session::programs)
    }

    async fn linger(&mut self) {
        let browser = &self.plan.options.browser;
        if browser.keep_open && !browser.headless && !self.is_lost() {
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
