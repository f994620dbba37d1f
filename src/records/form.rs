//! Checks that a results file is in JSON Lines form, with one JSON record on each line.
//!
//! The reader also accepts other forms, such as a JSON list, because users pass their results
//! through other programs. But the bot appends only to JSON Lines. A line added to any other form
//! would leave a file that other programs cannot parse.

use std::io::{self, ErrorKind};

use serde::de::IgnoredAny;

use super::reader;

/// The text at the start of every record that the bot writes.
const RECORD_START: &str = r#"{"format":"#;

/// The form of a file that is not JSON Lines, and so cannot be appended to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WrongForm {
    #[error("it is a JSON list, and records are only added to a file that has one record a line")]
    List,
    #[error("it is indented JSON, and records are only added to a file that has one record a line")]
    Indented,
    #[error("it has been saved as UTF-16, and records are only added to a file in UTF-8")]
    Utf16,
    #[error("it is not a results file as `play` writes them, so nothing is added to it")]
    Other,
}

impl WrongForm {
    /// Returns the `WrongForm` that `error` wraps, or `None` if the error has another cause.
    pub fn find_in(error: &io::Error) -> Option<Self> {
        error.get_ref()?.downcast_ref().copied()
    }
}

impl From<WrongForm> for io::Error {
    fn from(form: WrongForm) -> Self {
        Self::new(ErrorKind::InvalidData, form)
    }
}

/// Checks that a file is JSON Lines. `head` is the start of the file, and must be long enough to
/// hold a whole record.
///
/// A single line with a record is enough to pass, because the other lines may be the user's notes.
pub fn check_json_lines(head: &[u8]) -> Result<(), WrongForm> {
    let has_utf16_byte_order_mark = matches!(head, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    if has_utf16_byte_order_mark {
        return Err(WrongForm::Utf16);
    }

    let head = String::from_utf8_lossy(head);
    let head = head.trim_start_matches('\u{feff}').trim();
    if reader::begins_list(head.as_bytes()) {
        return Err(WrongForm::List);
    }
    if begins_indented_value(head) {
        return Err(WrongForm::Indented);
    }
    if head.lines().any(opens_list) {
        return Err(WrongForm::List);
    }

    // The file may be empty, or its first record may have been cut off after a few characters.
    let is_empty_or_barely_begun = RECORD_START.starts_with(head);
    if is_empty_or_barely_begun || head.lines().any(is_record) {
        Ok(())
    } else {
        Err(WrongForm::Other)
    }
}

/// Returns whether the text begins with a JSON value that continues past its first line.
fn begins_indented_value(text: &str) -> bool {
    let Some((first_line, _)) = text.split_once('\n') else { return false };
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    match values.next() {
        Some(Ok(_)) => values.byte_offset() > first_line.len(),
        // If the text ends inside the value, the value spans lines too. The exception is one of the
        // bot's own records that was cut off, which only seems to continue on the next line.
        Some(Err(error)) => error.is_eof() && !first_line.starts_with(RECORD_START),
        None => false,
    }
}

/// Returns whether a line ends by opening a JSON list, as `const games = [` does. A record that was
/// cut off just after a bracket does not count.
fn opens_list(line: &str) -> bool {
    line.trim_end().ends_with('[') && !line.starts_with(RECORD_START)
}

/// Returns whether a line is a record, or the beginning of a record that was cut off.
fn is_record(line: &str) -> bool {
    match serde_json::from_str(line) {
        Ok(json) => reader::parse_record(Ok(json)).is_ok(),
        Err(_) => line.starts_with(RECORD_START),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECORD: &str = r#"{"format":1,"level":"daily","outcome":"won"}"#;

    /// Checks `text` after replacing each word `RECORD` in it with a real record.
    fn check(text: &str) -> Result<(), WrongForm> {
        check_json_lines(text.replace("RECORD", RECORD).as_bytes())
    }

    #[test]
    fn json_lines_may_have_notes_and_cut_off_records_among_them() {
        for text in [
            "",
            "\u{feff}\r\n",
            "{\"form",
            "RECORD",
            "RECORD\r\nRECORD\r\n",
            "[1] my note\nRECORD\n",
            "[ ] check the losses\nRECORD\n",
            "2026\nRECORD\n",
            "{\"format\":1,\"level\":\nRECORD\n",
        ] {
            assert_eq!(check(text), Ok(()), "{text}");
        }
    }

    #[test]
    fn any_other_form_is_refused_with_an_error_that_names_it() {
        for (text, form) in [
            ("[]", WrongForm::List),
            ("const games = [\nRECORD,\nRECORD\n];\n", WrongForm::List),
            ("[RECORD]", WrongForm::List),
            ("\u{feff}\n[\r\nRECORD,\r\nRECORD\r\n]\r\n", WrongForm::List),
            ("[\nRECORD\n]\nRECORD\n", WrongForm::List),
            ("{\n  \"format\": 1\n}\nRECORD\n", WrongForm::Indented),
            ("{\"games\": [\nRECORD\n]}\n", WrongForm::Indented),
            ("{\"games\": [\nRECORD,\nRECORD", WrongForm::Indented),
            ("format,level\n1,daily\n", WrongForm::Other),
            ("{\"name\": \"app\"}\n", WrongForm::Other),
        ] {
            assert_eq!(check(text), Err(form), "{text}");
        }
        assert_eq!(check_json_lines(b"\xFF\xFE{\0"), Err(WrongForm::Utf16));
    }
}
