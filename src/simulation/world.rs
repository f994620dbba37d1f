//! One simulated site, with the browsers that visit it. It serves puzzles, judges answers, injects
//! the planned faults, and logs what it sees for the checks to inspect.
//!
//! A *run* is one execution of the bot, identified by its number in the scenario. A *submission* is
//! a press of the Done button, and a *verdict* is the site's answer to it. A *dated* level is the
//! daily, weekly or monthly. Times of type `u64` are in seconds since the simulation began.

use std::collections::HashMap;
use std::time::Duration;

use lightup_core::{Board, Cell, Level, Size};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use tokio::time::Instant;

use super::faults::{Fault, FaultPlan, Glitch};
use super::time::{DAY, date};
use crate::site::{LoadFailure, MarkupError, Puzzle, PuzzleKey, SiteError};

/// The highest puzzle ID that the site has.
pub const LAST_ID: u64 = 60_000;
/// How many puzzles a dated level offers.
const DATES_ON_OFFER: usize = 30;
/// Once in this many deals, the site repeats a puzzle that was submitted and got no verdict.
const REPEAT_EVERY: u64 = 7;
/// The site repeats such a puzzle only after this long.
const REPEAT_DELAY: Duration = Duration::from_mins(10);

/// A moment at which a fault made something fail for a run.
#[derive(Clone, Copy, Debug)]
pub struct Encounter {
    pub fault: Fault,
    pub time: u64,
    pub run: usize,
}

/// One entry in the log of what passes between the bot and the site.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Traffic {
    /// The time since the simulation began.
    pub time: Duration,
    pub run: usize,
    pub kind: TrafficKind,
}

/// The kinds of traffic that are logged. Ordinary responses are not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TrafficKind {
    /// The bot has sent a request.
    Request,
    /// The bot has seen a response with status 429.
    RateLimit,
    /// The bot has seen a challenge page.
    Challenge,
}

/// What the site has seen of one puzzle that was submitted.
#[derive(Default)]
pub struct PuzzleLog {
    /// The puzzle's ID, which is 0 for a dated puzzle.
    pub id: u64,
    /// The time of each submission that the site may have counted.
    pub submissions: Vec<Duration>,
    /// How many of those submissions got a verdict.
    pub verdicts: usize,
    /// The time of each win.
    pub wins: Vec<u64>,
}

/// The state of one simulated site.
pub struct World {
    pub faults: FaultPlan,
    /// The source of the random delays of browser commands.
    pub rng: Xoshiro256PlusPlus,
    start: Instant,
    /// The total time for which the machine was suspended. Tokio's clock does not include it.
    pub time_suspended: Duration,
    /// How many ordinary puzzles have been dealt. The next puzzle's ID is derived from this.
    deals: u64,
    /// For each open browser, the run that it belongs to.
    pub open_browsers: Vec<usize>,
    pub browsers_started: usize,
    pub traffic: Vec<Traffic>,
    pub encounters: Vec<Encounter>,
    /// Every puzzle with a submission that the site may have counted.
    pub submitted: HashMap<PuzzleKey, PuzzleLog>,
}

impl World {
    pub fn new(faults: FaultPlan, seed: u64) -> Self {
        Self {
            faults,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            start: Instant::now(),
            time_suspended: Duration::ZERO,
            deals: 0,
            open_browsers: Vec::new(),
            browsers_started: 0,
            traffic: Vec::new(),
            encounters: Vec::new(),
            submitted: HashMap::new(),
        }
    }

    /// Returns the true time since the simulation began, whatever the bot's own clock shows.
    pub fn now(&self) -> Duration {
        self.start.elapsed() + self.time_suspended
    }

    /// Returns whether `fault` is in effect now.
    pub fn is_active(&self, fault: Fault) -> bool {
        self.faults.is_active(fault, self.now().as_secs())
    }

