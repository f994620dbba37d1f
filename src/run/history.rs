//! Reads what the results file says about earlier games. The bot does this each time before it
//! begins to play, so that it can resume a batch and does not repeat a puzzle.
//!
//! A *dated* level is the daily, weekly or monthly, and any other level is *ordinary*. A game
//! *counts* towards `--count` unless it ended in an error, and a dated one counts only if it is
//! won. A *refusal* is a challenge page or status 403 from the site.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use lightup_core::Level;

use super::plan::Plan;
use crate::records::summary::Summary;
use crate::records::{BatchName, Ledger, Outcome, Record, Refusal, ResultsError};
use crate::site::PuzzleKey;

/// What the results file says about the plan's site. Records of other sites are ignored.
#[derive(Default)]
pub struct History {
    /// The name of the batch that is being resumed, if the file has any games of it.
    pub batch: Option<BatchName>,
    /// The games of the resumed batch.
    pub games: EarlierGames,
    /// The outcome of each puzzle, from the games of all batches.
    pub ledger: Ledger,
    /// The dated levels that are known to need no game, even without opening their pages.
    pub complete: BTreeSet<Level>,
    /// The last refusal in the file.
    pub refusal: Option<Refusal>,
}

/// The totals of the games that one batch has played so far.
#[derive(Default)]
pub struct EarlierGames {
    pub summary: Summary,
    /// For each ordinary level, how many games count. Dated levels are left out, because their
    /// pages may show a new puzzle by now.
    pub counted: BTreeMap<Level, u64>,
    /// Whether any of the counted games was not won.
    pub has_loss: bool,
}

impl History {
    /// Reads the plan's results file.
    ///
    /// A schedule passes the batch name of its current `round`, and gets the games with that name.
    /// Without a name, a plan with `--resume` gets the newest batch that has the same settings.
    /// Only the games of `ledger_levels` are entered in the ledger.
    pub fn read(
        plan: &Plan,
        round: Option<BatchName>,
        ledger_levels: &[Level],
    ) -> Result<Self, ResultsError> {
        let mut history = Self::default();
        let Some(store) = plan.store() else { return Ok(history) };

        // The newest matching batch is only known at the end of the file, so each gets its totals.
        let mut games_by_batch = HashMap::<BatchName, EarlierGames>::new();
        let is_requested_by_id = plan.target().id().is_some();
        let read_result = store.read_site(&plan.key().site, |record| {
            if let Some(refusal) = Refusal::of(&record) {
                history.refusal = Some(refusal);
            }
            let Some(level) = record.played_level() else { return };
            if let Some(name) = resumable_batch_of(&record, plan, round) {
                history.batch = Some(name);
                games_by_batch.entry(name).or_default().add(level, &record);
            }
            if ledger_levels.contains(&level) {
                history.ledger.add(level, &record, is_requested_by_id);
            }
        });
        // A run that needs no ledger only looks for a refusal, so it ignores errors in the file.
        if !ledger_levels.is_empty() {
            read_result?.warn(store.path());
        }

        if let Some(name) = history.batch {
            history.games = games_by_batch.remove(&name).unwrap_or_default();
        }
        if let Some(date) = plan.target().date() {
            let is_won = |level: &Level| {
                history.ledger.is_won(&PuzzleKey { level: *level, name: date.clone() })
            };
            history.complete = plan.levels().iter().copied().filter(is_won).collect();
        }
        Ok(history)
    }

    /// Returns a history that is empty except for the site's last refusal. Errors are ignored.
    pub fn read_refusal_only(plan: &Plan) -> Self {
        let round = None;
        let ledger_levels = [];
        let refusal = Self::read(plan, round, &ledger_levels).unwrap_or_default().refusal;
        Self { refusal, ..Self::default() }
    }
}

/// Returns the name of the record's batch if this run may resume that batch, and otherwise `None`.
fn resumable_batch_of(record: &Record, plan: &Plan, round: Option<BatchName>) -> Option<BatchName> {
    let name = BatchName::parse(&record.batch)?;
    let is_resumable = match round {
        // A round is recognised by its name alone, so it survives a change of solver settings.
        Some(round) => name == round,
        None => plan.resumes() && plan.key().matches(record),
    };
    is_resumable.then_some(name)
}

impl EarlierGames {
    fn add(&mut self, level: Level, record: &Record) {
        self.summary.add(record);
        if record.counts() && !level.is_dated() {
            *self.counted.entry(level).or_default() += 1;
            if record.outcome != Outcome::Won {
                self.has_loss = true;
            }
        }
    }

    /// Returns how many games count, over all ordinary levels.
    pub fn total(&self) -> u64 {
        self.counted.values().sum()
    }
}
