//! The CSS selectors with which the bot finds elements on the site's pages.
//!
//! Each selector has a key, under which the user can override it in the `[selectors]` table of
//! config.toml. That lets the user adapt the bot if the site changes its markup.

use std::collections::BTreeMap;

use scraper::Selector;
use serde_json::{Value, json};

/// The longest selector that the user may set, in bytes.
const MAX_LENGTH: usize = 1000;

/// The key and the default of each selector. config.toml says what each selector finds.
pub const DEFAULTS: [(&str, &str); 26] = [
    ("game", "#game"),
    ("board", "#game .board-back"),
    ("not_a_cell", ".print-helper"),
    ("white", ".cell"),
    ("empty", ".cell-off"),
    ("lamp", ".cell-on"),
    ("cross", ".cell-x"),
    ("black", ".light-up-task-cell"),
    ("wall", ".wall"),
    ("width", "input[name=w]"),
    ("height", "input[name=h]"),
    ("info", ".puzzleInfo"),
    ("puzzle_id", "#puzzleID"),
    ("date", "select[name=date]"),
    ("date_button", "#puzzleForm input[type=submit][name=specific]"),
    ("done", "#btnReady"),
    ("new_puzzle", "#btnNew"),
    ("robot", "#robot, input[name=robot]"),
    ("auto_submit", "#auto-submit"),
    // Match only direct children, because the site's ad-blocker warning is a `div` in the same
    // place with paragraphs of its own.
    ("verdict", "#ajaxResponse > p"),
    ("success", "#ajaxResponse > p.succ"),
    ("solved_flag", "input[name=fromSolved]"),
    ("advert_bar", "#bannerTop"),
    ("challenge", "#challenge-form, #challenge-running, .cf-turnstile, .h-captcha, .g-recaptcha"),
    ("consent", "#snigel-cmp-framework, #qc-cmp2-container, .fc-consent-root"),
    (
        "decline",
        "#sn-b-reject, #sn-b-save, #sn-b-custom, .fc-cta-do-not-consent, \
         #qc-cmp2-container #disagree-btn, \
         #qc-cmp2-container .qc-cmp2-summary-buttons button[mode=secondary]:last-of-type",
    ),
];

/// A valid selector for each key of [`DEFAULTS`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selectors(BTreeMap<&'static str, String>);

impl Default for Selectors {
    fn default() -> Self {
        Self(DEFAULTS.into_iter().map(|(key, css)| (key, css.into())).collect())
    }
}

impl Selectors {
    /// Overrides the selector `key`. Returns a message for the user if `css` is not a selector that
    /// both a browser and the bot's HTML parser can use.
    pub fn set(&mut self, key: &'static str, css: &str) -> Result<(), &'static str> {
        if css.len() > MAX_LENGTH {
            return Err("a selector may have 1,000 characters at most");
        }
        if !is_complete(css) {
            return Err(
                "give a CSS selector, such as \"#id\" or \"p.class\", with no state such as \
                        `:checked`",
            );
        }
        self.0.insert(key, css.into());
        Ok(())
    }

    /// Returns the selector `key`, parsed for use on HTML in Rust.
    pub(super) fn parsed(&self, key: &str) -> Selector {
        Selector::parse(&self.0[key]).expect("each selector was checked when it was set")
    }

    /// Formats a selector's key and value for an error message.
    pub(super) fn named(&self, key: &str) -> String {
        format!("`selectors.{key}` (`{}`)", self.0[key])
    }

    /// Returns all selectors as a JSON object, for the scripts that run in the page. `decline`
    /// becomes an array of its comma-separated parts, because the script tries those buttons in
    /// order.
    pub(super) fn for_script(&self) -> Value {
        let mut selectors = json!(self.0);
        selectors["decline"] = json!(split_list(&self.0["decline"]));
        selectors
    }
}

/// Returns whether `css` is a valid selector that leaves no bracket, quote or comment open.
///
/// Parsing `css` alone cannot show that, because a CSS parser silently closes whatever is open at
/// the end. So this also appends a valid and an invalid selector, and checks that the parser tells
/// them apart. Inside an open quote or comment, it would accept both.
fn is_complete(css: &str) -> bool {
    let parses_with = |suffix| Selector::parse(&format!("{css}{suffix}")).is_ok();
    parses_with("") && parses_with(", a") && !parses_with(", !")
}

/// Splits a selector list at its top-level commas. A comma inside `:is(a, b)` does not split it.
fn split_list(list: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (comma, _) in list.match_indices(',') {
        if is_complete(&list[start..comma]) {
            parts.push(&list[start..comma]);
            start = comma + 1;
        }
    }
    parts.push(&list[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_are_accepted_and_an_invalid_or_unclosed_selector_is_rejected() {
        let mut selectors = Selectors::default();
        for (key, css) in DEFAULTS {
            selectors.set(key, css).unwrap();
        }
        for css in ["", "..a", "a,", "a {} body { display: none }", "[a='b", "a /*", "a:hover"] {
            assert!(selectors.set("done", css).is_err(), "{css}");
        }
        assert_eq!(selectors, Selectors::default());
    }

    #[test]
    fn a_list_is_split_only_at_its_top_level_commas() {
        let parts = ["#a", " :is(b, :not(c, d))", " [e='f, g']"];
        assert_eq!(split_list(&parts.join(",")), parts);
    }
}
