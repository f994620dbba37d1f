//! Works out how each bot of a results file is doing, for the `status` command and the live page.
//!
//! A bot saves its state in a file every few seconds, which is its *heartbeat*, and holds that
//! file's lock while it runs. So another process can see that a bot is dead or frozen, which the
//! bot cannot report itself. A *round* is the games that a schedule plays in one period.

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

/// How a bot is doing, in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Condition {
    Playing,
    /// The bot is a schedule that is waiting for its next round.
    Waiting,
    /// The bot is running, but has a serious fault.
    Failing,
    /// The bot's process exists, but its heartbeat has stopped.
    Stuck,
    /// The bot has shut down by itself or after a signal, or it was killed and a later bot has
    /// replaced it.
    Ended,
    /// The bot's process is gone, and did not shut down normally.
    Dead,
    /// There is no state that can be read, so no bot is known.
    Absent,
}

/// A bot's saved state, and the condition that follows from it.
pub struct Status {
    pub condition: Condition,
    pub(super) state: State,
    /// The path of the state file.
    pub(super) file: PathBuf,
}

impl Status {
    /// A running bot that has had no heartbeat for this long counts as stuck.
    pub const SILENCE: SignedDuration = SignedDuration::from_secs(45);

    /// Returns the status of each bot that is running or dead. If there is no such bot, the list
    /// has a single status: that of the bot which ended last, or else `Absent`.
    pub fn read_all(store: &Store, silence: SignedDuration) -> Vec<Self> {
        let mut running_or_dead = Vec::new();
        let mut ended = Vec::new();
        for file in store.state_files() {
            let bot = Self::read(&file, silence);
            match bot.condition {
                Condition::Absent => {}
                Condition::Ended => ended.push(bot),
                _ => running_or_dead.push(bot),
            }
        }
        if !running_or_dead.is_empty() {
            return running_or_dead;
        }

        let last_ended = ended.into_iter().max_by_key(|bot| bot.state.heartbeat);
        vec![last_ended.unwrap_or_else(Self::absent)]
    }

