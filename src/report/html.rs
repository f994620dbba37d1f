//! Renders the overview of a results file as one HTML page.
//!
//! The layout is in the MiniJinja template `report.html`, and this file prepares the values that
//! the template uses. The same page is written to a file by `report`, and served as the *live page*
//! by `--listen`. A game is *undecided* if its answer was submitted and the site's verdict never
//! arrived.

use std::collections::BTreeSet;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::{Offset, TimeZone};
use lightup_core::text::rounded;
use minijinja::{Environment, HtmlEscape, Value, context};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::games_chart::GamesChart;
use super::overview::{Latest, LevelDetail, Overview, PHASE_COUNT};
use super::{game_files, replay};
use crate::clock;
use crate::records::summary::{Tally, duration};
use crate::records::{Record, Timings};
use crate::service::Status;

/// In each list of failed or undecided games, only this many are shown with their screenshot.
const MAX_SCREENSHOTS: usize = 100;
/// The page highlights the time of the last game if that was more than this many days ago.
const OLD_AFTER_DAYS: i32 = 2;

/// The name and text of each template. MiniJinja escapes the values in those that end in `.html`.
const TEMPLATES: [(&str, &str); 4] = [
    ("report.html", include_str!("report.html")),
    ("report.css", include_str!("report.css")),
    ("live/bots.html", include_str!("live/bots.html")),
    ("live/live.css", include_str!("live/live.css")),
];

/// Where the page will be shown.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    /// The page will be saved as a file at this path.
    File(&'a Path),
    /// The page will be served by `--listen`, with the status of these bots at its top.
    Live(&'a [Status]),
}

/// Renders the page. `results` is the path of the results file that `overview` was read from.
pub fn render(overview: &Overview, results: &Path, place: Place<'_>) -> String {
    let mut templates = Environment::new();
    templates.add_filter("with_code", with_code);
    for (name, text) in TEMPLATES {
        templates.add_template(name, text).expect("the template is valid");
    }

    let page = Page { overview, results, place, now: clock::now() };
    let report = templates.get_template("report.html").expect("the template has been added");
    report.render(page.values()).expect("the template accepts any records")
}

/// Everything that a page is made from. Its methods return the values for the template.
struct Page<'a> {
    overview: &'a Overview,
    /// The path of the results file.
    results: &'a Path,
    place: Place<'a>,
    now: Timestamp,
}

