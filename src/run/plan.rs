//! What is to be played: the options, resolved once.

use lightup_core::Board;

use super::{BatchOptions, Count, RunError};
use crate::records::{BatchKey, Store};
use crate::site::Selectors;

/// Which puzzles of the levels are wanted.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// Whichever the site deals.
    Any,
    Id(u64),
    Date(String),
    /// Of each dated level, every date on offer that has no win.
    AllDates,
    /// The only board of the practice site.
    Board(Board),
}

impl Target {
    pub fn new(id: Option<u64>, date: Option<String>) -> Result<Self, RunError> {
        match (id, date) {
            (None, None) => Ok(Self::Any),
            (Some(id), None) => Ok(Self::Id(id)),
            (None, Some(date)) => Ok(Self::Date(date)),
            (Some(_), Some(_)) => Err(RunError::DateOfOrdinaryLevel),
        }
    }

    pub fn id(&self) -> Option<u64> {
        if let Self::Id(id) = self { Some(*id) } else { None }
    }

    pub fn date(&self) -> Option<String> {
        if let Self::Date(date) = self { Some(date.clone()) } else { None }
    }
}

/// It is shared, and so never changes.
#[derive(Debug)]
pub struct Plan {
    pub target: Target,
    pub selectors: Selectors,
    pub key: BatchKey,
    /// Its `id` and `date` are not read: the target stands for them.
    pub options: BatchOptions,
}

impl Plan {
    /// Refuses a target that the levels do not have.
    pub fn new(
        target: Target,
        selectors: Selectors,
        options: BatchOptions,
    ) -> Result<Self, RunError> {
        let levels = options.levels.len();
        let dated = options.levels.iter().filter(|level| level.is_dated()).count();
        let key = BatchKey::new(options.site.name(), &options.levels, target.id(), &options.solver);
        match target {
            Target::Id(_) if levels != 1 => Err(RunError::IdWithManyLevels),
            Target::Date(_) if dated != levels => Err(RunError::DateOfOrdinaryLevel),
            Target::AllDates if dated == 0 => Err(RunError::DateOfOrdinaryLevel),
            _ => Ok(Self { target, selectors, key, options }),
        }
    }

    pub fn has_many_games(&self) -> bool {
        let BatchOptions { levels, count, .. } = &self.options;
        let is_one = matches!(levels[..], [level] if level.is_dated() || *count == Count::Games(1));
        !is_one || self.target == Target::AllDates
    }

    /// Whether the wins, Dones and refusals in the results file limit what is played.
    pub fn heeds_earlier_runs(&self) -> bool {
        self.options.resume || self.target == Target::AllDates
    }

    /// Whether the games get a batch name, by which they can be resumed. The daily is played once,
    /// whatever the count, and with a count it is still recorded as a batch.
    pub fn is_resumable(&self) -> bool {
        self.has_many_games() || self.options.count != Count::Games(1) || self.options.resume
    }

    pub fn store(&self) -> Option<Store> {
        self.options.results.as_deref().map(Store::new)
    }
}
