//! How the bots that play into a results file are, as another process sees it.

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::state::{Activity, State, Win};
use super::stored::read_state;
use crate::clock;
use crate::records::summary::LastWins;
use crate::records::{StateFile, Store, reader};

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
    #[serde(skip)]
    site: Option<String>,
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
            let state = read_state(&file)?;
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

    /// Gives a bot that has won nothing itself the last win on its own site. Where no bot has left
    /// a state, it is the last win on any.
    pub fn fill_last_win(&mut self, wins: &LastWins) {
        let win = match &self.site {
            Some(site) => wins.on(site),
            None if self.state == Condition::Absent => wins.on_any_site(),
            None => None,
        };
        self.last_win = self.last_win.take().or(win.map(Win::from));
    }

    /// The same from the results file, which is read only if that is needed.
    pub fn read_last_win(&mut self, results: &Path) {
        let mut wins = LastWins::default();
        if self.last_win.is_none() && results.is_file() {
            let _ = reader::read(results, |record| wins.add(&record));
        }
        self.fill_last_win(&wins);
    }

    fn of(state: &State, is_alive: bool, now: Timestamp, silence: SignedDuration) -> Self {
        let condition = match state.activity {
            Activity::Ended => Condition::Ended,
            _ if !is_alive => Condition::Dead,
            _ if now.duration_since(state.heartbeat).abs() > silence => Condition::Stuck,
            _ if state.is_failing => Condition::Failing,
            Activity::Playing { .. } => Condition::Playing,
            Activity::Waiting { .. } => Condition::Waiting,
        };
        Self {
            bot: None,
            version: state.version.clone(),
            file: PathBuf::new(),
            site: state.site.clone(),
            state: condition,
            healthy: matches!(condition, Condition::Playing | Condition::Waiting),
            last_seen: Some(clock::format(state.heartbeat)),
            games: state.games,
            wins: state.wins,
            games_left: state
                .games_left
                .filter(|_| is_alive && state.activity == Activity::Playing {}),
            last_win: state.last_win.clone(),
            next_round: match state.activity {
                Activity::Waiting { until } if is_alive => Some(clock::format(until)),
                _ => None,
            },
            trouble: state.trouble.as_ref().map(|trouble| TroubleStatus {
                since: clock::format(trouble.since),
                message: trouble.message.clone(),
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_live_bot_that_makes_progress_or_waits_is_healthy() {
        let time = |seconds| Timestamp::from_second(seconds).unwrap();
        let playing = Activity::Playing {};
        let waiting = Activity::Waiting { until: time(900) };
        let state = |activity| State { activity, ..State::default() };
        let failing = State { is_failing: true, ..state(playing) };
        let alive_at = |state: &State, now| Status::of(state, true, time(now), Status::SILENCE);
        let gone = |state: &State| Status::of(state, false, time(10), Status::SILENCE);
        for (status, condition) in [
            (alive_at(&state(playing), 10), Condition::Playing),
            (alive_at(&state(waiting), 30), Condition::Waiting),
        ] {
            assert_eq!((status.state, status.healthy), (condition, true));
        }
        for (status, condition) in [
            (alive_at(&failing, 10), Condition::Failing),
            (alive_at(&state(playing), -60), Condition::Stuck),
            (alive_at(&state(waiting), 60), Condition::Stuck),
            (gone(&state(waiting)), Condition::Dead),
            (gone(&state(Activity::Ended)), Condition::Ended),
        ] {
            assert_eq!((status.state, status.healthy), (condition, false));
        }
    }
}
