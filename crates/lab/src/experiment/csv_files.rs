//! The two CSV files of an experiment.
//!
//! The first file has a row for each *search*, which is one solver's work on one board with one
//! seed. The second has each search's *curve*: its best fitness against the number of evaluations
//! (scored guesses) so far. That file is laid out for IOHanalyzer, a web tool that analyses
//! optimizers. IOHanalyzer needs all the curves of one solver on one board set to be sampled at the
//! same evaluation counts. Such a list of counts is called a *grid* here.

use csv::Writer;
use lightup_core::text::spreadsheet_text;
use lightup_core::{SolvedBy, Status};
use serde::Serialize;

use super::{Group, Results, Search};

/// In the curves file, a search seems to end at the next count of the grid. This is the largest
/// fraction by which that rounding may increase the total evaluations of the searches.
const MAX_GRID_ERROR: f64 = 0.03;
/// Before the first search ends, each count of the grid is this many times the previous count.
const EARLY_GRID_FACTOR: u64 = 4;

const CURVE_HEADINGS: [&str; 6] =
    ["evaluations", "best_fitness", "function", "algorithm", "dimension", "run"];

/// One search, as a row of the CSV file or a dictionary in Python. The field names are the columns.
#[derive(Serialize)]
pub struct SearchRow<'a> {
    experiment: &'a str,
    /// The name of the board set.
    set: &'a str,
    /// The board's number in its board set, counted from 1.
    board: usize,
    /// The name of the solver's line in the charts.
    series: &'a str,
    /// The value of the thing that the experiment varies, such as the size of the population.
    value: &'a str,
    seed: u64,
    status: &'a str,
    solved_by: Option<SolvedBy>,
    fitness: Option<f64>,
    evaluations: u64,
    /// The duration of the search in microseconds.
    solve_us: u128,
    /// The solver's flags without their leading dashes, which a spreadsheet would read as a
    /// formula.
    solver_flags: String,
    game_id: &'a str,
    /// The command that repeats the search, or "none:" and the reason why there is no such command.
    command: String,
}

impl Results {
    /// Returns a row for each search.
    pub fn rows(&self) -> Vec<SearchRow<'_>> {
        let mut rows = Vec::new();
        for group in &self.groups {
            let flags = group.variant.options.flags().join(" ");
            for search in group.boards.iter().flatten() {
                let game_id = &search.board.game_id;
                let command = match group.variant.why_not_repeatable(search.is_solved) {
                    Some(reason) => format!("none: {reason}"),
                    None => format!("lightup-bot solve {game_id} --seed={} {flags}", search.seed),
                };
                rows.push(SearchRow {
                    experiment: self.experiment.name,
                    set: &group.set,
                    board: search.board.number,
                    series: &group.variant.series,
                    value: &group.variant.value,
                    seed: search.seed,
                    status: status_text(search),
                    solved_by: search.outcome.solved_by,
                    fitness: search.fitness(),
                    evaluations: search.evaluations(),
                    solve_us: search.outcome.elapsed.as_micros(),
                    solver_flags: flags.replace("--", ""),
                    game_id,
                    command,
                });
            }
        }
        rows
    }

    /// Returns the CSV file that has a row for each search.
    pub(super) fn searches_csv(&self) -> Vec<u8> {
        csv_in_memory(|csv| {
            for row in self.rows() {
                // The user chose these names, so a spreadsheet must not run them as formulas.
                let set = spreadsheet_text(row.set);
                let series = spreadsheet_text(row.series);
                let value = spreadsheet_text(row.value);
                csv.serialize(SearchRow { set: &set, series: &series, value: &value, ..row })?;
            }
            Ok(())
        })
    }

    /// Returns the CSV file of curves for IOHanalyzer.
    pub(super) fn curves_csv(&self) -> Vec<u8> {
        csv_in_memory(|csv| {
            csv.write_record(CURVE_HEADINGS)?;
            for group in &self.groups {
                write_curves(csv, group)?;
            }
            Ok(())
        })
    }
}

fn status_text(search: &Search) -> &'static str {
    match search.outcome.status {
        Status::Solved if search.is_solved => "solved",
        // The solver claimed an answer, but the rule checker rejected it.
        Status::Solved => "wrong_answer",
        Status::Unsolvable => "unsolvable",
        Status::GaveUp => "gave_up",
    }
}

/// Calls `write` with a CSV writer, and returns the bytes that it wrote.
fn csv_in_memory(write: impl FnOnce(&mut Writer<Vec<u8>>) -> csv::Result<()>) -> Vec<u8> {
    let mut csv = Writer::from_writer(Vec::new());
    write(&mut csv).expect("every row has the same columns");
    csv.into_inner().expect("writing to a vector cannot fail")
}

