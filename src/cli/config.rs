//! Settings from `LIGHTUP_*` variables and config.toml.
//!
//! Every setting is a flag of `play`. A setting that the command line leaves open is added to it
//! as that flag, so all three sources go through one parser.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::error::{ContextKind, ErrorKind};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use toml::{Table, Value};

use crate::files::read_limited;
use crate::site::Address;
use crate::text::decode;

/// The subcommands that take settings.
const READERS: [&str; 5] = ["play", "solve", "demo", "collect", "doctor"];
const MAX_BYTES: usize = 1 << 20;

/// One source's settings, by the long name of their flag.
pub struct Layer(BTreeMap<String, Given>);

struct Given {
    /// What to call it in a message.
    origin: String,
    /// The argument that says the same; `None` for a switch that is off, or "auto".
    argument: Option<String>,
}

/// The config file to read: the one named, or else the first of the usual two that exists.
pub fn locate(named: Option<&Path>) -> Option<PathBuf> {
    let variable =
        || env::var_os("LIGHTUP_CONFIG").filter(|path| !path.is_empty()).map(PathBuf::from);
    let usual = [
        Some("config.toml".into()),
        dirs::config_dir().map(|folder| folder.join("lightup-bot/config.toml")),
    ];
    named
        .map(PathBuf::from)
        .or_else(variable)
        .or_else(|| usual.into_iter().flatten().find(|path: &PathBuf| path.is_file()))
}

/// The command line with the settings of the variables and the config file added.
pub fn apply(
    cli: &Command,
    matches: &ArgMatches,
    mut argv: Vec<OsString>,
) -> Result<Vec<OsString>> {
    let Some((name, given)) = matches.subcommand().filter(|(name, _)| READERS.contains(name))
    else {
        return Ok(argv);
    };
    let [play, command] =
        ["play", name].map(|name| cli.find_subcommand(name).expect("it is a subcommand"));
    let mut layers = vec![Layer::of_variables(play)?];
    if let Some(path) = locate(given.get_one::<PathBuf>("config").map(PathBuf::as_path)) {
        layers.push(Layer::of_file(play, &path)?);
    }

    let on_command_line =
        |arg: &&Arg| given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
    let mut decided: Vec<&Arg> = command.get_arguments().filter(on_command_line).collect();
    let mut in_force = decided.clone();
    // A pasted address outranks the settings for what it names.
    if let Ok(Some(Address { level, .. })) = given.try_get_one("address") {
        let named = ["practice", "size", "difficulty", "id", "date"];
        let named = &named[..if level.is_some() { named.len() } else { 1 }];
        decided
            .extend(command.get_arguments().filter(|arg| named.contains(&arg.get_id().as_str())));
    }
    let conflict = |a: &Arg, b: &Arg| {
        command.get_arg_conflicts_with(a).contains(&b)
            || command.get_arg_conflicts_with(b).contains(&a)
    };
    let mut added = Vec::new();
    for Layer(settings) in &layers {
        let above = in_force.len();
        for arg in command.get_arguments() {
            let Some(setting) = arg.get_long().and_then(|long| settings.get(long)) else {
                continue;
            };
            if decided.contains(&arg) {
                continue;
            }
            decided.push(arg);
            let Some(argument) = &setting.argument else { continue };
            match in_force.iter().position(|other| conflict(arg, other)) {
                Some(index) if index < above => {}
                Some(index) => bail!(
                    "{} cannot go with {}; set only one",
                    setting.origin,
                    in_force[index].get_id()
                ),
                None => {
                    in_force.push(arg);
                    added.push(argument.into());
                }
            }
        }
    }
    let end = argv.iter().position(|word| word == "--").unwrap_or(argv.len());
    argv.splice(end..end, added);
    Ok(argv)
}

fn flags(play: &Command) -> impl Iterator<Item = (&str, &Arg)> {
    play.get_arguments()
        .filter_map(|arg| Some((arg.get_long()?, arg)))
        .filter(|(long, _)| !["help", "config"].contains(long))
}

impl Layer {
    fn of_variables(play: &Command) -> Result<Self> {
        let mut settings = BTreeMap::new();
        for (name, value) in env::vars_os() {
            let name = name.to_string_lossy().into_owned();
            // Compose passes an unset variable on as an empty one.
            let key = name
                .strip_prefix("LIGHTUP_")
                .filter(|key| !value.is_empty() && !["CONFIG", "LOG"].contains(key));
            match key.map(|key| flag_for(play, key)) {
                Some(Ok((long, arg))) => {
                    let value = value.to_str().with_context(|| format!("{name} is not UTF-8"))?;
                    settings.insert(long.into(), Given::new(play, arg, name, value)?);
                }
                Some(Err(advice)) => {
                    tracing::warn!("{name} is not a setting, and is ignored. {advice}")
                }
                None => {}
            }
        }
        Ok(Self(settings))
    }

