//! A generational genetic algorithm: binary tournaments, uniform crossover, mutation and elitism.

use super::Scored;
use crate::solver::{Context, Coordinate, Optimizer};

#[derive(Default)]
pub struct GeneticAlgorithm {
    parents: Vec<Scored>,
    children: Vec<Scored>,
}

impl GeneticAlgorithm {
    fn tournament(&self, context: &mut Context<'_>) -> &[Coordinate] {
        let [one, other] =
            [(); 2].map(|()| &self.parents[context.random_index(self.parents.len())]);
        if one.fitness <= other.fitness { &one.position } else { &other.position }
    }
}

impl Optimizer for GeneticAlgorithm {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        let parents = [self.tournament(context), self.tournament(context)];
        let mutation_rate = 1.0 / position.len() as f32;
        for (index, gene) in position.iter_mut().enumerate() {
            *gene = if context.random() < mutation_rate {
                context.random_coordinate()
            } else {
                parents[context.random_index(2)][index]
            };
        }
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>) {
        self.children.push(Scored { position: position.to_vec(), fitness });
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
