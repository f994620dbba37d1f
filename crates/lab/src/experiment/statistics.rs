//! Bootstrap intervals, and paired tests.

use lightup_core::stats::quantile;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

const RESAMPLES: usize = 2_000;
/// Up to this many pairs, a p-value is exact.
const MAX_EXACT: usize = 50;

/// A value with its 95% interval.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// The sum of the first parts over that of the second, with a percentile bootstrap over the pairs.
pub fn ratio(pairs: &[(f64, f64)]) -> Option<Estimate> {
    fn of<'a>(pairs: impl Iterator<Item = &'a (f64, f64)>) -> f64 {
        let (above, below) = pairs.fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        above / below
    }
    pairs.first()?;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let resample = |_| of(pairs.iter().filter_map(|_| pairs.choose(&mut rng)));
    let mut values: Vec<f64> = (0..RESAMPLES).map(resample).collect();
    let (low, high) = (quantile(&mut values, 0.025)?, quantile(&mut values, 0.975)?);
    Some(Estimate { value: of(pairs.iter()), low, high })
}

#[derive(Clone, Copy)]
pub struct PairedTest {
    /// Two-sided.
    pub p: f64,
    /// The rank-biserial correlation: 1 if every difference is positive, and -1 if none is.
    pub effect: f64,
}

/// Wilcoxon's signed-rank test. Zeros are left out, and ties share their mean rank.
pub fn wilcoxon(differences: impl IntoIterator<Item = f64>) -> PairedTest {
    let mut differences: Vec<f64> = differences.into_iter().filter(|&it| it != 0.0).collect();
    differences.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    // Doubled, so that a mean rank is whole.
    let mut ranks: Vec<usize> = Vec::new();
    for ties in differences.chunk_by(|a, b| a.abs() == b.abs()) {
        ranks.extend(std::iter::repeat_n(2 * ranks.len() + ties.len() + 1, ties.len()));
    }
    let total: usize = ranks.iter().sum();
    let positive: usize =
        ranks.iter().zip(&differences).filter(|it| *it.1 > 0.0).map(|it| it.0).sum();
    let excess = 2.0 * positive as f64 - total as f64;
    let p = if ranks.len() <= MAX_EXACT {
        2.0 * chance_of_at_most(&ranks, positive.min(total - positive))
    } else {
        let squares: f64 = ranks.iter().map(|&rank| (rank as f64).powi(2)).sum();
        libm::erfc(excess.abs() / (2.0 * squares).sqrt())
    };
    PairedTest { p: p.min(1.0), effect: excess / total.max(1) as f64 }
}

/// The chance that a random subset of `ranks` adds up to `most` or less.
fn chance_of_at_most(ranks: &[usize], most: usize) -> f64 {
    let mut chances = vec![0.0; most + 1];
    chances[0] = 1.0;
    for &rank in ranks {
        for sum in (0..=most).rev() {
            let with = sum.checked_sub(rank).map_or(0.0, |rest| chances[rest]);
            chances[sum] = (chances[sum] + with) / 2.0;
        }
    }
    chances.iter().sum()
}

/// The smallest p that one of so many `tests` can have after Holm's correction, with so many pairs.
pub fn smallest_p(pairs: usize, tests: usize) -> f64 {
    2.0 * 0.5_f64.powf(pairs as f64) * tests as f64
}

/// Holm's correction of a family of p-values.
pub fn holm(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut corrected, mut highest) = (values.to_vec(), 0.0_f64);
    for (rank, index) in order.into_iter().enumerate() {
        highest = highest.max(values[index] * (values.len() - rank) as f64);
        corrected[index] = highest.min(1.0);
    }
    corrected
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(count: i32, modulus: i32, shift: f64) -> Vec<f64> {
        (0..count).map(|index| f64::from(index * 7 % modulus) - shift).collect()
    }

    /// The values are those of `scipy.stats.wilcoxon` and `rankdata` in SciPy 1.17.1.
    #[test]
    fn wilcoxon_agrees_with_scipy() {
        for (differences, p, effect) in [
            (series(20, 23, 6.25), 7.29560852e-03, 0.6666667),
            (series(13, 9, 2.0), 3.17382812e-02, 0.6923077),
            (series(200, 31, 12.0), 1.92749423e-05, 0.3536347),
        ] {
            let test = wilcoxon(differences);
            assert!((test.p / p - 1.0).abs() < 1e-6, "{} is not {p}", test.p);
            assert!((test.effect - effect).abs() < 1e-6, "{} is not {effect}", test.effect);
        }
        assert_eq!((wilcoxon([0.0]).p, wilcoxon([]).effect), (1.0, 0.0));
    }

    /// The interval is that of `scipy.stats.bootstrap`: paired, percentile, 200,000 resamples.
    #[test]
    fn the_bootstrap_agrees_with_scipy() {
        let pairs: Vec<_> = series(60, 101, 0.0).into_iter().zip(series(60, 4, 0.0)).collect();
        let Estimate { value, low, high } = ratio(&pairs).unwrap();
        for (ours, theirs) in [(value, 32.18), (low, 25.26), (high, 41.45)] {
            assert!((ours / theirs - 1.0).abs() < 0.02, "{ours} is not {theirs}");
        }
        assert_eq!(ratio(&[(5.0, 0.0)]).unwrap().low, f64::INFINITY);
    }

    #[test]
    fn holm_steps_down() {
        assert_eq!(holm(&[0.25, 0.0625, 0.1875, 0.75]), [0.5625, 0.25, 0.5625, 0.75]);
    }
}
