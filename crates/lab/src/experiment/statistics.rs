//! The statistical methods that the experiments use. Nothing here is specific to the puzzle.
//!
//! [`ratio`] estimates a ratio and its confidence interval. [`wilcoxon`] tests whether paired
//! measurements differ, and [`holm`] corrects the p-values when several such tests are made.

use lightup_core::stats::quantile;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

/// The number of random resamples from which a bootstrap interval is computed.
const RESAMPLES: usize = 2_000;
/// Wilcoxon's test computes an exact p-value for up to this many pairs. For more pairs it uses the
/// normal approximation.
const MAX_PAIRS_FOR_EXACT_P: usize = 50;

/// An estimated value, and the two ends of its 95% confidence interval.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// Takes pairs of `(numerator, denominator)`, and returns the sum of the numerators divided by the
/// sum of the denominators. Returns `None` if there are no pairs.
///
/// The interval is a percentile bootstrap: the ratio is computed again for many random resamples of
/// the pairs, and the interval holds the middle 95% of those ratios.
pub fn ratio(pairs: &[(f64, f64)]) -> Option<Estimate> {
    if pairs.is_empty() {
        return None;
    }

    // The seed is fixed, so that the same data always get the same interval.
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut resample = pairs.to_vec();
    let mut ratios = Vec::with_capacity(RESAMPLES);
    for _ in 0..RESAMPLES {
        for pair in &mut resample {
            *pair = *pairs.choose(&mut rng)?;
        }
        ratios.push(ratio_of_sums(&resample));
    }

    Some(Estimate {
        value: ratio_of_sums(pairs),
        low: quantile(&mut ratios, 0.025)?,
        high: quantile(&mut ratios, 0.975)?,
    })
}

fn ratio_of_sums(pairs: &[(f64, f64)]) -> f64 {
    let mut numerator_sum = 0.0;
    let mut denominator_sum = 0.0;
    for (numerator, denominator) in pairs {
        numerator_sum += numerator;
        denominator_sum += denominator;
    }
    numerator_sum / denominator_sum
}

/// The result of a test on the differences between paired measurements.
#[derive(Clone, Copy)]
pub struct PairedTest {
    /// The two-sided p-value.
    pub p: f64,
    /// The effect size, as a rank-biserial correlation. It ranges from -1, if all the differences
    /// are negative, to 1, if they are all positive.
    pub effect: f64,
}

/// Runs Wilcoxon's signed-rank test, which asks whether the differences are centred on zero.
///
/// The test ranks the differences by their absolute size, and compares the rank sum of the positive
/// differences with that of the negative ones. Differences of exactly zero are ignored.
pub fn wilcoxon(differences: impl IntoIterator<Item = f64>) -> PairedTest {
    let mut differences: Vec<f64> =
        differences.into_iter().filter(|&difference| difference != 0.0).collect();
    differences.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    let ranks = doubled_ranks(&differences);

    let mut positive_sum = 0;
    let mut negative_sum = 0;
    for (&difference, &rank) in differences.iter().zip(&ranks) {
        if difference > 0.0 {
            positive_sum += rank;
        } else {
            negative_sum += rank;
        }
    }
    let imbalance = positive_sum as f64 - negative_sum as f64;

    let p = if ranks.len() <= MAX_PAIRS_FOR_EXACT_P {
        // The probability of one tail is doubled, because the test is two-sided.
        2.0 * chance_of_sum_at_most(&ranks, usize::min(positive_sum, negative_sum))
    } else {
        // With random signs, the imbalance is close to normally distributed with this variance.
        let variance: f64 = ranks.iter().map(|&rank| (rank as f64).powi(2)).sum();
        libm::erfc(imbalance.abs() / (2.0 * variance).sqrt())
    };
    let total = positive_sum + negative_sum;
    let effect = if total == 0 { 0.0 } else { imbalance / total as f64 };
    PairedTest { p: p.min(1.0), effect }
}

/// Returns twice the rank of each difference. The differences must be sorted by absolute size.
///
/// Tied differences share the mean of their ranks, which may end in a half. Doubling keeps every
/// rank a whole number, and does not change the result of the test.
fn doubled_ranks(sorted_differences: &[f64]) -> Vec<usize> {
    let mut ranks = Vec::new();
    for ties in sorted_differences.chunk_by(|a, b| a.abs() == b.abs()) {
        let first_rank = ranks.len() + 1;
        let last_rank = ranks.len() + ties.len();
        let doubled_mean = first_rank + last_rank;
        ranks.extend(std::iter::repeat_n(doubled_mean, ties.len()));
    }
    ranks
}

