//! What the report says of a results file, gathered in one pass and in little memory.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;

use super::calendar::DatedGames;
use crate::records::summary::Summary;
use crate::records::{Outcome, Record, ResultsError, reader};

/// The latest so many are listed, so that the page stays small enough to open.
const MAX_FAILURES: usize = 1000;
const MAX_LATEST: usize = 300;
const MAX_BATCH_NAMES: usize = 10;
/// A damaged file could name any number of levels and sites.
const MAX_GROUPS: usize = 100;

pub struct Filter {
    pub since: Option<Timestamp>,
    /// A batch's name, or `last`.
    pub batch: Option<String>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Tally {
    pub games: usize,
    pub wins: usize,
}

#[derive(Default)]
pub struct LevelDetail {
    /// The milliseconds of each phase, for each game that was won.
    pub phases: Vec<[f32; 6]>,
    pub solvers: BTreeMap<String, usize>,
    pub fell_back: usize,
}

#[derive(Default)]
pub struct Overview {
    // Of the whole file.
    pub records: usize,
    pub unreadable: usize,
    pub last_time: Option<Timestamp>,
    pub dated: DatedGames,
    /// Whether any game is of the batch that was asked for.
    pub has_batch: bool,
    pub batch_names: VecDeque<String>,

    // Of the games that pass the filter.
    pub since: Option<Timestamp>,
    pub batch: Option<String>,
    pub summary: Summary,
    pub levels: BTreeMap<String, LevelDetail>,
    pub sites: BTreeMap<String, Tally>,
    /// By minutes since 1970.
    pub minutes: BTreeMap<u64, Tally>,
    pub retried: usize,
    /// Newest first.
    pub failures: VecDeque<Record>,
    pub latest: VecDeque<Record>,
}

impl Overview {
    /// `on_game` gets each game that passes the filter.
    pub fn read(
        path: &Path,
        Filter { since, batch }: Filter,
        mut on_game: impl FnMut(&Record),
    ) -> Result<Self, ResultsError> {
        let batch = if batch.as_deref() == Some("last") { Some(last_batch(path)?) } else { batch };
        let mut overview = Self { since, batch, ..Self::default() };
        let bad_lines = reader::read(path, |record| overview.add(record, &mut on_game))?;
        bad_lines.warn(path);
        Ok(Self { unreadable: bad_lines.count, ..overview })
    }

    fn add(&mut self, mut record: Record, on_game: impl FnOnce(&Record)) {
        self.records += 1;
        let time = record.timestamp();
        self.last_time = self.last_time.max(time);
        self.dated.add(&record);
        if !record.batch.is_empty() && !self.batch_names.contains(&record.batch) {
            push_newest(&mut self.batch_names, record.batch.clone(), MAX_BATCH_NAMES);
        }
        let is_other_batch = self.batch.as_ref().is_some_and(|batch| *batch != record.batch);
        self.has_batch |= !is_other_batch;
        if is_other_batch || time < self.since {
            return;
        }
        on_game(&record);

        let won = record.outcome == Outcome::Won;
        let game = Tally { games: 1, wins: won.into() };
        let site = group(&self.sites, &record.site);
        self.sites.entry(site).or_default().add(game);
        if let Some(seconds) = time.and_then(|time| u64::try_from(time.as_second()).ok()) {
            self.minutes.entry(seconds / 60).or_default().add(game);
        }
        record.level = group(&self.levels, &record.level);
        self.summary.add(&record);
        self.retried += usize::from(record.attempts > 1);
        let level = self.levels.entry(record.level.clone()).or_default();
        level.fell_back += usize::from(record.fell_back);
        if let Some(solver) = record.solver_name() {
            *level.solvers.entry(group(&level.solvers, &solver)).or_default() += 1;
        }
        if won {
            level.phases.push(record.timings_ms.phases().map(|(_, ms)| ms as f32));
        } else {
            push_newest(&mut self.failures, record.clone(), MAX_FAILURES);
        }
        push_newest(&mut self.latest, record, MAX_LATEST);
    }
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        (self.games, self.wins) = (self.games + other.games, self.wins + other.wins);
    }
}

fn last_batch(path: &Path) -> Result<String, ResultsError> {
    if path.exists() && !path.is_file() {
        let cause = io::Error::other("finding the last batch takes a file, and not a pipe");
        return Err(ResultsError::Read { path: path.into(), cause });
    }
    let mut last = String::new();
    reader::read(path, |record| {
        if !record.batch.is_empty() {
            last = record.batch;
        }
    })?;
    Ok(last)
}

fn group<T>(groups: &BTreeMap<String, T>, name: &str) -> String {
    if groups.len() < MAX_GROUPS || groups.contains_key(name) { name } else { "others" }.into()
}

fn push_newest<T>(list: &mut VecDeque<T>, item: T, most: usize) {
    list.push_front(item);
    list.truncate(most);
}
