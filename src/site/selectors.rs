//! The CSS selectors by which the bot finds things on the site's page. Each is a setting.

use std::collections::BTreeMap;

use scraper::Selector;
use serde_json::{Value, json};

/// Each selector's key, and its default. config.toml says what each one finds.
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
    // Only direct children: a notice about ad blockers is a `div` with paragraphs of its own.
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
    /// Overrides a selector, if `css` is one that both a browser and the parser can use.
    pub fn set(&mut self, key: &'static str, css: &str) -> Result<(), &'static str> {
        if css.len() > 1000 {
            return Err("a selector may have 1,000 characters at most");
        }
        if !is_whole(css) {
            return Err(
                "give a CSS selector, such as \"#id\" or \"p.class\", with no state such as \
                        `:checked`",
            );
        }
        self.0.insert(key, css.into());
        Ok(())
    }

    pub(super) fn parsed(&self, key: &str) -> Selector {
        Selector::parse(&self.0[key]).expect("each selector was checked when it was set")
    }

    /// The key and its value, for a message.
    pub(super) fn named(&self, key: &str) -> String {
        format!("`selectors.{key}` (`{}`)", self.0[key])
    }

    /// For page.js. It gets `decline` in parts, which it tries in their order.
    pub(super) fn for_script(&self) -> Value {
        let mut selectors = json!(self.0);
        selectors["decline"] = json!(alternatives(&self.0["decline"]));
        selectors
    }
}

/// A CSS parser closes a bracket or a quote that is still open at the end. Then it also takes in
/// the `!`, which it would otherwise refuse.
fn is_whole(css: &str) -> bool {
    let parses = |ending| Selector::parse(&format!("{css}{ending}")).is_ok();
    parses("") && parses(", a") && !parses(", !")
}

/// Splits a list at its own commas, and leaves those inside a selector such as `:is(a, b)`.
fn alternatives(list: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (comma, _) in list.match_indices(',') {
        if is_whole(&list[start..comma]) {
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
    fn only_a_whole_selector_is_taken() {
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
    fn a_list_is_split_only_at_its_own_commas() {
        let parts = ["#a", " :is(b, :not(c, d))", " [e='f, g']"];
        assert_eq!(alternatives(&parts.join(",")), parts);
    }
}
