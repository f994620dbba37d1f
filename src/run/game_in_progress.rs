//! One game, through all its attempts.

use super::explanation::Explanation;
use super::failure::Failure;
use super::plan::Plan;
use crate::clock;
use crate::files::WriteError;
use crate::play::{Attempt, Ending, GameError, Request};
use crate::practice::own_label;
use crate::records::pending::PendingFile;
use crate::records::{Record, Store};
use crate::site::{PuzzleKey, SiteError, timeline_entry};

pub struct GameInProgress {
    pub request: Request,
    pub attempts: u32,
    /// The Dones of this game that the site may have counted.
    pub dones: u32,
    pub failures: Vec<Failure>,
    pub timeline: String,
    /// The latest attempt.
    pub attempt: Attempt,
    /// The fields of its record that no attempt changes.
    pub blank_record: Record,
    /// Holds its record from before the first Done until the results file has it.
    pub pending: PendingFile,
}

impl GameInProgress {
    pub fn new(request: Request, blank_record: Record, store: Option<Store>) -> Self {
        Self {
            request,
            attempts: 0,
            dones: 0,
            failures: Vec::new(),
            timeline: String::new(),
            attempt: Attempt::default(),
            blank_record,
            pending: PendingFile::new(store),
        }
    }

    pub fn add(&mut self, mut attempt: Attempt) {
        let failure = attempt.ending.error().map(Failure::of);
        self.attempts += u32::from(failure != Some(Failure::Interrupted) || attempt.is_submitted);
        self.dones += u32::from(attempt.is_submitted);
        self.timeline += &attempt.timeline;
        self.log(&format!("{}: {}", attempt.ending.outcome(), attempt.ending.message()));
        if self.dones == 0 {
            self.pending.remove();
        }
        if attempt.reached_done {
            self.request.pinned.clone_from(&attempt.puzzle);
        } else if self.dones == 0
            && matches!(attempt.ending.error(), Some(GameError::Site(SiteError::PuzzleGone)))
        {
            self.request.pinned = None;
        } else if self.request.pinned.is_some() && attempt.solution.is_none() {
            attempt.puzzle.clone_from(&self.request.pinned);
            attempt.solution = self.attempt.solution.take();
            attempt.solver = self.attempt.solver.take();
        }
        self.attempt = attempt;
    }

    pub fn log(&mut self, step: &str) {
        self.timeline += &timeline_entry(step);
    }

    /// Why the latest attempt has not won the game.
    pub fn cause(&self) -> Failure {
        match &self.attempt.ending {
            Ending::Failed(error) => Failure::of(error),
            Ending::Verdict(_) => Failure::Rejected,
            Ending::NotPlayed | Ending::Unsolved(_) => Failure::Unsolved,
        }
    }

    /// How the latest attempt ended, after the level and the date.
    pub fn explain(&self, plan: &Plan) -> Explanation {
        let date = self.attempt.date.as_ref().map(|date| format!(" {date}")).unwrap_or_default();
        let ending = &self.attempt.ending;
        Explanation {
            message: format!("{}{date}: {}", self.request.level, ending.message()),
            advice: ending.error().and_then(|error| plan.explain(error).advice),
        }
    }

    pub fn pinned_key(&self) -> Option<PuzzleKey> {
        Some(self.request.pinned.as_ref()?.key(self.request.level))
    }

    /// Whether the site may have counted the game, and has not said how.
    pub fn lacks_verdict(&self) -> bool {
        self.dones > 0 && !matches!(self.attempt.ending, Ending::Verdict(_))
    }

    /// Makes the ending say that the game may have been won, if that is so.
    pub fn conclude(&mut self) {
        if self.lacks_verdict() {
            let cause = match std::mem::take(&mut self.attempt.ending) {
                Ending::Failed(error) => error,
                _ => GameError::Interrupted,
            };
            self.attempt.ending = GameError::NoVerdict(cause.into()).into();
        }
    }

    /// The record of the game, without the paths of its files.
    pub fn record(&self) -> Record {
        let record = record_of(&self.attempt, &self.attempt.ending, &self.blank_record);
        Record { attempts: self.attempts, dones: self.dones, ..record }
    }

    /// Gives the request for the next attempt, and what to call before it submits an answer: that
    /// saves the record which must stand if this process is killed.
    pub fn begin_attempt(&mut self) -> (&Request, impl FnMut(&Attempt) -> Result<(), WriteError>) {
        let Self { request, attempts, dones, blank_record, pending, .. } = self;
        let before_submit = |attempt: &Attempt| {
            let ending = GameError::NoVerdict(GameError::Interrupted.into()).into();
            let record = record_of(attempt, &ending, blank_record);
            pending.reserve(&Record { attempts: *attempts + 1, dones: *dones + 1, ..record })
        };
        (request, before_submit)
    }
}

fn record_of(attempt: &Attempt, ending: &Ending, blank: &Record) -> Record {
    let mut record = Record {
        outcome: ending.outcome(),
        message: ending.message(),
        timings_ms: attempt.timings,
        refused: ending.error().map(Failure::of) == Some(Failure::Forbidden),
        // The puzzle that was asked for goes before the one that the level opened with.
        puzzle_id: blank.puzzle_id.or(attempt.shown.id),
        date: attempt.date.clone().or(blank.date.clone()).or(attempt.shown.date.clone()),
        time: clock::format(clock::now()),
        ..blank.clone()
    };
    if ending.error().map(Failure::of) == Some(Failure::BadRequest) {
        // The site has no such puzzle, and the message names it.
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
        if puzzle.is_own && blank.played_level().is_some_and(|level| !level.is_dated()) {
            record.served_as = Some(std::mem::replace(&mut record.level, own_label(&puzzle.board)));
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
