//! Adds advice to error messages. A *hint* is a sentence or two that tell the user how to fix an
//! error.
//!
//! The library's errors say only what went wrong. Programs that use the library have no command
//! line, so any advice that names a flag belongs here.
//!
//! Each `for_*` function returns the hint for one type of error, or `None` if there is no useful
//! advice. The submodules have the hints about the browser, the site and files.

mod browser;
mod files;
mod site;

use std::error::Error;

use browser::for_browser;
use files::{for_results, for_write};
use lightup_core::formats::{Advice, ParseError};
use lightup_core::text::printable;
use site::for_site;

use crate::play::GameError;
use crate::run::{PlanError, RunError};

/// Returns the full text to print for an error: its message, its causes, and the first hint that
/// the error or one of its causes has.
pub fn explain(error: &anyhow::Error) -> String {
    append_hint(format!("{error:#}"), error.chain().find_map(hint))
}

/// Returns the message of a run's error, followed by its hint.
pub fn with_hint(error: &RunError) -> String {
    append_hint(error.to_string(), for_run(error))
}

/// Joins a message and its hint. Control characters are replaced, because a message may quote the
/// site, which must not be able to send commands to the user's terminal.
fn append_hint(message: String, hint: Option<String>) -> String {
    match hint {
        Some(hint) => printable(&format!("{}. {hint}", message.trim_end_matches('.'))),
        None => printable(&message),
    }
}

/// Returns the hint for an error of any type, or `None` if there is no advice for it.
///
/// `play` passes this function to the library, so that the log, `status`, the live page and the
/// notices all show the same advice.
pub fn hint(error: &(dyn Error + 'static)) -> Option<String> {
    // Each `downcast_ref` tries another type, which is inferred from the function in its branch.
    if let Some(error) = error.downcast_ref() {
        for_run(error)
    } else if let Some(error) = error.downcast_ref() {
        for_game(error)
    } else if let Some(error) = error.downcast_ref() {
        for_site(error)
    } else if let Some(error) = error.downcast_ref() {
        for_results(error)
    } else if let Some(error) = error.downcast_ref() {
        for_browser(error)
    } else if let Some(error) = error.downcast_ref() {
        for_board(error)
    } else {
        error.downcast_ref().map(for_write)
    }
}

/// Returns the hint for an error that kept a run from starting, or ended it early.
fn for_run(error: &RunError) -> Option<String> {
    match error {
        RunError::Plan(cause) => Some(for_plan(cause).into()),
        RunError::StayingAway(_) => Some(
            "To try the site sooner, play a single game without --resume, or run `lightup-bot \
             doctor --site`. If the page opens, the bot stops waiting."
                .into(),
        ),
        RunError::Outage { cause, .. } => {
            let how_to_continue =
                "To continue a batch later, add --resume. To wait longer, raise --max-outage.";
            match for_game(cause) {
                Some(advice) => Some(format!("{advice} {how_to_continue}")),
                None => Some(how_to_continue.into()),
            }
        }
        RunError::Unwritable(cause)
        | RunError::NotSaved(cause)
        | RunError::LeftPending { cause, .. } => Some(for_write(cause)),
        RunError::Results(cause) => for_results(cause),
        RunError::Game(cause) | RunError::TooManyFailures { cause: Some(cause), .. } => {
            for_game(cause)
        }
        _ => None,
    }
}

/// Returns the hint for options that contradict each other.
fn for_plan(error: &PlanError) -> &'static str {
    match error {
        PlanError::IdWithManyLevels => "With --id, give one --size and one --difficulty.",
        PlanError::IdOfDatedLevel => "To play an earlier puzzle, use --date YYYY-MM-DD, not --id.",
        PlanError::DateOfOrdinaryLevel => "Give --date with --size daily, weekly or monthly.",
        PlanError::BadDate(_) => "Give --date a date such as 2026-01-31, or `all`.",
        PlanError::BoardOnOtherSite => "With --board, add --practice.",
        PlanError::BoardInBatch => "With --board, leave out --count, --resume, --every and --at.",
        PlanError::EndlessRound => "With --every or --at, give a number for --count.",
        PlanError::NoWindowToKeep => {
            "--keep-open needs a display, and cannot be used with --headless, --every or --at."
        }
        PlanError::DemoOfManyGames => "Give one level, and leave out --count, --every and --at.",
    }
}

/// Returns the hint for an error that ended one game.
fn for_game(error: &GameError) -> Option<String> {
    match error {
        GameError::Site(cause) => for_site(cause),
        GameError::NoBrowser(cause) => for_browser(cause),
        GameError::NoVerdict(cause) => for_game(cause),
        GameError::WrongAnswer(_) => {
            Some("This is a bug in the solver. As a workaround, try --solver exact.".into())
        }
        GameError::Interrupted => None,
    }
}

/// Returns the hint for text that could not be parsed as a board.
fn for_board(error: &ParseError) -> Option<String> {
    let hint = match error.advice()? {
        Advice::AmbiguousDash => {
            "Pass --format grid if it is white, or --format pzprv3 if it is a wall.".into()
        }
        Advice::AmbiguousCross(symbol) => format!(
            "Pass --white={symbol} if it is a cross on a white cell, or --wall={symbol} if it is a \
             wall."
        ),
        Advice::NameFormat => {
            "If the grid is right as it is, pass --format grid or --format digits.".into()
        }
        Advice::NameSymbols => "If the symbols mean something else, name the white ones with \
                                --white and the walls with --wall."
            .into(),
        Advice::PlayId => {
            "Play it with `lightup-bot play --id`, and its --size and --difficulty.".into()
        }
        Advice::PlayAddress => "Play it with `lightup-bot play ADDRESS`, or save the page in your \
                                browser and give the saved file instead."
            .into(),
    };
    Some(hint)
}
