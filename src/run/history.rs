//! What the results file says of earlier games, read each time before the bot begins to play.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use lightup_core::Level;

use super::plan::Plan;
use crate::records::summary::Summary;
use crate::records::{BatchName, Ledger, Outcome, Record, Refusal, ResultsError};
use crate::site::PuzzleKey;

/// It holds only what concerns the plan's own site.
#[derive(Default)]
pub struct History {
    /// The batch that is resumed, if the file has games of it.
    pub batch: Option<BatchName>,
    /// The games of that batch.
    pub games: EarlierGames,
    /// The games of every batch.
    pub ledger: Ledger,
    /// The dated levels that are known to need no game, without a look at their pages.
    pub complete: BTreeSet<Level>,
    /// The last one in the file.
    pub refusal: Option<Refusal>,
}

#[derive(Default)]
pub struct EarlierGames {
    pub summary: Summary,
    /// How many games of each ordinary level count. A dated level has no such number, because its
    /// page may show a new puzzle by now.
    pub counted: BTreeMap<Level, u64>,
    /// Whether a game that counts was not won.
    pub has_loss: bool,
}

impl History {
    /// A schedule gives the name of its `round`, and a resume takes the newest batch with the same
    /// key. The ledger gets the games of `heeded_levels` alone.
    pub fn read(
        plan: &Plan,
        round: Option<BatchName>,
        heeded_levels: &[Level],
    ) -> Result<Self, ResultsError> {
        let mut history = Self::default();
        let Some(store) = plan.store() else { return Ok(history) };
        let mut batches = HashMap::<BatchName, EarlierGames>::new();
        let read = store.read_site(&plan.key().site, |record| {
            history.refusal = Refusal::of(&record).or(history.refusal.take());
            let Some(level) = record.played_level() else { return };
            // A round goes on under its name, even if the solver's settings have changed.
            let is_resumed = |name: &BatchName| match round {
                Some(round) => *name == round,
                None => plan.resumes() && plan.key().matches(&record),
            };
            if let Some(name) = BatchName::parse(&record.batch).filter(is_resumed) {
                history.batch = Some(name);
                batches.entry(name).or_default().add(level, &record);
            }
            if heeded_levels.contains(&level) {
                history.ledger.add(level, &record, plan.target().id().is_some());
            }
        });
        // A run that starts anew only looks for a refusal, so the file's other flaws do not stop it.
        if !heeded_levels.is_empty() {
            read?.warn(store.path());
        }

        history.games = history.batch.and_then(|name| batches.remove(&name)).unwrap_or_default();
        if let Some(date) = plan.target().date() {
            let is_won = |level: &Level| history.ledger.is_won(&PuzzleKey(*level, date.clone()));
            history.complete = plan.levels().iter().copied().filter(is_won).collect();
        }
        Ok(history)
    }

    /// Reads only the site's last refusal.
    pub fn of_refusals(plan: &Plan) -> Self {
        let refusal = Self::read(plan, None, &[]).unwrap_or_default().refusal;
        Self { refusal, ..Self::default() }
    }
}

impl EarlierGames {
    fn add(&mut self, level: Level, record: &Record) {
        self.summary.add(record);
        if record.counts() && !level.is_dated() {
            *self.counted.entry(level).or_default() += 1;
            self.has_loss |= record.outcome != Outcome::Won;
        }
    }

    pub fn total(&self) -> u64 {
        self.counted.values().sum()
    }
}
