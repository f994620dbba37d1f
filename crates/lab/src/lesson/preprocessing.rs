//! The forced moves' part of the story.

use lightup_core::text::count;
use lightup_core::trace::{Forced, Rule};
use lightup_core::{Board, Cell};

use super::scene::{Phase, READ, Scene};

/// After each rule has been shown once, the other forced moves share this many scenes.
const QUICK_SCENES: usize = 8;
const QUICK_SECONDS: f32 = 0.5;

/// The first use of each rule gets time to be read. The others go by several at a time.
pub fn scenes(board: &Board, forced: &[Forced]) -> Vec<Scene> {
    let at_a_time = forced.len().div_ceil(QUICK_SCENES);
    let (mut scenes, mut explained, mut room) = (Vec::<Scene>::new(), Vec::new(), 0);
    for Forced { rule, cause, lamps, crosses } in forced {
        let is_new = !explained.contains(rule);
        if is_new || room == 0 {
            scenes.push(Scene {
                seconds: if is_new { READ } else { QUICK_SECONDS },
                rule: Some(*rule as usize),
                ..Scene::new(
                    Phase::Preprocessing,
                    "Preprocessing",
                    reason(*rule, board.get(*cause)),
                )
            });
            room = if is_new { 1 } else { at_a_time };
            explained.extend(is_new.then_some(*rule));
        }
        room -= 1;
        let scene = scenes.last_mut().expect("one was just added, if there was none");
        scene.rings.push(*cause);
        scene.lamps.extend(lamps);
        scene.crosses.extend(crosses);
        if scene.rings.len() > 1 {
            let moves: Vec<String> = [(scene.lamps.len(), "lamp"), (scene.crosses.len(), "cross")]
                .into_iter()
                .filter(|(number, _)| *number > 0)
                .map(|(number, thing)| count(number, thing))
                .collect();
            scene.say =
                format!("By the same rules, the ringed cells force {}.", moves.join(" and "));
            scene.rule = None;
        }
    }
    scenes
}

fn reason(rule: Rule, cause: Option<Cell>) -> String {
    let clue = if let Some(Cell::Clue(clue)) = cause { clue } else { 0 };
    match rule {
        Rule::ClueSatisfied if clue == 0 => {
            "The ringed 0 allows no lamp, so its neighbours are crossed out.".into()
        }
        Rule::ClueSatisfied => {
            format!("The ringed {clue} has its lamps, so its other neighbours are crossed out.")
        }
        Rule::ClueNeedsAll => format!("The ringed {clue} needs a lamp on every free neighbour."),
        Rule::OnlyLighter => {
            "Only one place can still light the ringed cell, so a lamp goes there.".into()
        }
    }
}
