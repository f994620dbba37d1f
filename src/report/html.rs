//! A results file as one page.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{self, Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use jiff::tz::Offset;
use lightup_core::stats::quantile;
use lightup_core::text::rounded;
use minijinja::{Environment, Value, context};
use url::Url;

use super::overview::{Overview, Tally};
use super::replay;
use crate::clock;
use crate::files::read_limited;
use crate::records::summary::duration;
use crate::records::{Record, Timings};

/// The pictures of so many failures are put into the page itself.
const MAX_PICTURES: usize = 100;
const MAX_PICTURE_BYTES: usize = 4 << 20;
const MAX_BARS: u64 = 72;
const DAY: u64 = 24 * 60;
/// The minutes that a bar of the chart over time may stand for.
const BAR_WIDTHS: [(u64, &str); 9] = [
    (1, "a minute"),
    (5, "5 minutes"),
    (15, "15 minutes"),
    (60, "an hour"),
    (360, "6 hours"),
    (DAY, "a day"),
    (7 * DAY, "a week"),
    (30 * DAY, "30 days"),
    (365 * DAY, "a year"),
];

/// `source` is the results file, and `out` is where the page will stand.
pub fn render(overview: Overview, source: &Path, out: &Path) -> String {
    let game = |record: &Record| {
        let files = [
            ("screenshot", &record.screenshot),
            ("page", &record.html),
            ("timeline", &record.timeline),
        ];
        let links: Vec<Value> = files
            .into_iter()
            .filter_map(|(name, path)| {
                Some(context! { name, href => link(&locate(path.as_ref()?, source)?, out)? })
            })
            .collect();
        context! { record, links, puzzle => record.puzzle(), time => duration(record.timings_ms.total()) }
    };
    let failures = overview.failures.iter().enumerate().map(|(index, record)| {
        let picture = record.screenshot.as_ref().filter(|_| index < MAX_PICTURES);
        let picture = picture.and_then(|path| embed(&locate(path, source)?));
        context! { picture, play => replay::play(record), solve => replay::solve(record), ..game(record) }
    });
    let solvers: BTreeSet<String> =
        overview.levels.values().flat_map(|level| level.solvers.keys().cloned()).collect();

    let now = clock::now();
    let last_game = overview.last_time.map(|time| {
        let age = now.duration_since(time.min(now));
        context! { time => label(time), age => rounded(age.unsigned_abs()), is_old => age > 2 * clock::DAY }
    });
    let page = context! {
        made => label(now),
        last_game,
        calendars => overview.dated.calendars(Offset::UTC.to_datetime(now).date()),
        source => source.file_name().unwrap_or_default().to_string_lossy(),
        since => overview.since.map(label),
        batch => overview.batch,
        total => overview.summary.total(),
        retried => overview.retried,
        unreadable => overview.unreadable,
        failures => failures.collect::<Vec<_>>(),
        history => history(&overview.minutes),
        sites => overview.sites,
        phases => Timings::default().phases().map(|(name, _)| name),
        levels => levels(&overview, &solvers),
        solvers,
        latest => overview.latest.iter().map(game).collect::<Vec<_>>(),
    };
    // The name's ending turns escaping on.
    Environment::new()
        .render_named_str("report.html", include_str!("report.html"), page)
        .expect("the template takes any records")
}

fn levels(overview: &Overview, solvers: &BTreeSet<String>) -> Vec<Value> {
    let rows = overview.summary.rows();
    let medians = |level: &str| -> [f64; 6] {
        std::array::from_fn(|phase| {
            let times = overview.levels[level].phases.iter().map(|game| f64::from(game[phase]));
            quantile(&mut times.collect::<Vec<_>>(), 0.5).unwrap_or(0.0)
        })
    };
    let medians: Vec<[f64; 6]> = rows.iter().map(|row| medians(&row.level)).collect();
    let longest =
        medians.iter().map(|phases| phases.iter().sum()).fold(f64::MIN_POSITIVE, f64::max);
    let levels = rows.iter().zip(medians).map(|(row, phases)| {
        let level = &overview.levels[&row.level];
        let phases =
            phases.map(|ms| context! { time => duration(ms), share => 100.0 * ms / longest });
        let solved: Vec<_> = solvers.iter().map(|it| level.solvers.get(it).unwrap_or(&0)).collect();
        context! { row, phases, solved, fell_back => level.fell_back }
    });
    levels.collect()
}

/// The games of each stretch of time, empty ones included, so that an outage shows as a gap.
fn history(minutes: &BTreeMap<u64, Tally>) -> Option<Value> {
    let (&first, &last) = (minutes.keys().next()?, minutes.keys().last()?);
    let fits = |(width, _): &(u64, &str)| last / width - first / width < MAX_BARS;
    let (width, each) = BAR_WIDTHS.into_iter().find(fits)?;
    let mut bars = vec![Tally::default(); (last / width - first / width + 1) as usize];
    minutes
        .iter()
        .for_each(|(minute, &games)| bars[(minute / width - first / width) as usize].add(games));
    let most = bars.iter().map(|bar| bar.games).max();
    let starts = (first / width..).map(|bar| minute_label(bar * width));
    let bars: Vec<Value> = bars
        .iter()
        .zip(starts)
        .map(|(bar, start)| context! { start, ..Value::from_serialize(bar) })
        .collect();
    Some(context! { each, bars, most, first => minute_label(first), last => minute_label(last) })
}

fn label(time: Timestamp) -> String {
    time.strftime("%F %R").to_string()
}

fn minute_label(minute: u64) -> String {
    Timestamp::from_second(minute as i64 * 60).map(label).unwrap_or_default()
}

/// Where a game's file is. Its path may be of another system, and the files may have moved. So it
/// is tried whole and then by its last folder, from here, from the results file's folder and from
/// the one above, since the batch may have run in either.
fn locate(file: &Path, source: &Path) -> Option<PathBuf> {
    file.extension().filter(|&ending| ["png", "html", "log"].iter().any(|ours| ending == *ours))?;
    let whole = file.to_str()?.replace('\\', "/");
    let tail = whole.rmatch_indices('/').nth(1).map(|(slash, _)| &whole[slash + 1..]);
    let source = path::absolute(source).ok()?;
    let roots = std::iter::once(Path::new("")).chain(source.ancestors().skip(1).take(2));
    let paths = std::iter::once(whole.as_str()).chain(tail);
    paths
        .flat_map(|path| roots.clone().map(move |root| root.join(path)))
        .find(|path| path.is_file())
}

/// A relative address, so that the page and the files can move together.
fn link(file: &Path, page: &Path) -> Option<String> {
    let file = path::absolute(file).ok()?;
    let page = path::absolute(page).ok()?;
    // Parsing it again resolves any `..`.
    let url = |path| Url::parse(Url::from_file_path(path).ok()?.as_str()).ok();
    // No relative address leads from one drive of Windows to another.
    if file.components().next() != page.components().next() {
        return url(&file).map(String::from);
    }
    Some(format!("./{}", url(&page)?.make_relative(&url(&file)?)?))
}

/// A PNG in base64. No other file is taken.
fn embed(path: &Path) -> Option<String> {
    let bytes = read_limited(File::open(path).ok()?, MAX_PICTURE_BYTES).ok()?;
    bytes.starts_with(b"\x89PNG\r\n").then(|| BASE64_STANDARD.encode(bytes))
}
