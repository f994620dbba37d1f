//! Text as editors and shells save it, and as people read it.

use std::time::Duration;

use encoding_rs::UTF_8;

#[derive(Debug, thiserror::Error)]
#[error(
    "it is not text, but a picture, a workbook or the like, or else UTF-16 with no byte-order mark; \
     save it as text or CSV in UTF-8"
)]
pub struct NotText;

/// Decodes UTF-8, or UTF-16 with a byte-order mark. What cannot be decoded becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    let (text, ..) = UTF_8.decode(bytes);
    if text.contains('\0') { Err(NotText) } else { Ok(normalize(&text)) }
}

/// Ends every line in `\n`. Drops byte-order marks (joined files have several) and DOS's
/// end-of-file mark.
pub(crate) fn normalize(text: &str) -> String {
    let text = text.replace('\u{FEFF}', "");
    // `\r\r\n` is what a Windows program makes of writing `\r\n` as text.
    text.trim_end_matches('\x1A').replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// `text` without the characters that a terminal would obey, apart from line breaks.
pub fn printable(text: &str) -> String {
    let is_bidi = |c| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| (c.is_control() && c != '\n') || is_bidi(c), "\u{FFFD}")
}

/// One line, with an apostrophe before anything that a spreadsheet would run as a formula.
pub fn spreadsheet_text(text: &str) -> String {
    let line = text.replace(char::is_control, " ");
    if line.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{line}") } else { line }
}

/// A time with its unit, or a plain number of seconds.
pub fn parse_duration(text: &str) -> Option<Duration> {
    let seconds =
        text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.or_else(|| humantime::parse_duration(text).ok())
}

/// A time as exact as a person needs it: `0.5s`, `40s`, `3m 20s`, `2h 5m` or `9 days`.
pub fn rounded(time: Duration) -> String {
    let seconds = match time.as_secs() {
        ..10 => return format!("{:.1}s", time.as_secs_f32()),
        seconds @ ..600 => seconds,
        seconds @ ..172_800 => seconds / 60 * 60,
        seconds => return count(seconds / 86_400, "day"),
    };
    humantime::format_duration(Duration::from_secs(seconds)).to_string()
}

/// Such as `5,143,742`.
pub fn with_commas(number: u64) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// `3 lamps`, or `1 lamp`.
pub fn count(number: impl ToString, thing: &str) -> String {
    let number = number.to_string();
    let ending = match &*number {
        "1" => "",
        _ if thing.ends_with('s') => "es",
        _ => "s",
    };
    format!("{number} {thing}{ending}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let text = "é漢🙂\n.2.\n";
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            let saved = format!("\u{FEFF}{}", text.replace('\n', end));
            let utf16 = |to: fn(u16) -> [u8; 2]| saved.encode_utf16().flat_map(to).collect();
            for bytes in [saved.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                let bytes: Vec<u8> = bytes;
                assert_eq!(decode(&bytes).unwrap(), text);
            }
        }
    }
}
