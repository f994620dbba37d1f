//! The name that all records of a batch share.

use std::fmt;

use crate::site::Level;

/// Such as `2004-25710384`: the batch's levels, by which a resume finds it, and a random number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BatchName {
    /// One bit for each level's number.
    levels: u16,
    random: u32,
}

impl BatchName {
    pub fn new(levels: &[Level]) -> Self {
        let levels = levels.iter().fold(0, |set, level| set | 1 << level.number());
        Self { levels, random: rand::random() }
    }

    pub fn parse(name: &str) -> Option<Self> {
        let (levels, random) = name.split_once('-')?;
        let levels = u16::from_str_radix(levels, 16).ok()?;
        Some(Self { levels, random: u32::from_str_radix(random, 16).ok()? })
    }

    /// Whether both batches play the same puzzles.
    pub fn is_like(self, other: Self) -> bool {
        self.levels == other.levels
    }
}

impl fmt::Display for BatchName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04x}-{:08x}", self.levels, self.random)
    }
}
