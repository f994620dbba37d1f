//! Gets the site to show the puzzle that a [`Request`] asks for.
//!
//! Opening a level shows a puzzle of the site's choice, or an unfinished game that the site has
//! saved in the browser. If that is not the right puzzle, the bot asks for another by ID, by date,
//! or with the New Puzzle button. A *dated* level is the daily, weekly or monthly, which has one
//! puzzle for each date.

use lightup_core::{Board, Level};

use super::Game;
use crate::records::Ledger;
use crate::site::{GamePage, Puzzle, SiteError};

/// Which puzzle an attempt should play.
#[derive(Clone, Debug)]
pub struct Request {
    pub level: Level,
    /// The ID of the puzzle to play. With `None`, any puzzle of the level will do.
    pub id: Option<u64>,
    /// The date to play on a dated level. With `None`, the newest is played.
    pub date: Option<String>,
    /// If true, `date` is ignored and the ledger chooses among the dates that the site offers.
    pub any_date: bool,
    /// The puzzle that an earlier attempt at this game got as far as submitting. A retry must play
    /// this same puzzle, because the site may already have counted it.
    pub pinned: Option<Puzzle>,
    /// The board of an earlier game that this browser left unfinished. If the site restores that
    /// game, the bot asks for a new puzzle instead.
    pub unfinished: Option<Board>,
    /// The results of other games when this attempt began. They say which puzzles may still be
    /// played.
    pub ledger: Ledger,
}

impl Request {
    /// Creates a request for any puzzle of `level`.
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

    /// Returns whether the request is for a particular puzzle, so that New Puzzle cannot replace
    /// it.
    pub fn names_a_puzzle(&self) -> bool {
        self.id.is_some() || self.level.is_dated()
    }

    /// Returns whether the ledger forbids playing `puzzle`, for example because it is already won.
    /// A retry of a pinned puzzle is never forbidden.
    pub(super) fn rules_out(&self, puzzle: &Puzzle) -> bool {
        self.pinned.is_none() && !self.ledger.is_playable(&puzzle.key(self.level))
    }

    /// Returns the date to ask for, given the page that the level opened with. `None` means that the
    /// request names no date or, with `any_date`, that none of the page's dates may be played.
    pub(super) fn date_for(&self, shown: &Puzzle) -> Option<String> {
        if self.any_date {
            self.ledger.next_date(self.level, &shown.dates)
        } else {
            self.date.clone()
        }
    }
}

impl Game<'_> {
    /// Returns the puzzle to play, and leaves the page showing it. `shown` is the puzzle that the
    /// level opened with.
    pub(super) async fn choose(
        &self,
        page: &impl GamePage,
        shown: Puzzle,
    ) -> Result<Puzzle, SiteError> {
        if let Some(pinned) = &self.request.pinned {
            return self.reopen_pinned(page, pinned, shown).await;
        }
        if self.request.any_date && shown.dates.is_empty() {
            return Err(page.no_dates().await);
        }

        if let Some(id) = self.request.id {
            if shown.id == Some(id) {
                return Ok(shown);
            }
            return self.open_users_id(page, id, &shown).await;
        }
        if let Some(date) = &self.attempt.date
            && shown.date.as_ref() != Some(date)
        {
            return self.open_by_date(page, date).await;
        }
        if self.request.level.is_dated() {
            return Ok(shown);
        }
        self.any_unplayed(page, shown).await
    }

    /// Gets back to the puzzle of an earlier attempt, or fails with `PuzzleGone`.
    ///
    /// In the same browser, the site usually restores that puzzle by itself. In a new browser, the
    /// bot has to ask for it by ID or by date.
    async fn reopen_pinned(
        &self,
        page: &impl GamePage,
        pinned: &Puzzle,
        shown: Puzzle,
    ) -> Result<Puzzle, SiteError> {
        let is_pinned =
            |puzzle: &Puzzle| puzzle.board == pinned.board && puzzle.date == pinned.date;
        if is_pinned(&shown) {
            return Ok(shown);
        }
        if let Some(id) = self.request.id {
            return self.open_users_id(page, id, &shown).await;
        }

        let reopened = if let Some(id) = pinned.id {
            self.open_by_id(page, id).await
        } else if let Some(date) = &pinned.date {
            self.open_by_date(page, date).await
        } else {
            return Err(SiteError::PuzzleGone);
        };
        match reopened {
            Ok(puzzle) if is_pinned(&puzzle) => Ok(puzzle),
            Ok(_) => Err(SiteError::PuzzleGone),
            Err(
                SiteError::NoGame
                | SiteError::Refused(_)
                | SiteError::WrongPuzzle { .. }
                | SiteError::UnknownDate { .. },
            ) => Err(SiteError::PuzzleGone),
            Err(error) => Err(error),
        }
    }

    /// Returns `shown`, unless it is left over from an earlier game. In that case this presses New
    /// Puzzle once, and returns the new puzzle.
    async fn any_unplayed(&self, page: &impl GamePage, shown: Puzzle) -> Result<Puzzle, SiteError> {
        // The site can restore even a game that was won, if the bot left the result page before
        // that page had updated the browser's saved game.
        let is_played = |puzzle: &Puzzle| puzzle.is_solved || self.request.rules_out(puzzle);
        let is_abandoned = self.request.unfinished.as_ref() == Some(&shown.board);
        if !is_played(&shown) && !is_abandoned {
            return Ok(shown);
        }

        let replacement = self.new_puzzle(page).await?;
        if is_played(&replacement) {
            return Err(SiteError::AlreadySolved);
        }
        Ok(replacement)
    }

    /// Presses New Puzzle, and reads the puzzle that appears.
    pub(super) async fn new_puzzle(&self, page: &impl GamePage) -> Result<Puzzle, SiteError> {
        self.check_may_send_request()?;
        page.new_puzzle().await?;
        page.read().await
    }

    /// Opens the puzzle of `date`, and checks that the page shows that date.
    async fn open_by_date(&self, page: &impl GamePage, date: &str) -> Result<Puzzle, SiteError> {
        self.check_may_send_request()?;
        page.open_date(self.request.level, date).await?;
        let puzzle = page.read().await?;
        let shown_date = puzzle.date.as_deref().unwrap_or("without a date");
        if shown_date != date {
            return Err(wrong_puzzle(date, shown_date));
        }
        Ok(puzzle)
    }

    /// Opens the puzzle with an ID that the user gave, and that may therefore not exist.
    async fn open_users_id(
        &self,
        page: &impl GamePage,
        id: u64,
        shown: &Puzzle,
    ) -> Result<Puzzle, SiteError> {
        let result = self.open_by_id(page, id).await;
        if !matches!(result, Err(SiteError::NoGame | SiteError::Refused(_))) {
            return result;
        }

        // The site sends a page without a game both for an unknown ID and during maintenance. To
        // tell which it is, ask for a puzzle that is known to exist. If that works, the ID is
        // wrong.
        self.check_may_send_request()?;
        let level = self.request.level;
        match shown.id {
            Some(existing_id) => page.open_id(level, existing_id).await?,
            None => page.open(level).await?,
        }
        Err(SiteError::UnknownId { level, id })
    }

    /// Opens the puzzle with this ID, and checks that the page does not show a different ID.
    async fn open_by_id(&self, page: &impl GamePage, id: u64) -> Result<Puzzle, SiteError> {
        self.check_may_send_request()?;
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
