//! A generational genetic algorithm: binary tournaments, uniform crossover, mutation and elitism.

use super::Scored;
use crate::solver::ring::AGEING;
use crate::solver::{Context, Coordinate, Optimizer, Ring};

pub struct GeneticAlgorithm {
    /// Whether it mutates around its parents' faults, and lets its elite age.
    encircles: bool,
    parents: Vec<Scored>,
    children: Vec<Scored>,
}

impl GeneticAlgorithm {
    pub fn new(encircles: bool) -> Self {
        Self { encircles, parents: Vec::new(), children: Vec::new() }
    }

    fn tournament(&self, context: &mut Context<'_>) -> &Scored {
        let [one, other] =
            [(); 2].map(|()| &self.parents[context.random_index(self.parents.len())]);
        if one.fitness <= other.fitness { one } else { other }
    }
}

impl Optimizer for GeneticAlgorithm {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        let parents = [self.tournament(context), self.tournament(context)];
        let mutation_rate = 1.0 / position.len() as f32;
        for (index, gene) in position.iter_mut().enumerate() {
            *gene = if !self.encircles && context.random() < mutation_rate {
                context.random_coordinate()
            } else {
                parents[context.random_index(2)].position[index]
            };
        }
        if self.encircles {
            Ring::Shrinking.redraw(
                position,
                &[&*parents[0].faults, &parents[1].faults].concat(),
                context,
            );
        }
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>) {
        if self.encircles {
            self.parents.iter_mut().for_each(|parent| parent.fitness += AGEING);
        }
        self.children.push(Scored::new(position, fitness, context));
        if self.children.len() < context.population {
            return;
        }
        // The best parent competes with the children for a place in the next generation.
        self.children.extend(self.parents.drain(..).next());
        self.children.sort_by(|a, b| a.fitness.total_cmp(&b.fitness));
        self.children.truncate(context.population);
        std::mem::swap(&mut self.parents, &mut self.children);
    }
}
