//! Tests of each optimizer's update rule, with no board.
//!
//! An optimizer moves *positions*, which are lists of coordinates with two numbers each, the pick
//! and the turn. Here every number of a starting position has the same value: [`BEST`], [`MIDDLE`]
//! or [`WORST`]. So the value of a proposed number shows which member it was copied from, and any
//! other value shows that it was newly drawn.
//!
//! The wolves' step size `|A|` is a random number up to `a`, and `a` falls from 2 to 0 over the
//! epochs. The encircling step draws new picks within `1 + 2|A|` cells of a fault, its *ring*.

use super::*;
use crate::puzzle::Pos;
use crate::solver::{Ring, Rng, seeded_rng};

/// A position has one coordinate for each cell of a square grid with this side.
const SIDE: usize = 20;
const FIRST_EPOCH: usize = 1;
const LAST_EPOCH: usize = 8;
/// The optimizers are told that every position fails at this cell, and nowhere else.
const FAULT: Pos = Pos { row: 10, col: 10 };

/// The value of every number in the best starting position.
const BEST: f32 = 0.125;
/// The value of every number in the second-best starting position.
const MIDDLE: f32 = 0.375;
/// The value of every number in the worst starting position.
const WORST: f32 = 0.625;
/// The fitness of the best starting position. Lower is better.
const BEST_FITNESS: f64 = 10.0;

/// An optimizer with three members, which a test drives by hand.
struct Trial {
    optimizer: Box<dyn Optimizer>,
    places: Vec<Pos>,
    rng: Rng,
}

impl Trial {
    /// Starts a trial of `solver` with its default options.
    fn of(solver: Solver) -> Self {
        Self::with_options(&SolveOptions { solver, ..SolveOptions::default() })
    }

    /// Creates the optimizer, and tells it the three starting positions of epoch 0.
    fn with_options(options: &SolveOptions) -> Self {
        let new_optimizer = options.solver.info().optimizer.unwrap();
        let places = (0..SIDE * SIDE).map(|index| Pos { row: index / SIDE, col: index % SIDE });
        let mut trial = Self {
            optimizer: new_optimizer(options),
            places: places.collect(),
            rng: seeded_rng(1),
        };

        let starts = [(BEST, BEST_FITNESS), (MIDDLE, 20.0), (WORST, 30.0)];
        for (member, (value, fitness)) in starts.into_iter().enumerate() {
            trial.tell(0, member, value, fitness);
        }
        trial
    }

    /// Returns the optimizer, and the context for calling it on `member` in `epoch`.
    fn turn(&mut self, epoch: usize, member: usize) -> (&mut dyn Optimizer, Context<'_>) {
        let context = Context {
            member,
            population: 3,
            epoch,
            epochs: LAST_EPOCH,
            places: &self.places,
            faults: &[FAULT.row * SIDE + FAULT.col],
            rng: &mut self.rng,
            evaluation: 0,
            moves: None,
            ranking: None,
        };
        (&mut *self.optimizer, context)
    }

    /// Tells the optimizer the fitness of a position in which every number is `value`.
    fn tell(&mut self, epoch: usize, member: usize, value: f32, fitness: f64) {
        let (optimizer, mut context) = self.turn(epoch, member);
        optimizer.tell(&filled_with(value), fitness, &mut context);
    }

    /// Returns the position to which the optimizer moves its worst member in `epoch`.
    fn propose(&mut self, epoch: usize) -> Vec<Coordinate> {
        let worst_member = 2;
        let mut position = filled_with(WORST);
        let (optimizer, mut context) = self.turn(epoch, worst_member);
        optimizer.propose(&mut position, &mut context);
        position
    }

    /// Proposes many positions, and returns the largest distance from the fault at which a pick was
    /// newly drawn. Also checks that no turn is ever newly drawn.
    fn ring_radius(&mut self, epoch: usize) -> f32 {
        let mut radius = 0_f32;
        for _ in 0..100 {
            let position = self.propose(epoch);
            for (place, coordinate) in self.places.iter().zip(position) {
                assert!(is_copied(coordinate.turn));
                if !is_copied(coordinate.pick) {
                    let rows = place.row.abs_diff(FAULT.row) as f32;
                    let cols = place.col.abs_diff(FAULT.col) as f32;
                    radius = radius.max(rows.hypot(cols));
                }
            }
        }
        radius
    }
}

