//! The retry policy: every rule for trying again, waiting, going on and stopping. It does no I/O.

use std::time::Duration;

use lightup_core::Level;
use tokio::time::Instant;

use super::failure::Failure;
use super::outage::{FIRST_WAIT, Miss, Outages};
use super::{BatchOptions, Plan};

/// Until a run has seen a board, a fault is more likely a wrong setting than bad luck.
const FIRST_CONTACT_RETRIES: u32 = 3;
const MAX_FAILURES_IN_A_ROW: usize = 3;
const MAX_KNOWN_BOARDS_IN_A_ROW: u32 = 30;
const LONGEST_RETRY_WAIT: Duration = Duration::from_secs(30);
/// Each spell of rate limiting doubles the pause between games, within these bounds.
const SLOWED_PAUSE: [Duration; 2] = [Duration::from_secs(4), Duration::from_secs(120)];

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// What each worker waits between games, until the site asks for more.
    pub pause: Duration,
    pub retries: u32,
    pub max_outage: Duration,
    /// Whether an outage is waited out before any board has been seen.
    pub wait_from_start: bool,
    /// Whether the run has nothing to go on to after an error.
    pub stop_on_error: bool,
}

impl Limits {
    pub fn of(plan: &Plan) -> Self {
        let BatchOptions { pause, retries, max_outage, wait_from_start, .. } = plan.options;
        Self { pause, retries, max_outage, wait_from_start, stop_on_error: !plan.has_many_games() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttemptEnd {
    Won,
    Rejected,
    /// A board without an answer, one that was not to be played, or a new one for `collect`.
    Read,
    /// `collect` got a board that it already has.
    KnownBoard,
    Failed(Failure),
}

/// What the policy is told of an attempt.
#[derive(Clone, Copy, Debug)]
pub struct AttemptFacts {
    pub level: Level,
    pub started: Instant,
    pub now: Instant,
    pub end: AttemptEnd,
    pub saw_board: bool,
    pub reached_done: bool,
    /// Whether the worker wants no other attempt.
    pub is_final: bool,
    /// Whether the site may have counted a Done of this game.
    pub is_submitted: bool,
    /// Whether the ledger allows the puzzle another.
    pub has_done_left: bool,
    /// Whether the site lacks one of the dates that it lists, which says nothing of the others.
    pub is_missing_date: bool,
    /// How often in a row this worker has got no browser, this time included.
    pub failed_starts: u32,
    pub others_have_browsers: bool,
    /// Whether another level has games left, and is not down.
    pub has_other_levels: bool,
}

/// What has happened in the run.
#[derive(Debug, Default)]
pub struct RunHistory {
    pub outages: Outages,
    /// The pause between games that rate limiting has led to.
    pub slowed_pause: Duration,
    has_seen_board: bool,
    has_had_browser: bool,
    /// The levels of the latest games, as long as they failed.
    failures_in_a_row: Vec<Level>,
    known_boards_in_a_row: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Keep the result, and go on to the next game.
    Next,
    /// Try the game again after this long.
    Retry(Duration),
    /// Try it again when [`RunHistory::outages`] allows.
    Wait,
    /// Keep the result, and then wait in the same way.
    WaitWithNext,
    /// Leave the game to the other workers: the driver or grid has no place for this one.
    Retire,
    /// Keep the result, and go on with the other levels alone.
    DropLevel(StopCause),
    /// Keep the result, and end the run.
    Stop(StopCause),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopCause {
    ThisError,
    Outage(Duration),
    FailuresInARow(usize),
    KnownBoardsInARow(u32),
}

/// Decides what follows an attempt. It adds the attempt to the run's history, and to `failures`,
/// which are those of the game so far.
pub fn decide(
    facts: AttemptFacts,
    failures: &mut Vec<Failure>,
    run: &mut RunHistory,
    limits: Limits,
) -> Action {
    run.has_seen_board |= facts.saw_board;
    run.has_had_browser |=
        facts.saw_board || facts.failed_starts == 0 || facts.others_have_browsers;
    if let AttemptEnd::Failed(failure) = facts.end {
        return after_failure(failure, facts, failures, run, limits);
    }
    let has_verdict = matches!(facts.end, AttemptEnd::Won | AttemptEnd::Rejected);
    run.outages.answered(facts.level, facts.started, facts.now, has_verdict);
    match facts.end {
        AttemptEnd::Rejected => count_failure(facts, run),
        AttemptEnd::KnownBoard => {
            run.known_boards_in_a_row += 1;
            match run.known_boards_in_a_row {
                ..MAX_KNOWN_BOARDS_IN_A_ROW => Action::Next,
                boards => Action::Stop(StopCause::KnownBoardsInARow(boards)),
            }
        }
        _ => {
            run.failures_in_a_row.clear();
            run.known_boards_in_a_row = 0;
            Action::Next
        }
    }
}

fn after_failure(
    failure: Failure,
    facts: AttemptFacts,
    failures: &mut Vec<Failure>,
    run: &mut RunHistory,
    limits: Limits,
) -> Action {
    use Failure::*;
    let retries =
        limits.retries.min(if run.has_seen_board { u32::MAX } else { FIRST_CONTACT_RETRIES });
    let retries_for_this = match failure {
        _ if facts.is_final => return Action::Stop(StopCause::ThisError),
        Forbidden | LoginRefused | NotRecorded => return Action::Stop(StopCause::ThisError),
        _ if facts.is_missing_date => return Action::Next,
        Interrupted => return Action::Retry(Duration::ZERO),

        Network | NoGame | RateLimited | PuzzleGone => {
            // A grid ends idle sessions, which must not use up the retries.
            failures.retain(|&earlier| earlier != BrowserLost);
            return after_outage(failure, facts, run, limits);
        }
        // The wait must grow if the browser dies at every Done.
        BrowserLost if !facts.has_done_left => return after_outage(failure, facts, run, limits),

        BrowserSetup | BrowserStart => {
            let may_pass = run.has_had_browser || failure == BrowserStart;
            return match facts.others_have_browsers {
                // The browser has worked, so it is being upgraded, or its grid restarted.
                false if run.has_had_browser => after_outage(failure, facts, run, limits),
                _ if may_pass && facts.failed_starts <= retries => retry(facts.failed_starts),
                true => Action::Retire,
                false => Action::Stop(StopCause::ThisError),
            };
        }

        _ if !facts.has_done_left => 0,
        BrowserLost => retries,
        Stuck | OtherPuzzle => 2,
        // The site has answered Done, and would answer another in the same markup.
        Markup if facts.reached_done => 0,
        // A page may have been cut short, and a notice may have ended at the wrong moment.
        Markup | BadRequest => 1,
        Refused | WrongAnswer => 0,
    };
    failures.push(failure);
    let of_this_kind = failures.iter().filter(|&&earlier| earlier == failure).count() as u32;
    if of_this_kind <= retries_for_this && failures.len() as u32 <= retries {
        retry(failures.len() as u32)
    } else if failure == BadRequest || !run.has_seen_board || limits.stop_on_error {
        Action::Stop(StopCause::ThisError)
    } else {
        count_failure(facts, run)
    }
}

/// The wait before the retry of this number, from 1.
fn retry(number: u32) -> Action {
    let wait = FIRST_WAIT.saturating_mul(2_u32.saturating_pow(number - 1));
    Action::Retry(wait.min(LONGEST_RETRY_WAIT))
}

/// An outage costs no game, and is no failure in a row.
fn after_outage(
    failure: Failure,
    facts: AttemptFacts,
    run: &mut RunHistory,
    limits: Limits,
) -> Action {
    let AttemptFacts { level, started, now, has_done_left, is_submitted, .. } = facts;
    let is_rate_limit = failure == Failure::RateLimited;
    if is_rate_limit && run.outages.site.is_none_or(|outage| !outage.is_rate_limit) {
        let [shortest, longest] = SLOWED_PAUSE;
        let pause = run.slowed_pause.max(limits.pause);
        run.slowed_pause = pause.saturating_mul(2).clamp(shortest, longest);
    }
    let is_abandoned = !has_done_left || (failure == Failure::PuzzleGone && is_submitted);
    let needs_verdict = facts.reached_done || is_abandoned;
    let miss = Miss { level, started, now, is_rate_limit, needs_verdict };
    let silence = run.outages.add(miss, limits.max_outage);

    if !run.has_seen_board && !limits.wait_from_start {
        let retries = if failure == Failure::NoGame { 1 } else { FIRST_CONTACT_RETRIES };
        let probes = run.outages.site.map_or(0, |outage| outage.failed_probes);
        let has_retries = probes < retries.min(limits.retries);
        return if has_retries { Action::Wait } else { Action::Stop(StopCause::ThisError) };
    }
    let is_all_down = run.outages.site.is_some() || !facts.has_other_levels;
    match is_abandoned {
        _ if is_all_down && silence >= limits.max_outage => {
            Action::Stop(StopCause::Outage(limits.max_outage))
        }
        true if limits.stop_on_error => Action::Stop(StopCause::ThisError),
        true => Action::WaitWithNext,
        false => Action::Wait,
    }
}

fn count_failure(facts: AttemptFacts, run: &mut RunHistory) -> Action {
    run.failures_in_a_row.push(facts.level);
    if run.failures_in_a_row.len() < MAX_FAILURES_IN_A_ROW {
        return Action::Next;
    }
    let levels = std::mem::take(&mut run.failures_in_a_row);
    let cause = StopCause::FailuresInARow(levels.len());
    if facts.has_other_levels && levels.iter().all(|&level| level == facts.level) {
        Action::DropLevel(cause)
    } else {
        Action::Stop(cause)
    }
}

#[cfg(test)]
mod tests;
