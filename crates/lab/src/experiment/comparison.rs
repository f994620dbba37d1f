//! Tests which variants did better or worse than a baseline.
//!
//! A *variant* is a solver with particular options. An experiment divides its variants into
//! *families*, such as those with preprocessing and those without. The *baseline* of a family is
//! its first variant that made any evaluations (scored any guesses). Every other variant of the
//! family is compared with the baseline board by board, over one whole collection of boards.

use super::catalog::Families;
use super::statistics::{Estimate, PairedTest, holm, wilcoxon};
use super::summary::{BoardTotals, SearchesByBoard};
use super::{Results, Search, Variant, Varies};

/// A test shows a difference if its corrected p-value is below this level.
pub(super) const SIGNIFICANCE: f64 = 0.05;
/// How much one extra failure adds to the [`difference`] on a board. Differences in speed are
/// logarithms, which never get this large, so a failure always ranks as worse than a slow success.
const FAILURE_PENALTY: f64 = 1000.0;

/// A group of variants that are tested against each other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family<'a> {
    /// The only family of an experiment that does not divide its variants.
    All,
    /// The variants whose field `series` has this text.
    Series(&'a str),
    /// The variants whose field `value` has this text.
    Value(&'a str),
}

impl<'a> Family<'a> {
    /// Returns the family's name for titles and sentences, or `None` for [`Family::All`].
    pub fn name(self) -> Option<&'a str> {
        match self {
            Self::All => None,
            Self::Series(name) | Self::Value(name) => Some(name),
        }
    }
}

/// One variant of a family, with its searches on all the board sets.
pub(super) struct Member<'a> {
    pub variant: &'a Variant,
    pub searches: SearchesByBoard<'a>,
}

/// How well one variant did on one collection of boards.
pub struct Standing<'a> {
    pub collection: &'a str,
    /// The name that distinguishes the variant from the others in its family.
    pub name: String,
    pub percent_solved: f64,
    /// The expected running time in evaluations, or `None` if no board needed an evaluation.
    pub ert: Option<Estimate>,
    /// The test against the baseline, after Holm's correction. It is `None` for the baseline
    /// itself, and for a variant that cannot be compared with the baseline on any board.
    pub test: Option<PairedTest>,
    is_baseline: bool,
    pub variant: &'a Variant,
    pub(super) searches: SearchesByBoard<'a>,
}

/// How a variant compares with the baseline, according to its test.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    /// The variant is the baseline itself.
    Baseline,
    Better,
    Worse,
    NoDifferenceShown,
    NotTested,
}

impl Standing<'_> {
    pub(super) fn verdict(&self) -> Verdict {
        if self.is_baseline {
            return Verdict::Baseline;
        }
        let Some(test) = self.test else { return Verdict::NotTested };

        if test.p >= SIGNIFICANCE {
            Verdict::NoDifferenceShown
        } else if test.effect < 0.0 {
            Verdict::Better
        } else {
            Verdict::Worse
        }
    }
}

impl Results {
    pub(super) fn family_of<'a>(&self, variant: &'a Variant) -> Family<'a> {
        match self.experiment.families {
            Families::One => Family::All,
            Families::BySeries => Family::Series(&variant.series),
            Families::ByValue => Family::Value(&variant.value),
        }
    }

    /// Returns the experiment's families, in order of first appearance.
    pub(super) fn families(&self) -> Vec<Family<'_>> {
        self.distinct(|group| self.family_of(&group.variant))
    }

    /// Returns the variants of one family, each with its searches.
    pub(super) fn members(&self, family: Family<'_>) -> Vec<Member<'_>> {
        let mut members = Vec::new();
        for variant in self.distinct(|group| &group.variant) {
            if self.family_of(variant) == family {
                let searches = self.searches_where(|group| group.variant == *variant);
                members.push(Member { variant, searches });
            }
        }
        members
    }

    /// Returns the variants of all the families, one family after another.
    pub(super) fn all_members(&self) -> Vec<Member<'_>> {
        self.families().into_iter().flat_map(|family| self.members(family)).collect()
    }

    /// Returns a name that distinguishes a variant from the others in its family, such as
    /// `gwo, population 5`. The name leaves out the series or value that the whole family shares.
    pub(super) fn name_in_family(&self, variant: &Variant) -> String {
        let Variant { series, value, .. } = variant;
        let Some(heading) = self.varies.heading() else { return series.clone() };
        if value.is_empty() {
            return series.clone();
        }

        let labelled_value = format!("{} {value}", heading.to_lowercase());
        match self.family_of(variant) {
            Family::Series(_) => labelled_value,
            Family::Value(_) => series.clone(),
            // The value is a solver's name, which needs no label and reads best at the front.
            Family::All if self.varies == Varies::Solver => format!("{value}, {series}"),
            Family::All => format!("{series}, {labelled_value}"),
        }
    }

    /// Returns the standing of every variant, one family after another. The results must be those
    /// of a single collection, as [`Self::by_collection`] returns them.
    pub fn standings(&self) -> Vec<Standing<'_>> {
        self.families().into_iter().flat_map(|family| self.standings_in(family)).collect()
    }

    /// Returns the standing of each variant of one family, with its test against the baseline.
    pub(super) fn standings_in(&self, family: Family<'_>) -> Vec<Standing<'_>> {
        let members = self.members(family);
        // If no variant made an evaluation, the first variant is the baseline.
        let baseline_index = members
            .iter()
            .position(|member| member.searches.iter().any(Search::has_evaluated))
            .unwrap_or(0);

        let mut standings = Vec::new();
        for (index, Member { variant, searches }) in members.iter().enumerate() {
            let is_baseline = index == baseline_index;
            let baseline = &members[baseline_index].searches;
            standings.push(Standing {
                collection: self.collection(),
                name: self.name_in_family(variant),
                percent_solved: searches.percent_where(|search| search.is_solved).unwrap_or(0.0),
                ert: searches.ert(),
                test: if is_baseline { None } else { test_against(baseline, searches) },
                is_baseline,
                variant,
                searches: searches.clone(),
            });
        }
        correct_p_values(&mut standings);
        standings
    }
}

