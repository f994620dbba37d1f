//! The last scenes of the lesson's second chapter, which show how our solver `gwo` repairs one
//! random guess.
//!
//! A guess consists of *choices* (of type `Decision`), one for each clue, and the solver applies
//! them one at a time. A choice has the lamps that the guess `proposed` around its clue, and the
//! lamps that it `held` in the end. If the proposed lamps break a rule, *repair* tries the clue's
//! other placements. If none of them works, the choice has failed, and `held` is `None`.

use lightup_core::text::count;
use lightup_core::trace::Decision;
use lightup_core::{Board, Cell, Pos, SolveOptions};

use super::guesses::Guesses;
use super::scene::{Phase, Scene, Wolf};

/// How long the lamps of a scene take to appear.
const MOTION_SECONDS: f32 = 1.5;

/// Returns the scenes that follow one example guess through its repair.
pub fn scenes(board: &Board) -> Vec<Scene> {
    let options = options_of_clear_example(board);
    let choices = first_guess(board, &options);
    let mut scenes = vec![opening(&choices)];

    let mut placed = Vec::new();
    // The lamps of the latest scene, from which the next scene's animation starts.
    let mut shown = Vec::new();
    for choice in &choices {
        let held = choice.held.clone().unwrap_or_default();
        if is_repaired(choice) {
            let title = format!("Choice {} of {}", choice.turn + 1, choices.len());
            let rings = vec![choice.at];

            let say = format!(
                "All goes well until we come to the ringed clue. It asks for {}, but {}.",
                lamps_in_words(choice.at, &choice.proposed),
                obstacle(board, &placed, choice)
            );
            let proposed = choice.proposed.clone();
            let broken = scene(&format!("{title} breaks a rule"), &say, &shown, &placed, proposed);
            scenes.push(Scene { rings: rings.clone(), ..broken });

            let say = format!(
                "So we try the clue's other ways in turn, and keep the first that holds: {}.",
                lamps_in_words(choice.at, &held)
            );
            shown = [&placed[..], &held].concat();
            let mended = scene(&format!("{title} is repaired"), &say, &placed, &shown, Vec::new());
            scenes.push(Scene { rings, ..mended });
        }
        placed.extend(held);
    }

    let unrepaired = first_guess(board, &SolveOptions { repair: false, ..options });
    let failures = unrepaired.iter().filter(|choice| choice.held.is_none()).count();
    let say = format!(
        "Now every clue is met, after one evaluation. Without repair, {} of the same guess would \
         have failed. The guess keeps its repairs, so other wolves can copy them.",
        count(failures, "choice")
    );
    scenes.push(scene("What repair has done", &say, &shown, &placed, Vec::new()));
    scenes
}

/// Returns settings whose first guess is a clear example: repair changes exactly two of its
/// choices, and no choice fails. This tries one seed after another.
fn options_of_clear_example(board: &Board) -> SolveOptions {
    let mut options =
        SolveOptions { seed: 1, repair: true, preprocess: false, ..SolveOptions::default() };
    options.design.regions = false;
    loop {
        let choices = first_guess(board, &options);
        let has_failure = choices.iter().any(|choice| choice.held.is_none());
        let repairs = choices.iter().filter(|choice| is_repaired(choice)).count();
        if repairs == 2 && !has_failure {
            return options;
        }
        options.seed += 1;
    }
}

/// Returns the choices of the solver's first random guess, in the order in which it applies them.
fn first_guess(board: &Board, options: &SolveOptions) -> Vec<Decision> {
    let mut choices = Guesses::first(board, options, 1).wolves.remove(0).candidate.decisions;
    choices.sort_by_key(|choice| choice.turn);
    choices
}

/// Returns whether the choice ended with anything other than the lamps that it proposed.
fn is_repaired(choice: &Decision) -> bool {
    choice.held.as_ref() != Some(&choice.proposed)
}

/// Returns the first scene, which shows all the proposed lamps on an empty board.
fn opening(choices: &[Decision]) -> Scene {
    let proposed = choices.iter().flat_map(|choice| choice.proposed.clone()).collect();
    let say = "The thesis scores a guess as it is. Our own solver repairs it first. Take this \
               random guess, which wishes for the dashed lamps. We make its choices one at a time.";
    let note = "We picked this guess as an example.".into();
    Scene { note, ..scene("Our addition: repair", say, &[], &[], proposed) }
}

/// Returns a scene that animates the change from the `earlier` lamps to `lamps`, and draws the
/// `proposed` lamps with dashes.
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
        ..Scene::new(Phase::Search, title, say)
    }
}

/// Describes where the lamps are around a clue, such as "lamps above and on the right".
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

/// Returns the reason why a choice's proposed lamps cannot join those that are `placed` already.
fn obstacle(board: &Board, placed: &[Pos], choice: &Decision) -> &'static str {
    let new: Vec<Pos> =
        choice.proposed.iter().copied().filter(|lamp| !placed.contains(lamp)).collect();
    let all = [placed, &new].concat();
    let shines_on_a_lamp = |lamp| board.seen_from(lamp).any(|cell| placed.contains(&cell));
    let has_too_many_lamps = |clue: Pos| {
        let beside = board.neighbours(clue).filter(|cell| all.contains(cell)).count();
        matches!(board.get(clue), Some(Cell::Clue(wanted)) if beside > wanted.into())
    };

    if new.iter().any(|&lamp| shines_on_a_lamp(lamp)) {
        "two lamps would then shine on each other"
    } else if new.iter().any(|&lamp| board.neighbours(lamp).any(has_too_many_lamps)) {
        "a clue would then have too many lamps"
    } else {
        "another clue or a dark cell could then never get its lamp"
    }
}
