//! Puts the results of an experiment into sentences, and warns if they may mislead.
//!
//! A *variant* is a solver with particular options. Variants are compared within a *family*, where
//! each is tested against one of them, the *baseline*. A [`Standing`] holds one variant's results
//! on one collection of boards. The sentences call a variant better or worse only if its test shows
//! that. A *search* is one variant's work on one board with one seed.

use std::collections::HashSet;

use lightup_core::Solver;
use lightup_core::text::count;

use super::columns::{SMALLEST_PRINTED_P, format_number, format_p_value, format_percent};
use super::comparison::{Family, SIGNIFICANCE, Standing, Verdict};
use super::statistics::smallest_p;
use super::{Group, Results, StartedBy};

impl Results {
    /// Returns a paragraph that describes each family on each collection of boards. The families in
    /// which a test showed a difference come first.
    pub fn finding(&self) -> String {
        let mut with_difference = Vec::new();
        let mut without_difference = Vec::new();
        for results in self.by_collection() {
            for family in results.families() {
                let standings = results.standings_in(family);
                let sentences = describe_family(family, &standings);
                let has_difference = standings
                    .iter()
                    .any(|standing| matches!(standing.verdict(), Verdict::Better | Verdict::Worse));
                if has_difference {
                    with_difference.extend(sentences);
                } else {
                    without_difference.extend(sentences);
                }
            }
        }
        [with_difference, without_difference].concat().join(" ")
    }

    /// Returns the reasons why the numbers may mislead, or `None` if there are no such reasons.
    pub fn warning(&self) -> Option<String> {
        let mut warnings = Vec::new();
        warnings.extend(self.easy_boards_warning());
        warnings.extend(self.duplicate_board_warning());
        if warnings.is_empty() { None } else { Some(warnings.join(" ")) }
    }

    /// Returns a warning if a board set contains the same board twice. The statistics treat every
    /// board as independent evidence, so a duplicate makes them look more certain than they are.
    fn duplicate_board_warning(&self) -> Option<String> {
        let group = self.groups.iter().find(|group| has_duplicate_board(group))?;
        Some(format!(
            "A board occurs more than once in “{}”, so the tests and intervals look more certain \
             than they are. Give each board once, and use more seeds instead.",
            group.set
        ))
    }

    /// Returns a warning if most searches ended during preprocessing or their random first guesses.
    /// The optimizers had no part in those searches, so the results say little about them.
    fn easy_boards_warning(&self) -> Option<String> {
        // The warning advises turning preprocessing off, which is pointless if a variant does so.
        if self.groups.iter().any(|group| !group.variant.options.preprocess) {
            return None;
        }

        let searches = self.searches_where(|group| group.variant.options.solver != Solver::Exact);
        let total = searches.iter().count();
        let ended_early = searches.iter().filter(|search| !search.has_moved()).count();
        if ended_early <= total / 2 {
            return None;
        }

        let remedy = match self.experiment.started_by {
            StartedBy::Command | StartedBy::Rivals => "--no-preprocess",
            StartedBy::Python => "preprocess=False",
        };
        Some(format!(
            "{ended_early} of {total} searches ended before any wolf moved, so the settings had little \
             to act on. Add {remedy} to measure the search."
        ))
    }
}

fn has_duplicate_board(group: &Group) -> bool {
    let game_ids: HashSet<&String> =
        group.boards.iter().map(|searches| &searches[0].board.game_id).collect();
    game_ids.len() < group.boards.len()
}

