//! What an experiment found, in sentences. They say only what the tests support.

use lightup_core::Solver;
use lightup_core::text::count;

use super::comparison::{Standing, Verdict};
use super::summary::RunsByBoard;
use super::{Results, columns};

/// With fewer boards, the smallest p that Wilcoxon's test can give is above 0.05.
const FEWEST_BOARDS_FOR_A_TEST: usize = 6;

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

    /// Says so if preprocessing or a random start ended most runs, so that they measured little.
    pub fn warning(&self) -> Option<String> {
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
    if let Some(best) = better.iter().min_by(|one, other| cost(one).total_cmp(&cost(other))) {
        sentences.push(differs(better.len(), "better", best));
    }
    let worse = with_verdict(Verdict::Worse);
    if let Some(worst) = worse.iter().max_by(|one, other| cost(one).total_cmp(&cost(other))) {
        sentences.push(differs(worse.len(), "worse", worst));
    }
    let others = match with_verdict(Verdict::NoDifferenceShown)[..] {
        [] => return sentences,
        [only] => format!("“{}”", only.name),
        ref several => count(several.len(), "other setting"),
    };
    let reason = if baseline.boards.0.len() < FEWEST_BOARDS_FOR_A_TEST {
        format!(", and cannot with fewer than {FEWEST_BOARDS_FOR_A_TEST} boards")
    } else {
        String::new()
    };
    let name = &baseline.name;
    sentences.push(format!("The tests show no difference between “{name}” and {others}{reason}."));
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
        format!("{settings} settings did {how}, most of all “{name}” ({figures}).")
    }
}

/// The ERT, by which a setting that needed no search is the cheapest.
fn cost(standing: &Standing<'_>) -> f64 {
    standing.ert.map_or(0.0, |ert| ert.value)
}
