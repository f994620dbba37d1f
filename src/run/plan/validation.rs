//! Checks that the options of a run do not contradict each other.
//!
//! A *dated* level is the daily, weekly or monthly, whose puzzles are named by their dates. The
//! puzzles of every other level, called *ordinary*, are named by IDs. The error messages name no
//! flags, because the library returns them too. The command line adds advice that does.

use jiff::civil::Date;

use super::{RunKind, Target};
use crate::run::options::{BatchOptions, Count, Site};

/// The ways in which options can contradict each other.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlanError {
    #[error("a puzzle ID needs exactly one level")]
    IdWithManyLevels,
    #[error("a daily, weekly or monthly puzzle has no ID")]
    IdOfDatedLevel,
    #[error("only a daily, weekly or monthly puzzle has a date, and it has no ID")]
    DateOfOrdinaryLevel,
    #[error("{0:.40?} is not a date in the form YYYY-MM-DD")]
    BadDate(String),
    #[error("only the practice site takes a board of your own")]
    BoardOnOtherSite,
    #[error("a board of your own can only be played as a single game")]
    BoardInBatch,
    #[error("a round must end, so a schedule needs a number of games")]
    EndlessRound,
    #[error("the window cannot be kept open in a headless browser or on a schedule")]
    NoWindowToKeep,
    #[error("a demo can only play a single game")]
    DemoOfManyGames,
}

/// Works out which puzzles the options ask for. Returns an error if the levels cannot have such a
/// puzzle, or if the date is malformed.
pub fn resolve_target(options: &BatchOptions) -> Result<Target, PlanError> {
    if let Some(board) = &options.board {
        return Ok(Target::Board(board.clone()));
    }
    let has_dated_level = options.levels.iter().any(|level| level.is_dated());
    let has_ordinary_level = options.levels.iter().any(|level| !level.is_dated());

    if let Some(id) = options.id {
        if has_dated_level {
            return Err(PlanError::IdOfDatedLevel);
        }
        if options.date.is_some() || options.all_dates {
            return Err(PlanError::DateOfOrdinaryLevel);
        }
        if options.levels.len() != 1 {
            return Err(PlanError::IdWithManyLevels);
        }
        return Ok(Target::Id(id));
    }

    if let Some(date) = &options.date {
        if has_ordinary_level {
            return Err(PlanError::DateOfOrdinaryLevel);
        }
        if !is_valid_date(date) {
            return Err(PlanError::BadDate(date.clone()));
        }
        return Ok(Target::Date(date.clone()));
    }

    if options.all_dates {
        if !has_dated_level {
            return Err(PlanError::DateOfOrdinaryLevel);
        }
        return Ok(Target::AllDates);
    }
    Ok(Target::Any)
}

/// Returns an error if an option does not suit this kind of run, or this target.
pub fn check_combination(
    options: &BatchOptions,
    target: &Target,
    kind: RunKind,
) -> Result<(), PlanError> {
    let is_schedule = kind == RunKind::Schedule;
    if is_schedule && options.count == Count::Forever {
        return Err(PlanError::EndlessRound);
    }
    if options.is_demo && kind != RunKind::OneGame {
        return Err(PlanError::DemoOfManyGames);
    }
    if options.browser.keep_open && (options.browser.headless || is_schedule) {
        return Err(PlanError::NoWindowToKeep);
    }
    if let Target::Board(_) = target {
        if options.site != Site::Practice {
            return Err(PlanError::BoardOnOtherSite);
        }
        if kind != RunKind::OneGame || options.resume {
            return Err(PlanError::BoardInBatch);
        }
    }
    Ok(())
}

/// Returns whether `text` is a date in exactly the form `YYYY-MM-DD`. The parser also accepts other
/// forms, such as `20260131`, but the site does not.
fn is_valid_date(text: &str) -> bool {
    text.parse::<Date>().is_ok_and(|date| date.to_string() == text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::Plan;

    /// Returns the default options for a comma-separated list of levels.
    fn options_for(levels: &str) -> BatchOptions {
        let levels = levels.split(',').map(|name| name.parse().unwrap()).collect();
        BatchOptions::new(Site::Practice, levels)
    }

    #[test]
    fn an_id_is_refused_for_a_dated_level() {
        let options = BatchOptions { id: Some(5), ..options_for("daily") };
        assert_eq!(Plan::new(options).unwrap_err(), PlanError::IdOfDatedLevel);
    }

    #[test]
    fn an_id_is_refused_for_several_levels() {
        let options = BatchOptions { id: Some(5), ..options_for("7x7-easy,7x7-hard") };
        assert_eq!(Plan::new(options).unwrap_err(), PlanError::IdWithManyLevels);
    }

    #[test]
    fn a_date_is_refused_if_any_level_is_ordinary() {
        let date = Some("2026-01-31".into());
        let options = BatchOptions { date, ..options_for("daily,7x7-easy") };
        assert_eq!(Plan::new(options).unwrap_err(), PlanError::DateOfOrdinaryLevel);
    }

    #[test]
    fn a_date_without_hyphens_is_refused() {
        let options = BatchOptions { date: Some("20260131".into()), ..options_for("daily") };
        assert_eq!(Plan::new(options).unwrap_err(), PlanError::BadDate("20260131".into()));
    }
}
