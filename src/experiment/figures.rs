//! What the charts of an experiment show. Drawing them is the report's job.

use super::statistics::Estimate;
use super::summary::RunsByBoard;
use super::{Experiment, Group, Results, Run};
use crate::text::count;

#[derive(Clone, Default)]
pub struct Figure {
    /// A file name, without its extension.
    pub name: String,
    pub title: String,
    /// Names the boards and the runs.
    pub subtitle: String,
    pub x_label: String,
    pub y_label: &'static str,
    pub is_log_y: bool,
    /// Whether the x axis has categories, between which no line is drawn.
    pub has_categories: bool,
    /// Places on the x axis and their labels, from left to right. They span all points.
    pub ticks: Vec<(f64, String)>,
    pub lines: Vec<Series>,
}

#[derive(Clone)]
pub struct Series {
    pub label: String,
    pub points: Vec<DataPoint>,
}

#[derive(Clone, Copy)]
pub struct DataPoint {
    pub x: f64,
    pub y: f64,
    pub interval: Option<[f64; 2]>,
}

/// More lines than this go on in another chart.
pub const MAX_LINES: usize = 7;
/// Curves have a logarithmic x axis, with this many points from one power of ten to the next.
const POINTS_PER_DECADE: u32 = 12;
const ERT: &str = "ERT in evaluations, with 95% interval";

impl Results {
    pub fn figures(&self) -> Vec<Figure> {
        let solved =
            || self.sweep("solved", "Solved (%), with 95% interval", |it| it.percent_solved());
        let ert = || Figure { is_log_y: true, ..self.sweep("evaluations", ERT, |it| it.ert()) };
        let figures = match self.experiment {
            Experiment::Tuning => Vec::new(),
            Experiment::Compare | Experiment::Rivals => {
                let families = self.distinct(|group| self.family(&group.variant)).into_iter();
                families
                    .flat_map(|it| [self.ert_by_solver(it), self.solved_by_effort(it)])
                    .collect()
            }
            Experiment::Restarts => vec![solved(), ert()],
            Experiment::Sweep => vec![solved(), ert(), self.solved_by_effort("")],
            _ => {
                let label = "Mean final fitness, with 95% interval";
                let fitness = self.sweep("fitness", label, |it| it.mean(Run::fitness));
                let curves = self.distinct(series).into_iter().map(|it| self.convergence(it));
                [solved(), fitness].into_iter().chain(curves).collect()
            }
        };
        figures.iter().flat_map(Figure::split).collect()
    }

    /// A figure that is still empty, of a family's boards or of all.
    fn figure(&self, name: &str, family: Option<&str>) -> Figure {
        let family = family.filter(|family| !family.is_empty());
        let groups = self.groups.iter();
        let groups: Vec<_> = groups
            .filter(|it| family.is_none_or(|name| self.family(&it.variant) == name))
            .collect();
        let groups: Vec<_> = groups.iter().filter(|it| it.variant == groups[0].variant).collect();
        let boards = count(groups.iter().map(|it| it.boards.len()).sum::<usize>(), "board");
        let sets = match &groups[..] {
            [only] => only.set.clone(),
            all => format!("{} sets, {} to {}", all.len(), all[0].set, all[all.len() - 1].set),
        };
        let words = [Some(&*self.experiment.name()), Some(name), family]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("-");
        Figure {
            name: words.replace(' ', "-"),
            title: self.experiment.about().into(),
            subtitle: format!(
                "{boards} of {sets}; {} a board",
                count(groups[0].boards[0].len(), "run")
            ),
            ..Figure::default()
        }
    }

    /// The same, for a figure that leaves out the boards on which no optimizer ran.
    fn search_figure(&self, name: &str, title: &str, family: &str) -> Figure {
        let (figure, boards) = (self.figure(name, Some(family)), &self.members(family)[0].1);
        let left_out = boards.0.len() - boards.searched().0.len();
        Figure {
            title: format!("{title}, {family}").trim_end_matches(", ").into(),
            subtitle: format!("{}; {left_out} needed no search, and are left out", figure.subtitle),
            ..figure
        }
    }

