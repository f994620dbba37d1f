//! Parsers for the flags that take an address. Every web address goes through [`address`].
//!
//! An address may hold a password or a token, so no error here quotes it.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use lightup_core::{Level, Size};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use url::{Host, Url};

use crate::service::MAX_LINK_BYTES;
use crate::site::{Address, parse_id};
use crate::web::is_loopback;

const NO_ADDRESS: &str =
    "give an http or https address, such as http://localhost:4444, or a port of this machine";
const UNCLEAR_LOGIN: &str = "its last @ may end a login or belong to the path. In a password, \
                             write /, ? and # as %2F, %3F and %23. In a path, write @ as %40";

/// The characters at which a host ends. In a login they must be escaped.
const HOST_ENDS: [char; 4] = ['/', '?', '#', '\\'];
const ESCAPED_IN_LOGIN: &AsciiSet = &CONTROLS.add(b'/').add(b'?').add(b'#').add(b'\\');

/// An http or https address, whose login may hold any character. `4444` is a port of this machine.
///
/// With no scheme, this machine and a host with a port get plain HTTP. All else gets HTTPS, and so
/// does a login, which must not go out in the clear unless the user says so.
pub fn address(text: &str) -> Result<Url, &'static str> {
    let (scheme, rest) = match text.trim().split_once("://") {
        // A `://` after one of these is part of a password, a path or a query.
        Some((scheme, rest)) if !scheme.contains([':', '/', '?']) => {
            (Some(scheme), rest.to_owned())
        }
        _ => (None, with_localhost(text.trim())),
    };
    let (login, place) = split_login(&rest)?;
    let is_plain = |url: Url| is_loopback(&url) || url.port().is_some();
    let scheme = match scheme {
        Some(scheme) => scheme,
        None if login.is_empty() && parse_place(place).is_some_and(is_plain) => "http",
        None => "https",
    };
    let login = utf8_percent_encode(login, ESCAPED_IN_LOGIN);
    let url = Url::parse(&format!("{scheme}://{login}{place}")).map_err(|_| NO_ADDRESS)?;

    // The parser takes any number, such as `70000` or `1.5`, for an IP address.
    let is_guess = match url.host() {
        Some(Host::Ipv4(ip)) => !ip.is_loopback() && !place.contains(&ip.to_string()),
        _ => false,
    };
    if is_guess || !matches!(url.scheme(), "http" | "https") {
        return Err(NO_ADDRESS);
    }
    Ok(url)
}

/// Puts this machine's name before an address that begins with a port.
fn with_localhost(text: &str) -> String {
    let from_port = text.strip_prefix(':').unwrap_or(text);
    if host_part(from_port).parse::<u16>().is_ok() {
        format!("localhost:{from_port}")
    } else {
        text.into()
    }
}

/// Splits an address that has no scheme after the `@` of its login. The login is empty if it has none.
///
/// An `@` after the first `/` may end a password, as in `me:a/b@grid`, or belong to the path, as in
/// `hooks.example/a@b`. A wrong guess would send a secret to a stranger. So the address is refused
/// unless it shows signs of just one of those readings.
fn split_login(text: &str) -> Result<(&str, &str), &'static str> {
    let after_last_at_sign = |part: &str| part.rfind('@').map_or(0, |index| index + 1);
    let usual_end = after_last_at_sign(host_part(text));
    let latest_end = after_last_at_sign(text);
    if usual_end == latest_end {
        return Ok(text.split_at(usual_end));
    }

    // The usual reading, in which that `@` belongs to the path or the query.
    let place = &text[usual_end..];
    let host = host_part(place);
    let url = parse_place(place).filter(|_| !host.is_empty() && !host.ends_with(':'));
    let looks_like_path = url.as_ref().is_some_and(|url| {
        let is_clearly_host = host.contains(['.', '[']) || is_loopback(url);
        let is_in_query = url.query_pairs().any(|(_, value)| value.contains('@'));
        (is_clearly_host && usual_end == 0) || (is_in_query && url.path() != "/")
    });

    // What follows a `#` is never sent, so it would make no sense in a path.
    let is_no_path = url.is_none() || text[..latest_end].contains('#');
    let is_before_port = host_part(&text[latest_end..]).contains(':');
    let looks_like_login = is_before_port || (is_no_path && place.matches('@').count() == 1);

    match (looks_like_path, looks_like_login) {
        (true, false) => Ok(text.split_at(usual_end)),
        (false, true) => Ok(text.split_at(latest_end)),
        _ => Err(UNCLEAR_LOGIN),
    }
}

/// The host and the port with which `text` begins.
fn host_part(text: &str) -> &str {
    text.split(HOST_ENDS).next().unwrap_or_default()
}

fn parse_place(place: &str) -> Option<Url> {
    Url::parse(&format!("https://{place}")).ok()
}

/// The address of a receiver. A word alone is more likely a topic than a host.
pub fn receiver_address(text: &str) -> Result<Url, &'static str> {
    const INCOMPLETE: &str = "give the whole address, beginning with https://";
    let has_host = text.contains(['/', ':', '.']) || text.trim().parse::<u16>().is_ok();
    match address(text) {
        Ok(_) if !has_host => Err(INCOMPLETE),
        Err(NO_ADDRESS) => Err(INCOMPLETE),
        other => other,
    }
}

