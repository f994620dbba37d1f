//! Parses a word-search puzzle as people write it down. Only the grid is required:
//!
//! ```text
//! Farm life      a title
//! 3 3            a size
//! C A T          the grid, with or without separators between its letters
//! O X O
//! W E B
//!
//! CAT, WEB       the words to find, which may also be above the grid
//! ```
//!
//! Nothing marks which line is which. So the grid is recognized as a series of lines of the same
//! kind and width, and the lines above it are taken as words only if there is evidence that they
//! are not a title.

use super::{Algorithm, Error, Grid, MAX_SIDE, MAX_WORDS, is_separator, letters};

/// How the letters of a line are grouped.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Single letters with separators between them, such as `C A T` or `C,A,T`.
    Spaced,
    /// One group of letters, such as `CAT`.
    Joined,
    /// Several groups, at least one of which has more than one letter, such as `Farm life`.
    Phrase,
    /// One or two numbers, such as `10`, `10 10` or `10x10`.
    Numbers,
}

/// A non-blank line of the text.
struct Line<'a> {
    /// The line's number, counted from 1.
    number: usize,
    text: &'a str,
    kind: Kind,
    /// The number of letters in the line.
    width: usize,
}

impl<'a> Line<'a> {
    /// Classifies a line. Returns `None` if it is blank or has only separators.
    fn new(number: usize, text: &'a str) -> Option<Self> {
        // Counting stops just above the size limit, to save work on a huge line.
        let width = letters(text).take(MAX_SIDE + 1).count();
        let group_count = letter_groups(text).take(MAX_SIDE + 1).count();
        if group_count == 0 {
            return None;
        }

        let kind = if group_count <= 2 && letter_groups(text).all(is_number_or_size) {
            Kind::Numbers
        } else if group_count == 1 {
            Kind::Joined
        } else if group_count == width {
            Kind::Spaced
        } else {
            Kind::Phrase
        };
        Some(Self { number, text, kind, width })
    }

    /// Returns whether two lines have the same kind and width, as two rows of one grid do.
    fn has_same_shape(&self, other: &Self) -> bool {
        self.kind == other.kind && self.width == other.width
    }

    /// Returns whether this line comes directly after `above`, with no blank line or comment
    /// between them.
    fn is_directly_below(&self, above: &Self) -> bool {
        self.number == above.number + 1
    }
}

/// Splits a text at its separators, and returns the non-empty groups of letters.
fn letter_groups(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|group| !group.is_empty())
}

/// Returns whether `text` is a number such as `10`, or a size such as `10x10`.
fn is_number_or_size(text: &str) -> bool {
    text.split(['x', 'X']).all(|side| side.parse::<u32>().is_ok())
}

/// Parses a puzzle. Returns its grid, and the words that are listed above and below the grid.
pub fn read(text: &str) -> Result<(Grid, Vec<String>), Error> {
    let lines = content_lines(text);
    let Some(top) = (0..lines.len()).find(|&index| !is_heading(&lines[index], &lines[index + 1..]))
    else {
        return Err(Error::Empty);
    };
    let (heading, rest) = lines.split_at(top);
    let (rows, lines_below) = rest.split_at(count_rows(rest));

    // A line such as `C A T` among the words must be a row of another grid.
    if let Some(row) = lines_below.iter().find(|line| line.kind == Kind::Spaced && line.width > 2) {
        return Err(Error::SecondGrid(row.number));
    }
    let grid = build_grid(rows)?;

    // One word more than the limit is enough for the caller to reject the list.
    let words_below: Vec<String> =
        lines_below.iter().flat_map(|line| grid.words_in(line.text)).take(MAX_WORDS + 1).collect();
    let mut words = words_above(heading, &grid, &words_below);
    words.extend(words_below);
    Ok((grid, words))
}

/// Returns the lines of a text, except for blank lines and comments that start with `# `.
fn content_lines(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for (index, text) in text.lines().enumerate() {
        if !text.starts_with("# ")
            && let Some(line) = Line::new(index + 1, text)
        {
            lines.push(line);
        }
    }
    lines
}

