//! Word search: find words in a grid of letters, in any of eight directions.

mod matchers;
pub mod sheet;

use std::collections::HashMap;

use serde::Serialize;
use strum::{Display, EnumMessage, VariantArray};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// The most rows or columns.
const MAX_SIDE: usize = 100;
pub const MAX_WORDS: usize = 10_000;

/// A letter's number in its grid's alphabet.
type Letter = usize;
/// A row and a column, from 0.
type RowAndColumn = (usize, usize);

/// Why some text is no grid.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the grid is empty; write one row of letters a line")]
    Empty,
    #[error("the grid is over the limit of {MAX_SIDE} rows or columns")]
    TooLarge,
    #[error(
        "line {line} has {found} letters and the first row has {width}; a grid is a rectangle, and \
         a blank line parts it from its words"
    )]
    Ragged { line: usize, found: usize, width: usize },
    #[error("line {0} has a control character; take it out")]
    Control(usize),
    #[error("line {0} is a row, and stands among the words; write one grid, and then its words")]
    SecondGrid(usize),
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Display, EnumMessage, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Algorithm {
    /// Look for the first letter, and compare outward from it.
    #[default]
    Brute,
    /// Knuth-Morris-Pratt along every line.
    Kmp,
    /// Boyer-Moore along every line.
    BoyerMoore,
}

/// A way to read, with its step in rows and columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Direction {
    pub name: &'static str,
    step: (isize, isize),
}

const DIRECTIONS: [Direction; 8] = [
    Direction { name: "right", step: (0, 1) },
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
    pub start: RowAndColumn,
    pub direction: Direction,
    length: usize,
}

/// What the search for one word gave.
#[derive(Debug, Default)]
pub struct SearchReport {
    pub finds: Vec<Find>,
    pub comparisons: u64,
}

pub struct Grid {
    /// The letters as they were written.
    rows: Vec<Vec<String>>,
    letters: Vec<Vec<Letter>>,
    alphabet: HashMap<String, Letter>,
    /// Every line from edge to edge, once for each way of reading it.
    lines: Vec<(RowAndColumn, Direction, Vec<Letter>)>,
}

/// The letters of a text as a reader sees them, each with its accents and vowel signs.
fn letters(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_gap).flat_map(|word| word.graphemes(true))
}

fn is_gap(symbol: char) -> bool {
    symbol.is_whitespace() || ",;\"|".contains(symbol)
}

/// One spelling for a letter in any case and width. Turkish dotted and dotless i both become `i`.
fn fold(letter: &str) -> String {
    let lower = letter.nfkd().collect::<String>().to_lowercase();
    lower.to_uppercase().to_lowercase().replace("i\u{307}", "i")
}

