//! What the charts of each experiment show. `charts.rs` draws them.

use std::sync::Arc;

use lightup_core::Solver;
use lightup_core::text::count;

use super::figure::{Axis, DataPoint, Figure, Series};
use super::statistics::Estimate;
use super::summary::RunsByBoard;
use super::{Group, Results, Run, Variant};

/// Curves have a logarithmic x axis, with this many points from one power of ten to the next.
const POINTS_PER_DECADE: u32 = 12;

const NO_SEARCH: &str = "; the other boards needed no search";

/// A figure of some runs, with its interval.
struct Measure {
    name: &'static str,
    title: &'static str,
    unit: &'static str,
    is_log: bool,
    of: fn(&RunsByBoard<'_>) -> Option<Estimate>,
    /// Whether a run has a part in it.
    uses: fn(&Run) -> bool,
}

const SOLVED: Measure = Measure {
    name: "solved",
    title: "Runs solved",
    unit: "Solved (%)",
    is_log: false,
    of: |boards| boards.percent_solved(),
    uses: |_| true,
};
const ERT: Measure = Measure {
    name: "evaluations",
    title: "Expected running time",
    unit: "ERT in evaluations (lower is better)",
    is_log: true,
    of: |boards| boards.ert(),
    uses: Run::has_searched,
};
const FITNESS: Measure = Measure {
    name: "fitness",
    title: "Final fitness",
    unit: "Mean final fitness",
    is_log: false,
    of: |boards| boards.mean(Run::fitness),
    uses: |run| run.fitness().is_some(),
};

pub(super) fn of_thesis(results: &Results) -> Vec<Figure> {
    let curves = results.families().into_iter().map(|family| results.stage_one(family));
    [results.against_value(&SOLVED), results.against_value(&FITNESS)]
        .into_iter()
        .chain(curves)
        .collect()
}

pub(super) fn of_sweep(results: &Results) -> Vec<Figure> {
    vec![
        results.against_value(&SOLVED),
        results.against_value(&ERT),
        results.solved_by_effort(""),
        results.best_by_epoch(""),
    ]
}

pub(super) fn of_contest(results: &Results) -> Vec<Figure> {
    let of_family = |family| {
        [
            results.by_solver(&ERT, family),
            results.solved_by_effort(family),
            results.best_by_epoch(family),
        ]
    };
    results.families().into_iter().flat_map(of_family).collect()
}

/// An optimizer that owns its loop has no epochs that we could see, so no chart here uses them.
pub(super) fn of_python(results: &Results) -> Vec<Figure> {
    vec![results.by_solver(&SOLVED, ""), results.by_solver(&ERT, ""), results.solved_by_effort("")]
}

impl Results {
    pub fn figures(&self) -> Vec<Figure> {
        let mut figures: Vec<Figure> = Vec::new();
        for (part, number) in self.by_collection().iter().zip(1..) {
            for mut figure in (self.experiment.figures)(part) {
                figure.lines.retain(|line| !line.points.is_empty());
                if figure.lines.is_empty() {
                    continue;
                }
                if figures.iter().any(|earlier| earlier.name == figure.name) {
                    figure.name += &format!("-boards-{number}");
                }
                figures.extend(figure.split_lines().into_iter().flat_map(Figure::split_categories));
            }
        }
        figures
    }

    /// A figure that is still empty, of one family or, with `""`, of all. Its caption counts the
    /// boards with a run that it `uses`.
    fn figure(
        &self,
        name: &str,
        title: &str,
        family: &str,
        uses: impl Fn(&Variant, &Run) -> bool,
    ) -> Figure {
        let is_shown =
            |variant: &Variant| family.is_empty() || (self.experiment.family)(variant) == family;
        let groups: Vec<_> = self.groups.iter().filter(|group| is_shown(&group.variant)).collect();
        let first: Vec<_> =
            groups.iter().filter(|group| group.variant == groups[0].variant).collect();
        let all: usize = first.iter().map(|group| group.boards.len()).sum();
        let used = self.members(family).into_iter().map(|(variant, boards)| {
            boards.0.iter().filter(|runs| runs.iter().any(|run| uses(variant, run))).count()
        });
        let used: Vec<usize> = used.filter(|&boards| boards > 0).collect();
        let (part, rest) = match used.iter().min().zip(used.iter().max()) {
            Some((least, most)) if least < most => (format!("{least} to {most} of "), NO_SEARCH),
            Some((&least, _)) if least < all => (format!("{least} of "), NO_SEARCH),
            _ => (String::new(), ""),
        };
        let boards = part + &count(all, "board");
        let sets = match &first[..] {
            [only] => only.set.clone(),
            all => format!("{}, {} to {}", all[0].collection, all[0].set, all[all.len() - 1].set),
        };
        let runs = count(groups[0].boards[0].len(), "run");
        let mut subtitles = vec![
            format!("{boards} of {sets}; {runs} a board{rest}"),
            format!("All with {}", shared_flags(&groups).join(" ")),
        ];
        if groups[0].variant.options.regions_share_budget {
            subtitles[1] += ", where the budget is for the whole board";
        }
        if self.evaluations_differ() {
            subtitles.push("Some score one region at a time, and others the whole board".into());
        }
        let words = format!("{} {name} {family}", self.experiment.name);
        Figure {
            name: words.trim_end().replace(' ', "-"),
            title: format!("{title}, {family}").trim_end_matches(", ").into(),
            subtitles,
            ..Figure::default()
        }
    }

