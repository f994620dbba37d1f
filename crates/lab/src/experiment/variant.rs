//! A variant is one of the things that an experiment compares: a solver with particular options.
//!
//! Each variant gets a row in the tables. A *setting* is one option in the form that the user gives
//! it, such as `--epochs 4`. An *evaluation* is the scoring of one guess.

use lightup_core::settings::{BadValue, Given, Setting, SettingId};
use lightup_core::{Design, SolveOptions, Solver};

/// The settings that affect a [`Method::Function`]. All other settings only affect our own loop.
const SETTINGS_OF_A_FUNCTION: [SettingId; 5] = [
    SettingId::Preprocess,
    SettingId::Repair,
    SettingId::Seed,
    SettingId::Budget,
    SettingId::TimeLimit,
];

/// A solver with particular options, and the labels that identify it in tables and charts.
#[derive(Clone, PartialEq)]
pub struct Variant {
    /// The name of the variant's line in a chart, such as "gwo". Several variants may share it.
    pub series: String,
    /// The variant's value of the thing that the experiment varies, such as "5" for a population
    /// of 5. It is empty if the experiment varies nothing.
    pub value: String,
    pub options: SolveOptions,
    pub method: Method,
}

/// Which code carries out a variant's searches.
#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// One of the program's own solvers, which the options name.
    BuiltIn,
    /// The user's [`Optimizer`](lightup_core::Optimizer), which our search loop calls.
    Optimizer,
    /// The user's function, which has its own loop and calls an [`Objective`](super::Objective).
    Function,
}

/// How much of a board one evaluation scores.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum EvaluationScope {
    /// One evaluation scores a part of the board that can be solved independently of the rest.
    OneRegion,
    WholeBoard,
}

impl EvaluationScope {
    pub fn label(self) -> &'static str {
        match self {
            Self::OneRegion => "one region",
            Self::WholeBoard => "whole board",
        }
    }
}

impl Method {
    /// Returns whether `setting` has any effect on a search by this method with these `options`.
    pub fn uses(self, setting: &Setting, options: &SolveOptions) -> bool {
        match self {
            // The setting `step` says how our wolves move, and the user's optimizer makes its own
            // moves. Only `step=encircle` affects it, because that step also changes our loop.
            Self::Optimizer if setting.id == SettingId::Step => options.encircles(),
            Self::BuiltIn | Self::Optimizer => (setting.is_used_by)(options),
            Self::Function => SETTINGS_OF_A_FUNCTION.contains(&setting.id),
        }
    }

    /// Builds a variant's options from the user's settings.
    ///
    /// Settings that have no effect on this method are dropped, so that no table or caption lists
    /// them. The fallback to the exact solver is turned off, because it would hide failures.
    pub fn options(self, settings: &[Given]) -> Result<SolveOptions, BadValue> {
        let requested = SolveOptions::from_settings(settings)?;
        let mut used = settings.to_vec();
        used.retain(|(setting, _)| self.uses(setting, &requested));
        Ok(SolveOptions { fallback: false, ..SolveOptions::from_settings(&used)? })
    }
}

impl Variant {
    /// Returns a built-in solver with its default options, but with no fallback to the exact
    /// solver.
    pub(super) fn new(series: &str, solver: Solver) -> Self {
        let options = SolveOptions { solver, fallback: false, ..SolveOptions::default() };
        Self { series: series.into(), value: String::new(), options, method: Method::BuiltIn }
    }

    /// Returns a copy that is labelled with `value`. The options stay the same.
    pub(super) fn with_value(&self, value: impl ToString) -> Self {
        Self { value: value.to_string(), ..self.clone() }
    }

    /// Returns the series and the value as one label, which is unique within the experiment.
    pub(super) fn label(&self) -> String {
        if self.value.is_empty() {
            self.series.clone()
        } else {
            format!("{}, {}", self.series, self.value)
        }
    }

    /// Returns how much of a board one of this variant's evaluations scores. Returns `None` for the
    /// exact solver, which makes no evaluations.
    pub(super) fn evaluation_scope(&self) -> Option<EvaluationScope> {
        if self.method == Method::Function || self.options.solver == Solver::Thesis {
            Some(EvaluationScope::WholeBoard)
        } else if self.options.solver == Solver::Exact {
            None
        } else if self.options.design.regions {
            Some(EvaluationScope::OneRegion)
        } else {
            Some(EvaluationScope::WholeBoard)
        }
    }

    /// Returns the reason why `lightup-bot solve` cannot repeat a search of this variant, or `None`
    /// if it can. `is_solved` says whether that search solved its board.
    pub(super) fn why_not_repeatable(&self, is_solved: bool) -> Option<&'static str> {
        if self.method != Method::BuiltIn {
            Some("the optimizer is not part of the program")
        } else if self.options.design != Design::FULL {
            Some("no flag of solve gives this setting")
        } else if self.options.regions_share_budget && !is_solved {
            Some("solve would give each region the whole budget")
        } else {
            None
        }
    }
}
