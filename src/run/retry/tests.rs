//! The policy as a table. The simulation tries it with faults in every order.

use super::AttemptEnd::{Failed, KnownBoard, Read, Rejected, Won};
use super::Failure::*;
use super::*;

const BATCH: Limits = Limits {
    pause: Duration::ZERO,
    retries: 8,
    max_outage: Duration::from_secs(1000),
    wait_from_start: false,
    stop_on_error: false,
};

/// An attempt in a run that has seen a board.
fn usual() -> AttemptFacts {
    AttemptFacts {
        level: "7x7-easy".parse().unwrap(),
        started: Instant::now(),
        now: Instant::now(),
        end: Won,
        saw_board: true,
        reached_done: false,
        is_final: false,
        is_submitted: false,
        has_done_left: true,
        is_missing_date: false,
        failed_starts: 0,
        others_have_browsers: false,
        has_other_levels: false,
    }
}

/// The action after each attempt, in short: `2` is a retry after 2 s, and `w2` waits that long for
/// an outage. If `facts` has a Done, each attempt has one.
fn actions(
    ends: &[AttemptEnd],
    facts: AttemptFacts,
    run: &mut RunHistory,
    limits: Limits,
) -> String {
    let mut failures = Vec::new();
    let mut next = facts;
    let mut dones = 0;
    let words = ends.iter().map(|&end| {
        next = AttemptFacts { end, started: next.now, ..next };
        next.failed_starts += 1;
        dones += u32::from(facts.is_submitted);
        next.has_done_left = dones < 2;
        let action = decide(next, &mut failures, run, limits);
        let wait = run.outages.next_probe(next.level).unwrap_or(next.now) - next.now;
        next.now += wait;
        match action {
            Action::Retry(delay) => return delay.as_secs_f32().to_string(),
            Action::Wait => return format!("w{}", wait.as_secs_f32()),
            _ => failures.clear(),
        }
        dones = 0;
        match action {
            Action::WaitWithNext => format!("Next+w{}", wait.as_secs_f32()),
            other => format!("{other:?}"),
        }
    });
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn each_failure_gets_its_retries() {
    let started = usual();
    let fresh = AttemptFacts { saw_board: false, ..started };
    let crowded = AttemptFacts { others_have_browsers: true, ..started };
    let declined = AttemptFacts { reached_done: true, ..started };
    let submitted = AttemptFacts { is_submitted: true, ..declined };
    let with_others = AttemptFacts { has_other_levels: true, ..started };
    let single = Limits { stop_on_error: true, ..BATCH };
    let one_retry = Limits { retries: 1, ..BATCH };
    let patient = Limits { wait_from_start: true, ..BATCH };
    let outage = "w0.5 w1 w2 w4 w8 w16 w32 w64 w128 w240 w240 w240 w24.5 Stop(Outage(1000s))";
    for (failure, facts, limits, expected) in [
        (BrowserLost, started, BATCH, "0.5 1 2 4 8 16 30 30 Next"),
        (Stuck, started, BATCH, "0.5 1 Next"),
        (Stuck, started, one_retry, "0.5 Next"),
        (Stuck, started, single, "0.5 1 Stop(ThisError)"),
        (Markup, started, BATCH, "0.5 Next"),
        (Refused, started, BATCH, "Next Next Stop(FailuresInARow(3))"),
        (Refused, with_others, BATCH, "Next Next DropLevel(FailuresInARow(3))"),
        (Refused, AttemptFacts { is_missing_date: true, ..started }, BATCH, "Next Next Next Next"),
        (WrongAnswer, started, BATCH, "Next"),
        (BadRequest, started, BATCH, "0.5 Stop(ThisError)"),
        (Interrupted, started, one_retry, "0 0 0"),
        (LoginRefused, started, BATCH, "Stop(ThisError)"),
        (BrowserLost, AttemptFacts { is_final: true, ..started }, single, "Stop(ThisError)"),
        // Too few places for the jobs.
        (BrowserStart, crowded, one_retry, "0.5 Retire"),
        (BrowserSetup, crowded, one_retry, "0.5 Retire"),
        // Before any board.
        (BrowserSetup, fresh, patient, "Stop(ThisError)"),
        (BrowserStart, fresh, patient, "0.5 1 2 Stop(ThisError)"),
        (Network, fresh, BATCH, "w0.5 w1 w2 Stop(ThisError)"),
        (NoGame, fresh, BATCH, "w0.5 Stop(ThisError)"),
        (RateLimited, fresh, BATCH, "w60 w60.5 w121 Stop(ThisError)"),
        // Outages.
        (Network, fresh, patient, outage),
        (Network, started, one_retry, outage),
        (NoGame, started, single, outage),
        (BrowserSetup, started, BATCH, outage),
        (RateLimited, started, BATCH, "w60 w60.5 w121 w240 w240 w240 w60 Stop(Outage(1000s))"),
        (Forbidden, started, patient, "Stop(ThisError)"),
        // After Done.
        (Network, declined, BATCH, outage),
        (Network, submitted, BATCH, "w0.5 Next+w1 w2 Next+w4 w8 Next+w16 w32 Next+w64"),
        (Network, submitted, single, "w0.5 Stop(ThisError)"),
        (BrowserLost, submitted, BATCH, "0.5 Next+w0.5 0.5 Next+w1 0.5 Next+w2"),
        (PuzzleGone, submitted, BATCH, "Next+w0.5 Next+w1"),
        (Markup, submitted, BATCH, "Next Next Stop(FailuresInARow(3))"),
    ] {
        let ends = vec![Failed(failure); expected.split(' ').count()];
        let found = actions(&ends, facts, &mut RunHistory::default(), limits);
        assert_eq!(found, expected, "{failure:?} with {facts:?}");
    }
}

#[test]
fn only_an_unbroken_streak_stops_the_run() {
    let decided = |ends: &[AttemptEnd]| actions(ends, usual(), &mut RunHistory::default(), BATCH);
    let ends = [Rejected, Rejected, Won, Rejected, Failed(Refused), Rejected];
    assert_eq!(decided(&ends), "Next Next Next Next Next Stop(FailuresInARow(3))");
    let ends = [&[KnownBoard; 29][..], &[Read], &[KnownBoard; 30]].concat();
    assert_eq!(decided(&ends), "Next ".repeat(59) + "Stop(KnownBoardsInARow(30))");
}

#[test]
fn sessions_that_time_out_during_an_outage_cost_no_game() {
    let ends = [Failed(BrowserLost), Failed(Network)].repeat(12);
    assert!(!actions(&ends, usual(), &mut RunHistory::default(), BATCH).contains(['N', 'S']));
}

#[test]
fn each_spell_of_rate_limiting_doubles_the_pause() {
    let mut run = RunHistory::default();
    let pauses = [0; 7].map(|_| {
        actions(&[Failed(RateLimited), Failed(RateLimited), Won], usual(), &mut run, BATCH);
        run.slowed_pause.as_secs()
    });
    assert_eq!(pauses, [4, 8, 16, 32, 64, 120, 120]);
}
