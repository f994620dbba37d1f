//! The rules for `play --demo --solver thesis`, which is meant for defending the thesis before an
//! audience.
//!
//! That solver loses many puzzles, and wins others without any visible work. So the bot warns the
//! user in advance if it will probably lose, and may skip a few puzzles to find one that shows the
//! solver's pack of wolves at work.

use lightup_core::text::count;
use lightup_core::{Solution, SolvedBy, Solver};
use lightup_lab::lesson::{Outlook, PickedSearch, Showing, Talk};

use crate::play::Game;
use crate::run::{Plan, Target};

/// The most puzzles that one game requests from the site, including the one that it plays.
const MAX_PUZZLES: u64 = 10;

/// Logs a warning if the solver is `thesis` and will probably lose, so that the user can still
/// choose another level.
pub fn warn_of_a_loss(plan: &Plan) {
    let given = plan.solver();
    if given.solver != Solver::Thesis {
        return;
    }
    let Some(what) = probably_lost(plan) else { return };
    let then = if given.fallback { ", and then the exact solver takes over" } else { "" };
    tracing::warn!(
        "the thesis's wolves will probably lose on {what}{then}. To see them win, \
         give --size 7x7-normal."
    );
}

/// Returns the name of the board or level on which `thesis` will probably lose, or `None` if there
/// is no reason to expect a loss.
fn probably_lost(plan: &Plan) -> Option<String> {
    let given = plan.solver();
    if let Target::Board(board) = plan.target() {
        let no_seed_wins = PickedSearch::is_wanted(given)
            && PickedSearch::new(board, given).showing == Showing::Loss;
        return no_seed_wins.then(|| "this board".into());
    }
    let [level] = plan.levels()[..] else { return None };
    (Outlook::of(level, given) == Outlook::Loss).then(|| level.to_string())
}

/// Returns whether to skip the open puzzle and request another. `talk` and `solution` are the
/// results of solving the open puzzle.
pub fn should_pass_over(game: &Game<'_>, talk: &Talk, solution: &Solution, plan: &Plan) -> bool {
    if plan.solver().solver != Solver::Thesis {
        return false;
    }

    // The puzzle must be played if the user chose it, or if an earlier attempt has submitted it.
    let is_users_board = game.attempt.puzzle.as_ref().is_some_and(|puzzle| puzzle.is_own);
    if is_users_board || game.request.names_a_puzzle() || game.request.pinned.is_some() {
        return false;
    }

    let is_good_enough = match talk.showing {
        Some(showing) => showing == Showing::PackAtWork,
        // The user set the seed or the pack, so any win will do.
        None => matches!(solution.solved_by, Some(SolvedBy::Thesis | SolvedBy::Rules)),
    };
    let is_better_puzzle_likely =
        Outlook::of(game.request.level, plan.solver()) == Outlook::PackAtWork;
    !is_good_enough && is_better_puzzle_likely
}

/// Counts the puzzles that have been skipped, over all attempts at one game.
#[derive(Clone, Copy, Default)]
pub struct PassedOver(u64);

impl PassedOver {
    /// Counts the open puzzle as skipped, and returns a caption that tells the audience so. Returns
    /// `None`, without counting it, if it is the last puzzle allowed and must be played.
    pub fn add_one(&mut self) -> Option<String> {
        if self.0 + 1 >= MAX_PUZZLES {
            return None;
        }
        self.0 += 1;
        Some(format!(
            "Puzzle {} of at most {MAX_PUZZLES}: we found no search that shows the whole model at \
             work, so we ask for another.",
            self.0
        ))
    }

    /// Returns a sentence that tells the audience how many puzzles were skipped, if any were.
    pub fn remark(self) -> Option<String> {
        (self.0 > 0).then(|| format!("We passed over {} to get here.", count(self.0, "puzzle")))
    }
}