/// Returns up to four sentences about one family: how its baseline did, which variants did better,
/// which did worse, and for which the tests showed no difference.
fn describe_family(family: Family<'_>, standings: &[Standing<'_>]) -> Vec<String> {
    let with_verdict = |verdict| -> Vec<&Standing<'_>> {
        standings.iter().filter(|standing| standing.verdict() == verdict).collect()
    };
    let baseline = with_verdict(Verdict::Baseline)[0];
    let mut sentences = vec![describe_baseline(family, baseline)];

    let better = with_verdict(Verdict::Better);
    if let Some(best) = better.iter().min_by(|one, other| ert(one).total_cmp(&ert(other))) {
        sentences.push(describe_difference(better.len(), "better", best));
    }

    let worse = with_verdict(Verdict::Worse);
    if let Some(worst) = worse.iter().max_by(|one, other| ert(one).total_cmp(&ert(other))) {
        sentences.push(describe_difference(worse.len(), "worse", worst));
    }

    let undecided = with_verdict(Verdict::NoDifferenceShown);
    if !undecided.is_empty() {
        let test_count = standings.iter().filter(|standing| standing.test.is_some()).count();
        sentences.push(describe_undecided(baseline, &undecided, test_count));
    }
    sentences
}

/// Returns a sentence such as "On 20 boards of “site”, “gwo” succeeded in 95.0% of its searches,
/// and a success took 168 evaluations."
fn describe_baseline(family: Family<'_>, baseline: &Standing<'_>) -> String {
    let boards = count(baseline.searches.boards.len(), "board");
    let mut opening = format!("On {boards} of “{}”", baseline.collection);
    if let Some(family_name) = family.name() {
        opening += &format!(" {family_name}");
    }

    // If the baseline has the same name as its family, the opening has already named it.
    let subject = if family.name() == Some(&baseline.name) {
        "the pack".into()
    } else {
        format!("“{}”", baseline.name)
    };

    let cost = match baseline.ert {
        None => ", with no search".into(),
        // The baseline never succeeded, so there is no cost of a success to state.
        Some(ert) if ert.value.is_infinite() => String::new(),
        Some(ert) => format!(", and a success took {} evaluations", format_number(ert.value)),
    };
    let solved = format_percent(baseline.percent_solved);
    format!("{opening}, {subject} succeeded in {solved} of its searches{cost}.")
}

/// Returns a sentence which says that `variant_count` variants did better or worse than the
/// baseline. It gives the numbers of `extreme`, which is the best or the worst of those variants.
fn describe_difference(
    variant_count: usize,
    better_or_worse: &str,
    extreme: &Standing<'_>,
) -> String {
    let mut numbers = format!("{} solved", format_percent(extreme.percent_solved));
    if let Some(ert) = extreme.ert
        && ert.value.is_finite()
    {
        numbers += &format!(", {} evaluations", format_number(ert.value));
    }
    if let Some(test) = extreme.test {
        // A very small p-value is printed as "under 0.001", which takes no equals sign.
        let equals = if test.p < SMALLEST_PRINTED_P { "" } else { "= " };
        numbers += &format!(", p {equals}{}", format_p_value(test.p));
    }

    let name = &extreme.name;
    if variant_count == 1 {
        format!("“{name}” did {better_or_worse} ({numbers}).")
    } else {
        format!("{variant_count} others did {better_or_worse}, most of all “{name}” ({numbers}).")
    }
}

/// Returns a sentence which says that the tests showed no difference between the baseline and the
/// `undecided` variants. `test_count` is the number of tests in the whole family.
fn describe_undecided(
    baseline: &Standing<'_>,
    undecided: &[&Standing<'_>],
    test_count: usize,
) -> String {
    let others = match undecided {
        [only] => format!("“{}”", only.name),
        several => format!("{} others", several.len()),
    };

    // With too few boards, not even a win on every board would be significant.
    let board_count = baseline.searches.boards.len();
    let has_enough_boards = smallest_p(board_count, test_count) < SIGNIFICANCE;
    let reason = if has_enough_boards { "" } else { ", because there are too few boards" };
    format!("The tests cannot tell “{}” from {others}{reason}.", baseline.name)
}

/// Returns a variant's expected running time (ERT), or 0 if it needed no evaluations at all.
fn ert(standing: &Standing<'_>) -> f64 {
    standing.ert.map_or(0.0, |ert| ert.value)
}
