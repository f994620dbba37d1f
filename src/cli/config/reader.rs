//! Reads the `LIGHTUP_*` variables and the config file. Each of these two sources becomes a
//! [`Layer`], which is a set of validated settings.
//!
//! An invalid setting does not stop the reading. The errors are collected, so that `doctor` can
//! list all of them.

use std::env;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use clap::Command;
use toml::{Table, Value};

use super::layer::Layer;
use super::names::{flag_for, suggestion};
use super::toml_file::{self, as_text};
use crate::site::{Selectors, selectors};

/// `LIGHTUP_CONFIG` and `LIGHTUP_LOG` are read elsewhere, and are not settings of `play`.
const OTHER_VARIABLES: [&str; 2] = ["CONFIG", "LOG"];

/// Which settings a [`Reader`] reads.
#[derive(Clone, Copy)]
pub enum Wanted {
    All,
    /// Only the setting with this key is read. Mistakes in the other settings are ignored.
    Only(&'static str),
}

impl Wanted {
    fn includes(self, key: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only(wanted_key) => key.eq_ignore_ascii_case(wanted_key),
        }
    }
}

/// Reads the sources of settings, and collects the errors that it finds in them.
pub struct Reader<'a> {
    /// The definition of the `play` subcommand, whose flags are the valid settings.
    play: &'a Command,
    wanted: Wanted,
    /// The default CSS selectors, with any replacements from the file's `[selectors]` table.
    pub selectors: Selectors,
    /// An error for each invalid setting or unreadable file so far.
    pub errors: Vec<Error>,
}

impl<'a> Reader<'a> {
    pub fn new(play: &'a Command, wanted: Wanted) -> Self {
        Self { play, wanted, selectors: Selectors::default(), errors: Vec::new() }
    }

    /// Reads the `LIGHTUP_*` variables. An unknown variable causes only a warning.
    pub fn read_variables(&mut self) -> Layer {
        let mut layer = Layer::default();
        for (name, value) in env::vars_os() {
            let name = name.to_string_lossy();
            let Some(key) = name.strip_prefix("LIGHTUP_") else { continue };
            // An empty variable counts as unset, because Docker Compose passes unset ones that way.
            if value.is_empty() || OTHER_VARIABLES.contains(&key) || !self.wanted.includes(key) {
                continue;
            }

            let arg = match flag_for(self.play, key) {
                Ok(arg) => arg,
                Err(advice) => {
                    tracing::warn!("{name} is not a setting, and is ignored. {advice}");
                    continue;
                }
            };
            let Some(text) = value.to_str() else {
                self.errors.push(anyhow!("{name} is not UTF-8"));
                continue;
            };
            if let Err(error) = layer.add(self.play, arg, &name, text) {
                self.errors.push(error);
            }
        }
        layer
    }

    /// Reads the config file. Its `[selectors]` table goes into `self.selectors`, and its other
    /// keys go into the returned layer.
    pub fn read_file(&mut self, path: &Path) -> Layer {
        let mut layer = Layer::default();
        let table = match self.parse_file(path) {
            Ok(table) => table,
            Err(error) => {
                self.errors.push(error);
                return layer;
            }
        };

        for (key, value) in &table {
            if !self.wanted.includes(key) {
                continue;
            }
            if let ("selectors", Value::Table(selectors)) = (key.as_str(), value) {
                self.read_selectors(selectors, path);
            } else if let Err(error) = self.add_key(&mut layer, key, value, path) {
                self.errors.push(error);
            }
        }
        layer
    }

    fn parse_file(&self, path: &Path) -> Result<Table> {
        match (toml_file::read_all(path), self.wanted) {
            // The error may be in an unrelated line, so retry with the wanted line alone.
            (Err(_), Wanted::Only(key)) => toml_file::read_one_key(path, key),
            (result, _) => result,
        }
    }

    /// Validates one top-level key of the file at `path`, and adds it to `layer`.
    fn add_key(&self, layer: &mut Layer, key: &str, value: &Value, path: &Path) -> Result<()> {
        let origin = describe_key(key, path);
        ensure!(
            !value.is_table(),
            "{origin} is a heading, but the only valid heading is [selectors]. Put all other \
             settings at the top level, above it."
        );
        let arg = match flag_for(self.play, key) {
            Ok(arg) => arg,
            Err(_) if selector_keys().any(|selector| selector == key) => {
                bail!("{origin} is a selector. Put it under a line [selectors].")
            }
            Err(advice) => bail!(
                "{origin} is not a setting. {advice} If this file is another program's, name your \
                 own with --config."
            ),
        };

        let text =
            as_text(value).with_context(|| format!("{origin} must be a plain value or a list"))?;
        ensure!(
            !text.contains(char::REPLACEMENT_CHARACTER),
            "{origin} is not UTF-8; save the file as UTF-8"
        );
        layer.add(self.play, arg, &origin, &text)
    }

    /// Applies the `[selectors]` table of the file at `path` to `self.selectors`.
    fn read_selectors(&mut self, table: &Table, path: &Path) {
        for (key, value) in table {
            if let Err(error) = self.set_selector(key, value, path) {
                self.errors.push(error);
            }
        }
    }

    /// Replaces one default selector. Fails if the key is unknown or the value is not valid CSS.
    fn set_selector(&mut self, key: &str, value: &Value, path: &Path) -> Result<()> {
        let origin = describe_key(&format!("selectors.{key}"), path);
        let name = key.replace('-', "_").to_lowercase();
        let Some(known_key) = selector_keys().find(|known_key| *known_key == name) else {
            bail!("{origin} is not a selector. {}", self.advice_on_unknown_selector(&name));
        };
        let Some(css) = as_text(value) else {
            bail!("{origin} must be a CSS selector in quotes");
        };
        let result = self.selectors.set(known_key, css.trim());
        result.map_err(|reason| anyhow!("{origin} is \"{css:.80}\": {reason}"))
    }

    /// Returns what to tell a user who wrote the unknown key `name` under `[selectors]`.
    fn advice_on_unknown_selector(&self, name: &str) -> String {
        // A setting that is appended to the file ends up under the last heading by accident.
        if flag_for(self.play, name).is_ok() {
            return "It is a setting, so move it above the line [selectors]. If the file already \
                    sets it there, change that line instead."
                .into();
        }
        if let Some(similar) = suggestion(name, selector_keys()) {
            return format!("Did you mean `{similar}`?");
        }
        let keys: Vec<&str> = selector_keys().collect();
        format!("The selectors are {}.", keys.join(", "))
    }
}

/// Returns the keys that are valid under `[selectors]`.
fn selector_keys() -> impl Iterator<Item = &'static str> {
    selectors::DEFAULTS.into_iter().map(|(key, _)| key)
}

/// Names a key and its file for an error message, as in "`seed` in config.toml".
fn describe_key(key: &str, path: &Path) -> String {
    format!("`{}` in {}", key.escape_debug(), path.display())
}
