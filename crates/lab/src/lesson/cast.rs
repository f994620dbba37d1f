//! The wolves and packs of a story. A wolf stands in many packs, so each is stored only once.

use std::collections::HashMap;
use std::rc::Rc;

use super::log::{ScoredWolf, Snapshot};
use super::scene::{Leader, Pack, Wolf};
use super::wolf::Describe;

#[derive(Default)]
pub struct Cast {
    pub wolves: Vec<Wolf>,
    pub packs: Vec<Pack>,
    /// The index of each wolf, by its address in the log. The log outlives this.
    indices: HashMap<*const ScoredWolf, usize>,
}

impl Cast {
    /// Stores a pack, and returns its index.
    pub fn add_pack(&mut self, describe: Describe<'_>, pack: &Snapshot) -> usize {
        let leader = |(rank, wolf)| Leader {
            name: describe.leader(rank),
            wolf: self.add_wolf(describe, wolf),
            age: pack.ages[rank],
        };
        let leaders = pack.leaders.iter().enumerate().map(leader).collect();
        let wolves = pack.wolves.iter().map(|wolf| self.add_wolf(describe, wolf)).collect();
        self.packs.push(Pack {
            stage: pack.stage as usize,
            epoch: pack.epoch,
            epochs: pack.epochs,
            evaluations: pack.evaluations,
            status: describe.status(pack),
            a: describe.a(pack),
            size: pack.size,
            leaders,
            wolves,
        });
        self.packs.len() - 1
    }

    fn add_wolf(&mut self, describe: Describe<'_>, wolf: &Rc<ScoredWolf>) -> usize {
        *self.indices.entry(Rc::as_ptr(wolf)).or_insert_with(|| {
            self.wolves.push(describe.wolf(wolf));
            self.wolves.len() - 1
        })
    }
}
