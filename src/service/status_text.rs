//! Puts a bot's status into words, for the `status` command and the live page.
//!
//! The bot's *trouble* is its most important current fault. An *incident* is an entry in the
//! history of its faults. A *round* is the games that a schedule plays in one period.

use std::path::Path;

use jiff::Timestamp;
use lightup_core::text::rounded;
use serde::Serialize;

use super::incidents::Incident;
use super::status::{Condition, Status};
use crate::clock;

/// A label and its text, such as `("Games", "3 of 3 won in this round")`.
type Detail = (&'static str, String);

/// Everything that is displayed about one bot.
#[derive(Serialize)]
pub struct StatusText {
    /// The bot's name and version, or `None` if there is no bot.
    pub bot: Option<String>,
    /// The headline, such as `waiting for its next round`.
    pub state: String,
    /// The lines below the headline, most important first.
    pub details: Vec<Detail>,
    /// The bot's latest incidents, newest first.
    pub incidents: Vec<IncidentText>,
    /// The progress of the current round. This is only set while the bot is healthy and playing.
    pub progress: Option<Progress>,
}

/// An incident as it is displayed.
#[derive(Serialize)]
pub struct IncidentText {
    /// When the incident began and ended, such as `today 03:30 to today 03:44 (14m)`.
    pub time: String,
    pub message: String,
    pub is_over: bool,
    /// Whether this incident is the bot's current trouble, which the details already describe.
    pub is_in_details: bool,
}

/// How many of a round's games have been played.
#[derive(Serialize)]
pub struct Progress {
    played: u64,
    total: u64,
}

impl Status {
    /// Puts the status into words. The path of the `results` file is mentioned if there is no bot.
    pub fn text(&self, results: &Path) -> StatusText {
        StatusText {
            bot: self.name_and_version(),
            state: self.headline(results),
            details: self.details(),
            incidents: self.incidents().map(|incident| self.incident_text(incident)).collect(),
            progress: self.progress(),
        }
    }

    fn name_and_version(&self) -> Option<String> {
        let name = self.name()?;
        match &self.state.version {
            Some(version) => Some(format!("{name}, version {version}")),
            None => Some(name.into()),
        }
    }

    fn headline(&self, results: &Path) -> String {
        let last_seen = absolute_and_relative(self.state.heartbeat);
        let is_blocked = self.trouble().is_some_and(|trouble| trouble.stays_away_until.is_some());
        match self.condition {
            Condition::Playing if self.trouble().is_some() => "playing, with trouble".into(),
            Condition::Playing => "playing".into(),
            Condition::Waiting => "waiting for its next round".into(),
            Condition::Failing if is_blocked => "failing: the site has blocked the bot".into(),
            Condition::Failing => "failing".into(),
            Condition::Stuck => "stuck: it is running, but makes no progress".into(),
            Condition::Ended => format!("not running: it ended or was stopped {last_seen}"),
            Condition::Dead => format!("dead: it was last seen {last_seen}"),
            Condition::Absent => format!(
                "not running: no bot is playing with the results file {}",
                results.display()
            ),
        }
    }

    /// Returns the lines below the headline, most important first.
    fn details(&self) -> Vec<Detail> {
        let mut details = self.trouble_details();
        if let Some(time) = self.rests_until() {
            let is_retry = self.condition == Condition::Failing;
            let label = if is_retry { "Next try" } else { "Next round" };
            details.push((label, absolute_and_relative(time)));
        }
        if let Some(games) = self.games_text() {
            details.push(("Games", games));
        }
        details.push(("Last win", self.last_win_text()));
        if self.is_healthy() && self.trouble().is_none() {
            details.push(("Trouble", self.no_trouble_text()));
        }
        details
    }

    /// Returns the lines that say what is wrong and what to do. The list is empty if all is well.
    fn trouble_details(&self) -> Vec<Detail> {
        let mut details = Vec::new();
        if self.condition == Condition::Dead {
            details.push(("To do", format!("Start it again, or delete {}", self.file.display())));
        }
        if let Some(trouble) = self.trouble() {
            details.push(("Trouble", trouble.to_string()));
            details.push(("Since", absolute_and_relative(trouble.since)));
            if let Some(advice) = &trouble.advice {
                details.push(("Advice", advice.clone()));
            }
        }
        details
    }

    /// Says that there is no trouble, and when the last incident ended.
    fn no_trouble_text(&self) -> String {
        match self.incidents().filter_map(|incident| incident.end).max() {
            Some(end) => format!("none since {}", absolute_and_relative(end)),
            None => "none".into(),
        }
    }

    /// Describes the current or latest round or run, as in `2 of 3 won in this round, and 4 to go`.
    /// Returns `None` if no game has been played and none is left.
    fn games_text(&self) -> Option<String> {
        let (wins, games) = (self.state.wins, self.state.games);
        let games_left = if self.is_running() { self.state.games_left.unwrap_or(0) } else { 0 };
        if games == 0 && games_left == 0 {
            return None;
        }

        // A round with games left is still the current one while the bot waits for a fault to end.
        let is_current = self.is_in_round() || games_left > 0;
        let which = if is_current { "this" } else { "the latest" };
        let is_schedule = self.state.agenda.period_start.is_some();
        let round_or_run = if is_schedule { "round" } else { "run" };

        let mut text = if games == 0 {
            format!("none played yet in {which} {round_or_run}")
        } else {
            format!("{wins} of {games} won in {which} {round_or_run}")
        };
        if games_left > 0 {
            text += &format!(", and {games_left} to go");
        }
        Some(text)
    }

    fn last_win_text(&self) -> String {
        let Some(win) = self.last_win() else { return "none".into() };
        let time = match clock::parse(&win.time) {
            Some(time) => absolute_and_relative(time),
            None => win.time.clone(),
        };
        format!("{time}, {} {}", win.level, win.puzzle.as_deref().unwrap_or_default())
    }

    /// Returns the round's progress, if the bot is healthy and the number of games left is known.
    fn progress(&self) -> Option<Progress> {
        if !self.is_healthy() {
            return None;
        }
        let played = self.state.games;
        Some(Progress { played, total: played + self.games_left()? })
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

/// Formats a time together with its distance from now, as in `today 06:00 CET (in 2h 5m)`.
fn absolute_and_relative(time: Timestamp) -> String {
    let ahead = time.duration_since(clock::now());
    let distance = rounded(ahead.unsigned_abs());
    let time = clock::casual_with_zone(time);
    if ahead.is_positive() {
        format!("{time} (in {distance})")
    } else {
        format!("{time} ({distance} ago)")
    }
}
