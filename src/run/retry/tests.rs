//! The policy as a table.

use super::Event::{Completed, Failed, KnownBoard, Rejected};
use super::Fault::*;
use super::Progress::*;
use super::*;

const BATCH: Limits = Limits {
    retries: 8,
    max_outage: Duration::from_secs(1000),
    wait_from_start: false,
    stop_on_error: false,
};

fn started() -> RunHistory {
    RunHistory { has_seen_board: true, ..RunHistory::default() }
}

/// The decision after each event, in short: `2` is a retry after 2 s, and `w2` holds all workers.
fn decisions(events: &[Event], run: &mut RunHistory, limits: Limits) -> String {
    let mut game = GameHistory::default();
    let words = events.iter().map(|&event| {
        if !matches!(event, Failed(_, NoBoard)) {
            run.outage = Duration::ZERO;
        }
        match decide(event, &mut game, run, limits) {
            Decision::Retry(delay) => delay.as_secs_f32().to_string(),
            Decision::Wait(delay) => {
                run.outage += delay;
                format!("w{}", delay.as_secs_f32())
            }
            other => {
                game = GameHistory::default();
                format!("{other:?}")
            }
        }
    });
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn each_fault_gets_its_retries() {
    let (fresh, started) = (RunHistory::default(), started());
    let crowded = RunHistory { other_browsers: 1, ..started };
    let single = Limits { stop_on_error: true, ..BATCH };
    let one_retry = Limits { retries: 1, ..BATCH };
    let patient = Limits { wait_from_start: true, ..BATCH };
    let outage = "w0.5 w0.5 w1 w2 w4 w8 w16 w32 w64 w128 w240 w240 w240 w24 Stop(Outage(1000s))";
    for (fault, progress, mut run, limits, expected) in [
        (Browser, NoBoard, started, BATCH, "0.5 1 2 4 8 16 30 30 Next"),
        (Stuck, Board, started, BATCH, "0.5 1 Next"),
        (Stuck, Board, started, one_retry, "0.5 Next"),
        (Stuck, Board, started, single, "0.5 1 Stop(ThisError)"),
        (Markup, NoBoard, started, BATCH, "0.5 Next"),
        (Refused, NoBoard, started, BATCH, "Next Next Stop(FailuresInARow(3))"),
        (WrongAnswer, Board, started, BATCH, "Next"),
        (BadRequest, NoBoard, started, BATCH, "0.5 Stop(ThisError)"),
        (Held, Board, started, one_retry, "0 0 0"),
        (Browser, ClosedDemo, started, single, "Stop(ThisError)"),
        // Too few places for the jobs.
        (Browser, NoBoard, crowded, one_retry, "0.5 Retire"),
        (BrowserSetup, NoBoard, crowded, BATCH, "Retire"),
        // Before any board.
        (BadRequest, NoBoard, fresh, BATCH, "Stop(ThisError)"),
        (BrowserSetup, NoBoard, fresh, patient, "Stop(ThisError)"),
        (Network, NoBoard, fresh, BATCH, "0.5 1 2 Stop(ThisError)"),
        (NoGame, NoBoard, fresh, BATCH, "0.5 Stop(ThisError)"),
        (RateLimited, NoBoard, fresh, BATCH, "w60 w60 w120 Stop(ThisError)"),
        // Outages.
        (Network, NoBoard, fresh, patient, outage),
        (Network, NoBoard, started, one_retry, outage),
        (Busy, NoBoard, started, single, outage),
        (NoGame, NoBoard, started, BATCH, outage),
        (
            RateLimited,
            NoBoard,
            started,
            BATCH,
            "w60 w60 w120 w240 w240 w240 w60 Stop(Outage(1000s))",
        ),
        (Challenge, NoBoard, started, patient, "Stop(ThisError)"),
        // After Done.
        (Network, PressedDone, started, BATCH, "w0.5 Next"),
        (Browser, PressedDone, started, BATCH, "0.5 Next"),
        (Busy, PressedDone, started, Limits { retries: 3, ..BATCH }, "w0.5 w0.5 w0.5 Next"),
        (RateLimited, PressedDone, started, one_retry, "w60 Stop(ThisError)"),
    ] {
        let events = vec![Failed(fault, progress); expected.split(' ').count()];
        assert_eq!(decisions(&events, &mut run, limits), expected, "{fault:?} at {progress:?}");
    }
}

#[test]
fn only_an_unbroken_streak_stops_the_run() {
    let events = [Rejected, Rejected, Completed, Rejected, Failed(Refused, NoBoard), Rejected];
    let expected = "Next Next Next Next Next Stop(FailuresInARow(3))";
    assert_eq!(decisions(&events, &mut started(), BATCH), expected);
    let events = [&[KnownBoard; 29][..], &[Completed], &[KnownBoard; 30]].concat();
    let expected = "Next ".repeat(59) + "Stop(KnownBoardsInARow(30))";
    assert_eq!(decisions(&events, &mut started(), BATCH), expected);
}

#[test]
fn sessions_that_time_out_during_an_outage_cost_no_game() {
    let events = [Failed(Browser, NoBoard), Failed(Network, NoBoard)].repeat(12);
    assert!(!decisions(&events, &mut started(), BATCH).contains(['N', 'S']));
}

#[test]
fn each_spell_of_rate_limiting_doubles_the_pause() {
    let (mut run, limited) = (started(), Failed(RateLimited, NoBoard));
    let pauses = [0; 7].map(|_| {
        decisions(&[limited, limited, Completed], &mut run, BATCH);
        run.pause.as_secs()
    });
    assert_eq!(pauses, [4, 8, 16, 32, 64, 120, 120]);
}
