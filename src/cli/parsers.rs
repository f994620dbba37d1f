//! Parsers for the values of flags. Those for addresses are in `address.rs`.

use std::ffi::OsStr;
use std::fmt::Display;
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

/// Parses the name of a variant. Its doc comment is its help.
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

pub fn named<T: VariantArray + Display + Copy>(name: &str) -> Option<T> {
    lightup_core::settings::choice(name, T::VARIANTS.iter().copied()).ok()
}

/// Parses an address, and leaves it out of an error, since it may hold a password.
#[derive(Clone)]
pub struct Secret<T>(pub fn(&str) -> Result<T, &'static str>);

impl<T: Clone + Send + Sync + 'static> TypedValueParser for Secret<T> {
    type Value = T;

    fn parse_ref(&self, _: &Command, arg: Option<&Arg>, text: &OsStr) -> Result<T, clap::Error> {
        text.to_str().ok_or("it is not UTF-8").and_then(self.0).map_err(|reason| {
            let name = arg.map(ToString::to_string).unwrap_or_default();
            let message = format!("invalid value for '{name}': {reason}\n");
            let mut error = clap::Error::raw(ErrorKind::ValueValidation, message);
            error.insert(ContextKind::Custom, ContextValue::String(reason.into()));
            error
        })
    }
}

pub fn window_size(text: &str) -> Result<WindowSize, &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (500..=8000).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(w, h)| side(w).zip(side(h)));
    size.map(|(width, height)| WindowSize::Pixels(width, height))
        .ok_or("give a width and a height of 500 to 8000 pixels, such as 1280x720")
}

pub fn long_duration(text: &str) -> Result<Duration, &'static str> {
    parse_duration(text).ok_or("give a time such as 30m, 12h or 7d")
}

pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let time = long_duration(text).ok().filter(|time| time.as_secs() <= 24 * 60 * 60);
    time.ok_or("give a time of up to a day, such as 500ms, 2s or 1m")
}

pub fn deadline(text: &str) -> Result<Duration, &'static str> {
    duration(text)
        .ok()
        .filter(|time| time.as_secs() >= 1)
        .ok_or("give a time from a second to a day, such as 30s")
}

pub fn puzzle_id(text: &str) -> Result<u64, &'static str> {
    parse_id(text).ok_or("give the number that the site shows under the board, such as 5,143,742")
}

/// A value of `--date`.
#[derive(Clone, PartialEq, Eq)]
pub enum Dates {
    One(String),
    All,
}

pub fn dates(text: &str) -> Result<Dates, &'static str> {
    match text.parse::<Date>() {
        Ok(date) if date.to_string() == text => Ok(Dates::One(text.into())),
        _ if text.eq_ignore_ascii_case("all") => Ok(Dates::All),
        _ => Err("give a date as YYYY-MM-DD, such as 2026-01-31, or `all`"),
    }
}

/// A number alone is refused, since `24` would be a round every 24 seconds.
pub fn period(text: &str) -> Result<Duration, &'static str> {
    let time = humantime::parse_duration(text.trim()).ok();
    time.filter(|time| (1..=366 * 24 * 60 * 60).contains(&time.as_secs()))
        .ok_or("give a time with its unit, from a second to a year, such as 6h, 24h or 7d")
}

pub fn time_of_day(text: &str) -> Result<Time, &'static str> {
    let time = Time::strptime("%H:%M", text).or_else(|_| Time::strptime("%H:%M:%S", text));
    time.map_err(|_| "give a time of day from 00:00 to 23:59, such as 03:00")
}

/// So long ago, or a date with or without a time.
pub fn since(text: &str) -> Result<Timestamp, &'static str> {
    let ago = humantime::parse_duration(text).ok();
    let ago = ago.map(|ago| clock::now().checked_sub(ago).unwrap_or(Timestamp::UNIX_EPOCH));
    ago.or_else(|| clock::parse(text))
        .ok_or("give a time such as 8h or 1d, or a date such as 2026-01-31")
}

pub fn count(text: &str) -> Result<Count, &'static str> {
    match text.parse() {
        Ok(games @ 1..) => Ok(Count::Games(games)),
        _ if text.eq_ignore_ascii_case("forever") => Ok(Count::Forever),
        _ => Err("give a number of games from 1, or `forever`"),
    }
}
