//! The retry policy, which decides what happens to a game after an attempt at it has failed.
//!
//! [`decide`] does no I/O. It gets the facts about the attempt and the run, and returns a
//! [`Decision`] for that one game. What the failure means for the other games, and how long an
//! outage is waited out, is decided by the agenda.
//!
//! A *submission* is a press of the site's Done button, and the *verdict* is the site's answer. To
//! be polite to the site, a puzzle gets at most two submissions in a day.

use std::time::Duration;

use lightup_core::Level;

use super::agenda::{RETRIES_BEFORE_FIRST_BOARD, Scope};
use super::backoff::Backoff;
use super::failure::Failure;
use super::plan::RunKind;

/// What is known about a failed attempt and its game.
#[derive(Clone, Copy, Debug)]
pub struct AttemptFacts {
    pub level: Level,
    pub failure: Failure,
    pub progress: AttemptProgress,
    pub submissions: Submissions,
    pub game: GameState,
    /// How many times in a row this worker has failed to start a browser, including this attempt.
    pub failed_starts: u32,
}

/// How far the attempt got before it failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttemptProgress {
    /// The attempt failed before the click that completes the board.
    BeforeLastClick,
    /// The attempt got as far as that click, so it may have submitted the answer.
    ReachedLastClick,
}

/// Whether the game's puzzle has been submitted, and whether it may be submitted again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Submissions {
    /// The site cannot have counted any submission of this game.
    NoneCounted,
    /// The site may have counted a submission of this game, and the puzzle may get another.
    MayHaveCounted,
    /// The puzzle has used up its submissions for the day.
    LimitReached,
}

/// Whether there is still a game to retry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameState {
    Retryable,
    /// The worker wants no further attempt, for example because the user closed the demo's window.
    Abandoned,
    /// With `--date all`, the site lists this date but answers 404. Its other dates may still work.
    DateNotFound,
}

/// What is known about the run, including what the failed attempt has shown.
#[derive(Clone, Copy, Debug)]
pub struct RunFacts {
    pub kind: RunKind,
    /// The value of `--retries`.
    pub retries: u32,
    pub site: SiteContact,
    pub browsers: BrowserState,
}

/// Whether the site has worked at all in this run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteContact {
    /// No board has been seen yet, so a failure is probably caused by a wrong setting.
    NoBoardYet,
    BoardSeen,
}

/// Whether browsers work in this run, which shows how serious a failed browser start is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BrowserState {
    /// No worker has ever started a browser.
    NeverStarted,
    /// A browser has started at some time, but no other worker has one now.
    StartedEarlier,
    /// Another worker has a browser open now.
    OpenInOtherWorker,
}

/// What happens to a game after a failed attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Retry the game after this long.
    Retry(Duration),
    /// Stop using this worker, and leave the game to the others. The driver or grid has no room for
    /// one more browser.
    RetireWorker,
    /// Treat the failure as an outage of this scope, and retry the game when the agenda allows.
    WaitForOutage(Scope),
    /// Treat the failure as an outage, but record the game, because its puzzle cannot be retried.
    /// A new game waits for the end of the outage instead.
    EndGameAndWait,
    /// Record the game, and go on with the level's other dates.
    SkipDate,
    /// Record the game as lost, and go on with the next.
    LoseGame,
    /// Record the game, and play no more in this scope, because other games would fail as well.
    GiveUp(Scope),
}

impl Decision {
    /// Returns whether the failure is treated as an outage, which makes other games wait too.
    pub fn is_outage(self) -> bool {
        matches!(self, Self::WaitForOutage(_) | Self::EndGameAndWait)
    }
}

impl RunFacts {
    /// Returns the most retries that one game may get, whatever its failures are.
    fn retries_per_game(self) -> u32 {
        match self.site {
            SiteContact::NoBoardYet => self.retries.min(RETRIES_BEFORE_FIRST_BOARD),
            SiteContact::BoardSeen => self.retries,
        }
    }
}

