//! Each optimizer's update rule, on positions whose coordinates tell where they came from.

use super::*;
use crate::puzzle::Pos;
use crate::solver::{Ring, Rng, rng};

const SIDE: usize = 20;
const EPOCHS: usize = 8;
/// The one coordinate at which every position fails.
const FAULT: Pos = Pos { row: 10, col: 10 };

struct Trial {
    optimizer: Box<dyn Optimizer>,
    places: Vec<Pos>,
    rng: Rng,
}

fn flat(value: f32) -> Vec<Coordinate> {
    vec![Coordinate { pick: value, turn: value }; SIDE * SIDE]
}

impl Trial {
    /// After the random start, the members are all 0.125, 0.375 and 0.625, from best to worst.
    fn start(solver: Solver, change: impl FnOnce(&mut SolveOptions)) -> Self {
        let mut options = SolveOptions { solver, ..SolveOptions::default() };
        change(&mut options);
        let places = (0..SIDE * SIDE).map(|index| [index / SIDE, index % SIDE].into());
        let optimizer = solver.info().optimizer.unwrap()(&options);
        let mut trial = Self { optimizer, places: places.collect(), rng: rng(1) };
        for (member, value) in [0.125, 0.375, 0.625].into_iter().enumerate() {
            trial.tell(0, member, value, 10.0 * (member + 1) as f64);
        }
        trial
    }

    fn with<T>(
        &mut self,
        epoch: usize,
        member: usize,
        act: impl FnOnce(&mut dyn Optimizer, &mut Context) -> T,
    ) -> T {
        let mut context = Context {
            member,
            population: 3,
            epoch,
            epochs: EPOCHS,
            places: &self.places,
            faults: &[FAULT.row * SIDE + FAULT.col],
            rng: &mut self.rng,
            evaluation: 0,
            moves: None,
            ranking: None,
        };
        act(&mut *self.optimizer, &mut context)
    }

    fn tell(&mut self, epoch: usize, member: usize, value: f32, fitness: f64) {
        self.with(epoch, member, |optimizer, context| {
            optimizer.tell(&flat(value), fitness, context)
        });
    }

    /// The next position of the worst member.
    fn propose(&mut self, epoch: usize) -> Vec<Coordinate> {
        let mut position = flat(0.625);
        self.with(epoch, 2, |optimizer, context| optimizer.propose(&mut position, context));
        position
    }

    /// How far from the fault the farthest pick that was drawn afresh lies, over many moves.
    fn reach(&mut self, epoch: usize) -> f32 {
        let mut farthest = 0_f32;
        for _ in 0..100 {
            let position = self.propose(epoch);
            assert!(position.iter().all(|coordinate| is_known(coordinate.turn)));
            for (place, _) in
                self.places.iter().zip(position).filter(|(_, new)| !is_known(new.pick))
            {
                let down = place.row.abs_diff(FAULT.row) as f32;
                farthest = farthest.max(down.hypot(place.col.abs_diff(FAULT.col) as f32));
            }
        }
        farthest
    }
}

fn is_known(value: f32) -> bool {
    [0.125, 0.375, 0.625].contains(&value)
}

fn share(position: &[Coordinate], test: impl Fn(f32) -> bool) -> f32 {
    position.iter().filter(|coordinate| test(coordinate.pick)).count() as f32
        / position.len() as f32
}

fn encircle(options: &mut SolveOptions) {
    options.step = Step::Encircle;
}

#[test]
fn the_discrete_step_copies_the_leaders_and_draws_afresh_where_a_is_above_one() {
    let mut wolves = Trial::start(Solver::Gwo, |_| {});
    // At a = 1.75, |A| is below 1 four times in seven.
    assert!((share(&wolves.propose(1), is_known) - 4.0 / 7.0).abs() < 0.08);
    let late = wolves.propose(EPOCHS / 2);
    assert_eq!(share(&late, is_known), 1.0);
    assert!((share(&late, |pick| pick == 0.125) - 1.0 / 3.0).abs() < 0.08);
}

#[test]
fn the_classic_step_ends_on_the_mean_of_the_leaders() {
    let mut wolves = Trial::start(Solver::Gwo, |options| options.step = Step::Classic);
    assert_eq!(wolves.propose(EPOCHS), flat(0.375));
}

