//! Makes assertions that apply only in certain circumstances, and counts how often each applies.
//!
//! A check whose circumstances never occur always passes, and so proves nothing. The counts let a
//! test detect such checks.

use std::collections::BTreeMap;
use std::fmt;

/// Runs named checks, and counts them.
#[derive(Default)]
pub struct Checker {
    /// For the name of each check, how many times it has applied.
    counts: BTreeMap<&'static str, u64>,
}

impl Checker {
    /// Asserts that the check called `name` holds. `details` are printed if it does not.
    #[track_caller]
    pub fn require(&mut self, name: &'static str, holds: bool, details: impl fmt::Debug) {
        *self.counts.entry(name).or_default() += 1;
        assert!(holds, "this check fails: {name}: {details:?}");
    }

    /// Does the same as [`Self::require`] if the check `applies`. Otherwise it only registers the
    /// name, so that [`Self::never_applied`] can list it.
    #[track_caller]
    pub fn require_if(
        &mut self,
        applies: bool,
        name: &'static str,
        holds: bool,
        details: impl fmt::Debug,
    ) {
        if applies {
            self.require(name, holds, details);
        } else {
            self.counts.entry(name).or_insert(0);
        }
    }

    /// Adds the counts of another checker to this one's.
    pub fn add_counts(&mut self, other: &Self) {
        for (name, count) in &other.counts {
            *self.counts.entry(name).or_default() += count;
        }
    }

    /// Returns the names of the checks whose circumstances never occurred.
    pub fn never_applied(&self) -> Vec<&'static str> {
        self.counts.iter().filter(|(_, count)| **count == 0).map(|(name, _)| *name).collect()
    }
}

/// Writes a table with the count and the name of each check.
impl fmt::Display for Checker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, count) in &self.counts {
            writeln!(f, "{count:>9}  {name}")?;
        }
        Ok(())
    }
}