/// Returns a position in which every pick and every turn is `value`.
fn filled_with(value: f32) -> Vec<Coordinate> {
    vec![Coordinate { pick: value, turn: value }; SIDE * SIDE]
}

/// Returns whether `value` comes from one of the three starting positions.
fn is_copied(value: f32) -> bool {
    [BEST, MIDDLE, WORST].contains(&value)
}

/// Returns the share of the picks in `position` that pass `test`, from 0 to 1.
fn share_of_picks(position: &[Coordinate], test: impl Fn(f32) -> bool) -> f32 {
    let passing = position.iter().filter(|coordinate| test(coordinate.pick)).count();
    passing as f32 / position.len() as f32
}

/// Checks that a share of random draws is close to its expected value.
#[track_caller]
fn assert_about(share: f32, expected: f32) {
    assert!((share - expected).abs() < 0.08, "{share} is not close to {expected}");
}

/// Returns the options for `solver` with the encircling step.
fn encircling(solver: Solver) -> SolveOptions {
    SolveOptions { solver, step: Step::Encircle, ..SolveOptions::default() }
}

#[test]
fn the_discrete_step_explores_at_first_and_only_copies_the_leaders_from_halfway() {
    let mut wolves = Trial::of(Solver::Gwo);

    // A wolf copies where |A| is below 1. In the first epoch `a` is 1.75, so the chance is 4 in 7.
    let early = wolves.propose(FIRST_EPOCH);
    assert_about(share_of_picks(&early, is_copied), 4.0 / 7.0);

    // Halfway, `a` is 1. Every pick is copied, and each of the three leaders is equally likely.
    let halfway = wolves.propose(LAST_EPOCH / 2);
    assert_eq!(share_of_picks(&halfway, is_copied), 1.0);
    assert_about(share_of_picks(&halfway, |pick| pick == BEST), 1.0 / 3.0);
}

#[test]
fn the_classic_step_ends_on_the_mean_of_the_leaders() {
    let options = SolveOptions { step: Step::Classic, ..SolveOptions::default() };
    let mut wolves = Trial::with_options(&options);
    assert_eq!(wolves.propose(LAST_EPOCH), filled_with((BEST + MIDDLE + WORST) / 3.0));
}

#[test]
fn the_ring_shrinks_over_the_epochs() {
    for solver in [Solver::Gwo, Solver::Ga, Solver::Anneal] {
        let mut trial = Trial::with_options(&encircling(solver));
        // `a` is 1.75 in the first epoch, so the radius is at most 4.5. In the last epoch it is 0.
        assert!((4.0..=4.5).contains(&trial.ring_radius(FIRST_EPOCH)), "{solver}");
        assert_eq!(trial.ring_radius(LAST_EPOCH), 1.0, "{solver}");
    }
}

/// Starts a trial of encircling wolves that use this kind of ring.
fn wolves_with_ring(ring: Ring) -> Trial {
    let mut options = encircling(Solver::Gwo);
    options.design.ring = ring;
    Trial::with_options(&options)
}

#[test]
fn the_fixed_ring_keeps_a_radius_of_two() {
    let mut wolves = wolves_with_ring(Ring::Fixed);
    assert_eq!(wolves.ring_radius(FIRST_EPOCH), 2.0);
    assert_eq!(wolves.ring_radius(LAST_EPOCH), 2.0);
}

#[test]
fn the_empty_ring_draws_nothing() {
    let mut wolves = wolves_with_ring(Ring::Empty);
    assert_eq!(wolves.ring_radius(FIRST_EPOCH), 0.0);
    assert_eq!(wolves.ring_radius(LAST_EPOCH), 0.0);
}

#[test]
fn the_anywhere_ring_draws_picks_far_from_the_fault() {
    let mut wolves = wolves_with_ring(Ring::Anywhere);
    assert!(wolves.ring_radius(FIRST_EPOCH) > 10.0);
    assert!(wolves.ring_radius(LAST_EPOCH) > 10.0);
}

