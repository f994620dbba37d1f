//! The two ways to end a run early.

use tokio_util::sync::CancellationToken;

/// Ends a [`Batch`](crate::Batch) early. Its clones all stop the same one.
#[derive(Clone, Debug, Default)]
pub struct StopHandle {
    pub(crate) soon: CancellationToken,
    /// This implies `soon`.
    pub(crate) now: CancellationToken,
}

impl StopHandle {
    /// Lets the games in progress finish, and starts no more.
    pub fn stop_soon(&self) {
        self.soon.cancel();
    }

    /// Drops the games in progress, and closes the browsers.
    pub fn stop_now(&self) {
        self.soon.cancel();
        self.now.cancel();
    }

    /// A handle that this one stops, and that does not stop this one.
    pub(crate) fn child(&self) -> Self {
        Self { soon: self.soon.child_token(), now: self.now.child_token() }
    }
}
