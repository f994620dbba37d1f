//! Looking for a hunt that is worth watching. With the defaults, most boards need none.

use std::collections::BTreeSet;

use crate::puzzle::Board;
use crate::site::Level;
use crate::solver::{Evaluation, SolveOptions, SolvedBy, Stage, generate, solve, solve_observed};
use crate::text::count;

const WOLVES: usize = 8;
const MIN_EPOCHS: usize = 3;
/// By this epoch `a` has been below 1 for a while.
const LONG_EPOCHS: usize = 6;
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
    Long,
    /// A long hunt in which the wolves end up half as far apart as they began, or nearer.
    ClosesIn,
}

/// Settings with which a pack hunts and wins, unless the user has set any but the time limit.
pub fn choose_settings(board: &Board, given: &SolveOptions) -> Option<Chosen> {
    if !given.is_default() {
        return None;
    }
    let (_, options) = best_settings(board, given)?;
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

/// A practice board with its ID, from `first` on: if possible, one on which the pack closes in.
pub fn choose_board(level: Level, first: u64) -> Option<(u64, Board)> {
    let ((width, height), difficulty) = (level.size().dimensions(), level.difficulty());
    let numbered = |id| Some((id, generate(width, height, difficulty, id).ok()?));
    let has_hunt = |(_, board): &(u64, Board)| {
        best_settings(board, &SolveOptions::default()).is_some_and(|it| it.0 == Quality::ClosesIn)
    };
    let tries = 3_000 / (width * height);
    (first..).take(tries).filter_map(numbered).find(has_hunt).or_else(|| numbered(first))
}

/// Preprocessing is given up for a better hunt, and the repair only if there is none otherwise.
fn best_settings(board: &Board, given: &SolveOptions) -> Option<(Quality, SolveOptions)> {
    let seeds = (200_000 / board.cells().len() as u64).clamp(10, 400);
    let best = |preprocess, repair| {
        best_seed(board, &SolveOptions { preprocess, repair, ..given.clone() }, seeds)
    };
    match best(true, true) {
        Some(good @ (Quality::ClosesIn, _)) => Some(good),
        other => best(false, true).into_iter().chain(other).max_by_key(|it| it.0),
    }
    .or_else(|| best(false, false))
}

fn best_seed(board: &Board, base: &SolveOptions, seeds: u64) -> Option<(Quality, SolveOptions)> {
    let mut best = None;
    for seed in 1..=seeds {
        let options = SolveOptions { seed, population: Some(WOLVES), ..base.clone() };
        let found = quality(board, &options);
        if found > best.as_ref().map(|(quality, _)| *quality) {
            best = found.map(|quality| (quality, options));
        }
        if found == Some(Quality::ClosesIn) {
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
            last_epochs += usize::from(it.epoch == options.epochs());
        }
    });
    let is_won = solution.solved_by == Some(SolvedBy::Gwo);
    (is_won && whole_epochs >= MIN_EPOCHS).then_some(match whole_epochs {
        _ if last_epochs > 0 => Quality::Restarts,
        LONG_EPOCHS.. if closes_in(board, &bounded) => Quality::ClosesIn,
        LONG_EPOCHS.. => Quality::Long,
        _ => Quality::Short,
    })
}

fn closes_in(board: &Board, options: &SolveOptions) -> bool {
    let (mut pack, mut first, mut last) = (Vec::new(), 0, None);
    solve_observed(board, options, &mut |it: &Evaluation<'_>| {
        if it.stage == Stage::Two {
            return;
        }
        pack.truncate(it.member);
        pack.push(BTreeSet::from_iter(it.lamps()));
        let pairs = pack.iter().flat_map(|one| pack.iter().map(move |other| (one, other)));
        let spread = || pairs.map(|(one, other)| one.difference(other).count()).sum::<usize>();
        match it.epoch {
            0 if pack.len() == WOLVES => first = spread(),
            LONG_EPOCHS.. if pack.len() == WOLVES => last = Some((first, spread())),
            _ => {}
        }
    });
    last.is_some_and(|(first, last)| 2 * last <= first)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::Difficulty;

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
