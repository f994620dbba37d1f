//! The policy as a table.

use super::Event::{Completed, Failed, KnownBoard, Rejected};
use super::Fault::*;
use super::*;

const BATCH: Limits = Limits { retries: 8, stop_on_error: false };
const STARTED: RunHistory = RunHistory {
    boards_seen: 1,
    failures_in_a_row: 0,
    known_boards_in_a_row: 0,
    other_browsers: 0,
};

/// The decision after each event, in short. A number is a retry after so many seconds.
fn decisions(events: &[Event], mut run: RunHistory, limits: Limits) -> String {
    let new_game = GameHistory { boards_seen: run.boards_seen, ..GameHistory::default() };
    let mut game = new_game;
    let words = events.iter().map(|&event| match decide(event, &mut game, &mut run, limits) {
        Decision::Retry(delay) => delay.as_secs_f32().to_string(),
        other => {
            game = new_game;
            format!("{other:?}")
        }
    });
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn each_fault_gets_its_retries() {
    let (fresh, single) = (RunHistory::default(), Limits { stop_on_error: true, ..BATCH });
    let crowded = RunHistory { other_browsers: 1, ..STARTED };
    let one_retry = Limits { retries: 1, ..BATCH };
    for (fault, run, limits, expected) in [
        (Browser, STARTED, BATCH, "0.5 1 2 4 8 16 30 30 Next"),
        (Network, STARTED, BATCH, "0.5 1 2 4 8 16 30 30 Next"),
        (Stuck, STARTED, BATCH, "0.5 1 Next"),
        (Markup, STARTED, BATCH, "0.5 Next"),
        (Refused, STARTED, BATCH, "Next Next Stop(FailuresInARow(3))"),
        (WrongAnswer, STARTED, BATCH, "Next"),
        (BadRequest, STARTED, BATCH, "Stop(ThisError)"),
        (Network, fresh, BATCH, "0.5 1 2 Stop(ThisError)"),
        (Markup, fresh, BATCH, "0.5 Stop(ThisError)"),
        (BrowserSetup, fresh, BATCH, "Stop(ThisError)"),
        (Stuck, STARTED, one_retry, "0.5 Next"),
        (Stuck, STARTED, single, "0.5 1 Stop(ThisError)"),
        (Browser, crowded, one_retry, "0.5 Retire"),
        (BrowserSetup, crowded, BATCH, "Retire"),
    ] {
        let events = vec![Failed(fault); expected.split(' ').count()];
        assert_eq!(decisions(&events, run, limits), expected, "{fault:?} after {run:?}");
    }
}

#[test]
fn only_an_unbroken_streak_stops_the_run() {
    let events = [Rejected, Rejected, Completed, Rejected, Failed(Refused), Rejected];
    assert_eq!(
        decisions(&events, STARTED, BATCH),
        "Next Next Next Next Next Stop(FailuresInARow(3))"
    );
    let events = [&[KnownBoard; 29][..], &[Completed], &[KnownBoard; 30]].concat();
    assert_eq!(
        decisions(&events, STARTED, BATCH),
        "Next ".repeat(59) + "Stop(KnownBoardsInARow(30))"
    );
}

#[test]
fn a_busy_site_gets_twice_the_retries_of_a_dead_one() {
    let (mut game, mut run) = (GameHistory::default(), STARTED);
    let retries = (0..).take_while(|_| {
        run.boards_seen += 1;
        decide(Failed(Network), &mut game, &mut run, BATCH) != Decision::Next
    });
    assert_eq!(retries.count(), 16);
}

#[test]
fn a_closed_demo_window_is_not_opened_again() {
    let mut game = GameHistory { window_closed: true, ..GameHistory::default() };
    let limits = Limits { stop_on_error: true, ..BATCH };
    let decision = decide(Failed(Browser), &mut game, &mut STARTED.clone(), limits);
    assert_eq!(decision, Decision::Stop(StopCause::ThisError));
}
