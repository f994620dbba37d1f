//! Builds and parses the addresses of puzzle-light-up.com.
//!
//! The site numbers its levels from 0 to 14, and calls that number `size`. A user may paste an
//! address in any of these forms:
//!
//! - `/?size=9` opens any puzzle of a level.
//! - `/?size=9&specid=5143742` opens the puzzle with that ID.
//! - `/?e=OTo1LDE0Myw3NDI=` comes from the site's Share button. It is `9:5,143,742` in base64.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use lightup_core::Level;
use url::Url;

/// The address of the real site, as opposed to the bot's local practice site.
pub const LIVE_SITE: &str = "https://www.puzzle-light-up.com/";

/// Returns the address that opens `level` on `site`.
pub fn of_level(level: Level, site: &Url) -> Url {
    let mut url = site.clone();
    url.set_query(Some(&format!("size={}", level.number())));
    url
}

/// The parts of a pasted address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// The site's base address, without a query, a fragment or the name of a PHP file.
    pub site: Url,
    /// The level, if the address names one.
    pub level: Option<Level>,
    /// The puzzle's ID, if the address names one.
    pub id: Option<u64>,
}

/// The query keys that may appear in an address without a level, besides those that start with
/// `utm_`. The first two belong to a request by ID, and the others only track visitors.
const HARMLESS_KEYS: [&str; 4] = ["specific", "specid", "fbclid", "gclid"];

const BAD_LEVEL: &str = "its `size` is not one of the site's levels, which are 0 to 14";
const BAD_ID: &str = "its puzzle ID is not a number";
const BAD_SHARE_LINK: &str = "this Share link is damaged or cut off; copy it again";
const SHARED_POSITION: &str = "it is a shared position, which names neither level nor puzzle; \
                               open it, and paste the link of its Share button";
const UNKNOWN: &str = "the bot cannot tell which puzzle it shows. Paste the Share link of a puzzle \
                       on puzzle-light-up.com, or name the puzzle with --size, --difficulty, --id \
                       or --date";

impl Address {
    /// Parses a pasted address. An error is a message for the user.
    ///
    /// An address that seems to name a puzzle in some other way is rejected, so that the bot never
    /// silently plays a different puzzle than the user meant.
    pub fn parse(url: &Url) -> Result<Self, &'static str> {
        let (size, id) = if let Some(encoded) = query_value(url, "e") {
            let (size, id) = decode_share_link(&encoded).ok_or(BAD_SHARE_LINK)?;
            (Some(size), Some(id))
        } else if query_value(url, "pl").is_some() {
            return Err(SHARED_POSITION);
        } else {
            (query_value(url, "size"), query_value(url, "specid"))
        };

        let is_unknown_page = size.is_none() && !is_front_page(url);
        let has_date = query_value(url, "date").is_some();
        let is_mobile_site = url.domain().is_some_and(|host| host.ends_with("puzzles-mobile.com"));
        if is_unknown_page || has_date || is_mobile_site {
            return Err(UNKNOWN);
        }

        let level = match size {
            Some(size) => Some(parse_level(&size).ok_or(BAD_LEVEL)?),
            None => None,
        };
        let id = match id {
            Some(id) => Some(parse_id(&id).ok_or(BAD_ID)?),
            None => None,
        };
        Ok(Self { site: base_address(url), level, id })
    }
}

fn query_value(url: &Url, name: &str) -> Option<String> {
    let (_, value) = url.query_pairs().find(|(key, _)| key == name)?;
    Some(value.into_owned())
}

/// Returns whether `url` is a site's front page, with no unknown query key or fragment.
fn is_front_page(url: &Url) -> bool {
    let is_harmless = |key: &str| key.starts_with("utm_") || HARMLESS_KEYS.contains(&key);
    ["/", "/index.php"].contains(&url.path())
        && url.fragment().is_none_or(str::is_empty)
        && url.query_pairs().all(|(key, _)| is_harmless(&key))
}

/// Returns `url` without its query, its fragment and a final `NAME.php`.
fn base_address(url: &Url) -> Url {
    let mut base = url.clone();
    base.set_query(None);
    base.set_fragment(None);
    if base.path().ends_with(".php") {
        base = base.join("./").unwrap_or(base);
    }
    base
}

/// Decodes the base64 of a text such as `9:5,143,742`, and returns the level's number and the ID.
/// Returns `None` if the link is damaged.
fn decode_share_link(encoded: &str) -> Option<(String, String)> {
    let bytes = BASE64_STANDARD_NO_PAD.decode(encoded.trim_end_matches(['=', '.'])).ok()?;
    let (size, id) = str::from_utf8(&bytes).ok()?.split_once(':')?;

    // A link that was cut short would name another puzzle. In a complete ID, every comma is
    // followed by three digits.
    let is_complete = id.split(',').skip(1).all(|group| group.len() == 3);
    if is_complete { Some((size.into(), id.into())) } else { None }
}

/// Parses the site's number for a level.
fn parse_level(size: &str) -> Option<Level> {
    let number = size.trim().parse().ok()?;
    Level::all().nth(number)
}

/// Parses a puzzle's ID, which may have the thousands separators of any of the site's languages.
pub fn parse_id(text: &str) -> Option<u64> {
    text.replace([',', '.', ' ', '\u{a0}', '\u{202f}'], "").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SITE: &str = "https://fr.example.org/";

    /// Parses the address that is made of `SITE` followed by `rest`.
    fn parse(rest: &str) -> Result<Address, &'static str> {
        Address::parse(&format!("{SITE}{rest}").parse().unwrap())
    }

    #[test]
    fn an_address_gives_its_site_its_level_and_its_puzzle_id() {
        for (rest, level, id) in [
            ("", None, None),
            ("?utm_source=x&fbclid=1", None, None),
            ("?size=13#top", Some("daily"), None),
            ("specific.php?size=2", Some("7x7-hard"), None),
            ("?specific=1&size=3&specid=5%2C143%2C742", Some("10x10-easy"), Some(5_143_742)),
            ("?e=OTo1LDE0Myw3NDI=", Some("25x25-easy"), Some(5_143_742)),
            ("?utm=x&e=OTo1LDE0Myw3NDI%3D", Some("25x25-easy"), Some(5_143_742)),
            ("?e=OTo1LDE0Myw3NDI", Some("25x25-easy"), Some(5_143_742)),
        ] {
            let level = level.map(|name| name.parse().unwrap());
            let expected = Address { site: SITE.parse().unwrap(), level, id };
            assert_eq!(parse(rest), Ok(expected), "{rest}");
        }
    }

    #[test]
    fn a_damaged_or_unknown_address_is_rejected_with_its_reason() {
        for (rest, reason) in [
            ("?e=OTo1LDE0Myw3", BAD_SHARE_LINK),
            ("?size=15", BAD_LEVEL),
            ("?size=1&specid=x", BAD_ID),
            ("?pl=abc", SHARED_POSITION),
            ("light-up/random/25x25-hard", UNKNOWN),
            ("hall.php?hallsize=11", UNKNOWN),
            ("?level=11", UNKNOWN),
            ("#/25x25-hard", UNKNOWN),
            ("?size=13&date=2026-01-31", UNKNOWN),
        ] {
            assert_eq!(parse(rest), Err(reason), "{rest}");
        }
    }
}
