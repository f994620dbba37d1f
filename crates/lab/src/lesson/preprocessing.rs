//! The forced moves' part of the story.

use lightup_core::text::count;
use lightup_core::trace::{Forced, Rule};
use lightup_core::{Board, Cell};

use super::scene::{Panel, Phase, Scene};

/// How long one forced move takes to appear, and how long all those of a scene may take.
const MOVE_SECONDS: f32 = 0.35;
const MAX_MOTION: f32 = 4.0;
/// The moves after the last new rule are spread over several scenes, so that a presenter can pause.
const MOVES_IN_A_SCENE: usize = 40;
const MAX_LATER_SCENES: usize = 7;

/// The moves, rule by rule: a scene ends on the first use of each rule, and explains it.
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
        scenes.push(playing(&forced[start..=index], title, say));
        start = index + 1;
    }

    let rest = &forced[start..];
    for moves in rest.chunks(MOVES_IN_A_SCENE.max(rest.len().div_ceil(MAX_LATER_SCENES))) {
        let say = "One forced move leads to the next. We keep applying the rules until none of \
                   them changes anything.";
        let scene = playing(moves, "Preprocessing: the rules go on", say);
        // Its caption is the same each time, so it needs no time to be read.
        let seconds = if rest.len() > MOVES_IN_A_SCENE { scene.motion } else { scene.seconds };
        scenes.push(Scene { seconds, ..scene });
    }
    scenes
}

/// All that `thesis` does without its preprocessing.
pub fn around_zeros(forced: &[Forced]) -> Option<Scene> {
    let say = "Even without preprocessing, the thesis crosses out the neighbours of every 0.";
    (!forced.is_empty()).then(|| playing(forced, "No lamp beside a 0", say))
}

/// All the forced moves in one scene.
pub fn summary(forced: &[Forced]) -> Option<Scene> {
    let lamps: usize = forced.iter().map(|moves| moves.lamps.len()).sum();
    let crosses: usize = forced.iter().map(|moves| moves.crosses.len()).sum();
    // Light hides a cross, so beside lamps they are not counted.
    let result = if lamps > 0 {
        format!("place {}", count(lamps, "lamp"))
    } else {
        format!("cross out {}", count(crosses, "cell"))
    };
    let scene =
        playing(forced, "Preprocessing", format!("Before any guess, simple rules {result}."));
    (!forced.is_empty()).then_some(Scene { seconds: scene.motion + 1.0, ..scene })
}

fn playing(moves: &[Forced], title: impl Into<String>, say: impl Into<String>) -> Scene {
    let motion = MAX_MOTION.min(moves.len() as f32 * MOVE_SECONDS);
    let still = Scene::new(Phase::Preprocessing, title, say);
    let seconds = still.seconds + motion;
    Scene { forced: moves.into(), panel: Panel::Rules, motion, seconds, ..still }
}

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
