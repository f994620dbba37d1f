//! What a run asks of its workers, and the browser that each real one keeps.

use std::sync::{Arc, OnceLock};

use tokio::sync::RwLock;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::plan::Plan;
use crate::browser::{Browser, BrowserError, BrowserOptions, Programs, Session};
use crate::play::Game;
use crate::site::{GameStep, Input, Tab};

/// Makes attempts at games, one at a time. Playing, collecting and the demo each have one.
pub trait AttemptRunner: Send {
    fn browser(&mut self) -> &mut impl ManagedBrowser;

    /// Is called with the window open, and may be dropped at any point.
    fn attempt(&mut self, game: Game<'_>) -> impl Future<Output = ()> + Send;
}

/// A worker's browser, which can be lost and opened again.
pub trait ManagedBrowser: Send {
    /// Whether the browser has crashed, hung or gone out of reach.
    fn is_lost(&self) -> bool;

    /// It ends soon after `stop`, with or without a browser, and must not be dropped before.
    fn open(
        &mut self,
        stop: &CancellationToken,
    ) -> impl Future<Output = Result<(), BrowserError>> + Send;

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

pub struct RealBrowser<'a> {
    pub plan: &'a Plan,
    site: &'a Url,
    session: Option<Session>,
    shared: Arc<Shared>,
    stop: CancellationToken,
}

/// What the windows of one run have in common.
#[derive(Default)]
struct Shared {
    /// A run keeps the browser that it has had, whatever a grid shows while it restarts.
    browser: OnceLock<Browser>,
    /// Each window that is opening holds it.
    opening: RwLock<()>,
}

impl<'a> RealBrowser<'a> {
    /// One for each job, all still closed.
    pub fn for_jobs(site: &'a Url, plan: &'a Plan) -> impl Iterator<Item = Self> {
        let shared = Arc::<Shared>::default();
        (0..plan.jobs()).map(move |_| Self {
            plan,
            site,
            session: None,
            shared: shared.clone(),
            stop: CancellationToken::new(),
        })
    }

    pub fn tab(&self) -> Tab<'_> {
        let session = self.session.as_ref().expect("a worker's window is opened first");
        Tab::new(session, self.site, self.plan.selectors()).reporting_to(self.plan.on_step())
    }
}

impl ManagedBrowser for RealBrowser<'_> {
    fn is_lost(&self) -> bool {
        self.session.as_ref().is_none_or(Session::is_lost)
    }

    async fn open(&mut self, stop: &CancellationToken) -> Result<(), BrowserError> {
        let browser = self.plan.browser();
        self.plan.on_step()(GameStep::StartingBrowser);
        let chosen = browser.browser.or(self.shared.browser.get().copied());
        let options = BrowserOptions { browser: chosen, ..browser.clone() };
        self.stop = stop.clone();
        let _opening = self.shared.opening.read().await;
        let session = self.session.insert(Session::open(&options, stop).await?);
        self.shared.browser.get_or_init(|| session.browser());
        // The pointer is slower on a board that was built just once.
        if browser.headless && self.plan.input() != Input::Pointer {
            stop.run_until_cancelled(self.tab().prepare()).await;
        }
        Ok(())
    }

    fn programs(&self) -> Option<Programs> {
        self.session.as_ref().map(Session::programs)
    }

    async fn linger(&mut self) {
        let browser = self.plan.browser();
        if browser.keep_open && !browser.headless && !self.is_lost() {
            tracing::info!("Close the window, or press Ctrl-C, to end.");
            self.tab().wait_until_closed().await;
        }
    }

    async fn close(&mut self) {
        // On a stop the other jobs leave the grid's queue first, or one would be given this slot.
        if self.stop.is_cancelled() {
            drop(self.shared.opening.write().await);
        }
        if let Some(session) = self.session.take() {
            session.close().await;
        }
    }
}
