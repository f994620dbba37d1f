//! Word search: finds words in a grid of letters, in any of eight directions.
//!
//! `sheet` parses a puzzle's text into a [`Grid`] and a list of words. [`Grid::search`] then finds
//! a word, either by brute force or with one of the algorithms in `matchers`. All algorithms find
//! the same occurrences, and each counts the letters that it compares, so that users can see which
//! does less work.
//!
//! Any script works. A "letter" is a Unicode grapheme: a character together with its accents.

mod matchers;
pub mod sheet;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use serde::Serialize;
use strum::{Display, EnumMessage, VariantArray};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use self::matchers::{BoyerMoore, KnuthMorrisPratt, Matcher};

/// The maximum number of rows, and of columns.
const MAX_SIDE: usize = 100;
/// The maximum number of words to search for in one grid.
pub const MAX_WORDS: usize = 10_000;

/// The number that identifies a letter within one grid. Numbers are faster to compare than strings.
type Letter = usize;
/// The number for any letter that does not occur in the grid, and so matches no cell.
const UNKNOWN_LETTER: Letter = Letter::MAX;

/// The position of a cell: its row and its column, both counted from 0.
type RowAndColumn = (usize, usize);

/// The reason why a text could not be parsed as a grid.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the grid is empty; write one row of letters on each line")]
    Empty,
    #[error("the grid is over the limit of {MAX_SIDE} rows or columns")]
    TooLarge,
    #[error(
        "line {line} has {found} letters and the first row has {width}; all rows must have the same \
         length, and a blank line must separate the grid from its words"
    )]
    Ragged { line: usize, found: usize, width: usize },
    #[error("line {0} has a control character; take it out")]
    Control(usize),
    #[error(
        "line {0} looks like a row, but is in the list of words; write one grid, and then its words"
    )]
    SecondGrid(usize),
}

/// A way to search the grid. The comments on the variants are shown in `--help`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Display, EnumMessage, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Algorithm {
    /// Find the word's first letter, and then try each direction from there.
    #[default]
    Brute,
    /// Run Knuth-Morris-Pratt along every row, column and diagonal.
    Kmp,
    /// Run Boyer-Moore along every row, column and diagonal.
    BoyerMoore,
}

/// One of the eight directions in which a word can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Direction {
    pub name: &'static str,
    /// The change in (row, column) from one letter to the next.
    step: (isize, isize),
}

const RIGHT: Direction = Direction { name: "right", step: (0, 1) };

const DIRECTIONS: [Direction; 8] = [
    RIGHT,
    Direction { name: "down-right", step: (1, 1) },
    Direction { name: "down", step: (1, 0) },
    Direction { name: "down-left", step: (1, -1) },
    Direction { name: "left", step: (0, -1) },
    Direction { name: "up-left", step: (-1, -1) },
    Direction { name: "up", step: (-1, 0) },
    Direction { name: "up-right", step: (-1, 1) },
];

/// One occurrence of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Find {
    /// The cell with the word's first letter.
    pub start: RowAndColumn,
    pub direction: Direction,
    /// The number of letters in the word.
    length: usize,
}

/// The result of searching for one word.
#[derive(Debug, Default)]
pub struct SearchReport {
    /// All occurrences of the word. The list is empty if the word is not in the grid.
    pub finds: Vec<Find>,
    /// The number of times that a letter of the grid was compared with a letter of the word.
    pub comparisons: u64,
}

/// A rectangular grid of letters, prepared for searching.
pub struct Grid {
    /// The letters as the user wrote them, row by row.
    rows: Vec<Vec<String>>,
    /// The same letters as numbers, row by row.
    letters: Vec<Vec<Letter>>,
    /// The number of each distinct letter in the grid. The keys are normalized with [`normalize`].
    alphabet: HashMap<String, Letter>,
    /// Every row, column and diagonal, once forwards and once backwards.
    lines: Vec<GridLine>,
}

