//! Checks the Kakurasu solver against exhaustive lists of small grids.
//!
//! A puzzle gives a target sum for each row and column. A shaded cell adds its column's number to
//! its row's sum, and its row's number to its column's sum. The solver returns at most two
//! solutions.

use std::collections::HashMap;

use super::*;

/// Returns the puzzle that `grid` is a solution of.
fn puzzle_of(grid: &Answer) -> Kakurasu {
    let mut row_sums = vec![0; grid.len()];
    let mut col_sums = vec![0; grid[0].len()];
    for (row, cells) in grid.iter().enumerate() {
        for (col, &is_shaded) in cells.iter().enumerate() {
            if is_shaded {
                row_sums[row] += col + 1;
                col_sums[col] += row + 1;
            }
        }
    }
    let row_targets = row_sums.into_iter().map(Some).collect();
    let col_targets = col_sums.into_iter().map(Some).collect();
    Kakurasu::new(row_targets, col_targets).unwrap()
}

/// Returns every possible way to shade a grid of this size.
fn all_grids(width: usize, height: usize) -> Vec<Answer> {
    let cell_count = width * height;
    let mut grids = Vec::new();
    // Each bit of `bits` says whether one cell is shaded.
    for bits in 0..1u32 << cell_count {
        let cells: Vec<bool> = (0..cell_count).map(|cell| (bits >> cell) & 1 == 1).collect();
        grids.push(cells.chunks(width).map(|row| row.to_vec()).collect());
    }
    grids
}

#[test]
fn finds_as_many_solutions_as_trying_every_grid_does() {
    // Count the true solutions of every solvable puzzle with 4 columns and 3 rows.
    let mut solution_counts = HashMap::new();
    for grid in all_grids(4, 3) {
        let Kakurasu { rows, cols } = puzzle_of(&grid);
        *solution_counts.entry((rows, cols)).or_insert(0) += 1;
    }
    assert!(solution_counts.values().any(|&count| count > 1), "no puzzle has several solutions");

    for (rows, cols) in solution_counts.keys() {
        // Also try the puzzle with two targets changed, which often makes it unsolvable. Adding 2
        // to row 1 and taking 1 from row 2 keeps the weighted total, so the solver's quick check
        // cannot notice.
        let changed_rows =
            vec![rows[0].map(|sum| sum + 2), rows[1].map(|sum| sum.saturating_sub(1)), rows[2]];
        for rows in [rows.clone(), changed_rows] {
            let true_count =
                solution_counts.get(&(rows.clone(), cols.clone())).copied().unwrap_or(0);
            let puzzle = Kakurasu::new(rows, cols.clone()).unwrap();
            let solutions = puzzle.solve();
            assert_eq!(solutions.len(), true_count.min(2), "{puzzle:?}");
            assert!(solutions.iter().all(|grid| puzzle_of(grid) == puzzle));
        }
    }
}

/// Returns the puzzle of a 3x3 `grid`, with the targets of the first row and the last column
/// hidden.
fn puzzle_with_hidden_targets(grid: &Answer) -> Kakurasu {
    let mut puzzle = puzzle_of(grid);
    puzzle.rows[0] = None;
    puzzle.cols[2] = None;
    puzzle
}

#[test]
fn a_hidden_target_allows_any_sum() {
    let puzzles: Vec<Kakurasu> = all_grids(3, 3).iter().map(puzzle_with_hidden_targets).collect();
    for puzzle in &puzzles {
        // Every grid that leads to the same puzzle is one of its solutions.
        let true_count = puzzles.iter().filter(|&other| other == puzzle).count();
        let solutions = puzzle.solve();
        assert_eq!(solutions.len(), true_count.min(2), "{puzzle:?}");
        assert!(solutions.iter().all(|grid| puzzle_with_hidden_targets(grid) == *puzzle));
    }
}

#[test]
fn solves_a_puzzle_of_the_largest_size() {
    // The formula is arbitrary. It only has to shade the grid irregularly.
    let is_shaded = |row: usize, col: usize| (row * 7 + col * col) % 5 < 2;
    let mut grid = Vec::new();
    for row in 0..MAX_SIDE {
        grid.push((0..MAX_SIDE).map(|col| is_shaded(row, col)).collect());
    }

    let puzzle = puzzle_of(&grid);
    let solution = &puzzle.solve()[0];
    assert_eq!(puzzle_of(solution), puzzle);
}