    /// What stands on the x axis for a group.
    fn value<'a>(&self, group: &'a Group) -> &'a str {
        if self.varies.is_some() { &group.variant.value } else { &group.set }
    }

    fn boards(&self, series: &str, value: &str) -> RunsByBoard<'_> {
        RunsByBoard(self.pool(|group| group.variant.series == series && self.value(group) == value))
    }

    /// One measure against what the experiment varies.
    fn against_value(&self, measure: &Measure) -> Figure {
        let varies = self.varies.unwrap_or("Level");
        let values = self.distinct(|group| self.value(group));
        let number = |value: &&str| value.parse().ok().filter(|number: &f64| number.is_finite());
        let numbers: Option<Vec<f64>> = values.iter().map(number).collect();
        let numbers = numbers.filter(|numbers| numbers.len() > 1 && self.varies.is_some());
        let lines = self.distinct(|group| &group.variant.series).into_iter().map(|series| {
            let points = values.iter().enumerate().filter_map(|(index, value)| {
                let x = numbers.as_ref().map_or(index as f64, |numbers| numbers[index]);
                point(x, (measure.of)(&self.boards(series, value)))
            });
            let mut points: Vec<_> = points.collect();
            points.sort_by(|one, other| one.x.total_cmp(&other.x));
            Series { label: series.clone(), points }
        });
        let least = numbers.iter().flatten().copied().fold(f64::INFINITY, f64::min);
        let is_log = least > 0.0 && numbers.iter().flatten().any(|&number| number > 50.0 * least);
        let title = format!("{} by {}", measure.title, varies.to_lowercase());
        Figure {
            x: Axis { label: varies.into(), is_log },
            y: measure.axis(),
            lines: lines.collect(),
            categories: values
                .iter()
                .filter(|_| numbers.is_none())
                .map(|&value| value.into())
                .collect(),
            ..self.figure(measure.name, &title, "", |_, run| (measure.uses)(run))
        }
    }

    fn by_solver(&self, measure: &Measure, family: &str) -> Figure {
        let uses = |_: &Variant, run: &Run| (measure.uses)(run);
        let mut figure = self.figure(measure.name, measure.title, family, uses);
        let mut points = Vec::new();
        for (variant, boards) in self.members(family) {
            if let Some(point) = point(points.len() as f64, (measure.of)(&boards)) {
                figure.categories.push(self.name(variant));
                points.push(point);
            }
        }
        Figure { y: measure.axis(), lines: vec![Series { label: String::new(), points }], ..figure }
    }

    /// The alpha's mean fitness through stage one. A run that has ended keeps its last fitness.
    fn stage_one(&self, series: &str) -> Figure {
        let lines = self.distinct(|group| self.value(group)).into_iter().filter_map(|value| {
            let runs: Vec<&Run> =
                self.boards(series, value).runs().filter(|run| !run.alpha().is_empty()).collect();
            let last = runs.iter().map(|run| run.alpha().len() - 1).max()?;
            let alpha =
                |run: &Run, epoch| run.alpha()[(epoch as usize).min(run.alpha().len() - 1)].into();
            let varies = self.varies.map(|varies| format!("{varies}: ")).unwrap_or_default();
            Some(Series { label: varies + value, points: curve(&runs, last as u64, alpha) })
        });
        let title = "Stage one of the thesis's pack";
        let figure = self.figure("convergence", title, series, |_, run| !run.alpha().is_empty());
        figure.with_curves("Epoch", "Mean fitness of the alpha", lines.collect())
    }

    /// The share of runs solved within so many evaluations. Each line ends at its share of the table.
    fn solved_by_effort(&self, family: &str) -> Figure {
        let solved = |run: &Run, within| {
            if run.evaluations() <= within { run.percent_solved() } else { 0.0 }
        };
        let uses = |_: &Variant, _: &Run| true;
        let lines = self.curves(family, uses, Run::evaluations, solved);
        let figure = self.figure("convergence", "Solved within so many evaluations", family, uses);
        figure.with_curves("Evaluations", "Runs solved (%)", lines)
    }

    fn best_by_epoch(&self, family: &str) -> Figure {
        // `thesis` measures fitness in its own way, so it shares this chart with no other solver.
        let is_thesis = |variant: &Variant| variant.options.solver == Solver::Thesis;
        let has_others = self.groups.iter().any(|group| !is_thesis(&group.variant));
        let best = |run: &Run, epoch| run.best(|best| best.epoch <= epoch);
        let uses = |variant: &Variant, run: &Run| {
            run.has_searched() && !(has_others && is_thesis(variant))
        };
        let lines = self.curves(family, uses, Run::last_epoch, best);
        let figure = self.figure("best-fitness", "Best fitness against epoch", family, uses);
        let has_rings = self.groups.iter().any(|group| group.variant.options.encircles());
        figure.with_curves(
            "Epoch, counted through all restarts",
            if has_rings {
                "Mean best fitness (encircle also counts cells)"
            } else {
                "Mean best fitness (lower is better)"
            },
            lines,
        )
    }

    /// For each setting of a family that searched, the mean of `y` over the runs that it `uses`, up
    /// to their `end`.
    fn curves(
        &self,
        family: &str,
        uses: impl Fn(&Variant, &Run) -> bool,
        end: fn(&Run) -> u64,
        y: impl Fn(&Run, u64) -> f64,
    ) -> Vec<Series> {
        let mut members = self.members(family);
        members.retain(|(variant, boards)| {
            boards.runs().any(|run| uses(variant, run) && run.has_searched())
        });
        let last = members.iter().flat_map(|(_, boards)| boards.runs()).map(end).max().unwrap_or(0);
        let lines = members.iter().map(|(variant, boards)| {
            let runs: Vec<&Run> = boards.runs().filter(|run| uses(variant, run)).collect();
            Series { label: self.name(variant), points: curve(&runs, last, &y) }
        });
        lines.collect()
    }
}

