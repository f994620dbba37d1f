//! Parses the config file as TOML, and tolerates the mistakes that come from copying and pasting.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow};
use lightup_core::text::decode;
use toml::{Table, Value};

use crate::files::read_limited;

const MAX_FILE_BYTES: usize = 1 << 20;

/// Reads and parses the whole config file.
pub fn read_all(path: &Path) -> Result<Table> {
    read_lines(path, |_| true)
}

/// Parses only the lines that set `key`. This works even if the other lines are not valid TOML.
pub fn read_one_key(path: &Path, key: &str) -> Result<Table> {
    read_lines(path, |line| key_of(line).eq_ignore_ascii_case(key))
}

/// Returns the key of a line such as `"results" = "games.jsonl"`, without its quotes.
fn key_of(line: &str) -> &str {
    let before_equals_sign = line.split('=').next().unwrap_or_default();
    before_equals_sign.trim().trim_matches(['"', '\''])
}

/// Parses the lines of the file that `is_wanted` accepts. An error names the file.
fn read_lines(path: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Table> {
    let table = read_text(path).and_then(|text| parse_lines(&text, is_wanted));
    table.with_context(|| format!("cannot read the settings in {}", path.display()))
}

fn read_text(path: &Path) -> Result<String> {
    let bytes = read_limited(File::open(path)?, MAX_FILE_BYTES)?;
    // Text that is pasted from a web page often contains no-break spaces, which TOML rejects.
    Ok(decode(&bytes)?.replace('\u{a0}', " "))
}

/// Parses the lines of `text` that `is_wanted` accepts.
///
/// A second `[selectors]` heading is skipped, although TOML forbids it. The bot's advice shows a
/// selector together with that heading, and users paste both into a file that already has one.
fn parse_lines(text: &str, is_wanted: impl Fn(&str) -> bool) -> Result<Table> {
    let mut lines = Vec::new();
    let mut has_seen_heading = false;
    for line in text.lines() {
        let is_heading = is_selectors_heading(line);
        if (is_heading && has_seen_heading) || !is_wanted(line) {
            // A blank line keeps the line numbers in error messages right.
            lines.push("");
        } else {
            lines.push(line);
        }
        if is_heading {
            has_seen_heading = true;
        }
    }

    let text = lines.join("\n");
    text.parse().map_err(|error| syntax_error(&text, &error))
}

fn is_selectors_heading(line: &str) -> bool {
    let before_comment = line.split('#').next().unwrap_or_default();
    before_comment.trim() == "[selectors]"
}

/// Describes a syntax error in `text` by its line number. The TOML parser's own description would
/// quote the line, which may contain a password.
fn syntax_error(text: &str, error: &toml::de::Error) -> Error {
    let offset = error.span().map_or(0, |span| span.start);
    let line_breaks = text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count();
    let advice = if error.message().starts_with("duplicate key") {
        "An earlier line sets it too, so keep one of them"
    } else {
        "Write each setting as name = \"value\""
    };
    anyhow!("line {}: {}. {advice}", line_breaks + 1, error.message())
}

/// Returns a value as the user would write it after a flag, with commas between the items of a
/// list. Returns `None` if the value is a table or contains one.
pub fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Array(items) => {
            let texts: Vec<String> = items.iter().map(as_text).collect::<Option<_>>()?;
            Some(texts.join(","))
        }
        Value::Table(_) => None,
        other => Some(other.to_string()),
    }
}
