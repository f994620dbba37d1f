//! A results file in Prometheus's text format.
//!
//! It is written here because prometheus-client writes only OpenMetrics, whose counters `promtool`
//! does not accept.

use crate::records::Timings;
use crate::report::overview::Overview;

pub fn render(overview: &Overview, site: &str, is_healthy: bool) -> String {
    let mut games = Vec::new();
    let mut phases = Vec::new();
    for (name, level) in &overview.levels {
        let name = name.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n");
        // A series that starts at 0 lets Prometheus see the first game of its kind.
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
    let last_win = overview.last_wins.on(site).and_then(|win| win.timestamp());
    let last_win = format!(" {}", last_win.unwrap_or_default().as_second());
    let health = format!(" {}", u8::from(is_healthy));
    [
        family("games_total", "counter", "The games in the results file.", &games),
        family("phase_seconds", "summary", "The time of each phase of won games.", &phases),
        family(
            "last_win_timestamp_seconds",
            "gauge",
            "When a game was last won on the bot's site.",
            &[last_win],
        ),
        family("healthy", "gauge", "Whether each bot is playing or waiting.", &[health]),
    ]
    .concat()
}

/// Each sample is what follows the name on its line.
fn family(name: &str, kind: &str, help: &str, samples: &[String]) -> String {
    let lines: String = samples.iter().map(|sample| format!("lightup_{name}{sample}\n")).collect();
    format!("# HELP lightup_{name} {help}\n# TYPE lightup_{name} {kind}\n{lines}")
}
