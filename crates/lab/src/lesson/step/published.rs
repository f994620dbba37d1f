//! The step of `thesis`, worked out for one coordinate: the three pulls, and then the wrap-around.

use lightup_core::text::count;
use lightup_core::trace::{Move, steps_around};

use super::SlowStep;
use crate::lesson::Depth;
use crate::lesson::log::ScoredWolf;
use crate::lesson::scene::{Panel, Phase, Pulls, READ, Scene, Wolf};

const GAPS: &str = "Steps are not numbers: in the list 1, 2, one step leads to 2, and two steps back \
                    to 1. So even leaders who agree can send a wolf elsewhere.";

/// Says how the mean of the pulls becomes the number `to`.
fn wrapping(Pulls { mean, steps, .. }: &Pulls, to: u8) -> String {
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

impl SlowStep<'_> {
    pub(super) fn published(&self) -> Vec<Scene> {
        let index = self.clearest_coordinate();
        let Move::Published { from, pulls, mean, to } = self.wolf.candidate.moves[index] else {
            return Vec::new();
        };
        let at = self.decisions()[index].at;
        let ways = self.step.after.ways[index].clone();
        let a = self.step.after.a;
        let pulls =
            Pulls { at, from, a, each: pulls.into(), mean, ways, steps: steps_around(mean) };
        let wolf = match self.earlier_wolf() {
            Some(earlier) => Wolf { changed: Vec::new(), ..self.describe.wolf(earlier) },
            None => self.unscored(),
        };
        let stand_in = match self.step.before.leaders.len() {
            3 => "",
            _ => {
                "The pack has found fewer than three different guesses, so its last leader stands in for the rest."
            }
        };
        let scene = |title: String, say: String, panel| Scene {
            rings: vec![at],
            wolf: Some(wolf.clone()),
            panel,
            note: stand_in.into(),
            motion: 3.0,
            ..Scene::new(Phase::Hunt, title, say)
        };

        let title = format!("The leaders pull {}", wolf.name);
        let thing = self.thing;
        if self.describe.depth == Depth::Brief {
            let list: Vec<String> = pulls.ways.iter().map(|way| way.number.to_string()).collect();
            let say = format!(
                "Its number for the {thing} in the pink ring is {from}. The mean rounds to {} around \
                 the list {}, and that lands on {to}.",
                count(pulls.steps, "step"),
                list.join(", ")
            );
            return vec![scene(title, say, Panel::Pulls { pulls })];
        }
        let say = format!(
            "Let's work out one number, for the {thing} in the pink ring. The wolf has x = {from} there, \
             and each leader has its own L. Each one pulls by the published formula, and we take \
             the mean."
        );
        let pulling = scene(title, say, Panel::Pulls { pulls: pulls.clone() });
        let wrapping = Scene {
            note: GAPS.into(),
            ..scene("The mean wraps around".into(), wrapping(&pulls, to), Panel::Dial { pulls })
        };
        vec![Scene { seconds: 6.0 * READ, ..pulling }, wrapping]
    }

    /// A coordinate that the move changes, if there is one, and on which leaders and wolf differ.
    fn clearest_coordinate(&self) -> usize {
        let moves = &self.wolf.candidate.moves;
        let clarity = |&index: &usize| match moves[index] {
            Move::Published { from, pulls, to, .. } => {
                let unlike = pulls.iter().filter(|pull| pull.leader != from).count();
                (from != f32::from(to), unlike)
            }
            _ => (false, 0),
        };
        (0..moves.len()).max_by_key(clarity).expect("a published step has a coordinate")
    }

    /// A sentence about the numbers that differ from those of the `earlier` wolf.
    pub(super) fn changed_numbers(&self, earlier: &ScoredWolf) -> String {
        let pairs = earlier.candidate.decisions.iter().zip(self.decisions());
        let changed = pairs.filter(|(before, now)| before.number != now.number).count();
        let all = count(self.decisions().len(), "number");
        format!("The leaders pull on each of its {all}, and change {changed} of them.")
    }
}
