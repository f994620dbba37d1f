//! The scenes that show preprocessing: the moves that three simple rules force before any search.
//!
//! A forced move places lamps, or crosses out cells that cannot have a lamp.

use lightup_core::text::count;
use lightup_core::trace::{Forced, Rule};
use lightup_core::{Board, Cell};

use super::scene::{Panel, Phase, Scene};

/// How long one forced move takes to appear.
const MOVE_SECONDS: f32 = 0.35;
/// The longest that the moves of one scene may take together.
const MAX_MOTION_SECONDS: f32 = 4.0;
/// After the rules are explained, the remaining moves are split into scenes of this many moves, so
/// that a presenter can pause between them.
const MOVES_IN_A_SCENE: usize = 40;
/// If the remaining moves would need more scenes than this, each scene gets more moves instead.
const MAX_LATER_SCENES: usize = 7;

/// Returns scenes that play all the forced moves in order. Whenever a rule is used for the first
/// time, the scene ends on that move, and its caption explains the rule.
pub fn scenes(board: &Board, forced: &[Forced]) -> Vec<Scene> {
    let mut scenes = Vec::new();
    let mut start = 0;
    let mut known_rules = Vec::new();
    for (index, next) in forced.iter().enumerate() {
        if known_rules.contains(&next.rule) {
            continue;
        }
        known_rules.push(next.rule);
        let title = format!("Preprocessing: rule {}", next.rule as usize + 1);
        let say = reason(next.rule, board.get(next.cause));
        scenes.push(scene_of_moves(&forced[start..=index], title, say));
        start = index + 1;
    }

    let rest = &forced[start..];
    let moves_per_scene = MOVES_IN_A_SCENE.max(rest.len().div_ceil(MAX_LATER_SCENES));
    for moves in rest.chunks(moves_per_scene) {
        let say = "One forced move leads to the next. We keep applying the rules until none of \
                   them changes anything.";
        let mut scene = scene_of_moves(moves, "Preprocessing: the rules go on", say);
        // If several scenes repeat this caption, they need no extra time for reading it.
        if rest.len() > MOVES_IN_A_SCENE {
            scene.seconds = scene.motion;
        }
        scenes.push(scene);
    }
    scenes
}

/// Returns the scene for the solver `thesis` with preprocessing turned off, when it still crosses
/// out the neighbours of each clue 0. Returns `None` if no move was forced.
pub fn around_zeros(forced: &[Forced]) -> Option<Scene> {
    if forced.is_empty() {
        return None;
    }
    let say = "Even without preprocessing, the thesis crosses out the neighbours of every 0.";
    Some(scene_of_moves(forced, "No lamp beside a 0", say))
}

/// Returns one short scene that plays all the forced moves, or `None` if there are none.
pub fn summary(forced: &[Forced]) -> Option<Scene> {
    if forced.is_empty() {
        return None;
    }
    let lamps: usize = forced.iter().map(|moves| moves.lamps.len()).sum();
    let crosses: usize = forced.iter().map(|moves| moves.crosses.len()).sum();
    // Crosses on lit cells are not drawn, so with lamps the count would not match the picture.
    let result = if lamps > 0 {
        format!("place {}", count(lamps, "lamp"))
    } else {
        format!("cross out {}", count(crosses, "cell"))
    };
    let scene = scene_of_moves(
        forced,
        "Preprocessing",
        format!("Before any guess, simple rules {result}."),
    );
    Some(Scene { seconds: scene.motion + 1.0, ..scene })
}

/// Returns a scene that plays these moves one after another, and then leaves time for reading.
fn scene_of_moves(moves: &[Forced], title: impl Into<String>, say: impl Into<String>) -> Scene {
    let motion = MAX_MOTION_SECONDS.min(moves.len() as f32 * MOVE_SECONDS);
    let still = Scene::new(Phase::Preprocessing, title, say);
    let seconds = still.seconds + motion;
    Scene { forced: moves.into(), panel: Panel::Rules, motion, seconds, ..still }
}

/// Returns the caption that explains a rule. `cause` is the clue or cell that forced the move.
fn reason(rule: Rule, cause: Option<Cell>) -> String {
    let clue = if let Some(Cell::Clue(clue)) = cause { clue } else { 0 };
    match rule {
        Rule::ClueSatisfied if clue == 0 => {
            "A 0 allows no lamp beside it, so we cross out its neighbours.".into()
        }
        Rule::ClueSatisfied => {
            format!("Now a {clue} has all its lamps, so we cross out its other neighbours.")
        }
        Rule::ClueNeedsAll => {
            format!("Now a {clue} has no choice left: every free cell beside it must get a lamp.")
        }
        Rule::OnlyLighter => {
            "Now a dark cell can be lit from only one place, so a lamp goes there.".into()
        }
    }
}
