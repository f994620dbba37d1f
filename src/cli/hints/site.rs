//! Hints for errors on the puzzle site. A hint is the advice that follows an error message.

use std::net::IpAddr;

use super::browser::for_browser;
use super::files::for_write;
use crate::cli::network::outward_address;
use crate::site::{LoadFailureKind, MarkupError, SiteError};

/// Returns the hint for an error on the site, or `None` if there is no useful advice.
pub fn for_site(error: &SiteError) -> Option<String> {
    match error {
        SiteError::Browser(cause) => for_browser(cause),
        SiteError::NotRecorded(cause) => Some(for_write(cause)),
        SiteError::OtherHost(own_address) => Some(how_to_share_practice_site(*own_address)),
        SiteError::Markup(MarkupError { key: Some(key), .. }) => {
            Some(format!("The site's markup has changed. {}", how_to_set_selector(key)))
        }
        SiteError::PageCovered(_) => Some(format!(
            "If it is an advert, or a dialog inside a frame, the bot cannot get past it. If it is \
             a consent dialog, tell the bot which of its buttons declines. {}",
            how_to_set_selector("decline")
        )),
        SiteError::ClicksIgnored { .. } => Some(format!(
            "If those classes belong to an empty cell, the page is ignoring the clicks, so try \
             --input auto. If they belong to a lamp, the site's markup has changed. {}",
            how_to_set_selector("lamp")
        )),
        _ => fixed_hint(error).map(String::from),
    }
}

/// Returns the hint for a site error whose advice is a fixed text, or `None` if it has no such
/// hint.
fn fixed_hint(error: &SiteError) -> Option<&'static str> {
    let hint = match error {
        SiteError::Unreachable { cause, .. } => for_load_failure(cause.kind),
        SiteError::ServerError { .. } => for_load_failure(LoadFailureKind::Other),
        SiteError::MissingFiles { .. } => {
            "The host of those files is down, or a firewall, a proxy or a DNS filter blocks it. \
             Let the browser reach that host."
        }
        SiteError::Refused(_) => "Check --base-url, or play offline with --practice.",
        SiteError::UnknownId { .. } => {
            "Check --id, and check that --size and --difficulty match that puzzle."
        }
        SiteError::Challenge(_) => {
            "A longer --pause between games may avoid this. A schedule continues by itself after a \
             day. To continue a batch then, run it again with --resume."
        }
        SiteError::Blocked(_) => {
            "The page has no test for humans, so it may come from a firewall, a proxy, or a block \
             on your country or IP address. See whether the site opens in your own browser."
        }
        SiteError::RateLimited => "Try again later, with a longer --pause and fewer --jobs.",
        SiteError::Markup(_) | SiteError::NoGame | SiteError::NoBoard => {
            "Check --base-url; if that is right, the site is down or its markup has changed. \
             `lightup-bot doctor --site` checks the page, and keeps a copy of it."
        }
        SiteError::Covered { .. } => "Try a larger --window.",
        SiteError::ScriptClicksIgnored => {
            "Play in Chrome, where the bot can keep real mouse presses off adverts. To accept that \
             risk and make real presses in this browser, give --input pointer."
        }
        SiteError::NoNewPage(_) => {
            "The site may have changed how an answer is submitted. The game's screenshot shows \
             what happened after Done. If the site is only slow, raise --timeout."
        }
        _ => return None,
    };
    Some(hint)
}

/// Returns the hint for a page that the browser could not load at all.
fn for_load_failure(kind: LoadFailureKind) -> &'static str {
    match kind {
        LoadFailureKind::Certificate => {
            "Check this machine's clock, and the host name in --base-url. If a proxy or a virus \
             scanner inspects your HTTPS traffic, add its certificate authority to the ones that \
             the whole system trusts. On a public Wi-Fi, you may need to log in first."
        }
        LoadFailureKind::SecureConnection => {
            "If the site supports only plain HTTP, begin --base-url with http://. Otherwise a \
             proxy or a firewall may be blocking the connection."
        }
        LoadFailureKind::UnknownHost => {
            "Check the name in --base-url and this machine's DNS, or play offline with --practice."
        }
        LoadFailureKind::Proxy => {
            "Check the system's proxy settings and HTTPS_PROXY, or play offline with --practice."
        }
        LoadFailureKind::UnsafePort => "Browsers refuse that port, so serve the site on another.",
        LoadFailureKind::Policy => {
            "A policy of this machine blocks that address in this browser. Ask its administrator, \
             or play offline with --practice."
        }
        LoadFailureKind::ConnectionRefused | LoadFailureKind::Other => {
            "Check the network and --base-url, or play offline with --practice."
        }
    }
}

/// Explains how a browser on another machine can use the practice site. `own_address` is the IP
/// address at which that browser reaches this machine, if it is known.
fn how_to_share_practice_site(own_address: Option<IpAddr>) -> String {
    let address = match own_address.or_else(outward_address) {
        Some(address) => address.to_string(),
        None => "THIS_MACHINE".into(),
    };
    format!(
        "Open the practice site to the network with `lightup-bot practice --host {address}`. Then \
         run `play` or `doctor --site --play` with `--base-url http://{address}:8023/` instead of \
         --practice. Any other address of this machine works too, if the browser can reach it."
    )
}

/// Explains how to replace the CSS selector named `key` in the config file.
fn how_to_set_selector(key: &str) -> String {
    format!(
        "Set the element's CSS selector in config.toml. If this message lists the page's \
         elements, copy the selector of the right one. If it lists classes, write `.` and the \
         name of the right class. If there is no config.toml, create it in the folder where the \
         bot runs. Add these lines at its end, or only the second if the file already has the \
         heading:\n    \
         [selectors]\n    {key} = \"...\""
    )
}
