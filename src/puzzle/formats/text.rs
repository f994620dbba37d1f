//! Text as editors and shells save it.

use super::{ParseError, refuse};

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and ends every line in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, ParseError> {
    let text = decode_lossy(bytes)?;
    if let Some(at) = text.find(char::REPLACEMENT_CHARACTER)
        && std::str::from_utf8(bytes).is_err()
    {
        let line = text[..at].matches('\n').count() + 1;
        refuse!("line {line} is neither UTF-8 nor UTF-16; save the file as UTF-8");
    }
    Ok(text)
}

/// Like [`decode`], but marks what it cannot decode and goes on. Boards are ASCII, so a title in
/// an old code page need not stop them.
pub fn decode_lossy(bytes: &[u8]) -> Result<String, ParseError> {
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes).into(),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes).into(),
        _ => String::from_utf8_lossy(bytes),
    };
    if text.contains('\0') {
        refuse!("this is not text in UTF-8 or UTF-16; save it as plain text or CSV");
    }
    Ok(normalize(&text))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, odd) = bytes.as_chunks();
    let decoded = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).map(Result::ok);
    let symbols = decoded.chain(odd.iter().map(|_| None));
    symbols.map(|symbol| symbol.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Ends every line in `\n`, and drops byte-order marks (joined files have several) and DOS's
/// end-of-file mark. `\r\r\n` is what a Windows program makes of writing `\r\n` as text.
pub(super) fn normalize(text: &str) -> String {
    let text = text.trim_end_matches('\x1A').replace('\u{FEFF}', "");
    if !text.contains('\r') {
        return text;
    }
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}