#[test]
fn a_ring_shrinks_with_a_and_leaves_the_turns_alone() {
    for solver in [Solver::Gwo, Solver::Ga, Solver::Anneal] {
        let mut trial = Trial::start(solver, encircle);
        assert!((4.0..=4.5).contains(&trial.reach(1)), "{solver}");
        assert_eq!(trial.reach(EPOCHS), 1.0, "{solver}");
    }
}

#[test]
fn the_controls_of_the_ring_differ_from_it_as_they_say() {
    let reach = |ring| {
        let mut wolves = Trial::start(Solver::Gwo, |options| {
            encircle(options);
            options.design.ring = ring;
        });
        [wolves.reach(1), wolves.reach(EPOCHS)]
    };
    assert_eq!([reach(Ring::Fixed), reach(Ring::Empty)], [[2.0; 2], [0.0; 2]]);
    assert!(reach(Ring::Anywhere)[1] > 10.0);
}

#[test]
fn an_encircling_leader_is_replaced_by_a_worse_wolf_only_if_it_ages() {
    for (ageing, leader) in [(true, 0.875), (false, 0.125)] {
        let mut wolves = Trial::start(Solver::Gwo, |options| {
            encircle(options);
            options.design.leaders = 1;
            options.design.ageing = ageing;
        });
        (0..3).for_each(|member| wolves.tell(1, member, 0.875, 12.0));
        assert_eq!(wolves.propose(2)[0].turn, leader);
    }
}

#[test]
fn a_child_takes_its_genes_from_two_parents_and_mostly_from_good_ones() {
    let mut genetic = Trial::start(Solver::Ga, |_| {});
    let children: Vec<_> = (0..200).map(|_| genetic.propose(1)).collect();
    for child in &children {
        let parents = [0.125, 0.375, 0.625].map(|gene| share(child, |pick| pick == gene));
        assert!(parents.contains(&0.0) && share(child, is_known) > 0.98);
    }
    // The best of three wins five binary tournaments in nine.
    assert!((share(&children.concat(), |pick| pick == 0.125) - 5.0 / 9.0).abs() < 0.08);
    assert!(share(&children.concat(), is_known) < 1.0);
}

#[test]
fn annealing_changes_one_coordinate_and_takes_a_worse_position_only_while_it_is_warm() {
    let taken = |epoch| {
        let mut chain = Trial::start(Solver::Anneal, |_| {});
        assert_eq!(chain.propose(epoch).iter().filter(|gene| gene.pick != 0.125).count(), 1);
        let is_taken = |_: &usize| {
            chain.tell(epoch, 0, 0.125, 10.0);
            chain.tell(epoch, 0, 0.375, 11.0);
            share(&chain.propose(epoch), |pick| pick == 0.375) > 0.5
        };
        (0..200).filter(is_taken).count()
    };
    assert!((30..70).contains(&taken(1)));
    assert_eq!(taken(EPOCHS), 0);
}

#[test]
fn a_particle_flies_towards_the_best_and_stays_in_the_space() {
    let position = Trial::start(Solver::Pso, |_| {}).propose(1);
    let mean =
        position.iter().map(|coordinate| coordinate.pick).sum::<f32>() / position.len() as f32;
    assert!((0.15..0.35).contains(&mean), "{mean}");
    assert_eq!(share(&position, |pick| (0.0..1.0).contains(&pick)), 1.0);
}

#[test]
fn an_ant_mostly_takes_the_trail_of_the_best() {
    let position = Trial::start(Solver::Aco, |_| {}).propose(1);
    let on_trail = share(&position, |pick| (1.0 / 12.0..2.0 / 12.0).contains(&pick));
    assert!((0.9..1.0).contains(&on_trail), "{on_trail}");
}

#[test]
fn random_search_remembers_nothing() {
    let position = Trial::start(Solver::Random, |_| {}).propose(EPOCHS);
    assert_eq!(share(&position, is_known), 0.0);
    assert!((share(&position, |pick| pick < 0.5) - 0.5).abs() < 0.08);
}
