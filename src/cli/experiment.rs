//! The command `lightup-bot experiment`, which compares solvers on many boards.
//!
//! The crate `lightup_lab` defines and runs the experiments. This file checks the flags, shows the
//! progress, prints the results and writes the files. `boards` chooses the boards, and `grid`
//! handles `--vary`. A *variant* is one of the things that an experiment compares: a solver with
//! particular options. [`Trials`] are an experiment whose boards and variants have been chosen.

mod boards;
mod grid;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use boards::BoardArgs;
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::value_parser;
use lightup_core::SolveOptions;
use lightup_core::settings::SettingId;
use lightup_lab::experiment::{
    BoardSet, EXPERIMENTS, Experiment, Results, Rivals, StartedBy, TUNING, Trials, Variant,
    Variants, Varies,
};
use lightup_lab::folder::FolderWriter;
use tracing::{info, warn};

use super::exit::Exit;
use super::output::folder_error;
use super::solver_args::SolverArgs;
use super::{input, logging};
use crate::files::Output;

/// The name that selects all the experiments that have a fixed list of variants.
const ALL: &str = "all";

/// Redo the thesis's experiments, or compare the solvers
///
/// Each experiment prints a summary. It also writes its raw results as CSV, tables in Markdown and
/// LaTeX, charts as SVG and PDF, and a web page that shows them all. The same boards and seed
/// give the same results, apart from the timings, unless --time-limit cuts a search short. A flag
/// that does not apply to the experiment is an error.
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
    #[arg(ignore_case = true, value_parser = name_parser())]
    name: String,
    /// The folder for the results. Existing files of the same names are moved to DIR/earlier/TIME/
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// For sweep: a setting and the values to try, such as epochs=4,8 or repair=on,off
    #[arg(long, value_name = "SETTING=V1,V2", value_parser = grid::parse)]
    vary: Vec<grid::Vary>,
    /// How many times to solve each board, with a different seed each time. The tuning step of
    /// rivals always uses one seed [default: 1 for the thesis's experiments, 5 for the others]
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

/// Returns a parser that accepts the name of an experiment or [`ALL`], and lists them in `--help`.
fn name_parser() -> PossibleValuesParser {
    let mut names = Vec::new();
    for experiment in EXPERIMENTS {
        if experiment.started_by == StartedBy::Command {
            names.push(PossibleValue::new(experiment.name).help(experiment.about));
        }
    }
    names.push(PossibleValue::new(ALL).help("All of these except rivals and sweep"));
    names.into()
}

pub fn run(args: Args) -> Result<Exit> {
    // Given 0, rayon starts one thread for each core.
    let threads = args.threads.unwrap_or(0) as usize;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .context("cannot start the threads; ask for fewer with --threads")?;
    pool.install(|| run_experiments(&args))?;
    Ok(Exit::Success)
}

fn run_experiments(args: &Args) -> Result<()> {
    // All the flags are checked first, so that a mistake is not reported only after a long wait.
    let experiments = args.selected_experiments();
    let mut sweep_variants = Vec::new();
    for experiment in &experiments {
        match experiment.variants {
            Variants::Given => sweep_variants = grid::variants(args.solver.given(), &args.vary)?,
            Variants::Fixed { accepts, .. } | Variants::Tuned { accepts } => {
                args.check_solver_flags(experiment.name, accepts)?;
            }
        }
    }
    let flag_options = SolveOptions::from_settings(args.solver.given())?;
    let sets = args.boards.board_sets(flag_options.seed)?;
    Output::Product.check_folder(&args.out)?;

    let writer = FolderWriter::new(&args.out);
    let mut runner = Runner { args, flag_options, sets, sweep_variants, writer };
    for experiment in experiments {
        let trials = runner.prepare(experiment)?;
        let results = runner.run_and_save(trials, args.seeds.unwrap_or(experiment.seeds))?;
        print_results(&results)?;
    }
    info!("the tables and charts are in {}", input::name(&args.out.join("index.html")));
    Ok(())
}

/// Prints an experiment's conclusion and its main table, and logs any warning about the results.
fn print_results(results: &Results) -> Result<()> {
    let table = match results.experiment.variants {
        Variants::Fixed { .. } => results.details_table(),
        Variants::Tuned { .. } | Variants::Given => results.comparison_table(),
    };
    let title = results.experiment.about;
    writeln!(io::stdout(), "## {title}\n\n{}\n\n{}", results.finding(), table.markdown())?;

    if let Some(warning) = results.warning() {
        warn!("{warning}");
    }
    Ok(())
}

