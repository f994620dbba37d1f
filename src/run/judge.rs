//! Evaluates an attempt at a game that has just ended.
//!
//! The result has two parts. The retry policy ([`decide`]) makes a [`Decision`] for the game
//! itself. The agenda, which decides for all the other games, gets an [`AttemptReport`]. This file
//! gathers the facts that the policy needs, and translates its decision for the agenda.
//!
//! A *submission* is a press of the site's Done button. A game's puzzle is *pinned* once the game
//! has got as far as submitting it.

use tokio::time::Instant;

use super::agenda::{Agenda, AttemptReport, AttemptResult, Fault, RecoveryProof, Scope, Severity};
use super::attempt_runner::AttemptRunner;
use super::failure::Failure;
use super::game_in_progress::GameInProgress;
use super::plan::Plan;
use super::retry::{
    AttemptFacts, AttemptProgress, BrowserState, Decision, GameState, RunFacts, SiteContact,
    Submissions, decide,
};
use super::worker::Worker;
use crate::play::{Ending, GameError};
use crate::site::{PuzzleKey, SiteError};

/// The consequences of one attempt.
pub struct Judgement {
    /// What happens to the game after an error. This is `None` if the attempt ended without an
    /// error, in which case the game is over.
    pub decision: Option<Decision>,
    /// What the agenda is to be told.
    pub report: AttemptReport,
}

/// Evaluates the latest attempt of `game`, which `worker` has just made.
pub fn judge(
    game: &mut GameInProgress,
    worker: &Worker<'_, impl AttemptRunner>,
    agenda: &Agenda,
    plan: &Plan,
) -> Judgement {
    let started = worker.attempt_start;
    let mut decision = None;
    let result = match &game.attempt.ending {
        Ending::Verdict(verdict) if verdict.won => AttemptResult::Won,
        Ending::Verdict(_) => {
            let fault = build_fault(game, Failure::Rejected, Decision::LoseGame, started, plan);
            AttemptResult::Rejected(fault)
        }
        Ending::NotPlayed | Ending::Unsolved(_) => AttemptResult::NotSubmitted,
        Ending::Failed(error) => {
            let attempt = attempt_facts(game, error, worker);
            let run = run_facts(game, worker, agenda, plan);
            let decided = decide(attempt, &mut game.failures, run);
            decision = Some(decided);
            if is_inconclusive(attempt.failure, run.browsers) {
                AttemptResult::Inconclusive
            } else {
                AttemptResult::Failed(build_fault(game, attempt.failure, decided, started, plan))
            }
        }
    };
    Judgement { decision, report: build_report(game, worker, result) }
}

/// Returns whether a failure shows nothing about the state of the site or the browser.
fn is_inconclusive(failure: Failure, browsers: BrowserState) -> bool {
    // If other workers have browsers, a failed start only means that the driver is full.
    let is_driver_full =
        failure.is_failed_browser_start() && browsers == BrowserState::OpenInOtherWorker;
    failure == Failure::Interrupted || is_driver_full
}

/// Gathers what the retry policy needs to know about an attempt that ended with `error`.
fn attempt_facts(
    game: &GameInProgress,
    error: &GameError,
    worker: &Worker<'_, impl AttemptRunner>,
) -> AttemptFacts {
    let GameInProgress { request, attempt, .. } = game;
    let progress = if attempt.tried_to_submit {
        AttemptProgress::ReachedLastClick
    } else {
        AttemptProgress::BeforeLastClick
    };

    let is_limit_reached = game
        .pinned_key()
        .is_some_and(|key| !request.ledger.has_submission_left(&key, game.submissions));
    let submissions = if is_limit_reached {
        Submissions::LimitReached
    } else if game.submissions > 0 {
        Submissions::MayHaveCounted
    } else {
        Submissions::NoneCounted
    };

    let is_not_found = matches!(error, GameError::Site(SiteError::Refused(404)));
    let game_state = if attempt.is_final {
        GameState::Abandoned
    } else if is_not_found && request.any_date && attempt.date.is_some() {
        GameState::DateNotFound
    } else {
        GameState::Retryable
    };

    AttemptFacts {
        level: request.level,
        failure: Failure::of(error),
        progress,
        submissions,
        game: game_state,
        failed_starts: worker.failed_starts,
    }
}

