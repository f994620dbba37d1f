//! A puzzle as people write it down: perhaps a title, then the grid, with its words on a line above
//! it or after a blank line below it.

use super::{Error, Grid, MAX_SIDE, MAX_WORDS, is_gap, letters};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Single letters that stand apart.
    Spaced,
    /// One run of letters.
    Joined,
    /// Several runs.
    Phrase,
    /// Such as `10 10` or `10x10`.
    Numbers,
}

/// A line that is not blank.
struct Line<'a> {
    number: usize,
    text: &'a str,
    kind: Kind,
    width: usize,
}

impl<'a> Line<'a> {
    fn new(number: usize, text: &'a str) -> Option<Self> {
        let width = letters(text).take(MAX_SIDE + 1).count();
        let runs = text.split(is_gap).filter(|run| !run.is_empty()).take(MAX_SIDE + 1).count();
        let is_number = |run: &str| run.split(['x', 'X']).all(|side| side.parse::<u32>().is_ok());
        let kind = match runs {
            0 => return None,
            1 | 2 if text.split(is_gap).all(|run| run.is_empty() || is_number(run)) => {
                Kind::Numbers
            }
            1 => Kind::Joined,
            _ if runs == width => Kind::Spaced,
            _ => Kind::Phrase,
        };
        Some(Self { number, text, kind, width })
    }

    fn is_like(&self, other: &Self) -> bool {
        (self.kind, self.width) == (other.kind, other.width)
    }

    fn follows(&self, above: &Self) -> bool {
        self.number == above.number + 1
    }
}

/// The grid of a text, and the words above and below it.
pub fn read(text: &str) -> Result<(Grid, Vec<String>), Error> {
    let lines = (1..).zip(text.lines()).filter(|(_, text)| !text.starts_with("# "));
    let lines: Vec<Line<'_>> = lines.filter_map(|(number, text)| Line::new(number, text)).collect();
    let top = (0..lines.len()).find(|&index| !is_title(&lines[index..])).ok_or(Error::Empty)?;
    let (heading, lines) = lines.split_at(top);

    // A word is never written in single letters, so a blank line does not end such a grid.
    let first = &lines[0];
    let is_double_spaced =
        matches!(lines, [_, second, third, ..] if !second.follows(first) && !third.follows(second));
    let goes_on = |above: &Line<'_>, line: &Line<'_>| match first.kind {
        Kind::Spaced if line.kind == Kind::Spaced => true,
        Kind::Spaced => {
            line.follows(above) && line.kind == Kind::Phrase && line.width == first.width
        }
        _ => line.follows(above) || (is_double_spaced && line.is_like(first)),
    };
    let rows = lines.chunk_by(goes_on).next().unwrap_or_default();
    let rest = &lines[rows.len()..];
    if let Some(row) = rest.iter().find(|line| line.kind == Kind::Spaced && line.width > 2) {
        return Err(Error::SecondGrid(row.number));
    }
    let grid = Grid::new(rows.iter().map(|row| (row.number, row.text)))?;
    // One too many is enough to refuse the list.
    let below = rest.iter().flat_map(|line| grid.words_in(line.text)).take(MAX_WORDS + 1);
    let below: Vec<String> = below.collect();
    let above = words_above(heading, &grid, !below.is_empty());
    Ok((grid, [above, below].concat()))
}

