//! A defence of the thesis: what is said before it, and when it asks for another puzzle.

use lightup_core::text::count;
use lightup_core::{Solution, SolvedBy, Solver};
use lightup_lab::lesson::{Outlook, PickedRun, Showing, Talk};

use crate::play::Game;
use crate::run::{Plan, Target};

/// A site is asked for no more puzzles than this.
const MAX_PUZZLES: u64 = 10;

/// Warns of a defence that will probably be lost, while the presenter can still change it.
pub fn warn_of_a_loss(plan: &Plan) {
    let given = plan.solver();
    if given.solver != Solver::Thesis {
        return;
    }
    let what = match plan.target() {
        Target::Board(board) => {
            if !PickedRun::is_wanted(given) || PickedRun::new(board, given).showing > Showing::Loss
            {
                return;
            }
            "this board".into()
        }
        _ => match plan.levels()[..] {
            [level] if Outlook::of(level, given) == Outlook::Loss => level.to_string(),
            _ => return,
        },
    };
    let then = if given.fallback { ", and then exact takes over" } else { "" };
    tracing::warn!(
        "the thesis's wolves will probably lose on {what}{then}. For a hunt that they win, \
         give --size 7x7-normal."
    );
}

/// Whether to leave the open puzzle, on which the `talk` was made, in the hope of a better one.
pub fn should_pass_over(game: &Game<'_>, talk: &Talk, solution: &Solution, plan: &Plan) -> bool {
    let is_own = game.attempt.puzzle.as_ref().is_some_and(|puzzle| puzzle.is_own);
    let is_free = !is_own && !game.request.names_a_puzzle() && game.request.pinned.is_none();
    let is_good_enough = match talk.showing {
        Some(showing) => showing == Showing::Hunt,
        None => matches!(solution.solved_by, Some(SolvedBy::Thesis | SolvedBy::Rules)),
    };
    plan.solver().solver == Solver::Thesis
        && is_free
        && !is_good_enough
        && Outlook::of(game.request.level, plan.solver()) == Outlook::Hunt
}

/// The puzzles that were left for one that suits a defence, in all attempts of the game.
#[derive(Clone, Copy, Default)]
pub struct PassedOver(u64);

impl PassedOver {
    /// Counts the open puzzle in, and returns the caption for that. `None` says that it is the last
    /// one allowed, and must be played.
    pub fn add_one(&mut self) -> Option<String> {
        if self.0 + 1 >= MAX_PUZZLES {
            return None;
        }
        self.0 += 1;
        Some(format!(
            "Puzzle {} of at most {MAX_PUZZLES}: we found no run that shows the whole model at \
             work, so we ask for another.",
            self.0
        ))
    }

    /// What the audience is told of them.
    pub fn remark(self) -> Option<String> {
        (self.0 > 0).then(|| format!("We passed over {} to get here.", count(self.0, "puzzle")))
    }
}