/// Writes the curves of one solver on one board set, with the columns of [`CURVE_HEADINGS`].
fn write_curves(csv: &mut Writer<Vec<u8>>, group: &Group) -> csv::Result<()> {
    let searches: Vec<&Search> = group.boards.iter().flatten().collect();
    let function = spreadsheet_text(&group.set);
    let algorithm = spreadsheet_text(&group.variant.label());
    let dimension = searches.iter().map(|search| search.board.cell_count()).max().unwrap_or(0);
    let grid = choose_grid(&end_counts(&searches));

    for (index, search) in searches.iter().enumerate() {
        if !search.has_evaluated() {
            continue;
        }
        let run = index + 1;
        for &evaluations in &grid {
            let best_fitness = search.fitness_after_evaluations(evaluations);
            csv.serialize((evaluations, best_fitness, &function, &algorithm, dimension, run))?;
        }
    }
    Ok(())
}

/// Returns the evaluation counts that the grid has to match closely: the count at which each
/// successful search ended, and that of the longest search.
///
/// The other failed searches do not matter, because IOHanalyzer treats every failed search as if it
/// had lasted until the end of the grid.
fn end_counts(searches: &[&Search]) -> Vec<u64> {
    let solved = searches.iter().filter(|search| search.is_solved);
    let mut ends: Vec<u64> = solved.map(|search| search.evaluations()).collect();

    let longest = searches.iter().max_by_key(|search| search.evaluations());
    if let Some(longest) = longest
        && !longest.is_solved
    {
        ends.push(longest.evaluations());
    }
    ends
}

/// Returns a short, ascending list of evaluation counts, such that each of the `ends` is equal to
/// one of them or only a little below it. A short grid keeps the curves file small.
fn choose_grid(ends: &[u64]) -> Vec<u64> {
    let points = merge_close_ends(ends);
    let Some(first_point) = points.first() else { return Vec::new() };

    // The curves also need a few counts before the first search ends, to show how they begin.
    let mut grid = Vec::new();
    let mut early_count = 1;
    while early_count < first_point.evaluations {
        grid.push(early_count);
        early_count *= EARLY_GRID_FACTOR;
    }
    grid.extend(points.iter().map(|point| point.evaluations));

    // IOHanalyzer fails on a grid that has only one count.
    if grid == [1] { vec![0, 1] } else { grid }
}

/// One count of a grid.
struct GridPoint {
    evaluations: u64,
    /// The number of searches whose end is rounded up to this count.
    searches: u64,
}

/// Starts with a grid point for each distinct end, and then merges points into the next higher
/// point, the cheapest merge first, for as long as the total error stays within [`MAX_GRID_ERROR`].
fn merge_close_ends(ends: &[u64]) -> Vec<GridPoint> {
    let mut ends: Vec<u64> = ends.iter().copied().filter(|&end| end > 0).collect();
    ends.sort_unstable();
    let mut points: Vec<GridPoint> = ends
        .chunk_by(|one, other| one == other)
        .map(|equal| GridPoint { evaluations: equal[0], searches: equal.len() as u64 })
        .collect();

    let mut error_left = MAX_GRID_ERROR * ends.iter().sum::<u64>() as f64;
    while let Some(merge) = cheapest_merge(&points) {
        if merge.error as f64 > error_left {
            break;
        }
        error_left -= merge.error as f64;
        points[merge.index + 1].searches += points[merge.index].searches;
        points.remove(merge.index);
    }
    points
}

/// A possible merge of the grid point at `index` into the next higher point.
struct Merge {
    index: usize,
    /// The number of evaluations that the merge would add to the searches, in total.
    error: u64,
}

/// Returns the merge with the smallest error, or `None` if there are fewer than two points.
fn cheapest_merge(points: &[GridPoint]) -> Option<Merge> {
    let merges = points.windows(2).enumerate().map(|(index, pair)| {
        let (lower, higher) = (&pair[0], &pair[1]);
        Merge { index, error: lower.searches * (higher.evaluations - lower.evaluations) }
    });
    merges.min_by_key(|merge| merge.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_grid_adds_at_most_three_percent_to_the_evaluations() {
        // These 500 searches end after 20 to 125,020 evaluations, and most of them end early.
        let ends: Vec<u64> = (1..=500_u64).map(|number| number.pow(3) / 1000 + 20).collect();

        let grid = choose_grid(&ends);
        assert!(grid.len() < 60, "{grid:?}");
        assert_eq!(grid[0], 1);

        let round_up = |end: &u64| grid.iter().find(|count| *count >= end).unwrap();
        let rounded_total: u64 = ends.iter().map(round_up).sum();
        let true_total: u64 = ends.iter().sum();
        assert!(rounded_total as f64 <= 1.03 * true_total as f64);
    }

    #[test]
    fn a_grid_has_two_counts_even_if_every_search_ends_at_its_first_evaluation() {
        assert_eq!(choose_grid(&[1, 1]), [0, 1]);
    }
}