/// The address under which a proxy serves the live page. It is made to end in `/`, as the page's own
/// links need.
pub fn public_address(text: &str) -> Result<Url, &'static str> {
    let mut url = address(text)?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err("leave out the login, because every notice would show it");
    }
    if url.query().is_some() || url.fragment().is_some() {
        return Err("leave out the part from `?` or `#`");
    }
    url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    if url.as_str().len() > MAX_LINK_BYTES {
        return Err("give an address of up to 200 characters, so that it fits in a notice");
    }
    Ok(url)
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

pub fn page_address(text: &str) -> Result<Address, &'static str> {
    if text.parse::<Size>().is_ok() || text.parse::<Level>().is_ok() {
        return Err("that is a level, and no address; give it as --size");
    }
    if text.parse::<IpAddr>().is_err() && parse_id(text).is_some() {
        return Err("that is a number, and no address; give a puzzle's ID as --id");
    }
    Address::parse(&address(text.trim_matches(['<', '>']))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_reads(cases: &[(&str, &str)]) {
        for (text, url) in cases {
            assert_eq!(address(text).unwrap().as_str(), *url);
            assert_eq!(receiver_address(text).unwrap().as_str(), *url);
        }
    }

    #[test]
    fn a_port_alone_is_of_this_machine() {
        assert_reads(&[
            ("localhost:4444", "http://localhost:4444/"),
            ("4444", "http://localhost:4444/"),
            (":4444", "http://localhost:4444/"),
            ("4444/wd/hub", "http://localhost:4444/wd/hub"),
        ]);
    }

    #[test]
    fn a_login_may_hold_any_character_and_is_not_sent_in_the_clear_unasked() {
        assert_reads(&[
            ("me:key@grid:4444/wd/hub", "https://me:key@grid:4444/wd/hub"),
            ("me:a://b@grid", "https://me:a%3A%2F%2Fb@grid/"),
            ("http://me:p@s/s#?%40@grid/", "http://me:p%40s%2Fs%23%3F%40@grid/"),
            ("https://me:p#ss@ntfy.example/topic", "https://me:p%23ss@ntfy.example/topic"),
            ("https://me:/ab@ntfy.example/topic", "https://me:%2Fab@ntfy.example/topic"),
            ("http://me:P@ss.w/x@grid:4444/", "http://me:P%40ss.w%2Fx@grid:4444/"),
            ("http://me:12?a=b@grid:4444/", "http://me:12%3Fa%3Db@grid:4444/"),
            ("http://me:a#b@c/d@grid:4444/", "http://me:a%23b%40c%2Fd@grid:4444/"),
            ("http://me:12/34@127.0.0.1:80/topic", "http://me:12%2F34@127.0.0.1/topic"),
            ("https://me@a.example:p/w@grid/", "https://me%40a.example:p%2Fw@grid/"),
            ("https://:tk_1@ntfy.example/topic", "https://:tk_1@ntfy.example/topic"),
        ]);
    }

    #[test]
    fn a_path_or_a_query_may_hold_an_at_sign() {
        assert_reads(&[
            ("https://hooks.example/a@b/c", "https://hooks.example/a@b/c"),
            ("http://nas:8000/mail?to=me@a.example", "http://nas:8000/mail?to=me@a.example"),
            (":8000/a@b", "http://localhost:8000/a@b"),
            ("https://me:pw@ntfy.example/t?email=a@b", "https://me:pw@ntfy.example/t?email=a@b"),
        ]);
    }

    #[test]
    fn an_at_sign_that_could_be_either_is_refused() {
        for text in [
            "http://nas:8000/a@b.example/c",
            "https://me:12/34@grid.example/",
            "https://me:P@ss.w/x@grid.example/",
            "https://me:p/w@hooks.example/a@b",
            "https://hooks.example/key#a@b.example",
        ] {
            assert_eq!(receiver_address(text), Err(UNCLEAR_LOGIN), "{text}");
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
    fn a_number_a_level_or_another_scheme_is_never_taken_for_a_host() {
        for text in ["70000", "http://4444", "1.5", "0x7e000001", "me:key@4444", "ntfy://:a@b/c"] {
            assert!(address(text).is_err(), "{text}");
        }
        for text in ["\"https://host.example/\"", "LIGHTUP_PING=https://host.example/"] {
            assert!(address(text).is_err(), "{text}");
        }
        for text in ["5143742", "5,143,742", "4444", "25x25", "7x7-hard", "daily"] {
            assert!(page_address(text).is_err(), "{text}");
        }
        assert!(page_address("192.168.1.2").is_ok());
    }

    #[test]
    fn the_public_address_ends_in_a_slash_and_holds_no_secret() {
        let url = public_address("Home.example/lightup").unwrap();
        assert_eq!(url.as_str(), "https://home.example/lightup/");
        for text in ["https://me:secret@home.example/", "home.example/?key=secret"] {
            assert!(public_address(text).unwrap_err().starts_with("leave out"), "{text}");
        }
    }
}
