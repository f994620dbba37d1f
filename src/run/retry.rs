//! The retry policy: every rule for trying again, waiting, going on and stopping. It does no I/O.

use std::time::Duration;

use crate::play::GameError;
use crate::site::SiteError;

/// Until a run has seen a board, a fault is more likely a wrong setting than bad luck.
const FIRST_CONTACT_RETRIES: u32 = 3;
const MAX_FAILURES_IN_A_ROW: u32 = 3;
const MAX_KNOWN_BOARDS_IN_A_ROW: u32 = 30;
/// Done is pressed this often for a game whose verdict does not come.
const MAX_LOST_VERDICTS: u32 = 2;

const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_RETRY_WAIT: Duration = Duration::from_secs(30);
/// With the time that a probe can take, two are at most five minutes apart.
const LONGEST_OUTAGE_WAIT: Duration = Duration::from_secs(240);
const RATE_LIMIT_WAIT: Duration = Duration::from_secs(60);
/// Each spell of rate limiting doubles the pause between games, within these bounds.
const SLOWED_PAUSE: [Duration; 2] = [Duration::from_secs(4), Duration::from_secs(120)];

/// The kinds of error that the policy tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The puzzle that was asked for does not exist.
    BadRequest,
    /// Something must be installed or changed.
    BrowserSetup,
    /// The browser crashed, hung or failed a command.
    Browser,
    /// A dropped connection, or a server error that leaves open whether the request was taken.
    Network,
    /// Status 503: the request was not taken.
    Busy,
    /// A page with no game on it, such as a notice of maintenance.
    NoGame,
    RateLimited,
    Challenge,
    /// Any other 4xx status.
    Refused,
    /// The page does not do what it is told.
    Stuck,
    Markup,
    WrongAnswer,
    /// The game was interrupted, because another one met an outage.
    Held,
}

impl Fault {
    pub fn of(error: &GameError) -> Self {
        use SiteError::*;
        match error {
            GameError::WrongAnswer(_) => Self::WrongAnswer,
            GameError::NoVerdict(cause) => Self::of(cause),
            GameError::Site(Browser(it)) if it.is_lost() || it.is_command() => Self::Browser,
            GameError::Site(error) => match error {
                Browser(_) => Self::BrowserSetup,
                UnknownId { .. } | UnknownDate { .. } => Self::BadRequest,
                ServerError { status: 503, .. } => Self::Busy,
                ServerError { .. } | Unreachable { .. } => Self::Network,
                NoGame => Self::NoGame,
                RateLimited => Self::RateLimited,
                Challenge(_) => Self::Challenge,
                Refused(_) => Self::Refused,
                Markup(_) => Self::Markup,
                Held => Self::Held,
                WrongPuzzle { .. } | PuzzleChanged | AlreadySolved | Reloaded => Self::Stuck,
                Covered(_) | ClicksIgnored => Self::Stuck,
            },
        }
    }

    /// The most retries after this kind of fault, where that is less than the user's limit.
    fn retry_limit(self, run: &RunHistory) -> Option<u32> {
        match self {
            Self::Browser | Self::Network | Self::Busy | Self::RateLimited | Self::Held => None,
            Self::Stuck => Some(2),
            // A page that lost its script on the way looks the same as a changed one.
            Self::Markup | Self::NoGame => Some(1),
            // The site has served this puzzle before, so the page without it may be a notice.
            Self::BadRequest if run.has_seen_board => Some(1),
            _ => Some(0),
        }
    }

    fn is_outage(self) -> bool {
        matches!(self, Self::Network | Self::Busy | Self::NoGame | Self::RateLimited)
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
    Failed(Fault, Progress),
}

/// How far a failed attempt got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    NoBoard,
    Board,
    PressedDone,
    /// An audience was watching, and the browser is gone: the presenter closed the window.
    ClosedDemo,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub retries: u32,
    pub max_outage: Duration,
    /// Whether an outage is waited out before any board has been seen.
    pub wait_from_start: bool,
    /// Whether the run has nothing to go on to after an error.
    pub stop_on_error: bool,
}

/// What has happened in the run. The coordinator fills in the public fields.
#[derive(Clone, Copy, Debug, Default)]
pub struct RunHistory {
    pub has_seen_board: bool,
    /// How long the site has served no board, since it first failed to.
    pub outage: Duration,
    /// The other workers that have a browser.
    pub other_browsers: usize,
    /// What each worker waits between games. The policy lengthens it.
    pub pause: Duration,
    is_rate_limited: bool,
    failures_in_a_row: u32,
    known_boards_in_a_row: u32,
}

