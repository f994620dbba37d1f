//! The state of one game across all its attempts, and the record that is made from that state.
//!
//! A *submission* is a press of the site's Done button, and the *verdict* is the site's answer to
//! it. Once an attempt has tried to submit, its puzzle is *pinned*: every later attempt must play
//! that same puzzle, because the site may have counted it even if no verdict arrived. Only an error
//! such as status 503 proves that the site has not counted a submission.

use super::explanation::Explanation;
use super::failure::Failure;
use super::plan::Plan;
use crate::clock;
use crate::files::WriteError;
use crate::play::{Attempt, Ending, GameError, Request};
use crate::practice::own_label;
use crate::records::pending::PendingFile;
use crate::records::{Record, Store};
use crate::site::{PuzzleKey, SiteError, step_log_entry};

/// A game that has begun, and has not yet been turned into a record.
pub struct GameInProgress {
    /// Which puzzle the next attempt is to play.
    pub request: Request,
    /// How many attempts have been made. An attempt that was interrupted before it submitted
    /// anything is not counted.
    pub attempts: u32,
    /// How many submissions of this game the site may have counted.
    pub submissions: u32,
    /// The causes of the failed attempts that have used up a retry.
    pub failures: Vec<Failure>,
    /// The steps of all the attempts, one on each line. It is saved if the game is not won.
    pub step_log: String,
    /// The latest attempt.
    pub attempt: Attempt,
    /// A record with only the fields that no attempt changes, such as the site and the batch name.
    pub record_template: Record,
    /// A temporary file that holds the game's record from just before the first submission until
    /// the record is in the results file. The record thus survives if the process is killed.
    pub pending: PendingFile,
}

impl GameInProgress {
    /// Creates a game with no attempts yet. Without a `store`, no pending file is written.
    pub fn new(request: Request, record_template: Record, store: Option<Store>) -> Self {
        Self {
            request,
            attempts: 0,
            submissions: 0,
            failures: Vec::new(),
            step_log: String::new(),
            attempt: Attempt::default(),
            record_template,
            pending: PendingFile::new(store),
        }
    }

    /// Adds an attempt that has ended, and makes it the game's latest.
    pub fn add_attempt(&mut self, mut attempt: Attempt) {
        let was_interrupted = failure_of(&attempt.ending) == Some(Failure::Interrupted);
        if attempt.may_have_counted || !was_interrupted {
            self.attempts += 1;
        }
        if attempt.may_have_counted {
            self.submissions += 1;
        }

        self.step_log += &attempt.step_log;
        self.log_step(&format!("{}: {}", attempt.ending.outcome(), attempt.ending.message()));

        // If the site cannot have counted the game, no record has to survive a kill.
        if self.submissions == 0 {
            self.pending.remove();
        }

        let is_puzzle_gone =
            matches!(attempt.ending.error(), Some(GameError::Site(SiteError::PuzzleGone)));
        if attempt.tried_to_submit {
            self.request.pinned.clone_from(&attempt.puzzle);
        } else if is_puzzle_gone && self.submissions == 0 {
            // The site has counted no submission of the pinned puzzle, and no longer offers it.
            // So another puzzle may take its place.
            self.request.pinned = None;
        } else if self.request.pinned.is_some() && attempt.solution.is_none() {
            // This attempt failed early. The record must still describe the pinned puzzle and its
            // solution, so they are carried over from the previous attempt.
            attempt.puzzle.clone_from(&self.request.pinned);
            attempt.solution = self.attempt.solution.take();
            attempt.solver = self.attempt.solver.take();
        }
        self.attempt = attempt;
    }

    /// Appends a line to the step log.
    pub fn log_step(&mut self, step: &str) {
        self.step_log += &step_log_entry(step);
    }

    /// Returns why the game was not won. The result is meaningless for a game that was won.
    pub fn cause_of_loss(&self) -> Failure {
        match &self.attempt.ending {
            Ending::Failed(error) => Failure::of(error),
            Ending::Verdict(_) => Failure::Rejected,
            Ending::NotPlayed | Ending::Unsolved(_) => Failure::Unsolved,
        }
    }

    /// Describes how the latest attempt ended, with a message such as `daily 2026-01-31: ...`.
    pub fn explain(&self, plan: &Plan) -> Explanation {
        let level = self.request.level;
        let ending = &self.attempt.ending;
        let message = match &self.attempt.date {
            Some(date) => format!("{level} {date}: {}", ending.message()),
            None => format!("{level}: {}", ending.message()),
        };
        let advice = ending.error().and_then(|error| plan.explain(error).advice);
        Explanation { message, advice }
    }

