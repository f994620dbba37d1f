//! Checks that a restarted bot would know what the running bot knows, from the results file alone.
//!
//! The *agenda* is the state from which the bot decides what to play. The running bot updates its
//! *live* agenda as each game ends. A restarted bot *replays* the records into a new agenda.

use std::sync::Arc;

use crate::clock::Now;
use crate::records::Record;
use crate::run::agenda::{Agenda, Event, Round, SavedAgenda, SavedParts};
use crate::run::{History, Plan};

/// If `event` is the end of a game, replays the records and compares the result with the `live`
/// agenda. An error describes the difference.
///
/// Returns `None` for any other event, and when the two agendas are not expected to agree.
pub fn compare_with_replay(
    event: Event<'_>,
    live: &Agenda,
    plan: &Arc<Plan>,
) -> Option<Result<(), String>> {
    let Event::GameEnded(game) = event else { return None };
    // The file lacks a record that could not be saved. A run without `--resume` ignores old ones.
    if game.saved_parts == SavedParts::NoRecord || !plan.resumes() {
        return None;
    }

    let now = Now::read();
    let batch = live.round()?.batch;
    let saved = SavedAgenda { round: Some(Round::new(batch)), ..SavedAgenda::default() };
    let mut replayed = Agenda::new(plan.clone(), saved, now);
    let history = History::read(plan, Some(batch), plan.levels()).unwrap();
    replayed.apply(Event::Prepared { levels: &[], history: &history }, now);

    Some(compare(&replayed, live, game.record, now))
}

/// Compares the game counts and the ledgers of two agendas. If the site refused the bot in the
/// latest game, it also compares what they know of that refusal.
fn compare(replayed: &Agenda, live: &Agenda, latest_game: &Record, now: Now) -> Result<(), String> {
    let replayed_counts = &replayed.round().unwrap().counted;
    let live_counts = &live.round().unwrap().counted;
    if replayed_counts != live_counts {
        return Err(format!("the replay counts {replayed_counts:?}, not {live_counts:?}"));
    }

    let replayed_ledger = replayed.ledger(now);
    let live_ledger = live.ledger(now);
    if !replayed_ledger.has_same_entries(&live_ledger) {
        return Err(format!("the replay has {replayed_ledger:?}, not {live_ledger:?}"));
    }

    // The records do not say whether a refusal was lifted, so only its time is compared.
    let refused_at = |agenda: &Agenda| agenda.refusal().map(|refusal| refusal.dated);
    if latest_game.refused && refused_at(replayed) != refused_at(live) {
        return Err(format!("the replay has {:?}, not {:?}", replayed.refusal(), live.refusal()));
    }
    Ok(())
}
