//! Builds the shell commands that repeat a game, which the report shows beside each failure.
//!
//! The user will paste these commands into a terminal, and a record may have been edited to hold
//! any text. So every word that comes from a record is either validated or quoted.

use jiff::ToSpan;
use jiff::civil::Date;
use lightup_core::settings::{SETTINGS, SettingId};
use lightup_core::{Level, Size};
use url::Url;

use crate::records::{PuzzleSource, Record};

/// Why there is no command, worded to complete "No command replays this game, because ...".
type Reason = &'static str;

const PUZZLE_UNKNOWN: Reason = "the site never showed its puzzle's ID or date";

/// Returns the `play` command that plays the same puzzle on the same site, with the same solver.
pub fn play_command(record: &Record, today: Date) -> Result<String, Reason> {
    let mut words = vec!["play".to_owned()];
    words.extend(site_flags(record)?);
    words.extend(puzzle_flags(record, today)?);
    finish_command(words, record)
}

/// Returns the `solve` command that solves the same board without a browser. Returns `None` if the
/// record has no board, or its solver's settings are not valid.
pub fn solve_command(record: &Record) -> Option<String> {
    finish_command(vec!["solve".into(), game_id(record)?], record).ok()
}

/// Returns the flags that select the site on which the game was played.
fn site_flags(record: &Record) -> Result<Vec<String>, Reason> {
    match record.source() {
        PuzzleSource::LiveSite => Ok(Vec::new()),
        PuzzleSource::PracticeSite | PuzzleSource::OwnBoard => Ok(vec!["--practice".into()]),
        PuzzleSource::OtherSite(address) => {
            let url = Url::parse(address).map_err(|_| "its record names no site")?;
            Ok(vec!["--base-url".into(), url.into()])
        }
    }
}

/// Returns the flags that select the game's puzzle, by its board, its date or its ID.
fn puzzle_flags(record: &Record, today: Date) -> Result<Vec<String>, Reason> {
    if record.source() == PuzzleSource::OwnBoard {
        let board = game_id(record).ok_or("its board was not read")?;
        return Ok(vec!["--board".into(), board]);
    }

    let level = record.played_level().ok_or("this version does not know its level")?;
    let mut flags = vec!["--size".into(), level.size().to_string()];
    if level.is_dated() {
        let date = record.date.as_deref().ok_or(PUZZLE_UNKNOWN)?;
        let date: Date = date.parse().map_err(|_| PUZZLE_UNKNOWN)?;
        if !is_still_offered(level, date, today) {
            return Err("the site no longer offers that date");
        }
        flags.extend(["--date".into(), date.to_string()]);
    } else {
        let id = record.puzzle_id.ok_or(PUZZLE_UNKNOWN)?;
        flags.extend(["--difficulty".into(), level.difficulty().to_string()]);
        flags.extend(["--id".into(), id.to_string()]);
    }
    Ok(flags)
}

/// Returns whether the daily, weekly or monthly puzzle of `date` is still in the site's archive.
fn is_still_offered(level: Level, date: Date, today: Date) -> bool {
    let archive_length = match level.size() {
        Size::Weekly => 30.weeks(),
        Size::Monthly => 5.months(),
        _ => 30.days(),
    };
    date > today.saturating_sub(archive_length)
}

/// Returns the record's board as a game ID, such as `3x3:d2cB`. Text that does not begin with a
/// digit is rejected, because it could be a flag.
fn game_id(record: &Record) -> Option<String> {
    record.board.clone().filter(|id| id.starts_with(|first: char| first.is_ascii_digit()))
}

/// Appends the record's seed and solver flags to `words`, and joins all into a quoted command line.
fn finish_command(mut words: Vec<String>, record: &Record) -> Result<String, Reason> {
    words.extend(["--replay".into(), "--seed".into(), record.seed.to_string()]);
    for flag in &record.solver_flags {
        if !is_solver_flag(flag) {
            return Err("this version does not know its solver's settings");
        }
        // `--epochs=4` becomes the two words `--epochs` and `4`.
        words.extend(flag.splitn(2, '=').map(String::from));
    }

    const DAMAGED: Reason = "its record is damaged";
    if words.iter().any(|word| word.contains(char::is_control)) {
        return Err(DAMAGED);
    }
    let arguments = shlex::try_join(words.iter().map(String::as_str)).map_err(|_| DAMAGED)?;
    Ok(format!("lightup-bot {arguments}"))
}

/// Returns whether `flag`, such as `--epochs=4`, is a setting of the solver other than its seed.
/// Other flags are dangerous: `--driver-path`, for example, can run any program.
fn is_solver_flag(flag: &str) -> bool {
    let without_value = flag.split_once('=').map_or(flag, |(name, _value)| name);
    let Some(name) = without_value.strip_prefix("--") else { return false };
    SETTINGS.iter().any(|setting| setting.id != SettingId::Seed && setting.long() == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TODAY: Date = jiff::civil::date(2026, 3, 1);

    /// Returns a game of yesterday's daily, on a site whose address holds shell syntax.
    fn daily_game() -> Record {
        Record {
            level: "daily".into(),
            date: Some("2026-02-28".into()),
            site: "http://localhost:1/$(id)".into(),
            solver_flags: vec!["--epochs=4".into()],
            ..Record::default()
        }
    }

    #[test]
    fn the_command_names_the_site_the_puzzle_and_the_solver_and_quotes_shell_syntax() {
        assert_eq!(
            play_command(&daily_game(), TODAY).unwrap(),
            "lightup-bot play --base-url 'http://localhost:1/$(id)' --size daily --date 2026-02-28 \
             --replay --seed 0 --epochs 4"
        );
    }

    #[test]
    fn there_is_no_command_for_a_puzzle_that_cannot_be_opened_again() {
        let too_old = Record { date: Some("2026-01-01".into()), ..daily_game() };
        let without_date = Record { date: None, ..daily_game() };
        let without_id = Record { level: "7x7-easy".into(), ..daily_game() };
        for record in [too_old, without_date, without_id] {
            assert!(play_command(&record, TODAY).is_err(), "{record:?}");
        }
    }

    #[test]
    fn there_is_no_command_for_a_record_with_dangerous_text() {
        for record in [
            Record { date: Some("x; rm -rf ~".into()), ..daily_game() },
            Record { solver_flags: vec!["--driver-path=/bin/sh".into()], ..daily_game() },
            Record { solver_flags: vec!["--epochs=\x1b[2J".into()], ..daily_game() },
        ] {
            assert!(play_command(&record, TODAY).is_err(), "{record:?}");
        }
    }
}
