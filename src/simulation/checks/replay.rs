//! A bot that is started again must know what this one knows, from the results file alone.

use std::sync::Arc;

use crate::clock::Now;
use crate::run::agenda::{Agenda, Event, Kept, Round, SavedAgenda};
use crate::run::{History, Plan};

/// After a game, reads the records into a new agenda and compares that with the `live` one. It gives
/// `None` for any other event, and where the live agenda was not meant to know all the records.
pub fn replay(event: Event<'_>, live: &Agenda, plan: &Arc<Plan>) -> Option<Result<(), String>> {
    let Event::GameEnded(game) = event else { return None };
    if game.kept == Kept::NoRecord || !plan.resumes() {
        return None;
    }
    let now = Now::read();
    let live_round = live.round()?;
    let saved = SavedAgenda { round: Some(Round::new(live_round.batch)), ..SavedAgenda::default() };
    let mut replayed = Agenda::new(plan.clone(), saved, now);
    let history = History::read(plan, Some(live_round.batch), plan.levels()).unwrap();
    replayed.apply(Event::Prepared { levels: &[], history: &history }, now);

    let counted = &replayed.round()?.counted;
    // The records cannot tell that a block was lifted, so only its time is compared.
    let refused_at = |agenda: &Agenda| agenda.refusal().map(|refusal| refusal.dated);
    Some(if *counted != live_round.counted {
        Err(format!("the records count {counted:?}, and the agenda {:?}", live_round.counted))
    } else if !replayed.ledger(now).has_same_entries(&live.ledger(now)) {
        Err(format!("the records give {:?}, and not {:?}", replayed.ledger(now), live.ledger(now)))
    } else if game.record.refused && refused_at(&replayed) != refused_at(live) {
        Err(format!("the records give {:?}, and not {:?}", replayed.refusal(), live.refusal()))
    } else {
        Ok(())
    })
}
