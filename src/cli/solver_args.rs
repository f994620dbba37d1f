//! The flags that `play`, `solve`, `demo` and `experiment` share.

use std::time::Duration;

use clap::value_parser;

use super::parsers::time_limit;
use crate::records::solver_flags;
use crate::solver::{
    EPOCHS_RANGE, POPULATION_RANGE, SOLVERS, SolveOptions, Solver, SolverInfo, Step,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Solver")]
pub struct SolverArgs {
    /// Who solves the board
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    solver: Solver,
    /// Do not let `exact` take over when the wolves give up
    #[arg(long)]
    no_fallback: bool,
    /// Let the wolves hunt without the three forcing rules, which takes them longer
    #[arg(long)]
    no_preprocess: bool,
    /// Score each guess as it is, with no second try at a clue whose lamps break a rule
    #[arg(long)]
    no_repair: bool,
    /// How a wolf of gwo moves
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    step: Step,
    /// The same seed gives the same hunt
    #[arg(long, value_name = "N", default_value_t = SolveOptions::default().seed)]
    seed: u64,
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(POPULATION_RANGE))]
    #[arg(help = by_solver("Wolves in a pack, or members of a population", |it| it.population))]
    population: Option<u32>,
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(EPOCHS_RANGE))]
    #[arg(help = by_solver("How often a pack moves", |it| it.epochs))]
    epochs: Option<u32>,
    /// Evaluations after which the wolves give up: on a region, or for thesis on the board
    /// [default: by its size]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000_000))]
    budget: Option<u64>,
    /// Give up on a board after this long [default: none, 5m in play, 5s in demo]
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    time_limit: Option<Duration>,
    /// Share of the pack that thesis draws as candidates for stage two [default: 0.1]
    #[arg(long, value_name = "SHARE", value_parser = rank)]
    rank: Option<f64>,
    /// What thesis charges for a clash, a wrong clue, an unlit cell, an unmet clue at the border,
    /// an unlit enclosed cell and a trapped cross [default: 5,20,1,100,100,100]
    #[arg(long, value_name = "LIST", value_parser = weights)]
    weights: Option<[f64; 6]>,
}

impl SolverArgs {
    /// Warns of each setting that the solver does not use.
    pub fn options(&self) -> SolveOptions {
        let options = self.quiet_options();
        let seed = (self.seed != SolveOptions::default().seed).then(|| "--seed".into());
        for flag in solver_flags(&options).iter().chain(&seed) {
            let name = flag.split('=').next().unwrap_or_default();
            if !uses(self.solver, name) {
                tracing::warn!("{name} does nothing for --solver {}", self.solver);
            }
        }
        options
    }

    pub fn quiet_options(&self) -> SolveOptions {
        let defaults = SolveOptions::default();
        SolveOptions {
            solver: self.solver,
            seed: self.seed,
            fallback: !self.no_fallback,
            preprocess: !self.no_preprocess,
            population: self.population.map(|wolves| wolves as usize),
            epochs: self.epochs.map(|epochs| epochs as usize),
            budget: self.budget,
            time_limit: self.time_limit,
            step: self.step,
            repair: !self.no_repair,
            rank: self.rank.unwrap_or(defaults.rank),
            weights: self.weights.unwrap_or(defaults.weights),
            ..defaults
        }
    }
}

pub fn uses(solver: Solver, flag: &str) -> bool {
    match flag {
        "--solver" | "--time-limit" => true,
        "--step" => solver == Solver::Gwo,
        "--rank" | "--weights" => solver == Solver::Thesis,
        "--no-repair" => solver.info().optimizer.is_some(),
        _ => solver != Solver::Exact,
    }
}

fn by_solver(help: &str, default: fn(&SolverInfo) -> usize) -> String {
    let searches = SOLVERS.iter().filter(|info| info.solver != Solver::Exact);
    let each: Vec<_> = searches.map(|info| format!("{} {}", info.solver, default(info))).collect();
    format!("{help} [default: {}]", each.join(", "))
}

fn number_up_to(most: f64, text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number| (0.0..=most).contains(number))
}

fn rank(text: &str) -> Result<f64, &'static str> {
    number_up_to(1.0, text).ok_or("give a share from 0 to 1, such as 0.1")
}

fn weights(text: &str) -> Result<[f64; 6], &'static str> {
    let weights: Option<Vec<f64>> = text.split(',').map(|it| number_up_to(1e6, it)).collect();
    weights
        .and_then(|weights| weights.try_into().ok())
        .ok_or("give six numbers from 0 to 1000000, such as 5,20,1,100,100,100")
}
