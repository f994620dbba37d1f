//! How the bots that play into a results file are, as another process sees it.

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::incidents::Incident;
use super::state::{Activity, State, Win};
use super::stored::read_state;
use crate::clock;
use crate::records::summary::LastWins;
use crate::records::{StateFile, Store, reader};
use crate::run::agenda::Trouble;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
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

/// A bot's stored state, and what that means now.
pub struct Status {
    pub condition: Condition,
    pub(super) state: State,
    /// Where the state is kept.
    pub(super) file: PathBuf,
}

impl Status {
    /// A live bot that has missed its heartbeats for this long is frozen.
    pub const SILENCE: SignedDuration = SignedDuration::from_secs(45);

    /// One for each bot that is alive or has died. With none, it is that of the one that ended last.
    pub fn read_all(store: &Store, silence: SignedDuration) -> Vec<Self> {
        let files = store.state_files();
        let mut bots: Vec<Self> = files.iter().map(|file| Self::read(file, silence)).collect();
        bots.retain(|bot| bot.condition != Condition::Absent);
        let ended = bots.extract_if(.., |bot| bot.condition == Condition::Ended);
        let last = ended.max_by_key(|bot| bot.state.heartbeat);
        if bots.is_empty() {
            bots.push(last.unwrap_or_else(Self::absent));
        }
        bots
    }

    /// The bot whose state is in `file`.
    pub fn read(file: &StateFile, silence: SignedDuration) -> Self {
        let is_alive = file.is_taken();
        let Some(mut state) = read_state(file) else { return Self::absent() };
        if state.name.is_empty() {
            state.name.clone_from(&file.name);
        }
        let condition = condition(&state, is_alive, clock::now(), silence);
        Self { condition, state, file: file.path() }
    }

    fn absent() -> Self {
        Self { condition: Condition::Absent, state: State::default(), file: PathBuf::new() }
    }

    pub fn is_healthy(&self) -> bool {
        matches!(self.condition, Condition::Playing | Condition::Waiting)
    }

    pub(super) fn is_running(&self) -> bool {
        !matches!(self.condition, Condition::Ended | Condition::Dead | Condition::Absent)
    }

    pub fn is_kept_in(&self, file: &StateFile) -> bool {
        self.file == file.path()
    }

    /// What people know the bot by.
    pub fn name(&self) -> Option<&str> {
        (self.condition != Condition::Absent).then_some(&self.state.name)
    }

    pub fn last_win(&self) -> Option<&Win> {
        self.state.last_win.as_ref()
    }

    /// The trouble that matters most.
    pub fn trouble(&self) -> Option<&Trouble> {
        self.state.trouble.as_ref()
    }

    /// The newest comes first.
    pub fn incidents(&self) -> impl Iterator<Item = &Incident> {
        self.state.incidents.newest_first()
    }

    /// The games that the round lacks, while it is being played and if that is known.
    pub fn games_left(&self) -> Option<u64> {
        self.state.games_left.filter(|_| self.is_in_round())
    }

    /// Whether it is running, and neither rests nor has ended. It may be failing all the same.
    pub(super) fn is_in_round(&self) -> bool {
        self.is_running() && self.state.activity == Activity::Playing {}
    }

    /// When a schedule that rests will go on, with a new round or with another try.
    pub fn rests_until(&self) -> Option<Timestamp> {
        match self.state.activity {
            Activity::Waiting { until } if self.is_running() => Some(until),
            _ => None,
        }
    }

    /// When a schedule's next round is due, whatever it is doing now. Another try may come sooner.
    pub fn round_due(&self) -> Option<Timestamp> {
        self.state.round_due
    }

    /// Gives a bot that has won nothing itself the last win on its own site. Where no bot has left
    /// a state, it is the last win on any.
    pub fn fill_last_win(&mut self, wins: &LastWins) {
        let win = match &self.state.site {
            Some(site) => wins.on(site),
            None if self.condition == Condition::Absent => wins.on_any_site(),
            None => None,
        };
        if self.state.last_win.is_none() {
            self.state.last_win = win.map(Win::from);
        }
    }

    /// The same from the results file, which is read only if that is needed.
    pub fn read_last_win(&mut self, results: &Path) {
        let mut wins = LastWins::default();
        if self.last_win().is_none() && results.is_file() {
            let _ = reader::read(results, |record| wins.add(&record));
        }
        self.fill_last_win(&wins);
    }

    /// What `status --json` prints. The manual lists these fields, so programs rely on them.
    pub fn json(&self) -> Value {
        let trouble = self.trouble().map(|trouble| {
            json!({
                "since": clock::format(trouble.since),
                "message": trouble.to_string(),
                "advice": trouble.advice,
            })
        });
        let incidents = self.incidents().map(|incident| {
            json!({
                "start": clock::format(incident.start),
                "end": incident.end.map(clock::format),
                "message": incident.message,
            })
        });
        json!({
            "bot": self.name(),
            "version": self.state.version,
            "state": self.condition.to_string(),
            "healthy": self.is_healthy(),
            "last_seen": self.name().map(|_| clock::format(self.state.heartbeat)),
            "games": self.state.games,
            "wins": self.state.wins,
            "games_left": self.games_left(),
            "last_win": self.last_win(),
            "next_round": self.rests_until().map(clock::format),
            "trouble": trouble,
            "incidents": incidents.collect::<Vec<_>>(),
        })
    }
}

fn condition(state: &State, is_alive: bool, now: Timestamp, silence: SignedDuration) -> Condition {
    match state.activity {
        Activity::Ended => Condition::Ended,
        _ if !is_alive => Condition::Dead,
        _ if now.duration_since(state.heartbeat).abs() > silence => Condition::Stuck,
        _ if state.is_failing => Condition::Failing,
        Activity::Playing { .. } => Condition::Playing,
        Activity::Waiting { .. } => Condition::Waiting,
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
        let alive_at = |state: &State, now| condition(state, true, time(now), Status::SILENCE);
        let gone = |state: &State| condition(state, false, time(10), Status::SILENCE);
        for (found, expected, is_healthy) in [
            (alive_at(&state(playing), 10), Condition::Playing, true),
            (alive_at(&state(waiting), 30), Condition::Waiting, true),
            (alive_at(&failing, 10), Condition::Failing, false),
            (alive_at(&state(playing), -60), Condition::Stuck, false),
            (alive_at(&state(waiting), 60), Condition::Stuck, false),
            (gone(&state(waiting)), Condition::Dead, false),
            (gone(&state(Activity::Ended)), Condition::Ended, false),
        ] {
            assert_eq!(found, expected);
            assert_eq!(Status { condition: found, ..Status::absent() }.is_healthy(), is_healthy);
        }
    }
}
