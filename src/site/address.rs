//! What a pasted address of the site says.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use lightup_core::Level;
use url::Url;

pub const LIVE_SITE: &str = "https://www.puzzle-light-up.com/";

/// The address of `level` on `site`.
pub fn of_level(level: Level, site: &Url) -> Url {
    let mut url = site.clone();
    url.set_query(Some(&format!("size={}", level.number())));
    url
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// Without the query.
    pub site: Url,
    pub level: Option<Level>,
    pub id: Option<u64>,
}

/// The fields of a query that are read, or that only track a visitor.
const HARMLESS_KEYS: [&str; 4] = ["specific", "specid", "fbclid", "gclid"];

const BAD_LEVEL: &str = "its `size` is no level of the site, which has 0 to 14";
const BAD_ID: &str = "its puzzle ID is no number";
const BAD_SHARE_LINK: &str = "this Share link is damaged or cut off; copy it again";
const POSITION: &str = "it is a shared position, which names neither level nor puzzle; open it, \
                        and paste the link of its Share button";
const UNKNOWN: &str = "the bot cannot tell which puzzle it shows. Paste the Share link of a puzzle \
                       on puzzle-light-up.com, or name the puzzle with --size, --difficulty, --id \
                       or --date";

impl Address {
    /// Reads `?size=9`, the same with `&specid=5143742`, and the Share link's `?e=`.
    pub fn parse(url: &Url) -> Result<Self, &'static str> {
        let field = |name| Some(url.query_pairs().find(|(key, _)| key == name)?.1.into_owned());
        let (size, id) = match field("e") {
            Some(link) => share_link(&link).ok_or(BAD_SHARE_LINK)?,
            None if field("pl").is_some() => return Err(POSITION),
            None => (field("size"), field("specid")),
        };
        // Without a level, only a site's front page is known to show no particular puzzle.
        let is_harmless = |key: &str| key.starts_with("utm_") || HARMLESS_KEYS.contains(&key);
        let is_front_page = ["/", "/index.php"].contains(&url.path())
            && url.fragment().is_none_or(str::is_empty)
            && url.query_pairs().all(|(key, _)| is_harmless(&key));
        let is_mobile_site = url.domain().is_some_and(|host| host.ends_with("puzzles-mobile.com"));
        if (size.is_none() && !is_front_page) || field("date").is_some() || is_mobile_site {
            return Err(UNKNOWN);
        }
        let level = |size: String| Level::all().nth(size.trim().parse().ok()?);
        let mut site = url.clone();
        site.set_query(None);
        site.set_fragment(None);
        if site.path().ends_with(".php") {
            site = site.join("./").unwrap_or(site);
        }
        Ok(Self {
            site,
            level: size.map(|size| level(size).ok_or(BAD_LEVEL)).transpose()?,
            id: id.map(|id| parse_id(&id).ok_or(BAD_ID)).transpose()?,
        })
    }
}

/// The size and the ID in the base64 of `9:5,143,742`.
fn share_link(base64: &str) -> Option<(Option<String>, Option<String>)> {
    let bytes = BASE64_STANDARD_NO_PAD.decode(base64.trim_end_matches(['=', '.'])).ok()?;
    let (size, id) = str::from_utf8(&bytes).ok()?.split_once(':')?;
    // A link that has lost its end would name another puzzle.
    let is_whole = id.split(',').skip(1).all(|group| group.len() == 3);
    is_whole.then(|| (Some(size.into()), Some(id.into())))
}

/// A puzzle's ID, with the separators of any of the site's languages.
pub fn parse_id(text: &str) -> Option<u64> {
    text.replace([',', '.', ' ', '\u{a0}', '\u{202f}'], "").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_the_host_the_level_and_the_puzzle() {
        for (rest, expected) in [
            ("", "/ - None"),
            ("?size=13#top", "/ daily None"),
            ("specific.php?size=2", "/ 7x7-hard None"),
            ("?specific=1&size=3&specid=5%2C143%2C742", "/ 10x10-easy Some(5143742)"),
            ("?e=OTo1LDE0Myw3NDI=", "/ 25x25-easy Some(5143742)"),
            ("?utm=x&e=OTo1LDE0Myw3NDI%3D", "/ 25x25-easy Some(5143742)"),
            ("?e=OTo1LDE0Myw3NDI", "/ 25x25-easy Some(5143742)"),
            ("?e=OTo1LDE0Myw3", BAD_SHARE_LINK),
            ("?size=15", BAD_LEVEL),
            ("?size=1&specid=x", BAD_ID),
            ("?pl=abc", POSITION),
            ("?utm_source=x&fbclid=1", "/ - None"),
            ("light-up/random/25x25-hard", UNKNOWN),
            ("hall.php?hallsize=11", UNKNOWN),
            ("?level=11", UNKNOWN),
            ("#/25x25-hard", UNKNOWN),
            ("?size=13&date=2026-01-31", UNKNOWN),
        ] {
            let found =
                match Address::parse(&format!("https://fr.example.org/{rest}").parse().unwrap()) {
                    Ok(Address { site, level, id }) => {
                        let path = site.as_str().strip_prefix("https://fr.example.org").unwrap();
                        format!(
                            "{path} {} {id:?}",
                            level.map_or("-".into(), |level| level.to_string())
                        )
                    }
                    Err(error) => error.into(),
                };
            assert_eq!(found, expected);
        }
    }
}
