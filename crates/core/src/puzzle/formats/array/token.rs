//! Splits JSON or source code into tokens, for the parser of arrays.
//!
//! The language is unknown, so this accepts the syntax of several at once: comments with `//`,
//! `/* */` or `#`, and strings in single or double quotes. For example, `b = [6, 'x'] # easy` has
//! the tokens `b`, `=`, `[`, `6`, `,`, `'x'`, `]` and `# easy`, and a token for each space between
//! them.

/// Returns the length in bytes of the first token of `text`. A token is a comment, a string with
/// its quotes, a word, a number, or a single character of punctuation or whitespace.
pub(super) fn first_token_length(text: &str) -> usize {
    let first = text.chars().next().unwrap_or_default();
    match first {
        // The slashes in a URL do not start a comment.
        ':' if text.starts_with("://") => "://".len(),
        '/' if text.starts_with("//") => line_length(text),
        '/' if text.starts_with("/*") => block_comment_length(text),
        '#' => hash_token_length(text),
        // A quote that is not closed on its line, such as a stray apostrophe, is a token by itself.
        '"' | '\'' => string_length(text, first).unwrap_or(1),
        _ => word_length(text, first),
    }
}

/// Returns the length of the `/*` comment at the start of `text`. A comment that is never closed
/// extends to the end of the text.
fn block_comment_length(text: &str) -> usize {
    match text.find("*/") {
        Some(end) => end + "*/".len(),
        None => text.len(),
    }
}

/// Returns the length of a token that starts with `#`. This is usually a comment that extends to
/// the end of the line. But the `#` is a token by itself in a label such as `#2`, and as a wall in
/// a row such as `[., #, 1]`.
fn hash_token_length(text: &str) -> usize {
    let after_hash = &text[1..];
    let is_label = after_hash.starts_with(|next: char| next.is_ascii_digit());
    let is_wall = after_hash.trim_start_matches(' ').starts_with([',', ']', '}']);
    if is_label || is_wall { 1 } else { line_length(text) }
}

/// Returns the length of the word or number at the start of `text`. If the text's `first` character
/// is whitespace or punctuation, returns the length of that one character instead.
fn word_length(text: &str, first: char) -> usize {
    if ends_word(first) {
        return first.len_utf8();
    }
    text.find(ends_word).unwrap_or(text.len())
}

/// Returns the length of the first line of `text`, without its line break.
fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

/// Returns the length of the string at the start of `text`, including both of its `quote`
/// characters. Returns `None` if the string is not closed on the same line.
fn string_length(text: &str, quote: char) -> Option<usize> {
    let after_quote = &text[1..];
    let content_length = after_quote.find([quote, '\n'])?;
    let is_closed = after_quote[content_length..].starts_with(quote);
    if is_closed { Some(content_length + 2) } else { None }
}

/// Returns whether a character cannot be part of a word or a number.
fn ends_word(character: char) -> bool {
    character.is_whitespace() || "[]{}(),;:=\"".contains(character)
}

/// Returns whether a token is a comment. A `#` by itself is a wall, and not a comment.
pub(super) fn is_comment(token: &str) -> bool {
    token.len() > 1
        && (token.starts_with("//") || token.starts_with("/*") || token.starts_with('#'))
}

/// Returns whether a token is a `/*` comment that is never closed.
pub(super) fn is_unclosed_comment(token: &str) -> bool {
    token.starts_with("/*") && !token.ends_with("*/")
}

/// Returns whether a token is a multi-line `/*` comment whose further lines all start with `*`, as
/// in Javadoc.
pub(super) fn is_starred_comment(token: &str) -> bool {
    token.starts_with("/*")
        && token.contains('\n')
        && token.lines().skip(1).all(|line| line.trim_start().starts_with('*'))
}

/// Returns the content of a string token without its quotes, or `None` if the token is not a
/// string.
pub(super) fn string_content(token: &str) -> Option<&str> {
    token.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
}
