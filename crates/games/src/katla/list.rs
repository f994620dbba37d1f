//! Lists of words: plain ones, tables, hunspell dictionaries and arrays in source code.

use super::word::{Error, LENGTH, MAX_WORDS, Word};

/// An array with less than this share of the longest one's words belongs to the code around the list.
const SMALLEST_SHARE: usize = 20;
/// A table's words are looked for in its first so many columns.
const MAX_COLUMNS: usize = 10;
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// The five-letter words of a list, in order and each once.
///
/// The kind of a list is told from most of its lines, so that a note among them changes nothing.
pub fn word_list(text: &str) -> Result<Vec<Word>, Error> {
    let is_comment = |line: &&str| line.starts_with('#') || line.starts_with("//");
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line));
    let lines: Vec<&str> = lines.collect();
    let mut words = match dictionary(&lines) {
        Some(stems) => stems,
        None if is_code(&lines) => {
            Some(arrays(&lines)).filter(|words| !words.is_empty()).ok_or(Error::Code)?
        }
        None => plain(&lines),
    };
    words.sort_unstable();
    words.dedup();
    match words.len() {
        0 => Err(Error::NoWords),
        1..=MAX_WORDS => Ok(words),
        _ => Err(Error::TooManyWords),
    }
}

/// The stems of a dictionary, if the lines are one. It opens with a count, and has one stem a line,
/// before any `/flags`. Its capitalised stems are names, which the game does not take.
fn dictionary(lines: &[&str]) -> Option<Vec<Word>> {
    let (count, entries) = lines.split_first()?;
    count.parse::<u32>().ok()?;
    let mut words = Vec::new();
    let (mut names, mut with_flags, mut other_lines) = (0, 0, 0);
    for entry in entries {
        let stem = entry.split(['/', '\t']).next().unwrap_or_default();
        with_flags += usize::from(entry.contains('/'));
        other_lines += usize::from(stem.contains([',', ';', ' ', '"']));
        match stem.parse() {
            Ok(_) if stem.contains(char::is_uppercase) => names += 1,
            Ok(word) => words.push(word),
            Err(_) => {}
        }
    }
    // A list in capitals may also have a number above it. Only a dictionary has flags.
    let is_in_capitals = names > words.len() && with_flags < 2;
    let has_stems = 2 * other_lines < entries.len() && !words.is_empty();
    (has_stems && !is_in_capitals).then_some(words)
}

/// Whether most lines are code with strings in it, or the arrays have more words than the other lines.
fn is_code(lines: &[&str]) -> bool {
    let mut code = Vec::new();
    let mut lines_with_word = 0;
    let mut open_brackets: usize = 0;
    for &line in lines {
        let has_mark = line.contains(['[', '{']) || line.contains(" = ");
        let is_in_array = open_brackets > 0 && line.contains(QUOTES);
        let is_statement =
            line.ends_with([':', ';']) && line.contains(' ') && line.matches(';').count() < 2;
        if has_mark || is_statement || is_in_array {
            code.push(line);
        } else {
            // A table may number its words, and prose has words further along its lines.
            let first = fields(line).find(|field| field.starts_with(char::is_alphabetic));
            lines_with_word +=
                usize::from(first.is_some_and(|field| field.parse::<Word>().is_ok()));
        }
        open_brackets += line.matches(['[', '{', '(']).count();
        open_brackets = open_brackets.saturating_sub(line.matches([']', '}', ')']).count());
    }
    let has_strings = code.iter().any(|line| line.contains(QUOTES));
    has_strings && (2 * code.len() > lines.len() || arrays(&code).len() > lines_with_word)
}

/// The words in quotes, of each array that is long enough. Keys count only if nothing else does.
fn arrays(lines: &[&str]) -> Vec<Word> {
    let code = lines.iter().flat_map(|line| line.split("// ").next()).collect::<Vec<_>>().join(" ");
    let quoted = |part: &str, are_keys: bool| -> Vec<Word> {
        let starts = part.match_indices(QUOTES);
        let words = starts.filter_map(|(start, quote)| {
            let (word, rest) = part[start + 1..].split_at_checked(LENGTH)?;
            let is_key = rest.strip_prefix(quote)?.trim_start().starts_with(':');
            word.parse().ok().filter(|_| is_key == are_keys)
        });
        words.collect()
    };
    let words = |are_keys| {
        let parts = code.split(['[', ']', '{', '}', '(', ')']);
        let arrays: Vec<Vec<Word>> = parts.map(|part| quoted(part, are_keys)).collect();
        let longest = arrays.iter().map(Vec::len).max().unwrap_or(0);
        arrays.into_iter().filter(move |array| array.len() * SMALLEST_SHARE >= longest).flatten()
    };
    let values: Vec<Word> = words(false).collect();
    if values.is_empty() { words(true).collect() } else { values }
}