    /// Returns whether `fault` is in effect now. If it is, this also logs that `run` has met it.
    pub fn meets(&mut self, fault: Fault, run: usize) -> bool {
        let is_active = self.is_active(fault);
        if is_active {
            self.encounters.push(Encounter { fault, time: self.now().as_secs(), run });
        }
        is_active
    }

    /// Returns whether `glitch` is due now. If it is, it is removed from the plan, so that it
    /// happens only once.
    pub fn take_glitch(&mut self, glitch: Glitch) -> bool {
        let now = self.now().as_secs();
        let glitches = &mut self.faults.glitches;
        let due = glitches.iter().position(|timed| timed.glitch == glitch && timed.from <= now);
        let Some(index) = due else { return false };
        glitches.remove(index);
        true
    }

    /// Closes one of the browsers of `run`.
    pub fn close_browser_of(&mut self, run: usize) {
        if let Some(index) = self.open_browsers.iter().position(|&owner| owner == run) {
            self.open_browsers.remove(index);
        }
    }

    /// Closes all the browsers of a run that has been killed.
    pub fn close_all_browsers_of(&mut self, run: usize) {
        self.open_browsers.retain(|&owner| owner != run);
    }

    /// Returns how many submissions the site may have counted, over all puzzles.
    pub fn total_submissions(&self) -> usize {
        self.submitted.values().map(|log| log.submissions.len()).sum()
    }

    pub fn log_traffic(&mut self, run: usize, kind: TrafficKind) {
        self.traffic.push(Traffic { time: self.now(), run, kind });
    }

    /// Returns the error that a request for `level` gets now, or `Ok` if the site serves it.
    pub fn check_available(&mut self, level: Level, run: usize) -> Result<(), SiteError> {
        if self.meets(Fault::SiteDown, run) {
            let cause = LoadFailure::other("dropped");
            Err(SiteError::Unreachable { site: String::new(), cause })
        } else if self.meets(Fault::Challenge, run) {
            Err(SiteError::Challenge(403))
        } else if self.meets(Fault::Status429, run) {
            Err(SiteError::RateLimited)
        } else if self.meets(Fault::Status503, run) {
            Err(server_error(503))
        } else if self.meets(Fault::Maintenance, run) {
            Err(SiteError::NoGame)
        } else if self.meets(Fault::LevelDown(level), run) {
            Err(server_error(500))
        } else if self.meets(Fault::LevelGone(level), run) {
            Err(SiteError::Refused(404))
        } else {
            Ok(())
        }
    }

    /// Returns the days whose puzzles a dated level offers now, the newest first.
    pub fn days_on_offer(&self, level: Level) -> Vec<u64> {
        days_on_offer_at(level, self.now().as_secs())
    }

    /// Serves the puzzle of one day of a dated level, unless [`Fault::DatesDown`] affects that day.
    pub fn serve_day(&mut self, level: Level, day: u64, run: usize) -> Result<Puzzle, SiteError> {
        let position = self.days_on_offer(level).iter().position(|&offered| offered == day);
        let is_second_to_fourth_newest = matches!(position, Some(1..=3));
        if is_second_to_fourth_newest && self.meets(Fault::DatesDown(404), run) {
            Err(SiteError::Refused(404))
        } else if is_second_to_fourth_newest && self.meets(Fault::DatesDown(500), run) {
            Err(server_error(500))
        } else {
            Ok(puzzle(level, day))
        }
    }

    /// Returns the puzzle that the site picks when `level` is opened.
    ///
    /// A dated level shows its newest puzzle. An ordinary level mostly deals a new one, but now and
    /// then repeats a puzzle that got no verdict, to test that the bot does not play it again.
    pub fn deal(&mut self, level: Level) -> Puzzle {
        if level.is_dated() {
            let newest_day = self.days_on_offer(level)[0];
            return puzzle(level, newest_day);
        }

        let is_repeat_due = self.deals.is_multiple_of(REPEAT_EVERY);
        self.deals += 1;
        if is_repeat_due && let Some(id) = self.repeatable_id(level) {
            return puzzle(level, id);
        }
        puzzle(level, self.deals % self.faults.puzzles_per_level.unwrap_or(LAST_ID))
    }

