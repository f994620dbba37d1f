//! The name that all records of a batch share.

use std::fmt;

use lightup_core::Level;

/// Such as `2004-25710384`: the batch's levels, a random number, and its puzzle's ID if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BatchName {
    /// One bit for each level's number.
    pub levels: u16,
    random: u32,
    pub id: Option<u64>,
}

impl BatchName {
    pub fn new(levels: &[Level], id: Option<u64>) -> Self {
        let levels = levels.iter().fold(0, |set, level| set | 1 << level.number());
        Self { levels, random: rand::random(), id }
    }

    pub fn parse(name: &str) -> Option<Self> {
        let mut parts = name.split('-');
        Some(Self {
            levels: u16::from_str_radix(parts.next()?, 16).ok()?,
            random: u32::from_str_radix(parts.next()?, 16).ok()?,
            id: parts.next().map(str::parse).transpose().ok()?,
        })
    }
}

impl fmt::Display for BatchName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04x}-{:08x}", self.levels, self.random)?;
        self.id.map_or(Ok(()), |id| write!(f, "-{id}"))
    }
}
