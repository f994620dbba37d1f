//! Solves a Kakurasu puzzle by constraint propagation and backtracking.
//!
//! A "line" is a row or a column, and a "shading" is a choice of shaded cells within one line. The
//! cells of a line are worth 1, 2, 3 and so on, and its shaded cells must add up to the line's
//! target.
//!
//! Each line keeps the list of shadings that meet its target. If all of them agree about a cell,
//! that cell is settled, and the line that crosses there drops its shadings that disagree. When
//! nothing more can be settled, the search guesses the cell whose value is most nearly certain, and
//! backtracks if necessary.

use super::{Answer, Kakurasu, Target};

/// The search stops at two solutions, which is enough to show that a solution is not unique.
const MAX_SOLUTIONS: usize = 2;

/// The shaded cells of one line, as a bit set. Bit `i` is the cell that is worth `i + 1`.
type Shading = u16;

/// Returns whether the cell at `index` is shaded in `shading`.
fn is_shaded(shading: Shading, index: usize) -> bool {
    (shading >> index) & 1 == 1
}

/// Returns all shadings of a line of `length` cells that add up to `target`, or simply all shadings
/// if the target is hidden.
fn shadings_for(length: usize, target: Target) -> Vec<Shading> {
    let all_shadings = 0..1 << length;
    let Some(target) = target else { return all_shadings.collect() };
    let sum_of = |shading: Shading| -> usize {
        (0..length).filter(|&index| is_shaded(shading, index)).map(|index| index + 1).sum()
    };
    all_shadings.filter(|&shading| sum_of(shading) == target).collect()
}

/// The shadings that are still possible for each line.
#[derive(Clone)]
pub(super) struct Candidates {
    /// The number of rows.
    height: usize,
    /// One list for each row, followed by one for each column. Column `c` has the index
    /// `height + c`.
    lines: Vec<Vec<Shading>>,
}

/// An unsettled cell, and the value to try first for it.
struct Guess {
    row: usize,
    col: usize,
    is_likely_shaded: bool,
}

impl Candidates {
    /// Lists the shadings of every line of a puzzle. Returns `None` if some line cannot meet its
    /// target.
    pub fn new(puzzle: &Kakurasu) -> Option<Self> {
        let (height, width) = (puzzle.rows.len(), puzzle.cols.len());
        let rows = puzzle.rows.iter().map(|&target| shadings_for(width, target));
        let cols = puzzle.cols.iter().map(|&target| shadings_for(height, target));
        let lines: Vec<Vec<Shading>> = rows.chain(cols).collect();
        if lines.iter().any(Vec::is_empty) { None } else { Some(Self { height, lines }) }
    }

    /// Returns the puzzle's solutions, but no more than [`MAX_SOLUTIONS`].
    pub fn find_solutions(self) -> Vec<Answer> {
        let all_lines = (0..self.lines.len()).collect();
        let mut solutions = Vec::new();
        self.search(all_lines, &mut solutions);
        solutions
    }

    fn width(&self) -> usize {
        self.lines.len() - self.height
    }

    /// Adds the solutions that these candidates allow to `solutions`, until there are enough.
    /// `changed_lines` are the indexes of the lines whose effect on other lines is not yet applied.
    fn search(mut self, changed_lines: Vec<usize>, solutions: &mut Vec<Answer>) {
        if !self.propagate(changed_lines) {
            return;
        }
        let Some(Guess { row, col, is_likely_shaded }) = self.best_guess() else {
            solutions.push(self.to_answer());
            return;
        };
        for shade in [is_likely_shaded, !is_likely_shaded] {
            if solutions.len() < MAX_SOLUTIONS {
                let mut branch = self.clone();
                branch.lines[row].retain(|&shading| is_shaded(shading, col) == shade);
                branch.search(vec![row], solutions);
            }
        }
    }

    /// Applies the settled cells of each changed line to the lines that cross it, and repeats this
    /// until nothing changes. Returns `false` if a line is left with no shading, so that there is
    /// no solution.
    fn propagate(&mut self, mut changed_lines: Vec<usize>) -> bool {
        while let Some(line) = changed_lines.pop() {
            let mut shaded_in_all = Shading::MAX;
            let mut shaded_in_any = 0;
            for shading in &self.lines[line] {
                shaded_in_all &= shading;
                shaded_in_any |= shading;
            }

            // A row crosses every column, and a column every row. The shared cell has the same
            // index in all the crossing lines.
            let (crossing_lines, index_in_crossing) = if line < self.height {
                (self.height..self.lines.len(), line)
            } else {
                (0..self.height, line - self.height)
            };

            for (index, crossing) in crossing_lines.enumerate() {
                let must_be_shaded = is_shaded(shaded_in_all, index);
                let must_be_unshaded = !is_shaded(shaded_in_any, index);
                if !must_be_shaded && !must_be_unshaded {
                    continue;
                }

                let shadings = &mut self.lines[crossing];
                let count_before = shadings.len();
                shadings.retain(|&shading| is_shaded(shading, index_in_crossing) == must_be_shaded);
                if shadings.is_empty() {
                    return false;
                }
                if shadings.len() < count_before && !changed_lines.contains(&crossing) {
                    changed_lines.push(crossing);
                }
            }
        }
        true
    }

    /// Returns the unsettled cell whose odds of being shaded are furthest from even, or `None` if
    /// all cells are settled. In a tie, the last cell in reading order wins.
    fn best_guess(&self) -> Option<Guess> {
        let mut best = None;
        let mut best_certainty = 0.0;
        for row in 0..self.height {
            for col in 0..self.width() {
                let odds =
                    self.odds_of_shaded(row, col) * self.odds_of_shaded(self.height + col, row);
                // The logarithm is 0 for even odds, positive if shading is likelier, and infinite
                // for a settled cell.
                let log_odds = odds.ln();
                let certainty = log_odds.abs();
                if certainty.is_finite() && certainty >= best_certainty {
                    best = Some(Guess { row, col, is_likely_shaded: log_odds > 0.0 });
                    best_certainty = certainty;
                }
            }
        }
        best
    }

    /// Returns the number of a line's shadings that shade the cell at `index`, divided by the
    /// number that do not.
    fn odds_of_shaded(&self, line: usize, index: usize) -> f64 {
        let shadings = &self.lines[line];
        let shaded = shadings.iter().filter(|&&shading| is_shaded(shading, index)).count();
        let unshaded = shadings.len() - shaded;
        shaded as f64 / unshaded as f64
    }

    /// Returns the solved grid. All cells must be settled, so that each row has exactly one shading
    /// left.
    fn to_answer(&self) -> Answer {
        let mut answer = Vec::new();
        for row in &self.lines[..self.height] {
            let shading = row[0];
            answer.push((0..self.width()).map(|col| is_shaded(shading, col)).collect());
        }
        answer
    }
}
