//! A results file as one page.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{self, Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};
use lightup_core::stats::quantile;
use lightup_core::text::rounded;
use minijinja::{Environment, HtmlEscape, Value, context};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use super::games_chart::GamesChart;
use super::overview::{Latest, Overview};
use super::replay;
use crate::clock;
use crate::files::read_limited;
use crate::records::summary::duration;
use crate::records::{Record, Timings};
use crate::service::Status;

/// The pictures of so many failures are put into the page itself.
const MAX_PICTURES: usize = 100;
const MAX_PICTURE_BYTES: usize = 4 << 20;

/// A name that ends in `.html` turns escaping on.
const TEMPLATES: [(&str, &str); 4] = [
    ("report.html", include_str!("report.html")),
    ("report.css", include_str!("report.css")),
    ("live/bots.html", include_str!("live/bots.html")),
    ("live/live.css", include_str!("live/live.css")),
];

/// Where the page will stand.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    File(&'a Path),
    /// Served beside these bots. Of a game's files, it gives only the screenshot.
    Live(&'a [Status]),
}

impl Place<'_> {
    /// A file may be read on any day, so only the live page can say "today".
    fn time(self, time: Timestamp) -> String {
        match self {
            Self::File(_) => full_time(time),
            Self::Live(_) => clock::casual(time),
        }
    }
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
            ended => record.timestamp().map_or(record.time.clone(), |time| place.time(time)),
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
            heading => "Failed games",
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
    // Beside a bot that is failing, the picture of a win would tell the opposite.
    let shows_newest = !bots.is_empty() && bots.iter().all(Status::is_healthy);
    let mut newest = overview.latest.iter().filter(|_| shows_newest);
    let newest =
        newest.find_map(|record| Some(context! { picture => picture(record)?, ..game(record) }));
    let chart_end = matches!(place, Place::Live(_)).then_some(now);
    let bots = bots.iter().map(|bot| {
        let text = Value::from_serialize(bot.text(source));
        context! { condition => bot.condition.to_string(), is_healthy => bot.is_healthy(), ..text }
    });
    let solvers: BTreeSet<String> =
        overview.levels.values().flat_map(|level| level.solvers.keys().cloned()).collect();

    let last_game = overview.last_time.map(|time| {
        let age = now.duration_since(time.min(now));
        context! { time => place.time(time), age => rounded(age.unsigned_abs()), is_old => age > 2 * clock::DAY }
    });
    let page = context! {
        made => full_time(now),
        zone => clock::zone_name(now),
        bots => bots.collect::<Vec<_>>(),
        newest,
        last_game,
        calendars => overview.dated.calendars(today),
        source => source.file_name().unwrap_or_default().to_string_lossy(),
        since => overview.since.map(full_time),
        batch => overview.batch,
        total,
        retried => overview.retried,
        unreadable => overview.unreadable,
        read_error => overview.error,
        lists,
        chart => GamesChart::new(&overview.minutes, chart_end, |time| place.time(time)),
        sites => overview.sites,
        phases => Timings::default().phases().map(|(name, _)| name),
        levels => levels(overview, &solvers),
        solvers => Vec::from_iter(solvers),
        latest => overview.latest.iter().map(game).collect::<Vec<_>>(),
    };
    let mut templates = Environment::new();
    templates.add_filter("with_code", with_code);
    for (name, text) in TEMPLATES {
        templates.add_template(name, text).expect("the template is valid");
    }
    let report = templates.get_template("report.html").expect("it has been added");
    report.render(page).expect("the template takes any records")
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

/// A date and a time that stay true whenever they are read.
fn full_time(time: Timestamp) -> String {
    time.to_zoned(TimeZone::system()).strftime("%F %R %Z").to_string()
}

/// Escapes a message, and sets what it has between backticks as code.
fn with_code(message: &str) -> Value {
    let mut html = String::new();
    for (index, part) in message.split('`').enumerate() {
        let is_code = index % 2 == 1;
        let part = HtmlEscape(part);
        html += &if is_code { format!("<code>{part}</code>") } else { part.to_string() };
    }
    Value::from_safe_string(html)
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
