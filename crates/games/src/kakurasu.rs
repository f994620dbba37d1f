//! Kakurasu: shade cells so that every row and column adds up to its target. A shaded cell adds
//! its column's number to its row, and its row's number to its column, both from 1.
//!
//! Each row and column keeps the list of shadings that meet its target. A cell on which all of a
//! line's shadings agree is settled, which shortens the list of the line that crosses there. When
//! that stalls, the search tries the cell that the two lists make most certain.

use std::collections::BTreeSet;
use std::str::FromStr;

/// The most rows or columns.
pub const MAX_SIDE: usize = 12;

/// The shaded cells of a line: bit `i` is the cell worth `i + 1`.
type Shading = u16;

/// What a line adds up to, unless that is hidden.
pub type Target = Option<usize>;

/// Which cells are shaded, row by row.
pub type Answer = Vec<Vec<bool>>;

/// Why some numbers make no puzzle.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("a puzzle has 1 to {MAX_SIDE} rows and columns, and this one has {0} and {1}")]
    Size(usize, usize),
    #[error("{0:?} is no target; write whole numbers from 0, and - for a hidden one, as in 2,-,9")]
    Target(String),
    #[error("{0} targets make no square; give those of another shape with --rows and --cols")]
    NotSquare(usize),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Kakurasu {
    rows: Vec<Target>,
    cols: Vec<Target>,
}

/// Reads targets that commas, slashes or spaces separate. An empty one may be a slip, and is refused.
pub fn targets(text: &str) -> Result<Vec<Target>, Error> {
    let mut targets = Vec::new();
    for field in text.trim().trim_matches(['[', ']']).split([',', ';', '/']) {
        for word in field.split_whitespace().chain(field.trim().is_empty().then_some("")) {
            targets.push(match word {
                "-" | "?" => None,
                _ => Some(word.parse().map_err(|_| Error::Target(format!("{word:.20}")))?),
            });
        }
    }
    Ok(targets)
}

/// Reads the form of puzzle-kakurasu.com: the columns' targets, then the rows'.
impl FromStr for Kakurasu {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut cols = targets(text)?;
        if cols.len() % 2 == 1 {
            return Err(Error::NotSquare(cols.len()));
        }
        let rows = cols.split_off(cols.len() / 2);
        Self::new(rows, cols)
    }
}

impl Kakurasu {
    pub fn new(rows: Vec<Target>, cols: Vec<Target>) -> Result<Self, Error> {
        if [&rows, &cols].iter().all(|targets| (1..=MAX_SIDE).contains(&targets.len())) {
            Ok(Self { rows, cols })
        } else {
            Err(Error::Size(rows.len(), cols.len()))
        }
    }

    pub fn rows(&self) -> &[Target] {
        &self.rows
    }

    pub fn cols(&self) -> &[Target] {
        &self.cols
    }

    /// No solution, the only one, or two of several.
    pub fn solve(&self) -> Vec<Answer> {
        let (height, width) = (self.rows.len(), self.cols.len());
        let rows = self.rows.iter().map(|&target| shadings(width, target));
        let cols = self.cols.iter().map(|&target| shadings(height, target));
        let state = State { height, lines: rows.chain(cols).collect() };

        let mut found = Vec::new();
        if state.lines.iter().all(|line| !line.is_empty())
            && !moments(&self.rows, width).is_disjoint(&moments(&self.cols, height))
        {
            state.search((0..height + width).collect(), &mut found);
        }
        found
    }
}

/// The sums that the targets can have, each times its line's number. The rows and the columns must
/// share one, since both count a shaded cell as its row's number times its column's.
fn moments(targets: &[Target], length: usize) -> BTreeSet<usize> {
    targets.iter().zip(1..).fold([0].into(), |sums, (target, number)| {
        let values = target.map_or(0..=length * (length + 1) / 2, |target| target..=target);
        values.flat_map(|value| sums.iter().map(move |sum| sum + value * number)).collect()
    })
}

/// Every shading of `length` cells that adds up to `target`.
fn shadings(length: usize, target: Target) -> Vec<Shading> {
    let sum = |shading| (0..length).filter(|&at| has(shading, at)).map(|at| at + 1).sum::<usize>();
    (0..1 << length).filter(|&shading| target.is_none_or(|target| sum(shading) == target)).collect()
}

fn has(shading: Shading, at: usize) -> bool {
    shading >> at & 1 == 1
}

/// The shadings still possible: those of each row, then those of each column.
#[derive(Clone)]
struct State {
    height: usize,
    lines: Vec<Vec<Shading>>,
}

impl State {
    fn width(&self) -> usize {
        self.lines.len() - self.height
    }

    fn search(mut self, changed: Vec<usize>, found: &mut Vec<Answer>) {
        if !self.propagate(changed) {
            return;
        }
        let Some((row, col, likelier)) = self.surest_cell() else {
            let cells = |row: &Vec<_>| (0..self.width()).map(|col| has(row[0], col)).collect();
            return found.push(self.lines[..self.height].iter().map(cells).collect());
        };
        for is_shaded in [likelier, !likelier] {
            if found.len() < 2 {
                let mut next = self.clone();
                next.lines[row].retain(|&shading| has(shading, col) == is_shaded);
                next.search(vec![row], found);
            }
        }
    }

