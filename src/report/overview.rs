//! Gathers everything that the report shows of a results file.
//!
//! The records are read in one pass. Only counts, times and the latest games are kept, so even a
//! very large file needs little memory.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::path::Path;

use jiff::Timestamp;
use lightup_core::stats::quantile;

use super::calendar::DatedGames;
use super::games_chart::minutes_since_1970;
use crate::records::summary::{CountsAs, LastWins, Summary, Tally};
use crate::records::{Outcome, Record, ResultsError, reader};

/// The number of timed phases in a game: open, read, solve, click, submit and screenshot.
pub const PHASE_COUNT: usize = 6;

/// The most games in the list of failures, and in the list of games without a verdict. The limit
/// keeps the page small enough for a browser.
const MAX_FAILURES: usize = 1000;
/// The most games in the list of the latest games.
const MAX_LATEST: usize = 300;
/// The most batch names that are kept, to suggest when `--batch` matches no game.
const MAX_BATCH_NAMES: usize = 10;
/// The most levels, sites or solvers that are counted separately. A damaged file could name any
/// number.
const MAX_GROUPS: usize = 100;

/// The value of `--batch` that selects the batch of the newest record.
const LAST_BATCH: &str = "last";

/// Which games a report covers.
pub struct Filter {
    /// If this is set, games that ended earlier are left out.
    pub since: Option<Timestamp>,
    /// If this is set, only the games of the batch with this name are included. The name `last`
    /// selects the newest batch.
    pub batch: Option<String>,
}

/// A list of games, newest first, from which the oldest are dropped when it gets too long.
#[derive(Default)]
pub struct Latest(VecDeque<TimedRecord>);

/// A record with its parsed end time, so that sorting need not parse the time again.
struct TimedRecord {
    time: Option<Timestamp>,
    record: Record,
}

/// The statistics of one level.
#[derive(Default)]
pub struct LevelDetail {
    /// For each game that was won, the milliseconds of each of its phases.
    pub phase_times: Vec<[f32; PHASE_COUNT]>,
    pub outcomes: OutcomeCounts,
    /// How many boards each solver has solved, by the solver's name.
    pub solvers: BTreeMap<String, usize>,
    /// The number of games in which the search gave up and the exact solver took over.
    pub fell_back: usize,
}

/// The number of games with each outcome.
#[derive(Default)]
pub struct OutcomeCounts {
    won: usize,
    rejected: usize,
    unsolved: usize,
    error: usize,
}

/// What the report shows of one results file.
#[derive(Default)]
pub struct Overview {
    /// Why the file could not be read. If this is set, all other fields are empty.
    pub error: Option<String>,
    /// The filter's earliest time, if it has one.
    pub since: Option<Timestamp>,
    /// The name of the filter's batch, if it has one.
    pub batch: Option<String>,

    /// The number of records in the whole file.
    pub records: usize,
    /// The number of lines in the whole file that are not records.
    pub unreadable: usize,
    /// The daily, weekly and monthly games of the whole file.
    pub dated: DatedGames,
    /// The names of the last batches in the file, newest first.
    pub batch_names: VecDeque<String>,

    /// Whether any game belongs to the filter's batch. If the filter names no batch, every game
    /// does.
    pub has_batch: bool,
    /// When the last game of the filter's batch ended, even if that was before `since`.
    pub last_time: Option<Timestamp>,

    // The remaining fields cover only the games that pass the filter.
    pub summary: Summary,
    /// The statistics of each level, by the level's name.
    pub levels: BTreeMap<String, LevelDetail>,
    /// The number of games and wins on each site.
    pub sites: BTreeMap<String, Tally>,
    /// The number of games and wins in each minute, counted from the start of 1970.
    pub games_by_minute: BTreeMap<u64, Tally>,
    /// The number of games that needed more than one attempt.
    pub retried: usize,
    pub last_wins: LastWins,
    /// The latest games that failed.
    pub failures: Latest,
    /// The latest games whose answer was submitted and got no verdict from the site.
    pub undecided: Latest,
    /// The latest games of any outcome.
    pub latest: Latest,
}

impl Overview {
    /// Reads the results file at `path`, and also calls `on_game` for each game that passes the
    /// filter.
    pub fn read(
        path: &Path,
        filter: Filter,
        mut on_game: impl FnMut(&Record),
    ) -> Result<Self, ResultsError> {
        let batch = match filter.batch.as_deref() {
            Some(LAST_BATCH) => Some(find_last_batch(path)?),
            _ => filter.batch,
        };
        let mut overview = Self { since: filter.since, batch, ..Self::default() };

        let bad_lines = reader::read(path, |record| overview.add(record, &mut on_game))?;
        bad_lines.warn(path);
        overview.unreadable = bad_lines.count;
        Ok(overview)
    }

    /// Returns the overview of a file that could not be read.
    pub fn of_error(error: &io::Error) -> Self {
        Self { error: Some(error.to_string()), ..Self::default() }
    }

