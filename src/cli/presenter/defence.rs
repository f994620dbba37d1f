//! For a defence of the thesis, finds a puzzle that its two stages win.

use lightup_core::text::count;
use lightup_core::{Board, SolveOptions, SolvedBy, solve};
use lightup_lab::lesson::find_thesis_win;
use tokio::time::sleep;

use crate::play::{Ending, Game, in_background};
use crate::run::{Plan, Site};
use crate::site::Tab;

/// A site is asked for no more puzzles than this.
const MAX_PUZZLES: u64 = 10;

/// Replaces the open `board`, unless it was named. Returns what the audience must be told of that.
pub async fn look_for_a_win(
    plan: &Plan,
    tab: &Tab<'_>,
    game: &mut Game<'_>,
    board: &mut Board,
    passed_over: &mut u64,
) -> Result<Option<String>, Ending> {
    let puzzle = game.attempt.puzzle.as_ref().expect("the game was opened");
    if game.request.names_a_puzzle() || game.request.pinned.is_some() || puzzle.is_own {
        return Ok(None);
    }
    // A practice board follows from its ID, so these can be tried without asking for them.
    if let (Site::Practice, Some(first)) = (plan.site(), puzzle.id) {
        tracing::info!("Looking for a practice board that thesis wins.");
        let level = game.request.level;
        let search = move |given: &SolveOptions| find_thesis_win(level, first, given);
        if let Some(id) = in_background(plan.solver(), search).await {
            *board = game.replace(tab, Some(id)).await?;
            let reason = "wins it early in stage two, with a pack in each stage";
            let others = if id > first { " It may win those in other ways." } else { "" };
            return Ok(Some(picked(id - first, reason) + others));
        }
    }
    while !is_won(board, plan.solver()).await {
        if *passed_over + 1 >= MAX_PUZZLES {
            return Ok(Some(format!(
                "The thesis's two stages won none of the {passed_over} puzzles that were passed over. This is the last try."
            )));
        }
        *passed_over += 1;
        sleep(plan.pause()).await;
        *board = game.replace(tab, None).await?;
    }
    Ok(Some(picked(*passed_over, "wins it")))
}

async fn is_won(board: &Board, options: &SolveOptions) -> bool {
    let board = board.clone();
    let options = SolveOptions { fallback: false, ..options.clone() };
    let solution = in_background(&options, move |options| solve(&board, options)).await;
    solution.solved_by == Some(SolvedBy::Thesis)
}

fn picked(passed_over: u64, reason: &str) -> String {
    match passed_over {
        0 => "This is the first puzzle that came, and none was passed over.".into(),
        _ => format!(
            "This puzzle was picked because the thesis's model {reason}, after passing over {}.",
            count(passed_over, "other")
        ),
    }
}