impl Page<'_> {
    /// Returns all the variables of the template.
    fn values(&self) -> Value {
        let overview = self.overview;
        let total = overview.summary.total().tally;
        let solvers = self.solver_names();
        context! {
            made => full_time(self.now),
            zone => clock::zone_name(self.now),
            source => self.results.file_name().unwrap_or_default().to_string_lossy(),
            since => overview.since.map(full_time),
            batch => overview.batch,
            read_error => overview.error,
            unreadable => overview.unreadable,

            bots => self.bots(),
            newest => self.newest_game_with_screenshot(),

            total,
            retried => overview.retried,
            last_game => self.last_game(),
            lists => self.lists_of_games_not_won(total),
            calendars => overview.dated.calendars(self.today()),
            chart => self.chart(),
            sites => overview.sites,
            phases => Timings::default().phases().map(|(name, _)| name),
            levels => self.level_rows(&solvers),
            solvers,
            latest => overview.latest.iter().map(|record| self.game(record)).collect::<Vec<_>>(),
        }
    }

    /// Returns today's date in UTC.
    fn today(&self) -> Date {
        Offset::UTC.to_datetime(self.now).date()
    }

    /// Formats a time. Only the live page may say "today", because a file can be read on any day.
    fn format_time(&self, time: Timestamp) -> String {
        match self.place {
            Place::File(_) => full_time(time),
            Place::Live(_) => clock::casual(time),
        }
    }

    /// Returns the status of each bot for the live page, and an empty list for a file.
    fn bots(&self) -> Vec<Value> {
        let Place::Live(bots) = self.place else { return Vec::new() };
        let describe = |bot: &Status| {
            context! {
                condition => bot.condition.to_string(),
                is_healthy => bot.is_healthy(),
                ..Value::from_serialize(bot.text(self.results))
            }
        };
        bots.iter().map(describe).collect()
    }

    /// Returns the game whose screenshot the live page shows beside the bots' status.
    fn newest_game_with_screenshot(&self) -> Option<Value> {
        let Place::Live(bots) = self.place else { return None };
        // Beside a bot that is failing, the screenshot of a win would suggest that all is well.
        if bots.is_empty() || !bots.iter().all(Status::is_healthy) {
            return None;
        }
        self.overview.latest.iter().find_map(|record| {
            let screenshot = self.screenshot_url(record)?;
            Some(context! { screenshot, ..self.game(record) })
        })
    }

    /// Returns when the last game ended, and how long ago that was.
    fn last_game(&self) -> Option<Value> {
        let time = self.overview.last_time?;
        // A game that a wrong clock has dated in the future gets an age of zero.
        let age = self.now.duration_since(time.min(self.now));
        Some(context! {
            time => self.format_time(time),
            age => rounded(age.unsigned_abs()),
            is_old => age > OLD_AFTER_DAYS * clock::DAY,
        })
    }

    /// Returns the page's two lists: the failed games, and the undecided games.
    fn lists_of_games_not_won(&self, total: Tally) -> [Value; 2] {
        let failures = context! {
            id => "failures",
            heading => "Failed games",
            is_shown_when_empty => true,
            count => total.games - total.wins,
            games => self.games_with_replay_commands(&self.overview.failures),
        };
        let undecided = context! {
            id => "undecided",
            heading => "Without a verdict",
            about => "The bot saw no verdict on these answers. The site may have counted them, so \
                      they are neither wins nor failures.",
            is_shown_when_empty => false,
            count => total.undecided,
            games => self.games_with_replay_commands(&self.overview.undecided),
        };
        [failures, undecided]
    }

    /// Describes each game, with its screenshot and the commands that repeat it.
    fn games_with_replay_commands(&self, games: &Latest) -> Vec<Value> {
        let mut values = Vec::new();
        for (index, record) in games.iter().enumerate() {
            let screenshot =
                if index < MAX_SCREENSHOTS { self.screenshot_url(record) } else { None };
            values.push(context! {
                screenshot,
                play => replay::play_command(record, self.today()),
                solve => replay::solve_command(record),
                ..self.game(record)
            });
        }
        values
    }

    /// Returns the values that the page shows of any game.
    fn game(&self, record: &Record) -> Value {
        let outcome =
            if record.lacks_verdict() { "no verdict".into() } else { record.outcome.to_string() };
        let ended = match record.timestamp() {
            Some(time) => self.format_time(time),
            None => record.time.clone(),
        };
        context! {
            record,
            outcome,
            ended,
            puzzle => record.puzzle(),
            time => duration(record.timings_ms.total()),
            links => self.file_links(record),
        }
    }

    /// Returns a link to each of the game's files that the page's reader can open.
    fn file_links(&self, record: &Record) -> Vec<Value> {
        let files = [
            ("screenshot", &record.screenshot),
            ("page", &record.html),
            ("step log", &record.timeline),
        ];
        let mut links = Vec::new();
        for (name, path) in files {
            if let Some(path) = path
                && let Some(href) = self.file_url(path)
            {
                links.push(context! { name, href });
            }
        }
        links
    }

    /// Returns the URL of a file that a record names. Returns `None` if the file cannot be found,
    /// or if the page is live and the file is not a screenshot, since the server offers only those.
    fn file_url(&self, recorded_path: &Path) -> Option<String> {
        let file = game_files::locate(recorded_path, self.results)?;
        match self.place {
            Place::File(page_path) => game_files::link(&file, page_path),
            Place::Live(_) => {
                if file.extension()? != "png" {
                    return None;
                }
                let name = file.file_name()?.to_str()?;
                Some(format!("pictures/{}", utf8_percent_encode(name, NON_ALPHANUMERIC)))
            }
        }
    }

    /// Returns the `src` of an image that shows the game's screenshot. A page that is saved as a
    /// file embeds the image, so that the file is self-contained.
    fn screenshot_url(&self, record: &Record) -> Option<Value> {
        match self.place {
            Place::File(_) => {
                let png = game_files::read_screenshot(record, self.results)?;
                let data_url = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
                Some(Value::from_safe_string(data_url))
            }
            Place::Live(_) => self.file_url(record.screenshot.as_ref()?).map(Value::from),
        }
    }

    /// Returns the chart of games over time. On the live page it extends to the present.
    fn chart(&self) -> Option<GamesChart> {
        let until = match self.place {
            Place::File(_) => None,
            Place::Live(_) => Some(self.now),
        };
        GamesChart::new(&self.overview.games_by_minute, until, |time| self.format_time(time))
    }

    /// Returns the sorted names of all solvers that have solved a board of any level.
    fn solver_names(&self) -> Vec<&String> {
        let levels = self.overview.levels.values();
        let names: BTreeSet<&String> = levels.flat_map(|level| level.solvers.keys()).collect();
        names.into_iter().collect()
    }

    /// Returns each level's values for the page's tables. `solvers` are the columns of the table
    /// that counts the boards solved by each solver.
    fn level_rows(&self, solvers: &[&String]) -> Vec<Value> {
        let rows = self.overview.summary.rows();
        let details: Vec<&LevelDetail> =
            rows.iter().map(|row| &self.overview.levels[&row.level]).collect();
        let medians: Vec<[f64; PHASE_COUNT]> =
            details.iter().map(|level| level.median_phase_times()).collect();

        // The bars of the phases are scaled so that those of the slowest level fill the column. The
        // starting value is above zero to prevent a division by zero.
        let mut slowest_ms = f64::MIN_POSITIVE;
        for phase_times in &medians {
            slowest_ms = slowest_ms.max(phase_times.iter().sum());
        }

        let mut values = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let level = details[index];
            let phases = medians[index]
                .map(|ms| context! { time => duration(ms), percent => 100.0 * ms / slowest_ms });
            let solved: Vec<usize> = solvers.iter().map(|name| level.solved_by(name)).collect();
            values.push(context! { row, phases, solved, fell_back => level.fell_back });
        }
        values
    }
}

/// Formats a time with its full date and its zone, such as `2026-01-31 03:00 CET`.
fn full_time(time: Timestamp) -> String {
    time.to_zoned(TimeZone::system()).strftime("%F %R %Z").to_string()
}

/// A template filter that escapes a message for HTML, and turns text in backticks into `<code>`.
fn with_code(message: &str) -> Value {
    let mut html = String::new();
    for (index, part) in message.split('`').enumerate() {
        let escaped = HtmlEscape(part);
        let is_inside_backticks = index % 2 == 1;
        if is_inside_backticks {
            html += &format!("<code>{escaped}</code>");
        } else {
            html += &escaped.to_string();
        }
    }
    Value::from_safe_string(html)
}
