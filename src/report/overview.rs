//! What the report says of a results file, gathered in one pass and in little memory.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::path::Path;

use jiff::Timestamp;

use super::calendar::DatedGames;
use crate::records::summary::{LastWins, Summary, Tally};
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

/// The latest games of some kind, newest first.
#[derive(Default)]
pub struct Latest(VecDeque<(Option<Timestamp>, Record)>);

#[derive(Default)]
pub struct LevelDetail {
    /// The milliseconds of each phase, for each game that was won.
    pub phases: Vec<[f32; 6]>,
    pub outcomes: BTreeMap<String, usize>,
    pub solvers: BTreeMap<String, usize>,
    pub fell_back: usize,
}

#[derive(Default)]
pub struct Overview {
    /// Why the file could not be read. Nothing is then known of its games.
    pub error: Option<String>,

    // Of the whole file.
    pub records: usize,
    pub unreadable: usize,
    pub dated: DatedGames,
    /// Whether any game is of the batch that was asked for.
    pub has_batch: bool,
    pub batch_names: VecDeque<String>,

    /// Of that batch, in any period.
    pub last_time: Option<Timestamp>,

    // Of the games that pass the filter.
    pub since: Option<Timestamp>,
    pub batch: Option<String>,
    pub summary: Summary,
    pub levels: BTreeMap<String, LevelDetail>,
    pub sites: BTreeMap<String, Tally>,
    /// By minutes since 1970.
    pub minutes: BTreeMap<u64, Tally>,
    pub retried: usize,
    pub last_wins: LastWins,
    pub failures: Latest,
    pub undecided: Latest,
    pub latest: Latest,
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

    /// The overview of a file that could not be read.
    pub fn of_error(error: &io::Error) -> Self {
        Self { error: Some(error.to_string()), ..Self::default() }
    }

    pub fn add(&mut self, mut record: Record, on_game: impl FnOnce(&Record)) {
        self.records += 1;
        let time = record.timestamp();
        self.dated.add(&record);
        if !record.batch.is_empty() && !self.batch_names.contains(&record.batch) {
            self.batch_names.push_front(record.batch.clone());
            self.batch_names.truncate(MAX_BATCH_NAMES);
        }
        let is_other_batch = self.batch.as_ref().is_some_and(|batch| *batch != record.batch);
        if is_other_batch {
            return;
        }
        self.has_batch = true;
        self.last_time = self.last_time.max(time);
        if time < self.since {
            return;
        }
        on_game(&record);

        let tally = Tally::of(&record);
        *self.sites.entry(group(&self.sites, &record.site)).or_default() += tally;
        let seconds = time.and_then(|time| u64::try_from(time.as_second()).ok());
        if let Some(seconds) = seconds.filter(|_| tally.games > 0) {
            *self.minutes.entry(seconds / 60).or_default() += tally;
        }
        record.level = group(&self.levels, &record.level);
        self.summary.add(&record);
        self.retried += usize::from(record.attempts > 1);
        let level = self.levels.entry(record.level.clone()).or_default();
        *level.outcomes.entry(record.outcome.to_string()).or_default() += 1;
        level.fell_back += usize::from(record.fell_back);
        if let Some(solver) = record.solver_name() {
            *level.solvers.entry(group(&level.solvers, &solver)).or_default() += 1;
        }
        self.last_wins.add(&record);
        if record.outcome == Outcome::Won {
            level.phases.push(record.timings_ms.phases().map(|(_, ms)| ms as f32));
        } else if record.lacks_verdict() {
            self.undecided.add(record.clone(), MAX_FAILURES);
        } else {
            self.failures.add(record.clone(), MAX_FAILURES);
        }
        self.latest.add(record, MAX_LATEST);
    }
}

impl Latest {
    fn add(&mut self, record: Record, most: usize) {
        let time = record.timestamp();
        self.0.insert(self.0.partition_point(|(other, _)| *other > time), (time, record));
        self.0.truncate(most);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Record> {
        self.0.iter().map(|(_, record)| record)
    }
}

fn last_batch(path: &Path) -> Result<String, ResultsError> {
    if path.exists() && !path.is_file() {
        let cause = io::Error::other("finding the last batch takes a file, and not a pipe");
        return Err(ResultsError::Read { path: path.into(), cause });
    }
    let mut last = (None, String::new());
    reader::read(path, |record| {
        if !record.batch.is_empty() && last.0 <= record.timestamp() {
            last = (record.timestamp(), record.batch);
        }
    })?;
    Ok(last.1)
}

fn group<T>(groups: &BTreeMap<String, T>, name: &str) -> String {
    if groups.len() < MAX_GROUPS || groups.contains_key(name) { name } else { "others" }.into()
}
