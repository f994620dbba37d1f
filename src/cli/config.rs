//! Settings from `LIGHTUP_*` variables and config.toml.
//!
//! Every setting is a flag of `play`. A setting that the command line leaves open is added to it
//! as that flag, so all three sources go through one parser. Only the `[selectors]` have no flags.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::iter::once;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use clap::error::{ContextKind, ErrorKind};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use lightup_core::text::decode;
use toml::{Table, Value};

use crate::files::read_limited;
use crate::site::{Address, Selectors, selectors};

/// The subcommands that take settings.
const READERS: [&str; 5] = ["play", "solve", "demo", "collect", "doctor"];
/// Where the records go when no file is named.
pub const RESULTS: &str = "results.jsonl";
const MAX_BYTES: usize = 1 << 20;

/// What the variables and the config file say.
#[derive(Default)]
pub struct Settings {
    /// The flags to add to the command line.
    pub flags: Vec<OsString>,
    pub selectors: Selectors,
    /// One for each setting or file that is bad. The others hold all the same.
    pub errors: Vec<Error>,
    /// The one setting to read, if the others are to be passed over.
    only: Option<&'static str>,
}

/// One source's settings, by the long name of their flag.
#[derive(Default)]
struct Layer(BTreeMap<String, Given>);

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

/// Reads the settings that the command line leaves open.
pub fn read(cli: &Command, matches: &ArgMatches) -> Settings {
    let mut settings = Settings::default();
    let Some((name, given)) = matches.subcommand().filter(|(name, _)| READERS.contains(name))
    else {
        return settings;
    };
    let [play, command] =
        ["play", name].map(|name| cli.find_subcommand(name).expect("it is a subcommand"));
    let mut layers = vec![settings.read_variables(play)];
    if let Some(path) = locate(given.get_one::<PathBuf>("config").map(PathBuf::as_path)) {
        layers.push(settings.read_file(play, &path));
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
    if given.get_flag("replay") {
        let is_kept = |arg: &Arg| {
            arg.get_help_heading() == Some("Browser")
                || ["results", "screenshots"].contains(&arg.get_id().as_str())
        };
        decided.extend(command.get_arguments().filter(|arg| !is_kept(arg)));
    }
    let conflict = |a: &Arg, b: &Arg| {
        command.get_arg_conflicts_with(a).contains(&b)
            || command.get_arg_conflicts_with(b).contains(&a)
    };
    for Layer(layer) in &layers {
        let above = in_force.len();
        for arg in command.get_arguments() {
            let Some(setting) = arg.get_long().and_then(|long| layer.get(long)) else {
                continue;
            };
            if decided.contains(&arg) {
                continue;
            }
            decided.push(arg);
            let Some(argument) = &setting.argument else { continue };
            match in_force.iter().position(|other| conflict(arg, other)) {
                Some(index) if index < above => {}
                Some(index) => settings.errors.push(anyhow!(
                    "{} cannot go with {}; set only one",
                    setting.origin,
                    in_force[index].get_id()
                )),
                None => {
                    in_force.push(arg);
                    settings.flags.push(argument.into());
                }
            }
        }
    }
    settings
}

/// The results file that `play` would write. No other setting is read, so a mistake in one cannot
/// fail a health check.
pub fn results_file(cli: &Command, config: Option<&Path>) -> Result<PathBuf> {
    let play = cli.find_subcommand("play").expect("it is a subcommand");
    let mut settings = Settings { only: Some("results"), ..Settings::default() };
    let Layer(mut layer) = settings.read_variables(play);
    if layer.is_empty()
        && let Some(path) = locate(config)
    {
        Layer(layer) = settings.read_file(play, &path);
    }
    if let Some(error) = settings.errors.pop() {
        return Err(error);
    }
    let flags = layer.into_values().filter_map(|given| given.argument);
    let mut matches = play.clone().try_get_matches_from(once("play".into()).chain(flags))?;
    Ok(matches.remove_one("results").expect("it has a default"))
}

fn flags(play: &Command) -> impl Iterator<Item = (&str, &Arg)> {
    play.get_arguments()
        .filter_map(|arg| Some((arg.get_long()?, arg)))
        .filter(|(long, _)| !["help", "config", "replay"].contains(long))
}

impl Settings {
    fn wants(&self, key: &str) -> bool {
        self.only.is_none_or(|only| key.eq_ignore_ascii_case(only))
    }

    fn read_variables(&mut self, play: &Command) -> Layer {
        let mut layer = Layer::default();
        for (name, value) in env::vars_os() {
            let name = name.to_string_lossy().into_owned();
            // Compose passes an unset variable on as an empty one.
            let key = name
                .strip_prefix("LIGHTUP_")
                .filter(|key| !value.is_empty() && !["CONFIG", "LOG"].contains(key))
                .filter(|key| self.wants(key));
            match key.map(|key| flag_for(play, key)) {
                Some(Ok(arg)) => {
                    let text = value.to_str().with_context(|| format!("{name} is not UTF-8"));
                    self.errors
                        .extend(text.and_then(|text| layer.add(play, arg, name, text)).err());
                }
                Some(Err(advice)) => {
                    tracing::warn!("{name} is not a setting, and is ignored. {advice}")
                }
                None => {}
            }
        }
        layer
    }

    fn read_file(&mut self, play: &Command, path: &Path) -> Layer {
        let mut layer = Layer::default();
        let table = match read_table(path, |_| true) {
            // A line that is not TOML need not concern the one setting that is wanted.
            Err(_) if self.only.is_some() => read_table(path, |line| self.wants(key_of(line))),
            table => table,
        };
        let table = table.map_err(|error| self.errors.push(error)).unwrap_or_default();
        let origin = |key: &str| format!("`{}` in {}", key.escape_debug(), path.display());
        for (key, value) in &table {
            match (key.as_str(), value) {
                _ if !self.wants(key) => {}
                ("selectors", Value::Table(table)) => {
                    for (key, value) in table {
                        let origin = origin(&format!("selectors.{key}"));
                        let set = set_selector(&mut self.selectors, play, key, value);
                        self.errors.extend(set.map_err(|why| anyhow!("{origin} {why}")).err());
                    }
                }
                _ => self.errors.extend(layer.add_key(play, key, origin(key), value).err()),
            }
        }
        layer
    }
}

fn key_of(line: &str) -> &str {
    line.split('=').next().unwrap_or_default().trim().trim_matches(['"', '\''])
}

fn read_table(path: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Table> {
    parse_lines(path, is_wanted)
        .with_context(|| format!("cannot read the settings in {}", path.display()))
}

fn parse_lines(path: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Table> {
    // Settings pasted from a web page come with no-break spaces.
    let text = decode(&read_limited(File::open(path)?, MAX_BYTES)?)?.replace('\u{a0}', " ");
    // A repair is pasted at the end with its heading, which the file may have already.
    let mut has_heading = false;
    let is_heading = |line: &str| line.split('#').next().map(str::trim) == Some("[selectors]");
    let lines = text.lines().map(|line| {
        let is_repeated = is_heading(line) && std::mem::replace(&mut has_heading, true);
        if is_repeated || !is_wanted(line) { "" } else { line }
    });
    let text = lines.collect::<Vec<_>>().join("\n");
    // The parser's own message quotes the line, which may hold a password.
    text.parse().map_err(|error: toml::de::Error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let advice = match error.message().starts_with("duplicate key") {
            true => "An earlier line sets it too, so keep one of them",
            false => "Write each setting as name = \"value\"",
        };
        anyhow!("line {line}: {}. {advice}", error.message())
    })
}

/// An error is the rest of a sentence about the key.
fn set_selector(
    selectors: &mut Selectors,
    play: &Command,
    key: &str,
    value: &Value,
) -> Result<(), String> {
    let keys = selectors::DEFAULTS.map(|(key, _)| key);
    let known =
        nearest(&key.replace('-', "_").to_lowercase(), keys.into_iter()).map_err(|near| {
            let advice = match near {
                _ if flag_for(play, key).is_ok() => {
                    "Set it above the line [selectors], where it may have a line already.".into()
                }
                Some(near) => format!("Did you mean `{near}`?"),
                None => format!("The selectors are {}.", keys.join(", ")),
            };
            format!("is not a selector. {advice}")
        })?;
    let css = as_text(value).ok_or("must be a CSS selector in quotes")?;
    selectors.set(known, css.trim()).map_err(|why| format!("is \"{css:.80}\": {why}"))
}

impl Layer {
    fn add_key(&mut self, play: &Command, key: &str, origin: String, value: &Value) -> Result<()> {
        ensure!(
            !value.is_table(),
            "{origin} is a heading. The only one is [selectors], and other settings stand at the \
             top level, above it."
        );
        let arg = flag_for(play, key).map_err(|advice| {
            if selectors::DEFAULTS.iter().any(|&(selector, _)| selector == key) {
                return anyhow!("{origin} is a selector. Put it under a line [selectors].");
            }
            anyhow!(
                "{origin} is not a setting. {advice} If this file is another program's, name your \
                 own with --config."
            )
        })?;
        let text =
            as_text(value).with_context(|| format!("{origin} must be a plain value or a list"))?;
        ensure!(
            !text.contains(char::REPLACEMENT_CHARACTER),
            "{origin} is not UTF-8; save the file as UTF-8"
        );
        self.add(play, arg, origin, &text)
    }

    fn add(&mut self, play: &Command, arg: &Arg, origin: String, value: &str) -> Result<()> {
        let given = Given::new(play, arg, origin.clone(), value)?;
        let duplicate = self.0.insert(arg.get_long().unwrap_or_default().into(), given);
        ensure!(duplicate.is_none(), "{origin} is set twice, in two spellings; keep one");
        Ok(())
    }
}

/// The flag that a key stands for, or advice on what to write instead.
fn flag_for<'a>(play: &'a Command, key: &str) -> Result<&'a Arg, String> {
    let name = key.replace('_', "-").to_lowercase();
    match nearest(&name, flags(play).map(|(long, _)| long)) {
        Ok(_) => Ok(flags(play).find(|(long, _)| *long == name).expect("it was just found").1),
        Err(Some(long)) => Err(format!("Did you mean `{}`?", long.replace('-', "_"))),
        Err(None) => Err("The settings are the flags of `lightup-bot play --help`.".into()),
    }
}