impl Measure {
    fn axis(&self) -> Axis {
        Axis { label: format!("{}, with 95% interval", self.unit), is_log: self.is_log }
    }
}

/// The flags that all groups have. `exact` takes no notice of most, so it counts only if alone.
fn shared_flags(groups: &[&Arc<Group>]) -> Vec<String> {
    let mut variants: Vec<&Variant> = groups.iter().map(|group| &group.variant).collect();
    if variants.iter().any(|variant| variant.options.solver != Solver::Exact) {
        variants.retain(|variant| variant.options.solver != Solver::Exact);
    }
    let mut shared = variants[0].caption_flags();
    shared.retain(|flag| variants.iter().all(|variant| variant.caption_flags().contains(flag)));
    if variants.len() < groups.len() {
        shared.retain(|flag| !flag.starts_with("--solver"));
    }
    shared
}

fn point(x: f64, estimate: Option<Estimate>) -> Option<DataPoint> {
    estimate.map(|Estimate { value, low, high }| DataPoint {
        x,
        y: value,
        interval: Some([low, high]),
    })
}

/// Samples the runs' mean of `y` from 1 to `last`, evenly on a logarithmic axis.
fn curve(runs: &[&Run], last: u64, y: impl Fn(&Run, u64) -> f64) -> Vec<DataPoint> {
    let steps = (0..).map(|step| 10_f64.powf(f64::from(step) / f64::from(POINTS_PER_DECADE)));
    let mut xs: Vec<u64> = steps.map(|x| x.round() as u64).take_while(|&x| x < last).collect();
    xs.push(last.max(1));
    xs.dedup();
    let mean = |x| runs.iter().map(|run| y(run, x)).sum::<f64>() / runs.len() as f64;
    xs.into_iter().map(|x| DataPoint { x: x as f64, y: mean(x), interval: None }).collect()
}
