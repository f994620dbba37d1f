//! Statistics that summarize many searches, such as the share that solved their board.
//!
//! A *search* is one solver's work on one board with one seed, and its cost is measured in
//! *evaluations*, the number of guesses that it scored. Searches of the same board are not
//! independent of each other. They are therefore kept together, and the confidence intervals
//! resample whole boards.

use lightup_core::stats::quantile;

use super::Search;
use super::statistics::{Estimate, ratio};

/// Searches, grouped by the board that they worked on.
#[derive(Clone)]
pub(super) struct SearchesByBoard<'a> {
    /// One slice for each board, which holds one search for each seed.
    pub boards: Vec<&'a [Search]>,
}

impl<'a> SearchesByBoard<'a> {
    /// Iterates over the searches of all the boards.
    pub fn iter(&self) -> impl Iterator<Item = &'a Search> {
        self.boards.iter().copied().flatten()
    }

    /// Returns only the boards on which at least one search made an evaluation.
    pub fn boards_with_evaluations(&self) -> Self {
        let mut boards = self.boards.clone();
        boards.retain(|searches| searches.iter().any(Search::has_evaluated));
        Self { boards }
    }

    /// Returns the mean, the median and so on of `measure` over the searches. Searches for which
    /// `measure` returns `None` are skipped, and the result is `None` if all are skipped.
    pub fn spread(&self, measure: impl Fn(&Search) -> Option<f64>) -> Option<Spread> {
        Spread::of(self.iter().filter_map(measure).collect())
    }

    /// Returns the expected running time (ERT): the evaluations of all searches, including the
    /// failed ones, divided by the number of successes. Boards that needed no evaluation are left
    /// out, and the result is `None` if no board is left.
    pub fn ert(&self) -> Option<Estimate> {
        let mut pairs = Vec::new();
        for searches in self.boards_with_evaluations().boards {
            let totals = BoardTotals::of(searches);
            pairs.push((totals.evaluations as f64, totals.successes as f64));
        }
        ratio(&pairs)
    }

    /// Returns the total time of all searches in milliseconds, divided by the number of successes.
    /// Returns `None` if there are no searches.
    pub fn ms_per_success(&self) -> Option<f64> {
        if self.iter().count() == 0 {
            return None;
        }
        let total_ms: f64 = self.iter().map(Search::milliseconds).sum();
        let successes = self.iter().filter(|search| search.is_solved).count();
        Some(total_ms / successes as f64)
    }

    /// Returns the percentage of the searches that meet `condition`, or `None` if there are no
    /// searches.
    pub fn percent_where(&self, condition: impl Fn(&Search) -> bool) -> Option<f64> {
        let total = self.iter().count();
        if total == 0 {
            return None;
        }
        let matching = self.iter().filter(|search| condition(search)).count();
        Some(100.0 * matching as f64 / total as f64)
    }

    /// Returns the percentage of the searches that solved their board, with its confidence
    /// interval. Unlike the ERT, this includes the boards that needed no evaluation.
    pub fn percent_solved(&self) -> Option<Estimate> {
        self.mean(|search| Some(search.percent_solved()))
    }

    /// Returns the mean of `measure` over the searches, with its confidence interval. Searches for
    /// which `measure` returns `None` are skipped, and the result is `None` if all are skipped.
    pub fn mean(&self, measure: impl Fn(&Search) -> Option<f64>) -> Option<Estimate> {
        let mut sums_and_counts = Vec::new();
        for searches in &self.boards {
            let mut sum = 0.0;
            let mut count = 0;
            for value in searches.iter().filter_map(&measure) {
                sum += value;
                count += 1;
            }
            if count > 0 {
                sums_and_counts.push((sum, f64::from(count)));
            }
        }
        ratio(&sums_and_counts)
    }
}

/// The totals over all the seeds with which one solver searched one board.
#[derive(Clone, Copy)]
pub(super) struct BoardTotals {
    pub evaluations: u64,
    /// The number of searches that solved the board.
    pub successes: usize,
}

impl BoardTotals {
    pub fn of(searches: &[Search]) -> Self {
        Self {
            evaluations: searches.iter().map(|search| search.outcome.charged_evaluations).sum(),
            successes: searches.iter().filter(|search| search.is_solved).count(),
        }
    }
}

/// The usual descriptive statistics of a list of numbers.
#[derive(Debug, PartialEq)]
pub struct Spread {
    pub mean: f64,
    /// The sample standard deviation, which is 0 for a single value.
    pub deviation: f64,
    pub median: f64,
    pub max: f64,
}

impl Spread {
    /// Returns the statistics of `values`, or `None` if there are no values.
    fn of(mut values: Vec<f64>) -> Option<Self> {
        let count = values.len();
        let mean = values.iter().sum::<f64>() / count as f64;
        let squared_errors: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        let variance = if count > 1 { squared_errors / (count - 1) as f64 } else { 0.0 };
        Some(Self {
            mean,
            deviation: variance.sqrt(),
            median: quantile(&mut values, 0.5)?,
            max: quantile(&mut values, 1.0)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spread_has_the_mean_deviation_median_and_maximum() {
        let spread = Spread::of(vec![7.0, 1.0, 1.0, 1.0]).unwrap();
        assert_eq!(spread, Spread { mean: 2.5, deviation: 3.0, median: 1.0, max: 7.0 });
    }

    #[test]
    fn a_single_value_has_a_deviation_of_zero() {
        let spread = Spread::of(vec![4.0]).unwrap();
        assert_eq!(spread, Spread { mean: 4.0, deviation: 0.0, median: 4.0, max: 4.0 });
    }
}
