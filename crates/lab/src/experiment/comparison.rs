//! Each setting over all the boards of a collection, tested against the first of its kind that searched.

use lightup_core::Solver;

use super::statistics::{Estimate, holm, wilcoxon};
use super::summary::{RunsByBoard, cost};
use super::tables::{self, Table};
use super::{Results, Run, Variant};

/// More than the log of any ratio of two running times.
const ONE_MORE_FAILURE: f64 = 1000.0;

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
        let value =
            self.varies.map(|varies| format!("{} {}", varies.to_lowercase(), variant.value));
        match ((self.experiment.family)(variant), value) {
            (family, Some(value)) if family == variant.series => value,
            ("", Some(value)) => format!("{}, {value}", variant.series),
            _ => variant.series.clone(),
        }
    }

    pub fn comparison(&self) -> Table {
        let names = [vec!["Boards"], self.headings()].concat();
        let numbers = [
            "No search",
            "Searched",
            "No move",
            "Solved",
            "ERT",
            "95% interval",
            "ms a success",
            "p (Holm)",
            "Effect",
        ];
        let mut rows = Vec::new();
        for part in self.by_collection() {
            rows.extend(part.families().into_iter().flat_map(|family| part.rows(family)));
        }
        Table::new(&names, &numbers, rows)
    }

    fn rows(&self, family: &str) -> Vec<Vec<String>> {
        let members = self.members(family);
        let has_searched =
            |(_, boards): &(_, RunsByBoard<'_>)| boards.runs().any(Run::has_searched);
        let baseline = members.iter().position(has_searched).unwrap_or(0);
        let tested = members.iter().enumerate().map(|(index, (_, boards))| {
            let pairs = members[baseline].1.0.iter().zip(&boards.0).filter(|_| index != baseline);
            let differences: Vec<f64> =
                pairs.filter_map(|(first, this)| difference(cost(first), cost(this))).collect();
            (!differences.is_empty()).then(|| wilcoxon(differences))
        });
        let tests: Vec<_> = tested.collect();
        let p_values: Vec<f64> = tests.iter().flatten().map(|test| test.p).collect();
        let mut corrected = holm(&p_values).into_iter();
        let rows = members.iter().zip(tests).map(|((variant, boards), test)| {
            let searched = boards.searched();
            let ert = boards.ert();
            let p = test.as_ref().and_then(|_| corrected.next());
            let unmoved = searched.share(|run| !run.has_moved);
            let mut row = vec![self.groups[0].collection.clone(), variant.series.clone()];
            row.extend(self.varies.map(|_| variant.value.clone()));
            row.extend([
                (boards.0.len() - searched.0.len()).to_string(),
                searched.0.len().to_string(),
                tables::cell(unmoved, percent),
                tables::cell(boards.percent_solved(), |solved| percent(solved.value)),
                tables::cell(ert, |ert| tables::number(ert.value)),
                tables::cell(ert, tables::interval),
                tables::cell(searched.ms_per_success(), tables::milliseconds),
                tables::cell(
                    p,
                    |p| if p < 0.001 { "under 0.001".into() } else { format!("{p:.3}") },
                ),
                tables::cell(test, |test| format!("{:+.2}", test.effect)),
            ]);
            row
        });
        rows.collect()
    }

    /// What the experiment found: a sentence for each collection and family, the clear ones first.
    pub fn finding(&self) -> String {
        let mut findings = Vec::new();
        for part in self.by_collection() {
            for family in part.families() {
                findings.extend(part.extremes(family));
                findings.extend(part.gap_in_solving(family).map(|sentence| (true, sentence)));
            }
        }
        if findings.is_empty() {
            return "No optimizer ran, and each setting solved the same share of its runs.".into();
        }
        findings.sort_by_key(|(is_clear, _)| !is_clear);
        findings.into_iter().map(|(_, sentence)| sentence).collect::<Vec<_>>().join(" ")
    }

    /// A family's best setting against the worst that is clearly worse, and whether there is one.
    fn extremes(&self, family: &str) -> Option<(bool, String)> {
        let members = self.members(family);
        let mut ranked: Vec<_> = members
            .iter()
            .filter_map(|(variant, boards)| Some((self.name(variant), boards.ert()?)))
            .collect();
        ranked.sort_by(|(_, one), (_, other)| one.value.total_cmp(&other.value));
        let (best, low) = ranked.first()?;
        let lowest = tables::number(low.value);
        let highest = tables::number(ranked.last()?.1.value);
        let is_worse = |ert: &Estimate| ert.low > low.high || ert.value.is_infinite();
        let worse = ranked.iter().rfind(|(_, ert)| is_worse(ert) && low.value.is_finite());
        let leader = format!("“{best}” needed the fewest evaluations for a success ({lowest})");
        let clause = match worse {
            Some((worst, high)) if high.value.is_infinite() => {
                format!("{leader}, and “{worst}” had no success")
            }
            Some((worst, high)) => format!(
                "{leader}, and “{worst}” {} times as many ({})",
                tables::number(high.value / low.value),
                tables::number(high.value)
            ),
            None if low.value.is_infinite() => "no search found an answer".into(),
            None if lowest == highest => format!("a success took {lowest} evaluations"),
            None => format!(
                "a success took {lowest} to {highest} evaluations, and the settings' intervals overlap"
            ),
        };
        Some((worse.is_some(), self.sentence(family, &clause)))
    }

    /// A setting with no evaluations has no ERT, so its family is also told by the runs solved.
    fn gap_in_solving(&self, family: &str) -> Option<String> {
        let members = self.members(family);
        members.iter().find(|(_, boards)| !boards.runs().any(Run::has_searched))?;
        let mut ranked: Vec<_> = members
            .iter()
            .filter_map(|(variant, boards)| {
                Some((self.name(variant), boards.percent_solved()?.value))
            })
            .collect();
        ranked.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        let [(best, most), .., (worst, least)] = &ranked[..] else { return None };
        let clause = format!(
            "“{best}” solved {} of the runs, and “{worst}” {}",
            percent(*most),
            percent(*least)
        );
        (most > least).then(|| self.sentence(family, &clause))
    }

    fn sentence(&self, family: &str, clause: &str) -> String {
        let place = format!("On the boards of “{}” {family}", self.groups[0].collection);
        format!("{}, {clause}.", place.trim_end())
    }

    /// Says so if preprocessing or a random start ended most runs, so that they measured little.
    pub fn warning(&self) -> Option<String> {
        if self.groups.iter().any(|group| !group.variant.options.preprocess) {
            return None;
        }
        let searching =
            RunsByBoard(self.pool(|group| group.variant.options.solver != Solver::Exact));
        let runs = searching.runs().count();
        let unmoved = searching.runs().filter(|run| !run.has_moved).count();
        (2 * unmoved > runs).then(|| {
            format!(
                "{unmoved} of {runs} runs ended before any wolf moved, so the settings had little to act \
                 on. Add --no-preprocess to measure the search."
            )
        })
    }
}

fn percent(share: f64) -> String {
    format!("{share:.1}%")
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
