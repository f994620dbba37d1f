//! A bot's status in words, for the terminal and the live report.

use std::path::Path;

use lightup_core::text::rounded;

use super::status::{Condition, Status};
use crate::clock;

impl Status {
    /// What a person is shown, each line with its name.
    pub fn lines(&self, results: &Path) -> Vec<(&'static str, String)> {
        let last_seen = self.last_seen.as_deref().map(with_distance).unwrap_or_default();
        let state = match self.state {
            Condition::Playing => "playing".into(),
            Condition::Waiting => "waiting for its next round".into(),
            Condition::Failing => "failing".into(),
            Condition::Stuck => "stuck: it is running, and gets nowhere".into(),
            Condition::Ended => format!("not running: it ended or was stopped at {last_seen}"),
            Condition::Dead => format!(
                "dead: it was last seen at {last_seen}. Start it again, or delete {}",
                self.file.display()
            ),
            Condition::Absent => {
                format!("not running: no bot is playing into {}", results.display())
            }
        };
        let last_win = self.last_win.as_ref().map_or("none".into(), |win| {
            let puzzle = win.puzzle.as_deref().unwrap_or_default();
            format!("{}, {} {puzzle}", with_distance(&win.time), win.level)
        });
        let trouble = self.trouble.as_ref().map_or("none".into(), |trouble| {
            format!("since {}: {}", with_distance(&trouble.since), trouble.message)
        });
        let left = self.games_left.map(|games| format!(", and {games} to go")).unwrap_or_default();
        let games = format!("{} of {} won in the latest run{left}", self.wins, self.games);
        let version = self.version.as_ref().map(|version| format!(", version {version}"));
        let lines = [
            ("Bot", self.bot.clone().map(|bot| bot + &version.unwrap_or_default())),
            ("State", Some(state)),
            ("Games", (self.games > 0 || !left.is_empty()).then_some(games)),
            ("Last win", Some(last_win)),
            (
                if self.state == Condition::Failing { "Next try" } else { "Next round" },
                self.next_round.as_deref().map(with_distance),
            ),
            ("Trouble", Some(trouble)),
        ];
        lines.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

/// Such as `2026-01-31T06:00:00Z (in 2h 5m)`.
fn with_distance(time: &str) -> String {
    let ahead = clock::parse(time).map(|time| time.duration_since(clock::now()));
    let time = clock::local_text(time);
    match ahead {
        Some(ahead) if ahead.is_positive() => {
            format!("{time} (in {})", rounded(ahead.unsigned_abs()))
        }
        Some(ago) => format!("{time} ({} ago)", rounded(ago.unsigned_abs())),
        None => time,
    }
}
