//! Extracts the five-letter words from a file of words. The kind of file is detected from its
//! content:
//!
//! - A plain list, such as `audio`, `lomba` and so on, with one or more words on each line.
//! - A table, such as a CSV file with lines like `audio,7`.
//! - A hunspell dictionary, which has a count in its first line and then entries like `lomba/DkM`.
//! - Source code or JSON with an array of words, such as `const words = ['audio', 'lomba'];`.
//!
//! The detection goes by what most lines look like, so that one stray note does not change the
//! result.

use super::word::{Error, LENGTH, MAX_WORDS, Word};

/// An array is ignored if the longest array in the file has more than this many times as many
/// words. Such a short array, like `['green']`, belongs to the program and not to its list of
/// words.
const MAX_ARRAY_RATIO: usize = 20;
/// The number of columns of a table, from the left, that are searched for the column of words.
const MAX_COLUMNS: usize = 10;
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Returns the five-letter words in the text of a file, sorted and without duplicates. Fails if
/// there are none, or more than the limit.
pub fn word_list(text: &str) -> Result<Vec<Word>, Error> {
    let is_comment = |line: &str| line.starts_with('#') || line.starts_with("//");
    let lines: Vec<&str> =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line)).collect();

    let mut words = if let Some(words) = words_in_dictionary(&lines) {
        words
    } else if is_source_code(&lines) {
        let words = words_in_arrays(&lines);
        if words.is_empty() {
            return Err(Error::Code);
        }
        words
    } else {
        words_in_list_or_table(&lines)
    };

    words.sort_unstable();
    words.dedup();
    match words.len() {
        0 => Err(Error::NoWords),
        1..=MAX_WORDS => Ok(words),
        _ => Err(Error::TooManyWords),
    }
}

/// Returns the five-letter words of a hunspell dictionary, or `None` if the lines are not a
/// dictionary. Capitalized words, such as `Bogor`, are left out, because the game does not accept
/// proper names.
fn words_in_dictionary(lines: &[&str]) -> Option<Vec<Word>> {
    let (first_line, entries) = lines.split_first()?;
    let _entry_count: u32 = first_line.parse().ok()?;

    let mut words = Vec::new();
    let mut capitalized_count = 0;
    let mut malformed_count = 0;
    for entry in entries {
        // An entry is a word, which may be followed by `/` and flags, or by a tab and notes.
        let stem = entry.split(['/', '\t']).next().unwrap_or_default();
        if stem.contains([',', ';', ' ', '"']) {
            malformed_count += 1;
        }
        let Ok(word) = stem.parse() else { continue };
        if stem.contains(char::is_uppercase) {
            capitalized_count += 1;
        } else {
            words.push(word);
        }
    }

    // A plain list in capital letters may also start with a number, but it does not have flags.
    let entries_with_flags = entries.iter().filter(|entry| entry.contains('/')).count();
    let is_list_in_capitals = capitalized_count > words.len() && entries_with_flags < 2;
    let is_mostly_well_formed = 2 * malformed_count < entries.len();
    if is_mostly_well_formed && !words.is_empty() && !is_list_in_capitals {
        Some(words)
    } else {
        None
    }
}

/// Returns whether the lines are source code or JSON, and not a plain list.
///
/// The lines that look like code must contain a string. They must also be the majority of all
/// lines, or else hold more words than there are plain lines that start with a word.
fn is_source_code(lines: &[&str]) -> bool {
    let mut code_lines = Vec::new();
    let mut plain_word_lines = 0;
    let mut open_brackets: usize = 0;
    for &line in lines {
        let is_inside_array = open_brackets > 0 && line.contains(QUOTES);
        if is_inside_array || looks_like_code(line) {
            code_lines.push(line);
        } else if starts_with_five_letter_word(line) {
            plain_word_lines += 1;
        }
        open_brackets += line.matches(['[', '{', '(']).count();
        open_brackets = open_brackets.saturating_sub(line.matches([']', '}', ')']).count());
    }

    let has_strings = code_lines.iter().any(|line| line.contains(QUOTES));
    let is_mostly_code = 2 * code_lines.len() > lines.len();
    has_strings && (is_mostly_code || words_in_arrays(&code_lines).len() > plain_word_lines)
}

