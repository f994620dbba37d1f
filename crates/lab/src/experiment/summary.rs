//! The statistics of some runs.

use lightup_core::stats::quantile;

use super::Run;
use super::statistics::{Estimate, ratio};

/// Some boards, each with its runs.
#[derive(Clone)]
pub(super) struct RunsByBoard<'a>(pub Vec<&'a [Run]>);

impl<'a> RunsByBoard<'a> {
    pub fn runs(&self) -> impl Iterator<Item = &'a Run> {
        self.0.iter().copied().flatten()
    }

    /// Without the boards on which no optimizer ran.
    pub fn searched(&self) -> Self {
        Self(self.0.iter().copied().filter(|runs| runs.iter().any(Run::has_searched)).collect())
    }

    /// `None` if no run has this measure.
    pub fn sample(&self, measure: impl Fn(&Run) -> Option<f64>) -> Option<Spread> {
        Spread::of(self.runs().filter_map(measure))
    }

    /// The expected running time: the evaluations of all runs, failed ones too, for each success.
    pub fn ert(&self) -> Option<Estimate> {
        ratio(&self.searched().0.into_iter().map(cost).collect::<Vec<_>>())
    }

    /// The milliseconds of all runs, for each success.
    pub fn ms_per_success(&self) -> Option<f64> {
        let all: f64 = self.runs().map(Run::milliseconds).sum();
        self.runs().next().map(|_| all / self.runs().filter(|run| run.is_solved).count() as f64)
    }

    /// The percentage of the runs that pass a test.
    pub fn share(&self, test: impl Fn(&Run) -> bool) -> Option<f64> {
        let passed = self.runs().filter(|run| test(run)).count();
        self.runs().next().map(|_| 100.0 * passed as f64 / self.runs().count() as f64)
    }

    /// Of all the runs, also those that needed no search.
    pub fn percent_solved(&self) -> Option<Estimate> {
        self.mean(|run| Some(run.percent_solved()))
    }

    pub fn mean(&self, measure: impl Fn(&Run) -> Option<f64>) -> Option<Estimate> {
        let sums = self.0.iter().map(|runs| {
            runs.iter().filter_map(&measure).fold((0.0, 0.0), |sum, it| (sum.0 + it, sum.1 + 1.0))
        });
        ratio(&sums.filter(|sum| sum.1 > 0.0).collect::<Vec<_>>())
    }
}

/// The evaluations and the successes of one board's runs.
pub(super) fn cost(runs: &[Run]) -> (f64, f64) {
    let evaluations: u64 = runs.iter().map(|run| run.outcome.charged).sum();
    (evaluations as f64, runs.iter().filter(|run| run.is_solved).count() as f64)
}

#[derive(Debug, PartialEq)]
pub struct Spread {
    pub mean: f64,
    /// The sample standard deviation; 0 for a single value.
    pub deviation: f64,
    pub median: f64,
    pub most: f64,
}

impl Spread {
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.collect();
        let count = values.len();
        let mean = values.iter().sum::<f64>() / count as f64;
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        Some(Self {
            mean,
            deviation: (squares / (count.max(2) - 1) as f64).sqrt(),
            median: quantile(&mut values, 0.5)?,
            most: quantile(&mut values, 1.0)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn describes_a_sample() {
        let four = Spread::of([7.0, 1.0, 1.0, 1.0].into_iter()).unwrap();
        assert_eq!(four, Spread { mean: 2.5, deviation: 3.0, median: 1.0, most: 7.0 });
        let one = Spread::of([4.0].into_iter()).unwrap();
        assert_eq!(one, Spread { mean: 4.0, deviation: 0.0, median: 4.0, most: 4.0 });
    }
}
