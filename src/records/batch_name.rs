//! Identifies batches. A batch is the games that one `--count` asks for.
//!
//! A [`BatchKey`] describes what a batch plays, so every run with the same settings has the same
//! key. A [`BatchName`] identifies one particular batch, and is stored in each of its records.
//! `--resume` uses the key to find an earlier batch, and then continues under that batch's name.

use std::fmt;

use lightup_core::{Level, SolveOptions};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

use super::Record;

/// The settings that two batches must share for one to resume the other.
///
/// A key is displayed as a checksum. That checksum is part of the names of lock and state files, so
/// it must stay the same in every release.
#[derive(Debug)]
pub struct BatchKey {
    /// The site's address, or `practice`.
    pub site: String,
    /// The levels to play, as a bit set. See [`level_bit`].
    levels: u16,
    /// The puzzle ID that the user asked for with `--id`, if any.
    id: Option<u64>,
    seed: u64,
    solver_flags: Vec<String>,
}

/// The name of one batch, such as `2004-25710384`.
///
/// The name is written as its fields joined by hyphens: `levels` and `random` in hexadecimal, and
/// then `id` in decimal if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BatchName {
    /// The batch's levels, as a bit set. See [`level_bit`].
    levels: u16,
    /// A random number that distinguishes batches with the same settings.
    random: u32,
    /// The puzzle ID that the user asked for with `--id`, if any.
    id: Option<u64>,
}

impl BatchKey {
    pub fn new(site: String, levels: &[Level], id: Option<u64>, solver: &SolveOptions) -> Self {
        let mut level_bits = 0;
        for &level in levels {
            level_bits |= level_bit(level);
        }
        Self { site, levels: level_bits, id, seed: solver.seed, solver_flags: solver.flags() }
    }

    /// Returns a random name for a new batch with this key.
    pub fn new_name(&self) -> BatchName {
        BatchName { levels: self.levels, random: rand::random(), id: self.id }
    }

    /// Returns whether `record` belongs to a batch with this key. The site is not compared, so the
    /// caller must pass only records of the key's site.
    pub fn matches(&self, record: &Record) -> bool {
        let Some(mut name) = BatchName::parse(&record.batch) else { return false };

        // Release 0.1.0, whose records have no version, left the puzzle ID out of the batch's name.
        // If this key asks for an ID, the ID of the record's own puzzle is compared instead.
        if record.version.is_none() {
            name.id = if self.id.is_some() { record.puzzle_id } else { None };
        }
        self.has_puzzles_of(name)
            && record.seed == self.seed
            && record.solver_flags == self.solver_flags
    }

    /// Returns whether the batch called `name` has the same levels and puzzle ID as this key.
    pub fn has_puzzles_of(&self, name: BatchName) -> bool {
        name.levels == self.levels && name.id == self.id
    }

    /// Returns a checksum of the site alone, for the names of files that exist once for each site.
    pub(super) fn site_checksum(&self) -> String {
        checksum(json!(self.site))
    }
}

impl fmt::Display for BatchKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { site, levels, id, seed, solver_flags } = self;
        f.write_str(&checksum(json!([site, levels, id, seed, solver_flags])))
    }
}

/// Returns the bit that represents `level` in a set of levels.
fn level_bit(level: Level) -> u16 {
    1 << level.number()
}

/// Returns the CRC-32 of the JSON text, as eight hexadecimal digits.
fn checksum(json: Value) -> String {
    let mut checksum = flate2::Crc::new();
    checksum.update(json.to_string().as_bytes());
    format!("{:08x}", checksum.sum())
}

impl BatchName {
    /// Returns the levels that the batch plays.
    pub fn levels(self) -> impl Iterator<Item = Level> {
        Level::all().filter(move |&level| self.levels & level_bit(level) != 0)
    }

    /// Parses a name such as `2004-25710384`. Returns `None` if the text is not a batch name.
    pub fn parse(name: &str) -> Option<Self> {
        let mut parts = name.split('-');
        let levels = u16::from_str_radix(parts.next()?, 16).ok()?;
        let random = u32::from_str_radix(parts.next()?, 16).ok()?;
        let id = match parts.next() {
            Some(id) => Some(id.parse().ok()?),
            None => None,
        };
        Some(Self { levels, random, id })
    }
}

impl fmt::Display for BatchName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04x}-{:08x}", self.levels, self.random)?;
        if let Some(id) = self.id {
            write!(f, "-{id}")?;
        }
        Ok(())
    }
}

impl Serialize for BatchName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for BatchName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::parse(&name).ok_or_else(|| serde::de::Error::custom("it is not a valid batch name"))
    }
}