fn build_grid(rows: &[Line<'_>]) -> Result<Grid, Error> {
    Grid::new(rows.iter().map(|row| (row.number, row.text)))
}

/// Returns how many of `lines` are rows of the grid, given that the first line is its top row.
fn count_rows(lines: &[Line<'_>]) -> usize {
    let top = &lines[0];
    // Some files have a blank line after every row.
    let is_double_spaced = match lines {
        [first, second, third, ..] => {
            !second.is_directly_below(first) && !third.is_directly_below(second)
        }
        _ => false,
    };

    for index in 1..lines.len() {
        let line = &lines[index];
        let is_adjacent = line.is_directly_below(&lines[index - 1]);
        let is_row = if top.kind == Kind::Spaced {
            // A word to find is never written as `C A T`, so such a line is a row even after a
            // blank line. A line such as `CA T` is a row that is missing a space.
            let is_missing_space =
                is_adjacent && line.kind == Kind::Phrase && line.width == top.width;
            line.kind == Kind::Spaced || is_missing_space
        } else {
            is_adjacent || (is_double_spaced && line.has_same_shape(top))
        };
        if !is_row {
            return index;
        }
    }
    lines.len()
}

/// Returns the words to find that are listed in `heading`, the lines above the grid.
///
/// A title such as `Farm life, part 2` can look like a list. So a line counts as a list only if
/// some of its words are in the grid. More evidence is needed if the puzzle already has
/// `words_below` the grid.
fn words_above(heading: &[Line<'_>], grid: &Grid, words_below: &[String]) -> Vec<String> {
    let text_lines = heading.iter().filter(|line| line.kind != Kind::Numbers).take(MAX_WORDS + 1);
    let words_by_line: Vec<Vec<String>> = text_lines.map(|line| grid.words_in(line.text)).collect();

    for (index, words) in words_by_line.iter().enumerate() {
        let majority = words.len() / 2 + 1;
        let needed = if words_below.is_empty() { 1 } else { majority };
        if words.len() > 1 && grid.count_found(words) >= needed {
            // A long list continues in the following lines.
            return words_by_line[index..].concat();
        }
    }

    if words_below.is_empty() { guess_words(&words_by_line, grid) } else { Vec::new() }
}

/// Picks the likeliest words from the lines above the grid, for a puzzle that has no clear list of
/// words. Returns an empty list if the lines look like a title.
fn guess_words(words_by_line: &[Vec<String>], grid: &Grid) -> Vec<String> {
    // There may be one word on each line.
    let all_words = words_by_line.concat();
    if grid.count_found(&all_words) > 0 {
        return all_words;
    }

    // The last line may be a list such as `DOG,HEN`, even if none of its words is in the grid.
    let Some(last_line) = words_by_line.last() else { return Vec::new() };
    if last_line.len() > 1 {
        return last_line.clone();
    }

    // The last line may be a list with spaces, such as `CAT FOX PIG`, that was taken for one
    // phrase.
    let phrase = last_line.concat();
    let words: Vec<String> = phrase.split(' ').take(MAX_WORDS + 1).map(String::from).collect();
    if grid.count_found(&words) > 0 { words } else { Vec::new() }
}

/// Returns whether `line` comes before the grid, as a title, a size or a list of words does. It is
/// judged by how it differs from the rows among the lines `below` it.
fn is_heading(line: &Line<'_>, below: &[Line<'_>]) -> bool {
    let Some(row) = find_typical_row(below) else { return false };
    let next_line = &below[0];
    if line.kind == Kind::Spaced || line.has_same_shape(next_line) {
        return false;
    }

    if line.kind == Kind::Numbers && row.kind != Kind::Numbers {
        return true;
    }
    if line.kind == Kind::Joined && row.kind == Kind::Joined {
        // `CA` directly above `OXO` may be a damaged row. It is a title only if a blank line
        // follows it.
        return !next_line.is_directly_below(line);
    }
    if row.kind == Kind::Spaced || line.width != row.width {
        return true;
    }
    line.kind == Kind::Phrase
        && row.kind == Kind::Joined
        && is_word_list_as_wide_as_rows(line, below)
}

/// Returns a line that shows what the grid's rows look like: the first that has the same shape as
/// the line after it. Only the first few `lines` are examined, and `None` is returned if none of
/// them qualifies.
fn find_typical_row<'a, 'b>(lines: &'a [Line<'b>]) -> Option<&'a Line<'b>> {
    const LINES_TO_EXAMINE: usize = 4;
    let mut pairs = lines.windows(2).take(LINES_TO_EXAMINE);
    let pair = pairs.find(|pair| pair[0].has_same_shape(&pair[1]))?;
    Some(&pair[0])
}

/// Decides about a line such as `CAT OWL` that has exactly as many letters as the rows `below` it,
/// such as `XCATXX`. Returns `true` if it is a list of words, and `false` if it is a row with a
/// stray space.
fn is_word_list_as_wide_as_rows(line: &Line<'_>, below: &[Line<'_>]) -> bool {
    let has_list_punctuation = line.text.trim_matches(is_separator).contains([',', ';', ':']);
    if has_list_punctuation {
        return true;
    }

    // Finding a word of one or two letters proves nothing, because most grids contain it by chance.
    if letter_groups(line.text).any(|word| letters(word).count() <= 2) {
        return false;
    }

    // The line is a list if one of its words is in the grid that the adjacent lines below it form.
    let rows = below.chunk_by(|above, row| row.is_directly_below(above)).next().unwrap_or_default();
    let Ok(grid) = build_grid(rows) else { return false };
    letter_groups(line.text).any(|word| grid.contains(word))
}

