//! A results file as one self-contained page.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{Environment, Value, context};

use crate::files::read_limited;
use crate::records::summary::{Summary, duration};
use crate::records::{Outcome, Record, Timings};
use crate::solver::SolvedBy;
use crate::stats::quantile;

/// Failures past these are counted, or listed without a picture, so that the page stays openable.
const MAX_FAILURES: usize = 1000;
const MAX_PICTURES: usize = 100;
const MAX_PICTURE_BYTES: usize = 4 << 20;

/// `unreadable` counts the lines of `source` that held no record.
pub fn render(records: &[Record], unreadable: usize, source: &Path) -> String {
    let summary: Summary = records.iter().collect();
    let mut by_level: BTreeMap<&str, Vec<&Record>> = BTreeMap::new();
    for record in records {
        by_level.entry(&record.level).or_default().push(record);
    }
    let solvers: BTreeSet<SolvedBy> =
        records.iter().filter_map(|record| record.solved_by).collect();
    let rows = summary.rows();
    let medians: Vec<[f64; 6]> =
        rows.iter().map(|row| phase_medians(&by_level[row.level.as_str()])).collect();
    let longest =
        medians.iter().map(|phases| phases.iter().sum()).fold(f64::MIN_POSITIVE, f64::max);
    let levels: Vec<Value> = rows
        .iter()
        .zip(medians)
        .map(|(row, phases)| {
            let games = &by_level[row.level.as_str()];
            context! {
                row,
                phases => phases.map(|ms| context! { time => duration(ms), share => 100.0 * ms / longest }),
                solvers => solvers.iter().map(|&solver| games.iter().filter(|game| game.solved_by == Some(solver)).count()).collect::<Vec<_>>(),
                fell_back => games.iter().filter(|game| game.fell_back).count(),
            }
        })
        .collect();

    let failed = records.iter().filter(|record| record.outcome != Outcome::Won);
    let failures: Vec<Value> = (failed.take(MAX_FAILURES).enumerate())
        .map(|(index, record)| {
            let picture = record
                .screenshot
                .as_deref()
                .filter(|_| index < MAX_PICTURES)
                .and_then(|path| embed(path, source));
            context! { record, puzzle => record.puzzle(), picture }
        })
        .collect();

    let times = || records.iter().map(|record| &record.time).filter(|time| !time.is_empty());
    let page = context! {
        source => source.file_name().unwrap_or_default().to_string_lossy(),
        first => times().min(),
        last => times().max(),
        total => summary.total(),
        retried => records.iter().filter(|record| record.attempts > 1).count(),
        phases => Timings::default().phases().map(|(name, _)| name),
        solvers,
        levels,
        failures,
        unreadable,
    };
    // The name's ending turns escaping on.
    Environment::new()
        .render_named_str("report.html", include_str!("report.html"), page)
        .expect("the template takes any records")
}

/// The median of each phase, over the games that were won.
fn phase_medians(games: &[&Record]) -> [f64; 6] {
    std::array::from_fn(|phase| {
        let wins = games.iter().filter(|game| game.outcome == Outcome::Won);
        let mut times: Vec<f64> = wins.map(|game| game.timings_ms.phases()[phase].1).collect();
        quantile(&mut times, 0.5).unwrap_or(0.0)
    })
}

/// A screenshot in base64. A relative path is tried from here, and from the results file's folder
/// and the one above, since the batch may have run in either. Only a PNG is taken.
fn embed(path: &Path, source: &Path) -> Option<String> {
    let source = std::path::absolute(source).ok()?;
    let roots = std::iter::once(Path::new("")).chain(source.ancestors().skip(1).take(2));
    let file = File::open(roots.map(|root| root.join(path)).find(|path| path.is_file())?).ok()?;
    let bytes = read_limited(file, MAX_PICTURE_BYTES).ok()?;
    bytes.starts_with(b"\x89PNG\r\n").then(|| BASE64_STANDARD.encode(bytes))
}
