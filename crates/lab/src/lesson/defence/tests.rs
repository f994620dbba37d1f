use lightup_core::trace::Move;
use lightup_core::{practice_board, solve};

use super::*;
use crate::lesson::scene::{Panel, Phase};
use crate::lesson::{Depth, Talk};

fn thesis() -> SolveOptions {
    SolveOptions { solver: Solver::Thesis, ..SolveOptions::default() }
}

fn board(level: &str, id: u64) -> Board {
    practice_board(level.parse().unwrap(), id).unwrap()
}

struct Scored {
    stage: Stage,
    epoch: usize,
    fitness: f64,
    /// The evaluations of the leaders that pulled it.
    leaders: Vec<u64>,
    changes_a_number: bool,
}

#[derive(Default)]
struct Trace(Vec<Scored>);

impl Tracer for Trace {
    fn evaluated(&mut self, it: &Evaluation<'_>) {
        let changes = |step: &Move| matches!(*step, Move::Published { from, to, .. } if from != f32::from(to));
        self.0.push(Scored {
            stage: it.stage,
            epoch: it.epoch,
            fitness: it.fitness,
            leaders: it.followed.iter().flatten().map(|leader| leader.evaluation).collect(),
            changes_a_number: (it.candidate)().moves.iter().any(changes),
        });
    }

    fn event(&mut self, _: &dyn Fn() -> Event) {}

    fn wants_moves(&self) -> bool {
        true
    }
}

#[test]
fn the_hunt_that_is_shown_has_three_leaders_improves_by_their_pull_and_is_won_by_a_move() {
    let mut hunts = 0;
    for (level, id) in (1..=10).flat_map(|id| [("7x7-easy", id), ("7x7-normal", id)]) {
        let board = board(level, id);
        let (solution, mut talk) = Talk::chosen(String::new(), &board, &thesis(), Depth::Brief);
        if talk.showing != Some(Showing::Hunt) {
            continue;
        }
        hunts += 1;
        assert_eq!(solution.solved_by, Some(SolvedBy::Thesis));
        let mut trace = Trace::default();
        solve_traced(&board, &talk.options, &mut trace);
        let is_pulled = |wolf: &Scored| wolf.leaders.len() == 3 && wolf.changes_a_number;

        let stage_one: Vec<_> = trace.0.iter().filter(|wolf| wolf.stage == Stage::One).collect();
        let best = stage_one.iter().min_by(|one, other| one.fitness.total_cmp(&other.fitness));
        assert!(best.is_some_and(|best| best.epoch > 0 && is_pulled(best)), "{level} {id}");
        let winner = trace.0.last().unwrap();
        assert!(winner.fitness == 0.0 && winner.epoch > 0 && is_pulled(winner), "{level} {id}");

        talk.story.fit_into(45.0);
        let scenes = &talk.story.scenes;
        assert!(scenes[0].title.contains("Grey Wolf Optimizer"));
        assert!(scenes.iter().any(|scene| matches!(scene.panel, Panel::Pulls { .. })));
        assert!(scenes[scenes.len() - 2].title.ends_with("wins"));
        let of_pack = scenes.iter().filter(|scene| scene.phase == Phase::Hunt);
        assert!((30.0..45.0).contains(&of_pack.map(|scene| scene.seconds).sum::<f32>()));
    }
    assert!(hunts >= 12, "{hunts}");
}

#[test]
fn the_screen_says_truly_how_many_seeds_win() {
    let board = board("7x7-normal", 2);
    let run = PickedRun::new(&board, &thesis());
    let is_win =
        |&seed: &u64| !solve(&board, &SolveOptions { seed, ..run.options.clone() }).fell_back;
    let wins = (1..=1_000).filter(is_win).count();
    assert!(wins > 0 && run.explanation().contains(&format!("won by {wins} of 1,000 seeds")));
    assert_eq!((run.options.population(), run.options.epochs()), (10, 10));
}

#[test]
fn a_large_easy_puzzle_is_won_rule_by_rule() {
    let board = board("25x25-easy", 1);
    let (solution, talk) = Talk::chosen(String::new(), &board, &thesis(), Depth::Brief);
    assert_eq!((solution.solved_by, talk.showing), (Some(SolvedBy::Rules), Some(Showing::Rules)));
    let scenes = &talk.story.scenes;
    for rule in ["rule 1", "rule 2", "rule 3"] {
        assert!(scenes.iter().any(|scene| scene.title.ends_with(rule)), "{rule}");
    }
    let forced = scenes.iter().flat_map(|scene| &scene.forced);
    assert_eq!(forced.map(|moves| moves.lamps.len()).sum::<usize>(), solution.lamps.len());
}

#[test]
fn a_pack_or_a_seed_that_is_given_is_kept() {
    let board = board("7x7-normal", 2);
    for given in [
        SolveOptions { seed: 5, ..thesis() },
        SolveOptions { population: Some(20), ..thesis() },
        SolveOptions { epochs: Some(3), ..thesis() },
    ] {
        assert_eq!(Talk::chosen(String::new(), &board, &given, Depth::Brief).1.options, given);
    }
}
