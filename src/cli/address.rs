//! Parsers for the flags that take an address. Every web address goes through [`address`].
//!
//! A web address has the form `SCHEME://LOGIN@LOCATION`. The *login* is `USER:PASSWORD`, and the
//! *location* is the host, the port, the path and the query. The scheme and the login are optional.
//!
//! An address may contain a password or a token, so no error message here quotes it.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use lightup_core::{Level, Size};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use url::{Host, Url};

use crate::service::MAX_LINK_BYTES;
use crate::site::{Address, parse_id};
use crate::web::is_loopback;

const NO_ADDRESS: &str =
    "give an http or https address, such as http://localhost:4444, or a port of this machine";
const UNCLEAR_LOGIN: &str = "it is unclear whether its last @ ends a login or belongs to the path. \
                             In a password, write /, ? and # as %2F, %3F and %23. In a path, write \
                             @ as %40";

/// The characters that end the host and port of a URL.
const HOST_ENDS: [char; 4] = ['/', '?', '#', '\\'];
/// The characters to escape in a login, so that the URL parser does not end the host too early.
const ESCAPED_IN_LOGIN: &AsciiSet = &CONTROLS.add(b'/').add(b'?').add(b'#').add(b'\\');

/// Parses an HTTP or HTTPS address. The scheme may be left out, the password may contain any
/// character, and a port alone, such as `4444`, means that port on this machine.
pub fn address(text: &str) -> Result<Url, &'static str> {
    let text = text.trim();
    let (scheme, rest) = match split_scheme(text) {
        Some((scheme, rest)) => (Some(scheme), rest.to_owned()),
        None => (None, with_localhost(text)),
    };
    let (login, location) = split_login(&rest)?;
    let scheme = scheme.unwrap_or_else(|| default_scheme(login, location));

    let login = utf8_percent_encode(login, ESCAPED_IN_LOGIN);
    let url = Url::parse(&format!("{scheme}://{login}{location}")).map_err(|_| NO_ADDRESS)?;
    if !matches!(url.scheme(), "http" | "https") || has_number_as_host(&url, location) {
        return Err(NO_ADDRESS);
    }
    Ok(url)
}

/// Splits an address into its scheme and the text after `://`. Returns `None` if it has no scheme.
fn split_scheme(text: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = text.split_once("://")?;
    // A `://` that comes after any of these characters is part of a password, a path or a query.
    if scheme.contains([':', '/', '?']) {
        return None;
    }
    Some((scheme, rest))
}

/// Puts `localhost` before an address that begins with a port, such as `4444` or `:4444/wd/hub`.
/// Any other address is returned unchanged.
fn with_localhost(text: &str) -> String {
    let without_colon = text.strip_prefix(':').unwrap_or(text);
    if authority(without_colon).parse::<u16>().is_ok() {
        format!("localhost:{without_colon}")
    } else {
        text.into()
    }
}

/// Chooses the scheme for an address that was written without one.
fn default_scheme(login: &str, location: &str) -> &'static str {
    // A password must not be sent unencrypted unless the user asks for that.
    if !login.is_empty() {
        return "https";
    }
    // A server on this machine, or on a port other than 443, usually speaks plain HTTP.
    match parse_location(location) {
        Some(url) if is_loopback(&url) || url.port().is_some() => "http",
        _ => "https",
    }
}

/// Returns whether the URL parser has turned a number, such as `70000` or `1.5`, into the IP
/// address of another machine. `location` is the text that the user wrote, which then lacks that
/// address.
fn has_number_as_host(url: &Url, location: &str) -> bool {
    match url.host() {
        Some(Host::Ipv4(ip)) => !ip.is_loopback() && !location.contains(&ip.to_string()),
        _ => false,
    }
}

/// Splits an address without a scheme into its login, including the `@`, and its location. The
/// login is empty if there is none.
///
/// An `@` after the first `/`, `?` or `#` is ambiguous. It may end a password, as in `me:a/b@grid`,
/// or belong to the path, as in `hooks.example/a@b`. A wrong guess would send a secret to the wrong
/// host, so this returns an error unless exactly one of the two readings is plausible.
fn split_login(text: &str) -> Result<(&str, &str), &'static str> {
    let standard_split = text.split_at(index_after_last_at_sign(authority(text)));
    let split_at_last_at_sign = text.split_at(index_after_last_at_sign(text));
    if standard_split == split_at_last_at_sign {
        return Ok(standard_split);
    }

    let (login, location) = standard_split;
    let may_be_in_path = at_sign_may_be_in_path(login, location);
    let may_end_login = at_sign_may_end_login(location);
    match (may_be_in_path, may_end_login) {
        (true, false) => Ok(standard_split),
        (false, true) => Ok(split_at_last_at_sign),
        _ => Err(UNCLEAR_LOGIN),
    }
}

/// Returns the index that follows the last `@`, or 0 if there is no `@`.
fn index_after_last_at_sign(text: &str) -> usize {
    text.rfind('@').map_or(0, |index| index + 1)
}