impl Args {
    /// Returns the one experiment that the user named, or several for [`ALL`].
    fn selected_experiments(&self) -> Vec<&'static Experiment> {
        let name = self.name.to_lowercase();
        let mut selected: Vec<&Experiment> = EXPERIMENTS.iter().collect();
        if name == ALL {
            selected.retain(|experiment| matches!(experiment.variants, Variants::Fixed { .. }));
        } else {
            selected.retain(|experiment| experiment.name == name);
        }
        selected
    }

    /// Checks the flags for the experiment `name`, which chooses its own variants. Returns an error
    /// if the user gave `--vary`, or the flag of a solver setting that is not in `accepted`.
    fn check_solver_flags(&self, name: &str, accepted: &[SettingId]) -> Result<()> {
        let advice = "leave that out, or use `experiment sweep`";
        ensure!(self.vary.is_empty(), "{name} has its own settings, and takes no --vary; {advice}");
        for (setting, _) in self.solver.given() {
            ensure!(
                accepted.contains(&setting.id),
                "{name} has its own settings, and takes no --{}; {advice}",
                setting.long()
            );
        }
        Ok(())
    }
}

/// Runs experiments one after another, on the same boards and into the same folder.
struct Runner<'a> {
    args: &'a Args,
    /// The default solver options, changed by the user's solver flags.
    flag_options: SolveOptions,
    sets: Vec<BoardSet>,
    /// The variants that `--vary` asks for. The list is empty unless the experiment is `sweep`.
    sweep_variants: Vec<Variant>,
    writer: FolderWriter,
}

impl Runner<'_> {
    /// Chooses the boards and the variants of an experiment.
    fn prepare(&mut self, experiment: &'static Experiment) -> Result<Trials> {
        match experiment.variants {
            Variants::Given => {
                let mut trials = Trials::new(experiment, &self.sets, &self.sweep_variants);
                trials.varies = Varies::setting(self.args.vary[0].setting);
                Ok(trials)
            }
            Variants::Fixed { list, .. } => {
                let trials = Trials::new(experiment, self.sets_for(experiment), &list());
                Ok(self.apply_flags(trials))
            }
            Variants::Tuned { .. } => self.tune_rivals(experiment),
        }
    }

    /// Returns the board sets for an experiment. Some experiments use only one level, unless the
    /// user has chosen the boards.
    fn sets_for(&self, experiment: &Experiment) -> &[BoardSet] {
        if !self.args.boards.has_chosen_boards()
            && let Some(level) = experiment.default_level
            && let Some(set) = self.sets.iter().find(|set| set.name == level)
        {
            return std::slice::from_ref(set);
        }
        &self.sets
    }

    /// Runs the first step of `rivals`, which tunes each optimizer. Returns the trials for its
    /// second step, which compares the tuned optimizers.
    fn tune_rivals(&mut self, experiment: &'static Experiment) -> Result<Trials> {
        let mut rivals = Rivals::new(&self.sets)
            .context("rivals needs two boards in a file: one to tune on, and one to report")?;
        if self.args.boards.allows_extra_board(Rivals::LARGE_CELLS) {
            rivals.add_large_boards(self.flag_options.seed);
        }

        let tuning_trials = self.apply_flags(rivals.tuning());
        let tuning_results = self.run_and_save(tuning_trials, TUNING.seeds)?;
        Ok(self.apply_flags(rivals.comparison(experiment, &tuning_results)))
    }

    /// Applies `--budget`, `--time-limit` and `--no-preprocess` to every variant of the trials.
    fn apply_flags(&self, mut trials: Trials) -> Trials {
        let flags = &self.flag_options;
        trials.change_options(|options| {
            if flags.budget.is_some() {
                options.budget = flags.budget;
            }
            options.time_limit = flags.time_limit;
            if !flags.preprocess {
                options.preprocess = false;
            }
        });
        trials
    }

    /// Runs the trials with this many seeds for each board, and writes the files of results.
    fn run_and_save(&mut self, trials: Trials, seeds: u32) -> Result<Results> {
        let total_searches = trials.searches_per_seed() as u64 * u64::from(seeds);
        let bar = logging::progress(Some(total_searches));
        bar.set_message(trials.experiment.name);
        let results = trials.run(self.flag_options.seed, seeds, || bar.inc(1));

        let files = results.files(&command_line()?, self.writer.folder())?;
        files.write(&mut self.writer).map_err(folder_error(Output::Product))?;
        Ok(results)
    }
}

/// Returns the command that started this program, quoted so that it can be pasted into a shell.
fn command_line() -> Result<String> {
    let arguments: Vec<String> =
        std::env::args_os().skip(1).map(|argument| argument.display().to_string()).collect();
    let quoted = shlex::try_join(arguments.iter().map(String::as_str))?;
    Ok(format!("lightup-bot {quoted}"))
}