impl Grid {
    /// Takes at least one row, each with the number of its line.
    fn new<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<Self, Error> {
        let mut rows: Vec<Vec<String>> = Vec::new();
        for (line, text) in lines {
            let row: Vec<String> = letters(text).take(MAX_SIDE + 1).map(str::to_owned).collect();
            let (found, width) = (row.len(), rows.first().map_or(row.len(), Vec::len));
            if found > MAX_SIDE || rows.len() == MAX_SIDE {
                return Err(Error::TooLarge);
            } else if row.iter().any(|letter| letter.contains(char::is_control)) {
                return Err(Error::Control(line));
            } else if found != width {
                return Err(Error::Ragged { line, found, width });
            }
            rows.push(row);
        }

        let mut alphabet = HashMap::new();
        let mut number = |letter: &String| {
            let next = alphabet.len();
            *alphabet.entry(fold(letter)).or_insert(next)
        };
        let letters = rows.iter().map(|row| row.iter().map(&mut number).collect()).collect();
        let mut grid = Self { rows, letters, alphabet, lines: Vec::new() };
        grid.lines = DIRECTIONS.into_iter().flat_map(|way| grid.lines_towards(way)).collect();
        Ok(grid)
    }

    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }

    /// The cells that a find covers.
    pub fn cells_of(&self, find: Find) -> impl Iterator<Item = RowAndColumn> {
        self.ray(find.start, find.direction.step).take(find.length)
    }

    /// Every occurrence of `word`, in reading order of their starts.
    pub fn search(&self, word: &str, algorithm: Algorithm) -> SearchReport {
        // A hyphen or an apostrophe is no part of a word unless the grid has one too.
        let spell = |letter| match self.alphabet.get(&fold(letter)) {
            Some(&letter) => Some(letter),
            None if ["-", "'", "’", "."].contains(&letter) => None,
            None => Some(Letter::MAX),
        };
        let word: Vec<Letter> = letters(word).filter_map(spell).take(MAX_SIDE + 1).collect();
        let mut search = match algorithm {
            _ if word.is_empty() => SearchReport::default(),
            Algorithm::Brute => self.brute_force(&word),
            Algorithm::Kmp => self.scan(word.len(), matchers::knuth_morris_pratt(&word)),
            Algorithm::BoyerMoore => self.scan(word.len(), matchers::boyer_moore(&word)),
        };
        // One letter reads the same in all directions.
        search.finds.retain(|find| word.len() > 1 || find.direction == DIRECTIONS[0]);
        search.finds.sort();
        search
    }

    fn brute_force(&self, word: &[Letter]) -> SearchReport {
        let mut search = SearchReport::default();
        for start in self.places() {
            let mut matches = |((row, col), letter): (RowAndColumn, &Letter)| {
                search.comparisons += 1;
                self.letters[row][col] == *letter
            };
            if !matches((start, &word[0])) {
                continue;
            }
            for direction in DIRECTIONS {
                let ray = || self.ray(start, direction.step);
                if ray().nth(word.len() - 1).is_some() && ray().zip(word).skip(1).all(&mut matches)
                {
                    search.finds.push(Find { start, direction, length: word.len() });
                }
            }
        }
        search
    }

    fn scan(
        &self,
        length: usize,
        starts: impl Fn(&[Letter], &mut u64) -> Vec<usize>,
    ) -> SearchReport {
        let mut search = SearchReport::default();
        for &(edge, direction, ref line) in &self.lines {
            let starts = starts(line, &mut search.comparisons).into_iter();
            let starts = starts.filter_map(|offset| self.ray(edge, direction.step).nth(offset));
            search.finds.extend(starts.map(|start| Find { start, direction, length }));
        }
        search
    }

    fn lines_towards(
        &self,
        way: Direction,
    ) -> impl Iterator<Item = (RowAndColumn, Direction, Vec<Letter>)> {
        let back = (-way.step.0, -way.step.1);
        self.places().filter(move |&place| self.ray(place, back).nth(1).is_none()).map(
            move |edge| {
                (
                    edge,
                    way,
                    self.ray(edge, way.step).map(|(row, col)| self.letters[row][col]).collect(),
                )
            },
        )
    }

    fn places(&self) -> impl Iterator<Item = RowAndColumn> {
        (0..self.rows.len()).flat_map(|row| (0..self.rows[0].len()).map(move |col| (row, col)))
    }

    /// The cells from `start` to the edge.
    fn ray(
        &self,
        start: RowAndColumn,
        (down, right): (isize, isize),
    ) -> impl Iterator<Item = RowAndColumn> {
        std::iter::successors(Some(start), move |&(row, col)| {
            let (row, col) = (row.checked_add_signed(down)?, col.checked_add_signed(right)?);
            self.rows.get(row)?.get(col).map(|_| (row, col))
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn finds(grid: &str, word: &str) -> Vec<(RowAndColumn, &'static str)> {
        let finds = sheet::read(grid).unwrap().0.search(word, Algorithm::Brute).finds;
        finds.iter().map(|find| (find.start, find.direction.name)).collect()
    }

    #[test]
    fn reads_in_eight_directions() {
        for (letter, direction) in "fihgdabc".chars().zip(DIRECTIONS) {
            assert_eq!(finds("abc\ndef\nghi", &format!("e{letter}")), [((1, 1), direction.name)]);
        }
        assert_eq!(finds("abc\ndef\nghi", "e").len(), 1);
    }

    #[test]
    fn case_spacing_and_script_do_not_matter() {
        for (grid, word) in [
            ("I C E\tc r e a m", "Ice-cream"),
            ("Ο Δ Ο Σ", "οδος"),
            ("CAFE\u{301}", "café"),
            ("İ Z M İ R", "izmir"),
            ("G R O ẞ", "groß"),
            ("ＡＢ", "ab"),
            ("कि ता ब", "किताब"),
            ("한글", "한글"),
        ] {
            assert_eq!(finds(grid, word), [((0, 0), "right")], "{word}");
        }
        assert_eq!(finds("café", "cafe"), []);
    }

    #[test]
    fn counts_comparisons() {
        let grid = sheet::read("xxxabc").unwrap().0;
        let count = |algorithm| grid.search("abc", algorithm).comparisons;
        // Six first letters, two more to the right, and one to the left.
        assert_eq!(count(Algorithm::Brute), 6 + 2 + 1);
        // Rightward, then leftward.
        assert_eq!(count(Algorithm::Kmp), 6 + 5);
        assert_eq!(count(Algorithm::BoyerMoore), (1 + 3) + 2);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(1000)
        })]

        #[test]
        fn the_three_algorithms_agree(
            grid in "([ab]{12}\n){1,12}|([abc]{3}\n){1,9}",
            word in "[ab]{1,8}|[abcd]{1,4}",
        ) {
            let grid = sheet::read(&grid).unwrap().0;
            let finds = grid.search(&word, Algorithm::Brute).finds;
            prop_assert_eq!(&grid.search(&word, Algorithm::Kmp).finds, &finds);
            prop_assert_eq!(&grid.search(&word, Algorithm::BoyerMoore).finds, &finds);
            for find in finds {
                let read: String = grid.cells_of(find).map(|(row, col)| &*grid.rows[row][col]).collect();
                prop_assert_eq!(&read, &word);
            }
        }
    }
}
