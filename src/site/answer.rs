//! Reading the site's answer to Done.
//!
//! The answer is the new page that follows Done, however the site gets the tab there: directly, by a
//! redirect, or by way of a page whose script goes on to it. A page from the tab's history is no
//! answer, since it may show an earlier win. The game then checks that the page names its puzzle.

use super::describe::plain;
use super::navigation::BROKEN_PAGE_GRACE;
use super::tab::PageState;
use super::{Answer, GamePage, PuzzleName, SiteError, Tab, Verdict};

impl Tab<'_> {
    pub(super) async fn await_answer(&self) -> Result<Answer, SiteError> {
        let state = self.await_last_page().await?;
        if state.same_document {
            return Err(SiteError::NoNewPage(self.session.timeout()));
        }
        let message = plain(&state.message);
        self.log(&format!(
            "the page came with status {} and the verdict {message:?}",
            state.status
        ));
        if state.from_history {
            return Err(SiteError::LeftGame);
        }
        if let Some(verdict) = verdict_of(&state) {
            return self.identify(state, verdict).await;
        }
        Err(match state {
            PageState { has_done: true, .. } => SiteError::NoVerdict,
            PageState { status: status @ 400.., .. } => SiteError::Refused(status),
            PageState { has_game: false, .. } => SiteError::NoGame,
            PageState { success: true, .. } => self.mismatch("solved_flag").await,
            _ => self.mismatch("success").await,
        })
    }

    /// Waits past the pages that may only be on the way to the verdict. One without a game gets the
    /// whole timeout to go on. One with a game is more likely the last, and gets a short time.
    async fn await_last_page(&self) -> Result<PageState, SiteError> {
        let has_come = |state: &PageState| !state.same_document && state.parsed;
        let is_last = |state: &PageState| {
            has_come(state)
                && (state.from_history || state.status >= 400 || verdict_of(state).is_some())
        };
        let state =
            self.wait(|state| is_last(state) || (has_come(state) && state.has_game)).await?;
        if is_last(&state) || !has_come(&state) || !state.has_game {
            return Ok(state);
        }
        self.wait_at_most(BROKEN_PAGE_GRACE, is_last).await
    }

    /// Finds out which puzzle the page with this verdict is about.
    async fn identify(&self, state: PageState, verdict: Verdict) -> Result<Answer, SiteError> {
        // The page's script may draw the browser's saved game, so the board that was sent counts.
        let board = match state.sent_board.parse() {
            Ok(sent) => sent,
            Err(_) => self.board_of(&self.wait(|state| state.html.is_some()).await?)?.board,
        };
        let PuzzleName { id, date } = state.puzzle_name();
        Ok(Answer { verdict, board, id, date })
    }
}

fn verdict_of(state: &PageState) -> Option<Verdict> {
    let message = plain(&state.message);
    // A green message is not enough: "So Far So Good" is green too, and keeps Done.
    let won = state.success && state.solved_flag && !state.has_done;
    let is_rejected = state.has_done && !message.is_empty();
    (won || is_rejected).then_some(Verdict { won, message })
}
