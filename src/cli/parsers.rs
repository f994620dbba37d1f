//! Parsers for the values of flags. The parsers for addresses are in `address.rs`.
//!
//! Each error is a phrase that tells the user what to write. clap prints it after the flag's name.

use std::ffi::OsStr;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Command};
use jiff::Timestamp;
use jiff::civil::{Date, Time};
use lightup_core::text::parse_duration;
use strum::{EnumMessage, VariantArray};

use crate::browser::WindowSize;
use crate::clock;
use crate::run::Count;
use crate::site::parse_id;

const SECONDS_PER_DAY: u64 = 24 * 60 * 60;
const SECONDS_PER_LEAP_YEAR: u64 = 366 * SECONDS_PER_DAY;

/// The widths and heights that `--window` accepts, in pixels.
const WINDOW_SIDES: RangeInclusive<u32> = 500..=8000;

/// Returns a parser for a flag whose value is a variant of the enum `T`. `--help` lists the name of
/// each variant together with its doc comment.
pub fn choice<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + EnumMessage + Display + Copy + Send + Sync,
{
    let values = T::VARIANTS.iter().map(|variant| {
        let help = variant.get_documentation().unwrap_or_default().trim_end_matches(['.', '\n']);
        PossibleValue::new(variant.to_string().to_lowercase()).help(help.replace('\n', " "))
    });
    PossibleValuesParser::new(values).map(|name| named(&name).expect("it is a possible value"))
}

/// Returns the variant of the enum `T` that has this name, or `None` if there is no such variant.
pub fn named<T: VariantArray + Display + Copy>(name: &str) -> Option<T> {
    lightup_core::settings::choice(name, T::VARIANTS.iter().copied()).ok()
}

/// Wraps the parser of a value that may contain a password, such as an address. clap normally
/// quotes an invalid value in its error message, and this wrapper leaves it out.
#[derive(Clone)]
pub struct Secret<T>(pub fn(&str) -> Result<T, &'static str>);

impl<T: Clone + Send + Sync + 'static> TypedValueParser for Secret<T> {
    type Value = T;

    fn parse_ref(&self, _: &Command, arg: Option<&Arg>, text: &OsStr) -> Result<T, clap::Error> {
        let Self(parse) = self;
        match text.to_str() {
            Some(text) => parse(text).map_err(|reason| error_without_value(arg, reason)),
            None => Err(error_without_value(arg, "it is not UTF-8")),
        }
    }
}

/// Builds an error that names the flag and the reason, but does not quote the invalid value.
fn error_without_value(arg: Option<&Arg>, reason: &str) -> clap::Error {
    let flag = arg.map(ToString::to_string).unwrap_or_default();
    let message = format!("invalid value for '{flag}': {reason}\n");
    let mut error = clap::Error::raw(ErrorKind::ValueValidation, message);
    // If the value came from a variable or the config file, `config` builds its own message from
    // this copy of the reason.
    error.insert(ContextKind::Custom, ContextValue::String(reason.into()));
    error
}

/// Parses a window size such as `1280x720`.
pub fn window_size(text: &str) -> Result<WindowSize, &'static str> {
    let parse_side =
        |text: &str| text.trim().parse().ok().filter(|side| WINDOW_SIDES.contains(side));
    if let Some((width, height)) = text.split_once(['x', 'X'])
        && let Some(width) = parse_side(width)
        && let Some(height) = parse_side(height)
    {
        return Ok(WindowSize::Pixels(width, height));
    }
    Err("give a width and a height of 500 to 8000 pixels, such as 1280x720")
}

/// Parses a duration that may be longer than a day.
pub fn long_duration(text: &str) -> Result<Duration, &'static str> {
    parse_duration(text).ok_or("give a time such as 30m, 12h or 7d")
}

/// Parses a duration of at most one day.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    match parse_duration(text) {
        Some(time) if time.as_secs() <= SECONDS_PER_DAY => Ok(time),
        _ => Err("give a time of up to a day, such as 500ms, 2s or 1m"),
    }
}

/// Parses the value of `--timeout`, which is a duration from one second to one day.
pub fn timeout(text: &str) -> Result<Duration, &'static str> {
    match duration(text) {
        Ok(time) if time.as_secs() >= 1 => Ok(time),
        _ => Err("give a time from a second to a day, such as 30s"),
    }
}

/// Parses a puzzle's ID, which may have separators between its digits, as in `5,143,742`.
pub fn puzzle_id(text: &str) -> Result<u64, &'static str> {
    parse_id(text).ok_or("give the number that the site shows under the board, such as 5,143,742")
}

/// The value of `--date`, which chooses among the daily, weekly or monthly puzzles.
#[derive(Clone, PartialEq, Eq)]
pub enum Dates {
    /// The puzzle of one date, written as `YYYY-MM-DD`.
    One(String),
    /// Every puzzle that the site offers and that the bot has not won yet.
    All,
}

/// Parses the value of `--date`.
pub fn dates(text: &str) -> Result<Dates, &'static str> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(Dates::All);
    }
    match text.parse::<Date>() {
        // The date parser accepts other spellings too, but the site uses only `YYYY-MM-DD`.
        Ok(date) if date.to_string() == text => Ok(Dates::One(text.into())),
        _ => Err("give a date as YYYY-MM-DD, such as 2026-01-31, or `all`"),
    }
}

/// Parses the value of `--every`. The unit is required, because a user who writes `24` probably
/// means hours, and the bot would otherwise play every 24 seconds.
pub fn period(text: &str) -> Result<Duration, &'static str> {
    match humantime::parse_duration(text.trim()) {
        Ok(time) if (1..=SECONDS_PER_LEAP_YEAR).contains(&time.as_secs()) => Ok(time),
        _ => Err("give a time with its unit, from a second to a year, such as 6h, 24h or 7d"),
    }
}

/// Parses a time of day, written as `HH:MM` or `HH:MM:SS`.
pub fn time_of_day(text: &str) -> Result<Time, &'static str> {
    let time = Time::strptime("%H:%M", text).or_else(|_| Time::strptime("%H:%M:%S", text));
    time.map_err(|_| "give a time of day from 00:00 to 23:59, such as 03:00")
}

/// Parses the value of `--since`. A duration such as `8h` means that long before now. The value may
/// also be a date, with or without a time.
pub fn since(text: &str) -> Result<Timestamp, &'static str> {
    if let Ok(ago) = humantime::parse_duration(text) {
        return Ok(clock::now().checked_sub(ago).unwrap_or(Timestamp::UNIX_EPOCH));
    }
    clock::parse(text).ok_or("give a time such as 8h or 1d, or a date such as 2026-01-31")
}

/// Parses the value of `--count`, which is a positive number or `forever`.
pub fn count(text: &str) -> Result<Count, &'static str> {
    if text.eq_ignore_ascii_case("forever") {
        return Ok(Count::Forever);
    }
    match text.parse() {
        Ok(games) if games >= 1 => Ok(Count::Games(games)),
        _ => Err("give a number of games from 1, or `forever`"),
    }
}
