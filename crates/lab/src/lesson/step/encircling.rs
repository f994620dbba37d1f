//! The three scenes that explain one move with the encircling step: copy, erase and repair.
//!
//! A wolf (one guess) copies one of the three best wolves, its leaders. Then it erases its choices
//! of lamps within a ring around each of that leader's failures. Last, it guesses again there, and
//! repairs any choice that breaks a rule. A random number |A| sets the radius of the rings.

use std::collections::HashSet;

use lightup_core::Pos;
use lightup_core::text::count;
use lightup_core::trace::radius;

use super::{CHANGE_SECONDS, MoveScenes};
use crate::lesson::Depth;
use crate::lesson::scene::{Circles, Phase, Scene, Wolf};
use crate::lesson::snapshot::ScoredWolf;

impl MoveScenes<'_> {
    /// Returns the three scenes for a move that copies the leader of this `rank`.
    pub(super) fn encircling(&self, rank: usize, abs_a: f32) -> Vec<Scene> {
        let leader = &self.wolf_move.before.leaders[rank];
        let failures = leader.candidate.faults.iter().map(|&(place, _)| place).collect();
        let circles = Circles { centres: failures, radius: radius(abs_a) };
        let kept = kept_lamps(leader, &circles);

        let copy = Wolf {
            name: self.blank_wolf().name,
            ..self.describer.leading_wolf(&self.wolf_move.before, rank)
        };
        let copying = Scene {
            wolf: Some(copy),
            earlier_lamps: self.earlier_wolf().map(|wolf| wolf.candidate.lamps.clone()),
            ..self.copying(rank)
        };
        let erasing = Scene {
            wolf: Some(Wolf { lamps: kept.clone(), ..self.blank_wolf() }),
            earlier_lamps: Some(leader.candidate.lamps.clone()),
            circles: Some(circles.clone()),
            ..self.erasing(abs_a, leader.candidate.lamps.len() - kept.len())
        };
        let repairing =
            Scene { earlier_lamps: Some(kept), circles: Some(circles), ..self.repairing(rank) };

        let mut scenes = vec![copying, erasing, repairing];
        for scene in &mut scenes {
            scene.follows = vec![rank];
            scene.motion = CHANGE_SECONDS;
        }
        scenes
    }

    /// Returns a scene with the words for the copying.
    fn copying(&self, rank: usize) -> Scene {
        let leader = self.describer.leader_name(rank);
        let opening = if self.wolf_move.wins() {
            "Here comes the winning move"
        } else {
            "Let's follow one move"
        };
        let say = match self.describer.depth {
            Depth::Full => format!(
                "{opening}. The wolf forgets its own guess. It picks one of the three \
                 leaders at random, here {leader}, and copies it, failures and all."
            ),
            Depth::Brief => "A wolf moves in three steps. First it copies a leader.".into(),
        };
        Scene::new(Phase::Search, format!("{} copies {leader}", self.name()), say)
    }

    /// Returns a scene with the words for the erasing.
    fn erasing(&self, abs_a: f32, erased_lamps: usize) -> Scene {
        let effect = match erased_lamps {
            0 => "This time, no lamp goes with them.".into(),
            _ => format!("That takes away {}.", count(erased_lamps, "lamp")),
        };
        let say = match self.describer.depth {
            Depth::Full => format!(
                "Next it erases the choices around each failure. How far? |A| is random, up to \
                 a = {:.2}. Here it is {abs_a:.2}, so each ring reaches 1 + 2|A| = {:.1} cells. \
                 {effect}",
                self.wolf_move.after.a,
                radius(abs_a)
            ),
            Depth::Brief => format!("Then it erases the choices around each failure. {effect}"),
        };
        let mut scene = Scene::new(Phase::Search, "It erases around the failures", say);
        if self.describer.depth == Depth::Full {
            scene.note = "A lamp stays if a choice outside the rings still asks for it.".into();
        }
        scene
    }

    /// Returns a scene with the finished wolf, and the words for its new guesses and their repair.
    fn repairing(&self, rank: usize) -> Scene {
        if !self.describer.options.repair {
            return Scene {
                title: "It guesses again in the rings".into(),
                ..self.check_without_repair()
            };
        }
        let changed = format!(
            "On green is what {} did not have: {}.",
            self.describer.leader_name(rank),
            count(self.wolf.changed.len(), "lamp")
        );
        let say = match self.describer.depth {
            Depth::Full => format!(
                "Last, it guesses again in the rings, and repairs any choice that breaks a rule. \
                 That can spread beyond the rings. {changed}"
            ),
            Depth::Brief => "Last, it guesses again there. The new lamps stand on green.".into(),
        };
        self.with_moved_wolf(Scene::new(Phase::Search, "It guesses again, and repairs", say))
    }
}

/// Returns the leader's lamps that survive the erasing. A lamp survives if it belongs to a choice
/// whose clue or cell lies outside all the circles.
fn kept_lamps(leader: &ScoredWolf, circles: &Circles) -> Vec<Pos> {
    let mut still_wanted: HashSet<&Pos> = HashSet::new();
    for decision in &leader.candidate.decisions {
        let is_outside =
            circles.centres.iter().all(|&centre| distance(centre, decision.at) > circles.radius);
        if is_outside && let Some(lamps) = &decision.held {
            still_wanted.extend(lamps);
        }
    }
    leader.candidate.lamps.iter().copied().filter(|lamp| still_wanted.contains(lamp)).collect()
}

/// Returns the straight-line distance between two cells.
fn distance(one: Pos, other: Pos) -> f32 {
    let rows = one.row.abs_diff(other.row) as f32;
    let columns = one.col.abs_diff(other.col) as f32;
    rows.hypot(columns)
}