#[test]
fn an_encircling_leader_is_replaced_by_a_worse_wolf_only_if_it_ages() {
    const NEWCOMER: f32 = 0.875;
    for ageing in [true, false] {
        let mut options = encircling(Solver::Gwo);
        options.design.leaders = 1;
        options.design.ageing = ageing;
        let mut wolves = Trial::with_options(&options);

        for member in 0..3 {
            wolves.tell(FIRST_EPOCH, member, NEWCOMER, BEST_FITNESS + 2.0);
        }

        // A wolf copies all its turns from the only leader, so any turn shows who that is.
        let leader = wolves.propose(FIRST_EPOCH + 1)[0].turn;
        assert_eq!(leader, if ageing { NEWCOMER } else { BEST });
    }
}

#[test]
fn a_child_takes_its_genes_from_two_parents_and_mostly_from_good_ones() {
    let mut genetic = Trial::of(Solver::Ga);
    let children: Vec<_> = (0..200).map(|_| genetic.propose(FIRST_EPOCH)).collect();

    for child in &children {
        let share_by_parent =
            [BEST, MIDDLE, WORST].map(|parent| share_of_picks(child, |pick| pick == parent));
        assert!(share_by_parent.contains(&0.0), "the child has three parents");
        assert!(share_of_picks(child, is_copied) > 0.98, "the child has too many mutations");
    }

    // The best of three parents takes part in five of every nine tournaments, and wins those.
    let all_genes = children.concat();
    assert_about(share_of_picks(&all_genes, |pick| pick == BEST), 5.0 / 9.0);
    assert!(share_of_picks(&all_genes, is_copied) < 1.0, "no child has a mutation");
}

#[test]
fn annealing_changes_one_coordinate_at_a_time() {
    for epoch in [FIRST_EPOCH, LAST_EPOCH] {
        let position = Trial::of(Solver::Anneal).propose(epoch);
        assert_eq!(position.iter().filter(|coordinate| coordinate.pick != BEST).count(), 1);
    }
}

/// Offers annealing a slightly worse position 200 times in `epoch`, and returns how often it
/// accepted that position.
fn count_accepted_worse_positions(epoch: usize) -> usize {
    let mut annealing = Trial::of(Solver::Anneal);
    let member = 0;
    let mut accepted = 0;
    for _ in 0..200 {
        // Go back to the best position, and then offer the worse one.
        annealing.tell(epoch, member, BEST, BEST_FITNESS);
        annealing.tell(epoch, member, MIDDLE, BEST_FITNESS + 1.0);

        // A proposal is nearly a copy of the current position, so it shows which one that is.
        if share_of_picks(&annealing.propose(epoch), |pick| pick == MIDDLE) > 0.5 {
            accepted += 1;
        }
    }
    accepted
}

#[test]
fn annealing_sometimes_accepts_a_worse_position_at_first_but_never_at_the_end() {
    assert!((30..70).contains(&count_accepted_worse_positions(FIRST_EPOCH)));
    assert_eq!(count_accepted_worse_positions(LAST_EPOCH), 0);
}

#[test]
fn a_particle_flies_towards_the_best_position_and_stays_between_0_and_1() {
    let position = Trial::of(Solver::Pso).propose(FIRST_EPOCH);

    // The particle started at `WORST`, and should on average have come most of the way to `BEST`.
    let sum: f32 = position.iter().map(|coordinate| coordinate.pick).sum();
    let mean = sum / position.len() as f32;
    assert!((0.15..0.35).contains(&mean), "{mean}");

    assert_eq!(share_of_picks(&position, |pick| (0.0..1.0).contains(&pick)), 1.0);
}

#[test]
fn an_ant_usually_but_not_always_follows_the_best_position() {
    // An ant chooses among twelve equal ranges, and `BEST` lies in the second.
    let range_of_best = 1.0 / 12.0..2.0 / 12.0;
    let position = Trial::of(Solver::Aco).propose(FIRST_EPOCH);
    let following = share_of_picks(&position, |pick| range_of_best.contains(&pick));
    assert!((0.9..1.0).contains(&following), "{following}");
}

#[test]
fn random_search_copies_nothing_and_draws_evenly() {
    let position = Trial::of(Solver::Random).propose(LAST_EPOCH);
    assert_eq!(share_of_picks(&position, is_copied), 0.0);
    assert_about(share_of_picks(&position, |pick| pick < 0.5), 0.5);
}
