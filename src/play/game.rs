//! The steps of one attempt at a game: open the puzzle, solve it, check the answer, click the
//! lamps, press Done (the site's submit button), and read the site's verdict.
//!
//! Two rules keep the records truthful:
//!
//! - The game's record is saved before the site can count a submission. So even if the bot is
//!   killed at that moment, the submission is on record.
//! - A verdict counts only if it is on a new page that follows this attempt's submission, and that
//!   page names this attempt's puzzle.

use std::time::Duration;

use lightup_core::{Board, Cancellation, Pos, Solution, SolveOptions, Status};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{Attempt, Ending, GameError, Request};
use crate::files::WriteError;
use crate::site::{GamePage, GameStep, Input, Placed, Puzzle, SiteError};

/// The solver's time limit for one board, if the options set none.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(5 * 60);

/// One attempt at a game.
///
/// Several of its steps return `Result<_, Ending>`. There an `Err` means that the attempt ends at
/// that step, so `?` skips the remaining steps. The ending is not always a failure.
pub struct Game<'a> {
    /// The puzzle to play.
    pub request: &'a Request,
    /// The place where each step records its result.
    pub attempt: &'a mut Attempt,
    /// A token that all workers share. Once it is cancelled, no game sends the site another
    /// request.
    pub cancel_requests: &'a CancellationToken,
    /// A callback that saves the game's record just before a submission. If it fails, nothing is
    /// submitted.
    pub before_submit: &'a mut (dyn FnMut(&Attempt) -> Result<(), WriteError> + Send + Sync),
}

impl Game<'_> {
    /// Runs all the steps, and stores the result in `self.attempt`.
    pub async fn play<F: Future<Output = Solution>>(
        &mut self,
        page: &impl GamePage,
        input: Input,
        solve: impl FnOnce(Board) -> F,
    ) {
        let steps = async {
            let board = self.open(page).await?;
            page.begin(GameStep::Solving);
            let solution = timed(&mut self.attempt.timings.solve, solve(board.clone())).await;
            let lamps = self.check(page, &board, solution)?;
            self.submit(page, &board, &lamps, input).await
        };
        let ending = match steps.await {
            Ok(verdict) => verdict,
            Err(early_ending) => early_ending,
        };
        self.end(page, ending).await;
    }

    /// Opens the level, gets the site to show the requested puzzle, and returns its board.
    pub async fn open(&mut self, page: &impl GamePage) -> Result<Board, Ending> {
        self.check_may_send_request()?;
        page.begin(GameStep::Opening);
        timed(&mut self.attempt.timings.open, page.open(self.request.level)).await?;
        let shown = timed(&mut self.attempt.timings.read, page.read()).await?;
        self.attempt.saw_board = true;
        self.attempt.date = self.request.date_for(&shown);

        // Choosing counts as part of opening. The timing is copied because `choose` borrows `self`.
        let mut open_ms = self.attempt.timings.open;
        let puzzle = timed(&mut open_ms, self.choose(page, shown)).await;
        self.attempt.timings.open = open_ms;
        self.accept(puzzle?)
    }

    /// Abandons the current puzzle by pressing New Puzzle, and returns the new board.
    pub async fn replace(&mut self, page: &impl GamePage) -> Result<Board, Ending> {
        let puzzle = self.new_puzzle(page).await?;
        self.accept(puzzle)
    }

    /// Records `puzzle` as this attempt's puzzle, and returns its board. The attempt ends here if
    /// the board has the wrong size for its level, or if the puzzle may not be played again.
    fn accept(&mut self, puzzle: Puzzle) -> Result<Board, Ending> {
        let puzzle = self.attempt.puzzle.insert(puzzle);
        let level = self.request.level;
        let (width, height) = (puzzle.board.width(), puzzle.board.height());
        // The size is not checked for a daily, weekly or monthly, or for the user's own board.
        let must_match_level = !level.is_dated() && !puzzle.is_own;
        if must_match_level && (width, height) != level.size().dimensions() {
            return Err(SiteError::WrongSize { level, width, height }.into());
        }
        if self.request.rules_out(puzzle) {
            return Err(Ending::NotPlayed);
        }
        Ok(puzzle.board.clone())
    }

    /// Records the solver's result, and returns its lamps. The attempt ends here if the solver
    /// found no answer, or if its answer breaks a rule.
    pub fn check(
        &mut self,
        page: &impl GamePage,
        board: &Board,
        solution: Solution,
    ) -> Result<Vec<Pos>, Ending> {
        let Solution { status, lamps, .. } = self.attempt.solution.insert(solution);
        page.log(&format!("the solver ended as {status:?}"));
        if *status != Status::Solved {
            return Err(Ending::Unsolved(*status));
        }
        board.check(lamps).map_err(GameError::WrongAnswer)?;
        Ok(lamps.clone())
    }

    /// Clicks cells until `lamps` are exactly the lamps on the page. They need not solve the board,
    /// because the demo also shows partial solutions.
    ///
    /// If they do solve it, the page may submit them by itself at the last click. So the attempt
    /// counts as submitted from just before that click.
    pub async fn click(
        &mut self,
        page: &impl GamePage,
        board: &Board,
        lamps: &[Pos],
        input: Input,
    ) -> Result<Placed, SiteError> {
        let solves_board = board.check(lamps).is_ok();
        // The timing is copied because `before_last_click` borrows `self`.
        let mut click_ms = self.attempt.timings.click;
        let mut before_last_click = || if solves_board { self.begin_submit() } else { Ok(()) };
        let placing = page.place(board, lamps, input, &mut before_last_click);
        let placed = timed(&mut click_ms, placing).await;
        self.attempt.timings.click = click_ms;

        // If the tab was still on the board when the error happened, nothing was submitted.
        if placed.as_ref().is_err_and(SiteError::is_on_board) {
            self.attempt.may_have_counted = false;
        }
        placed
    }

    /// Clicks the lamps, presses Done, and returns the site's verdict as the attempt's ending.
    pub async fn submit(
        &mut self,
        page: &impl GamePage,
        board: &Board,
        lamps: &[Pos],
        input: Input,
    ) -> Result<Ending, Ending> {
        page.begin(GameStep::Clicking);
        let placed = self.click(page, board, lamps, input).await?;

        page.begin(GameStep::Submitting);
        match placed {
            Placed::InGame => {
                self.begin_submit()?;
                timed(&mut self.attempt.timings.submit, page.press_done()).await?;
            }
            // The page left at or after the last click, so it may have submitted by itself.
            Placed::PageLeft if self.attempt.may_have_counted => {}
            // The page left before the last click, so the new page cannot be this game's verdict.
            Placed::PageLeft => return Err(SiteError::LeftGame.into()),
        }

        let answer = timed(&mut self.attempt.timings.submit, page.answer()).await?;
        let puzzle = self.attempt.puzzle.as_ref().expect("the game was opened");
        Ok(Ending::Verdict(answer.verdict_on(puzzle)?))
    }

    /// Saves the game's record and marks the attempt as submitted. Call this before every action
    /// that may submit the answer, and skip that action if this fails.
    fn begin_submit(&mut self) -> Result<(), SiteError> {
        self.check_may_send_request()?;
        if !self.attempt.may_have_counted {
            (self.before_submit)(self.attempt).map_err(SiteError::NotRecorded)?;
        }
        self.attempt.tried_to_submit = true;
        self.attempt.may_have_counted = true;
        Ok(())
    }

    /// Records how the attempt ended. If the site has turned the bot away, this also cancels
    /// `cancel_requests`. Call it before slow work such as the screenshot, so that the other
    /// workers stop at once.
    pub async fn end(&mut self, page: &impl GamePage, ending: Ending) {
        let Ending::Failed(GameError::Site(error)) = ending else {
            self.attempt.ending = ending;
            return;
        };
        self.attempt.shown = page.shown_name();
        if error.is_request_declined() {
            self.attempt.may_have_counted = false;
        }
        if error.is_refusal() {
            self.cancel_requests.cancel();
        }
        self.attempt.ending = error.or_missing_files(page).await.into();
    }

    /// Fails if `cancel_requests` has been cancelled. Call this before every request to the site.
    pub(super) fn check_may_send_request(&self) -> Result<(), SiteError> {
        if self.cancel_requests.is_cancelled() { Err(SiteError::RequestsCancelled) } else { Ok(()) }
    }
}

