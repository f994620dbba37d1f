//! Kakurasu: shade cells so that every row and every column adds up to its target.
//!
//! A shaded cell adds its column's number to its row's sum, and its row's number to its column's
//! sum. Both numbers start at 1. For example, the row `#.#` has the sum 1 + 3 = 4. A puzzle may
//! hide some targets, and then those rows or columns may have any sum.
//!
//! This file defines and parses the puzzle, and `search` solves it.

mod search;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::str::FromStr;

/// The maximum number of rows, and of columns.
pub const MAX_SIDE: usize = 12;

/// The sum that a row or a column must have, or `None` if the puzzle hides it.
pub type Target = Option<usize>;

/// A solution: `answer[row][col]` is true if that cell is shaded.
pub type Answer = Vec<Vec<bool>>;

/// The reason why a puzzle could not be parsed or created.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("a puzzle has 1 to {MAX_SIDE} rows and columns, and this one has {0} and {1}")]
    Size(usize, usize),
    #[error(
        "{0:?} is not a valid target; write whole numbers from 0, and - for a hidden one, as in 2,-,9"
    )]
    Target(String),
    #[error("{0} targets cannot form a square puzzle; for another shape, use --rows and --cols")]
    NotSquare(usize),
}

/// A Kakurasu puzzle, which consists of a target for each row and for each column.
#[derive(Debug, PartialEq, Eq)]
pub struct Kakurasu {
    rows: Vec<Target>,
    cols: Vec<Target>,
}

/// Parses a list of targets such as `2,-,9`. They may be separated by commas, semicolons, slashes
/// or spaces, and `-` or `?` is a hidden target.
pub fn targets(text: &str) -> Result<Vec<Target>, Error> {
    let mut targets = Vec::new();
    for field in text.trim().trim_matches(['[', ']']).split([',', ';', '/']) {
        // An empty field, as in `1,,2`, may be a typo, so it is not accepted as a hidden target.
        if field.trim().is_empty() {
            return Err(Error::Target(String::new()));
        }
        for word in field.split_whitespace() {
            targets.push(parse_target(word)?);
        }
    }
    Ok(targets)
}

/// Parses one target: a whole number, or `-` or `?` for a hidden target.
fn parse_target(word: &str) -> Result<Target, Error> {
    if matches!(word, "-" | "?") {
        return Ok(None);
    }
    match word.parse() {
        Ok(sum) => Ok(Some(sum)),
        // The message quotes at most 20 characters of the word.
        Err(_) => Err(Error::Target(word.chars().take(20).collect())),
    }
}

/// Parses a square puzzle as puzzle-kakurasu.com writes it: one list with the targets of all
/// columns, and then those of all rows.
impl FromStr for Kakurasu {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let targets = targets(text)?;
        if targets.len() % 2 == 1 {
            return Err(Error::NotSquare(targets.len()));
        }
        let (cols, rows) = targets.split_at(targets.len() / 2);
        Self::new(rows.to_vec(), cols.to_vec())
    }
}

impl Kakurasu {
    /// Creates a puzzle from its targets. Fails unless it has 1 to [`MAX_SIDE`] rows and columns.
    pub fn new(rows: Vec<Target>, cols: Vec<Target>) -> Result<Self, Error> {
        let allowed = 1..=MAX_SIDE;
        if allowed.contains(&rows.len()) && allowed.contains(&cols.len()) {
            Ok(Self { rows, cols })
        } else {
            Err(Error::Size(rows.len(), cols.len()))
        }
    }

    /// Returns the targets of the rows, from top to bottom.
    pub fn rows(&self) -> &[Target] {
        &self.rows
    }

    /// Returns the targets of the columns, from left to right.
    pub fn cols(&self) -> &[Target] {
        &self.cols
    }

    /// Returns up to two solutions. An empty list means that the puzzle is unsolvable, and a list
    /// of one means that the solution is unique.
    pub fn solve(&self) -> Vec<Answer> {
        let Some(candidates) = search::Candidates::new(self) else { return Vec::new() };
        if !self.can_totals_agree() {
            return Vec::new();
        }
        candidates.find_solutions()
    }

    /// Returns `false` if a quick check proves that the row targets and the column targets
    /// contradict each other.
    ///
    /// Take the product of the row number and the column number for every shaded cell, and add
    /// these up. The total can be computed from the rows, as 1 × the first target + 2 × the second,
    /// and so on. It can be computed from the columns in the same way, and both results must be
    /// equal.
    fn can_totals_agree(&self) -> bool {
        let row_totals = possible_totals(&self.rows, self.cols.len());
        let col_totals = possible_totals(&self.cols, self.rows.len());
        !row_totals.is_disjoint(&col_totals)
    }
}

/// Returns the possible values of 1 × `targets[0]` + 2 × `targets[1]` + ... There are several if a
/// target is hidden, because it may then be any sum that a line of `line_length` cells can have.
fn possible_totals(targets: &[Target], line_length: usize) -> BTreeSet<usize> {
    let largest_sum: usize = (1..=line_length).sum();
    let mut totals = BTreeSet::from([0]);
    for (index, &target) in targets.iter().enumerate() {
        let line_number = index + 1;
        let possible_sums = match target {
            Some(sum) => sum..=sum,
            None => 0..=largest_sum,
        };
        let mut next_totals = Vec::new();
        for sum in possible_sums {
            next_totals.extend(totals.iter().map(|total| total + line_number * sum));
        }
        totals = BTreeSet::from_iter(next_totals);
    }
    totals
}