/// Applies Holm's correction to the tests of one family. Without it, the more variants a family
/// had, the more likely one of them would seem to differ by pure chance.
fn correct_p_values(standings: &mut [Standing<'_>]) {
    let tests: Vec<&mut PairedTest> =
        standings.iter_mut().filter_map(|standing| standing.test.as_mut()).collect();
    let p_values: Vec<f64> = tests.iter().map(|test| test.p).collect();
    for (test, corrected) in tests.into_iter().zip(holm(&p_values)) {
        test.p = corrected;
    }
}

/// Compares two variants on the same boards with Wilcoxon's test. A positive effect means that
/// `other` is worse. Returns `None` if the two cannot be compared on any board.
fn test_against(baseline: &SearchesByBoard<'_>, other: &SearchesByBoard<'_>) -> Option<PairedTest> {
    let mut differences = Vec::new();
    for (baseline_searches, other_searches) in baseline.boards.iter().zip(&other.boards) {
        let baseline_totals = BoardTotals::of(baseline_searches);
        let other_totals = BoardTotals::of(other_searches);
        if let Some(difference) = difference(baseline_totals, other_totals) {
            differences.push(difference);
        }
    }
    if differences.is_empty() { None } else { Some(wilcoxon(differences)) }
}

/// Returns how much worse `other` did than `baseline` on one board. The result is negative if
/// `other` did better, and `None` if the two cannot be compared.
///
/// The variant with more successes is better. If both have equally many successes, the variant with
/// fewer evaluations is better.
fn difference(baseline: BoardTotals, other: BoardTotals) -> Option<f64> {
    if baseline.successes != other.successes {
        let extra_failures = baseline.successes as f64 - other.successes as f64;
        return Some(extra_failures * FAILURE_PENALTY);
    }
    // A variant that made no evaluations, such as the exact solver, has no speed to compare.
    if baseline.evaluations == 0 || other.evaluations == 0 {
        return None;
    }
    // If both variants failed with every seed they tie, because failing faster is no merit.
    if baseline.successes == 0 {
        return Some(0.0);
    }
    Some((other.evaluations as f64).ln() - (baseline.evaluations as f64).ln())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solved_in(evaluations: u64) -> BoardTotals {
        BoardTotals { evaluations, successes: 1 }
    }

    fn failed_after(evaluations: u64) -> BoardTotals {
        BoardTotals { evaluations, successes: 0 }
    }

    #[test]
    fn a_slow_success_beats_a_quick_failure_and_two_failures_tie() {
        let only_other_solves = difference(failed_after(10), solved_in(1_000_000)).unwrap();
        let both_fail = difference(failed_after(10), failed_after(20)).unwrap();

        // An effect of -1 means that the other variant is better on every board that is not a tie.
        assert_eq!(wilcoxon([only_other_solves, both_fail, both_fail]).effect, -1.0);
    }

    #[test]
    fn one_more_success_outweighs_being_far_slower_on_another_board() {
        let only_other_solves = difference(failed_after(10), solved_in(1_000_000)).unwrap();
        let other_is_slower = difference(solved_in(10), solved_in(1_000_000)).unwrap();

        // A positive effect means that the other variant is worse than the baseline.
        assert!(wilcoxon([other_is_slower]).effect > 0.0);
        assert!(wilcoxon([only_other_solves, other_is_slower]).effect < 0.0);
    }
}
