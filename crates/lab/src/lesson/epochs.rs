//! Selects the epochs of a search that a story shows, and writes the caption of each.
//!
//! In an epoch, every wolf (guess) of the pack moves once. Epoch 0 is the pack's random start. A
//! search can have thousands of epochs, so a story shows only a few. Stage one of a search places
//! the lamps around the clues, and stage two lights the rest of the board. A full story is for the
//! lesson's page, and a brief one plays by itself over a real game.

use std::collections::BTreeSet;

use lightup_core::Stage;
use lightup_core::text::count;
use lightup_core::trace::radius;

use super::Depth;
use super::introduction::how_wolves_move;
use super::scene::{Phase, Scene};
use super::snapshot::{Epoch, Snapshot};
use super::wolf::{Describer, rounded};

/// Returns the epochs to show, in their order.
///
/// The turning points of the search are always shown. Any room that is left goes to epochs that
/// improve the best fitness. A brief story is one continuous animation, so it also fills up with
/// ordinary epochs.
pub fn select<'a>(epochs: Vec<&'a Epoch>, describer: Describer<'_>) -> Vec<&'a Epoch> {
    let limit = match describer.depth {
        Depth::Full => 7,
        // The encircling step changes many lamps in one move, so each epoch needs more time.
        Depth::Brief if describer.options.encircles() => 10,
        Depth::Brief => 22,
    };
    let packs: Vec<&Snapshot> = epochs.iter().map(|epoch| &epoch.pack).collect();
    let with_moves: Vec<usize> = (1..packs.len()).filter(|&index| packs[index].epoch > 0).collect();
    let improves = |&index: &usize| packs[index].best_fitness() < packs[index - 1].best_fitness();
    let improving: Vec<usize> = with_moves.iter().copied().filter(improves).collect();

    let mut shown = turning_points(&packs);
    add_evenly(&mut shown, improving, limit);
    if describer.depth == Depth::Brief {
        add_evenly(&mut shown, with_moves, limit);
    }
    shown.into_iter().map(|index| epochs[index]).collect()
}

/// Returns the indices of the epochs that every story shows: the first and the last, the first with
/// moves, the first after a restart, and the two on either side of the change to stage two.
fn turning_points(packs: &[&Snapshot]) -> BTreeSet<usize> {
    let mut indices = BTreeSet::new();
    if packs.is_empty() {
        return indices;
    }
    indices.insert(0);
    indices.insert(packs.len() - 1);
    indices.extend(packs.iter().position(|pack| pack.epoch > 0));
    indices.extend(packs.iter().position(|pack| pack.restarts > 0));
    if let Some(start_of_stage_two) = packs.iter().position(|pack| pack.stage == Stage::Two) {
        indices.insert(start_of_stage_two);
        indices.insert(start_of_stage_two.saturating_sub(1));
    }
    indices
}

/// Adds evenly spaced `candidates` to `shown`, until that has `limit` items or none are left.
fn add_evenly(shown: &mut BTreeSet<usize>, mut candidates: Vec<usize>, limit: usize) {
    candidates.retain(|index| !shown.contains(index));
    let room = limit.saturating_sub(shown.len());
    let picks = room.min(candidates.len());
    for pick in 0..picks {
        shown.insert(candidates[pick * candidates.len() / picks]);
    }
}

/// Returns a scene whose caption says how `pack` differs from the `previous` pack that was shown.
/// `previous` is `None` for the first pack of a story.
pub fn caption(describer: Describer<'_>, previous: Option<&Snapshot>, pack: &Snapshot) -> Scene {
    let new_pack = new_pack_sentence(describer, pack);
    let Some(previous) = previous else {
        if pack.has_answer() {
            let say = format!("A random {} has the answer already.", describer.member_noun());
            return Scene::new(Phase::Search, "A lucky start", say);
        }
        return Scene::new(Phase::Search, "The search begins", new_pack);
    };

    if previous.stage == Stage::One && pack.stage == Stage::Two {
        let next = match (pack.size, describer.depth) {
            (1, _) => ".",
            (_, Depth::Brief) => ", and the rest is next.",
            (_, Depth::Full) => ". Now each free cell is a choice: a lamp or none.",
        };
        Scene::new(Phase::Search, "Stage two", format!("One guess's lamps stay{next} {new_pack}"))
    } else if previous.stage == Stage::Two && pack.stage == Stage::One {
        let say = "Stage two found no way to light the rest.";
        Scene::new(Phase::Search, "Back to stage one", say)
    } else if previous.pack_number != pack.pack_number {
        let say = format!("The last one found no answer. {new_pack}");
        Scene::new(Phase::Search, "Another pack", say)
    } else {
        let say = match describer.depth {
            Depth::Full => progress_caption(describer, previous, pack),
            // The epochs of a brief story pass too quickly for each to have its own caption.
            Depth::Brief => how_wolves_move(describer.options),
        };
        Scene::new(Phase::Search, progress_title(previous, pack), say)
    }
}

/// Returns the sentence that introduces a pack which the audience has not seen before.
fn new_pack_sentence(describer: Describer<'_>, pack: &Snapshot) -> String {
    let size = pack.size;
    let members = describer.members_noun();
    if size == 1 {
        "No choice is left, so one look is enough.".into()
    } else if pack.epoch > 0 {
        format!("A new pack of {size} {members} has come to epoch {}.", pack.epoch)
    } else if pack.has_answer() {
        format!("A pack of {size} {members} starts at random, and one has the answer already.")
    } else {
        format!("A pack of {size} {members} starts at random.")
    }
}

/// Returns the title for a later epoch of the pack that was shown last.
fn progress_title(previous: &Snapshot, pack: &Snapshot) -> String {
    let has_skipped_epochs = pack.epoch > previous.epoch + 1;
    if rounded(pack.best_fitness()) == rounded(previous.best_fitness()) {
        format!("Epoch {}", pack.epoch)
    } else if has_skipped_epochs {
        format!("By epoch {}: a new best", pack.epoch)
    } else {
        format!("Epoch {}: a new best", pack.epoch)
    }
}

/// Returns a full story's caption for a later epoch of the pack that was shown last.
fn progress_caption(describer: Describer<'_>, previous: &Snapshot, pack: &Snapshot) -> String {
    let is_first_epoch = pack.epoch == 1 && pack.stage == Stage::One && pack.restarts == 0;
    let introduces_epochs = is_first_epoch && describer.has_wolves();
    let skipped_epochs = (pack.epoch - previous.epoch).saturating_sub(1);
    let mut sentences: Vec<String> = Vec::new();

    sentences.push(if introduces_epochs {
        "When every wolf has moved once, we call that an epoch.".into()
    } else if is_first_epoch {
        how_wolves_move(describer.options)
    } else if skipped_epochs == 0 {
        "The pack moves.".into()
    } else {
        format!("We skip {}.", count(skipped_epochs, "epoch"))
    });

    let before = rounded(previous.best_fitness());
    let now = rounded(pack.best_fitness());
    sentences.push(if now < before {
        format!("The best fitness so far falls from {before} to {now}.")
    } else {
        format!("The best fitness so far is still {now}.")
    });

    if introduces_epochs {
        sentences.push("Choose any wolf to see its move.".into());
    } else if describer.options.encircles()
        && let Some(a) = describer.a_to_show(pack)
    {
        sentences.push(format!("With a = {a:.2}, a ring reaches {:.1} cells at most.", radius(a)));
    }
    sentences.join(" ")
}
