//! `lightup-bot experiment`.

mod grid;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::value_parser;
use lightup_core::{Level, SolveOptions};
use lightup_lab::experiment::{
    BoardSet, EXPERIMENTS, Experiment, Results, Rivals, Settings, TUNING, Trials,
};
use tracing::{info, warn};

use super::exit::Exit;
use super::input::{self, FormatArg};
use super::logging;
use super::output::FolderWriter;
use super::site_args::LevelArgs;
use super::solver_args::SolverArgs;
use crate::files::Output;

/// Boards of each level, when they are generated and `--count` is not given.
const GENERATED: u32 = 20;

/// Redo the thesis's experiments, or compare the solvers
///
/// Each experiment prints its summary, and writes its runs and curves as CSV, tables in Markdown and
/// LaTeX, SVG charts, and a page with them all. Apart from the times, the figures depend only on the boards and the seed.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lightup-bot experiment population
  lightup-bot experiment rivals
  lightup-bot experiment sweep --solver gwo --vary population=5,10,20 --vary epochs=4,8 --no-preprocess
  lightup-bot experiment compare --size 14x14 --difficulty hard --no-preprocess
  lightup-bot experiment all --boards boards/ --out results/thesis
  lightup-bot experiment compare --boards big.txt --min-cells 400 --seeds 5")]
#[command(mut_arg("size", |arg| arg.help("Only these sizes, such as 10x10,14x14 [default: 7x7 to 25x25]")))]
#[command(mut_arg("difficulty", |arg| arg.help("Only these difficulties [default: all]")))]
pub struct Args {
    /// The experiment to run
    #[arg(ignore_case = true, value_parser = names())]
    name: String,
    /// A file of boards, or a folder with a file for each level [default: generated boards]
    #[arg(long, value_name = "PATH")]
    boards: Vec<PathBuf>,
    #[command(flatten)]
    format: FormatArg,
    /// The folder for the results. Whatever they would replace moves to earlier/TIME/ in it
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
    /// For sweep: a setting and its values, such as epochs=4,8 or repair=on,off
    #[arg(long, value_name = "SETTING=V1,V2", value_parser = grid::parse)]
    vary: Vec<grid::Vary>,
    /// Runs of each board, each with the next seed [default: 1 for the thesis's, else 5]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000))]
    seeds: Option<u32>,
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_024))]
    threads: Option<u32>,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    solver: SolverArgs,
}

fn names() -> PossibleValuesParser {
    let each = EXPERIMENTS.iter().filter(|experiment| experiment.name != TUNING.name);
    let each = each.map(|experiment| PossibleValue::new(experiment.name).help(experiment.about));
    each.chain([PossibleValue::new("all").help("Each of these but rivals and sweep")]).into()
}

pub fn run(args: Args) -> Result<Exit> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(args.threads.unwrap_or(0) as usize);
    let pool = threads.build().context("cannot start the threads; ask for fewer with --threads")?;
    pool.install(|| run_all(&args))?;
    Ok(Exit::Success)
}

fn run_all(args: &Args) -> Result<()> {
    let name = args.name.to_lowercase();
    let given = args.solver.options();
    let SolveOptions { seed, budget, time_limit, preprocess, .. } = given;
    // The others already run both with and without preprocessing.
    let preprocess = preprocess || !["compare", "restarts"].contains(&&*name);
    let is_plain =
        given == SolveOptions { seed, budget, time_limit, preprocess, ..SolveOptions::default() };
    if name == "sweep" {
        ensure!(!args.vary.is_empty(), "say what to sweep, as in --vary epochs=4,8");
    } else {
        ensure!(
            is_plain && args.vary.is_empty(),
            "{name} has its own settings, but for --seed, --budget and --time-limit; to set \
             others, use `experiment sweep`"
        );
    }
    let grid = args.vary.first().map(|_| grid::variants(&given, &args.vary)).transpose()?;
    let sets = args.sets(seed)?;
    Output::Product.check_folder(&args.out)?;
    let out = &mut FolderWriter::new(Output::Product, &args.out);

    let limit = |mut trials: Trials| {
        trials.adjust(|options| {
            options.budget = budget.or(options.budget);
            options.time_limit = time_limit;
            options.preprocess &= preprocess;
        });
        trials
    };
    let is_fixed = |experiment: &Experiment| matches!(experiment.settings, Settings::Fixed(_));
    let is_wanted =
        |experiment: &&Experiment| name == experiment.name || name == "all" && is_fixed(experiment);
    for experiment in EXPERIMENTS.iter().filter(is_wanted) {
        let trials = match experiment.settings {
            Settings::Given => {
                let mut trials =
                    Trials::new(experiment, &sets, grid.as_deref().unwrap_or_default());
                trials.varies = Some(args.vary[0].setting.name);
                trials
            }
            Settings::Tuned => {
                let rivals = Rivals::new(&sets, seed).context(
                    "rivals needs two boards in a file: one to tune on, and one to report",
                )?;
                let tuning = args.run(limit(rivals.tuning()), seed, TUNING.seeds, out)?;
                limit(rivals.comparison(experiment, &tuning))
            }
            Settings::Fixed(variants) => {
                let level =
                    experiment.level.filter(|_| args.boards.is_empty() && !args.level.is_given());
                let only = sets.iter().find(|set| Some(&*set.name) == level);
                limit(Trials::new(
                    experiment,
                    only.map_or(&sets, std::slice::from_ref),
                    &variants(),
                ))
            }
        };
        let results = args.run(trials, seed, args.seeds.unwrap_or(experiment.seeds), out)?;
        let table = if is_fixed(experiment) { results.summary() } else { results.comparison() };
        let finding = results.finding();
        writeln!(io::stdout(), "## {}\n\n{finding}\n\n{}", experiment.about, table.markdown())?;
        results.warning().inspect(|warning| warn!("{warning}"));
    }
    info!("the tables and charts are in {}", input::name(&args.out.join("index.html")));
    Ok(())
}

impl Args {
    /// Runs the trials, and writes its files.
    fn run(
        &self,
        trials: Trials,
        seed: u64,
        seeds: u32,
        out: &mut FolderWriter,
    ) -> Result<Results> {
        let bar = logging::progress(Some(trials.runs() as u64 * u64::from(seeds)));
        bar.set_message(trials.experiment.name);
        let results = trials.run(seed, seeds, || bar.inc(1));
        let words: Vec<_> =
            std::env::args_os().skip(1).map(|it| it.display().to_string()).collect();
        let command = format!("lightup-bot {}", shlex::try_join(words.iter().map(String::as_str))?);
        for chart in results.earlier_charts(&self.out) {
            out.move_aside(chart)?;
        }
        for (name, content) in results.files(&command, &self.out)? {
            out.write(name, content)?;
        }
        Ok(results)
    }

    fn sets(&self, seed: u64) -> Result<Vec<BoardSet>> {
        let mut sets = if self.boards.is_empty() {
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
