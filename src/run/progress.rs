//! What a batch tells its caller as it goes.

use lightup_core::Level;

use super::resume::EarlierGames;
use crate::play::GameError;
use crate::records::Record;

#[derive(Clone, Copy)]
pub enum Progress<'a> {
    /// With the games from before a resume, and [`Batch::games`](super::Batch::games).
    Started(&'a EarlierGames, Option<u64>),
    /// One attempt has failed. The game may get another.
    Failed(Level, &'a GameError),
    /// A record waits for another program's lock of the results file.
    Blocked,
    /// A dated level has a win for every date that was asked for.
    NothingToPlay(Level),
    Finished(Finished<'a>),
    /// The run plays no more of this level. The text says why it still lacks games, if it does.
    LevelOver(Level, Option<&'a str>),
}

/// A game that is over.
#[derive(Clone, Copy)]
pub struct Finished<'a> {
    pub level: Level,
    pub record: &'a Record,
    /// Whether it was left without a verdict, and another puzzle takes its place.
    pub is_replaced: bool,
    /// Whether the results file has it, if there is one.
    pub is_saved: bool,
    /// [`Batch::games`](super::Batch::games), as it stands by now.
    pub games: Option<u64>,
}
