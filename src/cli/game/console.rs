//! Terminal helpers that the subcommands of `lightup-bot game` share: reading a file, prompting the
//! player, and formatting tables.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use comfy_table::{Table, presets};
use strum::VariantArray;

use crate::cli::input;

/// The limit on the length of a line that the player types, in bytes.
const MAX_ANSWER_BYTES: u64 = 4096;

/// Reads a text file, or standard input for `-`. Fails if any line has bytes that could not be
/// decoded, since a wrong letter would silently change a puzzle.
pub fn read_text(path: &Path) -> Result<String> {
    let text = input::read_text(path)?;
    if let Some(index) = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
        bail!("{}: line {} is not UTF-8; save the file as UTF-8", input::name(path), index + 1);
    }
    Ok(text)
}

/// Prints a prompt and returns the player's answer, trimmed and in lower case. Returns `None` if
/// the player quits or the input ends.
///
/// The prompt goes to standard error, so that standard output has only the game's result.
pub fn ask(prompt: &str) -> Result<Option<String>> {
    write!(anstream::stderr(), "{prompt}")?;

    let mut line = Vec::new();
    let length = io::stdin().lock().take(MAX_ANSWER_BYTES).read_until(b'\n', &mut line)?;
    ensure!(
        (length as u64) < MAX_ANSWER_BYTES,
        "an answer is over the limit of {MAX_ANSWER_BYTES} bytes"
    );
    if length == 0 {
        // The input has ended. Finish the prompt's line, because the player did not press Enter.
        tell("")?;
        return Ok(None);
    }

    // Input that is piped from a file may start with a byte-order mark.
    let answer = String::from_utf8_lossy(&line).replace('\u{FEFF}', "").trim().to_lowercase();
    let wants_to_quit = matches!(answer.as_str(), "q" | "quit" | "exit");
    Ok(if wants_to_quit { None } else { Some(answer) })
}

/// Prints a line for the player on standard error, where the prompts go too.
pub fn tell(text: &str) -> io::Result<()> {
    writeln!(anstream::stderr(), "{text}")
}

/// Returns a list of just the strategy that the user chose, or of all strategies if the user chose
/// none.
pub fn chosen_or_all<T: VariantArray + Clone>(chosen: Option<T>) -> Vec<T> {
    match chosen {
        Some(strategy) => vec![strategy],
        None => T::VARIANTS.to_vec(),
    }
}

/// Formats a table as aligned columns of text, without borders.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.trim_fmt()
}
