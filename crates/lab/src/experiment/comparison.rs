//! Each setting over all the boards of a collection, tested against the first of its kind that searched.

use super::statistics::{Estimate, PairedTest, holm, wilcoxon};
use super::summary::{RunsByBoard, cost};
use super::{Results, Run, Variant};

/// A test shows a difference if its corrected p is below this.
pub(super) const SIGNIFICANCE: f64 = 0.05;
/// More than the log of any ratio of two running times.
const ONE_MORE_FAILURE: f64 = 1000.0;

/// How one setting fared on a collection of boards.
pub struct Standing<'a> {
    pub collection: &'a str,
    /// What tells it from the others of its family.
    pub name: String,
    pub percent_solved: f64,
    /// `None` if no board needed a search.
    pub ert: Option<Estimate>,
    /// Against the baseline, with Holm's correction. `None` if no board tells the two apart.
    pub test: Option<PairedTest>,
    is_baseline: bool,
    pub variant: &'a Variant,
    pub(super) boards: RunsByBoard<'a>,
}

/// What the test says of a setting.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Baseline,
    Better,
    Worse,
    NoDifferenceShown,
    NotTested,
}

impl Standing<'_> {
    pub(super) fn verdict(&self) -> Verdict {
        match self.test {
            None if self.is_baseline => Verdict::Baseline,
            None => Verdict::NotTested,
            Some(test) if test.p >= SIGNIFICANCE => Verdict::NoDifferenceShown,
            Some(test) if test.effect < 0.0 => Verdict::Better,
            Some(_) => Verdict::Worse,
        }
    }
}

impl Results {
    pub(super) fn families(&self) -> Vec<&str> {
        self.distinct(|group| (self.experiment.family)(&group.variant))
    }

    /// The settings of a family, each with its boards of every set.
    pub(super) fn members(&self, family: &str) -> Vec<(&Variant, RunsByBoard<'_>)> {
        let variants = self.distinct(|group| &group.variant).into_iter();
        let members = variants.filter(|variant| (self.experiment.family)(variant) == family);
        members
            .map(|variant| (variant, RunsByBoard(self.pool(|group| group.variant == *variant))))
            .collect()
    }

    /// What tells a setting from the others of its family, such as `gwo, population 5`.
    pub(super) fn name(&self, variant: &Variant) -> String {
        let varies = self.varies.filter(|_| !variant.value.is_empty());
        let value = varies.map(|varies| format!("{} {}", varies.to_lowercase(), variant.value));
        match ((self.experiment.family)(variant), value) {
            (family, Some(value)) if family == variant.series => value,
            ("", Some(_)) if self.varies == Some("solver") => {
                format!("{}, {}", variant.value, variant.series)
            }
            ("", Some(value)) => format!("{}, {value}", variant.series),
            _ => variant.series.clone(),
        }
    }

    /// Every setting, family by family. Call it on a part from [`Self::by_collection`].
    pub fn standings(&self) -> Vec<Standing<'_>> {
        self.families().into_iter().flat_map(|family| self.standings_in(family)).collect()
    }

    pub(super) fn standings_in(&self, family: &str) -> Vec<Standing<'_>> {
        let members = self.members(family);
        let first_that_searched =
            members.iter().position(|(_, boards)| boards.runs().any(Run::has_searched));
        let baseline = first_that_searched.unwrap_or(0);
        let mut standings = Vec::new();
        for (index, (variant, boards)) in members.iter().enumerate() {
            let is_baseline = index == baseline;
            standings.push(Standing {
                collection: &self.groups[0].collection,
                name: self.name(variant),
                percent_solved: boards.share(|run| run.is_solved).unwrap_or(0.0),
                ert: boards.ert(),
                test: if is_baseline { None } else { test(&members[baseline].1, boards) },
                is_baseline,
                variant,
                boards: boards.clone(),
            });
        }

        let tests: Vec<_> = standings.iter_mut().filter_map(|row| row.test.as_mut()).collect();
        let corrected = holm(&tests.iter().map(|test| test.p).collect::<Vec<_>>());
        for (test, p) in tests.into_iter().zip(corrected) {
            test.p = p;
        }
        standings
    }
}

/// Wilcoxon's test of two settings on the same boards.
fn test(baseline: &RunsByBoard<'_>, other: &RunsByBoard<'_>) -> Option<PairedTest> {
    let pairs = baseline.0.iter().zip(&other.0);
    let differences: Vec<f64> =
        pairs.filter_map(|(first, second)| difference(cost(first), cost(second))).collect();
    (!differences.is_empty()).then(|| wilcoxon(differences))
}

/// How much worse the second is on one board, given the evaluations and the successes of each. A
/// failure ranks behind every success. `None` if they solved as many, and either needed no search.
fn difference(first: (f64, f64), second: (f64, f64)) -> Option<f64> {
    let (evaluations, successes) = first;
    let (other_evaluations, other_successes) = second;
    (successes != other_successes || (evaluations > 0.0 && other_evaluations > 0.0)).then(|| {
        if successes == other_successes && successes > 0.0 {
            other_evaluations.ln() - evaluations.ln()
        } else {
            (successes - other_successes) * ONE_MORE_FAILURE
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quick_failure_ranks_behind_a_slow_success_and_ties_with_any_other_failure() {
        let effect = |boards: &[[(f64, f64); 2]]| {
            wilcoxon(boards.iter().filter_map(|&[first, second]| difference(first, second))).effect
        };
        let solves_more = [(10.0, 0.0), (1e6, 1.0)];
        let both_fail = [(10.0, 0.0), (20.0, 0.0)];
        let slower = [(10.0, 1.0), (1e6, 1.0)];
        assert_eq!(effect(&[solves_more, both_fail, both_fail]), -1.0);
        assert!(effect(&[solves_more, slower]) < 0.0 && effect(&[slower]) > 0.0);
    }
}
