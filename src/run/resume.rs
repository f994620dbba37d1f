//! What a results file already holds for a batch.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use jiff::Timestamp;
use lightup_core::Level;
use tracing::info;

use super::Plan;
use crate::clock::{self, DAY};
use crate::play::MAX_DONES;
use crate::records::summary::Summary;
use crate::records::{BatchName, Outcome, Record, ResultsError, reader};
use crate::site::PuzzleKey;

#[derive(Default)]
pub struct Earlier {
    /// The newest batch with the same site, levels, ID and solver settings.
    pub name: Option<BatchName>,
    /// Its games of ordinary levels, without those that ended in an error.
    pub games: Summary,
    /// The dated puzzles that any batch has won on this site.
    pub won: HashSet<PuzzleKey>,
    /// The Dones that puzzles without a win have used up.
    pub spent: HashMap<PuzzleKey, u32>,
    /// A day after the site last said no.
    pub stay_away_until: Option<Timestamp>,
}

impl Earlier {
    pub fn read(path: &Path, plan: &Plan, round: Option<BatchName>) -> Result<Self, ResultsError> {
        let options = &plan.options;
        let wanted = plan.new_batch_name();
        let site = options.site.name();
        let flags = options.solver.flags();
        let name_of = |record: &Record| {
            let name = BatchName::parse(&record.batch)?;
            // Release 0.1.0 wrote no version, and no ID in the name.
            let id =
                if record.version.is_none() { wanted.id.and(record.puzzle_id) } else { name.id };
            let is_same_solver = record.seed == options.solver.seed && record.solver_flags == flags;
            let is_alike = name.levels == wanted.levels && id == wanted.id && is_same_solver;
            (is_alike && round.is_none_or(|round| round == name)).then_some(name)
        };

        let mut earlier = Self::default();
        let mut batches = HashMap::<BatchName, Summary>::new();
        let bad_lines = reader::read(path, |record| {
            let Some(level) = record.level.parse::<Level>().ok().filter(|_| record.site == site)
            else {
                return;
            };
            if record.refused {
                earlier.stay_away_until = earlier.stay_away_until.max(a_day_after(&record));
            }
            if let Some(name) = name_of(&record).filter(|_| options.resume) {
                earlier.name = Some(name);
                if !level.is_dated() && record.outcome != Outcome::Error {
                    batches.entry(name).or_default().add(&record);
                }
            }
            earlier.add_puzzle(level, record, wanted.id.is_some());
        });
        bad_lines?.warn(path);
        match earlier.name.and_then(|name| Some((name, batches.remove(&name)?))) {
            Some((name, games)) => {
                info!("Resuming after game {} of batch {name}.", games.total().games);
                earlier.games = games;
            }
            None if !options.resume || round.is_some() => {}
            None if options.levels.iter().all(|level| level.is_dated()) => {}
            None => info!("{} holds no games of such a batch, so it starts anew.", path.display()),
        }
        Ok(earlier)
    }

    fn add_puzzle(&mut self, level: Level, record: Record, is_named: bool) {
        let dones = record.dones.max((record.outcome == Outcome::Rejected).into()).min(MAX_DONES);
        // After a day, a puzzle that the user has named may get Dones again.
        let is_recent = a_day_after(&record).is_some_and(|end| clock::now() < end);
        let Some(name) = record.date.or(record.board) else { return };
        let key = PuzzleKey(level, name);
        match record.outcome {
            Outcome::Won if level.is_dated() => self.won.extend([key]),
            Outcome::Won | Outcome::Rejected if !level.is_dated() => drop(self.spent.remove(&key)),
            _ if dones == 0 => {}
            // Another puzzle can take the place of this one, so it keeps its one record.
            _ if !level.is_dated() && !is_named => self.spent.extend([(key, MAX_DONES)]),
            _ if is_recent => *self.spent.entry(key).or_default() += dones,
            _ => {}
        }
    }
}

fn a_day_after(record: &Record) -> Option<Timestamp> {
    record.timestamp()?.checked_add(DAY).ok()
}