/// Runs a solver's search on another thread, so that it blocks neither the other workers nor
/// Ctrl-C. Dropping the future cancels the search.
pub async fn in_background<T: Send + 'static>(
    options: &SolveOptions,
    search: impl FnOnce(&SolveOptions) -> T + Send + 'static,
) -> T {
    let (cancellation, _cancel_on_drop) = Cancellation::on_drop();
    let time_limit = options.time_limit.or(Some(DEFAULT_TIME_LIMIT));
    let options = SolveOptions { time_limit, cancellation, ..options.clone() };
    let searching = tokio::task::spawn_blocking(move || search(&options));
    searching.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

/// Awaits `phase`, and adds the time that it took to `total_ms`.
pub async fn timed<T>(total_ms: &mut f64, phase: impl Future<Output = T>) -> T {
    let start = Instant::now();
    let result = phase.await;

    // Add whole microseconds, so that the total never has more than three decimals.
    let earlier_micros = (*total_ms * 1000.0).round();
    let phase_micros = start.elapsed().as_micros() as f64;
    *total_ms = (earlier_micros + phase_micros) / 1000.0;
    result
}

#[cfg(test)]
mod tests {
    use lightup_core::{SOLVERS, StopReason, solve};

    use super::*;

    #[test]
    fn dropping_the_future_cancels_the_search() {
        // No solver finishes this board quickly. The 0s leave more rows to light than there are
        // columns to light them from, so it is unsolvable, and that is slow to prove.
        let board: Board = "....................0\n".repeat(20).parse().unwrap();
        for info in SOLVERS {
            let runtime = tokio::runtime::Runtime::new().unwrap();
            let time_limit = Some(Duration::MAX);
            let options = SolveOptions { solver: info.solver, time_limit, ..Default::default() };
            let (sender, receiver) = std::sync::mpsc::channel();

            // The search fires this token when it starts, which makes the runtime drop the future.
            let drop_future = CancellationToken::new();
            let (board, on_start) = (board.clone(), drop_future.clone());
            let search = in_background(&options, move |options| {
                on_start.cancel();
                sender.send(solve(&board, options).stop_reason)
            });
            runtime.block_on(drop_future.run_until_cancelled(search));

            // A cancelled search reports that its time is up.
            assert_eq!(receiver.recv().unwrap(), Some(StopReason::TimeLimit), "{}", info.solver);
        }
    }
}
