//! What makes two batches the same, and the name that all records of one batch share.

use std::fmt;

use lightup_core::{Level, SolveOptions};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

use super::Record;

/// Batches with the same key can resume each other. It prints as a checksum, which names their
/// files and is the same in every release.
#[derive(Debug)]
pub struct BatchKey {
    pub site: String,
    /// One bit for each level's number.
    levels: u16,
    id: Option<u64>,
    seed: u64,
    solver_flags: Vec<String>,
}

/// Such as `2004-25710384`: the batch's levels, a random number, and its puzzle's ID if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BatchName {
    levels: u16,
    random: u32,
    id: Option<u64>,
}

impl BatchKey {
    pub fn new(site: String, levels: &[Level], id: Option<u64>, solver: &SolveOptions) -> Self {
        let levels = levels.iter().fold(0, |set, level| set | 1 << level.number());
        Self { site, levels, id, seed: solver.seed, solver_flags: solver.flags() }
    }

    pub fn new_name(&self) -> BatchName {
        BatchName { levels: self.levels, random: rand::random(), id: self.id }
    }

    /// Whether a record of this site is of such a batch.
    pub fn matches(&self, record: &Record) -> bool {
        let Some(mut name) = BatchName::parse(&record.batch) else { return false };
        // Release 0.1.0 wrote no version, and no ID in the name.
        if record.version.is_none() {
            name.id = self.id.and(record.puzzle_id);
        }
        self.has_puzzles_of(name)
            && record.seed == self.seed
            && record.solver_flags == self.solver_flags
    }

    /// Whether that batch has the same levels and ID, whatever its site and solver.
    pub fn has_puzzles_of(&self, name: BatchName) -> bool {
        name.levels == self.levels && name.id == self.id
    }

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

fn checksum(json: Value) -> String {
    let mut checksum = flate2::Crc::new();
    checksum.update(json.to_string().as_bytes());
    format!("{:08x}", checksum.sum())
}

impl BatchName {
    pub fn levels(self) -> impl Iterator<Item = Level> {
        Level::all().filter(move |level| self.levels & (1 << level.number()) != 0)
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

impl Serialize for BatchName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for BatchName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::parse(&name).ok_or_else(|| serde::de::Error::custom("it is no name of a batch"))
    }
}
