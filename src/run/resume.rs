//! What a results file already holds for a batch.

use std::collections::HashMap;

use jiff::Timestamp;
use lightup_core::Level;
use tracing::info;

use super::Plan;
use crate::clock::{self, DAY};
use crate::records::summary::Summary;
use crate::records::{BatchName, Ledger, Outcome, ResultsError, Store, reader};

#[derive(Default)]
pub struct Earlier {
    /// The newest batch with the same key, or the round that was asked for.
    pub name: Option<BatchName>,
    pub games: EarlierGames,
    /// Of every batch on this site.
    pub ledger: Ledger,
    /// A day after the site last said no.
    pub stay_away_until: Option<Timestamp>,
}

/// Those of one batch.
#[derive(Default)]
pub struct EarlierGames {
    pub summary: Summary,
    /// Of each ordinary level, those that no other puzzle takes the place of.
    pub counted: HashMap<Level, u64>,
    /// Whether any of those was not won.
    pub has_loss: bool,
}

impl Earlier {
    /// Reads the games of `levels`, and every refusal.
    pub fn read(
        store: &Store,
        plan: &Plan,
        levels: &[Level],
        round: Option<BatchName>,
    ) -> Result<Self, ResultsError> {
        let Plan { options, key, target, .. } = plan;
        let now = clock::now();
        let mut earlier = Self::default();
        let mut batches = HashMap::<BatchName, EarlierGames>::new();
        let bad_lines = reader::read(store.path(), |record| {
            let Some(level) = record.played_level().filter(|_| record.site == key.site) else {
                return;
            };
            if record.refused && record.is_within_a_day_of(now) {
                let until = record.timestamp().map(|time| time + DAY);
                earlier.stay_away_until = earlier.stay_away_until.max(until);
            }
            // A round goes on under its name, even if the solver's settings have changed.
            let is_wanted = |&name: &BatchName| match round {
                Some(round) => name == round,
                None => options.resume && key.matches(&record),
            };
            if let Some(name) = BatchName::parse(&record.batch).filter(is_wanted) {
                earlier.name = Some(name);
                let games = batches.entry(name).or_default();
                games.summary.add(&record);
                if !level.is_dated() && record.counts() {
                    *games.counted.entry(level).or_default() += 1;
                    games.has_loss |= record.outcome != Outcome::Won;
                }
            }
            if levels.contains(&level) {
                earlier.ledger.add(level, &record, target.id().is_some(), now);
            }
        });
        bad_lines?.warn(store.path());
        earlier.games = earlier.name.and_then(|name| batches.remove(&name)).unwrap_or_default();
        let counted: u64 = earlier.games.counted.values().sum();
        match earlier.name.filter(|_| counted > 0) {
            Some(name) => info!("Resuming after game {counted} of batch {name}."),
            None if !options.resume || round.is_some() => {}
            None if levels.iter().all(|level| level.is_dated()) => {}
            None => {
                let path = store.path().display();
                info!("{path} holds no games of such a batch, so it starts anew.");
            }
        }
        Ok(earlier)
    }
}
