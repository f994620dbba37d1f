//! Tests the retry policy with one kind of failure at a time. The simulation in `src/simulation/`
//! tests it with mixed faults.
//!
//! Most tests let a game fail in the same way again and again. They then check the wait before each
//! retry, and the decision that ends the retries. A *submission* is a press of the site's Done
//! button, and a puzzle gets two in a day.

use super::*;

/// A batch with the default of 8 retries, which has already started a browser and seen a board.
const BATCH: RunFacts = RunFacts {
    kind: RunKind::Batch,
    retries: 8,
    site: SiteContact::BoardSeen,
    browsers: BrowserState::StartedEarlier,
};
/// A batch in which nothing has worked yet.
const NEW_BATCH: RunFacts =
    RunFacts { site: SiteContact::NoBoardYet, browsers: BrowserState::NeverStarted, ..BATCH };
const BATCH_WITH_ONE_RETRY: RunFacts = RunFacts { retries: 1, ..BATCH };
const SINGLE_GAME: RunFacts = RunFacts { kind: RunKind::OneGame, ..BATCH };

/// Returns the level at which every game in these tests is played.
fn level() -> Level {
    "7x7-easy".parse().unwrap()
}

fn level_scope() -> Scope {
    Scope::Level(level())
}

fn before_submission(failure: Failure) -> AttemptFacts {
    AttemptFacts {
        level: level(),
        failure,
        progress: AttemptProgress::BeforeLastClick,
        submissions: Submissions::NoneCounted,
        game: GameState::Retryable,
        failed_starts: 0,
    }
}

fn after_first_submission(failure: Failure) -> AttemptFacts {
    AttemptFacts {
        progress: AttemptProgress::ReachedLastClick,
        submissions: Submissions::MayHaveCounted,
        ..before_submission(failure)
    }
}

fn after_last_allowed_submission(failure: Failure) -> AttemptFacts {
    AttemptFacts { submissions: Submissions::LimitReached, ..after_first_submission(failure) }
}

/// What the policy does with a game that keeps failing in the same way.
#[derive(Debug)]
struct Retries {
    /// The wait before each retry, in seconds.
    waits: Vec<f32>,
    /// The first decision that is not a retry.
    final_decision: Decision,
}

/// Lets one game fail with `attempt` until it is no longer retried.
fn keep_failing(mut attempt: AttemptFacts, run: RunFacts) -> Retries {
    let mut failures = Vec::new();
    let mut waits = Vec::new();
    loop {
        // The policy reads this count only if the failure is a failed browser start.
        attempt.failed_starts += 1;
        match decide(attempt, &mut failures, run) {
            Decision::Retry(wait) => waits.push(wait.as_secs_f32()),
            final_decision => return Retries { waits, final_decision },
        }
    }
}

/// Returns the decision after a game's first failure.
fn first_decision(attempt: AttemptFacts, run: RunFacts) -> Decision {
    decide(AttemptFacts { failed_starts: 1, ..attempt }, &mut Vec::new(), run)
}

#[test]
fn a_lost_browser_gets_all_eight_retries_with_waits_that_double_up_to_30_seconds() {
    let retries = keep_failing(before_submission(Failure::BrowserLost), BATCH);
    assert_eq!(retries.waits, [0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 30.0, 30.0]);
    assert_eq!(retries.final_decision, Decision::LoseGame);
}

#[test]
fn a_stuck_page_is_retried_twice() {
    let retries = keep_failing(before_submission(Failure::Stuck), BATCH);
    assert_eq!(retries.waits, [0.5, 1.0]);
    assert_eq!(retries.final_decision, Decision::LoseGame);
}

#[test]
fn the_retries_option_lowers_the_limit_of_each_kind_of_failure() {
    let retries = keep_failing(before_submission(Failure::Stuck), BATCH_WITH_ONE_RETRY);
    assert_eq!(retries.waits, [0.5]);
    assert_eq!(retries.final_decision, Decision::LoseGame);
}

#[test]
fn unexpected_markup_before_a_submission_is_retried_once() {
    let retries = keep_failing(before_submission(Failure::Markup), BATCH);
    assert_eq!(retries.waits, [0.5]);
    assert_eq!(retries.final_decision, Decision::LoseGame);
}

#[test]
fn unexpected_markup_after_a_submission_is_not_retried() {
    assert_eq!(first_decision(after_first_submission(Failure::Markup), BATCH), Decision::LoseGame);
}

#[test]
fn a_refused_request_or_a_wrong_answer_is_not_retried() {
    for failure in [Failure::Refused, Failure::WrongAnswer] {
        let decision = first_decision(before_submission(failure), BATCH);
        assert_eq!(decision, Decision::LoseGame, "{failure:?}");
    }
}

#[test]
fn a_listed_date_that_is_not_found_is_skipped() {
    let attempt =
        AttemptFacts { game: GameState::DateNotFound, ..before_submission(Failure::Refused) };
    assert_eq!(first_decision(attempt, BATCH), Decision::SkipDate);
}

#[test]
fn a_single_game_gives_up_when_it_runs_out_of_retries() {
    let retries = keep_failing(before_submission(Failure::Stuck), SINGLE_GAME);
    assert_eq!(retries.waits, [0.5, 1.0]);
    assert_eq!(retries.final_decision, Decision::GiveUp(level_scope()));
}

#[test]
fn a_puzzle_that_does_not_exist_is_retried_once_and_then_ends_its_level() {
    let retries = keep_failing(before_submission(Failure::BadRequest), BATCH);
    assert_eq!(retries.waits, [0.5]);
    assert_eq!(retries.final_decision, Decision::GiveUp(level_scope()));
}

