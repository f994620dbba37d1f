//! One way of running a solver.

use lightup_core::{SolveOptions, Solver};

#[derive(Clone, PartialEq)]
pub struct Variant {
    /// The line of a chart to which it belongs.
    pub series: String,
    /// The value of what the experiment varies, or nothing.
    pub value: String,
    pub options: SolveOptions,
}

impl Variant {
    pub(super) fn of(series: &str, solver: Solver) -> Self {
        let options = SolveOptions { solver, fallback: false, ..SolveOptions::default() };
        Self { series: series.into(), value: String::new(), options }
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
}
