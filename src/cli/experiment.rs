//! `lightup-bot experiment`.

mod boards;
mod grid;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use boards::BoardArgs;
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::value_parser;
use lightup_core::SolveOptions;
use lightup_lab::experiment::{
    BoardSet, EXPERIMENTS, Experiment, Results, Rivals, Settings, TUNING, Trials, Variant,
};
use lightup_lab::folder::FolderWriter;
use tracing::{info, warn};

use super::exit::Exit;
use super::output::folder_error;
use super::solver_args::SolverArgs;
use super::{input, logging};
use crate::files::Output;

/// Redo the thesis's experiments, or compare the solvers
///
/// Each experiment prints its summary, and writes its runs and curves as CSV, tables in Markdown
/// and LaTeX, charts as SVG and PDF, and a page with them all. Apart from the times, the figures
/// depend only on the boards and the seed. A flag that an experiment cannot obey is refused.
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
    /// The folder for the results. Whatever they would replace moves to earlier/TIME/ in it
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// For sweep: a setting and its values, such as epochs=4,8 or repair=on,off
    #[arg(long, value_name = "SETTING=V1,V2", value_parser = grid::parse)]
    vary: Vec<grid::Vary>,
    /// Runs of each board, each with the next seed. rivals tunes with one [default: 1 for the
    /// thesis's, else 5]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000))]
    seeds: Option<u32>,
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_024))]
    threads: Option<u32>,
    #[command(flatten)]
    boards: BoardArgs,
    #[command(flatten)]
    solver: SolverArgs,
}

fn names() -> PossibleValuesParser {
    let each = EXPERIMENTS.iter().filter(|experiment| experiment.is_offered);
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
    let is_fixed = |experiment: &Experiment| matches!(experiment.settings, Settings::Fixed(_));
    let is_wanted =
        |experiment: &&Experiment| name == experiment.name || name == "all" && is_fixed(experiment);
    let experiments: Vec<&Experiment> = EXPERIMENTS.iter().filter(is_wanted).collect();
    let mut sweep = Vec::new();
    for experiment in &experiments {
        match experiment.settings {
            Settings::Given => sweep = grid::variants(args.solver.given(), &args.vary)?,
            _ => args.refuse_other_settings(experiment)?,
        }
    }
    let given = SolveOptions::from_settings(args.solver.given())?;
    let sets = args.boards.sets(given.seed)?;
    Output::Product.check_folder(&args.out)?;

    let mut runner = Runner { args, given, sets, sweep, writer: FolderWriter::new(&args.out) };
    for experiment in experiments {
        let trials = runner.trials(experiment)?;
        let results = runner.run(trials, args.seeds.unwrap_or(experiment.seeds))?;
        let table = if is_fixed(experiment) { results.summary() } else { results.comparison() };
        let finding = results.finding();
        writeln!(io::stdout(), "## {}\n\n{finding}\n\n{}", experiment.about, table.markdown())?;
        if let Some(warning) = results.warning() {
            warn!("{warning}");
        }
    }
    info!("the tables and charts are in {}", input::name(&args.out.join("index.html")));
    Ok(())
}

impl Args {
    /// Refuses each solver flag that an experiment with settings of its own would not obey.
    fn refuse_other_settings(&self, experiment: &Experiment) -> Result<()> {
        let name = experiment.name;
        let advice = "leave that out, or use `experiment sweep`";
        ensure!(self.vary.is_empty(), "{name} has its own settings, and takes no --vary; {advice}");
        for (setting, _) in self.solver.given() {
            ensure!(
                experiment.takes.contains(&setting.name),
                "{name} has its own settings, and takes no --{}; {advice}",
                setting.long()
            );
        }
        Ok(())
    }
}

/// What the experiments of one command share.
struct Runner<'a> {
    args: &'a Args,
    /// The options that the solver flags give.
    given: SolveOptions,
    sets: Vec<BoardSet>,
    /// The settings of a sweep.
    sweep: Vec<Variant>,
    writer: FolderWriter,
}

impl Runner<'_> {
    /// The boards and settings of an experiment. For `rivals`, this runs the tuning.
    fn trials(&mut self, experiment: &'static Experiment) -> Result<Trials> {
        match experiment.settings {
            Settings::Given => {
                let mut trials = Trials::new(experiment, &self.sets, &self.sweep);
                trials.varies = Some(self.args.vary[0].setting.name);
                Ok(trials)
            }
            Settings::Tuned => {
                let with_large_boards = self.args.boards.admits(Rivals::LARGE_CELLS);
                let rivals = Rivals::new(&self.sets, self.given.seed, with_large_boards).context(
                    "rivals needs two boards in a file: one to tune on, and one to report",
                )?;
                let tuning = self.run(self.obey_flags(rivals.tuning()), TUNING.seeds)?;
                Ok(self.obey_flags(rivals.comparison(experiment, &tuning)))
            }
            Settings::Fixed(variants) => {
                let level = experiment.level.filter(|_| self.args.boards.is_any_level());
                let only = self.sets.iter().find(|set| Some(&*set.name) == level);
                let sets = only.map_or(&self.sets[..], std::slice::from_ref);
                Ok(self.obey_flags(Trials::new(experiment, sets, &variants())))
            }
        }
    }

    /// Applies the few solver flags that [`Experiment::takes`] can name.
    fn obey_flags(&self, mut trials: Trials) -> Trials {
        trials.adjust(|options| {
            options.budget = self.given.budget.or(options.budget);
            options.time_limit = self.given.time_limit;
            options.preprocess &= self.given.preprocess;
        });
        trials
    }

    /// Runs the trials, and writes their files.
    fn run(&mut self, trials: Trials, seeds: u32) -> Result<Results> {
        let bar = logging::progress(Some(trials.runs() as u64 * u64::from(seeds)));
        bar.set_message(trials.experiment.name);
        let results = trials.run(self.given.seed, seeds, || bar.inc(1));
        let words: Vec<_> =
            std::env::args_os().skip(1).map(|it| it.display().to_string()).collect();
        let command = format!("lightup-bot {}", shlex::try_join(words.iter().map(String::as_str))?);
        let files = results.files(&command, self.writer.folder())?;
        files.write(&mut self.writer).map_err(folder_error(Output::Product))?;
        Ok(results)
    }
}
