//! The steps of a game: open, read, solve, check, click, Done, the verdict, the screenshot.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::{Attempt, Ending, GameError};
use crate::demo::{DemoOptions, Show, Talk};
use crate::puzzle::Board;
use crate::records::{KeepScreenshots, Outcome};
use crate::site::{Input, Level, Puzzle, SiteError, Tab};
use crate::solver::{Cancellation, Solution, SolveOptions, Status, solve};

/// The solver's time for a board, unless the caller sets one.
const TIME_LIMIT: Duration = Duration::from_secs(5 * 60);

/// What all the games of a run have in common.
#[derive(Clone, Debug)]
pub struct GameOptions {
    /// Reads the puzzle and leaves it at that.
    pub read_only: bool,
    pub input: Input,
    pub solver: SolveOptions,
    pub keep_screenshots: KeepScreenshots,
    pub demo: Option<DemoOptions>,
}

/// Which puzzle to play.
#[derive(Clone, Debug)]
pub struct Request {
    pub level: Level,
    /// One puzzle, in place of any.
    pub id: Option<u64>,
    /// One daily, weekly or monthly, in place of the newest.
    pub date: Option<String>,
    /// A saved game that the site may bring back, and that should be replaced.
    pub skip_board: Option<Board>,
    /// The dates and the game IDs of puzzles that are not to be played.
    pub already_won: HashSet<String>,
    /// What an earlier attempt at this game read.
    pub puzzle: Option<Puzzle>,
}

impl Request {
    pub fn new(level: Level) -> Self {
        let already_won = HashSet::new();
        Self { level, id: None, date: None, skip_board: None, already_won, puzzle: None }
    }
}

/// Tries a game once.
pub async fn play(tab: &Tab<'_>, options: &GameOptions, request: &Request) -> Attempt {
    let mut game = Game { tab, options, attempt: Attempt::default(), show: None };
    game.attempt.ending = game.steps(request).await.unwrap_or_else(Ending::Failed);
    game.screenshot().await;

    let Game { mut attempt, show, .. } = game;
    if let Some(show) = show {
        let solved_by = attempt.solution.as_ref().and_then(|solution| solution.solved_by);
        let (outcome, message) = (attempt.ending.outcome(), attempt.ending.message());
        attempt.unsaved = show.finish(tab, outcome, &message, solved_by).await.err();
        attempt.was_shown = true;
    }
    attempt.timeline = tab.timeline();
    attempt
}

struct Game<'a> {
    tab: &'a Tab<'a>,
    options: &'a GameOptions,
    attempt: Attempt,
    show: Option<Show>,
}

