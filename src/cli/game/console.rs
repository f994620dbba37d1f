//! What the smaller games share: reading their input, asking the player, and printing tables.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use comfy_table::{Table, presets};
use strum::VariantArray;

use crate::cli::exit::Exit;
use crate::cli::input;

/// The most bytes in one typed line.
const MAX_ANSWER: u64 = 4096;

pub fn exit(is_success: bool) -> Exit {
    if is_success { Exit::Success } else { Exit::Unsolved }
}

pub fn read_text(path: &Path) -> Result<String> {
    let text = input::read_text(path)?;
    if let Some(index) = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
        bail!("{}: line {} is not UTF-8; save the file as UTF-8", input::name(path), index + 1);
    }
    Ok(text)
}

/// Asks on standard error, which leaves standard output to the result. The answer is in lower
/// case, and `None` if the player quits or the input ends.
pub fn ask(question: &str) -> Result<Option<String>> {
    write!(anstream::stderr(), "{question}")?;
    let mut line = Vec::new();
    let length = io::stdin().lock().take(MAX_ANSWER).read_until(b'\n', &mut line)?;
    ensure!((length as u64) < MAX_ANSWER, "an answer is over the limit of {MAX_ANSWER} bytes");
    if length == 0 {
        tell("")?;
    }
    let answer = String::from_utf8_lossy(&line).replace('\u{FEFF}', "").trim().to_lowercase();
    Ok((length > 0 && !matches!(&*answer, "q" | "quit" | "exit")).then_some(answer))
}

/// Says something to the player between questions.
pub fn tell(text: &str) -> io::Result<()> {
    writeln!(anstream::stderr(), "{text}")
}

/// The strategy that was asked for, or else all of them.
pub fn chosen_or_all<T: VariantArray + Clone>(chosen: Option<T>) -> Vec<T> {
    chosen.map_or_else(|| T::VARIANTS.to_vec(), |chosen| vec![chosen])
}

pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.trim_fmt()
}
