//! The charts that show how searches progress, as the mean over many searches at each moment.
//!
//! A *search* is one variant's work on one board with one seed, and a *variant* is a solver with
//! particular options. Time is counted either in *evaluations* (scored guesses) or in *epochs* (the
//! rounds in which an optimizer moves all its guesses). A guess's score is its *fitness*, and lower
//! is better.

use lightup_core::Solver;

use crate::experiment::comparison::Family;
use crate::experiment::figure::{Axis, DataPoint, Figure, Scale, Series};
use crate::experiment::{Results, Search, Variant};

/// The x axis is logarithmic. A curve has this many points from one power of ten to the next.
const POINTS_PER_DECADE: u32 = 12;

impl Results {
    /// Returns a chart of the best fitness in each epoch of the first stage of the solver `thesis`.
    /// It covers one series, and has a line for each value of the varied setting.
    pub(super) fn stage_one_curves(&self, series: &str) -> Figure {
        let ran_stage_one = |search: &Search| !search.alpha_fitness().is_empty();

        let mut lines = Vec::new();
        for value in self.distinct(|group| self.chart_value(group)) {
            let mut searches: Vec<&Search> = self.searches_at(series, value).iter().collect();
            searches.retain(|search| ran_stage_one(search));
            let last_epochs = searches.iter().map(|search| search.alpha_fitness().len() - 1);
            let Some(last_epoch) = last_epochs.max() else { continue };

            let label = match self.varies.heading() {
                Some(heading) => format!("{heading}: {value}"),
                None => value.into(),
            };
            let points = mean_curve(&searches, last_epoch as u64, stage_one_fitness);
            lines.push(Series { label, points });
        }

        let title = "Stage one of the thesis's pack";
        let is_plotted = |_: &Variant, search: &Search| ran_stage_one(search);
        Figure {
            x: time_axis("Epoch"),
            y: linear_axis("Mean fitness of the alpha"),
            lines,
            ..self.captioned_figure("convergence", title, Family::Series(series), is_plotted)
        }
    }

    /// Returns a chart of the percentage of searches that had solved their board after a given
    /// number of evaluations. Each line ends at the percentage that the tables show as "Solved".
    pub(super) fn success_curves(&self, family: Family<'_>) -> Figure {
        let is_plotted = |_: &Variant, _: &Search| true;
        let percent_solved_after = |search: &Search, evaluations| {
            if search.evaluations() <= evaluations { search.percent_solved() } else { 0.0 }
        };

        let title = "Solved within so many evaluations";
        Figure {
            x: time_axis("Evaluations"),
            y: linear_axis("Solved (%)"),
            lines: self.variant_curves(
                family,
                is_plotted,
                Search::evaluations,
                percent_solved_after,
            ),
            ..self.captioned_figure("convergence", title, family, is_plotted)
        }
    }

    /// Returns a chart of the mean best fitness after each epoch.
    pub(super) fn fitness_curves(&self, family: Family<'_>) -> Figure {
        // The solver `thesis` has its own fitness function, so it is left out of a chart that shows
        // other solvers.
        let is_thesis = |variant: &Variant| variant.options.solver == Solver::Thesis;
        let all_are_thesis = self.groups.iter().all(|group| is_thesis(&group.variant));
        let is_plotted = |variant: &Variant, search: &Search| {
            search.has_evaluated() && (all_are_thesis || !is_thesis(variant))
        };
        let lines = self.variant_curves(
            family,
            is_plotted,
            Search::last_improving_epoch,
            Search::fitness_after_epochs,
        );

        // The step `encircle` scores cells as well as clues, so its fitness starts higher.
        let any_encircles = self.groups.iter().any(|group| group.variant.options.encircles());
        let y_label = if any_encircles {
            "Mean best fitness (encircle also counts cells)"
        } else {
            "Mean best fitness (lower is better)"
        };
        Figure {
            x: time_axis("Epoch, counted through all restarts"),
            y: linear_axis(y_label),
            lines,
            ..self.captioned_figure(
                "best-fitness",
                "Best fitness against epoch",
                family,
                is_plotted,
            )
        }
    }

    /// Returns a line for each variant of one family, except for variants that made no evaluations.
    ///
    /// - `is_plotted` selects the searches that a line averages.
    /// - `end_of` returns the x at which a search ends. All lines run up to the latest end.
    /// - `y_at` returns a search's y value at a given x.
    fn variant_curves(
        &self,
        family: Family<'_>,
        is_plotted: impl Fn(&Variant, &Search) -> bool,
        end_of: fn(&Search) -> u64,
        y_at: impl Fn(&Search, u64) -> f64,
    ) -> Vec<Series> {
        let mut members = self.members(family);
        members.retain(|member| {
            let mut searches = member.searches.iter();
            searches.any(|search| is_plotted(member.variant, search) && search.has_evaluated())
        });
        let all_searches = members.iter().flat_map(|member| member.searches.iter());
        let last_x = all_searches.map(end_of).max().unwrap_or(0);

        let mut lines = Vec::new();
        for member in &members {
            let plotted: Vec<&Search> = member
                .searches
                .iter()
                .filter(|search| is_plotted(member.variant, search))
                .collect();
            let points = mean_curve(&plotted, last_x, &y_at);
            lines.push(Series { label: self.name_in_family(member.variant), points });
        }
        lines
    }
}

fn time_axis(label: &str) -> Axis {
    Axis { label: label.into(), scale: Scale::Logarithmic }
}

fn linear_axis(label: &str) -> Axis {
    Axis { label: label.into(), scale: Scale::Linear }
}

/// Returns the best fitness that a search had after this epoch of its first stage. If the stage had
/// already ended by then, its final fitness is returned.
fn stage_one_fitness(search: &Search, epoch: u64) -> f64 {
    let by_epoch = search.alpha_fitness();
    let index = usize::min(epoch as usize, by_epoch.len() - 1);
    by_epoch[index].into()
}

/// Returns a curve from x = 1 to `last_x`. Its height at each x is the mean of `y_at` over the
/// searches.
fn mean_curve(
    searches: &[&Search],
    last_x: u64,
    y_at: impl Fn(&Search, u64) -> f64,
) -> Vec<DataPoint> {
    let mut points = Vec::new();
    for x in log_spaced(last_x) {
        let sum: f64 = searches.iter().map(|search| y_at(search, x)).sum();
        points.push(DataPoint { x: x as f64, y: sum / searches.len() as f64, interval: None });
    }
    points
}

/// Returns whole numbers from 1 to `last` that are evenly spaced on a logarithmic axis.
fn log_spaced(last: u64) -> Vec<u64> {
    let mut numbers = Vec::new();
    for step in 0.. {
        let exponent = f64::from(step) / f64::from(POINTS_PER_DECADE);
        let number = 10_f64.powf(exponent).round() as u64;
        if number >= last {
            break;
        }
        numbers.push(number);
    }
    numbers.push(last.max(1));
    // The first few steps are less than 1 apart, and round to the same numbers.
    numbers.dedup();
    numbers
}