    /// Returns the key of the pinned puzzle, or `None` if no puzzle is pinned.
    pub fn pinned_key(&self) -> Option<PuzzleKey> {
        let puzzle = self.request.pinned.as_ref()?;
        Some(puzzle.key(self.request.level))
    }

    /// Returns whether the game was submitted without a verdict arriving, so that it may or may not
    /// have been won.
    pub fn lacks_verdict(&self) -> bool {
        self.submissions > 0 && !matches!(self.attempt.ending, Ending::Verdict(_))
    }

    /// If the game lacks a verdict, wraps its error in one that says the game may have been won.
    pub fn note_missing_verdict(&mut self) {
        if !self.lacks_verdict() {
            return;
        }
        let cause = match std::mem::take(&mut self.attempt.ending) {
            Ending::Failed(error) => error,
            _ => GameError::Interrupted,
        };
        self.attempt.ending = Ending::Failed(GameError::NoVerdict(Box::new(cause)));
    }

    /// Builds the game's record. The caller adds the paths of the screenshot and the other files.
    pub fn record(&self) -> Record {
        let record = build_record(&self.record_template, &self.attempt, &self.attempt.ending);
        Record { attempts: self.attempts, dones: self.submissions, ..record }
    }

    /// Returns the request for the next attempt, and a callback that the attempt must call just
    /// before it submits an answer.
    ///
    /// The callback writes a record that says "submitted, but no verdict" to the pending file. If
    /// the process is killed during the submission, the next run finds that record.
    pub fn begin_attempt(&mut self) -> (&Request, impl FnMut(&Attempt) -> Result<(), WriteError>) {
        let Self { request, attempts, submissions, record_template, pending, .. } = self;
        let before_submit = |attempt: &Attempt| {
            let ending = Ending::Failed(GameError::NoVerdict(Box::new(GameError::Interrupted)));
            let record = build_record(record_template, attempt, &ending);
            pending.reserve(&Record { attempts: *attempts + 1, dones: *submissions + 1, ..record })
        };
        (request, before_submit)
    }
}

/// Returns the kind of error that an attempt ended with, or `None` if it ended without an error.
fn failure_of(ending: &Ending) -> Option<Failure> {
    ending.error().map(Failure::of)
}

/// Fills in a copy of `template` with what `attempt` found out, and with `ending` as the outcome.
fn build_record(template: &Record, attempt: &Attempt, ending: &Ending) -> Record {
    let failure = failure_of(ending);
    let mut record = Record {
        outcome: ending.outcome(),
        message: ending.message(),
        timings_ms: attempt.timings,
        refused: failure == Some(Failure::Forbidden),
        // The ID or date that was requested takes precedence over the one that the page showed.
        puzzle_id: template.puzzle_id.or(attempt.shown.id),
        date: attempt.date.clone().or(template.date.clone()).or(attempt.shown.date.clone()),
        time: clock::format(clock::now()),
        ..template.clone()
    };

    if failure == Some(Failure::BadRequest) {
        // The requested puzzle does not exist, so only the error message names it.
        record.puzzle_id = None;
        record.date = None;
    }
    if let Ending::Verdict(verdict) = ending {
        record.site_seconds = verdict.seconds();
    }
    if let Some(programs) = &attempt.programs {
        record.browser = Some(programs.browser.clone());
        record.driver = Some(programs.driver.clone());
    }
    if let Some(puzzle) = &attempt.puzzle {
        record.puzzle_id = puzzle.id;
        record.date.clone_from(&puzzle.date);
        record.board = Some(puzzle.board.game_id());

        // The practice site may serve one of the user's own boards on an ordinary level's page.
        // Such a game is labelled by its board, and `served_as` keeps the page's level.
        let is_ordinary_level = template.played_level().is_some_and(|level| !level.is_dated());
        if puzzle.is_own && is_ordinary_level {
            record.served_as = Some(record.level.clone());
            record.level = own_label(&puzzle.board);
        }
    }
    if let Some(solution) = &attempt.solution {
        record.solved_by = solution.solved_by;
        record.fell_back = solution.fell_back;
        record.evaluations = solution.evaluations;
    }
    if let Some(solver) = &attempt.solver {
        record.seed = solver.seed;
        record.solver_flags = solver.flags();
    }
    record
}
