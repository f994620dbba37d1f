//! Decides which charts each experiment has, and computes their data as [`Figure`]s. The module
//! `charts` then draws them.
//!
//! `measures` builds the charts that show one number for each variant (a solver with particular
//! options), such as its success rate. `curves` builds the charts that show how the searches
//! progress over time. `caption` writes the file name, the title and the subtitles of both kinds.
//!
//! A *family* is a group of variants that are compared with each other, and a *collection* is all
//! the boards from one source. The ERT is the expected running time.

mod caption;
mod curves;
mod measures;

use measures::{ERT, FITNESS, SOLVED};

use super::comparison::Family;
use super::figure::Figure;
use super::summary::SearchesByBoard;
use super::{Group, Results, Varies};

/// Returns the charts for an experiment that repeats one from the original thesis.
pub(super) fn for_thesis(results: &Results) -> Vec<Figure> {
    let mut figures = vec![results.measure_by_value(&SOLVED), results.measure_by_value(&FITNESS)];
    for series in results.distinct(|group| &group.variant.series) {
        figures.push(results.stage_one_curves(series));
    }
    figures
}

/// Returns the charts for an experiment that tries several values of one setting.
pub(super) fn for_sweep(results: &Results) -> Vec<Figure> {
    vec![
        results.measure_by_value(&SOLVED),
        results.measure_by_value(&ERT),
        results.success_curves(Family::All),
        results.fitness_curves(Family::All),
    ]
}

/// Returns the charts for an experiment that compares different solvers, with three for each
/// family.
pub(super) fn for_contest(results: &Results) -> Vec<Figure> {
    let mut figures = Vec::new();
    for family in results.families() {
        figures.push(results.measure_by_variant(&ERT, family));
        figures.push(results.success_curves(family));
        figures.push(results.fitness_curves(family));
    }
    figures
}

/// Returns the charts for a comparison from Python. There is no chart of fitness by epoch, because
/// a user's function has its own loop and does not report epochs.
pub(super) fn for_python(results: &Results) -> Vec<Figure> {
    vec![
        results.measure_by_variant(&SOLVED, Family::All),
        results.measure_by_variant(&ERT, Family::All),
        results.success_curves(Family::All),
    ]
}

impl Results {
    /// Returns the experiment's charts for every collection. Charts with no data are left out.
    pub fn figures(&self) -> Vec<Figure> {
        let mut figures: Vec<Figure> = Vec::new();
        for (index, results) in self.by_collection().iter().enumerate() {
            for mut figure in (self.experiment.figures)(results) {
                figure.lines.retain(|line| !line.points.is_empty());
                if figure.lines.is_empty() {
                    continue;
                }

                // An earlier collection may have a chart of the same kind, with the same file name.
                if figures.iter().any(|earlier| earlier.name == figure.name) {
                    figure.name += &format!("-boards-{}", index + 1);
                }
                figures.extend(figure.split_to_fit());
            }
        }
        figures
    }

    /// Returns the value under which a chart shows a group of searches. That is the value of the
    /// varied setting, or the name of the board set if the experiment varies no setting.
    fn chart_value<'a>(&self, group: &'a Group) -> &'a str {
        if self.varies == Varies::Nothing { &group.set } else { &group.variant.value }
    }

    /// Returns the searches that belong to one series and have one [`Self::chart_value`].
    fn searches_at(&self, series: &str, value: &str) -> SearchesByBoard<'_> {
        self.searches_where(|group| {
            group.variant.series == series && self.chart_value(group) == value
        })
    }
}
