//! How the bots that play into a results file are, as another process sees it.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::state::{Activity, State, Win};
use super::state_file::StateFile;
use crate::clock;
use crate::records::{Outcome, reader};

/// A live bot that has missed its heartbeats for this long is frozen.
const SILENCE: SignedDuration = SignedDuration::from_secs(45);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Condition {
    Playing,
    Waiting,
    Failing,
    Stuck,
    /// It ended by itself or by a signal.
    Ended,
    Dead,
    /// No bot has left a state here.
    Absent,
}

#[derive(Serialize)]
pub struct Status {
    pub state: Condition,
    pub healthy: bool,
    pub last_seen: Option<String>,
    /// Of the current or latest run.
    pub games: u64,
    pub wins: u64,
    pub last_win: Option<Win>,
    pub next_round: Option<String>,
    pub trouble: Option<TroubleStatus>,
}

#[derive(Serialize)]
pub struct TroubleStatus {
    pub since: String,
    pub message: String,
}

impl Status {
    /// One for each bot that is alive. With none, it is that of the one that was seen last.
    pub fn read(results: &Path) -> Vec<Self> {
        let now = clock::now();
        let mut bots = StateFile::read_all(results);
        bots.sort_by_key(|(state, is_alive)| (*is_alive, state.heartbeat));
        let alive = bots.iter().filter(|(_, is_alive)| *is_alive).count();
        let shown = bots.iter().rev().take(alive.max(1));
        let mut statuses: Vec<_> =
            shown.map(|(state, is_alive)| Self::of(state, *is_alive, now)).collect();
        if statuses.is_empty() {
            let blank = Self::of(&State::default(), false, now);
            statuses.push(Self { state: Condition::Absent, last_seen: None, ..blank });
        }
        for status in &mut statuses {
            status.last_win = status.last_win.take().or_else(|| last_win(results));
        }
        statuses
    }

    pub(super) fn of(state: &State, is_alive: bool, now: Timestamp) -> Self {
        let fault = state.trouble.failing();
        let is_frozen = now.duration_since(state.heartbeat) > SILENCE;
        let condition = match state.activity {
            Activity::Ended => Condition::Ended,
            _ if !is_alive => Condition::Dead,
            _ if is_frozen || state.is_overdue(now) => Condition::Stuck,
            _ if fault.is_some() => Condition::Failing,
            Activity::Playing { .. } => Condition::Playing,
            Activity::Waiting { .. } => Condition::Waiting,
        };
        Self {
            state: condition,
            healthy: matches!(condition, Condition::Playing | Condition::Waiting),
            last_seen: Some(clock::format(state.heartbeat)),
            games: state.games,
            wins: state.wins,
            last_win: state.last_win.clone(),
            next_round: match state.activity {
                Activity::Waiting { until } if is_alive => Some(clock::format(until)),
                _ => None,
            },
            trouble: fault.map(|fault| TroubleStatus {
                since: clock::format(fault.since),
                message: fault.message.clone(),
            }),
        }
    }
}

fn last_win(results: &Path) -> Option<Win> {
    let mut win = None;
    let note = |record: crate::Record| {
        if record.outcome == Outcome::Won {
            win = Some(Win::from(&record));
        }
    };
    reader::read(Some(results).filter(|path| path.is_file())?, note).ok()?;
    win
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_live_bot_that_makes_progress_or_waits_is_healthy() {
        let time = |seconds| Timestamp::from_second(seconds).unwrap();
        let playing = Activity::Playing { deadline: time(20) };
        let waiting = Activity::Waiting { until: time(900) };
        for (activity, failures, is_alive, now, condition, healthy) in [
            (playing, 2, true, 10, Condition::Playing, true),
            (waiting, 0, true, 30, Condition::Waiting, true),
            (playing, 3, true, 10, Condition::Failing, false),
            (playing, 0, true, 30, Condition::Stuck, false),
            (waiting, 0, true, 60, Condition::Stuck, false),
            (waiting, 0, false, 10, Condition::Dead, false),
            (Activity::Ended, 0, false, 10, Condition::Ended, false),
        ] {
            let mut state = State { activity, ..State::default() };
            (0..failures).for_each(|_| state.trouble.add("daily", "it is down", time(0)));
            let status = Status::of(&state, is_alive, time(now));
            assert_eq!((status.state, status.healthy), (condition, healthy));
        }
    }
}