/// Decides what happens to a game after a failed attempt.
///
/// `failures` lists the game's earlier failures that have used up a retry. This function keeps that
/// list up to date, and the caller passes it in again after the game's next failure.
pub fn decide(attempt: AttemptFacts, failures: &mut Vec<Failure>, run: RunFacts) -> Decision {
    // After these failures, no game at any level can succeed.
    match attempt.failure {
        Failure::Forbidden => return Decision::GiveUp(Scope::Site),
        Failure::LoginRefused => return Decision::GiveUp(Scope::Browser),
        Failure::NotSaved => return Decision::GiveUp(Scope::Disk),
        _ => {}
    }

    match attempt.game {
        GameState::Abandoned => return Decision::GiveUp(Scope::Level(attempt.level)),
        GameState::DateNotFound => return Decision::SkipDate,
        GameState::Retryable => {}
    }

    match attempt.failure {
        Failure::Interrupted => Decision::Retry(Duration::ZERO),
        Failure::Network | Failure::NoGame | Failure::RateLimited | Failure::PuzzleGone => {
            // A Selenium grid closes a browser that sits idle during an outage. Browsers that are
            // lost in this way must not use up the game's retries.
            failures.retain(|&earlier| earlier != Failure::BrowserLost);
            decide_after_outage(attempt, run)
        }
        // A browser that dies at every submission is treated as an outage, so that the wait between
        // the submissions keeps growing.
        Failure::BrowserLost if attempt.submissions == Submissions::LimitReached => {
            decide_after_outage(attempt, run)
        }
        Failure::BrowserSetup | Failure::BrowserStart => decide_without_browser(attempt, run),
        _ => retry_within_limits(attempt, failures, run),
    }
}

/// Decides for a game that has run into an outage. The game waits and is retried, unless its puzzle
/// can no longer get a verdict.
fn decide_after_outage(attempt: AttemptFacts, run: RunFacts) -> Decision {
    let can_be_retried = match attempt.submissions {
        Submissions::NoneCounted => true,
        // The game must stay with the submitted puzzle, so the site must still offer that.
        Submissions::MayHaveCounted => attempt.failure != Failure::PuzzleGone,
        Submissions::LimitReached => false,
    };

    let level = Scope::Level(attempt.level);
    if can_be_retried {
        Decision::WaitForOutage(level)
    } else if run.kind == RunKind::OneGame {
        Decision::GiveUp(level)
    } else {
        Decision::EndGameAndWait
    }
}

/// Decides for a game whose worker could not start a browser.
fn decide_without_browser(attempt: AttemptFacts, run: RunFacts) -> Decision {
    let has_retries_left = attempt.failed_starts <= run.retries_per_game();
    let retry = Decision::Retry(Backoff::RETRY.wait(attempt.failed_starts));
    match run.browsers {
        // The browser has worked before, so it is probably being upgraded, or its grid restarted.
        BrowserState::StartedEarlier => Decision::WaitForOutage(Scope::Browser),
        // The driver or grid probably has no room for one more browser.
        BrowserState::OpenInOtherWorker => {
            if has_retries_left {
                retry
            } else {
                Decision::RetireWorker
            }
        }
        BrowserState::NeverStarted => {
            // No retry helps with `BrowserSetup`, where something must be installed or changed.
            let may_start_later = attempt.failure == Failure::BrowserStart;
            if may_start_later && has_retries_left {
                retry
            } else {
                Decision::GiveUp(Scope::Browser)
            }
        }
    }
}

/// Adds the failure to `failures`, and retries the game unless it has run out of retries. There is
/// one limit for each kind of failure, and one for all kinds together.
fn retry_within_limits(
    attempt: AttemptFacts,
    failures: &mut Vec<Failure>,
    run: RunFacts,
) -> Decision {
    failures.push(attempt.failure);
    let total = failures.len() as u32;
    let of_this_kind = failures.iter().filter(|&&other| other == attempt.failure).count() as u32;
    if of_this_kind <= retries_for_failure(attempt, run) && total <= run.retries_per_game() {
        return Decision::Retry(Backoff::RETRY.wait(total));
    }

    if attempt.failure == Failure::BadRequest || run.kind == RunKind::OneGame {
        // The requested puzzle does not exist, or the run has no other game to go on to.
        Decision::GiveUp(Scope::Level(attempt.level))
    } else if run.kind == RunKind::Batch && run.site == SiteContact::NoBoardYet {
        // A setting is probably wrong, and it would be wrong for every level.
        Decision::GiveUp(Scope::Site)
    } else {
        Decision::LoseGame
    }
}

/// Returns how many retries a game gets for the attempt's kind of failure.
fn retries_for_failure(attempt: AttemptFacts, run: RunFacts) -> u32 {
    if attempt.submissions == Submissions::LimitReached {
        return 0;
    }
    match attempt.failure {
        Failure::BrowserLost => run.retries_per_game(),
        Failure::Stuck | Failure::OtherPuzzle => 2,
        Failure::Markup => match attempt.progress {
            // The page may simply have been cut short.
            AttemptProgress::BeforeLastClick => 1,
            // The site has answered the submission, and would answer another in the same markup.
            AttemptProgress::ReachedLastClick => 0,
        },
        // A maintenance page that ends at just the wrong moment makes a valid ID look unknown.
        Failure::BadRequest => 1,
        _ => 0,
    }
}

#[cfg(test)]
mod tests;
