//! `lightup-bot experiment`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::value_parser;
use tracing::{info, warn};

use super::input::{self, FormatArg};
use super::{Exit, logging};
use crate::experiment::{BoardSet, Experiment};
use crate::files::Output;
use crate::report::experiment_files;
use crate::solver::SolveOptions;

/// Boards of each level, when they are generated and `--count` is not given.
const GENERATED: u32 = 20;

/// Redo the thesis's experiments, or compare the solvers
///
/// Each experiment prints its summary, and writes a CSV row for each run, tables in Markdown and
/// LaTeX, and SVG charts. Apart from the times, the figures depend only on the boards and the seed.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lightup-bot experiment population
  lightup-bot experiment all --boards boards/ --out results/thesis
  lightup-bot experiment compare --boards big.txt --min-cells 400 --seeds 5")]
pub struct Args {
    /// The experiment to run
    #[arg(ignore_case = true, value_parser = names())]
    name: String,
    /// A file of boards, or a folder with a file for each level [default: generated boards]
    #[arg(long, value_name = "PATH")]
    boards: Vec<PathBuf>,
    #[command(flatten)]
    format: FormatArg,
    /// The folder for the results; files of an earlier run of the experiment are replaced
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Boards of each level [default: all that are given, or 20 generated ones]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    count: Option<u32>,
    /// Leave out boards with fewer cells
    #[arg(long, value_name = "N")]
    min_cells: Option<usize>,
    /// Leave out boards with more cells
    #[arg(long, value_name = "N")]
    max_cells: Option<usize>,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = SolveOptions::default().seed)]
    seed: u64,
    /// Runs of each board, each with the next seed [default: 5 for compare and restarts, else 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000))]
    seeds: Option<u32>,
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_024))]
    threads: Option<u32>,
}

fn names() -> PossibleValuesParser {
    let each = Experiment::ALL.map(|it| PossibleValue::new(it.name()).help(it.about()));
    each.into_iter().chain([PossibleValue::new("all").help("Each of these in turn")]).into()
}

pub fn run(args: Args) -> Result<Exit> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(args.threads.unwrap_or(0) as usize);
    let pool = threads.build().context("cannot start the threads; ask for fewer with --threads")?;
    pool.install(|| run_all(&args))?;
    Ok(Exit::Success)
}

fn run_all(args: &Args) -> Result<()> {
    let sets = args.sets()?;
    Output::Product.check_folder(&args.out)?;
    let name = args.name.to_lowercase();
    for experiment in Experiment::ALL.into_iter().filter(|it| name == "all" || name == it.name()) {
        let plan = experiment.plan(&sets, args.seed, args.seeds);
        let bar = logging::progress(Some(plan.runs())).with_message(experiment.name());
        let results = plan.run(|| bar.inc(1));
        drop(bar);
        experiment_files::write(&results, &args.out)?;
        writeln!(io::stdout(), "## {}\n\n{}", experiment.about(), results.summary().markdown())?;
    }
    info!("the runs, tables and charts are in {}", input::name(&args.out));
    Ok(())
}

impl Args {
    fn sets(&self) -> Result<Vec<BoardSet>> {
        let mut sets = if self.boards.is_empty() {
            let count = self.count.unwrap_or(GENERATED);
            info!("using {count} generated boards of each level; --boards names others");
            BoardSet::generated(count, self.seed)?
        } else {
            self.given()?
        };
        let cells = self.min_cells.unwrap_or(0)..=self.max_cells.unwrap_or(usize::MAX);
        sets.retain_mut(|set| set.narrow(&cells, self.count));
        ensure!(
            !sets.is_empty(),
            "no board has that many cells; widen --min-cells and --max-cells"
        );
        Ok(sets)
    }

    /// A set for each file, named after it, from small boards to large and from easy to hard.
    fn given(&self) -> Result<Vec<BoardSet>> {
        let mut sets = Vec::new();
        for path in &self.boards {
            if !path.is_dir() {
                sets.push(self.set(path)?);
                continue;
            }
            let before = sets.len();
            for file in input::files_in(path).with_context(|| input::name(path))? {
                match self.set(&file) {
                    Ok(set) => sets.push(set),
                    Err(fault) => warn!("{fault:#}"),
                }
            }
            ensure!(
                sets.len() > before,
                "{}: no file in this folder holds a board",
                input::name(path)
            );
        }
        sets.sort_by_cached_key(BoardSet::sort_key);
        Ok(sets)
    }

    fn set(&self, file: &Path) -> Result<BoardSet> {
        let name = input::name(file.file_stem().map_or(file, Path::new));
        Ok(BoardSet { name, boards: self.format.boards(file)? })
    }
}