/// The fields of a line, without their quotes.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    let is_gap = |symbol: char| symbol.is_whitespace() || ",;/|[]{}".contains(symbol);
    let fields = line.split(is_gap).map(|field| field.trim_matches(['"', '\'']));
    fields.filter(|field| !field.is_empty())
}

/// If most words stand in one column, the other columns and the titles above it are passed over.
fn plain(lines: &[&str]) -> Vec<Word> {
    let rows: Vec<Vec<&str>> = lines.iter().map(|line| fields(line).collect()).collect();
    let words: Vec<Word> = rows.iter().flatten().flat_map(|field| field.parse()).collect();

    let mut widths: Vec<usize> = rows.iter().map(Vec::len).collect();
    widths.sort_unstable();
    let usual_width = widths.get(widths.len().saturating_sub(1) / 2).copied().unwrap_or(0);
    let has_number = |row: &Vec<&str>| row.iter().any(|field| field.parse::<f64>().is_ok());
    let most_have_numbers = 2 * rows.iter().filter(|row| has_number(row)).count() > rows.len();
    let is_title =
        |row: &&Vec<&str>| row.len() > usual_width || (most_have_numbers && !has_number(row));
    let column = |index: usize| -> Vec<Word> {
        rows.iter().skip_while(is_title).flat_map(|row| row.get(index)?.parse().ok()).collect()
    };
    let mut columns = (0..usual_width.min(MAX_COLUMNS)).map(column);
    columns.find(|column| 5 * column.len() > 3 * words.len()).unwrap_or(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_list_gives_the_same_words() {
        let colours = "const tiles = ['green'];";
        for text in [
            "4\nlomba/DkM\nBogor\naudio\nab-ab\n",
            "# short words\nLOMBA, audio\nlomba\nkata\n",
            "2\nAUDIO\nLOMBA\n",
            "'audio', 'lomba'",
            "A small list\nwords,count\naudio,7\nlomba,3\nkata,1\naudio,1\nlomba,1\nlomba,2\n",
            "const words = ['audio','lomba']; // 'other' words\nwhile (words) break;",
            "{\"words\": [\n\"audio\",\n\"lomba\"\n]}",
            "[{\"word\": \"audio\", \"count\": 1}, {\"word\": \"lomba\", \"count\": 2}]",
            "{\"audio\": 1, \"lomba\": 2}",
            &format!("{colours} const words = [{}`audio`]", "'lomba', ".repeat(30)),
        ] {
            let words: Vec<String> = word_list(text).unwrap().iter().map(Word::to_string).collect();
            assert_eq!(words, ["audio", "lomba"], "{text}");
        }
        assert_eq!(word_list("kata\n"), Err(Error::NoWords));
        assert_eq!(word_list("const words = 'audio lomba'.split(' ')"), Err(Error::Code));
    }

    #[test]
    fn one_odd_line_does_not_decide_what_a_list_is() {
        let words = ["audio", "kapal", "lomba", "pintu", "sabun", "serak"];
        let expected: Vec<Word> = words.iter().map(|word| word.parse().unwrap()).collect();
        for (heading, form) in [
            ("", "WORD"),
            ("", "WORD,7"),
            ("", "\"WORD\",\"noun\""),
            ("2026\n", "UPPER"),
            ("7\nBogor\n", "WORD/Dk"),
        ] {
            let written =
                |word: &str| form.replace("WORD", word).replace("UPPER", &word.to_uppercase());
            for odd_line in
                ["kata [1]", "{sic}", "a = b", "no, ['ya']", "audio[2]", "lomba", "(see"]
            {
                for position in 0..=words.len() {
                    let mut lines: Vec<String> = words.into_iter().map(written).collect();
                    lines.insert(position, odd_line.into());
                    let text = format!("{heading}{}", lines.join("\n"));
                    assert_eq!(word_list(&text).as_ref(), Ok(&expected), "{text}");
                }
            }
        }
    }

    #[test]
    fn a_short_array_in_a_longer_program_is_still_code() {
        let program = "import os\nimport re\n\nWORDS = [\n'audio',\n'lomba',\n]\n\
                       class Game:\n  while True:\n    print(WORDS)\n    break\nmain()\n";
        let words: Vec<String> = word_list(program).unwrap().iter().map(Word::to_string).collect();
        assert_eq!(words, ["audio", "lomba"]);
        let no_array = "import fs from 'fs';\nconst words = load(path);\nwhile (x) {\nbreak;\n}";
        assert_eq!(word_list(no_array), Err(Error::Code));
    }
}
