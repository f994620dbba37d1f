//! Gathers what an observer sees of one pack. With no observer it does nothing.

use std::collections::BTreeMap;

use super::field::{Field, Spot};
use super::pack::Leaders;
use super::trace::{Epoch, Event, Observer, Stage};

#[derive(Clone)]
pub struct PackWatch {
    stage: Stage,
    alpha: Vec<Spot>,
    /// For each cell, how many wolves of this epoch have a lamp there.
    lamps: BTreeMap<Spot, u32>,
    wolves: u32,
}

impl PackWatch {
    pub fn new(stage: Stage) -> Self {
        Self { stage, alpha: Vec::new(), lamps: BTreeMap::new(), wolves: 0 }
    }

    /// Notes the lamps of one wolf.
    pub fn wolf(&mut self, lamps: impl Iterator<Item = Spot>, is_alpha: bool) {
        let lamps: Vec<Spot> = lamps.collect();
        for &lamp in &lamps {
            *self.lamps.entry(lamp).or_default() += 1;
        }
        self.wolves += 1;
        if is_alpha {
            self.alpha = lamps;
        }
    }

    /// Reports the wolves noted since the last epoch.
    pub fn end_epoch<T: Copy + PartialEq, O: Observer>(
        &mut self,
        observer: &mut O,
        field: &Field,
        leaders: &Leaders<T>,
        epoch: usize,
        evaluations: u64,
    ) {
        let Some(alpha) = leaders.ranked().first() else { return };
        observer.alpha_fitness(self.stage, epoch, alpha.fitness);
        if O::WATCHING && self.wolves > 0 {
            let wolves = std::mem::take(&mut self.wolves) as f32;
            let heat = std::mem::take(&mut self.lamps).into_iter();
            observer.see(Event::Epoch(Epoch {
                stage: self.stage,
                epoch,
                evaluations,
                leaders: leaders.ranked().iter().map(|leader| leader.fitness).collect(),
                alpha: field.positions(self.alpha.iter().copied()),
                heat: heat.map(|(cell, lamps)| (field.pos(cell), lamps as f32 / wolves)).collect(),
            }));
        }
    }
}
