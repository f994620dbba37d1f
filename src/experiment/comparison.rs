//! Each setting over all its boards, tested against the first of its kind.

use super::statistics::{holm, wilcoxon};
use super::summary::{RunsByBoard, cost};
use super::tables::{self, Table};
use super::{Experiment, Results, Run, Variant};

impl Results {
    /// The settings that are compared with one another share this name.
    pub(super) fn family<'a>(&self, variant: &'a Variant) -> &'a str {
        match self.experiment {
            Experiment::Rivals | Experiment::Tuning => &variant.value,
            experiment if experiment.is_published() => &variant.series,
            _ => "",
        }
    }

    /// The settings of a family, each with its boards of every set.
    pub(super) fn members(&self, family: &str) -> Vec<(&Variant, RunsByBoard<'_>)> {
        let variants = self.distinct(|group| &group.variant).into_iter();
        let members = variants.filter(|variant| self.family(variant) == family);
        members.map(|it| (it, RunsByBoard(self.pool(|group| group.variant == *it)))).collect()
    }

    pub fn comparison(&self) -> Table {
        let names = self.headings();
        let numbers =
            ["No search", "Searched", "Solved", "ERT", "95% interval", "p (Holm)", "Effect"];
        let mut rows = Vec::new();
        for family in self.distinct(|group| self.family(&group.variant)) {
            let members = self.members(family);
            let tested = members.iter().skip(1).map(|(_, boards)| {
                let differences = differences(&members[0].1, boards);
                (!differences.is_empty()).then(|| wilcoxon(differences))
            });
            let tests: Vec<_> = [None].into_iter().chain(tested).collect();
            let p_values: Vec<f64> = tests.iter().flatten().map(|test| test.p).collect();
            let mut corrected = holm(&p_values).into_iter();
            for ((variant, boards), test) in members.iter().zip(tests) {
                let (searched, ert) = (boards.searched(), boards.ert());
                let p = test.as_ref().and_then(|_| corrected.next());
                let mut row = vec![variant.series.clone(), variant.value.clone()];
                row.truncate(names.len());
                row.extend([
                    (boards.0.len() - searched.0.len()).to_string(),
                    searched.0.len().to_string(),
                    tables::cell(searched.percent_solved(), |it| format!("{:.1}%", it.value)),
                    tables::cell(ert, |it| tables::number(it.value)),
                    tables::cell(ert, tables::interval),
                    tables::cell(p, |p| {
                        if p < 0.001 { "under 0.001".into() } else { format!("{p:.3}") }
                    }),
                    tables::cell(test, |test| format!("{:+.2}", test.effect)),
                ]);
                rows.push(row);
            }
        }
        Table::new(&names, &numbers, rows)
    }
}

/// For each board that both searched, the log of the ratio of their running times. A board that was
/// never solved counts as half solved once.
fn differences(baseline: &RunsByBoard<'_>, other: &RunsByBoard<'_>) -> Vec<f64> {
    let time = |runs: &[Run]| cost(runs).0 / cost(runs).1.max(0.5);
    let times = baseline.0.iter().zip(&other.0).map(|(one, other)| (time(one), time(other)));
    times
        .filter(|&(one, other)| one > 0.0 && other > 0.0)
        .map(|(one, other)| other.ln() - one.ln())
        .collect()
}
