//! Finding and reading the boards that a command names.

use std::path::Path;

use anyhow::{Context, Result};

use crate::puzzle::Board;

/// The `--format` flag.
#[derive(clap::Args, Default)]
pub struct FormatArg {}

impl FormatArg {
    /// Every good board of a file, a folder, an argument or `-`.
    pub fn boards(&self, source: &Path) -> Result<Vec<Board>> {
        let text = std::fs::read_to_string(source).context("cannot read the boards")?;
        Ok(text.lines().map(str::parse).collect::<Result<_, _>>()?)
    }
}
