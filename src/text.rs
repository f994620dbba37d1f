//! Text as editors and shells save it.

/// Decodes UTF-8, or UTF-16 with a byte-order mark. What cannot be decoded becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    normalize(&encoding_rs::UTF_8.decode(bytes).0)
}

/// Ends every line in `\n`. Drops byte-order marks (joined files have several), DOS's end-of-file
/// mark, and NULs, which leaves ASCII in UTF-16 without a mark readable.
pub fn normalize(text: &str) -> String {
    let text = text.replace(['\0', '\u{FEFF}'], "");
    // `\r\r\n` is what a Windows program makes of writing `\r\n` as text.
    text.trim_end_matches('\x1A').replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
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
        for (mark, text) in [("\u{FEFF}", "é漢🙂\n.2.\n"), ("", "title\n.2.\n")] {
            for end in ["\n", "\r\n", "\r", "\r\r\n"] {
                let saved = mark.to_owned() + &text.replace('\n', end);
                let utf16 = |to: fn(u16) -> [u8; 2]| saved.encode_utf16().flat_map(to).collect();
                for bytes in
                    [saved.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
                {
                    let bytes: Vec<u8> = bytes;
                    assert_eq!(decode(&bytes), text);
                }
            }
        }
    }
}
