//! `lightup-bot generate`.

use anyhow::{Result, bail};

use super::Exit;

/// Not built yet.
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<Exit> {
    bail!("not built yet")
}
