//! Parsers for the values of flags.

use std::ffi::OsStr;
use std::fmt::Display;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Command};
use jiff::Timestamp;
use jiff::civil::{Date, Time};
use lightup_core::text::parse_duration;
use lightup_core::{Level, Size};
use strum::{EnumMessage, VariantArray};
use url::{Host, Url};

use crate::browser::WindowSize;
use crate::clock;
use crate::run::Count;
use crate::site::{Address, parse_id};
use crate::web::is_loopback;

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
    T::VARIANTS.iter().copied().find(|variant| variant.to_string().eq_ignore_ascii_case(name))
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

/// An http or https address. `4444` is a port of this machine. With no scheme, this machine and a
/// host with a port get plain HTTP, and all else HTTPS.
pub fn address(text: &str) -> Result<Url, &'static str> {
    let text = text.trim();
    let host = text.split('/').next().unwrap_or_default();
    // A login must not go out in the clear unless the user says so.
    let is_plain = |url: Url| (is_loopback(&url) || url.port().is_some()) && !host.contains('@');
    let front = match text {
        _ if text[host.len()..].starts_with("//") && host.ends_with(':') => "",
        _ if host.parse::<u16>().is_ok() => "http://localhost:",
        _ if host.starts_with(':') => "http://localhost",
        _ if Url::parse(&format!("https://{text}")).is_ok_and(is_plain) => "http://",
        _ => "https://",
    };
    let url = Url::parse(&format!("{front}{text}")).ok().filter(|url| {
        // The parser would take any number, such as `70000` or `1.5`, for an IP address.
        let is_guess = matches!(url.host(), Some(Host::Ipv4(ip)) if !ip.is_loopback() && !text.contains(&ip.to_string()));
        matches!(url.scheme(), "http" | "https") && !is_guess
    });
    url.ok_or(
        "give an http or https address, such as http://localhost:4444, or a port of this machine",
    )
}

/// An address whose login may hold any character: it reaches up to the last `@`.
pub fn login_address(text: &str) -> Result<Url, &'static str> {
    let Some((front, place)) = text.rsplit_once('@') else { return address(text) };
    let has_scheme = ["http://", "https://"]
        .iter()
        .any(|scheme| front.trim().to_lowercase().starts_with(scheme));
    let (scheme, login) =
        front.split_once("://").filter(|_| has_scheme).unwrap_or(("https", front));
    let escape = |character: char| {
        if "/?#\\".contains(character) {
            format!("%{:X}", character as u8)
        } else {
            character.into()
        }
    };
    address(&format!("{scheme}://{}@{place}", login.chars().map(escape).collect::<String>()))
}

/// The address of a receiver. Its path may hold an `@`, and a word alone is no host.
pub fn receiver_address(text: &str) -> Result<Url, &'static str> {
    let has_host = text.contains(['/', ':', '.']) || text.trim().parse::<u16>().is_ok();
    address(text).ok().filter(|_| has_host).ok_or("give the whole address, beginning with https://")
}

/// A port alone is of this machine only.
pub fn listen_address(text: &str) -> Result<SocketAddr, &'static str> {
    let port = text.strip_prefix("localhost:").or(text.strip_prefix(':')).unwrap_or(text);
    let on_loopback = port.parse().map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    on_loopback.or_else(|_| text.parse()).map_err(|_| {
        "give a port such as 8080, or an IP address and a port. 0.0.0.0:8080 lets other machines in"
    })
}

pub fn site_address(text: &str) -> Result<Url, &'static str> {
    Some(address(text)?)
        .filter(|url| url.query().is_none())
        .ok_or("leave out the part from `?` and use --size, or give the whole as `play ADDRESS`")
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

pub fn page_address(text: &str) -> Result<Address, &'static str> {
    if text.parse::<Size>().is_ok() || text.parse::<Level>().is_ok() {
        return Err("that is a level, and no address; give it as --size");
    }
    if text.parse::<IpAddr>().is_err() && parse_id(text).is_some() {
        return Err("that is a number, and no address; give a puzzle's ID as --id");
    }
    Address::parse(&address(text.trim_matches(['<', '>']))?)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_may_hold_any_character_and_is_not_sent_in_the_clear_unasked() {
        for (text, url) in [
            ("localhost:4444", "http://localhost:4444/"),
            ("4444", "http://localhost:4444/"),
            (":4444", "http://localhost:4444/"),
            ("4444/wd/hub", "http://localhost:4444/wd/hub"),
            ("me:key@grid:4444/wd/hub", "https://me:key@grid:4444/wd/hub"),
            ("me:a://b@grid", "https://me:a%3A%2F%2Fb@grid/"),
            ("http://me:p@s/s#?%40@grid/", "http://me:p%40s%2Fs%23%3F%40@grid/"),
        ] {
            assert_eq!(login_address(text).unwrap().as_str(), url);
        }
    }

    #[test]
    fn only_this_machine_and_a_port_imply_plain_http() {
        for (text, scheme) in [
            ("host.example/bot1:KEY", "https"),
            ("host.example?key=a:b", "https"),
            ("host.example/to?url=http://a", "https"),
            ("host.example:443/topic", "https"),
            ("localhost.example/topic", "https"),
            ("localhostel.example", "https"),
            ("[2001:db8::1]/topic", "https"),
            ("LOCALHOST/topic", "http"),
            ("127.0.0.1/topic", "http"),
            ("grid:4444/wd/hub", "http"),
        ] {
            assert_eq!(receiver_address(text).unwrap().scheme(), scheme, "{text}");
        }
    }

    #[test]
    fn a_number_or_a_level_is_never_taken_for_a_host() {
        for text in ["70000", "http://4444", "1.5", "0x7e000001", "me:key@4444"] {
            assert!(login_address(text).is_err(), "{text}");
        }
        for text in ["5143742", "5,143,742", "4444", "25x25", "7x7-hard", "daily"] {
            assert!(page_address(text).is_err(), "{text}");
        }
        assert!(page_address("192.168.1.2").is_ok());
    }
}
