//! What an experiment found, in sentences. They say only what the tests support.

use std::collections::HashSet;

use lightup_core::Solver;
use lightup_core::text::count;

use super::comparison::{SIGNIFICANCE, Standing, Verdict};
use super::statistics::smallest_p;
use super::summary::RunsByBoard;
use super::{Group, Results, columns};

impl Results {
    /// Some sentences for each collection and family. Those that found a difference come first.
    pub fn finding(&self) -> String {
        let (mut clear, mut unclear) = (Vec::new(), Vec::new());
        for part in self.by_collection() {
            for family in part.families() {
                let standings = part.standings_in(family);
                let has_difference = standings
                    .iter()
                    .any(|row| matches!(row.verdict(), Verdict::Better | Verdict::Worse));
                let sentences = if has_difference { &mut clear } else { &mut unclear };
                sentences.extend(describe(family, &standings));
            }
        }
        [clear, unclear].concat().join(" ")
    }

    /// Reasons not to take the figures at their face value, if there are any.
    pub fn warning(&self) -> Option<String> {
        let warnings: Vec<String> =
            [self.measured_little(), self.repeated_boards()].into_iter().flatten().collect();
        (!warnings.is_empty()).then(|| warnings.join(" "))
    }

    /// The tests and the intervals take each board for new evidence, which a copy is not.
    fn repeated_boards(&self) -> Option<String> {
        let has_copies = |group: &Group| {
            let mut seen = HashSet::new();
            !group.boards.iter().all(|runs| seen.insert(&runs[0].board.game_id))
        };
        let set = &self.groups.iter().find(|group| has_copies(group))?.set;
        Some(format!(
            "A board occurs more than once in “{set}”, so the tests and intervals claim too much. \
             Give each board once, with more seeds."
        ))
    }

    /// Says so if preprocessing or a random start ended most runs.
    fn measured_little(&self) -> Option<String> {
        if self.groups.iter().any(|group| !group.variant.options.preprocess) {
            return None;
        }
        let searching =
            RunsByBoard(self.pool(|group| group.variant.options.solver != Solver::Exact));
        let runs = searching.runs().count();
        let unmoved = searching.runs().filter(|run| !run.has_moved()).count();
        (2 * unmoved > runs).then(|| {
            format!(
                "{unmoved} of {runs} runs ended before any wolf moved, so the settings had little \
                 to act on. Add {} to measure the search.",
                self.experiment.no_preprocess
            )
        })
    }
}

/// The baseline of a family, and then who did better than it, worse, and neither.
fn describe(family: &str, standings: &[Standing<'_>]) -> Vec<String> {
    let with_verdict = |verdict| -> Vec<&Standing<'_>> {
        standings.iter().filter(|row| row.verdict() == verdict).collect()
    };
    let baseline = with_verdict(Verdict::Baseline)[0];
    let mut sentences = vec![introduce(family, baseline)];

    let better = with_verdict(Verdict::Better);
    if let Some(best) = better.iter().min_by(|one, other| ert(one).total_cmp(&ert(other))) {
        sentences.push(differs(better.len(), "better", best));
    }
    let worse = with_verdict(Verdict::Worse);
    if let Some(worst) = worse.iter().max_by(|one, other| ert(one).total_cmp(&ert(other))) {
        sentences.push(differs(worse.len(), "worse", worst));
    }
    let others = match with_verdict(Verdict::NoDifferenceShown)[..] {
        [] => return sentences,
        [only] => format!("“{}”", only.name),
        ref several => format!("{} others", several.len()),
    };
    let tests = standings.iter().filter(|row| row.test.is_some()).count();
    let has_enough_boards = smallest_p(baseline.boards.0.len(), tests) < SIGNIFICANCE;
    let reason = if has_enough_boards { "" } else { ", because there are too few boards" };
    sentences.push(format!("The tests cannot tell “{}” from {others}{reason}.", baseline.name));
    sentences
}

fn introduce(family: &str, baseline: &Standing<'_>) -> String {
    let boards = count(baseline.boards.0.len(), "board");
    let place = format!("On {boards} of “{}” {family}", baseline.collection);
    let subject = if baseline.name == family {
        "the pack".into()
    } else {
        format!("“{}”", baseline.name)
    };
    let effort = match baseline.ert {
        None => ", with no search".into(),
        Some(ert) if ert.value.is_infinite() => String::new(),
        Some(ert) => format!(", and a success took {} evaluations", columns::number(ert.value)),
    };
    let solved = columns::percent(baseline.percent_solved);
    format!("{}, {subject} solved {solved} of its runs{effort}.", place.trim_end())
}

/// That so many settings did better or worse, with the figures of the most `extreme` one.
fn differs(settings: usize, how: &str, extreme: &Standing<'_>) -> String {
    let mut figures = vec![format!("{} solved", columns::percent(extreme.percent_solved))];
    if let Some(ert) = extreme.ert.filter(|ert| ert.value.is_finite()) {
        figures.push(format!("{} evaluations", columns::number(ert.value)));
    }
    if let Some(test) = extreme.test {
        let sign = if test.p < columns::SMALLEST_P { "" } else { "= " };
        figures.push(format!("p {sign}{}", columns::p_value(test.p)));
    }
    let (name, figures) = (&extreme.name, figures.join(", "));
    if settings == 1 {
        format!("“{name}” did {how} ({figures}).")
    } else {
        format!("{settings} others did {how}, most of all “{name}” ({figures}).")
    }
}

/// The ERT, by which a setting that needed no search is the cheapest.
fn ert(standing: &Standing<'_>) -> f64 {
    standing.ert.map_or(0.0, |ert| ert.value)
}
