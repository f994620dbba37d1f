//! The end of the second chapter: how our solver repairs one random guess, choice by choice.

use lightup_core::text::count;
use lightup_core::trace::Decision;
use lightup_core::{Board, Cell, Pos, SolveOptions};

use super::guesses::Guesses;
use super::scene::{Phase, Scene, Wolf};

const MOTION_SECONDS: f32 = 1.5;

/// The scenes for the first guess of `gwo` that repair changes twice, and that has no failure then.
pub fn scenes(board: &Board) -> Vec<Scene> {
    let is_clear = |choices: &[Decision]| {
        choices.iter().all(|choice| choice.held.is_some())
            && choices.iter().filter(|choice| is_repaired(choice)).count() == 2
    };
    let seed = (1..).find(|&seed| is_clear(&guess(board, seed, true))).expect("seeds have no end");
    let choices = guess(board, seed, true);

    let wishes = choices.iter().flat_map(|choice| choice.proposed.clone()).collect();
    let say = "The thesis scores a guess as it is. Our own solver repairs it first. Take this \
               random guess, which wishes for the dashed lamps. We make its choices one at a time.";
    let mut scenes = vec![scene("Our addition: repair", say, &[], &[], wishes)];
    scenes[0].note = "We picked this guess as an example.".into();
    // The lamps that have been placed, and those of them that the last scene showed.
    let mut lamps = Vec::new();
    let mut shown = Vec::new();
    for choice in &choices {
        let held = choice.held.clone().unwrap_or_default();
        if !is_repaired(choice) {
            lamps.extend(held);
            continue;
        }
        let title = format!("Choice {} of {}", choice.turn + 1, choices.len());
        let say = format!(
            "All goes well until we come to the ringed clue. It asks for {}, but {}.",
            lamps_in_words(choice.at, &choice.proposed),
            obstacle(board, &lamps, choice)
        );
        let broken =
            scene(&format!("{title} breaks a rule"), &say, &shown, &lamps, choice.proposed.clone());

        shown = [&lamps[..], &held].concat();
        let say = format!(
            "So we try the clue's other ways in turn, and keep the first that holds: {}.",
            lamps_in_words(choice.at, &held)
        );
        let repaired = scene(&format!("{title} is repaired"), &say, &lamps, &shown, Vec::new());
        scenes.extend([broken, repaired].map(|scene| Scene { rings: vec![choice.at], ..scene }));
        lamps.extend(held);
    }

    let failures = guess(board, seed, false).iter().filter(|choice| choice.held.is_none()).count();
    let say = format!(
        "Now every clue is met, after one evaluation. Without repair, {} of the same guess would \
         have failed. The guess keeps its repairs, so other wolves can copy them.",
        count(failures, "choice")
    );
    scenes.push(scene("What repair has done", &say, &shown, &lamps, Vec::new()));
    scenes
}

/// The choices of the first random guess with this seed, in the order in which they are made.
fn guess(board: &Board, seed: u64, repair: bool) -> Vec<Decision> {
    let mut options = SolveOptions { seed, repair, preprocess: false, ..SolveOptions::default() };
    options.design.regions = false;
    let mut choices = Guesses::first(board, &options, 1).wolves.remove(0).candidate.decisions;
    choices.sort_by_key(|choice| choice.turn);
    choices
}

fn is_repaired(choice: &Decision) -> bool {
    choice.held.as_ref() != Some(&choice.proposed)
}

/// A scene in which the `earlier` lamps become these `lamps`.
fn scene(title: &str, say: &str, earlier: &[Pos], lamps: &[Pos], proposed: Vec<Pos>) -> Scene {
    let wolf = Wolf {
        name: "one guess".into(),
        lamps: lamps.into(),
        changed: lamps.iter().copied().filter(|lamp| !earlier.contains(lamp)).collect(),
        proposed,
        ..Wolf::default()
    };
    Scene {
        wolf: Some(wolf),
        earlier_lamps: Some(earlier.into()),
        motion: MOTION_SECONDS,
        ..Scene::new(Phase::Hunt, title, say)
    }
}

/// Such as `lamps above and on the right`.
fn lamps_in_words(clue: Pos, lamps: &[Pos]) -> String {
    let side = |lamp: &Pos| {
        if lamp.row < clue.row {
            "above"
        } else if lamp.row > clue.row {
            "below"
        } else if lamp.col < clue.col {
            "on the left"
        } else {
            "on the right"
        }
    };
    let sides: Vec<&str> = lamps.iter().map(side).collect();
    match sides[..] {
        [] => "no lamp".into(),
        [side] => format!("a lamp {side}"),
        _ => format!("lamps {}", sides.join(" and ")),
    }
}

/// Why a choice cannot be made beside these lamps.
fn obstacle(board: &Board, lamps: &[Pos], choice: &Decision) -> &'static str {
    let new = || choice.proposed.iter().copied().filter(|lamp| !lamps.contains(lamp));
    let all: Vec<Pos> = lamps.iter().copied().chain(new()).collect();
    let is_overfull = |clue: Pos| {
        let beside = board.neighbours(clue).filter(|cell| all.contains(cell)).count();
        matches!(board.get(clue), Some(Cell::Clue(wanted)) if beside > wanted.into())
    };
    if new().any(|lamp| board.seen_from(lamp).any(|cell| lamps.contains(&cell))) {
        "two lamps would then shine on each other"
    } else if new().any(|lamp| board.neighbours(lamp).any(is_overfull)) {
        "a clue would then have too many lamps"
    } else {
        "another clue or a dark cell could then never get its lamp"
    }
}
