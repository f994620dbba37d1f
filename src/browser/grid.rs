//! What a grid's `/status` says of its slots.

use serde_json::Value;

use super::Browser;

/// The slots of the nodes that are up.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid(Vec<Slot>);

#[derive(Clone, Debug, PartialEq)]
struct Slot {
    browser: String,
    /// Null while it is free.
    session: Value,
}

impl Grid {
    /// `None` for a plain driver.
    pub fn of(status: &Value) -> Option<Self> {
        let nodes =
            status["nodes"].as_array()?.iter().filter(|node| node["availability"] != "DOWN");
        let slot = |slot: &Value| Slot {
            browser: slot["stereotype"]["browserName"].as_str().unwrap_or_default().to_lowercase(),
            session: slot["session"].clone(),
        };
        Some(Self(nodes.filter_map(|node| node["slots"].as_array()).flatten().map(slot).collect()))
    }

    /// The preferred browser of those that it has.
    pub fn browser(&self) -> Option<Browser> {
        Browser::ALL.into_iter().find(|&browser| self.has(browser))
    }

    pub fn has(&self, browser: Browser) -> bool {
        self.slots(browser).next().is_some()
    }

    pub fn has_free_slot(&self, browser: Browser) -> bool {
        self.slots(browser).any(|slot| slot.session.is_null())
    }

    /// Why a request for this browser has to wait.
    pub fn shortage(&self, browser: Browser) -> String {
        let mut names: Vec<&str> = self.0.iter().map(|slot| &*slot.browser).collect();
        names.sort_unstable();
        names.dedup();
        let taken = self.slots(browser).filter(|slot| !slot.session.is_null()).count();
        match self.slots(browser).count() {
            0 if names.is_empty() => "it has no nodes".into(),
            0 => format!("it has no {browser}, only {}", names.join(" and ")),
            slots => format!("of its slots for {browser}, {taken} of {slots} are taken"),
        }
    }

    fn slots(&self, browser: Browser) -> impl Iterator<Item = &Slot> {
        let name = browser.to_string().to_lowercase();
        self.0.iter().filter(move |slot| slot.browser == name)
    }
}
