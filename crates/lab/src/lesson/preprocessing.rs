//! The forced moves' part of the story.

use lightup_core::text::count;
use lightup_core::trace::{Forced, Rule};
use lightup_core::{Board, Cell, Pos};

use super::scene::{Phase, Scene};

/// The first use of each rule has a scene of its own. The moves between those share one.
pub fn scenes(board: &Board, forced: &[Forced]) -> Vec<Scene> {
    let mut scenes = Vec::<Scene>::new();
    for Forced { rule, cause, lamps, crosses } in forced {
        let number = Some(*rule as usize);
        let is_new = scenes.iter().all(|scene| scene.rule != number);
        if is_new || scenes.last().is_some_and(|last| last.rule.is_some()) {
            let say = reason(*rule, board.get(*cause));
            let scene = Scene::new(Phase::Preprocessing, "Preprocessing", say);
            scenes.push(Scene { rule: number.filter(|_| is_new), ..scene });
        }
        let scene = scenes.last_mut().expect("one was just added, if there was none");
        scene.rings.push(*cause);
        scene.lamps.extend(lamps);
        scene.crosses.extend(crosses);
        if !is_new {
            let moves = moves(&scene.lamps, &scene.crosses);
            scene.say = format!("By the same rules, what is ringed forces {moves}.");
        }
    }
    scenes
}

/// All the forced moves at once.
pub fn summary(forced: &[Forced]) -> Option<Scene> {
    let lamps: Vec<Pos> = forced.iter().flat_map(|moves| moves.lamps.clone()).collect();
    let crosses: Vec<Pos> = forced.iter().flat_map(|moves| moves.crosses.clone()).collect();
    let say = format!("Before any guess, simple rules force {}.", moves(&lamps, &crosses));
    let scene = Scene { lamps, crosses, ..Scene::new(Phase::Preprocessing, "Preprocessing", say) };
    (!forced.is_empty()).then_some(scene)
}

/// Light hides a cross, so beside lamps they are not counted.
fn moves(lamps: &[Pos], crosses: &[Pos]) -> String {
    match (lamps.len(), crosses.len()) {
        (0, crosses) => count(crosses, "cross"),
        (lamps, _) => count(lamps, "lamp"),
    }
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
