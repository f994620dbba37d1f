//! What all the games of a run have in common.

use std::io;
use std::net::Ipv4Addr;
use std::time::Duration;

use url::Url;

use crate::browser::BrowserOptions;
use crate::practice::{PracticeSite, Setup};
use crate::site::LIVE_SITE;

/// Where to play.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Site {
    /// puzzle-light-up.com.
    #[default]
    Live,
    /// The built-in practice site, which needs no network.
    Practice,
    /// A site with the same markup, at this address.
    At(Url),
}

impl Site {
    /// The site's address. The practice site is started for it, and runs while the value lives.
    pub(crate) async fn start(&self) -> io::Result<(Url, Option<PracticeSite>)> {
        Ok(match self {
            Self::Live => (LIVE_SITE.parse().expect("the address is valid"), None),
            Self::At(url) => (url.clone(), None),
            Self::Practice => {
                let site =
                    PracticeSite::start((Ipv4Addr::LOCALHOST, 0).into(), Setup::default()).await?;
                (site.url().clone(), Some(site))
            }
        })
    }

    /// How records name the site: without credentials, and the same in every run.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Live => LIVE_SITE.into(),
            Self::Practice => "practice".into(),
            Self::At(url) => format!("{}{}", url.origin().ascii_serialization(), url.path()),
        }
    }
}

/// How to get at a site.
#[derive(Clone, Debug)]
pub struct Settings {
    pub url: Url,
    pub browser: BrowserOptions,
    /// Browsers at once.
    pub jobs: usize,
    /// What each job waits between puzzles.
    pub pause: Duration,
    /// How often a puzzle is tried again after a fault.
    pub retries: u32,
}

impl Settings {
    pub const RETRIES: u32 = 8;
}