impl Grid {
    /// Returns whether `word` occurs anywhere in the grid.
    fn contains(&self, word: &str) -> bool {
        !self.search(word, Algorithm::default()).finds.is_empty()
    }

    /// Returns how many of `words` occur in the grid.
    fn count_found(&self, words: &[impl AsRef<str>]) -> usize {
        words.iter().filter(|word| self.contains(word.as_ref())).count()
    }

    /// Splits one line of a list into the words to find. A label such as `Words:` is dropped, and
    /// so are numbers and bullets such as `1.` and `-`.
    pub fn words_in(&self, line: &str) -> Vec<String> {
        let list = match line.split_once(':') {
            Some((_label, list)) => list,
            None => line,
        };
        let items = list.split(['\t', ',', ';']).take(MAX_WORDS + 1);
        items.flat_map(|item| self.words_in_item(item)).collect()
    }

    /// Returns the words in one comma-separated item of a list.
    ///
    /// An item with spaces may be one phrase, such as `ice cream`, or several words, such as
    /// `cat owl`. It is split only if the grid does not contain the whole phrase, but does contain
    /// most of its parts.
    fn words_in_item(&self, item: &str) -> Vec<String> {
        let item = item.trim().trim_matches(['"', '\'', '[', ']']);
        let parts: Vec<&str> =
            item.split_whitespace().skip_while(|part| self.is_bullet(part)).collect();
        if parts.is_empty() {
            return Vec::new();
        }

        let phrase = parts.join(" ");
        let is_several_words = (2..=MAX_SIDE).contains(&parts.len())
            && !self.contains(&phrase)
            && 2 * self.count_found(&parts) > parts.len();
        if is_several_words { parts.into_iter().map(String::from).collect() } else { vec![phrase] }
    }

    /// Returns whether `text` is a bullet or a number in a list, such as `-` or `1.`. A grid can
    /// have digits too, so text that occurs in the grid is not a bullet.
    fn is_bullet(&self, text: &str) -> bool {
        let is_bullet_character =
            |character: char| character.is_ascii_digit() || "-*•.)".contains(character);
        text.chars().all(is_bullet_character) && !self.contains(text)
    }
}
