//! The variants of the experiments that always compare the same things.
//!
//! A variant is a solver with particular options. Its *series* names its line in a chart, and its
//! *value* is its place on the x axis. Each public function here returns the variants of the
//! experiment that it is named after. `thesis` is the solver that follows the original thesis, and
//! `gwo` is this program's own Grey Wolf Optimizer.

use lightup_core::{Ring, SolveOptions, Solver, Step};

use super::Variant;

/// The number of evaluations that an optimizer may spend on each region of a board. All the
/// optimizers in a comparison get the same number, so that the comparison is fair.
pub(super) const EQUAL_BUDGET: u64 = 3_000;

/// The indexes of the three heuristic weights in [`SolveOptions::weights`].
const BORDER_WEIGHT: usize = 3;
const ENCLOSED_WEIGHT: usize = 4;
const TRAPPED_WEIGHT: usize = 5;

pub(super) fn population() -> Vec<Variant> {
    let sizes = [10, 25, 50, 100, 150, 200];
    at_each_value(&thesis_pair(), &sizes, |options, size| options.population = Some(size))
}

pub(super) fn epochs() -> Vec<Variant> {
    let epoch_counts = [10, 50, 100, 250, 500];
    at_each_value(&thesis_pair(), &epoch_counts, |options, epochs| options.epochs = Some(epochs))
}

pub(super) fn rank() -> Vec<Variant> {
    let ranks = [0.01, 0.025, 0.05, 0.075, 0.1];
    at_each_value(&thesis_pair(), &ranks, |options, rank| options.rank = rank)
}

/// Returns variants of `thesis` in which none, one or all of the heuristic weights are set to 0.
pub(super) fn weights() -> Vec<Variant> {
    let cases: [(&str, &[usize]); 5] = [
        ("none", &[]),
        ("border", &[BORDER_WEIGHT]),
        ("enclosed", &[ENCLOSED_WEIGHT]),
        ("trapped", &[TRAPPED_WEIGHT]),
        ("all", &[BORDER_WEIGHT, ENCLOSED_WEIGHT, TRAPPED_WEIGHT]),
    ];

    let mut variants = Vec::new();
    for base in thesis_pair() {
        for (label, zeroed_weights) in cases {
            let mut variant = base.with_value(label);
            for &index in zeroed_weights {
                variant.options.weights[index] = 0.0;
            }
            variants.push(variant);
        }
    }
    variants
}

pub(super) fn levels() -> Vec<Variant> {
    thesis_pair().into()
}

/// Returns `gwo` as it is, `gwo` with one part changed at a time, and the other solvers.
pub(super) fn compare() -> Vec<Variant> {
    use Step::*;
    vec![
        gwo("gwo", Discrete),
        random_control(),
        changed_gwo("no regions", Discrete, |options| options.design.regions = false),
        changed_gwo("no repair", Discrete, |options| options.repair = false),
        changed_gwo("no early stage two", Discrete, |options| {
            options.design.early_stage_two = false
        }),
        changed_gwo("no restarts", Discrete, |options| options.design.restarts = false),
        gwo("classic step", Classic),
        gwo("alpha only", AlphaOnly),
        gwo("placements only", PlacementsOnly),
        gwo("order only", OrderOnly),
        gwo("encircle", Encircle),
        changed_gwo("encircle, one leader", Encircle, |options| options.design.leaders = 1),
        changed_gwo("encircle, fixed ring", Encircle, |options| options.design.ring = Ring::Fixed),
        changed_gwo("encircle, anywhere", Encircle, |options| options.design.ring = Ring::Anywhere),
        changed_gwo("encircle, no redraws", Encircle, |options| options.design.ring = Ring::Empty),
        changed_gwo("encircle, no ageing", Encircle, |options| options.design.ageing = false),
        Variant::new("thesis", Solver::Thesis),
        Variant::new("exact", Solver::Exact),
    ]
}

/// Returns `gwo` and random guessing with several numbers of epochs. Both solvers restart with a
/// new population after that many epochs.
pub(super) fn restarts() -> Vec<Variant> {
    let solvers = [gwo("gwo", Step::Discrete), random_control()];
    at_each_value(&solvers, &[1, 2, 4, 8, 16, 64], |options, epochs| options.epochs = Some(epochs))
}

/// Returns a copy of each of the `bases` for each of the `values`. The function `set_option`
/// writes a value into the options of a copy.
fn at_each_value<T: Copy + ToString>(
    bases: &[Variant],
    values: &[T],
    set_option: impl Fn(&mut SolveOptions, T),
) -> Vec<Variant> {
    let mut variants = Vec::new();
    for base in bases {
        for &value in values {
            let mut variant = base.with_value(value);
            set_option(&mut variant.options, value);
            variants.push(variant);
        }
    }
    variants
}

/// Returns the solver `thesis` with preprocessing and without it.
fn thesis_pair() -> [Variant; 2] {
    let with = Variant::new("with preprocessing", Solver::Thesis);
    let mut without = Variant::new("without preprocessing", Solver::Thesis);
    without.options.preprocess = false;
    [with, without]
}

/// Returns `gwo` with [`EQUAL_BUDGET`]. The `step` is the rule by which its wolves move.
fn gwo(series: &str, step: Step) -> Variant {
    let mut variant = Variant::new(series, Solver::Gwo);
    variant.options.budget = Some(EQUAL_BUDGET);
    variant.options.step = step;
    variant
}

/// Returns the same variant as [`gwo`], after applying `change` to its options.
fn changed_gwo(series: &str, step: Step, change: fn(&mut SolveOptions)) -> Variant {
    let mut variant = gwo(series, step);
    change(&mut variant.options);
    variant
}

/// Returns the solver that only guesses at random. It shows how much the other solvers gain by
/// learning from their guesses.
fn random_control() -> Variant {
    changed_gwo("random control", Step::Discrete, |options| options.solver = Solver::Random)
}
