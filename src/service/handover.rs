//! Which state a bot that starts goes on with, and which of those that other bots left are stale.

use std::{fs, io};

use jiff::SignedDuration;

use super::state::{Activity, State};
use crate::clock;
use crate::records::{BatchName, StateFile, Store};
use crate::run::Plan;

const STALE_AFTER: SignedDuration = SignedDuration::from_hours(30 * 24);

#[derive(Debug, thiserror::Error)]
#[error("another bot is already playing this schedule into the same results file")]
pub struct AlreadyRunning;

/// Takes this bot's own state, or else that of a stopped bot that differs only in its site or solver.
pub fn take_state(
    store: &Store,
    plan: &Plan,
    kind: &str,
) -> Result<(StateFile, State), AlreadyRunning> {
    let name = format!("{kind}-{}", plan.key);
    let mut own = StateFile::new(store, name.clone());
    let is_alike = |file: &StateFile| {
        let Some(other) = file.read::<State>() else { return false };
        let batch = other.round.map_or(other.batch, |round| round.batch);
        BatchName::parse(&batch).is_some_and(|batch| plan.key.has_puzzles_of(batch))
    };
    if !own.path().exists() {
        let mut files = store.state_files().into_iter().filter(|file| file.name.starts_with(kind));
        if let Some(alike) = files.find(|file| !file.is_taken() && is_alike(file)) {
            // If this fails, so does the first write, which says so.
            let _ = fs::rename(alike.path(), own.path());
        }
    }
    let mut copies = 1;
    while own.take().is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock) {
        if kind == "schedule" {
            return Err(AlreadyRunning);
        }
        copies += 1;
        own.name = format!("{name}-{copies}");
    }
    tidy(store, &own.name);
    let state = own.read().unwrap_or_default();
    Ok((own, state))
}

fn tidy(store: &Store, own_name: &str) {
    let others = store.state_files().into_iter().filter(|file| file.name != own_name);
    let (alive, stopped): (Vec<_>, Vec<_>) = others.partition(StateFile::is_taken);
    for mut file in stopped {
        let mut other: State = file.read().unwrap_or_default();
        let has_nothing_left = other.activity == Activity::Ended
            && other.round.is_none()
            && other.outbox.is_empty()
            && !other.trouble.is_told();
        if has_nothing_left || clock::now().duration_since(other.heartbeat) > STALE_AFTER {
            file.remove();
        } else if alive.is_empty() && other.activity != Activity::Ended {
            // It died before this bot's time, and `status` no longer fails for it.
            other.activity = Activity::Ended;
            let _ = file.write(&other);
        }
    }
}