    /// What stands on the x axis for a group.
    fn value<'a>(&self, group: &'a Group) -> &'a str {
        if self.varies.is_some() { &group.variant.value } else { &group.set }
    }

    fn boards(&self, of_series: &str, value: &str) -> RunsByBoard<'_> {
        RunsByBoard(self.pool(|group| series(group) == of_series && self.value(group) == value))
    }

    /// One measure against what the experiment varies.
    fn sweep(
        &self,
        name: &str,
        y_label: &'static str,
        measure: fn(&RunsByBoard<'_>) -> Option<Estimate>,
    ) -> Figure {
        let values = self.distinct(|group| self.value(group));
        let is_scale = matches!(
            self.experiment,
            Experiment::Population | Experiment::Epochs | Experiment::Rank
        );
        let place = |(index, value): (usize, &str)| {
            (value.parse().ok().filter(|_| is_scale).unwrap_or(index as f64), value.into())
        };
        let ticks: Vec<(f64, String)> = values.into_iter().enumerate().map(place).collect();
        let lines = self.distinct(series).into_iter().map(|series| {
            let at = |(x, value): &(f64, String)| point(*x, measure(&self.boards(series, value)));
            Series { label: series.into(), points: ticks.iter().filter_map(at).collect() }
        });
        Figure {
            x_label: self.varies.as_deref().unwrap_or("Level").into(),
            y_label,
            has_categories: !is_scale,
            lines: lines.collect(),
            ticks,
            ..self.figure(name, None)
        }
    }

    fn ert_by_solver(&self, family: &str) -> Figure {
        let (mut ticks, mut points) = (Vec::new(), Vec::new());
        for (variant, boards) in self.members(family) {
            if let Some(point) = point(ticks.len() as f64, boards.ert()) {
                ticks.push((point.x, variant.series.clone()));
                points.push(point);
            }
        }
        Figure {
            y_label: ERT,
            is_log_y: true,
            has_categories: true,
            ticks,
            lines: vec![Series { label: String::new(), points }],
            ..self.search_figure("evaluations", "Expected running time", family)
        }
    }

    /// The alpha's mean fitness through stage one. A run that has ended keeps its last fitness.
    fn convergence(&self, series: &str) -> Figure {
        let lines = self.distinct(|group| self.value(group)).into_iter().filter_map(|value| {
            let runs: Vec<&Run> =
                self.boards(series, value).runs().filter(|run| !run.alpha.is_empty()).collect();
            let mean_at = |epoch: u64| {
                let at = |run: &&Run| run.alpha.get(epoch as usize).or(run.alpha.last()).copied();
                runs.iter().filter_map(at).map(f64::from).sum::<f64>() / runs.len() as f64
            };
            let last = runs.iter().map(|run| run.alpha.len() - 1).max()?;
            let varies = self.varies.as_ref().map(|varies| format!("{varies}: "));
            Some(Series {
                label: varies.unwrap_or_default() + value,
                points: curve(last as u64, mean_at),
            })
        });
        let lines: Vec<Series> = lines.collect();
        Figure {
            x_label: "Epoch".into(),
            y_label: "Mean fitness of the alpha",
            ticks: decades(&lines),
            lines,
            ..self.search_figure("convergence", "Stage one of the thesis's pack", series)
        }
    }

    /// The share of runs solved within so many evaluations.
    fn solved_by_effort(&self, family: &str) -> Figure {
        let members = self.members(family);
        let runs = members.iter().flat_map(|(_, boards)| boards.runs());
        let most = runs.map(|run| run.solution.evaluations).max().unwrap_or(0);
        let lines = members.iter().filter_map(|(variant, boards)| {
            let runs: Vec<&Run> = boards.searched().runs().collect();
            let percent_within = |evaluations| {
                let is_done =
                    |run: &&&Run| run.is_solved && run.solution.evaluations <= evaluations;
                100.0 * runs.iter().filter(is_done).count() as f64 / runs.len() as f64
            };
            let label = if family.is_empty() { variant.label() } else { variant.series.clone() };
            (!runs.is_empty()).then(|| Series { label, points: curve(most, percent_within) })
        });
        let lines: Vec<Series> = lines.collect();
        Figure {
            x_label: "Evaluations".into(),
            y_label: "Runs solved (%)",
            ticks: decades(&lines),
            lines,
            ..self.search_figure("convergence", "Solved within so many evaluations", family)
        }
    }
}

impl Figure {
    /// Each further chart repeats the first line, to compare with.
    fn split(&self) -> Vec<Self> {
        if self.lines.len() <= MAX_LINES {
            return vec![self.clone()];
        }
        let parts = self.lines[1..].chunks(MAX_LINES - 1).zip(1..).map(|(lines, number)| Self {
            name: if number == 1 { self.name.clone() } else { format!("{}-{number}", self.name) },
            lines: [&self.lines[..1], lines].concat(),
            ..self.clone()
        });
        parts.collect()
    }
}

fn series(group: &Group) -> &str {
    &group.variant.series
}

fn point(x: f64, estimate: Option<Estimate>) -> Option<DataPoint> {
    estimate.map(|Estimate { value, low, high }| DataPoint {
        x,
        y: value,
        interval: Some([low, high]),
    })
}

/// Samples `y` from 1 to `last`, evenly on a logarithmic axis.
fn curve(last: u64, y: impl Fn(u64) -> f64) -> Vec<DataPoint> {
    let steps = (0..).map(|step| 10_f64.powf(f64::from(step) / f64::from(POINTS_PER_DECADE)));
    let mut xs: Vec<u64> = steps.map(|x| x.round() as u64).take_while(|&x| x < last).collect();
    xs.push(last.max(1));
    xs.dedup();
    xs.into_iter().map(|x| DataPoint { x: (x as f64).log10(), y: y(x), interval: None }).collect()
}

/// The powers of ten that span some curves.
fn decades(lines: &[Series]) -> Vec<(f64, String)> {
    let right = lines.iter().flat_map(|line| &line.points).map(|point| point.x).fold(1.0, f64::max);
    (0..=right.ceil() as u32).map(|power| (power.into(), 10_u64.pow(power).to_string())).collect()
}
