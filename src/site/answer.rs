//! Reads the site's verdict after the bot has pressed Done, the button that submits a solution.
//!
//! The verdict is on the new page that follows Done. The site may send that page directly, through
//! an HTTP redirect, or through an intermediate page whose script navigates on. A page from the
//! tab's history never counts, because it may show an earlier win. The caller then checks that the
//! verdict is about the puzzle that was played.

use super::describe::{Expected, sanitize};
use super::navigation::BROKEN_PAGE_GRACE;
use super::tab::PageState;
use super::{Answer, GamePage, PuzzleName, SiteError, Tab, Verdict};

impl Tab<'_> {
    /// Waits for the page that follows Done, and returns its verdict and the puzzle that it names.
    pub(super) async fn await_answer(&self) -> Result<Answer, SiteError> {
        let state = self.await_final_page().await?;
        if state.same_document {
            return Err(SiteError::NoNewPage(self.session.timeout()));
        }
        let message = sanitize(&state.message);
        self.log(&format!(
            "the page came with status {} and the verdict {message:?}",
            state.status
        ));
        if state.from_history {
            return Err(SiteError::LeftGame);
        }
        match verdict_of(&state) {
            Some(verdict) => self.identify_puzzle(state, verdict).await,
            None => Err(self.no_verdict_error(&state).await),
        }
    }

    /// Waits until the tab has passed any intermediate pages, and returns the last state seen.
    ///
    /// A page without a game may still navigate on, so it gets the full timeout. A page with a game
    /// but no verdict is probably the final one, so it gets only a short extra wait.
    async fn await_final_page(&self) -> Result<PageState, SiteError> {
        let is_new_game_page = |state: &PageState| is_new_page(state) && state.has_game;
        let state = self.wait(|state| is_surely_final(state) || is_new_game_page(state)).await?;
        if is_new_game_page(&state) && !is_surely_final(&state) {
            return self.wait_at_most(BROKEN_PAGE_GRACE, is_surely_final).await;
        }
        Ok(state)
    }

    /// Combines `verdict` with the board, the ID and the date that its page names.
    async fn identify_puzzle(
        &self,
        state: PageState,
        verdict: Verdict,
    ) -> Result<Answer, SiteError> {
        // Prefer the board that the server sent with this page. The cells on display are only a
        // fallback, because the page's script may draw a different game that the browser has saved.
        let board = match state.sent_board.parse() {
            Ok(sent_board) => sent_board,
            Err(_) => {
                let with_cells = self.wait(|state| state.html.is_some()).await?;
                self.board_of(&with_cells)?.board
            }
        };
        let PuzzleName { id, date } = state.puzzle_name();
        Ok(Answer { verdict, board, id, date })
    }

    /// Returns the error for a page that follows Done and shows no verdict.
    async fn no_verdict_error(&self, state: &PageState) -> SiteError {
        if state.has_done {
            SiteError::NoVerdict
        } else if state.status >= 400 {
            SiteError::Refused(state.status)
        } else if !state.has_game {
            SiteError::NoGame
        } else if state.success {
            self.not_found_error(Expected::SolvedFlag).await
        } else {
            self.not_found_error(Expected::SuccessMessage).await
        }
    }
}

/// Returns whether the tab has left the game's page, and has parsed the HTML of another.
fn is_new_page(state: &PageState) -> bool {
    !state.same_document && state.parsed
}

/// Returns whether this is a new page after which there is no point in waiting for another.
fn is_surely_final(state: &PageState) -> bool {
    is_new_page(state) && (state.from_history || state.status >= 400 || verdict_of(state).is_some())
}

/// Returns the page's verdict, or `None` if the page shows neither a win nor a rejection.
fn verdict_of(state: &PageState) -> Option<Verdict> {
    let message = sanitize(&state.message);
    // A success message alone does not prove a win. The site shows "So Far So Good" in the same
    // style for an unfinished board, but it then keeps the Done button.
    let won = state.success && state.solved_flag && !state.has_done;
    let is_rejected = state.has_done && !message.is_empty();
    if won || is_rejected { Some(Verdict { won, message }) } else { None }
}
