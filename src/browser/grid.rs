//! Parses the `/status` of a Selenium Grid, to learn which browsers it offers and how busy it is.
//!
//! A grid is made of *nodes*, which are the machines that run browsers. Each node has *slots*. A
//! slot is for one kind of browser, and holds at most one *session*, which is an open browser.

use serde_json::Value;

use super::Browser;

/// The state of a grid at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// The nodes that are up.
    nodes: Vec<Node>,
}

/// One machine of the grid.
#[derive(Clone, Debug, PartialEq)]
struct Node {
    slots: Vec<Slot>,
    /// The most sessions that the node runs at once, counting all kinds of browser. This can be
    /// lower than its number of slots.
    max_sessions: usize,
}

/// A place on a node for one session.
#[derive(Clone, Debug, PartialEq)]
struct Slot {
    /// The name of the slot's browser, in lower case.
    browser: String,
    /// The grid's description of the session in this slot, or `null` if the slot is empty.
    session: Value,
}

impl Grid {
    /// Parses a `/status` response. Returns `None` if it comes from a plain driver and not a grid.
    pub fn from_status(status: &Value) -> Option<Self> {
        let listed = status["nodes"].as_array()?;
        let up = listed.iter().filter(|node| node["availability"] != "DOWN");
        Some(Self { nodes: up.map(Node::from_json).collect() })
    }

    /// Returns Chrome if the grid offers it, or else Firefox, or `None` if it offers neither.
    pub fn preferred_browser(&self) -> Option<Browser> {
        Browser::ALL.into_iter().find(|&browser| self.offers(browser))
    }

    /// Returns whether the grid has any slot for this browser, free or taken.
    pub fn offers(&self, browser: Browser) -> bool {
        self.slots().any(|slot| slot.is_for(browser))
    }

    /// Returns whether a request for this browser would be served without a wait.
    pub fn has_free_slot(&self, browser: Browser) -> bool {
        self.nodes.iter().any(|node| node.has_free_slot(browser))
    }

    /// Explains to the user why a request for this browser has to wait.
    pub fn reason_for_wait(&self, browser: Browser) -> String {
        let mut offered: Vec<&str> = self.slots().map(|slot| slot.browser.as_str()).collect();
        offered.sort_unstable();
        offered.dedup();
        if offered.is_empty() {
            return "it has no nodes".into();
        }
        if !self.offers(browser) {
            return format!("it has no {browser}, only {}", offered.join(" and "));
        }

        let slots: Vec<&Slot> = self.slots().filter(|slot| slot.is_for(browser)).collect();
        let taken = slots.iter().filter(|slot| slot.is_taken()).count();
        let has_empty_slot = taken < slots.len();
        if has_empty_slot && !self.has_free_slot(browser) {
            return format!(
                "each node with {browser} is full, because it runs as many sessions as its \
                 maxSessions allows"
            );
        }
        format!("of its slots for {browser}, {taken} of {} are taken", slots.len())
    }

    fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.nodes.iter().flat_map(|node| &node.slots)
    }
}

impl Node {
    fn from_json(node: &Value) -> Self {
        let slots: Vec<Slot> = match node["slots"].as_array() {
            Some(slots) => slots.iter().map(Slot::from_json).collect(),
            None => Vec::new(),
        };
        let max_sessions = node["maxSessions"].as_u64().map_or(slots.len(), |max| max as usize);
        Self { slots, max_sessions }
    }

    /// Returns whether the node has an empty slot for this browser, and is below its session limit.
    fn has_free_slot(&self, browser: Browser) -> bool {
        let sessions = self.slots.iter().filter(|slot| slot.is_taken()).count();
        sessions < self.max_sessions
            && self.slots.iter().any(|slot| slot.is_for(browser) && !slot.is_taken())
    }
}

impl Slot {
    fn from_json(slot: &Value) -> Self {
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
