//! The scenes that explain one move of one wolf (one guess) in detail.
//!
//! A *step* is the rule by which a wolf moves towards the three best wolves, its *leaders*. The
//! solvers have three steps, and each has a file here. `published` is the original formula, which
//! the solver `thesis` uses. `discrete` copies each choice of lamps from a leader. `encircling`
//! copies one whole leader, and guesses again around its faults.
//!
//! This file chooses among them, and makes the scene that follows any step, which gives the wolf's
//! new fitness and its rank.

mod discrete;
mod encircling;
mod published;

use lightup_core::trace::{Decision, Fault, Move};
use lightup_core::{Solver, Stage};

use super::Depth;
use super::scene::{Phase, Scene, Wolf};
use super::snapshot::{ScoredWolf, WolfMove};
use super::wolf::{Describer, rounded};

/// How long lamps take to change on the large board.
const CHANGE_SECONDS: f32 = 1.8;

/// Makes the scenes for one move.
pub struct MoveScenes<'a> {
    describer: Describer<'a>,
    wolf_move: &'a WolfMove,
    /// The wolf after its move.
    wolf: &'a ScoredWolf,
    /// The word for what one coordinate places lamps for: "clue" in stage one, "cell" in stage two.
    subject: &'static str,
}

impl<'a> MoveScenes<'a> {
    pub fn new(describer: Describer<'a>, wolf_move: &'a WolfMove) -> Self {
        let subject = if wolf_move.after.stage == Stage::One { "clue" } else { "cell" };
        Self { describer, wolf_move, wolf: &wolf_move.wolf, subject }
    }

    /// Returns the scenes that explain how the wolf moves. There are none if the solver does not
    /// trace its moves, or for the discrete step in a brief story.
    pub fn explanation(&self) -> Vec<Scene> {
        match self.wolf.candidate.moves.first() {
            Some(&Move::Ring { leader, abs_a }) => self.encircling(leader, abs_a),
            Some(Move::Published { .. }) => self.published(),
            Some(Move::Discrete { .. }) if self.describer.depth == Depth::Full => self.discrete(),
            Some(Move::Discrete { .. }) | None => Vec::new(),
        }
    }

    /// Returns the move's last scene, which gives the wolf's new fitness and says whether it leads.
    pub fn result(&self) -> Scene {
        let (title, reason) = self.title_and_reason();
        let now = rounded(self.wolf.fitness);
        let mut say = format!("Its fitness is now {now}. {reason}");
        let mut earlier_lamps = None;

        // The published step's own scenes still show the old lamps, so the change is animated here.
        if let Some(Move::Published { .. }) = self.wolf.candidate.moves.first()
            && let Some(earlier) = self.earlier_wolf()
        {
            let changes = self.changed_numbers(earlier);
            let before = rounded(earlier.fitness);
            say = format!("{changes} Its fitness goes from {before} to {now}. {reason}");
            earlier_lamps = Some(earlier.candidate.lamps.clone());
        }

        let scene = self.with_moved_wolf(Scene::new(Phase::Search, title, say));
        Scene { earlier_lamps, motion: CHANGE_SECONDS, ..scene }
    }

    /// Returns a title that says what the move achieved, and a sentence that gives the reason.
    fn title_and_reason(&self) -> (String, String) {
        let WolfMove { after, rank, .. } = self.wolf_move;
        let name = self.name();
        let Some((_, first_fault)) = self.wolf.candidate.faults.first() else {
            return (format!("{name} wins"), "Nothing is wrong any more.".into());
        };
        // Only cells for stage two are left. The wolf has no rank until that stage has run.
        if *first_fault == Fault::Open {
            return (format!("{name} meets every clue"), "So stage two takes over from it.".into());
        }
        if !self.describer.has_wolves() {
            let reason = format!("The pack's best is {}.", rounded(after.best_fitness()));
            return (format!("{name} is scored"), reason);
        }

        let Some(rank) = *rank else {
            let worst_leader = after.leaders.last().expect("a pack that moves has a leader");
            let reason = if self.wolf.fitness <= worst_leader.fitness {
                "The pack has this very guess among its best already."
            } else {
                "The pack has three better guesses already."
            };
            return (format!("{name} does not lead"), reason.into());
        };
        let leader = self.describer.leader_name(rank);
        if self.describer.options.solver == Solver::Thesis {
            let reason = "The leaders change only when all wolves have moved.";
            return (format!("{name} may become {leader}"), reason.into());
        }
        let reason = if after.ages.iter().any(|&age| age > 0.0) {
            "With the leaders' age counted, that earns it a place among them."
        } else {
            "That earns it a place among the leaders."
        };
        (format!("{name} is the new {leader}"), reason.into())
    }

    /// Returns the wolf's name for a title, such as "Wolf 3".
    fn name(&self) -> String {
        let word = if self.describer.has_wolves() { "Wolf" } else { "Guess" };
        format!("{word} {}", self.wolf.member + 1)
    }

    /// Returns the moved wolf's choice of lamps for each of its coordinates.
    fn decisions(&self) -> &[Decision] {
        &self.wolf.candidate.decisions
    }

    /// Returns the wolf as it was before its move, or `None` if the log did not record that.
    fn earlier_wolf(&self) -> Option<&ScoredWolf> {
        self.wolf_move.before.wolves.get(self.wolf.member).map(|wolf| &**wolf)
    }

    /// Returns a wolf that has this wolf's name, but no lamps and no fitness.
    fn blank_wolf(&self) -> Wolf {
        Wolf {
            name: self.name().to_lowercase(),
            evaluation: self.wolf.evaluation,
            ..Wolf::default()
        }
    }

    /// Returns the scene with the moved wolf on its large board.
    fn with_moved_wolf(&self, scene: Scene) -> Scene {
        Scene { wolf: Some(self.describer.wolf(self.wolf)), ..scene }
    }

    /// Returns the scene that is shown in place of the repair, if the user has turned repair off.
    fn check_without_repair(&self) -> Scene {
        let say = "The wolf's new choices become lamps one by one. With no repair, any that breaks \
                   a rule is dropped, and counts as failed even if the board is right without it.";
        self.with_moved_wolf(Scene::new(Phase::Search, "The check", say))
    }
}
