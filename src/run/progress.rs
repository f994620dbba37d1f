//! What a batch tells its caller as it goes.

use lightup_core::Level;

use crate::play::GameError;
use crate::records::Record;

#[derive(Clone, Copy)]
pub enum Progress<'a> {
    /// One attempt has failed. The game may get another.
    Failed(Level, &'a GameError),
    /// A dated level has a win for every date that was asked for.
    NothingToPlay(Level),
    Finished(Finished<'a>),
}

/// A game that is over.
#[derive(Clone, Copy)]
pub struct Finished<'a> {
    pub record: &'a Record,
    /// Whether it was left without a verdict, and another puzzle takes its place.
    pub is_replaced: bool,
    /// Whether the results file has it, if there is one.
    pub is_saved: bool,
    /// [`Batch::games`](super::Batch::games), as it stands by now.
    pub games: Option<u64>,
}
