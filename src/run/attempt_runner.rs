//! The two traits through which a worker uses its browser, and the real browser behind them.
//!
//! A worker is one of the `--jobs` parallel players. Its [`AttemptRunner`] does the work on the
//! page, and its [`ManagedBrowser`] is opened and closed around that. The simulation in the tests
//! implements both traits without a browser.

use std::sync::{Arc, OnceLock};

use tokio::sync::RwLock;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::plan::Plan;
use crate::browser::{Browser, BrowserError, Programs, Session};
use crate::play::Game;
use crate::site::{GameStep, Input, Tab};

/// Makes attempts at games, one at a time. `play`, `collect` and the demo each implement this.
pub trait AttemptRunner: Send {
    /// Returns the browser in which the attempts are made.
    fn browser(&mut self) -> &mut impl ManagedBrowser;

    /// Makes one attempt, and stores what happens in `game.attempt`. The browser is open when this
    /// is called. The future may be dropped at any point, if the run is stopped.
    fn attempt(&mut self, game: Game<'_>) -> impl Future<Output = ()> + Send;
}

/// A worker's browser. It can be opened again after it has been closed or has crashed.
pub trait ManagedBrowser: Send {
    /// Returns whether the browser is unusable, because it is closed, crashed, hung or unreachable.
    fn is_lost(&self) -> bool;

    /// Starts the browser. To abort, cancel `stop` and keep awaiting the future, which then ends
    /// promptly. Dropping the future instead could leave a browser running.
    fn open(
        &mut self,
        stop: &CancellationToken,
    ) -> impl Future<Output = Result<(), BrowserError>> + Send;

    /// Returns the names and versions of the browser and its driver, or `None` while it is closed.
    fn programs(&self) -> Option<Programs> {
        None
    }

    /// With `--keep-open`, waits until the user closes the window, and otherwise returns at once.
    /// The worker calls this when it has no games left, just before [`Self::close`].
    fn wait_for_user_to_close(&mut self) -> impl Future<Output = ()> + Send {
        async {}
    }

    /// Closes the browser, if it is open.
    fn close(&mut self) -> impl Future<Output = ()> + Send;
}

/// A Chrome or Firefox that is controlled through WebDriver.
pub struct RealBrowser<'a> {
    pub plan: &'a Plan,
    site: &'a Url,
    /// The WebDriver session, which is `None` while the browser is closed.
    session: Option<Session>,
    shared: Arc<SharedBrowserState>,
    /// The token that was last passed to `open`. It is cancelled when the run is stopping.
    stop: CancellationToken,
}

/// The state that all the browsers of one run share.
#[derive(Default)]
struct SharedBrowserState {
    /// The kind of browser that was opened first. Later starts ask for the same kind, because a
    /// Selenium grid that is restarting may offer only another kind for a while.
    first_kind: OnceLock<Browser>,
    /// Each browser holds a read lock on this while it starts. Taking the write lock therefore
    /// waits until no browser is starting.
    opening: RwLock<()>,
}

impl<'a> RealBrowser<'a> {
    /// Creates one browser for each of the plan's workers. None of them is started yet.
    pub fn for_workers(site: &'a Url, plan: &'a Plan) -> impl Iterator<Item = Self> {
        let shared = Arc::<SharedBrowserState>::default();
        (0..plan.jobs()).map(move |_| Self {
            plan,
            site,
            session: None,
            shared: shared.clone(),
            stop: CancellationToken::new(),
        })
    }

    /// Returns the tab in which games are played. It panics if the browser is closed.
    pub fn tab(&self) -> Tab<'_> {
        let session = self.session.as_ref().expect("the worker has opened its browser");
        Tab::new(session, self.site, self.plan.selectors()).reporting_to(self.plan.on_step())
    }
}

impl ManagedBrowser for RealBrowser<'_> {
    fn is_lost(&self) -> bool {
        self.session.as_ref().is_none_or(Session::is_lost)
    }

    async fn open(&mut self, stop: &CancellationToken) -> Result<(), BrowserError> {
        let on_step = self.plan.on_step();
        on_step(GameStep::StartingBrowser);
        self.stop = stop.clone();

        let mut options = self.plan.browser().clone();
        if options.browser.is_none() {
            options.browser = self.shared.first_kind.get().copied();
        }

        let _opening = self.shared.opening.read().await;
        let session = self.session.insert(Session::open(&options, stop).await?);
        self.shared.first_kind.get_or_init(|| session.browser());

        // Preparing the tab spares the first page from building its board twice. That is skipped
        // for `--input pointer`, whose clicks are slower on a board that was built only once.
        if options.headless && self.plan.input() != Input::Pointer {
            stop.run_until_cancelled(self.tab().prepare()).await;
        }
        Ok(())
    }

    fn programs(&self) -> Option<Programs> {
        self.session.as_ref().map(Session::programs)
    }

    async fn wait_for_user_to_close(&mut self) {
        let options = self.plan.browser();
        if options.keep_open && !options.headless && !self.is_lost() {
            tracing::info!("Close the window, or press Ctrl-C, to end.");
            self.tab().wait_until_closed().await;
        }
    }

    async fn close(&mut self) {
        // When the run is stopping, wait until the other workers have aborted their browser starts.
        // A Selenium grid would otherwise give the place that is freed here to one of them.
        if self.stop.is_cancelled() {
            drop(self.shared.opening.write().await);
        }
        if let Some(session) = self.session.take() {
            session.close().await;
        }
    }
}
