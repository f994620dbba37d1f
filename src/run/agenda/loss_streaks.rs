//! Counts the games that are lost in a row, so that the bot stops when nothing works any more.

use std::collections::BTreeMap;

use lightup_core::Level;

use super::fault::Scope;
use super::give_up::{GiveUp, GiveUpReason};
use super::trouble::FAILURES_IN_A_ROW;

/// The numbers of games that have been lost since the last success.
#[derive(Debug, Default)]
pub struct LossStreaks {
    /// For each level, the games lost since the last success at that level.
    by_level: BTreeMap<Level, u32>,
    /// The games lost at any level since the last success at any level.
    overall: u32,
}

impl LossStreaks {
    /// Counts a lost game, and returns the decision to give up if too many are lost in a row.
    ///
    /// If one level has lost that many by itself, only that level is given up. If the losses are
    /// spread over several levels, the whole site is given up.
    pub fn add_loss(&mut self, level: Level) -> Option<GiveUp> {
        let level_streak = self.by_level.entry(level).or_default();
        *level_streak += 1;
        self.overall += 1;

        if *level_streak >= FAILURES_IN_A_ROW {
            // The level is to blame for these losses, so they no longer count against the site.
            self.overall = 0;
            let reason = GiveUpReason::GamesLostInARow(*level_streak);
            Some(GiveUp { scope: Scope::Level(level), reason })
        } else if self.overall >= FAILURES_IN_A_ROW {
            let reason = GiveUpReason::GamesLostInARow(self.overall);
            Some(GiveUp { scope: Scope::Site, reason })
        } else {
            None
        }
    }

    /// Records a success at `level`, which ends both that level's streak and the overall one. A
    /// success is a win, or a puzzle that was read without an error and not submitted.
    pub fn add_success(&mut self, level: Level) {
        self.by_level.remove(&level);
        self.overall = 0;
    }
}
