//! Looking for a hunt that is worth watching. With the defaults, most boards need none.

use crate::puzzle::Board;
use crate::site::Level;
use crate::solver::{
    Difficulty, Evaluation, SolveOptions, SolvedBy, generate, solve, solve_observed,
};
use crate::text::count;

const WOLVES: usize = 8;
const MIN_EPOCHS: usize = 3;
/// From this epoch on the pack can be seen to close in.
const GOOD_EPOCHS: usize = 6;
const MAX_EVALUATIONS: u64 = 200;

/// Settings that the demo chose.
pub struct Chosen {
    pub options: SolveOptions,
    /// Says so, and how an ordinary game would have gone.
    pub note: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Quality {
    Restarts,
    Short,
    Good,
}

/// Settings with which a pack hunts and wins, unless the user has set any but the time limit.
pub fn choose_settings(board: &Board, given: &SolveOptions) -> Option<Chosen> {
    if !given.is_default() {
        return None;
    }
    let seeds = (200_000 / board.cells().len() as u64).clamp(10, 400);
    let best = |preprocess, repair| {
        best_seed(board, &SolveOptions { preprocess, repair, ..given.clone() }, seeds)
    };
    let (_, options) = match best(true, true) {
        Some(good @ (Quality::Good, _)) => Some(good),
        other => best(false, true).into_iter().chain(other).max_by_key(|it| it.0),
    }
    .or_else(|| best(false, false))?;

    let ordinary = solve(board, given);
    let evaluations = count(ordinary.evaluations, "evaluation");
    let ordinary = match ordinary.solved_by {
        Some(SolvedBy::Rules) => "is solved by preprocessing alone".into(),
        Some(SolvedBy::Gwo) => format!("takes {evaluations}"),
        _ => format!("gives up after {evaluations}"),
    };
    let note = format!("Chosen to show a hunt. With the defaults, this board {ordinary}.");
    Some(Chosen { options, note })
}

/// A practice board with its ID, from `first` on: if possible, one with a hunt after preprocessing.
pub fn choose_board(level: Level, first: u64) -> Option<(u64, Board)> {
    let ((width, height), difficulty) = (level.size().dimensions(), level.difficulty());
    let numbered = |id| Some((id, generate(width, height, difficulty, id).ok()?));
    // Large boards are slow to make.
    let tries = (2_000_000 / (width * height).pow(2)).min(150);
    let find = |preprocess| {
        let options = SolveOptions { preprocess, ..SolveOptions::default() };
        let has_hunt = |(_, board): &(u64, Board)| {
            best_seed(board, &options, 100).is_some_and(|it| it.0 == Quality::Good)
        };
        (first..).take(tries).filter_map(numbered).find(has_hunt)
    };
    // Preprocessing leaves nothing of an easy board.
    let best = if difficulty == Difficulty::Easy { None } else { find(true) };
    best.or_else(|| find(false)).or_else(|| numbered(first))
}

fn best_seed(board: &Board, base: &SolveOptions, seeds: u64) -> Option<(Quality, SolveOptions)> {
    let mut best = None;
    for seed in 1..=seeds {
        let options = SolveOptions { seed, population: Some(WOLVES), ..base.clone() };
        let found = quality(board, &options);
        if found > best.as_ref().map(|(quality, _)| *quality) {
            best = found.map(|quality| (quality, options));
        }
        if found == Some(Quality::Good) {
            break;
        }
    }
    best
}

fn quality(board: &Board, options: &SolveOptions) -> Option<Quality> {
    let bounded =
        SolveOptions { budget: Some(MAX_EVALUATIONS), fallback: false, ..options.clone() };
    let (mut whole_epochs, mut last_epochs) = (0, 0);
    let solution = solve_observed(board, &bounded, &mut |it: &Evaluation<'_>| {
        if it.member == WOLVES - 1 {
            whole_epochs = whole_epochs.max(it.epoch);
            last_epochs += usize::from(it.epoch == crate::solver::search::EPOCHS);
        }
    });
    let is_won = solution.solved_by == Some(SolvedBy::Gwo);
    (is_won && whole_epochs >= MIN_EPOCHS).then_some(match whole_epochs {
        _ if last_epochs > 0 => Quality::Restarts,
        GOOD_EPOCHS.. => Quality::Good,
        _ => Quality::Short,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_default_settings_give_way_to_a_hunt() {
        for (side, difficulty) in [(7, Difficulty::Hard), (14, Difficulty::Easy)] {
            let board = generate(side, side, difficulty, 1).unwrap();
            let Chosen { options, .. } = choose_settings(&board, &SolveOptions::default()).unwrap();
            let solution = solve(&board, &options);
            assert!(solution.solved_by == Some(SolvedBy::Gwo) && solution.evaluations >= 32);
            let own = SolveOptions { seed: 1, ..SolveOptions::default() };
            assert!(choose_settings(&board, &own).is_none());
        }
    }
}
