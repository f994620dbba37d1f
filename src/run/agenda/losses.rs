//! The games that were lost with no success between them.

use std::collections::BTreeMap;

use lightup_core::Level;

use super::fault::Scope;
use super::trouble::FAILURES_IN_A_ROW;

#[derive(Debug, Default)]
pub struct Losses {
    of_each_level: BTreeMap<Level, u32>,
    of_all_levels: u32,
}

impl Losses {
    /// If that makes too many, it returns who is to blame, and for how many games. That is the level
    /// if it has lost so many alone, and otherwise the site.
    pub fn add(&mut self, level: Level) -> Option<(Scope, u32)> {
        let of_level = self.of_each_level.entry(level).or_default();
        *of_level += 1;
        self.of_all_levels += 1;
        if *of_level >= FAILURES_IN_A_ROW {
            self.of_all_levels = 0;
            Some((Scope::Level(level), *of_level))
        } else if self.of_all_levels >= FAILURES_IN_A_ROW {
            Some((Scope::Site, self.of_all_levels))
        } else {
            None
        }
    }

    pub fn clear(&mut self, level: Level) {
        self.of_each_level.remove(&level);
        self.of_all_levels = 0;
    }
}
