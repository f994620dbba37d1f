//! Getting from the puzzle that a level opens with to the one that is to be played.

use lightup_core::{Board, Level};

use super::Game;
use crate::records::Ledger;
use crate::site::{GamePage, Puzzle, SiteError};

/// Which puzzle to play.
#[derive(Clone, Debug)]
pub struct Request {
    pub level: Level,
    /// One puzzle, in place of any.
    pub id: Option<u64>,
    /// One daily, weekly or monthly, in place of the newest.
    pub date: Option<String>,
    /// Whether any date on offer will do, of those that the ledger allows.
    pub any_date: bool,
    /// The puzzle for which an earlier attempt got as far as Done. No other may take its place.
    pub pinned: Option<Puzzle>,
    /// A saved game that the site may bring back, and that should be replaced.
    pub unfinished: Option<Board>,
    /// What had become of the other games when this attempt began.
    pub ledger: Ledger,
}

impl Request {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            id: None,
            date: None,
            any_date: false,
            pinned: None,
            unfinished: None,
            ledger: Ledger::default(),
        }
    }

    /// Whether only one puzzle will do.
    pub fn names_a_puzzle(&self) -> bool {
        self.id.is_some() || self.level.is_dated()
    }

    pub(super) fn rules_out(&self, puzzle: &Puzzle) -> bool {
        self.pinned.is_none() && !self.ledger.is_playable(&puzzle.key(self.level))
    }

    /// The date to ask for, on a page that shows this puzzle.
    pub(super) fn date_for(&self, shown: &Puzzle) -> Option<String> {
        if self.any_date {
            self.ledger.next_date(self.level, &shown.dates)
        } else {
            self.date.clone()
        }
    }
}

impl Game<'_> {
    pub(super) async fn choose(
        &self,
        page: &impl GamePage,
        shown: Puzzle,
    ) -> Result<Puzzle, SiteError> {
        let Request { id, pinned, .. } = self.request;
        if let Some(pinned) = pinned {
            return self.again(page, pinned, shown).await;
        }
        match (*id, &self.attempt.date) {
            _ if self.request.any_date && shown.dates.is_empty() => Err(page.no_dates().await),
            (Some(id), _) if shown.id != Some(id) => self.by_users_id(page, id, &shown).await,
            (None, Some(date)) if shown.date.as_ref() != Some(date) => {
                self.by_date(page, date).await
            }
            _ if self.request.names_a_puzzle() => Ok(shown),
            _ => self.any(page, shown).await,
        }
    }

    /// The browser usually has the puzzle as a saved game. A new one must ask for it.
    async fn again(
        &self,
        page: &impl GamePage,
        pinned: &Puzzle,
        shown: Puzzle,
    ) -> Result<Puzzle, SiteError> {
        let is_same = |puzzle: &Puzzle| puzzle.board == pinned.board && puzzle.date == pinned.date;
        let found = match (self.request.id, pinned.id, &pinned.date) {
            _ if is_same(&shown) => return Ok(shown),
            (Some(id), ..) => return self.by_users_id(page, id, &shown).await,
            (_, Some(id), _) => self.by_id(page, id).await,
            (.., Some(date)) => self.by_date(page, date).await,
            _ => Err(SiteError::PuzzleGone),
        };
        match found {
            Ok(puzzle) if is_same(&puzzle) => Ok(puzzle),
            Ok(_)
            | Err(
                SiteError::NoGame
                | SiteError::Refused(_)
                | SiteError::WrongPuzzle { .. }
                | SiteError::UnknownDate { .. },
            ) => Err(SiteError::PuzzleGone),
            Err(error) => Err(error),
        }
    }

    async fn any(&self, page: &impl GamePage, shown: Puzzle) -> Result<Puzzle, SiteError> {
        // A game that was won can come back as a saved one, if its result page had no time to note that.
        let is_played = |puzzle: &Puzzle| puzzle.is_solved || self.request.rules_out(puzzle);
        if !is_played(&shown) && self.request.unfinished.as_ref() != Some(&shown.board) {
            return Ok(shown);
        }
        let new = self.new_puzzle(page).await?;
        Some(new).filter(|new| !is_played(new)).ok_or(SiteError::AlreadySolved)
    }

    pub(super) async fn new_puzzle(&self, page: &impl GamePage) -> Result<Puzzle, SiteError> {
        self.check_hold()?;
        page.new_puzzle().await?;
        page.read().await
    }

    async fn by_date(&self, page: &impl GamePage, date: &str) -> Result<Puzzle, SiteError> {
        self.check_hold()?;
        page.open_date(self.request.level, date).await?;
        let puzzle = page.read().await?;
        match puzzle.date.as_deref().unwrap_or("without a date") {
            shown if shown != date => Err(wrong_puzzle(date, shown)),
            _ => Ok(puzzle),
        }
    }

    /// An unknown ID and a notice of maintenance both give a page with no game. To tell them apart,
    /// this asks in the same way for the puzzle that the site has just `shown`.
    async fn by_users_id(
        &self,
        page: &impl GamePage,
        id: u64,
        shown: &Puzzle,
    ) -> Result<Puzzle, SiteError> {
        let level = self.request.level;
        match self.by_id(page, id).await {
            Err(SiteError::NoGame | SiteError::Refused(_)) => self.check_hold()?,
            other => return other,
        }
        match shown.id {
            Some(known) => page.open_id(level, known).await?,
            None => page.open(level).await?,
        }
        Err(SiteError::UnknownId { level, id })
    }

    async fn by_id(&self, page: &impl GamePage, id: u64) -> Result<Puzzle, SiteError> {
        self.check_hold()?;
        page.open_id(self.request.level, id).await?;
        let puzzle = page.read().await?;
        match puzzle.id {
            Some(shown) if shown != id => return Err(wrong_puzzle(id, shown)),
            Some(_) => {}
            None => tracing::warn!("this page shows no ID, so it may not be puzzle {id}"),
        }
        Ok(puzzle)
    }
}

fn wrong_puzzle(asked: impl ToString, shown: impl ToString) -> SiteError {
    SiteError::WrongPuzzle { asked: asked.to_string(), shown: shown.to_string() }
}
