//! The retry policy: every rule for trying again, going on and stopping. It does no I/O.

use std::time::Duration;

use crate::play::GameError;
use crate::site::SiteError;

/// Until a run has seen a board, a fault is more likely a wrong setting than bad luck.
const FIRST_CONTACT_RETRIES: u32 = 3;
const MAX_FAILURES_IN_A_ROW: u32 = 3;
const MAX_KNOWN_BOARDS_IN_A_ROW: u32 = 30;

/// The kinds of error that the policy tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The puzzle that was asked for does not exist.
    BadRequest,
    /// Something must be installed or changed.
    BrowserSetup,
    /// The browser crashed, hung or failed a command.
    Browser,
    Network,
    /// The site answered with a 4xx status.
    Refused,
    /// The page does not do what it is told.
    Stuck,
    Markup,
    WrongAnswer,
}

impl Fault {
    pub fn of(error: &GameError) -> Self {
        let GameError::Site(error) = error else { return Self::WrongAnswer };
        match error {
            SiteError::Browser(it) if it.is_lost() || it.is_command() => Self::Browser,
            SiteError::Browser(_) => Self::BrowserSetup,
            SiteError::UnknownId { .. } => Self::BadRequest,
            SiteError::Unreachable { .. } => Self::Network,
            SiteError::Refused(_) => Self::Refused,
            SiteError::Markup(_) => Self::Markup,
            SiteError::WrongPuzzle { .. }
            | SiteError::PuzzleChanged
            | SiteError::Covered(_)
            | SiteError::ClicksIgnored
            | SiteError::NoVerdict => Self::Stuck,
        }
    }

    /// The most retries after this kind of fault, where that is less than the user's limit.
    fn retry_limit(self) -> Option<u32> {
        match self {
            Self::Browser | Self::Network => None,
            Self::Stuck => Some(2),
            // A page that lost its script on the way looks the same as a changed one.
            Self::Markup => Some(1),
            Self::BadRequest | Self::BrowserSetup | Self::Refused | Self::WrongAnswer => Some(0),
        }
    }
}

/// How an attempt ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A win, a board without an answer, or a new board for `collect`.
    Completed,
    Rejected,
    /// `collect` got a board that it already has.
    KnownBoard,
    Failed(Fault),
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub retries: u32,
    /// Whether the run has nothing to go on to after an error.
    pub stop_on_error: bool,
}

/// What happened in the run before the event.
#[derive(Clone, Copy, Debug, Default)]
pub struct RunHistory {
    pub boards_seen: u64,
    pub failures_in_a_row: u32,
    pub known_boards_in_a_row: u32,
    /// The other workers that have a browser.
    pub other_browsers: usize,
}

/// What happened in this game before the event.
#[derive(Clone, Copy, Debug, Default)]
pub struct GameHistory {
    pub retries_used: f32,
    /// Faults of the kinds that have a limit of their own.
    limited_faults: u32,
    /// [`RunHistory::boards_seen`] at the last fault.
    boards_seen: u64,
    /// An audience is watching, and the browser is gone: the presenter closed the window.
    pub window_closed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Keep the result, and go on to the next game.
    Next,
    /// Try the game again after this long.
    Retry(Duration),
    /// Leave the game to the other workers: the driver or grid has no place for this one.
    Retire,
    /// Keep the result, and end the run.
    Stop(StopCause),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopCause {
    ThisError,
    FailuresInARow(u32),
    KnownBoardsInARow(u32),
}

/// Decides what follows an event, and adds it to both histories.
pub fn decide(
    event: Event,
    game: &mut GameHistory,
    run: &mut RunHistory,
    limits: Limits,
) -> Decision {
    match event {
        Event::Completed => {
            (run.failures_in_a_row, run.known_boards_in_a_row) = (0, 0);
            Decision::Next
        }
        Event::Rejected => count_failure(run),
        Event::KnownBoard => {
            run.known_boards_in_a_row += 1;
            match run.known_boards_in_a_row {
                ..MAX_KNOWN_BOARDS_IN_A_ROW => Decision::Next,
                boards => Decision::Stop(StopCause::KnownBoardsInARow(boards)),
            }
        }
        Event::Failed(fault) => after_fault(fault, game, run, limits),
    }
}

fn after_fault(
    fault: Fault,
    game: &mut GameHistory,
    run: &mut RunHistory,
    limits: Limits,
) -> Decision {
    // A site that has served a board since the last fault is busy and not down.
    let is_busy = fault == Fault::Network && game.boards_seen != run.boards_seen;
    game.boards_seen = run.boards_seen;
    game.retries_used += if is_busy { 0.5 } else { 1.0 };
    game.limited_faults += u32::from(fault.retry_limit().is_some());

    let is_first_contact = run.boards_seen == 0;
    let retries =
        limits.retries.min(if is_first_contact { FIRST_CONTACT_RETRIES } else { u32::MAX });
    let retry = game.retries_used.ceil() as u32;
    let has_retries =
        retry <= retries && fault.retry_limit().is_none_or(|limit| game.limited_faults <= limit);
    if has_retries && !game.window_closed {
        Decision::Retry(backoff(retry, Duration::from_millis(500), Duration::from_secs(30)))
    } else if matches!(fault, Fault::Browser | Fault::BrowserSetup) && run.other_browsers > 0 {
        Decision::Retire
    } else if fault == Fault::BadRequest || is_first_contact || limits.stop_on_error {
        Decision::Stop(StopCause::ThisError)
    } else {
        count_failure(run)
    }
}

fn count_failure(run: &mut RunHistory) -> Decision {
    run.failures_in_a_row += 1;
    match run.failures_in_a_row {
        ..MAX_FAILURES_IN_A_ROW => Decision::Next,
        games => Decision::Stop(StopCause::FailuresInARow(games)),
    }
}

/// The wait before try number `retry`, from 1: it doubles from `first` up to `longest`.
fn backoff(retry: u32, first: Duration, longest: Duration) -> Duration {
    first.saturating_mul(2_u32.saturating_pow(retry.saturating_sub(1))).min(longest)
}

#[cfg(test)]
mod tests;
