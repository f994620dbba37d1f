//! The commands that repeat a game. A record may hold any text, so each word is checked or quoted.

use lightup_core::Level;
use lightup_core::settings::SETTINGS;
use url::Url;

use crate::records::Record;
use crate::site::LIVE_SITE;

/// Plays the same puzzle on the same site.
pub fn play(record: &Record) -> Option<String> {
    let level: Level = record.level.parse().ok()?;
    let mut words = vec!["play".to_owned()];
    match record.site.as_str() {
        "practice" => words.push("--practice".into()),
        LIVE_SITE => {}
        site => words.extend(["--base-url".into(), Url::parse(site).ok()?.into()]),
    }
    words.extend(["--size".into(), level.size().to_string()]);
    if level.is_dated() {
        words.extend(record.date.iter().flat_map(|date| ["--date".into(), date.clone()]));
    } else {
        words.extend(["--difficulty".into(), level.difficulty().to_string()]);
        words.extend(record.puzzle_id.iter().flat_map(|id| ["--id".into(), id.to_string()]));
    }
    command(words, record)
}

/// Solves the same board with no browser.
pub fn solve(record: &Record) -> Option<String> {
    let board = record.board.clone().filter(|id| id.starts_with(|c: char| c.is_ascii_digit()))?;
    command(vec!["solve".into(), board], record)
}

fn command(mut words: Vec<String>, record: &Record) -> Option<String> {
    words.extend(["--seed".into(), record.seed.to_string()]);
    let flags = record.solver_flags.iter().map(|flag| flag.splitn(2, '='));
    // No flag but the solver's own may get into a command.
    let is_known = |flag: &str| {
        let mut settings = SETTINGS.iter().filter(|setting| setting.name != "seed");
        settings.any(|setting| flag.strip_prefix("--") == Some(&setting.long()))
    };
    let known = flags.filter(|parts| parts.clone().next().is_some_and(is_known));
    words.extend(known.flatten().map(String::from));
    let is_safe = |word: &String| !word.contains(char::is_control);
    let line = shlex::try_join(words.iter().map(String::as_str)).ok()?;
    words.iter().all(is_safe).then(|| format!("lightup-bot {line}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_cannot_put_a_command_or_a_flag_into_its_replay() {
        let record = Record {
            level: "daily".into(),
            date: Some("x; rm -rf ~".into()),
            site: "http://localhost:1/$(id)".into(),
            solver_flags: vec!["--epochs=4".into(), "--driver-path=/bin/sh".into()],
            ..Record::default()
        };
        assert_eq!(
            play(&record).unwrap(),
            "lightup-bot play --base-url 'http://localhost:1/$(id)' --size daily --date \
             'x; rm -rf ~' --seed 0 --epochs 4"
        );
        assert_eq!(play(&Record { date: Some("\x1b[2J".into()), ..record }), None);
    }
}
