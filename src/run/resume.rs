//! Finding the batch that a resume goes on with.

use std::path::Path;

use tracing::info;

use super::BatchOptions;
use crate::records::results::{self, ResultsError};
use crate::records::summary::Summary;
use crate::records::{BatchName, Outcome, Record};

/// The newest batch of these levels on this site, and its games that need no replay.
pub fn find(path: &Path, options: &BatchOptions) -> Result<(BatchName, Summary), ResultsError> {
    let (new, site) = (BatchName::new(&options.levels), options.site.name());
    let name_of = |record: &Record| {
        BatchName::parse(&record.batch).filter(|name| name.is_like(new) && record.site == site)
    };
    let (records, _) = results::read(path)?;
    let Some((name, time)) = records.iter().rev().find_map(|it| Some((name_of(it)?, &it.time)))
    else {
        info!("{} holds no such batch, so a new one starts.", path.display());
        return Ok((new, Summary::default()));
    };
    // A game that ended in an error was never played out.
    let played: Summary = records
        .iter()
        .filter(|it| name_of(it) == Some(name) && it.outcome != Outcome::Error)
        .collect();
    info!("Resuming after game {} of batch {name}, last played at {time}.", played.total().games);
    Ok((name, played))
}
