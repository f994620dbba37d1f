//! The policy, one failure at a time. The simulation tries it with faults in every order.

use super::Action::{GiveUp, Lose, Retire, SkipDate, Wait, WaitWithNext};
use super::Failure::*;
use super::*;

/// A batch that has been playing for a while.
const BATCH: RunFacts =
    RunFacts { kind: RunKind::Batch, retries: 8, has_seen_board: true, has_had_browser: true };
const NEW_BATCH: RunFacts = RunFacts { has_seen_board: false, has_had_browser: false, ..BATCH };
const ONE_GAME: RunFacts = RunFacts { kind: RunKind::OneGame, ..BATCH };
const ONE_RETRY: RunFacts = RunFacts { retries: 1, ..BATCH };

fn level() -> Level {
    "7x7-easy".parse().unwrap()
}

fn this_level() -> Scope {
    Scope::Level(level())
}

/// An attempt that fails before Done.
fn attempt(failure: Failure) -> AttemptFacts {
    AttemptFacts {
        level: level(),
        failure,
        done: DoneState { was_reached: false, may_have_counted: false, is_allowed: true },
        is_final: false,
        is_missing_date: false,
        failed_starts: 0,
        others_have_browsers: false,
    }
}

/// An attempt that fails after the game's first Done, or its second and last.
fn after_dones(dones: u32, failure: Failure) -> AttemptFacts {
    let done = DoneState { was_reached: true, may_have_counted: true, is_allowed: dones < 2 };
    AttemptFacts { done, ..attempt(failure) }
}

/// Lets one game fail in the same way until it is no longer retried. It checks the seconds before
/// each retry, and what happens then.
#[track_caller]
fn assert_retries(mut facts: AttemptFacts, run: RunFacts, seconds: &[f32], then: Action) {
    let mut failures = Vec::new();
    let mut waits = Vec::new();
    loop {
        facts.failed_starts += 1;
        match decide(facts, &mut failures, run) {
            Action::Retry(wait) => waits.push(wait.as_secs_f32()),
            last => return assert_eq!((&waits[..], last), (seconds, then)),
        }
    }
}

#[test]
fn each_failure_gets_its_retries_before_the_game_is_lost() {
    assert_retries(attempt(BrowserLost), BATCH, &[0.5, 1., 2., 4., 8., 16., 30., 30.], Lose);
    assert_retries(attempt(Stuck), BATCH, &[0.5, 1.], Lose);
    assert_retries(attempt(Stuck), ONE_RETRY, &[0.5], Lose);
    assert_retries(attempt(Markup), BATCH, &[0.5], Lose);
    assert_retries(attempt(Refused), BATCH, &[], Lose);
    assert_retries(attempt(WrongAnswer), BATCH, &[], Lose);
    let missing_date = AttemptFacts { is_missing_date: true, ..attempt(Refused) };
    assert_retries(missing_date, BATCH, &[], SkipDate);
}

#[test]
fn what_no_other_game_could_get_past_is_given_up() {
    assert_retries(attempt(Stuck), ONE_GAME, &[0.5, 1.], GiveUp(this_level()));
    assert_retries(attempt(BadRequest), BATCH, &[0.5], GiveUp(this_level()));
    assert_retries(attempt(Forbidden), BATCH, &[], GiveUp(Scope::Site));
    assert_retries(attempt(LoginRefused), BATCH, &[], GiveUp(Scope::Browser));
    assert_retries(attempt(NotSaved), BATCH, &[], GiveUp(Scope::Disk));
    let closed_by_user = AttemptFacts { is_final: true, ..attempt(BrowserLost) };
    assert_retries(closed_by_user, ONE_GAME, &[], GiveUp(this_level()));
}

#[test]
fn a_failure_before_the_first_board_ends_a_batch_and_no_schedule() {
    assert_retries(attempt(BrowserLost), NEW_BATCH, &[0.5, 1., 2.], GiveUp(Scope::Site));
    let new_schedule = RunFacts { kind: RunKind::Schedule, ..NEW_BATCH };
    assert_retries(attempt(Refused), new_schedule, &[], Lose);
}

#[test]
fn a_browser_that_does_not_start_is_waited_for_once_one_has_worked() {
    assert_retries(attempt(BrowserSetup), NEW_BATCH, &[], GiveUp(Scope::Browser));
    assert_retries(attempt(BrowserStart), NEW_BATCH, &[0.5, 1., 2.], GiveUp(Scope::Browser));
    assert_retries(attempt(BrowserSetup), BATCH, &[], Wait(Scope::Browser));
    for failure in [BrowserStart, BrowserSetup] {
        let too_few_places = AttemptFacts { others_have_browsers: true, ..attempt(failure) };
        assert_retries(too_few_places, ONE_RETRY, &[0.5], Retire);
    }
}

#[test]
fn an_outage_costs_a_game_only_when_it_can_get_no_verdict() {
    for failure in [Network, NoGame, RateLimited, PuzzleGone] {
        assert_retries(attempt(failure), ONE_GAME, &[], Wait(this_level()));
    }
    assert_retries(after_dones(1, Network), BATCH, &[], Wait(this_level()));
    assert_retries(after_dones(2, Network), BATCH, &[], WaitWithNext);
    assert_retries(after_dones(2, Network), ONE_GAME, &[], GiveUp(this_level()));
    assert_retries(after_dones(2, BrowserLost), BATCH, &[], WaitWithNext);
    assert_retries(after_dones(1, PuzzleGone), BATCH, &[], WaitWithNext);
    assert_retries(after_dones(1, Markup), BATCH, &[], Lose);
}

#[test]
fn an_interrupted_attempt_costs_no_retry() {
    let mut failures = Vec::new();
    let action = decide(attempt(Interrupted), &mut failures, ONE_RETRY);
    assert_eq!((action, failures), (Action::Retry(Duration::ZERO), Vec::new()));
}

#[test]
fn sessions_that_time_out_during_an_outage_cost_no_game() {
    let mut failures = Vec::new();
    for _ in 0..12 {
        let lost = decide(attempt(BrowserLost), &mut failures, BATCH);
        assert_eq!(lost, Action::Retry(Backoff::RETRY.first));
        assert_eq!(decide(attempt(Network), &mut failures, BATCH), Wait(this_level()));
    }
}

#[test]
fn a_puzzle_that_comes_back_costs_no_retry_of_the_clicks() {
    let mut failures = Vec::new();
    for failure in [Stuck, OtherPuzzle, Stuck] {
        let action = decide(attempt(failure), &mut failures, BATCH);
        assert!(matches!(action, Action::Retry(_)), "{action:?} after {failures:?}");
    }
}
