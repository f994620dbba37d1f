//! The boards on which an experiment runs.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use lightup_core::Level;
use lightup_lab::experiment::BoardSet;
use tracing::{info, warn};

use crate::cli::input::{self, FormatArg};
use crate::cli::site_args::LevelArgs;

/// Boards of each level, when they are generated and `--count` is not given.
const GENERATED: u32 = 20;

#[derive(clap::Args)]
pub struct BoardArgs {
    /// A file of boards, or a folder with a file for each level [default: generated boards]
    #[arg(long, value_name = "PATH")]
    boards: Vec<PathBuf>,
    #[command(flatten)]
    format: FormatArg,
    /// Boards of each level [default: all that are given, or 20 generated ones]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    count: Option<u32>,
    /// Leave out boards with fewer cells
    #[arg(long, value_name = "N")]
    min_cells: Option<usize>,
    /// Leave out boards with more cells
    #[arg(long, value_name = "N")]
    max_cells: Option<usize>,
    #[command(flatten)]
    level: LevelArgs,
}

impl BoardArgs {
    /// Whether the user has left the levels to the experiment.
    pub fn is_any_level(&self) -> bool {
        self.boards.is_empty() && !self.level.is_given()
    }

    /// Whether the flags let in a board with so many cells, which is of none of the site's levels.
    pub fn admits(&self, cells: usize) -> bool {
        !self.level.is_given() && self.cells().contains(&cells)
    }

    fn cells(&self) -> RangeInclusive<usize> {
        self.min_cells.unwrap_or(0)..=self.max_cells.unwrap_or(usize::MAX)
    }

    pub fn sets(&self, seed: u64) -> Result<Vec<BoardSet>> {
        let mut sets = if self.boards.is_empty() {
            ensure!(
                !self.format.is_given(),
                "--format, --white and --wall say how to read --boards; give that too, or leave them out"
            );
            let count = self.count.unwrap_or(GENERATED);
            info!("using {count} generated boards of each level; --boards names others");
            let mut levels: Vec<_> =
                Level::all().filter(|&level| self.level.selects(level)).collect();
            levels.sort();
            let sets = levels.into_iter().map(|level| BoardSet::generated(level, count, seed));
            sets.collect::<Result<_, _>>()?
        } else {
            self.given()?
        };
        if self.level.is_given() {
            let level = |set: &BoardSet| Path::new(&set.name).file_stem()?.to_str()?.parse().ok();
            sets.retain(|set| level(set).is_some_and(|level| self.level.selects(level)));
            ensure!(
                !sets.is_empty(),
                "no boards are of that --size and --difficulty. With --boards, they pick the files \
                 that are named after a level, such as 10x10-hard.txt"
            );
        }
        sets.retain_mut(|set| set.narrow(&self.cells(), self.count));
        ensure!(
            !sets.is_empty(),
            "no board has that many cells; widen --min-cells and --max-cells"
        );
        Ok(sets)
    }

    /// A set for each file, named after it, from small boards to large and from easy to hard.
    fn given(&self) -> Result<Vec<BoardSet>> {
        let mut files = Vec::new();
        for (index, path) in self.boards.iter().enumerate() {
            ensure!(!self.boards[..index].contains(path), "{} is given twice", input::name(path));
            if !path.is_dir() {
                files.push((path.clone(), path, self.format.boards(path)?));
                continue;
            }
            let before = files.len();
            for file in input::files_in(path).with_context(|| input::name(path))? {
                match self.format.boards(&file) {
                    Ok(boards) => files.push((file, path, boards)),
                    Err(fault) => warn!("{fault:#}"),
                }
            }
            ensure!(
                files.len() > before,
                "{}: no file in this folder holds a board",
                input::name(path)
            );
        }
        let paths: Vec<PathBuf> = files.iter().map(|(file, ..)| file.clone()).collect();
        let sets = files.into_iter().map(|(file, collection, boards)| {
            BoardSet::new(own_name(&file, &paths), own_name(collection, &self.boards), boards)
        });
        let mut sets: Vec<BoardSet> = sets.collect();
        sets.sort_by_cached_key(BoardSet::sort_key);
        Ok(sets)
    }
}

/// A file's or folder's stem, or its whole path if another of `all` has that stem too.
fn own_name(path: &Path, all: &[PathBuf]) -> String {
    let is_unique = all.iter().filter(|other| other.file_stem() == path.file_stem()).count() == 1;
    input::name(path.file_stem().filter(|_| is_unique).map_or(path, Path::new))
}
