//! The solver's options as named settings, whose values are text.
//!
//! [`SETTINGS`] has one row for each option that a user can set. A row holds the setting's name and
//! help, and the functions that convert its value from and to text. The command-line flags, the
//! flags stored in a game's record, the experiments and the demo's page are all built from this
//! table, so a new row makes a setting available in all of them.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use strum::{IntoStaticStr, VariantArray};

use super::{SOLVERS, SolveOptions, Solver, SolverInfo, Step};
use crate::text::parse_duration;

/// One option of [`SolveOptions`] that a user can set by name.
pub struct Setting {
    pub id: SettingId,
    /// The description that `--help` shows for the flag.
    pub help: &'static str,
    pub values: Values,
    /// Returns the current value as text, or `None` if the option is not set.
    pub get: fn(&SolveOptions) -> Option<String>,
    /// Parses a value and stores it in the options. An error tells the user which values are valid.
    pub set: fn(&mut SolveOptions, &str) -> Result<(), String>,
    /// Returns whether the setting has any effect on the solver that these options select.
    pub is_used_by: fn(&SolveOptions) -> bool,
}

/// Identifies a row of [`SETTINGS`], for code that treats one setting specially.
#[derive(Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum SettingId {
    Solver,
    Fallback,
    Preprocess,
    Repair,
    Step,
    Seed,
    Population,
    Epochs,
    Budget,
    TimeLimit,
    Rank,
    Weights,
}

