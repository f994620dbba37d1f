//! The commands that repeat a game. A record may hold any text, so each word is checked or quoted.

use jiff::ToSpan;
use jiff::civil::Date;
use lightup_core::settings::SETTINGS;
use lightup_core::{Level, Size};
use url::Url;

use crate::records::Record;
use crate::site::LIVE_SITE;

/// Plays the same puzzle on the same site, with the same solver. An error says why none can.
pub fn play(record: &Record, today: Date) -> Result<String, &'static str> {
    let mut words = vec!["play".to_owned()];
    match record.site.as_str() {
        "practice" => words.push("--practice".into()),
        LIVE_SITE => {}
        site => {
            let url = Url::parse(site).map_err(|_| "its record names no site")?;
            words.extend(["--base-url".into(), url.into()]);
        }
    }
    if record.site == "practice" && record.level.ends_with("-own") {
        words.extend(["--board".into(), game_id(record).ok_or("its board was not read")?]);
        return command(words, record);
    }
    const UNNAMED: &str = "the site never showed its puzzle's ID or date";
    let level: Level = record.played_level().ok_or("this version does not know its level")?;
    words.extend(["--size".into(), level.size().to_string()]);
    if level.is_dated() {
        let date: Date =
            record.date.as_deref().and_then(|date| date.parse().ok()).ok_or(UNNAMED)?;
        if !is_on_offer(level, date, today) {
            return Err("the site no longer offers that date");
        }
        words.extend(["--date".into(), date.to_string()]);
    } else {
        words.extend(["--difficulty".into(), level.difficulty().to_string()]);
        words.extend(["--id".into(), record.puzzle_id.ok_or(UNNAMED)?.to_string()]);
    }
    command(words, record)
}

/// Solves the same board with no browser.
pub fn solve(record: &Record) -> Option<String> {
    command(vec!["solve".into(), game_id(record)?], record).ok()
}

/// Whether a puzzle of this date is recent enough for the site to list it.
fn is_on_offer(level: Level, date: Date, today: Date) -> bool {
    date > today.saturating_sub(match level.size() {
        Size::Weekly => 30.weeks(),
        Size::Monthly => 5.months(),
        _ => 30.days(),
    })
}

fn game_id(record: &Record) -> Option<String> {
    record.board.clone().filter(|id| id.starts_with(|c: char| c.is_ascii_digit()))
}

fn command(mut words: Vec<String>, record: &Record) -> Result<String, &'static str> {
    words.extend(["--replay".into(), "--seed".into(), record.seed.to_string()]);
    for flag in &record.solver_flags {
        // No flag but the solver's own may get into a command.
        let name = flag.split('=').next().and_then(|name| name.strip_prefix("--"));
        let mut settings = SETTINGS.iter().filter(|setting| setting.name != "seed");
        if !settings.any(|setting| name == Some(&setting.long())) {
            return Err("this version does not know its solver's settings");
        }
        words.extend(flag.splitn(2, '=').map(String::from));
    }
    let is_safe = words.iter().all(|word| !word.contains(char::is_control));
    let line = shlex::try_join(words.iter().map(String::as_str)).ok().filter(|_| is_safe);
    line.map(|line| format!("lightup-bot {line}")).ok_or("its record is damaged")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replay_is_that_very_game_and_runs_nothing_else() {
        let today = jiff::civil::date(2026, 3, 1);
        let record = Record {
            level: "daily".into(),
            date: Some("2026-02-28".into()),
            site: "http://localhost:1/$(id)".into(),
            solver_flags: vec!["--epochs=4".into()],
            ..Record::default()
        };
        assert_eq!(
            play(&record, today).unwrap(),
            "lightup-bot play --base-url 'http://localhost:1/$(id)' --size daily --date 2026-02-28 \
             --replay --seed 0 --epochs 4"
        );
        for other in [
            Record { date: Some("x; rm -rf ~".into()), ..record.clone() },
            Record { date: Some("2026-01-01".into()), ..record.clone() },
            Record { date: None, ..record.clone() },
            Record { level: "7x7-easy".into(), ..record.clone() },
            Record { solver_flags: vec!["--driver-path=/bin/sh".into()], ..record.clone() },
            Record { solver_flags: vec!["--epochs=\x1b[2J".into()], ..record.clone() },
        ] {
            assert!(play(&other, today).is_err(), "{other:?}");
        }
    }
}
