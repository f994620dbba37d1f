//! Which state a bot that starts goes on with, and which of those that other bots left are stale.

use std::io;

use jiff::SignedDuration;

use super::state::{Activity, BotKind, State};
use super::stored::read_state;
use crate::clock;
use crate::records::{BatchName, StateFile, Store};
use crate::run::Plan;

const STALE_AFTER: SignedDuration = SignedDuration::from_hours(30 * 24);

#[derive(Debug, thiserror::Error)]
#[error("another bot is already playing this schedule into the same results file")]
pub struct AlreadyRunning;

/// Takes this bot's own state, or else that of a stopped bot that differs only in its solver.
pub fn take_state(store: &Store, plan: &Plan) -> Result<(StateFile, State), AlreadyRunning> {
    let kind = BotKind::of(plan);
    let name = format!("{kind}-{}", plan.key());
    let mut own = StateFile::new(store, name.clone());
    if !own.path().exists() {
        let mut files = store.state_files().into_iter();
        if let Some(alike) = files.find(|file| is_of_same_games(file, store, plan)) {
            // If this fails, so does the first write, which says so.
            let _ = alike.move_to(&own);
        }
    }
    let mut copies = 1;
    while own.take().is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock) {
        if kind == BotKind::Schedule {
            return Err(AlreadyRunning);
        }
        copies += 1;
        own.name = format!("{name}-{copies}");
    }
    tidy(store, &own.name);
    let state = read_state(&own).unwrap_or_default();
    Ok((own, state))
}

/// Whether a stopped bot of the same kind has played the same levels on the same site.
fn is_of_same_games(file: &StateFile, store: &Store, plan: &Plan) -> bool {
    if !file.name.starts_with(&BotKind::of(plan).to_string()) || file.is_taken() {
        return false;
    }
    let Some(State { site, batch: Some(batch), .. }) = read_state(file) else { return false };
    let own_site = &plan.key().site;
    plan.key().has_puzzles_of(batch)
        && site.map_or_else(|| has_games_on(store, own_site, batch), |site| site == *own_site)
}

/// Release 0.1.2 did not store its site, so that is looked up in the records of its round.
fn has_games_on(store: &Store, site: &str, batch: BatchName) -> bool {
    let name = batch.to_string();
    let mut has_games = false;
    let _ = store.read_site(site, |record| has_games |= record.batch == name);
    has_games
}

fn tidy(store: &Store, own_name: &str) {
    let others = store.state_files().into_iter().filter(|file| file.name != own_name);
    let (alive, stopped): (Vec<_>, Vec<_>) = others.partition(StateFile::is_taken);
    for mut file in stopped {
        let mut other = read_state(&file).unwrap_or_default();
        let has_nothing_left = other.activity == Activity::Ended
            && other.agenda.period_start.is_none()
            && !other.outbox.has_debts();
        // Its last heartbeat may have come while the clock was set back.
        let period_start = other.agenda.period_start.map(|start| start.time);
        let last_seen = other.heartbeat.max(period_start.unwrap_or_default());
        if has_nothing_left || clock::now().duration_since(last_seen) > STALE_AFTER {
            file.remove();
        } else if alive.is_empty() && other.activity != Activity::Ended {
            // It died before this bot's time, and `status` no longer fails for it.
            other.activity = Activity::Ended;
            let _ = file.write(&other);
        }
    }
}