    /// Returns the highest ID of a puzzle of `level` that got no verdict, and that has not been
    /// submitted recently.
    fn repeatable_id(&self, level: Level) -> Option<u64> {
        let is_long_ago = |time: &Duration| self.now() - *time > REPEAT_DELAY;
        self.submitted
            .iter()
            .filter(|(key, _)| key.level == level)
            .filter(|(_, log)| log.verdicts == 0 && log.submissions.iter().all(is_long_ago))
            .map(|(_, log)| log.id)
            .max()
    }

    /// Receives a submission, and logs it if the site may have counted it. Returns whether the game
    /// is won, or the error that the bot sees instead of a verdict.
    pub fn submit(&mut self, level: Level, puzzle: &Puzzle, run: usize) -> Result<bool, SiteError> {
        let response = self.respond_to_submission(level, run);

        // With these errors, the site has turned the request away without looking at the answer.
        let was_turned_away = matches!(
            response,
            Err(SiteError::ServerError { status: 503, .. }
                | SiteError::RateLimited
                | SiteError::Challenge(_))
        );
        if was_turned_away {
            return response;
        }

        let now = self.now();
        let log = self.submitted.entry(puzzle.key(level)).or_default();
        log.id = puzzle.id.unwrap_or_default();
        log.submissions.push(now);
        if let Ok(is_won) = response {
            log.verdicts += 1;
            if is_won {
                log.wins.push(now.as_secs());
            }
        }
        response
    }

    /// Returns whether a submission wins, or the error that a fault causes. Without a fault, every
    /// answer is accepted.
    fn respond_to_submission(&mut self, level: Level, run: usize) -> Result<bool, SiteError> {
        self.check_available(level, run)?;
        if self.meets(Fault::Submit503, run) {
            Err(server_error(503))
        } else if self.meets(Fault::Submit502, run) {
            Err(server_error(502))
        } else if self.meets(Fault::UnreadableVerdict, run) {
            Err(MarkupError::new("it has no verdict").into())
        } else {
            Ok(!self.is_active(Fault::RejectsAnswers))
        }
    }
}

fn server_error(status: u16) -> SiteError {
    SiteError::ServerError { site: String::new(), status }
}

/// Returns the puzzle whose ID is `number`. On a dated level, `number` is the puzzle's day instead.
///
/// Each number gets a different board that is trivial to solve. The board is all walls, except for
/// one isolated white cell for each bit that is set in `number + 1`.
pub fn puzzle(level: Level, number: u64) -> Puzzle {
    let side = if level.is_dated() { 7 } else { level.size().dimensions().0 };
    let mut cells = vec![Cell::Wall; side * side];

    // The 16 bits form a 4x4 pattern, on every second row and column so that no two cells touch.
    let pattern = number + 1;
    for bit in 0..16 {
        if pattern & (1 << bit) != 0 {
            let row = 2 * (bit / 4);
            let column = 2 * (bit % 4);
            cells[row * side + column] = Cell::White;
        }
    }

    Puzzle {
        board: Board::new(side, side, cells).unwrap(),
        id: if level.is_dated() { None } else { Some(number) },
        date: if level.is_dated() { Some(date(number)) } else { None },
        dates: Vec::new(),
        is_solved: false,
        is_own: false,
    }
}

/// Returns the days whose puzzles a dated level offers at `time`, the newest first.
pub fn days_on_offer_at(level: Level, time: u64) -> Vec<u64> {
    let today = time / DAY;
    let has_puzzle = |day: &u64| day.is_multiple_of(days_between_puzzles(level));
    (0..=today).rev().filter(has_puzzle).take(DATES_ON_OFFER).collect()
}

/// Returns how many days lie between two puzzles of a dated level.
pub fn days_between_puzzles(level: Level) -> u64 {
    match level.size() {
        Size::Weekly => 7,
        Size::Monthly => 30,
        _ => 1,
    }
}
