//! What the charts of an experiment show. Drawing them is the report's job.

use super::summary::Summary;
use super::{Experiment, Group, Results, Run};
use crate::solver::Status;

/// A line chart.
pub struct Figure {
    /// A file name, without its extension.
    pub name: String,
    pub title: String,
    pub x_label: &'static str,
    pub y_label: &'static str,
    /// Places on the x axis and their labels, from left to right. They span all points.
    pub ticks: Vec<(f64, String)>,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub label: String,
    pub points: Vec<(f64, f64)>,
}

/// Curves have a logarithmic x axis, with this many points from one power of ten to the next.
const POINTS_PER_DECADE: u32 = 12;

impl Results<'_> {
    pub fn figures(&self) -> Vec<Figure> {
        let solved = || self.sweep("solved", "Boards solved (%)", Summary::percent_solved);
        match self.experiment {
            Experiment::Compare => vec![self.solved_by_effort()],
            Experiment::Restarts => {
                vec![
                    solved(),
                    self.sweep("evaluations", "Mean evaluations", |it| it.evaluations.mean),
                ]
            }
            _ => {
                let fitness = self.sweep("fitness", "Mean final fitness", |it| it.fitness.mean);
                let curves = self.distinct(series).into_iter().map(|it| self.convergence(it));
                [solved(), fitness].into_iter().chain(curves).collect()
            }
        }
    }

    /// What stands on the x axis for a group.
    fn value<'a>(&self, group: &'a Group) -> &'a str {
        if self.experiment.varies().is_some() { &group.setting.value } else { group.set }
    }

    fn distinct<'a>(&'a self, key: impl Fn(&'a Group) -> &'a str) -> Vec<&'a str> {
        let mut seen = std::collections::HashSet::new();
        self.groups.iter().map(key).filter(|&key| seen.insert(key)).collect()
    }

    /// The runs of a series, at one value or all of them.
    fn runs(&self, of_series: &str, value: Option<&str>) -> Vec<&Run> {
        let groups = self.groups.iter().filter(|group| {
            series(group) == of_series && value.is_none_or(|value| self.value(group) == value)
        });
        groups.flat_map(|group| &group.runs).collect()
    }

    /// One measure against what the experiment varies.
    fn sweep(&self, name: &str, y_label: &'static str, measure: fn(&Summary) -> f64) -> Figure {
        let place = |index: usize, value: &str| match self.experiment {
            Experiment::Population | Experiment::Epochs | Experiment::Rank => {
                value.parse().unwrap_or(index as f64)
            }
            _ => index as f64,
        };
        let values = self.distinct(|group| self.value(group)).into_iter().enumerate();
        let ticks: Vec<(f64, String)> =
            values.map(|(index, value)| (place(index, value), value.into())).collect();
        let lines = self.distinct(series).into_iter().map(|series| {
            let at = |value| measure(&Summary::of(self.runs(series, Some(value))));
            let points = ticks.iter().map(|(x, value)| (*x, at(value))).collect();
            Line { label: series.into(), points }
        });
        Figure {
            name: format!("{}-{name}", self.experiment.name()),
            title: self.experiment.about().into(),
            x_label: self.experiment.varies().unwrap_or("Level"),
            y_label,
            lines: lines.collect(),
            ticks,
        }
    }

    /// The alpha's mean fitness through stage one. A run that has ended keeps its last fitness.
    fn convergence(&self, series: &str) -> Figure {
        let lines = self.distinct(|group| self.value(group)).into_iter().map(|value| {
            let runs = self.runs(series, Some(value));
            let mean_at = |epoch: u64| {
                let at = |run: &&Run| run.curve.get(epoch as usize).or(run.curve.last()).copied();
                runs.iter().filter_map(at).map(f64::from).sum::<f64>() / runs.len() as f64
            };
            let last = runs.iter().map(|run| run.curve.len().saturating_sub(1)).max().unwrap_or(0);
            let varies = self.experiment.varies().map(|varies| format!("{varies}: "));
            Line { label: varies.unwrap_or_default() + value, points: curve(last as u64, mean_at) }
        });
        let lines: Vec<Line> = lines.collect();
        Figure {
            name: format!("{}-convergence-{}", self.experiment.name(), series.replace(' ', "-")),
            title: format!("Stage one of the thesis's pack, {series}"),
            x_label: "Epoch",
            y_label: "Mean fitness of the alpha",
            ticks: decades(&lines),
            lines,
        }
    }

    /// For each solver that scores wolves, the share of runs solved within so many evaluations.
    fn solved_by_effort(&self) -> Figure {
        let most = self.groups.iter().flat_map(|group| &group.runs);
        let most = most.map(|run| run.solution.evaluations).max().unwrap_or(0);
        let packs = self.distinct(series).into_iter().filter(|&series| series != "exact");
        let lines = packs.map(|series| {
            let runs = self.runs(series, None);
            let percent_within = |evaluations| {
                let solved = runs.iter().map(|run| &run.solution).filter(|solution| {
                    solution.status == Status::Solved && solution.evaluations <= evaluations
                });
                100.0 * solved.count() as f64 / runs.len() as f64
            };
            Line { label: series.into(), points: curve(most, percent_within) }
        });
        let lines: Vec<Line> = lines.collect();
        Figure {
            name: "compare-convergence".into(),
            title: "Boards solved within a number of evaluations".into(),
            x_label: "Evaluations",
            y_label: "Boards solved (%)",
            ticks: decades(&lines),
            lines,
        }
    }
}

fn series<'a>(group: &'a Group) -> &'a str {
    group.setting.series
}

/// Samples `y` from 1 to `last`, evenly on a logarithmic axis.
fn curve(last: u64, y: impl Fn(u64) -> f64) -> Vec<(f64, f64)> {
    let steps = (0..).map(|step| 10_f64.powf(f64::from(step) / f64::from(POINTS_PER_DECADE)));
    let mut xs: Vec<u64> = steps.map(|x| x.round() as u64).take_while(|&x| x < last).collect();
    xs.push(last.max(1));
    xs.dedup();
    xs.into_iter().map(|x| ((x as f64).log10(), y(x))).collect()
}

/// The powers of ten that span some curves.
fn decades(lines: &[Line]) -> Vec<(f64, String)> {
    let right = lines.iter().flat_map(|line| &line.points).map(|&(x, _)| x).fold(1.0, f64::max);
    (0..=right.ceil() as u32).map(|power| (power.into(), 10_u64.pow(power).to_string())).collect()
}
