//! Errors that say what the page had in place of what the bot looked for.

use lightup_core::text::printable;
use lightup_core::{Board, Pos};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::page::MarkupError;
use super::{SiteError, Tab};

/// Something that lies over the board.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cover {
    name: String,
    is_whole: bool,
    buttons: Vec<String>,
}

impl Cover {
    fn describe(&self) -> String {
        match &self.buttons[..] {
            [] => plain(&self.name),
            buttons => format!("{}, which holds {},", plain(&self.name), list(buttons)),
        }
    }
}

impl Tab<'_> {
    /// The error for a selector that finds nothing of use.
    pub(super) async fn mismatch(&self, key: &'static str) -> SiteError {
        let (kind, lack, place) = match key {
            "board" => ("board", "finds no board", "In its place the page has"),
            "done" | "new_puzzle" | "date_button" => {
                ("buttons", "finds no button", "The game's buttons are")
            }
            "robot" => ("fields", "finds no field in which to declare a robot", "The fields are"),
            "solved_flag" => ("fields", "finds no field that marks a win", "The fields are"),
            "auto_submit" | "date" => ("fields", "finds no field", "The fields are"),
            "decline" => (
                "dialog",
                "finds no way to decline the consent dialog that covers the page",
                "The dialog has",
            ),
            "success" => ("texts", "finds no message of a win", "The texts near the board are"),
            _ => ("texts", "finds no text", "The texts near the board are"),
        };
        let found: Vec<String> = self.describe("list", json!([kind])).await;
        let text = format!("{} {lack}. {place}: {}", self.selectors.named(key), list(&found));
        MarkupError::of(key, text).into()
    }

    /// The error for a cell that the pointer cannot reach.
    pub(super) async fn covered(&self, board: &Board, index: usize) -> SiteError {
        let pos = board.pos(index);
        match self.describe::<Option<Cover>>("coverOfCell", json!([index])).await {
            Some(cover) if cover.is_whole => SiteError::PageCovered(cover.describe()),
            Some(cover) => SiteError::Covered { pos, cover: plain(cover.name) },
            None => SiteError::Covered { pos, cover: "something".into() },
        }
    }

    /// What hides the whole page, if anything does.
    pub(super) async fn cover_of_page(&self) -> Option<String> {
        let cover: Option<Cover> = self.describe("coverOfPage", json!([])).await;
        Some(plain(cover?.name))
    }

    pub(super) async fn classes_of_cell(&self, board: &Board, pos: Pos) -> String {
        plain(self.describe::<String>("classesOfCell", json!([board.index(pos)])).await)
    }

    /// The first words of the page.
    pub(super) async fn summary(&self) -> String {
        plain(self.describe::<String>("summary", json!([])).await)
    }

    /// A description that cannot be had must not hide the error that it was meant for.
    pub(super) async fn describe<T>(&self, method: &str, args: Value) -> T
    where
        T: DeserializeOwned + Default,
    {
        let script = include_str!("describe.js");
        let described = self.call_through(script, "describePage(page)", method, args).await;
        described.inspect_err(|error| tracing::debug!("{error}")).unwrap_or_default()
    }
}

fn list(items: &[String]) -> String {
    if items.is_empty() {
        return "nothing".into();
    }
    items.iter().map(plain).collect::<Vec<_>>().join(", ")
}

/// The site's text on one short line, with nothing in it that could steer a terminal.
pub(super) fn plain(text: impl AsRef<str>) -> String {
    printable(&text.as_ref().split_whitespace().collect::<Vec<_>>().join(" "))
        .chars()
        .take(300)
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_text_of_the_site_cannot_steer_a_terminal() {
        assert_eq!(super::plain(" Bravo\u{a0}!\n\x1b[2J  done "), "Bravo ! \u{FFFD}[2J done");
    }
}
