//! The flags that `play`, `solve`, `demo` and `experiment` share: one for each solver setting.

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command};
use lightup_core::settings::{Given, SETTINGS, Setting, Values};
use lightup_core::{SOLVERS, SolveOptions, Solver, SolverInfo};

/// The settings whose flags were given, also those that were given their default value.
pub struct SolverArgs(Vec<Given>);

impl SolverArgs {
    /// Warns of each setting that the solver does not use.
    pub fn options(&self) -> SolveOptions {
        let options =
            SolveOptions::from_settings(&self.0).expect("the parsers have tried the values");
        for setting in SETTINGS {
            if setting.flag(&options).is_some() && !(setting.is_used_by)(&options) {
                tracing::warn!("--{} does nothing for --solver {}", setting.long(), options.solver);
            }
        }
        options
    }

    pub fn given(&self) -> &[Given] {
        &self.0
    }
}

impl clap::Args for SolverArgs {
    fn augment_args(command: Command) -> Command {
        command.next_help_heading("Solver").args(SETTINGS.iter().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for SolverArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut args = Self(Vec::new());
        args.update_from_arg_matches(matches)?;
        Ok(args)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for setting in SETTINGS {
            if matches.value_source(setting.name) != Some(ValueSource::CommandLine) {
                continue;
            }
            let value = match setting.values {
                Values::Switch => Some("off".into()),
                _ => matches.get_one::<String>(setting.name).cloned(),
            };
            self.0.extend(value.map(|value| (setting, value)));
        }
        Ok(())
    }
}

fn argument(setting: &'static Setting) -> Arg {
    let flag = Arg::new(setting.name).long(setting.long()).help(setting.help);
    let with_value = flag.clone().default_values((setting.get)(&SolveOptions::default()));
    let parser =
        |text: &str| (setting.set)(&mut SolveOptions::default(), text).map(|()| String::from(text));
    match setting.values {
        Values::Switch => flag.action(ArgAction::SetTrue),
        Values::Choice(choices) => {
            let choices = choices().into_iter().map(|(name, help)| match help {
                "" => PossibleValue::new(name),
                _ => PossibleValue::new(name).help(help),
            });
            let names = PossibleValuesParser::new(choices);
            with_value.value_name(setting.name.to_uppercase()).value_parser(names).ignore_case(true)
        }
        Values::BySolver(default) => {
            let help = format!("{} [default: {}]", setting.help, of_each_solver(default));
            with_value.value_name("N").value_parser(parser).help(help)
        }
        Values::Text(name) => with_value.value_name(name).value_parser(parser),
    }
}

fn of_each_solver(default: fn(&SolverInfo) -> usize) -> String {
    let searches = SOLVERS.iter().filter(|info| info.solver != Solver::Exact);
    let each: Vec<_> = searches.map(|info| format!("{} {}", info.solver, default(info))).collect();
    each.join(", ")
}