impl RunHistory {
    pub fn new(pause: Duration) -> Self {
        Self { pause, ..Self::default() }
    }
}

/// The faults of one game so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct GameHistory {
    pub retries: u32,
    /// Those of the kinds that have a limit of their own.
    limited_faults: u32,
    /// Outages that began after its board had been read.
    interruptions: u32,
    pub lost_verdicts: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Keep the result, and go on to the next game.
    Next,
    /// Try the game again after this long.
    Retry(Duration),
    /// Hold every worker for this long, and then let one of them try.
    Wait(Duration),
    /// Leave the game to the other workers: the driver or grid has no place for this one.
    Retire,
    /// Keep the result, and end the run.
    Stop(StopCause),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopCause {
    ThisError,
    Outage(Duration),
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
    run.is_rate_limited &= !run.outage.is_zero();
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
        Event::Failed(fault, progress) => after_fault(fault, progress, game, run, limits),
    }
}

fn after_fault(
    fault: Fault,
    progress: Progress,
    game: &mut GameHistory,
    run: &mut RunHistory,
    limits: Limits,
) -> Decision {
    let was_not_taken = matches!(fault, Fault::Busy | Fault::RateLimited | Fault::Challenge);
    game.lost_verdicts += u32::from(progress == Progress::PressedDone && !was_not_taken);
    if fault == Fault::Challenge || progress == Progress::ClosedDemo {
        return Decision::Stop(StopCause::ThisError);
    }
    if fault == Fault::Held {
        return Decision::Retry(Duration::ZERO);
    }
    if game.lost_verdicts >= MAX_LOST_VERDICTS {
        return give_up(fault, run, limits);
    }
    if fault.is_outage() && (run.has_seen_board || limits.wait_from_start) {
        return after_outage(fault, progress, game, run, limits);
    }

    game.retries += 1;
    game.limited_faults += u32::from(fault.retry_limit(run).is_some());
    let retries =
        limits.retries.min(if run.has_seen_board { u32::MAX } else { FIRST_CONTACT_RETRIES });
    let has_retries = game.retries <= retries
        && fault.retry_limit(run).is_none_or(|limit| game.limited_faults <= limit);
    match fault {
        Fault::RateLimited if has_retries => wait(fault, run, limits),
        _ if has_retries => {
            let wait = FIRST_WAIT.saturating_mul(2_u32.saturating_pow(game.retries - 1));
            Decision::Retry(wait.min(LONGEST_RETRY_WAIT))
        }
        Fault::Browser | Fault::BrowserSetup if run.other_browsers > 0 => Decision::Retire,
        _ => give_up(fault, run, limits),
    }
}

/// An outage costs a game nothing, unless the site serves its board and then fails time and again.
fn after_outage(
    fault: Fault,
    progress: Progress,
    game: &mut GameHistory,
    run: &mut RunHistory,
    limits: Limits,
) -> Decision {
    if progress == Progress::NoBoard {
        // The browser works. A grid ends idle sessions, which must not use up the retries.
        game.retries = 0;
    } else {
        game.interruptions += 1;
    }
    if run.outage >= limits.max_outage {
        Decision::Stop(StopCause::Outage(limits.max_outage))
    } else if game.interruptions <= limits.retries.max(1) {
        wait(fault, run, limits)
    } else if fault == Fault::RateLimited {
        Decision::Stop(StopCause::ThisError)
    } else {
        give_up(fault, run, limits)
    }
}

/// To wait as long as the outage has lasted doubles the wait each time.
fn wait(fault: Fault, run: &mut RunHistory, limits: Limits) -> Decision {
    let wait =
        run.outage.min(LONGEST_OUTAGE_WAIT).min(limits.max_outage.saturating_sub(run.outage));
    if fault != Fault::RateLimited {
        return Decision::Wait(wait.max(FIRST_WAIT));
    }
    if !std::mem::replace(&mut run.is_rate_limited, true) {
        let [shortest, longest] = SLOWED_PAUSE;
        run.pause = run.pause.saturating_mul(2).clamp(shortest, longest).max(run.pause);
    }
    Decision::Wait(wait.max(RATE_LIMIT_WAIT))
}

fn give_up(fault: Fault, run: &mut RunHistory, limits: Limits) -> Decision {
    if fault == Fault::BadRequest || !run.has_seen_board || limits.stop_on_error {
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

#[cfg(test)]
mod tests;
