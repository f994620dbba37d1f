//! The steps of a game: open, read, solve, check, click, Done and the verdict.

use std::time::Duration;

use lightup_core::{Board, Cancellation, Pos, Solution, SolveOptions, Status};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{Attempt, Ending, GameError, Request};
use crate::files::WriteError;
use crate::site::{GamePage, GameStep, Input, Placed, Puzzle, SiteError};

/// The solver's time for a board, unless the caller sets one.
const TIME_LIMIT: Duration = Duration::from_secs(5 * 60);

/// One try at a game. A step that ends it early gives the ending as its error.
pub struct Game<'a> {
    pub request: &'a Request,
    pub attempt: &'a mut Attempt,
    /// Cancelled when the site must be sent no more requests.
    pub hold: &'a CancellationToken,
    /// Keeps the game's record before the site can count an answer. If it cannot, none is sent.
    pub before_submit: &'a mut (dyn FnMut(&Attempt) -> Result<(), WriteError> + Send + Sync),
}

impl Game<'_> {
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
        let ending = steps.await.unwrap_or_else(|early| early);
        self.end(page, ending).await;
    }

    /// Opens the level, and reads the puzzle that the request means.
    pub async fn open(&mut self, page: &impl GamePage) -> Result<Board, Ending> {
        self.check_hold()?;
        page.begin(GameStep::Opening);
        timed(&mut self.attempt.timings.open, page.open(self.request.level)).await?;
        let shown = timed(&mut self.attempt.timings.read, page.read()).await?;
        self.attempt.saw_board = true;
        self.attempt.date = self.request.date_for(&shown);
        let mut choosing = self.attempt.timings.open;
        let puzzle = timed(&mut choosing, self.choose(page, shown)).await;
        self.attempt.timings.open = choosing;
        self.accept(puzzle?)
    }

    /// Leaves the open puzzle for a new one.
    pub async fn replace(&mut self, page: &impl GamePage) -> Result<Board, Ending> {
        let puzzle = self.new_puzzle(page).await?;
        self.accept(puzzle)
    }

    fn accept(&mut self, puzzle: Puzzle) -> Result<Board, Ending> {
        let puzzle = self.attempt.puzzle.insert(puzzle);
        let level = self.request.level;
        let (width, height) = (puzzle.board.width(), puzzle.board.height());
        if !level.is_dated() && !puzzle.is_own && (width, height) != level.size().dimensions() {
            return Err(SiteError::WrongSize { level, width, height }.into());
        }
        if self.request.rules_out(puzzle) {
            return Err(Ending::NotPlayed);
        }
        Ok(puzzle.board.clone())
    }

    /// The solution's lamps, if it has an answer that obeys the rules.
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

    /// Makes `lamps` the page's only lamps.
    ///
    /// A page may press Done by itself at the last lamp, so the answer counts as submitted from
    /// just before that click, until the page shows that it was not.
    pub async fn click(
        &mut self,
        page: &impl GamePage,
        board: &Board,
        lamps: &[Pos],
        input: Input,
    ) -> Result<Placed, SiteError> {
        let is_answer = board.check(lamps).is_ok();
        let mut clicking = self.attempt.timings.click;
        let mut before_last = || if is_answer { self.begin_submit() } else { Ok(()) };
        let placed = timed(&mut clicking, page.place(board, lamps, input, &mut before_last)).await;
        self.attempt.timings.click = clicking;
        if placed.as_ref().is_err_and(SiteError::is_on_board) {
            self.attempt.is_submitted = false;
        }
        placed
    }

    /// Clicks the answer in, presses Done, and reads the verdict.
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
            // The page may have pressed Done by itself, at the last lamp.
            Placed::PageLeft if self.attempt.is_submitted => {}
            // A page that came before that follows no Done, whatever it says.
            Placed::PageLeft => return Err(SiteError::LeftGame.into()),
        }
        let answer = timed(&mut self.attempt.timings.submit, page.answer()).await?;
        let puzzle = self.attempt.puzzle.as_ref().expect("the game was opened");
        Ok(Ending::Verdict(answer.verdict_on(puzzle)?))
    }

    fn begin_submit(&mut self) -> Result<(), SiteError> {
        self.check_hold()?;
        if !self.attempt.is_submitted {
            (self.before_submit)(self.attempt).map_err(SiteError::NotRecorded)?;
        }
        self.attempt.reached_done = true;
        self.attempt.is_submitted = true;
        Ok(())
    }

    /// A worker calls this before it does anything else, so that a refusal holds the others at once.
    pub async fn end(&mut self, page: &impl GamePage, ending: Ending) {
        let Ending::Failed(GameError::Site(error)) = ending else {
            return self.attempt.ending = ending;
        };
        self.attempt.shown = page.shown_name();
        self.attempt.is_submitted &= !error.is_request_declined();
        if error.is_site_saying_no() {
            self.hold.cancel();
        }
        self.attempt.ending = error.or_missing_files(page).await.into();
    }

    /// Comes before everything that sends the site a request.
    pub(super) fn check_hold(&self) -> Result<(), SiteError> {
        if self.hold.is_cancelled() { Err(SiteError::Held) } else { Ok(()) }
    }
}

/// Runs a search on another thread, so that it holds up neither the other jobs nor Ctrl-C.
/// Dropping the future ends the search.
pub async fn in_background<T: Send + 'static>(
    options: &SolveOptions,
    search: impl FnOnce(&SolveOptions) -> T + Send + 'static,
) -> T {
    let (cancellation, _cancel_on_drop) = Cancellation::on_drop();
    let time_limit = options.time_limit.or(Some(TIME_LIMIT));
    let options = SolveOptions { time_limit, cancellation, ..options.clone() };
    let searching = tokio::task::spawn_blocking(move || search(&options));
    searching.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

/// Awaits `phase`, and adds the milliseconds that it took to `total`.
pub async fn timed<T>(total: &mut f64, phase: impl Future<Output = T>) -> T {
    let start = Instant::now();
    let result = phase.await;
    *total = ((*total * 1000.0).round() + start.elapsed().as_micros() as f64) / 1000.0;
    result
}

#[cfg(test)]
mod tests {
    use lightup_core::{SOLVERS, StopReason, solve};

    use super::*;

    #[test]
    fn dropping_a_game_ends_its_search() {
        // The 0s leave more rows to light than columns to light them from, which is slow to prove.
        let board: Board = "....................0\n".repeat(20).parse().unwrap();
        for info in SOLVERS {
            let runtime = tokio::runtime::Runtime::new().unwrap();
            let time_limit = Some(Duration::MAX);
            let options = SolveOptions { solver: info.solver, time_limit, ..Default::default() };
            let (sender, receiver) = std::sync::mpsc::channel();
            let started = CancellationToken::new();
            let board = board.clone();
            let has_started = started.clone();
            let search = in_background(&options, move |options| {
                has_started.cancel();
                sender.send(solve(&board, options).stop_reason)
            });
            runtime.block_on(started.run_until_cancelled(search));
            assert_eq!(receiver.recv().unwrap(), Some(StopReason::TimeLimit), "{}", info.solver);
        }
    }
}