    /// Returns the status of the bot whose state is in `file`. The bot counts as stuck if its last
    /// heartbeat is older than `silence`.
    pub fn read(file: &StateFile, silence: SignedDuration) -> Self {
        let process = if file.is_taken() { Process::Alive } else { Process::Gone };
        let Some(mut state) = read_state(file) else { return Self::absent() };
        if state.name.is_empty() {
            state.name.clone_from(&file.name);
        }
        let condition = condition(&state, process, clock::now(), silence);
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

    /// Returns whether this status was read from `file`.
    pub fn is_kept_in(&self, file: &StateFile) -> bool {
        self.file == file.path()
    }

    /// Returns the bot's name for display, or `None` if there is no bot.
    pub fn name(&self) -> Option<&str> {
        if self.condition == Condition::Absent { None } else { Some(&self.state.name) }
    }

    pub fn last_win(&self) -> Option<&Win> {
        self.state.last_win.as_ref()
    }

    /// Returns the most important of the bot's current faults.
    pub fn trouble(&self) -> Option<&Trouble> {
        self.state.trouble.as_ref()
    }

    /// Returns the history of the bot's latest faults, newest first.
    pub fn incidents(&self) -> impl Iterator<Item = &Incident> {
        self.state.incidents.newest_first()
    }

    /// Returns how many games the round still needs. Returns `None` if no round is being played, or
    /// the number is not known.
    pub fn games_left(&self) -> Option<u64> {
        if self.is_in_round() { self.state.games_left } else { None }
    }

    /// Returns whether the bot is running and is not waiting. Such a bot may still be failing.
    pub(super) fn is_in_round(&self) -> bool {
        self.is_running() && matches!(self.state.activity, Activity::Playing { .. })
    }

    /// Returns when a waiting schedule will continue, with a new round or a retry. Returns `None`
    /// if the bot is not waiting.
    pub fn rests_until(&self) -> Option<Timestamp> {
        match self.state.activity {
            Activity::Waiting { until } if self.is_running() => Some(until),
            _ => None,
        }
    }

    /// Returns when a schedule's next round is due, even if the bot is playing right now.
    pub fn round_due(&self) -> Option<Timestamp> {
        self.state.round_due
    }

    /// Fills in the last win from `wins`, if the bot's own state has none. The win must be on the
    /// bot's site. If there is no bot, a win on any site is used.
    pub fn fill_last_win(&mut self, wins: &LastWins) {
        if self.state.last_win.is_some() {
            return;
        }
        let win = match &self.state.site {
            Some(site) => wins.on(site),
            None if self.condition == Condition::Absent => wins.on_any_site(),
            None => None,
        };
        self.state.last_win = win.map(Win::from);
    }

    /// Fills in the last win from the `results` file, if the bot's own state has none.
    pub fn read_last_win(&mut self, results: &Path) {
        let mut wins = LastWins::default();
        if self.last_win().is_none() && results.is_file() {
            let _ = reader::read(results, |record| wins.add(&record));
        }
        self.fill_last_win(&wins);
    }

    /// Returns the object that `status --json` prints. Its fields are documented, so scripts rely
    /// on them.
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
        let has_bot = self.condition != Condition::Absent;
        let last_seen = has_bot.then(|| clock::format(self.state.heartbeat));
        json!({
            "bot": self.name(),
            "version": self.state.version,
            "state": self.condition.to_string(),
            "healthy": self.is_healthy(),
            "last_seen": last_seen,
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

/// Whether a bot's process still exists, which the lock of its state file shows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Process {
    Alive,
    Gone,
}

/// Works out a bot's condition at the time `now`. The bot is stuck if its last heartbeat is older
/// than `silence`.
fn condition(
    state: &State,
    process: Process,
    now: Timestamp,
    silence: SignedDuration,
) -> Condition {
    // The difference is negative if the clock has been set back.
    let since_heartbeat = now.duration_since(state.heartbeat).abs();
    if state.activity == Activity::Ended {
        Condition::Ended
    } else if process == Process::Gone {
        Condition::Dead
    } else if since_heartbeat > silence {
        Condition::Stuck
    } else if state.is_failing {
        Condition::Failing
    } else if matches!(state.activity, Activity::Waiting { .. }) {
        Condition::Waiting
    } else {
        Condition::Playing
    }
}

#[cfg(test)]
mod tests {
    use super::Process::{Alive, Gone};
    use super::*;

    const PLAYING: Activity = Activity::Playing {};
    const WAITING: Activity = Activity::Waiting { until: Timestamp::constant(900, 0) };

    fn state(activity: Activity) -> State {
        State { activity, ..State::default() }
    }

    /// Returns the bot's condition when `seconds` have passed since its last heartbeat.
    fn condition_after(seconds: i64, state: &State, process: Process) -> Condition {
        let now = state.heartbeat + SignedDuration::from_secs(seconds);
        condition(state, process, now, Status::SILENCE)
    }

    #[test]
    fn a_bot_with_a_recent_heartbeat_has_the_condition_that_it_has_saved() {
        let failing = State { is_failing: true, ..state(PLAYING) };
        assert_eq!(condition_after(10, &state(PLAYING), Alive), Condition::Playing);
        assert_eq!(condition_after(30, &state(WAITING), Alive), Condition::Waiting);
        assert_eq!(condition_after(10, &failing, Alive), Condition::Failing);
    }

    #[test]
    fn a_bot_whose_heartbeat_is_a_minute_in_the_past_or_the_future_is_stuck() {
        assert_eq!(condition_after(60, &state(WAITING), Alive), Condition::Stuck);
        assert_eq!(condition_after(-60, &state(PLAYING), Alive), Condition::Stuck);
    }

    #[test]
    fn a_bot_whose_process_is_gone_is_dead_unless_it_ended_normally() {
        assert_eq!(condition_after(10, &state(WAITING), Gone), Condition::Dead);
        assert_eq!(condition_after(10, &state(Activity::Ended), Gone), Condition::Ended);
    }

    #[test]
    fn only_a_bot_that_is_playing_or_waiting_is_healthy() {
        let is_healthy = |condition| Status { condition, ..Status::absent() }.is_healthy();
        assert!(is_healthy(Condition::Playing));
        assert!(is_healthy(Condition::Waiting));
        for condition in [Condition::Failing, Condition::Stuck, Condition::Dead, Condition::Ended] {
            assert!(!is_healthy(condition), "{condition}");
        }
    }
}
