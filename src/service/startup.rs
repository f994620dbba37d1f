//! Chooses the state file that a starting bot continues with, and cleans up those of stopped bots.
//!
//! Several bots may share a results file, and each keeps a state file beside it. The file's name
//! consists of the bot's kind and a checksum of its settings, as in `schedule-2cc2dea5`. A running
//! bot holds its file's lock.

use std::io;

use jiff::SignedDuration;

use super::state::{Activity, BotKind, State};
use super::stored::read_state;
use crate::clock;
use crate::records::{BatchName, StateFile, Store};
use crate::run::Plan;

/// The state file of a bot that has not run for this long is deleted.
const STALE_AFTER: SignedDuration = SignedDuration::from_hours(30 * 24);

/// The error for a schedule that is started while an identical one is running.
#[derive(Debug, thiserror::Error)]
#[error("another bot is already playing this schedule with the same results file")]
pub struct AlreadyRunning;

/// Locks the state file for the bot that plays `plan`, and returns the file and its saved state.
pub fn take_state(store: &Store, plan: &Plan) -> Result<(StateFile, State), AlreadyRunning> {
    let kind = BotKind::of(plan);
    let name = format!("{kind}-{}", plan.key());
    let mut own_file = StateFile::new(store, name.clone());

    // A change of the solver's settings changes the file's name. The bot then takes over its old
    // file, so that it does not repeat a round.
    if !own_file.path().exists()
        && let Some(old_file) = find_predecessor(store, plan)
    {
        // An error can be ignored here, because the first write will fail too and log a warning.
        let _ = old_file.move_to(&own_file);
    }

    // Identical batches may run at once, and use the names `NAME-2`, `NAME-3` and so on.
    let mut number = 1;
    while own_file.take().is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock) {
        if kind == BotKind::Schedule {
            return Err(AlreadyRunning);
        }
        number += 1;
        own_file.name = format!("{name}-{number}");
    }

    clean_up_stopped_bots(store, &own_file.name);
    let state = read_state(&own_file).unwrap_or_default();
    Ok((own_file, state))
}

/// Finds the state file of a stopped bot that differs from `plan` only in the solver's settings.
fn find_predecessor(store: &Store, plan: &Plan) -> Option<StateFile> {
    store.state_files().into_iter().find(|file| {
        let is_same_kind = BotKind::of_file(file) == Some(BotKind::of(plan));
        is_same_kind && !file.is_taken() && played_same_games(file, store, plan)
    })
}

/// Returns whether the bot whose state is in `file` has played the plan's puzzles on the plan's
/// site.
fn played_same_games(file: &StateFile, store: &Store, plan: &Plan) -> bool {
    let Some(state) = read_state(file) else { return false };
    let Some(batch) = state.batch else { return false };
    if !plan.key().has_puzzles_of(batch) {
        return false;
    }

    let planned_site = &plan.key().site;
    match &state.site {
        Some(site) => site == planned_site,
        // Release 0.1.2 did not store the site in its state, so the batch's records are checked.
        None => has_games_on(store, planned_site, batch),
    }
}

/// Returns whether the results file has a game of `batch` that was played on `site`.
fn has_games_on(store: &Store, site: &str, batch: BatchName) -> bool {
    let name = batch.to_string();
    let mut has_games = false;
    let _ = store.read_site(site, |record| {
        if record.batch == name {
            has_games = true;
        }
    });
    has_games
}

/// Deletes the state files that stopped bots no longer need.
///
/// If no other bot is running, bots that were killed are also marked as ended, so that `status`
/// stops reporting a dead bot that the starting one has replaced.
fn clean_up_stopped_bots(store: &Store, own_name: &str) {
    let others = store.state_files().into_iter().filter(|file| file.name != own_name);
    let (running, stopped): (Vec<_>, Vec<_>) = others.partition(StateFile::is_taken);

    for mut file in stopped {
        let mut state = read_state(&file).unwrap_or_default();
        let was_killed = state.activity != Activity::Ended;
        if has_nothing_left_to_do(&state) || is_stale(&state) {
            file.remove();
        } else if was_killed && running.is_empty() {
            state.activity = Activity::Ended;
            let _ = file.write(&state);
        }
    }
}

/// Returns whether a bot has ended, with no schedule to continue and no notice to send.
fn has_nothing_left_to_do(state: &State) -> bool {
    let has_schedule = state.agenda.period_start.is_some();
    state.activity == Activity::Ended && !has_schedule && !state.outbox.has_more_to_send()
}

/// Returns whether a bot last ran more than [`STALE_AFTER`] ago.
fn is_stale(state: &State) -> bool {
    // The last heartbeat may be dated too early, if the clock had been set back. The start of the
    // schedule's period is a second time at which the bot is known to have run.
    let period_start = state.agenda.period_start.map(|start| start.time).unwrap_or_default();
    let last_seen = state.heartbeat.max(period_start);
    clock::now().duration_since(last_seen) > STALE_AFTER
}