/// The kind of value that a setting accepts.
pub enum Values {
    /// The value is `on`, which is the default, or `off`.
    Switch,
    /// The value is one of a few names. The function lists each name with its help text, which may
    /// be empty.
    Choice(fn() -> Vec<(String, &'static str)>),
    /// The value is a number whose default depends on the solver. The function returns that
    /// default.
    BySolver(fn(&SolverInfo) -> usize),
    /// The value is any other text. The string is its placeholder in `--help`, such as `TIME`.
    Text(&'static str),
}

/// All settings. The record of a game stores its flags in this order, so do not reorder the rows.
pub const SETTINGS: &[Setting] = &[
    Setting {
        id: SettingId::Solver,
        help: "Which solver to use",
        values: Values::Choice(|| {
            SOLVERS.iter().map(|info| (info.solver.to_string(), info.about)).collect()
        }),
        get: |options| Some(options.solver.to_string()),
        set: |options, text| {
            options.solver = choice(text, SOLVERS.iter().map(|info| info.solver))?;
            Ok(())
        },
        is_used_by: |_| true,
    },
    Setting {
        id: SettingId::Fallback,
        help: "Do not let the exact solver take over when the search gives up",
        values: Values::Switch,
        get: |options| on_or_off(options.fallback),
        set: |options, text| {
            options.fallback = parse_switch(text)?;
            Ok(())
        },
        is_used_by: searches,
    },
    Setting {
        id: SettingId::Preprocess,
        help: "Search without the three rules that fill in forced cells, which takes much longer",
        values: Values::Switch,
        get: |options| on_or_off(options.preprocess),
        set: |options, text| {
            options.preprocess = parse_switch(text)?;
            Ok(())
        },
        is_used_by: searches,
    },
    Setting {
        id: SettingId::Repair,
        help: "Score each guess as it is, without trying other places for lamps that break a rule",
        values: Values::Switch,
        get: |options| on_or_off(options.repair),
        set: |options, text| {
            options.repair = parse_switch(text)?;
            Ok(())
        },
        is_used_by: |options| options.solver.info().optimizer.is_some(),
    },
    Setting {
        id: SettingId::Step,
        help: "How the wolves of the gwo solver move. `encircle` also works for ga and anneal",
        values: Values::Choice(|| {
            Step::VARIANTS.iter().map(|step| (step.to_string(), "")).collect()
        }),
        get: |options| Some(options.step.to_string()),
        set: |options, text| {
            options.step = choice(text, Step::VARIANTS.iter().copied())?;
            Ok(())
        },
        is_used_by: SolveOptions::uses_step,
    },
    Setting {
        id: SettingId::Seed,
        help: "Seed for the solver's random numbers; the same seed repeats the same search",
        values: Values::Text("N"),
        get: |options| Some(options.seed.to_string()),
        set: |options, text| {
            options.seed = parse_number(text, 0..=u64::MAX)?;
            Ok(())
        },
        is_used_by: searches,
    },
    Setting {
        id: SettingId::Population,
        help: "How many guesses the solver keeps at once, such as the wolves in a pack",
        values: Values::BySolver(|info| info.population),
        get: |options| options.population.map(|wolves| wolves.to_string()),
        set: |options, text| {
            options.population = Some(parse_number(text, 3..=10_000)?);
            Ok(())
        },
        is_used_by: searches,
    },
    Setting {
        id: SettingId::Epochs,
        help: "How many times each pack or population moves",
        values: Values::BySolver(|info| info.epochs),
        get: |options| options.epochs.map(|epochs| epochs.to_string()),
        set: |options, text| {
            options.epochs = Some(parse_number(text, 1..=1_000_000)?);
            Ok(())
        },
        is_used_by: searches,
    },
    Setting {
        id: SettingId::Budget,
        help: "Give up after scoring this many guesses in one region of the board, or on the whole \
               board with thesis [default: depends on the size]",
        values: Values::Text("N"),
        get: |options| options.budget.map(|budget| budget.to_string()),
        set: |options, text| {
            options.budget = Some(parse_number(text, 1..=1_000_000_000_000)?);
            Ok(())
        },
        is_used_by: searches,
    },
    Setting {
        id: SettingId::TimeLimit,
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
        id: SettingId::Rank,
        help: "Share of the pack, from 0 to 1, that the thesis solver carries into its second stage",
        values: Values::Text("SHARE"),
        get: |options| Some(options.rank.to_string()),
        set: |options, text| {
            options.rank = parse_number(text, 0.0..=1.0)?;
            Ok(())
        },
        is_used_by: |options| options.solver == Solver::Thesis,
    },
    Setting {
        id: SettingId::Weights,
        help: "The thesis solver's six penalties: for a lamp that sees another, a wrong clue, an \
               unlit cell, an unmet clue at the border, an unlit walled-in cell, and a cell \
               that nothing can light any more",
        values: Values::Text("LIST"),
        get: |options| Some(options.weights.map(|weight| weight.to_string()).join(",")),
        set: |options, text| {
            options.weights = parse_weights(text)?;
            Ok(())
        },
        is_used_by: |options| options.solver == Solver::Thesis,
    },
];

impl Setting {
    /// Returns the name by which users know the setting, such as `time-limit`.
    pub fn name(&self) -> &'static str {
        self.id.into()
    }

    /// Returns the name of this setting's flag, without the leading `--`.
    pub fn long(&self) -> String {
        match self.values {
            Values::Switch => format!("no-{}", self.name()),
            _ => self.name().into(),
        }
    }

    /// Returns the flag that reproduces this setting's value in `options`, such as `--epochs=5`.
    /// Returns `None` if the value is the default, which needs no flag.
    pub fn flag(&self, options: &SolveOptions) -> Option<String> {
        let value = (self.get)(options)?;
        let default = (self.get)(&SolveOptions::default());
        if default.as_ref() == Some(&value) {
            return None;
        }
        Some(match self.values {
            Values::Switch => format!("--{}", self.long()),
            _ => format!("--{}={value}", self.long()),
        })
    }
}

/// A setting that the user gave, and the value that they gave it.
pub type Given = (&'static Setting, String);

/// The error for a value that its setting does not accept.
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
    SETTINGS.iter().find(|setting| setting.name() == name)
}

impl SolveOptions {
    /// Returns the default options with the given settings applied to them in order.
    #[doc(hidden)]
    pub fn from_settings(settings: &[Given]) -> Result<Self, BadValue> {
        let mut options = Self::default();
        for (setting, value) in settings {
            (setting.set)(&mut options, value).map_err(|advice| BadValue {
                name: setting.name(),
                value: value.clone(),
                advice,
            })?;
        }
        Ok(options)
    }

    /// Returns the command-line flags that reproduce these options. The seed is left out, and so is
    /// every setting that has its default value.
    #[doc(hidden)]
    pub fn flags(&self) -> Vec<String> {
        let settings = SETTINGS.iter().filter(|setting| setting.id != SettingId::Seed);
        settings.filter_map(|setting| setting.flag(self)).collect()
    }
}

/// Returns whether the selected solver searches by guessing, which all but the exact solver do.
fn searches(options: &SolveOptions) -> bool {
    options.solver != Solver::Exact
}

fn on_or_off(is_on: bool) -> Option<String> {
    Some(if is_on { "on" } else { "off" }.into())
}

fn parse_switch(text: &str) -> Result<bool, String> {
    match &*text.to_lowercase() {
        "on" | "true" | "yes" => Ok(true),
        "off" | "false" | "no" => Ok(false),
        _ => Err("give on or off".into()),
    }
}

/// Returns the item of `choices` whose name is `text`, ignoring case. The error lists the valid
/// names.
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

/// Parses a number that must be within `range`.
fn parse_number<T: Display + FromStr + PartialOrd>(
    text: &str,
    range: RangeInclusive<T>,
) -> Result<T, String> {
    match text.trim().parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => Err(format!("give a number from {} to {}", range.start(), range.end())),
    }
}

/// Parses six weights, separated by commas or by colons. Colons are needed in an experiment that
/// compares several lists of weights, because there the commas separate the lists.
fn parse_weights(text: &str) -> Result<[f64; 6], String> {
    const ADVICE: &str = "give six numbers from 0 to 1000000, such as 5,20,1,100,100,100";
    let mut weights = Vec::new();
    for weight in text.split([',', ':']) {
        weights.push(parse_number(weight, 0.0..=1e6).map_err(|_| ADVICE)?);
    }
    weights.try_into().map_err(|_| ADVICE.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The name of every setting, with a valid value that is not its default.
    const EXAMPLES: [(&str, &str); 12] = [
        ("solver", "ga"),
        ("fallback", "off"),
        ("preprocess", "off"),
        ("repair", "off"),
        ("step", "classic"),
        ("seed", "7"),
        ("population", "5"),
        ("epochs", "6"),
        ("budget", "90"),
        ("time-limit", "1.5"),
        ("rank", "0.25"),
        ("weights", "1,2,3,4,5,6"),
    ];

    #[test]
    fn each_setting_reads_back_what_it_was_given_and_changes_no_other() {
        assert_eq!(EXAMPLES.len(), SETTINGS.len());
        for (setting, (name, value)) in SETTINGS.iter().zip(EXAMPLES) {
            assert_eq!(setting.name(), name);
            let mut options = SolveOptions::default();
            assert!((setting.set)(&mut options, "nonsense").is_err());

            (setting.set)(&mut options, value).unwrap();
            assert_eq!((setting.get)(&options).as_deref(), Some(value));

            let changed = SETTINGS.iter().filter(|other| other.flag(&options).is_some());
            assert_eq!(changed.count(), 1, "setting {name} changed another setting");
        }
    }
}