impl Game<'_> {
    async fn steps(&mut self, request: &Request) -> Result<Ending, GameError> {
        let Self { tab, options, attempt, show } = self;
        let time = &mut attempt.timings;

        timed(&mut time.open, tab.open(request.level)).await?;
        let shown = timed(&mut time.read, tab.read()).await?;
        let puzzle = timed(&mut time.open, choose_puzzle(tab, request, shown)).await?;
        let Puzzle { board, date, .. } = attempt.puzzle.insert(puzzle);
        let name = date.clone().unwrap_or_else(|| board.game_id());
        if options.read_only || request.already_won.contains(&name) {
            return Ok(Ending::NotPlayed);
        }

        let solving = solve_in_background(board, options);
        let (solution, shown) = timed(&mut time.solve, solving).await;
        let Solution { status, lamps, .. } = attempt.solution.insert(solution);
        tab.log(format!("the solver ended as {status:?}"));
        if *status == Status::Solved {
            board.check(lamps)?;
        }

        if let Some((demo, (talk, solver))) = options.demo.clone().zip(shown) {
            attempt.solver = Some(SolveOptions { time_limit: options.solver.time_limit, ..solver });
            let show = show.insert(Show::new(demo, board.clone(), talk, options.input));
            timed(&mut time.click, show.replay(tab, lamps)).await?;
        } else if *status == Status::Solved {
            timed(&mut time.click, tab.place(board, lamps, options.input)).await?;
        }
        if *status != Status::Solved {
            return Ok(Ending::Unsolved(*status));
        }

        // A browser that is lost during the press may have sent it.
        let pressed = timed(&mut time.submit, tab.press_done()).await;
        attempt.pressed_done = matches!(pressed, Ok(true) | Err(SiteError::Browser(_)));
        pressed?;
        let verdict = timed(&mut time.submit, tab.verdict()).await?;
        Ok(Ending::Verdict(verdict.ok_or(SiteError::Reloaded)?))
    }

    /// Takes the screenshot, and the HTML of a game that was not won. A browser that fails here
    /// costs only these: the verdict, or the first error, stands.
    async fn screenshot(&mut self) {
        let Self { tab, options, attempt, show } = self;
        let (start, outcome) = (Instant::now(), attempt.ending.outcome());
        let is_wanted = options.keep_screenshots.wants(outcome);
        if let (Ending::Verdict(_), Some(solution)) = (&attempt.ending, &attempt.solution)
            && (is_wanted || show.is_some())
        {
            let _ = tab.await_lamps(&solution.lamps).await;
        }
        let needs_none = matches!(
            attempt.ending,
            Ending::NotPlayed | Ending::Failed(GameError::Site(SiteError::Held))
        );
        if !is_wanted || needs_none || tab.session.is_lost() {
            return;
        }
        if let Some(show) = show {
            let _ = show.hide(tab).await;
        }
        if outcome != Outcome::Won {
            attempt.html = tab.session.source().await.ok();
        }
        match tab.screenshot().await {
            Ok(png) => (attempt.png, attempt.timings.screenshot) = (Some(png), milliseconds(start)),
            Err(error) => tracing::warn!("there is no screenshot of this game: {error}"),
        }
    }
}

/// Gets from the puzzle that a level opens with to the one that the request means.
async fn choose_puzzle(
    tab: &Tab<'_>,
    request: &Request,
    shown: Puzzle,
) -> Result<Puzzle, SiteError> {
    let Request { level, id, date, skip_board, puzzle: own, .. } = request;
    // A game that was won can come back as a saved one, if its result page had no time to note that.
    let is_old_win =
        |it: &Puzzle| it.is_solved && own.as_ref().is_none_or(|own| own.board != it.board);
    match (id, date) {
        (Some(id), _) if shown.id != Some(*id) => tab.open_id(*level, *id).await,
        (None, Some(date)) if shown.date.as_ref() != Some(date) => {
            tab.open_date(*level, date).await
        }
        (None, None)
            if !level.is_dated()
                && (is_old_win(&shown) || skip_board.as_ref() == Some(&shown.board)) =>
        {
            Some(tab.new_puzzle().await?)
                .filter(|new| !is_old_win(new))
                .ok_or(SiteError::AlreadySolved)
        }
        _ => Ok(shown),
    }
}

/// Solves on another thread, so that other jobs and Ctrl-C are not held up by a long hunt.
/// A demo also gets what to show, and the settings that it chose.
async fn solve_in_background(
    board: &Board,
    options: &GameOptions,
) -> (Solution, Option<(Talk, SolveOptions)>) {
    let time_limit = options.solver.time_limit.or(Some(TIME_LIMIT));
    let (cancellation, _cancel_on_drop) = Cancellation::on_drop();
    let solver = SolveOptions { time_limit, cancellation, ..options.solver.clone() };
    let (board, is_demo) = (board.clone(), options.demo.is_some());
    let solving = tokio::task::spawn_blocking(move || {
        if !is_demo {
            return (solve(&board, &solver), None);
        }
        let mut talk = Talk::new(String::new(), &board);
        let (solution, solver) = talk.add_chosen(&board, &solver);
        (solution, Some((talk, solver)))
    });
    solving.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

/// Awaits `phase`, and adds the milliseconds that it took to `slot`.
async fn timed<T>(slot: &mut f64, phase: impl Future<Output = T>) -> T {
    let start = Instant::now();
    let result = phase.await;
    *slot = ((*slot + milliseconds(start)) * 1000.0).round() / 1000.0;
    result
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_micros() as f64 / 1000.0
}
