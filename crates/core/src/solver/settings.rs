//! The solver's settings as text. Flags, records, sweeps and the demo's page all use this table.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use strum::VariantArray;

use super::{SOLVERS, SolveOptions, Solver, SolverInfo, Step};
use crate::text::parse_duration;

pub struct Setting {
    /// The flag is `--NAME`, or `--no-NAME` for a switch.
    pub name: &'static str,
    pub help: &'static str,
    pub values: Values,
    /// `None` leaves the value to the solver.
    pub get: fn(&SolveOptions) -> Option<String>,
    /// The error says what to give instead.
    pub set: fn(&mut SolveOptions, &str) -> Result<(), String>,
    pub is_used_by: fn(&SolveOptions) -> bool,
}

/// What a setting takes.
pub enum Values {
    /// `on`, which is the default, or `off`.
    Switch,
    /// One of these names, each with its help.
    Choice(fn() -> Vec<(String, &'static str)>),
    /// A number, for which each solver has a default of its own.
    BySolver(fn(&SolverInfo) -> usize),
    /// Anything else, with what the help text calls it.
    Text(&'static str),
}

/// Stored records list their flags in this order, so a new row must not change it.
pub const SETTINGS: &[Setting] = &[
    Setting {
        name: "solver",
        help: "Who solves the board",
        values: Values::Choice(|| {
            SOLVERS.iter().map(|info| (info.solver.to_string(), info.about)).collect()
        }),
        get: |options| Some(options.solver.to_string()),
        set: |options, text| {
            choice(text, SOLVERS.iter().map(|info| info.solver))
                .map(|solver| options.solver = solver)
        },
        is_used_by: |_| true,
    },
    Setting {
        name: "fallback",
        help: "Do not let `exact` take over when the wolves give up",
        values: Values::Switch,
        get: |options| on_or_off(options.fallback),
        set: |options, text| switch(text).map(|is_on| options.fallback = is_on),
        is_used_by: searches,
    },
    Setting {
        name: "preprocess",
        help: "Let the wolves hunt without the three forcing rules, which takes them longer",
        values: Values::Switch,
        get: |options| on_or_off(options.preprocess),
        set: |options, text| switch(text).map(|is_on| options.preprocess = is_on),
        is_used_by: searches,
    },
    Setting {
        name: "repair",
        help: "Score each guess as it is, with no second try at a clue whose lamps break a rule",
        values: Values::Switch,
        get: |options| on_or_off(options.repair),
        set: |options, text| switch(text).map(|is_on| options.repair = is_on),
        is_used_by: |options| options.solver.info().optimizer.is_some(),
    },
    Setting {
        name: "step",
        help: "How a wolf of gwo moves. `encircle` also works for ga and anneal",
        values: Values::Choice(|| {
            Step::VARIANTS.iter().map(|step| (step.to_string(), "")).collect()
        }),
        get: |options| Some(options.step.to_string()),
        set: |options, text| {
            choice(text, Step::VARIANTS.iter().copied()).map(|step| options.step = step)
        },
        is_used_by: SolveOptions::uses_step,
    },
    Setting {
        name: "seed",
        help: "The same seed gives the same hunt",
        values: Values::Text("N"),
        get: |options| Some(options.seed.to_string()),
        set: |options, text| number(text, 0..=u64::MAX).map(|seed| options.seed = seed),
        is_used_by: searches,
    },
    Setting {
        name: "population",
        help: "Wolves in a pack, or members of a population",
        values: Values::BySolver(|info| info.population),
        get: |options| options.population.map(|wolves| wolves.to_string()),
        set: |options, text| {
            number(text, 3..=10_000).map(|wolves| options.population = Some(wolves))
        },
        is_used_by: searches,
    },
    Setting {
        name: "epochs",
        help: "How often a pack moves",
        values: Values::BySolver(|info| info.epochs),
        get: |options| options.epochs.map(|epochs| epochs.to_string()),
        set: |options, text| {
            number(text, 1..=1_000_000).map(|epochs| options.epochs = Some(epochs))
        },
        is_used_by: searches,
    },
    Setting {
        name: "budget",
        help: "Evaluations after which the wolves give up: on a region, or for thesis on the \
               board [default: by its size]",
        values: Values::Text("N"),
        get: |options| options.budget.map(|budget| budget.to_string()),
        set: |options, text| {
            number(text, 1..=1_000_000_000_000).map(|budget| options.budget = Some(budget))
        },
        is_used_by: searches,
    },
    Setting {
        name: "time-limit",
        help: "Give up on a board after this long [default: none, 5m in play, 5s in demo]",
        values: Values::Text("TIME"),
        get: |options| options.time_limit.map(|limit| limit.as_secs_f64().to_string()),
        set: |options, text| {
            let limit = parse_duration(text).filter(|limit| !limit.is_zero());
            options.time_limit = Some(limit.ok_or("give a time above 0, such as 10s")?);
            Ok(())
        },
        is_used_by: |_| true,
    },
    Setting {
        name: "rank",
        help: "Share of the pack that thesis draws as candidates for stage two",
        values: Values::Text("SHARE"),
        get: |options| Some(options.rank.to_string()),
        set: |options, text| number(text, 0.0..=1.0).map(|rank| options.rank = rank),
        is_used_by: |options| options.solver == Solver::Thesis,
    },
    Setting {
        name: "weights",
        help: "What thesis charges for a clash, a wrong clue, an unlit cell, an unmet clue at the \
               border, an unlit enclosed cell and a trapped cross",
        values: Values::Text("LIST"),
        get: |options| Some(options.weights.map(|weight| weight.to_string()).join(",")),
        set: |options, text| weights(text).map(|weights| options.weights = weights),
        is_used_by: |options| options.solver == Solver::Thesis,
    },
];

impl Setting {
    /// The flag's name, without its dashes.
    pub fn long(&self) -> String {
        match self.values {
            Values::Switch => format!("no-{}", self.name),
            _ => self.name.into(),
        }
    }

    /// The flag that gives this setting its value in `options`, unless that is the default.
    pub fn flag(&self, options: &SolveOptions) -> Option<String> {
        let default = (self.get)(&SolveOptions::default());
        let value = (self.get)(options).filter(|value| Some(value) != default.as_ref())?;
        Some(match self.values {
            Values::Switch => format!("--{}", self.long()),
            _ => format!("--{}={value}", self.long()),
        })
    }
}

/// A setting, and the text of its value.
pub type Given = (&'static Setting, String);

/// A value that its setting does not take.
#[derive(Debug, thiserror::Error)]
#[error("{name}={value}: {advice}")]
pub struct BadValue {
    name: &'static str,
    value: String,
    advice: String,
}

/// Finds a setting by its name, which may have `_` in place of `-`.
pub fn named(name: &str) -> Option<&'static Setting> {
    let name = name.replace('_', "-");
    SETTINGS.iter().find(|setting| setting.name == name)
}

impl SolveOptions {
    /// The defaults, changed by each of these in turn.
    #[doc(hidden)]
    pub fn from_settings(settings: &[Given]) -> Result<Self, BadValue> {
        let mut options = Self::default();
        for (setting, value) in settings {
            (setting.set)(&mut options, value).map_err(|advice| BadValue {
                name: setting.name,
                value: value.clone(),
                advice,
            })?;
        }
        Ok(options)
    }

    /// The flags that give `solve` these options, apart from the seed and any at its default.
    #[doc(hidden)]
    pub fn flags(&self) -> Vec<String> {
        let settings = SETTINGS.iter().filter(|setting| setting.name != "seed");
        settings.filter_map(|setting| setting.flag(self)).collect()
    }
}

fn searches(options: &SolveOptions) -> bool {
    options.solver != Solver::Exact
}

fn on_or_off(is_on: bool) -> Option<String> {
    Some(if is_on { "on" } else { "off" }.into())
}

fn switch(text: &str) -> Result<bool, String> {
    match &*text.to_lowercase() {
        "on" | "true" | "yes" => Ok(true),
        "off" | "false" | "no" => Ok(false),
        _ => Err("give on or off".into()),
    }
}

/// The one of `choices` that `text` names, or else the advice to name one.
pub fn choice<T: Display>(text: &str, choices: impl IntoIterator<Item = T>) -> Result<T, String> {
    let mut names = Vec::new();
    for choice in choices {
        if choice.to_string().eq_ignore_ascii_case(text) {
            return Ok(choice);
        }
        names.push(choice.to_string());
    }
    Err(format!("give one of {}", names.join(", ")))
}

fn number<T: Display + FromStr + PartialOrd>(
    text: &str,
    range: RangeInclusive<T>,
) -> Result<T, String> {
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
}

/// Colons part the weights where commas already part the values of a sweep.
fn weights(text: &str) -> Result<[f64; 6], String> {
    let weights: Option<Vec<f64>> =
        text.split([',', ':']).map(|weight| number(weight, 0.0..=1e6).ok()).collect();
    let weights = weights.and_then(|weights| weights.try_into().ok());
    weights.ok_or("give six numbers from 0 to 1000000, such as 5,20,1,100,100,100".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_setting_reads_back_what_it_was_given_and_changes_no_other() {
        let values = [
            "ga",
            "off",
            "off",
            "off",
            "classic",
            "7",
            "5",
            "6",
            "90",
            "1.5",
            "0.25",
            "1,2,3,4,5,6",
        ];
        assert_eq!(values.len(), SETTINGS.len());
        for (setting, value) in SETTINGS.iter().zip(values) {
            let mut options = SolveOptions::default();
            assert!((setting.set)(&mut options, "nonsense").is_err());
            (setting.set)(&mut options, value).unwrap();
            assert_eq!((setting.get)(&options).as_deref(), Some(value));
            assert_eq!(SETTINGS.iter().filter_map(|other| other.flag(&options)).count(), 1);
        }
    }
}
