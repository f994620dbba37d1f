//! The flags that choose the boards for an experiment.
//!
//! The boards are either generated, or read from the paths given with `--boards`. Each generated
//! level or each file becomes a *board set*. The board sets from one `--boards` path form a
//! *collection*, and the experiment reports on each collection separately.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use lightup_core::{Board, Level};
use lightup_lab::experiment::BoardSet;
use tracing::{info, warn};

use crate::cli::input::{self, BoardInputArgs};
use crate::cli::site_args::LevelArgs;

/// The number of boards that are generated for each level, unless `--count` gives another number.
const DEFAULT_GENERATED_COUNT: u32 = 20;

/// The flags that say where the boards come from, and which of them to use.
#[derive(clap::Args)]
pub struct BoardArgs {
    /// A file of boards, or a folder with a file for each level [default: generated boards]
    #[arg(long, value_name = "PATH")]
    boards: Vec<PathBuf>,
    #[command(flatten)]
    board_input: BoardInputArgs,
    /// How many boards to use from each level or file [default: all that are given, or 20 generated
    /// ones]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    count: Option<u32>,
    /// Leave out boards with fewer than N cells
    #[arg(long, value_name = "N")]
    min_cells: Option<usize>,
    /// Leave out boards with more than N cells
    #[arg(long, value_name = "N")]
    max_cells: Option<usize>,
    #[command(flatten)]
    level: LevelArgs,
}

/// The boards that were read from one file.
struct BoardFile<'a> {
    path: PathBuf,
    /// The `--boards` path that led to the file, which is the file itself or its folder.
    source: &'a Path,
    boards: Vec<Board>,
}

impl BoardArgs {
    /// Returns whether the user chose the boards, with `--boards`, `--size` or `--difficulty`.
    pub fn has_chosen_boards(&self) -> bool {
        !self.boards.is_empty() || self.level.is_given()
    }

    /// Returns whether the flags allow an extra board that has this many cells and belongs to no
    /// level. `--size` and `--difficulty` select levels, so either of them rules such a board out.
    pub fn allows_extra_board(&self, cells: usize) -> bool {
        !self.level.is_given() && self.cell_range().contains(&cells)
    }

    fn cell_range(&self) -> RangeInclusive<usize> {
        self.min_cells.unwrap_or(0)..=self.max_cells.unwrap_or(usize::MAX)
    }

    /// Generates or reads the board sets, and filters them as the flags say. `seed` is used for
    /// generated boards. Returns an error if no board is left.
    pub fn board_sets(&self, seed: u64) -> Result<Vec<BoardSet>> {
        let mut sets =
            if self.boards.is_empty() { self.generate_sets(seed)? } else { self.read_sets()? };

        if self.level.is_given() {
            sets.retain(|set| level_of(set).is_some_and(|level| self.level.selects(level)));
            ensure!(
                !sets.is_empty(),
                "no boards match --size and --difficulty. With --boards, those flags select the \
                 files that are named after a level, such as 10x10-hard.txt"
            );
        }

        for set in &mut sets {
            set.narrow(&self.cell_range(), self.count);
        }
        sets.retain(|set| !set.is_empty());
        ensure!(
            !sets.is_empty(),
            "no board has that many cells; widen --min-cells and --max-cells"
        );
        Ok(sets)
    }

    /// Generates a board set for each level that `--size` and `--difficulty` select.
    fn generate_sets(&self, seed: u64) -> Result<Vec<BoardSet>> {
        ensure!(
            !self.board_input.is_given(),
            "--format, --white and --wall say how to read --boards; give that too, or leave them out"
        );
        let count = self.count.unwrap_or(DEFAULT_GENERATED_COUNT);
        info!("using {count} generated boards of each level; to use your own, give --boards");

        let mut levels: Vec<Level> =
            Level::all().filter(|&level| self.level.selects(level)).collect();
        levels.sort();
        let mut sets = Vec::new();
        for level in levels {
            sets.push(BoardSet::generated(level, count, seed)?);
        }
        Ok(sets)
    }

    /// Reads a board set from each file that `--boards` leads to, and names it after the file. The
    /// board sets are sorted from small boards to large, and from easy to hard.
    fn read_sets(&self) -> Result<Vec<BoardSet>> {
        let mut files = Vec::new();
        for (index, source) in self.boards.iter().enumerate() {
            let is_repeated = self.boards[..index].contains(source);
            ensure!(!is_repeated, "{} is given twice", input::name(source));
            if source.is_dir() {
                files.extend(self.read_folder(source)?);
            } else {
                let boards = self.board_input.boards(source)?;
                files.push(BoardFile { path: source.clone(), source, boards });
            }
        }

        let all_paths: Vec<PathBuf> = files.iter().map(|file| file.path.clone()).collect();
        let mut sets = Vec::new();
        for file in files {
            let name = unique_name(&file.path, &all_paths);
            let collection = unique_name(file.source, &self.boards);
            sets.push(BoardSet::new(name, collection, file.boards));
        }
        sets.sort_by_cached_key(BoardSet::sort_key);
        Ok(sets)
    }

    /// Reads the files in a folder. A file with no readable board only causes a warning, because
    /// the folder may hold other files too. Returns an error if no file has a board.
    fn read_folder<'a>(&self, folder: &'a Path) -> Result<Vec<BoardFile<'a>>> {
        let mut files = Vec::new();
        for path in input::files_in(folder).with_context(|| input::name(folder))? {
            match self.board_input.boards(&path) {
                Ok(boards) => files.push(BoardFile { path, source: folder, boards }),
                Err(error) => warn!("{error:#}"),
            }
        }
        ensure!(!files.is_empty(), "{}: no file in this folder holds a board", input::name(folder));
        Ok(files)
    }
}

/// Returns the level that a board set is named after, or `None` if its name is not a level. The
/// name may be a whole path, such as `mine/10x10-hard.txt`.
fn level_of(set: &BoardSet) -> Option<Level> {
    let stem = Path::new(&set.name).file_stem()?;
    stem.to_str()?.parse().ok()
}

/// Returns a name for `path` that distinguishes it from the other paths in `all_paths`. That is its
/// file name without the extension if no other path shares it, and the whole path otherwise.
fn unique_name(path: &Path, all_paths: &[PathBuf]) -> String {
    let Some(stem) = path.file_stem() else { return input::name(path) };
    let paths_with_stem = all_paths.iter().filter(|other| other.file_stem() == Some(stem)).count();
    if paths_with_stem == 1 { input::name(Path::new(stem)) } else { input::name(path) }
}