/// The words in the lines above a grid, where a title may stand too.
fn words_above(heading: &[Line<'_>], grid: &Grid, has_words_below: bool) -> Vec<String> {
    let heading = heading.iter().filter(|line| line.kind != Kind::Numbers).take(MAX_WORDS + 1);
    let lines: Vec<Vec<String>> = heading.map(|line| grid.words_in(line.text)).collect();
    let count_found = |words: &[String]| words.iter().filter(|word| grid.has(word)).count();

    // A title can have a comma too, so a list must prove itself by words that are in the grid.
    let is_list = |words: &Vec<String>| {
        let needed = if has_words_below { words.len() / 2 + 1 } else { 1 };
        words.len() > 1 && count_found(words) >= needed
    };
    if let Some(first) = lines.iter().position(is_list) {
        // A long list goes on in the next lines.
        return lines[first..].concat();
    }
    if has_words_below {
        return Vec::new();
    }
    // The puzzle has no other words, so less proof is enough.
    let single_words = lines.concat();
    if count_found(&single_words) > 0 {
        return single_words;
    }
    let last_line = lines.into_iter().next_back().unwrap_or_default();
    if last_line.len() > 1 {
        return last_line;
    }
    let between_spaces: Vec<String> =
        last_line.concat().split(' ').take(MAX_WORDS + 1).map(String::from).collect();
    if count_found(&between_spaces) > 0 { between_spaces } else { Vec::new() }
}

/// Whether the first line is a title or a size: it is unlike the rows that come after it.
fn is_title(lines: &[Line<'_>]) -> bool {
    let [line, rest @ ..] = lines else { return false };
    let mut pairs = rest.windows(2).take(4);
    let Some([row, _]) = pairs.find(|pair| pair[0].is_like(&pair[1])) else { return false };
    let stands_alone = !rest[0].follows(line);
    match line.kind {
        Kind::Spaced => false,
        _ if line.is_like(&rest[0]) => false,
        Kind::Numbers if row.kind != Kind::Numbers => true,
        Kind::Joined if row.kind == Kind::Joined => stands_alone,
        _ if row.kind == Kind::Spaced || line.width != row.width => true,
        Kind::Phrase if row.kind == Kind::Joined => is_list_as_wide_as_rows(line, rest),
        _ => false,
    }
}

/// Whether a line of several runs is a list of words, though it has as many letters as the `rest`
/// has in a row. Otherwise it is a row with a stray space.
fn is_list_as_wide_as_rows(line: &Line<'_>, rest: &[Line<'_>]) -> bool {
    if line.text.trim_matches(is_gap).contains([',', ';', ':']) {
        return true;
    }
    let rows = rest.chunk_by(|above, row| row.follows(above)).next().unwrap_or_default();
    let grid = Grid::new(rows.iter().map(|row| (row.number, row.text)));
    // Any grid has most words of one or two letters.
    let runs: Vec<&str> = line.text.split(is_gap).filter(|run| !run.is_empty()).collect();
    runs.iter().all(|run| letters(run).count() > 2)
        && grid.is_ok_and(|grid| runs.iter().any(|run| grid.has(run)))
}

impl Grid {
    fn has(&self, word: &str) -> bool {
        !self.search(word, Default::default()).finds.is_empty()
    }

    /// The words of a line of a list, without a heading, a number or a bullet before them.
    pub fn words_in(&self, line: &str) -> Vec<String> {
        let is_mark = |symbol: char| symbol.is_ascii_digit() || "-*•.)".contains(symbol);
        let list = line.split_once(':').map_or(line, |(_, list)| list);
        let mut words = Vec::new();
        for field in list.split(['\t', ',', ';']).take(MAX_WORDS + 1) {
            let field = field.trim().trim_matches(['"', '\'', '[', ']']);
            let parts = field.split_whitespace();
            let parts: Vec<&str> =
                parts.skip_while(|part| part.chars().all(is_mark) && !self.has(part)).collect();
            // `ice cream` is one word, and `cat owl` is two.
            let whole = parts.join(" ");
            let is_list = (2..=MAX_SIDE).contains(&parts.len())
                && !self.has(&whole)
                && 2 * parts.iter().filter(|part| self.has(part)).count() > parts.len();
            words.extend(if is_list {
                parts.iter().map(|&part| part.into()).collect()
            } else {
                vec![whole]
            });
        }
        words.retain(|word| !word.is_empty());
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_and_its_words_are_told_apart() {
        for text in [
            "C A T\nO X O\nW E B\n\nCAT\nWEB\n",
            "CAT\nOXO\nWEB\n\nCAT\nWEB\n",
            "C A T\nO X O\nW E B\nCAT\nWEB\n",
            "C,A,T\nO,X,O\nW,E,B\n,,\nCAT,,\nWEB,,\n",
            "C A T\n\nO X O\n\nW E B\n\nCAT\n\nWEB\n",
            "Farm life\n3 3\nC A T\nO X O\nW E B\n\nWords:\n1. CAT\n2. WEB\n",
            "Farm\n\nCAT\nOXO\nWEB\n\n2\nCAT WEB\n",
            "# by me\n3x3\nCAT\nOXO\nWEB\n\nFind: CAT, WEB\n",
            "CAT,WEB\nC,A,T\nO,X,O\nW,E,B\n",
            "Farm life\nWords: CAT, WEB\n\n3 3\nCAT\nOXO\nWEB\n",
            "CAT WEB\nC A T\nO X O\nW E B\n",
            "Farm life, part 2\nCAT\nOXO\nWEB\n\nCAT\nWEB\n",
            "Cow\nC A T\nO X O\nW E B\n\nCAT\nWEB\n",
        ] {
            let (grid, words) = read(text).unwrap();
            let rows: Vec<String> = grid.rows().iter().map(|row| row.concat()).collect();
            assert_eq!(
                (rows.join("/"), words.join(" ")),
                ("CAT/OXO/WEB".into(), "CAT WEB".into()),
                "{text}"
            );
            assert_eq!(words.len(), 2, "{text}");
        }
    }

    #[test]
    fn words_above_the_grid_are_neither_a_title_nor_a_row() {
        for (text, expected) in [
            ("CAT,OWL\nXCATXX\nXXOWLX", vec!["CAT", "OWL"]),
            ("CAT OWL\nXCATXX\nXXOWLX", vec!["CAT", "OWL"]),
            ("DOG,HEN\nXCATXX\nXXOWLX", vec!["DOG", "HEN"]),
            ("CAT,TAC\nXCATXX\nXXOWLX\n\nOWL", vec!["CAT", "TAC", "OWL"]),
            ("Cat, Dog and Friends\nXCATXX\nXXOWLX\n\nOWL", vec!["OWL"]),
            ("Farm life, part 2\nCAT,DOG\nXCATXX\nXXOWLX", vec!["CAT", "DOG"]),
            ("CAT, OWL,\nHEN\nX C A T X X\nX X O W L X", vec!["CAT", "OWL", "HEN"]),
            ("CAT FOX PIG\nXCATXX\nXXOWLX", vec!["CAT", "FOX", "PIG"]),
            ("OWL XX\nXOWLX\n\nCAT", vec!["CAT"]),
            ("CAT\nX,C,A,T,X,X\nX,X,O,W,L,X", vec!["CAT"]),
            ("Farm life\n\nX C A T X X\nX X O W L X", vec![]),
        ] {
            let (grid, words) = read(text).unwrap();
            assert_eq!(grid.rows().len(), 2, "{text}");
            assert_eq!(words, expected, "{text}");
        }
    }

    #[test]
    fn a_damaged_row_is_neither_a_title_nor_a_word() {
        for (text, line) in [
            ("CA\nOXO\nWEB\n\nCAT", "line 2"),
            ("C A\nO X O\nW E B\n\nCAT", "line 2"),
            ("C A T\nO X O\nW E\n\nCAT", "line 3"),
            ("C A T\nOXO\nW E B\n\nCAT", "line 3"),
            ("CAT\nOXO\nWEB\nOX", "line 4"),
            ("CAT\nWEB\n\nC A T\nO X O\nW E B", "line 4"),
        ] {
            let error = read(text).err().unwrap().to_string();
            assert!(error.starts_with(line), "{text}: {error}");
        }
    }
}