#[test]
fn a_failure_that_every_game_would_have_is_given_up_at_once() {
    for (failure, scope) in [
        (Failure::Forbidden, Scope::Site),
        (Failure::LoginRefused, Scope::Browser),
        (Failure::NotSaved, Scope::Disk),
    ] {
        assert_eq!(first_decision(before_submission(failure), BATCH), Decision::GiveUp(scope));
    }
}

#[test]
fn a_game_whose_window_the_user_has_closed_is_not_retried() {
    let attempt =
        AttemptFacts { game: GameState::Abandoned, ..before_submission(Failure::BrowserLost) };
    assert_eq!(first_decision(attempt, SINGLE_GAME), Decision::GiveUp(level_scope()));
}

#[test]
fn a_batch_that_has_seen_no_board_gives_up_after_three_retries() {
    let retries = keep_failing(before_submission(Failure::BrowserLost), NEW_BATCH);
    assert_eq!(retries.waits, [0.5, 1.0, 2.0]);
    assert_eq!(retries.final_decision, Decision::GiveUp(Scope::Site));
}

#[test]
fn a_schedule_that_has_seen_no_board_only_loses_the_game() {
    let new_schedule = RunFacts { kind: RunKind::Schedule, ..NEW_BATCH };
    let decision = first_decision(before_submission(Failure::Refused), new_schedule);
    assert_eq!(decision, Decision::LoseGame);
}

#[test]
fn a_browser_that_was_never_installed_is_given_up_at_once() {
    let decision = first_decision(before_submission(Failure::BrowserSetup), NEW_BATCH);
    assert_eq!(decision, Decision::GiveUp(Scope::Browser));
}

#[test]
fn a_browser_that_has_never_started_is_given_up_after_three_retries() {
    let retries = keep_failing(before_submission(Failure::BrowserStart), NEW_BATCH);
    assert_eq!(retries.waits, [0.5, 1.0, 2.0]);
    assert_eq!(retries.final_decision, Decision::GiveUp(Scope::Browser));
}

#[test]
fn a_browser_that_has_worked_before_is_waited_for() {
    let decision = first_decision(before_submission(Failure::BrowserSetup), BATCH);
    assert_eq!(decision, Decision::WaitForOutage(Scope::Browser));
}

#[test]
fn a_worker_that_gets_no_browser_while_others_have_one_is_retired_after_its_retries() {
    let run = RunFacts { browsers: BrowserState::OpenInOtherWorker, ..BATCH_WITH_ONE_RETRY };
    for failure in [Failure::BrowserStart, Failure::BrowserSetup] {
        let retries = keep_failing(before_submission(failure), run);
        assert_eq!(retries.waits, [0.5], "{failure:?}");
        assert_eq!(retries.final_decision, Decision::RetireWorker, "{failure:?}");
    }
}

#[test]
fn a_game_waits_out_an_outage_before_its_submission() {
    for failure in [Failure::Network, Failure::NoGame, Failure::RateLimited, Failure::PuzzleGone] {
        let decision = first_decision(before_submission(failure), SINGLE_GAME);
        assert_eq!(decision, Decision::WaitForOutage(level_scope()), "{failure:?}");
    }
}

#[test]
fn a_game_waits_out_an_outage_after_its_first_submission() {
    let decision = first_decision(after_first_submission(Failure::Network), BATCH);
    assert_eq!(decision, Decision::WaitForOutage(level_scope()));
}

#[test]
fn a_game_that_has_used_up_its_submissions_ends_and_the_batch_waits() {
    for failure in [Failure::Network, Failure::BrowserLost] {
        let decision = first_decision(after_last_allowed_submission(failure), BATCH);
        assert_eq!(decision, Decision::EndGameAndWait, "{failure:?}");
    }
}

#[test]
fn a_single_game_that_has_used_up_its_submissions_gives_up() {
    let decision = first_decision(after_last_allowed_submission(Failure::Network), SINGLE_GAME);
    assert_eq!(decision, Decision::GiveUp(level_scope()));
}

#[test]
fn a_game_whose_submitted_puzzle_is_gone_ends_and_the_batch_waits() {
    let decision = first_decision(after_first_submission(Failure::PuzzleGone), BATCH);
    assert_eq!(decision, Decision::EndGameAndWait);
}

#[test]
fn an_interrupted_attempt_is_repeated_at_once_and_uses_up_no_retry() {
    let mut failures = Vec::new();
    let attempt = before_submission(Failure::Interrupted);
    let decision = decide(attempt, &mut failures, BATCH_WITH_ONE_RETRY);
    assert_eq!(decision, Decision::Retry(Duration::ZERO));
    assert!(failures.is_empty(), "{failures:?}");
}

#[test]
fn browsers_that_time_out_during_an_outage_use_up_no_retries() {
    let mut failures = Vec::new();
    // The browser is lost 12 times, which is more than the batch's 8 retries.
    for _ in 0..12 {
        let after_timeout = decide(before_submission(Failure::BrowserLost), &mut failures, BATCH);
        assert_eq!(after_timeout, Decision::Retry(Backoff::RETRY.first));

        let after_outage = decide(before_submission(Failure::Network), &mut failures, BATCH);
        assert_eq!(after_outage, Decision::WaitForOutage(level_scope()));
    }
}

#[test]
fn a_wrong_puzzle_does_not_use_up_the_two_retries_for_a_stuck_page() {
    let mut failures = Vec::new();
    for failure in [Failure::Stuck, Failure::OtherPuzzle, Failure::Stuck] {
        let decision = decide(before_submission(failure), &mut failures, BATCH);
        assert!(matches!(decision, Decision::Retry(_)), "{decision:?} after {failures:?}");
    }
}
