//! The scenes that explain one move with the discrete step.
//!
//! A wolf (one guess) makes a choice of lamps for each clue or cell. For each choice, the step
//! draws a random number |A|. If that is below 1, the wolf copies the choice from one of the three
//! best wolves, its leaders. Otherwise it chooses at random. Last, repair replaces the choices that
//! break a rule.

use std::cmp::Reverse;

use lightup_core::Pos;
use lightup_core::text::count;
use lightup_core::trace::{Decision, Move};

use super::MoveScenes;
use crate::lesson::scene::{Phase, Scene, Wolf};

/// Where a wolf got one of its choices from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Leader,
    Random,
}

impl MoveScenes<'_> {
    /// Returns scenes for one copied choice, one random choice, all the choices, and the repair.
    pub(super) fn discrete(&self) -> Vec<Scene> {
        let mut scenes = Vec::new();
        let mut shown = Vec::new();
        for source in [Source::Leader, Source::Random] {
            if let Some(index) = self.clearest_choice(source) {
                shown.push(index);
                scenes.extend(self.one_choice(index, &shown));
            }
        }
        scenes.extend([self.all_choices(), self.repair()]);
        scenes
    }

    /// Returns the index of the best example among the choices from this source, or `None` if there
    /// are none. It prefers a choice that has lamps, and then one that repair leaves alone.
    fn clearest_choice(&self, source: Source) -> Option<usize> {
        let moves = &self.wolf.candidate.moves;
        let is_from_source = |&index: &usize| match moves[index] {
            Move::Discrete { leader: Some(_), .. } => source == Source::Leader,
            Move::Discrete { leader: None, .. } => source == Source::Random,
            _ => false,
        };
        let clarity = |&index: &usize| {
            let Decision { proposed, held, .. } = &self.decisions()[index];
            let has_lamps = !proposed.is_empty();
            let is_unchanged = held.as_ref() == Some(proposed);
            (has_lamps, is_unchanged)
        };
        (0..moves.len()).filter(is_from_source).min_by_key(|index| Reverse(clarity(index)))
    }

    /// Returns the wolf before its repair, with only the choices at these indices drawn.
    fn proposal(&self, indices: &[usize]) -> Wolf {
        let sources = self.describer.wolf(self.wolf).sources;
        let lamps = indices.iter().flat_map(|&index| self.decisions()[index].proposed.clone());
        Wolf {
            proposed: lamps.collect(),
            sources: indices.iter().map(|&index| sources[index]).collect(),
            ..self.blank_wolf()
        }
    }

    /// Returns the scene that explains the choice at `index`, with the choices at the indices
    /// `shown` on its board. Returns `None` if another kind of step made the choice.
    fn one_choice(&self, index: usize, shown: &[usize]) -> Option<Scene> {
        let Move::Discrete { leader, abs_a } = self.wolf.candidate.moves[index] else {
            return None;
        };
        // If the pack has fewer than three leaders, its last leader fills the missing ranks.
        let last_rank = self.wolf_move.before.leaders.len() - 1;
        let leader = leader.map(|rank| rank.min(last_rank));

        // |A| is rounded down, so that 0.999 is not shown as 1.00 beside the words "below 1".
        let drawn = format!(
            "Now a = {:.2}, so |A| is a random number up to that. For the ringed {} it is {:.2}.",
            self.wolf_move.after.a,
            self.subject,
            (abs_a * 100.0).floor() / 100.0
        );
        let (title, say) = match leader.map(|rank| self.describer.leader_name(rank)) {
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
            wolf: Some(self.proposal(shown)),
            note: "A dashed lamp is only proposed so far.".into(),
            ..Scene::new(Phase::Search, title, say)
        })
    }

    /// Returns the scene that shows every choice before the repair, and counts their sources.
    fn all_choices(&self) -> Scene {
        let all: Vec<usize> = (0..self.wolf.candidate.moves.len()).collect();
        let wolf = self.proposal(&all);
        let mut copied_from_leader = [0; 3];
        let mut fresh = 0;
        for (_, source) in &wolf.sources {
            match source {
                Some(rank) => copied_from_leader[*rank] += 1,
                None => fresh += 1,
            }
        }
        let [alpha, beta, delta] = copied_from_leader;
        let say = format!(
            "It takes {alpha} choices from alpha, {beta} from beta and {delta} from delta, and draws \
             {fresh} afresh. The leaders' colours say which, and purple is afresh."
        );
        let title = format!("And so for every {}", self.subject);
        let note = "These lamps are only proposed, and some may break a rule.".into();
        Scene { wolf: Some(wolf), note, ..Scene::new(Phase::Search, title, say) }
    }

    /// Returns the scene that shows the finished wolf, with a ring on each repaired choice.
    fn repair(&self) -> Scene {
        if !self.describer.options.repair {
            return self.check_without_repair();
        }
        let is_changed = |decision: &&Decision| {
            decision.held.as_ref().is_some_and(|held| *held != decision.proposed)
        };
        let rings: Vec<Pos> =
            self.decisions().iter().filter(is_changed).map(|decision| decision.at).collect();
        let say = format!(
            "The choices become lamps one by one. One that would break a rule gives way to another. \
             That has changed {}, which we have ringed.",
            count(rings.len(), self.subject)
        );
        Scene { rings, ..self.with_moved_wolf(Scene::new(Phase::Search, "The repair", say)) }
    }
}
