//! The encircling step, as three scenes: copy, erase and repair.

use std::collections::HashSet;

use lightup_core::Pos;
use lightup_core::text::count;
use lightup_core::trace::radius;

use super::{CHANGE_SECONDS, SlowStep};
use crate::lesson::Depth;
use crate::lesson::log::ScoredWolf;
use crate::lesson::scene::{Phase, Scene, Wolf};

impl SlowStep<'_> {
    pub(super) fn encircling(&self, rank: usize, abs_a: f32) -> Vec<Scene> {
        let leader = &self.step.before.leaders[rank];
        let failures: Vec<Pos> = leader.candidate.faults.iter().map(|&(place, _)| place).collect();
        let kept = kept_lamps(leader, &failures, radius(abs_a));
        let circles = Some((failures, radius(abs_a)));
        let copy = Wolf {
            name: self.unscored().name,
            ..self.describe.leading_wolf(&self.step.before, rank)
        };

        let copying = Scene {
            wolf: Some(copy),
            earlier_lamps: self.earlier_wolf().map(|wolf| wolf.candidate.lamps.clone()),
            ..self.copying(rank)
        };
        let erasing = Scene {
            wolf: Some(Wolf { lamps: kept.clone(), ..self.unscored() }),
            earlier_lamps: Some(leader.candidate.lamps.clone()),
            circles: circles.clone(),
            ..self.erasing(abs_a, leader.candidate.lamps.len() - kept.len())
        };
        let repairing = Scene { earlier_lamps: Some(kept), circles, ..self.repairing(rank) };
        let moving = |scene| Scene { follows: vec![rank], motion: CHANGE_SECONDS, ..scene };
        [copying, erasing, repairing].map(moving).into()
    }

    fn copying(&self, rank: usize) -> Scene {
        let leader = self.describe.leader(rank);
        let opening =
            if self.step.wins() { "Here comes the winning move" } else { "Let's follow one move" };
        let say = match self.describe.depth {
            Depth::Full => format!(
                "{opening}. The wolf forgets its own guess. It picks one of the three \
                 leaders at random, here {leader}, and copies it, failures and all."
            ),
            Depth::Brief => "A wolf moves in three steps. First it copies a leader.".into(),
        };
        Scene::new(Phase::Hunt, format!("{} copies {leader}", self.name()), say)
    }

    fn erasing(&self, abs_a: f32, erased_lamps: usize) -> Scene {
        let effect = match erased_lamps {
            0 => "This time, no lamp goes with them.".into(),
            _ => format!("That takes away {}.", count(erased_lamps, "lamp")),
        };
        let say = match self.describe.depth {
            Depth::Full => format!(
                "Next it erases the choices around each failure. How far? |A| is random, up to \
                 a = {:.2}. Here it is {abs_a:.2}, so each ring reaches 1 + 2|A| = {:.1} cells. \
                 {effect}",
                self.step.after.a,
                radius(abs_a)
            ),
            Depth::Brief => format!("Then it erases the choices around each failure. {effect}"),
        };
        let mut scene = Scene::new(Phase::Hunt, "It erases around the failures", say);
        if self.describe.depth == Depth::Full {
            scene.note = "A lamp stays if a choice outside the rings still asks for it.".into();
        }
        scene
    }

    fn repairing(&self, rank: usize) -> Scene {
        if !self.describe.options.repair {
            return Scene { title: "It guesses again in the rings".into(), ..self.check() };
        }
        let changed = format!(
            "On green is what {} did not have: {}.",
            self.describe.leader(rank),
            count(self.wolf.changed.len(), "lamp")
        );
        let say = match self.describe.depth {
            Depth::Full => format!(
                "Last, it guesses again in the rings, and repairs any choice that breaks a rule. \
                 That can spread beyond the rings. {changed}"
            ),
            Depth::Brief => "Last, it guesses again there. The new lamps stand on green.".into(),
        };
        self.scored(Scene::new(Phase::Hunt, "It guesses again, and repairs", say))
    }
}

/// The leader's lamps that some choice outside the rings asks for.
fn kept_lamps(leader: &ScoredWolf, failures: &[Pos], radius: f32) -> Vec<Pos> {
    let is_outside = |place: Pos| {
        failures.iter().all(|failure| {
            let down = failure.row.abs_diff(place.row) as f32;
            down.hypot(failure.col.abs_diff(place.col) as f32) > radius
        })
    };
    let outside = leader.candidate.decisions.iter().filter(|decision| is_outside(decision.at));
    let asked_for: HashSet<&Pos> = outside.flat_map(|decision| &decision.held).flatten().collect();
    leader.candidate.lamps.iter().copied().filter(|lamp| asked_for.contains(lamp)).collect()
}
