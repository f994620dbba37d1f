//! Helpers for text: decoding files, making untrusted text safe to show, and formatting numbers
//! and durations for people to read.

use std::time::Duration;

use encoding_rs::UTF_8;

const BYTE_ORDER_MARK: char = '\u{FEFF}';
/// The Ctrl-Z character, which DOS programs write at the end of a file.
const DOS_END_OF_FILE: char = '\x1A';

/// The error for a file that contains NUL characters, and so is probably binary.
#[derive(Debug, thiserror::Error)]
#[error(
    "it is not text: it may be an image, a workbook, or UTF-16 with no byte-order mark; save it as \
     text or CSV in UTF-8"
)]
pub struct NotText;

/// Decodes a text file in UTF-8, or in UTF-16 if it starts with a byte-order mark. Invalid bytes
/// become the replacement character U+FFFD, and all line endings become `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    // Despite its name, this decoder switches to UTF-16 when it finds a UTF-16 byte-order mark.
    let (text, _encoding, _had_errors) = UTF_8.decode(bytes);
    if text.contains('\0') { Err(NotText) } else { Ok(normalize(&text)) }
}

/// Converts all line endings to `\n`, and removes byte-order marks and DOS's end-of-file mark.
pub(crate) fn normalize(text: &str) -> String {
    // Files that were concatenated have byte-order marks in the middle too.
    let text = text.replace(BYTE_ORDER_MARK, "");
    let text = text.trim_end_matches(DOS_END_OF_FILE);
    // A Windows program that writes `\r\n` to a file in text mode produces `\r\r\n`.
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// Makes `text` safe to print in a terminal. Control characters other than `\n`, and characters
/// that change the direction of the text, are replaced with U+FFFD.
pub fn printable(text: &str) -> String {
    let is_unsafe = |character: char| {
        let changes_direction =
            matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        changes_direction || (character.is_control() && character != '\n')
    };
    text.replace(is_unsafe, "\u{FFFD}")
}

/// Makes `text` safe to put in a spreadsheet's cell. Control characters become spaces, and text
/// that a spreadsheet would run as a formula gets an apostrophe in front.
pub fn spreadsheet_text(text: &str) -> String {
    let line = text.replace(char::is_control, " ");
    if line.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{line}") } else { line }
}

/// Parses a duration with units, such as `1m 30s`, or a plain number of seconds, such as `1.5`.
/// Returns `None` if the text is neither.
pub fn parse_duration(text: &str) -> Option<Duration> {
    if let Ok(seconds) = text.trim().parse::<f64>()
        && let Ok(duration) = Duration::try_from_secs_f64(seconds)
    {
        return Some(duration);
    }
    humantime::parse_duration(text).ok()
}

/// Formats a duration with less precision the longer it is: `0.5s`, `40s`, `3m 20s`, `2h 5m` or
/// `9 days`.
pub fn rounded(time: Duration) -> String {
    const MINUTE: u64 = 60;
    const DAY: u64 = 24 * 60 * MINUTE;

    let seconds = time.as_secs();
    if seconds < 10 {
        format!("{:.1}s", time.as_secs_f32())
    } else if seconds < 10 * MINUTE {
        humantime::format_duration(Duration::from_secs(seconds)).to_string()
    } else if seconds < 2 * DAY {
        let whole_minutes = Duration::from_secs(seconds - seconds % MINUTE);
        humantime::format_duration(whole_minutes).to_string()
    } else {
        count(seconds / DAY, "day")
    }
}

/// Formats a number with commas between the thousands, as in `5,143,742`.
pub fn with_commas(number: u64) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// Formats a number followed by a noun in the singular or plural: `1 lamp`, `3 lamps`, `2 passes`.
pub fn count(number: impl ToString, noun: &str) -> String {
    let number = number.to_string();
    if number == "1" {
        format!("1 {noun}")
    } else if noun.ends_with('s') {
        format!("{number} {noun}es")
    } else {
        format!("{number} {noun}s")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_ending_decodes_to_the_same_text() {
        let text = "é漢🙂\n.2.\n";
        for line_ending in ["\n", "\r\n", "\r", "\r\r\n"] {
            let saved = format!("{BYTE_ORDER_MARK}{}", text.replace('\n', line_ending));
            let utf16_le: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let utf16_be: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();

            assert_eq!(decode(saved.as_bytes()).unwrap(), text);
            assert_eq!(decode(&utf16_le).unwrap(), text);
            assert_eq!(decode(&utf16_be).unwrap(), text);
        }
    }
}
