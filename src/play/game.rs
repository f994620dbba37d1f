//! One game, from the address to the record.

use super::demo::{DemoOptions, Show, Story};
use super::record::{now, solver_flags, timed};
use super::screenshots::{FolderError, Screenshots};
use super::seat::{Faults, Seat, Table};
use super::{GameError, Outcome, Record, Site};
use crate::puzzle::{Board, Pos};
use crate::site::{Input, Level, SiteError, Tab};
use crate::solver::{Solution, SolveOptions, Status, solve};

/// How to play.
#[derive(Clone, Debug)]
pub struct Player {
    /// One puzzle, in place of any.
    pub id: Option<u64>,
    pub input: Input,
    pub solver: SolveOptions,
    pub screenshots: Screenshots,
    pub demo: Option<DemoOptions>,
    /// For the records.
    pub site: String,
    pub batch: String,
}

/// A game that has ended, one way or another.
pub struct Finished {
    pub record: Record,
    /// Set when the outcome is an error.
    pub failure: Option<GameError>,
    /// Why its screenshot or animation could not be written.
    pub unsaved: Option<String>,
}

/// As much of a game as one attempt got through.
struct Progress {
    record: Record,
    /// The lamps that stand on the page.
    lamps: Vec<Pos>,
    show: Option<Show>,
}

impl Player {
    /// A player with the default settings.
    pub fn new(site: &Site, screenshots: Screenshots) -> Self {
        let (input, solver) = Default::default();
        Self {
            id: None,
            input,
            solver,
            screenshots,
            demo: None,
            site: site.name(),
            batch: String::new(),
        }
    }

    /// Plays a game of `level`, with retries. `shun` is a board that the site should not bring
    /// back. Gives `None` if the run was stopped before the game had an end.
    pub async fn play(
        &self,
        seat: &mut Seat<'_>,
        level: Level,
        shun: Option<&Board>,
    ) -> Option<Finished> {
        let table = seat.table;
        let (mut attempts, mut faults) = (0, Faults::default());
        let (Progress { mut record, lamps, show }, failure) = loop {
            attempts += 1;
            let mut game = Progress {
                record: self.blank_record(level, attempts),
                lamps: Vec::new(),
                show: None,
            };
            let attempt =
                async { self.attempt(table, &seat.tab().await?, level, shun, &mut game).await };
            match attempt.await {
                Ok(()) => break (game, None),
                // A presenter who closes the window does not want another.
                Err(error) if game.show.is_some() && seat.open_tab().is_none() => {
                    break (game, Some(error));
                }
                Err(error) => match seat.recover(error, &mut faults).await {
                    Ok(()) => {}
                    Err(GameError::Stopped) => return None,
                    Err(error) => break (game, Some(error)),
                },
            }
        };
        record.time = now();
        if let Some(error) = &failure {
            record.message = error.to_string();
        }

        let mut unsaved = None;
        if let Some(tab) = seat.open_tab() {
            let mut ms = 0.0;
            let kept = timed(&mut ms, self.keep_evidence(&tab, &lamps, &mut record)).await;
            unsaved = kept.err().map(|error| error.to_string());
            record.timings_ms.screenshot = if record.screenshot.is_some() { ms } else { 0.0 };
        }
        if let Some(show) = show {
            unsaved = show
                .finish(seat.open_tab(), &record)
                .await
                .err()
                .map(|error| error.to_string())
                .or(unsaved);
        }
        Some(Finished { record, failure, unsaved })
    }

    fn blank_record(&self, level: Level, attempts: u32) -> Record {
        Record {
            format: Record::FORMAT,
            level: level.to_string(),
            puzzle_id: self.id,
            seed: self.solver.seed,
            solver_flags: solver_flags(&self.solver),
            attempts,
            site: self.site.clone(),
            batch: self.batch.clone(),
            ..Record::default()
        }
    }