/// Returns whether it is plausible that the last `@` in `location` belongs to the path or the
/// query. `login` and `location` are the parts into which a standard URL parser splits the address.
fn at_sign_may_be_in_path(login: &str, location: &str) -> bool {
    let Some(url) = parse_location_strictly(location) else { return false };

    // An example is `hooks.example/a@b`.
    let is_clearly_a_host = authority(location).contains(['.', '[']) || is_loopback(&url);
    if login.is_empty() && is_clearly_a_host {
        return true;
    }
    // An example is `nas:8000/mail?to=me@a.example`.
    let is_in_query = url.query_pairs().any(|(_, value)| value.contains('@'));
    is_in_query && url.path() != "/"
}

/// Returns whether it is plausible that the last `@` in `location` ends a password. `location` is
/// the text that a standard URL parser would take for the host, the port, the path and the query.
fn at_sign_may_end_login(location: &str) -> bool {
    let (before, after) = location.split_at(index_after_last_at_sign(location));

    // A host with a port follows the `@`, as in `me:12/34@grid:4444`.
    if authority(after).contains(':') {
        return true;
    }
    // The standard reading makes no sense if its host or port is invalid, as in `me:a/b@grid`. It
    // also makes no sense if the `@` follows a `#`, because that part of a URL is never sent.
    let is_senseless_as_path = parse_location_strictly(location).is_none() || before.contains('#');
    let has_one_at_sign = location.matches('@').count() == 1;
    is_senseless_as_path && has_one_at_sign
}

/// Returns the start of `text`, up to the first `/`, `?`, `#` or `\`. In an address without a
/// scheme, that part holds the login, the host and the port.
fn authority(text: &str) -> &str {
    text.split(HOST_ENDS).next().unwrap_or_default()
}

/// Parses a location such as `host:4444/path` as an HTTPS URL, so that its parts can be inspected.
fn parse_location(location: &str) -> Option<Url> {
    Url::parse(&format!("https://{location}")).ok()
}

/// Like [`parse_location`], but also rejects an empty host, and a `:` with no port after it.
fn parse_location_strictly(location: &str) -> Option<Url> {
    let host_and_port = authority(location);
    if host_and_port.is_empty() || host_and_port.ends_with(':') {
        return None;
    }
    parse_location(location)
}

/// Parses the value of `--notify` or `--ping`. A single word is refused, because it is more likely
/// the name of an ntfy topic than the name of a host.
pub fn receiver_address(text: &str) -> Result<Url, &'static str> {
    const INCOMPLETE: &str = "give the whole address, beginning with https://";
    let is_port = text.trim().parse::<u16>().is_ok();
    let is_single_word = !is_port && !text.contains(['/', ':', '.']);
    match address(text) {
        Ok(_) if is_single_word => Err(INCOMPLETE),
        Err(NO_ADDRESS) => Err(INCOMPLETE),
        other => other,
    }
}

/// Parses the value of `--public-url`, which is the address at which users open the live page.
/// The returned URL always ends in `/`, because the relative links on that page need it.
pub fn public_address(text: &str) -> Result<Url, &'static str> {
    let mut url = address(text)?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err("leave out the login, because every notice would show it");
    }
    if url.query().is_some() || url.fragment().is_some() {
        return Err("leave out the `?` or `#` and everything after it");
    }
    url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    if url.as_str().len() > MAX_LINK_BYTES {
        return Err("give an address of up to 200 characters, so that it fits in a notice");
    }
    Ok(url)
}

/// Parses the value of `--listen`. A port alone means 127.0.0.1, which other machines cannot reach.
pub fn listen_address(text: &str) -> Result<SocketAddr, &'static str> {
    let port = text.strip_prefix("localhost:").or(text.strip_prefix(':')).unwrap_or(text);
    if let Ok(port) = port.parse() {
        return Ok(SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    }
    text.parse().map_err(|_| {
        "give a port such as 8080, or an IP address and a port. 0.0.0.0:8080 lets other machines in"
    })
}

/// Parses the value of `--base-url`. A query is refused, because the bot adds its own to choose
/// the level.
pub fn site_address(text: &str) -> Result<Url, &'static str> {
    let url = address(text)?;
    if url.query().is_some() {
        return Err(
            "leave out the `?` and everything after it, and choose the level with --size. \
                    Or give the whole address as `play ADDRESS`",
        );
    }
    Ok(url)
}

/// Parses the argument of `play ADDRESS`, which is the address of a page on the puzzle site. A
/// level or a puzzle ID in its place gets an error that names the right flag.
pub fn page_address(text: &str) -> Result<Address, &'static str> {
    if text.parse::<Size>().is_ok() || text.parse::<Level>().is_ok() {
        return Err("that is a level, not an address; give it as --size");
    }
    // An ID may have dots between its digits, so an IP address would pass for one.
    if text.parse::<IpAddr>().is_err() && parse_id(text).is_some() {
        return Err("that is a number, not an address; give a puzzle's ID as --id");
    }
    // Mail and chat programs often put angle brackets around a link.
    let url = address(text.trim_matches(['<', '>']))?;
    Address::parse(&url)
}

#[cfg(test)]
mod tests;
