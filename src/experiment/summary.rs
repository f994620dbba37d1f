//! The statistics of some runs.

use super::Run;
use crate::solver::Status;
use crate::stats::quantile;

pub struct Summary {
    pub runs: usize,
    pub solved: usize,
    pub fitness: Sample,
    /// A run that gave up counts with what it spent.
    pub evaluations: Sample,
    pub milliseconds: Sample,
}

impl Summary {
    pub(super) fn of<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Self {
        let runs: Vec<&Run> = runs.into_iter().collect();
        let sample = |measure: fn(&Run) -> f64| Sample::of(runs.iter().map(|run| measure(run)));
        Self {
            runs: runs.len(),
            solved: runs.iter().filter(|run| run.solution.status == Status::Solved).count(),
            fitness: sample(|run| run.fitness()),
            evaluations: sample(|run| run.solution.evaluations as f64),
            milliseconds: sample(|run| run.solution.elapsed.as_secs_f64() * 1e3),
        }
    }

    pub fn percent_solved(&self) -> f64 {
        100.0 * self.solved as f64 / self.runs as f64
    }
}

#[derive(Debug, PartialEq)]
pub struct Sample {
    pub mean: f64,
    /// The sample standard deviation; 0 for a single value.
    pub deviation: f64,
    pub median: f64,
    pub most: f64,
}

impl Sample {
    /// There must be a value.
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.collect();
        let count = values.len();
        let mean = values.iter().sum::<f64>() / count as f64;
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        Self {
            mean,
            deviation: (squares / (count - 1).max(1) as f64).sqrt(),
            median: quantile(&mut values, 0.5).unwrap_or_default(),
            most: quantile(&mut values, 1.0).unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn describes_a_sample() {
        let four = Sample::of([7.0, 1.0, 1.0, 1.0].into_iter());
        assert_eq!(four, Sample { mean: 2.5, deviation: 3.0, median: 1.0, most: 7.0 });
        let one = Sample::of([4.0].into_iter());
        assert_eq!(one, Sample { mean: 4.0, deviation: 0.0, median: 4.0, most: 4.0 });
    }
}
