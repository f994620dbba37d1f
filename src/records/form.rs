//! Whether a file is JSON Lines, and so can take one more record at its end.
//!
//! The reader accepts more forms than that, since people pass their results through other programs.
//! A line that is added to any of those other forms would leave a file that no program can parse.

use std::io::{self, ErrorKind};

use serde::de::IgnoredAny;

use super::reader;

/// How every record that the bot writes begins.
const RECORD_START: &str = r#"{"format":"#;

/// What a file is, if it is not JSON Lines.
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
    /// The form that caused this error, if one did.
    pub fn behind(error: &io::Error) -> Option<Self> {
        error.get_ref()?.downcast_ref().copied()
    }
}

impl From<WrongForm> for io::Error {
    fn from(form: WrongForm) -> Self {
        Self::new(ErrorKind::InvalidData, form)
    }
}

/// Judges a file by its `head`, which must be long enough for any record.
///
/// One line that is a record is enough, because the other lines may be the user's notes.
pub fn check_json_lines(head: &[u8]) -> Result<(), WrongForm> {
    if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] = head {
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
    // A list may also stand after a comment, or in a program.
    let opens_list = |line: &str| line.trim_end().ends_with('[') && !line.starts_with(RECORD_START);
    if head.lines().any(opens_list) {
        return Err(WrongForm::List);
    }
    // The file may be empty, or its only record may have been cut short.
    if RECORD_START.starts_with(head) || head.lines().any(is_record) {
        Ok(())
    } else {
        Err(WrongForm::Other)
    }
}

/// Whether the text begins with a JSON value that goes on past its first line.
fn begins_indented_value(text: &str) -> bool {
    let Some((first_line, _)) = text.split_once('\n') else { return false };
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    match values.next() {
        Some(Ok(_)) => values.byte_offset() > first_line.len(),
        // The value is sound as far as the text goes. A torn record can seem so too.
        Some(Err(error)) => error.is_eof() && !first_line.starts_with(RECORD_START),
        None => false,
    }
}

/// Whether a line is a record, or the beginning of one that was cut short.
fn is_record(line: &str) -> bool {
    match serde_json::from_str(line) {
        Ok(json) => reader::parse(Ok(json)).is_ok(),
        Err(_) => line.starts_with(RECORD_START),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECORD: &str = r#"{"format":1,"level":"daily","outcome":"won"}"#;

    fn check(text: &str) -> Result<(), WrongForm> {
        check_json_lines(text.replace("RECORD", RECORD).as_bytes())
    }

    #[test]
    fn lines_of_records_may_have_notes_and_torn_lines_among_them() {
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
    fn any_other_form_is_named() {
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