    /// One try at a game. It fills in `game` as it goes.
    async fn attempt(
        &self,
        table: &Table<'_>,
        tab: &Tab<'_>,
        level: Level,
        shun: Option<&Board>,
        game: &mut Progress,
    ) -> Result<(), GameError> {
        let record = &mut game.record;
        let time = &mut record.timings_ms;

        timed(&mut time.open, tab.open(level, self.id)).await?;
        let puzzle =
            timed(&mut time.read, tab.read_other_than(shun.filter(|_| self.id.is_none()))).await?;
        table.note_board();
        if let Some((asked, shown)) = self.id.zip(puzzle.id).filter(|(asked, shown)| asked != shown)
        {
            return Err(SiteError::Stuck(format!(
                "the site shows puzzle {shown} in place of {asked}"
            ))
            .into());
        }
        if self.id.is_some() && puzzle.id.is_none() {
            tracing::warn!("this page shows no ID, so it may not be the puzzle that --id names");
        }
        let board = puzzle.board;
        (record.puzzle_id, record.date, record.board) =
            (puzzle.id, puzzle.date, Some(board.game_id()));

        let (solution, story) = timed(&mut time.solve, self.solve(&board)).await;
        (record.solved_by, record.fell_back) = (solution.solved_by, solution.fell_back);
        record.evaluations = solution.evaluations;
        let is_solved = solution.status == Status::Solved;
        if is_solved {
            board.check(&solution.lamps)?;
        }

        if let Some((demo, story)) = self.demo.clone().zip(story) {
            let show =
                Show::new(demo, board.clone(), story, self.input, table.settings.browser.headless);
            timed(&mut time.click, game.show.insert(show).replay(tab, &solution.lamps)).await?;
        } else if is_solved {
            timed(&mut time.click, tab.place(&board, &solution.lamps, self.input)).await?;
        }
        if !is_solved {
            (record.outcome, record.message) =
                (Outcome::Unsolved, no_answer(solution.status).into());
            return Ok(());
        }

        let verdict = timed(&mut time.submit, tab.submit()).await?;
        record.outcome = if verdict.won { Outcome::Won } else { Outcome::Rejected };
        record.message = verdict.message;
        game.lamps = solution.lamps;
        Ok(())
    }

    /// Solves on another thread, so that other jobs and Ctrl-C are not held up by a long hunt.
    async fn solve(&self, board: &Board) -> (Solution, Option<Story>) {
        let (board, options, is_demo) = (board.clone(), self.solver.clone(), self.demo.is_some());
        let solving = tokio::task::spawn_blocking(move || {
            if !is_demo {
                return (solve(&board, &options), None);
            }
            let (solution, story) = Story::of_solving(&board, &options);
            (solution, Some(story))
        });
        solving.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
    }

    /// Saves the screenshot, and the HTML of a game that was not won. A browser that fails here
    /// costs only the evidence: the verdict, or the first error, stands.
    async fn keep_evidence(
        &self,
        tab: &Tab<'_>,
        lamps: &[Pos],
        record: &mut Record,
    ) -> Result<(), FolderError> {
        let is_wanted = self.screenshots.wants(record.outcome);
        if !lamps.is_empty() && (is_wanted || self.demo.is_some()) {
            let _ = tab.await_lamps(lamps).await;
        }
        if !is_wanted {
            return Ok(());
        }
        if record.outcome != Outcome::Won
            && let Ok(html) = tab.session.source().await
        {
            record.html = Some(self.screenshots.save(record, "html", html.as_bytes())?);
        }
        match tab.screenshot().await {
            Ok(png) => record.screenshot = Some(self.screenshots.save(record, "png", &png)?),
            Err(error) => tracing::warn!("there is no screenshot of this game: {error}"),
        }
        Ok(())
    }
}

fn no_answer(status: Status) -> &'static str {
    if status == Status::Unsolvable {
        "the board is unsolvable, as the exact solver proved"
    } else {
        "the wolves gave up. Without --no-fallback the exact solver would take over."
    }
}