/// Returns the probability that a random subset of `ranks` adds up to `limit` or less, if a fair
/// coin decides for each rank whether it is in the subset.
fn chance_of_sum_at_most(ranks: &[usize], limit: usize) -> f64 {
    // `chances[sum]` is the probability that the ranks chosen so far add up to exactly `sum`.
    let mut chances = vec![0.0; limit + 1];
    chances[0] = 1.0;
    for &rank in ranks {
        // The loop runs downwards, so that `chances[sum - rank]` does not include this rank yet.
        for sum in (0..=limit).rev() {
            let if_left_out = chances[sum];
            let if_chosen = if sum >= rank { chances[sum - rank] } else { 0.0 };
            chances[sum] = (if_left_out + if_chosen) / 2.0;
        }
    }
    chances.iter().sum()
}

/// Returns the lowest p-value that Wilcoxon's test can produce from this many `pairs`, after Holm's
/// correction for this many `tests`.
pub fn smallest_p(pairs: usize, tests: usize) -> f64 {
    // The p-value is lowest if all the differences are positive, or if all are negative.
    let chance_of_equal_signs = 2.0 * 0.5_f64.powf(pairs as f64);
    chance_of_equal_signs * tests as f64
}

/// Applies Holm's correction to the p-values of several tests, and returns them in the same order.
///
/// With n tests, the lowest p-value is multiplied by n, the next lowest by n - 1, and so on. Each
/// corrected value is then raised to at least the previous one, and is capped at 1.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut lowest_first: Vec<usize> = (0..p_values.len()).collect();
    lowest_first.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));

    let mut corrected = p_values.to_vec();
    let mut highest_so_far = 0.0_f64;
    for (rank, index) in lowest_first.into_iter().enumerate() {
        let multiplier = (p_values.len() - rank) as f64;
        highest_so_far = highest_so_far.max(p_values[index] * multiplier);
        corrected[index] = highest_so_far.min(1.0);
    }
    corrected
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns `count` scattered numbers, from a formula that is easy to repeat in Python.
    fn sample(count: i32, modulus: i32, shift: f64) -> Vec<f64> {
        (0..count).map(|index| f64::from(index * 7 % modulus) - shift).collect()
    }

    /// The expected values come from `scipy.stats.wilcoxon` and `rankdata` in SciPy 1.17.1.
    #[test]
    fn wilcoxon_agrees_with_scipy() {
        let without_ties = sample(20, 23, 6.25);
        let with_ties_and_zeros = sample(13, 9, 2.0);
        let too_many_for_an_exact_p = sample(200, 31, 12.0);
        for (differences, expected) in [
            (without_ties, PairedTest { p: 7.29560852e-03, effect: 0.6666667 }),
            (with_ties_and_zeros, PairedTest { p: 3.17382812e-02, effect: 0.6923077 }),
            (too_many_for_an_exact_p, PairedTest { p: 1.92749423e-05, effect: 0.3536347 }),
        ] {
            let PairedTest { p, effect } = wilcoxon(differences);
            assert!((p / expected.p - 1.0).abs() < 1e-6, "{p} is not {}", expected.p);
            assert!((effect - expected.effect).abs() < 1e-6, "{effect} is not {}", expected.effect);
        }
    }

    #[test]
    fn wilcoxon_finds_nothing_if_there_are_no_differences() {
        assert_eq!(wilcoxon([0.0]).p, 1.0);
        assert_eq!(wilcoxon([]).effect, 0.0);
    }

    /// The expected values come from `scipy.stats.bootstrap`, with paired samples, the percentile
    /// method and 200,000 resamples. Both bootstraps are random, so they may differ by 2%.
    #[test]
    fn the_bootstrap_agrees_with_scipy() {
        let numerators = sample(60, 101, 0.0);
        let denominators = sample(60, 4, 0.0);
        let pairs: Vec<_> = numerators.into_iter().zip(denominators).collect();

        let Estimate { value, low, high } = ratio(&pairs).unwrap();
        for (ours, scipy) in [(value, 32.18), (low, 25.26), (high, 41.45)] {
            assert!((ours / scipy - 1.0).abs() < 0.02, "{ours} is not {scipy}");
        }
    }

    #[test]
    fn a_ratio_with_a_zero_denominator_is_infinite() {
        assert_eq!(ratio(&[(5.0, 0.0)]).unwrap().low, f64::INFINITY);
    }

    #[test]
    fn holm_scales_each_p_value_by_its_rank_and_keeps_their_order() {
        // From lowest to highest, these are multiplied by 4, 3, 2 and 1. That turns 0.25 into 0.5,
        // which is then raised to 0.5625, the corrected value of the next lower p-value.
        let p_values = [0.25, 0.0625, 0.1875, 0.75];
        assert_eq!(holm(&p_values), [0.5625, 0.25, 0.5625, 0.75]);
    }
}
