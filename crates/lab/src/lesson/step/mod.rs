//! One wolf's move, told slowly. Each kind of step has a file of its own.

mod discrete;
mod encircling;
mod published;

use lightup_core::trace::{Decision, Fault, Move};
use lightup_core::{Solver, Stage};

use super::Depth;
use super::log::{ScoredWolf, WolfMove};
use super::scene::{Phase, Scene, Wolf};
use super::wolf::{Describe, rounded};

/// How long lamps take to change on the large board.
const CHANGE_SECONDS: f32 = 1.8;

pub struct SlowStep<'a> {
    describe: Describe<'a>,
    step: &'a WolfMove,
    wolf: &'a ScoredWolf,
    /// What a coordinate decides.
    thing: &'static str,
}

impl<'a> SlowStep<'a> {
    pub fn new(describe: Describe<'a>, step: &'a WolfMove) -> Self {
        let thing = if step.after.stage == Stage::One { "clue" } else { "cell" };
        Self { describe, step, wolf: &step.wolf, thing }
    }

    /// The scenes beside the pack as it was. There are none if the solver does not tell its moves.
    pub fn moving(&self) -> Vec<Scene> {
        match self.wolf.candidate.moves.first() {
            Some(&Move::Ring { leader, abs_a }) => self.encircling(leader, abs_a),
            Some(Move::Published { .. }) => self.published(),
            Some(Move::Discrete { .. }) if self.describe.depth == Depth::Full => self.discrete(),
            Some(Move::Discrete { .. }) | None => Vec::new(),
        }
    }

    /// The last scene, beside the pack as it is afterwards.
    pub fn result(&self) -> Scene {
        let (title, reason) = self.outcome();
        let now = rounded(self.wolf.fitness);
        let (say, earlier_lamps) = match (self.wolf.candidate.moves.first(), self.earlier_wolf()) {
            // The scenes of this step show the lamps before their change, so this one changes them.
            (Some(Move::Published { .. }), Some(earlier)) => {
                let changes = self.changed_numbers(earlier);
                let before = rounded(earlier.fitness);
                let say = format!("{changes} Its fitness goes from {before} to {now}. {reason}");
                (say, Some(earlier.candidate.lamps.clone()))
            }
            _ => (format!("Its fitness is now {now}. {reason}"), None),
        };
        let scene = self.scored(Scene::new(Phase::Hunt, title, say));
        Scene { earlier_lamps, motion: CHANGE_SECONDS, ..scene }
    }

    /// A title and a sentence that say what the move has earned the wolf.
    fn outcome(&self) -> (String, String) {
        let WolfMove { after, rank, .. } = self.step;
        let name = self.name();
        match (self.wolf.candidate.faults.first(), *rank) {
            (None, _) => (format!("{name} wins"), "Nothing is wrong any more.".into()),
            // Whether it leads is decided afterwards, by how far stage two gets.
            (Some((_, Fault::Open)), _) => {
                (format!("{name} meets every clue"), "So stage two takes over from it.".into())
            }
            _ if !self.describe.has_wolves() => {
                let reason = format!("The pack's best is {}.", rounded(after.best_fitness()));
                (format!("{name} is scored"), reason)
            }
            (_, Some(rank)) if self.describe.options.solver == Solver::Thesis => {
                let reason = "The leaders change only when all wolves have moved.";
                (format!("{name} may become {}", self.describe.leader(rank)), reason.into())
            }
            (_, Some(rank)) => {
                let reason = if after.ages.iter().any(|&age| age > 0.0) {
                    "With the leaders' age counted, that earns it a place among them."
                } else {
                    "That earns it a place among the leaders."
                };
                (format!("{name} is the new {}", self.describe.leader(rank)), reason.into())
            }
            (_, None) => {
                let last = after.leaders.len() - 1;
                let reason = if self.wolf.fitness <= after.leaders[last].fitness {
                    "The pack has this very guess among its best already."
                } else {
                    "The pack has three better guesses already."
                };
                (format!("{name} does not lead"), reason.into())
            }
        }
    }

    fn name(&self) -> String {
        let word = if self.describe.has_wolves() { "Wolf" } else { "Guess" };
        format!("{word} {}", self.wolf.member + 1)
    }

    fn decisions(&self) -> &[Decision] {
        &self.wolf.candidate.decisions
    }

    /// The wolf before its move, if it is one of those that are shown.
    fn earlier_wolf(&self) -> Option<&ScoredWolf> {
        self.step.before.wolves.get(self.wolf.member).map(|wolf| &**wolf)
    }

    /// The wolf with no lamps and no fitness yet.
    fn unscored(&self) -> Wolf {
        Wolf {
            name: self.name().to_lowercase(),
            evaluation: self.wolf.evaluation,
            ..Wolf::default()
        }
    }

    fn scored(&self, scene: Scene) -> Scene {
        Scene { wolf: Some(self.describe.wolf(self.wolf)), ..scene }
    }

    /// Takes the place of the repair, if that is turned off.
    fn check(&self) -> Scene {
        let say = "The wolf's new choices become lamps one by one. With no repair, any that breaks \
                   a rule is dropped, and counts as failed even if the board is right without it.";
        self.scored(Scene::new(Phase::Hunt, "The check", say))
    }
}