    fn of_file(play: &Command, path: &Path) -> Result<Self> {
        let read = || {
            let text = decode(&read_limited(File::open(path)?, MAX_BYTES)?);
            // Settings pasted from a web page come with no-break spaces.
            anyhow::Ok(text.replace('\u{a0}', " ").parse::<Table>()?)
        };
        let table =
            read().with_context(|| format!("cannot read the settings in {}", path.display()))?;
        let mut settings = BTreeMap::new();
        for (key, value) in &table {
            let origin = format!("`{}` in {}", key.escape_debug(), path.display());
            ensure!(
                !value.is_table(),
                "{origin} is a heading. Settings stand at the top level, under none."
            );
            let (long, arg) = flag_for(play, key).map_err(|advice| {
                anyhow!(
                    "{origin} is not a setting. {advice} If this file is another program's, name \
                     your own with --config."
                )
            })?;
            let text = as_text(value)
                .with_context(|| format!("{origin} must be a plain value or a list"))?;
            ensure!(
                !text.contains(char::REPLACEMENT_CHARACTER),
                "{origin} is not UTF-8; save the file as UTF-8"
            );
            let duplicate =
                settings.insert(long.into(), Given::new(play, arg, origin.clone(), &text)?);
            ensure!(duplicate.is_none(), "{origin} is set twice, in two spellings; keep one");
        }
        Ok(Self(settings))
    }
}

/// The flag that a key stands for, or advice on what to write instead.
fn flag_for<'a>(play: &'a Command, key: &str) -> Result<(&'a str, &'a Arg), String> {
    let name = key.replace('_', "-").to_lowercase();
    let likeness = |long: &str| strsim::jaro_winkler(&name, long);
    match flags(play).max_by(|(a, _), (b, _)| likeness(a).total_cmp(&likeness(b))) {
        Some((long, arg)) if long == name => Ok((long, arg)),
        Some((long, _)) if likeness(long) > 0.85 => {
            Err(format!("Did you mean `{}`?", long.replace('-', "_")))
        }
        _ => Err("The settings are the flags of `lightup-bot play --help`.".into()),
    }
}

/// Does for a path from a file what the shell does for one on the command line.
fn expand_home(value: &str) -> String {
    match value.strip_prefix("~/").zip(dirs::home_dir()) {
        Some((rest, home)) => home.join(rest).display().to_string(),
        None => value.into(),
    }
}

fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Array(items) => {
            Some(items.iter().map(as_text).collect::<Option<Vec<_>>>()?.join(","))
        }
        Value::Table(_) => None,
        other => Some(other.to_string()),
    }
}

impl Given {
    fn new(play: &Command, arg: &Arg, origin: String, value: &str) -> Result<Self> {
        let long = arg.get_long().unwrap_or_default();
        let value = value.trim();
        let is_default = arg.get_default_values().first().is_some_and(|default| default == value);
        let argument = match value.to_lowercase().as_str() {
            "" | "auto" => None,
            _ if is_default => None,
            _ if arg.get_action().takes_values() => {
                Some(format!("--{long}={}", expand_home(value)))
            }
            "true" | "yes" | "on" | "1" => Some(format!("--{long}")),
            "false" | "no" | "off" | "0" => None,
            _ => bail!("{origin} is {value:?}: give true or false"),
        };
        if let Err(error) =
            play.clone().try_get_matches_from(std::iter::once("play").chain(argument.as_deref()))
        {
            let hint = match (
                error.kind(),
                error.get(ContextKind::ValidValue),
                std::error::Error::source(&error),
            ) {
                (ErrorKind::InvalidValue, Some(values), _) => format!("give one of {values}"),
                (.., Some(cause)) => cause.to_string(),
                _ => format!("see --{long} in `lightup-bot play --help`"),
            };
            bail!("{origin} is {value:?}: {hint}");
        }
        Ok(Self { origin, argument })
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_shipped_file_has_every_setting_at_its_default() {
        let mut cli = crate::cli::Cli::command();
        cli.build();
        let play = cli.find_subcommand("play").unwrap();
        let Layer(shipped) = Layer::of_file(play, Path::new("config.toml")).unwrap();
        for (long, _) in flags(play) {
            assert_eq!(shipped.get(long).map(|setting| &setting.argument), Some(&None), "--{long}");
        }
    }
}
