//! The two ways to end a run early.

use tokio_util::sync::CancellationToken;

#[derive(Clone, Debug)]
pub struct Stop {
    /// Finish the games in hand, and start no more.
    pub soon: CancellationToken,
    /// Drop everything and close the browsers. This implies `soon`.
    pub now: CancellationToken,
}

impl Default for Stop {
    fn default() -> Self {
        let now = CancellationToken::new();
        Self { soon: now.child_token(), now }
    }
}
