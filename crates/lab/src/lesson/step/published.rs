//! The scenes that explain one move with the published step, which the solver `thesis` uses.
//!
//! A wolf (one guess) has a number, or coordinate, for each clue or cell. Each of the three best
//! wolves, the leaders, *pulls* that number to a new value. The mean of the pulls is rounded to a
//! count of steps through the list of *ways* to place lamps there, and the count wraps around at
//! the end of the list. The scenes work this out for one coordinate.

use lightup_core::text::count;
use lightup_core::trace::{Move, steps_around};

use super::MoveScenes;
use crate::lesson::Depth;
use crate::lesson::scene::{Panel, Phase, Pulls, READING_SECONDS, Scene, Wolf};
use crate::lesson::snapshot::ScoredWolf;

/// How long the drawing of the pulls, or of the wrapping, takes to build up.
const MOTION_SECONDS: f32 = 3.0;
/// A note that explains why a count of steps can differ from the number that it lands on.
const STEPS_NOTE: &str = "Steps are not numbers: in the list 1, 2, one step leads to 2, and two steps back \
                    to 1. So even leaders who agree can send a wolf elsewhere.";

/// Returns the caption that explains how the mean of the pulls becomes the number `to`.
fn wrapping_caption(Pulls { mean, steps, .. }: &Pulls, to: u8) -> String {
    // Two decimals could make a mean just below a half look like one that rounds up.
    let decimals = if format!("{mean:.2}").ends_with(".50") { 4 } else { 2 };
    let size = format!("{:.decimals$}", mean.abs());
    let rounding = if *mean < 0.0 {
        format!("The mean is −{size}. We drop the minus sign, and round to {steps}")
    } else {
        format!("The mean is {size}. We round it to {steps}, ignoring any minus sign")
    };
    format!(
        "How does that become lamps? {rounding}. Then we count {} around the list from its \
         start, and land on {to}.",
        count(steps, "step")
    )
}

impl MoveScenes<'_> {
    /// Returns the scenes that work out one coordinate of the move. A full story has one for the
    /// pulls and one for the wrapping, and a brief story has one for both.
    pub(super) fn published(&self) -> Vec<Scene> {
        let index = self.clearest_coordinate();
        let Move::Published { from, pulls, mean, to } = self.wolf.candidate.moves[index] else {
            return Vec::new();
        };
        let pulls = Pulls {
            at: self.decisions()[index].at,
            from,
            a: self.wolf_move.after.a,
            each: pulls.into(),
            mean,
            ways: self.wolf_move.after.ways[index].clone(),
            steps: steps_around(mean),
        };
        let subject = self.subject;

        if self.describer.depth == Depth::Brief {
            let list: Vec<String> = pulls.ways.iter().map(|way| way.number.to_string()).collect();
            let say = format!(
                "Its number for the {subject} in the pink ring is {from}. The mean rounds to {} around \
                 the list {}, and that lands on {to}.",
                count(pulls.steps, "step"),
                list.join(", ")
            );
            return vec![self.pulling(&pulls, say)];
        }

        let say = format!(
            "Let's work out one number, for the {subject} in the pink ring. The wolf has x = {from} there, \
             and each leader has its own L. Each one pulls by the published formula, and we take \
             the mean."
        );
        let pulling = Scene { seconds: 6.0 * READING_SECONDS, ..self.pulling(&pulls, say) };
        let wrapping = Scene {
            wolf: Some(self.wolf_before_move()),
            rings: vec![pulls.at],
            note: STEPS_NOTE.into(),
            motion: MOTION_SECONDS,
            panel: Panel::Dial { pulls: pulls.clone() },
            ..Scene::new(Phase::Search, "The mean wraps around", wrapping_caption(&pulls, to))
        };
        vec![pulling, wrapping]
    }

    /// Returns the scene that draws the three pulls, with the caption `say`.
    fn pulling(&self, pulls: &Pulls, say: String) -> Scene {
        let wolf = self.wolf_before_move();
        let title = format!("The leaders pull {}", wolf.name);
        let mut scene = Scene {
            wolf: Some(wolf),
            rings: vec![pulls.at],
            motion: MOTION_SECONDS,
            panel: Panel::Pulls { pulls: pulls.clone() },
            ..Scene::new(Phase::Search, title, say)
        };
        if self.wolf_move.before.leaders.len() < 3 {
            scene.add_note(
                "The pack has found fewer than three different guesses, so its last leader stands \
                 in for the rest.",
            );
        }
        scene
    }

    /// Returns the wolf as it was before the move, or with no lamps if that was not recorded.
    fn wolf_before_move(&self) -> Wolf {
        match self.earlier_wolf() {
            Some(earlier) => Wolf { changed: Vec::new(), ..self.describer.wolf(earlier) },
            None => self.blank_wolf(),
        }
    }

    /// Returns the index of the coordinate that makes the best example. It prefers one that the
    /// move changes, and then one on which many leaders differ from the wolf.
    fn clearest_coordinate(&self) -> usize {
        let moves = &self.wolf.candidate.moves;
        let clarity = |&index: &usize| {
            let Move::Published { from, pulls, to, .. } = moves[index] else { return None };
            let is_changed = from != f32::from(to);
            let differing_leaders = pulls.iter().filter(|pull| pull.leader != from).count();
            Some((is_changed, differing_leaders))
        };
        (0..moves.len()).max_by_key(clarity).expect("a published step has a coordinate")
    }

    /// Returns a sentence that says how many numbers differ from those of the `earlier` wolf.
    pub(super) fn changed_numbers(&self, earlier: &ScoredWolf) -> String {
        let pairs = earlier.candidate.decisions.iter().zip(self.decisions());
        let changed = pairs.filter(|(before, now)| before.number != now.number).count();
        let all = count(self.decisions().len(), "number");
        format!("The leaders pull on each of its {all}, and change {changed} of them.")
    }
}
