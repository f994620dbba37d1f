//! A generational genetic algorithm, with binary tournaments, uniform crossover and elitism.
//!
//! Each epoch is one generation. A child is a position (a guess) that takes each coordinate from
//! one of two parents, and is then mutated. When a generation is complete, its children and the
//! best parent compete to become the next parents. A lower fitness is better.

use super::Scored;
use crate::solver::ring::AGEING;
use crate::solver::{Context, Coordinate, Optimizer, Ring};

/// The optimizer behind `--solver ga`.
pub struct GeneticAlgorithm {
    /// True with `--step encircle`. A child then mutates only around the places where its parents
    /// failed, and the parents' fitness worsens over time so that even the best is replaced.
    encircles: bool,
    /// The previous generation, best first.
    parents: Vec<Scored>,
    /// The members of the current generation that have been scored so far.
    children: Vec<Scored>,
}

impl GeneticAlgorithm {
    pub fn new(encircles: bool) -> Self {
        Self { encircles, parents: Vec::new(), children: Vec::new() }
    }

    /// Draws two parents at random, and returns the better one.
    fn tournament(&self, context: &mut Context<'_>) -> &Scored {
        let first = &self.parents[context.random_index(self.parents.len())];
        let second = &self.parents[context.random_index(self.parents.len())];
        if first.fitness <= second.fitness { first } else { second }
    }

    /// Selects the next parents, `size` of them, from the children and the best current parent.
    fn start_next_generation(&mut self, size: usize) {
        self.parents.truncate(1);
        self.children.append(&mut self.parents);
        self.children.sort_by(|a, b| a.fitness.total_cmp(&b.fitness));
        self.children.truncate(size);

        // `parents` is empty by now, so the swap also leaves the next generation with no children.
        std::mem::swap(&mut self.parents, &mut self.children);
    }
}

impl Optimizer for GeneticAlgorithm {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        let parents = [self.tournament(context), self.tournament(context)];

        // At this rate, the ordinary mutation changes one coordinate of a child on average.
        let mutation_rate = 1.0 / position.len() as f32;
        for (index, coordinate) in position.iter_mut().enumerate() {
            if !self.encircles && context.random() < mutation_rate {
                *coordinate = context.random_coordinate();
            } else {
                let parent = parents[context.random_index(2)];
                *coordinate = parent.position[index];
            }
        }

        if self.encircles {
            let faults_of_both = parents.map(|parent| parent.faults.as_slice()).concat();
            Ring::Shrinking.redraw(position, &faults_of_both, context);
        }
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>) {
        if self.encircles {
            for parent in &mut self.parents {
                parent.fitness += AGEING;
            }
        }
        self.children.push(Scored::new(position, fitness, context));
        if self.children.len() >= context.population {
            self.start_next_generation(context.population);
        }
    }
}
