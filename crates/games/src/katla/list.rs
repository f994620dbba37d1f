//! Lists of words: plain ones, tables, hunspell dictionaries and arrays in source code.

use super::word::{Error, LENGTH, MAX_WORDS, Word};

/// An array with less than this share of the longest one's words belongs to the code around the list.
const SMALLEST_SHARE: usize = 20;
/// A table's words are looked for in its first so many columns.
const MAX_COLUMNS: usize = 10;

/// The five-letter words of a list, in order and each once.
pub fn word_list(text: &str) -> Result<Vec<Word>, Error> {
    let is_comment = |line: &&str| line.starts_with('#') || line.starts_with("//");
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line));
    let lines: Vec<&str> = lines.collect();
    let is_code = lines.iter().any(|line| line.contains(['[', '{']) || line.contains(" = "));
    let mut words = match dictionary(&lines) {
        stems if !stems.is_empty() => stems,
        _ if is_code => {
            Some(arrays(&lines)).filter(|words| !words.is_empty()).ok_or(Error::Code)?
        }
        _ => plain(&lines),
    };
    words.sort_unstable();
    words.dedup();
    match words.len() {
        0 => Err(Error::NoWords),
        1..=MAX_WORDS => Ok(words),
        _ => Err(Error::TooManyWords),
    }
}

/// A dictionary opens with a count, and has one stem a line, before any `/flags`. Its capitalised
/// stems are names, which the game does not take.
fn dictionary(lines: &[&str]) -> Vec<Word> {
    let is_dictionary = lines.first().is_some_and(|count| count.parse::<u32>().is_ok())
        && !lines.iter().any(|line| line.contains(','));
    let stems =
        lines.iter().filter(|_| is_dictionary).flat_map(|line| line.split(['/', '\t']).next());
    stems.filter(|stem| !stem.contains(char::is_uppercase)).flat_map(str::parse).collect()
}

/// The words in quotes, of each array that is long enough. Keys count only if nothing else does.
fn arrays(lines: &[&str]) -> Vec<Word> {
    let code = lines.iter().flat_map(|line| line.split("// ").next()).collect::<Vec<_>>().join(" ");
    let quoted = |part: &str, are_keys: bool| -> Vec<Word> {
        let starts = part.match_indices(['"', '\'', '`']);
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

/// If most words stand in one column, the other columns and the titles above it are passed over.
fn plain(lines: &[&str]) -> Vec<Word> {
    let is_gap = |symbol: char| symbol.is_whitespace() || ",;/|".contains(symbol);
    let rows = lines.iter().map(|line| {
        let fields = line.split(is_gap).map(|field| field.trim_matches(['"', '\'']));
        fields.filter(|field| !field.is_empty()).collect()
    });
    let rows: Vec<Vec<&str>> = rows.collect();
    let words: Vec<Word> = rows.iter().flatten().flat_map(|field| field.parse()).collect();
    let middle = rows.get(rows.len() / 2).map_or(0, Vec::len);
    let has_number = |row: &Vec<&str>| row.iter().any(|field| field.parse::<f64>().is_ok());
    let is_title = |row: &&Vec<&str>| {
        row.len() > middle || (!has_number(row) && has_number(&rows[rows.len() / 2]))
    };
    let column = |index: usize| -> Vec<Word> {
        rows.iter().skip_while(is_title).flat_map(|row| row.get(index)?.parse().ok()).collect()
    };
    let mut columns = (0..middle.min(MAX_COLUMNS)).map(column);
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
}
