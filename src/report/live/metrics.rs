//! Renders the `/metrics` endpoint in Prometheus's text format.
//!
//! The text is written by hand because the `prometheus-client` crate only writes OpenMetrics, and
//! `promtool` rejects the counters of that format.

use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::records::{Record, Timings};
use crate::report::overview::{LevelDetail, Overview};

/// The inputs to the metrics that do not come from the results file.
pub struct BotFacts<'a> {
    /// The site that the bot plays on.
    pub site: &'a str,
    /// The names of the levels that the bot is going to play.
    pub planned_levels: &'a [String],
    /// When the bot's next round of games is due, if it runs on a schedule.
    pub next_round: Option<Timestamp>,
    /// Whether every bot of the results file is healthy.
    pub is_healthy: bool,
}

/// The statistics of each level, by the level's name.
type Levels<'a> = BTreeMap<&'a String, &'a LevelDetail>;

/// Returns the text of all metrics.
pub fn render(overview: &Overview, bot: BotFacts<'_>) -> String {
    let mut text = String::new();
    // If the results file cannot be read, its metrics are left out. Zeros would wrongly claim that
    // there have been no games.
    if overview.error.is_none() {
        text += &results_file_metrics(overview, &bot);
    }

    if let Some(next_round) = bot.next_round {
        let help = "When the next round of the bot's schedule is due.";
        text += &gauge("next_round_timestamp_seconds", help, next_round.as_second());
    }
    let healthy = if bot.is_healthy { 1 } else { 0 };
    text += &gauge("healthy", "Whether each bot is playing or waiting.", healthy);
    text
}

/// Returns the metrics that are computed from the results file.
fn results_file_metrics(overview: &Overview, bot: &BotFacts<'_>) -> String {
    // A planned level is reported with zeros before its first game. If a counter first appeared
    // with the value 1, Prometheus's `increase()` would miss that game.
    let unplayed = LevelDetail::default();
    let mut levels: Levels<'_> = overview.levels.iter().collect();
    for name in bot.planned_levels {
        levels.entry(name).or_insert(&unplayed);
    }

    let last_win = overview.last_wins.on(bot.site).and_then(Record::timestamp);
    let last_win = gauge(
        "last_win_timestamp_seconds",
        "When a game was last won on the bot's site.",
        last_win.map_or(0, Timestamp::as_second),
    );
    [games_total(&levels), phase_seconds(&levels), last_win].concat()
}

/// Returns the counter of games, with one series for each level and outcome.
fn games_total(levels: &Levels<'_>) -> String {
    let mut text = header("games_total", "counter", "The games in the results file.");
    for (name, level) in levels {
        let name = escape_label(name);
        for (outcome, count) in level.outcomes.all() {
            let labels = format!(r#"level="{name}",outcome="{outcome}""#);
            text += &format!("lightup_games_total{{{labels}}} {count}\n");
        }
    }
    text
}

/// Returns the summary of the won games' times, with a sum and a count for each level and phase.
fn phase_seconds(levels: &Levels<'_>) -> String {
    let mut text = header("phase_seconds", "summary", "The time of each phase of won games.");
    let phase_names = Timings::default().phases().map(|(name, _)| name);
    for (name, level) in levels {
        let name = escape_label(name);
        let wins = level.phase_times.len();
        for (index, phase) in phase_names.into_iter().enumerate() {
            let mut total_ms = 0.0;
            for game in &level.phase_times {
                total_ms += f64::from(game[index]);
            }
            let labels = format!(r#"level="{name}",phase="{phase}""#);
            text += &format!("lightup_phase_seconds_sum{{{labels}}} {:.3}\n", total_ms / 1000.0);
            text += &format!("lightup_phase_seconds_count{{{labels}}} {wins}\n");
        }
    }
    text
}

/// Returns a gauge that has a single value and no labels.
fn gauge(name: &str, help: &str, value: i64) -> String {
    header(name, "gauge", help) + &format!("lightup_{name} {value}\n")
}

/// Returns the `HELP` and `TYPE` lines that introduce a metric.
fn header(name: &str, kind: &str, help: &str) -> String {
    format!("# HELP lightup_{name} {help}\n# TYPE lightup_{name} {kind}\n")
}

/// Escapes the backslashes, quotes and line breaks in a label's value.
fn escape_label(value: &str) -> String {
    value.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n")
}
