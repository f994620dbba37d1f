//! The charts that show one statistic, such as the success rate, with its confidence interval.
//!
//! A *variant* is a solver with particular options. Its *series* names its line in a chart, and its
//! *value* is what the experiment varies, such as the size of the population. A *search* is one
//! variant's work on one board with one seed.

use crate::experiment::comparison::{Family, Member};
use crate::experiment::figure::{Axis, DataPoint, Figure, Scale, Series};
use crate::experiment::statistics::Estimate;
use crate::experiment::summary::SearchesByBoard;
use crate::experiment::{Results, Search, Variant, Varies};

/// The x axis is logarithmic if its largest value is more than this many times its smallest.
const RATIO_FOR_LOG_SCALE: f64 = 50.0;

/// A statistic that a chart can show on its y axis.
pub(super) struct Measure {
    /// The word that identifies the statistic in the chart's file name.
    name: &'static str,
    title: &'static str,
    axis_label: &'static str,
    scale: Scale,
    /// The function that computes the statistic. It returns `None` if no search contributes to it.
    estimate: fn(&SearchesByBoard<'_>) -> Option<Estimate>,
    /// The function that says whether a search contributes to the statistic.
    includes: fn(&Search) -> bool,
}

pub(super) const SOLVED: Measure = Measure {
    name: "solved",
    title: "Share solved",
    axis_label: "Solved (%)",
    scale: Scale::Linear,
    estimate: |searches| searches.percent_solved(),
    includes: |_| true,
};
pub(super) const ERT: Measure = Measure {
    name: "evaluations",
    title: "Expected running time",
    axis_label: "ERT in evaluations (lower is better)",
    scale: Scale::Logarithmic,
    estimate: |searches| searches.ert(),
    includes: Search::has_evaluated,
};
pub(super) const FITNESS: Measure = Measure {
    name: "fitness",
    title: "Final fitness",
    axis_label: "Mean final fitness",
    scale: Scale::Linear,
    estimate: |searches| searches.mean(Search::fitness),
    includes: |search| search.fitness().is_some(),
};

impl Measure {
    fn axis(&self) -> Axis {
        Axis { label: format!("{}, with 95% interval", self.axis_label), scale: self.scale }
    }

    /// Returns the point at `x` that shows this statistic for `searches`, or `None` if none of them
    /// contributes to it.
    fn point(&self, x: f64, searches: &SearchesByBoard<'_>) -> Option<DataPoint> {
        let Estimate { value, low, high } = (self.estimate)(searches)?;
        Some(DataPoint { x, y: value, interval: Some([low, high]) })
    }
}

impl Results {
    /// Returns a chart of `measure` against the values of the varied setting, with a line for each
    /// series. If the experiment varies no setting, the x axis shows the levels of the boards.
    pub(super) fn measure_by_value(&self, measure: &Measure) -> Figure {
        let x_label = self.varies.heading().unwrap_or("Level");
        let title = format!("{} by {}", measure.title, x_label.to_lowercase());
        let is_plotted = |_: &Variant, search: &Search| (measure.includes)(search);
        let mut figure = self.captioned_figure(measure.name, &title, Family::All, is_plotted);
        figure.x.label = x_label.into();
        figure.y = measure.axis();

        // Numbers go on a numeric axis. Any other values become categories, at x = 0, 1, 2 and so
        // on.
        let values = self.distinct(|group| self.chart_value(group));
        let x_positions: Vec<f64> = if let Some(numbers) = self.values_as_numbers(&values) {
            figure.x.scale = scale_for(&numbers);
            numbers
        } else {
            figure.categories = values.iter().map(|&value| value.into()).collect();
            (0..values.len()).map(|index| index as f64).collect()
        };

        for series in self.distinct(|group| &group.variant.series) {
            let mut points = Vec::new();
            for (value, &x) in values.iter().zip(&x_positions) {
                points.extend(measure.point(x, &self.searches_at(series, value)));
            }
            points.sort_by(|one, other| one.x.total_cmp(&other.x));
            figure.lines.push(Series { label: series.clone(), points });
        }
        figure
    }

    /// Parses the `values` for a numeric x axis. Returns `None` if such an axis does not suit them,
    /// because they are names of board sets, there is only one, or any of them is not a number.
    fn values_as_numbers(&self, values: &[&str]) -> Option<Vec<f64>> {
        if self.varies == Varies::Nothing || values.len() < 2 {
            return None;
        }

        let mut numbers = Vec::new();
        for value in values {
            let number: f64 = value.parse().ok()?;
            if !number.is_finite() {
                return None;
            }
            numbers.push(number);
        }
        Some(numbers)
    }

    /// Returns a chart of `measure` that has a category for each variant of one family.
    pub(super) fn measure_by_variant(&self, measure: &Measure, family: Family<'_>) -> Figure {
        let is_plotted = |_: &Variant, search: &Search| (measure.includes)(search);
        let mut figure = self.captioned_figure(measure.name, measure.title, family, is_plotted);
        figure.y = measure.axis();

        let mut points = Vec::new();
        for Member { variant, searches } in self.members(family) {
            let category_index = figure.categories.len();
            if let Some(point) = measure.point(category_index as f64, &searches) {
                figure.categories.push(self.name_in_family(variant));
                points.push(point);
            }
        }
        figure.lines.push(Series { label: String::new(), points });
        figure
    }
}

/// Returns a logarithmic scale if the numbers are all positive and span a wide range.
fn scale_for(numbers: &[f64]) -> Scale {
    let smallest = numbers.iter().copied().fold(f64::INFINITY, f64::min);
    let largest = numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if smallest > 0.0 && largest > RATIO_FOR_LOG_SCALE * smallest {
        Scale::Logarithmic
    } else {
        Scale::Linear
    }
}
