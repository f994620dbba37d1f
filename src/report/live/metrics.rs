//! A results file and its bot in Prometheus's text format.
//!
//! It is written here because prometheus-client writes only OpenMetrics, whose counters `promtool`
//! does not accept.

use std::collections::BTreeSet;

use jiff::Timestamp;

use crate::records::{Record, Timings};
use crate::report::overview::{LevelDetail, Overview};

/// What the metrics say beyond the results file.
pub struct Facts<'a> {
    pub site: &'a str,
    /// The levels that the bot is to play, as the records name them.
    pub planned_levels: &'a [String],
    pub next_round: Option<Timestamp>,
    pub is_healthy: bool,
}

pub fn render(overview: &Overview, facts: Facts<'_>) -> String {
    let mut text = String::new();
    // Of a file that cannot be read, nothing is known. Zeros would say that it has no games.
    if overview.error.is_none() {
        text += &of_games(overview, &facts);
    }
    text += &gauge(
        "next_round_timestamp_seconds",
        "When the next round of the bot's schedule is due.",
        facts.next_round.map(Timestamp::as_second),
    );
    text +=
        &gauge("healthy", "Whether each bot is playing or waiting.", Some(facts.is_healthy.into()));
    text
}

/// The metrics that come from the results file.
fn of_games(overview: &Overview, facts: &Facts<'_>) -> String {
    let mut games = Vec::new();
    let mut phases = Vec::new();
    // A counter that first appears at 1 hides that game from `increase()`. So each level has all its
    // series before its first game.
    let names: BTreeSet<&String> = overview.levels.keys().chain(facts.planned_levels).collect();
    let unplayed = LevelDetail::default();
    for name in names {
        let level = overview.levels.get(name).unwrap_or(&unplayed);
        let name = name.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n");
        for outcome in ["won", "rejected", "unsolved", "error"] {
            let count = level.outcomes.get(outcome).unwrap_or(&0);
            games.push(format!(r#"{{level="{name}",outcome="{outcome}"}} {count}"#));
        }
        for (index, (phase, _)) in Timings::default().phases().into_iter().enumerate() {
            let labels = format!(r#"{{level="{name}",phase="{phase}"}}"#);
            let total = level.phases.iter().fold(0.0, |sum, game| sum + f64::from(game[index]));
            phases.push(format!("_sum{labels} {:.3}", total / 1000.0));
            phases.push(format!("_count{labels} {}", level.phases.len()));
        }
    }
    let last_win = overview.last_wins.on(facts.site).and_then(Record::timestamp);
    [
        family("games_total", "counter", "The games in the results file.", &games),
        family("phase_seconds", "summary", "The time of each phase of won games.", &phases),
        gauge(
            "last_win_timestamp_seconds",
            "When a game was last won on the bot's site.",
            Some(last_win.map_or(0, Timestamp::as_second)),
        ),
    ]
    .concat()
}

/// A gauge that has no value is left out.
fn gauge(name: &str, help: &str, value: Option<i64>) -> String {
    value.map(|value| family(name, "gauge", help, &[format!(" {value}")])).unwrap_or_default()
}

/// Each sample is what follows the name on its line.
fn family(name: &str, kind: &str, help: &str, samples: &[String]) -> String {
    let lines: String = samples.iter().map(|sample| format!("lightup_{name}{sample}\n")).collect();
    format!("# HELP lightup_{name} {help}\n# TYPE lightup_{name} {kind}\n{lines}")
}
