//! A results file as one page.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{self, Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};
use lightup_core::stats::quantile;
use lightup_core::text::rounded;
use minijinja::{Environment, Value, context};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use super::overview::{Latest, Overview};
use super::replay;
use crate::clock;
use crate::files::read_limited;
use crate::records::summary::{Tally, duration};
use crate::records::{Record, Timings};
use crate::service::Status;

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

/// Where the page will stand.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    File(&'a Path),
    /// Served beside these bots. Of a game's files, it gives only the screenshot.
    Live(&'a [Status]),
}

/// `source` is the results file.
pub fn render(overview: &Overview, source: &Path, place: Place<'_>) -> String {
    let address = |path: &Option<PathBuf>| {
        let file = locate(path.as_ref()?, source)?;
        match place {
            Place::File(out) => link(&file, out),
            Place::Live(_) => {
                let name = file.file_name()?.to_str().filter(|name| name.ends_with(".png"))?;
                Some(format!("pictures/{}", utf8_percent_encode(name, NON_ALPHANUMERIC)))
            }
        }
    };
    let game = |record: &Record| {
        let files = [
            ("screenshot", &record.screenshot),
            ("page", &record.html),
            ("timeline", &record.timeline),
        ];
        let links = files.map(|(name, path)| Some(context! { name, href => address(path)? }));
        context! {
            record,
            links => links.into_iter().flatten().collect::<Vec<_>>(),
            outcome => if record.lacks_verdict() { "no verdict".into() } else { record.outcome.to_string() },
            ended => clock::local_text(&record.time),
            puzzle => record.puzzle(),
            time => duration(record.timings_ms.total()),
        }
    };
    let picture = |record: &Record| match place {
        Place::File(_) => {
            let png = BASE64_STANDARD.encode(read_png(record, source)?);
            Some(Value::from_safe_string(format!("data:image/png;base64,{png}")))
        }
        Place::Live(_) => address(&record.screenshot).map(Value::from),
    };
    let now = clock::now();
    let today = Offset::UTC.to_datetime(now).date();
    let with_replays = |games: &Latest| -> Vec<Value> {
        let games = games.iter().enumerate().map(|(index, record)| {
            let picture = Some(record).filter(|_| index < MAX_PICTURES).and_then(picture);
            let play = replay::play(record, today);
            context! { picture, play, solve => replay::solve(record), ..game(record) }
        });
        games.collect()
    };
    let total = overview.summary.total().tally;
    let lists = [
        context! {
            id => "failures",
            heading => "Failures",
            count => total.games - total.wins,
            games => with_replays(&overview.failures),
        },
        context! {
            id => "undecided",
            heading => "Without a verdict",
            about => "The site may have counted these, so they are neither wins nor failures.",
            count => total.undecided,
            games => with_replays(&overview.undecided),
        },
    ];
    let bots = if let Place::Live(bots) = place { bots } else { &[] };
    let mut newest = overview.latest.iter().filter(|_| !bots.is_empty());
    let newest =
        newest.find_map(|record| Some(context! { picture => picture(record)?, ..game(record) }));
    let bots = bots.iter().map(|status| context! { status, lines => status.lines(source) });
    let solvers: BTreeSet<String> =
        overview.levels.values().flat_map(|level| level.solvers.keys().cloned()).collect();

    let last_game = overview.last_time.map(|time| {
        let age = now.duration_since(time.min(now));
        context! { time => label(time), age => rounded(age.unsigned_abs()), is_old => age > 2 * clock::DAY }
    });
    let page = context! {
        made => label(now),
        bots => bots.collect::<Vec<_>>(),
        newest,
        last_game,
        calendars => overview.dated.calendars(today),
        source => source.file_name().unwrap_or_default().to_string_lossy(),
        since => overview.since.map(label),
        batch => overview.batch,
        total,
        retried => overview.retried,
        unreadable => overview.unreadable,
        lists,
        history => history(&overview.minutes),
        sites => overview.sites,
        phases => Timings::default().phases().map(|(name, _)| name),
        levels => levels(overview, &solvers),
        solvers => Vec::from_iter(solvers),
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
        .for_each(|(minute, &games)| bars[(minute / width - first / width) as usize] += games);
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
    time.to_zoned(TimeZone::system()).strftime("%F %R %Z").to_string()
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

/// The screenshot of this name, if a game on the page has it.
pub fn picture(overview: &Overview, source: &Path, name: &str) -> Option<Vec<u8>> {
    let has_name = |record: &&Record| {
        let path = record.screenshot.as_deref().and_then(Path::to_str);
        path.and_then(|path| path.rsplit(['/', '\\']).next()) == Some(name)
    };
    let lists = [&overview.latest, &overview.failures, &overview.undecided];
    read_png(lists.into_iter().flat_map(Latest::iter).find(has_name)?, source)
}

/// A game's screenshot. No other kind of file is taken.
fn read_png(record: &Record, source: &Path) -> Option<Vec<u8>> {
    let file = File::open(locate(record.screenshot.as_ref()?, source)?).ok()?;
    read_limited(file, MAX_PICTURE_BYTES).ok().filter(|bytes| bytes.starts_with(b"\x89PNG\r\n"))
}