/// A row, a column or a diagonal, read in one direction from one edge of the grid to another.
struct GridLine {
    start: RowAndColumn,
    direction: Direction,
    letters: Vec<Letter>,
}

/// Splits a text into letters, each with its accents and vowel signs. Separators are skipped.
fn letters(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).flat_map(|word| word.graphemes(true))
}

/// Returns whether a character only separates letters, as spaces and the punctuation of tables do.
fn is_separator(character: char) -> bool {
    character.is_whitespace() || ",;\"|".contains(character)
}

/// Returns a spelling of `letter` that is the same for its upper-case, lower-case and full-width
/// forms.
fn normalize(letter: &str) -> String {
    let lowercase = letter.nfkd().collect::<String>().to_lowercase();
    // Going through upper case merges letters that have two lower-case forms, such as Greek σ and
    // ς.
    let merged = lowercase.to_uppercase().to_lowercase();
    // Turkish İ has become `i` with a combining dot by now. It should match a plain `i`.
    merged.replace("i\u{307}", "i")
}

/// Splits each line into its letters. The lines come with their numbers, which are used in errors.
/// Fails unless the letters form a rectangle within the size limit, with no control characters.
fn parse_rows<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
) -> Result<Vec<Vec<String>>, Error> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for (line, text) in lines {
        let row: Vec<String> = letters(text).take(MAX_SIDE + 1).map(str::to_owned).collect();
        if row.len() > MAX_SIDE || rows.len() == MAX_SIDE {
            return Err(Error::TooLarge);
        }
        if row.iter().any(|letter| letter.contains(char::is_control)) {
            return Err(Error::Control(line));
        }
        if let Some(first_row) = rows.first()
            && row.len() != first_row.len()
        {
            return Err(Error::Ragged { line, found: row.len(), width: first_row.len() });
        }
        rows.push(row);
    }
    Ok(rows)
}

impl Grid {
    /// Builds a grid from one or more lines of text, each given as its line number and its content.
    fn new<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<Self, Error> {
        let rows = parse_rows(lines)?;

        // Number the distinct letters in the order in which they first appear.
        let mut alphabet = HashMap::new();
        let mut letters = Vec::new();
        for row in &rows {
            let mut numbers = Vec::new();
            for letter in row {
                let next_number = alphabet.len();
                numbers.push(*alphabet.entry(normalize(letter)).or_insert(next_number));
            }
            letters.push(numbers);
        }

        let mut grid = Self { rows, letters, alphabet, lines: Vec::new() };
        grid.lines = grid.all_lines();
        Ok(grid)
    }

    /// Returns the letters as the user wrote them, row by row.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }

    /// Returns the cells that an occurrence of a word covers, from its first letter to its last.
    pub fn cells_of(&self, find: Find) -> impl Iterator<Item = RowAndColumn> {
        self.ray(find.start, find.direction).take(find.length)
    }

    /// Finds every occurrence of `word`, sorted by the position of their first letters.
    pub fn search(&self, word: &str, algorithm: Algorithm) -> SearchReport {
        let word = self.encode(word);
        if word.is_empty() {
            return SearchReport::default();
        }
        let mut report = match algorithm {
            Algorithm::Brute => self.brute_force(&word),
            Algorithm::Kmp => self.search_lines(&KnuthMorrisPratt::new(&word), word.len()),
            Algorithm::BoyerMoore => self.search_lines(&BoyerMoore::new(&word), word.len()),
        };

        // A word of one letter matches in all eight directions, but should be reported only once.
        if word.len() == 1 {
            report.finds.retain(|find| find.direction == RIGHT);
        }
        report.finds.sort();
        report
    }

