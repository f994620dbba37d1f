//! Turns a finished attempt into what follows for its game, and into a report for the agenda.

use tokio::time::Instant;

use super::agenda::{AttemptReport, AttemptResult, Effect, Fault, RecoveryProof, Scope};
use super::attempt_runner::AttemptRunner;
use super::failure::Failure;
use super::game_in_progress::GameInProgress;
use super::plan::Plan;
use super::retry::{Action, AttemptFacts, DoneState, RunFacts, decide};
use super::worker::Worker;
use crate::play::{Ending, GameError};
use crate::site::{PuzzleKey, SiteError};

/// The action is `None` for a game that is over and did not fail.
pub fn judge<W: AttemptRunner>(
    task: &mut GameInProgress,
    slot: &Worker<'_, W>,
    run: RunFacts,
    plan: &Plan,
) -> (Option<Action>, AttemptReport) {
    let level = task.request.level;
    let had_browser = slot.failed_starts == 0;
    let run = RunFacts {
        has_seen_board: run.has_seen_board || task.attempt.saw_board,
        has_had_browser: run.has_had_browser || had_browser,
        ..run
    };
    let (action, result) = match &task.attempt.ending {
        Ending::Verdict(verdict) if verdict.won => (None, AttemptResult::Won),
        Ending::Verdict(_) => {
            let fault = fault(task, Failure::Rejected, Action::Lose, slot.start, plan);
            (None, AttemptResult::Rejected(fault))
        }
        Ending::NotPlayed | Ending::Unsolved(_) => (None, AttemptResult::Read),
        Ending::Failed(error) => {
            let facts = facts(task, error, slot);
            let action = decide(facts, &mut task.failures, run);
            let result = match action {
                _ if facts.failure == Failure::Interrupted => AttemptResult::Inconclusive,
                _ if facts.failure.is_without_browser() && facts.others_have_browsers => {
                    AttemptResult::Inconclusive
                }
                _ => AttemptResult::Failed(fault(task, facts.failure, action, slot.start, plan)),
            };
            (Some(action), result)
        }
    };
    let pinned = task.pinned_key();
    let date = task.attempt.date.clone().map(|date| PuzzleKey(level, date));
    let report = AttemptReport {
        level,
        started: slot.start,
        had_browser,
        saw_board: task.attempt.saw_board,
        missed: date.filter(|_| pinned.is_none()),
        taken: pinned.filter(|_| !task.request.names_a_puzzle()),
        result,
    };
    (action, report)
}

fn facts<W: AttemptRunner>(
    task: &GameInProgress,
    error: &GameError,
    slot: &Worker<'_, W>,
) -> AttemptFacts {
    let GameInProgress { request, attempt, .. } = task;
    let is_not_found = matches!(error, GameError::Site(SiteError::Refused(404)));
    let has_done_left = |key| request.ledger.has_done_left(&key, task.dones);
    AttemptFacts {
        level: request.level,
        failure: Failure::of(error),
        done: DoneState {
            was_reached: attempt.reached_done,
            may_have_counted: task.dones > 0,
            is_allowed: task.pinned_key().is_none_or(has_done_left),
        },
        is_final: attempt.is_final,
        is_missing_date: is_not_found && request.any_date && attempt.date.is_some(),
        failed_starts: slot.failed_starts,
        others_have_browsers: slot.others_have_browsers(),
    }
}

fn fault(
    task: &GameInProgress,
    cause: Failure,
    action: Action,
    started: Instant,
    plan: &Plan,
) -> Fault {
    let level = Scope::Level(task.request.level);
    let (scope, effect) = match action {
        Action::Retry(_) if cause.is_without_browser() => (Scope::Browser, Effect::Passing),
        Action::Retire => (Scope::Browser, Effect::Passing),
        Action::Retry(_) | Action::SkipDate => (level, Effect::Passing),
        Action::Lose => (level, Effect::LostGame),
        Action::Wait(scope) => (scope, Effect::Outage),
        Action::WaitWithNext => (level, Effect::Outage),
        Action::GiveUp(scope) => (scope, Effect::Fatal),
    };
    let is_at_done = task.attempt.reached_done || action == Action::WaitWithNext;
    let ended_by = match scope {
        Scope::Browser => RecoveryProof::Check,
        Scope::Disk => RecoveryProof::SavedGame,
        _ if cause == Failure::Forbidden => RecoveryProof::Page,
        _ if effect != Effect::Outage => RecoveryProof::Win,
        _ if is_at_done => RecoveryProof::Verdict,
        _ => RecoveryProof::Page,
    };
    Fault { scope, cause, effect, ended_by, explanation: task.explain(plan), started }
}
