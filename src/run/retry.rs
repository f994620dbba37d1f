//! What becomes of one game after an attempt at it has failed. It does no I/O.
//!
//! What the failure means for the other games is the agenda's business.

use std::time::Duration;

use lightup_core::Level;

use super::agenda::{FIRST_CONTACT_RETRIES, Scope};
use super::backoff::Backoff;
use super::failure::Failure;
use super::plan::RunKind;

/// What is known of a failed attempt.
#[derive(Clone, Copy, Debug)]
pub struct AttemptFacts {
    pub level: Level,
    pub failure: Failure,
    pub done: DoneState,
    /// Whether the worker wants no other attempt.
    pub is_final: bool,
    /// Whether the site lacks one of the dates that it lists, which says nothing of the others.
    pub is_missing_date: bool,
    /// How often in a row this worker has got no browser, this time included.
    pub failed_starts: u32,
    pub others_have_browsers: bool,
}

/// How far a game has got with Done.
#[derive(Clone, Copy, Debug)]
pub struct DoneState {
    /// Whether this attempt got as far as the click that completes the board.
    pub was_reached: bool,
    /// Whether the site may have counted a Done of this game, in any of its attempts.
    pub may_have_counted: bool,
    /// Whether the ledger allows the puzzle another.
    pub is_allowed: bool,
}

/// What is known of the run.
#[derive(Clone, Copy, Debug)]
pub struct RunFacts {
    pub kind: RunKind,
    pub retries: u32,
    pub has_seen_board: bool,
    pub has_had_browser: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Try the game again after this long.
    Retry(Duration),
    /// Leave the game to the other workers: the driver or grid has no place for this one.
    Retire,
    /// The fault is an outage of this scope. Try the game again when the agenda allows.
    Wait(Scope),
    /// The fault is an outage, and this puzzle cannot be tried again. Record the game, and let
    /// another wait in its place.
    WaitWithNext,
    /// Record the game, and go on with the other dates.
    SkipDate,
    /// Record the game as lost.
    Lose,
    /// Record the game. No other game in this scope would fare better.
    GiveUp(Scope),
}

/// Decides what follows a failed attempt, and adds it to `failures`, which are those of the game
/// so far.
pub fn decide(facts: AttemptFacts, failures: &mut Vec<Failure>, run: RunFacts) -> Action {
    use Failure::*;
    let AttemptFacts { failure, done, .. } = facts;
    let level = Scope::Level(facts.level);
    let retries =
        if run.has_seen_board { run.retries } else { run.retries.min(FIRST_CONTACT_RETRIES) };
    let retries_for_this = match failure {
        Forbidden => return Action::GiveUp(Scope::Site),
        LoginRefused => return Action::GiveUp(Scope::Browser),
        NotSaved => return Action::GiveUp(Scope::Disk),
        _ if facts.is_final => return Action::GiveUp(level),
        _ if facts.is_missing_date => return Action::SkipDate,
        Interrupted => return Action::Retry(Duration::ZERO),

        Network | NoGame | RateLimited | PuzzleGone => {
            // A grid ends idle sessions, which must not use up the retries.
            failures.retain(|&earlier| earlier != BrowserLost);
            return after_outage(facts, run);
        }
        // The wait must grow if the browser dies at every Done.
        BrowserLost if !done.is_allowed => return after_outage(facts, run),
        BrowserSetup | BrowserStart => return without_browser(facts, retries, run),

        _ if !done.is_allowed => 0,
        BrowserLost => retries,
        Stuck | OtherPuzzle => 2,
        // The site has answered Done, and would answer another in the same markup.
        Markup if done.was_reached => 0,
        // A page may have been cut short, and a notice may have ended at the wrong moment.
        Markup | BadRequest => 1,
        _ => 0,
    };
    failures.push(failure);
    let of_this_kind = failures.iter().filter(|&&earlier| earlier == failure).count() as u32;
    if of_this_kind <= retries_for_this && failures.len() as u32 <= retries {
        return Action::Retry(Backoff::RETRY.wait(failures.len() as u32));
    }
    match run.kind {
        _ if failure == BadRequest => Action::GiveUp(level),
        // There is nothing to go on to.
        RunKind::OneGame => Action::GiveUp(level),
        // A setting is probably wrong, and would be for every level.
        RunKind::Batch if !run.has_seen_board => Action::GiveUp(Scope::Site),
        RunKind::Batch | RunKind::Schedule => Action::Lose,
    }
}

/// An outage costs no game, unless that game can get no verdict any more.
fn after_outage(facts: AttemptFacts, run: RunFacts) -> Action {
    let level = Scope::Level(facts.level);
    let is_gone = facts.failure == Failure::PuzzleGone && facts.done.may_have_counted;
    if facts.done.is_allowed && !is_gone {
        Action::Wait(level)
    } else if run.kind == RunKind::OneGame {
        Action::GiveUp(level)
    } else {
        Action::WaitWithNext
    }
}

fn without_browser(facts: AttemptFacts, retries: u32, run: RunFacts) -> Action {
    let has_worked = run.has_had_browser || facts.others_have_browsers;
    let may_start_later = has_worked || facts.failure == Failure::BrowserStart;
    if has_worked && !facts.others_have_browsers {
        // The browser is being upgraded, or its grid restarted.
        Action::Wait(Scope::Browser)
    } else if may_start_later && facts.failed_starts <= retries {
        Action::Retry(Backoff::RETRY.wait(facts.failed_starts))
    } else if facts.others_have_browsers {
        Action::Retire
    } else {
        Action::GiveUp(Scope::Browser)
    }
}

#[cfg(test)]
mod tests;