    /// Adds one record of the file, and calls `on_game` with it if it passes the filter.
    pub fn add(&mut self, record: Record, on_game: impl FnOnce(&Record)) {
        self.records += 1;
        self.dated.add(&record);
        self.add_batch_name(&record.batch);

        let is_other_batch = self.batch.as_ref().is_some_and(|batch| *batch != record.batch);
        if is_other_batch {
            return;
        }
        let time = record.timestamp();
        self.has_batch = true;
        self.last_time = self.last_time.max(time);

        // `None` compares as less than any time, so `since` also excludes a record without a time.
        if time < self.since {
            return;
        }
        on_game(&record);
        self.add_selected_game(record, time);
    }

    fn add_batch_name(&mut self, name: &String) {
        if !name.is_empty() && !self.batch_names.contains(name) {
            self.batch_names.push_front(name.clone());
            self.batch_names.truncate(MAX_BATCH_NAMES);
        }
    }

    /// Adds a game that has passed the filter, and that ended at `time`, to the statistics and
    /// lists.
    fn add_selected_game(&mut self, mut record: Record, time: Option<Timestamp>) {
        let tally = Tally::of(&record);
        let site = group_name(&self.sites, &record.site);
        *self.sites.entry(site).or_default() += tally;
        if tally.games > 0
            && let Some(minute) = time.and_then(minutes_since_1970)
        {
            *self.games_by_minute.entry(minute).or_default() += tally;
        }
        if record.attempts > 1 {
            self.retried += 1;
        }

        // The record's own level is replaced, so that `summary` and `levels` have the same keys.
        record.level = group_name(&self.levels, &record.level);
        self.summary.add(&record);
        self.levels.entry(record.level.clone()).or_default().add(&record);

        match CountsAs::of(&record) {
            CountsAs::Win => self.last_wins.add(&record),
            CountsAs::Undecided => self.undecided.add(record.clone(), MAX_FAILURES),
            CountsAs::Failure => self.failures.add(record.clone(), MAX_FAILURES),
        }
        self.latest.add(record, MAX_LATEST);
    }
}

impl LevelDetail {
    fn add(&mut self, record: &Record) {
        self.outcomes.add(record.outcome);
        if record.fell_back {
            self.fell_back += 1;
        }
        if let Some(solver) = record.solver_name() {
            let solver = group_name(&self.solvers, &solver);
            *self.solvers.entry(solver).or_default() += 1;
        }
        if record.outcome == Outcome::Won {
            self.phase_times.push(record.timings_ms.phases().map(|(_, ms)| ms as f32));
        }
    }

    /// Returns how many boards of this level the named solver has solved.
    pub fn solved_by(&self, solver: &str) -> usize {
        self.solvers.get(solver).copied().unwrap_or(0)
    }

    /// Returns the median milliseconds of each phase over the won games, or zeros if there are
    /// none.
    pub fn median_phase_times(&self) -> [f64; PHASE_COUNT] {
        std::array::from_fn(|phase| {
            let mut times: Vec<f64> =
                self.phase_times.iter().map(|game| f64::from(game[phase])).collect();
            quantile(&mut times, 0.5).unwrap_or(0.0)
        })
    }
}

impl OutcomeCounts {
    fn add(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Won => self.won += 1,
            Outcome::Rejected => self.rejected += 1,
            Outcome::Unsolved => self.unsolved += 1,
            Outcome::Error => self.error += 1,
        }
    }

    /// Returns every outcome with its number of games, even if that is zero.
    pub fn all(&self) -> [(Outcome, usize); 4] {
        [
            (Outcome::Won, self.won),
            (Outcome::Rejected, self.rejected),
            (Outcome::Unsolved, self.unsolved),
            (Outcome::Error, self.error),
        ]
    }
}

impl Latest {
    /// Inserts a game at its place in time, and then keeps only the newest `max_games`.
    fn add(&mut self, record: Record, max_games: usize) {
        let time = record.timestamp();
        let newer_games = self.0.partition_point(|other| other.time > time);
        self.0.insert(newer_games, TimedRecord { time, record });
        self.0.truncate(max_games);
    }

    /// Returns the games, newest first.
    pub fn iter(&self) -> impl Iterator<Item = &Record> {
        self.0.iter().map(|timed| &timed.record)
    }
}

/// Returns the name of the batch that has the newest game, or an empty string if there is no batch.
fn find_last_batch(path: &Path) -> Result<String, ResultsError> {
    // The report reads the file a second time afterwards, which is not possible with a pipe.
    if path.exists() && !path.is_file() {
        let cause = io::Error::other("finding the last batch needs a regular file, and not a pipe");
        return Err(ResultsError::Read { path: path.into(), cause });
    }

    let mut newest_time = None;
    let mut newest_batch = String::new();
    reader::read(path, |record| {
        let time = record.timestamp();
        if !record.batch.is_empty() && time >= newest_time {
            newest_time = time;
            newest_batch = record.batch;
        }
    })?;
    Ok(newest_batch)
}

/// Returns the key under which `name` is counted in `groups`. That is the name itself, or `others`
/// if the name is new and there are already [`MAX_GROUPS`] groups.
fn group_name<T>(groups: &BTreeMap<String, T>, name: &str) -> String {
    let gets_own_group = groups.len() < MAX_GROUPS || groups.contains_key(name);
    if gets_own_group { name.into() } else { "others".into() }
}