    /// Converts a word into this grid's numbers for its letters. Punctuation, such as the hyphen in
    /// `ice-cream`, is dropped unless the grid contains it too.
    fn encode(&self, word: &str) -> Vec<Letter> {
        let mut encoded = Vec::new();
        for letter in letters(word) {
            let is_punctuation = matches!(letter, "-" | "'" | "’" | ".");
            if let Some(&number) = self.alphabet.get(&normalize(letter)) {
                encoded.push(number);
            } else if !is_punctuation {
                encoded.push(UNKNOWN_LETTER);
            }
            // A word that is longer than any line cannot be found, so its remaining letters do not
            // matter.
            if encoded.len() > MAX_SIDE {
                break;
            }
        }
        encoded
    }

    /// Searches by comparing every cell with the word's first letter, and then trying all eight
    /// directions from each cell that matches.
    fn brute_force(&self, word: &[Letter]) -> SearchReport {
        let mut report = SearchReport::default();
        for start in self.positions() {
            report.comparisons += 1;
            if self.letter_at(start) != word[0] {
                continue;
            }
            for direction in DIRECTIONS {
                if self.rest_matches(word, start, direction, &mut report.comparisons) {
                    report.finds.push(Find { start, direction, length: word.len() });
                }
            }
        }
        report
    }

    /// Returns whether the rest of `word` follows in this `direction`, given that its first letter
    /// is at `start`. Each letter that is compared is counted in `comparisons`.
    fn rest_matches(
        &self,
        word: &[Letter],
        start: RowAndColumn,
        direction: Direction,
        comparisons: &mut u64,
    ) -> bool {
        let fits_in_grid = self.ray(start, direction).nth(word.len() - 1).is_some();
        if !fits_in_grid {
            return false;
        }
        for (position, &letter) in self.ray(start, direction).zip(word).skip(1) {
            *comparisons += 1;
            if self.letter_at(position) != letter {
                return false;
            }
        }
        true
    }

    /// Runs `matcher` along every line of the grid. `length` is the length of the word that it
    /// looks for.
    fn search_lines(&self, matcher: &impl Matcher, length: usize) -> SearchReport {
        let mut report = SearchReport::default();
        for line in &self.lines {
            for offset in matcher.find_starts(&line.letters, &mut report.comparisons) {
                let start = self.ray(line.start, line.direction).nth(offset);
                let start = start.expect("a match starts within its line");
                report.finds.push(Find { start, direction: line.direction, length });
            }
        }
        report
    }

    /// Returns all the lines that cross the grid from edge to edge, in each of the eight
    /// directions.
    fn all_lines(&self) -> Vec<GridLine> {
        let mut lines = Vec::new();
        for direction in DIRECTIONS {
            let (down, right) = direction.step;
            for start in self.positions() {
                // A line starts at a cell from which one step backwards leaves the grid.
                if self.neighbour(start, (-down, -right)).is_none() {
                    let letters =
                        self.ray(start, direction).map(|position| self.letter_at(position));
                    lines.push(GridLine { start, direction, letters: letters.collect() });
                }
            }
        }
        lines
    }

    fn letter_at(&self, (row, col): RowAndColumn) -> Letter {
        self.letters[row][col]
    }

    /// Returns the positions of all cells, row by row.
    fn positions(&self) -> impl Iterator<Item = RowAndColumn> {
        let (height, width) = (self.rows.len(), self.rows[0].len());
        (0..height).flat_map(move |row| (0..width).map(move |col| (row, col)))
    }

    /// Returns `start` and all the cells after it in this `direction`, up to the edge of the grid.
    fn ray(&self, start: RowAndColumn, direction: Direction) -> impl Iterator<Item = RowAndColumn> {
        std::iter::successors(Some(start), move |&position| {
            self.neighbour(position, direction.step)
        })
    }

    /// Returns the cell that is one step away from a position, or `None` if that is outside the
    /// grid.
    fn neighbour(
        &self,
        (row, col): RowAndColumn,
        (down, right): (isize, isize),
    ) -> Option<RowAndColumn> {
        let row = row.checked_add_signed(down)?;
        let col = col.checked_add_signed(right)?;
        let is_inside = row < self.rows.len() && col < self.rows[row].len();
        if is_inside { Some((row, col)) } else { None }
    }
}
