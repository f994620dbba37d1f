//! How often each check has applied. One that never does proves nothing.

use std::collections::BTreeMap;
use std::fmt;

#[derive(Default)]
pub struct Reached(BTreeMap<&'static str, u64>);

impl Reached {
    /// Where the check `applies`, it must hold. `facts` are shown if it does not.
    #[track_caller]
    pub fn check(
        &mut self,
        name: &'static str,
        applies: bool,
        holds: bool,
        facts: impl fmt::Debug,
    ) {
        *self.0.entry(name).or_default() += u64::from(applies);
        assert!(holds || !applies, "this fails: {name}: {facts:?}");
    }

    pub fn add(&mut self, other: &Self) {
        for (name, times) in &other.0 {
            *self.0.entry(name).or_default() += times;
        }
    }

    pub fn never(&self) -> Vec<&'static str> {
        self.0.iter().filter(|(_, times)| **times == 0).map(|(name, _)| *name).collect()
    }
}

impl fmt::Display for Reached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, times) in &self.0 {
            writeln!(f, "{times:>9}  {name}")?;
        }
        Ok(())
    }
}