    /// Passes on what the `changed` lines settle. False if that leaves a line with no shading.
    fn propagate(&mut self, mut changed: Vec<usize>) -> bool {
        while let Some(line) = changed.pop() {
            let always = self.lines[line].iter().fold(Shading::MAX, |all, shading| all & shading);
            let ever = self.lines[line].iter().fold(0, |any, shading| any | shading);
            let (crossing, place) = match line.checked_sub(self.height) {
                None => (self.height..self.lines.len(), line),
                Some(col) => (0..self.height, col),
            };
            for (at, other) in crossing.enumerate().filter(|&(at, _)| !has(always ^ ever, at)) {
                let before = self.lines[other].len();
                self.lines[other].retain(|&shading| has(shading, place) == has(always, at));
                match self.lines[other].len() {
                    0 => return false,
                    after if after < before && !changed.contains(&other) => changed.push(other),
                    _ => {}
                }
            }
        }
        true
    }

    /// The open cell with the most uneven odds, as row and column, and whether they favour shading.
    fn surest_cell(&self) -> Option<(usize, usize, bool)> {
        let odds = |line: usize, at| {
            let shaded = self.lines[line].iter().filter(|&&shading| has(shading, at)).count();
            shaded as f64 / (self.lines[line].len() - shaded) as f64
        };
        let cells = (0..self.height).flat_map(|row| (0..self.width()).map(move |col| (row, col)));
        cells
            .map(|(row, col)| (row, col, (odds(row, col) * odds(self.height + col, row)).ln()))
            .filter(|(.., lean)| lean.is_finite())
            .max_by(|a, b| a.2.abs().total_cmp(&b.2.abs()))
            .map(|(row, col, lean)| (row, col, lean > 0.0))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    fn puzzle_of(grid: &Answer) -> Kakurasu {
        let (height, width) = (grid.len(), grid[0].len());
        let row =
            |row: usize| Some((0..width).filter(|&col| grid[row][col]).map(|col| col + 1).sum());
        let col =
            |col: usize| Some((0..height).filter(|&row| grid[row][col]).map(|row| row + 1).sum());
        Kakurasu::new((0..height).map(row).collect(), (0..width).map(col).collect()).unwrap()
    }

    #[test]
    fn counts_as_a_list_of_all_small_grids_does() {
        let mut counts = HashMap::new();
        for bits in 0..1 << 12 {
            let row = |row: usize| (0..4).map(|col| has(bits, 4 * row + col)).collect();
            let Kakurasu { rows, cols } = puzzle_of(&(0..3).map(row).collect());
            *counts.entry((rows, cols)).or_insert(0) += 1;
        }
        assert!(counts.values().any(|&count| count > 1));
        for (rows, cols) in counts.keys() {
            // The second passes the check of the two sums, and often has no solution.
            let shifted =
                vec![rows[0].map(|sum| sum + 2), rows[1].map(|sum| sum.saturating_sub(1)), rows[2]];
            for rows in [rows.clone(), shifted] {
                let count = counts.get(&(rows.clone(), cols.clone())).copied().unwrap_or(0);
                let puzzle = Kakurasu::new(rows, cols.clone()).unwrap();
                let found = puzzle.solve();
                assert_eq!(found.len(), count.min(2), "{puzzle:?}");
                assert!(found.iter().all(|grid| puzzle_of(grid) == puzzle));
            }
        }
    }

    #[test]
    fn a_hidden_target_allows_any_sum() {
        let grids = (0..1 << 9).map(|bits: Shading| -> Answer {
            (0..3).map(|row| (0..3).map(|col| has(bits, 3 * row + col)).collect()).collect()
        });
        let puzzles: Vec<Kakurasu> = grids.map(|grid| puzzle_of(&grid)).collect();
        let hide = |puzzle: &Kakurasu| Kakurasu {
            rows: vec![None, puzzle.rows[1], puzzle.rows[2]],
            cols: vec![puzzle.cols[0], puzzle.cols[1], None],
        };
        for hidden in puzzles.iter().map(hide) {
            let count = puzzles.iter().filter(|other| hide(other) == hidden).count();
            let found = hidden.solve();
            assert_eq!(found.len(), count.min(2), "{hidden:?}");
            assert!(found.iter().all(|grid| hide(&puzzle_of(grid)) == hidden));
        }
    }

    #[test]
    fn solves_the_largest_size() {
        let row = |row: usize| (0..MAX_SIDE).map(|col| (row * 7 + col * col) % 5 < 2).collect();
        let puzzle = puzzle_of(&(0..MAX_SIDE).map(row).collect());
        assert_eq!(puzzle_of(&puzzle.solve()[0]), puzzle);
    }
}
