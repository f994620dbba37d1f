//! `lightup-bot experiment`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::value_parser;
use rayon::prelude::*;
use tracing::{info, warn};

use super::input::{self, FormatArg};
use super::{Exit, logging};
use crate::experiment::{BoardSet, Experiment, Results};
use crate::report::charts;
use crate::solver::{Difficulty, SolveOptions, generate};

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
    fs::create_dir_all(&args.out).and_then(|()| tempfile::tempfile_in(&args.out)).with_context(
        || format!("cannot write to {}; name another folder with --out", input::name(&args.out)),
    )?;

    let name = args.name.to_lowercase();
    for experiment in Experiment::ALL.into_iter().filter(|it| name == "all" || name == it.name()) {
        let sets = sets_for(experiment, &sets);
        let seeds = args.seeds.unwrap_or(if experiment.is_published() { 1 } else { 5 });
        let seeds: Vec<u64> =
            (0..seeds).map(|index| args.seed.wrapping_add(index.into())).collect();
        let bar = logging::progress(Some(experiment.runs(&sets, seeds.len()) as u64));
        bar.set_message(experiment.name());
        let results = experiment.run(&sets, &seeds, || bar.inc(1));
        drop(bar);
        save(experiment.name(), &results, &args.out)?;
        writeln!(io::stdout(), "## {}\n\n{}", experiment.about(), results.summary().markdown())?;
    }
    info!("the runs, tables and charts are in {}", input::name(&args.out));
    Ok(())
}

impl Args {
    fn sets(&self) -> Result<Vec<BoardSet>> {
        let mut sets = if self.boards.is_empty() { self.generated()? } else { self.given()? };
        let cells = self.min_cells.unwrap_or(0)..=self.max_cells.unwrap_or(usize::MAX);
        for set in &mut sets {
            set.boards.retain(|board| cells.contains(&board.cells().len()));
            set.boards.truncate(self.count.map_or(usize::MAX, |count| count as usize));
        }
        sets.retain(|set| !set.boards.is_empty());
        ensure!(
            !sets.is_empty(),
            "no board has that many cells; widen --min-cells and --max-cells"
        );
        Ok(sets)
    }

    /// The twelve ordinary levels.
    fn generated(&self) -> Result<Vec<BoardSet>> {
        let count = self.count.unwrap_or(GENERATED);
        info!("using {count} generated boards of each level; --boards names others");
        let mut sets = Vec::new();
        for side in [7, 10, 14, 25] {
            for difficulty in [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard] {
                let seeds =
                    (0..count).into_par_iter().map(|index| self.seed.wrapping_add(index.into()));
                let boards = seeds.map(|seed| generate(side, side, difficulty, seed));
                let name = format!("{side}x{side}-{difficulty}");
                sets.push(BoardSet { name, boards: boards.collect::<Result<_, _>>()? });
            }
        }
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
        sets.sort_by_cached_key(|set| {
            let difficulty = ["easy", "normal", "hard"].iter().position(|it| set.name.contains(it));
            (set.boards.first().map(|board| board.cells().len()), difficulty, set.name.clone())
        });
        Ok(sets)
    }

    fn set(&self, file: &Path) -> Result<BoardSet> {
        let name = input::name(file.file_stem().map_or(file, Path::new));
        Ok(BoardSet { name, boards: self.format.boards(file)? })
    }
}

/// The thesis tried its settings on 10x10 normal, so that level is used alone where there is one.
fn sets_for(experiment: Experiment, sets: &[BoardSet]) -> Vec<&BoardSet> {
    let is_that_level = |set: &&BoardSet| {
        set.name.to_lowercase().contains("normal")
            && set.boards.iter().all(|board| (board.width(), board.height()) == (10, 10))
    };
    match sets.iter().find(is_that_level) {
        Some(set) if experiment.is_on_one_level() => vec![set],
        _ => sets.iter().collect(),
    }
}

fn save(name: &str, results: &Results, out: &Path) -> Result<()> {
    let write = |file: String, content: &[u8]| {
        let path = out.join(file);
        fs::write(&path, content).with_context(|| format!("cannot write {}", input::name(&path)))
    };
    let mut csv = Vec::new();
    results.write_csv(&mut csv)?;
    write(format!("{name}.csv"), &csv)?;
    for (suffix, table) in [("", results.summary()), ("-times", results.times())] {
        write(format!("{name}{suffix}.md"), table.markdown().as_bytes())?;
        write(format!("{name}{suffix}.tex"), table.latex().as_bytes())?;
    }
    for figure in results.figures() {
        write(format!("{}.svg", figure.name), charts::svg(&figure)?.as_bytes())?;
    }
    Ok(())
}
