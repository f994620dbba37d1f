//! A bot's status in words, for the terminal and the live page.

use std::path::Path;

use jiff::Timestamp;
use lightup_core::text::rounded;
use serde::Serialize;

use super::incidents::Incident;
use super::status::{Condition, Status};
use crate::clock;

#[derive(Serialize)]
pub struct StatusText {
    /// Its name and version.
    pub bot: Option<String>,
    pub state: String,
    /// Each with its label, and the one that matters most first.
    pub details: Vec<(&'static str, String)>,
    /// The newest comes first.
    pub incidents: Vec<IncidentText>,
    /// How far the round has got, while all is well.
    pub progress: Option<Progress>,
}

#[derive(Serialize)]
pub struct IncidentText {
    /// Its start and its end.
    pub time: String,
    pub message: String,
    pub is_over: bool,
    /// Whether it is the trouble that the details are about.
    pub is_in_details: bool,
}

#[derive(Serialize)]
pub struct Progress {
    played: u64,
    total: u64,
}

impl Status {
    pub fn text(&self, results: &Path) -> StatusText {
        let next = if self.condition == Condition::Failing { "Next try" } else { "Next round" };
        let mut details = self.trouble_details();
        details.extend(self.rests_until().map(|time| (next, with_distance(time))));
        details.extend(self.games_text().map(|games| ("Games", games)));
        details.push(("Last win", self.last_win_text()));
        if self.is_healthy() && self.trouble().is_none() {
            details.push(("Trouble", self.calm_text()));
        }
        let played = self.state.games;
        let games_left = self.games_left().filter(|_| self.is_healthy());
        StatusText {
            bot: self.name().map(|name| match &self.state.version {
                Some(version) => format!("{name}, version {version}"),
                None => name.into(),
            }),
            state: self.state_text(results),
            details,
            incidents: self.incidents().map(|incident| self.incident_text(incident)).collect(),
            progress: games_left.map(|left| Progress { played, total: played + left }),
        }
    }

    fn state_text(&self, results: &Path) -> String {
        let last_seen = with_distance(self.state.heartbeat);
        let is_blocked = self.trouble().is_some_and(|trouble| trouble.stays_away_until.is_some());
        match self.condition {
            Condition::Playing if self.trouble().is_some() => "playing, with trouble".into(),
            Condition::Playing => "playing".into(),
            Condition::Waiting => "waiting for its next round".into(),
            Condition::Failing if is_blocked => "failing: the site has said no".into(),
            Condition::Failing => "failing".into(),
            Condition::Stuck => "stuck: it is running, and gets nowhere".into(),
            Condition::Ended => format!("not running: it ended or was stopped {last_seen}"),
            Condition::Dead => format!("dead: it was last seen {last_seen}"),
            Condition::Absent => {
                format!("not running: no bot is playing into {}", results.display())
            }
        }
    }

    fn trouble_details(&self) -> Vec<(&'static str, String)> {
        let mut details = Vec::new();
        if self.condition == Condition::Dead {
            details.push(("To do", format!("Start it again, or delete {}", self.file.display())));
        }
        if let Some(trouble) = self.trouble() {
            details.push(("Trouble", trouble.to_string()));
            details.push(("Since", with_distance(trouble.since)));
            details.extend(trouble.advice.clone().map(|advice| ("Advice", advice)));
        }
        details
    }

    fn calm_text(&self) -> String {
        match self.incidents().filter_map(|incident| incident.end).max() {
            Some(end) => format!("none since {}", with_distance(end)),
            None => "none".into(),
        }
    }

    /// The games of one round or run, and not those of the whole results file.
    fn games_text(&self) -> Option<String> {
        let is_schedule = self.state.agenda.period_start.is_some();
        let round = if is_schedule { "round" } else { "run" };
        // A schedule may also rest in the middle of a round, while it waits for a fault to end.
        let games_left = self.state.games_left.filter(|&left| left > 0 && self.is_running());
        let which = if self.is_in_round() || games_left.is_some() { "this" } else { "the latest" };
        let played = match (self.state.wins, self.state.games) {
            (_, 0) if games_left.is_none() => return None,
            (_, 0) => format!("none played yet in {which} {round}"),
            (wins, games) => format!("{wins} of {games} won in {which} {round}"),
        };
        Some(match games_left {
            Some(left) => format!("{played}, and {left} to go"),
            None => played,
        })
    }

    fn last_win_text(&self) -> String {
        let Some(win) = self.last_win() else { return "none".into() };
        let time = clock::parse(&win.time).map_or(win.time.clone(), with_distance);
        format!("{time}, {} {}", win.level, win.puzzle.as_deref().unwrap_or_default())
    }

    fn incident_text(&self, incident: &Incident) -> IncidentText {
        let start = clock::casual(incident.start);
        let time = match incident.end {
            Some(end) => {
                let length = rounded(clock::time_until(end, incident.start));
                format!("{start} to {} ({length})", clock::casual(end))
            }
            None => format!("{start}, and not yet over"),
        };
        let is_over = incident.end.is_some();
        let is_in_details =
            !is_over && self.trouble().is_some_and(|trouble| trouble.cause == incident.cause);
        IncidentText { time, message: incident.message.clone(), is_over, is_in_details }
    }
}

/// Such as `today 06:00 CET (in 2h 5m)`.
fn with_distance(time: Timestamp) -> String {
    let ahead = time.duration_since(clock::now());
    let distance = rounded(ahead.unsigned_abs());
    let time = clock::casual_with_zone(time);
    if ahead.is_positive() {
        format!("{time} (in {distance})")
    } else {
        format!("{time} ({distance} ago)")
    }
}