/// Returns whether a line has an opening `[` or `{` or an assignment, or ends as a statement does.
fn looks_like_code(line: &str) -> bool {
    // A line with several semicolons is more likely a row of a CSV file.
    let is_statement =
        line.ends_with([':', ';']) && line.contains(' ') && line.matches(';').count() < 2;
    is_statement || line.contains(['[', '{']) || line.contains(" = ")
}

/// Returns whether the first word of a line has five letters. Numbers before it are skipped, so
/// this is true for `12, audio`.
fn starts_with_five_letter_word(line: &str) -> bool {
    let first_word = fields(line).find(|field| field.starts_with(char::is_alphabetic));
    first_word.is_some_and(|word| word.parse::<Word>().is_ok())
}

/// How a string is used in source code or JSON.
#[derive(Clone, Copy, PartialEq)]
enum StringUse {
    /// The string is followed by a colon, as `"count"` is in `{"count": 1}`.
    Key,
    Value,
}

/// Returns the five-letter strings in source code or JSON. The keys of objects are returned only if
/// no value is a five-letter word, as in `{"audio": 1, "lomba": 2}`.
fn words_in_arrays(lines: &[&str]) -> Vec<Word> {
    let lines_without_comments: Vec<&str> =
        lines.iter().map(|line| line.split("// ").next().unwrap_or_default()).collect();
    let code = lines_without_comments.join(" ");

    let values = words_in_long_arrays(&code, StringUse::Value);
    if values.is_empty() { words_in_long_arrays(&code, StringUse::Key) } else { values }
}

/// Returns the five-letter strings in `code` that have the `wanted` use, except for those in arrays
/// that are very short compared with the longest. Any text between two brackets counts as an array.
fn words_in_long_arrays(code: &str, wanted: StringUse) -> Vec<Word> {
    let parts = code.split(['[', ']', '{', '}', '(', ')']);
    let mut arrays: Vec<Vec<Word>> = parts.map(|part| quoted_words(part, wanted)).collect();
    let longest = arrays.iter().map(Vec::len).max().unwrap_or(0);
    arrays.retain(|array| array.len() * MAX_ARRAY_RATIO >= longest);
    arrays.concat()
}

/// Returns the five-letter words in `code` that are in quotes and have the `wanted` use.
fn quoted_words(code: &str, wanted: StringUse) -> Vec<Word> {
    let mut words = Vec::new();
    for (start, quote) in code.match_indices(QUOTES) {
        // The same quote must appear again exactly five bytes after this one.
        let Some((content, rest)) = code[start + 1..].split_at_checked(LENGTH) else { continue };
        let Some(after_string) = rest.strip_prefix(quote) else { continue };

        let is_key = after_string.trim_start().starts_with(':');
        let string_use = if is_key { StringUse::Key } else { StringUse::Value };
        if string_use == wanted
            && let Ok(word) = content.parse()
        {
            words.push(word);
        }
    }
    words
}

/// Splits a line at whitespace and punctuation, and returns its non-empty fields without their
/// quotes.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    let is_separator =
        |character: char| character.is_whitespace() || ",;/|[]{}".contains(character);
    let fields = line.split(is_separator).map(|field| field.trim_matches(['"', '\'']));
    fields.filter(|field| !field.is_empty())
}

/// Returns the five-letter words of a plain list or a table.
///
/// If one column holds more than 60% of all the words, the file is taken to be a table, and only
/// that column is returned. This leaves out words in the table's headers and in its other columns.
fn words_in_list_or_table(lines: &[&str]) -> Vec<Word> {
    let rows: Vec<Vec<&str>> = lines.iter().map(|line| fields(line).collect()).collect();
    let all_words: Vec<Word> =
        rows.iter().flatten().filter_map(|field| field.parse().ok()).collect();

    let width = median_width(&rows);
    let body = &rows[count_header_rows(&rows, width)..];
    for column in 0..width.min(MAX_COLUMNS) {
        let column_fields = body.iter().filter_map(|row| row.get(column));
        let column_words: Vec<Word> =
            column_fields.filter_map(|field| field.parse().ok()).collect();
        if 100 * column_words.len() > 60 * all_words.len() {
            return column_words;
        }
    }
    all_words
}

