//! A table of results whose cells are already formatted as text, and its output as Markdown.

use comfy_table::{CellAlignment, presets};
use serde::{Deserialize, Serialize};

/// A table whose first columns hold names, and whose other columns hold numbers.
#[derive(Serialize, Deserialize)]
pub struct Table {
    /// The cells, row by row. The first row holds the headings.
    pub(super) rows: Vec<Vec<String>>,
    /// The number of columns that hold names. The first column always names the boards.
    #[serde(rename = "names")]
    pub(super) name_columns: usize,
    /// The notes below the table, which explain its columns.
    #[serde(default)]
    pub(super) notes: Vec<String>,
}

impl Table {
    /// Returns a table that has only its row of headings.
    pub(super) fn new(
        name_headings: &[&str],
        number_headings: &[&str],
        notes: Vec<String>,
    ) -> Self {
        let headings = name_headings.iter().chain(number_headings).map(|&heading| heading.into());
        Self { rows: vec![headings.collect()], name_columns: name_headings.len(), notes }
    }

    /// Returns the table and its notes as Markdown. The cells are padded with spaces, so that the
    /// columns also line up in a terminal.
    pub fn markdown(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::ASCII_MARKDOWN);
        for (index, row) in self.rows.iter().enumerate() {
            let cells = row.iter().map(|cell| escape(cell));
            if index == 0 {
                table.set_header(cells);
            } else {
                table.add_row(cells);
            }
        }
        for column in table.column_iter_mut().skip(self.name_columns) {
            column.set_cell_alignment(CellAlignment::Right);
        }

        let mut text = format!("{table}\n\n");
        for note in &self.notes {
            text += &format!("- {note}\n");
        }
        text
    }
}

/// Escapes the characters that have a special meaning in Markdown or HTML.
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
