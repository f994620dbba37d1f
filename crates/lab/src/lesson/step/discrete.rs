//! The discrete step: one choice that is copied, one that is drawn afresh, all of them, and the repair.

use lightup_core::Pos;
use lightup_core::text::count;
use lightup_core::trace::{Decision, Move};

use super::SlowStep;
use crate::lesson::scene::{Phase, Scene, Wolf};

impl SlowStep<'_> {
    pub(super) fn discrete(&self) -> Vec<Scene> {
        let mut scenes = Vec::new();
        let mut decided = Vec::new();
        for is_copied in [true, false] {
            if let Some(index) = self.example(is_copied) {
                decided.push(index);
                scenes.extend(self.one_choice(index, &decided));
            }
        }
        scenes.extend([self.all_choices(), self.repair()]);
        scenes
    }

    /// The clearest coordinate that is copied, or that is not: it has lamps, and keeps them.
    fn example(&self, is_copied: bool) -> Option<usize> {
        let moves = &self.wolf.candidate.moves;
        let is_wanted = |&index: &usize| matches!(moves[index], Move::Discrete { leader, .. } if leader.is_some() == is_copied);
        (0..moves.len()).rev().filter(is_wanted).max_by_key(|&index| {
            let Decision { proposed, held, .. } = &self.decisions()[index];
            (!proposed.is_empty(), held.as_ref() == Some(proposed))
        })
    }

    /// The wolf with only these coordinates decided, before any repair.
    fn proposal(&self, decided: &[usize]) -> Wolf {
        let sources = self.describe.wolf(self.wolf).sources;
        let lamps = decided.iter().flat_map(|&index| self.decisions()[index].proposed.clone());
        Wolf {
            proposed: lamps.collect(),
            sources: decided.iter().map(|&index| sources[index]).collect(),
            ..self.unscored()
        }
    }

    fn one_choice(&self, index: usize, decided: &[usize]) -> Option<Scene> {
        let Move::Discrete { leader, abs_a } = self.wolf.candidate.moves[index] else {
            return None;
        };
        let leader = leader.map(|rank| rank.min(self.step.before.leaders.len() - 1));
        // Cut and not rounded, so that 0.999 does not read as 1.00.
        let drawn = format!(
            "Now a = {:.2}, so |A| is a random number up to that. For the ringed {} it is {:.2}.",
            self.step.after.a,
            self.thing,
            (abs_a * 100.0).floor() / 100.0
        );
        let (title, say) = match leader.map(|rank| self.describe.leader(rank)) {
            Some(name) => (
                format!("{} follows {name}", self.name()),
                format!("{drawn} Below 1, a wolf copies the choice of one leader: here {name}."),
            ),
            None => (
                format!("{} explores", self.name()),
                format!("{drawn} From 1 up, a wolf ignores the leaders and draws afresh."),
            ),
        };
        Some(Scene {
            rings: vec![self.decisions()[index].at],
            follows: leader.into_iter().collect(),
            wolf: Some(self.proposal(decided)),
            note: "A dashed lamp is only proposed so far.".into(),
            ..Scene::new(Phase::Hunt, title, say)
        })
    }

    fn all_choices(&self) -> Scene {
        let all: Vec<usize> = (0..self.wolf.candidate.moves.len()).collect();
        let wolf = self.proposal(&all);
        let [alpha, beta, delta, fresh] = [Some(0), Some(1), Some(2), None]
            .map(|wanted| wolf.sources.iter().filter(|(_, source)| *source == wanted).count());
        let say = format!(
            "It takes {alpha} choices from alpha, {beta} from beta and {delta} from delta, and draws \
             {fresh} afresh. The leaders' colours say which, and purple is afresh."
        );
        let title = format!("And so for every {}", self.thing);
        let note = "These lamps are only proposed, and some may break a rule.".into();
        Scene { wolf: Some(wolf), note, ..Scene::new(Phase::Hunt, title, say) }
    }

    fn repair(&self) -> Scene {
        if !self.describe.options.repair {
            return self.check();
        }
        let is_changed = |decision: &&Decision| {
            decision.held.as_ref().is_some_and(|held| *held != decision.proposed)
        };
        let rings: Vec<Pos> =
            self.decisions().iter().filter(is_changed).map(|decision| decision.at).collect();
        let say = format!(
            "The choices become lamps one by one. One that would break a rule gives way to another. \
             That has changed {}, which we have ringed.",
            count(rings.len(), self.thing)
        );
        Scene { rings, ..self.scored(Scene::new(Phase::Hunt, "The repair", say)) }
    }
}
