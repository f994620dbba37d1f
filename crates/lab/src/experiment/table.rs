//! A table of text, and its form in Markdown.

use comfy_table::{CellAlignment, presets};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Table {
    /// The first row has the headings.
    pub(super) rows: Vec<Vec<String>>,
    /// So many columns name things, and the rest are numbers. The first names the boards.
    pub(super) names: usize,
    /// What the headings mean.
    #[serde(default)]
    pub(super) notes: Vec<String>,
}

impl Table {
    /// A table that has only its headings so far.
    pub(super) fn new(names: &[&str], numbers: &[&str], notes: Vec<String>) -> Self {
        let headings = names.iter().chain(numbers).map(|&heading| heading.into()).collect();
        Self { rows: vec![headings], names: names.len(), notes }
    }

    /// The table and its notes. It is padded, so that it also reads well in a terminal.
    pub fn markdown(&self) -> String {
        let mut rows = self.rows.iter().map(|row| row.iter().map(|cell| escape(cell)));
        let mut table = comfy_table::Table::new();
        table.load_style(presets::ASCII_MARKDOWN);
        table.set_header(rows.next().into_iter().flatten()).add_rows(rows);
        for column in table.column_iter_mut().skip(self.names) {
            column.set_cell_alignment(CellAlignment::Right);
        }
        let mut text = format!("{table}\n\n");
        for note in &self.notes {
            text += &format!("- {note}\n");
        }
        text
    }
}

/// Text that Markdown shows as it is.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for symbol in text.chars() {
        match symbol {
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', symbol]),
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            _ => escaped.push(symbol),
        }
    }
    escaped
}
