//! The two ways to end a run early. A *graceful* stop lets the games in progress finish, and an
//! *immediate* stop drops them.

use tokio_util::sync::CancellationToken;

/// Ends a [`Batch`](crate::Batch) early. All clones of a handle stop the same batch.
#[derive(Clone, Debug, Default)]
pub struct StopHandle {
    /// The token that both kinds of stop cancel.
    graceful: CancellationToken,
    /// The token that only an immediate stop cancels.
    immediate: CancellationToken,
}

impl StopHandle {
    /// Lets the games in progress finish, and starts no more.
    pub fn stop_soon(&self) {
        self.graceful().cancel();
    }

    /// Drops the games in progress, and closes the browsers.
    pub fn stop_now(&self) {
        self.graceful().cancel();
        self.immediate().cancel();
    }

    /// Returns the token that is cancelled when no new game may start, by either kind of stop.
    pub(crate) fn graceful(&self) -> &CancellationToken {
        &self.graceful
    }

    /// Returns the token that is cancelled when the games in progress must be dropped.
    pub(crate) fn immediate(&self) -> &CancellationToken {
        &self.immediate
    }

    /// Returns a new handle that is stopped whenever this one is. Stopping the new handle does not
    /// affect this one.
    pub(crate) fn child(&self) -> Self {
        Self { graceful: self.graceful.child_token(), immediate: self.immediate.child_token() }
    }
}