/// Returns the median number of fields in a row, or 0 if there are no rows.
fn median_width(rows: &[Vec<&str>]) -> usize {
    if rows.is_empty() {
        return 0;
    }
    let mut widths: Vec<usize> = rows.iter().map(Vec::len).collect();
    widths.sort_unstable();
    widths[(widths.len() - 1) / 2]
}

/// Counts the titles and headers at the top of a table. Such a row has more fields than
/// `usual_width`, or has no number although most rows have one.
fn count_header_rows(rows: &[Vec<&str>], usual_width: usize) -> usize {
    let has_number = |row: &[&str]| row.iter().any(|field| field.parse::<f64>().is_ok());
    let rows_with_number = rows.iter().filter(|row| has_number(row)).count();
    let most_rows_have_number = 2 * rows_with_number > rows.len();

    let is_header =
        |row: &[&str]| row.len() > usual_width || (most_rows_have_number && !has_number(row));
    rows.iter().take_while(|row| is_header(row)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the words that `word_list` finds in `text`, as strings.
    fn words_in(text: &str) -> Vec<String> {
        let words = word_list(text).unwrap_or_else(|error| panic!("{error}:\n{text}"));
        words.iter().map(Word::to_string).collect()
    }

    #[test]
    fn the_same_words_are_found_in_every_kind_of_file() {
        let with_short_array =
            format!("const tiles = ['green']; const words = [{}`audio`]", "'lomba', ".repeat(30));
        for text in [
            // A hunspell dictionary.
            "4\nlomba/DkM\nBogor\naudio\nab-ab\n",
            // Plain lists.
            "# short words\nLOMBA, audio\nlomba\nkata\n",
            "2\nAUDIO\nLOMBA\n",
            "'audio', 'lomba'",
            // A table with a title and a header.
            "A small list\nwords,count\naudio,7\nlomba,3\nkata,1\naudio,1\nlomba,1\nlomba,2\n",
            // Source code and JSON.
            "const words = ['audio','lomba']; // 'other' words\nwhile (words) break;",
            "{\"words\": [\n\"audio\",\n\"lomba\"\n]}",
            "[{\"word\": \"audio\", \"count\": 1}, {\"word\": \"lomba\", \"count\": 2}]",
            "{\"audio\": 1, \"lomba\": 2}",
            &with_short_array,
        ] {
            assert_eq!(words_in(text), ["audio", "lomba"], "{text}");
        }
    }

    #[test]
    fn a_list_without_five_letter_words_is_an_error() {
        assert_eq!(word_list("kata\n"), Err(Error::NoWords));
    }

    #[test]
    fn source_code_without_an_array_of_words_is_an_error() {
        assert_eq!(word_list("const words = 'audio lomba'.split(' ')"), Err(Error::Code));
        let program = "import fs from 'fs';\nconst words = load(path);\nwhile (x) {\nbreak;\n}";
        assert_eq!(word_list(program), Err(Error::Code));
    }

    #[test]
    fn one_stray_line_anywhere_in_a_list_does_not_change_its_words() {
        let words = ["audio", "kapal", "lomba", "pintu", "sabun", "serak"];
        let stray_lines = ["kata [1]", "{sic}", "a = b", "no, ['ya']", "audio[2]", "lomba", "(see"];
        // Each kind of file has a heading, and then one line for each word.
        let files = [
            ("", words.map(str::to_owned)),
            ("", words.map(|word| format!("{word},7"))),
            ("", words.map(|word| format!("\"{word}\",\"noun\""))),
            ("2026\n", words.map(str::to_uppercase)),
            ("7\nBogor\n", words.map(|word| format!("{word}/Dk"))),
        ];

        for (heading, word_lines) in files {
            for stray_line in stray_lines {
                for position in 0..=word_lines.len() {
                    let mut lines = word_lines.to_vec();
                    lines.insert(position, stray_line.into());
                    let text = format!("{heading}{}", lines.join("\n"));
                    assert_eq!(words_in(&text), words, "{text}");
                }
            }
        }
    }

    #[test]
    fn a_short_array_is_found_in_a_program_whose_other_lines_are_not_obviously_code() {
        let program = "import os\nimport re\n\nWORDS = [\n'audio',\n'lomba',\n]\n\
                       class Game:\n  while True:\n    print(WORDS)\n    break\nmain()\n";
        assert_eq!(words_in(program), ["audio", "lomba"]);
    }
}
