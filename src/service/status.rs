//! How the bots that play into a results file are, as another process sees it.

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::state::{Activity, State, Win};
use crate::clock;
use crate::records::summary::keep_last_win;
use crate::records::{Record, StateFile, Store, reader};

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
    pub bot: Option<String>,
    pub version: Option<String>,
    pub state: Condition,
    pub healthy: bool,
    pub last_seen: Option<String>,
    /// Of the current or latest run.
    pub games: u64,
    pub wins: u64,
    /// While it plays, if that is known.
    pub games_left: Option<u64>,
    pub last_win: Option<Win>,
    pub next_round: Option<String>,
    pub trouble: Option<TroubleStatus>,
    /// Where the state is kept.
    #[serde(skip)]
    pub file: PathBuf,
}

#[derive(Serialize)]
pub struct TroubleStatus {
    pub since: String,
    pub message: String,
}

impl Status {
    /// A live bot that has missed its heartbeats for this long is frozen.
    pub const SILENCE: SignedDuration = SignedDuration::from_secs(45);

    /// One for each bot that is alive or has died. With none, it is that of the one that ended last.
    pub fn read(store: &Store, silence: SignedDuration) -> Vec<Self> {
        let now = clock::now();
        let read = |file: StateFile| {
            let is_alive = file.is_taken();
            let state = file.read::<State>()?;
            let name = Some(&state.name).filter(|name| !name.is_empty()).unwrap_or(&file.name);
            let status = Self::of(&state, is_alive, now, silence);
            Some(Self { bot: Some(name.clone()), file: file.path(), ..status })
        };
        let mut bots: Vec<Self> = store.state_files().into_iter().filter_map(read).collect();
        let ended = bots.extract_if(.., |bot| bot.state == Condition::Ended);
        let last = ended.max_by_key(|bot| bot.last_seen.clone());
        if bots.is_empty() {
            let blank = Self::of(&State::default(), false, now, silence);
            bots.push(last.unwrap_or(Self { state: Condition::Absent, last_seen: None, ..blank }));
        }
        bots
    }

    /// Gives a bot that has won nothing itself the last win in the results file.
    pub fn fill_last_win(&mut self, results: &Path) {
        self.last_win = self.last_win.take().or_else(|| last_win(results));
    }

    fn of(state: &State, is_alive: bool, now: Timestamp, silence: SignedDuration) -> Self {
        let fault = state.trouble.failing();
        let condition = match state.activity {
            Activity::Ended => Condition::Ended,
            _ if !is_alive => Condition::Dead,
            _ if now.duration_since(state.heartbeat).abs() > silence => Condition::Stuck,
            _ if fault.is_some() => Condition::Failing,
            Activity::Playing { .. } => Condition::Playing,
            Activity::Waiting { .. } => Condition::Waiting,
        };
        Self {
            bot: None,
            version: state.version.clone(),
            file: PathBuf::new(),
            state: condition,
            healthy: matches!(condition, Condition::Playing | Condition::Waiting),
            last_seen: Some(clock::format(state.heartbeat)),
            games: state.games,
            wins: state.wins,
            games_left: state.games_left.filter(|_| is_alive && state.is_playing()),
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
    let mut last = None;
    let note = |record: Record| keep_last_win(&mut last, &record);
    reader::read(Some(results).filter(|path| path.is_file())?, note).ok()?;
    last.as_ref().map(Win::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_live_bot_that_makes_progress_or_waits_is_healthy() {
        let time = |seconds| Timestamp::from_second(seconds).unwrap();
        let playing = Activity::Playing {};
        let waiting = Activity::Waiting { until: time(900) };
        for (activity, failures, is_alive, now, condition, healthy) in [
            (playing, 2, true, 10, Condition::Playing, true),
            (waiting, 0, true, 30, Condition::Waiting, true),
            (playing, 3, true, 10, Condition::Failing, false),
            (playing, 0, true, -60, Condition::Stuck, false),
            (waiting, 0, true, 60, Condition::Stuck, false),
            (waiting, 0, false, 10, Condition::Dead, false),
            (Activity::Ended, 0, false, 10, Condition::Ended, false),
        ] {
            let mut state = State { activity, ..State::default() };
            (0..failures).for_each(|_| state.trouble.add(None, "it is down", false, time(0)));
            let status = Status::of(&state, is_alive, time(now), Status::SILENCE);
            assert_eq!((status.state, status.healthy), (condition, healthy));
        }
    }
}
