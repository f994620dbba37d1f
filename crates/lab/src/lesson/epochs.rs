//! Which epochs of a hunt are shown, and what is said of each.

use std::collections::BTreeSet;

use lightup_core::Stage;
use lightup_core::text::count;
use lightup_core::trace::radius;

use super::Depth;
use super::introduction::how_they_move;
use super::log::{Epoch, Snapshot};
use super::scene::{Phase, Scene};
use super::wolf::{Describe, rounded};

/// The epochs to show: the first of each kind and the last, and those with a new best. A brief
/// story is a film, so it fills the places that are left with other epochs.
pub fn select<'a>(epochs: Vec<&'a Epoch>, describe: Describe<'_>) -> Vec<&'a Epoch> {
    let (most, is_filled) = match describe.depth {
        Depth::Full => (7, false),
        // An encircling wolf changes much in a move, so each move needs more time.
        Depth::Brief if describe.options.encircles() => (10, true),
        Depth::Brief => (22, true),
    };
    let pack = |index: usize| &epochs[index].pack;
    let all = || 0..epochs.len();
    let firsts = [
        all().next(),
        all().find(|&index| pack(index).epoch > 0),
        all().find(|&index| pack(index).stage == Stage::Two),
        all().find(|&index| pack(index).stage == Stage::Two).and_then(|index| index.checked_sub(1)),
        all().find(|&index| pack(index).restarts > 0),
        all().last(),
    ];
    let mut shown: BTreeSet<usize> = firsts.into_iter().flatten().collect();
    let moved = || all().skip(1).filter(|&index| pack(index).epoch > 0);
    let better =
        moved().filter(|&index| pack(index).best_fitness() < pack(index - 1).best_fitness());
    let pools: [Vec<usize>; 2] = [better.collect(), moved().filter(|_| is_filled).collect()];
    for mut pool in pools {
        pool.retain(|index| !shown.contains(index));
        let wanted = pool.len().min(usize::saturating_sub(most, shown.len()));
        shown.extend((0..wanted).map(|pick| pool[pick * pool.len() / wanted]));
    }
    shown.into_iter().map(|index| epochs[index]).collect()
}

/// What has changed in a pack since the `last` one that was shown.
pub fn caption(describe: Describe<'_>, last: Option<&Snapshot>, pack: &Snapshot) -> Scene {
    let [one, many] = describe.members();
    let start = match pack.size {
        1 => "No choice is left, so one look is enough.".into(),
        size if pack.epoch > 0 => {
            format!("A new pack of {size} {many} has come to epoch {}.", pack.epoch)
        }
        size if pack.has_answer() => {
            format!("A pack of {size} {many} starts at random, and one has the answer already.")
        }
        size => format!("A pack of {size} {many} starts at random."),
    };
    let (title, say) = match last {
        None if pack.has_answer() => {
            ("A lucky start".into(), format!("A random {one} has the answer already."))
        }
        None => ("The hunt begins".into(), start),
        Some(last) if pack.stage == Stage::Two && last.stage == Stage::One => {
            let next = match (pack.size, describe.depth) {
                (1, _) => ".",
                (_, Depth::Brief) => ", and the rest is next.",
                (_, Depth::Full) => ". Now each free cell is a choice: a lamp or none.",
            };
            let say = format!("One guess's lamps stay{next} {start}");
            ("Stage two".into(), say)
        }
        Some(last) if pack.stage != last.stage => {
            ("Back to stage one".into(), "Stage two found no way to light the rest.".into())
        }
        Some(last) if pack.population != last.population => {
            ("Another pack".into(), format!("The last one found no answer. {start}"))
        }
        Some(last) => progress(describe, last, pack),
    };
    Scene::new(Phase::Hunt, title, say)
}

/// The title and the caption of an epoch in which the same pack has moved on.
fn progress(describe: Describe<'_>, last: &Snapshot, pack: &Snapshot) -> (String, String) {
    let [before, now] = [last, pack].map(|pack| rounded(pack.best_fitness()));
    let title = if now == before {
        format!("Epoch {}", pack.epoch)
    } else if last.epoch + 1 >= pack.epoch {
        format!("Epoch {}: a new best", pack.epoch)
    } else {
        format!("By epoch {}: a new best", pack.epoch)
    };
    // The epochs of a film pass too quickly for a new caption each.
    if describe.depth == Depth::Brief {
        return (title, how_they_move(describe.options));
    }

    let is_first = pack.epoch == 1 && pack.stage == Stage::One && pack.restarts == 0;
    let mut say = match pack.epoch - last.epoch {
        _ if is_first && describe.has_wolves() => {
            "When every wolf has moved once, we call that an epoch. ".into()
        }
        _ if is_first => format!("{} ", how_they_move(describe.options)),
        0 | 1 => "The pack moves. ".into(),
        later => format!("We skip {}. ", count(later - 1, "epoch")),
    };
    say += &if now < before {
        format!("The best fitness so far falls from {before} to {now}.")
    } else {
        format!("The best fitness so far is still {now}.")
    };
    if is_first && describe.has_wolves() {
        say += " Choose any wolf to see its move.";
    } else if let Some(a) = describe.a(pack).filter(|_| describe.options.encircles()) {
        say += &format!(" With a = {a:.2}, a ring reaches {:.1} cells at most.", radius(a));
    }
    (title, say)
}
