//! One way of running a solver. It is one row of a table, and messages call it a setting.

use lightup_core::settings::{BadValue, Given, Setting};
use lightup_core::{Design, SolveOptions, Solver};

#[derive(Clone, PartialEq)]
pub struct Variant {
    /// The line of a chart to which it belongs.
    pub series: String,
    /// The value of what the experiment varies, or nothing.
    pub value: String,
    pub options: SolveOptions,
    pub method: Method,
}

/// Whose code searches.
#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// The solver that the options name.
    BuiltIn,
    /// The caller's [`Optimizer`](lightup_core::Optimizer), in our search loop.
    Optimizer,
    /// The caller's own loop, around an [`Objective`](super::Objective).
    Function,
}

impl Method {
    /// Whether a setting makes a difference to a search with these options.
    pub fn uses(self, setting: &Setting, options: &SolveOptions) -> bool {
        match self {
            Self::BuiltIn => (setting.is_used_by)(options),
            // Encircling also changes the loop. Every other step is only a move of the wolves.
            Self::Optimizer if setting.name == "step" => options.encircles(),
            Self::Optimizer => (setting.is_used_by)(options),
            Self::Function => {
                ["preprocess", "repair", "seed", "budget", "time-limit"].contains(&setting.name)
            }
        }
    }

    /// The options for a row of an experiment, which never falls back. A setting that makes no
    /// difference stays at its default, so that no table or caption can claim it.
    pub fn options(self, settings: &[Given]) -> Result<SolveOptions, BadValue> {
        let asked = SolveOptions::from_settings(settings)?;
        let mut used = settings.to_vec();
        used.retain(|(setting, _)| self.uses(setting, &asked));
        Ok(SolveOptions { fallback: false, ..SolveOptions::from_settings(&used)? })
    }
}

impl Variant {
    pub(super) fn of(series: &str, solver: Solver) -> Self {
        let options = SolveOptions { solver, fallback: false, ..SolveOptions::default() };
        Self { series: series.into(), value: String::new(), options, method: Method::BuiltIn }
    }

    pub(super) fn with<T: Copy + ToString>(
        &self,
        value: T,
        set: impl Fn(&mut SolveOptions, T),
    ) -> Self {
        let mut variant = Self { value: value.to_string(), ..self.clone() };
        set(&mut variant.options, value);
        variant
    }

    /// Tells it from every other setting of its experiment.
    pub(super) fn label(&self) -> String {
        [&*self.series, &self.value].join(", ").trim_end_matches(", ").into()
    }

    /// How much of a board one of its evaluations scores. `None` if it makes no evaluations.
    pub(super) fn evaluates(&self) -> Option<&'static str> {
        match (self.method, self.options.solver) {
            (Method::Function, _) | (_, Solver::Thesis) => Some("whole board"),
            (_, Solver::Exact) => None,
            _ if !self.options.design.regions => Some("whole board"),
            _ => Some("one region"),
        }
    }

    /// Its flags for a caption, which names a solver of ours even if that is the default.
    pub(super) fn caption_flags(&self) -> Vec<String> {
        let mut flags = self.options.flags();
        if self.method == Method::BuiltIn && self.options.solver == Solver::default() {
            flags.insert(0, format!("--solver={}", self.options.solver));
        }
        flags
    }

    /// Why no `solve` command repeats a run of this setting, if none does.
    pub(super) fn why_no_command(&self, is_solved: bool) -> Option<&'static str> {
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
