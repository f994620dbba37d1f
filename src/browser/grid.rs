//! What a grid's `/status` says of its nodes and their slots.

use serde_json::Value;

use super::Browser;

/// The nodes that are up.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid(Vec<Node>);

#[derive(Clone, Debug, PartialEq)]
struct Node {
    slots: Vec<Slot>,
    /// How many sessions it runs at once, of all browsers together. It may have more slots.
    max_sessions: usize,
}

#[derive(Clone, Debug, PartialEq)]
struct Slot {
    browser: String,
    /// Null while it is empty.
    session: Value,
}

impl Grid {
    /// `None` for a plain driver.
    pub fn of(status: &Value) -> Option<Self> {
        let nodes = status["nodes"].as_array()?.iter();
        Some(Self(nodes.filter(|node| node["availability"] != "DOWN").map(Node::of).collect()))
    }

    /// The preferred browser of those that it has.
    pub fn browser(&self) -> Option<Browser> {
        Browser::ALL.into_iter().find(|&browser| self.has(browser))
    }

    pub fn has(&self, browser: Browser) -> bool {
        self.slots().any(|slot| slot.is_for(browser))
    }

    /// Whether a request for this browser would be served without a wait.
    pub fn has_free_slot(&self, browser: Browser) -> bool {
        self.0.iter().any(|node| node.has_free_slot(browser))
    }

    /// Why a request for this browser has to wait.
    pub fn shortage(&self, browser: Browser) -> String {
        let mut names: Vec<&str> = self.slots().map(|slot| &*slot.browser).collect();
        names.sort_unstable();
        names.dedup();
        if names.is_empty() {
            return "it has no nodes".into();
        }
        if !self.has(browser) {
            return format!("it has no {browser}, only {}", names.join(" and "));
        }
        let slots: Vec<&Slot> = self.slots().filter(|slot| slot.is_for(browser)).collect();
        let taken = slots.iter().filter(|slot| slot.is_taken()).count();
        if taken < slots.len() && !self.has_free_slot(browser) {
            return format!(
                "each node with {browser} is full, because it runs as many sessions as its \
                 maxSessions allows"
            );
        }
        format!("of its slots for {browser}, {taken} of {} are taken", slots.len())
    }

    fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.0.iter().flat_map(|node| &node.slots)
    }
}

impl Node {
    fn of(node: &Value) -> Self {
        let slots: Vec<Slot> =
            node["slots"].as_array().into_iter().flatten().map(Slot::of).collect();
        let max_sessions = node["maxSessions"].as_u64().map_or(slots.len(), |most| most as usize);
        Self { slots, max_sessions }
    }

    fn has_free_slot(&self, browser: Browser) -> bool {
        let sessions = self.slots.iter().filter(|slot| slot.is_taken()).count();
        sessions < self.max_sessions
            && self.slots.iter().any(|slot| slot.is_for(browser) && !slot.is_taken())
    }
}

impl Slot {
    fn of(slot: &Value) -> Self {
        let browser = slot["stereotype"]["browserName"].as_str().unwrap_or_default();
        Self { browser: browser.to_lowercase(), session: slot["session"].clone() }
    }

    fn is_for(&self, browser: Browser) -> bool {
        self.browser.eq_ignore_ascii_case(&browser.to_string())
    }

    fn is_taken(&self) -> bool {
        !self.session.is_null()
    }
}