/// `name` among `known`, or else the one that it may be a slip for.
fn nearest<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> Result<&'a str, Option<&'a str>> {
    let likeness = |other: &str| strsim::jaro_winkler(name, other);
    match known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(best) if best == name => Ok(best),
        best => Err(best.filter(|best| likeness(best) > 0.85)),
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
            play.clone().try_get_matches_from(once("play").chain(argument.as_deref()))
        {
            if let Some(reason) = error.get(ContextKind::Custom) {
                bail!("{origin} is no good: {reason}");
            }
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
    use super::*;

    #[test]
    fn the_shipped_file_has_every_setting_at_its_default() {
        let mut cli = crate::cli::command();
        cli.build();
        let play = cli.find_subcommand("play").unwrap();
        let path = Path::new("config.toml");
        let mut settings = Settings::default();
        let Layer(shipped) = settings.read_file(play, path);
        assert!(settings.errors.is_empty(), "{:?}", settings.errors);
        let text = std::fs::read_to_string(path).unwrap();
        for (key, css) in selectors::DEFAULTS {
            assert!(text.contains(&format!("# {key} = \"{css}\"")), "{key}");
        }
        for (long, _) in flags(play) {
            assert_eq!(shipped.get(long).map(|setting| &setting.argument), Some(&None), "--{long}");
        }
    }
}