/// Gathers what the retry policy needs to know about the run. The agenda has not heard of the
/// latest attempt yet, so that attempt's board and browser are taken into account here.
fn run_facts(
    game: &GameInProgress,
    worker: &Worker<'_, impl AttemptRunner>,
    agenda: &Agenda,
    plan: &Plan,
) -> RunFacts {
    let site = if agenda.has_seen_board() || game.attempt.saw_board {
        SiteContact::BoardSeen
    } else {
        SiteContact::NoBoardYet
    };
    let browsers = if worker.others_have_browsers() {
        BrowserState::OpenInOtherWorker
    } else if agenda.has_had_browser() || worker.last_attempt_had_browser() {
        BrowserState::StartedEarlier
    } else {
        BrowserState::NeverStarted
    };
    RunFacts { kind: plan.kind(), retries: plan.retries(), site, browsers }
}

/// Builds the agenda's report of the game's latest attempt.
fn build_report(
    game: &GameInProgress,
    worker: &Worker<'_, impl AttemptRunner>,
    result: AttemptResult,
) -> AttemptReport {
    let level = game.request.level;
    let pinned = game.pinned_key();

    let missed_date = match (&game.attempt.date, &pinned) {
        (Some(date), None) => Some(PuzzleKey { level, name: date.clone() }),
        _ => None,
    };
    // A dated puzzle, or one requested by its ID, is not reserved, since a later game may need it.
    let reserved_puzzle = if game.request.names_a_puzzle() { None } else { pinned };

    AttemptReport {
        level,
        started: worker.attempt_start,
        had_browser: worker.last_attempt_had_browser(),
        saw_board: game.attempt.saw_board,
        reserved_puzzle,
        missed_date,
        result,
    }
}

/// Describes a failed attempt for the agenda. The policy's `decision` determines what the fault
/// affects and how severe it is.
fn build_fault(
    game: &GameInProgress,
    cause: Failure,
    decision: Decision,
    started: Instant,
    plan: &Plan,
) -> Fault {
    let level = Scope::Level(game.request.level);
    let (scope, severity) = match decision {
        Decision::Retry(_) if cause.is_failed_browser_start() => {
            (Scope::Browser, Severity::FailedAttempt)
        }
        Decision::RetireWorker => (Scope::Browser, Severity::FailedAttempt),
        Decision::Retry(_) | Decision::SkipDate => (level, Severity::FailedAttempt),
        Decision::LoseGame => (level, Severity::LostGame),
        Decision::WaitForOutage(scope) => (scope, Severity::Outage),
        Decision::EndGameAndWait => (level, Severity::Outage),
        Decision::GiveUp(scope) => (scope, Severity::Fatal),
    };
    let ended_by = match scope {
        Scope::Browser => RecoveryProof::Check,
        Scope::Disk => RecoveryProof::SavedGame,
        Scope::Site | Scope::Level(_) => proof_for_site_fault(game, cause, decision),
    };
    Fault { scope, cause, severity, ended_by, explanation: game.explain(plan), started }
}

/// Returns what has to work before a fault of the site or of a level counts as over.
fn proof_for_site_fault(
    game: &GameInProgress,
    cause: Failure,
    decision: Decision,
) -> RecoveryProof {
    // A challenge or a block is over as soon as any page opens.
    if cause == Failure::Forbidden {
        return RecoveryProof::Page;
    }
    if !decision.is_outage() {
        return RecoveryProof::Win;
    }
    // An outage is over when the step that failed works again.
    let has_submission_failed =
        game.attempt.tried_to_submit || decision == Decision::EndGameAndWait;
    if has_submission_failed { RecoveryProof::Verdict } else { RecoveryProof::Page }
}
